"""Training SR-GCN on the finished model's embeddings of people who were really seen together."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from harmonize import Scheme
from retrieval.data.rows import TrainingRows
from retrieval.evaluation.company import InCompany, have_company, in_company
from retrieval.evaluation.protocols import Task, judge, shared_codes, viewpoints
from retrieval.losses import functions as losses
from retrieval.model.model import Model
from retrieval.rerankers.company import Company
from retrieval.rerankers.sr_gcn import Compare, Rectifier, best_context_match
from retrieval.training.batches import Batch
from retrieval.training.loop import Figures, Phase

QUERIES, CANDIDATES = 8, 48  # in a step
# The model already tells its training persons apart, so a softer loss would only teach SR-GCN to lift everyone.
TRAINING_WEIGHT, SCALE = 0.5, 20
WEIGHTS = (0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8, 1.2)
MOST_VALIDATION_QUERIES, VALIDATIONS = 1000, 4


class _Rankings(torch.utils.data.Dataset[Batch]):
    """Queries with their best candidates, as they would reach the rectifier."""

    def __init__(self, company: InCompany, seed: int, rank: int) -> None:
        self._company, self._seed, self._rank = company, seed, rank
        self._persons = shared_codes(company.embedded.task, lambda rows: rows["person_id"])
        self._viewpoints = shared_codes(company.embedded.task, viewpoints)

    def __getitem__(self, step: int) -> Batch:
        company = self._company
        chosen = np.random.default_rng([self._seed, step, self._rank]).integers(len(company.own_frame), size=QUERIES)
        same, same_view = (asked[chosen, None] == shown for asked, shown in (self._persons, self._viewpoints))
        queries, gallery = company.queries(chosen), company.embedded.gallery.vectors
        ignored = torch.from_numpy(same & same_view | (company.own_frame[chosen, None] == company.frames.frame))
        scores, best = (queries.centres @ gallery.T).masked_fill(ignored, -2).topk(min(CANDIDATES, len(gallery)))
        return {
            "queries": queries.repeated(best.shape[1]),
            "candidates": company.frames.company(best.flatten().numpy()),
            "scores": scores,
            "matches": (torch.from_numpy(same) & ~ignored).gather(1, best),
        }


class _Objective(nn.Module):
    def __init__(self, rectifier: Rectifier) -> None:
        super().__init__()
        self.rectifier = rectifier

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        gains = self.rectifier(Company(*batch["queries"]), Company(*batch["candidates"])).view_as(batch["scores"])
        return {
            "ranking": losses.pairwise_ranking(SCALE * (batch["scores"] + TRAINING_WEIGHT * gains), batch["matches"])
        }


def _task(asking: pd.DataFrame, gallery: pd.DataFrame) -> Task:
    return Task("image", asking[asking["person_id"].notna() & have_company(asking, gallery)], gallery, "person_id")


def _best_weight(model: Model, company: InCompany, compare: Compare) -> tuple[float, dict[str, float]]:
    task, first = company.embedded.task, company.embedded.scorer(model)(slice(None))
    gains = company.gains(compare, slice(None), first)
    tried = {weight: judge([(task, (first + weight * gains).__getitem__)]).summary() for weight in WEIGHTS}
    return max(tried.items(), key=lambda item: item[1]["map"])


def context_phase(model: Model, rows: TrainingRows, scheme: Scheme, rank: int) -> Phase | None:
    """Gives the model its SR-GCN, unless no training or no validation person is seen in company and elsewhere too."""
    seen = pd.concat([rows.train, rows.validation])
    recurring = seen["person_id"][viewpoints(seen).groupby(seen["person_id"]).transform("nunique") > 1]
    training = _task(rows.train[rows.train["person_id"].isin(recurring)], rows.train)
    # Validation persons seldom meet each other, so training persons serve as their company and as distractors.
    validation = _task(rows.validation[rows.validation["person_id"].isin(recurring)], seen)
    if training.queries.empty or validation.queries.empty:
        return None
    validation.queries = validation.queries.sort_values("key").head(MOST_VALIDATION_QUERIES)
    rectifier = model.rectifier = Rectifier(model.size)
    company = in_company(model, validation, scheme)
    rival_weight, rival = _best_weight(model, company, best_context_match)
    alone = judge([(validation, company.embedded.scorer(model))]).summary()
    rivals = {"company_map": alone["map"], "company_best_match_map": rival["map"], "best_match_weight": rival_weight}

    def validate() -> Figures:
        weight, found = _best_weight(model, company, rectifier)
        return rivals | {"company_rectified_map": found["map"], "context_weight": weight, "score": found["map"]}

    steps, rankings = (
        model.config.context_steps,
        _Rankings(in_company(model, training, scheme), model.config.seed, rank),
    )
    return Phase("context", _Objective(rectifier), rankings, steps, -(-steps // VALIDATIONS), validate)
