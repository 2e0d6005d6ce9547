"""A small CSV file with fixed columns, as a person saves it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.sources.files import EncodingError
from harmonize.sources.records import ReadOptions
from harmonize.sources.table_files import SURPLUS, NoHeaderError, delimited


def read_columns(path: Path, names: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Each line's number, and its cells in the order of `names`."""
    try:
        for chunk in delimited(path, ReadOptions(), lambda cells: set(names) <= {c.strip().lower() for c in cells}):
            for line, row in zip(chunk.places, chunk.rows, strict=True):
                if SURPLUS in row:
                    raise HarmonizeError(f"{path}: line {line}: more cells than the header has")
                cells = {name.lower(): cell for name, cell in row.items()}
                yield line, [cells.get(name, "").strip() for name in names]
    except NoHeaderError:
        raise HarmonizeError(f"{path}: no header names the columns {','.join(names)}") from None
    except EncodingError:
        raise HarmonizeError(f"{path}: not UTF-8 text; save it as such") from None
