import csv
from xml.etree import ElementTree

import pandas as pd
import pytest

import harmonize
from tests import coded
from tests.helpers import convert, known, photo, run, write


def shape(element):
    return element.tag, element.attrib, (element.text or "").strip(), list(map(shape, element))


def test_avss_survives_import_and_export(tmp_path):
    folder = coded.avss(tmp_path / "AVSS")
    harmonize.export(convert(folder / "task1"), "avss-task1", tmp_path / "one.xml")
    assert shape(ElementTree.parse(tmp_path / "one.xml").getroot()) == shape(ElementTree.fromstring(coded.TASK1))
    harmonize.export(convert(folder / "task2/QUTSoftBioSearch.xml"), "avss-task2", tmp_path / "two")
    for file in (folder / "task2").rglob("*.xml"):
        copy = tmp_path / "two" / file.relative_to(folder / "task2")
        assert shape(ElementTree.parse(copy).getroot()) == shape(ElementTree.parse(file).getroot())


@pytest.fixture
def described(tmp_path):
    text = "A woman with long hair in a plain red and white tank top, dark shorts, sunglasses and no hat."
    return convert(
        write(tmp_path / "a.jsonl", [{"id": 1, "image": "=a.jpg", "text": text}, {"id": 2, "text": "=HYPERLINK(1)"}])
    )


def test_descriptions_as_avss(described, tmp_path):
    harmonize.export(described, "avss-task1", tmp_path / "one.xml")
    person = ElementTree.parse(tmp_path / "one.xml").find("Person").attrib
    assert [person[f] for f in ("gender", "tortyp", "torcol", "torcol2", "tortex", "legtyp", "legcol")] == [
        "1",
        "1",
        "8",
        "9",
        "3",
        "1",
        "-1",
    ]
    assert "hair_length" in run("export", described.folder, "--to", "avss-task2", "-o", tmp_path / "two").stdout
    assert known(convert(tmp_path / "two").attributes().loc[0]) == {
        "gender": "female", "torso_color": "red", "torso_color2": "white", "torso_type": "no_sleeve", "torso_pattern": "plain",
    }  # fmt: skip


def test_upar_never_guesses(described, tmp_path):
    assert harmonize.export(described, "upar", tmp_path / "u.csv").rows == 1
    row = pd.read_csv(tmp_path / "u.csv").loc[0]
    expected = {
        "# image": "'=a.jpg", "Gender-Female": 1, "Hair-Length-Long": 1, "Hair-Length-Short": 0, "UpperBody-Color-Red": 1,
        "UpperBody-Color-White": 1, "UpperBody-Color-Blue": 0, "LowerBody-Color-Black": -1, "LowerBody-Color-White": 0,
        "LowerBody-Length-Short": 1, "LowerBody-Type-Skirt&Dress": 0, "Accessory-Hat": 0, "Accessory-Bag": -1,
        "Accessory-Glasses-Normal": -1, "Accessory-Glasses-Sun": 1, "Age-Adult": -1,
    }  # fmt: skip
    assert row[list(expected)].to_dict() == expected


def test_upar_survives_import_and_export(tmp_path):
    source = coded.upar(tmp_path / "val.csv", {"a/b.jpg": {"Age-Adult", "UpperBody-Color-Other"}})
    harmonize.export(convert(source), "upar", tmp_path / "copy.csv")
    assert (tmp_path / "copy.csv").read_text() == source.read_text()


def test_csv_has_labels_and_no_formulas(described, tmp_path):
    harmonize.export(described, "csv", tmp_path / "flat.csv")
    first, second = csv.DictReader((tmp_path / "flat.csv").read_text().splitlines())
    assert (first["leg_color"], first["leg_type"], first["age"], second["text"]) == (
        "dark",
        "shorts",
        "",
        "'=HYPERLINK(1)",
    )
    with pytest.raises(harmonize.HarmonizeError, match="--overwrite"):
        harmonize.export(described, "csv", tmp_path / "flat.csv")


def test_hugging_face_loads_the_folder(sample, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets
    from torch.utils.data import DataLoader

    harmonize.export(sample / "out/all", "huggingface", tmp_path / "hf")
    loaded = datasets.load_dataset(str(tmp_path / "hf"), cache_dir=tmp_path / "cache")
    assert loaded.num_rows == {"train": 552, "validation": 88, "test": 256}
    assert loaded["test"][0]["image"].size == (32, 64)
    assert loaded["train"].features["backpack"].names == ["no", "yes"]
    batch = next(iter(DataLoader(loaded["train"].with_format("torch"), 552)))
    assert batch["image"].shape == (552, 3, 64, 32)
    assert batch["backpack"][["backpack" in text for text in batch["text"]]].unique().tolist() == [1]


def test_hugging_face_files_are_cut_by_the_size_of_their_images(tmp_path, monkeypatch):
    monkeypatch.setattr("harmonize.exporting.huggingface.BYTES_PER_FILE", 25_000)
    names = [photo(tmp_path / f"data/{number}.bmp", number).name for number in range(4)]
    dataset = convert(write(tmp_path / "data/a.jsonl", [{"text": "a man", "image": name} for name in names]))
    harmonize.export(dataset, "huggingface", tmp_path / "hf")
    files = map(pd.read_parquet, sorted((tmp_path / "hf/data").iterdir()))
    assert [[image["path"] for image in file["image"]] for file in files] == [names[:2], names[2:]]


def test_an_export_reads_nothing_outside_the_image_folder(tmp_path):
    photo(tmp_path / "secret.jpg", "secret")
    own = photo(tmp_path / "data/own.jpg", "own")
    (tmp_path / "data/link.jpg").symlink_to(tmp_path / "secret.jpg")
    dataset = convert(
        write(tmp_path / "data/a.jsonl", [{"text": "a man", "image": name} for name in ("own.jpg", "link.jpg")])
    )
    assert dataset.image_file("a", "../secret.jpg") is None
    harmonize.export(dataset, "huggingface", tmp_path / "hf")
    assert [image and image["bytes"] for image in pd.read_parquet(tmp_path / "hf/data")["image"]] == [own.read_bytes()]
