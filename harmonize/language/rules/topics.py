"""Which things the next predicate describes: the last one, those listed with it, or one that still awaits its verb."""

from harmonize.language.classes import LETTER, classes
from harmonize.language.links import Relation
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules, since_noun
from harmonize.language.rules.things import and_a_garment
from harmonize.language.sentence import Mode, Sentence, Subject

rules = Rules("What a predicate describes")

_THING, _LONGEST_LIST = "[... {wearable body any_detail}]", 8
_is_listed = since_noun("{comma} | {comma}? {and}")


def _awaits_its_verb(s: Sentence) -> bool:
    """A thing, not a person, has opened the clause."""
    return s.clause.waiting is not None and s.clause.waiting.nouns[0] >= 0


def _leads(s: Sentence, p: Phrase) -> bool:
    if p.before in classes("join"):
        is_bare_body = p.is_bare and p.kind == LETTER["body"] and p.before == LETTER["comma"]
        return _awaits_its_verb(s) or p.determiner in classes("possessive definite") or is_bare_body
    return True


def _opens_a_clause(s: Sentence, nouns: tuple[int, ...]) -> None:
    s.clause.topic, s.clause.waiting = nouns, Subject(nouns, s.other)


@rules.add(
    "[... {any_detail}]",
    when=lambda s, p: s.clause.mode is Mode.PREDICATE,
    last=True,
    reads={"her top is striped and red": "torso_color=red"},
)
def predicate_is_no_topic(s: Sentence, p: Phrase) -> None:
    s.recent.phrase = p


@rules.add(
    "{join} " + _THING,
    when=lambda s, p: _awaits_its_verb(s) and not s.recent.phrase.colours and _is_listed(s, p),
    decides="topic",
    reads={"his shoes and pants are black": "footwear_color=black"},
)
def listed_subjects(s: Sentence, p: Phrase) -> None:
    _opens_a_clause(s, (*s.clause.topic[-_LONGEST_LIST:], p.head))


@rules.add(
    _THING,
    when=lambda s, p: (
        p.determiner == LETTER["their"]
        or (p.before == LETTER["apostrophe_s"] and s.shape[p.start - 2] in classes("anybody"))
    ),
    decides="topic",
    reads={"the man's hair is short": "hair_length=short height=-"},
)
def owned_subject(s: Sentence, p: Phrase) -> None:
    _opens_a_clause(s, (p.head,))


@rules.add(
    "{boundary break join} " + _THING,
    when=lambda s, p: _leads(s, p) and (s.clause.waiting is None or _awaits_its_verb(s) or p.after == LETTER["is"]),
    decides="topic",
    reads={
        "the top under the coat is red": "torso_color=red upper_kind=coat",
        "a man, hair is short": "hair_length=short",
    },
)
def thing_opens_a_clause(s: Sentence, p: Phrase) -> None:
    _opens_a_clause(s, (p.head,))


@rules.add(
    "{not preposition with in layer} " + _THING,
    when=lambda s, p: _awaits_its_verb(s),
    decides="topic",
    reads={"coat red shoes are black": "footwear_color=black"},
)
def later_thing_takes_the_verb(s: Sentence, p: Phrase) -> None:
    s.clause.topic, s.clause.waiting = (p.head,), None


@rules.add(_THING, decides="topic", reads={"he wears a coat which is red": "torso_color=red"})
def last_thing_is_the_topic(s: Sentence, p: Phrase) -> None:
    s.clause.topic = (p.head,)


@rules.add(_THING, reads={"shorts to the knee": "leg_type=long_shorts"})
def thing_ends_its_verb(s: Sentence, p: Phrase) -> None:
    """Unless a list of carried things or of scenery goes on."""
    clause, s.recent.thing, s.recent.phrase = s.clause, p.head, p
    clause.topic_relation, clause.is_held = Relation.PREDICATE, False
    goes_on = clause.mode is Mode.CARRIED or (clause.mode is Mode.SCENERY and and_a_garment(s, p))
    if not (goes_on and p.after == LETTER["and"]):
        clause.mode = Mode.WORN
