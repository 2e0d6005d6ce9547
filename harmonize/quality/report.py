"""`report`: one self-contained page on a dataset. DuckDB does the counting, so the page's size does not grow with the data."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from harmonize import pages
from harmonize.columns import ANY, CONFLICT, EXCLUDED
from harmonize.quality.agreement import confusions
from harmonize.quality.person_view import person_view
from harmonize.tables.dataset import Dataset
from harmonize.tables.sql import Connection

TEMPLATES = Path(__file__).parent / "templates"
MATRIX_ROWS, CONFLICTING_PERSONS, REJECTS, BARS, CONFUSED_LABELS = 240, 20, 30, 12, 12
OTHERS = "(all others)"


def _values(db: Connection, dataset: Dataset) -> tuple[dict[str, Counter[str]], dict[str, Counter[str]]]:
    """For each attribute: the rows with each label, and the rows of each source that have one."""
    labels, covered = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    for name in dataset.scheme:
        query = (
            f'SELECT source, "{name}{ANY}", count(*) FROM attributes WHERE "{name}{ANY}" != 0 GROUP BY ALL ORDER BY ALL'
        )
        for source, mask, rows in db.sql(query).fetchall():
            labels[name][dataset.scheme.label(name, mask)] += rows
            covered[name][source] += rows
    return labels, covered


def _matrix(db: Connection, dataset: Dataset, sizes: dict[str, int]) -> list[tuple[str, str]]:
    """For each source, an SVG path with a column for each of a spread of its rows."""
    pictures, known = [], ", ".join(f'"{name}{ANY}" != 0' for name in dataset.scheme)
    for source, size in sizes.items():
        query = f"SELECT {known} FROM attributes WHERE source = ? AND hash(file_index, file_row_number) % ? = 0 LIMIT {MATRIX_ROWS}"
        rows = db.execute(query, [source, max(size // MATRIX_ROWS, 1)]).fetchall()
        width = MATRIX_ROWS / max(len(rows), 1)
        cells = (
            f"M{x * width:.1f} {y}.5h{width:.1f}"
            for x, row in enumerate(rows)
            for y, is_known in enumerate(row)
            if is_known
        )
        pictures.append((source, "".join(cells)))
    return pictures


def _confusion_tables(db: Connection, dataset: Dataset) -> list[dict[str, Any]]:
    tables = []
    for (source, reference, name), counts in confusions(db, dataset.sources, dataset.scheme).items():
        cells = {
            (dataset.scheme.label(name, ours), dataset.scheme.label(name, theirs)): n
            for (ours, theirs), n in counts.items()
            if ours
        }
        if source < reference and cells:
            totals = [sum((Counter({pair[side]: n}) for pair, n in cells.items()), Counter[str]()) for side in (0, 1)]
            rows, columns = (sorted(label for label, _ in total.most_common(CONFUSED_LABELS)) for total in totals)
            shown, agreeing = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
            for (row, column), n in cells.items():
                place = row if row in rows else OTHERS, column if column in columns else OTHERS
                shown[place] += n
                agreeing[place] += n * bool(dataset.scheme.bits(name, row) & dataset.scheme.bits(name, column))
            rows, columns = (
                own + [OTHERS] * (len(total) > len(own)) for own, total in zip((rows, columns), totals, strict=True)
            )
            tables.append({"pair": f"{source} (rows) and {reference} (columns)", "name": name, "rows": rows, "columns": columns,
                           "cells": shown, "agreeing": agreeing, "persons": shown.total(), "most": max(shown.values())})  # fmt: skip
    return tables


def _conflicts(db: Connection, dataset: Dataset) -> tuple[int, list[dict[str, Any]]]:
    # Second colours differ between honest witnesses too often to be worth a look.
    names = [name for name, attribute in dataset.scheme.items() if not attribute.second_of]
    total = " + ".join(f'"{name}{CONFLICT}"' for name in names)
    count = db.sql(f"SELECT count(*) FROM persons WHERE {total} > 0").fetchall()[0][0]
    worst = db.sql(
        f"FROM persons WHERE {total} > 0 ORDER BY ({total}) / (annotations + 2) DESC, person_id LIMIT {CONFLICTING_PERSONS}"
    )
    persons = worst.to_arrow_table().to_pylist()
    shown = []
    for person in persons:
        disputed = {
            name: dataset.scheme.label(name, person[name + ANY]) or "a tie" for name in names if person[name + CONFLICT]
        }
        shown.append(
            {"id": person["person_id"], "disputed": disputed}
            | person_view(db, dataset, person["person_id"], list(disputed))
        )
    return count, shown


def _overlaps(db: Connection) -> list[tuple[Any, ...]]:
    return db.sql(f"""
        SELECT a.source, coalesce(a.source_split, 'no split'), coalesce(nullif(p.split, '{EXCLUDED}'), 'a look-alike''s split'),
               count(DISTINCT a.person_id), count(*)
        FROM attributes a LEFT JOIN persons p USING (person_id) WHERE a.split = '{EXCLUDED}' GROUP BY ALL ORDER BY ALL""").fetchall()


def render(dataset: Dataset) -> str:
    manifest = dataset.manifest
    sizes = {name: sum(splits.rows.values()) for name, splits in manifest.splits.items()}
    with dataset.sql() as db:
        labels, covered = _values(db, dataset)
        conflicting, conflicts = _conflicts(db, dataset)
        facts = {
            "matrix": _matrix(db, dataset, sizes),
            "confusions": _confusion_tables(db, dataset),
            "overlaps": _overlaps(db),
            "reasons": db.sql(
                f"SELECT source, reason, count(*) FROM rejected GROUP BY ALL ORDER BY 3 DESC, 1, 2 LIMIT {REJECTS}"
            ).fetchall(),
            "rejects": db.sql(f'SELECT place, reason, left("row", 300) FROM rejected LIMIT {REJECTS}').fetchall(),
        }
    return pages.templates(TEMPLATES).get_template("report.html").render(
        name=dataset.name, manifest=manifest, sizes=sizes, labels=labels, covered=covered, conflicting=conflicting, conflicts=conflicts,
        bars=BARS, matrix_rows=MATRIX_ROWS, **facts,
    )  # fmt: skip
