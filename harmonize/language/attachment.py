"""One pass over a sentence that links each modifier to its noun, and each noun to its wearer.

It sees word classes alone, never words, so its result holds for every sentence of the same shape.
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from harmonize.claims import Ints
from harmonize.language.cast import Cast
from harmonize.language.classes import LETTER, classes
from harmonize.language.links import Link
from harmonize.language.patterns import pattern
from harmonize.language.phrases import STOP, Phrase, phrase_at
from harmonize.language.rule import Rule
from harmonize.language.sentence import Sentence

Watch = Callable[[Phrase, Rule], None]  # is told of each rule that runs
END, SOFT_STOP = LETTER["end"], LETTER["soft_stop"]
_BEFORE_A_REFERENCE = pattern("{stop} (?= {not stop end it they their place}* {it they their place} )")
# A sentence's last words change nothing if they are all of these, beyond the few that rules look ahead to.
_UNTELLING = "".join(
    classes(
        "finite_verb participle unknown object preposition scenery definite indefinite in with join break relative "
        "layer apostrophe_s boundary scene"
    )
)
_LOOKS_AHEAD = 3
_NOBODY = Cast()


def sentences(shape: str) -> Iterator[tuple[int, str, bool]]:
    """Each sentence between two stops, where the first of those stands, and whether it ends its description.

    One that refers back, by "it" or "they", is read together with the one before.
    """
    joined, at = _BEFORE_A_REFERENCE.sub(SOFT_STOP, shape).replace(STOP + END, SOFT_STOP + END), -1
    for sentence in joined.replace(END, END + STOP).split(STOP):
        is_last = sentence.endswith(END)
        telling = sentence[: len(sentence.rstrip(_UNTELLING)) + _LOOKS_AHEAD].rstrip(SOFT_STOP + END)
        yield at, f"{STOP}{telling}{STOP}", is_last
        at += len(sentence) + (not is_last)


class Attachment:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self._fitting = lru_cache(1 << 16)(lambda context: [rule for rule in rules if rule.fits(context)])
        # Sentences differ far more in their words than in their shapes.
        self._packed_links = lru_cache(1 << 17)(self._pack)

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
        packed, starts, cast, fields = [], [], _NOBODY, len(Link._fields)
        for start, sentence, is_last in sentences(shape):
            links, cast = self._packed_links(sentence, cast)
            cast = _NOBODY if is_last else cast
            packed.append(links)
            starts.append(start)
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
