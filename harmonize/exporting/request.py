"""What an export is asked for, which rows it may write, and what it reports."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from harmonize.columns import EXCLUDED, NO_SPLIT
from harmonize.tables.by_image import IS_BROKEN, by_image
from harmonize.tables.dataset import Dataset

MISSING, LEAKS = "the image is missing or broken", "it is excluded against leaks"


class Exported(NamedTuple):
    rows: int
    losses: list[str]  # what the format could not hold
    left_out: dict[str, int] = {}  # noqa: RUF012  (never changed)
    one_sided: list[str] = []  # noqa: RUF012  (columns whose labels are all yes, or all no)
    files: list[str] = []  # noqa: RUF012

    def lines(self) -> list[str]:
        one_sided = [f"One-sided, so of no use for training alone: {', '.join(self.one_sided)}."] * bool(self.one_sided)
        left_out = [f"Left out, since {reason}: {count:,}." for reason, count in self.left_out.items()]
        return [f"Wrote {' and '.join(self.files)}: {self.rows:,} rows.", *left_out, *one_sided, *self.losses]


def has(table: pa.Table, column: str, *values: str | None) -> NDArray[np.bool_]:
    return np.asarray(pc.is_in(table[column], pa.array(values, pa.string())), bool)


@dataclass
class Request:
    dataset: Dataset
    split: str | None = None  # `none` asks for the rows that have no split
    scheme: str | None = None
    copy: bool = False
    seed: int = 0
    left_out: Counter[str] = field(default_factory=Counter)  # by reason

    @property
    def has_images(self) -> bool:
        """Labels alone can be exported from a dataset that was converted without any of its images."""
        return self.dataset.manifest.rows("images") > 0

    def without(self, table: pa.Table, unwanted: NDArray[np.bool_], reason: str) -> pa.Table:
        self.left_out += Counter({reason: int(unwanted.sum())})
        return table.filter(~unwanted)

    def _is_missing(self, table: pa.Table) -> NDArray[np.bool_]:
        if "file" in table.column_names:
            return has(table, "file", None) | np.asarray(table["is_broken"], bool)
        named = zip(*table.select(["source", "image"]).to_pydict().values(), strict=True)
        is_gone = np.array(
            [bool(image) and not self.dataset.image_file(source, image) for source, image in named], bool
        )
        return is_gone | np.asarray(pc.is_in(table["record_id"], self._broken), bool)

    @cached_property
    def _broken(self) -> pa.ChunkedArray:
        with self.dataset.sql() as db:
            return db.sql(f"SELECT record_id FROM images WHERE {IS_BROKEN}").to_arrow_table()["record_id"]

    def of_split(self, table: pa.Table) -> pa.Table:
        return (
            table.filter(has(table, "split", None if self.split == NO_SPLIT else self.split)) if self.split else table
        )

    def usable(self, table: pa.Table, needs_images: bool = False) -> pa.Table:
        """The rows that were asked for, less those that must never reach a training set."""
        table = self.of_split(table)
        table = self.without(table, has(table, "split", EXCLUDED), LEAKS)
        table = self.without(table, has(table, "role", "gt_bbox"), "it repeats another crop (gt_bbox)")
        if needs_images or self.has_images:
            counts = np.ones(len(table), bool) if needs_images else has(table, "split", "train")
            counts[counts] = self._is_missing(table.filter(counts))
            table = self.without(table, counts, MISSING)
        return table

    @cached_property
    def images(self) -> pa.Table:
        return by_image(self.dataset)

    def for_a_trainer(self, needs_images: bool = True) -> pa.Table:
        """One row for each image."""
        with self.dataset.sql() as db:
            unpictured = db.sql("SELECT split FROM attributes WHERE image IS NULL").to_arrow_table()
        self.left_out["it names no image"] += len(self.of_split(unpictured))
        table = self.usable(self.images, needs_images)
        table = self.without(table, has(table, "split", None), "it has no split")
        return self.without(table, has(table, "role", "junk"), "it is junk")
