"""Protocols: which rows are queries, which the gallery, and what counts as a hit."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from torch import Tensor

from harmonize import Scheme
from retrieval.evaluation.metrics import Outcomes, outcomes, rank_matches
from retrieval.model.model import Advance, Model
from retrieval.model.scoring import Gallery, Queries, scores
from retrieval.rows import sets_of

CHUNK = 256
Scorer = Callable[[slice], Tensor]  # a chunk of queries -> their scores (Q, G)


@dataclass
class Task:
    """Rows of one source. A hit is a gallery row with the query's value under `truth`."""

    kind: str  # text, attributes or image
    queries: pd.DataFrame
    gallery: pd.DataFrame
    truth: str


def select(kind: str, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that a protocol reads."""
    if kind == "text":
        return rows[rows["text"].notna() & rows["person_id"].notna()]
    if kind == "attributes":
        rows = rows[(rows["origin"] == "label") & rows["source_labels"].notna() & rows["box"].isna()]
        return rows[~rows["role"].isin(["gt_bbox", "junk", "distractor"])]
    return rows[
        (rows["person_id"].notna() | (rows["role"] == "distractor")) & (rows["role"] != "gt_bbox") & rows["box"].isna()
    ]


def tasks(kind: str, rows: pd.DataFrame) -> Iterator[Task]:
    """Each source is searched by itself, since its persons may be in another under other names."""
    for _, own in select(kind, rows).groupby("source"):
        pictures = own.drop_duplicates(["image", "key", "person_id"])
        if kind == "text":
            yield Task(kind, own, pictures, "person_id")
        elif kind == "attributes":
            yield Task(kind, own.drop_duplicates("source_labels"), pictures, "source_labels")
        elif (is_query := pictures["role"] == "query").any():
            yield Task(kind, pictures[is_query], pictures[~is_query], "person_id")
        else:
            yield Task(kind, pictures[pictures["person_id"].notna()], pictures, "person_id")


@dataclass
class Embedded:
    task: Task
    queries: Queries
    gallery: Gallery

    def scorer(self, model: Model, weight: float | None = None) -> Scorer:
        weight = getattr(model.calibration, self.task.kind, 0) if weight is None else weight
        return lambda chunk: scores(self.queries.take(chunk), self.gallery, model.columns, weight)


def embed(model: Model, task: Task, scheme: Scheme, advance: Advance = lambda done: None) -> Embedded:
    def pictures(rows: pd.DataFrame) -> Gallery:
        return model.embed_crops(rows["crop"].tolist(), rows["key"].tolist(), advance)

    sets = sets_of(task.queries, scheme, model.scheme)
    if task.kind == "text":
        queries = model.embed_texts(task.queries["text"].tolist(), cache=True)
    elif task.kind == "attributes":
        queries = model.embed_sets(sets)
    else:
        queries = Queries(pictures(task.queries).vectors, sets * 0)
    return Embedded(task, queries, pictures(task.gallery))


def _shared_codes(task: Task, column: Callable[[pd.DataFrame], pd.Series]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    codes = pd.factorize(pd.concat([column(task.queries), column(task.gallery)]))[0]
    return codes[: len(task.queries)], codes[len(task.queries) :]


def judge(scored: list[tuple[Task, Scorer]]) -> Outcomes:
    """Rank in chunks, so that memory does not grow with the number of queries."""

    def ranked() -> Iterator[tuple[NDArray[np.int64], int, int]]:
        for number, (task, scorer) in enumerate(scored):
            wanted, shown = _shared_codes(task, lambda rows, truth=task.truth: rows[truth])  # type: ignore[misc]
            # The same person on the same camera is left out; with no camera known, the query's own image is.
            asked_from, seen_from = _shared_codes(task, lambda rows: rows["camera"].fillna(rows["key"]))
            for start in range(0, len(wanted), CHUNK):
                for query, row in enumerate(scorer(slice(start, start + CHUNK)).numpy(), start):
                    matches = shown == wanted[query]
                    ignored = matches & (seen_from == asked_from[query]) if task.kind == "image" else None
                    ranks = rank_matches(row, matches, ignored)
                    yield ranks, int(wanted[query]) * len(scored) + number, len(ranks)

    return outcomes(ranked())
