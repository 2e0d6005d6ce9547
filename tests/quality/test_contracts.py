import json
import logging
import re
import shutil

import great_expectations as gx
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from great_expectations.data_context import project_manager

import harmonize
from harmonize.quality.contract_files import files_for
from harmonize.quality.suites import contracts
from tests.helpers import EXAMPLES, ROOT, convert, overlay, photo, run, write

# (table, column, value for its first rows) -> words of an expectation that must then fail
CELLS = {
    ("attributes", "scarf_color", 40): "each code is -1",
    ("attributes", "gender_any", 3): "and not all of them",
    ("attributes", "height", 1): "the set's one value",
    ("attributes", "source", "nowhere"): "each source is in the manifest",
    ("attributes", "split", "dev"): "split is train",
    ("attributes", "source_split", "excluded"): "source_split is",
    ("attributes", "role", "<script>alert(1)</script>"): "role is a known",
    ("attributes", "origin", "guess"): "origin is text, label",
    ("attributes", "annotation_id", None): "never null",
    ("attributes", "source_person_id", "x:1"): "ids start with",
    ("attributes", "text", None): "has text exactly",
    ("attributes", "image", "../x.jpg"): "POSIX path",
    ("attributes", "box", (0, 0, -1, 5)): "four numbers",
    ("attributes", "split", "test"): "no person has rows in two",
    ("attributes", "record_id", "the one before"): "record_id is unique",
    ("attributes", "person_id", "captions:0"): "each person_id is in persons",
    ("mapping_matrix", "skin", 1): "mapping matrix has 1",
    ("mapping_matrix", "record_id", "captions:0"): "one row for each row",
    ("evidence", "attribute", "mood"): "attribute of the scheme",
    ("evidence", "record_id", "captions:0"): "refers to a row",
    ("evidence", "values", 1024): "its row's set",
    ("evidence", "end", 9999): "inside its text",
    ("evidence", "rule", None): "names its rule",
    ("persons", "person_id", "captions:2"): "person_id is unique",
    ("persons", "hat", 2): "each code is -1",
    ("persons", "skin_any", 8): "only values of its attribute",
    ("persons", "gender_support", 9): "support and conflict",
    ("persons", "split", "val"): "a person's split",
}


@pytest.fixture
def dataset(tmp_path):
    source = shutil.copy(EXAMPLES / "captions.csv", tmp_path)
    return convert(tmp_path / source, dictionaries=EXAMPLES / "dictionaries").folder


def edit(folder, name, change):
    path = next((folder / name).iterdir())
    pq.write_table(change(pq.read_table(path)), path)


def put(folder, name, column, value, row=0):
    def change(table):
        values = table[column].to_pylist()
        values[row] = values[row - 1] if value == "the one before" else value
        return table.set_column(table.column_names.index(column), column, pa.array(values, table[column].type))

    edit(folder, name, change)


def broken(folder):
    return {(b.table, b.expectation): b for b in harmonize.validate(folder).breaches if "could not" not in b.found}


def leaking(tmp_path):
    """One image under one path, as the same bytes and as a near copy, each put back into train by hand."""
    for name in ("a.png", "copy.png", "near.jpg"):
        photo(tmp_path / "leak" / name, 1)
    rows = [("test", "a.png"), ("train", "a.png"), ("train", "copy.png"), ("train", "near.jpg")]
    folder = convert(
        write(tmp_path / "leak/a.jsonl", [{"split": s, "image": i, "text": "a man"} for s, i in rows])
    ).folder
    assert not broken(folder)
    for row in (1, 2, 3):
        put(folder, "attributes", "split", "train", row)
    put(folder, "images", "record_id", "a:0", 1)
    put(folder, "images", "sha256", "short", 1)
    put(folder, "attributes", "source_person_id", "a:1")
    return folder


def test_the_published_contracts_are_the_ones_in_use():
    assert {name: (ROOT / "data_contracts" / name).read_text() for name in files_for()} == files_for()


def test_what_cannot_be_checked_is_shown(tmp_path):
    dataset = convert(write(tmp_path / "a.csv", "split,image,text\ntrain,gone.jpg,a man"))
    output = run("validate", dataset.folder).stdout
    assert "a: 1 rows name no person" in output
    assert "a: 1 images were missing" in output


def test_a_wide_scheme_on_many_rows_is_no_breach(tmp_path):
    words = overlay(tmp_path, "attributes: {" + ", ".join(f"own{n}: {{values: colour}}" for n in range(30)) + "}")
    rows = "".join(f"{n // 2},a man in a red coat\n" for n in range(100_000))
    assert (
        harmonize.validate(convert(write(tmp_path / "a.csv", "person,text\n" + rows), dictionaries=words)).breaches
        == []
    )


def test_a_merged_dataset_holds(sample):
    assert json.loads(run("validate", sample / "out/all", "--json").stdout)["ok"]


def test_every_expectation_fails_on_some_corruption(dataset, tmp_path):
    """Corruptions go in two rounds, each to a row of its own, since one validation takes a second."""
    assert not broken(dataset)
    failed = {}
    for turn in (0, 1):
        copy = shutil.copytree(dataset, tmp_path / f"copy{turn}")
        cells = list(CELLS.items())[turn::2]
        for row, ((name, column, value), _) in enumerate(cells):
            put(copy, name, column, value, 2 * row if name == "attributes" else 0 if column != "record_id" else 9)
        found = broken(copy)
        for (name, *_), words in cells:
            assert any(words in expectation and breach.samples for (_, expectation), breach in found.items()), (
                name,
                words,
            )
        failed |= found

    failed |= broken(leaking(tmp_path))
    edit(dataset, "rejected", lambda table: table.slice(1))
    edit(dataset, "persons", lambda table: table.set_column(3, "rows", table["rows"].cast(pa.int64())))
    manifest = json.loads((dataset / "manifest.json").read_text())
    manifest["sources"][0]["rows"] += 1
    write(dataset / "manifest.json", manifest)
    failed |= broken(dataset)
    assert set(failed) == {
        (c.table, e.description) for c in contracts({"hat": ["yes", "no"]}, ["a"], []) for e in c.expectations
    }


def test_missing_tables_and_columns_are_breaches_not_crashes(dataset):
    shutil.rmtree(dataset / "evidence")
    edit(dataset, "attributes", lambda table: table.drop_columns(["hat"]))
    output = run("validate", dataset, status=1).stdout
    assert "'example': 'evidence/part-000000.parquet', 'found': 'absent'" in output
    assert "'column': 'hat', 'found': 'absent'" in output


def test_own_expectations(dataset, tmp_path):
    assert harmonize.validate(dataset, expectations=EXAMPLES / "expectations.yaml").ok
    mine = "coverage: [{attribute: scarf_color, at_least: 0.5}]\nexpectations: [{type: expect_column_values_to_be_in_set, column: split, value_set: [train, val]}]"
    breaches = harmonize.validate(dataset, expectations=write(tmp_path / "mine.yaml", mine)).breaches
    assert [breach.found for breach in breaches] == ["found 0.15", "broken by 4"]
    with pytest.raises(harmonize.HarmonizeError, match="did you mean 'gender'"):
        harmonize.validate(
            dataset, expectations=write(tmp_path / "bad.yaml", "coverage: [{attribute: gendr, at_least: 1}]")
        )


@pytest.mark.filterwarnings("ignore:.*deprecated as of GX")
def test_own_expectations_take_the_types_and_arguments_of_great_expectations(dataset, tmp_path):
    mine = """expectations:
    - {type: expect_column_values_to_not_be_null, column: role, row_condition: 'split == "test"', condition_parser: pandas}
    - type: expect_column_values_to_not_be_null
      column: role
      row_condition: {type: comparison, column: {name: split}, operator: "!=", parameter: test}
    - {type: expect_column_to_exist, column: split, column_index: 5}
    - {type: expect_column_to_exist, column: split, column_index: 1}
    - type: expect_column_kl_divergence_to_be_less_than
      column: origin
      partition_object: {values: [text], weights: [1]}
      threshold: 0.1"""
    breaches = harmonize.validate(dataset, expectations=write(tmp_path / "mine.yaml", mine)).breaches
    assert [breach.found for breach in breaches] == ["broken by 4", "broken by 16", "does not hold"]


def test_validating_leaves_the_callers_great_expectations_as_it_was(dataset, caplog):
    caplog.set_level(logging.ERROR, "great_expectations")
    context = gx.get_context(mode="ephemeral")
    assert harmonize.validate(dataset).ok
    assert project_manager.get_current_project() is context
    assert logging.getLogger("great_expectations").level == logging.ERROR


def test_data_docs_load_nothing_and_keep_text_as_text(dataset, tmp_path):
    put(dataset, "attributes", "role", "<b id=planted>")
    harmonize.validate(dataset, data_docs=tmp_path / "docs")
    pages = "".join(page.read_text() for page in (tmp_path / "docs").iterdir())
    assert "b id=planted" in pages
    assert "role is a known role" in pages
    assert not re.search(r"https?://|<script|<link|<img|<b id", pages)
