"""One pass over a sentence that links each modifier to its noun, and each noun to its wearer.

It sees word classes alone, never words, so its result holds for every sentence of the same shape.
"""

import re

from harmonize.language.cues import CUES
from harmonize.language.links import PERSON, Link
from harmonize.language.nouns import HEADS
from harmonize.language.people import Cast
from harmonize.language.phrases import OPENERS, Phrase, phrase_at, settle
from harmonize.language.sentence import Mode, Sentence

_NEGATION_GOES_ON = re.compile(r"(?:,a?J?[GLdB]){0,4},?\|")  # "no hat, glasses or bag"
_DETAIL_THEN_ITEM = re.compile(r"[aCJx&]{0,6}A(?=[,&])")  # "with a red stripe, black pants"
_OUTFIT_THEN_ITEM = re.compile(r"C(?=,C[JA]{0,3}[GLBH])")  # "dressed in black, white shoes"


def _early_end(s: Sentence, p: Phrase) -> int | None:
    """Where a phrase should end if its first modifiers belong to what came before it."""
    if p.before == "T" and s.anchor >= 0:
        match = _DETAIL_THEN_ITEM.match(s.shape, p.start, p.end)
        return match.end() if match else None
    if p.determiner or p.letter in "ADh":
        return None
    if (s.mode is Mode.PREDICATE and s.topic != (PERSON,)) or (
        s.thing >= 0 and s.last.end == p.start and not s.last.colours
    ):
        words = s.shape[p.start : p.head]
        if p.after in "=:" or words.endswith(","):  # "shirt is red pants are blue"
            return p.start + len(words.rstrip(",&"))
        last_join = max(words.rfind(","), words.rfind("&"))
        if last_join > 0 and s.mode is Mode.PREDICATE:  # "shirt is red and black pants"
            return p.start + len(words[:last_join].rstrip(","))
    elif s.last.end == p.start and s.shape.startswith("J,", p.start):  # "black hair shoulder length, tan skin"
        return p.start + 1
    elif p.before == "I" and (match := _OUTFIT_THEN_ITEM.match(s.shape, p.start)):
        return match.end()
    return None


def _possessive(s: Sentence, at: int) -> None:
    if s.mode is Mode.SUBJECT or s.at(at - 1) in ",&":
        s.other = s.cast.means_other(s.shape[at], s.other)
    if s.mode is Mode.SCENERY:
        s.mode = Mode.WORN
    s.pronoun(at)


def _read_phrase(s: Sentence, p: Phrase) -> int:
    if p.words and (limit := _early_end(s, p)):
        p = phrase_at(s.shape, p.start, limit) or p
    if s.other and s.last.letter in {"M", "F", "P", "X"} and s.since_noun(p.start) == "&":
        s.other = s.subject.other  # "carrying a child and a bag"
    for offset, letter in enumerate(p.determiner):
        if letter in "uv":
            _possessive(s, p.start + offset)
    HEADS[p.letter](s, p)
    if s.negated is not None and (p.letter or p.words) and not _NEGATION_GOES_ON.match(s.shape, p.end):
        s.negated = None
    return p.end


def read_sentence(shape: str, cast: Cast) -> tuple[list[Link], Cast]:
    """The links of one sentence, and who is known after it."""
    shape = settle(shape)
    s, at = Sentence(shape, cast), 0
    while at < len(shape):
        letter = shape[at]
        if letter in OPENERS and (phrase := phrase_at(shape, at)):
            at = _read_phrase(s, phrase)
        else:
            if letter in CUES:
                CUES[letter](s, at)
            at += 1
    return s.finish()
