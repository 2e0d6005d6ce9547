"""Finding the same person in several sources: by the dictionaries' file-name rules, then by identical crops."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from itertools import permutations

import duckdb
import pyarrow as pa

from harmonize.errors import HarmonizeError
from harmonize.persons.splits import NODE
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.tables.image_files import ImageFiles
from harmonize.tables.manifest import Links, SourceInfo
from harmonize.tables.sql import Connection, quoted, split_rank

BY_NAME, BY_BYTES = 0, 1
EXAMPLES = 50
_LINKED_COLUMN = {
    "image": "image",
    "person": "substr(source_person_id, length(source) + 2)",
    "record": "substr(record_id, length(source) + 2)",
}


def add_name_keys(db: Connection, sources: Sequence[SourceInfo], dictionaries: Dictionaries) -> None:
    """Make the table `keys`, with what the dictionaries' rules say of each person."""
    db.execute("CREATE TABLE IF NOT EXISTS keys (way TINYINT, key VARCHAR, node VARCHAR, source VARCHAR)")
    for kind, entry in dictionaries.sources.items():
        for link in entry.links:
            names = [source.name for source in sources if link.on == "image" or source.kind == kind]
            column = _LINKED_COLUMN[link.on]
            try:
                db.execute(
                    f"""INSERT INTO keys SELECT DISTINCT {BY_NAME}, regexp_replace({column}, $whole, $key), {NODE}, source
                        FROM attributes WHERE list_contains($names, source) AND regexp_matches({column}, $match)""",
                    {"whole": f"(?s)^.*?(?:{link.match}).*$", "match": link.match, "key": link.key, "names": names},
                )
            except duckdb.InvalidInputException as error:
                raise HarmonizeError(f"sources.{kind}.links: '{link.match}' is no RE2 pattern ({error})") from None


def _add_byte_keys(
    db: Connection, sources: Sequence[SourceInfo], dictionaries: Dictionaries, images: ImageFiles
) -> Counter[str]:
    """Only crops of one person: a whole frame, a distractor or junk may well be shared by strangers."""
    frames = [s.name for s in sources if s.kind in dictionaries.sources and dictionaries.sources[s.kind].whole_frames]
    crops = db.sql(f"""
        SELECT DISTINCT source, image, {NODE} FROM attributes
        WHERE image IS NOT NULL AND box IS NULL AND coalesce(role, '') NOT IN ('distractor', 'junk')
          AND source NOT IN ({", ".join(map(quoted, ["", *frames]))})""")
    missing: Counter[str] = Counter()
    with db.cursor() as writer:
        for batch in crops.to_arrow_reader(50_000):
            found = []
            for source, image, node in zip(*batch.to_pydict().values(), strict=True):
                if content := images.read(source, image):
                    found.append({"key": hashlib.sha256(content).hexdigest()[:32], "node": node, "source": source})
                else:
                    missing[source] += 1
            if found:
                writer.register("found", pa.Table.from_pylist(found))
                writer.execute(f"INSERT INTO keys SELECT {BY_BYTES}, * FROM found")
    return missing


class _Groups:
    """Disjoint sets of nodes. Each knows its persons, at most one for each source."""

    def __init__(self) -> None:
        self._parent: dict[str, str] = {}
        self.persons: dict[str, dict[str, str]] = {}

    def root(self, node: str) -> str:
        while (parent := self._parent.setdefault(node, node)) != node:
            self._parent[node] = self._parent[parent]
            node = self._parent[node]
        return node

    def join(self, nodes: Sequence[str]) -> str:
        roots = sorted(set(map(self.root, nodes)))
        for root in roots[1:]:
            self._parent[root] = roots[0]
        return roots[0]


def _unlinkable(sources: Sequence[SourceInfo], dictionaries: Dictionaries) -> list[str]:
    notes = set()
    for one, other in permutations(sources, 2):
        entry = dictionaries.sources.get(one.kind or "")
        if entry and (why := entry.shares_people_with.get(other.kind or "")):
            notes.add(f"{one.name} and {other.name}: {why}")
    return sorted(notes)


def link(db: Connection, sources: Sequence[SourceInfo], dictionaries: Dictionaries, images: ImageFiles | None) -> Links:
    """Make the table `links`. Keys are taken in sorted order, so the order of the datasets does not matter.

    Within one source, with no `images`, there is only one thing to find: an image that is listed under two splits.
    """
    db.execute(f"""
        CREATE TABLE keys AS SELECT DISTINCT {BY_NAME}::TINYINT AS way, source || ':' || image AS key, {NODE} AS node, source
        FROM attributes SEMI JOIN (
            SELECT source, image FROM attributes WHERE image IS NOT NULL AND box IS NULL
            GROUP BY ALL HAVING min({split_rank("source_split")}) < max({split_rank("source_split")})) USING (source, image)""")
    missing: Counter[str] = Counter()
    if images:
        add_name_keys(db, sources, dictionaries)
        missing = _add_byte_keys(db, sources, dictionaries, images)
    shared = db.sql("""
        SELECT DISTINCT way, list(DISTINCT [node, source] ORDER BY [node, source]) AS members FROM keys
        WHERE (way, key) IN (SELECT (way, key) FROM keys GROUP BY way, key HAVING min(node) < max(node))
        GROUP BY way, key ORDER BY way, members""").fetchall()
    people, circles, made = _Groups(), _Groups(), [0, 0]
    refused: dict[tuple[str, ...], None] = {}
    for way, members in shared:
        nodes = [node for node, _ in members]
        circles.join(nodes)
        claimed = {(source, node) for node, source in members if not node.startswith("row ")}
        roots = set(map(people.root, nodes))
        claimed.update(item for root in roots for item in people.persons.get(root, {}).items())
        if len(dict(claimed)) < len(claimed):
            refused[tuple(sorted(node for _, node in claimed))] = None
        else:
            people.persons[people.join(nodes)] = dict(claimed)
            made[way] += len(roots) - 1
    nodes = sorted({node for _, members in shared for node, _ in members})
    persons = [min(people.persons.get(people.root(node), {}).values(), default=None) for node in nodes]
    columns = [pa.array(column, pa.string()) for column in (nodes, persons, list(map(circles.root, nodes)))]
    db.register("found", pa.table(columns, ["node", "person", "circle"]))
    db.execute("CREATE TABLE links AS FROM found; DROP TABLE keys")
    return Links(
        by_name=made[BY_NAME],
        by_bytes=made[BY_BYTES],
        refused=len(refused),
        refused_examples=[list(persons[:6]) for persons in list(refused)[:EXAMPLES]],
        images_not_compared=dict(sorted(missing.items())),
        unlinkable=_unlinkable(sources, dictionaries),
    )
