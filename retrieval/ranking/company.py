"""Image search among crops that are grouped by frame, with and without the help of a person's company."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from harmonize import Scheme
from harmonize.progress import Advance
from retrieval.model.retriever import Retriever
from retrieval.ranking.tasks import Embedded, Task, embed, shared_codes
from retrieval.rerankers.company import Company, Frames, Rows
from retrieval.rerankers.reranker import Asked, Reranker


def frame_names(rows: pd.DataFrame) -> pd.Series:
    return rows["source"] + " " + rows["frame"]


def have_company(queries: pd.DataFrame, gallery: pd.DataFrame) -> pd.Series:
    present = gallery.groupby(frame_names(gallery))["person_id"].agg(set)
    beside = frame_names(queries).map(present)
    flags = [isinstance(there, set) and there != {own} for there, own in zip(beside, queries["person_id"], strict=True)]
    return pd.Series(flags, queries.index, bool)


@dataclass
class InCompany(Embedded):
    frames: Frames
    own_frame: Rows  # (Q,)
    companions: Rows  # (Q, K) of the gallery

    def company(self, chosen: Rows | slice) -> Company:
        return Company(self.queries.vectors[chosen], self.frames.vectors(self.companions[chosen]))

    def gains(self, reranker: Reranker, chunk: slice, scores: Tensor) -> Tensor:
        """(Q, G). A query's own frame gains nothing: its company is the query's by definition."""
        asked = (
            Asked(company=self.company(slice(number, number + 1))) for number in np.arange(len(self.own_frame))[chunk]
        )
        gains = [reranker.gains(own, row, self.frames) for own, row in zip(asked, scores, strict=True)]
        return torch.stack(gains) * torch.from_numpy(self.own_frame[chunk, None] != self.frames.frame)


def in_company(model: Retriever, task: Task, scheme: Scheme, advance: Advance = lambda done: None) -> InCompany:
    embedded = embed(model, task, scheme, advance)
    own_frame, frame = shared_codes(task, frame_names)
    own_person, person = shared_codes(task, lambda rows: rows["person_id"])
    frames = Frames(frame, embedded.gallery.vectors.__getitem__)
    members = frames.members(own_frame)
    companions = np.where(person[members] == own_person[:, None], -1, members)
    return InCompany(task, embedded.queries, embedded.gallery, frames, own_frame, companions)
