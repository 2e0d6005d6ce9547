"""One pass over a sentence that links each modifier to its noun, and each noun to its wearer.

It sees word classes alone, never words, so its result holds for every sentence of the same shape.
"""

from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from harmonize.claims import Ints
from harmonize.language.cast import Cast
from harmonize.language.links import Link
from harmonize.language.phrases import Phrase, phrase_at
from harmonize.language.rule import Rule
from harmonize.language.segments import segments, telling_part
from harmonize.language.sentence import Sentence

Watch = Callable[[Phrase, Rule], None]  # is told of each rule that runs
_NOBODY = Cast()


class Attachment:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._matching = lru_cache(1 << 16)(self._match)
        self._fitting = lru_cache(1 << 16)(self._fit)
        # Sentences differ far more in their words than in their shapes.
        by_telling_part = lru_cache(1 << 16)(self._pack)
        self._packed_links = lru_cache(1 << 17)(lambda segment, cast: by_telling_part(telling_part(segment), cast))

    def _match(self, part: int, shape: str) -> frozenset[int]:
        return frozenset(number for number, rule in enumerate(self._rules) if rule.parts[part].fullmatch(shape))

    def _fit(self, context: str) -> list[Rule]:
        before, phrase, after = map(self._matching, range(3), (context[0], context[1:-1], context[-1]))
        return [self._rules[number] for number in sorted(before & phrase & after)]

    def _apply(self, s: Sentence, phrase: Phrase, watch: Watch | None) -> int:
        settled: object = None
        for rule in self._fitting(phrase.context):
            if settled not in rule.scopes and (rule.when is None or rule.when(s, phrase)):
                if watch:
                    watch(phrase, rule)
                if instead := rule.then(s, phrase):
                    return self._apply(s, instead, watch)
                settled = rule.settles
        return phrase.end

    def read(self, shape: str, cast: Cast, watch: Watch | None = None) -> tuple[list[int], Cast]:
        """The links of one sentence, and who is known after it."""
        s, at, end = Sentence(shape, cast), 1, len(shape) - 1
        while at < end:
            at = self._apply(s, phrase_at(shape, at), watch)
        return s.links(), Cast(*s.cast[:-1], s.speaks_of_other)

    def _pack(self, shape: str, cast: Cast) -> tuple[bytes, Cast]:
        links, cast = self.read(shape, cast)
        return array("h", links).tobytes(), cast

    def __call__(self, shape: str) -> Ints:
        """The links of a batch as the columns of `Link`, with positions counted over the batch."""
        packed, cast, fields = [], _NOBODY, len(Link._fields)
        starts, shapes, opens = segments(shape)
        for segment, is_first in zip(shapes, opens, strict=True):
            links, cast = self._packed_links(segment, _NOBODY if is_first else cast)
            packed.append(links)
        columns = np.frombuffer(b"".join(packed), np.int16).reshape(-1, fields).T.astype(np.int64, order="C")
        counts = np.fromiter(map(len, packed), np.int64, len(packed)) // (fields * np.int16().itemsize)
        offset = np.repeat(starts, counts)
        for name, column in zip(Link._fields, columns, strict=True):
            if name != "relation":
                column += offset * (column >= 0)
        # First come first, but what is said of a noun goes before what the noun implies.
        owner, head, first = columns[:3]
        place = np.where(owner >= 0, owner, first)
        return columns[:, np.lexsort((first == head, head, first == owner, place))]
