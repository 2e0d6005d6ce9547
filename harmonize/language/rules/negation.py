"""What is said to be absent."""

from harmonize.language.classes import LETTER, classes
from harmonize.language.links import Relation
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules, ahead
from harmonize.language.sentence import Sentence

rules = Rules("Negation")

_list_goes_on = ahead(
    "(?: {comma} {indefinite}? {adjective unknown}? {wearable object unknown any_body} ){0,4} {comma}? {or} | {and} {wearable} {boundary comma is}"
)


def _deny(s: Sentence, noun: int, word: int) -> None:
    """That there is no red hat does not mean that there is none."""
    if noun >= 0:
        s.found.ignored.add(noun)
        if not s.found.colours.get(noun):
            s.link(noun, noun, word, Relation.NEGATION)


def _lists_absent_things(s: Sentence) -> bool:
    return s.shape[(s.clause.negation or 0) + 1] == LETTER["colon"] and s.shape[
        (s.clause.negation or 0) - 1
    ] in classes("boundary")


def _is_in_force(s: Sentence, p: Phrase) -> bool:
    return s.clause.negation is not None


@rules.add(
    "{colon} [{negation}]",
    when=ahead("{comma boundary break unsure action is unknown} | {wearable body} {colon}"),
    last=True,
    reads={"hat: no": "hat=no"},
)
def no_as_a_value(s: Sentence, p: Phrase) -> None:
    for noun in s.clause.topic:
        _deny(s, noun, p.head)


@rules.add(
    "[{negation}] {boundary comma}",
    when=lambda s, p: s.recent.phrase.end == p.start or p.before == LETTER["is"],
    last=True,
    reads={"a hat is absent": "hat=no"},
)
def no_after_its_noun(s: Sentence, p: Phrase) -> None:
    for noun in s.clause.topic:
        _deny(s, noun, p.head)


@rules.add("[{negation}]", reads={"not wearing a jacket": "torso_type=-"})
def negation_begins(s: Sentence, p: Phrase) -> None:
    s.clause.negation = p.head


@rules.add("[... {thing}]", when=_is_in_force, reads={"no hat": "hat=no", "no red hat": "hat=-"})
def absent_thing(s: Sentence, p: Phrase) -> None:
    _deny(s, p.head, s.clause.negation or 0)


@rules.add(
    "[... {noun} | ... {not determiner} {no_head}]",
    when=lambda s, p: s.clause.negation is not None and not (_list_goes_on(s, p) or _lists_absent_things(s)),
    reads={
        "no hat, glasses or bag": "glasses=no luggage=no",
        "no hat, a red top": "torso_color=red",
        "Absent: hat, glasses": "glasses=no",
    },
)
def negation_ends_with_its_noun(s: Sentence, p: Phrase) -> None:
    s.clause.negation = None


@rules.add("[{action scenery preposition break}]", reads={"not walking, in a hat": "hat=yes"})
def negation_ends_with_its_verb(s: Sentence, p: Phrase) -> None:
    s.clause.negation = None
