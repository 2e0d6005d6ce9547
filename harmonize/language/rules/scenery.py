"""Objects and unknown words. They take their modifiers with them, so that those go nowhere else."""

from harmonize.language.classes import LETTER
from harmonize.language.links import NOTHING, Relation
from harmonize.language.phrases import Phrase
from harmonize.language.rule import Rules
from harmonize.language.rules.people import is_beside_the_person
from harmonize.language.sentence import Mode, Sentence

rules = Rules("Objects and unknown words")

_OBJECT = "[... {object scene unknown}]"


@rules.add(
    "[... {scene}]",
    when=lambda s, p: p.start <= s.clause.start + 1 and (s.cast.has_person or p.after == LETTER["colon"]),
    reads={"A man. The background has red coats.": "torso_color=-"},
)
def sentence_about_the_scene(s: Sentence, p: Phrase) -> None:
    s.other = True


@rules.add(
    "{boundary} [{indefinite} {not colour}* {object unknown}] {with wearing}",
    when=lambda s, p: s.cast.has_person,
    reads={"A man walks. A snowman with a hat stands there.": "hat=-"},
)
def sentence_about_something_else(s: Sentence, p: Phrase) -> None:
    s.other = True


@rules.add(
    "{boundary} [{determiner} {not colour}* {unknown}]",
    when=lambda s, p: s.cast.has_person and is_beside_the_person(s, p),
    reads={"A girl walks. The zzz next to her has a bag.": "luggage=-"},
)
def unknown_neighbour(s: Sentence, p: Phrase) -> None:
    s.other = True


@rules.add(
    "[{unknown}] {indefinite definite possessive}",
    when=lambda s, p: (
        s.clause.mode is Mode.PREDICATE or (s.clause.mode is Mode.SCENERY and p.after == LETTER["definite"])
    ),
    reads={"an adult is scolding a child": "age=-", "At first glance the coat is red": "torso_color=red"},
)
def unknown_word_ends_its_verb(s: Sentence, p: Phrase) -> None:
    s.clause.mode = Mode.WORN


@rules.add("[{unknown}] {not is colon}", last=True, reads={"a top zzz with red stripes": "torso_color2=red"})
def lone_unknown_word_is_skipped(s: Sentence, p: Phrase) -> None:
    pass


@rules.add(
    "[{not determiner} ... {unknown}]",
    when=lambda s, p: p.words and s.clause.mode is Mode.PREDICATE,
    reads={"her top is white zzz": "torso_color=white"},
)
def unknown_adjective_in_a_predicate(s: Sentence, p: Phrase) -> Phrase:
    return p.without_head()


@rules.add(
    "{boundary comma human} [{not determiner} ... {unknown}] {not colon}",
    when=lambda s, p: p.words,
    reads={"a man, tall zzz": "height=tall"},
)
def unknown_adjective_in_a_list(s: Sentence, p: Phrase) -> Phrase:
    return p.without_colours().without_head()


@rules.add(
    "{with has} " + _OBJECT + " {place chest}",
    when=lambda s, p: s.recent.anchor >= 0 and s.clause.negation is None,
    decides="belonging",
    reads={"a top with a red lion on it": "torso_color2=red"},
)
def object_on_a_garment(s: Sentence, p: Phrase) -> None:
    s.describe(s.recent.anchor, s.recent.anchor, p.words, Relation.TRAILING_DETAIL)


@rules.add(
    "{not preposition layer in} " + _OBJECT,
    decides="belonging",
    reads={"a top and a kite with red stripes": "torso_pattern=-", "A top and a kite. It is red.": "torso_color=-"},
)
def object_takes_what_follows(s: Sentence, p: Phrase) -> None:
    s.recent.anchor = s.recent.thing = NOTHING
    if p.determiner == LETTER["indefinite"]:
        s.recent.it = NOTHING


@rules.add(_OBJECT, reads={"a coat near the wall which is red": "torso_color=-"})
def object_becomes_the_topic(s: Sentence, p: Phrase) -> None:
    s.clause.topic, s.clause.is_held, s.recent.phrase = (NOTHING,), False, p


@rules.add(
    _OBJECT + " {and}",
    when=lambda s, p: s.clause.mode is Mode.CARRIED,
    last=True,
    reads={"holding a cup and coat": "torso_type=-"},
)
def list_of_carried_objects(s: Sentence, p: Phrase) -> None:
    pass


@rules.add(
    _OBJECT + " {preposition}",
    when=lambda s, p: s.clause.mode is Mode.SCENERY,
    last=True,
    reads={"near a box of red hats": "hat=-"},
)
def chain_of_scenery(s: Sentence, p: Phrase) -> None:
    pass


@rules.add(_OBJECT, reads={"a man near a wall, red coat": "torso_color=red"})
def object_ends_its_verb(s: Sentence, p: Phrase) -> None:
    s.clause.mode = Mode.WORN
