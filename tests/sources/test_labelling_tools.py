"""The exports of labelling tools: COCO, CVAT and Label Studio."""

import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.curate.drafting import draft, write_draft
from tests import coded
from tests.coded import cells
from tests.helpers import convert, photo, table, write


def drafted(source, **options):
    folder = source.parent / ".drafted"
    write_draft(folder, draft(str(source), harmonize.ReadOptions(**options), harmonize.Dictionaries.load()))
    return convert(source, dictionaries=folder, **options)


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


BOX = '<box label="person" frame="1" xtl="10" ytl="20" xbr="30" ybr="60" {}/>'
META = "<meta><task><size>2</size><mode>{}</mode><start_frame>0</start_frame><stop_frame>1</stop_frame></task></meta>"
TRACK = f'<track id="0" label="person">{BOX.format("")}</track>'


def cvat_task(folder, mode, body, *images):
    for name in images:
        photo(folder / "images" / name, name)
    write(folder / "annotations.xml", f"<annotations><version>1.1</version>{META.format(mode)}{body}</annotations>")
    return folder


@pytest.mark.parametrize(
    ("mode", "body", "images"),
    [
        ("annotation", TRACK, ["IMG_4711.jpg", "door.jpg"]),
        ("annotation", TRACK, ["000001.jpg", "000002.jpg"]),
        ("interpolation", TRACK, ["9.jpg", "10.jpg"]),
        ("interpolation", TRACK, ["frame_000001.PNG"]),
        ("interpolation", f'<image id="1" name="frame_000001">{BOX.format("")}</image>', ["frame_000000.PNG", "frame_000001.PNG"]),
    ],
)  # fmt: skip
def test_cvats_frame_1_is_the_second_picture(tmp_path, mode, body, images):
    assert cells(convert(cvat_task(tmp_path / "job", mode, body, *images)), "image") == [images[-1:]]


@pytest.mark.parametrize("images", [["000001.jpg"], ["2.jpg", "10.jpg"]])
def test_tracks_over_images_that_are_incomplete_or_in_no_clear_order_are_refused(tmp_path, images):
    with pytest.raises(HarmonizeError, match="CVAT for images"):
        convert(cvat_task(tmp_path / "job", "annotation", TRACK, *images))


def test_a_turned_box_becomes_the_box_round_it(tmp_path):
    body = '<image id="0" name="a.png">' + BOX.format('rotation="90"') + "</image>"
    assert list(table(convert(cvat_task(tmp_path / "job", "annotation", body)))["box"][0]) == [0, 30, 40, 20]


def test_label_studios_other_shapes_give_nothing_to_a_box(tmp_path):
    def result(region, kind, **value):
        return {
            "id": region,
            "from_name": "gender",
            "type": kind,
            "value": value,
            "original_width": 100,
            "original_height": 100,
        }

    results = [
        result("a", "rectanglelabels", x=50, y=10, width=20, height=40, rotation=90, rectanglelabels=["person"]),
        result("b", "keypointlabels", x=5, y=5, width=1, keypointlabels=["nose"]),
        result("c", "choices", points=[[1, 1], [2, 2], [1, 2]], choices=["Female"]),
    ]
    rows = table(
        convert(write(tmp_path / "a.json", [{"data": {"image": "a.png"}, "annotations": [{"result": results}]}]))
    )
    assert [list(box) for box in rows["box"]] == [[10, 10, 40, 20]]
    assert "Female" not in str(rows["source_labels"][0])


def test_label_studios_minimal_export_with_boxes_or_several_choices(tmp_path):
    common, box = {"annotator": 1, "annotation_id": 9}, {"x": 1, "y": 1, "width": 9, "height": 9}
    records = [
        {"id": 1, "image": "a.png", "wears": {"choices": ["Hat", "Glasses"]}, **common},
        {"id": 2, "image": "b.png", "label": [box, box], "wears": ["Hat", "Glasses"], **common},
    ]
    dataset = convert(write(tmp_path / "min.json", records))
    assert cells(dataset, "source_labels") == [['{"wears":["Hat","Glasses"]}']]
    assert "export as JSON" in table(dataset, "rejected").loc[0, "reason"]


def test_a_named_text_column_an_id_with_a_dash_and_a_shape_that_is_no_box(tmp_path):
    said = '<attribute name="person_id">-Mx7</attribute><attribute name="notes">a man</attribute>'
    body = (
        f'<image id="0" name="a.png">{BOX.format("").replace("/>", ">")}{said}</box><polygon label="person"/></image>'
    )
    dataset = convert(cvat_task(tmp_path / "job", "annotation", body), text_column="notes")
    assert cells(dataset, "person_id", "gender") == [["job:-Mx7", "male"]]
    assert table(dataset, "rejected")["reason"].tolist() == ["it has no box"]


def test_label_studios_one_minimal_box_is_read_and_a_polygon_is_rejected_whole(tmp_path):
    box = {"x": 10, "y": 10, "width": 20, "height": 50, "original_width": 200, "original_height": 100}
    record = {"id": 1, "annotator": 1, "annotation_id": 9, "image": "a.png", "caption": "a man", "label": [box]}
    assert list(table(convert(write(tmp_path / "min.json", [record])))["box"][0]) == [20, 10, 40, 50]
    tasks = [
        {"data": {"image": "a.png"}, "annotations": [{"result": [{"id": "r", "from_name": "caption", "type": "textarea", "value": value}]}]}
        for value in ({"text": ["a man"]}, {"text": ["a red coat"], "points": [[1, 1]]})
    ]  # fmt: skip
    dataset = convert(write(tmp_path / "full.json", tasks))
    assert cells(dataset, "text") == [["a man"]]
    assert "a red coat" in table(dataset, "rejected").loc[0, "row"]
