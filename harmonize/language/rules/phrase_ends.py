"""Where the first words of a phrase belong to what came before it, the phrase is cut after them."""

from harmonize.language.classes import LETTER, classes
from harmonize.language.patterns import pattern
from harmonize.language.phrases import Phrase, phrase_at
from harmonize.language.rule import Rules
from harmonize.language.sentence import THE_PERSON, Mode, Sentence

rules = Rules("Where a phrase ends")

_DETAIL = pattern("{indefinite colour adjective unknown and}{0,6} {attributive_detail} (?= {join})")
_UP_TO_LAST_JOIN = pattern("... {not comma} (?= {comma}* {join})")
_JOINS = "".join(classes("join"))
_ITEM = "{wearable body anybody object unknown}"


def _cut(s: Sentence, p: Phrase, end: int) -> Phrase:
    return phrase_at(s.shape, p.start, end)


def _is_said_of_a_thing(s: Sentence) -> bool:
    return s.clause.mode is Mode.PREDICATE and s.clause.topic != THE_PERSON


def _lacks_its_words(s: Sentence, p: Phrase) -> bool:
    """The thing just before has no colour yet, or a predicate is due."""
    last = s.recent.phrase
    return _is_said_of_a_thing(s) or (s.recent.thing >= 0 and last.end == p.start and not last.colours)


def _is_one_value(s: Sentence, p: Phrase) -> bool:
    return p.before == LETTER["colon"] and not (p.words[0].set_off and s.shape[s.clause.topic[0]] == LETTER["body"])


def _cut_before_the_noun(s: Sentence, p: Phrase) -> Phrase:
    return _cut(s, p, p.start + len(s.shape[p.start : p.head].rstrip(_JOINS)))


@rules.add(
    "{with} [... {attributive_detail} {join} ...]",
    when=lambda s, p: s.recent.anchor >= 0 and _DETAIL.match(s.shape, p.start, p.end),
    reads={"a top with a red stripe, black pants": "torso_color2=red leg_color=black"},
)
def detail_then_item(s: Sentence, p: Phrase) -> Phrase | None:
    return _cut(s, p, _DETAIL.match(s.shape, p.start, p.end).end())  # type: ignore[union-attr]


@rules.add(
    "[{not determiner} ... " + _ITEM + "] {is colon}",
    when=lambda s, p: p.words and _lacks_its_words(s, p),
    reads={"shirt is red pants are blue": "torso_color=red leg_color=blue"},
)
def value_then_subject(s: Sentence, p: Phrase) -> Phrase:
    return _cut_before_the_noun(s, p)


@rules.add(
    "[{not determiner} ... {comma} " + _ITEM + "]",
    when=lambda s, p: p.words and _lacks_its_words(s, p),
    reads={"shirt white, pants blue": "torso_color=white leg_color=blue"},
)
def value_then_bare_item(s: Sentence, p: Phrase) -> Phrase:
    return _cut_before_the_noun(s, p)


@rules.add(
    "[{not determiner} ... {join} ... " + _ITEM + "]",
    when=lambda s, p: (
        p.words and s.clause.mode is Mode.PREDICATE and _lacks_its_words(s, p) and not _is_one_value(s, p)
    ),
    reads={
        "his shirt is red and black pants": "torso_color=red leg_color=black",
        "Top: red and white vest": "torso_color=red",
    },
)
def value_then_item(s: Sentence, p: Phrase) -> Phrase:
    return _cut(s, p, _UP_TO_LAST_JOIN.match(s.shape, p.start, p.head).end())  # type: ignore[union-attr]


@rules.add(
    "[{adjective} {comma} ... " + _ITEM + "]",
    when=lambda s, p: s.recent.phrase.end == p.start and not _lacks_its_words(s, p),
    reads={"black hair shoulder length, tan skin": "hair_length=medium skin=medium"},
)
def afterthought_then_item(s: Sentence, p: Phrase) -> Phrase:
    return _cut(s, p, p.start + 1)


@rules.add(
    "{in} [{colour} {comma} {colour} {adjective attributive_detail}{0,3} {garment plural_garment bag body} (... "
    + _ITEM
    + ")?]",
    when=lambda s, p: not _lacks_its_words(s, p),
    reads={"dressed in black, white shoes": "torso_color=black footwear_color=white"},
)
def outfit_then_item(s: Sentence, p: Phrase) -> Phrase:
    return _cut(s, p, p.start + 1)
