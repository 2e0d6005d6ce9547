"""Filling the table `images` for rows whose image is there and not yet known."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from harmonize.crops import Box
from harmonize.disk import write_whole
from harmonize.jobs.engines import run_locally
from harmonize.persons.fingerprints import image_facts
from harmonize.progress import progress
from harmonize.tables.image_files import ImageFiles
from harmonize.tables.manifest import SourceInfo
from harmonize.tables.parts import from_rows, to_parquet
from harmonize.tables.schemas import schemas
from harmonize.tables.staging import Stage

FILES_AT_ONCE = 2500


class Arrived(NamedTuple):
    holders: Sequence[SourceInfo]  # under whose roots to look
    rows: list[tuple[str, list[tuple[str, Box | None]]]]  # each image with its records and their boxes


def holders_of(source: SourceInfo, sources: Sequence[SourceInfo]) -> list[SourceInfo]:
    """A file that was added to a source by name, such as mended rejects, need not lie beside the images."""
    return [source, *(other for other in sources if source.named and other.name == source.name)]


def arrived(
    attributes: Path, images: Path | None, holders: Sequence[SourceInfo], files: ImageFiles
) -> Iterator[Arrived]:
    """The rows of one part whose image may be there, and is not in `images`."""
    named = pq.ParquetFile(attributes).read(["image"])["image"]
    if not (present := files.present(holders[0].name, named.drop_null().unique().to_pylist())):
        return
    rows = pq.ParquetFile(attributes).read(["record_id", "image", "box"])
    wanted = pc.is_in(named, pa.array(present, pa.string()))
    if images:
        wanted = pc.and_not(wanted, pc.is_in(rows["record_id"], pq.ParquetFile(images).read(["record_id"])[0]))
    by_image: dict[str, list[tuple[str, Box | None]]] = {}
    for record, image, box in zip(*rows.filter(wanted).to_pydict().values(), strict=True):
        by_image.setdefault(image, []).append((record, box and tuple(box)))
    listed = list(by_image.items())
    for start in range(0, len(listed), FILES_AT_ONCE):
        yield Arrived(holders, listed[start : start + FILES_AT_ONCE])


def _read(batch: Arrived) -> pa.Table:
    files, found = ImageFiles(batch.holders), []
    for image, rows in batch.rows:
        if content := files.read(batch.holders[0].name, image):
            facts = image_facts(content, [box for _, box in rows])
            found += [(record, *own) for (record, _), own in zip(rows, facts, strict=True)]
    return from_rows(found, schemas({})["images"])


def fingerprint_images(stage: Stage, sources: Sequence[SourceInfo], workers: int) -> None:
    def batches() -> Iterator[tuple[int, Arrived]]:
        for source in sources:
            holders = holders_of(source, sources)
            files = ImageFiles(holders)
            for part in source.parts:
                paths = stage.read_path("attributes", part), stage.read_path("images", part)
                yield from ((part, batch) for batch in arrived(*paths, holders, files))

    with progress("images fingerprinted") as advance, closing(run_locally(_read, batches(), workers)) as results:
        for part, found in results:
            path = stage.read_path("images", part)
            write_whole(path, to_parquet(pa.concat_tables([pq.ParquetFile(path).read(), found])))
            advance(len(found))
