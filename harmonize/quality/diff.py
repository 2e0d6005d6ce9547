"""`diff`: what changed between two datasets. Rows are matched by `record_id`, and persons by `source_person_id`."""

import filecmp
from dataclasses import dataclass, field
from pathlib import Path

from harmonize.columns import ANY
from harmonize.quality.changes import SAMPLES, Change, changes, have_same_codes
from harmonize.scheme.values import Scheme
from harmonize.tables.dataset import Dataset, Location
from harmonize.tables.sql import Connection, connect


@dataclass
class Some:
    count: int = 0
    samples: list[str] = field(default_factory=list)


@dataclass
class Difference:
    rows_added: Some
    rows_removed: Some
    persons_added: Some
    persons_removed: Some
    attributes_added: list[str]
    attributes_removed: list[str]
    row_splits: list[Change]  # of the rows and persons that are in both
    person_splits: list[Change]
    rows_changed: int
    values: list[Change]

    @property
    def is_empty(self) -> bool:
        return not any(own.count if isinstance(own, Some) else own for own in vars(self).values())


def _some(db: Connection, ids: str) -> Some:
    ((count, samples),) = db.sql(f"SELECT count(*), min(id, {SAMPLES}) FROM ({ids})").fetchall()
    return Some(count, samples or [])


def _split_changes(db: Connection, table: str) -> list[Change]:
    query = f"""SELECT 'split', coalesce(old_split, ''), coalesce(new_split, ''), count(*), min(id, {SAMPLES}) FROM {table}
                WHERE was AND stays AND old_split IS DISTINCT FROM new_split GROUP BY ALL ORDER BY 4 DESC, 2, 3"""
    return [Change(*row) for row in db.sql(query).fetchall()]


def _differing(db: Connection, table: str, side: str) -> None:
    """Make a table of the ids whose `split` or `sets` differ between `side` of the old and of the new."""
    db.execute(f"""
        CREATE TABLE {table} AS
        SELECT id, o.id IS NOT NULL AS was, n.id IS NOT NULL AS stays, o.split AS old_split, n.split AS new_split,
               o.sets != n.sets AS has_other_sets
        FROM ({side.format("old")}) o FULL JOIN ({side.format("new")}) n USING (id)
        WHERE o.sets IS DISTINCT FROM n.sets OR o.split IS DISTINCT FROM n.split""")


def _value_changes(db: Connection, before: Scheme, after: Scheme, names: list[str]) -> tuple[int, list[Change]]:
    both = ", ".join(f'o."{name}{ANY}" AS "old {name}", n."{name}{ANY}" AS "new {name}"' for name in names)
    db.execute(f"""CREATE TABLE changed AS SELECT id, {both} FROM (SELECT id FROM rows WHERE has_other_sets)
                   JOIN old_rows o ON o.record_id = id JOIN new_rows n ON n.record_id = id""")
    found, conditions = [], ["false"]
    for name in names:
        old, new = f'"old {name}"', f'"new {name}"'
        where = f"WHERE {old} != {new}" * have_same_codes(name, before, after)
        for move in db.sql(
            f"SELECT '{name}', {old}, {new}, count(*), min(id, {SAMPLES}) FROM changed {where} GROUP BY ALL"
        ).fetchall():
            if changes([move], before, after):
                found.append(move)
                conditions.append(f"({old} = {move[1]} AND {new} = {move[2]})")
    ((count,),) = db.sql(f"SELECT count(*) FROM changed WHERE list_bool_or([{', '.join(conditions)}])").fetchall()
    return count, changes(found, before, after)


def _without_identical_parts(old: list[Path], new: list[Path]) -> tuple[list[Path], list[Path]]:
    """One pair stays, so that each side still has its columns."""
    by_size = {path.stat().st_size: path for path in new}
    same = [
        (path, twin) for path in old if (twin := by_size.get(path.stat().st_size)) and filecmp.cmp(path, twin, False)
    ]
    gone = {path for pair in same[1:] if pair[1].stat().st_size != same[0][1].stat().st_size for path in pair}
    return [path for path in old if path not in gone], [path for path in new if path not in gone]


def diff(old: Dataset | Location, new: Dataset | Location) -> Difference:
    old, new = Dataset.of(old), Dataset.of(new)
    before, after = old.scheme, new.scheme
    shared = [name for name in before if name in after]
    is_recoded = not all(have_same_codes(name, before, after) for name in shared)
    files = old.files("attributes"), new.files("attributes")
    views = dict(zip(("old_rows", "new_rows"), files if is_recoded else _without_identical_parts(*files), strict=True))
    views |= {
        "old_all": files[0],
        "new_all": files[1],
        "old_persons": old.files("persons"),
        "new_persons": new.files("persons"),
    }
    with connect(views) as db:
        sets = ", ".join([*(f'"{name}{ANY}"' for name in shared), "'{0}'" if is_recoded else "0"])
        _differing(db, "rows", f"SELECT record_id AS id, split, hash({sets}) AS sets FROM {{0}}_rows")
        _differing(
            db,
            "persons",
            """SELECT source_person_id AS id, split, 0 AS sets FROM {0}_persons
               JOIN (SELECT DISTINCT source_person_id, person_id FROM {0}_all WHERE source_person_id IS NOT NULL) USING (person_id)""",
        )
        rows_added, rows_removed, persons_added, persons_removed = (
            _some(db, f"FROM {table} WHERE NOT {side}") for table in ("rows", "persons") for side in ("was", "stays")
        )
        return Difference(
            rows_added,
            rows_removed,
            persons_added,
            persons_removed,
            [name for name in after if name not in before],
            [name for name in before if name not in after],
            _split_changes(db, "rows"),
            _split_changes(db, "persons"),
            *(_value_changes(db, before, after, shared) if shared else (0, [])),
        )
