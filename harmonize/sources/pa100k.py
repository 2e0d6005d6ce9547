"""PA-100K: `annotation.mat`, with 26 labels for each image and no identities."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.files import expected_layout, find, find_mat, read_mat
from harmonize.sources.records import ReadOptions, Record, Source, as_json, image_root, in_batches

KIND = "pa-100k"
LABELS = "annotation.mat"
IMAGE_FOLDERS = ("release_data/release_data", "data/release_data/release_data", "release_data", "data")


def detect(path: Path) -> bool:
    return find_mat(path, "train_images_name", LABELS) is not None


def read(path: Path, options: ReadOptions, _: Dictionaries) -> Source:
    file = find(path, LABELS) if path.is_dir() else path
    if file is None:
        raise HarmonizeError(f"{path}: holds no {LABELS}")
    content = read_mat(file, "attributes", "train_images_name", "train_label")
    folder = path if path.is_dir() else path.parent

    def records() -> Iterator[Record]:
        with expected_layout(file, "PA-100K's annotation file"):
            fields, written = list(content["attributes"]), dict[bytes, str]()
            for split in ("train", "val", "test"):
                names, labels = np.atleast_1d(content[f"{split}_images_name"]), np.atleast_2d(content[f"{split}_label"])
                for name, row in zip(names.tolist(), labels, strict=True):
                    if (key := row.tobytes()) not in written:
                        written[key] = as_json(dict(zip(fields, map(int, row), strict=True)))
                    yield Record(name, name, None, split, name, labels=written[key])

    root = image_root(options, folder, (parent / name for parent in (file.parent, folder) for name in IMAGE_FOLDERS))
    return Source(options.source or KIND, KIND, [file], in_batches(records()), root)
