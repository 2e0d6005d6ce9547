"""A retriever: named branches whose embeddings lie side by side, weights for each kind of query, and re-rankers."""

from collections.abc import Mapping, Sequence
from copy import copy

import torch
import torch.nn.functional as F
from PIL.Image import Image
from torch import Tensor

import harmonize
from harmonize import Dictionaries
from harmonize.progress import Advance
from retrieval.config import MAIN, REID
from retrieval.data.images import Crop
from retrieval.model.branch import LEARNT, PRETRAINED, Branch, PlainBranch
from retrieval.model.calibration import APPEAL, KINDS, Calibration, against_appeal, appeal
from retrieval.model.scoring import AskedSets, Gallery, Queries, scores
from retrieval.model.value_sets import ValueColumns
from retrieval.rerankers.reranker import Reranker

ATTRIBUTES, OWN = "attributes", "own"  # the second names the branch of a user's own re-ID network
# Kind of query -> the weight of each part of the embedding, as `branch.part`, and of the attributes' log-probabilities.
Weights = dict[str, dict[str, float]]


class Retriever:
    def __init__(
        self, branches: Mapping[str, PlainBranch], dictionaries: Dictionaries, weights: Weights | None = None
    ) -> None:
        self.branches, self.rerankers = dict(branches), list[Reranker]()
        self.dictionaries, self.scheme, self.columns = (
            dictionaries,
            dictionaries.scheme,
            ValueColumns(dictionaries.scheme),
        )
        self.main = branches.get(MAIN) or next(iter(branches.values()))  # it alone reads a description's words
        self.for_photos = next(name for name in (OWN, REID, *branches) if name in branches)
        self.parts, self.size = dict[str, slice](), 0  # by `branch` and by `branch.part`
        for name, branch in branches.items():
            first = self.size
            for part, size in branch.parts.items():
                if size:
                    self.parts[f"{name}.{part}"], self.size = slice(self.size, self.size + size), self.size + size
            self.parts[name] = slice(first, self.size)
        self.weights = weights or self.usual_weights()
        self.calibration: Calibration | None = None

    def set_calibration(self, calibration: Calibration) -> None:
        """The weights of the other parts must be final."""
        self.calibration, self.parts[APPEAL] = calibration, slice(self.size, self.size + len(KINDS))
        self.size += len(KINDS)
        self._banks = {
            kind: (
                self.weighted(bank._replace(vectors=F.pad(bank.vectors, (0, self.size - bank.vectors.shape[1])))),
                AskedSets.of(bank.sets, self.columns),
            )
            for kind, bank in calibration.banks.items()
        }

    def calibrated(self, gallery: Gallery) -> Gallery:
        if not self.calibration:
            return gallery
        vectors, probabilities = gallery.vectors[:, : self.parts[APPEAL].start], gallery.probabilities
        probabilities = self.columns.probabilities(probabilities.clamp(min=1e-12).log() + self.calibration.offsets)
        columns = dict.fromkeys(KINDS, vectors[:, 0] * 0)
        for kind, (weighted, asked) in self._banks.items():
            by_attributes = self.weights[kind].get(ATTRIBUTES, 0) * asked.scores(probabilities)
            columns[kind] = appeal(weighted[:, : vectors.shape[1]] @ vectors.T + by_attributes)
        return Gallery(torch.cat([vectors, torch.stack(list(columns.values()), 1)], 1), probabilities)

    def usual_weights(self) -> Weights:
        """For a kind of query that validation could not measure."""
        parts, knows = [name for name in self.parts if "." in name], self.main.knows_attributes
        own = {name: self.branches[name.partition(".")[0]] is self.main for name in parts}
        is_trained = isinstance(self.main, Branch)
        return {
            "text": {
                name: 0.25 if not own[name] else 16 if name.endswith(PRETRAINED) and is_trained else 1 for name in parts
            }
            | {ATTRIBUTES: 0.04 * knows},
            "attributes": {name: 1 if own[name] else 0.5 for name in parts if name.endswith(LEARNT) or not is_trained}
            | {ATTRIBUTES: 0.05 * (knows or not is_trained)},
            "image": {name: float(name.startswith(f"{self.for_photos}.")) for name in parts},
        }

    def add(self, reranker: Reranker) -> None:
        reranker.part = self.parts[f"{reranker.branch}.{LEARNT}" if reranker.reads_learnt_part else reranker.branch]
        self.rerankers.append(reranker)

    def reranker(self, name: str) -> Reranker | None:
        return next((reranker for reranker in self.rerankers if reranker.name == name), None)

    def alone(self, name: str, weights: Weights | None = None) -> "Retriever":
        """One branch, with the re-rankers that read it."""
        alone = Retriever({name: self.branches[name]}, self.dictionaries, weights)
        for reranker in self.rerankers:
            if reranker.branch == name:
                alone.add(copy(reranker))
        return alone

    @property
    def batch_size(self) -> int:
        return self.main.encoders.batch_size

    def _needed(self, kind: str | None) -> dict[str, PlainBranch]:
        """A photo needs only the branches that count for photos, and the one for company."""
        counted = (
            {part.partition(".")[0] for part, weight in self.weights[kind].items() if weight} if kind else self.branches
        )
        return {name: branch for name, branch in self.branches.items() if name in counted or name == self.for_photos}

    def joined(self, galleries: dict[str, Gallery]) -> Gallery:
        none = next(iter(galleries.values())).vectors[:, :0]
        sizes = {name: own.stop - own.start for name, own in self.parts.items() if "." not in name}
        vectors = torch.cat(
            [galleries[name].vectors if name in galleries else F.pad(none, (0, size)) for name, size in sizes.items()],
            1,
        )
        judges = [
            g.probabilities
            for name, g in galleries.items()
            if (own := self.branches[name]).knows_attributes or own is self.main
        ]
        if len(judges) > 1:  # judges who err differently do better together
            judges = [self.columns.probabilities(torch.stack(judges).prod(0).clamp(min=1e-12).log() / len(judges))]
        gallery = Gallery(vectors, judges[0] if judges else vectors[:, :0])
        return self.calibrated(gallery) if len(galleries) == len(self.branches) else gallery

    def prepare(self, image: Image, kind: str | None = None) -> dict[str, Tensor]:
        """The pixels that each branch takes."""
        return {name: branch.encoders.pixels(image) for name, branch in self._needed(kind).items()}

    def embed_prepared(self, batch: Sequence[dict[str, Tensor]]) -> Gallery:
        stacked = {name: torch.stack([pixels[name] for pixels in batch]) for name in batch[0]}
        return self.joined(
            {
                name: (own := self.branches[name]).embed_features(own.encoders.encode_pixels(pixels))
                for name, pixels in stacked.items()
            }
        )

    def embed_images(self, crops: Sequence[Image], kind: str | None = None) -> Gallery:
        """With `kind`, the parts that do not count for such queries are left zero."""
        batches = (crops[start : start + self.batch_size] for start in range(0, len(crops), self.batch_size))
        return Gallery.join(self.embed_prepared([self.prepare(crop, kind) for crop in batch]) for batch in batches)

    def embed_crops(
        self, crops: Sequence[Crop], keys: Sequence[str], advance: Advance = lambda done: None, kind: str | None = None
    ) -> Gallery:
        needed = self._needed(kind)
        slowest = self.main if self.main in needed.values() else needed[self.for_photos]
        return self.joined(
            {
                name: own.embed_crops(crops, keys, advance if own is slowest else lambda done: None)
                for name, own in needed.items()
            }
        )

    def _queries(self, kind: str, sets: Tensor, text: Tensor | None = None) -> Queries:
        sets = self.main.usable(sets)
        parts = [branch.embed_queries(sets, text if branch is self.main else None) for branch in self.branches.values()]
        if self.calibration:
            parts.append(against_appeal(kind, len(sets)))
        return Queries(kind, torch.cat(parts, 1), sets)

    def embed_texts(self, texts: Sequence[str], cache: bool = False) -> Queries:
        """With what the run's own dictionaries make of each description."""
        readings = (
            {c.attribute: c.bits for c in reading.claims}
            for reading in harmonize.extract_many(texts, self.dictionaries)
        )
        sets, encoders = (
            torch.tensor([[bits.get(name, 0) for name in self.scheme] for bits in readings]),
            self.main.encoders,
        )
        return self._queries(
            "text",
            sets,
            (encoders.text_features if cache else encoders.encode_texts)(texts) if self.main.reads_text else None,
        )

    def embed_sets(self, sets: Tensor) -> Queries:
        return self._queries("attributes", sets)

    def photo_queries(self, vectors: Tensor) -> Queries:
        return Queries("image", vectors, torch.zeros(len(vectors), len(self.scheme), dtype=torch.int64))

    def weighted(self, queries: Queries, weights: Mapping[str, float] | None = None) -> Tensor:
        factors = torch.zeros(self.size)
        for name, weight in (weights or self.weights[queries.kind]).items():
            if name in self.parts:
                factors[self.parts[name]] = weight
        return queries.vectors * factors

    def scores(self, queries: Queries, gallery: Gallery, weights: Mapping[str, float] | None = None) -> Tensor:
        """(Q, G). Validation, evaluation and search all call this."""
        weights = weights or self.weights[queries.kind]
        gallery = self.main.judged(gallery) if weights.get(ATTRIBUTES) else gallery
        return scores(self.weighted(queries, weights), queries.sets, gallery, self.columns, weights.get(ATTRIBUTES, 0))
