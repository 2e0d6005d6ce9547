"""`index` and `annotate`: running the model over a folder of photos."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import torch

import harmonize
from harmonize import Dataset, HarmonizeError
from harmonize.crops import BROKEN
from harmonize.disk import IMAGE_SUFFIXES, check_overwrite, walk
from harmonize.progress import progress
from retrieval.data import images
from retrieval.data.images import Crop
from retrieval.data.video import VIDEO_SUFFIXES, frames_of, is_video
from retrieval.model import detection
from retrieval.model.checkpoint import Run
from retrieval.model.detection import Detector, FasterRcnn, GivenBoxes, TransformersDetector
from retrieval.model.retriever import Retriever
from retrieval.model.scoring import Gallery
from retrieval.ranking.frames import embed_persons
from retrieval.search.index import INDEX, ITEMS, UPRIGHT, open_for_adding, stamp

SEGMENT, FRAMES_SEGMENT = 4096, 256  # also the most work that a kill loses
SURE = 0.9  # a predicted set is the fewest values that are this likely together


Item = dict[str, Any]
Segment = tuple[list[Item], Gallery]


class Added(NamedTuple):
    added: int
    already_there: int
    broken: list[Path]
    replaced: int  # persons of files that were indexed before and have changed
    outside: int  # boxes that lie outside their frame
    removed: int  # persons of files that are gone


def photos_in(photos: Path, suffixes: tuple[str, ...] = IMAGE_SUFFIXES, may_be_empty: bool = False) -> list[Path]:
    if not photos.exists():
        raise HarmonizeError(f"{photos}: no such file or folder")
    listed = [photos / name for name in walk(photos)] if photos.is_dir() else [photos]
    if not (found := [file for file in listed if file.suffix.lower() in suffixes]) and not may_be_empty:
        raise HarmonizeError(f"{photos}: holds no file ending in {', '.join(suffixes)}; a video needs --frames")
    return found


def _embed(model: Retriever, files: Sequence[Path], broken: list[Path]) -> Iterator[tuple[list[Path], Gallery]]:
    """The readable files and their embeddings, a segment at a time."""
    with progress("images encoded", len(files)) as advance:
        for start in range(0, len(files), SEGMENT):
            segment, read, galleries = files[start : start + SEGMENT], list[bool](), []
            for batch in images.load_ahead([Crop(file) for file in segment], model.prepare, model.batch_size):
                read += [pixels is not None for pixels in batch]
                if loaded := [pixels for pixels in batch if pixels is not None]:
                    galleries.append(model.embed_prepared(loaded))
                advance(len(batch))
            broken += [file for file, good in zip(segment, read, strict=True) if not good]
            if galleries:
                yield [file for file, good in zip(segment, read, strict=True) if good], Gallery.join(galleries)


def _embed_frames(
    model: Retriever, files: Sequence[Path], detector: Detector, every: float, broken: list[Path], outside: list[Path]
) -> Iterator[Segment]:
    """Segments end between files, so that a file is in the index whole or not at all."""
    items: list[Item] = []
    galleries: list[Gallery] = []
    with progress("files searched for persons", len(files)) as advance:
        for file in files:
            found = []
            try:
                for frame, seconds in frames_of(file, every):
                    detections = detector(frame, file)
                    found.append((seconds, *embed_persons(model, frame, detections)))
                    outside += [file] * (sum(each.score >= detection.SURE for each in detections) - len(found[-1][1]))
            except BROKEN:
                broken.append(file)
                found = []
            items += [{"file": file, "box": box, "seconds": seconds} for seconds, boxes, _ in found for box in boxes]
            galleries += [embedded for _, _, embedded in found if embedded]
            advance(1)
            if items and (len(items) >= FRAMES_SEGMENT or file == files[-1]):
                yield items, Gallery.join(galleries)
                items, galleries = [], []


def build_index(run: Run, photos: Path, folder: Path, detector: Detector | None = None, every: float = 1) -> Added:
    """Add the files that are new or changed, and drop those that are gone, so the same call resumes after a kill.

    With a detector they are whole frames or videos, of which one frame in `every` seconds is taken.
    """
    suffixes, root = IMAGE_SUFFIXES + VIDEO_SUFFIXES if detector else IMAGE_SUFFIXES, photos.resolve()
    files = photos_in(root, suffixes, may_be_empty=root.is_dir() and (folder / INDEX).exists())
    if isinstance(detector, GivenBoxes):  # it says nothing of other files, which may be in the index already
        files = [file for file in files if file.resolve() in detector.boxes]
    how = f" {detector.name} {every}" if detector else ""
    stamps = {file: stamp(file) + how + UPRIGHT * is_video(file) for file in files if file.exists()}
    broken, outside, added = [file for file in files if file not in stamps], list[Path](), 0
    with open_for_adding(folder, run) as index:
        known = index.items.select(["file", "stamp"]).to_pydict()
        latest, rows_of = dict(zip(known["file"], known["stamp"], strict=True)), dict[str, list[int]]()
        for row, name in enumerate(known["file"]):
            rows_of.setdefault(name, []).append(row)
        gone = set(index.info.replaced)
        todo = [file for file in stamps if latest.get(str(file)) != stamps[file] or rows_of[str(file)][-1] in gone]
        todo = [file for file in todo if index.info.nobody.get(str(file)) != stamps[file]]
        outdated = [row for file in todo for row in rows_of.get(str(file), []) if row not in gone]
        if not detector and outdated and index.items["box"].take(outdated).null_count < len(outdated):
            raise HarmonizeError(f"{folder}: holds these files as whole frames; pass --frames or --boxes, as before")
        deleted = (name for name in rows_of if name.startswith(f"{root}{os.sep}") and not Path(name).exists())
        removed = [row for name in deleted for row in rows_of[name] if row not in gone]
        index.drop(outdated + removed)
        if isinstance(detector, TransformersDetector | FasterRcnn):
            index.info.detector = detector.name
        if detector:
            segments = _embed_frames(run.model, todo, detector, every, broken, outside)
        else:
            segments = (
                ([{"file": file} for file in read], gallery) for read, gallery in _embed(run.model, todo, broken)
            )
        without_persons = set(todo)
        for items, gallery in segments:
            listed = [item | {"file": str(item["file"]), "stamp": stamps[item["file"]]} for item in items]
            index.add(gallery, pa.Table.from_pylist(listed, ITEMS))
            added += len(items)
            without_persons -= {item["file"] for item in items}
        searched, empty = set(map(str, todo)), without_persons - {*broken, *outside}
        earlier = {name: own for name, own in index.info.nobody.items() if name not in searched}
        index.note_nobody(earlier | {str(file): stamps[file] for file in sorted(empty)})
    return Added(added, len(stamps) - len(todo), broken, len(outdated), len(outside), len(removed))


def predicted_sets(run: Run, probabilities: torch.Tensor) -> torch.Tensor:
    """(images, A) bit sets; 0 for an attribute that the run cannot predict, or where any value may be right."""
    assert run.info
    sets = []
    for name, chances in zip(run.model.scheme, probabilities.split(run.model.columns.sizes, 1), strict=True):
        ordered, codes = chances.sort(1, descending=True)
        needed = ordered.cumsum(1) - ordered < SURE
        sets.append((needed.long() << codes).sum(1) * ~needed.all(1) * (name in run.info.predictable))
    return torch.stack(sets, 1)


def annotate(run: Run, photos: Path, output: Path, overwrite: bool = False) -> Dataset:
    if run.info is None:
        raise HarmonizeError(f"{run.name}: an untrained model predicts no attributes; give a run from `retrieve train`")
    check_overwrite(output, overwrite)
    root, broken = photos if photos.is_dir() else photos.parent, list[Path]()
    found = [
        (read, predicted_sets(run, gallery.probabilities).numpy())
        for read, gallery in _embed(run.model, photos_in(photos), broken)
    ]
    if not found:
        raise HarmonizeError(f"{photos}: none of its images can be read")
    return harmonize.write_predictions(
        root,
        [file.relative_to(root).as_posix() for read, _ in found for file in read],
        np.concatenate([sets for _, sets in found]),
        output,
        model=run.identity,
        dictionaries=run.model.dictionaries,
        unreadable=[file.relative_to(root).as_posix() for file in broken],
        overwrite=overwrite,
    )
