"""From staged parts to a dataset: link, settle splits, fuse persons, and write the manifest."""

from collections import Counter
from collections.abc import Callable

import pyarrow.parquet as pq

from data_contracts.columns import TABLES
from data_contracts.manifest import MANIFEST, Links, Manifest, Part, SourceInfo
from data_contracts.tables import schemas
from harmonize import __version__
from harmonize.dataset import agreement, splits
from harmonize.dataset.fusion import fuse
from harmonize.dataset.parts import UNCOVERED_KEPT, to_parquet
from harmonize.dataset.sql import Connection, connect
from harmonize.dataset.staging import Stage, write_whole
from harmonize.errors import HarmonizeError
from harmonize.scheme.dictionaries import Dictionaries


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
    has_split = splits.sources_with_splits(db) | {source.name for source in sources if source.assigned_split}
    unsplit = [source for source in sources if source.name not in has_split]
    if not unsplit:
        raise HarmonizeError(f"--split is for a source with no split, and {', '.join(sorted(has_split))} came with one")
    for source in unsplit:
        source.assigned_split, source.seed = request, seed


def finish(
    stage: Stage,
    sources: list[SourceInfo],
    dictionaries: Dictionaries,
    *,
    split: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    link: Callable[[Connection], Links] | None = None,
) -> None:
    """Safe to run again after a kill: everything here is derived from the `source_` columns."""
    scheme, names = dictionaries.scheme, sorted({source.name for source in sources})
    for old in stage.files("persons"):
        old.unlink()
    with connect({"attributes": stage.files("attributes")}, stage.scratch, threads) as db:
        if split:
            _assign(db, sources, split, seed)
        db.execute("CREATE TABLE links (node VARCHAR, person VARCHAR, circle VARCHAR)")
        links = link(db) if link else Links()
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
    for draft in stage.data.glob("*/.*.tmp"):
        draft.unlink()
    write_whole(stage.data / MANIFEST, manifest.model_dump_json(indent=1).encode())
