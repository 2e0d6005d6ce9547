"""Images with their labels, as a PyTorch dataset: for your own trainer, and under ours."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from PIL.Image import Image
from torch import Tensor

from harmonize import Dataset, labelled_images
from retrieval.data.images import Crop, load, to_pixels

USUAL_SIZE = (256, 128)


def person_numbers(ids: "pd.Series[Any]") -> Tensor:
    """0, 1, ... for persons, and -1 where none is known."""
    return torch.from_numpy(pd.factorize(ids, sort=True)[0].astype(np.int64))


class PersonImages(torch.utils.data.Dataset[dict[str, Any]]):
    """Each item has its `image`, and its row of each of the further columns."""

    def __init__(self, crops: Sequence[Crop], transform: Callable[[Image], Any], **columns: Tensor) -> None:
        self.crops, self.transform, self.columns = crops, transform, columns
        self.attr_name: list[str] = []

    def __len__(self) -> int:
        return len(self.crops)

    def __getitem__(self, row: int) -> dict[str, Any]:
        return {"image": self.transform(load(self.crops[row]))} | {name: own[row] for name, own in self.columns.items()}


def person_images(
    dataset: Dataset | str | Path,
    split: str,
    *,
    scheme: str | None = None,
    transform: Callable[[Image], Any] | None = None,
) -> PersonImages:
    """One item for each image: `image`, `person`, the 0/1 `target`, and the `mask` that says where the target is known."""
    rows, matrix = labelled_images(Dataset.of(dataset), split, scheme)
    places = zip(rows["file"].to_pylist(), rows["box"].to_pylist(), strict=True)
    images = PersonImages(
        [Crop(Path(file), box and tuple(box)) for file, box in places],
        transform or partial(to_pixels, size=USUAL_SIZE),
        person=person_numbers(rows["person_id"].to_pandas()),
        target=torch.from_numpy(matrix.label).float(),
        mask=torch.from_numpy(matrix.mask),
    )
    images.attr_name = matrix.names
    return images
