"""Caption files, as people really save them."""

import csv
import gzip
import io
import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harmonize
from harmonize import HarmonizeError
from tests.helpers import EXAMPLES, convert, run, table, workbook, write

ROWS = [
    {"id": "007", "image": "a/1.jpg", "split": "train", "caption": "A man in a red top, café."},
    {"id": "7", "image": "a/2.jpg", "split": "test", "caption": "Nan bread"},
]
CSV = 'id,image,split,caption\n007,a/1.jpg,train,"A man in a red top, café."\n7,a/2.jpg,test,Nan bread\n'
SEMICOLONS = "id;image;split;caption\n007;a/1.jpg;train;A man in a red top, café.\n7;a/2.jpg;test;Nan bread\n"
VARIANTS = {
    "bom-crlf.csv": b"\xef\xbb\xbf" + CSV.replace("\n", "\r\n").encode(),
    "semicolons.csv": SEMICOLONS,
    "tabs.tsv": SEMICOLONS.replace(";", "\t"),
    "tabs.txt": SEMICOLONS.replace(";", "\t"),
    "title.csv": "Captions\nExported today,,,\n\n" + CSV,
    "padded-title.csv": "Captions,,,\n" + CSV,
    "empty-rows.csv": CSV.replace("\n7", "\n\n,,,\n7") + ",,,\n",
    "header.CSV": CSV.replace("id,image,split,caption", " ID , Image,SPLIT ,Caption"),
    "backslashes.csv": CSV.replace("a/", ".\\a\\").replace("train", "Train "),
    "trailing-comma.csv": CSV.replace("\n", ",\n"),
    "zipped.csv.gz": gzip.compress(CSV.encode()),
    "array.json": b"\xef\xbb\xbf" + json.dumps(ROWS, indent=2, ensure_ascii=False).encode(),
    "wrapped.json": {"version": 1, "annotations": ROWS},
    "lines.json": "\n".join(map(json.dumps, ROWS)),
    "lines.jsonl": "\n\n".join(map(json.dumps, ROWS)) + "\r\n",
    "table.parquet": pd.DataFrame(ROWS).to_parquet(),
    "western.csv": CSV.encode("cp1252"),
    "unicode.txt": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "commas.txt": CSV,
    "title-like-a-header.csv": "Descriptions, March delivery\n\n" + CSV,
    "excel-separator.csv": "sep=;\n" + SEMICOLONS,
    "by-id.json": {row["id"]: {key: row[key] for key in row if key != "id"} for row in ROWS},
    "by-image.json": {row["image"]: {key: row[key] for key in row if key != "image"} for row in ROWS},
    "by-split.json": {row["split"]: [{key: row[key] for key in row if key != "split"}] for row in ROWS},
    "pandas.json": pd.DataFrame(ROWS).to_json(orient="split"),
    "beside-categories.json": {"categories": [{"id": 1, "name": "person"}], "annotations": ROWS},
    "book.xlsx": workbook(
        {
            "Notes": [["Made in March"]],
            "People": [["Captions"], [], list(ROWS[0]), *(list(row.values()) for row in ROWS)],
        }
    ),
    "sheets.xlsx": workbook(
        {row["split"].title(): [["id", "image", "caption"], [row["id"], row["image"], row["caption"]]] for row in ROWS}
    ),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_variants_give_the_clean_result(tmp_path, name):
    clean = table(convert(write(tmp_path / "data.csv", CSV)))
    assert clean[["person_id", "text", "torso_color"]].to_numpy().tolist() == [
        ["data:007", ROWS[0]["caption"], 8],
        ["data:7", "Nan bread", -1],
    ]
    path = write(tmp_path / f"data.{name.split('.', 1)[1]}", VARIANTS[name])
    pd.testing.assert_frame_equal(table(convert(path)), clean)


def test_the_command_writes_every_table(tmp_path):
    result = run("convert", EXAMPLES / "captions.csv", "-o", tmp_path / "out")
    assert "20 rows, 10 persons" in result.stdout
    assert "1 rejected" in result.stdout
    rows, matrix = table(tmp_path / "out"), table(tmp_path / "out", "mapping_matrix")
    assert (str(rows["gender"].dtype), str(rows["gender_any"].dtype)) == ("int8", "int64")
    assert matrix["leg_color"].tolist() == (rows["leg_color_any"] != 0).tolist()
    assert rows.loc[0, ["leg_color", "leg_color_any"]].tolist() == [-1, 0b10011111]
    claim = table(tmp_path / "out", "evidence").query("attribute == 'torso_color'").iloc[0]
    assert rows.loc[0, "text"][claim["start"] : claim["end"]] == "navy jacket"


def test_layouts_of_the_caption_datasets(tmp_path):
    record = {"id": 3, "captions": ["a man", "a hat"], "processed_tokens": [["a"]], "mood": "calm"}
    (tmp_path / "imgs").mkdir()
    pedes = convert(write(tmp_path / "caption_all.json", [{**record, "file_path": "x.jpg"}]))
    rows = table(pedes)
    assert rows[["source", "text"]].to_numpy().tolist() == [["cuhk-pedes", "a man"], ["cuhk-pedes", "a hat"]]
    assert rows["split"].isna().all()
    assert rows.loc[0, "source_labels"] == '{"mood":"calm"}'
    assert pedes.manifest.sources[0].image_root == str(tmp_path / "imgs")
    rstp = table(convert(write(tmp_path / "data_captions.json", [{**record, "img_path": "y.jpg", "split": "val"}])))
    assert rstp.loc[0, ["person_id", "image", "split"]].tolist() == ["rstpreid:3", "y.jpg", "val"]
    assert table(convert(write(tmp_path / "val.txt", "a man\n\na woman\n")))[["gender"]].squeeze().tolist() == [0, 1]


def test_unusable_records_are_kept_and_can_be_mended(tmp_path):
    lines = [
        '{"id": 1, "captions": ["a man", " ", 5]}', "{broken", "[1]", '{"id": 2, "captions": "a hat", "split": "later"}',
        json.dumps({"id": 3, "captions": "x" * 10_001}), '{"id": 4, "captions": "a woman"}',
    ]  # fmt: skip
    dataset = convert(write(tmp_path / "data.jsonl", "\n".join(lines)))
    rejected = table(dataset, "rejected")
    assert rejected["place"].tolist() == [f"data.jsonl, line {n}" for n in (1, 1, 2, 3, 4, 5)]
    for reason, words in zip(
        rejected["reason"], ["empty", "not text", "not JSON", "neither", "later", "10,000"], strict=True
    ):
        assert words in reason
    source = dataset.manifest.sources[0]
    assert (source.rows_in, source.rows, source.rejected) == (8, 2, 6)

    harmonize.export(dataset, "rejected", tmp_path / "mended.jsonl")
    write(tmp_path / "mended.jsonl", (tmp_path / "mended.jsonl").read_text().replace('" "', '"a red top"'))
    merged = harmonize.merge(
        [dataset.folder, convert(tmp_path / "mended.jsonl", source="data").folder], tmp_path / "all"
    )
    assert merged.persons().set_index("person_id").loc["data:1", ["gender", "torso_color"]].tolist() == ["male", "red"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[{"text": "a"}, {"text": "b"}, {"text": ', "broken JSON after record 2"),
        ("a.json", {"old": ROWS, "new": [{**row, "by": "me"} for row in ROWS]}, "--json-key"),
        ("a.json", [{"prose": "a man"}], "--text-column"),
        ("a.csv", "image,sex,top\na.jpg,1,4", "dictionary init DIR --for"),
        ("a.csv", "image,caption_en\na.jpg,a man in red", "--text-column 'caption_en'"),
        ("a.txt", "12 7 0\n13 7 1", "none of its 2 descriptions gives a value"),
        ("a.txt", "Eine Frau mit Hut.\nUn hombre sin sombrero", "not in English"),
        ("a.txt", "x.jpg 12\ny.jpg 13", "--columns image,person"),
        ("a.json", "[]", "no records"),
        ("a.json", "[" * 100_000, "nested"),
        ("a.json", '[{"text": "' + "x" * (2 << 20), "larger than"),
        ("a.jsonl", "x" * (2 << 20), "line 1: a record is larger"),
        ("a.jsonl", [{"text": ""}] * 20 + [{"text": "a"}], r"20 of 21 .*\n.*empty \(first at a.jsonl, line 1\)"),
        ("a.csv", "1,x.jpg,a man\n", "--columns"),
        ("a.csv", 'id,text\n1,a\n2,"open\n3,b\n', "line 3: broken quoting"),
        ("a.csv", "text,Text\na,b\n", "same name"),
        ("a.csv", CSV.encode("utf-32"), "--encoding"),
        ("a.csv.gz", gzip.compress(CSV.encode(), mtime=0)[:-20], "gzip"),
        ("a.parquet", "PAR1", "Parquet"),
        ("a.xlsx", "x", "not a whole .xlsx"),
        ("a.xls", "x", "save it as .xlsx"),
        ("a.dat", "x", "--format"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_broken_files_stop_the_job_and_leave_nothing(tmp_path, name, content, message):
    with pytest.raises(HarmonizeError, match=message):
        convert(write(tmp_path / name, content))
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_flags_name_what_cannot_be_recognised(tmp_path):
    path = write(tmp_path / "a.csv", "5;x.jpg;un café, a man\n".encode("cp1252"))
    run(
        "convert",
        path,
        "-o",
        tmp_path / "out",
        "--columns",
        "who,image,prose",
        "--text-column",
        "prose",
        "--person-column",
        "who",
        "--encoding",
        "cp1252",
    )
    assert table(tmp_path / "out").loc[0, ["person_id", "text"]].tolist() == ["a:5", "un café, a man"]


def test_image_paths_stay_under_their_root(tmp_path):
    paths = ["../secret.png", "/etc/hosts", f"{tmp_path}/in.jpg", "a/../b.jpg", "C:\\x.jpg"]
    dataset = convert(write(tmp_path / "a.jsonl", [{"text": "a man", "image": path} for path in paths]))
    assert table(dataset)["image"].fillna("").tolist() == ["", "", "in.jpg", "b.jpg", ""]
    assert "../secret.png" in table(dataset).loc[0, "source_labels"]
    assert dataset.manifest.sources[0].images_outside_root == 3


def test_a_folder_and_a_glob_of_shards(tmp_path):
    for number in (1, 2):
        write(tmp_path / "shards" / f"{number}.jsonl", [{"id": 1, "text": "a man"}])
    write(tmp_path / "shards" / "README.txt", "not data")
    by_folder = table(convert(tmp_path / "shards"))
    assert by_folder["person_id"].tolist() == ["shards:1", "shards:1"]
    assert by_folder["record_id"].is_unique
    pd.testing.assert_frame_equal(table(harmonize.convert(tmp_path / "shards/*.jsonl", tmp_path / "out")), by_folder)


cells = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=12)


@settings(max_examples=25)
@given(st.lists(cells, max_size=8), st.sampled_from(",;\t"))
def test_no_csv_row_is_lost_or_changed(tmp_path_factory, texts, separator):
    texts, file = ["a man", *texts], io.StringIO()
    csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL).writerows([("id", "text"), *enumerate(texts)])
    dataset = convert(write(tmp_path_factory.mktemp("csv") / "a.csv", file.getvalue()))
    blank = {"", *harmonize.Dictionaries.load().placeholders}
    assert table(dataset)["text"].tolist() == [text for text in texts if text.strip().lower() not in blank]
    assert dataset.manifest.sources[0].rows_in == len(texts)


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=6),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["id", "text", "image", "split", "cam", "x"]), inner)
    ),
    max_leaves=8,
)


@settings(max_examples=40)
@given(st.lists(json_values, max_size=8), st.sampled_from(["a.json", "a.jsonl"]))
def test_any_json_record_is_converted_or_rejected(tmp_path_factory, rows, name):
    dataset = convert(write(tmp_path_factory.mktemp("json") / name, [{"text": "a man"}] * 8 + rows))
    source = dataset.manifest.sources[0]
    assert source.rows_in == source.rows + source.rejected >= 8 + len(rows)


def test_ids_that_a_spreadsheet_has_touched(tmp_path):
    dataset = convert(write(tmp_path / "a.csv", "id,text\n12,a\n12.0,b\n-1.0,c\n1.23E+11,d\n"))
    assert table(dataset)["person_id"].fillna("-").tolist() == ["a:12", "a:12", "-"]
    assert "spreadsheet" in table(dataset, "rejected").loc[0, "reason"]


def test_placeholders_are_no_persons_and_cells_may_hold_lists(tmp_path):
    frame = pd.DataFrame(
        {"id": ["NaN", "N/A"], "captions": [["a man's hat", "a woman"], '["a boy", "\\ud83d\\udc4d"]']}
    )
    rows = table(convert(write(tmp_path / "a.csv", frame.to_csv(index=False))))
    assert rows["text"].tolist() == ["a man's hat", "a woman", "a boy", "👍"]
    assert rows["person_id"].isna().all()


def test_a_ragged_row_is_rejected_until_it_is_mended(tmp_path):
    dataset = convert(write(tmp_path / "a.csv", "id,text\n1,a red top, blue jeans\n2,a man\n"))
    harmonize.export(dataset, "rejected", tmp_path / "again.jsonl")
    assert json.loads((tmp_path / "again.jsonl").read_text()) == {
        "_read": "source=a&text=text&person=id",
        "id": "1",
        "text": "a red top",
        "_surplus": ["blue jeans"],
    }
    with pytest.raises(HarmonizeError, match="more fields than the header"):
        convert(tmp_path / "again.jsonl")


def test_columns_in_folder_names_and_files_that_are_not_read(tmp_path):
    pd.DataFrame({"id": [1, 2], "split": ["train", "test"], "text": "a man"}).to_parquet(
        tmp_path / "spark", partition_cols=["split"]
    )
    write(tmp_path / "spark/more.docx", "x")
    assert "not read: more.docx" in run("convert", tmp_path / "spark", "-o", tmp_path / "out").stdout
    assert table(tmp_path / "out")[["person_id", "split"]].to_numpy().tolist() == [
        ["spark:2", "test"],
        ["spark:1", "train"],
    ]


def test_a_large_list_beside_the_chosen_one_is_no_large_record(tmp_path):
    path = write(tmp_path / "a.json", {"images": [{"name": "x" * 1000}] * 2000, "annotations": ROWS})
    assert len(table(convert(path, json_key="annotations"))) == 2
