"""One person's pictures and annotations, for a page. However many rows they have, only a few are loaded."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from harmonize import pages
from harmonize.columns import ANY
from harmonize.crops import BROKEN, cut, open_image
from harmonize.pages.marking import pieces
from harmonize.tables.dataset import Dataset
from harmonize.tables.sql import Connection

ANNOTATIONS, PICTURES = 12, 6


def _thumbnail(dataset: Dataset, source: str, image: str, box: Any) -> str | None:
    try:
        file = dataset.image_file(source, image)
        return pages.inline_image(cut(open_image(file), box), (128, 256)) if file else None
    except BROKEN:
        return None


def _shown(db: Connection, attributes: Sequence[str]) -> list[str]:
    """One annotation for each value that any of them gives, so that no deciding one is hidden; then others."""
    deciding = " UNION ".join(
        f'SELECT min(record_id) FROM own WHERE "{name}{ANY}" != 0 GROUP BY source, "{name}{ANY}"' for name in attributes
    )
    records = [record for (record,) in db.sql(deciding).fetchall()]
    says = " OR ".join(f'"{name}{ANY}" != 0' for name in attributes)
    others = db.sql(f"SELECT record_id FROM own WHERE {says} ORDER BY 1 LIMIT {ANNOTATIONS}").fetchall()
    return list(dict.fromkeys([*records, *(record for (record,) in others)]))[: max(ANNOTATIONS, len(records))]


def person_view(db: Connection, dataset: Dataset, person: str, attributes: Sequence[str]) -> dict[str, Any]:
    sets = ", ".join(f'any_value("{name}{ANY}") AS "{name}{ANY}"' for name in attributes)
    db.execute(
        f"""CREATE OR REPLACE TABLE own AS SELECT min(record_id) AS record_id, min(source) AS source, {sets}
            FROM attributes WHERE person_id = ? GROUP BY annotation_id""",
        [person],
    )
    query = "SELECT record_id, source, text, file_index FROM attributes WHERE record_id IN (SELECT unnest(?)) ORDER BY source, 1"
    rows = db.execute(query, [_shown(db, attributes)]).fetchall()
    claims: dict[str, list[Any]] = {record: [] for record, *_ in rows}
    for part in {row[-1] for row in rows}:  # a row's evidence is in the part of its own number
        query = f"""SELECT record_id, start, "end", attribute, label FROM evidence WHERE file_index = {part}
                    AND record_id IN (SELECT unnest(?)) AND attribute IN (SELECT unnest(?))"""
        for record, *claim in db.execute(query, [list(claims), list(attributes)]).fetchall():
            claims[record].append(tuple(claim))
    said = [
        {
            "source": source,
            "pieces": [piece._asdict() for piece in pieces(text, claims[record])] if text else [],
            "labels": [] if text else [f"{name} {label}" for _, _, name, label in claims[record]],
        }
        for record, source, text, _ in rows
    ]
    query = f"""SELECT source, image, box FROM attributes WHERE person_id = ? AND image IS NOT NULL
                ORDER BY text IS NULL, hash(image) LIMIT {8 * PICTURES}"""
    places = {(source, image): box for source, image, box in db.execute(query, [person]).fetchall()}
    pictures = filter(None, (_thumbnail(dataset, *place, box) for place, box in places.items()))
    ((annotations,),) = db.sql("SELECT count(*) FROM own").fetchall()
    return {"said": said, "pictures": list(islice(pictures, PICTURES)), "not_shown": annotations - len(said)}
