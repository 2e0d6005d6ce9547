import random

import pandas as pd
import pytest

import harmonize
from harmonize.quality.report import render
from tests.helpers import convert, overlay, run, serving, write

COLOURS = ("red", "black", "grey", "white", "blue")
SHOP = "sources: {shop: {labels: {top: {%s}}}}" % ", ".join(f"{c}: {{torso_color: {c}}}" for c in COLOURS)  # noqa: UP031


@pytest.fixture(scope="module")
def witnessed(tmp_path_factory):
    """The labeller often takes white for grey. Person 0 has a plain slip, and person 1 is two people."""
    folder, draw = tmp_path_factory.mktemp("witnessed"), random.Random(0)
    truth = ["black", *(draw.choice(COLOURS) for _ in range(199))]
    labels = ["red", *("grey" if colour == "white" and draw.random() < 0.4 else colour for colour in truth[1:])]
    rows = [
        {"person": n, "image": f"{n}_{view}.jpg", "text": f"a {('man', 'woman')[n % 2]} in a {colour} coat, number {turn}x"}
        for n, colour in enumerate(truth) for view in range(2) for turn in range(2)
    ]  # fmt: skip
    rows += [{"person": 1, "image": f"other_{view}.jpg", "text": "a man in a yellow tank top"} for view in range(3)]
    coded = write(folder / "shop.jsonl", [{"person": n, "top": label} for n, label in enumerate(labels)])
    parts = [convert(write(folder / "said.jsonl", rows)), convert(coded, dictionaries=overlay(folder, SHOP))]
    return harmonize.merge(parts, folder / "all", ids="shared")


def test_a_slip_ranks_above_a_common_confusion(witnessed, tmp_path):
    run("suspects", witnessed.folder, "-o", tmp_path / "s.csv")
    found = pd.read_csv(tmp_path / "s.csv")
    assert found.loc[0, ["source", "source_person_id", "attribute", "value", "suggested", "against"]].tolist() == [
        "shop", "shop:0", "torso_color", "red", "black", 4,
    ]  # fmt: skip
    assert found.loc[0, "words"].startswith("black coat")
    assert ("grey", "white") in set(zip(found["value"], found["suggested"], strict=True))
    assert pd.read_csv(tmp_path / "s.mixed.csv")["person_id"].tolist() == ["said:1"]


def test_agreement_has_four_counts(witnessed):
    (own,) = (a for a in witnessed.manifest.agreement if (a.source, a.attribute) == ("said", "torso_color"))
    assert own.agree + own.coarser + own.silent + own.contradict == own.persons == 200
    assert f"{own.contradict} of 200 contradict" in render(witnessed)


def test_the_report_shows_the_deciding_sentence_of_a_person_with_many_rows(tmp_path):
    rows = [{"person": 1, "text": f"a man, number {n}x"} for n in range(5000)] + [{"person": 1, "text": "a woman zzq"}]
    page = render(convert(write(tmp_path / "a.jsonl", rows)))
    assert "zzq" in page
    assert "4,989 more annotations" in page


def test_one_key_decides_a_suspect(witnessed, tmp_path, page):
    fixes = write(tmp_path / "fixes.csv", "person_id;attribute;value;why\nshop:77;hat;no;seen\n")
    with serving("curate", witnessed.folder, "--dictionaries", tmp_path, "--corrections", fixes) as address:
        page.goto(f"{address}review")
        page.locator("#said mark", has_text="black coat").first.wait_for()
        page.keyboard.press("a")
        page.keyboard.press("a")  # too soon to have seen the next
        page.get_by_text("shop:0: torso_color is black").wait_for()
        page.wait_for_timeout(700)
        assert len(pd.read_csv(fixes)) == 2
        page.keyboard.press("k")
        page.locator("#list .done").nth(1).wait_for()
        page.reload()
        page.locator("#said mark").first.wait_for()
        page.select_option("#change", "blue")
        page.get_by_text("shop:0: torso_color is blue").wait_for()
    assert pd.read_csv(fixes)[["value", "why"]].fillna("").to_numpy().tolist() == [
        ["no", "seen"],
        ["grey", ""],
        ["blue", ""],
    ]
    corrected = harmonize.merge([witnessed], tmp_path / "all", corrections=fixes)
    assert corrected.persons().set_index("person_id").loc["said:0", "torso_color"] == "blue"
