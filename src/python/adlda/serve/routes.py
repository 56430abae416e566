"""The routes of `adlda-serve`. The library writes the lists and analyses as JSON, as it does for the command."""

import logging
import os
import time
from typing import Annotated

import fastapi
import prometheus_client
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from fastapi.security import HTTPBearer
from prometheus_client.multiprocess import MultiProcessCollector

from adlda import Recommender, _core
from adlda.serve import bodies
from adlda.serve.gate import MAX_BODY_BYTES, Gate
from adlda.serve.settings import INDEX_VARIABLE, KEY_VARIABLE
from adlda.serve.writer import Writer

_CAUSES_SHOWN = 3


async def _explain(_: fastapi.Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        if isinstance(error.body, bytes):
            return JSONResponse({"detail": "the body needs the header `Content-Type: application/json`"}, 422)
        causes = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:_CAUSES_SHOWN])
        return JSONResponse({"detail": "; ".join(causes).encode(errors="replace").decode()}, 422)
    if isinstance(error, _core.DamagedFile | OSError):
        logging.getLogger("uvicorn.error").error("%s", error)
        return JSONResponse({"detail": str(error)}, 503)
    return JSONResponse({"detail": str(error)}, 422)


def _json(text: str) -> Response:
    return Response(text, media_type="application/json")


def _query_routes(index: _core.Index) -> fastapi.APIRouter:
    routes = fastapi.APIRouter()

    @routes.get("/recommend", response_model=bodies.Recommended)
    def recommend_to_user(query: Annotated[bodies.UserQuery, fastapi.Query()]) -> Response:
        """A user without clicks gets what is popular."""
        return _json(index.list_as_json(query.user, "", query.top, None, 0))

    @routes.post("/recommend", response_model=bodies.Recommended)
    def recommend(query: bodies.Query) -> Response:
        """A list for a user's clicks, for a text, or for both."""
        user = "" if query.user is None else str(query.user)
        allow = None if query.allow is None else list(map(str, query.allow))
        return _json(index.list_as_json(user, query.text or "", query.top, allow, query.min_score))

    @routes.post("/analyze", response_model=list[bodies.Analysis])
    def analyze(body: bodies.Texts) -> Response:
        """The topics and the category of each text."""
        return _json(f"[{','.join(_core.analyses_as_json(index.model(), body.texts))}]")

    @routes.get("/metrics", response_class=PlainTextResponse)
    def metrics() -> Response:
        """The requests of all workers and the size of the index, in Prometheus's format."""
        registry, status = prometheus_client.CollectorRegistry(), index.status()
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        counts = (("adlda_posts", status.posts), ("adlda_clicks", status.clicks))
        gauges = "".join(f"# TYPE {name} gauge\n{name} {count}\n" for name, count in counts)
        text = prometheus_client.generate_latest(registry).decode() + gauges
        return Response(text, media_type=prometheus_client.CONTENT_TYPE_LATEST)

    return routes


def _change_routes(index: _core.Index) -> fastapi.APIRouter:
    routes, writer = fastapi.APIRouter(), Writer(index)

    @routes.post("/clicks")
    async def add_clicks(clicks: list[bodies.Click]) -> bodies.Stored:
        """Answers once all are on disk. A click without a time was made now."""
        now = time.time()
        rows = [(str(each.user), str(each.item), int(each.time.timestamp() if each.time else now)) for each in clicks]
        await writer.click(rows)
        return bodies.Stored(stored=len(clicks))

    @routes.put("/posts")
    async def put_posts(posts: list[bodies.Post]) -> bodies.Stored:
        """Answers once all are on disk. Each replaces any post with its id. One without a time never expires."""
        rows = [
            (
                str(each.id),
                each.text,
                int(each.time.timestamp()) if each.time else None,
                "" if each.author is None else str(each.author),
            )
            for each in posts
        ]
        await writer.run(index.add, rows)
        return bodies.Stored(stored=len({row[0] for row in rows}))

    @routes.delete("/posts/{id:path}")
    async def remove_post(post: Annotated[str, fastapi.Path(alias="id", min_length=1)]) -> bodies.Removed:
        """Removes the post with its clicks. It is no error if there is none."""
        return bodies.Removed(removed=await writer.run(index.remove, [post]))

    return routes


def make_app() -> fastapi.FastAPI:
    index, key = Recommender.open(os.environ[INDEX_VARIABLE])._index, os.environ.get(KEY_VARIABLE, "")
    app = fastapi.FastAPI(
        title="adlda",
        version=_core.version,
        description=f"A body may have up to {MAX_BODY_BYTES >> 20} MiB.",
        docs_url=None,  # These pages load their scripts from another site.
        redoc_url=None,
        responses={code: {"model": bodies.Problem} for code in (400, 401, 403, 404, 413, 422, 503)},
        exception_handlers=dict.fromkeys((RequestValidationError, ValueError, OSError), _explain),
    )
    app.add_middleware(Gate, key=key)
    # The gate checks the key before a body is read. This only puts it into the description.
    described = [fastapi.Depends(HTTPBearer(auto_error=False))] if key else []
    app.include_router(_query_routes(index), dependencies=described)
    app.include_router(_change_routes(index), dependencies=described)

    @app.get("/healthz")
    def health() -> bodies.Health:
        status = index.status()
        return bodies.Health(posts=status.posts, clicks=status.clicks, model=status.model)

    return app
