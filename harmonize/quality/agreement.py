"""How far sources agree about the persons whom they share."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from harmonize.columns import ANY
from harmonize.scheme.values import Scheme
from harmonize.tables.fusion import fuse
from harmonize.tables.manifest import Agreement
from harmonize.tables.sql import Connection

REFERENCES = 4  # for each source, so that many sources do not make a comparison of every pair
CARRIED = "NOT starts_with(annotation_id, source || ':')"  # a label that was copied to another source's image
# (source, reference, attribute) -> (the source's set, the reference's set) -> persons
Confusions = dict[tuple[str, str, str], Counter[tuple[int, int]]]


def confusions(db: Connection, sources: Sequence[str], scheme: Scheme) -> Confusions:
    """Fuse each shared person within each source, then compare. A source's text and labels count apart."""
    voices = db.sql(f"SELECT DISTINCT source, origin FROM attributes WHERE NOT {CARRIED}").fetchall()
    if len(voices) < 2:
        return {}
    voice = "source" if len(voices) == len({source for source, _ in voices}) else "source || ' (' || origin || ')'"
    db.execute(f"""
        CREATE OR REPLACE TEMP VIEW shared AS FROM attributes WHERE NOT {CARRIED} AND person_id IN (
            SELECT person_id FROM attributes GROUP BY person_id HAVING min({voice}) < max({voice}))""")
    sets = ", ".join(f'"{name}{ANY}"' for name in scheme)
    db.execute(f"CREATE OR REPLACE TABLE voices AS SELECT '' AS person, '' AS voice, {sets} FROM attributes LIMIT 0")
    with db.cursor() as writer:
        for table in fuse(db, "shared", f"person_id || chr(1) || {voice}", sources, scheme):
            writer.register("fused", table)
            writer.execute(
                f"INSERT INTO voices SELECT split_part(person_id, chr(1), 1), split_part(person_id, chr(1), -1), {sets} FROM fused"
            )
    db.execute(f"""
        CREATE OR REPLACE TABLE compared AS
        WITH sized AS (SELECT person, voice, count(*) OVER (PARTITION BY voice) AS persons FROM voices),
        largest AS (FROM sized QUALIFY row_number() OVER (PARTITION BY person ORDER BY persons DESC, voice) <= {REFERENCES + 1})
        SELECT a.voice AS source, b.voice AS reference FROM sized a JOIN largest b USING (person) WHERE a.voice != b.voice
        GROUP BY a.voice, b.voice QUALIFY row_number() OVER (PARTITION BY a.voice ORDER BY count(*) DESC, b.voice) <= {REFERENCES}""")
    names = list(scheme)
    ours, theirs = (", ".join(f'{side}."{name}{ANY}"' for name in names) for side in "ab")
    counts = db.sql(f"""
        SELECT *, count(*) FROM (
            SELECT a.voice AS source, b.voice AS reference, unnest(range({len(names)})) AS number,
                   unnest([{ours}]) AS ours, unnest([{theirs}]) AS theirs
            FROM compared c JOIN voices a ON a.voice = c.source JOIN voices b ON b.voice = c.reference AND b.person = a.person)
        WHERE theirs != 0 GROUP BY ALL ORDER BY ALL""")
    found: Confusions = defaultdict(Counter)
    for source, reference, number, said, labelled, persons in counts.fetchall():
        found[source, reference, names[number]][said, labelled] = persons
    return dict(found)


def summarise(found: Confusions) -> list[Agreement]:
    return [
        Agreement(
            source=source,
            reference=reference,
            attribute=attribute,
            persons=counts.total(),
            answered=sum(n for (ours, _), n in counts.items() if ours),
            agree=sum(n for (ours, theirs), n in counts.items() if ours and not ours & ~theirs),
            contradict=sum(n for (ours, theirs), n in counts.items() if ours and not ours & theirs),
        )
        for (source, reference, attribute), counts in found.items()
    ]
