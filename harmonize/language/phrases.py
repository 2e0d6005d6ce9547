"""A sentence as a row of phrases: noun phrases, and the single words between them.

A noun phrase is a determiner, modifiers joined by "and", "or" and commas, and a head noun. Any of them may be missing.
Lookaheads are bounded, so that time stays linear in the length of the text.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from harmonize.language.classes import LETTER, classes
from harmonize.language.links import NOTHING
from harmonize.language.patterns import pattern

# Each way to modify a noun, with an example.
MODIFIERS = {
    "red shirt": "{colour adjective}",
    "matching pants": "{matching}",
    "above the knee skirt": "{trailer} (?= {adjective}? {clothing body})",
    "red zzz shirt": "{unknown} (?= {adjective unknown object}{0,4} {thing human any_stranger object})",
    "red camera bag": "{object} (?= {unknown}? {wearable any_detail})",
    "red zip up shirt": "{preposition} (?<= {colour} {adjective unknown} .) (?= {adjective}? {wearable})",
    "dress shirt": "{attributive_garment} (?= {adjective}? (?: {any_detail} {adjective}? )? {wearable})",
    "sweater jacket": "{garment} (?= {garment attributive_garment})",
    "black hair man": "{body} (?= {body human})",
    "male student": "{human} (?= {human any_stranger})",
    "brunette hair": "{person} (?= {body})",
    "long sleeves shirt": "{detail} (?= {adjective}? {wearable any_detail} | {unknown} {garment})",
    "striped red shirt": """{attributive_detail}
        (?= {colour adjective unknown attributive_detail object}{0,9} {wearable detail}
          | {colour adjective unknown attributive_detail join}{1,9} {clothing})""",
    "dark haired man": "{attributive_body} (?= {colour adjective unknown attributive_body join}{0,9} {human})",
}
JOINS = {
    "red, white and blue top": "{join or}{1,2}",
    "a red or a blue top": "{or} {indefinite}",
    "a white with red spotted top": """(?<= {indefinite adjective attributive_detail} {colour}) {with}
        (?= {colour adjective and}{1,5} {any_detail adjective attributive_garment}{1,3} {clothing})""",
    "pants, red with white spotted top": """(?<= {comma} {colour}) {with}
        (?= {colour and}{1,3} {attributive_detail attributive_garment}{1,3} {clothing})""",
}
_MODIFIER, _JOIN = (f"(?: {' | '.join(ways.values())} )" for ways in (MODIFIERS, JOINS))
_BETWEEN = "(?: JOIN (?= MODIFIER | {attributive_body attributive_detail}) | {comma} (?= {wearable body human}) )"
_NOUN_PHRASE = pattern(
    "( {determiner}* ) ( (?: {unknown} (?= {colour}) )? (?: MODIFIER BETWEEN? )* ) ( {noun} )?".replace(
        "BETWEEN", _BETWEEN
    )
    .replace("MODIFIER", _MODIFIER)
    .replace("JOIN", _JOIN)
)
_CHOICE_OR_WORD = pattern(
    """{colour} (?: {comma} {colour} ){0,4} {comma}? (?: {or} {indefinite}? {colour} ){1,4}
     | {adjective} (?: {or} {adjective} ){1,4}
     | ."""
)
DESCRIBING, INNER_NOUNS = classes("colour adjective trailer"), classes("garment any_body any_detail human")
_OPENERS = classes("determiner noun") | DESCRIBING | classes("matching")
COLOUR, NO_HEAD, STOP = LETTER["colour"], LETTER["no_head"], LETTER["stop"]


class Modifier(NamedTuple):
    """A modifier, an inner noun, or a choice of modifiers ("black or grey"), by position."""

    first: int
    last: int
    kind: str  # the letter of its class
    noun: int | None  # the inner noun that it stands before
    set_off: bool  # a comma parts it from the next noun
    joined: bool  # "and" stands beside it


@dataclass(slots=True, eq=False)
class Phrase:
    start: int
    end: int
    determiner: str
    head: int
    kind: str  # the letter of the head's class
    words: tuple[Modifier, ...]
    colours: tuple[Modifier, ...]  # those of `words` that are colours
    context: str  # its shape, with the word on either side
    before: str
    after: str

    @property
    def is_bare(self) -> bool:
        return self.start == self.head

    def keeping(self, words: Iterable[Modifier]) -> "Phrase":
        kept = tuple(words)
        return replace(self, words=kept, colours=tuple(word for word in kept if word.kind == COLOUR))

    def without_colours(self) -> "Phrase":
        return self.keeping(word for word in self.words if word.kind != COLOUR)

    def without_head(self) -> "Phrase":
        return replace(self, head=NOTHING, kind=NO_HEAD, context=f"{self.context[:-2]}{NO_HEAD}{self.after}")


@lru_cache(maxsize=1 << 15)
def _modifiers(shape: str, offset: int) -> tuple[tuple[Modifier, ...], tuple[Modifier, ...]]:
    """Each of a coordinated run is listed by itself: "black and white shirt" is a black shirt and a white one."""
    found: list[Modifier] = []
    noun, set_off = None, False
    for match in reversed(list(_CHOICE_OR_WORD.finditer(shape))):
        first, end, kind = match.start(), match.end(), match[0][0]
        if kind in INNER_NOUNS:
            noun, set_off = first + offset, False
        set_off |= kind == LETTER["comma"]
        if kind in DESCRIBING or kind in INNER_NOUNS:
            joined = LETTER["and"] in shape[max(first - 1, 0) : end + 1]
            found.append(Modifier(first + offset, end - 1 + offset, kind, noun, set_off, joined))
    found.reverse()
    return tuple(found), tuple(word for word in found if word.kind == COLOUR)


@lru_cache(maxsize=1 << 14)
def _word(at: int, context: str) -> Phrase:
    return Phrase(at, at + 1, "", at, context[1], (), (), context, context[0], context[2])


def phrase_at(shape: str, start: int, limit: int = 1 << 30) -> Phrase:
    """`shape` begins and ends with a stop, so that every phrase has a word on either side."""
    match = _NOUN_PHRASE.match(shape, start, limit) if shape[start] in _OPENERS else None
    if not match or (end := match.end()) == start:
        return _word(start, shape[start - 1 : start + 2])
    (determiner, words, head), before, after = match.groups(NO_HEAD), shape[start - 1], shape[end]
    modifiers, colours = _modifiers(words, start + len(determiner))
    at, context = NOTHING if head == NO_HEAD else end - 1, f"{before}{determiner}{words}{head}{after}"
    return Phrase(start, end, determiner, at, head, modifiers, colours, context, before, after)
