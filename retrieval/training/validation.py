"""Validation: the figures that choose a checkpoint, and the weights that go with it."""

from collections.abc import Sequence
from functools import cache
from statistics import fmean
from typing import get_args

import pandas as pd
import torch

from harmonize import HarmonizeError
from retrieval.config import QueryKind
from retrieval.data.rows import sets_of
from retrieval.model.branch import LEARNT, PRETRAINED
from retrieval.model.retriever import ATTRIBUTES, Retriever
from retrieval.ranking.tasks import CHUNK, Embedded, Scorer, Task, embed, judge, tasks
from retrieval.rerankers.pooling import Pooling
from retrieval.rerankers.reranker import Reranker
from retrieval.training.loop import Figures

KINDS = get_args(QueryKind)
ATTRIBUTE_WEIGHTS, PRETRAINED_WEIGHTS, OTHER_WEIGHTS = (
    (0, 0.02, 0.04, 0.08, 0.16),
    (1, 2, 4, 8, 16),
    (0, 0.25, 0.5, 1, 2),
)
POOLING_WEIGHTS, POOLED_NEIGHBOURS = (1, 0, 3, 10), (5, 10)
SPREAD = 0.2  # of a query's scores: about a photo's, so that the parts of a mixed query count alike
MOST_IMAGES, FEWEST_EXAMPLES = 1000, 10
Embeddings = dict[str, list[Embedded]]  # by kind of query


def validator_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Whole persons, up to a number of images for each source that keeps validation short."""
    who = rows["person_id"].fillna(rows["key"])
    order = rows.assign(order=pd.util.hash_pandas_object(who, index=False)).sort_values(["order", "key"])
    return rows[
        (~order.duplicated(["source", "key"])).groupby(order["source"]).cumsum().reindex(rows.index) <= MOST_IMAGES
    ]


def require_measurable(rows: pd.DataFrame) -> None:
    def no_opinion(task: Task) -> Scorer:
        return lambda chunk: torch.zeros(len(task.queries[chunk]), len(task.gallery))

    if not any(len(judge([(task, no_opinion(task))]).unit) for kind in KINDS for task in tasks(kind, rows)):
        raise HarmonizeError(
            "the validation rows hold no described person, no label, and no person in two images "
            "(from two cameras, where cameras are known), so no checkpoint could be chosen"
        )


def embeddings(model: Retriever, kinds: Sequence[str], rows: pd.DataFrame) -> Embeddings:
    """For the kinds of query that the rows can measure."""
    usual, model.weights = model.weights, model.weights | {"image": dict.fromkeys(model.branches, 1.0)}  # any may count
    found = {kind: [embed(model, task, model.scheme) for task in tasks(kind, rows)] for kind in kinds}
    model.weights = usual
    return {kind: own for kind, own in found.items() if len(judge([(e.task, e.scorer(model)) for e in own]).unit)}


def _choices(model: Retriever, kind: str) -> dict[str, tuple[float, ...]]:
    """The learnt part of the leading branch keeps a weight of 1."""
    leading = (
        model.for_photos if kind == "image" else next(name for name, own in model.branches.items() if own is model.main)
    )
    choices = {
        name: ATTRIBUTE_WEIGHTS
        if name == ATTRIBUTES
        else PRETRAINED_WEIGHTS
        if kind == "text" and name.endswith(PRETRAINED)
        else OTHER_WEIGHTS
        for name in model.weights[kind]
    }
    return {
        name: own
        for name, own in choices.items()
        if name != f"{leading}.{LEARNT}" and (name != ATTRIBUTES or model.main.knows_attributes)
    }


def _best_weights(model: Retriever, kind: str, embedded: list[Embedded]) -> tuple[dict[str, float], Figures]:
    @cache
    def figures(**weights: float) -> Figures:
        return judge([(own.task, own.scorer(model, weights)) for own in embedded]).summary()

    best = model.usual_weights()[kind]
    for name, choices in [*_choices(model, kind).items()] * 2:
        # Where validation cannot tell, the usual weight stays.
        best = max(
            [best, *(best | {name: choice} for choice in choices)], key=lambda weights: figures(**weights)["map"]
        )
    spread = fmean(own.scorer(model, best)(slice(CHUNK)).std(1, correction=0).mean().item() for own in embedded)
    factor = SPREAD / spread if spread and kind != "image" else 1
    return {name: factor * weight for name, weight in best.items()}, figures(**best)


def choose_weights(model: Retriever, embedded: Embeddings) -> Figures:
    """Give each of these kinds of query the weights that validate best, choosing one weight at a time, twice over."""
    figures: Figures = {}
    for kind, own in embedded.items():
        model.weights[kind], found = _best_weights(model, kind, own)
        figures |= {f"{kind}_{name}": found[name] for name in ("rank1", "map")}
    return figures


def _attribute_fit(model: Retriever, embedded: list[Embedded]) -> float | None:
    """The probability that images give their labels, in per cent, with each label counting alike.

    Attribute search has one query for each person, so its mAP is too noisy to choose a checkpoint by.
    """
    fits = []
    for own in embedded if model.main.knows_attributes else ():
        sets = model.main.usable(sets_of(own.task.gallery, model.scheme, model.scheme))
        chances = model.columns.chances(own.gallery.probabilities, sets)
        for labels, chance in zip(sets.T, chances.T, strict=True):
            fits += [
                chance[has].mean().item()
                for label in labels.unique()
                if label and (has := labels == label).sum() >= FEWEST_EXAMPLES
            ]
    return 100 * fmean(fits) if fits else None


def validate(model: Retriever, rows: pd.DataFrame) -> Figures:
    """The score is the mean over the kinds of query under `validated_on`, or over the others where the rows have none."""
    embedded = embeddings(model, model.main.config.training.validated_on, rows) or embeddings(model, KINDS, rows)
    figures = choose_weights(model, embedded)
    scores = {kind: figures[f"{kind}_map"] for kind in embedded}
    if fit := _attribute_fit(model, embedded.get("attributes", [])):
        scores["attributes"] = figures["attributes_fit"] = fit
    return figures | {"score": fmean(scores.values())}


def best_weight(
    model: Retriever, reranker: Reranker, embedded: Sequence[Embedded], choices: Sequence[float]
) -> Figures:
    """Give the re-ranker the weight that validates best, and of equals the first."""
    first = [own.scorer(model)(slice(None)) for own in embedded]
    gains = [own.gains(reranker, slice(None), scores) for own, scores in zip(embedded, first, strict=True)]
    tried = {
        weight: judge(
            [
                (own.task, (scores + weight * gain).__getitem__)
                for own, scores, gain in zip(embedded, first, gains, strict=True)
            ]
        ).summary()
        for weight in choices
    }
    reranker.weight = max(tried, key=lambda weight: tried[weight]["map"])
    return tried[reranker.weight]


def add_pooling(model: Retriever, embedded: Embeddings) -> None:
    if by_words := [*embedded.get("text", ()), *embedded.get("attributes", ())]:
        candidates = [Pooling(model.for_photos, neighbours=neighbours) for neighbours in POOLED_NEIGHBOURS]
        for candidate in candidates:
            candidate.part = model.parts[model.for_photos]
        model.add(
            max(candidates, key=lambda candidate: best_weight(model, candidate, by_words, POOLING_WEIGHTS)["map"])
        )
