"""What all re-rankers have in common: each adds a gain to the scores of a query's best candidates."""

from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from retrieval.rerankers.company import Company, Frames, Rows


class Asked(NamedTuple):
    """What is known of one query beyond its scores."""

    text: str | None = None
    company: Company | None = None  # of a photo in a frame


class Reranker:
    name: ClassVar[str]
    candidates: ClassVar[int]  # how many of the best it looks at
    reads_learnt_part: ClassVar[bool] = False  # of its branch's embedding, else all of it
    part: slice  # where that lies, set by the retriever

    def __init__(self, branch: str, weight: float = 0, **options: Any) -> None:
        self.branch, self.weight, self.options = branch, weight, options
        self.network: nn.Module = nn.Identity()

    def compare(self, asked: Asked, best: Rows, scores: Tensor, gallery: Frames) -> Tensor | None:
        """The gains of these rows of the gallery, which have these scores; None if it cannot judge such a query."""
        raise NotImplementedError

    @torch.no_grad()
    def gains(self, asked: Asked, scores: Tensor, gallery: Frames, rows: Rows | None = None) -> Tensor:
        """For one query's `scores` of these rows, or of all. They are never negative, so the best candidates stay ahead of the rest."""
        gains, best = torch.zeros_like(scores), scores.topk(min(self.candidates, len(scores))).indices.numpy()
        if (
            len(best)
            and (found := self.compare(asked, best if rows is None else rows[best], scores[best], gallery)) is not None
        ):
            gains[best] = found.cpu()
        return gains

    def __call__(self, asked: Asked, scores: Tensor, gallery: Frames, rows: Rows | None = None) -> Tensor:
        return scores + self.weight * self.gains(asked, scores, gallery, rows)
