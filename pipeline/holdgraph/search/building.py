"""Writes one reader's passage index, from nothing but what that reader's view shows."""

import json
import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from importlib.resources import files
from itertools import groupby, repeat
from pathlib import Path
from typing import NamedTuple

from holdgraph.access.texts import Document
from holdgraph.access.view import ReaderView
from holdgraph.ledger.entries import SourceVersion
from holdgraph.model.digest import digest
from holdgraph.runtime.databases import database_uri
from holdgraph.search.holds import stated_holds
from holdgraph.search.passages import Found, documents, passages_of
from holdgraph.search.synonyms import Synonyms, group, known_synonyms
from holdgraph.search.wording import lexicon, plain, stated_aliases

# Raise it when the same ledger would give another index, so that older ones are built again.
INDEX_VERSION = 4
_LARGE = 200_000  # characters
_WORTH_TELLING = 2_000_000
_WORDS, _AFTER = "body, context, about, marks", "FROM passage WHERE id > ?"


class _Source(NamedTuple):
    fingerprint: str
    versions: list[Document]  # newest first

    @property
    def characters(self) -> int:
        return sum(each.version.extraction.text_length for each in self.versions)


class Builder:
    def __init__(self, view: ReaderView) -> None:
        self._view = view
        self._holds = list(stated_holds(view))
        self._synonyms = list(known_synonyms(view))
        self._notices: dict[str, list[str]] = defaultdict(list)
        self._letters: dict[str, list[str]] = defaultdict(list)
        for hold in self._holds:
            for seq, _ in hold.statements:
                if view.sources[seq].extraction.reader == "notice":
                    self._notices[view.sources.source_key(seq)].append(hold.facts.id)
            if hold.letter:
                self._letters[hold.letter.sha256].append(hold.facts.id)
        sources = (self._source([*versions]) for _, versions in groupby(documents(view), lambda it: it.latest.seq))
        # Passages are numbered in order, so all after a changed source is written again. The large ones go first.
        self._sources = sorted(sources, key=lambda each: each.characters < _LARGE)
        self._count = 0

    def _source(self, versions: list[Document]) -> _Source:
        described = [
            (version.key, standing, latest.key, self._view.sources.labels_of_version(version), self._holds_of(version))
            for version, standing, latest in versions
        ]
        return _Source(digest(INDEX_VERSION, lexicon(), described), versions)

    def _holds_of(self, version: SourceVersion) -> tuple[list[str], list[str]]:
        """Those that it is the notice of, and those that it releases."""
        return self._notices[self._view.sources.source_key(version.seq)], self._letters[version.sha256]

    def fingerprint(self) -> str:
        """Changes only with what the reader can see, so that not even a rebuild tells of anything else."""
        sources, holds = [each.fingerprint for each in self._sources], [hold.facts for hold in self._holds]
        return digest(INDEX_VERSION, lexicon(), sources, holds, self._synonyms)

    def write(self, path: Path, earlier: Path | None, tell: Callable[[str], None]) -> None:
        """Starts from a copy of the reader's earlier index, if that is of any use."""
        if earlier:
            with suppress(FileNotFoundError, PermissionError, sqlite3.DatabaseError):
                if kept := self._unchanged_sources(earlier):
                    shutil.copyfile(earlier, path)
                    return self._write(path, kept, tell)
        path.write_bytes(b"")
        return self._write(path, 0, tell)

    def _unchanged_sources(self, earlier: Path) -> int:
        with closing(sqlite3.connect(database_uri(earlier, "mode=ro&immutable=1"), uri=True)) as db:
            stored = db.execute("SELECT fingerprint FROM document WHERE id = latest ORDER BY id").fetchall()
        same = [(source.fingerprint,) == row for source, row in zip(self._sources, stored, strict=False)]
        return [*same, False].index(False)

    def _write(self, path: Path, kept: int, tell: Callable[[str], None]) -> None:
        if sum(each.characters for each in self._sources[kept:]) > _WORTH_TELLING:
            tell("Bringing the passage index up to date")
        number = sum(len(each.versions) for each in self._sources[:kept])
        with closing(sqlite3.connect(path)) as self._db:
            self._db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            if kept:
                self._drop_after(number)
            else:
                self._db.executescript(files(__package__).joinpath("schema.sql").read_text(encoding="utf-8"))
            self._count = last_kept = self._db.execute("SELECT coalesce(max(id), 0) FROM passage").fetchone()[0]
            self._write_synonyms(self._synonyms, range(-len(self._synonyms), 0))
            for source in self._sources[kept:]:
                self._write_source(source, number + 1)
                number += len(source.versions)
            rows = [(plain(hold.facts.id), json.dumps(hold.facts)) for hold in self._holds]
            self._db.executemany("INSERT INTO hold VALUES (?, ?)", rows)
            self._db.execute(f"INSERT INTO search (rowid, {_WORDS}) SELECT id, {_WORDS} {_AFTER}", (last_kept,))
            if not kept:
                self._db.execute("INSERT INTO search (search) VALUES ('optimize')")
            self._db.commit()

    def _drop_after(self, document: int) -> None:
        last = self._db.execute("SELECT max(last) FROM document WHERE id <= ?", (document,)).fetchone()
        self._db.execute(f"INSERT INTO search (search, rowid, {_WORDS}) SELECT 'delete', id, {_WORDS} {_AFTER}", last)
        self._db.execute(f"DELETE {_AFTER}", last)
        self._db.execute("DELETE FROM subject WHERE passage > ?", last)
        self._db.execute("DELETE FROM synonym WHERE rowid < 0 OR passage > ?", last)
        self._db.execute("DELETE FROM document WHERE id > ?", (document,))
        self._db.execute("DELETE FROM hold")

    def _write_synonyms(self, synonyms: Iterable[Synonyms], numbers: Iterable[int | None]) -> None:
        self._db.executemany(
            "INSERT INTO synonym (rowid, phrase, words, relation, others, passage) VALUES (?, ?, ?, ?, ?, ?)",
            [
                (number, phrase, len(phrase.split()), how, json.dumps(others), at)
                for number, (phrase, how, others, at) in zip(numbers, synonyms, strict=False)
            ],
        )

    def _write_source(self, source: _Source, latest: int) -> None:
        quoted: set[str] = set()
        for number, document in enumerate(source.versions, latest):
            version, first = document.version, self._count + 1
            of_notice, released = self._holds_of(version)
            found = list(passages_of(self._view, version, [*of_notice, *released]))
            # What a later version repeats word for word is cited from there.
            for passage in (each for each in found if each.quote not in quoted):
                self._write_passage(number, document, passage, of_notice, released)
            quoted.update(each.quote for each in found)
            described = version.name, version.sha256, document.state, json.dumps(version.extraction.text_chunks)
            self._db.execute(
                "INSERT INTO document VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (number, *described, latest, first, self._count, source.fingerprint),
            )

    def _write_passage(
        self, number: int, document: Document, found: Found, of_notice: list[str], released: list[str]
    ) -> None:
        self._count += 1
        place = found.start, found.end, found.line, found.sheet, found.row, found.page, found.prose
        context = f"{found.context} hold release" if released else found.context
        words = plain(found.quote), context, found.about, " ".join(found.marks)
        self._db.execute(
            "INSERT INTO passage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (self._count, number, *place, json.dumps(found.labels), "|".join(found.ids), found.quote, *words),
        )
        subjects = [(str(claim.kind), claim.id) for _, claim in found.claims if claim.kind not in ("stray", "order")]
        if document.version.extraction.reader == "notice":
            subjects = [("notice", name) for name in of_notice]
        subjects += [("release", name) for name in released]
        self._db.executemany(
            "INSERT INTO subject VALUES (?, ?, ?, ?)",
            [(plain(name), kind, name, self._count) for kind, name in subjects],
        )
        for pair in stated_aliases(found.quote):
            self._write_synonyms(group(pair, "alias", self._count), repeat(None))
