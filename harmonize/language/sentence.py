"""What a reader keeps in mind while going through one sentence, and the links found so far."""

from dataclasses import dataclass, field
from typing import NamedTuple

from harmonize.language.cast import GENDER_OF, Cast
from harmonize.language.classes import LETTER
from harmonize.language.links import NOTHING, PERSON, Relation
from harmonize.language.phrases import COLOUR, DESCRIBING, NO_HEAD, Modifier, Phrase

THE_PERSON = (PERSON,)
NEAR = 4  # words
_ATTRIBUTIVE_BODY = LETTER["attributive_body"]
_NO_PHRASE = Phrase(-9, -9, "", NOTHING, NO_HEAD, (), (), "", "", "")


class Mode:
    """What the last verb or preposition makes of the next noun. An Enum's members take much longer to look up."""

    SUBJECT, WORN, CARRIED, SCENERY, PREDICATE = "subject", "worn", "carried", "scenery", "predicate"


class Subject(NamedTuple):
    nouns: tuple[int, ...]
    other: bool  # it is someone else, or theirs


@dataclass(slots=True)
class Clause:
    """How the next words are to be taken."""

    start: int
    subject: Subject  # of the last verb
    waiting: Subject | None = None  # a subject whose verb is still to come
    mode: str = Mode.SUBJECT
    negation: int | None = None  # where the one in force stands
    is_held: bool = False  # "Over her arm is ..."
    topic: tuple[int, ...] = THE_PERSON  # what a predicate would describe
    topic_relation: Relation = Relation.PREDICATE


@dataclass(slots=True)
class Recent:
    """The nouns that the next words may refer to."""

    phrase: Phrase = _NO_PHRASE  # the last one with a noun
    thing: int = NOTHING  # the last garment, bag, body part or detail
    anchor: int = NOTHING  # what a detail would belong to
    it: int = NOTHING
    they: int = NOTHING
    heading: Subject | None = None  # the key above a list


@dataclass(slots=True)
class Found:
    links: list[tuple[int, int, int, int, Relation]] = field(default_factory=list)  # the first fields of `Link`
    ignored: set[int] = field(default_factory=set)  # nouns that the described person does not wear or have
    asked: frozenset[int] = frozenset()  # keys that no value has confirmed
    garments: list[int] = field(default_factory=list)
    beneath: dict[int, int] = field(default_factory=dict)  # garment -> the garment over it
    colours: dict[int, tuple[Modifier, ...]] = field(default_factory=dict)  # by noun, for others to copy


class Sentence:
    __slots__ = ("cast", "clause", "found", "other", "recent", "shape")

    def __init__(self, shape: str, cast: Cast) -> None:
        self.shape, self.cast = shape, cast
        self.other = cast.other_spoke_last  # the present words are about someone else
        self.clause, self.recent, self.found = Clause(1, Subject(THE_PERSON, self.other)), Recent(), Found()

    def since_noun(self, position: int) -> str | None:
        """The shape between the last noun and here, unless that is far or there is none."""
        end = self.recent.phrase.end
        return self.shape[end:position] if 0 <= end >= position - NEAR else None

    def link(self, owner: int, head: int, word: int, relation: Relation, last: int = 0) -> None:
        """`word`, up to `last`, says something of `head`, which is `owner` or a part of it."""
        if not self.other:
            self.found.links.append((owner, head, word, last or word, relation))

    def name(self, noun: int, relation: Relation = Relation.NOUN) -> None:
        """What a noun says by itself."""
        self.link(noun, noun, noun, relation)

    def describe(self, owner: int, head: int, words: tuple[Modifier, ...], relation: Relation) -> None:
        """Link each modifier to the next noun of its phrase, and all of them to `owner`."""
        for word in words:
            noun = head if word.noun is None else word.noun
            self.link(owner, noun if word.kind in DESCRIBING else word.first, word.first, relation, word.last)

    def modify(self, owner: int, head: int, words: tuple[Modifier, ...]) -> None:
        """As `describe`, for the words that stand before their noun."""
        for word in words:
            noun = head if word.noun is None else word.noun
            if word.kind not in DESCRIBING:
                self.link(owner, word.first, word.first, Relation.NOUN)
            elif word.set_off and self.shape[noun] == _ATTRIBUTIVE_BODY:
                if word.kind != COLOUR:  # "a short, dark-haired man" is short; "a black, ..." says nothing
                    self.link(noun, owner, word.first, Relation.ADJECTIVE_NOUN, word.last)
            elif word.last > word.first:
                self.link(owner, noun, word.first, Relation.ALTERNATIVES, word.last)
            else:
                self.link(owner, noun, word.first, Relation.COORDINATION if word.joined else Relation.ADJECTIVE_NOUN)

    def give_colours(self, noun: int, colours: tuple[Modifier, ...], relation: Relation) -> None:
        """Those of another noun."""
        self.found.colours[noun] = colours
        for word in colours:
            self.link(noun, noun, word.first, relation, word.last)

    def begin(self, at: int) -> None:
        """A further sentence, which may refer to this one."""
        self.other, recent = self.speaks_of_other, self.recent
        self.clause = Clause(at, Subject(THE_PERSON, self.other))
        self.recent = Recent(it=recent.it, they=recent.they, heading=recent.heading)

    @property
    def speaks_of_other(self) -> bool:
        """The next sentence goes on about another person, unless it says otherwise."""
        return self.clause.subject.other and bool(self.cast.others)

    def pronoun(self, at: int) -> None:
        gender = GENDER_OF[self.shape[at]]
        if not self.other and not self.cast.means_other(gender, talking_of_other=False):
            self.name(at, Relation.PRONOUN)
            self.cast = self.cast.with_pronoun(gender)

    def links(self) -> list[int]:
        """The fields of each `Link` that counts, in one flat list."""
        ignored, asked, beneath, flat = self.found.ignored, self.found.asked, self.found.beneath, list[int]()
        for link in self.found.links:
            owner, head, word, _, relation = link
            if not (owner in ignored or head in ignored or word in asked) or relation is Relation.NEGATION:
                flat += link
                flat.append(beneath.get(owner, NOTHING))
        return flat
