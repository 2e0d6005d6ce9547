"""Whom or what a pronoun stands for, and when the text returns from someone else."""

from harmonize.language.cast import GENDER_OF
from harmonize.language.classes import classes
from harmonize.language.links import NOTHING, PERSON, Relation
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules, since_noun
from harmonize.language.sentence import THE_PERSON, Clause, Mode, Sentence, Subject

rules = Rules("Pronouns")

_ANYBODY, _POSSESSIVE = classes("anybody"), classes("possessive")
_POSSESSED = "[{determiner}* {possessive} ...]"
_after_and = since_noun("{and}")


rules.recast(
    "they_in_a_relative_clause",
    "{wearable} [{they}] {wears has carries} {is}",
    into="filler",
    reads={"the parka they have on is red": "torso_color=red"},
)


def _possessives(s: Sentence, p: Phrase) -> list[int]:
    return [at for at, kind in enumerate(p.determiner, p.start) if kind in _POSSESSIVE]


@rules.add(
    "{and} [... {noun no_head}]",
    when=lambda s, p: s.other and s.recent.phrase.kind in _ANYBODY and _after_and(s, p),
    reads={"a man carrying a child and a bag": "luggage=yes"},
)
def and_returns_to_the_subject(s: Sentence, p: Phrase) -> None:
    s.other = s.clause.subject.other


@rules.add(
    _POSSESSED,
    when=lambda s, p: s.clause.mode is Mode.SUBJECT or p.before in classes("join"),
    reads={"A woman beside a man. His hat is red.": "hat=-", "A woman beside a man, her hat is red.": "hat=yes"},
)
def possessive_names_the_wearer(s: Sentence, p: Phrase) -> None:
    s.other = s.cast.means_other(GENDER_OF[s.shape[_possessives(s, p)[-1]]], s.other)


@rules.add(_POSSESSED, when=lambda s, p: s.clause.mode is Mode.SCENERY, reads={"looking at her red bag": "luggage=yes"})
def own_things_are_no_scenery(s: Sentence, p: Phrase) -> None:
    s.clause.mode = Mode.WORN


@rules.add(_POSSESSED, reads={"her top": "gender=female"})
def possessive_gives_gender(s: Sentence, p: Phrase) -> None:
    for at in _possessives(s, p):
        s.pronoun(at)


def _as_object(s: Sentence, p: Phrase) -> None:
    s.clause.mode, s.clause.topic = Mode.WORN, (NOTHING,)
    s.pronoun(p.head)


@rules.add("{scenery} [{he_or_she}]", decides="role", reads={"the wall behind him is tall": "height=- gender=male"})
def him_after_scenery(s: Sentence, p: Phrase) -> None:
    _as_object(s, p)


@rules.add(
    "{preposition layer with carrying carries unknown} [{he_or_she}] {not finite_verb apostrophe_s}",
    decides="role",
    reads={"A man walks. A woman smiles to him wearing a hat.": "hat=-"},
)
def him_as_an_object(s: Sentence, p: Phrase) -> None:
    _as_object(s, p)


@rules.add("[{he_or_she}]", decides="role", reads={"she is tall": "gender=female height=tall"})
def he_as_the_subject(s: Sentence, p: Phrase) -> None:
    clause = s.clause
    s.other = s.cast.means_other(GENDER_OF[p.kind], clause.subject.other)
    s.clause = Clause(clause.start, Subject(THE_PERSON, s.other), is_held=clause.is_held)
    s.pronoun(p.head)


def _refer(s: Sentence, thing: int, topic: tuple[int, ...]) -> None:
    clause = s.clause
    s.recent.anchor = s.recent.thing = thing
    clause.topic, clause.topic_relation = THE_PERSON if thing == NOTHING else topic, Relation.REFERENCE
    clause.waiting = clause.negation = None


@rules.add("[{it}] {finite_verb apostrophe_s action}", decides="role", reads={"A coat. It is red.": "torso_color=red"})
def it_is_the_last_thing(s: Sentence, p: Phrase) -> None:
    _refer(s, s.recent.it, (s.recent.it,))


@rules.add(
    "[{they}] {finite_verb apostrophe_s action}",
    decides="role",
    reads={"Jeans. They are black.": "leg_color=black", "Jeans. They are tall.": "height=tall"},
)
def they_are_the_person_or_a_plural(s: Sentence, p: Phrase) -> None:
    _refer(s, s.recent.they, (PERSON, s.recent.they))


@rules.add("[{it they}]", decides="role", reads={"a top with a bag against it, black shorts": "leg_color=black"})
def it_as_an_object(s: Sentence, p: Phrase) -> None:
    s.clause.mode = Mode.WORN
