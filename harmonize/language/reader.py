"""Descriptions read by one vocabulary: tokens -> links -> candidates -> claims."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from harmonize.claims import Claims, Ints, spread
from harmonize.language.attachment import Attachment
from harmonize.language.classes import classes, named_thing
from harmonize.language.copying import with_copied_colours
from harmonize.language.links import NOTHING, UNNAMED, Link, Relation
from harmonize.language.meaning import Candidate, Meanings
from harmonize.language.resolution import Candidates, Resolver
from harmonize.language.rule import Rules
from harmonize.language.screening import Screen
from harmonize.language.tokens import Tokenizer, Tokens
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.vocabulary import Term, Thing, Vocabulary

RULES = [relation.name.lower() for relation in Relation]
_BETWEEN_CHOICES = classes("comma or indefinite")
_attachment = lru_cache(maxsize=1)(Attachment)  # it knows no words, so all dictionaries share what it has learnt


class _Lookup(NamedTuple):
    """All that the meaning of a link depends on."""

    word: int  # a term, or past the terms a choice of them
    owner: int  # a thing
    head: int
    is_the_head: int  # the word is the noun itself, and says what its thing implies
    relation: int


class Reader:
    def __init__(self, dictionaries: Dictionaries, vocabulary: Vocabulary, grammar: Sequence[Rules]) -> None:
        self.scheme = dictionaries.scheme.whole
        self.tokenize = Tokenizer(vocabulary, [recast for subject in grammar for recast in subject.recasts])
        self.attach = _attachment(tuple(rule for subject in grammar for rule in subject.rules))
        self._screen = Screen(self.tokenize, dictionaries.foreign_words)
        self._things = [Thing("", "", (), {"": 1}, {}, {}), *vocabulary.things.values()]
        self._meanings, self._resolve = Meanings(self.scheme, self._things), Resolver(self.scheme)
        number = {thing.name: n for n, thing in enumerate(self._things)}
        named = (named_thing(term, vocabulary) for term in self.tokenize.terms)
        self._thing_of_term = np.array([number[thing.name] if thing else 0 for thing in named])
        # Synonyms say the same, so one of them stands for all.
        first_alike: dict[tuple[int, str], int] = {}
        said = zip(self._thing_of_term.tolist(), (repr(term.senses) for term in self.tokenize.terms), strict=True)
        self._alike = np.array([first_alike.setdefault(key, n) for n, key in enumerate(said)])
        # Negative positions index from the end, so the stand-ins for unnamed nouns go there.
        self._unnamed = np.array([number[UNNAMED.get(at, "")] for at in range(NOTHING, 0)])
        self._covers = np.array([[a.of in thing.covers for a in self.scheme.values()] for thing in self._things])
        self._choices: dict[tuple[int, ...], int] = {}
        self._known: dict[_Lookup, list[Candidate]] = {}

    def _candidates_of(self, link: _Lookup, choices: list[tuple[int, ...]]) -> list[Candidate]:
        if link not in self._known:
            terms, things = self.tokenize.terms, self._things
            numbers = choices[link.word - len(terms)] if link.word >= len(terms) else (link.word,)
            words: list[Term | Thing] = [
                things[self._thing_of_term[n]] if link.is_the_head else terms[n] for n in numbers
            ]
            self._known[link] = self._meanings(things[link.owner], things[link.head], words, Relation(link.relation))
        return self._known[link]

    def _words(self, tokens: Tokens, first: Ints, last: Ints) -> Ints:
        """Each link's term. Alternatives get a number of their own, past those of the terms."""
        word = self._alike[tokens.term[first]]
        for at in np.flatnonzero(last > first).tolist():
            choice = tuple(
                int(tokens.term[n]) for n in range(first[at], last[at] + 1) if tokens.shape[n] not in _BETWEEN_CHOICES
            )
            word[at] = len(self.tokenize.terms) + self._choices.setdefault(choice, len(self._choices))
        return word

    def __call__(self, texts: Sequence[str]) -> tuple[Claims, int]:
        """The claims, and how many of the texts are not in English."""
        tokens = self.tokenize(texts)
        foreign, links = self._screen.foreign(texts, tokens), self.attach(tokens.shape)
        if unread := foreign + self._screen.about_no_person(tokens):
            links = links[:, ~np.isin(tokens.row[links[Link._fields.index("first")]], unread)]
        thing = np.concatenate([self._thing_of_term[tokens.term], self._unnamed])
        owner, head, first, last, rule, beneath = with_copied_colours(links, tokens, thing, self._covers)
        word, choices = self._words(tokens, first, last), list(self._choices)
        sizes = _Lookup(len(self.tokenize.terms) + len(choices), len(self._things), len(self._things), 2, len(Relation))
        key = np.ravel_multi_index((word, thing[owner], thing[head], first == head, rule), sizes)

        # Each distinct link is looked up once.
        keys, which = np.unique(key, return_inverse=True)
        distinct = np.transpose(np.unravel_index(keys, sizes)).tolist()
        found = [self._candidates_of(_Lookup(*fields), choices) for fields in distinct]
        counts = np.fromiter(map(len, found), np.int64, len(found))
        table = np.fromiter(chain.from_iterable(chain.from_iterable(found)), np.int64).reshape(
            -1, len(Candidate._fields)
        )
        link = np.repeat(np.arange(len(key)), counts[which])
        attribute, mask, layer, second_only, stated = table.T[
            :, spread((np.cumsum(counts) - counts)[which], counts[which])
        ]

        covered = self._covers[thing[beneath[link]], attribute].astype(np.int64)
        row = tokens.row[first]
        candidates = Candidates(
            row[link], attribute, mask, layer, second_only, stated, covered, owner[link], thing[owner[link]]
        )
        won, attribute = self._resolve(candidates)

        link = link[won]
        row, head, first, last, rule = row[link], head[link], first[link], last[link], rule[link]
        head = np.where((head < 0) | (rule == Relation.REFERENCE), first, head)
        start = tokens.start[np.minimum(first, head)] - tokens.row_start[row]
        end = tokens.end[np.maximum(last, head)] - tokens.row_start[row]
        return Claims(row, attribute, mask[won], start, end, rule, RULES), len(foreign)
