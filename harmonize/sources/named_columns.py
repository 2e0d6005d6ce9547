"""A small CSV file with fixed columns, as a person saves it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.sources.chunks import SURPLUS, NoTableError
from harmonize.sources.delimited import delimited
from harmonize.sources.records import ReadOptions


def read_columns(path: Path, names: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Each line's number, and its cells in the order of `names`."""
    try:
        for chunk in delimited(path, ReadOptions(), lambda cells: set(names) <= {c.strip().lower() for c in cells}):
            for line, row in zip(chunk.places, chunk.rows, strict=True):
                if SURPLUS in row:
                    raise HarmonizeError(f"{path}: line {line}: more cells than the header has")
                cells = {name.lower(): cell for name, cell in row.items()}
                yield line, [cells.get(name, "").strip() for name in names]
    except NoTableError:
        raise HarmonizeError(f"{path}: no header names the columns {','.join(names)}") from None
