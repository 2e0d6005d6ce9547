import json
import shutil

import pytest

from harmonize import HarmonizeError
from tests import coded
from tests.coded import pictures
from tests.helpers import convert, known, overlay, table, write


def test_market(sample, tmp_path):
    folder = shutil.copytree(sample / "market", tmp_path / "Market")
    for name in (
        "0000_c1s1_000001_00.jpg",
        "-1_c2s1_000001_00.jpg",
        "0003_c5s2_000009_01.jpg.jpg",
        "Thumbs.db",
        "stray.jpg",
    ):
        write(folder / "bounding_box_test" / name, "x")
    dataset = convert(folder)
    rows = dataset.attributes().set_index("image")
    assert rows["role"].fillna("").value_counts().to_dict() == {
        "gt_bbox": 480,
        "": 320,
        "gallery": 121,
        "query": 40,
        "distractor": 1,
        "junk": 1,
    }
    odd = rows.loc["bounding_box_test/0003_c5s2_000009_01.jpg.jpg"]
    assert odd[["person_id", "annotation_id", "split", "camera", "frame"]].tolist() == [
        "market-1501:0003",
        "market-1501:0003",
        "test",
        "5",
        "c5s2_000009",
    ]
    assert rows.loc[rows["role"].isin(["junk", "distractor"]), "person_id"].isna().all()
    assert table(dataset, "rejected")["place"].tolist() == ["bounding_box_test/stray.jpg"]
    assert set(dataset.persons()["annotations"]) == {1}
    for _, row in rows[rows["source_labels"].notna()].drop_duplicates("person_id").iterrows():
        labels = json.loads(row["source_labels"])
        assert row["gender"] == ("male", "female")[labels["gender"] - 1]
        assert row["leg_type"] == ("long_pants", "shorts")[labels["down"] - 1]
        assert row["torso_type"] == ("long_sleeve", "short_sleeve|no_sleeve")[labels["up"] - 1]
        assert row["luggage"] == row["backpack"] == ("no", "yes")[labels["backpack"] - 1]


def test_market_without_images(sample, tmp_path):
    rows = table(
        convert(write(tmp_path / "market_attribute.mat", (sample / "market/market_attribute.mat").read_bytes()))
    )
    assert (len(rows), rows["image"].count(), set(rows["split"])) == (120, 0, {"train", "test"})


def test_market_as_its_zip_file_unpacks(sample, tmp_path):
    write(tmp_path / "Market/market_attribute.mat", (sample / "market/market_attribute.mat").read_bytes())
    image = write(tmp_path / "Market/Market-1501-v15.09.15/query/0003_c1s1_000001_00.jpg", "x")
    assert pictures(convert(tmp_path / "Market")) == [image]


@pytest.mark.parametrize("images", [True, False])
def test_peta(tmp_path, images):
    dataset = convert(coded.peta(tmp_path / "PETA", images))
    rows = dataset.attributes()
    assert rows["split"].tolist() == ["excluded", "test", "val"]
    assert rows["source_split"].tolist() == ["train", "test", "val"]
    assert rows["image"].dropna().tolist() == [
        f"VIPeR/archive/{n}.bmp" for n in ("005_0_1", "005_0_2", "012_0_1") if images
    ]
    assert known(rows.loc[0]) == {
        "gender": "female", "torso_color": "black|white", "torso_color2": "black|white",
        "leg_type": "long_pants|dress|skirt", "hat": "no", "backpack": "no",
    }  # fmt: skip
    assert known(rows.loc[2]) == {"gender": "male", "torso_color": "red", "hat": "yes", "backpack": "no"}
    assert dataset.manifest.sources[0].uncovered_labels == {"footwearStocking": 2}
    assert table(dataset, "rejected")["row"].tolist() == ["099 personalMale"]


def test_peta_partitions_and_either_file_alone(tmp_path):
    folder = coded.peta(tmp_path / "PETA")
    assert table(convert(folder, partition=2))["split"].tolist() == ["train", "train", "test"]
    with pytest.raises(HarmonizeError, match="partitions 1 to 2"):
        convert(folder, partition=3)
    assert table(convert((folder / "PETA.mat").rename(tmp_path / "PETA.mat")))["gender"].tolist() == [1, 1, 0]
    (tmp_path / "PETA.mat").unlink()
    assert table(convert(folder))["split"].isna().tolist() == [True] * 3


def test_peta_as_it_is_shared(tmp_path):
    folder = tmp_path / "PETA"
    (coded.peta(folder / "PETA dataset") / "PETA.mat").rename(tmp_path / "PETA.mat")
    assert table(convert(folder))["gender"].tolist() == [1, 1, 0]
    images = [write(tmp_path / f"images/{number:05}.png", "x") for number in (1, 2, 3)]
    assert pictures(convert(tmp_path / "PETA.mat")) == images


def test_pa100k_one_folder_down(tmp_path):
    image = write(tmp_path / "data/PA/release_data/release_data/000002.jpg", "x")
    (coded.pa100k(tmp_path / "labels") / "annotation.mat").rename(tmp_path / "data/PA/annotation.mat")
    assert pictures(convert(tmp_path / "data")) == [image]


def test_pa100k(tmp_path):
    dataset = convert(coded.pa100k(tmp_path / "PA"))
    rows = dataset.attributes()
    assert known(rows.loc[0]) == {
        "gender": "female", "torso_type": "short_sleeve|no_sleeve", "leg_type": "dress|skirt",
        "hat": "no", "backpack": "no", "luggage": "no",
    }  # fmt: skip
    assert rows.loc[1, ["age", "luggage"]].tolist() == ["over_50", "yes"]
    assert rows["person_id"].isna().all()
    assert (len(table(dataset, "persons")), dataset.manifest.splits["pa-100k"].unchecked) == (0, 4)


def test_avss(tmp_path):
    dataset = convert(coded.avss(tmp_path / "AVSS"))
    rows = dataset.attributes()
    assert rows["image"].tolist() == [f"task1/Originals/{n}.png" for n in "ab"] + [
        f"task2/testing_subject_000/f{n}.png" for n in (1, 2)
    ]
    assert known(rows.loc[0]) == {
        "gender": "female", "torso_color": "red", "torso_color2": "black", "torso_type": "short_sleeve|no_sleeve",
        "torso_pattern": "plain", "leg_color": "blue", "leg_type": "long_pants|dress|skirt", "luggage": "yes",
    }  # fmt: skip
    assert rows.loc[2, "box"].tolist() == [30, 10, 20, 80]
    assert rows.loc[2, ["torso_color", "leg_type", "luggage", "camera", "split"]].tolist() == [
        "skin",
        "short_shorts",
        "no",
        "3",
        "test",
    ]
    assert {"pose=2", "torcol3=4", "legtex=0"} < set(dataset.manifest.sources[0].uncovered_labels)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", '<!DOCTYPE a [<!ENTITY e "x">]><People_Annotation>&e;</People_Annotation>', "entities"),
        ("a.xml", "<People_Annotation>\n<Person", "line 2"),
        ("a.xml", "<other/>", "nor AVSS"),
        ("a.xml", coded.SUBJECT.replace('"40"', '"left"'), "not laid out"),
        ("PETA.mat", "nonsense", "MATLAB"),
    ],
    ids=range(5),
)
def test_broken_files(tmp_path, name, content, message):
    with pytest.raises(HarmonizeError, match=message):
        convert(write(tmp_path / name, content))


def test_upar(tmp_path):
    ones = {
        "Gender-Female",
        "UpperBody-Color-Other",
        "LowerBody-Length-Short",
        "LowerBody-Type-Trousers&Shorts",
        "Accessory-Glasses-Sun",
    }
    row = (
        convert(coded.upar(tmp_path / "val.csv", {"Market1501/query/0003_c1s1_000001_00.jpg": ones}))
        .attributes()
        .loc[0]
    )
    assert row["person_id"] == "upar:market-1501/3"
    assert known(row) == {"glasses_kind": "sun",
        "gender": "female", "torso_type": "long_sleeve", "leg_type": "shorts", "glasses": "yes",
        "hat": "no", "backpack": "no", "luggage": "no",
    }  # fmt: skip


def test_upar_with_no_name_for_the_image(tmp_path):
    named = coded.upar(tmp_path / "a.csv", {"PETA/images/00001.png": {"Age-Young", "Accessory-Hat"}})
    unnamed = write(tmp_path / "b.csv", named.read_text().replace("image,", "", 1))
    row = convert(unnamed).attributes().loc[0]
    assert (row["image"], row["age"], row["hat"]) == ("PETA/images/00001.png", "under_20", "yes")
    assert known(row) == known(convert(named).attributes().loc[0])
    with pytest.raises(HarmonizeError, match="more fields"):
        convert(write(tmp_path / "c.csv", named.read_text().strip() + ",1"))


def test_upar_as_its_challenge_lays_it_out(tmp_path):
    images = [write(tmp_path / f"data/PETA/images/0000{number}.png", str(number)) for number in (1, 2)]
    for split, image in zip(("train", "val"), images, strict=True):
        file = coded.upar(tmp_path / f"data/annotations/task1/{split}/gt.csv", {f"PETA/images/{image.name}": set()})
    dataset = convert(tmp_path / "data/annotations/task1")
    assert (table(dataset)["split"].tolist(), pictures(dataset)) == (["train", "val"], images)
    alone = convert(file, split="test")
    assert (table(alone)["split"].tolist(), pictures(alone)) == (["test"], images[1:])


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "image,text\nOriginals/a.png,a man"), ("a.xml", coded.TASK1)], ids=["table", "avss"]
)
def test_an_image_root_above_the_annotations(tmp_path, name, content):
    image = write(tmp_path / "Originals/a.png", "x")
    assert pictures(convert(write(tmp_path / "labels" / name, content), image_root=str(tmp_path))) == [image]


def test_folders_of_crops(tmp_path):
    for name in (
        "cam_a/000_45.bmp",
        "query/0012_c2_f0046.jpg",
        "train/31/x.png",
        "20240101_093000.jpg",
        "cam_a/Thumbs.db",
    ):
        write(tmp_path / "crops" / name, name)
    rows = table(convert(tmp_path / "crops"))[["person_id", "camera", "split", "role"]].fillna("").to_numpy().tolist()
    assert rows == [
        ["", "", "", ""],
        ["crops:000", "a", "", ""],
        ["crops:0012", "2", "test", "query"],
        ["crops:31", "", "train", ""],
    ]


def test_a_crosswalk_of_ones_own(tmp_path):
    folder = overlay(tmp_path, """
sources:
  shop:
    labels:
      Sex: {M: {gender: male}, F: {gender: female}}
      legs+long: {trousers+1: {leg_type: long_pants}, trousers+0: {leg_type: shorts}}
""")  # fmt: skip
    source = write(tmp_path / "visits.csv", "id;sex;Legs;long;caption\n1;f;trousers;0.0;a red top\n2;x;trousers;1;\n")
    dataset = convert(source, dictionaries=folder)
    rows = dataset.attributes()
    assert rows["origin"].tolist() == ["label", "text", "label"]
    assert [known(row) for _, row in rows.iterrows()] == [
        {"gender": "female", "leg_type": "shorts"},
        {"torso_color": "red"},
        {"leg_type": "long_pants"},
    ]
    assert dataset.manifest.sources[0].uncovered_labels == {"sex=x": 1}
    with pytest.raises(HarmonizeError, match="crosswalk 'shop', but not long"):
        convert(write(tmp_path / "less.csv", "id,sex,legs,text\n1,f,trousers,a hat\n"), dictionaries=folder)
