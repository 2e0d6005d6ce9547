"""How a query scores an image."""

from collections.abc import Iterable
from typing import NamedTuple

import torch
from torch import Tensor

from retrieval.model.value_sets import ValueColumns

FLOOR = 0.05  # of an attribute's probability, so that one misjudged attribute cannot sink a match


class Gallery(NamedTuple):
    vectors: Tensor  # (G, D)
    probabilities: Tensor  # (G, V)

    def take(self, rows: Tensor | list[int] | slice) -> "Gallery":
        return Gallery(self.vectors[rows], self.probabilities[rows])

    @staticmethod
    def join(parts: Iterable["Gallery"]) -> "Gallery":
        vectors, probabilities = zip(*parts, strict=True)
        return Gallery(torch.cat(vectors), torch.cat(probabilities))


class Queries(NamedTuple):
    kind: str  # text, attributes or image
    vectors: Tensor  # (Q, D)
    sets: Tensor  # (Q, A) bit sets, 0 where the query says nothing

    def take(self, rows: slice) -> "Queries":
        return Queries(self.kind, self.vectors[rows], self.sets[rows])


class AskedSets(NamedTuple):
    """The distinct sets that some queries ask for."""

    asks: Tensor  # (Q, S): which query asks for which
    allowed: Tensor  # (S, V)

    @staticmethod
    def of(sets: Tensor, columns: ValueColumns) -> "AskedSets":
        query, attribute = sets.nonzero(as_tuple=True)
        asked, which = torch.stack([attribute, sets[query, attribute]], 1).unique(dim=0, return_inverse=True)
        allowed = (columns.attribute_of.cpu() == asked[:, :1]) * ((asked[:, 1:] >> columns.code_of.cpu()) & 1)
        asks = torch.zeros(len(sets), len(asked))
        asks[query, which] = 1
        return AskedSets(asks, allowed.float())

    def scores(self, probabilities: Tensor) -> Tensor:
        """(Q, G): summed over a query's attributes, the log of the probability that the image's value is in the set."""
        return self.asks @ (FLOOR + (1 - FLOOR) * self.allowed @ probabilities.float().T).log()


def scores(vectors: Tensor, sets: Tensor, gallery: Gallery, columns: ValueColumns, attribute_weight: float) -> Tensor:
    """(Q, G)."""
    found = vectors @ gallery.vectors.float().T
    if attribute_weight and sets.any():
        found += attribute_weight * AskedSets.of(sets, columns).scores(gallery.probabilities)
    return found
