"""Label Studio's JSON export as flat rows: one for each annotation of a task, or for each box that it draws."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from harmonize.sources.chunks import BOX, Unreadable
from harmonize.sources.records import as_json

CLASS = "_class"
_SERVED = re.compile(r"(?:https?://[^/]+)?/data/(?:local-files/\?d=|(?=upload/))(.+)")


def is_task(record: object) -> bool:
    return (
        isinstance(record, dict)
        and isinstance(record.get("data"), dict)
        and isinstance(record.get("annotations"), list)
    )


def is_minimal(record: object) -> bool:
    """The export called JSON-MIN is flat already."""
    return isinstance(record, dict) and {"id", "annotator", "annotation_id"} <= record.keys()


def media_path(path: str) -> str | None:
    """The file behind an address on Label Studio's server, from its media folder or its root of local files."""
    return unquote(served[1]) if (served := _SERVED.fullmatch(path)) else None


def _fields(result: dict[str, Any]) -> dict[str, Any]:
    value, fields = result["value"], {}
    if "width" in value and "x" in value:  # in per cent of the image
        sides = [result["original_width"], result["original_height"]] * 2
        fields[BOX] = [value[key] * side / 100 for key, side in zip(("x", "y", "width", "height"), sides, strict=True)]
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
