"""Persons whose images are explained far better as two people than as one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from harmonize.claims import Ints
from harmonize.quality.witnesses import Floats, summed
from harmonize.scheme.values import Attribute

LEAST_SCORE, MOST_IMAGES, SHOWN = 3.0, 8, 3
Evidence = Sequence[tuple[Attribute, Ints, Floats, Floats]]  # with its rows, its log prior and their log likelihoods


class Mixed(NamedTuple):
    person_id: str
    score: float  # the log of how many times likelier two people are
    one: str  # what the two differ in
    other: str
    images: str  # of the second


def _fit(logs: Floats) -> Floats:
    found: Floats = np.logaddexp.reduce(logs, axis=-1)
    return found


def mixed_persons(rows: pd.DataFrame, evidence: Evidence) -> list[Mixed]:
    """Every way of parting a person's first images in two is tried."""
    views = rows.assign(image=rows["image"].fillna(rows["record_id"])).groupby(["person", "source", "image"])
    view, firsts = views.ngroup().to_numpy(), views[["person_id"]].first().reset_index()
    by_view = [(attribute, prior, summed(view[own], logs, len(firsts))) for attribute, own, prior, logs in evidence]
    starts, sizes = np.unique(firsts["person"].to_numpy(), return_index=True, return_counts=True)[1:]
    found = []
    for size in range(2, MOST_IMAGES + 1):
        members = starts[np.minimum(sizes, MOST_IMAGES) == size][:, None] + np.arange(size)
        sides = (np.arange(1, 1 << size - 1)[:, None] >> np.arange(size) & 1).astype(float)  # (partings, images)
        for chunk in np.array_split(members, len(members) // 2000 + 1):
            halves = [
                (prior + sides @ logs[chunk], prior + (1 - sides) @ logs[chunk], prior + logs[chunk].sum(1))
                for _, prior, logs in by_view
            ]
            gains = np.stack([_fit(one) + _fit(other) - _fit(whole)[:, None] for one, other, whole in halves])
            scores = gains.sum(0)
            for at in np.flatnonzero(scores.max(1, initial=0) >= LEAST_SCORE).tolist():
                best = scores[at].argmax()
                telling = [n for n in np.argsort(-gains[:, at, best])[:SHOWN] if gains[n, at, best] > 0]
                one, other = (
                    " ".join(
                        f"{by_view[n][0].name}={by_view[n][0].value_set.values[halves[n][side][at, best].argmax()]}"
                        for n in telling
                    )
                    for side in (1, 0)
                )
                images = " ".join(firsts["image"].iloc[chunk[at][sides[best] == 1]])
                found.append(
                    Mixed(firsts["person_id"].iat[chunk[at, 0]], round(float(scores[at, best]), 1), one, other, images)
                )
    return sorted(found, key=lambda mixed: (-mixed.score, mixed.person_id))
