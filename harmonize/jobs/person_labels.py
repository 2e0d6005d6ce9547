"""Labels that were given for a person, carried to the images of that person."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from harmonize.columns import RECORD_COLUMNS
from harmonize.disk import write_whole
from harmonize.persons.evidence import LOOSE_ID, store_marks
from harmonize.tables.manifest import SourceInfo
from harmonize.tables.parts import to_parquet, with_columns
from harmonize.tables.sql import Connection, has_rows, store
from harmonize.tables.staging import Stage

_OF_THE_LABEL = ("annotation_id", "origin", "text", "source_labels")


def _pair(db: Connection, sources: Sequence[SourceInfo]) -> None:
    """Make the table `reached`: for each image and file of labels, the label that most of the person's rows there agree on.

    A bare image takes any linked person's label. A described one gets a further row, from its own numbering only.
    """
    store_marks(db, "numbering", ((s, [s.name, *s.ids_shared]) for s in sources))
    files = [{"file_index": p, "file": f"{n} {f}"} for n, s in enumerate(sources) for p, f in s.part_files().items()]
    store(db, "label_files", pa.Table.from_pylist(files))
    db.execute(f"""
        CREATE TABLE reached AS
        WITH pictures AS (
            SELECT DISTINCT ON (source, image, box, person_id) file_index, file_row_number, record_id, source, image, box, person_id,
                   camera, {LOOSE_ID} AS loose, origin = 'label' AND source_labels IS NULL AS is_bare
            FROM attributes WHERE image IS NOT NULL AND person_id IS NOT NULL
            QUALIFY NOT bool_or(origin = 'label' AND source_labels IS NOT NULL) OVER (PARTITION BY source, image, box, person_id)
            ORDER BY is_bare DESC, file_index, file_row_number),
        pairs AS (
            SELECT p.*, g.record_id AS label, g.file_index AS label_part, g.source_labels FROM pictures p JOIN given g USING (person_id)
            WHERE coalesce(p.camera = g.camera, true)
            UNION ALL  -- a spreadsheet has 2 for the images' 0002
            SELECT p.*, g.record_id, g.file_index, g.source_labels FROM pictures p JOIN given g USING (source, loose)
            WHERE coalesce(p.camera = g.camera, true) AND p.person_id NOT IN (SELECT person_id FROM given)
              AND g.person_id NOT IN (SELECT person_id FROM pictures)),
        agreed AS (
            SELECT p.file_index, file_row_number, record_id, is_bare, min(label) AS label
            FROM pairs p JOIN label_files f ON f.file_index = label_part
            WHERE is_bare OR (p.file_index, label_part) IN (SELECT (a.file_index, b.file_index) FROM numbering a JOIN numbering b USING (mark))
            GROUP BY p.file_index, file_row_number, record_id, is_bare, file, source_labels
            QUALIFY 2 * count(*) > sum(count(*)) OVER (PARTITION BY record_id, file))
        SELECT file_index, file_row_number, label, row_number() OVER (PARTITION BY record_id ORDER BY label) = 1 AND is_bare AS fills,
               if(fills, record_id, record_id || '+' || left(md5(label), 6)) AS new_id
        FROM agreed""")


def _rewrite(db: Connection, stage: Stage, part: int, labels: dict[str, pa.Table]) -> tuple[int, int]:
    """Gives the number of rows that took a label, and how many of them are new."""
    reached = db.sql(
        f"FROM reached WHERE file_index = {part} ORDER BY file_row_number, fills DESC, label"
    ).to_arrow_table()
    new_ids, label = reached["new_id"].cast(pa.string()), reached["label"].cast(pa.string())
    old = {table: pq.ParquetFile(stage.path(table, part)).read() for table in (*labels, "images")}
    pictures = old["attributes"].take(reached["file_row_number"])
    filled = reached.filter(pc.field("fills"))["file_row_number"].to_numpy()
    kept = np.setdiff1d(np.arange(len(old["attributes"])), filled)
    order = np.argsort(np.append(kept, reached["file_row_number"].to_numpy()), kind="stable")
    for table in ("attributes", "mapping_matrix"):
        taken = labels[table].take(pc.index_in(label, labels[table]["record_id"]))
        of_image = {name: pictures[name] for name in RECORD_COLUMNS if name not in _OF_THE_LABEL}
        rows = with_columns(taken, of_image | {"record_id": new_ids})
        write_whole(stage.path(table, part), to_parquet(pa.concat_tables([old[table].take(kept), rows]).take(order)))
    for table, lender, theirs in (
        ("evidence", labels["evidence"], label),
        ("images", old["images"], pictures["record_id"]),
    ):
        loans = pa.table({"record_id": theirs, "new_id": new_ids}).filter(pc.field("record_id") != pc.field("new_id"))
        lent = lender.join(loans, "record_id", join_type="inner", use_threads=False).sort_by("new_id")
        rows = with_columns(lent.select(lender.column_names), {"record_id": lent["new_id"]})
        write_whole(stage.path(table, part), to_parquet(pa.concat_tables([old[table], rows])))
    return len(reached), len(kept) + len(reached) - len(old["attributes"])


def spread_labels(db: Connection, stage: Stage, sources: Sequence[SourceInfo]) -> None:
    db.execute(f"""
        CREATE TABLE given AS SELECT file_index, record_id, source, person_id, camera, source_labels, {LOOSE_ID} AS loose FROM attributes
        WHERE origin = 'label' AND image IS NULL AND person_id IS NOT NULL AND source_labels IS NOT NULL""")
    if not has_rows(db, "given"):
        return
    _pair(db, sources)
    used = db.sql(
        "SELECT DISTINCT record_id, given.file_index FROM given JOIN reached ON label = record_id"
    ).to_arrow_table()
    if not len(used):
        return
    is_used, parts = (
        pc.field("record_id").isin(used["record_id"].cast(pa.string())),
        sorted(set(used["file_index"].to_pylist())),
    )
    labels = {
        table: pa.concat_tables(pq.ParquetFile(stage.path(table, part)).read().filter(is_used) for part in parts)
        for table in ("attributes", "mapping_matrix", "evidence")
    }
    changed = {part for (part,) in db.sql("SELECT DISTINCT file_index FROM reached").fetchall()}
    for source in sources:
        for part in changed.intersection(source.parts):
            labelled, added = _rewrite(db, stage, part, labels)
            source.labelled_images += labelled
            source.rows += added
            source.rows_in += added
