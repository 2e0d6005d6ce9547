"""The two kinds of rule. Each carries its examples, which run as tests and make the tables of docs/grammar.md."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from harmonize.language.classes import classes
from harmonize.language.patterns import in_context, pattern
from harmonize.language.phrases import Phrase
from harmonize.language.sentence import Sentence

Condition = Callable[[Sentence, Phrase], object]
Action = Callable[[Sentence, Phrase], Phrase | None]  # it may give another phrase, to be read in place of this one
Examples = dict[str, str]  # text -> `attribute=value ...`, with `-` for no value
LOOKS_BACK = 16  # words


@dataclass(eq=False)
class Recast:
    """Before a sentence is read, the words in brackets become another class. As `filler` they are dropped."""

    name: str
    pattern: str
    into: str
    reads: Examples
    sparing: str = "end"  # classes that stay as they are

    @cached_property
    def _compiled(self) -> tuple[re.Pattern[str], re.Pattern[str]]:
        before, words, after = in_context(self.pattern)
        return re.compile(rf"{before}\Z"), re.compile(f"{words}(?={after})")

    def positions(self, shape: str) -> list[int]:
        (before, words), spared = self._compiled, classes(self.sparing)
        spans = (match.span() for match in words.finditer(shape))
        fitting = (span for span in spans if before.search(shape, span[0] - LOOKS_BACK, span[0]))
        return [at for span in fitting for at in range(*span) if shape[at] not in spared]


@dataclass(eq=False)
class Rule:
    """What a phrase does to the reading of its sentence."""

    name: str
    pattern: str
    when: Condition | None
    then: Action
    reads: Examples
    scopes: tuple[object, ...]  # it is skipped once an earlier rule has settled one of these for the phrase
    settles: object

    @cached_property
    def parts(self) -> list[re.Pattern[str]]:
        """For the word before, the phrase's shape, and the word after."""
        return [re.compile("." if part == "(?:)" else part) for part in in_context(self.pattern)]


@dataclass(eq=False)
class Rules:
    """The rules on one subject, in the order in which they are tried."""

    title: str
    recasts: list[Recast] = field(default_factory=list)
    rules: list[Rule] = field(default_factory=list)

    def recast(self, name: str, pattern: str, *, into: str, sparing: str = "end", reads: Examples) -> None:
        self.recasts.append(Recast(name, pattern, into, reads, sparing))

    def add(
        self, pattern: str, *, when: Condition | None = None, decides: str = "", last: bool = False, reads: Examples
    ) -> Callable[[Action], Action]:
        """`pattern` is `before [phrase] after`, with one word at most on either side.

        Of neighbouring rules that decide the same question, only the first that applies is run. After one that is
        `last`, no later rule of this subject is.
        """

        def register(then: Action) -> Action:
            scopes = (self, decides) if decides else (self,)
            self.rules.append(Rule(then.__name__, pattern, when, then, reads, scopes, self if last else decides))
            return then

        return register


def ahead(text: str) -> Condition:
    """The words after the phrase begin with this pattern."""
    match = pattern(text).match
    return lambda s, p: match(s.shape, p.end)


def since_noun(text: str) -> Condition:
    """The last noun is near, and this pattern lies between it and the phrase."""
    match = pattern(text).fullmatch
    return lambda s, p: (between := s.since_noun(p.start)) is not None and match(between)
