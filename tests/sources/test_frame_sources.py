import numpy as np
import pytest
from scipy.io import savemat

import harmonize
from harmonize import HarmonizeError
from tests.coded import pictures
from tests.helpers import convert, table, write


def described(dataset, *columns):
    rows = table(dataset)
    return [
        [*(row[c] if isinstance(row[c], str) else None for c in columns), row["box"].tolist()]
        for _, row in rows.iterrows()
    ]


def cells(*items):
    return np.array(items, object)


def test_prw(tmp_path):
    folder = tmp_path / "PRW/PRW-v16.04.20"
    write(folder / "query_info.txt", "7 10.5 20 30 60 c2s1_000002\r\n\r\nbroken\r\n")
    (folder / "annotations").mkdir()
    savemat(folder / "frame_train.mat", {"img_index_train": cells("c1s1_000001")})
    savemat(folder / "frame_test.mat", {"img_index_test": cells("c2s1_000002", "c3s1_000003")})
    for frame, key, rows in (
        ("c1s1_000001", "box_new", [[3, -5, 2, 20, 40], [-2, 50, 2, 20, 40]]),
        ("c2s1_000002", "anno_file", [[7, 10.5, 20, 30, 60]]),
        ("c3s1_000003", "anno_previous", [[7, 1, 1, 0, 9]]),
    ):
        savemat(folder / f"annotations/{frame}.jpg.mat", {key: rows}, appendmat=False)
    dataset = convert(folder.parent)
    assert described(dataset, "person_id", "split", "role", "camera") == [
        ["prw:3", "train", None, "1", [0, 2, 15, 40]],
        [None, "train", None, "1", [50, 2, 20, 40]],
        ["prw:7", "test", "gallery", "2", [10.5, 20, 30, 60]],
        ["prw:7", "test", "query", "2", [10.5, 20, 30, 60]],
    ]
    assert dataset.manifest.rows("rejected") == 2
    assert harmonize.validate(dataset).ok


def test_coco(tmp_path):
    boxes = [
        {"image_id": 0, "category_id": category, "person_id": person, "bbox": [1, 2, 3, 4]}
        for category, person in ((1, 5), (1, -2), (2, 1))
    ]
    categories = [{"id": 1, "name": "person"}, {"id": 2, "name": "car"}]
    content = {"images": [{"id": 0, "file_name": "c1s2_000009.jpg"}], "annotations": boxes, "categories": categories}
    dataset = convert(write(tmp_path / "boxes.json", content))
    assert described(dataset, "person_id", "split", "frame") == [
        ["boxes:5", None, "c1s2_000009", [1, 2, 3, 4]],
        [None, None, "c1s2_000009", [1, 2, 3, 4]],
    ]
    assert (dataset.manifest.sources[0].kind, table(dataset, "rejected")["reason"].tolist()) == (
        "prw",
        ["not a person; `person_classes` in a dictionary lists the classes that are"],
    )


def test_coco_in_its_own_layout(tmp_path):
    names = ["one/000001.jpg", "two/000001.jpg"]
    content = {
        "images": [{"id": number, "file_name": name} for number, name in enumerate(names)],
        "annotations": [{"image_id": number, "category_id": 1, "bbox": [1, 2, 3, 4]} for number in (0, 1)],
        "categories": [{"id": 1, "name": "person"}],
    }
    images = [write(tmp_path / "val2017" / name, "x") for name in names]
    dataset = convert(write(tmp_path / "annotations/instances_val2017.json", content))
    assert (pictures(dataset), table(dataset)["frame"].tolist()) == (images, ["one/000001", "two/000001"])


def test_cuhk_sysu_links_to_cuhk_pedes(tmp_path):
    def structs(*rows):
        return np.array([tuple(row.values()) for row in rows], [(name, object) for name in rows[0]])

    def seen(image, box, **more):
        return {"imname": image, "idlocate": np.array(box), **more}

    folder, one, other = tmp_path / "SYSU/annotation", [1, 2, 3, 4], [5, 6, 7, 8]
    (folder / "test/train_test").mkdir(parents=True)
    frames = {"s1.jpg": [one, other, [1, 1, 0, 0]], "s2.jpg": [one], "s3.jpg": [other]}
    listed = [
        {"imname": name, "nAppear": len(b), "box": structs(*({"idlocate": np.array(box), "ishard": 0} for box in b))}
        for name, b in frames.items()
    ]
    savemat(folder / "Images.mat", {"Img": structs(*listed)})
    savemat(folder / "pool.mat", {"pool": cells("s2.jpg", "s3.jpg")})
    savemat(
        folder / "test/train_test/Train.mat",
        {"Train": cells({"idname": "p1", "nAppear": 1, "scene": structs(seen("s1.jpg", other))})},
    )
    task = {"Query": seen("s2.jpg", one, idname="p9"), "Gallery": structs(seen("s3.jpg", other), seen("s1.jpg", []))}
    savemat(folder / "test/train_test/TestG50.mat", {"TestG50": structs(task)})
    dataset = convert(tmp_path / "SYSU")
    assert described(dataset, "person_id", "split", "role") == [
        [None, "train", None, one], ["cuhk-sysu:p1", "train", None, other], ["cuhk-sysu:p9", "test", "query", one], ["cuhk-sysu:p9", "test", "gallery", other],
    ]  # fmt: skip
    assert table(dataset).loc[2, "source_labels"] == '{"gallery":["s3.jpg","s1.jpg"]}'
    captions = convert(
        write(tmp_path / "a.jsonl", [{"id": 1, "split": "train", "file_path": "test_query/p9_s2.jpg", "text": "a man"}])
    )
    assert table(harmonize.merge([dataset.folder, captions.folder], tmp_path / "all")).loc[0, "split"] == "excluded"


def test_mot(tmp_path):
    write(
        tmp_path / "MOT/train/A-02/gt/gt.txt",
        "1,4,11,21,30,60,1,1,0.9\n1,5,11,21,30,60,1,3,0.9\n2,4,1,1,9,9,0,1,1\nframe,id\n",
    )
    write(tmp_path / "MOT/B/gt/gt.txt", "12,4,11,21,30,60,1,-4.1,-7.3,0\n")
    dataset = convert(tmp_path / "MOT")
    assert described(dataset, "person_id", "split", "role", "image") == [
        ["mot:B/4", None, None, "B/img1/000012.jpg", [10, 20, 30, 60]],
        ["mot:A-02/4", "train", None, "train/A-02/img1/000001.jpg", [10, 20, 30, 60]],
        [None, "train", "junk", "train/A-02/img1/000001.jpg", [10, 20, 30, 60]],
        [None, "train", "junk", "train/A-02/img1/000002.jpg", [0, 0, 9, 9]],
    ]
    assert table(dataset, "rejected")["place"].tolist() == ["A-02/gt.txt, line 4"]


def test_mot_with_other_frame_names_and_a_linked_sequence(tmp_path):
    for sequence in ("MOT/a", "elsewhere"):
        write(tmp_path / sequence / "gt/gt.txt", "2,0,11,21,30,60,1,1,1\n")
    write(tmp_path / "MOT/a/img1/00000002.png", "x")
    (tmp_path / "MOT/b").symlink_to(tmp_path / "elsewhere")
    assert table(convert(tmp_path / "MOT"))["image"].tolist() == ["a/img1/00000002.png", "b/img1/000002.jpg"]


def test_mot_from_cvat_numbers_its_own_classes(tmp_path):
    write(tmp_path / "job/gt/gt.txt", "1,1,11,21,30,60,1,1,1\n1,2,51,21,30,60,1,2,1\n")
    write(tmp_path / "job/gt/labels.txt", "car\nPerson\n")
    assert table(convert(tmp_path / "job"))["person_id"].fillna("-").tolist() == ["-", "mot:job/2"]
    write(tmp_path / "job/gt/labels.txt", "car\nworker\n")
    with pytest.raises(HarmonizeError, match="person_classes"):
        convert(tmp_path / "job")
