"""A small CSV file with fixed columns, as a person saves it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.sources.chunks import SURPLUS, NoTableError
from harmonize.sources.delimited import delimited
from harmonize.sources.records import ReadOptions


def read_rows(path: Path, names: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each line's number, and its cells by their columns' names in lower case. The header must have `names`."""
    try:
        for chunk in delimited(path, ReadOptions(), lambda cells: set(names) <= {c.strip().lower() for c in cells}):
            for line, row in zip(chunk.places, chunk.rows, strict=True):
                if SURPLUS in row:
                    raise HarmonizeError(f"{path}: line {line}: more cells than the header has")
                yield line, {name.strip().lower(): cell.strip() for name, cell in row.items()}
    except NoTableError:
        raise HarmonizeError(f"{path}: no header names the columns {','.join(names)}") from None


def read_columns(path: Path, names: Sequence[str], optional: Sequence[str] = ()) -> Iterator[tuple[int, list[str]]]:
    """Each line's number, and its cells in the order of `names` and then `optional`."""
    return ((line, [row.get(name, "") for name in (*names, *optional)]) for line, row in read_rows(path, names))
