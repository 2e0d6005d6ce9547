"""Folders of crops and of frames, as their owners lay them out."""

import pytest

from tests import coded
from tests.coded import cells
from tests.helpers import convert, overlay, photo, table, write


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


def test_a_running_number_after_the_camera_is_no_frame(tmp_path):
    for name in ("0001_c1_0007.jpg", "0002_c1_f0007.jpg"):
        write(tmp_path / "c" / name, name)
    assert cells(convert(tmp_path / "c"), "camera", "frame") == [["1", "-"], ["1", "c1_f0007"]]
