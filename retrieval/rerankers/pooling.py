"""Images of one person pool their evidence: a candidate's score moves towards those of the candidates that look like it."""

import torch.nn.functional as F
from torch import Tensor

from retrieval.rerankers.company import Frames, Rows
from retrieval.rerankers.reranker import Asked, Reranker


class Pooling(Reranker):
    name, candidates = "pooling", 300

    def __init__(self, branch: str, weight: float = 0, *, temperature: float = 0.2, neighbours: int = 5) -> None:
        super().__init__(branch, weight, temperature=temperature, neighbours=neighbours)

    def compare(self, asked: Asked, best: Rows, scores: Tensor, gallery: Frames) -> Tensor:
        vectors = F.normalize(gallery.vectors(best)[:, self.part], dim=1)
        likeness, nearest = (vectors @ vectors.T).topk(min(self.options["neighbours"], len(best)))
        pooled = ((likeness / self.options["temperature"]).softmax(1) * scores[nearest]).sum(1)
        return pooled - pooled.min()
