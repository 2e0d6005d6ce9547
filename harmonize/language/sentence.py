"""What a reader keeps in mind while going through one sentence, and the links found so far."""

from enum import Enum, auto
from typing import NamedTuple

from harmonize.language.links import NOTHING, PERSON, Link, Rule
from harmonize.language.people import Cast
from harmonize.language.phrases import Modifier, Phrase


class Mode(Enum):
    """What the last verb or preposition makes of the next noun."""

    SUBJECT = auto()
    WORN = auto()
    CARRIED = auto()
    SCENERY = auto()
    PREDICATE = auto()


class Subject(NamedTuple):
    nouns: tuple[int, ...]
    other: bool  # it is someone else, or theirs


_NO_PHRASE = Phrase(
    start=-9, end=-9, determiner="", head=NOTHING, letter="", words=(), colours=(), before=".", after="."
)
_link = tuple.__new__  # a third of the cost of calling Link


class Sentence:
    def __init__(self, shape: str, cast: Cast) -> None:
        self.shape, self.cast = shape, cast
        self.links: list[Link] = []
        self.ignored: set[int] = set()  # nouns that the described person does not wear or have
        self.beneath: dict[int, int] = {}  # garment -> the garment over it
        self.garments: list[int] = []
        self.singular = self.plural = NOTHING  # what "it" and "they" stand for
        self.other = cast.other_spoke_last  # the present words are about someone else
        self.begin(0)

    def begin(self, at: int) -> None:
        self.start, self.mode = at, Mode.SUBJECT
        self.negated: int | None = None  # where the negation in force stands
        self.held = False  # "Over her arm is ..."
        self.subject = Subject((PERSON,), self.other)  # of the last verb
        self.waiting: Subject | None = None  # a subject whose verb is still to come
        self.topic: tuple[int, ...] = (PERSON,)  # what a predicate describes
        self.topic_rule = Rule.PREDICATE
        self.last = _NO_PHRASE  # the last phrase with a noun
        self.shared: tuple[Modifier, ...] = ()  # colours passed along a list of garments
        self.predicate: tuple[Modifier, ...] = ()  # the colours of the last one
        self.thing = NOTHING  # the last garment, bag, body part or detail
        self.anchor = NOTHING  # what a detail would belong to

    def at(self, position: int) -> str:
        return self.shape[position] if 0 <= position < len(self.shape) else "."

    def since_noun(self, position: int) -> str:
        """The shape between the last noun and here, or a dash where that is far or there is none."""
        return self.shape[self.last.end : position] if 0 <= self.last.end >= position - 4 else "-"

    def link(self, owner: int, head: int, word: int, rule: Rule, last: int = 0) -> None:
        if not self.other:
            self.links.append(_link(Link, (owner, head, word, last or word, rule, NOTHING)))

    def attach(self, owner: int, head: int, words: tuple[Modifier, ...], rule: Rule) -> None:
        """Link each modifier to the next noun of its phrase, and all of them to `owner`."""
        for word in words:
            noun = head if word.noun is None else word.noun
            if word.letter not in "CJZ":
                self.link(owner, word.first, word.first, Rule.NOUN if rule is Rule.ADJECTIVE_NOUN else rule)
            elif rule is not Rule.ADJECTIVE_NOUN:
                self.link(owner, noun, word.first, rule, word.last)
            elif word.set_off and self.shape[noun] == "h":
                if word.letter != "C":  # "a short, dark-haired man" is short; "a black, ..." says nothing
                    self.link(noun, owner, word.first, rule, word.last)
            else:
                how = Rule.ALTERNATIVES if word.last > word.first else Rule.COORDINATION if word.joined else rule
                self.link(owner, noun, word.first, how, word.last)

    def pronoun(self, at: int) -> None:
        if not self.other and not self.cast.means_other(self.shape[at], talking_of_other=False):
            self.link(at, at, at, Rule.PRONOUN)
            self.cast = self.cast.with_pronoun(self.shape[at])

    def finish(self) -> tuple[list[Link], Cast]:
        ignored, beneath = self.ignored, self.beneath
        links = self.links
        if ignored:
            links = [k for k in links if k.rule is Rule.NEGATION or not (k.owner in ignored or k.head in ignored)]
        if beneath:
            links = [link._replace(beneath=beneath.get(link.owner, NOTHING)) for link in links]
        # First come first, but what is said of a noun goes before what the noun implies.
        links.sort(key=lambda k: (k.owner if k.owner >= 0 else k.first, k.first == k.owner, k.head, k.first == k.head))
        return links, Cast(*self.cast[:-1], self.subject.other)
