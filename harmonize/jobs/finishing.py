"""From staged parts to a dataset: link, settle splits, fuse persons, and write the manifest."""

from collections import Counter

import pyarrow.parquet as pq

from harmonize import __version__
from harmonize.columns import MANIFEST, TABLES
from harmonize.disk import remove_drafts, write_whole
from harmonize.errors import HarmonizeError
from harmonize.persons import splits
from harmonize.persons.fusion import fuse
from harmonize.persons.linking import link
from harmonize.quality import agreement
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.tables.image_files import ImageFiles
from harmonize.tables.manifest import Manifest, Part, SourceInfo
from harmonize.tables.parts import UNCOVERED_KEPT, to_parquet
from harmonize.tables.schemas import schemas
from harmonize.tables.sql import Connection, connect
from harmonize.tables.staging import Stage


def counted(source: SourceInfo, stage: Stage, parts: list[int]) -> SourceInfo:
    """The source with the counts of its staged parts."""
    counts = list(map(stage.counts, parts))
    uncovered = sum((Counter(part.uncovered) for part in counts), Counter[str]())
    rows, rejected = (
        sum(pq.read_metadata(stage.path(t, n)).num_rows for n in parts) for t in ("attributes", "rejected")
    )
    return source.model_copy(
        update={
            "parts": parts,
            "rows_in": sum(part.rows_in for part in counts),
            "rows": rows,
            "rejected": rejected,
            "uncovered_labels": dict(uncovered.most_common(UNCOVERED_KEPT)),
            "images_outside_root": sum(part.images_outside_root for part in counts),
        }
    )


def _assign(db: Connection, sources: list[SourceInfo], request: str, seed: int) -> None:
    split_parts = splits.parts_with_splits(db)
    unsplit = [source for source in sources if not source.assigned_split and split_parts.isdisjoint(source.parts)]
    if not unsplit:
        raise HarmonizeError(
            f"--split is for a source with no split, and {', '.join(s.name for s in sources)} came with one"
        )
    for source in unsplit:
        source.assigned_split, source.seed = request, seed


def _check_distinct(db: Connection, sources: list[SourceInfo]) -> None:
    names = [source.name for source in sources]
    for name in sorted({name for name in names if names.count(name) > 1}):
        query = "SELECT record_id FROM attributes WHERE source = ? GROUP BY record_id HAVING count(*) > 1 LIMIT 1"
        if twice := db.execute(query, [name]).fetchall():
            raise HarmonizeError(
                f"two datasets hold the record {twice[0][0]}. If they are the same data, merge only one. If they are parts of one "
                "source, convert their common folder, or rename one file. If they are unrelated, give one another --source"
            )


def finish(
    stage: Stage,
    sources: list[SourceInfo],
    dictionaries: Dictionaries,
    *,
    split: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    images: ImageFiles | None = None,
) -> None:
    """With `images` it is a merge. Safe to run again after a kill, since all is derived from the `source_` columns."""
    scheme, names = dictionaries.scheme, sorted({source.name for source in sources})
    for old in stage.files("persons"):
        old.unlink()
    with connect({"attributes": stage.files("attributes")}, stage.scratch, threads) as db:
        if split:
            _assign(db, sources, split, seed)
        _check_distinct(db, sources)
        links = link(db, sources, dictionaries, images)
        splits.settle(db, stage, sources)
        for number, table in enumerate(fuse(db, "attributes", "person_id", names, scheme)):
            write_whole(stage.path("persons", number), to_parquet(table))
        if not stage.files("persons"):
            write_whole(stage.path("persons", 0), to_parquet(schemas(scheme.plain())["persons"].empty_table()))
        manifest = Manifest(
            version=__version__,
            job=stage.job,
            sources=sources,
            splits=splits.count(db),
            links=links,
            agreement=agreement.summarise(agreement.confusions(db, names, scheme)),
            parts={t: [Part(name=f.name, rows=pq.read_metadata(f).num_rows) for f in stage.files(t)] for t in TABLES},
            scheme=scheme.plain(),
            dictionaries=dictionaries.dump(),
        )
    remove_drafts(stage.data)
    write_whole(stage.data / MANIFEST, manifest.model_dump_json(indent=1).encode())
