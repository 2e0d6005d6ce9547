"""Rankers that learn from persons seen by two cameras, over any features (Zhang et al. 2016).

`probes` and `gallery` are (N, D) arrays. In training, row i of each shows the same person.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from sklearn.svm import SVC, LinearSVC

from harmonize import HarmonizeError

Matrix = NDArray[np.float64]
NEGATIVES = 10  # for each match, in the shared SVM
ROUNDS = 10


def pair_features(probes: Matrix, gallery: Matrix) -> Matrix:
    probes, gallery = np.broadcast_arrays(probes, gallery)
    return np.concatenate([probes, abs(probes - gallery), gallery], -1)


def apply_weights(weights: Matrix, probes: Matrix, gallery: Matrix) -> Matrix:
    """(probes, gallery) scores, under one row of weights for each probe."""
    return np.stack([pair_features(probe, gallery) @ own for probe, own in zip(probes, weights, strict=True)])


def shared_svm(probes: Matrix, gallery: Matrix, cost: float) -> Matrix:
    """The weights (3 D,) of one SVM for all probes."""
    shifts = range(min(1 + NEGATIVES, len(gallery)))
    pairs = np.concatenate([pair_features(probes, np.roll(gallery, shift, 0)) for shift in shifts])
    machine = LinearSVC(C=cost, class_weight="balanced", random_state=0, max_iter=10_000)
    return machine.fit(pairs, np.arange(len(pairs)) < len(probes)).coef_[0]


def sample_specific_svms(probes: Matrix, gallery: Matrix, cost: float = 300) -> Matrix:
    """The weights (N, 3 D) of one SVM for each probe, whose single match counts as much as all the rest."""
    if len(probes) < 2 or np.shape(probes) != np.shape(gallery):
        raise HarmonizeError("LSSCDL needs two arrays of the same shape, with one row for each of two or more persons")
    weights = []
    for number, probe in enumerate(probes):
        pairs = pair_features(probe, gallery)
        machine = SVC(C=cost, kernel="precomputed", class_weight="balanced")
        machine.fit(pairs @ pairs.T, np.arange(len(pairs)) == number)
        weights.append(machine.dual_coef_[0] @ pairs[machine.support_])
    return np.stack(weights)


def _ridge(inputs: Matrix, targets: Matrix, penalty: float) -> Matrix:
    """The X that minimises |inputs X - targets|² + penalty |X|²."""
    return solve(inputs.T @ inputs + penalty * np.eye(inputs.shape[1]), inputs.T @ targets, assume_a="pos")


class Lsscdl:
    """Least-square semi-coupled dictionary learning: from a probe's features to the weights of its own SVM.

    It minimises |X - Ax Dx|² + |W - Aw Dw|² + coupling |Aw - Ax M|² + penalty (|Ax|² + |Aw|² + |Dx|² + |Dw|² + |M|²).
    """

    def __init__(self, penalty: float = 0.3, coupling: float = 1) -> None:
        self._penalty, self._coupling = penalty, coupling

    def fit(self, probes: Matrix, gallery: Matrix) -> "Lsscdl":
        return self.fit_weights(probes, sample_specific_svms(probes, gallery))

    def fit_weights(self, probes: Matrix, weights: Matrix) -> "Lsscdl":
        # At one scale, one penalty suits both dictionaries. What all SVMs share needs no dictionary.
        weights = weights / np.linalg.norm(weights, axis=1, keepdims=True).clip(min=1e-12)
        self._mean_probe, self._mean_weights = probes.mean(0), weights.mean(0)
        self._scale = max(float(np.linalg.norm(probes - self._mean_probe, axis=1).mean()), 1e-12)
        x, w = (probes - self._mean_probe) / self._scale, weights - self._mean_weights
        penalty, tie, eye = self._penalty, self._coupling**0.5, np.eye(len(x))
        x_codes, w_codes = eye, eye  # each training probe starts as an atom of its own
        for _ in range(ROUNDS):
            self._features, self._rankings = _ridge(x_codes, x, penalty), _ridge(w_codes, w, penalty)
            self._map = _ridge(tie * x_codes, tie * w_codes, penalty)
            x_codes = _ridge(np.hstack([self._features, tie * self._map]).T, np.hstack([x, tie * w_codes]).T, penalty).T
            w_codes = _ridge(
                np.hstack([self._rankings, tie * eye]).T, np.hstack([w, tie * x_codes @ self._map]).T, penalty
            ).T
        return self

    def scores(self, probes: Matrix, gallery: Matrix) -> Matrix:
        """(probes, gallery); higher is more alike."""
        codes = _ridge(self._features.T, ((probes - self._mean_probe) / self._scale).T, self._penalty).T
        return apply_weights(self._mean_weights + codes @ self._map @ self._rankings, probes, gallery)
