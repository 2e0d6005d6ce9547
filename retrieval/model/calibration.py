"""Two corrections to what a trained retriever makes of an image."""

from typing import NamedTuple

import torch
from torch import Tensor

from retrieval.model.scoring import Queries

APPEAL, KINDS = "appeal", ("text", "attributes")
SHARPNESS = 30


class Calibration(NamedTuple):
    """Some images score well for nearly any query. Their *appeal* to a bank of training queries is taken off.

    It is a further part of the embedding, with one column for each kind of query, so an index needs nothing new.
    """

    offsets: Tensor  # (V,), added to the attributes' log-probabilities
    banks: dict[str, Queries]

    def tensors(self) -> dict[str, Tensor]:
        vectors = {f"{kind}.vectors": bank.vectors.half() for kind, bank in self.banks.items()}
        return {"offsets": self.offsets} | vectors | {f"{kind}.sets": bank.sets for kind, bank in self.banks.items()}

    @staticmethod
    def of(tensors: dict[str, Tensor]) -> "Calibration":
        kinds = [kind for kind in KINDS if f"{kind}.sets" in tensors]
        banks = {kind: Queries(kind, tensors[f"{kind}.vectors"].float(), tensors[f"{kind}.sets"]) for kind in kinds}
        return Calibration(tensors["offsets"], banks)


def appeal(scores: Tensor) -> Tensor:
    """(Q, G) -> (G,): a soft maximum over the bank."""
    return (SHARPNESS * scores).logsumexp(0) / SHARPNESS


def against_appeal(kind: str, count: int) -> Tensor:
    """That part of a query's vector."""
    return -torch.tensor([[float(kind == column) for column in KINDS]]).expand(count, -1)
