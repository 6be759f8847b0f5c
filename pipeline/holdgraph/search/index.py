"""The passage index: a SQLite file for each set of access labels, built from the ledger and never changed.

A file is built aside and then renamed, so no reader meets a writer, and deleting one loses nothing.
"""

import contextlib
import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from holdgraph.access.folder import Folder
from holdgraph.access.lookups import chunk_reader, latest_input, latest_run
from holdgraph.access.texts import VersionState
from holdgraph.model.digest import digest
from holdgraph.model.errors import WorkspaceError
from holdgraph.model.labels import label_set
from holdgraph.runtime.cache_files import in_cache, write_aside
from holdgraph.runtime.databases import database_uri
from holdgraph.search.building import INDEX_VERSION, Builder
from holdgraph.search.holds import HoldFacts
from holdgraph.search.synonyms import Synonyms
from holdgraph.search.tables import Column
from holdgraph.search.wording import lexicon

EVERYWHERE = range(1 << 62)
_BM25 = "bm25(search, 1.0, 0.7, 0.3, 0.3)"
_ABANDONED_SECONDS = 6 * 3600
_MOST_SUBJECTS = 200
_PASSAGE = """SELECT passage.id, document, start, end, line, sheet, row, page, prose, labels, ids, quote,
              columns, body, context, about, marks, name, sha256, state, latest
              FROM passage JOIN document ON document.id = document
              WHERE passage.id IN (SELECT value FROM json_each(?))"""


class DamagedIndexError(Exception):
    """The index disagrees with the ledger, and must be built again."""


class Passage(NamedTuple):
    id: int
    document: int
    start: int
    end: int
    line: int
    sheet: str | None
    row: int | None
    page: int | None
    prose: bool
    stored_labels: str
    stored_ids: str
    quote: str
    stored_columns: str
    body: str
    context: str
    about: str
    marks: str
    source: str
    sha256: str
    state: VersionState
    latest: int

    @property
    def ids(self) -> list[str]:
        return self.stored_ids.split("|") if self.stored_ids else []

    @property
    def columns(self) -> list[Column]:
        """Empty unless it is a table's row."""
        return [(header, start, end) for header, start, end in json.loads(self.stored_columns)]

    @property
    def labels(self) -> frozenset[str]:
        return label_set(json.loads(self.stored_labels)) or frozenset()


class Subject(NamedTuple):
    kind: str  # a claim's kind, or `notice` or `release` for each passage of a hold's notice or release letter
    name: str
    passage: int


class Index:
    def __init__(self, path: Path, folder: Folder) -> None:
        self.path = path
        self.db = sqlite3.connect(database_uri(path, "mode=ro&immutable=1"), uri=True)
        self.marked = cache(self._marked)
        self._quote = chunk_reader(folder)

    def close(self) -> None:
        self.db.close()

    @cached_property
    def size(self) -> int:
        return int(self.db.execute("SELECT total(last - first + 1) FROM document").fetchone()[0])

    def ids(self) -> Iterator[int]:
        """Of all passages, in order."""
        for first, last in self.db.execute("SELECT first, last FROM document ORDER BY first"):
            yield from range(first, last + 1)

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        wanted = list(dict.fromkeys(ids))
        found = {row[0]: Passage(*row) for row in self.db.execute(_PASSAGE, (json.dumps(wanted),))}
        if len(found) < len(wanted):
            raise DamagedIndexError
        return [found[each] for each in wanted]

    def count(self, expression: str) -> int:
        return int(self.db.execute("SELECT count(*) FROM search WHERE search MATCH ?", (expression,)).fetchone()[0])

    def count_records(self, ids: Iterable[int]) -> int:
        query = "SELECT count(*) FROM passage WHERE id IN (SELECT value FROM json_each(?)) AND instr(marks, 'record')"
        return int(self.db.execute(query, (json.dumps(list(ids)),)).fetchone()[0])

    def has(self, phrase: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM search WHERE search MATCH ? LIMIT 1", (f'"{phrase}"',)).fetchone())

    def best(self, expression: str, limit: int, within: range = EVERYWHERE) -> dict[int, float]:
        """Passages by BM25, the best first."""
        query = f"""SELECT rowid, -{_BM25} AS score FROM search
                   WHERE search MATCH ? AND rowid >= ? AND rowid < ? ORDER BY score DESC, rowid LIMIT ?"""
        return dict(self.db.execute(query, (expression, within.start, within.stop, limit)))

    def _marked(self, marks: str, naming: str, limit: int, within: range = EVERYWHERE) -> list[int]:
        """Passages that match both. The marks do not rank them, since BM25 counts each phrase over the whole index."""
        query = "SELECT rowid FROM search WHERE search MATCH ? AND rowid >= ? AND rowid < ? ORDER BY rowid"
        both = f"{marks} AND {naming}" if naming else marks
        found = [each for (each,) in self.db.execute(query, (both, within.start, within.stop))]
        if len(found) <= limit:
            return found
        query = f"""SELECT rowid FROM search WHERE search MATCH ? AND +rowid IN (SELECT value FROM json_each(?))
                   ORDER BY {_BM25}, rowid LIMIT ?"""
        return [each for (each,) in self.db.execute(query, (naming or marks, json.dumps(found), limit))]

    def document(self, number: int) -> tuple[str, range]:
        """Its name and its passages."""
        name, first, last = self.db.execute("SELECT name, first, last FROM document WHERE id = ?", (number,)).fetchone()
        return name, range(first, last + 1)

    def subjects(self, key: str) -> list[Subject]:
        query = "SELECT kind, name, passage FROM subject WHERE key = ? ORDER BY passage LIMIT ?"
        return [Subject(*row) for row in self.db.execute(query, (key, _MOST_SUBJECTS))]

    def holds(self, key: str) -> list[HoldFacts]:
        query = "SELECT facts FROM hold WHERE key = ? ORDER BY rowid"
        return [HoldFacts(*json.loads(facts)) for (facts,) in self.db.execute(query, (key,))]

    def synonyms(self, phrase: str) -> list[Synonyms]:
        query = """SELECT relation, others, passage FROM synonym WHERE synonym MATCH ? AND words = ?
                   ORDER BY passage, rowid"""
        rows = self.db.execute(query, (f'"{phrase}"', len(phrase.split())))
        return [Synonyms(phrase, relation, json.loads(others), passage) for relation, others, passage in rows]

    def stems(self, prefix: str) -> Iterator[str]:
        query = "SELECT term FROM search_terms WHERE term >= ? AND term < ?"
        return (term for (term,) in self.db.execute(query, (prefix, prefix + "\uffff")))

    def source_text(self, passage: Passage, start: int, end: int) -> str:
        """From the ledger, which checks the text's hash; never from the index."""
        (stored,) = self.db.execute("SELECT chunks FROM document WHERE id = ?", (passage.document,)).fetchone()
        return self._quote(json.loads(stored), start, end)


def open_index(
    folder: Folder, labels: frozenset[str] | None, tell: Callable[[str], None], *, rebuild: bool = False
) -> Index:
    """The index of the ledger as it is now. Its entries are read only for a new source, decision or day."""
    home = folder.path / "index" / "passages"
    try:
        return in_cache(home, lambda place: _index_in(place, folder, labels, tell, rebuild))
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise WorkspaceError(f"{home}: the passage index cannot be written ({cause})") from None


def _index_in(
    home: Path, folder: Folder, labels: frozenset[str] | None, tell: Callable[[str], None], rebuild: bool
) -> Index:
    audience = digest(labels if labels is None else sorted(labels))[:12]
    pointer, mark = home / f"{audience}.json", _ledger_mark(folder)
    earlier = None
    with contextlib.suppress(OSError, ValueError, TypeError, sqlite3.Error):
        marked, name, size = json.loads(pointer.read_bytes())
        if not rebuild and name.startswith(audience) and (home / name).stat().st_size == size:
            earlier = home / name
            if marked == mark:
                return Index(earlier, folder)
    builder = Builder(folder.view(labels))
    path = home / f"{audience}-{builder.fingerprint()}.sqlite"
    if rebuild or not os.access(path, os.R_OK):
        write_aside(path, lambda aside: builder.write(aside, earlier, tell))
    with contextlib.suppress(OSError):  # it only saves time
        write_aside(pointer, lambda aside: aside.write_text(json.dumps([mark, path.name, path.stat().st_size])))
    _sweep(home, audience, path)
    return Index(path, folder)


def _ledger_mark(folder: Folder) -> str:
    """Changes with whatever could change an index. A run does only by its date and its options."""
    overrides = latest_run(folder).get("overrides") or {}
    return digest(
        INDEX_VERSION, lexicon(), latest_input(folder), overrides, present_day(folder), folder.settings().model_dump()
    )


def present_day(folder: Folder) -> str:
    """The day for which the index says whether a hold is in force: that of the latest run."""
    return str(latest_run(folder).get("as_of", date.today()))


def _sweep(home: Path, audience: str, kept: Path) -> None:
    for other in home.iterdir():
        with contextlib.suppress(OSError):
            abandoned = other.name.startswith(".") and time.time() - other.stat().st_mtime > _ABANDONED_SECONDS
            if abandoned or (other.name.startswith(f"{audience}-") and other.stem != kept.stem):
                other.unlink()
