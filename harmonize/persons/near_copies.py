"""Which fingerprints are copies of each other, found without comparing all pairs.

Random hyperplanes give each fingerprint a code. Sorted by it, copies lie side by side (Charikar 2002), so only neighbours
are compared. A few rounds with fresh hyperplanes make up for those that a plane happened to part.
"""

import numpy as np
from numpy.typing import NDArray

from harmonize.claims import Ints
from harmonize.persons.fingerprints import COLUMNS, ROWS, SIZE, THUMBNAIL

Fingerprints = NDArray[np.uint8]  # (N, SIZE)
ROUNDS, NEIGHBOURS, CODE_BITS, MOST_BITS_APART = 16, 8, 64, 12
AT_ONCE = 50_000
# A copy's pixels differ in brightness by this share of its contrast at most; real strangers' by 0.3 or more.
DETAIL = 0.14
# Resizing and compression blur detail, but hardly move the mean colour of a large band: by so many levels, and a share of its contrast.
BANDS, DRIFT, DRIFT_SHARE = 3, 1.5, 0.05
SAME_SIZE = 5.0  # levels, summed over the planes: with no resizing to allow for, look-alikes on a plain ground can be told apart


def _planes(fingerprints: Fingerprints) -> NDArray[np.float32]:
    """(3, N, pixels): brightness, and the two colour differences."""
    return fingerprints[:, :THUMBNAIL].reshape(-1, ROWS * COLUMNS, 3).transpose(2, 0, 1).astype(np.float32)


def are_copies(one: Fingerprints, other: Fingerprints) -> NDArray[np.bool_]:
    first, second = _planes(one), _planes(other)
    gap, contrast = first - second, np.maximum(first.std(axis=2), second.std(axis=2))
    error = np.sqrt(np.square(gap).mean(axis=2))
    was_resized = (one[:, THUMBNAIL:] != other[:, THUMBNAIL:]).any(axis=1)
    drift = abs(gap.reshape(3, len(one), BANDS, ROWS * COLUMNS // BANDS).mean(axis=3)).max(axis=2)
    is_close = (error[0] <= DETAIL * contrast[0]) & (was_resized | (error.sum(axis=0) <= SAME_SIZE))
    return is_close & (drift <= DRIFT + DRIFT_SHARE * contrast).all(axis=0)


def _codes(fingerprints: Fingerprints, seed: int) -> NDArray[np.uint64]:
    # Differences between a pixel and the one below it tell crops apart better than the pixels, which all show a figure.
    planes = np.random.default_rng(seed).standard_normal((CODE_BITS, ROWS, COLUMNS), np.float32)
    planes = np.diff(np.pad(planes[:, 1:], ((0, 0), (1, 1), (0, 0))), axis=1).reshape(CODE_BITS, -1)
    codes = np.empty(len(fingerprints), np.uint64)
    for start in range(0, len(codes), AT_ONCE):
        sides = fingerprints[start : start + AT_ONCE, :THUMBNAIL:3].astype(np.float32) @ planes.T > 0
        codes[start : start + AT_ONCE] = np.packbits(sides, axis=1).view(">u8")[:, 0]
    return codes


def near_copies(fingerprints: Fingerprints) -> Ints:
    """(pairs, 2) positions. Of very many copies of one picture, enough pairs are given to connect them."""
    fingerprints, found = fingerprints.reshape(-1, SIZE), np.zeros(0, np.int64)
    count = len(fingerprints)
    # Neighbours in one code's order share its first bits by chance, so another code picks those worth comparing.
    check = _codes(fingerprints, ROUNDS)
    for seed in range(ROUNDS if count > 1 else 0):
        codes = _codes(fingerprints, seed)
        order = np.argsort(codes, kind="stable")
        checks, candidates = check[order], []
        for gap in range(1, min(NEIGHBOURS, count - 1) + 1):
            close = np.flatnonzero(np.bitwise_count(checks[gap:] ^ checks[:-gap]) <= MOST_BITS_APART)
            one, other = order[close], order[close + gap]
            candidates.append(np.minimum(one, other) * count + np.maximum(one, other))
        check = codes
        new = np.concatenate(candidates)
        new = new[~np.isin(new, found, assume_unique=True)]
        batches = np.split(new, range(AT_ONCE, len(new), AT_ONCE))
        copies = (pairs[are_copies(fingerprints[pairs // count], fingerprints[pairs % count])] for pairs in batches)
        found = np.concatenate([found, *copies])
    return np.stack(np.divmod(np.sort(found), max(count, 1)), axis=1)
