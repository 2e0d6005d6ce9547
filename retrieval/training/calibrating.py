"""Fitting a retriever's calibration: its banks on training rows, and all else on validation rows."""

import pandas as pd
import torch
from torch import Tensor

from retrieval.data.rows import sets_of
from retrieval.model.calibration import APPEAL, KINDS, Calibration, against_appeal
from retrieval.model.retriever import Retriever
from retrieval.model.scoring import Queries
from retrieval.ranking.tasks import Embedded, judge, select
from retrieval.training.loop import Figures
from retrieval.training.validation import Embeddings

BANK_SIZE = 2000
APPEAL_WEIGHTS = (0, 0.25, 0.5, 0.75)
CAUTION = 5.0  # the pull of an offset towards 0, so that a value with few examples keeps its odds


def _offsets(model: Retriever, labelled: list[Embedded]) -> Tensor:
    """Those under which the labels are likeliest. A model leans to the values that were commoner in training."""
    columns = model.columns
    offsets = torch.zeros(len(columns), requires_grad=True)
    if labelled and model.main.knows_attributes:
        logits = torch.cat([own.gallery.probabilities for own in labelled]).clamp(min=1e-12).log()
        sets = model.main.usable(torch.cat([sets_of(own.task.gallery, model.scheme, model.scheme) for own in labelled]))
        weights = (sets != 0).float()
        for number, name in enumerate(model.scheme):
            if name in model.main.config.training.evenly_judged and (known := sets[:, number] != 0).any():
                _, label, counts = sets[known, number].unique(return_inverse=True, return_counts=True)
                weights[known, number] = counts.float().mean() / counts[label]
        optimiser = torch.optim.LBFGS([offsets], max_iter=50, line_search_fn="strong_wolfe")

        def loss() -> Tensor:
            optimiser.zero_grad()
            chances = columns.chances(columns.probabilities(logits + offsets), sets)
            total = CAUTION * offsets.square().sum() - (weights * chances.clamp(min=1e-6).log()).sum()
            total.backward()
            return total

        optimiser.step(loss)
    return offsets.detach()


def _bank(model: Retriever, kind: str, rows: pd.DataFrame) -> Queries | None:
    """The sources share it equally."""
    rows = select(kind, rows).drop_duplicates(["source", "text" if kind == "text" else "source_labels"])
    if rows.empty:
        return None
    rows = rows.sample(frac=1, random_state=0).groupby("source").head(BANK_SIZE // rows["source"].nunique() + 1)
    if kind == "text":
        return model.embed_texts(rows["text"].tolist(), cache=True)
    return model.embed_sets(sets_of(rows, model.scheme, model.scheme))


def add_calibration(model: Retriever, training: pd.DataFrame, embedded: Embeddings) -> Figures:
    """`embedded` is brought up to date with it."""
    banks = {kind: bank for kind in KINDS if kind in embedded and (bank := _bank(model, kind, training))}
    # As they will be stored, so that the saved run gives the same scores.
    model.set_calibration(Calibration.of(Calibration(_offsets(model, embedded.get("attributes", [])), banks).tensors()))
    for kind, tasks in embedded.items():
        for own in tasks:
            vectors = torch.cat([own.queries.vectors, against_appeal(kind, len(own.queries.vectors))], 1)
            own.queries, own.gallery = own.queries._replace(vectors=vectors), model.calibrated(own.gallery)
    figures: Figures = {}
    for kind in banks:
        tried = {
            weight: judge(
                [(own.task, own.scorer(model, model.weights[kind] | {APPEAL: weight})) for own in embedded[kind]]
            ).summary()
            for weight in APPEAL_WEIGHTS
        }
        best = model.weights[kind][APPEAL] = max(tried, key=lambda weight: tried[weight]["map"])
        figures |= {f"{kind}_{name}": tried[best][name] for name in ("rank1", "map")}
    return figures
