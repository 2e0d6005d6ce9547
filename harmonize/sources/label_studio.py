"""Label Studio's JSON export as flat rows: one for each annotation of a task, or for each box that it draws."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from harmonize.sources.chunks import BOX, Unreadable
from harmonize.sources.records import as_json, upright

CLASS = "_class"
_BOX_KEYS = ("x", "y", "width", "height")  # in per cent of the image
_GEOMETRY = {"x", "points", "rle"}
_SERVED = re.compile(r"(?:https?://[^/]+)?/data/(?:local-files/\?d=|(?=upload/))(.+)")


def is_task(record: object) -> bool:
    return (
        isinstance(record, dict)
        and isinstance(record.get("data"), dict)
        and isinstance(record.get("annotations"), list)
    )


def is_minimal(record: object) -> bool:
    """The export called JSON-MIN."""
    return isinstance(record, dict) and {"id", "annotator", "annotation_id"} <= record.keys()


def row_of_minimal(record: Any) -> Any:
    """It is flat already, but for fields with several answers."""
    if not isinstance(record, dict):
        return record
    listed = (item for value in record.values() if isinstance(value, list) for item in value)
    if any(isinstance(item, dict) and item.keys() >= set(_BOX_KEYS) for item in listed):
        return Unreadable("JSON-MIN does not say which labels belong to which box; export as JSON", as_json(record))
    return {
        key: value.get("choices") or value.get("text") or value if isinstance(value, dict) else value
        for key, value in record.items()
    }


def media_path(path: str) -> str | None:
    """The file behind an address on Label Studio's server, from its media folder or its root of local files."""
    return unquote(served[1]) if (served := _SERVED.fullmatch(path)) else None


def _fields(result: dict[str, Any]) -> dict[str, Any]:
    value, fields = result["value"], {}
    if _GEOMETRY & value.keys():
        if not value.keys() >= set(_BOX_KEYS):  # a point, polygon, ellipse or mask
            return {}
        sides = [result["original_width"], result["original_height"]] * 2
        box = [value[key] * side / 100 for key, side in zip(_BOX_KEYS, sides, strict=True)]
        fields[BOX] = upright(box, value.get("rotation") or 0, about=0)
    if result["type"] in ("rectanglelabels", "labels"):
        return fields | {CLASS: next(iter(value[result["type"]]), None)}
    if result["type"] == "textarea":
        return fields | {result["from_name"]: value["text"][0] if len(value["text"]) == 1 else value["text"]}
    if (said := value.get(result["type"])) is not None:
        fields[result["from_name"]] = said[0] if isinstance(said, list) and len(said) == 1 else said
    return fields


def rows_of(task: Any) -> Iterator[dict[str, Any] | Unreadable]:
    try:
        data, rows = task["data"], []
        for annotation in (own for own in task["annotations"] if not own.get("was_cancelled")):
            whole, regions = dict(data), dict[str, dict[str, Any]]()
            for result in (result for result in annotation["result"] if "value" in result):
                fields = _fields(result)
                (regions.setdefault(result["id"], {}) if BOX in fields else whole).update(fields)
            # What is said of a whole image belongs to no one of several boxes.
            rows += [(whole if len(regions) == 1 else data) | region for region in regions.values()] or [whole]
        yield from rows or [data]
    except (KeyError, TypeError, AttributeError, IndexError):
        yield Unreadable("not laid out as a Label Studio task is", as_json(task))
