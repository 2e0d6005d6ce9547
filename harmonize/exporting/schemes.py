"""Named schemes: a list of attributes from the dictionaries, or a coded source's own columns."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from harmonize.columns import ANY, UNKNOWN
from harmonize.errors import HarmonizeError
from harmonize.exporting.reverse_crosswalk import Encoder, with_corrections
from harmonize.scheme.values import Attribute, did_you_mean
from harmonize.tables.dataset import Dataset

Column = tuple[str, NDArray[np.bool_], NDArray[np.bool_]]  # its name, its labels, and where they are known


class Matrix(NamedTuple):
    names: list[str]
    label: NDArray[np.uint8]  # (rows, names); 1 means yes
    mask: NDArray[np.bool_]  # where the label is known

    def one_sided(self) -> list[str]:
        yes, known = self.label.sum(0), self.mask.sum(0)
        return [
            f"{name} ({'yes' if ones else 'no'} only)"
            for name, ones, count in zip(self.names, yes, known, strict=True)
            if count and ones in (0, count)
        ]


def _attribute_columns(attribute: Attribute, sets: NDArray[np.int64]) -> Iterator[Column]:
    """A set rules out the values outside it, and confirms one only where it holds no other."""
    values = attribute.value_set.values
    is_yes_or_no = set(values) == {"yes", "no"}
    for code, value in enumerate(values):
        if not (is_yes_or_no and value == "no"):
            is_it = sets == 1 << code
            yield (
                attribute.name + f"={value}" * (not is_yes_or_no),
                is_it,
                is_it | ((sets != 0) & (sets >> code & 1 == 0)),
            )


class NamedScheme:
    """With no name, it is the dataset's own."""

    def __init__(self, dataset: Dataset, name: str | None) -> None:
        self._dataset, dictionaries = dataset, dataset.dictionaries
        coded = {kind.lower(): kind for kind, entry in dictionaries.sources.items() if entry.labels}
        self.attributes: list[Attribute] = []
        self.encoder: Encoder | None = None
        if name is None or name in dictionaries.schemes:
            self.attributes = [dataset.scheme[own] for own in dictionaries.schemes.get(name or "", dataset.scheme)]
        elif name.lower() in coded:
            self.encoder = Encoder(dataset, coded[name.lower()])
        else:
            raise HarmonizeError(f"--scheme: no scheme '{name}'; {did_you_mean(name, [*dictionaries.schemes, *coded])}")

    def codes(self, rows: pa.Table) -> dict[str, list[str]]:
        """A coded source's columns, with -1 for unknown."""
        assert self.encoder
        wanted = ["record_id", "source", "source_labels", *(name + ANY for name in self._dataset.scheme)]
        coded = list(map(self.encoder, with_corrections(self._dataset, rows.select(wanted))))
        return {field: [row[field] for row in coded] for field in self.encoder.fields}

    def _columns(self, rows: pa.Table) -> Iterator[Column]:
        for attribute in self.attributes:
            yield from _attribute_columns(attribute, rows[attribute.name + ANY].to_numpy())
        if self.encoder:
            for field, column in self.codes(rows).items():
                codes, given = self.encoder.codes[field], np.array(column, str)
                for code in codes if len(codes) > 2 else codes[-1:]:
                    yield field + f"={code}" * (len(codes) > 2), given == code, given != str(UNKNOWN)

    def matrix(self, rows: pa.Table) -> Matrix:
        names, labels, masks = zip(*self._columns(rows), strict=True)
        return Matrix(list(names), np.stack(labels, 1).astype(np.uint8), np.stack(masks, 1))
