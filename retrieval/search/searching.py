"""`search`: a description, attributes, a photo, or several at once, against an index."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from PIL.Image import Image

from harmonize import HarmonizeError
from harmonize.crops import Box, cut
from retrieval.data import images
from retrieval.model.checkpoint import Run, load_run
from retrieval.model.detection import Detector, load_detector
from retrieval.model.scoring import Gallery, Queries
from retrieval.ranking.frames import are_others, embed_persons
from retrieval.rerankers.company import Company, Frames
from retrieval.rerankers.gna import GnaRnn, words_of
from retrieval.rerankers.pooling import Pooling
from retrieval.rerankers.reranker import Asked
from retrieval.rerankers.sr_gcn import SrGcn
from retrieval.search.index import Index

Parts = list[Queries]
Ranking = tuple[list[int], torch.Tensor, Gallery]


@dataclass
class Query:
    text: str | None = None
    attributes: str | None = None  # "gender=female torso_color=red|pink"
    image: Image | Path | str | None = None
    box: Box | None = None  # where in the image the person is; the others there are then their company

    def __post_init__(self) -> None:
        self.image = Path(self.image) if isinstance(self.image, str) else self.image
        self.frame = images.open_query_image(self.image) if isinstance(self.image, Path) else self.image
        try:
            self.crop = self.frame and cut(self.frame, self.box)
        except ValueError as error:
            raise HarmonizeError(str(error)) from None


@dataclass
class Match:
    """One attribute that the query asks for, and how likely the model finds it in a hit."""

    attribute: str
    label: str
    probability: float
    matched: bool


@dataclass
class Hit:
    rank: int
    score: float
    file: str
    box: Box | None = None
    seconds: float | None = None
    attributes: list[Match] = field(default_factory=list)
    word_gates: list[tuple[str, float]] = field(default_factory=list)


class Searcher:
    def __init__(self, folder: Path, model: str | Run | None = None) -> None:
        self.index = Index(folder)
        if not model and (built_by := Path(self.index.info.model)).is_absolute() and not built_by.exists():
            raise HarmonizeError(f"{folder}: was built by {built_by}, which is gone; say where it is now with --model")
        self.run = model if isinstance(model, Run) else load_run(model or self.index.info.model)
        self.index.require(self.run)

    def _sets(self, attributes: str) -> torch.Tensor:
        asked = self.run.model.scheme.parse(attributes)
        return torch.tensor([[asked.get(name, 0) for name in self.run.model.scheme]])

    def encode(self, query: Query) -> Parts:
        model, parts = self.run.model, []
        if query.text and query.text.strip():
            parts.append(model.embed_texts([query.text]))
            if not (model.main.reads_text or parts[-1].sets.any()):
                raise HarmonizeError(
                    f"{self.run.name} knows a description by its attributes alone, and this one gives none"
                )
        if query.attributes and query.attributes.strip():
            parts.append(model.embed_sets(self._sets(query.attributes)))
            if not parts[-1].sets.any():
                raise HarmonizeError(
                    f"attributes: '{query.attributes}' says nothing that {self.run.name} was trained on"
                )
        if query.crop:
            parts.append(model.photo_queries(model.embed_images([query.crop], "image").vectors))
        if not parts:
            raise HarmonizeError("say whom to look for, with a description, attributes or a photo")
        return parts

    def rank(self, parts: Parts, top: int) -> Ranking:
        """The best rows of the index, their scores and their embeddings."""
        rows = self.index.candidates(torch.stack(list(map(self.run.model.weighted, parts))).sum(0), top)
        if not len(rows):
            raise HarmonizeError(f"{self.index.folder}: the index is empty")
        gallery = self.index.gallery(rows)
        found = torch.cat([self.run.model.scores(part, gallery) for part in parts]).mean(0)
        best = found.topk(min(top, len(rows)))
        return rows[best.indices.numpy()].tolist(), best.values, gallery.take(best.indices)

    @cached_property
    def _frames(self) -> Frames:
        return Frames(self.index.frame_numbers, lambda rows: self.index.gallery(rows).vectors)

    @cached_property
    def detector(self) -> Detector | None:
        return load_detector(self.index.info.detector) if self.index.info.detector else None

    def _companions(self, query: Query) -> torch.Tensor | None:
        """(K, D): the others in the query's frame, from the index if it holds that frame."""
        if query.frame is None or query.box is None:
            return None
        if isinstance(query.image, Path) and len(rows := self.index.rows_of(query.image)):
            boxes, vectors = self.index.items["box"].take(rows).to_pylist(), self._frames.vectors(rows)
        else:
            detections = self.detector(query.frame, Path()) if self.detector else []
            boxes, embedded = embed_persons(self.run.model, query.frame, detections, "image")
            if embedded is None:
                return None
            vectors = embedded.vectors
        return vectors[torch.from_numpy(are_others(np.array(boxes), np.array(query.box)))]

    def _in_context(self, query: Query, parts: Parts, ranking: Ranking) -> Ranking:
        """Words have no company, so their best hit joins them as a photo, for a second round."""
        model, (rows, found, gallery) = self.run.model, ranking
        if not (rectifier := model.reranker("sr_gcn")) or not self.index.holds_frames:
            return ranking
        if query.crop:
            if (companions := self._companions(query)) is None:
                return ranking
            seen = Company(parts[-1].vectors, companions[None])
        else:
            seen = self._frames.company(np.array(rows[:1]))
            if not seen.companions.any():
                return ranking
            parts = [*parts, model.photo_queries(seen.centres)]
            rows, found, gallery = self.rank(parts, len(rows))
        gains = rectifier.gains(Asked(company=seen), found, self._frames, np.array(rows))
        return rows, found + rectifier.weight * gains / len(parts), gallery

    def _matches(self, parts: Parts, probabilities: torch.Tensor) -> list[Match]:
        model, predictable = self.run.model, self.run.info.predictable if self.run.info else []
        matches = {}
        for part in parts if predictable else []:
            chances = ((probabilities * model.columns.allowed(part.sets)) @ model.columns.membership)[0]
            for name, mask, chance in zip(model.scheme, part.sets[0].tolist(), chances.tolist(), strict=True):
                if mask and name in predictable:
                    matches[name] = Match(name, model.scheme.label(name, mask), round(chance, 3), chance >= 0.5)
        return list(matches.values())

    def search(
        self, query: Query, top: int = 10, rerank: bool = False, context: bool = True, pool: bool = False
    ) -> list[Hit]:
        """With `rerank`, GNA-RNN re-orders the best candidates of a description, and says which words counted.

        With `context`, SR-GCN lifts the candidates in whole frames whose company matches the query's.
        With `pool`, candidates that look like one person pool their evidence.
        """
        model, parts = self.run.model, self.encode(query)
        gna, pooling = model.reranker("gna") if rerank else None, model.reranker("pooling") if pool else None
        if rerank and not (gna and query.text):
            raise HarmonizeError(
                "re-ranking needs a description, and a run that was trained on descriptions with `gna_steps`"
            )
        if pool and not pooling:
            raise HarmonizeError("pooling needs a run whose validation persons had descriptions or labels")
        ranking = self.rank(parts, max(top, (Pooling if pool else SrGcn).candidates))
        rows, found, gallery = self._in_context(query, parts, ranking) if context else ranking
        for reranker in filter(None, [pooling, gna]):
            found = reranker(Asked(query.text), found, Frames.of_crops(gallery.vectors))
        best = found.argsort(descending=True, stable=True)[:top]
        rows, found, gallery = [rows[at] for at in best], found[best], gallery.take(best)
        gates: list[list[tuple[str, float]]] = [[] for _ in rows]
        if isinstance(gna, GnaRnn) and query.text:
            opened = gna.pair_scores(query.text, gallery.vectors)[1].double().round(decimals=3).tolist()
            gates = [list(zip(words_of(query.text), row, strict=True)) for row in opened]
        items = self.index.items.take(rows).to_pylist()
        return [
            Hit(at + 1, round(float(found[at]), 4), items[at]["file"], items[at]["box"] and tuple(items[at]["box"]), items[at]["seconds"],
                self._matches(parts, gallery.probabilities[at]), gates[at])
            for at in range(len(rows))
        ]  # fmt: skip
