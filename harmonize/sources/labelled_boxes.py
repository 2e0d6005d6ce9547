"""What labelling tools' files have in common: boxes of some class, with a track and attributes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from harmonize.errors import HarmonizeError
from harmonize.language.extractor import MAX_DESCRIPTION
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.column_roles import Columns
from harmonize.sources.crosswalk import crosswalk_for
from harmonize.sources.prw import in_frame
from harmonize.sources.records import (
    ReadOptions,
    Record,
    Reject,
    Source,
    as_json,
    boxed,
    content_id,
    identified,
    in_batches,
)
from harmonize.sources.table_rows import UnusableError, identifier

SAMPLE = 2000


class Marked(NamedTuple):
    place: str
    image: str | None
    kind: str | None  # its class; None for a tag on a whole image
    box: list[Any] | None
    attributes: Mapping[str, Any]
    split: str | None = None
    video: str | None = None  # tracks are numbered within it
    is_crowd: bool = False
    ids: Mapping[str, Any] = {}


class _Records:
    def __init__(self, options: ReadOptions, dictionaries: Dictionaries) -> None:
        named = options.named_columns("person", "text")
        self._columns, self._options, self._dictionaries = Columns(dictionaries.columns, named), options, dictionaries
        self._layouts: dict[tuple[str, ...], Any] = {}
        self.taken: dict[str, list[str]] = {}

    def __call__(self, marked: Marked) -> Iterator[Record | Reject]:
        try:
            if marked.kind is not None and marked.kind.lower() not in self._dictionaries.person_classes:
                raise UnusableError("not a person; `person_classes` in a dictionary lists the classes that are")
            if marked.kind is not None and not marked.box:
                raise UnusableError("it has no box")
            if not marked.image:
                raise UnusableError("its image is not listed, or lies outside the image root")
            yield from self._usable(marked, marked.image)
        except UnusableError as error:
            row = {"image": marked.image, "class": marked.kind, "box": marked.box, **marked.ids, **marked.attributes}
            yield Reject(marked.place, str(error), as_json(row))

    def _usable(self, marked: Marked, image: str) -> Iterator[Record | Reject]:
        fields = {**marked.ids, **marked.attributes}
        if not (layout := self._layouts.get(keys := tuple(fields))):
            layout = self._layouts[keys] = self._columns.layout(keys)
            self.taken |= {role: names for role, names in layout.taken().items() if role in ("person", "text")}
        person = identifier(fields.get(layout.person or ""), "person id", self._dictionaries.placeholders)
        person = identified(person)
        counts_in_video = not self._columns.among([layout.person or ""], "person") or self._options.ids_within == "file"
        if person and marked.video and counts_in_video and self._options.ids_within != "none":
            person = f"{marked.video}/{person}"
        no_labels = {*marked.ids, *self._columns.among(keys, "track")}
        given = {key: fields[key] for key in layout.labels if key not in no_labels and fields[key] not in ("", None)}
        labels = as_json(given) if given else None
        record = in_frame(person, marked.split, image, "junk" if marked.is_crowd else None)
        # A track's attributes are copied to each of its boxes, and must vote once.
        annotation = f"{person}/{content_id(labels)}" if person and labels else None
        texts = [text for column in layout.text if isinstance(text := fields[column], str) and text.strip()]
        if any(len(text) > MAX_DESCRIPTION for text in texts):
            raise UnusableError(f"the description is longer than {MAX_DESCRIPTION:,} characters")
        rows = [record._replace(text=text, annotation=person and f"{person}/{content_id(text)}") for text in texts]
        for row in [record._replace(labels=labels, annotation=annotation)] * bool(labels or not texts) + rows:
            yield boxed(row, marked.box) if marked.box else row._replace(frame=None)


def source_of(
    name: str,
    files: list[Path],
    marks: Callable[[], Iterable[Marked]],
    root: Path | None,
    options: ReadOptions,
    dictionaries: Dictionaries,
) -> Source:
    records = _Records(options, dictionaries)
    sample = [row for marked in islice(marks(), SAMPLE) for row in records(marked) if isinstance(row, Record)]
    fields = {field for row in sample if row.labels for field in orjson.loads(row.labels)}
    try:
        crosswalk = None if options.draft else crosswalk_for(fields, dictionaries, options.source, name)
    except HarmonizeError as error:
        raise HarmonizeError(f"{files[0]}: {error}") from None
    kind = crosswalk or dictionaries.source_of_image(next((row.image for row in sample if row.image), ""))
    batches = in_batches(row for marked in marks() for row in records(marked))
    return Source(
        options.source or crosswalk or name, kind, files, batches, root, columns=records.taken, takes_ids_within=True
    )
