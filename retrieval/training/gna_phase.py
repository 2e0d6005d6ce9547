"""Training GNA-RNN on the finished main branch's image embeddings."""

import pandas as pd
import torch
from torch import Tensor, nn

from retrieval.config import MAIN
from retrieval.losses import functions as losses
from retrieval.model.retriever import Retriever
from retrieval.ranking.tasks import embed, judge, pictures_of, tasks
from retrieval.rerankers.gna import GatedAttention, GnaRnn, vocabulary_of
from retrieval.training.batches import Batch, Sampler
from retrieval.training.loop import Figures, Phase

NEGATIVES = 3
VALIDATION_QUERIES, VALIDATION_IMAGES = 100, 150  # every pair costs a pass of the LSTM
GNA_WEIGHTS = (0, 0.002, 0.005, 0.01, 0.02)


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


def gna_phase(model: Retriever, train: pd.DataFrame, validation: pd.DataFrame, rank: int) -> Phase | None:
    """Gives the model its GNA-RNN, unless there are no descriptions to train and validate it on."""
    described, task, config = train[train["text"].notna()], next(tasks("text", validation), None), model.main.config
    if described.empty or task is None:
        return None
    model.add(gna := GnaRnn(MAIN, vocabulary=vocabulary_of(described["text"]), dimensions=config.heads.dimensions))
    task.gallery = task.gallery.sample(frac=1, random_state=0).head(VALIDATION_IMAGES)
    task.queries = (
        task.queries[task.queries["key"].isin(task.gallery["key"])].drop_duplicates("key").head(VALIDATION_QUERIES)
    )
    embedded = embed(model, task, model.scheme)

    def pairs() -> _Pairs:
        vectors = pictures_of(model, described).vectors[:, gna.part]
        return _Pairs(gna.network, described, vectors, config.data.batch_size, config.training.seed, rank)

    def validate() -> Figures:
        found = judge([(task, embedded.by_gna_alone(gna))]).summary()
        return {"gna_rank1": found["rank1"], "gna_map": found["map"], "score": found["map"]}

    settings = config.training.model_copy(update={"steps": config.rerankers.gna_steps})
    return Phase("gna", _Objective(gna.network), pairs, settings, validate)
