"""The protocols. To add one, write its class if none fits, and name it in `PROTOCOLS`."""

import csv
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

import pandas as pd
import torch

from harmonize import Dataset
from harmonize.crops import Box
from harmonize.progress import progress
from retrieval.data.rows import Report, framed
from retrieval.evaluation import frames
from retrieval.evaluation.rankers import FEWEST_PERSONS, compare_rankers
from retrieval.model.branch import Branch
from retrieval.model.detection import GivenBoxes, load_detector
from retrieval.model.retriever import Retriever
from retrieval.ranking.company import have_company, in_company
from retrieval.ranking.metrics import Outcomes
from retrieval.ranking.tasks import Embedded, Scored, Task, embed, judge, select, tasks
from retrieval.rerankers.gna import GnaRnn

GIVEN = "given"  # in place of a detector: the dataset's own boxes
Measured = dict[str, Outcomes | dict[str, float]]
_TITLES = {"gna": "GNA-RNN", "sr_gcn": "SR-GCN", "best_match": "SR-GCN", "pooling": "pooling"}


@dataclass
class Trial:
    """One run on one dataset, with what several protocols share."""

    model: Retriever
    dataset: Dataset
    detector: str
    results: Path | None
    report: Report
    _embedded: dict[str, list[Embedded]] = field(default_factory=dict)
    _detected: dict[bytes, frames.Detected] = field(default_factory=dict)

    def is_avss(self, rows: pd.DataFrame) -> pd.Series:
        return rows["source"].isin([source.name for source in self.dataset.manifest.sources if source.kind == "avss"])

    def embedded(self, kind: str, rows: pd.DataFrame) -> list[Embedded]:
        if kind not in self._embedded:
            with progress(f"images encoded for {kind}", rows["key"].nunique()) as advance:
                self._embedded[kind] = [
                    embed(self.model, task, self.dataset.scheme, advance) for task in tasks(kind, rows)
                ]
        return self._embedded[kind]

    def detected(self, rows: pd.DataFrame) -> frames.Detected:
        if (key := rows.index.to_numpy().tobytes()) not in self._detected:
            given: dict[Path, list[Box]] = {}
            for crop in dict.fromkeys(rows.loc[rows["role"] != "junk", "crop"]):
                given.setdefault(crop.file, []).append(crop.box)
            detector = GivenBoxes(GIVEN, given) if self.detector == GIVEN else load_detector(self.detector)
            self._detected[key] = frames.detect_all(self.model, rows, detector)
        return self._detected[key]


@dataclass(frozen=True, kw_only=True)
class Protocol:
    needs: ClassVar[str]  # of the dataset
    reranker: str | None = None
    by_default: bool = True
    takes_words: bool = False

    def run_lacks(self, model: Retriever) -> str | None:
        if self.reranker and not model.reranker(self.reranker):
            return f"a run with {_TITLES[self.reranker]}"
        if self.takes_words and not (isinstance(model.main, Branch) or model.main.reads_text):
            return "a trained run, or a model with a text encoder"
        return None

    def data_needs(self) -> str:
        return self.needs

    def rows(self, rows: pd.DataFrame, trial: Trial) -> pd.DataFrame:
        """Those that it reads, of all the dataset's."""
        raise NotImplementedError

    def measure(self, name: str, rows: pd.DataFrame, trial: Trial) -> Measured:
        """On those of its rows that have a crop."""
        raise NotImplementedError

    def scored(self, embedded: list[Embedded], model: Retriever) -> Scored:
        reranker = model.reranker(self.reranker or "")
        return [(own.task, own.reranked(model, reranker) if reranker else own.scorer(model)) for own in embedded]


def _test(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["split"] == "test"]


@dataclass(frozen=True, kw_only=True)
class Search(Protocol):
    kind: str

    def data_needs(self) -> str:
        return {
            "text": "described test persons",
            "attributes": "labelled test crops",
            "image": "test persons in several crops, from two cameras where cameras are known",
        }[self.kind]

    def rows(self, rows: pd.DataFrame, trial: Trial) -> pd.DataFrame:
        rows = _test(rows[~(trial.is_avss(rows) & rows["person_id"].isna())])
        chosen = select(self.kind, rows[rows["box"].isna()] if self.kind == "image" else rows)
        has_protocol = chosen["source"].isin(chosen.loc[chosen["role"] == "query", "source"])
        # A source with a published query set is measured alone, so that its figures stay comparable.
        return chosen[has_protocol] if has_protocol.any() else chosen

    def measure(self, name: str, rows: pd.DataFrame, trial: Trial) -> Measured:
        for source, cameras in rows.groupby("source")["camera"].count().items() if self.kind == "image" else ():
            if not cameras:
                trial.report(
                    f"{source}, {name}: it names fewer than two cameras, so hits from the query's own camera count."
                )
        return {name: judge(self.scored(trial.embedded(self.kind, rows), trial.model))}


class GnaAlone(Search):
    def scored(self, embedded: list[Embedded], model: Retriever) -> Scored:
        gna = model.reranker("gna")
        assert isinstance(gna, GnaRnn)
        return [(own.task, own.by_gna_alone(gna)) for own in embedded]


@dataclass(frozen=True, kw_only=True)
class Accompanied(Protocol):
    """Each source's `query` rows against its other rows, by the branch for photos."""

    needs = "`query` rows that share a frame with another test person"
    all_queries: bool = False  # not only those that have company

    def rows(self, rows: pd.DataFrame, trial: Trial) -> pd.DataFrame:
        crops = _test(rows[rows["box"].isna()])
        return pd.concat([crops[(crops["role"] == "query") & crops["frame"].notna()], framed(crops)])

    def measure(self, name: str, rows: pd.DataFrame, trial: Trial) -> Measured:
        model, embedded = trial.model.alone(trial.model.for_photos), list[Embedded]()
        for _, own in rows.groupby("source"):
            queries, gallery = own[own["role"] == "query"], own[own["role"] != "query"]
            if (accompanied := have_company(queries, gallery)).any():
                task = Task("image", queries if self.all_queries else queries[accompanied], gallery, "person_id")
                with progress(f"images encoded for {name}", own["key"].nunique()) as advance:
                    embedded.append(in_company(model, task, trial.dataset.scheme, advance))
        return {name: judge(self.scored(embedded, model))}


class Rankers(Protocol):
    needs = f"a source with two cameras, and {FEWEST_PERSONS} test or unsplit persons whom both saw"

    def rows(self, rows: pd.DataFrame, trial: Trial) -> pd.DataFrame:
        rows = select("image", rows[rows["person_id"].notna() & (rows["split"].isna() | (rows["split"] == "test"))])
        return rows[rows.groupby("source")["camera"].transform("nunique") == 2]

    def measure(self, name: str, rows: pd.DataFrame, trial: Trial) -> Measured:
        return dict(compare_rankers(trial.model.alone(trial.model.for_photos), rows))


class AvssTask1(Protocol):
    needs = "that AVSS task's test images"

    def rows(self, rows: pd.DataFrame, trial: Trial) -> pd.DataFrame:
        return _test(rows[trial.is_avss(rows) & rows["person_id"].isna()])

    def measure(self, name: str, rows: pd.DataFrame, trial: Trial) -> Measured:
        task = Task("attributes", rows, rows, "record_id")
        scorer = embed(trial.model, task, trial.dataset.scheme).scorer(trial.model)
        if trial.results:
            self._write(rows, scorer(slice(None)), trial.results / f"{name}.txt")
            trial.report(f"Wrote {trial.results / name}.txt.")
        return {name: judge([(task, scorer)])}

    @staticmethod
    def _write(rows: pd.DataFrame, scores: torch.Tensor, path: Path) -> None:
        """The organisers' file: each query's number, then every image from best to worst."""
        labels = [json.loads(text) for text in rows["source_labels"]]
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["query_id", *range(1, len(labels) + 1)])
            for number, order in enumerate(scores.argsort(1, descending=True).tolist()):
                writer.writerow([labels[number].get("query_id", number), *(labels[at]["filename"] for at in order)])


class AvssTask2(Protocol):
    needs = AvssTask1.needs

    def rows(self, rows: pd.DataFrame, trial: Trial) -> pd.DataFrame:
        return _test(rows[trial.is_avss(rows) & rows["box"].notna()])

    def measure(self, name: str, rows: pd.DataFrame, trial: Trial) -> Measured:
        return {name: frames.avss_task2(trial.model, trial.detected(rows), trial.dataset, trial.results)}


class InFrames(Protocol):
    needs = "test persons with boxes in several frames"

    def rows(self, rows: pd.DataFrame, trial: Trial) -> pd.DataFrame:
        return _test(rows[~trial.is_avss(rows) & rows["box"].notna()])  # AVSS marks one person in a frame

    def measure(self, name: str, rows: pd.DataFrame, trial: Trial) -> Measured:
        searched = [trial.detected(own) for _, own in rows.groupby("source")]
        return {name: frames.person_search(trial.model, searched, trial.model.reranker(self.reranker or ""))}


class Detecting(InFrames):
    needs = "test frames with boxes, and a detector"

    def measure(self, name: str, rows: pd.DataFrame, trial: Trial) -> Measured:
        if trial.detector == GIVEN:
            return {}
        return {name: frames.detection_figures([trial.detected(own) for _, own in rows.groupby("source")])}


PROTOCOLS: dict[str, Protocol] = {
    "text": Search(kind="text", takes_words=True),
    "text_reranked": Search(kind="text", reranker="gna"),
    "text_pooled": Search(kind="text", reranker="pooling"),
    "text_gna": GnaAlone(kind="text", reranker="gna", by_default=False),
    "attributes": Search(kind="attributes", takes_words=True),
    "attributes_pooled": Search(kind="attributes", reranker="pooling"),
    "image": Search(kind="image"),
    "company": Accompanied(),
    "company_rectified": Accompanied(reranker="sr_gcn"),
    "company_best_match": Accompanied(reranker="best_match", by_default=False),
    "company_all": Accompanied(all_queries=True),
    "company_all_rectified": Accompanied(all_queries=True, reranker="sr_gcn"),
    "rankers": Rankers(by_default=False),
    "avss_task1": AvssTask1(takes_words=True),
    "avss_task2": AvssTask2(takes_words=True),
    "detection": Detecting(),
    "frames": InFrames(),
    "frames_rectified": InFrames(reranker="sr_gcn"),
}
