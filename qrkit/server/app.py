"""The routes."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException as StarletteError

from ..engine.worker import TimeLimit
from ..errors import MissingDependency, QrkitError
from ..loops import Loops
from ..pipeline import Pipeline
from ..theory_reader import bundled
from . import messages, service
from .guard import LOOPBACK, Guard, refusal

Reply = TypeVar("Reply")

PAGE = Path(__file__).parent / "page"
THREADS = 8
MOST_WAITING = 64
REQUEST_SECONDS = 30.0
ENGINE_SECONDS = 10.0


class _Workers:
    """Runs blocking work, and says "busy" instead of letting a queue grow."""

    def __init__(self) -> None:
        self.pool = ThreadPoolExecutor(THREADS)
        self._waiting = 0

    async def __call__(self, work: Callable[..., Reply], *arguments: object) -> Reply:
        if self._waiting >= MOST_WAITING:
            raise HTTPException(503, "the server is busy; try again shortly")
        self._waiting += 1
        try:
            return await asyncio.wait_for(asyncio.wrap_future(self.pool.submit(work, *arguments)), REQUEST_SECONDS)
        except TimeoutError:
            raise HTTPException(503, f"the server is busy: no result within {REQUEST_SECONDS:g} seconds") from None
        finally:
            self._waiting -= 1


def _refuse(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])).encode(errors="replace").decode()
        return refusal(422, f"{place}: {problem['msg']}")
    if isinstance(error, StarletteError):
        response = refusal(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
    return refusal(
        424 if isinstance(error, MissingDependency) else 408 if isinstance(error, TimeLimit) else 400, str(error)
    )


def create_app(pipeline: Pipeline, hosts: Collection[str] = LOOPBACK) -> FastAPI:
    run = _Workers()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        pipeline.close()

    refusals: dict[int | str, dict[str, Any]] = {code: {"model": messages.Refusal} for code in ("4XX", 422, 503)}
    # FastAPI's own documentation pages load their scripts from elsewhere.
    app = FastAPI(
        title="qrkit",
        version=metadata.version("qrkit"),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        responses=refusals,
    )
    app.add_middleware(Guard, hosts=hosts)
    for kind in (QrkitError, RequestValidationError, StarletteError):
        app.add_exception_handler(kind, _refuse)
    app.mount("/page", StaticFiles(directory=PAGE))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(PAGE / "index.html")

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/api/theories")
    async def theories() -> list[str]:
        return list(bundled())

    @app.get("/api/theories/{name}")
    async def theory(name: str) -> messages.TheoryReply:
        return service.bundled_text(name)

    @app.post("/api/solve")
    async def solve(request: messages.Solve) -> messages.SolveReply:
        return await run(service.solve, pipeline, request)

    @app.post("/api/whatif")
    async def whatif(request: messages.Push) -> messages.WhatIfReply | messages.LongRunReply:
        return await run(service.push, pipeline, request)

    @app.post("/api/explain")
    async def explain(request: messages.Explain) -> messages.ExplainReply:
        return await run(service.explain, pipeline, request)

    @app.post("/api/check")
    async def check(request: messages.About) -> messages.CheckReply:
        return await run(service.check, pipeline, request)

    @app.post("/api/loops")
    async def loops(request: messages.About) -> Loops:
        return await run(service.loops, request)

    @app.post("/api/convert")
    async def convert(request: messages.Upload) -> messages.TheoryReply:
        return await run(service.convert, request)

    @app.post("/api/draft")
    async def draft(request: messages.DraftFrom) -> messages.TheoryReply:
        return await run(service.draft, pipeline, request)

    return app
