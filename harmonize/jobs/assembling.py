"""From the parts as they were read to a dataset's parts: under their source's name, without repeats, with unique ids."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from harmonize.columns import ROW_TABLES, SPLITS
from harmonize.disk import write_whole
from harmonize.persons.same_source import identify
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.tables.manifest import SourceInfo
from harmonize.tables.parts import to_parquet, with_columns
from harmonize.tables.sql import Connection, store
from harmonize.tables.staging import Stage

_TURN = r"~\d+$"  # ends the id of a row that is like an earlier one


def _number_alike(db: Connection, sources: Sequence[SourceInfo]) -> None:
    """Make the table `renumbered`. Ids come from content, so rows alike in different parts arrive with one id."""
    names = [{"file_index": part, "name": source.name} for source in sources for part in source.parts]
    store(db, "names", pa.Table.from_pylist(names))
    db.execute(f"""
        CREATE TABLE renumbered AS
        WITH ids AS NOT MATERIALIZED (
            SELECT file_index, file_row_number, names.name || substr(record_id, length(source) + 1) AS id
            FROM (SELECT file_index, file_row_number, record_id, source FROM attributes) JOIN names USING (file_index)
            ANTI JOIN repeats USING (file_index, file_row_number)),
        clashing AS (
            SELECT *, regexp_replace(id, '{_TURN}', '') AS base FROM ids),
        turns AS (
            SELECT *, row_number() OVER (PARTITION BY base ORDER BY file_index, file_row_number) AS turn FROM clashing
            WHERE base IN (SELECT regexp_replace(id, '{_TURN}', '') FROM ids GROUP BY id HAVING count(*) > 1))
        SELECT file_index, file_row_number, base || if(turn > 1, '~' || turn, '') AS new_id FROM turns
        WHERE new_id != id ORDER BY ALL""")


def _rewrite(db: Connection, stage: Stage, part: int, old_name: str, name: str, forget_draws: bool) -> int:
    """Gives the number of repeats left out."""

    def renamed(ids: pa.ChunkedArray) -> pa.Array:
        return pc.utf8_replace_slice(ids, 0, len(old_name), name).combine_chunks()

    def changes(table: str) -> tuple[pa.Array, pa.Table]:
        found = db.sql(f"FROM {table} WHERE file_index = {part} ORDER BY file_row_number").to_arrow_table()
        return pa.array(np.isin(np.arange(len(rows)), found["file_row_number"].to_numpy())), found

    tables = {table: pq.ParquetFile(stage.read_path(table, part)).read() for table in ROW_TABLES}
    rows = tables["attributes"]
    (is_repeat, repeats), (is_renumbered, renumbered) = changes("repeats"), changes("renumbered")
    ids, annotations = renamed(rows["record_id"]), renamed(rows["annotation_id"])
    stands_alone = pc.equal(ids, annotations)
    ids = pc.replace_with_mask(ids, is_renumbered, renumbered["new_id"].cast(pa.string()).combine_chunks())
    columns = {
        "annotation_id": pc.if_else(stands_alone, ids, annotations),
        "source_person_id": renamed(rows["source_person_id"]),
    }
    if forget_draws:
        columns["split"] = pc.if_else(pc.is_in(rows["split"], pa.array(SPLITS)), rows["source_split"], rows["split"])
    tables["attributes"] = with_columns(rows, columns)
    for table, content in tables.items():
        content = with_columns(content, {"source": pa.repeat(name, len(content))})
        if "record_id" in content.column_names:
            row = pc.index_in(content["record_id"], rows["record_id"])
            content = with_columns(content, {"record_id": ids.take(row)}).filter(pc.invert(is_repeat.take(row)))
        write_whole(stage.path(table, part), to_parquet(content))
    return len(repeats)


def assemble(db: Connection, stage: Stage, sources: Sequence[SourceInfo], dictionaries: Dictionaries) -> None:
    """Fill the stage's `data`, and bring the sources' names and counts up to date."""
    old_names = [source.name for source in sources]
    identify(db, sources, dictionaries)
    _number_alike(db, sources)
    changed = {
        part for (part,) in db.sql("SELECT file_index FROM repeats UNION SELECT file_index FROM renumbered").fetchall()
    }
    keep_name = {source.name for source, old in zip(sources, old_names, strict=True) if source.name == old}
    for source, old_name in zip(sources, old_names, strict=True):
        # Splits that were drawn under another name would contradict the source's own.
        has_joined = source.name != old_name and source.name in keep_name
        for part in source.parts:
            if source.name == old_name and part not in changed:
                for table in ROW_TABLES:
                    stage.keep(table, part)
                continue
            repeats = _rewrite(db, stage, part, old_name, source.name, has_joined)
            source.repeated += repeats
            source.rows -= repeats
            source.rows_in -= repeats
