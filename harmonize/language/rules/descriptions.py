"""Adjectives with no noun after them describe something that came before."""

from harmonize.language.classes import LETTER, classes
from harmonize.language.links import NOTHING, OUTFIT, PERSON, TOP, Relation
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules, since_noun
from harmonize.language.rules.details import DETAILS, detail_relation
from harmonize.language.sentence import Mode, Sentence

rules = Rules("Adjectives without a noun")

_ADJECTIVES = "[... {no_head}]"
_is_close = since_noun("{comma in unknown relative preposition place chest}*")
_after_a_comma = since_noun("{comma}")


def _describe(s: Sentence, noun: int, p: Phrase, relation: Relation) -> None:
    if noun >= 0 and s.shape[noun] in DETAILS and s.recent.anchor not in (NOTHING, noun):
        s.describe(s.recent.anchor, noun, p.words, detail_relation(s, p))
    elif noun != NOTHING:
        s.describe(noun, noun, p.words, relation)


def _follows_a_thing(s: Sentence, p: Phrase) -> object:
    return s.recent.thing == s.recent.phrase.head and _is_close(s, p)


def _new_words(s: Sentence, p: Phrase) -> Phrase:
    """A thing that has its colours takes no more from what follows it."""
    return p.without_colours() if s.recent.phrase.colours else p


@rules.add(
    _ADJECTIVES,
    when=lambda s, p: s.clause.negation is not None or s.clause.mode in (Mode.CARRIED, Mode.SCENERY),
    last=True,
    reads={"her top is not black": "torso_color=-"},
)
def denied_adjectives(s: Sentence, p: Phrase) -> None:
    pass


@rules.add(_ADJECTIVES + " {chest}", last=True, reads={"black pants, red on the chest": "torso_color2=red"})
def colour_on_the_chest(s: Sentence, p: Phrase) -> None:
    s.describe(TOP, TOP, p.words, Relation.TRAILING_DETAIL)


@rules.add(
    _ADJECTIVES,
    when=lambda s, p: (
        s.recent.anchor >= 0
        and (p.before in classes("with has") or (p.after == LETTER["place"] and p.colours and s.recent.phrase.colours))
    ),
    last=True,
    reads={"a red top with white": "torso_color2=white", "a red top, white on the side": "torso_color2=white"},
)
def further_colour(s: Sentence, p: Phrase) -> None:
    relation = Relation.TRAILING_DETAIL if s.recent.phrase.colours else Relation.PATTERN_COLOURS
    s.describe(s.recent.anchor, s.recent.anchor, p.words, relation)


@rules.add(
    _ADJECTIVES + " {respectively}",
    when=lambda s, p: s.clause.mode is Mode.PREDICATE and len(p.words) == len(s.clause.topic),
    last=True,
    reads={"his top and pants are red and blue respectively": "torso_color=red leg_color=blue"},
)
def respectively(s: Sentence, p: Phrase) -> None:
    for noun, word in zip(s.clause.topic, p.words, strict=True):
        _describe(s, noun, p.keeping([word]), s.clause.topic_relation)


@rules.add(
    _ADJECTIVES,
    when=lambda s, p: s.clause.mode is Mode.PREDICATE,
    last=True,
    reads={"his shoes and pants are black": "footwear_color=black leg_color=black"},
)
def predicate(s: Sentence, p: Phrase) -> None:
    for noun in s.clause.topic:
        _describe(s, noun, p, s.clause.topic_relation)
        s.found.colours[noun] = s.found.colours.get(noun) or p.colours


@rules.add(
    "{comma} " + _ADJECTIVES,
    when=lambda s, p: _follows_a_thing(s, p) and _after_a_comma(s, p),
    last=True,
    reads={"black hair, long": "hair_length=long", "a red coat, tall": "height=tall"},
)
def adjective_after_a_comma(s: Sentence, p: Phrase) -> None:
    """It may suit the thing or the person; the dictionaries tell which."""
    owner, head = (PERSON, s.recent.thing) if s.recent.phrase.kind == LETTER["body"] else (s.recent.thing, PERSON)
    s.describe(owner, head, _new_words(s, p).words, Relation.AFTER_NOUN)


@rules.add(_ADJECTIVES, when=_follows_a_thing, last=True, reads={"a coat in black": "torso_color=black leg_color=-"})
def adjective_after_its_noun(s: Sentence, p: Phrase) -> None:
    _describe(s, s.recent.thing, _new_words(s, p), Relation.AFTER_NOUN)


@rules.add(
    "{wearing wears in} [{not determiner}* {no_head}]",
    when=lambda s, p: p.colours and (s.cast.has_person or s.recent.phrase.end != p.start - 1 or s.recent.thing >= 0),
    last=True,
    reads={"dressed in black": "torso_color=black leg_color=black", "a photo of a room in grey": "torso_color=-"},
)
def dressed_in_a_colour(s: Sentence, p: Phrase) -> None:
    s.describe(OUTFIT, OUTFIT, p.words, Relation.DRESSED_IN)


@rules.add(
    "[{not determiner}* {no_head}] {not answer colon}",
    when=lambda s, p: (
        p.before in classes("boundary colon join human he_or_she unknown")
        or (p.before in classes("in preposition") and s.recent.thing == NOTHING)
    ),
    reads={"a man, tall": "height=tall"},
)
def adjective_of_the_person(s: Sentence, p: Phrase) -> None:
    s.describe(PERSON, PERSON, p.words, Relation.AFTER_NOUN)
