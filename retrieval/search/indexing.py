"""`index` and `annotate`: running the model over a folder of photos."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import torch

import harmonize
from harmonize import Dataset, HarmonizeError
from harmonize.cli.common import progress
from harmonize.sources.files import images_under
from retrieval import images
from retrieval.images import Crop
from retrieval.model.checkpoint import Run
from retrieval.model.model import Model
from retrieval.model.scoring import Gallery
from retrieval.search.index import ITEMS, open_for_adding

SEGMENT = 4096  # also the most work that a kill loses
SURE = 0.9  # a predicted set is the fewest values that are this likely together


class Added(NamedTuple):
    added: int
    already_there: int
    broken: list[Path]


def photos_in(photos: Path) -> list[Path]:
    found = [photos / name for name in images_under(photos)] if photos.is_dir() else [photos][: photos.is_file()]
    if not found:
        raise HarmonizeError(
            f"{photos}: holds no JPEG, PNG, BMP or WebP images"
            if photos.exists()
            else f"{photos}: no such file or folder"
        )
    return found


def stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def _embed(model: Model, files: Sequence[Path], broken: list[Path]) -> Iterator[tuple[list[Path], Gallery]]:
    """The readable files and their embeddings, a segment at a time."""
    with progress("images encoded", len(files)) as advance:
        for start in range(0, len(files), SEGMENT):
            segment, read, galleries = files[start : start + SEGMENT], list[bool](), []
            for batch in images.load_ahead([Crop(file) for file in segment], model.config.image_size, model.batch_size):
                read += [pixels is not None for pixels in batch]
                if loaded := [pixels for pixels in batch if pixels is not None]:
                    galleries.append(model.embed_pixels(torch.stack(loaded)))
                advance(len(batch))
            broken += [file for file, good in zip(segment, read, strict=True) if not good]
            if galleries:
                yield [file for file, good in zip(segment, read, strict=True) if good], Gallery.join(galleries)


def build_index(run: Run, photos: Path, folder: Path) -> Added:
    """Add the photos that are new or changed. The same call therefore resumes after a kill."""
    files, broken, added = photos_in(photos.resolve()), list[Path](), 0
    with open_for_adding(folder, run) as index:
        known = index.items.select(["file", "stamp"]).to_pydict()
        latest = {file: (row, was) for row, (file, was) in enumerate(zip(known["file"], known["stamp"], strict=True))}
        stamps = {file: stamp(file) if file.exists() else "" for file in files}
        todo = [file for file in files if latest.get(str(file), (0, None))[1] != stamps[file]]
        for read, gallery in _embed(run.model, todo, broken):
            items = pa.Table.from_pylist([{"file": str(file), "stamp": stamps[file]} for file in read], ITEMS)
            index.add(gallery, items, [latest[str(file)][0] for file in read if str(file) in latest])
            added += len(read)
    return Added(added, len(files) - len(todo), broken)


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
    if output.exists() and any(output.iterdir()) and not overwrite:
        raise HarmonizeError(f"{output}: exists; pass --overwrite to replace a dataset there")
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
