"""Tables of descriptions or labels as a source: one file, a folder or a glob of shards."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path

from harmonize.disk import IMAGE_SUFFIXES, walk
from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources import own_tables, table_files, upar
from harmonize.sources.chunks import Chunk, NoTableError
from harmonize.sources.crops import crop_records, sidecars
from harmonize.sources.crosswalk import field_key
from harmonize.sources.file_names import FileNames
from harmonize.sources.files import stem, suffix
from harmonize.sources.image_paths import folder_holding
from harmonize.sources.person_ids import Counts, Rows, restarts_within, what_ids_count
from harmonize.sources.recognising import OWN_COLUMNS, Recognised, Tables, from_path
from harmonize.sources.records import Batch, ReadOptions, Source, image_root, in_batches, source_name
from harmonize.sources.splits import split_in_name, split_of_file, words_of
from harmonize.sources.table_rows import Reading, TableBatch


def shards(folder: Path, options: ReadOptions, dictionaries: Dictionaries) -> list[Path]:
    """A known dataset's annotation file, else every table. Bare lines of text count only in a folder with nothing else."""
    here = {path.name.lower(): path for path in folder.iterdir()}
    for entry in dictionaries.sources.values():
        if known := [here[name.lower()] for name in entry.files if name.lower() in here]:
            return known[:1]
    names, tables = walk(folder), Tables(options, dictionaries)
    beside_images = set(sidecars(names).values())
    others = [name for name in names if not name.lower().endswith(IMAGE_SUFFIXES)]
    paths = [folder / name for name in others if name not in beside_images and not Path(name).name.startswith("~$")]
    found = [path for path in paths if suffix(path) in table_files.FORMAT_OF_SUFFIX]

    def has_columns(path: Path) -> bool:
        with suppress(HarmonizeError):
            return (
                table_files.text_reader(path, ReadOptions(encoding=options.encoding), tables.known_names)
                is not table_files.text_lines
            )
        return False

    with_columns = [path for path in found if suffix(path) != ".txt" or has_columns(path)]
    return with_columns or (found if len(others) == len(names) or options.format else [])


class _Input:
    """The files of one source, and what a first look at them says."""

    def __init__(self, folder: Path, files: list[Path], tables: Tables, may_skip: bool) -> None:
        self.folder, self.tables, self.dictionaries = folder, tables, tables.dictionaries
        self.first: dict[Path, Recognised] = {}
        self.files, self.opened = list[Path](), dict[Path, Iterator[Chunk]]()
        faults: dict[tuple[str, ...], NoTableError | None] = {}
        for file in files:
            # Shards differ in their numbers and splits alone. The first stands for all, so a broken one is never skipped.
            family = tuple(word for word in words_of(file.name) if word not in self.dictionaries.splits)
            if family not in faults:
                faults[family] = self._look_at(file)
            if not faults[family]:
                self.files.append(file)
        if (fault := next(filter(None, faults.values()), None)) and not (may_skip and self.files):
            raise fault

    def _look_at(self, file: Path) -> NoTableError | None:
        try:
            ahead, chunks = [], self.tables.chunks(file)
            for chunk in chunks:
                ahead.append(chunk)
                if chunk.rows:
                    self.first[file] = self.tables.recognise(file, chunk)
                    break
            if not self.opened:  # the usual single file is then read only once
                self.opened[file] = chain(ahead, chunks)
        except NoTableError as error:
            return error
        return None

    def shown(self, file: Path) -> str:
        return file.relative_to(self.folder).as_posix()

    def rows(self) -> Rows:
        for file in self.files:
            for chunk in self.tables.chunks(file):
                for start in range(0, len(chunk.rows), 500):  # whoever asks mostly stops early
                    parsed = chunk._replace(rows=chunk.rows[start : start + 500]).parsed()
                    yield from (
                        (f"{file} {chunk.unit}", from_path(file) | row) for row in parsed if isinstance(row, dict)
                    )

    def judge_ids(self, found: Recognised, source: Source) -> tuple[dict[str, list[str]], bool]:
        """The choices that the ids themselves call for, and whether they count within each file."""
        options, columns, layout = self.tables.options, found.columns, found.layout
        by_file = options.ids_within == "file"
        if not layout.person or layout.read or source.kind in Dictionaries.load().sources:
            return {}, by_file
        if "person" not in self.tables.named and columns.among([layout.person], "row_id"):
            tasks = columns.among(layout.others, "task")
            counts = what_ids_count(self.rows(), layout.person, layout.image or next(iter(tasks), None), bool(tasks))
            if counts is Counts.ROWS:
                source.columns["row_numbers"] = [layout.person]
                return {"person": columns.names["person"] + columns.names["track"]}, False
            if counts is Counts.UNSURE and not options.ids_within:
                source.ids_may_span = by_file = True
        if options.ids_within or by_file:
            return {}, by_file
        if scopes := columns.among(layout.others, "scope"):
            return {"ids_within": scopes[:1]}, False
        possible = columns.among(layout.others, "weak_scope")
        if columns.among([layout.person], "track"):
            possible += columns.among([*layout.others, layout.camera or ""], "camera", "track_scope")
        if scope := restarts_within(self.rows, layout.person, possible):
            source.ids_may_span = True
            return {"ids_within": [scope]}, False
        return {}, False

    def batches(self, source: Source, reading: Reading, chosen: dict[str, list[str]], by_file: bool) -> Iterator[Batch]:
        splits = self.dictionaries.splits
        for file in self.files:
            unit, shown, own = None, self.shown(file), reading
            for chunk in self.opened.pop(file, None) or self.tables.chunks(file):
                if not chunk.rows:
                    source.skipped.append(f"{shown}, {chunk.unit}")
                    continue
                if chunk.unit != unit:
                    unit, found = chunk.unit, self.tables.recognise(file, chunk)
                    sheet = unit.rpartition(",")[0].partition(" ")[2]
                    columns = replace(found.columns, chosen=found.columns.chosen | chosen)
                    stated = split_in_name(sheet, splits) or split_of_file(self.folder, shown, splits)
                    own = replace(
                        reading,
                        columns=columns,
                        names=FileNames(self.dictionaries) if found.names_tell and not reading.person_rules else None,
                        from_path=from_path(file),
                        split=stated,
                        role=next(
                            filter(None, map(self.dictionaries.roles.get, words_of(f"{sheet} {stem(file)}"))), None
                        )
                        if stated
                        else None,
                        within="/".join(filter(None, [shown, sheet])) if by_file else None,
                    )
                    if stated and not found.layout.split:
                        source.file_splits[", ".join(filter(None, [shown, unit.rpartition(",")[0]]))] = stated
                    taken = found.taken(columns)
                    for role, names in (
                        taken | {"unread": found.unread} | ({"ids_within": ["file"]} if by_file else {})
                    ).items():
                        if names:
                            source.columns[role] = list(dict.fromkeys([*source.columns.get(role, []), *names]))
                yield TableBatch(shown, chunk, own)


def _shown_root(root: str) -> str:
    return Path(root).resolve().as_posix() if Path(root).is_dir() and not Path(root).is_absolute() else root


def read(path: Path, options: ReadOptions, dictionaries: Dictionaries, files: list[Path] | None = None) -> Source:
    is_folder, files = path.is_dir(), files or (shards(path, options, dictionaries) if path.is_dir() else [path])
    if not files:
        raise HarmonizeError(f"{path}: holds no table, dataset or images that are known; see --format")
    folder = path if is_folder else Path(os.path.commonpath([file.parent for file in files]))
    by_name = (
        name for name, entry in dictionaries.sources.items() if files[0].name.lower() in map(str.lower, entry.files)
    )
    known_file = next(by_name, None) if len(files) == 1 else None
    own_name = source_name(known_file or (stem(files[0]) if path.is_file() else folder.resolve().name))
    kind = options.source if options.source in dictionaries.sources else known_file
    held = _Input(folder, files, Tables(options, dictionaries, kind, own_name), may_skip=is_folder)
    looks = list(held.first.values())
    if looks and looks[0].rows and set(map(field_key, looks[0].rows[0])) >= OWN_COLUMNS:
        return own_tables.read(own_name, folder, held.files, held.tables)
    images = next(filter(None, (found.images for found in looks)), [])
    crosswalks = sorted({found.crosswalk for found in looks if found.crosswalk})
    if len(crosswalks) > 1:
        raise HarmonizeError(
            f"{path}: holds tables for the crosswalks {' and '.join(crosswalks)}; convert each, then merge"
        )
    kind = next(iter(crosswalks), None) or kind or dictionaries.source_of_image(next(iter(images), ""))
    said = looks[0].layout.read if looks else {}
    if "several" in said and not options.source:
        raise HarmonizeError(
            f"{path}: holds the rejects of several sources; convert it once for each, as in --source {said['source'][0]}"
        )
    name = source_name(options.source or next(iter(said.get("source", crosswalks)), own_name))

    entry = dictionaries.sources.get(kind or "")
    usual = [folder / entry.images] if entry and entry.images else upar.image_roots(folder) if kind == upar.KIND else []
    root = image_root(options, folder if options.image_root else folder_holding(folder, images[:5]), usual)
    listing = list(map(held.shown, held.files))
    beside = walk(path) if is_folder and not known_file else []
    pictures = [name for name in beside if name.lower().endswith(IMAGE_SUFFIXES)]
    skipped = [
        name for name in sorted(set(beside) - {*listing, *pictures}) if not Path(name).name.startswith(("_", "~$"))
    ]
    source = Source(name, kind, held.files, (), root, listing, skipped, named="source" in said, takes_ids_within=True)

    if not any(found.layout.split for found in looks):
        stated = {name: split_of_file(folder, name, dictionaries.splits) for name in listing}
        source.file_splits = {name: split for name, split in stated.items() if split}
    with_ids = [found for found in looks if found.layout.person]
    with_ids.sort(key=lambda found: not found.columns.among([found.layout.person or ""], "row_id"))
    chosen, by_file = held.judge_ids(with_ids[0], source) if with_ids else ({}, False)
    reading = Reading(
        name,
        held.tables.columns,
        dictionaries.splits,
        dictionaries.roles,
        dictionaries.placeholders,
        dictionaries.person_classes,
        held.tables.answers,
        folder.resolve().as_posix(),
        _shown_root(options.image_root) if options.image_root else (root or folder).resolve().as_posix(),
        [(link.match, link.key) for link in entry.links if link.names_person] if entry else [],
    )
    source.batches = held.batches(source, reading, chosen, by_file)
    if pictures and not images and kind != upar.KIND and with_ids:
        # The table speaks of persons, and the images beside it say by their names whom they show.
        source.batches = chain(source.batches, in_batches(crop_records(folder, pictures, dictionaries)))
        source.listing += pictures
    return source
