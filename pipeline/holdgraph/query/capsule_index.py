"""An imported capsule as a SPARQL store of its own, whose graphs have the names that the named queries expect."""

from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

from holdgraph.access.folder import Folder
from holdgraph.access.imported import Import, has_imports, own_graphs, shown_imports
from holdgraph.access.view import ReaderView
from holdgraph.model.digest import digest
from holdgraph.query import stores, vocabulary
from holdgraph.query.dataset import in_graph


def only_thing_to_ask(folder: Folder, labels: Iterable[str] | None, tell: Callable[[str], None]) -> Import | None:
    """The newest capsule, if the workspace has no sources of its own."""
    if not has_imports(folder):
        return None
    view = folder.view(labels)
    capsules = [] if view.sources.all() else shown_imports(view)
    if not capsules:
        return None
    others = "; --capsule picks another" if capsules[1:] else ""
    tell(f"This workspace has no sources of its own, so imported capsule {capsules[-1].id} is asked{others}.")
    return capsules[-1]


def capsule_index(index: Path, view: ReaderView, capsule: Import, *, rebuild: bool) -> Path:
    store = index / f"capsule-{digest(capsule.graphs, vocabulary.our_files())}"
    if rebuild:
        stores.drop(store)
    if stores.contents_of(store) is None:
        graphs = (in_graph(lines, name) for name, lines in own_graphs(view, capsule))
        with stores.building(store, {}) as opened:
            stores.load(opened[0], chain(graphs, vocabulary.ntriples(vocabulary.our_files())))
    return store
