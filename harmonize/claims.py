"""Claims: what descriptions and labels both become. From here on nothing knows which it was."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
NO_SPAN = -1


class Claims(NamedTuple):
    """One entry for each attribute that a row gives, ordered by row."""

    row: Ints
    attribute: Ints  # its position in the scheme
    mask: Ints
    start: Ints
    end: Ints
    rule: Ints  # its position in `rules`
    rules: Sequence[str]

    def masks(self, rows: int, attributes: int) -> Ints:
        """The value sets as an (attributes, rows) matrix, 0 where nothing is said."""
        matrix = np.zeros((attributes, rows), np.int64)
        matrix[self.attribute, self.row] = self.mask
        return matrix

    def at_rows(self, rows: Sequence[int]) -> "Claims":
        """The same claims, where row n was `rows[n]` of a larger batch."""
        return self._replace(row=np.array(rows, np.int64)[self.row])

    def where(self, chosen: NDArray[np.bool_]) -> "Claims":
        return Claims._make([*(column[chosen] for column in self[:6]), self.rules])

    @staticmethod
    def join(several: Sequence["Claims"]) -> "Claims":
        if len(several) == 1:
            return several[0]
        # Each name once: Arrow writes stray bytes into a file whose dictionary repeats a value.
        rules = list(dict.fromkeys(rule for claims in several for rule in claims.rules))
        columns, number = [np.zeros((6, 0), np.int64)], {rule: at for at, rule in enumerate(rules)}
        for claims in several:
            renumbered = np.array([number[rule] for rule in claims.rules], np.int64)
            columns.append(np.stack([*claims[:5], renumbered[claims.rule]]))
        joined = np.concatenate(columns, axis=1)
        row, attribute, mask, start, end, rule = joined[:, np.lexsort((joined[1], joined[0]))]
        return Claims(row, attribute, mask, start, end, rule, rules)


def codes(masks: Ints) -> NDArray[np.int8]:
    """The code where a set holds exactly one value, else -1."""
    below = masks - 1
    single = (masks & below == 0) & (masks != 0)
    return np.where(single, np.bitwise_count(below).astype(np.int8), np.int8(-1))


def spread(starts: Ints, counts: Ints) -> Ints:
    """The indices start, start + 1, ... for each start and its count, joined."""
    before = np.cumsum(counts) - counts
    return np.repeat(starts - before, counts) + np.arange(counts.sum())
