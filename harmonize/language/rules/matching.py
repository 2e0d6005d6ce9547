"""Garments that have the colour of another. Which one that is depends on words, so `copying.py` finds it."""

from harmonize.language.links import Relation
from harmonize.language.patterns import pattern
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules
from harmonize.language.sentence import Sentence

rules = Rules("Matching")

_AS_A_GARMENT = pattern("{break preposition with}? {definite possessive their}? {adjective}* {wearable}")


@rules.add(
    "[... {matching} ... {wearable}]",
    when=lambda s, p: not p.colours,
    reads={
        "a red shirt and matching pants": "leg_color=red",
        "a red shirt and black matching pants": "leg_color=black",
    },
)
def matching_garment(s: Sentence, p: Phrase) -> None:
    s.link(p.head, p.head, p.head, Relation.MATCHING)


@rules.add(
    "[... {matching} {no_head}]",
    when=lambda s, p: not p.colours and s.recent.thing >= 0 and s.clause.negation is None,
    reads={
        "a red top and pants of the same colour": "leg_color=red",
        "A red vest, a blue hat. The shorts are the same colour as the vest.": "leg_color=red",
    },
)
def same_colour(s: Sentence, p: Phrase) -> None:
    model, noun = _AS_A_GARMENT.match(s.shape, p.end), s.recent.thing
    s.link(noun, noun, model.end() - 1 if model else noun, Relation.MATCHING)
