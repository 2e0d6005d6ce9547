"""The curation page's server side. Every answer is read from the files as they are now."""

import random
import threading
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field

from harmonize import pages
from harmonize.api import extract
from harmonize.curate.choices import choices, name_of
from harmonize.curate.gold import GoldRow
from harmonize.curate.overlay import Entry
from harmonize.curate.review import Review, add_review
from harmonize.curate.session import Session
from harmonize.errors import HarmonizeError
from harmonize.pages.marking import pieces
from harmonize.pages.server import local_app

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


def _named(path: tuple[str, ...]) -> dict[str, str]:
    return {"path": ".".join(path), "name": name_of(path)}


def curation_app(session: Session, review: Review | None = None) -> FastAPI:
    app, one_at_a_time = local_app(TEMPLATES), threading.Lock()
    if review:
        add_review(app, review, TEMPLATES)

    @app.get("/")
    def home() -> HTMLResponse:
        return HTMLResponse(
            pages.templates(TEMPLATES).get_template("curate.html").render(session=session, review=review)
        )

    @app.get("/state")
    def state() -> dict[str, Any]:
        with one_at_a_time:
            return {
                "entries": [{"word": e.word, "file": file, **_named(e.path)} for e, file in session.entries().items()],
                "choices": {group: list(map(_named, own)) for group, own in choices(session.dictionaries).items()},
                "attributes": list(session.dictionaries.scheme),
            }

    @app.get("/suggestions")
    def suggestions() -> list[dict[str, Any]]:
        with one_at_a_time:
            found = session.suggestions()
        guessed = [
            {
                "word": s.word,
                "count": s.changes,
                "example": s.examples[0],
                "proposals": [{"basis": p.basis, **_named(p.entry.path)} for p in s.proposals],
            }
            for s in found.entries
        ]
        return guessed + [
            {"word": w, "count": uses, "example": text, "proposals": []} for w, uses, text in found.unknown
        ]

    @app.get("/sample")
    def sample() -> str:
        return random.choice(session.corpus.texts or [""]).strip()

    @app.post("/explain")
    def explain(typed: Typed) -> dict[str, Any]:
        with one_at_a_time:
            claims, saved = extract(typed.text, session.dictionaries).claims, session.saved_labels(typed.text)
        marked = pieces(typed.text, ((c.start, c.end, c.attribute, c.label) for c in claims))
        return {"pieces": [piece._asdict() for piece in marked], "claims": list(map(asdict, claims)), "saved": saved}

    @app.post("/preview")
    def preview(proposed: Proposed) -> dict[str, Any]:
        with one_at_a_time:
            return asdict(session.preview(proposed.entry))

    @app.post("/accept")
    def accept(proposed: Proposed) -> bool:
        with one_at_a_time:
            return session.accept(proposed.entry)

    @app.post("/remove")
    def remove(proposed: Proposed) -> bool:
        with one_at_a_time:
            return session.remove(proposed.entry)

    @app.post("/undo")
    def undo() -> str:
        with one_at_a_time:
            return session.undo().word

    @app.post("/gold")
    def gold(typed: Typed) -> int:
        """`labels` are the curator's corrections. An empty one says that the text gives no such value."""
        if not typed.text.strip():
            raise HarmonizeError("there is no sentence to save")
        with one_at_a_time:
            saved = session.saved_labels(typed.text)
            labels = extract(typed.text, session.dictionaries).labels if saved is None else saved
            session.add_gold(GoldRow(typed.text, labels | {name: own.strip() for name, own in typed.labels.items()}))
            return len(session.gold())

    return app
