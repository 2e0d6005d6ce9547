"""AVSS 2018 Challenge II. Task 1 labels single crops; Task 2 labels a subject and marks them in whole frames."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from harmonize.disk import walk
from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.files import MAX_XML_BYTES, expected_layout, well_formed
from harmonize.sources.image_paths import under_root
from harmonize.sources.records import ReadOptions, Record, Reject, Source, as_json, image_root, in_batches
from harmonize.sources.splits import split_among

KIND = "avss"
TASK1, TASK2_INDEX, TASK2_SUBJECT = "People_Annotation", "QUTSoftBioSearchDB", "QUTSoftBioSearchSubject"


def _xml_files(folder: Path) -> list[Path]:
    return [folder / name for name in walk(folder) if name.lower().endswith(".xml")]


def detect(path: Path) -> bool:
    if not path.is_dir() and path.suffix.lower() == ".xml":  # this reader says what is wrong with any other XML
        with path.open("rb") as stream:
            return b"<annotations" not in stream.read(4096)
    for file in _xml_files(path)[:5]:
        with file.open("rb") as stream:
            if re.search(rb"<People_Annotation|<QUTSoftBioSearch", stream.read(4096)):
                return True
    return False


def _parse(file: Path) -> Element:
    if file.stat().st_size > MAX_XML_BYTES:
        raise HarmonizeError(f"{file}: larger than the limit of {MAX_XML_BYTES >> 20} MiB for XML")
    with well_formed(file):
        root: Element | None = ElementTree.parse(file).getroot()
    if root is None or root.tag not in (TASK1, TASK2_INDEX, TASK2_SUBJECT):
        raise HarmonizeError(
            f"{file}: neither XML from CVAT nor AVSS XML, whose top element is {TASK1}, {TASK2_INDEX} or {TASK2_SUBJECT}"
        )
    return root


def _split(name: str, splits: dict[str, str]) -> str | None:
    """The organisers say it in their names: `testing_subject_000`, `AVSS_Challenge_1_Test`."""
    return split_among(re.findall("[A-Za-z]+", name), splits)


def _task1(file: Path, top: Element, folder: str, splits: dict[str, str]) -> Iterator[Record]:
    for person in top.iter("Person"):
        name = person.get("filename")
        image = under_root(f"{folder}/{top.get('dir') or '.'}/{name}", None) if name else None
        labels = as_json({**person.attrib, "dir": top.get("dir", "")})
        yield Record(None, None, None, _split(file.stem, splits), image, labels=labels)


def frame_box(points: dict[str, str]) -> tuple[float, float, float, float] | None:
    """The extent of a marked frame's points above 0."""
    xs, ys = ([float(v) for k, v in points.items() if k.endswith(axis) and float(v) > 0] for axis in "xy")
    if points.get("gt", "").lower() != "true" or not (xs and ys):
        return None
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def _task2(file: Path, top: Element, folder: str, splits: dict[str, str]) -> Iterator[Record]:
    """One row for each marked frame. Unmarked frames ride in the labels of the row that they precede."""
    codes = {child.tag: (child.text or "").strip() for child in top if child.tag != "fhs"}
    runs: list[list[dict[str, str]]] = [[]]
    with expected_layout(file, "an AVSS Task 2 subject"):
        for element in top.iter("fhs"):
            runs[-1].append(dict(element.attrib))
            if frame_box(runs[-1][-1]):
                runs.append([])
        if len(runs) > 1:
            unmarked = runs.pop()
            runs[-1] += unmarked
        person, split = f"task2/{file.stem}", _split(file.stem, splits)
        for run in runs:
            labels = as_json({**codes, "subject": top.attrib, "frames": run})
            record = Record(person, person, person, split, None, top.get("camera"), labels=labels)
            if marked := next(filter(frame_box, run), None):
                name = marked["filename"]
                image, frame = under_root(f"{folder}/{name}", None), Path(name).stem
                record = record._replace(id=f"{person}/{frame}", image=image, frame=frame, box=frame_box(marked))
            yield record


def read(path: Path, options: ReadOptions, dictionaries: Dictionaries) -> Source:
    root = path if path.is_dir() else path.parent
    documents = {file: _parse(file) for file in (_xml_files(path) if path.is_dir() else [path])}
    missing: list[Reject] = []
    for index, top in list(documents.items()):
        for subject in top.iter("Subject"):
            name = under_root(f"{subject.get('dir', '.')}/{subject.get('xml')}", None)
            if name and (file := index.parent / name).is_file():
                documents[file] = documents[file] if file in documents else _parse(file)
            else:
                missing.append(
                    Reject(index.name, "lists a subject whose file is not in its folder", as_json(subject.attrib))
                )

    # Task 1 comes twice: as queries, and as the same labels with their file names.
    def codes(top: Element) -> list[dict[str, str]]:
        return [{k: v for k, v in p.items() if k not in ("filename", "query_id")} for p in top.iter("Person")]

    answered = [codes(top) for top in documents.values() if top.find("Person[@filename]") is not None]

    def records() -> Iterator[Record | Reject]:
        yield from missing
        for file, top in documents.items():
            folder = file.parent.relative_to(root).as_posix()
            if top.tag == TASK2_SUBJECT:
                yield from _task2(file, top, folder, dictionaries.splits)
            elif top.find("Person[@filename]") is not None or codes(top) not in answered:
                yield from _task1(file, top, folder, dictionaries.splits)

    return Source(options.source or KIND, KIND, list(documents), in_batches(records()), image_root(options, root))
