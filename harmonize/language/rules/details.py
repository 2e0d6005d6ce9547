"""Which garment a stripe, a logo or a sleeve belongs to."""

from harmonize.language.classes import LETTER, classes
from harmonize.language.links import TOP, Relation
from harmonize.language.patterns import pattern
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules
from harmonize.language.sentence import Mode, Sentence

rules = Rules("Details")

DETAILS = classes("any_detail")
_DETAIL = "[... {any_detail}]"
_ON_A_GARMENT = pattern(
    """(?: {preposition is attributive_detail unknown place chest object} | {definite possessive} (?= {object unknown}) ){0,6}
    {preposition over} {definite possessive their} {colour adjective attributive_detail unknown}{0,5} {clothing}"""
)


def detail_relation(s: Sentence, p: Phrase) -> Relation:
    """Several colours in the pattern of a garment that has none are that garment's colours."""
    return Relation.PATTERN_COLOURS if len(p.colours) > 1 and not s.recent.phrase.colours else Relation.TRAILING_DETAIL


def _belongs(s: Sentence, p: Phrase, owner: int, relation: Relation | None = None) -> None:
    relation = relation or detail_relation(s, p)
    s.link(owner, p.head, p.head, relation)
    s.describe(owner, p.head, p.words, relation)


@rules.add(
    _DETAIL,
    when=lambda s, p: _ON_A_GARMENT.match(s.shape, p.end),
    last=True,
    reads={"a top and a logo on his pants": "leg_pattern=picture torso_pattern=-"},
)
def detail_on_a_garment(s: Sentence, p: Phrase) -> None:
    s.recent.anchor = _ON_A_GARMENT.match(s.shape, p.end).end() - 1  # type: ignore[union-attr]
    _belongs(s, p, s.recent.anchor)


@rules.add(
    "{not with} " + _DETAIL + " {chest}", last=True, reads={"pants, a logo on the chest": "torso_pattern=picture"}
)
def detail_on_the_chest(s: Sentence, p: Phrase) -> None:
    _belongs(s, p, TOP)


@rules.add(
    _DETAIL,
    when=lambda s, p: s.clause.mode is Mode.PREDICATE and s.clause.topic[-1] >= 0,
    last=True,
    reads={"her top is red striped": "torso_color=red torso_pattern=stripe"},
)
def detail_as_a_predicate(s: Sentence, p: Phrase) -> None:
    _belongs(s, p, s.clause.topic[-1], s.clause.topic_relation)


@rules.add(
    _DETAIL,
    when=lambda s, p: (
        s.recent.it >= 0 and (p.determiner == LETTER["their"] or (p.after == LETTER["place"] and s.recent.anchor < 0))
    ),
    last=True,
    reads={"A top. Its stripes are red.": "torso_pattern=stripe", "A top. A logo on it.": "torso_pattern=picture"},
)
def detail_of_it(s: Sentence, p: Phrase) -> None:
    s.recent.anchor = s.recent.it
    _belongs(s, p, s.recent.it)


@rules.add(
    "{not wearing wears} " + _DETAIL,
    when=lambda s, p: s.recent.anchor >= 0 and not (p.before == LETTER["comma"] and p.after == LETTER["with"]),
    last=True,
    reads={"a blue top with white stripes": "torso_color2=white torso_pattern=stripe"},
)
def detail_of_the_last_garment(s: Sentence, p: Phrase) -> None:
    _belongs(s, p, s.recent.anchor)


@rules.add(_DETAIL, reads={"wearing white short sleeves": "torso_color=white torso_type=short_sleeve"})
def detail_by_itself(s: Sentence, p: Phrase) -> None:
    s.recent.anchor = p.head
    s.name(p.head)
    s.modify(p.head, p.head, p.words)
