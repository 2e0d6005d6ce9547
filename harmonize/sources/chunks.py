"""Rows of a table file in chunks, with the limits that every reader keeps."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple, TextIO

import orjson

from harmonize.errors import HarmonizeError
from harmonize.sources.records import BATCH_BYTES, BATCH_ROWS, MAX_NESTING, MAX_RECORD_BYTES

# Keys that readers add to a row.
SURPLUS = "_surplus"  # the fields of a row that has more than the header
BOX = "_box"  # left, top, width, height
READ = "_read"  # in an exported reject: how its source was read
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
KnownNames = Callable[[Sequence[str]], int]  # how many of these cells are names of columns; 0 if they are no header


class NoTableError(HarmonizeError):
    """A file holds no table whose columns are known."""


class Unreadable(NamedTuple):
    reason: str
    raw: str


class Chunk(NamedTuple):
    unit: str  # what `places` count: lines, rows or records
    places: Sequence[int]
    rows: list[Any]  # none, for a sheet that was passed over
    json_lines: bool = False  # the rows are still to be parsed
    coded: bool = False  # by its form, the file's other columns are labels
    is_list: bool = False  # of images, with numbers that have no names

    def parsed(self) -> list[Any]:
        return list(map(_parse_line, self.rows)) if self.json_lines else self.rows


def _parse_line(line: str) -> object:
    try:
        if line.count("[") + line.count("{") > MAX_NESTING and depth_of(line.encode()) > MAX_NESTING:
            return Unreadable(f"nested more than {MAX_NESTING} deep", line.strip())
        return orjson.loads(line)
    except orjson.JSONDecodeError as error:
        return Unreadable(f"not JSON: {error.msg}", line.strip())


def depth_of(data: bytes) -> int:
    return max(accumulate(1 if bracket in b"[{" else -1 for bracket in data.translate(None, _NOT_BRACKETS)), default=0)


def too_large(path: Path, line: int) -> HarmonizeError:
    return HarmonizeError(f"{path}: line {line}: a record is larger than the limit of {MAX_RECORD_BYTES >> 20} MiB")


def lines_of(path: Path, file: TextIO) -> Iterator[str]:
    number = 0
    while line := file.readline(MAX_RECORD_BYTES + 1):
        number += 1
        if len(line) > MAX_RECORD_BYTES:
            raise too_large(path, number)
        if "\0" in line:
            raise HarmonizeError(f"{path}: line {number} holds a NUL character; if it is text, name its --encoding")
        yield line


def in_chunks(unit: str, items: Iterable[tuple[int, Any, int]], **flags: bool) -> Iterator[Chunk]:
    """Group (place, row, size), by count and by size."""
    places: list[int] = []
    rows, total = [], 0
    for place, row, size in items:
        places.append(place)
        rows.append(row)
        total += size
        if total > BATCH_BYTES or len(rows) == BATCH_ROWS:
            yield Chunk(unit, places, rows, **flags)
            places, rows, total = [], [], 0
    if rows:
        yield Chunk(unit, places, rows, **flags)
