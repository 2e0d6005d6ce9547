"""Who is who. Proof makes nodes one person; proof and doubt alike put them in one circle, which shares a split."""

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import permutations

import pyarrow as pa

from harmonize.persons import evidence
from harmonize.persons.evidence import ANONYMOUS
from harmonize.persons.groups import Groups
from harmonize.scheme.dictionaries import Dictionaries
from harmonize.tables.manifest import Links, SourceInfo
from harmonize.tables.sql import Connection, store

EXAMPLES = 50
Tie = list[list[str]]  # [node, source] for each member


def _ties(db: Connection, queries: Iterable[str]) -> Iterator[Tie]:
    """In sorted order, so that the order of the datasets does not matter."""
    for query in queries:
        found = db.sql(f"""
            WITH keys AS NOT MATERIALIZED ({query})
            SELECT DISTINCT list(DISTINCT [node, source] ORDER BY [node, source]) AS members FROM keys
            WHERE key IN (SELECT key FROM keys GROUP BY key HAVING min(hash(node)) < max(hash(node)))
            GROUP BY key ORDER BY members""")
        yield from (members for (members,) in found.fetchall())


class _Persons:
    """Groups of nodes, each with at most one person of any source."""

    def __init__(self) -> None:
        self._groups, self._persons = Groups[str](), dict[str, dict[str, str]]()
        self.refused: dict[tuple[str, ...], None] = {}

    def join(self, tie: Tie) -> int:
        """Gives the number of links made."""
        claimed = {(source, node) for node, source in tie if not node.startswith(ANONYMOUS)}
        roots = {self._groups.root(node) for node, _ in tie}
        claimed.update(item for root in roots for item in self._persons.get(root, {}).items())
        if len(dict(claimed)) < len(claimed):
            self.refused[tuple(sorted(node for _, node in claimed))] = None
            return 0
        self._persons[self._groups.join(roots)] = dict(claimed)
        return len(roots) - 1

    def names(self, nodes: Sequence[str]) -> list[str | None]:
        first = {root: min(persons.values(), default=None) for root, persons in self._persons.items()}
        return [first.get(self._groups.root(node)) for node in nodes]


def _unlinkable(sources: Sequence[SourceInfo], dictionaries: Dictionaries) -> list[str]:
    known = {(source.name, source.kind) for source in sources if source.kind in dictionaries.sources}
    return sorted(
        f"{one} and {other}: {why}"
        for (one, kind), (other, other_kind) in permutations(known, 2)
        if (why := dictionaries.sources[kind].shares_people_with.get(other_kind))
    )


def _doubtful_ids(db: Connection, sources: Sequence[SourceInfo], dictionaries: Dictionaries) -> Iterator[Tie]:
    """Less those between sources that a merge with --ids separate declared apart."""
    apart: dict[str, set[str]] = {}
    for source in sources:
        apart.setdefault(source.name, set()).update(source.ids_separate)
    for tie in _ties(db, evidence.by_numbering(db, sources, dictionaries)):
        names = {source for _, source in tie}
        if len(names) > 1 and set.intersection(*(apart[name] for name in names)):
            yield from ([member for member in tie if member[1] == name] for name in sorted(names))
        else:
            yield tie


def _count_images(db: Connection, links: Links) -> None:
    missing = "SELECT source, count(DISTINCT image) FROM pictured WHERE content IS NULL AND width IS NULL GROUP BY 1 ORDER BY 1"
    links.images_not_compared = dict(db.sql(missing).fetchall())
    pairs = db.sql("""
        WITH known AS (SELECT source, image, content, coalesce(person, node) AS who FROM pictured LEFT JOIN links USING (node))
        SELECT min(a.source || ':' || a.image), min(b.source || ':' || b.image) FROM copies
        JOIN known a ON a.content = one JOIN known b ON b.content = other
        WHERE a.who != b.who GROUP BY one, other ORDER BY ALL""").fetchall()
    links.near_copies, links.near_copy_examples = len(pairs), list(map(list, pairs[:EXAMPLES]))


def link(db: Connection, sources: Sequence[SourceInfo], dictionaries: Dictionaries) -> Links:
    """Make the table `links(node, person, circle, circle_without_ids)`. The last leaves out doubts about numberings."""
    db.execute(f"CREATE VIEW pictured AS FROM {evidence.pictured(evidence.whole_frame_sources(sources, dictionaries))}")
    evidence.store_near_copies(db, "copies")
    persons, circles, links = _Persons(), Groups[str](), Links(unlinkable=_unlinkable(sources, dictionaries))

    def doubt(ties: Iterable[Tie]) -> None:
        for tie in ties:
            circles.join(node for node, _ in tie)

    def prove(queries: Iterable[str]) -> int:
        doubt(ties := list(_ties(db, queries)))
        return sum(persons.join(tie) for tie in ties if len({source for _, source in tie}) > 1)

    links.by_name = prove([evidence.by_name_rules(db, sources, dictionaries)])
    if len({source.name for source in sources}) > 1:
        links.by_id = prove(evidence.by_shared_ids(db, sources))
        links.by_bytes = prove(evidence.by_identical_crop(db)) + prove(evidence.by_earlier_merge(db, sources))
        doubt(_ties(db, evidence.by_shared_ids(db, sources, evidence.LOOSE_ID)))
        doubt(_ties(db, evidence.by_one_file(db, sources)))
    doubt(_ties(db, evidence.by_one_image(db, sources)))
    doubt(_ties(db, [evidence.BY_LOOSE_ID]))
    without_ids = deepcopy(circles)
    for tie in _doubtful_ids(db, sources, dictionaries):
        links.doubtful_ids += len({circles.root(node) for node, _ in tie}) > 1
        doubt([tie])
    nodes = sorted(circles.parents)
    columns = [nodes, persons.names(nodes), *(list(map(groups.root, nodes)) for groups in (circles, without_ids))]
    names = ["node", "person", "circle", "circle_without_ids"]
    store(db, "links", pa.table([pa.array(column, pa.string()) for column in columns], names))
    links.refused = len(persons.refused)
    links.refused_examples = [list(nodes[:6]) for nodes in list(persons.refused)[:EXAMPLES]]
    _count_images(db, links)
    return links
