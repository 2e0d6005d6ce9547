"""Flat files: CSV with labels or with a source's codes, and UPAR's CSV."""

import csv
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from harmonize.cells import FORMULA, as_text
from harmonize.columns import ANY, RECORD_COLUMNS
from harmonize.exporting.request import Exported, Request
from harmonize.exporting.schemes import NamedScheme
from harmonize.label_columns import label_column
from harmonize.tables.likeliest import likeliest_parts

_ESCAPED = "A cell that a spreadsheet would run as a formula starts with an apostrophe."


def labelled_csv(request: Request, path: Path) -> Exported:
    """With no split asked for, it is the whole table, with each row's split in a column."""
    dataset, scheme, rows = request.dataset, NamedScheme(request.dataset, request.scheme), 0
    names = scheme.encoder.fields if scheme.encoder else [attribute.name for attribute in scheme.attributes]
    parts = likeliest_parts(dataset, RECORD_COLUMNS) if scheme.encoder else dataset.parts("attributes")
    header = [*RECORD_COLUMNS, *map(as_text, names)]
    with pyarrow.csv.CSVWriter(path, pa.schema([(name, pa.string()) for name in header])) as writer:
        for part in map(request.usable, parts) if request.split else parts:
            described = dict(zip(RECORD_COLUMNS, part.select(RECORD_COLUMNS).columns, strict=True))
            described["box"] = pc.binary_join(part["box"].cast(pa.list_(pa.string())), " ")
            columns = [pc.replace_substring_regex(column, FORMULA, r"'\1") for column in described.values()]
            labels = [label_column(part[own.name + ANY].to_numpy(), own.value_set) for own in scheme.attributes]
            values = scheme.codes(part).values() if scheme.encoder else labels
            writer.write_table(pa.table([*columns, *(pa.array(own).cast(pa.string()) for own in values)], header))
            rows += len(part)
    return Exported(rows, ["CSV holds no evidence, fused persons or dictionaries.", _ESCAPED])


def upar(request: Request, path: Path) -> Exported:
    dataset, scheme, images = request.dataset, NamedScheme(request.dataset, "upar"), request.usable(request.images)
    images = request.without(images, images["box"].is_valid().to_numpy(), "it is a box in a whole frame")
    # As they stood in the source, so that a file of UPAR's comes back the same.
    images = images.take(
        pc.sort_indices(pc.index_in(images["record_id"], dataset.table("attributes", ["record_id"])[0]))
    )
    bare = {source.name for source in dataset.manifest.sources if source.kind == "upar" or len(dataset.sources) == 1}
    named = zip(images["source"].to_pylist(), images["image"].to_pylist(), strict=True)
    codes = scheme.codes(images)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["# image", *codes])
        for (source, image), *cells in zip(named, *codes.values(), strict=True):
            cells = [cell if cell in ("0", "1", "-1") else as_text(cell) for cell in cells]
            writer.writerow([as_text(image if source in bare else f"{source}/{image}"), *cells])
    assert scheme.encoder
    losses = [
        f"UPAR holds no text, persons, splits or {scheme.encoder.dropped()}.",
        "UPAR has no code for unknown, and a 0 would invent a fact, so unknown is -1.",
    ]
    return Exported(len(images), losses, one_sided=scheme.matrix(images).one_sided())
