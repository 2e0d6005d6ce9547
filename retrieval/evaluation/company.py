"""Image search among crops that are grouped by frame, with and without the help of a person's company."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from harmonize import Scheme
from retrieval.evaluation.protocols import Embedded, Scored, Scorer, Task, embed, shared_codes
from retrieval.model.encoders import Advance
from retrieval.model.model import Model
from retrieval.rerankers.company import Company, Frames, Rows
from retrieval.rerankers.sr_gcn import Compare, best_context_match, context_gains


def frame_names(rows: pd.DataFrame) -> pd.Series:
    return rows["source"] + " " + rows["frame"]


def have_company(queries: pd.DataFrame, gallery: pd.DataFrame) -> pd.Series:
    present = gallery.groupby(frame_names(gallery))["person_id"].agg(set)
    beside = frame_names(queries).map(present)
    flags = [isinstance(there, set) and there != {own} for there, own in zip(beside, queries["person_id"], strict=True)]
    return pd.Series(flags, queries.index, bool)


@dataclass
class InCompany:
    embedded: Embedded
    frames: Frames
    own_frame: Rows  # (Q,)
    companions: Rows  # (Q, K) of the gallery

    def queries(self, chosen: Rows | slice) -> Company:
        return Company(self.embedded.queries.vectors[chosen], self.frames.vectors(self.companions[chosen]))

    def gains(self, compare: Compare, chunk: slice, scores: Tensor) -> Tensor:
        """(Q, G). A query's own frame gains nothing: its company is the query's by definition."""
        numbers = np.arange(len(self.own_frame))[chunk]
        gains = [
            context_gains(compare, self.queries(slice(number, number + 1)), own, self.frames)
            for number, own in zip(numbers, scores, strict=True)
        ]
        return torch.stack(gains) * torch.from_numpy(self.own_frame[chunk, None] != self.frames.frame)

    def scorer(self, model: Model, compare: Compare, weight: float) -> Scorer:
        def rectified(chunk: slice) -> Tensor:
            first = self.embedded.scorer(model)(chunk)
            return first + weight * self.gains(compare, chunk, first)

        return rectified


def in_company(model: Model, task: Task, scheme: Scheme, advance: Advance = lambda done: None) -> InCompany:
    embedded = embed(model, task, scheme, advance)
    own_frame, frame = shared_codes(task, frame_names)
    own_person, person = shared_codes(task, lambda rows: rows["person_id"])
    frames = Frames(frame, embedded.gallery.vectors.__getitem__)
    members = frames.members(own_frame)
    return InCompany(embedded, frames, own_frame, np.where(person[members] == own_person[:, None], -1, members))


def scored(model: Model, protocol: str, rows: pd.DataFrame, scheme: Scheme, advance: Advance) -> Scored:
    """Each source's `query` rows against its other rows: those that have company, or under `company_all` all of them."""
    listed: Scored = []
    for _, own in rows.groupby("source"):
        queries, gallery = own[own["role"] == "query"], own[own["role"] != "query"]
        if not (accompanied := have_company(queries, gallery)).any():
            continue
        task = Task("image", queries if "_all" in protocol else queries[accompanied], gallery, "person_id")
        company = in_company(model, task, scheme, advance)
        if protocol.endswith("_rectified") and model.rectifier:
            listed.append((task, company.scorer(model, model.rectifier, model.calibration.context)))
        elif protocol.endswith("_best_match"):
            listed.append((task, company.scorer(model, best_context_match, model.calibration.best_match)))
        else:
            listed.append((task, company.embedded.scorer(model)))
    return listed
