"""A question in plain words, answered with cited passages."""

from fastapi import APIRouter
from starlette.responses import Response

from holdgraph.search import DEFAULT_BUDGET
from holdgraph.search.terminal import doubts, hold_words, record_words
from holdgraph.web.visit import Viewer

router = APIRouter()

_LARGEST_BUDGET = 50_000


@router.get("/ask")
def ask(visit: Viewer, q: str = "", budget: int = DEFAULT_BUDGET) -> Response:
    """No model is called from here: opening a page should send no source anywhere, and cost nothing."""
    reply = None
    if q.strip():
        with visit.workspace() as workspace:
            reply = workspace.ask(q, labels=visit.labels, budget=min(budget, _LARGEST_BUDGET))
    return visit.page("ask.html", q=q, reply=reply, doubts=doubts, record_words=record_words, hold_words=hold_words)
