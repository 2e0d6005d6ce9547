"""What the trainers' own loaders assume."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import harmonize
from tests.helpers import convert, overlay, photo, run, table, write


@pytest.fixture
def merged(sample):
    return harmonize.Dataset(sample / "out/all")


def trainable(dataset):
    rows = table(dataset).query("split == 'train' and role != 'gt_bbox'")
    return set(rows["source"] + "/" + rows["image"])


def test_captions_have_training_ids_from_one_with_no_gaps(merged, tmp_path):
    result = harmonize.export(merged, "captions", tmp_path / "out")
    records = pd.read_json(tmp_path / "out/reid_raw.json")
    train = records.query("split == 'train'")
    assert set(train["id"]) == set(range(1, train["id"].nunique() + 1))
    assert records.groupby("id")["split"].nunique().max() == 1
    assert set(train["file_path"]) == {name for name in trainable(merged) if name.startswith("cuhk")}
    assert all((tmp_path / "out/imgs" / name).is_symlink() for name in records["file_path"])
    assert set(records["captions"].map(len)) == {2}
    assert result.rows + sum(result.left_out.values()) == len(merged.images())


@pytest.mark.parametrize(
    ("scheme", "columns"),
    [
        (None, ("gender=female", "torso_color=red", "backpack")),
        ("upar", ("Gender-Female", "UpperBody-Color-Red", "Accessory-Backpack")),
        ("market-1501", ("gender", "upred", "backpack")),
        ("pa-100k", ("Female", None, "Backpack")),
        ("peta", ("personalFemale", "upperBodyRed", "carryingBackpack")),
    ],
)
def test_labels_are_one_where_the_source_says_yes(merged, tmp_path, scheme, columns):
    harmonize.export(merged, "labels", tmp_path / "out", scheme=scheme)
    stored = np.load(tmp_path / "out/labels.npz", allow_pickle=False)
    assert set(stored["image_name"][stored["split"] == "train"]) == trainable(merged)
    labels = pd.DataFrame(
        np.where(stored["mask"], stored["label"].astype(int), -1), stored["image_name"], stored["attr_name"]
    )
    assert labels.index.is_unique
    market = table(merged).query("source == 'market-1501' and role != 'gt_bbox' and split != 'excluded'")
    given = pd.DataFrame(map(json.loads, market["source_labels"]), "market-1501/" + market["image"])
    for column, field in zip(columns, ("gender", "upred", "backpack"), strict=True):
        assert not column or labels.loc[given.index, column].tolist() == (given[field] - 1).tolist()


def test_labels_are_fused_and_one_sided_columns_named(tmp_path):
    photo(tmp_path / "a.jpg", 1), photo(tmp_path / "b.jpg", 2)
    texts = [
        ("a.jpg", "a man with a backpack"),
        ("a.jpg", "a man"),
        ("a.jpg", "a woman"),
        ("b.jpg", "a woman"),
        ("gone.jpg", "a man"),
    ]
    source = write(tmp_path / "a.jsonl", [{"image": image, "text": text} for image, text in texts])
    dataset = convert(source, split="train", dictionaries=overlay(tmp_path, "schemes: {mine: [gender, backpack]}"))
    output = run(
        "export", dataset.folder, "--to", "labels", "--scheme", "mine", "--copy", "-o", tmp_path / "out"
    ).stdout
    stored = np.load(tmp_path / "out/labels.npz")
    assert stored["attr_name"].tolist() == ["gender=male", "gender=female", "backpack"]
    assert (stored["label"].tolist(), stored["mask"][:, 2].tolist()) == ([[1, 0, 1], [0, 1, 0]], [True, False])
    assert "backpack (yes only)" in output
    assert "missing or broken: 1" in output
    assert not (tmp_path / "out/imgs/a/a.jpg").is_symlink()


def test_glasses_of_pa_100k_have_both_classes_in_upar(tmp_path):
    fields = harmonize.Dictionaries.load().sources["pa-100k"].fields
    rows = [{"image": f"{n}.jpg"} | dict.fromkeys(fields, 0) | {"Glasses": n} for n in (0, 1)]
    harmonize.export(convert(write(tmp_path / "a.jsonl", rows)), "upar", tmp_path / "u.csv")
    assert pd.read_csv(tmp_path / "u.csv")["Accessory-Glasses-Normal"].tolist() == [0, 1]


def test_reid_keeps_published_queries_and_gives_every_query_a_match(merged, tmp_path):
    harmonize.export(merged, "reid", tmp_path / "out")

    def read(folder):
        files = (tmp_path / "out" / folder).glob("*.jpg")
        return {file.resolve(): tuple(map(int, re.search(r"([-\d]+)_c(\d)", file.name).groups())) for file in files}

    train, query, gallery = map(read, ("bounding_box_train", "query", "bounding_box_test"))
    assert not {person for person, _ in train.values()} & {person for person, _ in gallery.values()}
    assert all(
        any(person == own and camera != other for own, other in gallery.values()) for person, camera in query.values()
    )
    published = table(merged).query("role == 'query'")
    assert {merged.image_file("market-1501", image) for image in published["image"]} < set(query)
    assert len({person for person, _ in query.values()}) == len(query)
    assert not any("gt_bbox" in file.parts for file in (*train, *gallery))


@pytest.mark.parametrize("to", ["captions", "labels", "reid"])
def test_boxes_are_cut_out(tmp_path, to):
    photo(tmp_path / "frame.jpg", 1, (200, 100))
    boxes = [
        {"id": n, "image_id": 1, "category_id": 1, "person_id": n, "bbox": [60 * n, 10, 30, 70], "caption": "a man"}
        for n in (1, 2)
    ]
    coco = {
        "images": [{"id": 1, "file_name": "frame.jpg"}],
        "annotations": boxes,
        "categories": [{"id": 1, "name": "person"}],
    }
    harmonize.export(convert(write(tmp_path / "a.json", coco), split="train"), to, tmp_path / "out")
    assert [Image.open(file).size for file in (tmp_path / "out").rglob("*.jpg")] == [(30, 70)] * 2


def test_a_format_with_no_split_column_gets_a_file_for_each(merged, tmp_path):
    result = harmonize.export(merged, "upar", tmp_path / "u.csv")
    assert [file.rpartition("/")[2] for file in result.files] == ["u.csv", "u.val.csv", "u.test.csv"]
    assert sorted(pd.read_csv(tmp_path / "u.csv")["# image"]) == sorted(trainable(merged))


def test_an_export_with_nothing_left_says_why_and_leaves_no_draft(tmp_path):
    dataset = convert(write(tmp_path / "a.jsonl", [{"image": "a.jpg", "text": "a man"}]), split="train")
    killed = write(tmp_path / "exports/.earlier.exporting/0/big", "left by a kill")
    with pytest.raises(harmonize.HarmonizeError, match="1: the image is missing"):
        harmonize.export(dataset, "captions", tmp_path / "exports/out")
    assert not list(killed.parents[2].iterdir())


def test_control_characters_cannot_break_the_xml(tmp_path):
    dataset = convert(write(tmp_path / "a.jsonl", [{"image": "a\x01\ufffe.jpg", "text": "a man"}]))
    harmonize.export(dataset, "avss-task1", tmp_path / "one.xml")
    assert ElementTree.parse(tmp_path / "one.xml").find("Person").get("filename") == "a\ufffd\ufffd.jpg"


def test_the_pytorch_dataset_batches(merged):
    from torch.utils.data import DataLoader

    import retrieval

    images = retrieval.person_images(merged, "train", scheme="upar")
    batch = next(iter(DataLoader(images, 4)))
    assert len(images) == len(trainable(merged))
    assert (batch["image"].shape, batch["target"].shape, batch["mask"].shape) == ((4, 3, 256, 128), (4, 40), (4, 40))
    assert batch["mask"][:, images.attr_name.index("Gender-Female")].all()
