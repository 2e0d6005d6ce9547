"""Word classes. The grammar sees only these, so a sentence has a *shape*: one letter for each word.

The letters are assigned here, and all other code uses the names.
"""

from functools import cache
from typing import get_args

from harmonize.errors import HarmonizeError
from harmonize.scheme.entries import Cue
from harmonize.scheme.values import did_you_mean
from harmonize.scheme.vocabulary import Term, Thing, Vocabulary

COLOUR = "colour"  # the value set whose words are colours
GENDER = "gender"  # the attribute by which nouns and pronouns agree

# Each cue of the dictionaries is a class too.
CLASSES = {
    "garment": "shirt",
    "plural_garment": "pants",
    "attributive_garment": "dress, which may modify another noun",
    "bag": "backpack",
    "body": "hair",
    "attributive_body": "haired",
    "detail": "stripes",
    "attributive_detail": "striped",
    "man": "man, boy",
    "woman": "woman, girl",
    "person": "pedestrian",
    "stranger": "friend, who is the described person only if nobody else is",
    "male_stranger": "husband",
    "female_stranger": "mother",
    "crowd": "people, who are never the described person",
    "male_initial": "M, in a report",
    "female_initial": "F",
    "heading": "upper body, which names a garment only before a colon or after a colour",
    "he": "he, him",
    "she": "she",
    "his": "his",
    "her": "her",
    "colour": "red",
    "adjective": "tall, baggy",
    "adjective_or_garment": "short",
    "trailer": "to the knee, which follows its noun",
    "unknown": "a word that no dictionary lists",
    "no_head": "stands for the noun of a phrase that has none",
    "comma": ", ; ( ) /",
    "colon": ": =",
    "question": "?",
    "bullet": "the start of an item in a list",
    "stop": ". !",
    "soft_stop": "a stop between two sentences that are read together",
    "end": "the end of a description",
}
GROUPS = {
    "clothing": "garment plural_garment attributive_garment heading",
    "wearable": "clothing bag",
    "any_detail": "detail attributive_detail",
    "any_body": "body attributive_body",
    "thing": "wearable any_body any_detail",
    "human": "man woman person",
    "any_stranger": "stranger male_stranger female_stranger",
    "anybody": "human any_stranger crowd",
    "noun": "thing anybody object scene unknown",
    "he_or_she": "he she",
    "possessive": "his her",
    "determiner": "indefinite definite possessive their",
    "finite_verb": "is wears has carries",
    "participle": "wearing carrying action",
    "any_number": "number small_number",
    "layer": "under over",
    "join": "comma and",
    "boundary": "stop soft_stop bullet end",
}
MARKS = {".": "stop", ",": "comma", ":": "colon", "&": "and", "/": "comma", "?": "question", "*": "bullet", "$": "end"}

# Past ASCII, so that no letter means anything in a regular expression.
LETTER = {name: chr(128 + number) for number, name in enumerate([*CLASSES, *get_args(Cue)])}
NAME = {letter: name for name, letter in LETTER.items()}

# By kind of thing: the classes of its `words`, `plural` and `attributive`.
_NOUNS = {
    "garment": {"words": "garment", "plural": "plural_garment", "attributive": "attributive_garment"},
    "body": {"attributive": "attributive_body"},
    "detail": {"attributive": "attributive_detail"},
}
# By kind of thing: the classes for no gender, male and female, which are the bit sets 0, 1 and 2.
_PEOPLE = {
    "person": ("person", "man", "woman"),
    "initial": ("unknown", "male_initial", "female_initial"),
    "stranger": ("stranger", "male_stranger", "female_stranger"),
    "pronoun": ("they", "he", "she"),
    "possessive": ("their", "his", "her"),
}
_OPENS_A_TRAILER = {"preposition", "scenery", "in", "under", "over", "definite"}


@cache
def classes(names: str) -> frozenset[str]:
    """The letters of these classes and groups; after `not`, of all the others."""
    first, _, rest = names.partition(" ")
    if first == "not":
        return frozenset(NAME) - classes(rest)
    if first not in LETTER and first not in GROUPS:
        raise HarmonizeError(f"'{first}' is no word class; {did_you_mean(first, [*LETTER, *GROUPS])}")
    own = classes(GROUPS[first]) if first in GROUPS else frozenset(LETTER[first])
    return own | classes(rest) if rest else own


def _words(term: Term, vocabulary: Vocabulary) -> list[Term]:
    return [vocabulary.terms[word] for word in term.text.split() if word in vocabulary.terms]


def word_class(term: Term, vocabulary: Vocabulary) -> str:
    if settled_in_context := term.traits & {"age_word", "reports"}:
        return min(settled_in_context)
    if thing := term.thing:
        if term.form == "plural" and thing.kind == "stranger":
            return "crowd"
        if by_gender := _PEOPLE.get("initial" if (thing.kind, term.form) == ("person", "headings") else thing.kind):
            return dict(enumerate(by_gender)).get(thing.implies.get(GENDER, 0), by_gender[0])
        if term.form == "headings":
            return "heading"
        if term.senses and thing.kind == "garment":
            return "adjective_or_garment"
        return _NOUNS.get(thing.kind, {}).get(term.form or "", thing.kind)
    if term.cue == "modifier" and not term.senses:
        return "adjective"
    if term.cue and term.cue != "modifier":
        return term.cue
    if "colour_like" in term.traits or COLOUR in term.senses.get("", ()):
        return "colour"
    if " " in term.text and (
        named_thing(term, vocabulary) or any(word.cue in _OPENS_A_TRAILER for word in _words(term, vocabulary))
    ):
        return "trailer"
    return "adjective"


def named_thing(term: Term, vocabulary: Vocabulary) -> Thing | None:
    """A noun's thing, or the possessive inside a phrase: "over her arm" still says "her"."""
    if term.thing or " " not in term.text:
        return term.thing
    things = (word.thing for word in _words(term, vocabulary))
    return next((thing for thing in things if thing and thing.kind == "possessive"), None)
