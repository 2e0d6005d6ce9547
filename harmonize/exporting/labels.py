"""`labels.npz` and `imgs/`, for attribute recognition."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from harmonize.columns import SPLITS
from harmonize.errors import HarmonizeError
from harmonize.exporting.pictures import own_names, place
from harmonize.exporting.request import Exported, Request, has
from harmonize.exporting.schemes import Matrix, NamedScheme
from harmonize.jobs.merging import with_arrived_images
from harmonize.tables.dataset import Dataset


def _labelled(request: Request, needs_images: bool) -> tuple[pa.Table, Matrix]:
    scheme, images = NamedScheme(request.dataset, request.scheme), request.for_a_trainer(needs_images)
    names, label, mask = scheme.matrix(images)
    is_labelled = mask.sum(axis=1) > 0
    images = request.without(images, ~is_labelled, "nothing in this scheme is known of it")
    return images, Matrix(names, label[is_labelled], mask[is_labelled])


def labelled_images(dataset: Dataset, split: str, scheme: str | None = None) -> tuple[pa.Table, Matrix]:
    """The images of one split that a trainer may use, and their 0/1 labels."""
    if split not in SPLITS:
        raise HarmonizeError(f"'{split}' is not train, val or test")
    request = Request(with_arrived_images(dataset), split)
    images = request.for_a_trainer()
    return images, NamedScheme(request.dataset, scheme).matrix(images)


def write(request: Request, folder: Path) -> Exported:
    images, matrix = _labelled(request, request.has_images)
    names = own_names(images)
    folder.mkdir()
    if request.has_images:
        place(images, names, folder / "imgs", request.copy)
    np.savez_compressed(
        folder / "labels.npz",
        image_name=np.array(names, str),
        attr_name=np.array(matrix.names, str),
        label=matrix.label,
        mask=matrix.mask,
        split=np.array(images["split"].to_pylist(), str),
        person_id=np.array(images["person_id"].fill_null("").to_pylist(), str),
    )
    losses = ["A label counts only where its mask is true."]
    losses += ["The dataset was made without its images, so there is no imgs/."] * (not request.has_images)
    trains = has(images, "split", "train")
    judged = matrix._replace(label=matrix.label[trains], mask=matrix.mask[trains]) if trains.any() else matrix
    return Exported(len(images), losses, one_sided=judged.one_sided())
