"""Losses: short pure functions, computed in float32."""

import torch
import torch.nn.functional as F
from torch import Tensor

EPSILON = 1e-8


def cmpm(first: Tensor, second: Tensor, matches: Tensor) -> Tensor:
    """Cross-modal projection matching (Zhang and Lu 2018). Vectors are (B, D); `matches` (B, B) is true on its diagonal."""

    def one_way(projected: Tensor, onto: Tensor, indicators: Tensor) -> Tensor:
        log_p = (projected.float() @ F.normalize(onto.float(), dim=1).T).log_softmax(1)
        q = indicators / indicators.sum(1, keepdim=True)
        return (log_p.exp() * (log_p - (q + EPSILON).log())).sum(1).mean()

    return one_way(first, second, matches.float()) + one_way(second, first, matches.float().T)


def contrastive(logits: Tensor, matches: Tensor) -> Tensor:
    """CMPM's divergence the other way round, on (B, B) logits. Unlike CMPM, it still pulls on a match that ranks far down."""

    def one_way(rows: Tensor, indicators: Tensor) -> Tensor:
        return F.cross_entropy(rows.float(), indicators / indicators.sum(1, keepdim=True))

    return one_way(logits, matches.float()) + one_way(logits.T, matches.float().T)


def cmpc(first: Tensor, second: Tensor, class_weights: Tensor, persons: Tensor) -> Tensor:
    """Cross-modal projection classification: each vector, projected on its partner, is classified by person."""

    def one_way(projected: Tensor, onto: Tensor) -> Tensor:
        direction = F.normalize(onto.float(), dim=1)
        return identity((projected.float() * direction).sum(1, keepdim=True) * direction, class_weights, persons)

    return one_way(first, second) + one_way(second, first)


def identity(vectors: Tensor, class_weights: Tensor, persons: Tensor) -> Tensor:
    """Cross-entropy under unit-length class weights (P, D). Person -1 is unknown, and costs nothing."""
    logits = vectors.float() @ F.normalize(class_weights.float(), dim=1).T
    return F.cross_entropy(logits, persons, ignore_index=-1, reduction="sum") / (persons >= 0).sum().clamp(min=1)


def partial_labels(probabilities: Tensor, allowed: Tensor, membership: Tensor) -> Tensor:
    """Minus the log of the probability summed over each allowed set, summed over a row's attributes.

    `probabilities` and `allowed` are (B, V); `membership` (V, A) says which attribute a column belongs to.
    An attribute with no allowed value is a 0 of the mapping matrix, and costs nothing.
    """
    inside, mapped = (probabilities.float() * allowed) @ membership, (allowed @ membership) > 0
    return -(inside.clamp(min=EPSILON).log() * mapped).sum(1).mean()


def pair_matching(affinities: Tensor, same_person: Tensor) -> Tensor:
    """GNA-RNN's binary cross-entropy."""
    return F.binary_cross_entropy_with_logits(affinities.float(), same_person.to(torch.float32))
