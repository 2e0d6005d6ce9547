"""One split for each circle. Test beats val and val beats train; stated rows of a weaker split are excluded, and drawn ones follow."""

import re
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from harmonize.columns import EXCLUDED, SPLITS
from harmonize.disk import write_whole
from harmonize.errors import HarmonizeError
from harmonize.persons.evidence import ANONYMOUS, NODE
from harmonize.persons.kinship import families_of
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.tables.manifest import SourceInfo, SourceSplits
from harmonize.tables.parts import to_parquet, with_columns
from harmonize.tables.sql import Connection, store
from harmonize.tables.staging import Stage

# A circle takes the split of its highest rank. A row that was excluded before ranks one above its own split,
# since something stronger was once known, and may since have been left out.
YIELDING_VAL, TRAIN, VAL, TEST = 2, 4, 6, 8
_SPLIT_OF_RANK = f"""CASE {{}} WHEN {TRAIN} THEN 'train' WHEN {TEST} THEN 'test' WHEN {VAL} THEN 'val'
                     WHEN {YIELDING_VAL} THEN 'val' WHEN 0 THEN NULL ELSE '{EXCLUDED}' END"""
_RANK = f"CASE {{}} WHEN 'train' THEN {TRAIN} WHEN 'test' THEN {TEST} WHEN 'val' THEN if(val_yields, {YIELDING_VAL}, {VAL}) ELSE 0 END"
FEWEST_PERSONS, FEWEST_ROWS = 4, 20  # below these, "most of the training set" means nothing


def shares(request: str) -> list[int]:
    """The per cent of persons for train, val and test, from `train` or `80/10/10`."""
    if request in SPLITS:
        return [100 * (request == split) for split in SPLITS]
    if re.fullmatch(r"\d+/\d+/\d+", request) and sum(parts := list(map(int, request.split("/")))) == 100:
        return parts
    raise HarmonizeError(f"--split: '{request}' is neither train, val, test nor three shares of 100, such as 80/10/10")


def assign(db: Connection, sources: Sequence[SourceInfo], request: str, seed: int) -> None:
    """Note the request on each input that has rows with no split. A known dataset's unsplit rows are meant to be so."""
    by_part = dict(db.sql("SELECT file_index, list(DISTINCT source_split) FROM attributes GROUP BY 1").fetchall())
    fits = False
    for source in sources:
        stated = {split for part in source.parts for split in by_part.get(part, ())}
        if not source.assigned_split and None in stated and (stated == {None} or not source.is_known_dataset):
            source.assigned_split, source.seed = request, seed
        fits |= source.assigned_split == request or stated == {request}
    if not fits:
        raise HarmonizeError(
            f"--split is for a source with no split, and {', '.join(sorted({s.name for s in sources}))} came with one. "
            "Leave --split out to keep it; to draw a new one, convert with --ignore-splits too"
        )


def _store_requests(db: Connection, sources: Sequence[SourceInfo]) -> None:
    rows = []
    for number, source in enumerate(sources):
        request = source.assigned_split or ""
        is_drawn = bool(request) and request not in SPLITS
        train, val, _ = accumulate(shares(request)) if is_drawn else (0, 0, 0)
        own = {"input": number, "fixed": "" if is_drawn else request, "is_drawn": is_drawn, "seed": str(source.seed)}
        own |= {"below_train": train, "below_val": val, "val_yields": source.val_yields}
        rows += [{"file_index": part, **own} for part in source.parts]
    store(db, "requests", pa.Table.from_pylist(rows))


def _asked(db: Connection) -> None:
    """Make the view `asked`: what each row says, or was given before."""
    db.execute(f"""
        CREATE VIEW asked AS
        SELECT file_index, file_row_number, input, node, person_id, split, seed, below_train, below_val, val_yields,
               coalesce(links.person, source_person_id) AS new_person,
               coalesce(circle, node) AS circle, coalesce(circle_without_ids, node) AS circle_without_ids,
               coalesce(source_split, nullif(fixed, '')) AS stated, stated IS NULL AND is_drawn AS draws,
               draws OR (stated IS NULL AND is_of_person) AS follows,
               split IS NOT DISTINCT FROM '{EXCLUDED}' AS was_excluded
        FROM (SELECT file_index, file_row_number, person_id, source_person_id, split, source_split, {NODE} AS node,
                     origin = 'label' AND image IS NULL AND source_person_id IS NOT NULL AS is_of_person FROM attributes)
        JOIN requests USING (file_index) LEFT JOIN links USING (node)""")


def _settled(circle: str) -> str:
    """SQL for the rows with their `new_split`. A circle that has none yet draws once, by its first member's id."""
    key = f"regexp_replace(circle, '^{ANONYMOUS}[^:]*:', '')"
    own = f"if(follows, {_RANK.format('split')}, {_RANK.format('stated')})"
    return f"""(
        WITH ranked AS NOT MATERIALIZED (SELECT * REPLACE ({circle} AS circle), {own} AS own FROM asked),
        circles AS (
            SELECT circle, max(own + was_excluded::INT) AS top, min(file_index) FILTER (draws) AS file_index
            FROM ranked GROUP BY 1 HAVING min(own) < top OR (top = 0 AND bool_or(draws))),
        levels AS (
            SELECT circle, md5_number_lower(seed || ':' || {key}) % 100 AS draw,
                   CASE WHEN top > 0 THEN top WHEN draw < below_train THEN {TRAIN} WHEN draw < below_val THEN {VAL} ELSE {TEST} END AS level
            FROM circles LEFT JOIN requests USING (file_index))
        SELECT ranked.*, CASE WHEN follows OR (own = coalesce(level, own) OR (own, level) = ({YIELDING_VAL}, {VAL})) AND NOT was_excluded
                              THEN {_SPLIT_OF_RANK.format("coalesce(level, own)")} ELSE '{EXCLUDED}' END AS new_split
        FROM ranked LEFT JOIN levels USING (circle))"""


def _find_yielding(db: Connection, sources: Sequence[SourceInfo], dictionaries: Dictionaries) -> None:
    """Re-ID baselines put one image of each training person in `val`. Were val to win there, nobody would train."""
    found = db.sql(f"""
        WITH val AS (SELECT DISTINCT input, circle FROM asked WHERE stated = 'val'),
             train AS (SELECT DISTINCT input, circle FROM asked WHERE stated = 'train' AND EXISTS (FROM val))
        SELECT val.input, train.input FROM val JOIN train USING (circle)
        JOIN (SELECT input, count(*) AS circles FROM train GROUP BY 1) sizes ON sizes.input = train.input
        GROUP BY val.input, train.input, circles HAVING count(*) >= {FEWEST_PERSONS} AND 2 * count(*) > circles""")
    for val, train in found.fetchall():
        sources[val].val_yields |= bool(
            families_of(sources[val], dictionaries) & families_of(sources[train], dictionaries)
        )


def _is_most(lost: int, rows: int) -> bool:
    return lost >= FEWEST_ROWS and 2 * lost > rows


def _check_doubtful_ids(db: Connection, sources: Sequence[SourceInfo]) -> None:
    count = "SELECT count(*) FROM {} WHERE new_split = 'train'"
    ((without,),), ((kept,),) = (db.sql(count.format(_settled(c))).fetchall() for c in ("circle_without_ids", "circle"))
    if _is_most(without - kept, without):
        query = "SELECT circle, node FROM links WHERE circle != circle_without_ids ORDER BY ALL LIMIT 1"
        ((one, other),) = db.sql(query).fetchall()
        spanning = next(
            (s for s in sources if s.ids_may_span and one.startswith(f"{s.name}:") and other.startswith(f"{s.name}:")),
            None,
        )
        cure = (
            f"If an id means one person throughout, convert with --ids-within none; if not, with --ids-within {spanning.columns['ids_within'][0]}"
            if spanning
            else "If an id means the same person in each source, merge with --ids shared; if each counts for itself, with --ids separate"
        )
        raise HarmonizeError(
            f"the same ids occur in different splits, such as {one} and {other}. They may or may not be the same persons, and "
            f"keeping them apart would cost {without - kept:,} of {without:,} training rows. {cure}"
        )


def check_own_ids(db: Connection, source: SourceInfo) -> None:
    """Stop where a source's own ids put most of its training persons in test too."""
    ((lost, rows),) = db.sql("""
        SELECT count(*) FILTER (source_person_id IN (SELECT source_person_id FROM attributes WHERE source_split = 'test')), count(*)
        FROM attributes WHERE source_split = 'train'""").fetchall()
    if _is_most(lost, rows):
        raise HarmonizeError(
            f"{source.name}: {lost:,} of {rows:,} training rows have the id of a test person. If each split counts its persons afresh, "
            "say so with --ids-within split. If they are the same persons, --ignore-splits --split 80/10/10 splits them anew, "
            "and --ids-within none keeps the test set and excludes those rows"
        )


def settle(
    db: Connection, stage: Stage, sources: Sequence[SourceInfo], dictionaries: Dictionaries, has_doubtful_ids: bool
) -> None:
    """Rewrite `person_id` and `split` by the table `links`."""
    _store_requests(db, sources)
    _asked(db)
    _find_yielding(db, sources, dictionaries)
    _store_requests(db, sources)
    if has_doubtful_ids:
        _check_doubtful_ids(db, sources)
    db.execute(f"""
        CREATE TABLE changes AS SELECT file_index, file_row_number, new_person, new_split FROM {_settled("circle")}
        WHERE new_person IS DISTINCT FROM person_id OR new_split IS DISTINCT FROM split ORDER BY file_index""")
    files = stage.files("attributes")
    for (index,) in db.sql("SELECT DISTINCT file_index FROM changes").fetchall():
        changes = db.sql(f"FROM changes WHERE file_index = {index} ORDER BY file_row_number").to_arrow_table()
        table = pq.ParquetFile(files[index]).read()
        changed = np.zeros(len(table), bool)
        changed[changes["file_row_number"].to_numpy()] = True
        patched = {
            column: pc.replace_with_mask(
                table[column].combine_chunks(), pa.array(changed), changes[new].cast(pa.string()).combine_chunks()
            )
            for column, new in (("person_id", "new_person"), ("split", "new_split"))
        }
        write_whole(files[index], to_parquet(with_columns(table, patched)))


def count(db: Connection) -> dict[str, SourceSplits]:
    query = "SELECT source, coalesce(split, 'none'), count(*), count(*) - count(person_id) FROM attributes GROUP BY ALL ORDER BY ALL"
    found: dict[str, SourceSplits] = {}
    for source, split, rows, unchecked in db.sql(query).fetchall():
        entry = found.setdefault(source, SourceSplits(rows={}, unchecked=0))
        entry.rows[split] = rows
        entry.unchecked += unchecked
    return found
