"""What every reader gives: batches of records, and the rows that it could not use."""

import cmath
import hashlib
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Protocol

import orjson

BATCH_ROWS = 20_000
BATCH_BYTES = 4 << 20
MAX_RECORD_BYTES = 1 << 20
MAX_NESTING = 100


class Record(NamedTuple):
    """One annotation of one image. Ids are local to the source."""

    id: str | None = None  # with none, it is made from the row's content
    annotation: str | None = None  # with none, the row is an annotation by itself
    person: str | None = None
    split: str | None = None
    image: str | None = None
    camera: str | None = None
    text: str | None = None
    labels: str | None = None  # JSON
    role: str | None = None
    frame: str | None = None
    box: tuple[float, float, float, float] | None = None


class Reject(NamedTuple):
    place: str
    reason: str
    row: str


class Stored(NamedTuple):
    """What rows that come from our own tables bring along."""

    source: str
    sets: dict[str, list[int]]  # by attribute
    columns: dict[str, list[str | None]]  # of `attributes`, as they were


@dataclass
class Records:
    rows_in: int
    rows: list[Record]
    rejected: list[Reject] = field(default_factory=list)
    images_outside_root: int = 0
    stored: "Stored | None" = None

    def records(self) -> "Records":
        return self


class Batch(Protocol):
    """Picklable, and cheap to make: the work of parsing it falls to whichever process converts it."""

    def records(self) -> Records: ...


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    source: str | None = None
    text_column: str | Sequence[str] | None = None
    image_column: str | None = None
    person_column: str | None = None
    split_column: str | None = None
    columns: tuple[str, ...] = ()  # names for a table with no header
    json_key: str | None = None
    encoding: str | None = None
    image_root: str | None = None
    partition: int = 1
    ids_within: str | None = None  # a column, `split`, `file` or `none`
    ignore_splits: bool = False
    draft: bool = False  # read coded columns that no crosswalk covers, in order to draft one

    def named_columns(self, *roles: str) -> dict[str, list[str]]:
        given = {role: getattr(self, f"{role}_column") for role in roles}
        return {role: [names] if isinstance(names, str) else list(names) for role, names in given.items() if names}


@dataclass
class Source:
    name: str
    kind: str | None  # its entry under `sources` in the dictionaries
    files: list[Path]  # their bytes, with `listing`, identify the input
    batches: Iterable[Batch]
    image_root: Path | None = None
    listing: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # other files in its folder
    columns: dict[str, list[str]] = field(default_factory=dict)  # those taken for each role
    file_splits: dict[str, str] = field(default_factory=dict)  # that the files' names state
    ids_may_span: bool = False
    takes_ids_within: bool = False  # a column or `file`
    named: bool = False  # the input itself says which source it belongs to


def image_root(options: ReadOptions, folder: Path, usual: Iterable[Path] = ()) -> Path | None:
    """Where the dataset is known to keep its images. The annotations' `folder` is a guess that --image-root replaces."""
    return next(filter(Path.is_dir, usual), None if options.image_root else folder)


def as_json(value: object) -> str:
    return orjson.dumps(value, default=str, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS).decode()


def content_id(content: str) -> str:
    return hashlib.blake2b(content.encode(errors="replace"), digest_size=6).hexdigest()


def identified(person: str | None) -> str | None:
    """Re-ID datasets give negative numbers to persons whom nobody identified."""
    return None if person and person[0] == "-" and person[1:].isdecimal() else person


def upright(box: list[float], degrees: float, about: float) -> list[float]:
    """The box round one that is turned clockwise, about its top left corner (0) or its centre (0.5)."""
    if not degrees:
        return box
    left, top, width, height = box
    pivot, turn = complex(left + about * width, top + about * height), cmath.rect(1, math.radians(degrees))
    corners = [pivot + (complex(left + x, top + y) - pivot) * turn for x in (0, width) for y in (0, height)]
    xs, ys = sorted(corner.real for corner in corners), sorted(corner.imag for corner in corners)
    return [round(side, 3) for side in (xs[0], ys[0], xs[-1] - xs[0], ys[-1] - ys[0])]


def boxed(record: Record, box: Sequence[float | str]) -> Record | Reject:
    """The record with its box (left, top, width, height), cut off at the frame's left and top edges."""
    left, top, width, height = map(float, box)
    width, height = width + min(left, 0), height + min(top, 0)
    if not (0 < width < math.inf and 0 < height < math.inf and math.isfinite(left + top)):
        return Reject(
            f"{record.image}, a box",
            "the box has no size",
            as_json({"image": record.image, "box": list(box)}),
        )
    return record._replace(box=(max(left, 0), max(top, 0), width, height))


def in_batches(items: Iterable[Record | Reject]) -> Iterator[Records]:
    stream = iter(items)
    while batch := list(islice(stream, BATCH_ROWS)):
        rows = [item for item in batch if isinstance(item, Record)]
        yield Records(len(batch), rows, [item for item in batch if isinstance(item, Reject)])


def source_name(name: str) -> str:
    """A colon ends the source's name in an id; commas and equals signs separate names on the command line."""
    return re.sub(r"[\s:,=]+", "-", name)
