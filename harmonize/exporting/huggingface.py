"""A folder that Hugging Face `datasets.load_dataset` reads, with a dataset card."""

import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import yaml

from harmonize import Dataset
from harmonize.claims import codes
from harmonize.columns import ANY
from harmonize.exporting.pictures import cut_out
from harmonize.exporting.request import Exported, Request, has
from harmonize.exporting.schemes import NamedScheme
from harmonize.scheme.values import Attribute
from harmonize.tables.likeliest import likeliest_parts

BYTES_PER_FILE = 64 << 20  # of images, which writers and readers hold in memory a file at a time
_IMAGE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
_TEXT = ("record_id", "source", "person_id", "camera", "role", "origin", "text", "image")
_SPLIT_NAMES = {"val": "validation", None: "unsplit"}


def _classes(attribute: Attribute) -> list[str]:
    """1 means yes, whatever AVSS's code is."""
    values = list(attribute.value_set.values)
    return values[::-1] if values == ["yes", "no"] else values


def _typed(part: pa.Table, attributes: list[Attribute]) -> pa.Table:
    """With no nulls, which a DataLoader cannot batch."""
    columns = {"image_path" if name == "image" else name: part[name].fill_null("") for name in _TEXT}
    for attribute in attributes:
        sets = part[attribute.name + ANY].to_numpy()
        if _classes(attribute) != list(attribute.value_set.values):
            sets = (sets >> 1) | (sets & 1) << 1
        columns |= {attribute.name: codes(sets).astype(np.int64), attribute.name + ANY: sets}
    return pa.table(columns)


def _card(dataset: Dataset, rows: Counter[str]) -> str:
    files = [{"split": split, "path": f"data/{split}-*.parquet"} for split in rows]
    header = yaml.safe_dump(
        {"license": "other", "configs": [{"config_name": "default", "data_files": files}]}, sort_keys=False
    )
    sources = "\n".join(
        f"| `{s.name.replace('`', '').replace('|', '')}` | {s.rows:,} |" for s in dataset.manifest.sources
    )
    values = "\n".join(f"| `{name}` | {', '.join(_classes(attribute))} |" for name, attribute in dataset.scheme.items())
    return f"""---
{header}---
# Harmonized person attributes

Made by harmonize {dataset.manifest.version}. Each row is one annotation of one image. An attribute is a class label,
or -1 unless exactly one value is possible. `<attribute>_any` has bit k set for each possible class k, and is 0 where the source says nothing.

The sources keep their own terms, and most person datasets may not be passed on. Check them before you share this folder.

| source | rows |
|---|---|
{sources}

Splits: {", ".join(f"{split} ({count:,})" for split, count in rows.items())}. No known person is in two of train, validation
and test.

| attribute | values |
|---|---|
{values}
"""


def write(request: Request, folder: Path) -> Exported:
    (folder / "data").mkdir(parents=True)
    dataset, scheme, rows, number = request.dataset, NamedScheme(request.dataset, None), Counter[str](), 0
    features = {own.name: {"_type": "ClassLabel", "names": _classes(own)} for own in scheme.attributes}
    metadata = {
        "huggingface": json.dumps(
            {"info": {"features": features | {"image": {"_type": "Image"}} if request.has_images else features}}
        )
    }
    for part in likeliest_parts(dataset, [*_TEXT, "split", "box"]):
        part = request.usable(part, request.has_images)
        part = request.without(part, has(part, "image", None) & request.has_images, "it has no image")
        for split in part["split"].unique().to_pylist():
            chosen, name = part.filter(has(part, "split", split)), _SPLIT_NAMES.get(split, split)
            files = list(map(dataset.image_file, chosen["source"].to_pylist(), chosen["image"].to_pylist()))
            shares = np.cumsum([file.stat().st_size if file else 0 for file in files]) // BYTES_PER_FILE
            for start, end in pairwise([*np.unique(shares, return_index=True)[1], len(files)]):
                table = _typed(chosen[start:end], scheme.attributes)
                if request.has_images:
                    pictures = [
                        file and {"bytes": cut_out(str(file), box) if box else file.read_bytes(), "path": file.name}
                        for file, box in zip(files[start:end], chosen["box"][start:end].to_pylist(), strict=True)
                    ]
                    table = table.append_column("image", pa.array(pictures, _IMAGE))
                pq.write_table(table.replace_schema_metadata(metadata), folder / "data" / f"{name}-{number:05}.parquet")
                rows[name] += len(table)
                number += 1
    (folder / "README.md").write_text(_card(dataset, rows), encoding="utf-8")
    one_sided = scheme.matrix(pa.concat_tables(likeliest_parts(dataset, []))).one_sided()
    return Exported(rows.total(), ["The folder holds no evidence, fused persons or dictionaries."], one_sided=one_sided)
