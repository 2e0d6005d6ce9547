"""The one extractor behind every interface."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from harmonize.claims import Claims
from harmonize.errors import HarmonizeError
from harmonize.garbage import without_collection
from harmonize.language.reader import Reader
from harmonize.language.rule import Rules
from harmonize.language.rules import GRAMMAR
from harmonize.scheme.added_attributes import vocabularies
from harmonize.scheme.deriving import for_tables
from harmonize.scheme.dictionaries import Dictionaries

MAX_DESCRIPTION = 10_000  # characters
AT_A_TIME = 4096  # descriptions, so that their arrays stay in the processor's cache


class Extractor:
    def __init__(self, dictionaries: Dictionaries, grammar: Sequence[Rules] = GRAMMAR) -> None:
        self.dictionaries, self.scheme, self._grammar = dictionaries, dictionaries.scheme, grammar
        self._readers = [
            (Reader(dictionaries, vocabulary, grammar), np.isin(list(self.scheme.whole), names))
            for vocabulary, names in vocabularies(dictionaries)
        ]

    @cached_property
    def with_all_words(self) -> Reader:
        """For those who look at tokens and links, not at claims."""
        if len(self._readers) == 1:
            return self._readers[0][0]
        return Reader(self.dictionaries, self.dictionaries.vocabulary, self._grammar)

    def __call__(self, texts: Sequence[str]) -> Claims:
        return self.read(texts)[0]

    @without_collection()
    def read(self, texts: Sequence[str]) -> tuple[Claims, int]:
        """The claims, and how many of the texts are not in English."""
        if (longest := max(map(len, texts), default=0)) > MAX_DESCRIPTION:
            raise HarmonizeError(f"a description has {longest:,} characters; the limit is {MAX_DESCRIPTION:,}")
        found, foreign = [], 0
        for start in range(0, len(texts) or 1, AT_A_TIME):
            for number, (reader, is_its_own) in enumerate(self._readers):
                claims, unread = reader(texts[start : start + AT_A_TIME])
                found.append(claims._replace(row=claims.row + start).where(is_its_own[claims.attribute]))
                foreign += unread * (number == 0)
        return for_tables(Claims.join(found), self.scheme), foreign
