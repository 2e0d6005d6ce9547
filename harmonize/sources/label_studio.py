"""Label Studio's JSON export as flat rows: one for each annotation of a task, or for each box that it draws."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from harmonize.sources.chunks import BOX, Unreadable
from harmonize.sources.records import as_json, upright

CLASS = "_class"
_BOX_KEYS = ("x", "y", "width", "height")  # in per cent of the image
_AREAS = {
    "points",
    "rle",
    "radiusX",
}  # a polygon, mask or ellipse may be a person, so it is rejected and not passed over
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


def _box(value: dict[str, Any], sizes: dict[str, Any]) -> list[float]:
    sides = [sizes["original_width"], sizes["original_height"]] * 2
    box = [value[key] * side / 100 for key, side in zip(_BOX_KEYS, sides, strict=True)]
    return upright(box, value.get("rotation") or 0, about=0)


def _is_box(value: object) -> bool:
    return isinstance(value, dict) and value.keys() >= set(_BOX_KEYS)


def row_of_minimal(record: Any) -> Any:
    """It is flat already, but for boxes and for fields with several answers."""
    if not isinstance(record, dict):
        return record
    row = {
        key: value.get("choices") or value.get("text") or value if isinstance(value, dict) else value
        for key, value in record.items()
    }
    boxes = [(key, item) for key, value in record.items() if isinstance(value, list) for item in filter(_is_box, value)]
    if len(boxes) > 1:
        return Unreadable("JSON-MIN does not say which labels belong to which box; export as JSON", as_json(record))
    try:
        for key, box in boxes:
            del row[key]
            row |= {BOX: _box(box, box), CLASS: next(iter(box.get("rectanglelabels", ())), None)}
    except (KeyError, TypeError):
        return Unreadable("not laid out as a Label Studio task is", as_json(record))
    return row


def media_path(path: str) -> str | None:
    """The file behind an address on Label Studio's server, from its media folder or its root of local files."""
    return unquote(served[1]) if (served := _SERVED.fullmatch(path)) else None


def _fields(result: dict[str, Any]) -> dict[str, Any]:
    value, fields = result["value"], {}
    if _is_box(value):
        fields[BOX] = _box(value, result)
    elif "x" in value or _AREAS & value.keys():
        return {}
    if result["type"] in ("rectanglelabels", "labels"):
        return fields | {CLASS: next(iter(value[result["type"]]), None)}
    if result["type"] == "textarea":
        return fields | {result["from_name"]: value["text"][0] if len(value["text"]) == 1 else value["text"]}
    if (said := value.get(result["type"])) is not None:
        fields[result["from_name"]] = said[0] if isinstance(said, list) and len(said) == 1 else said
    return fields


def rows_of(task: Any) -> Iterator[dict[str, Any] | Unreadable]:
    try:
        data, rows, has_areas = task["data"], list[dict[str, Any] | Unreadable](), False
        for annotation in (own for own in task["annotations"] if not own.get("was_cancelled")):
            whole, regions = dict(data), dict[str, dict[str, Any]]()
            for result in (result for result in annotation["result"] if "value" in result):
                fields = _fields(result)
                (regions.setdefault(result["id"], {}) if BOX in fields else whole).update(fields)
            # What is said of a whole image belongs to no one of several boxes.
            rows += [(whole if len(regions) == 1 else data) | region for region in regions.values()] or [whole]
            has_areas |= any(_AREAS & result.get("value", {}).keys() for result in annotation["result"])
        if has_areas:
            rows = [*(row for row in rows if row != data), Unreadable("it has a shape that is no box", as_json(task))]
        yield from rows or [data]
    except (KeyError, TypeError, AttributeError, IndexError):
        yield Unreadable("not laid out as a Label Studio task is", as_json(task))
