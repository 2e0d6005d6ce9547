"""Market-1501's folders and file names, as re-ID trainers read them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import pyarrow as pa

from harmonize.exporting.pictures import place
from harmonize.exporting.request import Exported, Request, has

FOLDERS = {"train": "bounding_box_train", "val": "bounding_box_val", "test": "bounding_box_test"}
QUERY, DISTRACTOR = "query", 0
CAMERAS, MARKET_PERSONS = 6, 1501  # loaders for Market-1501 refuse higher numbers


@dataclass
class _Image:
    row: int
    source: str
    camera: str | None
    is_query: bool


def _distinct(request: Request, images: pa.Table) -> pa.Table:
    """A copy of a query in the gallery would be a free hit. Beside a published query, only its own source is searched."""
    rows = images.select(["source", "person_id", "split", "role", "camera", "sha256", "box"]).to_pylist()
    asked_in = {row["person_id"]: row["source"] for row in rows if row["role"] == QUERY}
    is_extra, seen = np.zeros(len(rows), bool), set()
    for at in sorted(range(len(rows)), key=lambda at: (rows[at]["role"] != QUERY, rows[at]["camera"] is None)):
        row = rows[at]
        content, is_published = (row["sha256"] or at, str(row["box"])), row["role"] in (QUERY, "gallery", "distractor")
        is_extra[at] = asked_in.get(row["person_id"], row["source"]) != row["source"] or (
            content in seen and not is_published
        )
        seen.add(content)
    return request.without(images, is_extra, "another source or file shows the same")


def _cameras(own: list[_Image]) -> list[int]:
    """The protocol compares cameras only within a person, so they may be numbered for each."""
    names = [image.camera or "" for image in own]
    if len({image.source for image in own}) == 1 and set(names) <= set(map(str, range(1, CAMERAS + 1))):
        return list(map(int, names))
    views = sorted({(image.source, image.camera or "") for image in own})
    return [views.index((image.source, image.camera or "")) % CAMERAS + 1 for image in own]


def _with_queries(own: list[_Image], draw: Random | None) -> Iterator[tuple[_Image, bool, int]]:
    """Each with whether it is a query, and its camera. With `draw`, one of several becomes the query."""
    cameras, queries = _cameras(own), [image for image in own if image.is_query]
    if draw and len(own) > 1:
        queries = [draw.choice(own)]
    # With one camera or none, every hit would be thrown out as a repeat of its query.
    is_one_view = len(set(cameras)) == 1 and len(queries) < len(own)
    for image, camera in zip(own, cameras, strict=True):
        is_query = any(image is query for query in queries)
        yield image, is_query, (1 if is_query else 2) if is_one_view and queries else camera


def write(request: Request, folder: Path) -> Exported:
    images = request.for_a_trainer()
    is_distractor = has(images, "role", "distractor") & has(images, "split", "test")
    images = _distinct(
        request, request.without(images, has(images, "person_id", None) & ~is_distractor, "it names no person")
    )
    persons: dict[tuple[str, str | None], list[_Image]] = {}
    for at, row in enumerate(images.select(["split", "person_id", "source", "camera", "role"]).to_pylist()):
        image = _Image(at, row["source"], row["camera"], row["role"] == QUERY)
        persons.setdefault((row["split"], row["person_id"]), []).append(image)
    published = {image.source for own in persons.values() for image in own if image.is_query}
    names, number, drawn = [""] * len(images), 0, 0
    for split, person in sorted(persons, key=lambda key: (list(FOLDERS).index(key[0]), key[1] or "")):
        own, number = persons[split, person], number + bool(person)
        needs_query = person and split == "test" and published.isdisjoint(image.source for image in own)
        drawn += bool(needs_query) and len(own) > 1
        for image, is_query, camera in _with_queries(own, Random(f"{request.seed} {person}") if needs_query else None):
            name = f"{number if person else DISTRACTOR:04}_c{camera}s1_{image.row:06}_00.jpg"
            names[image.row] = f"{QUERY if is_query and split == 'test' else FOLDERS[split]}/{name}"
    for needed in (FOLDERS["train"], FOLDERS["test"], QUERY):
        (folder / needed).mkdir(parents=True)
    place(images, names, folder, request.copy)
    losses = ["It holds no text or attributes, and persons are numbered afresh."]
    losses += [
        f"{drawn:,} test persons had no published query, so one image of each was drawn (seed {request.seed})."
    ] * bool(drawn)
    views = (
        {(image.source, image.camera) for image in own}
        for (split, person), own in persons.items()
        if person and split == "test"
    )
    if crowded := sum(len(own) > CAMERAS for own in views):
        losses.append(
            f"{crowded:,} test persons have more than the loaders' {CAMERAS} cameras, so some of theirs share a number."
        )
    losses += [
        f"It has {number:,} persons, and loaders for Market-1501 take {MARKET_PERSONS:,}: use the one for DukeMTMC-reID."
    ] * (number > MARKET_PERSONS)
    return Exported(len(images), losses)
