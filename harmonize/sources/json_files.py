"""The records of a JSON document, streamed."""

from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import ijson

from harmonize.disk import IMAGE_SUFFIXES
from harmonize.errors import HarmonizeError
from harmonize.sources import label_studio
from harmonize.sources.chunks import Chunk, KnownNames, NoTableError, depth_of, in_chunks, too_large
from harmonize.sources.files import open_text
from harmonize.sources.records import MAX_NESTING, MAX_RECORD_BYTES, ReadOptions

MANY_KEYS = 50  # an object with so many is a table by id, or one record, and is not searched further for lists
MOST_LISTS = 5  # more lists of records are persons, and not splits or deliveries
Items = Iterator[tuple[int, Any, int]]  # place, record, size


class _GuardedJson:
    """Feeds ijson, and refuses a record that is too large or too deep before it is built."""

    def __init__(self, path: Path, file: TextIO) -> None:
        self.path, self.file = path, file
        self.line, self.pending, self.depth = 1, 0, 0

    def read(self, size: int) -> bytes:
        data = self.file.read(size).encode(errors="replace")
        self.line += data.count(b"\n")
        self.pending += len(data)
        if self.pending > MAX_RECORD_BYTES + size:
            raise too_large(self.path, self.line)
        if self.depth + depth_of(data) > MAX_NESTING:
            raise HarmonizeError(f"{self.path}: near line {self.line}: nested more than {MAX_NESTING} deep")
        self.depth += data.count(b"[") + data.count(b"{") - data.count(b"]") - data.count(b"}")
        return data


def _items(path: Path, options: ReadOptions, parse: Callable[[Any], Iterator[Any]]) -> Items:
    with open_text(path, options.encoding) as file:
        guard, number = _GuardedJson(path, file), 0
        try:
            for number, item in enumerate(parse(guard), 1):
                yield number, item, guard.pending
                guard.pending = guard.depth = 0
        except ijson.JSONError as error:
            detail = error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)
            cause, *context = detail.splitlines()
            near = f", at `{context[0].strip()}`" if context and context[0].strip() else ""
            raise HarmonizeError(f"{path}: broken JSON after record {number}{near}: {cause}") from None


def _under(path: Path, options: ReadOptions, prefix: str, build: Callable[..., Iterator[Any]]) -> Items:
    def events(guard: _GuardedJson) -> Iterator[Any]:
        for event in ijson.parse(guard, use_float=True, multiple_values=True):
            if not event[0].startswith(prefix):  # what lies outside is no part of a record
                guard.pending = guard.depth = 0
            yield event

    if prefix in ("", "item"):
        return _items(path, options, lambda guard: build(guard, prefix, use_float=True, multiple_values=True))
    return _items(path, options, lambda guard: build(events(guard), prefix))


def listed_under(path: Path, options: ReadOptions, key: str) -> Iterator[Any]:
    return (record for _, record, _ in _under(path, options, f"{key}.item", ijson.items))


class _Member(NamedTuple):
    """A value of the outermost object."""

    is_list: bool
    keys: list[str]  # its own, if it is an object
    record_keys: list[str]  # those of the first object inside it


def _members(path: Path, options: ReadOptions) -> dict[str, _Member]:
    members, depth, key, records = dict[str, _Member](), 0, "", 0
    for _, (event, value), _ in _items(path, options, lambda guard: ijson.basic_parse(guard, multiple_values=True)):
        if event == "map_key" and depth == 1:
            if len(members) == MANY_KEYS:
                break
            key, records = value, 0
            members[key] = _Member(False, [], [])
        elif event == "map_key" and depth == 2 and len(members[key].keys) < MANY_KEYS:
            members[key].keys.append(value)
        elif event == "map_key" and depth == 3 and records == 1:
            members[key].record_keys.append(value)
        elif event in ("start_map", "start_array"):
            depth += 1
            records += depth == 3
            if depth == 2:
                members[key] = members[key]._replace(is_list=event == "start_array")
        elif event in ("end_map", "end_array") and not (depth := depth - 1):
            break
    return members


def _keyed(items: Items) -> Items:
    """The key of a record is its image or its id."""
    for place, (key, value), size in items:
        name = "image" if key.lower().endswith(IMAGE_SUFFIXES) else "id"
        is_records = isinstance(value, list) and value and all(isinstance(item, dict) for item in value)
        for record in value if is_records else [value if isinstance(value, dict) else {"text": value}]:
            yield place, {name: key} | record, size // len(value) if is_records else size


def _with_images(path: Path, options: ReadOptions, items: Items) -> Items:
    """COCO's captions name their image by a number."""
    listed = (image for image in listed_under(path, options, "images") if isinstance(image, dict))
    names = {str(image.get("id")): image.get("file_name") for image in listed}
    for place, record, size in items:
        name = names.get(str(record.get("image_id"))) if isinstance(record, dict) else None
        yield place, {"file_name": name} | record if name else record, size


def _of_object(path: Path, options: ReadOptions, known: KnownNames) -> Iterator[Chunk]:
    members = _members(path, options)
    if not options.json_key and known(list(members)) and not any(known(m.record_keys) for m in members.values()):
        yield from in_chunks("record", _under(path, options, "", ijson.items))
        return
    if {"columns", "data"} <= members.keys() and members["columns"].is_list:  # pandas's orient="split"
        names, rows = (
            list(map(str, listed_under(path, options, "columns"))),
            _under(path, options, "data.item", ijson.items),
        )
        yield from in_chunks(
            "record",
            ((n, dict(zip(names, r, strict=False)) if isinstance(r, list) else r, size) for n, r, size in rows),
        )
        return
    lists = [key for key, member in members.items() if member.is_list]
    fitting = {key: count for key, member in members.items() if (count := known(member.record_keys))}
    by_records = any(known(m.keys) or key.lower().endswith(IMAGE_SUFFIXES) for key, m in members.items())
    is_keyed = len(members) == MANY_KEYS or len(fitting) > MOST_LISTS or (by_records and not fitting)
    if not options.json_key and is_keyed:
        yield from in_chunks("record", _keyed(_under(path, options, "", ijson.kvitems)))
        return
    has_images = {"id", "file_name"} <= set(members.get("images", _Member(False, [], [])).record_keys)
    if has_images and len(fitting) > 1:
        fitting.pop("images", None)
    keys = (
        [options.json_key]
        if options.json_key
        else [key for key in fitting if fitting[key] == max(fitting.values())] or lists
    )
    if not (keys and (len(keys) == 1 or (fitting and len({frozenset(members[key].record_keys) for key in keys}) == 1))):
        found = (
            f"holds the lists {', '.join(keys[:8])}; name one with --json-key" if keys else "holds no list of records"
        )
        raise NoTableError(f"{path}: {found}")
    for key in keys:
        if key in members and not members[key].is_list:
            items = _keyed(_under(path, options, key, ijson.kvitems))
        else:
            items = _under(path, options, f"{key}.item", ijson.items)
        joined = _with_images(path, options, items) if has_images and key != "images" else items
        yield from in_chunks(f"list {key}, record", joined)


def json_document(path: Path, options: ReadOptions, known: KnownNames) -> Iterator[Chunk]:
    """An array of records, records one after another, an object of records by id, or an object that holds such."""
    with open_text(path, options.encoding) as file:
        start = file.read(4096).lstrip()[:1]
    if start == "{":
        return _of_object(path, options, known)
    items = _under(path, options, "item", ijson.items)
    first = list(islice(items, 1))
    if first and label_studio.is_task(first[0][1]):
        rows = ((place, row, size) for place, task, size in chain(first, items) for row in label_studio.rows_of(task))
        return in_chunks("task", rows, coded=True)
    if first and label_studio.is_minimal(first[0][1]):
        rows = ((place, label_studio.row_of_minimal(record), size) for place, record, size in chain(first, items))
        return in_chunks("record", rows, coded=True)
    return in_chunks("record", chain(first, items))
