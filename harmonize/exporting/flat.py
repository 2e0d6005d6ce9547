"""Flat files: CSV with labels, UPAR's CSV, and rejected rows to mend."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from harmonize import Dataset
from harmonize.columns import ANY, RECORD_COLUMNS
from harmonize.exporting.result import Exported
from harmonize.exporting.reverse_crosswalk import Encoder, own_labels, rows_of
from harmonize.label_columns import label_column

# A spreadsheet runs a cell that starts with one of these; a leading apostrophe makes it text.
FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_ESCAPED = "A cell that a spreadsheet would run as a formula starts with an apostrophe."


def labelled_parts(dataset: Dataset, split: str | None) -> Iterator[pa.Table]:
    """The rows of `attributes`, with one column of labels for each attribute."""
    for part in dataset.parts("attributes"):
        part = part.filter(pc.field("split") == split) if split else part
        labels = [
            label_column(part[name + ANY].to_numpy(), attribute.value_set) for name, attribute in dataset.scheme.items()
        ]
        columns = [*part.select(RECORD_COLUMNS).columns, *(pa.array(column).cast(pa.string()) for column in labels)]
        yield pa.table(columns, [*RECORD_COLUMNS, *dataset.scheme])


def labelled_csv(dataset: Dataset, path: Path, split: str | None) -> Exported:
    rows, schema = 0, pa.schema([(name, pa.string()) for name in (*RECORD_COLUMNS, *dataset.scheme)])
    with pyarrow.csv.CSVWriter(path, schema) as writer:
        for part in labelled_parts(dataset, split):
            columns = dict(zip(part.column_names, part.columns, strict=True))
            columns["box"] = pc.binary_join(part["box"].cast(pa.list_(pa.string())), " ")
            columns |= {name: pc.replace_substring_regex(columns[name], FORMULA, r"'\1") for name in RECORD_COLUMNS}
            writer.write_table(pa.table(columns))
            rows += len(part)
    return Exported(rows, ["CSV holds no evidence, fused persons or dictionaries.", _ESCAPED])


def upar(dataset: Dataset, path: Path, split: str | None) -> Exported:
    encoder, rows, unpictured = Encoder(dataset, "upar", one_hot=True), 0, 0
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["# image", *encoder.fields])
        for row in rows_of(dataset, split):
            if not row["image"] or row["box"]:
                unpictured += 1
                continue
            own = own_labels(dataset, "upar", row)
            image = row["image"] if own or len(dataset.sources) == 1 else f"{row['source']}/{row['image']}"
            cells = [image, *encoder(row, own).values()]
            writer.writerow([cell if cell in ("0", "1", "-1") else re.sub(FORMULA, r"'\1", cell) for cell in cells])
            rows += 1
    losses = [
        f"UPAR holds no text, persons, splits or {encoder.dropped()}.",
        "UPAR has no code for unknown, and a 0 would invent a fact, so unknown is -1.",
    ]
    return Exported(rows, losses + [f"{unpictured:,} rows have no crop, and are left out."] * bool(unpictured))
