"""Reviewing suspects: each with its pictures and sentences, and each decision kept in the corrections file."""

import csv
import io
import threading
from functools import cached_property
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from pydantic import BaseModel

from harmonize import pages
from harmonize.cells import as_text
from harmonize.disk import write_whole
from harmonize.jobs.correcting import NO_VALUE, checked_value, read_corrections
from harmonize.quality.person_view import person_view
from harmonize.quality.suspects import Suspect, suspects
from harmonize.sources.named_columns import read_rows
from harmonize.tables.dataset import Dataset

COLUMNS, MOST_SUSPECTS = ("person_id", "image", "attribute", "value"), 1000


class Decision(BaseModel):
    person_id: str
    attribute: str
    value: str | None  # with none, the earlier decision is taken back


class Review:
    def __init__(self, dataset: Dataset, file: Path) -> None:
        self.dataset, self.file = dataset, file

    @cached_property
    def suspects(self) -> list[Suspect]:
        return suspects(self.dataset).labels[:MOST_SUSPECTS]

    def decided(self) -> dict[tuple[str, str], str]:
        fixes = read_corrections(self.file, self.dataset.scheme) if self.file.exists() else []
        return {(fix.person_id, fix.attribute): fix.value or NO_VALUE for fix in fixes if not fix.image}

    def decide(self, decision: Decision) -> None:
        """Other lines and columns of the file stay."""
        own = {"person_id": as_text(decision.person_id), "image": "", "attribute": decision.attribute}
        rows = [row for _, row in read_rows(self.file, ("attribute", "value"))] if self.file.exists() else []
        kept = [row for row in rows if any(row.get(column, "") != cell for column, cell in own.items())]
        if decision.value is not None:
            kept.append(
                own | {"value": checked_value(decision.attribute, decision.value, self.dataset.scheme) or NO_VALUE}
            )
        writer = csv.DictWriter(
            text := io.StringIO(), list(dict.fromkeys([*COLUMNS, *(c for row in rows for c in row)]))
        )
        writer.writeheader()
        writer.writerows(kept)
        self.file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(self.file.resolve(), text.getvalue().encode())


def add_review(app: FastAPI, review: Review, templates: Path) -> None:
    one_at_a_time = threading.Lock()

    @app.get("/review")
    def page() -> HTMLResponse:
        return HTMLResponse(pages.templates(templates).get_template("review.html").render(review=review))

    @app.get("/suspects")
    def listed() -> list[dict[str, Any]]:
        with one_at_a_time:
            decided = review.decided()
            return [s._asdict() | {"decided": decided.get((s.source_person_id, s.attribute))} for s in review.suspects]

    @app.get("/person")
    def person(person_id: str, attribute: str) -> dict[str, Any]:
        values = [*review.dataset.scheme[attribute].value_set.values, NO_VALUE]
        with review.dataset.sql() as db:
            return person_view(db, review.dataset, person_id, [attribute]) | {"values": values}

    @app.post("/decide")
    def decide(decision: Decision) -> None:
        with one_at_a_time:
            review.decide(decision)
