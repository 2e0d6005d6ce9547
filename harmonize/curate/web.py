"""The curation page's server side."""

import random
import threading
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI
from fastapi.responses import FileResponse, HTMLResponse
from pydantic import BaseModel, Field

from harmonize import pages
from harmonize.api import extract
from harmonize.curate.gold import GoldRow
from harmonize.curate.overlay import Entry
from harmonize.curate.session import Session
from harmonize.errors import HarmonizeError
from harmonize.pages.marking import pieces
from harmonize.pages.server import local_app
from harmonize.scheme.dictionaries import Dictionaries

TEMPLATES = Path(__file__).parent / "templates"


class Typed(BaseModel):
    text: str
    labels: dict[str, str] = {}


class Proposed(BaseModel):
    path: str  # such as synonyms.colour.red
    word: Annotated[str, Field(min_length=1, max_length=200)]

    @property
    def entry(self) -> Entry:
        path = tuple(self.path.strip().split("."))
        if len(path) not in {"synonyms": (3,), "things": (3, 5), "cues": (2,), "spellings": (2,)}.get(path[0], ()):
            raise HarmonizeError(f"'{self.path}' names no list of words; choose one such as synonyms.colour.red")
        return Entry(path, self.word.strip())


def _lists(dictionaries: Dictionaries) -> list[str]:
    return sorted(
        {".".join(listing.path) for term in dictionaries.vocabulary.terms.values() for listing in term.listings}
    )


def curation_app(session: Session) -> FastAPI:
    app, one_at_a_time = local_app(), threading.Lock()

    @app.get("/")
    def home() -> HTMLResponse:
        page = pages.templates(TEMPLATES).get_template("curate.html")
        return HTMLResponse(
            page.render(
                session=session, lists=_lists(session.dictionaries), attributes=list(session.dictionaries.scheme)
            )
        )

    @app.get("/curate.js")
    def script() -> FileResponse:
        return FileResponse(TEMPLATES / "curate.js")

    @app.get("/suggestions")
    def suggestions() -> list[dict[str, Any]]:
        with one_at_a_time:
            return [suggestion.plain() for suggestion in session.suggestions()]

    @app.get("/sample")
    def sample() -> str:
        return random.choice(session.corpus.texts).strip()

    @app.post("/explain")
    def explain(typed: Typed) -> dict[str, Any]:
        with one_at_a_time:
            claims = extract(typed.text, session.dictionaries).claims
        marked = pieces(typed.text, ((c.start, c.end, c.attribute, c.label) for c in claims))
        return {"pieces": [piece._asdict() for piece in marked], "claims": list(map(asdict, claims))}

    @app.post("/preview")
    def preview(proposed: Proposed) -> dict[str, Any]:
        with one_at_a_time:
            return asdict(session.preview(proposed.entry))

    @app.post("/accept")
    def accept(proposed: Proposed) -> None:
        with one_at_a_time:
            session.accept(proposed.entry)

    @app.post("/undo")
    def undo() -> str:
        with one_at_a_time:
            return session.undo().word

    @app.post("/gold")
    def gold(typed: Typed) -> int:
        with one_at_a_time:
            session.add_gold(
                GoldRow(typed.text, {name: label.strip() for name, label in typed.labels.items() if label.strip()})
            )
            return len(session.gold())

    return app
