"""GNA-RNN applied to a gallery: by itself as a baseline, or to a ranking's best candidates."""

from collections.abc import Sequence

import torch
from torch import Tensor

from retrieval.rerankers.gna import GatedAttention

RERANKED = 20


@torch.no_grad()
def pair_scores(gna: GatedAttention, text: str, vectors: Tensor) -> tuple[Tensor, Tensor]:
    """One description against images (G, D): affinities (G,) and word gates (G, T)."""
    device = gna.units.weight.device
    words = gna.tokenize([text]).to(device)
    affinities, gates = zip(
        *(gna(words.expand(len(part), -1), part.to(device)) for part in vectors.split(256)), strict=True
    )
    return torch.cat(affinities).cpu(), torch.cat(gates).cpu()


def gains(gna: GatedAttention, texts: Sequence[str], vectors: Tensor, scores: Tensor) -> Tensor:
    """(Q, G), to be added to `scores` with a weight. It is never negative, so the best candidates stay ahead of the rest."""
    added = torch.zeros_like(scores)
    for row, text in enumerate(texts):
        best = scores[row].topk(min(RERANKED, scores.shape[1])).indices
        affinities, _ = pair_scores(gna, text, vectors[best])
        added[row, best] = affinities - affinities.min()
    return added
