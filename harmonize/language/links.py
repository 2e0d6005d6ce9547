"""What the grammar finds: which word says something of which noun, and in what relation."""

from enum import IntEnum
from typing import NamedTuple

# Stand-ins for a noun that the sentence does not name, and the things that they mean.
PERSON, OUTFIT, TOP, NOTHING = -1, -2, -3, -4
UNNAMED = {PERSON: "person", OUTFIT: "outfit", TOP: "top"}


class Relation(IntEnum):
    """How a word stands to its noun. A claim gives it as its `rule`."""

    NOUN = 0  # jeans
    PRONOUN = 1  # she
    ADJECTIVE_NOUN = 2  # blue jeans
    COORDINATION = 3  # black and white shirt
    ALTERNATIVES = 4  # black or grey
    SHARED_ADJECTIVE = 5  # black pants and shoes
    PREDICATE = 6  # her shirt is red
    REFERENCE = 7  # it is red
    LIST = 8  # top: purple
    TRAILING_DETAIL = 9  # with white stripes
    PATTERN_COLOURS = 10  # a top with a green and white pattern
    AFTER_NOUN = 11  # shorts to the knee
    DRESSED_IN = 12  # dressed in black
    NEGATION = 13  # no hat
    AGE_IN_YEARS = 14  # 30 to 35 years old
    MATCHING = 15  # and matching pants
    VERB = 16  # riding a bicycle


class Link(NamedTuple):
    """Token positions in a sentence. In "shirt with white stripes", `white` has head `stripes` and owner `shirt`."""

    owner: int
    head: int
    first: int
    last: int
    relation: int
    beneath: int = NOTHING  # the garment that the owner is said to be under
