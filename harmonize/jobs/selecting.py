"""`select`: some rows of a dataset, as a dataset."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from os import fspath
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from harmonize.columns import ANY, CONFLICT, EXCLUDED, NO_SPLIT, ROW_TABLES, SPLITS
from harmonize.disk import write_whole
from harmonize.errors import HarmonizeError
from harmonize.jobs.finishing import conclude, finish
from harmonize.progress import progress
from harmonize.tables.dataset import Dataset, Location
from harmonize.tables.parts import Parts, to_parquet, with_columns
from harmonize.tables.sql import Connection, connect, listed, seal
from harmonize.tables.staging import AlreadyPublishedError, Stage, job_digest, staged


def _of_sources(dataset: Dataset, names: Sequence[str], stage: Stage) -> Dataset:
    """These sources, linked and split as if the others had never been there.

    After an earlier choice of rows the cause of an exclusion may be gone from the tables, so then all of them stay.
    """
    lifts = not any(source.left_out for source in dataset.manifest.sources)
    kept, number = [s.model_copy(update={"came_with": 1}) for s in dataset.manifest.sources if s.name in names], 0
    for source in kept:
        old_parts, source.parts = source.parts, list(range(number, number := number + len(source.parts)))
        for old, new in zip(old_parts, source.parts, strict=True):
            files = dataset.part_bytes(old)
            if lifts:
                rows = pq.read_table(pa.BufferReader(files["attributes"]))
                split = pc.if_else(pc.equal(rows["split"], EXCLUDED), rows["source_split"], rows["split"])
                files["attributes"] = to_parquet(with_columns(rows, {"split": split}))
            stage.put(new, Parts(files))
    fixes = [fix for fix in dataset.manifest.corrections if fix.source in ("", *names)]
    finish(stage, kept, dataset.dictionaries, corrections=fixes, selections=dataset.manifest.selections)
    return Dataset(stage.data)


def _condition(dataset: Dataset, where: str | None, splits: Sequence[str], without_conflict: bool) -> str:
    conditions = ["true"]
    for name, mask in dataset.scheme.parse(where or "").items():
        conditions.append(f'"{name}{ANY}" != 0 AND "{name}{ANY}" & {mask} = "{name}{ANY}"')
    for split in set(splits) - {*SPLITS, EXCLUDED, NO_SPLIT}:
        raise HarmonizeError(f"--split: '{split}' is not train, val, test, {EXCLUDED} or {NO_SPLIT}")
    if splits:
        conditions.append(f"coalesce(split, '{NO_SPLIT}') IN {listed(splits)}")
    if without_conflict:
        # Second colours differ between honest witnesses too often to count.
        conflicts = " + ".join(f'"{name}{CONFLICT}"' for name, own in dataset.scheme.items() if not own.second_of)
        conditions.append(f"(person_id IS NULL OR person_id IN (SELECT person_id FROM persons WHERE {conflicts} = 0))")
    return " AND ".join(conditions)


def _choose(db: Connection, dataset: Dataset, condition: str, sql: str | None) -> None:
    """Make the table `chosen`."""
    seal(db, dataset.folder)
    try:
        rows = db.view("attributes").filter(duckdb.SQLExpression(sql or "true")).filter(condition)
        rows.select("file_index, file_row_number").order("ALL").to_table("chosen")
    except (duckdb.ProgrammingError, duckdb.DataError, duckdb.PermissionException) as error:
        hint = "; attributes hold codes here, and --where takes their names" * isinstance(error, duckdb.DataError)
        raise HarmonizeError(f"--sql: {str(error).splitlines()[0]}{hint}") from None


def _write_part(db: Connection, dataset: Dataset, stage: Stage, part: int, with_image: bool) -> int:
    """Gives the number of rows kept."""
    files = {table: pq.ParquetFile(pa.BufferReader(content)) for table, content in dataset.part_bytes(part).items()}
    rows, keep = files["attributes"].read(), np.zeros(files["attributes"].metadata.num_rows, bool)
    keep[db.sql(f"SELECT file_row_number FROM chosen WHERE file_index = {part}").fetchnumpy()["file_row_number"]] = True
    if with_image:
        named = rows.select(["source", "image"]).filter(keep).to_pydict().values()
        keep[keep] = [file is not None for file in map(dataset.image_file, *named)]
    rows = rows.filter(keep)
    for table, file in files.items():
        content = rows if table == "attributes" else file.read()
        if table in ("evidence", "images"):
            content = content.filter(pc.is_in(content["record_id"], rows["record_id"]))
        write_whole(stage.path(table, part), to_parquet(content.filter(keep) if table == "mapping_matrix" else content))
    return len(rows)


def select(
    dataset: Dataset | Location,
    output: Location,
    *,
    where: str | None = None,
    sources: Sequence[str] = (),
    split: str | Sequence[str] = (),
    with_image: bool = False,
    without_conflict: bool = False,
    sql: str | None = None,
    overwrite: bool = False,
) -> Dataset:
    """The rows that meet every condition. `where` takes a row whose set lies within the values that it names."""
    dataset = copy(Dataset.of(dataset))
    sources, splits = ([own] if isinstance(own, str) else list(own) for own in (sources, split))
    dataset.require_sources(sources)
    condition = _condition(dataset, where, splits, without_conflict)
    asked: dict[str, Any] = {"where": where, "sources": sources, "split": splits, "sql": sql}
    asked = {k: v for k, v in (asked | {"with_image": with_image, "without_conflict": without_conflict}).items() if v}
    if not asked:
        raise HarmonizeError(
            "say what to select: --where, --sources, --split, --with-image, --without-conflict or --sql"
        )
    for table in ROW_TABLES:
        dataset.files(table)
    job, name = job_digest(dataset.manifest.job, asked), dataset.name
    with suppress(AlreadyPublishedError), staged(fspath(output), job, overwrite, [dataset.folder]) as stage:
        if sources and set(sources) != set(dataset.sources):
            dataset = _of_sources(dataset, sources, Stage(stage.scratch / "sources", job))
        manifest = dataset.manifest.model_copy(deep=True)
        with dataset.sql() as db, progress("rows selected") as advance:
            _choose(db, dataset, condition, sql)
            for source in manifest.sources:
                rows = 0
                for part in source.parts:
                    rows += (kept := _write_part(db, dataset, stage, part, with_image))
                    advance(kept)
                source.left_out += source.rows - rows
                source.rows, source.rows_in = rows, rows + source.rejected
        if not any(source.rows for source in manifest.sources):
            raise HarmonizeError(f"{name}: no row meets all of the conditions, so nothing was written")
        facts = {
            "links": manifest.links,
            "corrections": manifest.corrections,
            "selections": [*manifest.selections, asked],
        }
        with connect({"attributes": stage.files("attributes")}, stage.scratch) as db:
            conclude(db, stage, manifest.sources, dataset.dictionaries, **facts)
    return Dataset(output)
