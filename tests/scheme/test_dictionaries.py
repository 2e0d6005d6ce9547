import pytest
from hypothesis import given
from hypothesis import strategies as st

import harmonize
from harmonize import Dictionaries, HarmonizeError
from tests.helpers import EXAMPLES, convert, overlay, run, table, write


def test_avss_codes():
    scheme = Dictionaries.load().scheme.plain()
    assert " ".join(scheme["leg_color2"]) == "black blue brown green grey orange pink purple red white yellow skin"
    assert scheme["leg_type"] == ["long_pants", "dress", "skirt", "long_shorts", "short_shorts"]
    assert (scheme["age"][1], scheme["luggage"]) == ("15_35", ["yes", "no"])


@given(st.integers(1, 4095))
def test_a_label_reads_back_as_its_set(mask):
    scheme = Dictionaries.load().scheme
    assert scheme.bits("torso_color", scheme.label("torso_color", mask)) == mask


def test_a_new_attribute_appears_in_every_table(tmp_path):
    source = write(tmp_path / "a.jsonl", [{"id": 1, "text": "a flamingo scarf and a green mackinaw"}])
    dataset = convert(source, dictionaries=EXAMPLES / "dictionaries")
    assert table(dataset).loc[0, ["scarf_color", "scarf_color_any", "torso_color"]].tolist() == [6, 64, 3]
    assert table(dataset, "mapping_matrix").loc[0, "scarf_color"] == 1
    assert table(dataset, "persons").loc[0, "scarf_color_support"] == 1
    assert "scarf_color" in set(table(dataset, "evidence")["attribute"])
    assert harmonize.Dataset(dataset.folder).attributes().loc[0, "scarf_color"] == "pink"


def test_values_and_meanings_can_be_added_moved_and_removed(tmp_path):
    folder = overlay(tmp_path, """
value_sets: {colour: {codes: {teal: 12}}}
attributes: {umbrella: {values: yes_no}}
synonyms: {colour: {teal: teal, blue: [sky]}, age: {15_35: [fresh-faced]}}
things: {umbrella: {kind: bag, words: [umbrella], implies: {umbrella: yes}, denies: {umbrella: no}}}
remove: [navy]
""")  # fmt: skip
    labels = harmonize.extract("a fresh faced man, teal top, sky shoes, navy skirt, no umbrella", folder).labels
    assert labels == {
        "age": "15_35",
        "gender": "male",
        "torso_color": "teal",
        "footwear_color": "blue",
        "leg_type": "skirt",
        "umbrella": "no",
    }


@pytest.mark.parametrize(
    "text",
    [
        "value_sets: {colour: {codes: {teal: 1}}}",
        "value_sets: {colour: {codes: {blue: 12}}}",
        "attributes: {gender: {codes: {female: 0, male: 1}}}",
        "attributes: {luggage: {values: colour}}",
    ],
)
def test_renumbering_is_refused(tmp_path, text):
    with pytest.raises(HarmonizeError, match="renumber"):
        Dictionaries.load(overlay(tmp_path, text))


def test_all_faults_come_at_once_by_file_and_entry(tmp_path):
    write(tmp_path / "a.yaml", "synonyms: {colour: {rde: [x]}}\nthings: {cloak: {like: caot}, hat: {wrods: [y]}}")
    write(tmp_path / "b.yml", "attributes: {split: {values: yes_no}, z: {values: colour, of: scraf}}")
    write(tmp_path / "c.yaml", "cues:\n  filler: [a]\n  filler: [b]")
    write(tmp_path / "d.yaml", "cues: [")
    message = run("explain", "x", "--dictionaries", tmp_path, status=2).stderr
    for fault in (
        "a.yaml: synonyms.colour.rde: 'rde' is no value of colour; did you mean 'red'?",
        "a.yaml: things.cloak: like: no such thing; did you mean 'coat'?",
        "a.yaml: things.hat.wrods: unknown key",
        "b.yml: attributes.split: this name is taken",
        "b.yml: attributes.z: of: 'scraf'",
        "c.yaml: line 3: 'filler' stands twice",
        "d.yaml: while parsing",
    ):
        assert fault in message


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    folder = overlay(tmp_path, b"\xef\xbb\xbfsynonyms:\r\n  colour:\r\n    Pink: [Flamingo]\r\ncues:\r\n")
    assert harmonize.extract("a flamingo top", folder).labels == {"torso_color": "pink"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: &x [1]\nb: *x", "aliases"),
        ("a: " + "[" * 99 + "]" * 99, "nested"),
        ("format: 99", "newer"),
        (b"\xff\xfe", "UTF-8"),
        ("attributes: {file_row_number: {values: yes_no}}", "this name is taken"),
        (r"sources: {a: {links: [{match: '(\d+)(?=_)', key: '\1'}]}}", "mine.yaml: sources.a.links: .* RE2"),
        (r"sources: {a: {links: [{match: '(\d+)', key: '\g<1>'}]}}", "mine.yaml: sources.a.links: .* RE2"),
    ],
)
def test_files_that_are_refused(tmp_path, text, cause):
    with pytest.raises(HarmonizeError, match=cause):
        Dictionaries.load(overlay(tmp_path, text))


def test_a_folder_named_dictionaries_does_not_shadow_ours(tmp_path):
    write(tmp_path / "dictionaries" / "__init__.py", "raise SystemExit(9)")
    write(tmp_path / "dictionaries" / "attributes.yaml", "broken: [")
    assert "female" in run("explain", "a woman", cwd=tmp_path).stdout
