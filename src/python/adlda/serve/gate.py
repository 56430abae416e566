"""What every request passes before its route: the key, the limit on its size, and the metrics."""

import hmac
import time

from fastapi import HTTPException
from fastapi.responses import JSONResponse
from prometheus_client import Histogram
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adlda.serve.settings import KEY_VARIABLE, is_loopback

MAX_BODY_BYTES = 16 << 20
_TOO_LARGE = f"the body is larger than the limit of {MAX_BODY_BYTES >> 20} MiB; send it in parts"

_SECONDS = Histogram(
    "adlda_request_seconds",
    "The time taken to answer, by route and status.",
    ["route", "status"],
    buckets=(0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10),
)


def _host_name(header: str) -> str:
    return header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]


def _limited(receive: Receive) -> Receive:
    """A body that comes in chunks does not say its length beforehand."""
    size = 0

    async def receive_some() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > MAX_BODY_BYTES:
            raise HTTPException(413, _TOO_LARGE, {"Connection": "close"})
        return message

    return receive_some


class Gate:
    def __init__(self, app: ASGIApp, key: str) -> None:
        self._app, self._key = app, key

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        if scope["path"] == "/healthz":
            return None
        if self._key:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(given.encode("latin-1"), self._key.encode()):
                detail = "the key is missing or wrong; send the header `Authorization: Bearer KEY`"
                return JSONResponse({"detail": detail}, 401, {"WWW-Authenticate": "Bearer"})
        elif "origin" in headers or not is_loopback(_host_name(headers.get("host", "localhost"))):
            # A page in a browser on this machine can reach loopback too, and shows itself by one of these headers.
            return JSONResponse({"detail": f"a request from a web page or for another host needs {KEY_VARIABLE}"}, 403)
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return JSONResponse({"detail": _TOO_LARGE}, 413)
        return None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, status = time.perf_counter(), 500

        async def send_some(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await (self._refusal(scope) or self._app)(scope, _limited(receive), send_some)
        finally:
            route = getattr(scope.get("route"), "name", "none")
            _SECONDS.labels(route, status).observe(time.perf_counter() - start)
