"""Corrections: what a person says is true of a person or an image. They overwrite every row that they match."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from harmonize.claims import NO_SPAN, Claims
from harmonize.columns import CORRECTION, RECORD_COLUMNS
from harmonize.disk import write_whole
from harmonize.errors import HarmonizeError
from harmonize.persons.evidence import LOCAL_ID, loose
from harmonize.scheme.deriving import derived_sets, descendants
from harmonize.scheme.values import Scheme
from harmonize.sources.named_columns import read_columns
from harmonize.tables.dataset import Location
from harmonize.tables.manifest import Correction
from harmonize.tables.parts import claim_files, stored_claims, with_columns
from harmonize.tables.sql import Connection, store
from harmonize.tables.staging import Stage

NO_VALUE = "unknown"


def checked_value(attribute: str, value: str, scheme: Scheme) -> str:
    if (origin := scheme.whole[attribute].derived_from) in scheme:
        raise HarmonizeError(f"{attribute} is derived; correct {origin}")
    value_set = scheme.whole[attribute].value_set
    if not value:
        raise HarmonizeError(f"the value is empty; write `{NO_VALUE}` to take a value away")
    mask = 0 if value.lower() == NO_VALUE and NO_VALUE not in value_set.values else value_set.bits(value)
    return value_set.label(mask) if mask not in (0, value_set.everything) else ""


def read_corrections(location: Location | None, scheme: Scheme) -> list[Correction]:
    if location is None:
        return []
    path, found = Path(location), []
    for line, cells in read_columns(path, ("attribute", "value"), ("person_id", "image", "source")):
        # People type an apostrophe to keep an id such as 007 as text in a spreadsheet.
        attribute, value, person, image, source = (cell.removeprefix("'") for cell in cells)
        try:
            if not (person or image):
                raise HarmonizeError("it names neither a `person_id` nor an `image`")
            value = checked_value(attribute.lower(), value, scheme)
        except HarmonizeError as error:
            raise HarmonizeError(f"{path}: line {line}: {error}") from None
        place, image = f"{path.name}:{line}", image.replace("\\", "/")
        found.append(
            Correction(
                place=place, person_id=person, image=image, source=source, attribute=attribute.lower(), value=value
            )
        )
    return found


def _match(db: Connection, fixes: Sequence[Correction]) -> None:
    """Make the table `corrected`. An id may lack its source and its leading zeros, and an image its folders."""
    store(db, "fixes", pa.Table.from_pylist([fix.model_dump() | {"n": n} for n, fix in enumerate(fixes)]))
    db.execute(f"""
        CREATE TABLE meant AS
        WITH known AS (SELECT DISTINCT source, source_person_id, person_id FROM attributes WHERE source_person_id IS NOT NULL),
        names AS (SELECT *, unnest([source_person_id, {LOCAL_ID}]) AS name FROM known)
        SELECT n, names.source, names.person_id FROM fixes JOIN names ON {loose("fixes.person_id")} = {loose("name")}
        WHERE fixes.source IN ('', names.source)
        QUALIFY rank() OVER (PARTITION BY n ORDER BY name = fixes.person_id DESC) = 1;

        CREATE TABLE corrected AS
        WITH a AS NOT MATERIALIZED (SELECT file_index, file_row_number, source, person_id, image, box FROM attributes)
        SELECT n, file_index, file_row_number, meant.source, person_id AS target
        FROM (SELECT DISTINCT n, source, person_id FROM meant WHERE n IN (SELECT n FROM fixes WHERE image = '')) meant
        JOIN a USING (person_id)
        UNION ALL
        SELECT n, file_index, file_row_number, a.source,
               concat(a.source, ':', a.image, CASE WHEN a.box IS NOT NULL THEN ' with person_id ' || a.person_id END)
        FROM (FROM fixes WHERE image != '') f JOIN a ON regexp_extract(f.image, '[^/:]*$') = regexp_extract(a.image, '[^/:]*$')
        WHERE f.source IN ('', a.source) AND (f.person_id = '' OR (n, a.person_id) IN (SELECT (n, person_id) FROM meant))
          AND (a.source || ':' || a.image = f.image OR ends_with('/' || a.image, '/' || f.image))
        QUALIFY rank() OVER (PARTITION BY n ORDER BY a.image = f.image DESC) = 1""")
    unclear = "SELECT n, min(target), max(target) FROM corrected GROUP BY n HAVING min(target) < max(target) ORDER BY n"
    for n, one, other in db.sql(unclear).limit(1).fetchall():
        raise HarmonizeError(f"{fixes[n].place}: it may mean {one} or {other}; write the one that you mean in full")


def _sets(fix: Correction, scheme: Scheme) -> dict[int, int]:
    """By number, the attributes that it sets: its own, and those derived from that."""
    masks = {fix.attribute: scheme.whole.bits(fix.attribute, fix.value) if fix.value else 0}
    for attribute in descendants(scheme, fix.attribute):
        masks[attribute.name] = int(derived_sets(attribute, np.array([masks[attribute.derived_from or ""]]))[0])
    return {number: masks[name] for number, name in enumerate(scheme) if name in masks}


def _rewrite(stage: Stage, part: int, matches: list[tuple[int, Correction]], scheme: Scheme) -> None:
    rows = pq.ParquetFile(stage.path("attributes", part)).read(list(RECORD_COLUMNS))
    old = stored_claims(pq.ParquetFile(stage.path("evidence", part)).read(), rows["record_id"], names := list(scheme))
    sets = {id(fix): _sets(fix, scheme) for fix in {id(fix): fix for _, fix in matches}.values()}
    said = {row * len(names) + number: mask for row, fix in matches for number, mask in sets[id(fix)].items()}
    slots, rules = old.row * len(names) + old.attribute, dict.fromkeys(said, f"{CORRECTION}: overruled nothing")
    is_overruled = np.isin(slots, list(said))
    for at in np.flatnonzero(is_overruled).tolist():
        rule, label = old.rules[old.rule[at]], scheme.label(names[old.attribute[at]], int(old.mask[at]))
        rules[int(slots[at])] = rule if rule.startswith(CORRECTION) else f"{CORRECTION}: overruled {label} ({rule})"
    row, attribute = np.divmod(np.array(list(said), np.int64), len(names))
    end = pc.utf8_length(rows["text"]).fill_null(NO_SPAN).to_numpy().astype(np.int64)[row]
    distinct, rule_of = np.unique(list(rules.values()), return_inverse=True)
    new = Claims(
        row, attribute, np.array(list(said.values()), np.int64), np.minimum(end, 0), end, rule_of, distinct.tolist()
    )
    # An image that shared its person's label now has one of its own.
    is_apart = np.isin(np.arange(len(rows)), [row for row, fix in matches if fix.image])
    rows = with_columns(rows, {"annotation_id": pc.if_else(is_apart, rows["record_id"], rows["annotation_id"])})
    described = [column.combine_chunks() for column in rows.columns]
    for table, content in claim_files(described, Claims.join([old.where(~is_overruled), new]), scheme).items():
        write_whole(stage.path(table, part), content)


def correct(db: Connection, stage: Stage, fixes: Sequence[Correction], scheme: Scheme) -> list[Correction]:
    """Gives them back with what each matched. A later line beats an earlier one, and an image's beats a person's."""
    if not fixes:
        return []
    _match(db, fixes)
    for (part,) in db.sql("SELECT DISTINCT file_index FROM corrected").fetchall():
        query = f"SELECT file_row_number, n FROM corrected JOIN fixes USING (n) WHERE file_index = {part} ORDER BY image != '', n"
        _rewrite(stage, part, [(row, fixes[n]) for row, n in db.sql(query).fetchall()], scheme)
    counts = db.sql("SELECT n, count(DISTINCT (file_index, file_row_number)), min(source) FROM corrected GROUP BY n")
    found = {n: {"rows": rows, "source": source} for n, rows, source in counts.fetchall()}
    return [fix.model_copy(update=found.get(n, {"rows": 0})) for n, fix in enumerate(fixes)]
