"""Oxigraph stores on disk. Each is built aside and then renamed, so no reader ever meets a writer."""

import io
import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pyoxigraph as ox

from holdgraph.query.export import LineStream
from holdgraph.runtime.cache_files import aside
from holdgraph.runtime.sharing import make_folder, share

_MANIFEST = "manifest.json"


def _sizes(store: Path) -> dict[str, int]:
    return {file.name: file.stat().st_size for file in store.iterdir() if not file.name.startswith(("LOG", _MANIFEST))}


def contents_of(store: Path) -> dict[str, list[str]] | None:
    """What its builder said that it holds; None unless it is whole."""
    try:
        sizes, contents = json.loads((store / _MANIFEST).read_bytes())
        return dict(contents) if sizes == _sizes(store) else None
    except (OSError, ValueError, TypeError):
        return None


@contextmanager
def building(store: Path, contents: dict[str, list[str]], base: Path | None = None) -> Iterator[list[ox.Store]]:
    """Yields the open store in a list, so that no reference outlives the block and keeps its files open."""
    place = aside(store)
    make_folder(place.parent)
    try:
        if base:
            ox.Store.read_only(str(base)).backup(place)
        opened = [ox.Store(place)]
        yield opened
        opened.pop().flush()
        (place / _MANIFEST).write_text(json.dumps([_sizes(place), contents]), encoding="utf-8")
        share(place)
        if contents_of(store) is None:  # otherwise another reader has just built the same
            shutil.rmtree(store, ignore_errors=True)
            try:
                place.rename(store)
            except OSError:
                if contents_of(store) is None:
                    raise
    finally:
        shutil.rmtree(place, ignore_errors=True)


def drop(folder: Path) -> None:
    """Raises if any of it stays, so that the index is built elsewhere."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        shutil.rmtree(folder)


def load(store: ox.Store, lines: Iterable[str]) -> None:
    # The text is our own, so the parser need not check each IRI.
    store.bulk_load(io.BufferedReader(LineStream(lines)), ox.RdfFormat.N_QUADS, lenient=True)
