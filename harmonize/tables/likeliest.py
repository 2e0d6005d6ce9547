"""One value where a row allows several, for those who need one: training, search and single-valued exports."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from harmonize.claims import Ints
from harmonize.columns import ANY
from harmonize.sources.crosswalk import Crosswalk
from harmonize.tables.parts import with_columns

if TYPE_CHECKING:
    from harmonize.tables.dataset import Dataset

_NEEDED = ("annotation_id", "person_id", "origin", "source_labels")


def _narrowed(allowed: Ints, fused: Ints, named: Ints, given: Ints) -> Ints:
    """A row's set, from its person's set, the value that its label names, and the set that the label gives."""

    def within(sets: Ints, others: Ints) -> Ints:
        return np.where(sets & others, sets & others, sets)

    allows_anything = (given | allowed) == 0
    left = np.where(allows_anything, np.where(fused, fused, named), within(allowed, fused))
    was_corrected = allowed != given
    return np.where((named == 0) | (named == allowed) | was_corrected, allowed, within(left, named))


def likeliest_parts(dataset: "Dataset", columns: Sequence[str]) -> Iterator[pa.Table]:
    """These columns of `attributes` and every `_any` column, a part at a time.

    Where a label names a value within its set, as Market's red does in `pink|red`, the set shrinks: to what the person's
    other annotations leave of it, or else to that value.
    """
    scheme, entries = dataset.scheme, dataset.dictionaries.sources
    sets = [name + ANY for name in scheme]
    kinds = {source.name: source.kind for source in dataset.manifest.sources if source.kind in entries}
    crosswalks = {
        name: [Crosswalk(entries[kind], scheme, stated) for stated in (True, False)]
        for name, kind in kinds.items()
        if entries[kind].labels
    }
    persons = dataset.table("persons", ["person_id", *sets]) if crosswalks else None
    for part in dataset.parts("attributes", list(dict.fromkeys([*columns, *_NEEDED, *sets]))):
        stated, given = np.zeros((2, len(scheme), len(part)), np.int64)
        is_label = pc.and_(pc.equal(part["origin"], "label"), part["source_labels"].is_valid())
        for name, both in crosswalks.items():
            rows = np.flatnonzero(pc.and_(is_label, pc.starts_with(part["annotation_id"], f"{name}:")))
            if len(rows):
                labels = part["source_labels"].take(rows).to_pylist()
                stated[:, rows], given[:, rows] = (read(labels)[0].masks(len(rows), len(scheme)) for read in both)
        narrowed = {}
        if persons is not None and stated.any():
            fused = persons.take(pc.index_in(part["person_id"], persons["person_id"]))
            for column, own, read in zip(sets, stated, given, strict=True):
                narrowed[column] = _narrowed(part[column].to_numpy(), fused[column].fill_null(0).to_numpy(), own, read)
        yield with_columns(part, narrowed).select(list(dict.fromkeys([*columns, *sets])))
