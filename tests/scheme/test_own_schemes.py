"""Derived, hidden and added attributes."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harmonize
from tests.helpers import EXAMPLES, convert, known, overlay, run, table, write

SLEEVES = """
attributes:
  sleeves:
    from: torso_type
    codes: {long: 0, short: 1}
    map: {long_sleeve: long, short_sleeve|no_sleeve: short}
"""
CYCLING = """
attributes:
  cycling: {of: bicycle, codes: {riding: 0, pushing: 1}}
things:
  bicycle: {kind: bag, words: [bicycle, bike], when: {cycling: {riding: [riding, rides], pushing: [pushing, walking]}}}
"""
GREEDY = """
attributes:
  cut: {of: torso, codes: {cropped: 0, full: 1}}
  style: {of: hair, codes: {neat: 0, wild: 1}}
synonyms:
  cut: {cropped: [short sleeved, t shirt, and], full: [long, jacket]}
  style: {neat: [short, black], wild: [a man, long]}
"""


def test_a_derived_attribute_is_filled_for_text_and_labels(sample, tmp_path):
    words = overlay(tmp_path, SLEEVES)
    assert harmonize.extract("a tank top", words).labels["sleeves"] == "short"
    assert "sleeves" not in harmonize.extract("a top with three-quarter sleeves", words).labels
    market = harmonize.convert(sample / "market", tmp_path / "market", dictionaries=words)
    merged = harmonize.merge([market, sample / "out/pedes"], tmp_path / "all")  # converted without it
    rows = merged.attributes()
    assert (rows["sleeves"] == rows["torso_type"].astype(str).map(lambda label: label[:5].rstrip("_"))).all()
    assert harmonize.validate(merged).ok


@given(st.lists(st.sampled_from(["", "a", "b", "a|b", "c"]), min_size=5, max_size=5), st.integers(1, 30))
def test_a_set_maps_to_the_union_of_its_images(images, bits):
    from harmonize.scheme.deriving import derived_sets
    from harmonize.scheme.values import Attribute, ValueSet

    own = ValueSet("x", ("a", "b", "c"))
    attribute = Attribute("x", own, set_of_code=tuple(own.bits(image) if image else 0 for image in images))
    possible = {
        value for code, image in enumerate(images) if bits >> code & 1 for value in (image or "a|b|c").split("|")
    }
    found = own.names(int(derived_sets(attribute, np.array([bits]))[0]))
    assert set(found) == (possible if len(possible) < 3 else set())


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (SLEEVES.replace("torso_type", "torso_typ"), "did you mean 'torso_type'"),
        (SLEEVES.replace("long_sleeve:", "long_sleeve|no_sleeve:"), "mapped twice"),
        (SLEEVES.replace("from: torso_type", "from: sleeves"), "circle"),
        (SLEEVES + "synonyms: {sleeves: {long: [lengthy]}}", "is derived"),
        ("hide: [skn]", "did you mean 'skin'"),
        ("schemes: {mine: [hatt]}", "did you mean 'hat'"),
    ],
)
def test_faults_are_named(tmp_path, text, fault):
    with pytest.raises(harmonize.HarmonizeError, match=fault):
        harmonize.Dictionaries.load(overlay(tmp_path, text))


def test_a_hidden_attribute_is_in_no_table_yet_feeds_derived_ones(sample, tmp_path):
    words = overlay(tmp_path, SLEEVES + "hide: [torso_type, skin]")
    own = convert(write(tmp_path / "a.txt", "a pale-skinned man in a coat"), dictionaries=words)
    assert own.attributes().loc[0, "sleeves"] == "long"
    merged = harmonize.merge([own, sample / "out/market"], tmp_path / "all")
    assert not {"skin", "torso_type"} & {
        *table(merged),
        *table(merged, "persons"),
        *table(merged, "evidence")["attribute"],
    }
    assert merged.attributes()["sleeves"].notna().all()
    assert harmonize.validate(merged).ok
    assert harmonize.export(merged, "upar", tmp_path / "u.csv").rows


@pytest.mark.parametrize("added", [GREEDY, CYCLING, SLEEVES])
def test_adding_an_attribute_changes_no_other(tmp_path, added):
    texts = [json.loads(line)["text"] for line in (EXAMPLES / "awkward.jsonl").read_text().splitlines()]
    before = harmonize.extract_column(texts)
    assert harmonize.extract_column(texts, overlay(tmp_path, added))[list(before)].equals(before)


def test_an_added_attribute_has_its_own_words(tmp_path):
    labels = harmonize.extract("a short sleeved top and short hair", overlay(tmp_path, GREEDY)).labels
    assert [labels[name] for name in ("torso_type", "cut", "hair_length", "style")] == [
        "short_sleeve",
        "cropped",
        "short",
        "neat",
    ]


def test_an_attribute_can_hang_on_a_verb(tmp_path):
    texts = ["a man riding a red bicycle", "she is pushing her bike", "he rides the bike", "a man next to a bicycle"]
    readings = harmonize.extract_many(texts, words := overlay(tmp_path, CYCLING))
    assert [reading.labels.get("cycling") for reading in readings] == ["riding", "pushing", "riding", None]
    assert run("dictionary", "check", words).stdout.count("never gives") == 0


def test_a_crosswalk_entry_adds_and_replaces_only_what_it_names(sample, tmp_path):
    words = "sources: {market-1501: {labels: {up: {1: {upper_kind: coat}}, hat: {1: {hat: ''}}}}}"
    rows = harmonize.convert(sample / "market", tmp_path / "out", dictionaries=overlay(tmp_path, words)).attributes()
    row = known(rows[rows["upper_kind"] == "coat"].iloc[0])
    assert (row["torso_type"], row.get("hat")) == ("long_sleeve", None)
