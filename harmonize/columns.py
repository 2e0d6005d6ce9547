"""Table and column names. This module imports nothing, so that any command can afford it."""

MANIFEST = "manifest.json"
TABLES = ("attributes", "mapping_matrix", "evidence", "persons", "rejected", "images")
ROW_TABLES = tuple(table for table in TABLES if table != "persons")  # their parts of one number belong together

RECORD_COLUMNS = (
    "record_id", "source", "annotation_id", "person_id", "source_person_id", "split", "source_split", "role",
    "image", "camera", "frame", "box", "origin", "text", "source_labels",
)  # fmt: skip
PERSON_COLUMNS = ("person_id", "split", "sources", "rows", "annotations")
# A stored column named like one of the last two would hide the row's position from DuckDB.
RESERVED = {*RECORD_COLUMNS, *PERSON_COLUMNS, "file_index", "file_row_number"}

ANY, SUPPORT, CONFLICT = SUFFIXES = ("_any", "_support", "_conflict")

# Weakest first: a person belongs to the last of these that any of their rows names.
SPLITS = ("train", "val", "test")
EXCLUDED, NO_SPLIT = "excluded", "none"
ROLES = ("query", "gallery", "gt_bbox", "distractor", "junk")
ORIGINS = ("text", "label", "predicted")
UNKNOWN = -1
CORRECTION = "correction"  # begins the rule of a corrected claim
