"""Which inputs are one source, by their content and their stated names, and which of their rows are repeats."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count
from pathlib import PurePath

import pyarrow as pa

from harmonize.columns import EXCLUDED, RECORD_COLUMNS, SPLITS
from harmonize.errors import HarmonizeError
from harmonize.persons.groups import Groups
from harmonize.persons.kinship import families_of
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.sources.records import source_name
from harmonize.tables.manifest import SourceInfo
from harmonize.tables.sql import Connection, store

# Two files hold the same data if they share this much of the smaller one's rows. For kin, fewer descriptions will do.
MOST, SOME, FEWEST_ROWS = 0.9, 0.25, 3


def _files(db: Connection, sources: Sequence[SourceInfo]) -> list[int]:
    """Make the table `part_files`, and give each file's input."""
    numbers: dict[tuple[int, str], int] = {}
    parts = [
        {"file_index": part, "input": number, "file": numbers.setdefault((number, file), len(numbers))}
        for number, source in enumerate(sources)
        for part, file in source.part_files().items()
    ]
    store(db, "part_files", pa.Table.from_pylist(parts))
    return [number for number, _ in numbers]


def _contents(db: Connection) -> None:
    db.execute(f"""
        CREATE TABLE contents AS
        SELECT a.* EXCLUDE (record_id), input, file, hash(sha256) * (sha256 IS NOT NULL)::INT AS picture FROM (
            SELECT file_index, file_row_number, record_id, source_split, split = '{EXCLUDED}' AS is_excluded,
                   text IS NOT NULL AS is_text, CASE WHEN image IS NOT NULL THEN hash(image, box) END AS path,
                   hash(substr(source_person_id, length(source) + 2), image, box, camera, role, origin, text,
                        CASE WHEN text IS NULL AND NOT is_lent THEN source_labels END) AS content, is_lent
            FROM (SELECT *, image IS NOT NULL AND annotation_id IN (  -- it took its person's label after it was read
                      SELECT annotation_id FROM attributes WHERE image IS NULL AND origin = 'label') AS is_lent
                  FROM (SELECT {", ".join(RECORD_COLUMNS)}, file_index, file_row_number FROM attributes))) a
        JOIN part_files USING (file_index) LEFT JOIN images USING (file_index, record_id)""")


def _other_pictures(db: Connection, sources: Sequence[SourceInfo]) -> set[tuple[int, int]]:
    """Inputs whose roots hold different images under one path. One name could not find both."""
    pairs = db.sql("""
        WITH seen AS (SELECT DISTINCT input, path, picture FROM contents WHERE picture != 0),
             twice AS (FROM seen WHERE path IN (SELECT path FROM seen GROUP BY 1 HAVING min(picture) < max(picture)))
        SELECT DISTINCT a.input, b.input FROM twice a JOIN twice b USING (path) WHERE a.picture != b.picture""").fetchall()
    return {(one, other) for one, other in pairs if sources[one].image_root != sources[other].image_root}


def _same_data(
    db: Connection, inputs: list[int], sources: Sequence[SourceInfo], dictionaries: Dictionaries
) -> list[tuple[int, int]]:
    """Pairs of files."""
    sizes = dict(db.sql("SELECT file, count(DISTINCT content) FROM contents GROUP BY 1").fetchall())
    shared = db.sql("""
        WITH twice AS (SELECT DISTINCT file, content, is_text FROM contents
                       WHERE content IN (SELECT content FROM contents GROUP BY 1 HAVING min(file) < max(file)))
        SELECT a.file, b.file, count(*), count_if(a.is_text) FROM twice a JOIN twice b USING (content)
        WHERE a.file < b.file GROUP BY ALL""").fetchall()
    families, pairs = [families_of(source, dictionaries) for source in sources], []
    for one, other, rows, texts in shared:
        first, second, smaller = inputs[one], inputs[other], min(sizes[one], sizes[other])
        are_kin = bool(families[first] & families[second])
        is_copy = first != second and sources[first].sha256 == sources[second].sha256
        if (rows >= MOST * smaller and (rows >= FEWEST_ROWS or is_copy)) or (
            are_kin and texts >= max(SOME * smaller, FEWEST_ROWS)
        ):
            pairs.append((one, other))
    return pairs


def _join_by_name(groups: Groups[int], sources: Sequence[SourceInfo]) -> None:
    by_name: dict[str, list[int]] = {}
    for number, source in enumerate(sources):
        by_name.setdefault(source.name, []).append(number)
    for numbers in by_name.values():
        for dataset in {sources[n].came_with for n in numbers}:  # an earlier merge made these one source
            groups.join(n for n in numbers if sources[n].came_with == dataset)
        if named := [n for n in numbers if sources[n].named]:
            others = set(map(groups.root, numbers)) - set(map(groups.root, named))
            groups.join([*named, *others] if len(others) == 1 else named)


def _oldest(inputs: list[SourceInfo], merged: Counter[int]) -> SourceInfo:
    """A job's list says which came first, or else names that differ by their numbers alone. Files grow, so last it is the smallest."""
    are_numbered = len({re.sub(r"\d+", "0", source.name) for source in inputs}) == 1

    def age(source: SourceInfo) -> tuple[object, ...]:
        numbers = list(map(int, re.findall(r"\d+", source.name))) if are_numbered else []
        return (
            not source.is_known_dataset,
            -merged[source.came_with],
            source.listed,
            numbers,
            source.rows_in + source.repeated,
            source.name,
        )

    return min(inputs, key=age)


def _rename(groups: Groups[int], sources: Sequence[SourceInfo]) -> None:
    """A source keeps the name of its oldest input. Strangers of one name are told apart by their folders."""
    members: dict[int, list[SourceInfo]] = {}
    for number, source in enumerate(sources):
        members.setdefault(groups.root(number), []).append(source)
    merged = Counter(source.came_with for source in sources)
    oldest = {root: _oldest(own, merged) for root, own in members.items()}
    claims = Counter(source.name for source in oldest.values())
    taken = {name for name, claimants in claims.items() if claimants == 1}
    # In a job the first of them keeps its name, so that a later file renames nobody.
    keepers = {own.name: root for root, own in sorted(oldest.items(), key=lambda item: -item[1].listed) if own.listed}
    taken |= keepers.keys()
    for root, first in oldest.items():
        name = first.name
        if claims[name] > 1 and keepers.get(name) != root:
            folder = next(
                (part for part in PurePath(first.folder or "").parts[:0:-1] if part.lower() != name.lower()), ""
            )
            base = source_name(f"{name}-{folder}".rstrip("-"))
            name = next(n for n in (base + f"-{turn}" * (turn > 1) for turn in count(1)) if n not in taken)
            taken.add(name)
        asked = next((source for source in (first, *members[root]) if source.assigned_split), None)
        shared = sorted({mark for source in members[root] for mark in source.ids_shared})
        for source in members[root]:
            source.name, source.ids_shared = name, shared
            if asked and not source.assigned_split:
                source.assigned_split, source.seed = asked.assigned_split, asked.seed


def _find_repeats(db: Connection, sources: Sequence[SourceInfo], inputs: list[int], copies: Groups[int]) -> None:
    """Rows of one file are never repeats of each other: two annotators may well write the same."""
    files = [
        {
            "file": file,
            "source": sources[number].name,
            "same_data": copies.root(file),
            "asked": sources[number].assigned_split if sources[number].assigned_split in SPLITS else "",
            "size": sources[number].rows_in + sources[number].repeated,
        }
        for file, number in enumerate(inputs)
    ]
    store(db, "files", pa.Table.from_pylist(files))
    db.execute("""
        CREATE OR REPLACE TABLE repeats AS
        WITH keyed AS (
            SELECT file_index, file_row_number, file, size, picture, is_excluded, is_lent,
                   hash(source, content, coalesce(source_split, asked), if(is_text AND path IS NOT NULL, NULL, same_data)) AS key
            FROM contents JOIN files USING (file)),
        twice AS (
            SELECT *, row_number() OVER (PARTITION BY key, file ORDER BY file_index, file_row_number) AS turn FROM keyed
            WHERE key IN (SELECT key FROM keyed GROUP BY 1 HAVING min(file) < max(file)))
        SELECT file_index, file_row_number FROM twice
        QUALIFY row_number() OVER (PARTITION BY key, turn ORDER BY is_excluded IS NOT TRUE, NOT is_lent, picture = 0, size, file) > 1""")


def identify(db: Connection, sources: Sequence[SourceInfo], dictionaries: Dictionaries) -> None:
    """Give the inputs their sources' names, and make the table `repeats` of the rows to leave out."""
    db.execute("CREATE TABLE repeats (file_index BIGINT, file_row_number BIGINT)")
    if len(inputs := _files(db, sources)) < 2:
        return
    _contents(db)
    clashes, groups, copies = _other_pictures(db, sources), Groups[int](), Groups[int]()
    for one, other in _same_data(db, inputs, sources, dictionaries):
        if (inputs[one], inputs[other]) not in clashes:
            copies.join((one, other))
            groups.join((inputs[one], inputs[other]))
    _join_by_name(groups, sources)
    for one, other in sorted(clashes):
        first, second = sources[one], sources[other]
        if groups.root(one) == groups.root(other) and first.came_with != second.came_with:
            raise HarmonizeError(
                f"{first.name}: {first.image_root} and {second.image_root} hold different images under the same paths, so they "
                "cannot be one source. Convert one again under another --source; if both give a person the same id, merge with --ids shared"
            )
    _rename(groups, sources)
    _find_repeats(db, sources, inputs, copies)
    db.execute("DROP TABLE contents")
