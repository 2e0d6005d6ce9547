"""A look at a table's first rows, so that a wrong column stops the job at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from harmonize.errors import DRAFT_HINT, HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources import table_files
from harmonize.sources.chunks import READ, SURPLUS, Chunk, NoTableError
from harmonize.sources.column_roles import Columns, Layout
from harmonize.sources.crosswalk import crosswalk_for, field_key, fields_of, flatten
from harmonize.sources.file_names import FileNames
from harmonize.sources.files import suffix
from harmonize.sources.records import ReadOptions
from harmonize.sources.splits import split_in_name, words_of

SAMPLE = 200  # rows
PROSE_WORDS = 5  # a column whose cells have so many looks like descriptions
OWN_COLUMNS = {"recordid", "source", "origin"}
WITHIN_WORDS = ("split", "file", "none")  # what --ids-within takes beside a column
FEWEST_LABELS = 4  # fewer numbers after an image's name are mostly its person, camera and frame


@dataclass
class Recognised:
    columns: Columns
    layout: Layout
    rows: list[dict[str, Any]] = field(default_factory=list)
    crosswalk: str | None = None
    names_tell: bool = False
    unread: list[str] = field(default_factory=list)  # columns that look like descriptions

    def taken(self, columns: Columns) -> dict[str, list[str]]:
        keys = list(dict.fromkeys(key for row in self.rows for key in row))
        return columns.layout(keys, self.rows[0].get(READ) if self.rows else None).taken()

    @property
    def images(self) -> list[str]:
        cells = (row.get(self.layout.image or "") for row in self.rows)
        return [
            image
            for cell in cells
            for image in (cell if isinstance(cell, list) else [cell])
            if isinstance(image, str) and image
        ]


def from_path(file: Path) -> dict[str, str]:
    """Spark and Arrow move a column into folder names, as in split=train/part-0.parquet."""
    return dict(name.split("=", 1) for name in takewhile(lambda name: "=" in name, reversed(file.parent.parts)))


class Tables:
    """Reads and recognises the table files of one source."""

    def __init__(
        self, options: ReadOptions, dictionaries: Dictionaries, kind: str | None = None, own_name: str = ""
    ) -> None:
        self.options, self.dictionaries, self._wanted, self._own_name = (
            options,
            dictionaries,
            kind or options.source,
            own_name,
        )
        self.named = options.named_columns("text", "image", "person", "split")
        if options.ids_within and options.ids_within not in WITHIN_WORDS:
            self.named["ids_within"] = [options.ids_within]
        self.columns = Columns(dictionaries.columns, self.named)
        self.answers = {word: meant for word, meant in dictionaries.label_words.items() if meant in ("yes", "no")}
        self._fields = [fields for entry in dictionaries.sources.values() if (fields := fields_of(entry))]

    def known_names(self, cells: Sequence[str]) -> int:
        """A description's column counts for most, and a bare `id` only beside another name."""
        layout, present = self.columns.layout(cells), set(map(field_key, cells))
        labels = max((len(own & present) for own in self._fields if 2 * len(own & present) > len(own)), default=0)
        has_width = sum(bool(cell.strip()) for cell in cells) > 1
        if not (layout.text or labels or ((layout.image or layout.person) and has_width) or present >= OWN_COLUMNS):
            return 0
        return len(layout.taken()) + labels

    def reader(self, path: Path) -> Callable[..., Iterator[Chunk]]:
        chosen = self.options.format if self.options.format in table_files.READERS else None
        if name := chosen or table_files.FORMAT_OF_SUFFIX.get(suffix(path)):
            return table_files.READERS[name]
        cure = "save it as .xlsx or CSV" if suffix(path) in (".xls", ".ods", ".numbers") else "say which with --format"
        raise HarmonizeError(f"{path}: the suffix names no known format; {cure}")

    def chunks(self, path: Path) -> Iterator[Chunk]:
        return self.reader(path)(path, self.options, self.known_names)

    def _looks_like_text(self, key: str, rows: list[dict[str, Any]]) -> bool:
        cells = [cell[0] if isinstance(cell, list) else cell for row in rows if (cell := row.get(key))]
        texts = [cell for cell in cells if isinstance(cell, str)]
        is_so_named = bool(self.columns.among(words_of(key), "text")) and any(" " in text.strip() for text in texts)
        return is_so_named or 2 * sum(len(text.split()) >= PROSE_WORDS for text in texts) > len(cells)

    def _with_splits_by_value(self, layout: Layout, rows: list[dict[str, Any]]) -> Columns:
        """A column of any name that holds only words for splits is the split, and so is a flag such as is_test."""
        for key in layout.others if not layout.split else ():
            said = {str(row[key]).strip().lower() for row in rows if row.get(key) not in (None, "")}
            is_flag = len(words_of(key)) < 3 and split_in_name(key, self.dictionaries.splits)
            if said and (said <= self.dictionaries.splits.keys() or (is_flag and said <= self.answers.keys())):
                return replace(self.columns, chosen=self.named | {"split": [key]})
        return self.columns

    def _list_of_images(self, path: Path, found: Recognised) -> Recognised:
        numbers = [key for key in found.layout.others if key.startswith(table_files.NUMBERED)]
        if not found.crosswalk and 0 < len(numbers) < FEWEST_LABELS:
            if found.names_tell:
                found.columns = replace(found.columns, names=found.columns.names | {"ignored": numbers})
            elif any(row.get(key) not in ("0", "1", "-1") for row in found.rows for key in numbers):
                raise HarmonizeError(
                    f"{path}: the numbers after each image may be persons or labels; name them, as in --columns image,person,camera"
                )
        return found

    def recognise(self, path: Path, chunk: Chunk) -> Recognised:
        parsed = chunk._replace(rows=chunk.rows[:SAMPLE]).parsed()
        rows = [from_path(path) | row for row in parsed if isinstance(row, dict)]
        if not rows:
            if self.named and any(isinstance(row, str) for row in parsed):
                raise HarmonizeError(
                    f"{path}: holds bare descriptions, so it has no column '{min(self.named.values())[0]}'; see --format"
                )
            return Recognised(self.columns, self.columns.layout([]))
        keys, read = list(dict.fromkeys(key for row in rows for key in row if key != SURPLUS)), rows[0].get(READ)
        for role, names in self.named.items():
            if missing := [name for name in names if field_key(name) not in map(field_key, keys)]:
                flag = "--ids-within" if role == "ids_within" else f"--{role}-column"
                raise HarmonizeError(f"{path}: {flag}: no column '{missing[0]}' among {', '.join(keys)}")
        columns = self._with_splits_by_value(self.columns.layout(keys, read), rows)
        layout = columns.layout(keys, read)
        try:
            crosswalk = crosswalk_for(
                {key for row in rows for key in flatten(row)}, self.dictionaries, self._wanted, self._own_name
            )
        except HarmonizeError as error:
            if not self.options.draft:
                raise HarmonizeError(f"{path}: {error}") from None
            crosswalk = None
        unread = [key for key in layout.others if self._looks_like_text(key, rows)]
        is_list = bool(layout.image and layout.person and not layout.labels)  # of a re-ID set
        is_coded = (chunk.coded or is_list) and not (layout.text or unread)
        if not (crosswalk or layout.text or is_coded or self.options.draft or {*map(field_key, keys)} >= OWN_COLUMNS):
            cure = (
                f"name one, as in --text-column '{unread[0]}'"
                if unread
                else f"name one with --text-column. If they are labels, {DRAFT_HINT}"
            )
            fault = HarmonizeError if (layout.image or layout.person) and layout.labels else NoTableError
            raise fault(f"{path}: none of {', '.join(keys[:30])} is a known name for descriptions; {cure}")
        fields = frozenset(fields_of(self.dictionaries.sources[crosswalk]) if crosswalk else ())
        columns = replace(columns, has_labels=bool(crosswalk or is_coded or self.options.draft), fields=fields)
        found = Recognised(columns, columns.layout(keys, read), rows, crosswalk, unread=unread)
        if not found.layout.person:  # a name that holds a camera too follows a re-ID convention, and is no accident
            named = map(FileNames(self.dictionaries), found.images)
            found.names_tell = 2 * sum(bool(record.camera and record.person) for record in named) > len(found.images)
        return self._list_of_images(path, found) if chunk.is_list else found
