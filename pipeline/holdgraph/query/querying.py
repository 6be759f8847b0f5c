"""Runs a user's SPARQL: read-only, with no network, in a process that is killed at the time limit."""

import pickle
import threading
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from holdgraph.access.folder import Folder
from holdgraph.access.imported import GRAPHS, Import, find_import
from holdgraph.check.terms import HG, PREFIXES
from holdgraph.model.errors import QueryError, WorkspaceError
from holdgraph.model.labels import label_set
from holdgraph.model.remedies import Remedy, compose
from holdgraph.query.answers import Answer
from holdgraph.query.capsule_index import capsule_index, only_thing_to_ask
from holdgraph.query.index import Index
from holdgraph.query.reading import named_terms, touched_by
from holdgraph.query.vocabulary import unknown_terms
from holdgraph.runtime.cache_files import in_cache
from holdgraph.runtime.processes import Worker, WorkerLostError
from holdgraph.runtime.sparql import IndexDamagedError, Question, answer
from holdgraph.shacl.sparql import any_form
from holdgraph.shacl.sparql.dialect import respelt
from holdgraph.shacl.sparql.extensions import FUNCTIONS, on_oxigraph_terms
from holdgraph.shacl.sparql.guard import check_syntax, refuse_network
from holdgraph.shacl.sparql.tokens import tokens

TIME_LIMIT = 60.0
MOST_BYTES = 1_000_000_000
# Queries that arrive together wait for one index, and do not each build their own.
_BUILDING = threading.Lock()
_UPDATES = {"INSERT", "DELETE", "LOAD", "CLEAR", "DROP", "CREATE", "ADD", "MOVE", "COPY", "WITH"}


def run_query(
    folder: Folder,
    query: str,
    *,
    labels: Iterable[str] | None = None,
    seconds: float = TIME_LIMIT,
    most_bytes: int = MOST_BYTES,
    default_graphs: Sequence[str] = (),
    named_graphs: Sequence[str] = (),
    capsule: str | None = None,
    tell: Callable[[str], None] = lambda _: None,
) -> Answer:
    check_query(query)
    adapted = any_form.adapted(query, PREFIXES)
    refuse_network(adapted, PREFIXES)
    functions = {name[1:-1]: partial(on_oxigraph_terms, name) for name in FUNCTIONS if name in adapted}
    labels = label_set(labels)
    view = folder.view(labels)
    for note in unknown_terms(named_terms(query), view):
        tell(f"warning: {note}")
    if view.restricted and not {HG.Hold, HG.holdId}.isdisjoint(named_terms(query)):
        tell("note: a hold or record that your labels do not allow is not named, so this may not be all")
    if capsule is not None:
        imported: Import | None = find_import(view, capsule)
    else:
        # Whoever names a graph means the workspace's own dataset, in which each capsule is one.
        names_graphs = default_graphs or named_graphs or GRAPHS in query
        imported = None if names_graphs else only_thing_to_ask(folder, labels, tell)

    def store(home: Path, *, rebuild: bool) -> Path:
        if imported:
            return capsule_index(home, view, imported, rebuild=rebuild)
        index = Index(home, view, tell)
        if rebuild:
            index.drop()
        return index.store_for(touched_by(query, [*default_graphs, *named_graphs]))

    def attempt(*, rebuild: bool) -> Answer:
        with _BUILDING:
            try:
                path = str(in_cache(folder.path / "index", partial(store, rebuild=rebuild))) if folder.exists else None
            except OSError as error:
                raise WorkspaceError(
                    f"{folder.path}: the index cannot be written ({error.strerror or error})"
                ) from None
        return ask(Question(path, adapted, PREFIXES, most_bytes, default_graphs, named_graphs, functions), seconds)

    try:
        return attempt(rebuild=False)
    except IndexDamagedError:
        return attempt(rebuild=True)


def check_query(query: str) -> None:
    query = respelt(query)
    try:
        refuse_network(query, PREFIXES)
        check_syntax(query, PREFIXES)
    except QueryError:
        if _UPDATES.intersection(token.text.upper() for token in tokens(query)):
            raise QueryError(
                "updates are refused: the graph is read-only, and changes only through the ledger"
            ) from None
        raise


def ask(question: Question, seconds: float) -> Answer:
    """Oxigraph has no time limit of its own and ignores Ctrl-C."""
    worker, late = Worker(), threading.Event()

    def stop() -> None:
        late.set()
        worker.kill()

    timer = threading.Timer(seconds, stop)
    timer.daemon = True
    timer.start()
    try:
        worker.send(pickle.dumps(answer))
        return Answer(*worker.call(question))
    except WorkerLostError:
        cause = f"ran past its time limit of {seconds:g} s" if late.is_set() else "ran out of memory"
        raise QueryError(compose(f"the query {cause} and was stopped; ", Remedy("narrow-query"))) from None
    finally:
        timer.cancel()
        worker.close()
