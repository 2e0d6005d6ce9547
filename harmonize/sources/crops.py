"""A folder of images: re-ID crops, with or without the files that list them, or plain photos."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from harmonize.disk import IMAGE_SUFFIXES, walk
from harmonize.errors import HarmonizeError
from harmonize.language.extractor import MAX_DESCRIPTION
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.chunks import lines_of
from harmonize.sources.file_names import FileNames, counted_afresh
from harmonize.sources.files import find, open_text
from harmonize.sources.image_paths import under_root
from harmonize.sources.person_ids import restarts_within
from harmonize.sources.records import ReadOptions, Record, Reject, Source, as_json, identified, in_batches
from harmonize.sources.splits import split_in_name, split_of_folder, words_of


def listed_kind(path: Path, dictionaries: Dictionaries) -> tuple[str, Path] | None:
    """The source whose `lists` all lie in this folder or one inside it, and that folder."""
    for kind, entry in dictionaries.sources.items() if path.is_dir() else ():
        first = find(path, next(iter(entry.lists))) if entry.lists else None
        if first and all(find(first.parent, name, depth=0) for name in entry.lists):
            with open_text(first) as file:
                if re.search(entry.image_names or "", file.readline(1000).strip()):
                    return kind, first.parent
    return None


def _from_lists(kind: str, folder: Path, options: ReadOptions, dictionaries: Dictionaries) -> Source:
    entry, names = dictionaries.sources[kind], FileNames(dictionaries)
    root = Path(options.image_root or folder)
    files = {file: starts for name, starts in entry.lists.items() if (file := find(folder, name, depth=0))}

    def records() -> Iterator[Record | Reject]:
        for file, starts in files.items():
            start = next((start for start in starts if (root / start).is_dir()), next(iter(starts), "."))
            split = split_in_name(file.stem, dictionaries.splits)
            role = next(filter(None, map(dictionaries.roles.get, words_of(file.stem))), None)
            with open_text(file, options.encoding) as text:
                for number, words in enumerate(map(str.split, lines_of(file, text)), 1):
                    if len(words) > 1 and (image := under_root(f"{start}/{words[0]}", None)):
                        record, person = names(image), identified(words[1])
                        person = counted_afresh(person, split) if entry.test_counts_afresh else person
                        own_role = role or ("gallery" if split == "test" else None)
                        yield record._replace(
                            person=person, split=split, role=own_role, camera=record.camera or [*words, None][2]
                        )
                    elif words:
                        yield Reject(f"{file.name}, line {number}", "not `image person`", as_json(" ".join(words)))

    return Source(options.source or kind, kind, list(files), in_batches(records()), root)


def crop_records(folder: Path, images: Sequence[str], dictionaries: Dictionaries) -> Iterator[Record]:
    """A file that two folders of one split both hold, as `train` and `train_all` do, is given once."""
    names, split = FileNames(dictionaries, images), split_of_folder(folder, dictionaries.splits)
    role, first_top = dictionaries.roles.get(folder.resolve().name.lower()) if split else None, dict[object, str]()
    for image in sorted(images, key=lambda image: image.split("/")):
        record, (top, _, rest) = names(image, split, role), image.partition("/")
        first = first_top.setdefault((rest, record.split, record.role), top) if record.split and rest else top
        if first == top or (folder / first / rest).read_bytes() != (folder / image).read_bytes():
            yield record


def _scope(record: Record, splits: dict[str, str]) -> str:
    """The folders above a person's number, less those of splits."""
    above = takewhile(lambda name: name != record.person, (record.image or "").split("/")[:-1])
    return "/".join(name for name in above if not split_in_name(name, splits))


def _restart_in_folders(folder: Path, images: Sequence[str], dictionaries: Dictionaries) -> bool:
    """Names that hold a camera follow a re-ID convention, under which one number is one person."""
    records = takewhile(lambda record: not record.camera, crop_records(folder, images, dictionaries))
    rows = (("", {"person": r.person, "folder": _scope(r, dictionaries.splits)}) for r in records)
    return bool(restarts_within(lambda: rows, "person", ["folder"]))


def sidecars(names: Sequence[str]) -> dict[str, str]:
    """For each image, the .txt file of the same name that describes it."""
    texts = {name[:-4]: name for name in names if name.lower().endswith(".txt")}
    images = (name for name in names if texts and name.lower().endswith(IMAGE_SUFFIXES))
    return {image: text for image in images if (text := texts.get(image.rpartition(".")[0]))}


def _described(record: Record, file: Path, options: ReadOptions) -> Record:
    with open_text(file, options.encoding) as content:
        text = content.read(MAX_DESCRIPTION + 1).strip()
    is_prose = len(text) <= MAX_DESCRIPTION and re.search(
        r"[^\W\d_]{3}", text
    )  # a detector's boxes lie in such files too
    return record._replace(text=text) if is_prose else record


def read(path: Path, options: ReadOptions, dictionaries: Dictionaries) -> Source:
    if listed := listed_kind(path, dictionaries):
        return _from_lists(*listed, options, dictionaries)
    names = walk(path) if path.is_dir() else []
    images, texts = [name for name in names if name.lower().endswith(IMAGE_SUFFIXES)], sidecars(names)
    if not images:
        raise HarmonizeError(f"{path}: expected a folder with images in it")
    may_span = not options.ids_within and _restart_in_folders(path, images, dictionaries)

    def records() -> Iterator[Record]:
        for record in crop_records(path, images, dictionaries):
            if (
                (may_span or options.ids_within == "folder")
                and record.person
                and (scope := _scope(record, dictionaries.splits))
            ):
                record = record._replace(person=f"{scope}/{record.person}")
            yield _described(record, path / texts[record.id], options) if record.id in texts else record

    files, skipped = [path / name for name in texts.values()], sorted(set(names) - {*images, *texts.values()})
    source = Source(
        options.source or path.resolve().name.lower(), None, files, in_batches(records()), path, images, skipped
    )
    source.file_splits = {".": split} if (split := split_of_folder(path, dictionaries.splits)) else {}
    source.ids_may_span, source.takes_ids_within = may_span, options.ids_within == "folder"
    source.columns = {"ids_within": ["folder"]} if may_span else {}
    return source
