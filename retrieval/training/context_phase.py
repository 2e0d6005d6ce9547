"""Training SR-GCN on the finished branch's embeddings of people who were really seen together."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn

from retrieval.data.rows import TrainingRows
from retrieval.losses import functions as losses
from retrieval.model.retriever import Retriever
from retrieval.ranking.company import InCompany, have_company, in_company
from retrieval.ranking.tasks import Task, judge, shared_codes, viewpoints
from retrieval.rerankers.company import Company
from retrieval.rerankers.sr_gcn import BestMatch, SrGcn
from retrieval.training.batches import Batch
from retrieval.training.loop import Figures, Phase
from retrieval.training.validation import best_weight

QUERIES, CANDIDATES = 8, 48  # in a step
# The model already tells its training persons apart, so a softer loss would only teach SR-GCN to lift everyone.
TRAINING_WEIGHT, SCALE = 0.5, 20
WEIGHTS = (0.3, 0.2, 0.15, 0.1, 0.05, 0, 0.4, 0.6, 0.8, 1.2)
MOST_VALIDATION_QUERIES, VALIDATIONS = 1000, 4


class _Rankings(torch.utils.data.Dataset[Batch]):
    """Queries with their best candidates, as they would reach the rectifier."""

    def __init__(self, company: InCompany, seed: int, rank: int) -> None:
        self._company, self._seed, self._rank = company, seed, rank
        self._persons = shared_codes(company.task, lambda rows: rows["person_id"])
        self._viewpoints = shared_codes(company.task, viewpoints)

    def __getitem__(self, step: int) -> Batch:
        company = self._company
        chosen = np.random.default_rng([self._seed, step, self._rank]).integers(len(company.own_frame), size=QUERIES)
        same, same_view = (asked[chosen, None] == shown for asked, shown in (self._persons, self._viewpoints))
        queries, gallery = company.company(chosen), company.gallery.vectors
        ignored = torch.from_numpy(same & same_view | (company.own_frame[chosen, None] == company.frames.frame))
        scores, best = (queries.centres @ gallery.T).masked_fill(ignored, -2).topk(min(CANDIDATES, len(gallery)))
        return {
            "queries": queries.repeated(best.shape[1]),
            "candidates": company.frames.company(best.flatten().numpy()),
            "scores": scores,
            "matches": (torch.from_numpy(same) & ~ignored).gather(1, best),
        }


class _Objective(nn.Module):
    def __init__(self, rectifier: nn.Module) -> None:
        super().__init__()
        self.rectifier = rectifier

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        gains = self.rectifier(Company(*batch["queries"]), Company(*batch["candidates"])).view_as(batch["scores"])
        return {
            "ranking": losses.pairwise_ranking(SCALE * (batch["scores"] + TRAINING_WEIGHT * gains), batch["matches"])
        }


def _task(asking: pd.DataFrame, gallery: pd.DataFrame) -> Task:
    return Task("image", asking[asking["person_id"].notna() & have_company(asking, gallery)], gallery, "person_id")


def context_phase(model: Retriever, rows: TrainingRows, rank: int) -> Phase | None:
    """Gives the model its SR-GCN, unless no training or no validation person is seen in company and elsewhere too."""
    seen = pd.concat([rows.train, rows.validation])
    recurring = seen["person_id"][viewpoints(seen).groupby(seen["person_id"]).transform("nunique") > 1]
    training = _task(rows.train[rows.train["person_id"].isin(recurring)], rows.train)
    # Validation persons seldom meet each other, so training persons serve as their company and as distractors.
    validation = _task(rows.validation[rows.validation["person_id"].isin(recurring)], seen)
    if training.queries.empty or validation.queries.empty:
        return None
    validation.queries = validation.queries.sort_values("key").head(MOST_VALIDATION_QUERIES)
    model.add(rectifier := SrGcn(model.for_photos, dimensions=model.size))
    model.add(rival := BestMatch(model.for_photos))
    company, config = in_company(model, validation, model.scheme), model.main.config
    alone = judge([(validation, company.scorer(model))]).summary()
    rivals = {
        "company_map": alone["map"],
        "company_best_match_map": best_weight(model, rival, [company], WEIGHTS)["map"],
    }

    def validate() -> Figures:
        found = best_weight(model, rectifier, [company], WEIGHTS)
        return rivals | {"company_rectified_map": found["map"], "weight": rectifier.weight, "score": found["map"]}

    def rankings() -> _Rankings:
        return _Rankings(in_company(model, training, model.scheme), config.training.seed, rank)

    steps = config.rerankers.context_steps
    settings = config.training.model_copy(update={"steps": steps, "validate_every": -(-steps // VALIDATIONS)})
    return Phase("sr_gcn", _Objective(rectifier.network), rankings, settings, validate)
