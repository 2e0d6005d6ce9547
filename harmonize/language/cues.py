"""What verbs, prepositions, pronouns and other cue words do to the reading of a sentence."""

import re
from collections.abc import Callable

from harmonize.language.links import NOTHING, PERSON, Rule
from harmonize.language.phrases import phrase_at
from harmonize.language.sentence import Mode, Sentence, Subject

_BARE_NO = re.compile(r"[,;$]|\Z|[GLdBH]:")  # "hat: no"


def finite_verb(s: Sentence, at: int) -> None:
    """Find the verb's subject, which may lie before a long aside."""
    letter, before = s.shape[at], s.at(at - 1)
    if letter == "s" and before not in "mfiUq":
        return  # "the man's hair"
    if letter == "=" and before in "WwRre" and s.thing >= 0:
        s.subject = Subject((s.thing,), s.other)  # "the coat she wears is"
    elif before == "U" or (s.other and s.last.determiner == "o" and s.last.end == at):  # "whose husband is"
        s.subject = Subject((PERSON,), s.other)
    elif before == "q":
        s.subject = Subject(s.topic, s.other)
    elif s.waiting and before != "&" and letter != ":":
        s.subject, s.waiting = s.waiting, None
    elif before not in "&,bN":
        s.subject = Subject(s.topic, s.other)
    s.topic, s.other = s.subject
    if letter == ":":
        s.topic_rule, s.waiting = Rule.LIST, None
    s.mode = Mode.PREDICATE if letter in "=:s" else Mode.CARRIED if letter == "r" else Mode.WORN
    s.held &= letter != "w"


def participle(s: Sentence, at: int) -> None:
    """Participles and prepositions say how the next noun stands to the person."""
    letter, before = s.shape[at], s.at(at - 1)
    if (letter in "WRVI" and before == ",") or (letter in "WRVIT" and before in ",&" and s.thing == NOTHING):
        s.other = s.subject.other  # "walks with a friend and carrying a bag"
    if letter == "R":
        s.mode = Mode.CARRIED
    elif letter == "E":
        s.mode = Mode.SCENERY
    elif not (letter == "n" and s.mode is Mode.SCENERY) and not (
        letter == "I" and s.mode is Mode.PREDICATE and s.topic != (PERSON,)  # "her shoes are all black"
    ):
        s.mode = Mode.WORN
    s.held &= letter != "W"
    if letter in "VEn":
        s.negated = None
    if letter in "RVE":
        s.anchor = NOTHING


def he_or_she(s: Sentence, at: int) -> None:
    if s.at(at - 1) == "E" or (s.at(at - 1) in "n<>TRrx" and s.at(at + 1) not in "=swer"):
        s.mode, s.topic = Mode.WORN, (NOTHING,)  # an object: "behind him"
    else:
        s.other = s.cast.means_other(s.shape[at], s.subject.other)
        s.subject, s.topic, s.topic_rule = Subject((PERSON,), s.other), (PERSON,), Rule.PREDICATE
        s.mode, s.waiting, s.negated = Mode.SUBJECT, None, None
    s.pronoun(at)


def it_or_they(s: Sentence, at: int) -> None:
    it = s.shape[at] == "i"
    if s.at(at + 1) in "=swerV":
        s.anchor = s.thing = s.singular if it else s.plural
        s.topic = (PERSON,) if s.thing == NOTHING else (s.thing,) if it else (PERSON, s.thing)
        s.waiting, s.topic_rule, s.negated = None, Rule.REFERENCE, None
    else:
        s.mode = Mode.WORN


def _follows_garment(s: Sentence, at: int) -> bool:
    return s.last.letter in {"G", "L", "d", "D", "A"} and not s.since_noun(at).strip("=xVqZQ,")


def place(s: Sentence, at: int) -> None:
    """Phrases that follow a noun: "to the knee", "on the front", "over her arm"."""
    letter, before = s.shape[at], s.at(at - 1)
    s.link(at, at, at, Rule.PRONOUN)
    if letter == "Z":
        s.link(PERSON, PERSON, at, Rule.AFTER_NOUN)
        if s.thing >= 0:
            on_detail = s.shape[s.thing] in "DA"
            s.link(
                s.anchor if on_detail else s.thing, s.thing, at, Rule.TRAILING_DETAIL if on_detail else Rule.AFTER_NOUN
            )
        return
    if letter == "K" and _follows_garment(s, at) and before != "," and s.last.letter in "GLd":
        s.ignored.add(s.last.head)
    elif letter == "K" and s.last.letter in "MFP" and (before in ".;" or s.at(at + 1) in "=e"):
        s.held = True
    if s.mode is not Mode.CARRIED:
        s.mode = Mode.WORN


def layering(s: Sentence, at: int) -> None:
    if _follows_garment(s, at) and s.garments:
        this, following = s.garments[-1], phrase_at(s.shape, at + 1)
        that = following.head if following and following.letter in {"G", "L", "d"} else None
        if s.shape[at] == "<":
            if that is not None or not following:
                s.beneath[this] = this if that is None else that
        elif that is not None:
            s.beneath[that] = this
        elif not following:  # "with a vest over it"
            s.beneath |= dict.fromkeys(s.garments[-4:-1], this)
    s.mode = Mode.WORN


def negation(s: Sentence, at: int) -> None:
    if s.at(at - 1) == ":" and _BARE_NO.match(s.shape, at + 1):
        for noun in s.topic:
            if noun >= 0:
                s.ignored.add(noun)
                s.link(noun, noun, at, Rule.NEGATION)
    else:
        s.negated = at


def clause_break(s: Sentence, at: int) -> None:
    s.negated = None
    if not (s.mode is Mode.PREDICATE and s.at(at + 1) in "CJ"):  # "not black but green"
        s.mode = Mode.SUBJECT


def next_sentence(s: Sentence, at: int) -> None:
    s.other = s.subject.other
    s.begin(at + 1)


_HANDLERS: dict[str, Callable[[Sentence, int], None]] = {
    "=:swer": finite_verb, "WTIRVEn": participle, "mf": he_or_she, "iy": it_or_they, "KQYZ": place,
    "<>": layering, "N": negation, "b": clause_break, ";": next_sentence,
}  # fmt: skip
CUES = {letter: handler for letters, handler in _HANDLERS.items() for letter in letters}
