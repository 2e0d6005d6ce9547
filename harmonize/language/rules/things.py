"""Garments, bags and body parts: what they say, and whether they are the person's."""

from harmonize.language.classes import LETTER, classes
from harmonize.language.links import PERSON, Relation
from harmonize.language.patterns import pattern
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules, ahead, since_noun
from harmonize.language.sentence import Mode, Sentence

rules = Rules("Garments, bags and the body")

_CLOTHING, _PLURAL, _ADJECTIVE = classes("clothing"), LETTER["plural_garment"], LETTER["adjective"]
_ITEM = "[... {wearable body}]"
_OR_A_GARMENT = pattern("{or} {indefinite}? {clothing} (?! {clothing})")
and_a_garment = ahead("{comma}? {and} {clothing}")
_after_and, _after_a_comma = since_noun("{comma}? {and}"), since_noun("{comma}")


@rules.add("[... {thing}]", when=lambda s, p: s.clause.mode is Mode.SCENERY, reads={"next to a red bag": "luggage=-"})
def thing_in_the_scene(s: Sentence, p: Phrase) -> None:
    s.found.ignored.add(p.head)


@rules.add(
    "[... {clothing any_detail}]",
    when=lambda s, p: (
        s.clause.is_held
        or (s.clause.mode is Mode.CARRIED and (p.before not in classes("join") or p.kind == LETTER["garment"]))
    ),
    reads={"holding a red coat": "torso_color=-", "holding a cup and blue jeans": "leg_color=blue"},
)
def carried_clothes(s: Sentence, p: Phrase) -> None:
    s.found.ignored.add(p.head)


@rules.add(
    "[... {clothing}] {or}",
    when=lambda s, p: s.clause.negation is None and _OR_A_GARMENT.match(s.shape, p.end),
    decides="noun",
    reads={"a skirt or shorts": "leg_type=skirt|long_shorts|short_shorts"},
)
def one_garment_or_another(s: Sentence, p: Phrase) -> None:
    other = _OR_A_GARMENT.match(s.shape, p.end).end() - 1  # type: ignore[union-attr]
    s.found.ignored.add(other)
    s.link(p.head, p.head, p.head, Relation.ALTERNATIVES, other)


@rules.add(_ITEM, decides="noun", reads={"jeans": "leg_type=long_pants"})
def noun(s: Sentence, p: Phrase) -> None:
    s.name(p.head)


@rules.add(
    "{boundary comma is apostrophe_s unknown} [(?! {determiner}) ... {adjective} ... {comma} ... {wearable body}]",
    when=lambda s, p: s.recent.thing < 0,
    decides="modifiers",
    reads={"tall, slim, red coat": "height=tall build=slim torso_color=red"},
)
def first_words_may_be_about_the_person(s: Sentence, p: Phrase) -> None:
    aside = tuple(word for word in p.words if word.set_off and word.kind == _ADJECTIVE)
    owner, head = (PERSON, p.head) if p.kind == LETTER["body"] else (p.head, PERSON)
    s.describe(owner, head, tuple(word._replace(noun=None) for word in aside), Relation.AFTER_NOUN)
    s.modify(p.head, p.head, tuple(word for word in p.words if word not in aside))


@rules.add(
    "[. ... {wearable body}]", decides="modifiers", reads={"a red and grey top": "torso_color=red torso_color2=grey"}
)
def adjective_noun(s: Sentence, p: Phrase) -> None:
    s.modify(p.head, p.head, p.words)


@rules.add("[... {attributive_body}]", reads={"she is dark haired": "hair_color=dark"})
def body_as_an_adjective(s: Sentence, p: Phrase) -> None:
    s.link(PERSON, p.head, p.head, Relation.NOUN)
    s.modify(PERSON, p.head, p.words)


@rules.add(
    "{likewise} " + _ITEM,
    when=lambda s, p: s.found.colours and not p.colours,
    reads={"her top is red and so are her shoes": "footwear_color=red"},
)
def so_are(s: Sentence, p: Phrase) -> None:
    s.give_colours(p.head, s.found.colours[max(s.found.colours)], Relation.REFERENCE)


def _is_listed_with_a_garment(s: Sentence, p: Phrase) -> object:
    first = s.recent.phrase
    if first.kind not in _CLOTHING or (p.after in classes("is colon") and s.clause.waiting is None):
        return False
    # In "a red shirt and shorts" the article shows that the colour is the shirt's alone.
    if p.kind == _PLURAL and first.kind != _PLURAL and first.determiner == LETTER["indefinite"]:
        return False
    return _after_and(s, p) or (_after_a_comma(s, p) and and_a_garment(s, p))


@rules.add(
    "{join} [{clothing}]",
    when=_is_listed_with_a_garment,
    reads={"brown trousers and shoes": "footwear_color=brown", "a green blouse and shorts": "leg_color=-"},
)
def shared_colour(s: Sentence, p: Phrase) -> None:
    s.give_colours(p.head, s.found.colours.get(s.recent.phrase.head, ()), Relation.SHARED_ADJECTIVE)


@rules.add("[... {wearable any_body}]", reads={"A coat. It is red.": "torso_color=red"})
def remember_the_thing(s: Sentence, p: Phrase) -> None:
    s.recent.anchor = p.head
    if p.kind == _PLURAL:
        s.recent.they = p.head
    elif p.kind != LETTER["attributive_body"]:
        s.recent.it = p.head
    if p.kind in _CLOTHING:
        s.found.garments.append(p.head)
    if p.colours:
        s.found.colours[p.head] = p.colours


@rules.add(
    "{action carrying carries adjective} [{determiner} ... {wearable}]",
    reads={"a man wheeling a bag": "bag_kind=suitcase"},
)
def verb_describes_its_object(s: Sentence, p: Phrase) -> None:
    s.link(p.head, p.head, p.start - 1, Relation.VERB)
