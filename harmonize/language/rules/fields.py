"""Keys with their values, lists under a heading, and questions with their answers."""

from harmonize.language.classes import LETTER
from harmonize.language.links import Relation
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules
from harmonize.language.sentence import Mode, Sentence, Subject

rules = Rules("Keys, lists and questions")

_KEY = "{boundary comma} [(?! {indefinite}) ... {thing}] {colon}"

rules.recast(
    "answer_is_a_value",
    "[{question} {boundary}* {answer}] ",
    into="colon",
    reads={"Q: Is he wearing a hat?\nA: No.": "hat=no", "What colour is the hair? Answer: Black": "hair_color=dark"},
)
rules.recast(
    "yes_or_no_is_a_value", "[{question}] {yes negation unsure doubt}", into="colon", reads={"A hat? No.": "hat=no"}
)
rules.recast(
    "open_question",
    "{boundary colon} [{is} {not boundary question colon}*] {question}",
    into="filler",
    sparing="he_or_she",
    reads={"Is she wearing a dress? Hmm.": "leg_type=- gender=female"},
)
rules.recast(
    "question_ends_a_sentence",
    "[{question}]",
    into="stop",
    reads={"Is he near a wall? A man wears a hat.": "hat=yes", "a hat, no? Red shoes": "footwear_color=red"},
)
rules.recast(
    "stop_before_a_bullet", "[{stop}+] {bullet}", into="filler", reads={"Hair:\n- Long.\n- Black.": "hair_color=dark"}
)
rules.recast(
    "key_without_a_noun_goes_on",
    "[{stop bullet}+] {colon}",
    into="filler",
    reads={'{"top": {"type": "hoodie", "color": "grey"}}': "torso_color=grey"},
)
rules.recast(
    "detail_as_a_key_goes_on",
    "[{stop}+] {any_detail} {colon}",
    into="break",
    reads={"pants: grey. pattern: plaid": "leg_pattern=check"},
)
rules.recast(
    "heading_as_a_garment",
    "{colour adjective} [{heading}] {not noun colour colon}",
    into="plural_garment",
    reads={"a top and black lower": "leg_color=black"},
)
rules.recast(
    "heading_before_its_colour",
    "{boundary comma} [{heading}] {is}? {colour}+ {boundary comma}",
    into="plural_garment",
    reads={"upper color red": "torso_color=red"},
)
rules.recast(
    "heading_as_an_object",
    "[{heading}] {not colon}",
    into="object",
    reads={"a shirt with a logo on the lower edge": "leg_type=-"},
)


@rules.add(_KEY, reads={"Hat: hood up": "hat=-", "Outerwear: grey vest": "torso_type=-"})
def key_says_nothing_yet(s: Sentence, p: Phrase) -> None:
    """It is a question, which its value answers."""
    s.other, s.found.asked = False, s.found.asked | {p.head}


@rules.add("{unknown} [{colon}]", last=True, reads={"Description: tall": "height=tall"})
def unknown_key_opens_a_sentence(s: Sentence, p: Phrase) -> None:
    s.begin(p.end)
    s.recent.heading = None if p.after == LETTER["bullet"] else s.recent.heading


@rules.add("[{colon}]", reads={"top: brown": "torso_color=brown"})
def colon_opens_a_value(s: Sentence, p: Phrase) -> None:
    clause = s.clause
    clause.subject, clause.waiting = Subject(clause.topic, s.other), None
    clause.mode, clause.topic_relation = Mode.PREDICATE, Relation.LIST


@rules.add("[{colon}] {bullet}", reads={"Hair:\n- long\n- black": "hair_color=dark"})
def key_is_a_heading(s: Sentence, p: Phrase) -> None:
    s.recent.heading = s.clause.subject


@rules.add("[{bullet}]", reads={"- next to a wall\n- holding\n- red coat": "torso_color=red"})
def item_opens_a_sentence(s: Sentence, p: Phrase) -> None:
    s.begin(p.end)


@rules.add(
    "[{bullet}]",
    when=lambda s, p: s.recent.heading,
    reads={"Hair:\n- long\n- black": "hair_color=dark", "A man.\nBackground:\n- a wall\n- red coats": "torso_color=-"},
)
def item_is_a_value_of_its_heading(s: Sentence, p: Phrase) -> None:
    clause = s.clause
    clause.topic, s.other = clause.subject = s.recent.heading or clause.subject
    if clause.topic[0] >= 0:
        clause.mode, clause.topic_relation, s.recent.anchor = Mode.PREDICATE, Relation.LIST, clause.topic[0]


@rules.add("{colon} [{yes}]", reads={"Hat: yes": "hat=yes"})
def yes_confirms_the_key(s: Sentence, p: Phrase) -> None:
    s.found.asked -= set(s.clause.topic)


@rules.add(
    "{colon bullet} [... {colour adjective} ... {no_head unknown}]",
    reads={"Hat: red": "hat=yes", "Lower: red": "leg_color=red leg_type=-"},
)
def adjective_confirms_the_key(s: Sentence, p: Phrase) -> None:
    s.found.asked -= {noun for noun in s.clause.topic if s.shape[noun] != LETTER["heading"]}
