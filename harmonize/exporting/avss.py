"""AVSS 2018 XML, as the organisers lay it out."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from harmonize import Dictionaries
from harmonize.columns import UNKNOWN
from harmonize.exporting.request import Exported, Request
from harmonize.exporting.reverse_crosswalk import Encoder, Row, with_corrections
from harmonize.sources.avss import KIND, TASK1, TASK2_INDEX, TASK2_SUBJECT
from harmonize.tables.likeliest import likeliest_parts

TASK1_SKIN = "11"  # Task 1's colours stop before it
POINTS = ("h", "rf", "lf", "rs", "ls", "rn", "ln", "rw", "lw")


_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _rows(request: Request) -> Iterator[Row]:
    columns = ["record_id", "source", "person_id", "split", "role", "image", "camera", "box", "source_labels"]
    for part in likeliest_parts(request.dataset, columns):
        yield from with_corrections(request.dataset, request.usable(part))


def _write(top: Element, path: Path) -> None:
    for element in top.iter():
        element.attrib = {name: _NOT_IN_XML.sub("\ufffd", value) for name, value in element.items()}
        element.text = element.text and _NOT_IN_XML.sub("\ufffd", element.text)
    indent(top, "\t")
    ElementTree(top).write(path, encoding="utf-8")


def task1(request: Request, path: Path) -> Exported:
    encoder, top = Encoder(request.dataset, KIND), Element(TASK1)
    folders, names = set[str | None](), list[dict[str, Any]]()
    for row in _rows(request):
        if row["box"]:
            request.left_out["it is a box in a whole frame, which Task 2 holds"] += 1
            continue
        own = encoder.own_labels(row)
        codes = {
            field: str(UNKNOWN) if code == TASK1_SKIN and not own else code for field, code in encoder(row).items()
        }
        SubElement(
            top, "Person", {"query_id": str(len(top)), **({"filename": row["image"]} if row["image"] else {}), **codes}
        )
        folders.add(own.get("dir"))
        names.append({key: own[key] for key in ("query_id", "filename") if key in own})
    # One file of the organisers' comes back with its own folder, file names and query numbers.
    is_one_file = len(folders) == 1 and None not in folders and len(set(map(str, names))) == len(names)
    top.set("dir", (folders.pop() or "") if is_one_file else "")
    for person, own in zip(top, names if is_one_file else [], strict=False):
        person.attrib = own | {key: value for key, value in person.items() if key not in ("query_id", "filename")}
    _write(top, path)
    losses = [f"Task 1 holds no text, persons, splits or {encoder.dropped()}. A set that fits no one code is -1."]
    return Exported(len(top), losses)


def _marked_frame(row: Row) -> dict[str, str]:
    left, top, width, height = row["box"]
    points = {f"{point}{axis}": -1 for point in POINTS for axis in "xy"}
    points |= {"hx": max(left, 1), "hy": max(top, 1), "rfx": left + width, "rfy": top + height}
    return {"filename": row["image"] or "", "gt": "true", **{name: str(round(value)) for name, value in points.items()}}


def task2(request: Request, folder: Path) -> Exported:
    dataset, encoder = request.dataset, Encoder(request.dataset, KIND)
    elements = {name: attribute.avss for name, attribute in dataset.scheme.items() if attribute.avss}
    sizes = {name: len(attribute.value_set.values) for name, attribute in Dictionaries.load().scheme.items()}
    frames: dict[str, list[dict[str, str]]] = {}
    own_of: dict[str, dict[str, Any]] = {}
    rows = nobody = 0
    for row in _rows(request):
        person, own = row["person_id"], encoder.own_labels(row)
        rows, nobody = rows + 1, nobody + (person is None)
        if person and "subject" in own:
            stale = [elements.get(name) for name in row["corrected"]]
            own_of[person] = {tag: value for tag, value in own.items() if tag not in stale}
        if person:
            frames.setdefault(person, []).extend(own.get("frames", [_marked_frame(row)] if row["box"] else []))
    folder.mkdir()
    index = Element(TASK2_INDEX)
    for part in dataset.parts("persons", ["person_id", *elements]):
        for person in (person for person in part.to_pylist() if person["person_id"] in frames):
            own, marked = own_of.get(person["person_id"], {}), frames[person["person_id"]]
            name = re.sub(r"[^\w-]", "_", person["person_id"].rpartition("/")[2]) if own else f"subject_{len(index):03}"
            name += f"_{len(index)}" if (folder / name).exists() else ""
            counts = {
                "init-frames": "0",
                "total-frames": str(len(marked)),
                "annot-frames": str(len(marked)),
                "camera": "-1",
            }
            subject = Element(TASK2_SUBJECT, own.get("subject", counts))
            for attribute, tag in elements.items():
                code = person[attribute] if person[attribute] < sizes.get(attribute, 0) else UNKNOWN
                SubElement(subject, tag).text = own.get(tag, str(code))
            subject.extend([Element("fhs", frame) for frame in marked])
            (folder / name).mkdir()
            _write(subject, folder / name / f"{name}.xml")
            SubElement(index, "Subject", dir=name, xml=f"{name}.xml")
    _write(index, folder / "QUTSoftBioSearch.xml")
    others = ", ".join(name for name in dataset.scheme if name not in elements)
    losses = [
        f"Task 2 holds one fused subject for each of the {len(index):,} persons, and no text, splits, crops or {others}.",
        "A set of several values, or a value that AVSS lacks, is -1. A box from another source is written as two corner points.",
    ]
    request.left_out["it names no person"] += nobody
    return Exported(rows - nobody, losses)
