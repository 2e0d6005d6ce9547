"""The Arrow schema of each table."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from harmonize.columns import ANY, CONFLICT, RECORD_COLUMNS, SUPPORT

BOX = pa.list_(pa.field("element", pa.float32()))  # left, top, width, height in pixels
SOURCES = pa.list_(pa.field("element", pa.string()))


def schemas(scheme: Mapping[str, Sequence[str]]) -> dict[str, pa.Schema]:
    text = pa.string()
    sets = {"": pa.int8(), ANY: pa.int64()}
    votes = {**sets, SUPPORT: pa.int32(), CONFLICT: pa.int32()}
    fields = {
        "attributes": [(name, BOX if name == "box" else text) for name in RECORD_COLUMNS]
        + [(name + suffix, kind) for name in scheme for suffix, kind in sets.items()],
        "mapping_matrix": [("record_id", text)] + [(name, pa.int8()) for name in scheme],
        "evidence": [
            ("record_id", text),
            ("attribute", text),
            ("values", pa.int64()),
            ("label", text),
            ("start", pa.int32()),
            ("end", pa.int32()),
            ("rule", text),
        ],
        "persons": [("person_id", text), ("split", text), ("sources", SOURCES)]
        + [("rows", pa.int32()), ("annotations", pa.int32())]
        + [(name + suffix, kind) for name in scheme for suffix, kind in votes.items()],
        "rejected": [("source", text), ("place", text), ("reason", text), ("row", text)],
        "images": [
            ("record_id", text),
            ("sha256", text),
            ("width", pa.int32()),
            ("height", pa.int32()),
            ("fingerprint", pa.binary()),
        ],
    }
    return {table: pa.schema(columns) for table, columns in fields.items()}
