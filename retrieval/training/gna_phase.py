"""Training GNA-RNN on the finished main model's image embeddings."""

import pandas as pd
import torch
from torch import Tensor, nn

from harmonize import Scheme
from retrieval.evaluation.protocols import Embedded, embed, judge, pictures_of, tasks
from retrieval.losses import functions as losses
from retrieval.model.model import Model
from retrieval.rerankers.gna import GatedAttention, vocabulary_of
from retrieval.rerankers.gna_gains import gains, pair_scores
from retrieval.training.batches import Batch, Sampler
from retrieval.training.loop import Figures, Phase

NEGATIVES = 3
VALIDATION_QUERIES, VALIDATION_IMAGES = 100, 150  # every pair costs a pass of the LSTM
WEIGHTS = (0, 0.002, 0.005, 0.01, 0.02)


class _Pairs(torch.utils.data.Dataset[Batch]):
    def __init__(
        self, gna: GatedAttention, rows: pd.DataFrame, vectors: Tensor, size: int, seed: int, rank: int
    ) -> None:
        self._gna, self._texts, self._vectors, self._rank = gna, rows["text"].tolist(), vectors, rank
        self._persons = torch.from_numpy(pd.factorize(rows["person_id"].fillna(rows["key"]))[0])
        self._sample = Sampler(rows, max(size // (1 + NEGATIVES), 1 + NEGATIVES), 1, seed)

    def __getitem__(self, step: int) -> Batch:
        rows = self._sample(step, self._rank)
        shown = torch.cat([rows.roll(shift) for shift in range(1 + NEGATIVES)])
        words = self._gna.tokenize([self._texts[row] for row in rows.tolist()]).repeat(1 + NEGATIVES, 1)
        return {
            "words": words,
            "images": self._vectors[shown],
            "same": self._persons[shown] == self._persons[rows].repeat(1 + NEGATIVES),
        }


class _Objective(nn.Module):
    def __init__(self, gna: GatedAttention) -> None:
        super().__init__()
        self.gna = gna

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        return {"pairs": losses.pair_matching(self.gna(batch["words"], batch["images"])[0], batch["same"])}


def alone(gna: GatedAttention, embedded: Embedded, chunk: slice) -> Tensor:
    texts = embedded.task.queries["text"].iloc[chunk]
    return torch.stack([pair_scores(gna, text, embedded.gallery.vectors)[0] for text in texts])


def gna_phase(
    model: Model, train: pd.DataFrame, validation: pd.DataFrame, scheme: Scheme, rank: int
) -> tuple[Phase, list[str]] | None:
    """Gives the model its GNA-RNN, unless there are no descriptions to train and validate it on."""
    described, task = train[train["text"].notna()], next(tasks("text", validation), None)
    if described.empty or task is None:
        return None
    vocabulary = vocabulary_of(described["text"])
    gna = model.gna = GatedAttention(vocabulary, model.config.dimensions)
    vectors = pictures_of(model, described).vectors
    task.gallery = task.gallery.sample(frac=1, random_state=0).head(VALIDATION_IMAGES)
    task.queries = (
        task.queries[task.queries["key"].isin(task.gallery["key"])].drop_duplicates("key").head(VALIDATION_QUERIES)
    )
    embedded = embed(model, task, scheme)

    def validate() -> Figures:
        found = judge([(task, lambda chunk: alone(gna, embedded, chunk))]).summary()
        return {"gna_rank1": found["rank1"], "gna_map": found["map"], "score": found["map"]}

    pairs = _Pairs(gna, described, vectors, model.config.batch_size, model.config.seed, rank)
    return Phase(
        "gna", _Objective(gna), pairs, model.config.gna_steps, model.config.validate_every, validate
    ), vocabulary


def reranking_weight(model: Model, validation: pd.DataFrame, scheme: Scheme) -> float:
    assert model.gna
    task = next(tasks("text", validation))
    embedded = embed(model, task, scheme)
    first = embedded.scorer(model)(slice(None))
    added = gains(model.gna, task.queries["text"].tolist(), embedded.gallery.vectors, first)
    return max(WEIGHTS, key=lambda weight: judge([(task, (first + weight * added).__getitem__)]).summary()["map"])
