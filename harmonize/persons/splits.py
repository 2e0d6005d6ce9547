"""One split for each person: test beats val, val beats train, and the person's other rows are excluded."""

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
from harmonize.tables.manifest import SourceInfo, SourceSplits
from harmonize.tables.parts import to_parquet
from harmonize.tables.sql import Connection, split_rank
from harmonize.tables.staging import Stage

# An image with no person stands for itself, so that it and its copies can still be kept in one split.
NODE = "coalesce(source_person_id, 'row ' || coalesce(source || ':' || image, record_id))"


def shares(request: str) -> list[int]:
    """The per cent of persons for train, val and test, from `train` or `80/10/10`."""
    if request in SPLITS:
        return [100 * (request == split) for split in SPLITS]
    if re.fullmatch(r"\d+/\d+/\d+", request) and sum(parts := list(map(int, request.split("/")))) == 100:
        return parts
    raise HarmonizeError(f"--split: '{request}' is neither train, val, test nor three shares of 100, such as 80/10/10")


def _asked_split(sources: Sequence[SourceInfo]) -> str:
    """SQL for a row's split before the rule: the source's, or one drawn from its person's id and the seed."""
    cases = []
    for source in (source for source in sources if source.assigned_split):
        draw = f"md5_number_lower('{source.seed}:' || coalesce(source_person_id, image, annotation_id)) % 100"
        bounds = zip(accumulate(shares(source.assigned_split or "")), SPLITS, strict=True)
        by_draw = " ".join(f"WHEN {draw} < {bound} THEN '{split}'" for bound, split in bounds)
        cases.append(f"WHEN file_index BETWEEN {source.parts[0]} AND {source.parts[-1]} THEN CASE {by_draw} END")
    return f"coalesce(source_split, CASE {' '.join(cases)} END)" if cases else "source_split"


def parts_with_splits(db: Connection) -> set[int]:
    return {
        part
        for (part,) in db.sql("SELECT DISTINCT file_index FROM attributes WHERE source_split IS NOT NULL").fetchall()
    }


def settle(db: Connection, stage: Stage, sources: Sequence[SourceInfo]) -> None:
    """Rewrite `person_id` and `split` from the `source_` columns and the table `links(node, person, circle)`.

    A circle is all that any link connects, made or refused: a doubtful link must not become a leak.
    """
    db.execute(f"""
        CREATE TEMP VIEW asked AS
        SELECT file_index, file_row_number, person_id, split, coalesce(links.person, source_person_id) AS new_person,
               coalesce(links.circle, {NODE}) AS circle, {_asked_split(sources)} AS wanted
        FROM attributes LEFT JOIN links ON links.node = {NODE};

        CREATE TEMP TABLE changes AS
        WITH contested AS (
            SELECT circle, max(rank) AS rank FROM (SELECT circle, coalesce({split_rank("wanted")}, 0) AS rank FROM asked)
            GROUP BY circle HAVING min(rank) < max(rank))
        SELECT file_index, file_row_number, new_person,
               CASE WHEN contested.rank > coalesce({split_rank("wanted")}, 0) THEN '{EXCLUDED}' ELSE wanted END AS new_split
        FROM asked LEFT JOIN contested USING (circle)
        WHERE new_person IS DISTINCT FROM person_id OR new_split IS DISTINCT FROM split
        ORDER BY file_index""")
    files = stage.files("attributes")
    for (index,) in db.sql("SELECT DISTINCT file_index FROM changes").fetchall():
        changes = db.sql(f"SELECT * FROM changes WHERE file_index = {index} ORDER BY file_row_number").to_arrow_table()
        table = pq.read_table(files[index])
        changed = np.zeros(len(table), bool)
        changed[changes["file_row_number"].to_numpy()] = True
        for column, new in (("person_id", "new_person"), ("split", "new_split")):
            values = changes[new].cast(pa.string()).combine_chunks()
            patched = pc.replace_with_mask(table[column].combine_chunks(), pa.array(changed), values)
            table = table.set_column(table.schema.get_field_index(column), column, patched)
        write_whole(files[index], to_parquet(table))


def count(db: Connection) -> dict[str, SourceSplits]:
    query = "SELECT source, coalesce(split, 'none'), count(*), count(*) - count(person_id) FROM attributes GROUP BY ALL ORDER BY ALL"
    found: dict[str, SourceSplits] = {}
    for source, split, rows, unchecked in db.sql(query).fetchall():
        entry = found.setdefault(source, SourceSplits(rows={}, unchecked=0))
        entry.rows[split] = rows
        entry.unchecked += unchecked
    return found
