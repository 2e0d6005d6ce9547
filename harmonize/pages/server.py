"""A local web app: bound to loopback, and deaf to other origins and host names."""

import socket
from collections.abc import Awaitable, Callable

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from starlette.middleware.trustedhost import TrustedHostMiddleware

from harmonize.errors import HarmonizeError

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 32 << 20


def local_app() -> FastAPI:
    app = FastAPI(openapi_url=None)  # its documentation pages load scripts from a CDN

    @app.middleware("http")
    async def guard(request: Request, call_next: Callable[[Request], Awaitable[Response]]) -> Response:
        if request.method not in ("GET", "HEAD"):
            if request.headers.get("origin") != f"http://{request.headers['host']}":
                return JSONResponse({"detail": "only this page may send changes"}, 403)
            if int(request.headers.get("content-length", MAX_REQUEST_BYTES + 1)) > MAX_REQUEST_BYTES:
                return JSONResponse({"detail": f"larger than the limit of {MAX_REQUEST_BYTES >> 20} MiB"}, 413)
        response = await call_next(request)
        response.headers["X-Frame-Options"] = "DENY"
        return response

    @app.exception_handler(HarmonizeError)
    def mistake(_: Request, error: HarmonizeError) -> Response:
        return JSONResponse({"detail": str(error)}, 400)

    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])  # against DNS rebinding
    return app


def serve(app: FastAPI, port: int) -> None:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise HarmonizeError(f"port {port}: {error.strerror}; choose another with --port") from None
    print(f"Open http://{LOOPBACK}:{listener.getsockname()[1]}/ (Ctrl-C stops it)", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
