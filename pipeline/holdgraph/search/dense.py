"""Dense retrieval, for an office that has installed the `embeddings` extra and turned it on."""

import contextlib
import hashlib
import os
import sqlite3
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from holdgraph.access.folder import Folder
from holdgraph.model.errors import HoldgraphError, InputError, WorkspaceError
from holdgraph.model.settings import read_toml
from holdgraph.runtime.cache_files import in_cache, write_aside
from holdgraph.runtime.sharing import share
from holdgraph.search.index import Index

MODEL = "Xenova/all-MiniLM-L6-v2"
SWITCH = "HOLDGRAPH_EMBEDDINGS"
_DIMENSIONS = 384
_BETWEEN_COMMITS = 500


def switched_on() -> bool | None:
    """What the environment says, if anything."""
    value = os.environ.get(SWITCH, "").strip().lower()
    if value not in ("", "0", "1", "false", "true"):
        raise InputError(f'{SWITCH} is "{value}"; set it to 1 or 0')
    return value in ("1", "true") if value else None


def embeddings_wanted(folder: Folder) -> bool:
    table = read_toml(folder.settings_file).get("ask", {}) if folder.settings_file.exists() else {}
    if (
        not isinstance(table, dict)
        or set(table) - {"embeddings"}
        or not isinstance(table.get("embeddings", True), bool)
    ):
        raise InputError(f"{folder.settings_file}: [ask] takes only `embeddings = true` or `embeddings = false`")
    switch = switched_on()
    return bool(table.get("embeddings")) if switch is None else switch


@cache
def _model() -> Any:
    try:
        from fastembed import TextEmbedding
        from fastembed.common.model_description import ModelSource, PoolingType
    except ImportError:
        raise InputError("embeddings are turned on: install Holdgraph with its `embeddings` extra") from None
    with contextlib.suppress(ValueError):  # it is known already
        TextEmbedding.add_custom_model(MODEL, PoolingType.MEAN, True, ModelSource(hf=MODEL), _DIMENSIONS)
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = os.environ.get("FASTEMBED_CACHE_PATH") or str(caches / "holdgraph" / "models")
    try:
        return TextEmbedding(MODEL, cache_dir=folder, threads=1)
    except Exception as error:
        raise HoldgraphError(f"the embedding model {MODEL} cannot be loaded ({error}); turn embeddings off") from None


def embed(text: str) -> Any:
    """One text at a time: in a batch, a vector's last digits would depend on its neighbours."""
    return next(iter(_model().embed([text]))).astype("float32")


class Similarities:
    def __init__(self, passages: Any, cosines: Any) -> None:
        self._passages, self._cosines = passages, cosines

    def of(self, passage: int) -> float:
        return float(self._cosines[self._passages.searchsorted(passage)])

    def best(self, limit: int) -> list[int]:
        return [int(self._passages[at]) for at in (-self._cosines).argsort(kind="stable")[:limit]]


class Dense:
    """A vector for each passage of one index, in a file beside it. Vectors of unchanged passages are kept."""

    def __init__(self, index: Index, tell: Callable[[str], None]) -> None:
        embed("")  # says what is missing, before numpy can
        import numpy

        self._passages, shape = numpy.fromiter(index.ids(), "int64"), (index.size, _DIMENSIONS)

        def vectors_in(home: Path) -> Path:
            file = home / f"{index.path.stem}.vectors"
            if not os.access(file, os.R_OK) or file.stat().st_size != 4 * shape[0] * shape[1]:
                write_aside(file, lambda path: _write_vectors(index, path, tell))
            return file

        try:
            file = in_cache(index.path.parent, vectors_in)
            self._vectors = numpy.memmap(file, "float32", "r", shape=shape) if index.size else numpy.zeros(shape)
        except OSError as error:
            raise WorkspaceError(f"{index.path.parent}: cannot be written ({error.strerror})") from None

    def similarities(self, text: str) -> Similarities:
        return Similarities(self._passages, self._vectors @ embed(text))


def _write_vectors(index: Index, path: Path, tell: Callable[[str], None]) -> None:
    known = path.with_name(index.path.name.partition("-")[0] + ".embedded")
    try:
        _copy_vectors(index, known, path, tell)
    except sqlite3.DatabaseError:
        known.unlink(missing_ok=True)
        _copy_vectors(index, known, path, tell)


def _copy_vectors(index: Index, known: Path, path: Path, tell: Callable[[str], None]) -> None:
    with contextlib.closing(sqlite3.connect(known, timeout=600)) as db, path.open("wb") as out:
        db.execute("CREATE TABLE IF NOT EXISTS vector (text BLOB PRIMARY KEY, vector BLOB)")
        share(known)
        made = 0
        for number, (context, quote) in enumerate(index.db.execute("SELECT context, quote FROM passage ORDER BY id")):
            text = f"{context}\n{quote}"
            key = hashlib.sha256(f"{MODEL}\n{text}".encode()).digest()
            row = db.execute("SELECT vector FROM vector WHERE text = ?", (key,)).fetchone()
            if row is None:
                row, made = (embed(text).tobytes(),), made + 1
                db.execute("INSERT OR IGNORE INTO vector VALUES (?, ?)", (key, *row))
                if made % _BETWEEN_COMMITS == 0:
                    db.commit()
                    tell(f"Embedding passages: {number:,} of {index.size:,}")
            out.write(row[0])
        db.commit()
