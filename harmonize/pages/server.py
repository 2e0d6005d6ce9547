"""A local web app: bound to loopback, and deaf to other origins and host names."""

import json
import socket
from collections.abc import Awaitable, Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, JSONResponse
from starlette.middleware.trustedhost import TrustedHostMiddleware

from harmonize import __version__
from harmonize.errors import HarmonizeError

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 32 << 20


def local_app(scripts: Path, api: str | None = None) -> FastAPI:
    """It serves the scripts of a folder. FastAPI's documentation pages are off, since they load theirs from a CDN."""
    app = FastAPI(
        docs_url=None,
        redoc_url=None,
        title=api or "harmonize",
        openapi_url=api and "/openapi.json",
        version=__version__,
    )
    files = {file.stem: file for folder in (Path(__file__).parent, scripts) for file in folder.glob("*.js")}

    @app.get("/{name}.js", include_in_schema=False)
    def script(name: str) -> Response:
        return FileResponse(files[name]) if name in files else Response(status_code=404)

    @app.middleware("http")
    async def guard(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        if request.method not in ("GET", "HEAD"):
            origin = request.headers.get("origin")  # a browser always names one; a script that calls an API need not
            if origin != f"http://{request.headers['host']}" and (origin is not None or not api):
                return JSONResponse({"detail": "only this page may send changes"}, 403)
            if "content-length" not in request.headers:
                return JSONResponse({"detail": "send the body with a Content-Length"}, 411)
            if int(request.headers["content-length"]) > MAX_REQUEST_BYTES:
                return JSONResponse({"detail": f"larger than the limit of {MAX_REQUEST_BYTES >> 20} MiB"}, 413)
        response = await call_next(request)
        response.headers["X-Frame-Options"] = "DENY"
        return response

    @app.exception_handler(HarmonizeError)
    def mistake(_: Request, error: HarmonizeError) -> Response:
        return JSONResponse({"detail": str(error)}, 400)

    @app.exception_handler(OSError)
    def failure(_: Request, error: OSError) -> Response:
        return JSONResponse({"detail": f"{error.filename or 'a file'}: {error.strerror or error}"}, 500)

    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])  # against DNS rebinding
    return app


def serve(app: FastAPI, port: int, as_json: bool = False) -> None:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise HarmonizeError(f"port {port}: {error.strerror}; choose another with --port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer waits 40 ms for an acknowledgement
    url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
    print(json.dumps({"url": url}) if as_json else f"Open {url} (Ctrl-C stops it)", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
