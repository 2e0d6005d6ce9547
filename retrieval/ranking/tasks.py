"""Tasks: which rows are queries, which the gallery, and what counts as a hit."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from numpy.typing import NDArray
from torch import Tensor

from harmonize import Scheme
from harmonize.progress import Advance
from retrieval.data.rows import sets_of
from retrieval.model.retriever import Retriever
from retrieval.model.scoring import Gallery, Queries
from retrieval.ranking.metrics import Outcomes, outcomes, rank_matches
from retrieval.rerankers.company import Frames
from retrieval.rerankers.gna import GnaRnn
from retrieval.rerankers.reranker import Asked, Reranker

CHUNK = 256
Scorer = Callable[[slice], Tensor]  # a chunk of queries -> their scores (Q, G)


@dataclass
class Task:
    """Rows of one source. A hit is a gallery row with the query's value under `truth`."""

    kind: str  # text, attributes or image
    queries: pd.DataFrame
    gallery: pd.DataFrame
    truth: str


Scored = list[tuple[Task, Scorer]]


def select(kind: str, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows that a protocol reads."""
    if kind == "text":
        return rows[rows["text"].notna() & rows["person_id"].notna()]
    if kind == "attributes":
        rows = rows[(rows["origin"] == "label") & rows["source_labels"].notna() & rows["box"].isna()]
        return rows[~rows["role"].isin(["gt_bbox", "junk", "distractor"])]
    return rows[(rows["person_id"].notna() | (rows["role"] == "distractor")) & (rows["role"] != "gt_bbox")]


def tasks(kind: str, rows: pd.DataFrame) -> Iterator[Task]:
    """Each source is searched by itself, since its persons may be in another under other names."""
    for _, own in select(kind, rows).groupby("source"):
        pictures = own.drop_duplicates(["image", "key", "person_id"])
        if kind == "text":
            task = Task(kind, own, pictures, "person_id")
        elif kind == "attributes":
            task = Task(kind, own.drop_duplicates("source_labels"), pictures, "source_labels")
        elif (is_query := pictures["role"] == "query").any():
            task = Task(kind, pictures[is_query], pictures[~is_query], "person_id")
        else:
            task = Task(kind, pictures[pictures["person_id"].notna()], pictures, "person_id")
        if len(task.queries) and len(task.gallery):
            yield task


@dataclass
class Embedded:
    task: Task
    queries: Queries
    gallery: Gallery

    def scorer(self, model: Retriever, weights: Mapping[str, float] | None = None) -> Scorer:
        return lambda chunk: model.scores(self.queries.take(chunk), self.gallery, weights)

    def gains(self, reranker: Reranker, chunk: slice, scores: Tensor) -> Tensor:
        texts, gallery = self.task.queries["text"].iloc[chunk], Frames.of_crops(self.gallery.vectors)
        asked = (Asked(text if self.task.kind == "text" else None) for text in texts)
        return torch.stack([reranker.gains(own, row, gallery) for own, row in zip(asked, scores, strict=True)])

    def by_gna_alone(self, gna: GnaRnn) -> Scorer:
        texts = self.task.queries["text"]
        return lambda chunk: torch.stack([gna.pair_scores(text, self.gallery.vectors)[0] for text in texts.iloc[chunk]])

    def reranked(self, model: Retriever, reranker: Reranker) -> Scorer:
        def second_look(chunk: slice) -> Tensor:
            first = self.scorer(model)(chunk)
            return first + reranker.weight * self.gains(reranker, chunk, first)

        return second_look


def pictures_of(
    model: Retriever, rows: pd.DataFrame, advance: Advance = lambda done: None, kind: str | None = None
) -> Gallery:
    """Each row's embedded crop. One that several rows show is embedded once."""
    distinct = rows.drop_duplicates("key")
    embedded = model.embed_crops(distinct["crop"].tolist(), distinct["key"].tolist(), advance, kind)
    return embedded.take(pd.factorize(rows["key"])[0].tolist())


def embed(model: Retriever, task: Task, scheme: Scheme, advance: Advance = lambda done: None) -> Embedded:
    if task.kind == "image":
        both = pictures_of(model, pd.concat([task.queries, task.gallery]), advance, task.kind)
        return Embedded(
            task, model.photo_queries(both.vectors[: len(task.queries)]), both.take(slice(len(task.queries), None))
        )
    if task.kind == "text":
        queries = model.embed_texts(task.queries["text"].tolist(), cache=True)
    else:
        queries = model.embed_sets(sets_of(task.queries, scheme, model.scheme))
    return Embedded(task, queries, pictures_of(model, task.gallery, advance))


def shared_codes(task: Task, column: Callable[[pd.DataFrame], pd.Series]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    codes = pd.factorize(pd.concat([column(task.queries), column(task.gallery)]))[0]
    return codes[: len(task.queries)], codes[len(task.queries) :]


def viewpoints(rows: pd.DataFrame) -> pd.Series:
    """Image search leaves out the same person on the same camera; with no camera known, only the query's own image."""
    return rows["camera"].fillna(rows["key"])


def judge(scored: Scored) -> Outcomes:
    """Rank in chunks, so that memory does not grow with the number of queries."""

    def ranked() -> Iterator[tuple[NDArray[np.int64], int, int]]:
        for number, (task, scorer) in enumerate(scored):
            wanted, shown = shared_codes(task, lambda rows, truth=task.truth: rows[truth])  # type: ignore[misc]
            asked_from, seen_from = shared_codes(task, viewpoints)
            for start in range(0, len(wanted), CHUNK):
                for query, row in enumerate(scorer(slice(start, start + CHUNK)).numpy(), start):
                    matches = shown == wanted[query]
                    ignored = matches & (seen_from == asked_from[query]) if task.kind == "image" else None
                    ranks = rank_matches(row, matches, ignored)
                    yield ranks, int(wanted[query]) * len(scored) + number, len(ranks)

    return outcomes(ranked())
