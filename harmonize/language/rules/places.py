"""Words that say where a garment is: "to the knee", "over her arm", "under a coat"."""

from harmonize.language.classes import classes
from harmonize.language.links import PERSON, Relation
from harmonize.language.phrases import Phrase, phrase_at
from harmonize.language.rule import Rules, since_noun
from harmonize.language.sentence import Mode, Sentence

rules = Rules("Places and layers")

_CLOTHING, _DETAILS, _NO_THING = classes("clothing"), classes("any_detail"), classes("human no_head")
_is_close = since_noun("{is unknown action relative trailer place comma}*")


def _follows_a_garment(s: Sentence, p: Phrase) -> object:
    return s.recent.phrase.kind in _CLOTHING | _DETAILS and _is_close(s, p)


@rules.add("[{carried place chest trailer}]", reads={"a cup in her hand": "gender=female"})
def possessive_inside_a_place(s: Sentence, p: Phrase) -> None:
    s.name(p.head, Relation.PRONOUN)


@rules.add("[{trailer}]", reads={"she is on the short side": "height=short"})
def trailer_of_the_person(s: Sentence, p: Phrase) -> None:
    s.link(PERSON, PERSON, p.head, Relation.AFTER_NOUN)


@rules.add(
    "[{trailer}]",
    when=lambda s, p: s.recent.thing >= 0 and s.shape[s.recent.thing] in _DETAILS,
    decides="trailer",
    reads={"a jacket with sleeves to the elbow": "torso_type=short_sleeve"},
)
def trailer_of_a_detail(s: Sentence, p: Phrase) -> None:
    s.link(s.recent.anchor, s.recent.thing, p.head, Relation.TRAILING_DETAIL)


@rules.add(
    "[{trailer}]",
    when=lambda s, p: s.recent.thing >= 0,
    decides="trailer",
    reads={"shorts to the knee": "leg_type=long_shorts"},
)
def trailer_of_a_thing(s: Sentence, p: Phrase) -> None:
    s.link(s.recent.thing, s.recent.thing, p.head, Relation.AFTER_NOUN)


@rules.add(
    "{not comma} [{carried}]",
    when=lambda s, p: s.recent.phrase.kind in _CLOTHING and _is_close(s, p),
    reads={"a red coat over her arm": "torso_color=-"},
)
def garment_is_carried(s: Sentence, p: Phrase) -> None:
    s.found.ignored.add(s.recent.phrase.head)


@rules.add(
    "[{elsewhere}]",
    when=lambda s, p: s.recent.thing == s.recent.phrase.head >= 0 and _is_close(s, p),
    reads={"a backpack left on a bench": "backpack=-"},
)
def thing_is_elsewhere(s: Sentence, p: Phrase) -> None:
    s.found.ignored.add(s.recent.thing)


@rules.add(
    "[{carried}]",
    when=lambda s, p: (
        s.recent.phrase.kind in _NO_THING and (p.before in classes("boundary") or p.after in classes("is has"))
    ),
    reads={"Draped over her arm is a red coat": "torso_color=-"},
)
def next_garment_is_carried(s: Sentence, p: Phrase) -> None:
    s.clause.is_held = True


@rules.add("[{wears wearing}]", reads={"the woman in her hand is wearing a red coat": "torso_color=red"})
def wearing_is_not_holding(s: Sentence, p: Phrase) -> None:
    s.clause.is_held = False


@rules.add(
    "[{carried place chest}]",
    when=lambda s, p: s.clause.mode is not Mode.CARRIED,
    reads={"looking at over her shoulder a red bag": "luggage=yes"},
)
def place_ends_scenery(s: Sentence, p: Phrase) -> None:
    s.clause.mode = Mode.WORN


def _is_a_layer(s: Sentence, p: Phrase) -> object:
    return s.found.garments and _follows_a_garment(s, p)


@rules.add(
    "[{under}] {not is}",
    when=_is_a_layer,
    reads={
        "a white top under a blue top": "torso_color=blue torso_color2=white",
        "a red jacket, inside is a black shirt": "torso_color=red",
    },
)
def under_another_garment(s: Sentence, p: Phrase) -> None:
    this, following = s.found.garments[-1], _following(s, p)
    if not following or following.kind in _CLOTHING:
        s.found.beneath[this] = following.head if following else this


@rules.add(
    "[{over}]",
    when=_is_a_layer,
    reads={"a red top over a blue sweater": "torso_color=red", "a red top with a blue top over it": "torso_color=blue"},
)
def over_another_garment(s: Sentence, p: Phrase) -> None:
    this, following = s.found.garments[-1], _following(s, p)
    if not following:
        s.found.beneath |= dict.fromkeys(s.found.garments[-4:-1], this)
    elif following.kind in _CLOTHING:
        s.found.beneath[following.head] = this


def _following(s: Sentence, p: Phrase) -> Phrase | None:
    """The noun phrase after this word."""
    following = phrase_at(s.shape, p.end) if p.end < len(s.shape) - 1 else None
    return following if following and following.kind in classes("noun no_head") else None


@rules.add(
    "[{layer}]",
    reads={"her coat is open over a white shirt": "torso_color=white", "his coat is long over black": "torso_color=-"},
)
def layers_are_worn(s: Sentence, p: Phrase) -> None:
    s.clause.mode = Mode.WORN
