"""Hits as a contact sheet: a file that stands alone, or a local page to search from."""

import threading
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, HTMLResponse

from harmonize import pages
from harmonize.pages.server import local_app
from retrieval import images
from retrieval.search.searching import Hit, Query, Searcher

TEMPLATES = Path(__file__).parent / "templates"
THUMBNAIL = (200, 280)
MOST_HITS = 200


def _picture(hit: Hit) -> str | None:
    try:
        return pages.inline_image(images.open_image(Path(hit.file)), THUMBNAIL)
    except images.BROKEN:
        return None


def contact_sheet(query: Query, hits: list[Hit], template: str = "sheet.html") -> str:
    shown: dict[str, Any] = {"query": query, "photo": query.image and pages.inline_image(query.image, THUMBNAIL)}
    return (
        pages.templates(TEMPLATES)
        .get_template(template)
        .render(hits=[(hit, _picture(hit), Path(hit.file).name) for hit in hits], **shown)
    )


def search_app(searcher: Searcher) -> FastAPI:
    app, one_at_a_time = local_app(), threading.Lock()

    @app.get("/")
    def home() -> HTMLResponse:
        model = searcher.run.model
        page = pages.templates(TEMPLATES).get_template("search.html")
        return HTMLResponse(
            page.render(size=len(searcher.index), scheme=model.scheme.plain(), can_rerank=model.gna is not None)
        )

    @app.get("/search.js")
    def script() -> FileResponse:
        return FileResponse(TEMPLATES / "search.js")

    @app.post("/search")
    async def search(
        request: Request, text: str = "", attributes: str = "", top: int = 24, rerank: bool = False
    ) -> HTMLResponse:
        photo = await request.body()

        def answer() -> str:
            query = Query(text, attributes, images.open_query_image(photo) if photo else None)
            with one_at_a_time:
                return contact_sheet(query, searcher.search(query, min(max(top, 1), MOST_HITS), rerank), "hits.html")

        return HTMLResponse(await run_in_threadpool(answer))

    return app
