"""Tiny files in the layouts of the coded datasets."""

import numpy as np
from scipy.io import savemat

from tests.helpers import table, write

PA_FIELDS = "Female AgeOver60 Age18-60 Front Hat HandBag ShoulderBag Backpack HoldObjectsInFront ShortSleeve Skirt&Dress".split()
TASK1 = """<People_Annotation dir="Originals/">
<Person query_id="0" filename="a.png" gender="1" pose="2" tortyp="1" torcol="8" torcol2="0" torcol3="4" tortex="3"
 legtyp="0" legcol="1" legcol2="-1" legcol3="-1" legtex="0" luggage="0"/>
<Person query_id="1" filename="b.png" gender="0" pose="0" tortyp="0" torcol="9" torcol2="-1" torcol3="-1" tortex="2"
 legtyp="1" legcol="2" legcol2="-1" legcol3="-1" legtex="7" luggage="1"/>
</People_Annotation>"""
SUBJECT = """<QUTSoftBioSearchSubject init-frames="1" total-frames="4" annot-frames="2" camera="3">
<Age>1</Age><Gender>1</Gender><Height>-1</Height><Build>2</Build><Skin>0</Skin><Hair>2</Hair>
<Torso-Color>11</Torso-Color><Torso-SecondColor>-1</Torso-SecondColor><Torso-Type>2</Torso-Type>
<Torso-Pattern>0</Torso-Pattern><Leg-Color>1</Leg-Color><Leg-SecondColor>9</Leg-SecondColor><Leg-Type>4</Leg-Type>
<Leg-Pattern>6</Leg-Pattern><Shoe-Color>0</Shoe-Color><Luggage>1</Luggage>
<fhs filename="f0.png" gt="false" hx="5" hy="5" rfx="9" rfy="9"/>
<fhs filename="f1.png" gt="true" hx="40" hy="10" rfx="50" rfy="90" lfx="-1" lfy="-1" lsx="30" lsy="20"/>
<fhs filename="f2.png" gt="true" hx="41" hy="10" rfx="51" rfy="90"/>
<fhs filename="f3.png" gt="false" hx="-1" hy="-1"/>
</QUTSoftBioSearchSubject>"""


def pictures(dataset):
    """The image files that a dataset's rows lead to."""
    rows = table(dataset).dropna(subset="image")
    return list(filter(None, map(dataset.image_file, rows["source"], rows["image"])))


def avss(folder):
    write(folder / "task1" / "Task1_Test_Full.xml", TASK1)
    write(folder / "task1" / "Task1_Test.xml", TASK1.replace(' filename="a.png"', "").replace(' filename="b.png"', ""))
    write(folder / "task2" / "testing_subject_000" / "testing_subject_000.xml", SUBJECT)
    index = (
        '<QUTSoftBioSearchDB><Subject dir="testing_subject_000" xml="testing_subject_000.xml"/></QUTSoftBioSearchDB>'
    )
    write(folder / "task2" / "QUTSoftBioSearch.xml", index)
    return folder


def peta(folder, images=True):
    labels = "005 personalFemale upperBodyBlack upperBodyWhite lowerBodyJeans lowerBodyLongSkirt footwearStocking\r\n"
    write(
        folder / "VIPeR/archive/Label.txt",
        labels + "\r\n012 personalMale upperBodyRed accessoryHat\r\n099 personalMale\r\n",
    )
    for name in ("005_0_1.bmp", "005_0_2.bmp", "012_0_1.bmp") if images else ():
        write(folder / "VIPeR/archive" / name, name)
    data = [[1, 1, 10, 5, 0, 1], [2, 1, 10, 5, 0, 1], [3, 2, 10, 12, 1, 0]]
    partitions = np.array([{"train": [1], "val": [3], "test": [2]}, {"train": [1, 2], "val": [], "test": [3]}], object)
    names = np.array(["personalMale", "personalFemale"], object)
    savemat(folder / "PETA.mat", {"peta": {"data": data, "attribute": names, "partion_attribute": partitions}})
    return folder


def pa100k(folder):
    folder.mkdir()
    rows = {
        "train": [[1, 0, 1, 1, 0, 0, 0, 0, 0, 1, 1], [0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0]],
        "val": [[0] * 11],
        "test": [[0] * 11],
    }
    names = {"train": ["000001.jpg", "000002.jpg"], "val": ["000003.jpg"], "test": ["000004.jpg"]}
    content = {f"{s}_images_name": np.array(names[s], object) for s in rows} | {f"{s}_label": rows[s] for s in rows}
    savemat(folder / "annotation.mat", {"attributes": np.array(PA_FIELDS, object), **content})
    return folder


def upar(path, rows):
    import harmonize

    fields = harmonize.Dictionaries.load().sources["upar"].fields
    lines = [",".join([image, *(str(int(field in ones)) for field in fields)]) for image, ones in rows.items()]
    return write(path, "\n".join(["# image," + ",".join(fields), *lines, ""]))


SHOP = "sources: {shop: {labels: {sex: {M: {gender: male}, F: {gender: female}}, top: {red: {torso_color: red in pink|red}}}}}"


def cells(dataset, *columns):
    return dataset.attributes()[list(columns)].astype(object).fillna("-").to_numpy().tolist()
