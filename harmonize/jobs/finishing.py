"""How every job ends: know the images and the sources, link, settle splits, fuse persons, and write the manifest."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import pyarrow.parquet as pq

from harmonize import __version__
from harmonize.columns import MANIFEST, TABLES
from harmonize.disk import write_whole
from harmonize.jobs.assembling import assemble
from harmonize.jobs.correcting import correct
from harmonize.jobs.fingerprinting import fingerprint_images
from harmonize.jobs.person_labels import spread_labels
from harmonize.persons import splits
from harmonize.persons.linking import link
from harmonize.quality import agreement
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.tables.fusion import fuse
from harmonize.tables.manifest import Correction, Manifest, Part, SourceInfo
from harmonize.tables.parts import UNCOVERED_KEPT, to_parquet
from harmonize.tables.schemas import schemas
from harmonize.tables.sql import Connection, connect, view
from harmonize.tables.staging import Stage


def counted(source: SourceInfo, stage: Stage, parts: list[int]) -> SourceInfo:
    """The source with the counts of its staged parts."""
    counts = list(map(stage.counts, parts))
    uncovered = sum((Counter(part.uncovered) for part in counts), Counter[str]())
    rows, rejected = (
        sum(pq.read_metadata(stage.read_path(t, n)).num_rows for n in parts) for t in ("attributes", "rejected")
    )
    return source.model_copy(
        update={
            "parts": parts,
            "rows_in": sum(part.rows_in for part in counts),
            "rows": rows,
            "rejected": rejected,
            "uncovered_labels": dict(uncovered.most_common(UNCOVERED_KEPT)),
            "files": [part.file for part in counts],
            "silent_descriptions": sum(part.silent for part in counts),
            "foreign_descriptions": sum(part.foreign for part in counts),
            "images_outside_root": sum(part.images_outside_root for part in counts),
        }
    )


def _ids_are_unchecked(stage: Stage, sources: list[SourceInfo]) -> bool:
    """A set of images, converted just now, of whose ids neither the dictionaries nor the user have said anything."""
    first = sources[0]
    is_new = not (first.came_with or len(sources) > 1 or first.is_known_dataset or first.options.get("ids_within"))
    return is_new and any(pq.read_metadata(file).num_rows for file in stage.files("images"))


def finish(
    stage: Stage,
    sources: list[SourceInfo],
    dictionaries: Dictionaries,
    *,
    split: str | None = None,
    seed: int = 0,
    corrections: Sequence[Correction] = (),
    selections: Sequence[dict[str, Any]] = (),
    workers: int = 1,
    threads: int | None = None,
) -> None:
    """Safe to run again after a kill, since all is made from the parts as they were read."""
    threads = threads or workers
    fingerprint_images(stage, sources, workers)
    tables = ("attributes", "images")
    with connect({table: stage.read_files(table) for table in tables}, stage.scratch, threads) as db:
        assemble(db, stage, sources, dictionaries)
        for table in tables:
            view(db, table, stage.files(table))
        if split:
            splits.assign(db, sources, split, seed)
        if _ids_are_unchecked(stage, sources):
            splits.check_own_ids(db, sources[0])
        links = link(db, sources, dictionaries)
        splits.settle(db, stage, sources, dictionaries, bool(links.doubtful_ids))
        spread_labels(db, stage, sources)
        applied = correct(db, stage, corrections, dictionaries.scheme)
        conclude(db, stage, sources, dictionaries, links=links, corrections=applied, selections=list(selections))


def conclude(db: Connection, stage: Stage, sources: list[SourceInfo], dictionaries: Dictionaries, **facts: Any) -> None:
    """Fuse the persons of the finished rows, and write the manifest with these further `facts`."""
    names, scheme = sorted({source.name for source in sources}), dictionaries.scheme
    for number, table in enumerate(fuse(db, "attributes", "person_id", names, scheme)):
        write_whole(stage.path("persons", number), to_parquet(table))
    if not stage.files("persons"):
        write_whole(stage.path("persons", 0), to_parquet(schemas(scheme.plain())["persons"].empty_table()))
    manifest = Manifest(
        version=__version__,
        job=stage.job,
        sources=sources,
        splits=splits.count(db),
        agreement=agreement.summarise(agreement.confusions(db, names, scheme)),
        parts={t: [Part(name=f.name, rows=pq.read_metadata(f).num_rows) for f in stage.files(t)] for t in TABLES},
        scheme=scheme.plain(),
        dictionaries=dictionaries.dump(),
        **facts,
    )
    write_whole(stage.data / MANIFEST, manifest.model_dump_json(indent=1).encode())
