"""What is said to be absent."""

from harmonize.language.links import Relation
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules, ahead
from harmonize.language.sentence import Sentence

rules = Rules("Negation")

_list_goes_on = ahead("(?: {comma} {indefinite}? {adjective}? {wearable} ){0,4} {comma}? {or}")


def _is_in_force(s: Sentence, p: Phrase) -> bool:
    return s.clause.negation is not None


@rules.add(
    "{colon} [{negation}]",
    when=ahead("{comma boundary} | {wearable body} {colon}"),
    last=True,
    reads={"hat: no": "hat=no"},
)
def no_as_a_value(s: Sentence, p: Phrase) -> None:
    for noun in s.clause.topic:
        if noun >= 0:
            s.found.ignored.add(noun)
            s.link(noun, noun, p.head, Relation.NEGATION)


@rules.add("[{negation}]", reads={"not wearing a jacket": "torso_type=-"})
def negation_begins(s: Sentence, p: Phrase) -> None:
    s.clause.negation = p.head


@rules.add("[... {thing}]", when=_is_in_force, reads={"no hat": "hat=no", "no red hat": "hat=-"})
def absent_thing(s: Sentence, p: Phrase) -> None:
    s.found.ignored.add(p.head)
    if not p.colours:
        s.link(p.head, p.head, s.clause.negation or 0, Relation.NEGATION)


@rules.add(
    "[... {noun} | ... {not determiner} {no_head}]",
    when=lambda s, p: s.clause.negation is not None and not _list_goes_on(s, p),
    reads={"no hat, glasses or bag": "glasses=no luggage=no", "no hat, a red top": "torso_color=red"},
)
def negation_ends_with_its_noun(s: Sentence, p: Phrase) -> None:
    s.clause.negation = None


@rules.add("[{action scenery preposition break}]", reads={"not walking, in a hat": "hat=yes"})
def negation_ends_with_its_verb(s: Sentence, p: Phrase) -> None:
    s.clause.negation = None
