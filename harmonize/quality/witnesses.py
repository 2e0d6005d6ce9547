"""How each source errs, learnt from the persons whom several annotations describe (Dawid and Skene, 1979).

A person has one true value. An annotation reports a *symbol*, which is its source's voice and a set of values.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harmonize.claims import Ints

Floats = NDArray[np.float64]
ROUNDS = 12
# Each confusion starts as if from so many annotations, of which this share were wrong.
PRIOR_WEIGHT, PRIOR_ERROR = 12.0, 0.1
SLIPS = 0.05  # the share of reports that could be any of the voice's symbols


class Reports(NamedTuple):
    """What annotations say of one attribute, one entry each."""

    person: Ints
    voice: Ints
    mask: Ints
    weight: Floats


def allows(masks: Ints, values: int) -> NDArray[np.bool_]:
    return (masks[:, None] >> np.arange(values) & 1).astype(bool)


def summed(by: Ints, rows: Floats, groups: int) -> Floats:
    return np.stack([np.bincount(by, column, groups) for column in rows.T], axis=1)


def normalised(logs: Floats) -> Floats:
    chances: Floats = np.exp(logs - logs.max(axis=1, keepdims=True))
    return chances / chances.sum(axis=1, keepdims=True)


class Fit(NamedTuple):
    prior: Floats  # the log chance of each value
    logs: Floats  # (reports, values): the weighted log chance of each report, were that value true
    wrong_odds: Floats  # (reports,): the log odds that it rules out the true value, where its voice has a word for that
    slip_odds: Floats  # (reports,): the log odds that it is a slip, and no honest confusion such as grey for white


def fit(reports: Reports, values: int) -> Fit:
    (voice_of, mask_of), symbol = np.unique(np.stack([reports.voice, reports.mask]), axis=1, return_inverse=True)
    persons, voices, weight = reports.person.max() + 1, reports.voice.max() + 1, reports.weight[:, None]
    fits, uses = allows(mask_of, values), np.bincount(symbol, reports.weight).astype(float)[:, None]

    def within_voice(counts: Floats) -> Floats:
        return counts / np.maximum(summed(voice_of, counts, voices)[voice_of], 1e-12)

    start = (1 - PRIOR_ERROR) * within_voice(fits * uses) + PRIOR_ERROR * within_voice(
        np.broadcast_to(uses, fits.shape)
    )
    start = within_voice(start)
    confusion, prior = start, np.zeros(values)
    for _ in range(ROUNDS):
        logs = weight * np.log(confusion)[symbol]
        whole = prior + summed(reports.person, logs, persons)
        truth = normalised(whole)
        confusion = within_voice(summed(symbol, weight * truth[reports.person], len(mask_of)) + PRIOR_WEIGHT * start)
        prior = np.log((truth.sum(axis=0) + 1) / (persons + values))
    logs = weight * np.log(confusion)[symbol]
    # Each report is judged by the others alone, and by confusions that were learnt without it.
    counts = summed(symbol, own := weight * truth[reports.person], len(mask_of)) + PRIOR_WEIGHT * start
    usual = (counts[symbol] - own) / (summed(voice_of, counts, voices)[reports.voice] - own)
    by_others = normalised((prior + summed(reports.person, logs, persons))[reports.person] - logs)
    # Where a voice has no word for the truth, any word may be its nearest.
    any_symbol = 1 / np.bincount(voice_of)[reports.voice]
    has_word = summed(voice_of, fits.astype(float), voices)[reports.voice] > 0
    honest = (by_others * np.where(has_word, usual, np.maximum(usual, any_symbol[:, None]))).sum(axis=1)
    whole, is_wrong = (prior + summed(reports.person, logs, persons))[reports.person], has_word & ~fits[symbol]
    wrong, right = (np.logaddexp.reduce(np.where(side, whole, -np.inf), 1) for side in (is_wrong, ~is_wrong))
    return Fit(prior, logs, wrong - right, np.log(SLIPS * any_symbol / honest))
