"""PETA: a `Label.txt` and images for each of ten subsets, and `PETA.mat` with a row and a partition for each image."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.files import expected_layout, find, images_under, open_text, read_mat
from harmonize.sources.records import ReadOptions, Record, Reject, Source, as_json, in_batches

KIND = "peta"
ARCHIVE_FOLDER = "PETA dataset"  # what the owners' zip file unpacks to
# In the order of PETA.mat's subset numbers.
SUBSETS = ("3DPeS", "CAVIAR4REID", "CUHK", "GRID", "i-LID", "MIT", "PRID", "SARC3D", "TownCentre", "VIPeR")


class _Row(NamedTuple):
    id: str
    person: int | None
    split: str | None = None
    labels: list[str] | None = None


def _label_files(path: Path) -> dict[str, Path]:
    if not path.is_dir():
        return {}
    inner = find(path, ARCHIVE_FOLDER, depth=0) or path
    folders = {subset: find(inner, subset, depth=0) for subset in SUBSETS}
    return {subset: file for subset, folder in folders.items() if folder and (file := find(folder, "Label.txt"))}


def detect(path: Path) -> bool:
    return bool(find(path, "PETA.mat", depth=0) or _label_files(path)) or path.name.lower() == "label.txt"


def _person(name: str) -> int | None:
    digits = name.rsplit("/", 1)[-1].split(".")[0].split("_")[0]
    return int(digits) if digits.isdecimal() else None


def _mat_rows(path: Path, partition: int) -> dict[str, list[_Row]]:
    peta = read_mat(path, "peta")["peta"]
    rows: dict[str, list[_Row]] = {}
    with expected_layout(path, "PETA.mat"):
        partitions = peta["partion_attribute"]  # the file's own spelling
        if not 1 <= partition <= len(partitions):
            raise HarmonizeError(f"--partition: {path} has partitions 1 to {len(partitions)}")
        splits = {
            int(n): split for split in ("train", "val", "test") for n in np.ravel(partitions[partition - 1][split])
        }
        names = np.array(peta["attribute"])
        for row in peta["data"]:
            number, _, subset, person = map(int, row[:4])
            rows.setdefault(SUBSETS[subset - 1], []).append(
                _Row(str(number), person, splits.get(number), names[row[4:] == 1].tolist())
            )
    return rows


def _subset(
    subset: str, rows: list[_Row], images: list[str], file: Path | None, encoding: str | None
) -> Iterator[Record | Reject]:
    lines: dict[int, tuple[int, list[str]]] = {}
    if file:
        with open_text(file, encoding) as text:
            for number, words in enumerate(map(str.split, text), 1):
                person = _person(words[0]) if words else None
                if person is not None and person not in lines:
                    lines[person] = number, words
                elif words:
                    reason = (
                        "does not start with a person number" if person is None else "a second line for this person"
                    )
                    yield Reject(f"{subset}/Label.txt, line {number}", reason, " ".join(words))
    pairs: list[tuple[_Row, str | None]]
    if rows:
        # PETA.mat names no images. Its rows follow the sorted names, so pair them person by person.
        by_person: dict[int | None, list[str]] = {}
        for name in reversed(images):
            by_person.setdefault(_person(name), []).append(name)
        pairs = [(row, by_person[row.person].pop() if by_person.get(row.person) else None) for row in rows]
        pairs += [(_Row(name, person), name) for person, names in by_person.items() for name in reversed(names)]
    else:
        pairs = [(_Row(name, _person(name)), name) for name in images] or [
            (_Row(f"{subset}/{p}", p), None) for p in lines
        ]
    for row, image in pairs:
        labels = lines[row.person][1][1:] if row.person in lines else row.labels
        who = None if row.person is None else f"{subset}/{row.person}"
        yield Record(row.id, who or row.id, who, row.split, image, labels=as_json(labels) if labels else None)
    for person in sorted(set(lines) - {row.person for row, _ in pairs}):
        number, words = lines[person]
        yield Reject(f"{subset}/Label.txt, line {number}", "labels a person who has no image", " ".join(words))


def read(path: Path, options: ReadOptions, _: Dictionaries) -> Source:
    root = path if path.is_dir() else path.parent
    mat = find(root, "PETA.mat", depth=0) if path.is_dir() else path if path.suffix.lower() == ".mat" else None
    files = _label_files(root)
    if not mat and not files and (file := find(path, "Label.txt") if path.is_dir() else path):  # one subset alone
        files = {next((s for s in SUBSETS if s.lower() in map(str.lower, file.resolve().parts[-3:])), root.name): file}
    if not mat and not files:
        raise HarmonizeError(f"{path}: holds neither PETA.mat nor a Label.txt")
    if not mat and options.partition != 1:
        raise HarmonizeError(f"--partition: the partitions are in PETA.mat, which {root} lacks")
    rows = _mat_rows(mat, options.partition) if mat else {}
    images = {
        s: [(file.parent / name).relative_to(root).as_posix() for name in images_under(file.parent)]
        for s, file in files.items()
    }
    # PETA.mat is also shared with one folder of images, each named after its row.
    numbered = {name.removesuffix(".png").lstrip("0"): f"images/{name}" for name in images_under(root / "images")}
    records = (
        record._replace(image=numbered.get(record.id or ""))
        if isinstance(record, Record) and not record.image
        else record
        for subset in dict.fromkeys([*rows, *files])
        for record in _subset(subset, rows.get(subset, []), images.get(subset, []), files.get(subset), options.encoding)
    )
    listing = [name for names in images.values() for name in names] + list(numbered.values())
    return Source(
        options.source or KIND, KIND, [*filter(None, [mat]), *files.values()], in_batches(records), root, listing
    )
