"""What a column of ids really counts: persons, rows or tasks, and whether within another column."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, auto
from itertools import islice
from typing import Any

Rows = Iterable[tuple[str, Mapping[str, Any]]]  # each with its file
LOOKED_AT = 200_000
FEWEST_COUNTED, FEWEST_REPEATED = 10, 4  # rows, below which a pattern may be chance


class Counts(Enum):
    PERSONS = auto()
    ROWS = auto()
    UNSURE = auto()  # 1, 2, 3 in each of several files: rows, or the same persons again


def _number(value: object) -> int | None:
    text = str(value).strip().removesuffix(".0")
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 19 else None


def _counts_up(ids: Iterable[str]) -> bool:
    numbers = [_number(value) for value in ids]
    return any(set(numbers) == set(range(start, start + len(numbers))) for start in (0, 1))


def _given(rows: Rows, column: str) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    return ((file, str(row[column]), row) for file, row in islice(rows, LOOKED_AT) if row.get(column) not in (None, ""))


def what_ids_count(rows: Rows, column: str, image: str | None, beside_tasks: bool) -> Counts:
    """Of a column that is called just `id`. One id on two images settles it at once."""
    by_file: dict[str, dict[str, str]] = {}
    for file, value, row in _given(rows, column):
        shown, seen = str(row.get(image or "", "")), by_file.setdefault(file, {})
        if value in seen and not (beside_tasks and seen[value] == shown):
            return Counts.PERSONS
        seen[value] = shown
    images = [shown for seen in by_file.values() for shown in seen.values() if shown not in ("", "None")]
    repeated = sum(
        len(own := [s for s in seen.values() if s not in ("", "None")]) - len(set(own)) for seen in by_file.values()
    )
    if beside_tasks or (len(images) >= FEWEST_REPEATED and 5 * repeated >= len(images)):
        return Counts.ROWS
    ids = [value for seen in by_file.values() for value in seen]
    if len(ids) >= FEWEST_COUNTED and _counts_up(ids):
        return Counts.ROWS
    return Counts.UNSURE if len(ids) >= FEWEST_COUNTED and all(map(_counts_up, by_file.values())) else Counts.PERSONS


def restarts_within(rows: Callable[[], Rows], person: str, columns: Iterable[str]) -> str | None:
    """The first of these columns under most of whose values the ids start again from 0 or 1."""
    for column in columns:
        lowest: dict[str, int] = {}
        for _, value, row in _given(rows(), person):
            if (number := _number(value)) is not None:
                scope = str(row.get(column))
                lowest[scope] = min(number, lowest.get(scope, number))
        restarts = sum(number <= 1 for number in lowest.values())
        if restarts > 1 and 2 * restarts > len(lowest):
            return column
    return None
