"""Re-ID folders, labelling tools' exports, coded labels, and our own tables read back."""

import csv
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy.io import savemat

import harmonize
from harmonize import HarmonizeError
from harmonize.curate.drafting import draft, write_draft
from tests import coded
from tests.helpers import convert, known, overlay, photo, run, table, workbook, write

SHOP = "sources: {shop: {labels: {sex: {M: {gender: male}, F: {gender: female}}, top: {red: {torso_color: red in pink|red}}}}}"


def cells(dataset, *columns):
    return dataset.attributes()[list(columns)].astype(object).fillna("-").to_numpy().tolist()


def drafted(source, **options):
    folder = source.parent / ".drafted"
    write_draft(folder, draft(str(source), harmonize.ReadOptions(**options), harmonize.Dictionaries.load()))
    return convert(source, dictionaries=folder, **options)


def test_the_summary_says_what_was_understood(tmp_path):
    header = "id,person_name,img,caption_1,caption_2,caption_de,fold\n"
    write(
        tmp_path / "in/a.csv",
        header + "1,ann,a.jpg,a woman,,eine Frau,train\n2,bob,b.jpg,hm,ein Mann mit Hut,ein Mann,test\n",
    )
    write(tmp_path / "in/meta.json", {"version": 2})
    said = run("convert", tmp_path / "in", "-o", tmp_path / "out").stdout
    assert "took text from caption_1, caption_2; person from person_name; image from img; split from fold" in said
    assert "were not read: caption_de" in said
    assert "were not read: meta.json" in said
    assert "2 descriptions gave no value, 1 of them because they are not in English" in said
    flags = ["--text-column", "caption_1", "--text-column", "caption_de", "--json"]
    source = json.loads(run("convert", tmp_path / "in", "-o", tmp_path / "two", *flags).stdout)["sources"][0]
    assert (source["columns"]["text"], source["rows"]) == (["caption_1", "caption_de"], 4)


def test_reading_leaves_the_host_programs_csv_limit(tmp_path):
    before = csv.field_size_limit()
    dataset = convert(write(tmp_path / "a.csv", f"text,note\na man,{'x' * 200_000}"))
    assert (csv.field_size_limit(), len(table(dataset))) == (before, 1)


@pytest.mark.parametrize(
    "path",
    [
        "/mnt/old/data/imgs/a.png",
        "D:\\work\\imgs\\a.png",
        "s3://b/imgs/a.png",
        "a.png",
        "/data/local-files/?d=x/imgs/a.png",
    ],
)
def test_images_are_found_by_their_tails(tmp_path, path):
    image = photo(tmp_path / "in/imgs/a.png", 1)
    write(tmp_path / "in/captions.txt", f"image\ttext\n{path}\ta man\n")
    assert coded.pictures(convert(tmp_path / "in")) == [image]


def test_two_paths_with_one_tail_find_no_image(tmp_path):
    photo(tmp_path / "1.png", 1)
    assert (
        table(convert(write(tmp_path / "a.csv", "image,text\n/a/1.png,a man\n/b/1.png,a woman")))["image"].isna().all()
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "a.png#0\ta man\nb.png#0\ta woman"),
        ("a.json", {"a.png": ["a man"], "b.png": "a woman"}),
        (
            "a.json",
            {
                "images": [{"id": n, "file_name": f"{name}.png"} for n, name in enumerate("ab")],
                "annotations": [
                    {"id": 8, "image_id": 0, "caption": "a man"},
                    {"id": 9, "image_id": 1, "caption": "a woman"},
                ],
            },
        ),
    ],
)
def test_other_layouts_of_captions(tmp_path, name, content):
    assert cells(convert(write(tmp_path / name, content)), "image", "person_id", "gender") == [
        ["a.png", "-", "male"],
        ["b.png", "-", "female"],
    ]


def test_a_description_beside_each_image(tmp_path):
    photo(tmp_path / "in/a.png", 1), photo(tmp_path / "in/b.png", 2)
    write(tmp_path / "in/a.txt", "a woman\n"), write(tmp_path / "in/b.txt", "0 0.5 0.5 1 1")
    assert cells(convert(tmp_path / "in"), "image", "gender") == [["a.png", "female"], ["b.png", "-"]]


@pytest.mark.parametrize("form", ["parquet", "export", "decoded", "csv"])
def test_our_own_tables_read_back_whole(sample, tmp_path, form):
    whole = harmonize.Dataset(sample / "out/all")
    harmonize.export(whole, "csv", tmp_path / "export.csv")
    frame = {"export": pd.read_csv(tmp_path / "export.csv"), "decoded": whole.attributes()}.get(form, table(whole))
    file, kept = (
        tmp_path / f"kept.{'parquet' if form == 'parquet' else 'csv'}",
        (table(whole)["gender"] == 1).to_numpy(),
    )
    getattr(frame[kept], f"to_{file.suffix[1:]}")(file)
    again = convert(file)
    pd.testing.assert_frame_equal(
        table(again),
        table(whole)[kept].reset_index(drop=True),
    )
    assert harmonize.validate(again).ok
    assert len(table(harmonize.merge([whole, again], tmp_path / "both"))) == len(table(whole))


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("bounding_box_train/0002_c2_f0046182.jpg", ["0002", "2", "train", "-"]),
        ("bbox_test/0004/0004C3T0012F001.jpg", ["0004", "3", "test", "gallery"]),
        ("bbox_test/00-1/00-1C3T0012F001.jpg", ["-", "3", "test", "junk"]),
        ("query/0005/0141/0005_C6_F0001_X30823.jpg", ["0005", "6", "test", "query"]),
        ("train/0005/0141/0005C6F0001X30823.jpg", ["0005", "6", "train", "-"]),
        ("mask_test_v2/0000/0000_001_12_0303morning_0008_0.jpg", ["test/0000", "12", "test", "gallery"]),
        ("multi-query/0001/0001_c1s1_001051_00.jpg", ["0001", "1", "test", "gt_bbox"]),
        ("2024_05_01_alice.jpg", ["-"] * 4),
        ("2024/05/IMG_1.jpg", ["-"] * 4),
        ("0007/2024_05_01.jpg", ["0007", "-", "-", "-"]),
        ("door-3/visitor_A7.jpg", ["A7", "3", "-", "-"]),
    ],
)
def test_what_a_path_says(tmp_path, path, said):
    words = overlay(tmp_path, r"file_names: {doors: {match: 'door-(?P<camera>\d+)/visitor_(?P<person>\w+)\.'}}")
    write(tmp_path / "c" / path, "x")
    person, *rest = cells(convert(tmp_path / "c", dictionaries=words), "person_id", "camera", "split", "role")[0]
    assert [person.removeprefix("c:"), *rest] == said


@pytest.mark.parametrize("folders", [("train", "test"), ("mask_train_v2", "mask_test_v2")])
def test_msmt17(tmp_path, folders):
    for name, folder, camera in (("train", 0, 1), ("val", 0, 2), ("query", 1, 3), ("gallery", 1, 4)):
        images = [f"{n:04}/{n:04}_000_0{camera}_0303noon_0001_0.jpg" for n in range(5)]
        write(tmp_path / f"M/list_{name}.txt", "".join(f"{image} {n}\n" for n, image in enumerate(images)))
        for image in images:
            photo(tmp_path / "M" / folders[folder] / image, image)
    dataset = convert(tmp_path / "M")
    assert cells(dataset, "person_id", "camera", "split", "role")[::5] == [
        ["msmt17:train/0", "1", "train", "-"], ["msmt17:train/0", "2", "excluded", "-"],
        ["msmt17:test/0", "3", "test", "query"], ["msmt17:test/0", "4", "test", "gallery"],
    ]  # fmt: skip
    assert all(coded.pictures(dataset))
    assert cells(convert(tmp_path / "M/list_train.txt"), "person_id", "camera", "split")[0] == [
        "list_train:train/0000",
        "1",
        "train",
    ]


def test_mot17_is_read_once(tmp_path):
    for detector in ("DPM", "FRCNN", "SDP"):
        write(tmp_path / f"MOT17/train/MOT17-02-{detector}/gt/gt.txt", "1,1,10,10,20,40,1,1,1\n")
    dataset = convert(tmp_path / "MOT17")
    assert (len(table(dataset)), len(dataset.manifest.sources[0].files_skipped)) == (1, 2)


def test_upars_challenge_folder(tmp_path):
    image = photo(tmp_path / "data/PETA/images/00001.png", 1)
    photo(tmp_path / "data/Market1501/gt_bbox/0001_c1s1_000001_00.jpg", 2)
    labels = coded.upar(tmp_path / "data/phase1/train/train.csv", {"PETA/images/00001.png": {"Gender-Female"}})
    write(tmp_path / "data/phase1/val_task1/val.csv", "# image\nPETA/images/00002.png\n")
    write(
        tmp_path / "data/phase1/val_task2/val_queries.csv",
        "\n".join(line.partition(",")[2] for line in labels.read_text().splitlines()),
    )
    dataset = convert(tmp_path / "data")
    assert (cells(dataset, "split", "gender"), coded.pictures(dataset)) == ([["train", "female"]], [image])


@pytest.mark.parametrize("together", [True, False])
def test_a_persons_label_reaches_their_images(tmp_path, together):
    words = overlay(tmp_path, SHOP)
    for name in ("train/0001_c1_a.png", "train/0001_c2_a.png", "gallery/0002_c1_a.png", "gallery/0003_c1_a.png"):
        photo(tmp_path / "set" / name, name)
    labels = write(tmp_path / ("set" if together else "") / "labels.csv", "pid,sex,top\n0001,M,red\n2,F,\n")
    dataset = convert(tmp_path / "set", dictionaries=words, source="shop")
    if not together:
        dataset = harmonize.merge([dataset, convert(labels, dictionaries=words, source="shop")], tmp_path / "all")
    rows = dataset.attributes().dropna(subset="image").sort_values("person_id")
    assert rows["gender"].astype(object).fillna("-").tolist() == ["male", "male", "female", "-"]
    assert dataset.persons().set_index("person_id").loc["shop:0001", ["gender_support", "split"]].tolist() == [
        1,
        "train",
    ]
    assert "excluded" not in set(table(dataset)["split"])
    assert harmonize.validate(dataset).ok
    assert len(table(harmonize.merge([dataset], tmp_path / "again"))) == len(table(dataset))


def test_a_persons_label_reaches_their_described_images(tmp_path):
    write(tmp_path / "in/captions.csv", "pid,image,text\n1,a.png,a hat\n1,a.png,a cap\n")
    write(tmp_path / "in/labels.csv", "pid,sex,top\n1,F,red\n")
    dataset = convert(tmp_path / "in", dictionaries=overlay(tmp_path, SHOP))
    assert cells(dataset, "image", "origin", "gender") == [
        ["a.png", "text", "-"],
        ["a.png", "label", "female"],
        ["a.png", "text", "-"],
        ["-", "label", "female"],
    ]
    assert harmonize.validate(dataset).ok


def test_duke_rap_and_mars(tmp_path):
    fields = {
        "image_index": np.array(["0001", "0002"], object),
        "gender": [2, 1],
        "top": [2, 1],
        "upred": [2, 1],
        "shoes": [1, 2],
    }
    savemat(
        tmp_path / "duke_attribute.mat",
        {"duke_attribute": {"train": fields, "test": fields | {"image_index": np.array(["0003", "0004"], object)}}},
    )
    assert known(convert(tmp_path / "duke_attribute.mat").attributes().loc[0]) == {
        "gender": "female",
        "torso_color": "pink|red",
        "footwear_color": "dark",
    }
    rap = {
        "imagesname": np.array(["CAM01_a.png", "CAM02_b.png"], object),
        "attribute_eng": np.array(["Female", "hs-Hat", "up-Blue"], object),
        "label": [[2, 1, 1], [0, 0, 0]],
        "partion": [{"train_index": [1], "test_index": [2]}] * 2,
    }
    savemat(tmp_path / "renamed.mat", {"RAP_annotation": rap})
    assert cells(convert(tmp_path / "renamed.mat"), "split", "gender", "hat", "torso_color") == [
        ["train", "-", "yes", "blue"],
        ["test", "male", "no", "-"],
    ]
    header = "person-id,camera,tracklet,Tops.c,Bottoms.c,Age,Tops.l,Bottoms.l,shoulder bag,backpack,hat,handbag,hair,gender,Bottoms.t"
    mars = convert(write(tmp_path / "m.csv", header + "\n7,2,3,3,2,0,0,0,0,1,0,0,1,1,1\n"))
    assert cells(mars, "person_id", "torso_color", "leg_color", "leg_type", "gender") == [
        ["mars:7", "blue", "black", "long_pants", "female"]
    ]


def test_a_list_of_labels_needs_a_crosswalk(tmp_path):
    file = write(tmp_path / "list.txt", "a.png 1 0 0 1\nb c.png 0 1 0 1\nd.png 0 1\n")
    assert "dictionary init DIR --for" in run("convert", file, "-o", tmp_path / "out").stdout
    dataset = convert(
        file, dictionaries=overlay(tmp_path, "sources: {mine: {labels: {label1: {1: {gender: female}}}}}")
    )
    assert cells(dataset, "image", "origin", "gender") == [["a.png", "label", "female"], ["b c.png", "label", "-"]]
    assert "has 2 numbers" in table(dataset, "rejected").loc[0, "reason"]


def coco_export(folder):
    boxes = [
        {
            "id": n,
            "image_id": n,
            "category_id": 1,
            "bbox": [2, 4, 20, 40],
            "attributes": {"track_id": 0, "occluded": bool(n), "gender": "female", "top_color": "navy"},
        }
        for n in (0, 1)
    ]
    images = [{"id": n, "file_name": f"frame_00000{n}.png"} for n in (0, 1)]
    write(
        folder / "annotations/instances_default.json",
        {"categories": [{"id": 1, "name": "Person"}], "images": images, "annotations": boxes},
    )


def cvat_export(folder):
    said = '<attribute name="gender">female</attribute><attribute name="top_color">navy</attribute><attribute name="x">__undefined__</attribute>'
    boxes = "".join(
        f'<box frame="{n}" outside="{n // 2}" xtl="2" ytl="4" xbr="22" ybr="44">{said}</box>' for n in range(3)
    )
    write(
        folder / "annotations.xml",
        f'<annotations><version>1.1</version><track id="0" label="person">{boxes}</track></annotations>',
    )


@pytest.mark.parametrize("export", [coco_export, cvat_export])
def test_tracks_are_persons_and_their_attributes_vote_once(tmp_path, export):
    frames = [photo(tmp_path / f"job/images/frame_00000{n}.png", n) for n in (0, 1)]
    export(tmp_path / "job")
    dataset = drafted(tmp_path / "job")
    assert (coded.pictures(dataset), list(table(dataset)["box"][0])) == (frames, [2, 4, 20, 40])
    assert dataset.persons()[["person_id", "rows", "gender", "torso_color", "gender_support"]].to_numpy().tolist() == [
        ["job:0", 2, "female", "blue", 1]
    ]


def test_tracks_of_two_videos_are_strangers_and_broken_xml_is_named(tmp_path):
    for video in "ab":
        cvat_export(tmp_path / "jobs" / video)
    assert table(convert(tmp_path / "jobs"))["person_id"].nunique() == 2
    with pytest.raises(HarmonizeError, match="broken XML"):
        convert(write(tmp_path / "a.xml", "<annotations><version>1.1</version><track"))


def test_label_studio(tmp_path):
    def choice(name, *values, **more):
        return {
            "id": "r",
            "from_name": name,
            "type": "choices",
            "value": {"choices": list(values), **more},
            "original_width": 200,
            "original_height": 100,
        }

    box = {"x": 10, "y": 10, "width": 20, "height": 50}
    tasks = [
        {"id": 1, "data": {"image": "/data/upload/1/a.png"}, "annotations": [{"result": [choice("gender", "Female"), choice("wears", "Hat", "Glasses")]}, {"was_cancelled": True, "result": []}]},
        {"id": 2, "data": {"image": "/data/upload/1/b.png"}, "annotations": [{"result": [choice("gender", "Male", **box)]}]},
    ]  # fmt: skip
    dataset = drafted(write(tmp_path / "export.json", tasks))
    assert cells(dataset, "image", "person_id", "gender", "hat", "glasses") == [
        ["upload/1/a.png", "-", "female", "yes", "yes"],
        ["upload/1/b.png", "-", "male", "-", "-"],
    ]
    assert list(table(dataset)["box"][1]) == [20, 10, 40, 50]
    flat = [{"id": 5, "annotator": 1, "annotation_id": 9, "image": "a.png", "gender": "Male"}]
    assert cells(convert(write(tmp_path / "min.json", flat)), "person_id", "source_labels") == [
        ["-", '{"gender":"Male"}']
    ]


def test_a_draft_counts_every_value_and_guesses_no_code(tmp_path):
    rows = 'a.png,1,1,2,"navy: #1",Asian\nb.png,0,0,1,unsure,white\n'
    file = write(tmp_path / "codes.csv", "image,upperBodyRed,Female,hat,top_color,race\n" + rows)
    assert "5 columns, 10 values" in run("dictionary", "init", tmp_path / "words", "--for", file).stdout
    assert "unsure: {}  # 1" in (tmp_path / "words/codes.yaml").read_text()
    rows = convert(file, dictionaries=tmp_path / "words").attributes()
    assert [known(rows.loc[n]) for n in (0, 1)] == [
        {"torso_color": "blue|red", "torso_color2": "blue|red", "gender": "female"},
        {"gender": "male"},
    ]


def test_a_labels_own_word_counts_where_nothing_narrows_its_set(tmp_path):
    rows = "pid,image,sex,top,text\n1,a.png,M,red,\n2,b.png,M,red,a pink top\n"
    dataset = convert(write(tmp_path / "a.csv", rows), dictionaries=overlay(tmp_path, SHOP))
    assert dataset.persons()["torso_color"].tolist() == ["pink|red", "pink"]
    harmonize.export(dataset, "upar", tmp_path / "upar.csv")
    assert pd.read_csv(tmp_path / "upar.csv")["UpperBody-Color-Red"].tolist() == [1, 0, 0]
    with pytest.raises(HarmonizeError, match="'blue' does not lie in"):
        harmonize.Dictionaries.load(overlay(tmp_path, SHOP.replace("red in", "blue in")))


def test_merged_cells_cover_their_rows_and_a_sheet_with_no_header_is_named(tmp_path):
    book = openpyxl.load_workbook(
        io.BytesIO(
            workbook({"A": [["pid", "text"], [1, "a man"], [None, "a hat"], [None, "a boy"]], "More": [[2, "a cap"]]})
        )
    )
    book["A"].merge_cells("A2:A3")
    book.save(tmp_path / "a.xlsx")
    dataset = convert(tmp_path / "a.xlsx")
    assert cells(dataset, "person_id") == [["a:1"], ["a:1"], ["-"]]
    assert dataset.manifest.sources[0].files_skipped == ["a.xlsx, sheet More"]


def test_lists_by_person_and_lists_of_images(tmp_path):
    people = {f"p{n}": [{"images": [f"{n}a.png", f"{n}b.png"], "text": "a man"}] for n in range(60)}
    assert (
        convert(write(tmp_path / "a.json", people)).persons()[["rows", "annotations"]].to_numpy().tolist()
        == [[2, 1]] * 60
    )


def test_a_path_through_the_parent_folder_counts_under_its_image_root(tmp_path):
    image = photo(tmp_path / "crops/a.png", 1)
    file = write(tmp_path / "labels/a.csv", "image,text\n../crops/a.png,a man")
    assert coded.pictures(convert(file, image_root=str(image.parent))) == [image]


def test_a_list_with_the_labels_names_above_it(tmp_path):
    file = write(tmp_path / "a.txt", "3\nMale Hat\n1.jpg 1 -1\n2.jpg -1 1\n3.jpg 1 1\n")
    assert cells(convert(file), "image", "source_labels")[0] == ["1.jpg", '{"Male":"1","Hat":"-1"}']


def test_coco_with_a_folder_for_each_split(tmp_path):
    for split in ("train", "test"):
        photo(tmp_path / "set" / split / "a.png", split)
        box = {"id": 1, "image_id": 1, "category_id": 1, "bbox": [1, 1, 20, 40]}
        write(
            tmp_path / "set" / split / "_annotations.coco.json",
            {
                "categories": [{"id": 1, "name": "person"}],
                "images": [{"id": 1, "file_name": "a.png"}],
                "annotations": [box],
            },
        )
    assert cells(convert(tmp_path / "set"), "image", "split") == [["test/a.png", "test"], ["train/a.png", "train"]]
