"""`search`: a description, attributes, a photo, or several at once, against an index."""

from functools import cached_property
from pathlib import Path

import numpy as np
import torch

import harmonize
from harmonize import HarmonizeError
from retrieval.model.checkpoint import Run, load_run
from retrieval.model.detection import Detector, load_detector
from retrieval.model.own_network import with_own_network
from retrieval.model.scoring import Gallery, Queries
from retrieval.ranking.frames import are_others, embed_persons
from retrieval.rerankers.company import Company, Frames
from retrieval.rerankers.gna import GnaRnn, words_of
from retrieval.rerankers.pooling import Pooling
from retrieval.rerankers.reranker import Asked
from retrieval.search.index import CANDIDATES, INDEX, Index, stamp
from retrieval.search.people import People
from retrieval.search.query import Hit, Match, Query, Understood, Verdict

Parts = list[Queries]
Ranking = tuple[list[int], torch.Tensor, Gallery]
UNSURE = (0.35, 0.65)


class Searcher:
    def __init__(self, folder: Path | str, model: str | Run | None = None) -> None:
        self._folder = folder = Path(folder)
        info = Index(folder).info
        if not model and (built_by := Path(info.model)).is_absolute() and not built_by.exists():
            raise HarmonizeError(f"{folder}: was built by {built_by}, which is gone; say where it is now with --model")
        self.run = model if isinstance(model, Run) else load_run(model or info.model)
        if info.own_network and not self.run.own_network:
            self.run = with_own_network(self.run, *info.own_network)
        self._opened = ""
        self.follow()

    def follow(self) -> None:
        """Open the index anew if it has been added to since."""
        if (now := stamp(self._folder / INDEX)) != self._opened:
            index = Index(self._folder)
            index.require(self.run)
            self.index, self._opened = index, now
            self._people = People(index, self.run.model.parts[self.run.model.for_photos])
            self.__dict__.pop("_frames", None)

    def _sets(self, attributes: str) -> torch.Tensor:
        scheme, searchable = self.run.model.scheme, self.run.searchable
        for name, bits in (asked := scheme.parse(attributes)).items():
            if not bits & searchable.get(name, 0):
                raise HarmonizeError(
                    f"attributes: {self.run.name} never learnt {name}={scheme.label(name, bits)}; "
                    f"it knows {', '.join(searchable) or 'no attribute'}"
                )
        return torch.tensor([[asked.get(name, 0) for name in scheme]])

    def understand(self, query: Query) -> Understood:
        model, searchable = self.run.model, self.run.searchable
        claims = harmonize.extract(query.text or "", model.dictionaries).claims
        notes = [
            f"The model never learnt {claim.attribute}={claim.label}, so “{claim.words}” is not checked."
            for claim in claims
            if not claim.bits & searchable.get(claim.attribute, 0)
            and claim.words not in {other.words for other in claims if other.bits & searchable.get(other.attribute, 0)}
        ]
        asked = {
            name: model.scheme.label(name, bits) for name, bits in model.scheme.parse(query.attributes or "").items()
        }
        read = {claim.attribute: claim.label for claim in claims} | asked
        if unjudged := [name for name in read if name in searchable and name not in self.run.judged]:
            notes.append(
                f"The model is too unsure of {', '.join(unjudged)} to mark the hits, though it ranks by that too."
            )
        return Understood(read, notes)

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
        elif query.like is not None:
            parts.append(model.photo_queries(self.index.gallery(self.index.row(query.like)).vectors))
        if not parts:
            raise HarmonizeError("say whom to look for, with a description, attributes or a photo")
        return parts

    def _chances(self, sets: torch.Tensor, gallery: Gallery) -> torch.Tensor:
        """(G, A): that each image's value lies in the set."""
        return self.run.model.columns.chances(self.run.model.main.judged(gallery).probabilities, sets)

    def _judged_sets(self, parts: Parts, demanded: bool = False) -> torch.Tensor:
        """(1, A). What is `demanded` is each attribute, and of a description what it denies, which an embedding cannot."""
        scheme, judged = self.run.model.scheme, self.run.searchable if demanded else self.run.judged
        sets = torch.zeros(1, len(scheme), dtype=torch.int64)
        denial = torch.tensor([1 << values.index("no") if "no" in values else -1 for values in scheme.plain().values()])
        for part in parts:
            own = part.sets * (part.sets == denial) if demanded and part.kind == "text" else part.sets
            sets = torch.where(own != 0, own, sets)
        return sets * torch.tensor([name in judged for name in scheme])

    def _order(self, parts: Parts, scores: torch.Tensor, gallery: Gallery) -> torch.Tensor:
        """Those who fit all that is demanded come first."""
        order = scores.argsort(descending=True, stable=True)
        if not (sets := self._judged_sets(parts, demanded=True)).any():
            return order
        misfits = (self._chances(sets, gallery)[:, sets[0] != 0] < 0.5).any(1)
        return order[misfits[order].argsort(stable=True)]

    def rank(self, parts: Parts, top: int) -> Ranking:
        """The best rows of the index, their scores and their embeddings."""
        rows = self.index.candidates(torch.stack(list(map(self.run.model.weighted, parts))).sum(0), top // 2)
        if not len(rows):
            raise HarmonizeError(f"{self.index.folder}: the index is empty")
        gallery = self.index.gallery(rows)
        found = torch.cat([self.run.model.scores(part, gallery) for part in parts]).mean(0)
        best = self._order(parts, found, gallery)[:top]
        return rows[best.numpy()].tolist(), found[best], gallery.take(best)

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
        if not (rectifier := model.reranker("sr_gcn") or model.reranker("best_match")) or not self.index.holds_frames:
            return ranking
        if query.crop:
            if (companions := self._companions(query)) is None:
                return ranking
            seen = Company(parts[-1].vectors, companions[None])
        elif query.like is not None:
            seen = self._frames.company(self.index.row(query.like))
        else:
            seen = self._frames.company(np.array(rows[:1]))
            if not seen.companions.any():
                return ranking
            parts = [*parts, model.photo_queries(seen.centres)]
            rows, found, gallery = self.rank(parts, len(rows))
        gains = rectifier.gains(Asked(company=seen), found, self._frames, np.array(rows))
        return rows, found + rectifier.weight * gains / len(parts), gallery

    def _matches(self, parts: Parts, gallery: Gallery) -> list[list[Match]]:
        scheme, sets = self.run.model.scheme, self._judged_sets(parts)
        if not sets.any():
            return [[] for _ in gallery.vectors]
        asked = [
            (at, name, scheme.label(name, bits))
            for at, (name, bits) in enumerate(zip(scheme, sets[0].tolist(), strict=True))
            if bits
        ]

        def match(name: str, label: str, chance: float) -> Match:
            verdict: Verdict = "does not fit" if chance < UNSURE[0] else "unsure" if chance < UNSURE[1] else "fits"
            return Match(name, label, round(chance, 3), chance >= 0.5, verdict)

        return [
            [match(name, label, own[at]) for at, name, label in asked] for own in self._chances(sets, gallery).tolist()
        ]

    def search(
        self,
        query: Query,
        top: int = 10,
        rerank: bool = False,
        context: bool = True,
        pool: bool = False,
        group: bool | None = None,
    ) -> list[Hit]:
        """With `rerank`, GNA-RNN re-orders the best candidates of a description, and says which words counted.

        With `context`, SR-GCN lifts the candidates in whole frames whose company matches the query's.
        With `pool`, candidates that look like one person pool their evidence.
        With `group`, a person in a video or a folder of frames is one hit. By default that holds for videos.
        """
        self.follow()
        model, parts = self.run.model, self.encode(query)
        gna, pooling = model.reranker("gna") if rerank else None, model.reranker("pooling") if pool else None
        if rerank and not (gna and query.text):
            raise HarmonizeError(
                "re-ranking needs a description, and a run that was trained on descriptions with `gna_steps`"
            )
        if pool and not pooling:
            raise HarmonizeError("pooling needs a run whose validation persons had descriptions or labels")
        groups = self.index.holds_frames and group is not False
        depth = max(top, CANDIDATES if groups else Pooling.candidates)
        while True:
            ranking = self.rank(parts, depth)
            rows, found, gallery = self._in_context(query, parts, ranking) if context else ranking
            for reranker in filter(None, [pooling, gna]):
                found = reranker(Asked(query.text), found, Frames.of_crops(gallery.vectors))
            order = self._order(parts, found, gallery).tolist()
            chosen = (
                self._people.first_of_each(order, rows, top, bool(group)) if groups else {at: [] for at in order[:top]}
            )
            if len(chosen) >= top or len(rows) < depth:
                break
            depth *= 4  # a few persons who stayed long took every place
        gallery, gates = gallery.take(list(chosen)), list[list[tuple[str, float]]]([] for _ in chosen)
        if isinstance(gna, GnaRnn) and query.text:
            opened = gna.pair_scores(query.text, gallery.vectors)[1].double().round(decimals=3).tolist()
            gates = [list(zip(words_of(query.text), row, strict=True)) for row in opened]
        places, matches = self._people.sightings([rows[at] for at in chosen]), self._matches(parts, gallery)
        return [
            Hit(
                n + 1,
                round(float(found[at]), 4),
                own.file,
                own.box,
                own.seconds,
                matches[n],
                gates[n],
                own.id,
                self._people.sightings(others),
            )
            for n, ((at, others), own) in enumerate(zip(chosen.items(), places, strict=True))
        ]
