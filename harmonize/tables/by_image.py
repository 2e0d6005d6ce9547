"""One row for each image, or for each box in a frame, with what its annotations add up to."""

from typing import TYPE_CHECKING

import pyarrow as pa

from harmonize.columns import ANY, RECORD_COLUMNS
from harmonize.tables.fusion import fuse
from harmonize.tables.likeliest import likeliest_parts
from harmonize.tables.schemas import schemas
from harmonize.tables.sql import store

if TYPE_CHECKING:
    from harmonize.tables.dataset import Dataset

IS_BROKEN = "coalesce(least(width, height), 0) = 0"  # of a row of `images`
_DESCRIBED = f"""
    SELECT key, min(source) AS source, min(image) AS image, any_value(box) AS box, min(person) AS person_id,
           min(role) AS role, min(camera) AS camera, min(frame) AS frame,
           coalesce(list(text ORDER BY position) FILTER (text IS NOT NULL), []) AS captions,
           arg_min(record_id, (source_labels IS NULL, position)) AS record_id,
           arg_min(source_labels, position) AS source_labels, min(sha256) AS sha256,
           bool_or(sha256 IS NOT NULL AND {IS_BROKEN}) AS is_broken
    FROM pictured LEFT JOIN images USING (record_id) GROUP BY key ORDER BY key"""


def by_image(dataset: "Dataset") -> pa.Table:
    """A label counts as the value that it names, so Market's red is red, and not `pink|red`."""
    scheme, position = dataset.scheme, 0
    with dataset.sql() as db:
        for part in likeliest_parts(dataset, RECORD_COLUMNS):
            store(db, "part", part.append_column("position", pa.arange(position, position := position + len(part))))
            rows = """SELECT * REPLACE ('' AS person_id), person_id AS person,
                             concat_ws(chr(1), source, image, box::VARCHAR) AS key FROM part WHERE image IS NOT NULL"""
            db.execute(f"CREATE TABLE IF NOT EXISTS pictured AS {rows} LIMIT 0; INSERT INTO pictured {rows}")
        table = db.sql(_DESCRIBED).to_arrow_table().drop_columns("key")
        fused = pa.concat_tables(
            [schemas(scheme.plain())["persons"].empty_table(), *fuse(db, "pictured", "key", dataset.sources, scheme)]
        )
    files = map(dataset.image_file, table["source"].to_pylist(), table["image"].to_pylist())
    table = table.add_column(0, "file", pa.array([file and str(file) for file in files], pa.string()))
    for column in ("split", *(name + suffix for name in scheme for suffix in ("", ANY))):
        table = table.append_column(column, fused[column])
    return table
