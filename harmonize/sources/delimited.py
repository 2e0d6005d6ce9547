"""Tables with a header, perhaps under a title: CSV and its kin, and the sheets of a workbook."""

import importlib.util
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO
from warnings import catch_warnings

from harmonize.errors import HarmonizeError
from harmonize.sources.chunks import SURPLUS, Chunk, KnownNames, NoTableError, in_chunks, lines_of
from harmonize.sources.files import open_text
from harmonize.sources.records import MAX_RECORD_BYTES, ReadOptions

TITLE_LINES = 30  # how far down a header may stand
SEPARATORS = ",;\t|"
MAX_WORKBOOK_BYTES = 1 << 30  # unpacked
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')


def _own_csv() -> Any:
    """The limit on a field's size belongs to the module, so raising it in the host program's would change that program."""
    spec = importlib.util.find_spec("_csv")
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.field_size_limit(MAX_RECORD_BYTES)
    return module


csv = _own_csv()


def _header_among(path: Path, lines: Sequence[Sequence[list[str]]], known: KnownNames) -> tuple[int, int]:
    """The line, and which of its ways of being split. A title may hold a column's name too, but the header holds more, or comes after it."""
    headers: dict[tuple[str, ...], tuple[int, bool, int, int, int]] = {}
    for number, ways in enumerate(lines):
        for way, cells in enumerate(ways):
            if names := known(cells):
                is_wide = sum(bool(cell.strip()) for cell in cells) > 1
                headers.setdefault(tuple(cells), (names, is_wide, number, len(cells), -way))
    if not headers:
        first = next((",".join(ways[0]) for ways in lines if "".join(ways[0]).strip()), "")
        raise NoTableError(
            f"{path}: no header names a column of descriptions, images or persons (the first line is `{first[:100]}`). Name the "
            "column with --text-column, or, if there is no header, name them all, as in --columns person,image,text"
        )
    _, _, number, _, way = max(headers.values())
    return number, -way


def _named_rows(
    path: Path, rows: Iterable[tuple[int, list[str]]], given: Sequence[str]
) -> Iterator[tuple[int, Any, int]]:
    """The first row is the header, unless names are given."""
    names, lines = list(given), iter(rows)
    if not names:
        place, cells = next(lines)
        names = [name.strip() or f"column{n}" for n, name in enumerate(cells, 1)]
        if len({name.lower() for name in names}) < len(names):
            raise HarmonizeError(f"{path}: line {place}: two columns have the same name; rename one")
    for place, cells in lines:
        joined = "".join(cells)
        if not joined or joined.isspace() or cells == names:
            continue
        row: dict[str, Any] = dict(zip(names, cells, strict=False))
        if len(cells) > len(names) and "".join(cells[len(names) :]).strip():
            row[SURPLUS] = cells[len(names) :]
        yield place, row, len(joined) + len(cells)


def split_lines(head: Iterable[str]) -> list[list[list[str]]]:
    """Each line's cells under each separator."""
    return [[next(csv.reader([line], delimiter=s, skipinitialspace=True), []) for s in SEPARATORS] for line in head]


def delimited(path: Path, options: ReadOptions, known: KnownNames) -> Iterator[Chunk]:
    def rows(file: TextIO) -> Iterator[tuple[int, list[str]]]:
        lines = lines_of(path, file)
        head = list(islice(lines, TITLE_LINES))
        ways = split_lines(head)
        if options.columns:
            first: list[list[str]] = next((own for own, line in zip(ways, head, strict=True) if line.strip()), [[]])
            titles, way = 0, min(range(len(first)), key=lambda n: abs(len(first[n]) - len(options.columns)))
        else:
            titles, way = _header_among(path, ways, known)
        is_one_column = bool(ways) and len(ways[titles][way]) == 1 and path.suffix.lower() in (".tsv", ".txt")
        separator = "\t" if is_one_column else SEPARATORS[way]
        reader, line = (
            csv.reader(chain(head[titles:], lines), delimiter=separator, strict=True, skipinitialspace=True),
            titles,
        )
        try:
            for cells in reader:
                start, line = line + 1, titles + reader.line_num
                yield start, cells
        except csv.Error as error:
            raise HarmonizeError(f"{path}: line {line + 1}: broken quoting ({error})") from None

    with open_text(path, options.encoding) as file:
        yield from in_chunks("line", _named_rows(path, rows(file), options.columns))


def _merged_down(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row: the column and the last row of each cell that is merged over several rows. They are listed at the sheet's end."""
    from openpyxl.utils import column_index_from_string

    merged, rest = dict[int, list[tuple[int, int]]](), b""
    with sheet._get_source() as xml:
        while block := xml.read(1 << 20):
            for letters, first, last in _MERGED.findall(rest + block):
                column = column_index_from_string(letters.decode()) - 1
                merged.setdefault(int(first), []).append((column, int(last)))
            rest = block[-60:]
    return merged


def _sheet_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # some programs write a wrong size
    merged, carried = _merged_down(sheet), dict[int, tuple[str, int]]()
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = ["" if value is None else str(int(value) if isinstance(value, bool) else value) for value in values]
        for column, (cell, last) in carried.items():
            if number <= last:
                cells += [""] * (column + 1 - len(cells))  # a row ends at its last stored cell
                cells[column] = cell
        carried |= {column: (cells[column], last) for column, last in merged.get(number, ()) if column < len(cells)}
        yield number, cells


def workbook(path: Path, options: ReadOptions, known: KnownNames) -> Iterator[Chunk]:
    """Each visible sheet that has a header. A chunk's `unit` names its sheet."""
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise HarmonizeError(
                    f"{path}: unpacks to more than the limit of {MAX_WORKBOOK_BYTES >> 30} GiB; save it as CSV"
                )
        with path.open("rb") as file:
            with catch_warnings(action="ignore"):  # about styles and extensions that it drops
                book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            with closing(book):
                faults, sheets = [], [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
                for sheet in sheets:
                    rows = _sheet_rows(sheet)
                    head = list(islice(rows, TITLE_LINES))
                    try:
                        titles = 0 if options.columns else _header_among(path, [[cells] for _, cells in head], known)[0]
                    except NoTableError as error:
                        faults.append(error)
                        if any(any(cells) for _, cells in head):
                            yield Chunk(f"sheet {sheet.title}", [], [])
                        continue
                    named = _named_rows(path, chain(head[titles:], rows), options.columns)
                    yield from in_chunks(f"sheet {sheet.title}, row", named)
                if faults and len(faults) == len(sheets):
                    raise faults[0]
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, TypeError, EOFError) as error:
        raise HarmonizeError(f"{path}: not a whole .xlsx workbook, or one with a password ({error})") from None
