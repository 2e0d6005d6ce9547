"""The readers of table files, by format."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from harmonize.disk import IMAGE_SUFFIXES
from harmonize.errors import HarmonizeError
from harmonize.sources.chunks import SURPLUS, Chunk, KnownNames, Unreadable, in_chunks, lines_of
from harmonize.sources.delimited import TITLE_LINES, delimited, split_lines, workbook
from harmonize.sources.files import open_text
from harmonize.sources.json_files import json_document
from harmonize.sources.records import BATCH_BYTES, ReadOptions

NUMBERED = "label"  # the numbers of a list file are called label1, label2 and so on
_IMAGE_LINE = re.compile(
    rf"(?i)\s*(\S.{{0,400}}?(?:{'|'.join(map(re.escape, IMAGE_SUFFIXES))}))(?:#\d+)?(?:[\s,;|]+(.*))?", re.DOTALL
)
_NUMBERS = re.compile(r"(?:-?\d+(?:\.\d+)?(?:[\s,;]+|$))*+")


def text_lines(path: Path, options: ReadOptions, _: KnownNames, json_lines: bool = False) -> Iterator[Chunk]:
    with open_text(path, options.encoding) as file:
        lines = ((n, s.rstrip("\r\n"), len(s)) for n, s in enumerate(lines_of(path, file), 1) if not s.isspace())
        yield from in_chunks("line", lines, json_lines=json_lines)


def json_lines(path: Path, options: ReadOptions, known: KnownNames) -> Iterator[Chunk]:
    return text_lines(path, options, known, json_lines=True)


def image_list(path: Path, options: ReadOptions, known: KnownNames) -> Iterator[Chunk]:
    """Lines that start with an image, and go on with numbers or a description."""
    width, above = None, list[str]()

    def row_of(line: str) -> dict[str, Any] | Unreadable:
        nonlocal width
        if not (match := _IMAGE_LINE.fullmatch(line)):
            return Unreadable("does not start with an image's name", line)
        image, rest = match[1], (match[2] or "").strip()
        if not _NUMBERS.fullmatch(rest):
            return {"image": image, "text": rest} if not width else Unreadable("holds more than numbers", line)
        cells = [image, *re.findall(r"[^\s,;]+", rest)]
        if len(cells) - 1 != (width := len(cells) - 1 if width is None else width):
            return Unreadable(f"has {len(cells) - 1} numbers, where the first line has {width}", line)
        header = above[len(above) - width :] if len(above) in (width, width + 1) else []
        names = options.columns or ["image", *(header or (f"{NUMBERED}{n}" for n in range(1, len(cells))))]
        return dict(zip(names, cells, strict=False)) | (
            {SURPLUS: cells[len(names) :]} if len(cells) > len(names) else {}
        )

    for chunk in text_lines(path, options, known):
        if width is None:  # the labels' names may stand above the first image, as in CelebA
            first = next((n for n, line in enumerate(chunk.rows[:3]) if _IMAGE_LINE.fullmatch(line)), 0)
            above = chunk.rows[first - 1].split() if first else []
            chunk = chunk._replace(places=chunk.places[first:], rows=chunk.rows[first:])
        yield chunk._replace(rows=list(map(row_of, chunk.rows)), coded=True, is_list=True)


def text_reader(path: Path, options: ReadOptions, known: KnownNames) -> Callable[..., Iterator[Chunk]]:
    """A .txt file is a table with a header, a list of images, or one description a line."""
    with open_text(path, options.encoding) as file:
        head = [line for line in islice(lines_of(path, file), TITLE_LINES) if line.strip()]
    # A description may well start with "Text, ...", but hardly with two names of columns.
    if any(
        known(cells) > ("\t" not in line) for line, ways in zip(head, split_lines(head), strict=True) for cells in ways
    ):
        return delimited
    rests = [
        match[2] or "" for line in head if (match := _IMAGE_LINE.fullmatch(line.strip())) and match[1].count(" ") < 3
    ]
    if head and 2 * len(rests) > len(head) and (not options.columns or all(map(_NUMBERS.fullmatch, rests))):
        return image_list
    return delimited if options.text_column or options.columns else text_lines


def plain_text(path: Path, options: ReadOptions, known: KnownNames) -> Iterator[Chunk]:
    return (text_lines if options.format == "text" else text_reader(path, options, known))(path, options, known)


def parquet(path: Path, _options: ReadOptions, _: KnownNames) -> Iterator[Chunk]:
    try:
        with pq.ParquetFile(path, buffer_size=BATCH_BYTES, pre_buffer=False) as file:
            batches = file.iter_batches(1024)
            sized = ((row, batch.nbytes // len(batch)) for batch in batches for row in batch.to_pylist())
            yield from in_chunks("record", ((number, row, size) for number, (row, size) in enumerate(sized, 1)))
    except (pa.ArrowException, OSError) as error:
        raise HarmonizeError(f"{path}: not a whole Parquet file ({error})") from None


READERS: dict[str, Callable[[Path, ReadOptions, KnownNames], Iterator[Chunk]]] = {
    "json": json_document, "jsonl": json_lines, "csv": delimited, "tsv": delimited, "parquet": parquet, "text": plain_text,
    "xlsx": workbook, "list": image_list,
}  # fmt: skip
FORMAT_OF_SUFFIX = {
    ".json": "json", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "tsv", ".parquet": "parquet", ".txt": "text",
    ".xlsx": "xlsx", ".xlsm": "xlsx",
}  # fmt: skip
