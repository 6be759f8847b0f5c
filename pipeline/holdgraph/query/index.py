"""The SPARQL index of one set of access labels. It holds what queries have read, and is kept up to date by difference.

A store is never changed: the next one starts as a copy by hard links. Deleting any of it loses nothing.
"""

import contextlib
import os
import shutil
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import pyoxigraph as ox

from holdgraph.access.view import ReaderView
from holdgraph.model.digest import digest
from holdgraph.query import stores, vocabulary
from holdgraph.query.dataset import Part, clock_part, current_parts, history_parts, vocabulary_part
from holdgraph.query.pieces import Pieces
from holdgraph.query.reading import Touched

# Raise it when the same ledger gives other triples, so that older indexes are built again.
GRAPH_VERSION = 9
# Past this many changed triples, loading anew what the query reads is quicker than a transaction.
_MOST_CHANGES = 20_000
_MOST_COMPARED = 1_500_000
_IN_USE_SECONDS, _ABANDONED_SECONDS = 120, 6 * 3600

# By part and term, the graph and the piece.
Contents = dict[str, list[str]]


class Index:
    def __init__(self, folder: Path, view: ReaderView, tell: Callable[[str], None] = lambda _: None) -> None:
        audience = digest(view.labels if view.labels is None else sorted(view.labels))[:12]
        self._path = folder / f"{audience}-{digest(vocabulary.our_files(), GRAPH_VERSION)}"
        self._view, self._pieces, self._tell, self._audience = view, Pieces(self._path), tell, audience

    def drop(self) -> None:
        stores.drop(self._path)

    def store_for(self, touched: Touched) -> Path:
        """One that is up to date in all that the query touches."""
        view = self._view
        parts = [*current_parts(view), vocabulary_part(view), clock_part(view)]
        with_history = touched.graphs != frozenset({""})
        parts += history_parts(view) if with_history else ()
        base, loaded = self._latest()
        read = [part for part in parts if touched.reads_graph(part.graph) and touched.reads_any(part.terms)]
        wanted: Contents = {}
        # What the query cannot see may stay out of date. A part that has gone must go.
        there, again = {part.name for part in parts}, {part.name for part in read}
        kept = {
            name: piece
            for name, piece in loaded.items()
            if (part_name := name.partition(" ")[0]) not in again
            and (part_name in there or (piece[0] and not with_history))
        }
        for part in map(self._announced, read):
            for term, piece in self._pieces.of(part).items():
                name = f"{part.name} {term}"
                if touched.reads_term(term.removeprefix("a "), is_class=term.startswith("a ")):
                    wanted[name] = [part.graph, piece]
                elif name in loaded:
                    kept[name] = [part.graph, piece]
        if base and loaded == kept | wanted:
            with contextlib.suppress(OSError):
                os.utime(base)
            return base
        store = (base and self._changed(base, loaded, kept | wanted)) or self._built(wanted)
        self._tidy(store, parts if with_history else [*parts, *history_parts(view)])
        return store

    def _announced(self, part: Part) -> Part:
        def lines() -> Iterable[str]:
            if part.name in ("series", "results") and any(run.summary["records"] > 5000 for run in self._view.all_runs):
                self._tell("Bringing the SPARQL index up to date")
                self._tell = lambda _: None
            return part.lines()

        return part._replace(lines=lines)

    def _latest(self) -> tuple[Path | None, Contents]:
        with contextlib.suppress(OSError):
            for store in sorted(self._path.glob("store-*"), key=lambda each: -each.stat().st_mtime_ns):
                if (contents := stores.contents_of(store)) is not None:
                    return store, contents
        return None, {}

    def _named(self, contents: Contents) -> Path:
        return self._path / f"store-{digest(sorted(contents.items()))}"

    def _built(self, contents: Contents) -> Path:
        with stores.building(self._named(contents), contents) as opened:
            stores.load(opened[0], (text for _, piece in contents.values() for text in self._pieces.text(piece)))
        return self._named(contents)

    def _changed(self, base: Path, before: Contents, after: Contents) -> Path | None:
        """None if too much has changed, or the store cannot be copied."""
        old, new = _by_term(before), _by_term(after)
        removed: list[str] = []
        added: list[str] = []
        whole: list[str] = []
        for term in old.keys() | new.keys():
            gone, come = old.get(term, set()) - new.get(term, set()), new.get(term, set()) - old.get(term, set())
            if not gone:
                whole += come
                continue
            lines: set[str] = set()
            for line in self._pieces.lines(gone):
                lines.add(line)
                if len(lines) > _MOST_COMPARED:
                    return None
            fresh = set(self._pieces.lines(come))
            added += fresh - lines
            if lines := lines - fresh:
                removed += lines.difference(self._pieces.lines(old[term] - gone))  # two parts may say the same
            if len(removed) + len(added) > _MOST_CHANGES:
                return None
        emptied = {graph for graph, _ in before.values()} - {graph for graph, _ in after.values()}
        try:
            with stores.building(self._named(after), after, base) as opened:
                _apply(opened[0], removed, added, emptied)
                if whole:
                    stores.load(opened[0], (text for piece in whole for text in self._pieces.text(piece)))
        except OSError:  # the drive has no hard links, or the files are a colleague's
            return None
        return self._named(after)

    def _tidy(self, store: Path, parts: Sequence[Part]) -> None:
        """Another query may still be about to open what was in use a moment ago."""
        with contextlib.suppress(OSError):
            os.utime(store)
        others = (each for each in self._path.parent.glob(f"{self._audience}-*") if each != self._path)
        older = (each for each in (*self._path.glob("store-*"), *self._path.glob(".*")) if each != store)
        for path in (*others, *older):
            _remove_if_idle(path)
        held = (stores.contents_of(each) or {} for each in self._path.glob("store-*"))
        for path in self._pieces.unused(parts, {piece for each in held for _, piece in each.values()}):
            _remove_if_idle(path)


def _by_term(contents: Contents) -> dict[tuple[str, str], set[str]]:
    found: dict[tuple[str, str], set[str]] = {}
    for name, (graph, piece) in contents.items():
        found.setdefault((graph, name.partition(" ")[2]), set()).add(piece)
    return found


def _apply(store: ox.Store, removed: list[str], added: list[str], emptied: set[str]) -> None:
    for quad in ox.parse("\n".join(removed), ox.RdfFormat.N_QUADS, lenient=True):
        store.remove(quad)
    store.extend(ox.parse("\n".join(added), ox.RdfFormat.N_QUADS, lenient=True))
    for graph in emptied - {""}:
        store.remove_graph(ox.NamedNode(graph[1:-1]))


def _remove_if_idle(path: Path) -> None:
    with contextlib.suppress(OSError):
        if time.time() - path.stat().st_mtime > (_ABANDONED_SECONDS if path.name.startswith(".") else _IN_USE_SECONDS):
            shutil.rmtree(path) if path.is_dir() else path.unlink()
