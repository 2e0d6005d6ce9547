"""What ties rows together. Each kind of evidence gives queries for (key, node, source); nodes that share a key are tied.
One that cannot apply gives none, since planning its queries would take much of a small job's time.

A node is a source's person, or else an image that stands for itself.
"""

from collections.abc import Iterable, Iterator, Sequence

import duckdb
import numpy as np
import pyarrow as pa

from harmonize.errors import HarmonizeError
from harmonize.persons.fingerprints import SIZE
from harmonize.persons.kinship import families_of
from harmonize.persons.near_copies import near_copies
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.tables.manifest import SourceInfo
from harmonize.tables.parts import from_rows
from harmonize.tables.sql import Connection, has_rows, listed, quoted, store

Marks = Iterable[tuple[SourceInfo, Iterable[str]]]
ANONYMOUS = "row "
NODE = f"coalesce(source_person_id, '{ANONYMOUS}' || coalesce(source || ':' || image, annotation_id))"
LOCAL_ID = "substr(source_person_id, length(source) + 2)"
_LINKED_COLUMN = {"image": "image", "person": LOCAL_ID, "record": "substr(record_id, length(source) + 2)"}
# Anyone may count 1, 2 or p1, p2. A name or a long code hardly recurs by chance.
_DISTINCTIVE = r"^\D{3,}$|\d{6}|^[0-9a-f-]{12,}$"


def loose(sql: str) -> str:
    """A spreadsheet drops an id's leading zeros, and people vary the case of a name."""
    return rf"regexp_replace(lower({sql}), '(^|\D)0+(\d)', '\1\2', 'g')"


LOOSE_ID = loose(LOCAL_ID)


def whole_frame_sources(sources: Iterable[SourceInfo], dictionaries: Dictionaries) -> list[str]:
    return sorted(
        {s.name for s in sources if s.kind in dictionaries.sources and dictionaries.sources[s.kind].whole_frames}
    )


def pictured(whole_frames: Iterable[str]) -> str:
    """SQL for the rows whose image shows one person. Strangers may well share a frame, a distractor or junk.

    `content` is null for a blank image, which shows nobody.
    """
    return f"""(
        SELECT a.*, width, height, CASE WHEN fingerprint IS NOT NULL OR width IS NULL THEN sha256 END AS content
        FROM (SELECT file_index, record_id, source, image, box, split, {NODE} AS node FROM attributes
              WHERE image IS NOT NULL AND coalesce(role, '') NOT IN ('distractor', 'junk')
                AND (box IS NOT NULL OR source NOT IN {listed(whole_frames)})) a
        LEFT JOIN images USING (record_id))"""


def store_near_copies(db: Connection, name: str) -> None:
    """Make a table (one, other) of the hashes of images that are near copies of each other."""
    db.execute(
        """
        CREATE OR REPLACE TABLE distinct_images AS SELECT DISTINCT ON (sha256) sha256, fingerprint FROM images
        WHERE octet_length(fingerprint) = ? ORDER BY sha256""",
        [SIZE],
    )
    ((count,),) = db.sql("SELECT count(*) FROM distinct_images").fetchall()
    fingerprints, start = np.empty((count, SIZE), np.uint8), 0
    for batch in db.sql("SELECT fingerprint FROM distinct_images").to_arrow_reader(50_000) if count else ():
        fingerprints[start : start + len(batch)] = np.frombuffer(b"".join(batch[0].to_pylist()), np.uint8).reshape(
            -1, SIZE
        )
        start += len(batch)
    store(db, "positions", pa.table(list(near_copies(fingerprints).T), ["first", "second"]))
    db.execute(f"""
        CREATE OR REPLACE TABLE {name} AS SELECT a.sha256 AS one, b.sha256 AS other
        FROM positions JOIN distinct_images a ON a.rowid = first JOIN distinct_images b ON b.rowid = second;
        DROP TABLE distinct_images""")


def store_marks(db: Connection, name: str, marks: Marks) -> None:
    """Make a table (file_index, mark, spans), by which a query knows something of each row's input."""
    rows = [(part, mark, source.ids_may_span) for source, own in marks for mark in own for part in source.parts]
    schema = pa.schema([("file_index", pa.int64()), ("mark", pa.string()), ("spans", pa.bool_())])
    store(db, name, from_rows(rows, schema))


def _marked(db: Connection, table: str, marks: Marks, key: str, where: str = "true") -> Iterator[str]:
    """Rows are tied if they have one key, and their inputs one mark."""
    if marked := [(source, kept) for source, own in marks if (kept := list(own))]:
        store_marks(db, table, marked)
        yield f"""SELECT mark || ' ' || {key} AS key, {NODE} AS node, source
                  FROM (SELECT file_index, source, source_person_id, person_id, image, annotation_id, text FROM attributes)
                  JOIN {table} USING (file_index) WHERE {where}"""


def by_name_rules(db: Connection, sources: Sequence[SourceInfo], dictionaries: Dictionaries) -> str:
    """Proof: what the dictionaries' rules read out of file names and ids."""
    db.execute("CREATE OR REPLACE TABLE named (key VARCHAR, node VARCHAR, source VARCHAR)")
    has_paths = has_rows(db, "attributes WHERE image IS NOT NULL")
    for kind, entry in dictionaries.sources.items():
        for link in entry.links:
            names = [source.name for source in sources if link.on == "image" or source.kind == kind]
            column = _LINKED_COLUMN[link.on]
            if not names or (link.on == "image" and not has_paths):
                continue
            try:
                db.execute(
                    f"""INSERT INTO named SELECT DISTINCT regexp_replace({column}, $whole, $key), {NODE}, source
                        FROM attributes WHERE list_contains($names, source) AND regexp_matches({column}, $match)""",
                    {"whole": f"(?s)^.*?(?:{link.match}).*$", "match": link.match, "key": link.key, "names": names},
                )
            except duckdb.InvalidInputException as error:
                raise HarmonizeError(f"sources.{kind}.links: '{link.match}' is no RE2 pattern ({error})") from None
    return "FROM named"


def by_shared_ids(db: Connection, sources: Sequence[SourceInfo], key: str = LOCAL_ID) -> Iterator[str]:
    """Proof: the user's word, given with --ids shared."""
    return _marked(db, "sharing", ((source, source.ids_shared) for source in sources), key)


def by_earlier_merge(db: Connection, sources: Sequence[SourceInfo]) -> Iterator[str]:
    """Proof, found in format 1 from images that may be gone."""
    merged = [s for s in sources if any(o.came_with == s.came_with and o.name != s.name for o in sources)]
    return _marked(db, "merged", ((source, [str(source.came_with)]) for source in merged), "person_id")


def by_identical_crop(db: Connection) -> Iterator[str]:
    """Proof. A wide image may be a scene, a box may hold more than one person, and a broken file may be an error page."""
    if has_rows(db, "images"):
        yield "SELECT content AS key, node, source FROM pictured WHERE box IS NULL AND width <= height"


def by_one_image(db: Connection, sources: Sequence[SourceInfo]) -> Iterator[str]:
    """Doubt: the same bytes, a near copy, the same path in a source, or under one root."""
    if has_rows(db, "images"):
        yield "SELECT content AS key, node, source FROM pictured"
    if has_rows(db, "copies"):
        yield """SELECT one || ' ' || other AS key, node, source
                 FROM (SELECT one, other, unnest([one, other]) AS content FROM copies) JOIN pictured USING (content)"""
    if has_rows(db, "attributes WHERE image IS NOT NULL"):
        yield "SELECT hash(source, image, box) AS key, node, source FROM pictured"
        roots = [source.image_root for source in sources]
        if sharing := [source for source in sources if source.image_root and roots.count(source.image_root) > 1]:
            store_marks(db, "roots", ((source, [source.image_root or ""]) for source in sharing))
            yield "SELECT hash(mark, image, box) AS key, node, source FROM pictured JOIN roots USING (file_index)"
    if any(source.images_outside_root for source in sources):
        yield _by_outside_path(db, sources)


def _by_outside_path(db: Connection, sources: Sequence[SourceInfo]) -> str:
    """Doubt: one path or URL that leads outside the image root, and so is kept among the labels."""
    store_marks(db, "outside", ((s, s.columns.get("image", ())) for s in sources if s.images_outside_root))
    return f"""SELECT source_labels ->> ('/' || replace(replace(mark, '~', '~0'), '/', '~1')) AS key, {NODE} AS node, source
               FROM (SELECT file_index, source, source_person_id, image, annotation_id, source_labels FROM attributes
                     WHERE image IS NULL AND box IS NULL) JOIN outside USING (file_index)"""


# Doubt: 007 and 7, or Ann and ann, in one source.
BY_LOOSE_ID = f"""SELECT (source, {LOOSE_ID}) AS key, source_person_id AS node, source
                  FROM (SELECT DISTINCT source, source_person_id FROM attributes WHERE source_person_id IS NOT NULL)"""


def by_one_file(db: Connection, sources: Sequence[SourceInfo]) -> Iterator[str]:
    """Doubt: one file that was read twice, in ways that give other rows."""
    twice = [s for s in sources if s.folder and any(o.sha256 == s.sha256 and o.name != s.name for o in sources)]
    return _marked(
        db, "twice", ((source, [source.sha256]) for source in twice), "coalesce(image, text)", "text IS NOT NULL"
    )


def by_numbering(db: Connection, sources: Sequence[SourceInfo], dictionaries: Dictionaries) -> Iterator[str]:
    """Doubt: one id in sources that are kin or under two values of a column, or a distinctive id anywhere."""
    families = [families_of(source, dictionaries) for source in sources]
    holders: dict[str, set[str]] = {}
    for source, own in zip(sources, families, strict=True):
        for family in own:
            holders.setdefault(family, set()).add(source.name)
    marks = (
        [f for f in own if s.ids_may_span or len(holders[f]) > 1] for s, own in zip(sources, families, strict=True)
    )
    yield from _marked(
        db, "kin", zip(sources, marks, strict=True), f"if(spans, regexp_replace({LOOSE_ID}, '^.*/', ''), {LOOSE_ID})"
    )
    # Where test counts its persons afresh, val may still have been cut from train.
    by_split = ((s, [s.name]) for s in sources if s.options.get("ids_within") == "split")
    yield from _marked(db, "by_split", by_split, f"regexp_replace({LOCAL_ID}, '^val/', 'train/')")
    own_files = [source for source in sources if not source.is_known_dataset]
    anywhere = ((source, [""]) for source in own_files if len({s.name for s in own_files}) > 1)
    yield from _marked(db, "own", anywhere, LOOSE_ID, f"regexp_matches({LOOSE_ID}, {quoted(_DISTINCTIVE)})")
