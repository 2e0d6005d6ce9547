"""`select`, corrections and `diff`."""

import json

import pandas as pd
import pytest

import harmonize
from tests.helpers import assert_same_tables, convert, overlay, photo, run, table, write
from tests.scheme.test_own_schemes import SLEEVES


@pytest.fixture
def merged(sample):
    return harmonize.Dataset(sample / "out/all")


@pytest.mark.parametrize(
    ("asked", "query"),
    [
        ({"where": "gender=female backpack=yes"}, "gender == 1 and backpack == 0"),
        ({"where": "leg_type = shorts"}, "leg_type_any in (8, 16, 24)"),
        ({"split": ["val", "excluded"]}, "split in ('val', 'excluded')"),
        ({"sql": "camera = '2' AND hat = 1", "split": "test"}, "camera == '2' and hat == 1 and split == 'test'"),
    ],
)
def test_a_selection_is_a_valid_dataset_of_those_rows(merged, tmp_path, asked, query):
    chosen = harmonize.select(merged, tmp_path / "out", **asked)
    pd.testing.assert_frame_equal(table(chosen), table(merged).query(query).reset_index(drop=True))
    assert set(table(chosen, "persons")["person_id"]) == set(table(chosen)["person_id"])
    assert harmonize.validate(chosen).ok


def test_exclusions_go_only_with_the_source_that_caused_them(merged, sample, tmp_path):
    alone = harmonize.select(merged, tmp_path / "alone", sources=["market-1501"])
    assert_same_tables(alone, sample / "out/market")
    weaker = harmonize.select(merged, tmp_path / "weaker", split=["train", "excluded"])
    again = harmonize.select(weaker, tmp_path / "again", sources=["market-1501"])
    excluded = merged.manifest.splits["market-1501"].rows["excluded"]
    for dataset in (again, harmonize.merge([weaker], tmp_path / "merged")):
        assert dataset.manifest.splits["market-1501"].rows["excluded"] == excluded


def test_rows_with_their_image_and_persons_without_conflict(tmp_path):
    photo(tmp_path / "a.jpg", 1)
    rows = [(1, "a.jpg", "a man"), (1, "b.jpg", "a woman"), (2, "c.jpg", "a man"), (2, None, "a tall man")]
    dataset = convert(
        write(tmp_path / "a.jsonl", [dict(zip(("person", "image", "text"), row, strict=True)) for row in rows])
    )
    assert table(harmonize.select(dataset, tmp_path / "one", with_image=True))["image"].tolist() == ["a.jpg"]
    assert set(table(harmonize.select(dataset, tmp_path / "two", without_conflict=True))["person_id"]) == {"a:2"}


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({}, "say what to select"),
        ({"where": "gendr=male"}, "did you mean 'gender'"),
        ({"where": "hat=yes gender=male", "split": "none"}, "no row meets"),
        ({"sql": "gender = 'male'"}, "--where takes their names"),
        ({"sql": "true; DROP VIEW attributes"}, "--sql"),
        ({"sql": f"EXISTS (FROM read_text('{__file__}'))"}, "--sql"),
    ],
)
def test_a_faulty_selection_writes_nothing(merged, tmp_path, asked, message):
    with pytest.raises(harmonize.HarmonizeError, match=message):
        harmonize.select(merged, tmp_path / "out", **asked)
    assert not list(tmp_path.iterdir())


@pytest.fixture
def described(tmp_path):
    rows = [{"person": "007", "image": f"x/{n}.jpg", "text": "a man in a red coat and a hat"} for n in range(3)]
    return write(tmp_path / "a.jsonl", [*rows, {"person": "8", "image": "x/8.jpg", "text": "a woman"}])


def test_a_correction_beats_every_vote_and_says_what_it_overruled(described, tmp_path):
    lines = "Checked in May\n\nPerson_ID;Image;Attribute;Value\n7;;torso_color;Blue\na:007;;hat;unknown\n;1.jpg;torso_type;no_sleeve\n99;;hat;no\n"
    fixes, words = write(tmp_path / "fixes.csv", lines), overlay(tmp_path, SLEEVES)
    output = run("convert", described, "-o", tmp_path / "out", "--corrections", fixes, "--dictionaries", words).stdout
    assert "1 corrections match nothing: fixes.csv:7 (99)" in output
    more = convert(
        write(tmp_path / "b.jsonl", [{"person": "007", "text": f"a red top {n}"} for n in range(5)]), source="a"
    )
    merged = harmonize.merge([tmp_path / "out", more], tmp_path / "all")
    person = merged.persons().loc[0]
    assert (person["torso_color"], person["torso_color_conflict"], pd.isna(person["hat"])) == ("blue", 0, True)
    assert merged.attributes().dropna(subset="image")["sleeves"].tolist()[:3] == ["long", "short", "long"]
    rules = table(merged, "evidence").query("attribute == 'torso_color'")["rule"]
    assert set(rules) == {"correction: overruled red (adjective_noun)"}
    assert harmonize.validate(merged).ok


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("7,,hat,maybe", "line 2: 'maybe' is no value"),
        (",,hat,no", "neither"),
        ("7,,hat,", "write `unknown`"),
        ("7,,sleeves,long", "correct torso_type"),
    ],
)
def test_a_faulty_correction_is_named(described, tmp_path, line, message):
    fixes = write(tmp_path / "fixes.csv", f"person_id,image,attribute,value\n{line}")
    with pytest.raises(harmonize.HarmonizeError, match=message):
        harmonize.convert(described, tmp_path / "out", corrections=fixes, dictionaries=overlay(tmp_path, SLEEVES))


def test_an_id_that_two_sources_have_is_refused(described, tmp_path):
    other = convert(write(tmp_path / "zoo/b.jsonl", [{"person": 8, "caption": "a boy"}]))
    fixes = write(tmp_path / "fixes.csv", "person_id,attribute,value\n8,hat,no")
    with pytest.raises(harmonize.HarmonizeError, match="may mean a:8 or b:8"):
        harmonize.merge([convert(described), other], tmp_path / "all", corrections=fixes)


def test_a_correction_reaches_the_sources_own_codes(sample, tmp_path):
    fixes = write(tmp_path / "fixes.csv", "person_id,attribute,value\n1,torso_color,red\n2,torso_color,blue")
    harmonize.export(
        harmonize.merge([sample / "out/market"], tmp_path / "all", corrections=fixes),
        "csv",
        tmp_path / "a.csv",
        scheme="market-1501",
    )
    rows = pd.read_csv(tmp_path / "a.csv").drop_duplicates("person_id").filter(regex="^up.").head(2)
    assert [row[row == 2].index.tolist() for _, row in rows.iterrows()] == [["upred"], ["upblue"]]


def test_diff_counts_what_came_went_moved_and_changed(tmp_path):
    def dataset(name, rows, **options):
        records = [dict(zip(("person", "split", "text"), row, strict=True)) for row in rows]
        return convert(write(tmp_path / name / "a.jsonl", records), **options)

    old = dataset("old", [(1, "train", "a flamingo top"), (2, "train", "a man"), (3, "train", "a boy")])
    words = overlay(tmp_path, SLEEVES + "synonyms: {colour: {pink: [flamingo]}}")
    new = dataset(
        "new", [(1, "train", "a flamingo top"), (2, "test", "a man"), (4, "val", "a girl")], dictionaries=words
    )
    found = json.loads(run("diff", old.folder, new.folder, "--json").stdout)
    assert [found[key]["count"] for key in ("rows_added", "rows_removed")] == [1, 1]
    assert [found[key]["samples"] for key in ("persons_added", "persons_removed")] == [["a:4"], ["a:3"]]
    assert found["person_splits"] == [
        {"attribute": "split", "old": "train", "new": "test", "count": 1, "samples": ["a:2"]}
    ]
    assert [(c["attribute"], c["old"], c["new"], c["count"]) for c in found["values"]] == [
        ("torso_color", "", "pink", 1)
    ]
    assert (found["attributes_added"], found["rows_changed"]) == (["sleeves"], 1)
    assert "such as a:4" in run("diff", old.folder, new.folder).stdout
    assert harmonize.diff(old, old).is_empty


def test_diff_compares_values_by_name(tmp_path):
    source = write(tmp_path / "a.txt", "a zzq top\na red top")
    adding = "value_sets: {{colour: {{codes: {{{0}: 12}}}}}}\nsynonyms: {{colour: {{{0}: [zzq]}}}}"
    old, new = (convert(source, dictionaries=overlay(tmp_path, adding.format(name))) for name in ("lime", "rust"))
    found = harmonize.diff(old, new)
    assert (found.rows_changed, [(change.old, change.new) for change in found.values]) == (1, [("lime", "rust")])


def test_a_correction_that_matched_nothing_never_reaches_a_stranger(tmp_path):
    fixes = write(tmp_path / "fixes.csv", "person_id,attribute,value\n7,hat,yes")
    shop = harmonize.convert(
        write(tmp_path / "a/shop.csv", "person,text\n1,a man"), tmp_path / "shop", corrections=fixes
    )
    merged = harmonize.merge([shop, convert(write(tmp_path / "b/lobby.csv", "person,text\n7,a boy"))], tmp_path / "all")
    assert table(merged)["hat"].tolist() == [-1, -1]


def test_an_id_may_have_a_spreadsheets_apostrophe(tmp_path):
    fixes = write(tmp_path / "fixes.csv", "person_id,attribute,value\n'007,hat,no")
    dataset = harmonize.convert(
        write(tmp_path / "a.csv", "person,text\n007,a man"), tmp_path / "out", corrections=fixes
    )
    assert table(dataset)["hat"].tolist() == [1]
