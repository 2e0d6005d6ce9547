"""Noun phrases, as patterns over word classes (classes.py has the letters).

A phrase is a determiner, modifiers joined by "and", "or" and commas, and a head noun. Any of them may be missing.
Lookaheads are bounded, so that time stays linear in the length of the text.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from harmonize.language.links import NOTHING

_PLAIN = r"[CJ] | Z(?=J?[GLdH]) | x(?=[JxO]{0,4}[GLdBHhDAMFPO]) | O(?=x?[GLdBDA]) | (?<=C[Jx])n(?=J?[GLdB])"
# A noun that modifies a later one: in "dress shirt" and "short sleeve top", only the last noun is the head.
_INNER = r"""d(?=J?[GLdB]) | G(?=[Gd]) | H(?=[HMFP]) | [MFP](?=[MFP]) | D(?=J?[GLdBDA]|xG) | P(?=H)
           | A(?=[CJxAO]{0,9}[GLdBD]) | A(?=[CJxA,&]{1,9}[GLd]) | h(?=[CJxh,&]{0,9}[MFP])"""
_MODIFIER = rf"(?: {_PLAIN} | {_INNER} )"
_JOIN = r"(?: [,&|]{1,2} | \|a | (?<=aC)T(?=[CJ&]{1,5}[ADJ][GLd]) )"  # the last: "a white with red spotted top"
_PHRASE = re.compile(
    rf"""([atuvo]*)
         ((?: x(?=C) )? (?: {_MODIFIER} (?: {_JOIN}(?={_MODIFIER}|[hA]) | ,(?=[GLdBHMFP]) )? )* )
         ([GLdBHhDAMFPXOx]?)""",
    re.VERBOSE,
)
OPENERS = frozenset("atuvoCJZxOGLdBHhDAMFPX")
_CHOICE = re.compile(r"C(?:,C){0,4},?(?:\|a?C){1,4} | J(?:\|J){1,4} | .", re.VERBOSE)

# Words whose part of speech depends on their neighbours.
_IN_CONTEXT = (
    (re.compile(r"k(?<=[CJAdxk]k)(?=[,&.;$TbnV]|\Z)(?![,&][CJk]{0,3}[HhA])"), "L"),  # "a black short."
    (re.compile(r"k|V(?<=CV)(?=[GLdB])"), "J"),  # "short hair", "black running shorts"
    (
        re.compile(r"[GLd](?<=[mfMFP].)(?=[atuvxJ]|n[at])|J(?<=[GLd&]J)(?=t)"),
        "V",
    ),  # "he skirts the puddle", "and checked the"
)


class Modifier(NamedTuple):
    """A modifier, an inner noun, or a choice of modifiers ("black or grey"), by position."""

    first: int
    last: int
    letter: str
    noun: int | None  # the inner noun that it stands before
    set_off: bool  # a comma parts it from the next noun
    joined: bool  # "and" stands beside it


class Phrase(NamedTuple):
    start: int
    end: int
    determiner: str
    head: int
    letter: str  # the head's class; empty where there is no head
    words: tuple[Modifier, ...]
    colours: tuple[Modifier, ...]  # those of `words` that are colours
    before: str  # the classes on either side
    after: str

    def keeping(self, words: Iterable[Modifier]) -> "Phrase":
        kept = tuple(words)
        return self._replace(words=kept, colours=tuple(word for word in kept if word.letter == "C"))


def settle(shape: str) -> str:
    for pattern, letter in _IN_CONTEXT:
        shape = pattern.sub(letter, shape)
    return shape


@lru_cache(maxsize=1 << 14)
def _modifiers(shape: str, offset: int) -> tuple[tuple[Modifier, ...], tuple[Modifier, ...]]:
    """Each of a coordinated run is listed by itself: "black and white shirt" is a black shirt and a white one."""
    found: list[Modifier] = []
    noun, set_off = None, False
    for match in reversed(list(_CHOICE.finditer(shape))):
        first, end, letter = match.start(), match.end(), match[0][0]
        if letter in "GHhDAMFP":
            noun, set_off = first + offset, False
        set_off |= letter == ","
        if letter in "CJZGHhDAMFP":
            joined = "&" in shape[max(first - 1, 0) : end + 1]
            found.append(Modifier(first + offset, end - 1 + offset, letter, noun, set_off, joined))
    found.reverse()
    return tuple(found), tuple(word for word in found if word.letter == "C")


def phrase_at(shape: str, start: int, limit: int = 1 << 30) -> Phrase | None:
    match = _PHRASE.match(shape, start, limit)
    if not match or (end := match.end()) == start:
        return None
    determiner, words, letter = match.groups()
    modifiers, colours = _modifiers(words, start + len(determiner)) if words else ((), ())
    before, after = shape[start - 1] if start else ".", shape[end : end + 1] or "."
    return Phrase(start, end, determiner, end - 1 if letter else NOTHING, letter, modifiers, colours, before, after)
