"""Word classes. Each is one letter, so that a sentence's shape is a string and the grammar can be patterns.

    The man wears a red  shirt with white stripes .
    t   M   w     a C    G     T    C     D       .

Nouns       G garment   L plural garment   B bag   H body part   D detail   O other object   x unknown word
            d h A  the attributive forms of G, H and D ("dress", "haired", "striped")
People      M F P  male, female and neutral nouns   X stranger   m f  he, she   u v  his, her
Modifiers   C colour   J adjective   Z a phrase that follows its noun ("to the knee")
            k an adjective or a garment, by its place ("short")
Cues        see CUES
"""

from harmonize.scheme.vocabulary import Term, Thing, Vocabulary

COLOUR = "colour"  # the value set whose words are class C
GENDER = "gender"  # the attribute by which nouns and pronouns agree
UNKNOWN, FILLER, END = "x", "_", "$"

CUES = {
    "indefinite": "a", "definite": "t", "their": "o", "it": "i", "they": "y",
    "wearing": "W", "wears": "w", "in": "I", "with": "T", "has": "e", "carrying": "R", "carries": "r",
    "is": "=", "apostrophe_s": "s", "action": "V", "negation": "N", "scenery": "E", "preposition": "n",
    "under": "<", "over": ">", "who": "U", "relative": "q", "and": "&", "or": "|", "break": "b",
    "carried": "K", "place": "Q", "chest": "Y", "respectively": "z",
    "likewise": "l", "filler": FILLER, "modifier": "J", "object": "O",
}  # fmt: skip
MARKS = {".": ".", ",": ",", ":": ":", "&": "&", "/": ",", END: END}

# By kind: the singular, plural and attributive letters.
_NOUNS = {"garment": "GLd", "bag": "BBB", "body": "HHh", "detail": "DDA", "stranger": "XXX"}
# By kind: the letters for no gender, male and female.
_PEOPLE = {"person": "PMF", "pronoun": "ymf", "possessive": "ouv"}
_FORMS = {"words": 0, "plural": 1, "attributive": 2}
_OPENS_A_PHRASE = {"preposition", "scenery", "in", "under", "over", "definite"}


def _words(term: Term, vocabulary: Vocabulary) -> list[Term]:
    return [vocabulary.terms[word] for word in term.text.split() if word in vocabulary.terms]


def word_class(term: Term, vocabulary: Vocabulary) -> str:
    if thing := term.thing:
        if thing.kind in _PEOPLE:
            return _PEOPLE[thing.kind][{1: 1, 2: 2}.get(thing.implies.get(GENDER, 0), 0)]
        if term.senses and thing.kind == "garment":
            return "k"
        return _NOUNS[thing.kind][_FORMS[term.form or "words"]]
    if term.cue and (term.cue != "modifier" or not term.senses):
        return CUES[term.cue]
    if "colour_like" in term.traits or COLOUR in term.senses.get("", ()):
        return "C"
    if " " in term.text and (
        named_thing(term, vocabulary) or any(w.cue in _OPENS_A_PHRASE for w in _words(term, vocabulary))
    ):
        return "Z"
    return "J"


def named_thing(term: Term, vocabulary: Vocabulary) -> Thing | None:
    """A noun's thing, or the possessive inside a phrase: "over her arm" still says "her"."""
    if term.thing or " " not in term.text:
        return term.thing
    things = (word.thing for word in _words(term, vocabulary))
    return next((thing for thing in things if thing and thing.kind == "possessive"), None)
