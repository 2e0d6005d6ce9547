"""Hits as a contact sheet: a file that stands alone, or a local page to search from."""

import threading
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, HTMLResponse
from PIL import Image, ImageDraw, ImageOps

from harmonize import pages
from harmonize.crops import BROKEN, cut
from harmonize.pages.server import local_app
from retrieval.data import images
from retrieval.model.detection import frames_of
from retrieval.search.searching import Hit, Query, Searcher

TEMPLATES = Path(__file__).parent / "templates"
THUMBNAIL, SCENE = (200, 280), (498, 280)
MOST_HITS = 200


def _picture(hit: Hit) -> str | None:
    """A crop; or a frame with the box drawn, beside the person's crop."""
    try:
        frame, _ = next(frames_of(Path(hit.file), 1, hit.seconds or 0))
        if hit.box is None:
            return pages.inline_image(frame, THUMBNAIL)
        person, scene = (
            ImageOps.contain(image, size) for image, size in ((cut(frame, hit.box), THUMBNAIL), (frame, SCENE))
        )
    except (*BROKEN, StopIteration):
        return None
    left, top, width, height = (value * scene.width / frame.width for value in hit.box)
    ImageDraw.Draw(scene).rectangle((left, top, left + width, top + height), outline="#19e66b", width=3)
    both = Image.new("RGB", (person.width + 6 + scene.width, max(person.height, scene.height)), "white")
    both.paste(person)
    both.paste(scene, (person.width + 6, 0))
    return pages.inline_image(both, both.size)


def contact_sheet(query: Query, hits: list[Hit], template: str = "sheet.html") -> str:
    shown: dict[str, Any] = {"query": query, "photo": query.crop and pages.inline_image(query.crop, THUMBNAIL)}
    return (
        pages.templates(TEMPLATES)
        .get_template(template)
        .render(hits=[(hit, _picture(hit), Path(hit.file).name) for hit in hits], **shown)
    )


def search_app(searcher: Searcher) -> FastAPI:
    app, one_at_a_time = local_app(TEMPLATES), threading.Lock()
    for branch in searcher.run.model.branches.values():  # now, so that the first search is quick
        branch.encoders.load()

    @app.get("/")
    def home() -> HTMLResponse:
        model = searcher.run.model
        page = pages.templates(TEMPLATES).get_template("search.html")
        return HTMLResponse(
            page.render(
                size=len(searcher.index), scheme=model.scheme.plain(), can_rerank=model.reranker("gna") is not None
            )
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
