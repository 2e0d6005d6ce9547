"""From candidates to claims: for each attribute of each description, the best placed candidate wins.

Best placed means: not said to be beneath another garment, then on the outermost layer, then first in the text.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harmonize.claims import Ints
from harmonize.language.classes import COLOUR
from harmonize.scheme.entries import FALLBACK_LAYER, MAX_VALUES
from harmonize.scheme.values import Scheme


class Candidates(NamedTuple):
    """Arrays with one entry a candidate, in the order of the text."""

    row: Ints
    attribute: Ints
    mask: Ints
    layer: Ints
    second_only: Ints
    stated: Ints
    beneath: Ints
    owner: Ints  # which mention of a garment
    thing: Ints  # and what garment that is


def _firsts(group: Ints, among: NDArray[np.bool_]) -> Ints:
    """The first chosen position of each group, where groups are runs."""
    at = np.flatnonzero(among)
    return at[np.diff(group[at], prepend=-1) != 0]


class Resolver:
    def __init__(self, scheme: Scheme) -> None:
        attributes = list(scheme.values())
        seconds = {attribute.second_of: number for number, attribute in enumerate(attributes)}
        self._second = np.array([seconds.get(attribute.name, -1) for attribute in attributes])
        self._by_code = np.array([attribute.prefer_lowest_code for attribute in attributes])
        self._is_colour = np.array([attribute.value_set.name == COLOUR for attribute in attributes])
        self._everything = np.array([attribute.value_set.everything for attribute in attributes])

    def _ranked(self, c: Candidates, slot: Ints) -> Ints:
        order = np.argsort(slot, kind="stable")
        by_code = self._by_code[c.attribute]
        # Stated sleeves replace the garment's usual ones before garments are compared.
        replaced = (np.diff(slot[order], prepend=-1) == 0) & (np.diff(c.owner[order], prepend=-1) == 0)
        order = order[~(replaced & by_code[order])]
        lowest_code = np.bitwise_count((c.mask & -c.mask) - 1)
        is_a_set = c.mask & (c.mask - 1) != 0
        # Each with its number of values, the weightiest first.
        criteria = [
            (slot, int(slot.max(initial=0)) + 1),
            (c.layer == FALLBACK_LAYER, 2),
            (lowest_code * by_code, MAX_VALUES + 2),
            (is_a_set & by_code, 2),
            (c.beneath, 2),
            (c.layer, FALLBACK_LAYER + 1),
            (c.second_only, 2),
        ]
        rank = np.asarray(np.ravel_multi_index(*zip(*criteria, strict=True)))
        return order[np.argsort(rank[order], kind="stable")]

    def __call__(self, candidates: Candidates) -> tuple[Ints, Ints]:
        """The winners' positions among the candidates, and the attribute that each wins."""
        slot = candidates.row * len(self._second) + candidates.attribute
        order = self._ranked(candidates, slot)
        c = Candidates(*(column[order] for column in candidates))
        group = np.cumsum(np.diff(slot[order], prepend=-1) != 0) - 1
        leader = np.full(len(order), -1)
        first = _firsts(group, c.second_only == 0)
        leader[group[first]] = first

        # A later mention may narrow the first: "dark pants ... the pants are blue".
        lead = leader[group]
        led = lead >= 0
        restates = led & (c.thing == c.thing[lead]) & (c.owner != c.owner[lead]) & (c.beneath == c.beneath[lead])
        restates &= c.second_only == 0
        narrows = led & (c.mask & ~c.mask[lead] == 0) & (c.mask != c.mask[lead]) & (c.stated == 1)
        narrower = _firsts(group, narrows & ~self._by_code[c.attribute] & (restates | ~self._is_colour[c.attribute]))
        leader[group[narrower]] = narrower
        first = leader[leader >= 0]

        another = ~led | (
            (c.mask != c.mask[lead]) & ~restates & ((c.layer < FALLBACK_LAYER) | (c.owner == c.owner[lead]))
        )
        second = _firsts(group, another & (self._second[c.attribute] >= 0))
        won = np.concatenate([first, second])
        attribute = np.concatenate([c.attribute[first], self._second[c.attribute[second]]])
        by_row = np.argsort(c.row[won] * len(self._second) + attribute, kind="stable")
        by_row = by_row[(c.mask[won] != self._everything[attribute])[by_row]]
        return order[won[by_row]], attribute[by_row]
