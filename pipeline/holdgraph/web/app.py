"""Puts the routes together, and turns each failure into a plain page."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.staticfiles import StaticFiles

from holdgraph.model.errors import HoldgraphError, NotFoundError, WorkspaceError
from holdgraph.runtime.cache_files import drop_private_caches
from holdgraph.web import sparql
from holdgraph.web.configuration import Configuration
from holdgraph.web.guard import Guard
from holdgraph.web.jobs import UNEXPECTED, log
from holdgraph.web.pages import (
    ask,
    batch_steps,
    batches,
    capsules,
    counsel,
    decisions,
    hold,
    holds,
    overview,
    preview,
    progress,
    query,
    queue,
    record,
    records,
    runs,
    settings,
    signin,
    source_changes,
    sources,
    upload,
)
from holdgraph.web.rendering import address, own_page, render
from holdgraph.web.visit import NotSignedInError, SentAgainError
from holdgraph.web.wording import plain
from holdgraph.web.workbench import Workbench

ROUTERS = [
    *(page.router for page in (signin, overview, upload, progress, records, record, holds, queue, counsel)),
    *(page.router for page in (batches, batch_steps, ask, query, sparql, runs, sources, capsules, settings)),
    *(page.router for page in (hold, decisions)),
    *(page.router for page in (source_changes, preview)),
]
# What most people need first comes first.
_WARMING = [page.prepare for page in (overview, record, records, holds, queue)]
# Python asks the Windows registry, where a script may be text/plain, and a browser would then refuse to run it.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_TITLES = {403: "That is not allowed", 404: "Nothing is here", 413: "That is too large"}


def create_app(configuration: Configuration) -> FastAPI:
    workbench = Workbench(configuration)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        workbench.caches.watch(workbench.audiences, _WARMING)
        yield
        workbench.close()
        drop_private_caches()

    # FastAPI's own documentation pages would load scripts from the network.
    app = FastAPI(lifespan=lifespan, openapi_url=None, docs_url=None, redoc_url=None, redirect_slashes=False)
    app.state.workbench = workbench
    for router in ROUTERS:
        app.include_router(router)
    style = render("workbench.css")
    app.add_route("/static/workbench.css", lambda _: Response(style, media_type="text/css"))
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    app.add_exception_handler(NotSignedInError, _to_sign_in)
    app.add_exception_handler(SentAgainError, lambda _, error: RedirectResponse(str(error), 303))
    for kind in HoldgraphError, HTTPException, RequestValidationError, Exception:
        app.add_exception_handler(kind, _failure)
    app.add_middleware(Guard, configuration=configuration)
    return app


def _to_sign_in(request: Request, _: Exception) -> Response:
    if "authorization" in request.headers:
        return PlainTextResponse("That token is no user's.\n", 401, {"WWW-Authenticate": 'Bearer realm="Holdgraph"'})
    if request.method != "GET":
        return RedirectResponse(address("/signin", next=_form_page(request), ended="yes"), 303)
    wanted = address(f"{request.url.path}?{request.url.query}")
    if request.headers.get("sec-fetch-site") == "cross-site":
        # A browser keeps our cookie from a link in an e-mail, and sends it once a page of ours asks again.
        return HTMLResponse(render("opening.html", visit=None, finished=None, wanted=own_page(wanted)))
    return RedirectResponse(address("/signin", next=wanted if wanted != "/" else ""), 303)


def _form_page(request: Request) -> str:
    """Where a form was filled in."""
    came_from = urlsplit(request.headers.get("referer", ""))
    ours = request.method == "POST" and came_from.netloc == request.headers.get("host")
    return own_page(address(f"{came_from.path}?{came_from.query}", done="")) if ours else ""


def _failure(request: Request, error: Exception) -> Response:
    headers = None
    match error:
        case HTTPException(status_code=405) if request.method == "GET":
            # Going back leads to a preview's address, which only a form can ask for.
            return RedirectResponse(own_page(request.url.path.rpartition("/")[0]), 303)
        case HTTPException():
            status, headers = error.status_code, error.headers
            message = "No page has that address." if error.detail == "Not Found" else error.detail
        case RequestValidationError():
            status = 400
            message = "\n".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
        case NotFoundError():
            status, message = 404, str(error)
        case HoldgraphError():
            status, message = 500 if isinstance(error, WorkspaceError) else 400, str(error)
        case _:
            log.error("%s %s failed", request.method, request.url.path)
            status, message = 500, UNEXPECTED
    if request.url.path == "/sparql":
        return PlainTextResponse(f"{plain(message)}\n", status, headers)
    title, visit = _TITLES.get(status, "That could not be done"), getattr(request.state, "visit", None)
    page = render("error.html", visit=visit, finished=None, title=title, message=message, back=_form_page(request))
    return HTMLResponse(page, status, headers)
