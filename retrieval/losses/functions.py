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


def class_logits(vectors: Tensor, class_weights: Tensor) -> Tensor:
    """Cosines times the vectors' lengths. A batch's logits are fewer to divide than the weights of all persons."""
    return vectors.float() @ class_weights.float().T / class_weights.float().norm(dim=1).clamp(min=1e-12)


def identity(vectors: Tensor, class_weights: Tensor, persons: Tensor) -> Tensor:
    """Cross-entropy under unit-length class weights (P, D). Person -1 is unknown, and costs nothing."""
    logits = class_logits(vectors, class_weights)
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


def _hardest_margin(anchors: Tensor, vectors: Tensor, persons: Tensor, anchored: Tensor, margin: float) -> Tensor:
    """Each unit anchor (A, D), of person `anchored`, must have its furthest own sample nearer than any other, by a margin."""
    distances = (2 - 2 * anchors.float() @ vectors.float().T).clamp(min=EPSILON).sqrt()
    own = anchored[:, None] == persons
    furthest, nearest = distances.masked_fill(~own, 0).amax(1), distances.masked_fill(own, torch.inf).amin(1)
    counted = (anchored >= 0) & (own.sum(1) > 1)
    return (F.relu(margin + furthest - nearest) * counted).sum() / counted.sum().clamp(min=1)


def triplet(vectors: Tensor, persons: Tensor, margin: float) -> Tensor:
    """Batch-hard triplets (Hermans et al. 2017) of unit vectors. Person -1 is unlabelled, and serves as a negative only."""
    return _hardest_margin(vectors, vectors, persons, persons, margin)


def random_proxy_center(vectors: Tensor, persons: Tensor, shares: Tensor, margin: float) -> Tensor:
    """Our reading of Liu et al. 2021: a person's anchor is the mean of their unit vectors under random `shares` (B,)."""
    anchored = persons.unique()
    centres = ((anchored[:, None] == persons) * shares) @ vectors.float()
    return _hardest_margin(F.normalize(centres, dim=1), vectors, persons, anchored, margin)


def mutual(logits: Tensor, peers: list[Tensor]) -> Tensor:
    """Deep Mutual Learning (Zhang et al. 2018): the mean KL divergence from the peers' posteriors, which stay as they are."""
    own = logits.float().log_softmax(1)
    each = [
        F.kl_div(own, peer.detach().float().log_softmax(1), reduction="batchmean", log_target=True) for peer in peers
    ]
    return torch.stack(each).mean()


def pairwise_ranking(scores: Tensor, matches: Tensor) -> Tensor:
    """The logistic loss over each pair of a match and a non-match in a row of (Q, G)."""
    pairs = matches[:, :, None] & ~matches[:, None]
    return (F.softplus(scores.float()[:, None] - scores.float()[:, :, None]) * pairs).sum() / pairs.sum().clamp(min=1)
