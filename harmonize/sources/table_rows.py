"""The rows of any table as records: which column is which, and what makes a row unusable."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from harmonize.columns import EXCLUDED
from harmonize.disk import IMAGE_SUFFIXES
from harmonize.errors import HarmonizeError
from harmonize.language.extractor import MAX_DESCRIPTION
from harmonize.sources.chunks import BOX, READ, SURPLUS, Chunk, Unreadable
from harmonize.sources.column_roles import Columns, Layout
from harmonize.sources.file_names import FileNames
from harmonize.sources.image_paths import tails_under, under_root
from harmonize.sources.label_studio import CLASS, media_path
from harmonize.sources.records import Record, Records, Reject, as_json, boxed, content_id, identified
from harmonize.sources.splits import split_in_name

_WHOLE = re.compile(r"\s*(-?\d+)\.0\s*")  # how pandas writes a column of numbers that has gaps
_ROUNDED = re.compile(r"\s*-?[\d.,]+[eE]\+\d+\s*")
_QUOTED = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
_LISTED = re.compile(rf"\[(?:\s*+(?:{_QUOTED.pattern})\s*+,?)*+\s*\]")  # a list of captions, saved into one cell
LONGEST_PLACEHOLDER = 12


class UnusableError(Exception):
    """Why one row goes to `rejected`."""


def identifier(value: object, what: str, placeholders: frozenset[str]) -> str | None:
    if isinstance(value, str):
        if "." in value and (whole := _WHOLE.fullmatch(value)):
            return whole[1]
        if "+" in value and _ROUNDED.fullmatch(value):
            raise UnusableError(f"its {what} was rounded by a spreadsheet, as in 1.2E+11; save that column as text")
        value = value.strip()
        return None if not value or (len(value) < LONGEST_PLACEHOLDER and value.lower() in placeholders) else value
    if isinstance(value, float):
        return None if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, list | dict):
        raise UnusableError(
            f"its {what} is no single value; records must be rows, as pandas writes with orient='records'"
        )
    return None if value is None else str(value)


@dataclass(frozen=True)
class Reading:
    """How the rows of one file are read."""

    source: str
    columns: Columns
    splits: dict[str, str]
    roles: dict[str, str]
    placeholders: frozenset[str]
    person_classes: frozenset[str]
    answers: dict[str, str]  # the words for yes and no
    folder: str  # of the table
    image_root: str
    person_rules: list[tuple[str, str]]  # (pattern, key): a person that the image's name gives
    names: FileNames | None = None
    from_path: dict[str, str] | None = None  # columns that folder names such as split=train stand for
    split: str | None = None  # that the name of the file, sheet or list states
    role: str | None = None
    within: str | None = None  # stands before each person id


@dataclass
class TableBatch:
    file: str
    chunk: Chunk
    reading: Reading

    @cached_property
    def _rows(self) -> list[Any]:
        return self.chunk.parsed()

    def records(self) -> Records:
        out, columns, from_path = Records(0, []), self.reading.columns, self.reading.from_path
        layouts: dict[object, Layout] = {}
        self._tails: dict[str, dict[str, str]] = {}
        for place, row in zip(self.chunk.places, self._rows, strict=True):
            if isinstance(row, str):
                row = {columns.names["text"][0]: row}
            try:
                if not isinstance(row, dict):
                    raise UnusableError(row.reason if isinstance(row, Unreadable) else "neither an object nor text")
                if SURPLUS in row:
                    row = self._with_unnamed_image(row)
                row = from_path | row if from_path else row
                keys = (*row, str(row[READ])) if READ in row else tuple(row)
                layout = layouts.get(keys) or layouts.setdefault(keys, columns.layout(list(row), row.get(READ)))
                if "several" not in layout.read or self.reading.source in layout.read.get("source", ()):
                    self._add_for_each_image(out, place, row, layout)
            except (UnusableError, HarmonizeError) as error:
                out.rows_in += 1
                self._reject(out, place, str(error), row)
        return out

    def _with_unnamed_image(self, row: dict[str, Any]) -> dict[str, Any]:
        """The header of UPAR's 2024 files names the labels, but not the image that stands before them."""
        columns, names, surplus = self.reading.columns, [name for name in row if name != SURPLUS], row[SURPLUS]
        if columns.has_labels and names and isinstance(surplus, list) and len(surplus) == 1:
            values = [*map(row.get, names), *surplus]
            if str(values[0]).lower().endswith(IMAGE_SUFFIXES) and not columns.layout(names).image:
                return dict(zip([columns.names["image"][0], *names], values, strict=True))
        raise UnusableError(
            f"has more fields than the header, listed under {SURPLUS}; quote text that holds the separator"
        )

    def _reject(self, out: Records, place: int, reason: str, row: object) -> None:
        raw = row.raw if isinstance(row, Unreadable) else as_json(row)
        out.rejected.append(Reject(f"{self.file}, {self.chunk.unit} {place}", reason, raw))

    def _split(self, row: dict[Any, Any], layout: Layout) -> tuple[str | None, str | None]:
        reading = self.reading
        if not (
            said := identifier(row.get(layout.split), "split", reading.placeholders)
            or layout.read.get("stated", [""])[0]
        ):
            return reading.split, reading.role
        if (said := said.lower()) not in reading.splits and (own := split_in_name(layout.split or "", reading.splits)):
            said = {"yes": own, "no": "test" if own == "train" else "train"}.get(
                reading.answers.get(said, ""), said
            )  # is_test
        if (split := reading.splits.get(said)) is None:
            cure = "it was left out to prevent a leak" if said == EXCLUDED else "list it under `splits` in a dictionary"
            raise UnusableError(f"split '{said}' is not train, val or test; {cure}")
        return split, reading.roles.get(said)

    def _person(self, row: dict[Any, Any], layout: Layout, image: str | None) -> str | None:
        reading = self.reading
        person = identifier(row.get(layout.person), "person id", reading.placeholders)
        if person is None:
            matches = ((re.search(pattern, image), key) for pattern, key in reading.person_rules if image)
            return next((match.expand(key) for match, key in matches if match), None) if reading.person_rules else None
        if not identified(person):
            return None
        within = reading.within or layout.read.get("within", [""])[0]
        if layout.ids_within:
            within = identifier(row[layout.ids_within], layout.ids_within, reading.placeholders) or ""
        return f"{within}/{person}" if within else person

    def _tail(self, path: str, column: str) -> str | None:
        if column not in self._tails:
            paths = (row.get(column) for row in self._rows if isinstance(row, dict))
            served = (f"/{own}" if (own := media_path(p)) else p.strip() for p in paths if isinstance(p, str))
            self._tails[column] = tails_under(served, self.reading.image_root)
        if path.startswith("..") and (own := under_root(f"{self.reading.folder}/{path}", self.reading.image_root)):
            return own
        if own := media_path(path):
            return self._tails[column].get(f"/{own}") or under_root(own, None)
        return self._tails[column].get(path)

    def _subject(self, out: Records, row: dict[Any, Any], layout: Layout) -> tuple[Record, dict[str, str]]:
        """Whom and which image the row is about, and its image's path if that leads outside the root."""
        reading, image, outside = self.reading, None, {}
        split, role = self._split(row, layout)
        if layout.image and (path := identifier(row[layout.image], "image", reading.placeholders)):
            image = under_root(path, reading.image_root) or self._tail(path, layout.image)
            outside = {} if image else {layout.image: path}
            out.images_outside_root += not image
        camera = identifier(row[layout.camera], "camera", reading.placeholders) if layout.camera else None
        record = Record(None, None, self._person(row, layout, image), split, image, camera, None, None, role)
        if "within_split" in layout.read and record.person and split:
            record = record._replace(person=f"{split}/{record.person}")
        if reading.names and image and not layout.person:
            named = reading.names(image, split, role)
            record = record._replace(
                person=record.person or named.person, camera=camera or named.camera, frame=named.frame
            )
            record = record if layout.split else record._replace(split=named.split, role=named.role)
        if BOX in row:
            if row.get(CLASS) and str(row[CLASS]).lower() not in reading.person_classes:
                raise UnusableError("not a person; `person_classes` in a dictionary lists the classes that are")
            if isinstance(placed := boxed(record._replace(frame=image), row[BOX]), Reject):
                raise UnusableError(placed.reason)
            record = placed
        return record, outside

    def _texts(self, row: dict[Any, Any], layout: Layout) -> list[tuple[str, Any]]:
        """Each description with its column. Where another column has one, an empty cell is no fault."""
        found = []
        for column in layout.text:
            cell = row[column]
            if isinstance(cell, str) and cell.startswith("[") and _LISTED.fullmatch(cell):
                cell = _unquoted(cell)
            if isinstance(cell, list):
                found += [(column, text) for text in cell]
            elif not self._is_blank(cell):
                found.append((column, cell))
        return found

    def _is_blank(self, text: object) -> bool:
        if not isinstance(text, str):
            return text is None or text != text
        is_short = len(text) < LONGEST_PLACEHOLDER
        return not text or text.isspace() or (is_short and text.strip().lower() in self.reading.placeholders)

    def _add_for_each_image(self, out: Records, place: int, row: dict[Any, Any], layout: Layout) -> None:
        if not isinstance(images := row.get(layout.image), list):
            self._add(out, place, row, layout)
            return
        own = Records(0, [])
        for image in images or [None]:
            self._add(own, place, row | {layout.image: image}, layout)
        out.rows += [r._replace(annotation=content_id(f"{r.person} {images} {r.text or r.labels}")) for r in own.rows]
        out.rejected += own.rejected
        out.rows_in += own.rows_in
        out.images_outside_root += own.images_outside_root

    def _add(self, out: Records, place: int, row: dict[Any, Any], layout: Layout) -> None:
        record, outside = self._subject(out, row, layout)
        texts, has_labels = self._texts(row, layout), self.reading.columns.has_labels
        kept = layout.labels if has_labels else layout.others
        given = {key: row[key] for key in kept if row[key] != ""} | outside if kept else outside
        labels = as_json(given) if given else None
        if has_labels and (labels or not layout.text):
            out.rows_in += 1
            out.rows.append(record._replace(labels=labels))
            if not texts:
                return
            labels = None
        if not layout.text:
            raise UnusableError("has no description")
        out.rows_in += len(texts) or 1
        for column, text in texts or [(layout.text[0], None)]:
            if isinstance(text, str) and len(text) <= MAX_DESCRIPTION and not self._is_blank(text):
                out.rows.append(Record(*record[:6], text, labels, *record[8:]))
            else:
                fault = "the description is empty" if self._is_blank(text) else _fault(text)
                self._reject(
                    out,
                    place,
                    fault,
                    {key: row[key] for key in row if key not in layout.text or key == column} | {column: text},
                )


def _unquoted(listed: str) -> list[str]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about escapes that Python does not know
            return [
                ast.literal_eval(quoted).encode("utf-16", "surrogatepass").decode("utf-16")
                for quoted in _QUOTED.findall(listed)
            ]
    except (SyntaxError, ValueError):
        raise UnusableError("its list of descriptions is broken") from None


def _fault(text: object) -> str:
    return (
        f"the description is longer than {MAX_DESCRIPTION:,} characters"
        if isinstance(text, str)
        else "the description is not text"
    )
