"""LSSCDL against cosine and one shared SVM, in VIPeR's manner: ten random halvings of persons whom two cameras saw."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from harmonize.progress import progress
from retrieval.baselines.lsscdl import Lsscdl, Matrix, apply_weights, sample_specific_svms, shared_svm
from retrieval.model.retriever import Retriever
from retrieval.ranking.metrics import Outcomes, outcomes, rank_matches
from retrieval.ranking.tasks import pictures_of

SPLITS, FEWEST_PERSONS = 10, 12
COSTS, PENALTIES = (0.001, 0.01, 0.1, 1), (0.03, 0.1, 0.3, 1)
Rank = Callable[[Matrix, Matrix], Matrix]
Learn = Callable[[Matrix, Matrix, tuple[float, ...]], Iterator[Rank]]  # a ranker for each setting


def _cosine(probes: Matrix, gallery: Matrix, settings: tuple[float, ...]) -> Iterator[Rank]:
    yield lambda asked, shown: asked @ shown.T / np.linalg.norm(shown, axis=1)


def _shared_svm(probes: Matrix, gallery: Matrix, costs: tuple[float, ...]) -> Iterator[Rank]:
    def rank(weights: Matrix, asked: Matrix, shown: Matrix) -> Matrix:
        return apply_weights(np.tile(weights, (len(asked), 1)), asked, shown)

    return (partial(rank, shared_svm(probes, gallery, cost)) for cost in costs)


def _lsscdl(probes: Matrix, gallery: Matrix, penalties: tuple[float, ...]) -> Iterator[Rank]:
    weights = sample_specific_svms(probes, gallery)
    return (Lsscdl(penalty).fit_weights(probes, weights).scores for penalty in penalties)


RANKERS: dict[str, tuple[Learn, tuple[float, ...]]] = {
    "cosine": (_cosine, (0,)),
    "shared_svm": (_shared_svm, COSTS),
    "lsscdl": (_lsscdl, PENALTIES),
}


def _ranks(rank: Rank, pairs: Matrix) -> list[np.ndarray]:
    return [rank_matches(row, own) for row, own in zip(rank(*pairs), np.eye(pairs.shape[1], dtype=bool), strict=True)]


def compare(pairs: Matrix, persons: np.ndarray) -> dict[str, Outcomes]:
    """`pairs` is (2, N, D), and `persons` numbers them. In each split, a third of the training half chooses the ranker's setting."""
    found: dict[str, list[tuple[np.ndarray, int, int]]] = {name: [] for name in RANKERS}
    with progress("splits ranked", SPLITS) as advance:
        for split in range(SPLITS):
            training, test = np.array_split(np.random.default_rng(split).permutation(pairs.shape[1]), 2)
            held_out, rest = np.split(training, [len(training) // 3])
            for name, (learn, settings) in RANKERS.items():
                tried = learn(pairs[0, rest], pairs[1, rest], settings)
                best = np.argmax([np.mean(1 / np.array(_ranks(rank, pairs[:, held_out]))) for rank in tried])
                rank = next(learn(pairs[0, training], pairs[1, training], (settings[best],)))
                found[name] += [
                    (ranks, person, 1)
                    for ranks, person in zip(_ranks(rank, pairs[:, test]), persons[test], strict=True)
                ]
            advance(1)
    return {f"rankers_{name}": outcomes(queries) for name, queries in found.items()}


def compare_rankers(model: Retriever, rows: pd.DataFrame) -> dict[str, Outcomes]:
    """Source by source, on each person's first crop from each of its two cameras."""
    compared: list[dict[str, Outcomes]] = []
    for _, own in rows[rows["camera"].notna()].groupby("source"):
        own = own.drop_duplicates(["person_id", "camera"])
        own = own[own.duplicated("person_id", keep=False)].sort_values(["person_id", "camera"])
        if len(own) >= 2 * FEWEST_PERSONS:
            pairs = pictures_of(model, own).vectors.double().unflatten(0, (-1, 2)).transpose(0, 1).numpy()
            compared.append(compare(pairs, pd.Index(rows["person_id"].unique()).get_indexer(own["person_id"][::2])))
    return {
        name: Outcomes(*map(np.concatenate, zip(*(each[name] for each in compared), strict=True)))
        for name in (compared[0] if compared else ())
    }
