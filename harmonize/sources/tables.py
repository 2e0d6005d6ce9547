"""Caption files, and tables of labels that a crosswalk explains: one file, a folder or a glob of shards."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from harmonize.disk import IMAGE_SUFFIXES, walk
from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources import table_files, upar
from harmonize.sources.crosswalk import field_key, fields_of, flatten
from harmonize.sources.files import stem, suffix
from harmonize.sources.records import ReadOptions, Source, image_root, split_among
from harmonize.sources.table_files import Chunk
from harmonize.sources.table_rows import ROLES, Columns, TableBatch

SAMPLE = 200  # rows looked at to recognise a table


def shards(folder: Path, dictionaries: Dictionaries, with_text: bool) -> list[Path]:
    """A known dataset's annotation file, else every table in the folder."""
    here = {path.name.lower(): path for path in folder.iterdir()}
    for entry in dictionaries.sources.values():
        if known := [here[name.lower()] for name in entry.files if name.lower() in here]:
            return known[:1]
    paths = [folder / name for name in walk(folder) if not name.lower().endswith((".jpg", ".png"))]
    tables = [path for path in paths if suffix(path) in table_files.FORMAT_OF_SUFFIX]
    return [path for path in tables if suffix(path) != ".txt"] or (tables if with_text else [])


def _from_path(file: Path) -> dict[str, str]:
    """Spark and Arrow move a column into folder names, as in split=train/part-0.parquet."""
    return dict(name.split("=", 1) for name in takewhile(lambda name: "=" in name, reversed(file.parent.parts)))


class _Table:
    def __init__(self, files: list[Path], options: ReadOptions, dictionaries: Dictionaries) -> None:
        self.options, self.dictionaries = options, dictionaries
        self.named = {role: name for role in ROLES if (name := getattr(options, f"{role}_column", None))}
        self.columns = Columns(dictionaries.columns | {role: [name] for role, name in self.named.items()})
        by_file = (name for name, e in dictionaries.sources.items() if files[0].name.lower() in map(str.lower, e.files))
        self.known_file = next(by_file, None) if len(files) == 1 else None
        self.kind = options.source if options.source in dictionaries.sources else self.known_file

    def _crosswalk_for(self, keys: Sequence[str]) -> str | None:
        """The chosen source's crosswalk if any of its fields is there; else one whose fields all are."""
        present = set(map(field_key, keys))
        if self.kind:
            return self.kind if fields_of(self.dictionaries.sources[self.kind]) & present else None
        fitting = [
            name for name, entry in self.dictionaries.sources.items() if entry.labels and fields_of(entry) <= present
        ]
        if len(fitting) > 1:
            raise HarmonizeError(f"the crosswalks {' and '.join(fitting)} both fit these columns; choose with --source")
        for name, entry in self.dictionaries.sources.items() if not (fitting or self.options.source) else ():
            if 0 < 2 * len(lacking := fields_of(entry) - present) <= len(fields_of(entry) & present):
                raise HarmonizeError(
                    f"it has most columns of the crosswalk '{name}', but not {', '.join(sorted(lacking))}; "
                    f"--source {name} uses that crosswalk all the same, and any other name does without it"
                )
        return next(iter(fitting), None)

    def _is_header(self, keys: Sequence[str]) -> bool:
        return bool(
            {*map(field_key, keys)} & {*map(field_key, self.columns.names["text"])} or self._crosswalk_for(keys)
        )

    def chunks(self, path: Path) -> Iterator[Chunk]:
        chosen = self.options.format if self.options.format in table_files.READERS else None
        name = chosen or table_files.FORMAT_OF_SUFFIX.get(suffix(path))
        if name is None:
            raise HarmonizeError(f"{path}: the suffix names no known format; say which with --format")
        return table_files.READERS[name](path, self.options, self._is_header)

    def recognise(self, path: Path, chunk: Chunk) -> Columns:
        """Check a file's first rows, so that a wrong column stops the job at once."""
        rows = chunk._replace(rows=chunk.rows[:SAMPLE]).parsed()
        objects = [_from_path(path) | row for row in rows if isinstance(row, dict)]
        if not objects:
            if self.named and any(isinstance(row, str) for row in rows):
                raise HarmonizeError(
                    f"{path}: holds bare descriptions, so it has no column '{min(self.named.values())}'; see --format"
                )
            return self.columns
        keys = list(dict.fromkeys(key for row in objects for key in row))
        try:
            layouts = [self.columns.layout(list(row)) for row in objects]
            crosswalk = self._crosswalk_for([key for row in objects for key in flatten(row)])
        except HarmonizeError as error:
            raise HarmonizeError(f"{path}: {error}") from None
        for role, name in self.named.items():
            if not any(getattr(layout, role) for layout in layouts):
                raise HarmonizeError(f"{path}: --{role}-column: no column '{name}' among {', '.join(keys)}")
        if not (crosswalk or any(layout.text for layout in layouts)):
            raise HarmonizeError(
                f"{path}: none of {', '.join(keys)} is a known name for descriptions; name one with --text-column"
            )
        image = next((str(row[layout.image]) for row, layout in zip(objects, layouts, strict=True) if layout.image), "")
        self.kind = crosswalk or self.kind or self.dictionaries.source_of_image(image)
        return replace(self.columns, has_labels=crosswalk is not None)


def read(path: Path, options: ReadOptions, dictionaries: Dictionaries, files: list[Path] | None = None) -> Source:
    files = files or (shards(path, dictionaries, with_text=True) if path.is_dir() else [path])
    if not files:
        raise HarmonizeError(f"{path}: holds no table, dataset or images that are known; see --format")
    table = _Table(files, options, dictionaries)
    folder = path if path.is_dir() else Path(os.path.commonpath([file.parent for file in files]))
    first = next(iter(table.chunks(files[0])), None)
    columns = table.recognise(files[0], first) if first else table.columns
    alone = len(files) == 1 and (not path.is_dir() or table.known_file)
    own_name = table.known_file or (stem(files[0]) if alone else folder.resolve().name)
    name = options.source or (table.kind if columns.has_labels and table.kind else own_name)
    entry = dictionaries.sources.get(table.kind or "")
    is_upar = table.kind == upar.KIND
    usual = [folder / entry.images] if entry and entry.images else upar.image_roots(folder) if is_upar else []
    root = image_root(options, folder, usual)
    rules = [(link.match, link.key) for link in entry.links if link.names_person] if entry else []

    def batches() -> Iterator[TableBatch]:
        for file in files:
            shown = file.relative_to(folder).as_posix()
            # Ids hold the file's name unless the source's does, so that further files can join the source.
            prefix = "" if alone and (table.known_file or name == own_name) else f"{shown}/"
            number, file_columns, from_path = 1, columns, _from_path(file)
            if is_upar and (split := split_among(shown.split("/"), dictionaries.splits)):
                from_path["split"] = split
            for chunk in table.chunks(file):
                if number == 1 and file != files[0]:
                    file_columns = table.recognise(file, chunk)
                yield TableBatch(
                    shown,
                    prefix,
                    number,
                    chunk,
                    file_columns,
                    dictionaries.splits,
                    dictionaries.placeholders,
                    from_path,
                    options.image_root or (root or folder).resolve().as_posix(),
                    rules,
                )
                number += len(chunk.rows)

    listing = [file.relative_to(folder).as_posix() for file in files]
    others = set(walk(path)) - set(listing) if path.is_dir() and not table.known_file else set()
    skipped = sorted(
        name for name in others if not name.lower().endswith(IMAGE_SUFFIXES) and not Path(name).name.startswith("_")
    )
    return Source(name, table.kind, files, batches(), root, listing, skipped)
