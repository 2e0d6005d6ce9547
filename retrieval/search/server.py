"""`serve`: the JSON API, and the page that runs on it."""

import email
import hashlib
import io
import threading
from collections import OrderedDict
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import fastapi
from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse
from PIL.Image import Image

from harmonize import HarmonizeError, pages
from harmonize.pages.server import local_app
from retrieval.data.images import open_query_image, parse_box
from retrieval.search.pictures import TEMPLATES, THUMBNAIL, picture
from retrieval.search.query import Hit, Query, Understood
from retrieval.search.searching import Searcher

MOST_HITS, PHOTOS_KEPT = 1000, 8
_A_PHOTO = {"requestBody": {"content": {"image/*": {"schema": {"type": "string", "format": "binary"}}}}}


@dataclass
class Asked:
    text: Annotated[str, fastapi.Query(description="A description.")] = ""
    attributes: Annotated[str, fastapi.Query(description="Such as `gender=female torso_color=red|pink`.")] = ""
    like: Annotated[int | None, fastapi.Query(description="The `id` of a hit, to find more like it.")] = None
    photo: Annotated[str, fastapi.Query(description="What `POST /api/photos` gave.")] = ""
    box: Annotated[str, fastapi.Query(description="Where in the photo the person is: LEFT,TOP,WIDTH,HEIGHT.")] = ""
    top: Annotated[int, fastapi.Query(ge=1, le=MOST_HITS)] = 24
    rerank: bool = False
    pool: bool = False
    group: Annotated[bool | None, fastapi.Query(description="One hit for each person. Default: in videos.")] = None


@dataclass
class Answer:
    hits: list[Hit]
    understood: Understood


async def _uploaded(request: Request) -> bytes:
    """The body, or the first file of a form."""
    body, kind = await request.body(), request.headers.get("content-type", "")
    if not kind.startswith("multipart/"):
        return body
    parts = email.message_from_bytes(f"Content-Type: {kind}\n\n".encode() + body).walk()
    return next((bytes(part.get_payload(decode=True)) for part in parts if part.get_filename()), b"")


def _jpeg(image: Image) -> Response:
    image.save(content := io.BytesIO(), "JPEG", quality=90)
    return Response(content.getvalue(), media_type="image/jpeg")


def search_app(searcher: Searcher) -> FastAPI:
    app, one_at_a_time, run = local_app(TEMPLATES, "Person search"), threading.Lock(), searcher.run
    photos = OrderedDict[str, bytes]()
    for branch in run.model.branches.values():  # now, so that the first search is quick
        branch.encoders.load()

    def kept(photo: str) -> bytes:
        if not (content := photos.get(photo)):
            raise HarmonizeError("the server no longer has that photo; add it again")
        return content

    def answer(asked: Asked, content: bytes = b"") -> Answer:
        content = content or (kept(asked.photo) if asked.photo else b"")
        if asked.box and not content:
            raise HarmonizeError("`box` says where in a photo the person is, so it needs a photo")
        image, box = open_query_image(content) if content else None, parse_box(asked.box) if asked.box else None
        query = Query(asked.text, asked.attributes, image, box, asked.like)
        with one_at_a_time:
            hits = searcher.search(query, asked.top, asked.rerank, pool=asked.pool, group=asked.group)
            return Answer(hits, searcher.understand(query))

    @app.get("/", include_in_schema=False)
    def home() -> HTMLResponse:
        return HTMLResponse(pages.templates(TEMPLATES).get_template("search.html").render())

    @app.get("/api/health")
    def health() -> dict[str, Any]:
        """That the model is loaded and the index can be read, and what they hold."""
        with one_at_a_time:
            searcher.follow()
            index, scheme = searcher.index, run.model.scheme
            return {
                "status": "ok",
                "model": run.name,
                "persons": index.persons,
                "frames": index.holds_frames,
                "rerank": run.model.reranker("gna") is not None,
                "attributes": {name: scheme[name].value_set.names(bits) for name, bits in run.searchable.items()},
            }

    @app.get("/api/search")
    def search(asked: Annotated[Asked, Depends()]) -> Answer:
        """Those who fit all of `attributes` come first, and then the scores decide."""
        return answer(asked)

    @app.post("/api/search", openapi_extra=_A_PHOTO)
    async def search_by_photo(asked: Annotated[Asked, Depends()], request: Request) -> Answer:
        """The same, with a JPEG, PNG, BMP or WebP of up to 32 MiB as the body."""
        return await run_in_threadpool(answer, asked, await _uploaded(request))

    @app.post("/api/photos", openapi_extra=_A_PHOTO)
    async def keep_photo(request: Request) -> dict[str, str]:
        """Keep a photo in memory, so that an address can name it. Only the last few are kept."""
        await run_in_threadpool(open_query_image, content := await _uploaded(request))
        photos[name := hashlib.sha256(content).hexdigest()[:24]] = content
        photos.move_to_end(name)
        if len(photos) > PHOTOS_KEPT:
            photos.popitem(last=False)
        return {"photo": name}

    @app.get("/api/photos/{photo}", response_class=Response)
    def kept_photo(photo: str) -> Response:
        return _jpeg(open_query_image(kept(photo)))

    @app.get("/api/hits/{hit}/{view}", response_class=Response)
    def hit_picture(hit: int, view: Literal["person", "frame"]) -> Response:
        """A JPEG of the person, or of their whole frame with the box drawn."""
        if not (image := picture(searcher.index, hit, None if view == "frame" else THUMBNAIL, view == "frame")):
            raise HTTPException(404, "its file has changed or gone; run `retrieve index` again")
        return _jpeg(image)

    return app
