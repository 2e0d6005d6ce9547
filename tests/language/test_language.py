import json
import re
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import harmonize
from tests.helpers import EXAMPLES, run

KINDS = {"upper_kind", "footwear_kind", "bag_kind", "bag_color", "glasses_kind"}

# Each line: a sentence, then everything that it gives apart from KINDS.
CASES = """
a red and grey top | torso_color=red torso_color2=grey
brown trousers and shoes | leg_color=brown leg_type=long_pants footwear_color=brown
a green blouse and shorts | torso_color=green leg_type=shorts
dark jeans and sneakers | leg_color=dark leg_type=long_pants
a pink or red top | torso_color=pink|red
a skirt or shorts | leg_type=skirt|long_shorts|short_shorts
light blue and dark blue top | torso_color=blue
a khaki green top | torso_color=green
a grey dress shirt and black dress shoes | torso_color=grey footwear_color=black
a top with short sleeves | torso_type=short_sleeve
a short jacket | torso_type=long_sleeve
a short-sleeved jacket | torso_type=short_sleeve
a tank top under a cardigan | torso_type=long_sleeve
sits on top of a white wall |
holds an orange |
he skirts the puddle | gender=male
her top is green | gender=female torso_color=green
his shoes and pants are all black | gender=male footwear_color=black leg_color=black leg_type=long_pants
the man with black hair is short | gender=male hair_color=dark height=short
the coat she wears is yellow | gender=female torso_color=yellow torso_type=long_sleeve
a blue top with white stripes | torso_color=blue torso_color2=white torso_pattern=stripe
a top with horizontal stripes | torso_pattern=horizontal_stripe
a top with a red collar | torso_color2=red
A grey top. It has a logo. | torso_color=grey torso_pattern=picture
Holding a coat. It is red. |
a black bag with white stripes | luggage=yes
top: brown, shoes: red, hat: no | torso_color=brown footwear_color=red hat=no
a white top and a black vest | torso_color=black torso_color2=white
a white top under a blue top | torso_color=blue torso_color2=white
a red dress and black leggings | torso_color=red leg_color=red leg_color2=black leg_type=dress
a black suit and grey trousers | torso_color=black torso_type=long_sleeve leg_color=grey leg_type=long_pants
dressed in black | torso_color=black leg_color=black
a red top. The top is blue. | torso_color=red
dark pants. The pants are blue. | leg_color=blue leg_type=long_pants
no hat, glasses or backpack | hat=no glasses=no backpack=no
not wearing a jacket |
no purse |
a bag on her back | gender=female luggage=yes backpack=yes
a woman in red next to a man in a blue hat | gender=female torso_color=red leg_color=red
A man in a hat. The person behind him has a backpack. | gender=male hat=yes
a man walking with a friend and carrying a bag | gender=male luggage=yes
looking at a red dress |
a red coat over her arm | gender=female
a grey sweater tied around the waist |
He is a woman | gender=female
a man or woman |
a little girl | gender=female age=under_20
a young girl | gender=female age=under_20|15_35
a girl in her twenties | gender=female age=15_35
a short, dark-haired man | gender=male height=short hair_color=dark
a short and black haired man | gender=male hair_length=short hair_color=dark
a girl in her teens | gender=female age=under_20
a male, late teens or early twenties | gender=male age=under_20|15_35
a girl with a pigtail | gender=female age=under_20|15_35 hair_length=medium|long
a blue paisley blouse | torso_color=blue torso_pattern=picture
he totes a red coat | gender=male
a ponytail and long hair | hair_length=long
a long grey beard |
a white man | gender=male
a black woman | gender=female
an Asian person |
a black, short-haired man | gender=male hair_length=short
a pale-skinned person | skin=light
grene shrit bluejeans he has no hat | torso_color=green leg_color=blue leg_type=long_pants gender=male hat=no
black running shorts | leg_color=black leg_type=shorts
a rde top and no hair | torso_color=red hair_length=bald
past a rack of coats and hats |
the mans black top is clean | gender=male torso_color=black
an adult is scolding a child |
her top is red and so are her shoes | gender=female torso_color=red footwear_color=red
the woman, whose husband is in blue, wears a red top | gender=female torso_color=red
a block top |
blue denim and brown shoes | leg_color=blue leg_type=long_pants footwear_color=brown
a blue zzq and brown shoes | footwear_color=brown
a red anorak | torso_color=red torso_type=long_sleeve
a red sleeveless dress | torso_color=red leg_color=red torso_type=no_sleeve leg_type=dress
no visible bag | luggage=no backpack=no
no bag, only a backpack | luggage=yes backpack=yes
hat: 0 |
a man in his fifties | gender=male age=35_55|over_50
25yrs, male | age=15_35|25_45 gender=male
A red coat on a chair. No people are visible. |
a black cart and a boat |
a navy‑blue “polo”, café | torso_color=blue torso_type=short_sleeve
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_reading_rules(case):
    text, expected = case.split(" |", 1)
    labels = {name: label for name, label in harmonize.extract(text).labels.items() if name not in KINDS}
    assert labels == dict(pair.split("=") for pair in expected.split())


def test_kinds_and_bag_colour():
    labels = harmonize.extract("a hoodie over a polo, brown boots and a red suitcase").labels
    assert {name: labels[name] for name in KINDS - {"glasses_kind"}} == {
        "upper_kind": "hoodie", "footwear_kind": "boots", "bag_kind": "suitcase", "bag_color": "red",
    }  # fmt: skip


def test_spans_point_into_the_original_text():
    text = "İİ 👍 A LIGHT‑blue shrit; her jeans are black"
    found = {claim.attribute: (claim.words, claim.rule) for claim in harmonize.extract(text).claims}
    assert found["torso_color"] == ("LIGHT‑blue shrit", "adjective_noun")
    assert found["leg_color"] == ("jeans are black", "predicate")


def test_the_mistakes_on_awkward_sentences_are_the_known_ones():
    mistakes = json.loads(run("score", EXAMPLES / "awkward.jsonl", "--json").stdout)["mistakes"]
    found = [f"{m['text']} | {m['attribute']}: got {m['got'] or '-'}, want {m['want'] or '-'}" for m in mistakes]
    assert found == (Path(__file__).parent / "known_mistakes.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize(
    "text",
    [
        "Hair: long, black\nTop: red hoodie\nHat: none\nGlasses: yes\nBackpack: unknown",
        "- **Hair:** long, black\r\n- **Top:** red hoodie\r\n- **Hat:** no\r\n- **Glasses:** Yes\r\n- **Backpack:** N/A",
        "## Hair\n1. Long\n2. Black\n\n## Clothes\n* a red hoodie\n* glasses\n* no hat\n\n## Background\n* a backpack",
        "| Hair | long, black |\n| Top | red hoodie |\n| Hat | none |\n| Glasses | yes |\n| Backpack | unclear |",
        "Hair - long, black\nTop — red hoodie\nHat → none\nGlasses - yes",
        "hair=long black; top=red hoodie; hat=False; glasses=True; backpack=0",
        '{"hair": {"length": "long", "color": "black"}, "top": "red hoodie", "hat": false, "glasses": true, "backpack": null}',
        "<p><hair>long black</hair><top>a <b>red</b> hoodie</top><hat>none</hat><glasses>yes</glasses></p>",
        "Long hair (0.88), black (0.70)\nred hoodie 91%\nNo hat, glasses at 12:30, 5'10",
        "Long black\nhair and wears a red\nhoodie with glasses but no hat.",
    ],
)
def test_every_layout_gives_the_same(text):
    assert {name: label for name, label in harmonize.extract(text).labels.items() if name not in KINDS} == {
        "hair_length": "long", "hair_color": "dark", "torso_color": "red", "torso_type": "long_sleeve", "hat": "no", "glasses": "yes",
    }  # fmt: skip


@pytest.mark.parametrize("years", range(2, 100))
def test_an_age_gives_every_band_that_holds_it(years):
    bands = {"under_20": (0, 19), "15_35": (15, 35), "25_45": (25, 45), "35_55": (35, 55), "over_50": (51, 200)}
    wanted = "|".join(name for name, (low, high) in bands.items() if low <= years <= high)
    assert harmonize.extract(f"a {years}-year-old person").labels == {"age": wanted}


def test_the_trace_names_classes_phrases_rules_and_links():
    steps = json.loads(run("explain", "a non-blue hat and a red top", "--trace", "--json").stdout)
    assert {"word": "red", "class": "colour"} in steps["words"]
    assert steps["recasts"] == ["non"]
    assert "adjective_noun" in next(p["rules"] for p in steps["phrases"] if p["phrase"] == "a red top")
    assert {"word": "red", "head": "top", "owner": "top", "relation": "adjective_noun"} in steps["links"]
    assert "adjective_noun" in run("explain", "a red top", "--trace").stdout


def test_score_counts_exact_sets_only(tmp_path):
    rows = [
        {"text": "a teal top", "labels": {"torso_color": "blue", "hat": "?"}},
        {"text": "a red top and a hat", "labels": {"torso_color": "pink,red", "hat": "yes"}},
    ]
    (tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = json.loads(run("score", tmp_path / "gold.jsonl", "--json").stdout)
    assert (result["precision"], result["recall"], result["rows_wholly_right"]) == (2 / 3, 2 / 3, 0.5)


TERMS = harmonize.Dictionaries.load().vocabulary.terms
_BY_ROLE = {
    (term.cue, term.thing and term.thing.kind, term.form, bool(term.senses)): text for text, term in TERMS.items()
}
WORDS = [
    *_BY_ROLE.values(),
    *".,:;&/?\n",
    "17",
    "he",
    "she",
    "his",
    "her",
    "man",
    "woman",
    "red",
    "dark",
    "shirt",
    "or",
    "and",
    "zzq",
    "bluejeans",
]
sentences = st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join) | st.text(max_size=60)


@given(st.lists(sentences, max_size=12))
def test_any_text_reads_the_same_alone_and_in_a_batch(texts):
    together = harmonize.extract_many(texts)
    assert together == [harmonize.extract(text) for text in texts]
    for reading in together:
        assert len(reading.labels) == len(reading.claims)
        assert all(0 <= claim.start < claim.end <= len(reading.text) and claim.bits for claim in reading.claims)


@given(st.lists(st.sampled_from(WORDS), max_size=20))
def test_case_and_spacing_change_nothing(words):
    assert harmonize.extract(" ".join(words)).labels == harmonize.extract("  ".join(words).upper()).labels


@pytest.mark.parametrize("unit", ["red ", "red, ", "a.", "shirt ", "his ", "black or ", "it is ", "his hat and ", "x"])
def test_text_at_the_limit_is_read(unit):
    text = (unit * 10_000)[:9_980] + " . a woman in a hat"
    assert all(claim.end <= len(text) for claim in harmonize.extract(text).claims)
    with pytest.raises(harmonize.HarmonizeError, match="limit is 10,000"):
        harmonize.extract(text + " " * 20)


def test_pandas_column_keeps_its_index_and_gaps():
    frame = harmonize.extract_column(pd.Series(["a teal top", None, "a man"], index=[7, 8, 9]))
    assert frame.loc[7, "torso_color"] == "blue|green"
    assert frame.loc[8].isna().all()
    assert frame.loc[9, "gender"] == "male"


def test_spacy_component_is_registered():
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("harmonize")
    doc = nlp("She wears a red skirt.")
    assert doc._.attributes == harmonize.extract(doc.text).labels
    assert ("red skirt", "leg_color", "red") in [(s.text, s.label_, s.id_) for s in doc.spans["harmonize"]]


def test_explain_keeps_markup_as_text_and_imports_nothing_heavy():
    result = run("explain", "[bold]a red hat[/bold]", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "[bold]a red hat[/bold]" in result.stdout
    assert not re.search(r"\| +(pandas|pyarrow|spacy|nltk|torch|great_expectations)$", result.stderr, re.M)
    assert json.loads(run("explain", "a red hat", "--json").stdout)["labels"] == {"hat": "yes"}


@pytest.mark.parametrize(
    ("function", "argument"),
    [
        ("extract", None),
        ("extract_many", "a man"),
        ("extract_column", pd.DataFrame({"text": ["a"]})),
        ("extract_column", [["a man"]]),
    ],
)
def test_the_wrong_kind_of_argument_is_refused(function, argument):
    with pytest.raises(harmonize.HarmonizeError, match="takes one"):
        getattr(harmonize, function)(argument)


def test_texts_may_come_from_a_generator():
    assert [reading.labels for reading in harmonize.extract_many(text for text in ["a man"])] == [{"gender": "male"}]
