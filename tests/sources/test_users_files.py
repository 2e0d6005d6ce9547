"""Where tables keep their texts and images, and our own tables read back."""

import csv
import io
import json
import os

import openpyxl
import pandas as pd
import pytest

import harmonize
from tests import coded
from tests.coded import cells
from tests.helpers import convert, photo, run, table, workbook, write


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


def test_merged_cells_cover_their_rows_and_a_sheet_with_no_header_is_named(tmp_path):
    book = openpyxl.load_workbook(
        io.BytesIO(
            workbook({"A": [["pid", "text"], [1, "a man"], [None, "a hat"], [None, "a boy"]], "More": [[2, "a cap"]]})
        )
    )
    book["A"].merge_cells("A2:A3")
    book["A"].append([4, "a girl"])
    book["A"].append([5])
    book["A"].merge_cells("B5:B6")
    book.save(tmp_path / "a.xlsx")
    dataset = convert(tmp_path / "a.xlsx")
    assert cells(dataset, "person_id") == [["a:1"], ["a:1"], ["-"], ["a:4"], ["a:5"]]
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


def test_letters_that_first_occur_after_the_sample_are_utf_8(tmp_path, monkeypatch):
    monkeypatch.setattr("harmonize.sources.files.ENCODING_SAMPLE", 100)
    dataset = convert(write(tmp_path / "a.csv", "text\n" + "a man\n" * 50 + "he isn’t wearing a hat\n"))
    assert cells(dataset, "text", "hat")[-1] == ["he isn’t wearing a hat", "no"]


def test_a_link_that_loops_is_read_once_and_a_name_that_is_no_text_is_named(tmp_path):
    photo(tmp_path / "set/0001/a.jpg", 1)
    (tmp_path / "set/0001/up").symlink_to("..")
    assert cells(convert(tmp_path / "set"), "image") == [["0001/a.jpg"]]
    write(tmp_path / "set" / os.fsdecode(b"caf\xe9.jpg"), "x")
    with pytest.raises(harmonize.HarmonizeError, match=r"caf.*not UTF-8"):
        convert(tmp_path / "set")


def test_a_folder_named_like_a_known_dataset_is_still_checked_for_leaks(tmp_path):
    for name in ("train/0001_a.jpg", "test/0002_a.jpg"):
        photo(tmp_path / "prw" / name, "the same")
    assert sorted(table(convert(tmp_path / "prw"))["split"]) == ["excluded", "test"]


def test_a_test_sheet_in_a_training_file_is_never_drawn_anew(tmp_path):
    sheets = {"people": [["pid", "text"], [1, "a man"]], "test": [["pid", "text"], [2, "a boy"]]}
    with pytest.raises(harmonize.HarmonizeError, match="--ignore-splits"):
        convert(write(tmp_path / "train.xlsx", workbook(sheets)), split="80/10/10")


def test_our_own_table_can_be_split_anew(sample, tmp_path):
    harmonize.export(sample / "out/pedes", "csv", tmp_path / "rows.csv")
    rows = table(convert(tmp_path / "rows.csv", ignore_splits=True, split="80/10/10"))
    were_test = table(sample / "out/pedes").query("split == 'test'")["record_id"]
    assert "train" in set(rows.loc[rows["record_id"].isin(were_test), "split"])


@pytest.mark.parametrize(("to", "scheme", "name"), [("csv", "market-1501", "a.csv"), ("huggingface", None, "hub")])
def test_an_export_in_other_codes_is_not_read_as_ours(sample, tmp_path, to, scheme, name):
    harmonize.export(sample / "out/market", to, tmp_path / name, scheme=scheme)
    with pytest.raises(harmonize.HarmonizeError, match="holds the codes of"):
        convert(next(tmp_path.rglob("*.parquet"), tmp_path / name))


def test_a_link_to_the_working_folder_is_no_loop(tmp_path, monkeypatch):
    photo(tmp_path / "set/a.jpg", 1)
    (tmp_path / "set/more").symlink_to(photo(tmp_path / "store/b.jpg", 2).parent)
    monkeypatch.chdir(tmp_path / "store")
    assert cells(harmonize.convert("../set", tmp_path / "out"), "image") == [["a.jpg"], ["more/b.jpg"]]


def test_our_own_table_may_gain_a_column_of_paths(sample, tmp_path):
    harmonize.export(sample / "out/pedes", "csv", file := tmp_path / "rows.csv")
    pd.read_csv(file).assign(image_path="elsewhere").to_csv(file, index=False)
    assert len(table(convert(file))) == len(table(sample / "out/pedes"))
