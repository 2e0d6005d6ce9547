"""A model's predictions as a dataset, marked as predicted."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from harmonize.claims import NO_SPAN, Claims, Ints
from harmonize.jobs.finishing import counted, finish
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.records import BATCH_ROWS, Record, Records, Reject, as_json, source_name
from harmonize.tables.dataset import Dataset, Location
from harmonize.tables.manifest import SourceInfo
from harmonize.tables.parts import Parts, record_files
from harmonize.tables.staging import AlreadyPublishedError, job_digest, staged


def write_predictions(
    image_root: Path,
    images: Sequence[str],
    sets: Ints,
    output: Location,
    *,
    model: str,
    dictionaries: Dictionaries,
    unreadable: Sequence[str] = (),
    overwrite: bool = False,
) -> Dataset:
    """`sets` is (images, attributes), with 0 for unknown. The rows have no person and no split."""
    digest = hashlib.sha256("\n".join(images).encode() + sets.tobytes()).hexdigest()
    root = image_root.resolve()
    info = SourceInfo(
        name=source_name(f"{root.name}-predicted"),
        format="predicted",
        sha256=digest,
        folder=str(root),
        image_root=str(root),
    )
    job = job_digest(info.model_dump(), model, dictionaries.digest)
    with suppress(AlreadyPublishedError), staged(os.fspath(output), job, overwrite, [root]) as stage:
        starts = range(0, len(images), BATCH_ROWS)
        for number, start in enumerate(starts):
            masks = sets[start : start + BATCH_ROWS]
            row, attribute = np.nonzero(masks)
            none = np.full(len(row), NO_SPAN)
            claims = Claims(row, attribute, masks[row, attribute], none, none, np.zeros_like(row), [f"model:{model}"])
            rows = [Record(image, image, image=image) for image in images[start : start + BATCH_ROWS]]
            rejected = [
                Reject(name, "not an image that can be read", as_json({"image": name}))
                for name in unreadable
                if not number
            ]
            records = Records(len(rows) + len(rejected), rows, rejected)
            stage.put(
                number,
                Parts(record_files(info.name, "predicted", records, claims, dictionaries.scheme), records.rows_in),
            )
        finish(stage, [counted(info, stage, list(range(len(starts))))], dictionaries)
    return Dataset(output)
