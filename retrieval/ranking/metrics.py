"""Ranking metrics. They know scores, matches and nothing of models."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harmonize import HarmonizeError

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
RANKS = (1, 5, 10)
RESAMPLES = 2000


class Outcomes(NamedTuple):
    """One entry for each query that has a match."""

    first_rank: Floats  # counted from 1
    average_precision: Floats
    inverse_negative_penalty: Floats
    unit: NDArray[np.int64]  # queries of one person are resampled together

    def by_metric(self) -> dict[str, Floats]:
        hits = {f"rank{rank}": (self.first_rank <= rank).astype(float) for rank in RANKS}
        return hits | {"map": self.average_precision, "minp": self.inverse_negative_penalty}

    def summary(self) -> dict[str, float]:
        return {name: round(100 * float(values.mean()), 2) for name, values in self.by_metric().items()}


def rank_matches(scores: Floats, matches: Flags, ignored: Flags | None = None) -> NDArray[np.int64]:
    """The ranks of one query's matches, best first. A tie counts against the match."""
    if np.isnan(scores).any():
        raise HarmonizeError("the model's scores are not finite, so nothing can be ranked")
    counted = matches if ignored is None else matches & ~ignored
    found = np.sort(scores[counted])[::-1]
    if not len(found):
        return np.zeros(0, np.int64)
    rivals = scores >= found[-1]  # what scores below every match need not be sorted
    rivals &= ~matches if ignored is None else ~(matches | ignored)
    others = np.sort(scores[rivals])
    return len(others) - np.searchsorted(others, found) + np.arange(1, len(found) + 1)


def outcomes(queries: Iterable[tuple[NDArray[np.int64], int, int]]) -> Outcomes:
    """From each query's match ranks, its unit, and how many matches there were to find: a detector may miss some."""
    rows = [
        (
            ranks[0],
            (np.arange(1, len(ranks) + 1) / ranks).sum() / wanted,
            (len(ranks) == wanted) * wanted / ranks[-1],
            unit,
        )
        if len(ranks)
        else (np.inf, 0, 0, unit)
        for ranks, unit, wanted in queries
        if wanted
    ]
    first, precision, penalty, unit = np.array(rows, float).reshape(-1, 4).T
    return Outcomes(first, precision, penalty, unit.astype(np.int64))


def overlaps(boxes: Floats, others: Floats) -> Floats:
    """Intersection over union (N, M) of boxes (N, 4) and (M, 4), each left, top, width, height."""
    one, other = boxes[:, None], others[None]
    sides = np.minimum(one[..., :2] + one[..., 2:], other[..., :2] + other[..., 2:]) - np.maximum(
        one[..., :2], other[..., :2]
    )
    shared = sides.clip(min=0).prod(2)
    return shared / (one[..., 2:].prod(2) + other[..., 2:].prod(2) - shared).clip(min=1e-9)


def detection_average_precision(frames: Iterable[tuple[Floats, Floats, Floats, Flags]]) -> tuple[float, float]:
    """AP and recall at IoU 0.5, from each frame's detected boxes, their scores, its true boxes and which of those are junk."""
    scores, correct, wanted = [], [], 0
    for boxes, confidence, truth, is_junk in frames:
        wanted += int((~is_junk).sum())
        free, shared = ~is_junk, overlaps(boxes, truth)
        for row in np.argsort(-confidence, kind="stable"):
            fits = np.where(free, shared[row], 0)
            if found := fits.max(initial=0) >= 0.5:
                free[fits.argmax()] = False
            if found or shared[row, is_junk].max(initial=0) < 0.5:
                scores.append(confidence[row])
                correct.append(found)
    ranks = rank_matches(np.array(scores, float), np.array(correct, bool))
    return float((np.arange(1, len(ranks) + 1) / ranks).sum() / max(wanted, 1)), len(ranks) / max(wanted, 1)


def interval(values: Floats, unit: NDArray[np.int64]) -> list[float]:
    """The 95% bootstrap interval of the mean over units, in per cent."""
    _, which = np.unique(unit, return_inverse=True)
    sums, counts = np.bincount(which, values), np.bincount(which)
    draw = np.random.default_rng(0)
    means = [
        sums[drawn].sum() / counts[drawn].sum()
        for drawn in (draw.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    ]
    return [round(100 * float(bound), 2) for bound in np.percentile(means, [2.5, 97.5])]
