"""The rows of any table as records: which column is which, and what makes a row unusable."""

import ast
import posixpath
import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from harmonize.columns import EXCLUDED
from harmonize.disk import IMAGE_SUFFIXES
from harmonize.errors import HarmonizeError
from harmonize.language.extractor import MAX_DESCRIPTION
from harmonize.sources.crosswalk import field_key
from harmonize.sources.records import Record, Records, Reject, as_json
from harmonize.sources.table_files import SURPLUS, Chunk, Unreadable

ROLES = ("text", "image", "person", "split", "camera")
_UNLABELLED = re.compile(r"-\d+")  # re-ID datasets give negative numbers to persons whom nobody identified
_WHOLE = re.compile(r"\s*(-?\d+)\.0\s*")  # how pandas writes a column of numbers that has gaps
_ROUNDED = re.compile(r"\s*-?[\d.,]+[eE]\+\d+\s*")
_QUOTED = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
_LISTED = re.compile(rf"\[(?:\s*+(?:{_QUOTED.pattern})\s*+,?)*+\s*\]")  # a list of captions, saved into one cell
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/|\w+://")


class Layout(NamedTuple):
    text: str | None
    image: str | None
    person: str | None
    split: str | None
    camera: str | None
    others: list[str]


class UnusableError(Exception):
    """Why one row goes to `rejected`."""


@dataclass(frozen=True)
class Columns:
    """The names that each role may go by, best first."""

    names: dict[str, list[str]]
    has_labels: bool = False  # a crosswalk reads the other columns

    def layout(self, keys: Iterable[str]) -> Layout:
        by_key = {field_key(key): key for key in keys}
        found = {
            role: [by_key[name] for name in dict.fromkeys(map(field_key, names)) if name in by_key]
            for role, names in self.names.items()
        }
        if len(found["text"]) > 1:
            raise HarmonizeError(
                f"{' and '.join(found['text'])} could each hold the descriptions; choose with --text-column"
            )
        text, image, person, split, camera = chosen = [next(iter(found[role]), None) for role in ROLES]
        others = [key for key in keys if key not in chosen and key not in found["ignored"]]
        return Layout(text, image, person, split, camera, others)


def _identifier(value: object, what: str, placeholders: frozenset[str]) -> str | None:
    if isinstance(value, str):
        if "." in value and (whole := _WHOLE.fullmatch(value)):
            return whole[1]
        if "+" in value and _ROUNDED.fullmatch(value):
            raise UnusableError(f"its {what} was rounded by a spreadsheet, as in 1.2E+11; save that column as text")
        value = value.strip()
        return None if not value or (len(value) < 12 and value.lower() in placeholders) else value
    if isinstance(value, float):
        return None if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, list | dict):
        raise UnusableError(
            f"its {what} is no single value; records must be rows, as pandas writes with orient='records'"
        )
    return None if value is None else str(value)


def under_root(path: str, root: str | None) -> str | None:
    """A POSIX path that stays inside the image root, or None."""
    if "\\" in path or "./" in path or "//" in path or path.endswith(".."):
        path = path.replace("\\", "/")
        path = path if "://" in path else posixpath.normpath(path)
    if _ABSOLUTE.match(path):
        prefix = (root or "\0").replace("\\", "/").rstrip("/") + "/"
        return under_root(path.removeprefix(prefix), None) if path.startswith(prefix) else None
    return None if path.startswith("../") or path == ".." else path


@dataclass
class TableBatch:
    file: str
    prefix: str  # of record ids
    first: int  # the number of its first row in the file
    chunk: Chunk
    columns: Columns
    splits: dict[str, str]
    placeholders: frozenset[str]
    from_path: dict[str, str]  # columns that folder names such as split=train stand for
    image_root: str | None
    person_rules: list[tuple[str, str]]  # (pattern, key): a person that the image's name gives

    def records(self) -> Records:
        out = Records(0, [])
        layouts: dict[tuple[str, ...], Layout] = {}
        for number, (place, row) in enumerate(zip(self.chunk.places, self.chunk.parsed(), strict=True), self.first):
            if isinstance(row, str):
                row = {self.columns.names["text"][0]: row}
            try:
                if not isinstance(row, dict):
                    raise UnusableError(row.reason if isinstance(row, Unreadable) else "neither an object nor text")
                if SURPLUS in row:
                    row = self._with_unnamed_image(row)
                row = self.from_path | row if self.from_path else row
                keys = tuple(row)
                layout = layouts.get(keys) or layouts.setdefault(keys, self.columns.layout(keys))
                self._add(out, f"{self.prefix}{number}", place, row, layout)
            except (UnusableError, HarmonizeError) as error:
                out.rows_in += 1
                self._reject(out, place, str(error), row)
        return out

    def _with_unnamed_image(self, row: dict[str, Any]) -> dict[str, Any]:
        """The header of UPAR's 2024 files names the labels, but not the image that stands before them."""
        names, surplus = [name for name in row if name != SURPLUS], row[SURPLUS]
        if self.columns.has_labels and names and isinstance(surplus, list) and len(surplus) == 1:
            values = [*map(row.get, names), *surplus]
            if str(values[0]).lower().endswith(IMAGE_SUFFIXES) and not self.columns.layout(names).image:
                return dict(zip([self.columns.names["image"][0], *names], values, strict=True))
        raise UnusableError(
            f"has more fields than the header, listed under {SURPLUS}; quote text that holds the separator"
        )

    def _reject(self, out: Records, place: int, reason: str, row: object) -> None:
        raw = row.raw if isinstance(row, Unreadable) else as_json(row)
        out.rejected.append(Reject(f"{self.file}, {self.chunk.unit} {place}", reason, raw))

    def _person(self, value: object, image: str | None) -> str | None:
        person = _identifier(value, "person id", self.placeholders)
        if person is None and image:
            matches = ((re.search(pattern, image), key) for pattern, key in self.person_rules)
            return next((match.expand(key) for match, key in matches if match), None)
        return None if person and person[0] == "-" and _UNLABELLED.fullmatch(person) else person

    def _add(self, out: Records, local: str, place: int, row: dict[Any, Any], layout: Layout) -> None:
        split = role = image = None
        if said := _identifier(row.get(layout.split), "split", self.placeholders):
            if (split := self.splits.get(said := said.lower())) is None:
                cure = (
                    "it was left out to prevent a leak"
                    if said == EXCLUDED
                    else "list it under `splits` in a dictionary"
                )
                raise UnusableError(f"split '{said}' is not train, val or test; {cure}")
            role = said if said in ("query", "gallery") else None
        others = {key: row[key] for key in layout.others if row[key] != ""} if layout.others else {}
        path = _identifier(row.get(layout.image), "image", self.placeholders)
        if path and (image := under_root(path, self.image_root)) is None:
            others[layout.image or ""] = path
            out.images_outside_root += 1
        person = self._person(row.get(layout.person), image)
        camera = _identifier(row[layout.camera], "camera", self.placeholders) if layout.camera else None
        labels = as_json(others) if others else None

        texts = row.get(layout.text)
        if isinstance(texts, str) and texts.startswith("[") and _LISTED.fullmatch(texts):
            texts = _unquoted(texts)
        if self.columns.has_labels and labels:
            out.rows_in += 1
            out.rows.append(Record(local, local, person, split, image, camera, None, labels, role))
            if not texts:
                return
            labels = None
        if layout.text is None:
            raise UnusableError("has no description")
        texts = texts if isinstance(texts, list) and texts else (texts or None,)
        out.rows_in += len(texts)
        for turn, text in enumerate(texts):
            if isinstance(text, str) and text and len(text) <= MAX_DESCRIPTION and not text.isspace():
                name = f"{local}.{turn}"
                out.rows.append(Record(name, name, person, split, image, camera, text, labels, role))
            else:
                self._reject(out, place, _fault(text), {**row, layout.text: text})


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
    if text is not None and not isinstance(text, str):
        return "the description is not text"
    return (
        f"the description is longer than {MAX_DESCRIPTION:,} characters"
        if text and text.strip()
        else "the description is empty"
    )
