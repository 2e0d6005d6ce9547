"""The one extractor behind every interface: tokens -> links -> candidates -> claims."""

import re
from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from harmonize.claims import Claims, Ints, spread
from harmonize.errors import HarmonizeError
from harmonize.garbage import without_collection
from harmonize.language import classes
from harmonize.language.attachment import read_sentence
from harmonize.language.links import NOTHING, UNNAMED, Link, Rule
from harmonize.language.meaning import Candidate, Meanings
from harmonize.language.people import Cast
from harmonize.language.resolution import Candidates, Resolver
from harmonize.language.screening import Screen
from harmonize.language.tokens import Tokenizer, Tokens
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.scheme.vocabulary import Term, Thing

MAX_DESCRIPTION = 10_000  # characters
RULES = [rule.name.lower() for rule in Rule]
_BEFORE_A_REFERENCE = re.compile(r"\.(?=[^.$iyoQ]*[iyoQ])")
_UNTELLING = "=VxOnEtaIT&,bwWerRq<>s;$"
_LINK_BYTES = 2 * len(Link._fields)
_NOBODY = Cast()


@lru_cache(maxsize=1 << 17)
def _parse(shape: str, cast: Cast) -> tuple[bytes, Cast]:
    """A sentence's links, packed. Sentences differ far more in their words than in their shapes."""
    links, cast = read_sentence(shape, cast)
    return array("h", chain.from_iterable(links)).tobytes(), cast


def _links(tokens: Tokens) -> Ints:
    """The links of a batch as the columns of `Link`, with positions counted over the batch."""
    # A sentence with "it" or "they" is read together with the one before.
    shapes = _BEFORE_A_REFERENCE.sub(";", tokens.shape).replace(".$", ";$").replace("$", "$.").split(".")
    packed, starts, at, cast = [], [], 0, _NOBODY
    for shape in shapes:
        ends = shape.endswith("$")
        # Words that follow the last telling one change nothing, beyond the few that the grammar looks ahead to.
        links, cast = _parse(shape[: len(shape.rstrip(_UNTELLING)) + 3].rstrip(";$"), cast)
        cast = _NOBODY if ends else cast
        packed.append(links)
        starts.append(at)
        at += len(shape) + (not ends)
    local = np.frombuffer(b"".join(packed), np.int16).reshape(-1, len(Link._fields)).T.astype(np.int64, order="C")
    offset = np.repeat(starts, np.fromiter(map(len, packed), np.int64, len(packed)) // _LINK_BYTES)
    for name, column in zip(Link._fields, local, strict=True):
        if name != "rule":
            column += offset * (column >= 0)
    return local


class Extractor:
    def __init__(self, dictionaries: Dictionaries) -> None:
        self.dictionaries, self.scheme = dictionaries, dictionaries.scheme
        vocabulary = dictionaries.vocabulary
        self.tokenize = Tokenizer(vocabulary)
        self._screen = Screen(self.tokenize, dictionaries.foreign_words)
        self._things = [Thing("", "", (), {"": 1}, {}, {}), *vocabulary.things.values()]
        self._meanings, self._resolve = Meanings(self.scheme, self._things), Resolver(self.scheme)
        number = {thing.name: n for n, thing in enumerate(self._things)}
        named = (classes.named_thing(term, vocabulary) for term in self.tokenize.terms)
        self._thing_of_term = np.array([number[thing.name] if thing else 0 for thing in named])
        # Synonyms say the same, so one of them stands for all.
        first_alike: dict[tuple[int, str], int] = {}
        said = zip(self._thing_of_term.tolist(), (repr(term.senses) for term in self.tokenize.terms), strict=True)
        self._alike = np.array([first_alike.setdefault(key, n) for n, key in enumerate(said)])
        # Negative positions index from the end, so the stand-ins for unnamed nouns go there.
        self._unnamed = np.array([number[UNNAMED.get(at, "")] for at in range(NOTHING, 0)])
        self._covers = np.array([[a.of in thing.covers for a in self.scheme.values()] for thing in self._things])
        self._choices: dict[tuple[int, ...], int] = {}
        self._known: dict[int, list[Candidate]] = {}

    def _candidates_of(self, key: int, choices: list[tuple[int, ...]]) -> list[Candidate]:
        """Unpack a key as `read` packs it, and look the link up."""
        if key not in self._known:
            rest, rule = divmod(key, len(Rule))
            rest, implied = divmod(rest, 2)
            rest, head = divmod(rest, len(self._things))
            word, owner = divmod(rest, len(self._things))
            terms = self.tokenize.terms
            numbers = choices[word - len(terms)] if word >= len(terms) else (word,)
            words: list[Term | Thing] = [self._things[self._thing_of_term[n]] if implied else terms[n] for n in numbers]
            self._known[key] = self._meanings(self._things[owner], self._things[head], words, Rule(rule))
        return self._known[key]

    def _words(self, tokens: Tokens, first: Ints, last: Ints) -> Ints:
        """Each link's term. Alternatives get a number of their own, past those of the terms."""
        word = self._alike[tokens.term[first]]
        for at in np.flatnonzero(last > first).tolist():
            choice = tuple(int(tokens.term[n]) for n in range(first[at], last[at] + 1) if tokens.shape[n] not in ",|a")
            word[at] = len(self.tokenize.terms) + self._choices.setdefault(choice, len(self._choices))
        return word

    def __call__(self, texts: Sequence[str]) -> Claims:
        return self.read(texts)[0]

    @without_collection()
    def read(self, texts: Sequence[str]) -> tuple[Claims, int]:
        """The claims, and how many of the texts are not in English."""
        if (longest := max(map(len, texts), default=0)) > MAX_DESCRIPTION:
            raise HarmonizeError(f"a description has {longest:,} characters; the limit is {MAX_DESCRIPTION:,}")
        tokens = self.tokenize(texts)
        foreign, links = self._screen.foreign(texts, tokens), _links(tokens)
        if unread := foreign + self._screen.about_no_person(tokens):
            links = links[:, ~np.isin(tokens.row[links[Link._fields.index("first")]], unread)]
        owner, head, first, last, rule, beneath = links
        thing = np.concatenate([self._thing_of_term[tokens.term], self._unnamed])
        things = len(self._things)
        key = (self._words(tokens, first, last) * things + thing[owner]) * things + thing[head]
        key = (key * 2 + (first == head)) * len(Rule) + rule

        # Each distinct link is looked up once.
        keys, which = np.unique(key, return_inverse=True)
        choices = list(self._choices)
        found = [self._candidates_of(key, choices) for key in keys.tolist()]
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
        head = np.where((head < 0) | (rule == Rule.REFERENCE), first, head)
        start = tokens.start[np.minimum(first, head)] - tokens.row_start[row]
        end = tokens.end[np.maximum(last, head)] - tokens.row_start[row]
        return Claims(row, attribute, mask[won], start, end, rule, RULES), len(foreign)
