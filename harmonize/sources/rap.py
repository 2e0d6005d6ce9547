"""RAP: `RAP_annotation.mat`, with a row of labels for each image, five partitions, and in some copies identities."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.files import expected_layout, find_mat, read_mat
from harmonize.sources.records import ReadOptions, Record, Source, as_json, image_root, in_batches

KIND = "rap"
VARIABLE = "RAP_annotation"
IMAGES = "RAP_dataset"


def detect(path: Path) -> bool:
    return find_mat(path, VARIABLE, f"{VARIABLE}.mat") is not None


def read(path: Path, options: ReadOptions, _: Dictionaries) -> Source:
    if not (file := find_mat(path, VARIABLE, f"{VARIABLE}.mat")):
        raise HarmonizeError(f"{path}: holds no {VARIABLE}.mat")
    content = read_mat(file, VARIABLE)[VARIABLE]

    def records() -> Iterator[Record]:
        with expected_layout(file, "the annotation file of RAP's first version"):
            partitions = np.atleast_1d(content["partion"])  # the file's own spelling
            if not 1 <= options.partition <= len(partitions):
                raise HarmonizeError(f"--partition: {file} has partitions 1 to {len(partitions)}")
            chosen = partitions[options.partition - 1]
            splits = {n: split for split in ("train", "test") for n in np.ravel(chosen[f"{split}_index"]).tolist()}
            fields, names = content["attribute_eng"].tolist(), content["imagesname"].tolist()
            persons = np.ravel(content.get("identity", [-1] * len(names))).tolist()
            for number, (name, person, row) in enumerate(
                zip(names, persons, content["label"].tolist(), strict=True), 1
            ):
                labels, camera = (
                    as_json(dict(zip(fields, row, strict=True))),
                    name.partition("_")[0].removeprefix("CAM"),
                )
                yield Record(
                    name, name, str(person) if person > 0 else None, splits.get(number), name, camera, labels=labels
                )

    root = image_root(options, file.parent, [file.parent / IMAGES, file.parent.parent / IMAGES])
    return Source(options.source or KIND, KIND, [file], in_batches(records()), root)
