"""A folder that Hugging Face `datasets.load_dataset` reads, with a dataset card."""

import json
from collections import Counter
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import yaml

from harmonize import Dataset
from harmonize.exporting.flat import labelled_parts
from harmonize.exporting.result import Exported

ROWS_PER_FILE = 5000  # images are held in memory a file at a time
_IMAGE = pa.struct([("bytes", pa.binary()), ("path", pa.string())])
_FEATURES = {"huggingface": json.dumps({"info": {"features": {"image": {"_type": "Image"}}}})}
_SPLIT_NAMES = {"val": "validation", None: "unsplit"}


def _card(dataset: Dataset, rows: Counter[str]) -> str:
    files = [{"split": split, "path": f"data/{split}-*.parquet"} for split in rows]
    header = yaml.safe_dump(
        {"license": "other", "configs": [{"config_name": "default", "data_files": files}]}, sort_keys=False
    )
    sources = "\n".join(
        f"| `{s.name.replace('`', '').replace('|', '')}` | {s.rows:,} |" for s in dataset.manifest.sources
    )
    values = "\n".join(f"| `{name}` | {', '.join(values)} |" for name, values in dataset.manifest.scheme.items())
    return f"""---
{header}---
# Harmonized person attributes

Made by harmonize {dataset.manifest.version}. Each row is one annotation of one image. An attribute holds a value,
a set such as `blue|green` where the source allows several, or null where it says nothing.

The sources keep their own terms, and most person datasets may not be passed on. Check them before you share this folder.

| source | rows |
|---|---|
{sources}

Splits: {", ".join(f"{split} ({count:,})" for split, count in rows.items())}. No known person is in two of train, validation
and test. Rows under `excluded` show persons of a stronger split: never train on them.

| attribute | values |
|---|---|
{values}
"""


def write(dataset: Dataset, folder: Path, split: str | None) -> Exported:
    (folder / "data").mkdir(parents=True)
    rows, pictured, number = Counter[str](), 0, 0
    for part in labelled_parts(dataset, split):
        for found in part["split"].unique().to_pylist():
            chosen = part.filter(pc.field("split") == found if found else pc.field("split").is_null())
            name = _SPLIT_NAMES.get(found, found)
            for start in range(0, len(chosen), ROWS_PER_FILE):
                table = chosen.slice(start, ROWS_PER_FILE).rename_columns({"image": "image_path"})
                files = map(dataset.image_file, table["source"].to_pylist(), table["image_path"].to_pylist())
                images = pa.array([file and {"bytes": file.read_bytes(), "path": file.name} for file in files], _IMAGE)
                table = table.append_column("image", images).replace_schema_metadata(_FEATURES)
                pq.write_table(table, folder / "data" / f"{name}-{number:05}.parquet")
                rows[name] += len(table)
                pictured, number = pictured + len(images) - images.null_count, number + 1
    (folder / "README.md").write_text(_card(dataset, rows), encoding="utf-8")
    return Exported(
        rows.total(),
        [f"{pictured:,} rows carry their image. The folder holds no evidence, fused persons or dictionaries."],
    )
