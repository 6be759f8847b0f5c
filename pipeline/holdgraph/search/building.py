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
from holdgraph.model.digest import canonical, digest
from holdgraph.runtime.databases import database_uri
from holdgraph.search.holds import stated_holds
from holdgraph.search.passages import Found, documents, passages_of
from holdgraph.search.synonyms import Synonyms, group, known_synonyms
from holdgraph.search.wording import lexicon, plain, stated_aliases

# Raise it when the same ledger would give another index, so that older ones are built again.
INDEX_VERSION = 6
_WORTH_TELLING = 2_000_000
_WORDS, _OF_SOURCE = "body, context, about, marks", "FROM passage WHERE id BETWEEN ? AND ?"
# A passage's id begins with its source's number. No source then moves another's passages, so an index that is brought
# up to date has the ids of a new one.
_SOURCE_SHIFT = 32


class _Source(NamedTuple):
    number: int  # the ledger's, of its oldest version
    fingerprint: str
    versions: list[Document]  # newest first

    @property
    def characters(self) -> int:
        return sum(each.version.extraction.text_length for each in self.versions)


def _passage_ids(source: int) -> tuple[int, int]:
    """The least and the greatest that they can be."""
    return source << _SOURCE_SHIFT, ((source + 1) << _SOURCE_SHIFT) - 1


def _stored_sources(path: Path) -> dict[str, int]:
    """Each one's number, by its fingerprint."""
    with closing(sqlite3.connect(database_uri(path, "mode=ro&immutable=1"), uri=True)) as db:
        return dict(db.execute("SELECT fingerprint, source FROM document"))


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
        self._rules = digest(INDEX_VERSION, lexicon())
        sources = (self._source([*versions]) for _, versions in groupby(documents(view), lambda it: it.latest.seq))
        self._sources = sorted(sources, key=lambda each: each.number)
        self._last_id = 0

    def _source(self, versions: list[Document]) -> _Source:
        described = [
            (version.key, standing, latest.key, self._view.sources.labels_of_version(version), self._holds_of(version))
            for version, standing, latest in versions
        ]
        numbers = [each.version.seq for each in versions]
        return _Source(min(numbers), digest(self._rules, numbers, described), versions)

    def _holds_of(self, version: SourceVersion) -> tuple[list[str], list[str]]:
        """Those that it is the notice of, and those that it releases."""
        return self._notices[self._view.sources.source_key(version.seq)], self._letters[version.sha256]

    def fingerprint(self) -> str:
        """Changes only with what the reader can see, so that not even a rebuild tells of anything else."""
        sources, holds = [each.fingerprint for each in self._sources], [hold.facts for hold in self._holds]
        return digest(self._rules, sources, holds, self._synonyms)

    def write(self, path: Path, earlier: Path | None, tell: Callable[[str], None]) -> None:
        """Starts from a copy of the reader's earlier index, if that is of any use."""
        if earlier:
            with suppress(FileNotFoundError, PermissionError, sqlite3.DatabaseError):
                stored = _stored_sources(earlier)
                if any(source.fingerprint in stored for source in self._sources):
                    shutil.copyfile(earlier, path)
                    return self._write(path, stored, tell)
        path.write_bytes(b"")
        return self._write(path, {}, tell)

    def _write(self, path: Path, stored: dict[str, int], tell: Callable[[str], None]) -> None:
        changed = [source for source in self._sources if source.fingerprint not in stored]
        if sum(each.characters for each in changed) > _WORTH_TELLING:
            tell("Bringing the passage index up to date")
        with closing(sqlite3.connect(path)) as self._db:
            self._db.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            if stored:
                present = {source.fingerprint for source in self._sources}
                self._drop([number for fingerprint, number in stored.items() if fingerprint not in present])
            else:
                self._db.executescript(files(__package__).joinpath("schema.sql").read_text(encoding="utf-8"))
            self._write_synonyms(self._synonyms, range(-len(self._synonyms), 0))
            for source in changed:
                self._write_source(source)
            rows = [(plain(hold.facts.id), json.dumps(hold.facts)) for hold in self._holds]
            self._db.executemany("INSERT INTO hold VALUES (?, ?)", rows)
            # FTS5 writes a segment for each statement, so all new passages go in one.
            self._db.execute(
                f"""INSERT INTO search (rowid, {_WORDS}) SELECT passage.id, {_WORDS}
                    FROM json_each(?) AS new CROSS JOIN passage
                    ON passage.id BETWEEN json_extract(new.value, '$[0]') AND json_extract(new.value, '$[1]')""",
                (json.dumps([_passage_ids(source.number) for source in changed]),),
            )
            if not stored:
                self._db.execute("INSERT INTO search (search) VALUES ('optimize')")
            self._db.commit()

    def _drop(self, sources: list[int]) -> None:
        """These sources, and the holds and synonyms that belong to none."""
        ids, numbers = list(map(_passage_ids, sources)), (json.dumps(sources),)
        self._db.executemany(
            f"INSERT INTO search (search, rowid, {_WORDS}) SELECT 'delete', id, {_WORDS} {_OF_SOURCE}", ids
        )
        self._db.executemany(f"DELETE {_OF_SOURCE}", ids)
        dropped = "IN (SELECT value FROM json_each(?))"
        self._db.execute(f"DELETE FROM subject WHERE passage >> {_SOURCE_SHIFT} {dropped}", numbers)
        self._db.execute(f"DELETE FROM synonym WHERE rowid < 0 OR passage >> {_SOURCE_SHIFT} {dropped}", numbers)
        self._db.execute(f"DELETE FROM document WHERE source {dropped}", numbers)
        self._db.execute("DELETE FROM hold")

    def _write_synonyms(self, synonyms: Iterable[Synonyms], numbers: Iterable[int | None]) -> None:
        self._db.executemany(
            "INSERT INTO synonym (rowid, phrase, words, relation, others, passage) VALUES (?, ?, ?, ?, ?, ?)",
            [
                (number, phrase, len(phrase.split()), how, json.dumps(others), at)
                for number, (phrase, how, others, at) in zip(numbers, synonyms, strict=False)
            ],
        )

    def _write_source(self, source: _Source) -> None:
        quoted: set[str] = set()
        self._last_id, latest = _passage_ids(source.number)[0], source.versions[0].version.seq
        for document in source.versions:
            version, first = document.version, self._last_id + 1
            of_notice, released = self._holds_of(version)
            found = list(passages_of(self._view, version, [*of_notice, *released]))
            # What a later version repeats word for word is cited from there.
            for passage in (each for each in found if each.quote not in quoted):
                self._write_passage(document, passage, of_notice, released)
            quoted.update(each.quote for each in found)
            described = version.name, version.sha256, document.state, json.dumps(version.extraction.text_chunks)
            self._db.execute(
                "INSERT INTO document VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (version.seq, *described, latest, first, self._last_id, source.number, source.fingerprint),
            )

    def _write_passage(self, document: Document, found: Found, of_notice: list[str], released: list[str]) -> None:
        self._last_id += 1
        place = found.start, found.end, found.line, found.sheet, found.row, found.page, found.prose
        context = f"{found.context} hold release" if released else found.context
        described = json.dumps(found.labels), "|".join(found.ids), found.quote, canonical(found.columns)
        words = plain(found.quote), context, found.about, " ".join(found.marks)
        self._db.execute(
            "INSERT INTO passage VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (self._last_id, document.version.seq, *place, *described, *words),
        )
        subjects = [(str(claim.kind), claim.id) for _, claim in found.claims if claim.kind not in ("stray", "order")]
        if document.version.extraction.reader == "notice":
            subjects = [("notice", name) for name in of_notice]
        subjects += [("release", name) for name in released]
        self._db.executemany(
            "INSERT INTO subject VALUES (?, ?, ?, ?)",
            [(plain(name), kind, name, self._last_id) for kind, name in subjects],
        )
        for pair in stated_aliases(found.quote):
            self._write_synonyms(group(pair, "alias", self._last_id), repeat(None))
