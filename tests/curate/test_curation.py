import json
import os
import random

import httpx
import pytest

import harmonize
from harmonize import Dictionaries
from harmonize.curate import wordnet
from harmonize.curate.diff import diff
from harmonize.curate.overlay import Entry, with_entries
from tests.helpers import EXAMPLES, convert, overlay, run, serving, write

CAPTIONS, AWKWARD = EXAMPLES / "captions.csv", EXAMPLES / "awkward.jsonl"
MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script>'


@pytest.fixture
def with_wordnet():
    if wordnet.reader() is None:
        pytest.skip(f"needs WordNet: {wordnet.HOW_TO_GET}")


def test_init_writes_an_overlay_whose_examples_are_valid(tmp_path):
    run("dictionary", "init", tmp_path)
    assert run("dictionary", "check", tmp_path).stdout == "The dictionaries are valid.\n"
    lines = (tmp_path / "overlay.yaml").read_text().splitlines()
    write(tmp_path / "overlay.yaml", "\n".join(line.removeprefix("# ") for line in lines if not line[2:3].isupper()))
    assert harmonize.extract("a flamingo scarf", tmp_path).labels == {"scarf_color": "pink"}
    assert "exists already" in run("dictionary", "init", tmp_path, status=2).stderr


def test_check_finds_clashing_shadowed_and_unused_entries(tmp_path):
    words = "synonyms: {colour: {pink: [flamingo, puce], red: [flamingo], green: [navy]}}\ncues: {object: [puce]}"
    found = json.loads(
        run("dictionary", "check", overlay(tmp_path, words), "--corpus", CAPTIONS, "--json", status=1).stdout
    )
    assert {(finding["kind"], finding["entry"]) for finding in found} == {
        ("clash", "synonyms.colour.red: flamingo"),
        ("shadowed", "synonyms.colour.blue: navy"),
        ("shadowed", "synonyms.colour.pink: puce"),
        ("unused", "synonyms.colour.pink: puce"),
        ("unused", "cues.object: puce"),
    }


def test_suggestions_are_an_overlay_that_applies_as_it_is(tmp_path, with_wordnet):
    without = overlay(tmp_path, "remove: [crimson]")
    source = write(
        tmp_path / "more.txt",
        "A man in a red doublet.\nA man in a crimson coat.\nShe has a crimson skirt and two scarfs.",
    )
    arguments = ("dictionary", "suggest", CAPTIONS, AWKWARD, source, "--dictionaries", without, "--json")
    found = {s["word"]: s for s in json.loads(run(*arguments, "-o", without / "suggested.yaml").stdout)["suggestions"]}
    assert (found["doublet"]["proposals"][0]["entry"], found["doublet"]["examples"][0]) == (
        "things.jacket.words",
        "A man in a red doublet.",
    )
    assert found["crimson"]["changes"] >= 2
    assert harmonize.extract("a crimson doublet", without).labels == {
        "torso_color": "red",
        "torso_type": "long_sleeve",
        "upper_kind": "jacket",
    }


def test_suggest_works_without_wordnet(tmp_path):
    source = write(
        tmp_path / "a.txt",
        "a man in a red jacket and pants\n" * 5 + "a man in blue blazers\na woman in red punts.\na hat",
    )
    output = run(
        "dictionary", "suggest", source, env=os.environ | {"WNSEARCHDIR": str(tmp_path), "HOME": str(tmp_path)}
    ).stdout
    assert "with no guess: punts" in output  # a real word is no sure slip
    assert "a form of 'blazer'" in output
    assert "nltk.downloader" in output


def test_a_parser_finds_pairs_that_the_rules_passed_over(tmp_path):
    if not (pipeline := os.environ.get("HARMONIZE_TEST_SPACY_PIPELINE")):
        pytest.skip("needs a spaCy pipeline named by HARMONIZE_TEST_SPACY_PIPELINE")
    source = write(tmp_path / "a.txt", "The man wears a red doublet.\nHe has a blue shirt.")
    found = json.loads(run("dictionary", "suggest", source, "--pipeline", pipeline, "--json").stdout)
    assert [pair[:2] for pair in found["passed_over"]] == [["red doublet", 1]]


def test_diff_counts_changes_and_scores_them(tmp_path):
    gold = write(
        tmp_path / "gold.jsonl",
        [{"text": "a flamingo top and scarf", "labels": {"torso_color": "pink", "scarf_color": "pink"}}],
    )
    found = json.loads(
        run(
            "dictionary", "diff", CAPTIONS, "--dictionaries", EXAMPLES / "dictionaries", "--gold", gold, "--json"
        ).stdout
    )
    changes = {(c["attribute"], c["old"], c["new"]): c["descriptions"] for c in found["changes"]}
    assert (
        changes["torso_color", "", "pink"],
        sum(count for (name, _, new), count in changes.items() if (name, new) == ("upper_kind", "jacket")),
        found["by_attribute"]["scarf_color"],
    ) == (2, 2, 3)
    assert (found["changed"], found["gold"]["before"]["f1"], found["gold"]["after"]["f1"]) == (5, 0, 1)


@pytest.mark.parametrize("seed", range(3))
def test_diff_misses_no_change(tmp_path, seed):
    """It reads only the texts that an edit can reach, so it is checked against reading them all."""
    texts, before = [json.loads(line)["text"] for line in AWKWARD.read_text().splitlines()], Dictionaries.load()
    used = sorted(
        term for term in before.vocabulary.terms if term.replace(" ", "").isalpha() and f" {term} " in " ".join(texts)
    )
    words = ", ".join(random.Random(seed).sample(used, 25))
    after = Dictionaries.load(
        overlay(
            tmp_path, f"remove: [{words}]\nthings: {{boots: {{implies: {{hat: yes}}}}}}\nspellings: {{red: [road]}}"
        )
    )
    pairs = zip(harmonize.extract_many(texts, before), harmonize.extract_many(texts, after), strict=True)
    assert diff(texts, before, after).changed == sum(old.labels != new.labels for old, new in pairs) > 0


def test_saving_keeps_comments_order_and_bare_words():
    text = "# mine\nsynonyms:\n  age:\n    15_35: [no, 007]  # odd\n\n  colour:\n    red: ruddy\n# the end\n"
    saved = with_entries(
        text, [Entry(("synonyms", "age", "15_35"), "fresh"), Entry(("synonyms", "colour", "red"), "a: b")]
    )
    assert saved.startswith("# mine\nsynonyms:\n  age:\n    15_35: [no, 007, fresh]")
    assert saved.index("# odd") < saved.index("red: [ruddy, 'a: b']") < saved.index("# the end")


def test_the_report(sample, tmp_path, page):
    texts = [f"a man in a red top {MARKUP}", "a woman in a blue top", ""]
    marked = convert(write(tmp_path / "a.jsonl", [{"id": MARKUP, "text": text, "image": "p.jpg"} for text in texts]))
    write(tmp_path / "p.jpg", (sample / "photos/photo-00.jpg").read_bytes())
    harmonize.merge([marked.folder, sample / "out/all"], tmp_path / "all")
    run("report", tmp_path / "all", "-o", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    person = page.locator(".person").first
    assert MARKUP in person.inner_text()
    assert person.locator("mark").all_inner_texts()[:2] == ["manmale", "red topred"]
    assert person.locator("img").evaluate("image => image.naturalWidth") == 32
    assert page.locator("#coverage tr", has_text="gender").inner_text().split() == [
        "gender",
        "100.0%",
        "100.0%",
        "100.0%",
    ]
    assert "gender 0 of 30 contradict" in page.locator("#agreement").inner_text()
    assert "the description is empty" in page.locator("#rejects").inner_text()
    assert "no page of ours" in run("report", tmp_path / "all", "-o", tmp_path / "a.jsonl", status=2).stderr


def test_the_server_refuses_other_origins_and_hosts(tmp_path):
    with (
        serving("curate", CAPTIONS, "--dictionaries", tmp_path) as address,
        httpx.Client(base_url=address, trust_env=False) as client,
    ):
        entry, own = {"path": "synonyms.colour.pink", "word": "flamingo"}, address.rstrip("/")
        assert own.startswith("http://127.0.0.1:")
        assert client.post("accept", json=entry).status_code == 403
        assert client.post("accept", json=entry, headers={"origin": "http://other.example"}).status_code == 403
        assert (
            client.post(
                "accept", json=entry, headers={"origin": "http://other.example", "host": "other.example"}
            ).status_code
            == 400
        )
        assert (
            client.post("accept", json={**entry, "path": "synonyms.colour.pnk"}, headers={"origin": own}).status_code
            == 400
        )
        assert harmonize.extract("a flamingo top", tmp_path).labels == {}
        assert client.post("accept", json=entry, headers={"origin": own}).status_code == 200
        assert harmonize.extract("a flamingo top", tmp_path).labels == {"torso_color": "pink"}


@pytest.mark.parametrize("name", ["more/words.YML", ".hidden.yaml"])
def test_curate_finds_dictionary_files_as_the_loader_does(tmp_path, name):
    """The source can be read only if the file is, and a folder with a hidden file alone is not yet started."""
    write(tmp_path / "mine" / name, "columns: {text: [blurb]}")
    column = "description" if name.startswith(".") else "blurb"
    source = write(tmp_path / "a.csv", f"other,{column}\na woman in a long blue coat,a man\n")
    with serving("curate", source, "--dictionaries", tmp_path / "mine") as address:
        assert httpx.get(f"{address}sample", trust_env=False).json() == "a man"


def test_suggest_replaces_a_file_only_on_request(tmp_path):
    output = write(tmp_path / "mine.yaml", "# mine")
    assert "pass --overwrite" in run("dictionary", "suggest", CAPTIONS, "-o", output, status=2).stderr
    assert output.read_text() == "# mine"


def test_a_corpus_with_no_known_word_gives_no_suggestion(tmp_path):
    source = write(tmp_path / "a.txt", "the zorgle\nwith zorgle")
    assert json.loads(run("dictionary", "suggest", source, "--json").stdout)["suggestions"] == []
