"""Protocols on whole frames: detection, person search as in PRW and CUHK-SYSU, and AVSS Task 2."""

import csv
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from torch import Tensor

from harmonize import Dataset
from harmonize.crops import open_image
from harmonize.progress import progress
from retrieval.data.rows import read_rows, sets_of
from retrieval.model.detection import Detection, Detector
from retrieval.model.retriever import Retriever
from retrieval.model.scoring import Gallery, Queries
from retrieval.ranking.frames import are_others, embed_persons
from retrieval.ranking.metrics import Floats, Outcomes, detection_average_precision, outcomes, overlaps, rank_matches
from retrieval.ranking.tasks import pictures_of
from retrieval.rerankers.company import Company, Frames
from retrieval.rerankers.reranker import Asked, Reranker

TASK2_GOOD_OVERLAP = 0.4
BOTH_EDGES = np.array([0, 0, 1, 1])  # the organisers' boxes include their last row and column


@dataclass
class Detected:
    """One source's test frames after the detector and the model. `frame` and `boxes` describe the gallery's rows."""

    rows: pd.DataFrame  # with the number of each row's frame under `frame_number`
    detections: list[list[Detection]]  # by frame, the unsure ones too
    frame: np.ndarray
    boxes: Floats
    gallery: Gallery | None


def _boxes(rows: pd.DataFrame) -> Floats:
    return np.array(rows["box"].tolist(), float).reshape(-1, 4)


def detect_all(model: Retriever, rows: pd.DataFrame, detector: Detector) -> Detected:
    numbers, files = pd.factorize(pd.Series([crop.file for crop in rows["crop"]]))
    detections, frame, boxes, galleries = [], list[int](), [], []
    with progress("frames searched", len(files)) as advance:
        for number, file in enumerate(files):
            image = open_image(file)
            detections.append(detector(image, file))
            kept, embedded = embed_persons(model, image, detections[-1])
            frame += [number] * len(kept)
            boxes += kept
            galleries += [embedded] if embedded else []
            advance(1)
    gallery = Gallery.join(galleries) if galleries else None
    return Detected(
        rows.assign(frame_number=numbers),
        detections,
        np.array(frame, int),
        np.array(boxes, float).reshape(-1, 4),
        gallery,
    )


def _annotated(rows: pd.DataFrame) -> pd.DataFrame:
    """PRW lists its queries a second time, beside the frame's own boxes."""
    repeated = (rows["role"] == "query") & rows.duplicated(["frame_number", "person_id"], keep=False)
    return rows[~repeated]


def detection_figures(searched: list[Detected]) -> dict[str, float]:
    frames = []
    for found in searched:
        for number, rows in _annotated(found.rows).groupby("frame_number"):
            boxes = np.array([(*box, score) for box, score in found.detections[number]], float).reshape(-1, 5)
            frames.append((boxes[:, :4], boxes[:, 4], _boxes(rows), (rows["role"] == "junk").to_numpy()))
    precision, recall = detection_average_precision(frames)
    return {"ap": round(100 * precision, 2), "recall": round(100 * recall, 2), "frames": len(frames)}


def _score(model: Retriever, found: Detected, queries: Queries) -> Floats:
    return model.scores(queries, found.gallery)[0].numpy() if found.gallery else np.zeros(0)


def _photo_scorer(
    model: Retriever, found: Detected, reranker: Reranker | None
) -> Callable[[Tensor, int, Floats], Floats]:
    """It takes a person's embedding, their frame and their box."""
    if not found.gallery:
        return lambda vector, frame, box: np.zeros(0)
    gallery, frames = found.gallery, Frames(found.frame, found.gallery.vectors.__getitem__)

    def score(vector: Tensor, frame: int, box: Floats) -> Floats:
        likeness = model.scores(model.photo_queries(vector[None]), gallery)[0]
        if reranker:
            there = np.flatnonzero(found.frame == frame)
            query = Company(vector[None], gallery.vectors[there[are_others(found.boxes[there], box)]][None])
            likeness = reranker(Asked(company=query), likeness, frames)
        return likeness.numpy()

    return score


def _galleries(queries: pd.DataFrame, found: Detected) -> Iterator[np.ndarray]:
    """For each query, which frames are searched: those of its published gallery, as in CUHK-SYSU, or else all."""
    number = dict(zip(found.rows["image"], found.rows["frame_number"], strict=True))
    for labels in queries["source_labels"]:
        said = json.loads(labels) if isinstance(labels, str) else None
        listed = said.get("gallery") if isinstance(said, dict) else None
        searched = np.full(len(found.detections), not isinstance(listed, list))
        searched[[number[image] for image in listed if image in number] if isinstance(listed, list) else []] = True
        yield searched


def person_search(model: Retriever, searched: list[Detected], reranker: Reranker | None = None) -> Outcomes:
    """One hit a frame, the query's frame left out, and AP multiplied by recall, so that a missed person costs."""

    def ranked() -> Iterator[tuple[np.ndarray, int, int]]:
        unit = 0
        for found in searched:
            known = found.rows[found.rows["person_id"].notna()]
            queries = (
                known[known["role"] == "query"]
                if (known["role"] == "query").any()
                else known.drop_duplicates("person_id")
            )
            if queries.empty:
                continue
            vectors, score = pictures_of(model, queries, kind="image").vectors, _photo_scorer(model, found, reranker)
            by_person = dict(list(_annotated(known).groupby("person_id")))
            units = pd.factorize(queries["person_id"])[0] + unit
            galleries = _galleries(queries, found)
            for vector, person, own_frame, own_box, own_unit, gallery in zip(
                vectors, queries["person_id"], queries["frame_number"], _boxes(queries), units, galleries, strict=True
            ):
                likeness = score(vector, own_frame, own_box)
                truth = by_person.get(person, known[:0])
                gallery[own_frame] = False
                truth = truth[gallery[truth["frame_number"]]]
                matches = np.zeros(len(likeness), bool)
                for number, box in zip(truth["frame_number"], _boxes(truth), strict=True):
                    there = np.flatnonzero(found.frame == number)
                    needed = min(0.5, box[2] * box[3] / ((box[2] + 10) * (box[3] + 10)))
                    if len(close := there[overlaps(found.boxes[there], box[None])[:, 0] >= needed]):
                        matches[close[likeness[close].argmax()]] = True
                yield rank_matches(likeness, matches, ~gallery[found.frame]), int(own_unit), len(truth)
            unit += len(queries)

    return outcomes(ranked())


def _frame_indices(rows: pd.DataFrame) -> pd.Series:
    """The organisers count all of a sequence's frames, and a row's labels hold the unmarked ones around it."""
    marked = rows["source_labels"].map(
        lambda labels: [element.get("gt", "").lower() == "true" for element in json.loads(labels)["frames"]]
    )
    spans = marked.map(len)
    return spans.groupby(rows["source_person_id"]).cumsum() - spans + marked.map(lambda flags: flags.index(True))


def avss_task2(model: Retriever, found: Detected, dataset: Dataset, results: Path | None) -> dict[str, float]:
    """In each marked frame, the box that best fits the subject's attributes. Writes the organisers' `NNN.txt` files."""
    by_sequence, scheme, whole = [], dataset.scheme, read_rows(dataset)  # with the frames whose image is missing
    indices = _frame_indices(whole[whole["source_person_id"].isin(found.rows["source_person_id"])])
    for number, (person, rows) in enumerate(found.rows.groupby("source_person_id")):
        likeness = _score(model, found, model.embed_sets(sets_of(rows[:1], scheme, model.scheme)))
        lines, reached = [], []
        for index, frame, box in zip(indices[rows.index], rows["frame_number"], _boxes(rows), strict=True):
            if not len(there := np.flatnonzero(found.frame == frame)):
                reached.append(0.0)
                continue
            best = found.boxes[there[likeness[there].argmax()]].round()
            reached.append(overlaps(best[None] + BOTH_EDGES, box[None] + BOTH_EDGES).item())
            lines.append([index, *map(int, best[:2]), *map(int, best[:2] + best[2:])])
        by_sequence.append(reached)
        if results:
            digits = person.rpartition("_")[2]
            (results / "avss_task2").mkdir(parents=True, exist_ok=True)
            with (results / "avss_task2" / f"{int(digits) if digits.isdecimal() else number:03}.txt").open(
                "w", newline=""
            ) as file:
                csv.writer(file, lineterminator="\n").writerows([["frame", "left", "top", "right", "bottom"], *lines])
    mean, good = (
        np.mean([np.mean(own) for own in by_sequence]),
        (np.concatenate(by_sequence) >= TASK2_GOOD_OVERLAP).mean(),
    )
    return {
        "iou": round(100 * float(mean), 2),
        "frames_above_0.4": round(100 * float(good), 2),
        "sequences": len(by_sequence),
    }
