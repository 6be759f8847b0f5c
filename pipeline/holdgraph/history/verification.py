"""Checks every row of every table of the ledger against the hash chain, a block at a time."""

import hashlib
import json
import re
import sqlite3
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

from holdgraph.access.folder import Folder
from holdgraph.history.bindings import Bindings
from holdgraph.history.inspection import FaultKind, LedgerFault, connected, ledger_file, newer_format, stored_format
from holdgraph.ledger import store
from holdgraph.ledger.blocks import BLOCK, ClaimBlock, VerdictBlock
from holdgraph.ledger.connection import obstacle
from holdgraph.ledger.contents import index_row, quote_chunks
from holdgraph.ledger.presence import loss, was_used
from holdgraph.ledger.store import GENESIS, Ledger, entry_hash
from holdgraph.model.errors import InputError, WorkspaceError
from holdgraph.model.verdicts import Verdict

MOST_FAULTS = 1000
_PIECE = 1 << 20
_SCHEMA = "SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_stat%'"
# What reading a body or a block raises when it is not what Holdgraph wrote.
_MALFORMED = AttributeError, IndexError, KeyError, TypeError, ValueError, RecursionError


@dataclass(slots=True)
class Verification:
    """`head` proves that nothing has been changed or cut off only to someone who noted it elsewhere."""

    ok: bool = True
    format: int = 0
    head: str = GENESIS
    entries: int = 0
    blobs: int = 0
    sources: int = 0
    quotes: int = 0
    verdicts: int = 0
    expected_entry: int | None = None  # the entry that has the expected hash
    fault_count: int = 0
    faults: list[LedgerFault] = field(default_factory=list)  # the first thousand


def verify(folder: Folder, *, expect_head: str | None = None) -> Verification:
    """`expect_head` is a head noted earlier, or its beginning: the ledger must still lead through it."""
    expected = None if expect_head is None else expect_head.strip().lower().removeprefix("sha256:")
    if expected is not None and not re.fullmatch("[0-9a-f]{16,64}", expected):
        raise InputError(f'--expect-head "{expect_head}" is not a hash: give 16 to 64 of its hexadecimal digits')
    path, found = ledger_file(folder), Verification()
    if cause := loss(path):
        _note(found, LedgerFault("file", path.name, cause))
        return found
    used = was_used(path)
    try:
        with connected(path) as db:
            db.execute("PRAGMA query_only = ON")
            db.execute("PRAGMA temp_store = MEMORY")  # the disk may be full
            db.execute("BEGIN")  # one snapshot: a writer waits to commit
            found.format = stored_format(db)
            if found.format > store.FORMAT:
                raise newer_format(path, found.format, store.FORMAT)
            if 0 < found.format < store.OLDEST_READABLE:
                raise WorkspaceError(f"{path} has format {found.format}: run `holdgraph migrate` first")
            _Verifier(db, found).run(expected)
            if used and not found.entries:
                _note(found, LedgerFault("file", path.name, "has lost all its entries"))
            if db.outdated:
                return verify(folder, expect_head=expect_head)
    except sqlite3.Error as error:
        if cause := obstacle(error):
            raise WorkspaceError(f"{path} could not be checked: {cause}") from None
        _note(found, LedgerFault("file", path.name, f"cannot be read ({error})"))
    return found


def _note(found: Verification, fault: LedgerFault) -> None:
    found.ok, found.fault_count = False, found.fault_count + 1
    if len(found.faults) < MOST_FAULTS:
        found.faults.append(fault)


class _UnusableBlobError(Exception):
    """It has been reported as missing or damaged, and what depends on it cannot be checked."""


class _Verifier:
    def __init__(self, db: sqlite3.Connection, found: Verification) -> None:
        self._db, self._found = db, found
        self._sizes: dict[object, int | None] = {}  # of each blob's content; None if it is damaged
        self._named: set[object] = set()
        self._claims: dict[int, int] = {}  # how many each source version has
        self._runs: set[int] = set()
        self._indexed_verdicts = 0
        self._extractions: set[str] = set()
        self._all_read = True
        self._expected: str | None = None

    def _fault(self, kind: FaultKind, where: str, what: str) -> None:
        _note(self._found, LedgerFault(kind, where, what))

    def run(self, expected: str | None) -> None:
        self._expected = expected
        parts: list[Callable[[], None]] = [self._file, self._blobs, self._entries, self._leftovers]
        for part in parts:
            try:
                part()
            except sqlite3.Error as error:
                if obstacle(error):
                    raise
                self._all_read = False
                self._fault("file", store.FILE_NAME, f"cannot be read to its end ({error})")
        if expected and GENESIS.startswith(expected):
            self._found.expected_entry = 0
        elif expected and self._found.expected_entry is None:
            self._fault("head", expected, "no entry has this hash: the ledger was cut short, rewritten or replaced")

    def _file(self) -> None:
        if self._found.format < 1:
            self._fault("file", store.FILE_NAME, "has no format number")
        with closing(Ledger(None)) as fresh:
            wanted = {row[:2]: "".join((row[2] or "").split()) for row in fresh.db.execute(_SCHEMA)}
        own = {row[:2]: "".join((row[2] or "").split()) for row in self._db.execute(_SCHEMA)}
        for name in sorted({*wanted, *own}):
            if wanted.get(name) != own.get(name):
                self._fault("file", " ".join(name), "is missing" if name not in own else "is not as Holdgraph makes it")
        for (message,) in self._db.execute("PRAGMA integrity_check(20)"):
            if message != "ok":
                self._fault("file", store.FILE_NAME, message)

    def _blobs(self) -> None:
        for name, data in self._db.execute("SELECT sha256, data FROM blob"):
            self._found.blobs += 1
            content, size = _hashed(data)
            self._sizes[name] = size if content and content == name else None

    def _entries(self) -> None:
        found, last, last_command = self._found, 0, 0
        for seq, command, at, kind, body, own in self._db.execute("SELECT * FROM entry ORDER BY seq"):
            where, texts = f"entry {seq}", all(isinstance(each, str) for each in (at, kind, body, own))
            if seq != last + 1:
                self._fault("entry", where, f"follows entry {last}: entries are missing")
            elif not texts or entry_hash(found.head, seq, command, at, kind, body) != own:
                self._fault("entry", where, "does not have its hash: it, or the hash before it, has been changed")
            elif command not in (seq, last_command):
                self._fault("entry", where, "belongs to no command")
            found.entries, found.head, last, last_command = found.entries + 1, str(own), seq, command
            if self._expected and found.head.startswith(self._expected):
                found.expected_entry = seq
            try:
                self._entry(seq, kind, json.loads(body))
            except _UnusableBlobError:
                continue
            except _MALFORMED:
                self._all_read = False
                self._fault("entry", where, "cannot be read as Holdgraph writes it")

    def _entry(self, seq: int, kind: str, body: dict[str, Any]) -> None:
        match kind:
            case "source":
                self._source(seq, body)
            case "run":
                self._run(body)
            case "decision":
                self._require("blob", f"decision {seq}", *filter(None, [body.get("records")]))
        self._require("blob", f"entry {seq} ({kind})", *body.get("blobs", ()))

    def _require(self, kind: FaultKind, where: str, *names: str) -> bool:
        self._named.update(names)
        unusable = [name for name in dict.fromkeys(names) if self._sizes.get(name) is None]
        for name in unusable:
            self._fault(
                kind, where, f"blob {name[:16]} {'does not have its hash' if name in self._sizes else 'is missing'}"
            )
        return not unusable

    def _content(self, name: str) -> bytes:
        if self._sizes.get(name) is None:
            raise _UnusableBlobError
        return zlib.decompress(self._db.execute("SELECT data FROM blob WHERE sha256 = ?", (name,)).fetchone()[0])

    def _source(self, seq: int, body: dict[str, Any]) -> None:
        read = body["extraction"]
        where, chunks = f"{body['name']} @{body['sha256'][:8]}", read["text_chunks"]
        self._found.sources += 1
        self._claims[seq] = sum(read["counts"].values())
        if self._require("source", where, body["sha256"]) and self._sizes[body["sha256"]] != body["size"]:
            self._fault("source", where, "does not have its recorded size")
        has_text = self._require("text", where, *chunks)
        self._require("blob", where, *read["claim_blocks"])
        # Versions that share an extraction share its text and claims, which need testing only once.
        substance = json.dumps(read, sort_keys=True)
        bindings = None
        if has_text and substance not in self._extractions:
            self._extractions.add(substance)
            length = self._text(where, read)
            chunk = lru_cache(8)(lambda name: self._content(name).decode())
            bindings = Bindings(where, length, partial(quote_chunks, chunk, chunks), read["reader"])
        self._claim_blocks(seq, body["key"], where, read["claim_blocks"], bindings)

    def _text(self, where: str, read: dict[str, Any]) -> int:
        whole, length = hashlib.sha256(), 0
        for chunk in map(self._content, read["text_chunks"]):
            whole.update(chunk)
            length += len(chunk.decode())
        if (whole.hexdigest(), length) != (read["text_sha256"], read["text_length"]):
            self._fault("text", where, "its text does not have the recorded hash and length")
        return length

    def _claim_blocks(self, seq: int, key: str, where: str, names: list[str], bindings: Bindings | None) -> None:
        query = (
            "SELECT position, key, parent FROM claim_index WHERE version = ? AND position BETWEEN ? AND ? ORDER BY 1"
        )
        indexed = 0
        for number, name in enumerate(names):
            claims, first = list(ClaimBlock(self._content(name))), number * BLOCK
            rows = [row for at, claim in enumerate(claims, first) if (row := index_row(claim, key, at))]
            stored = self._db.execute(query, (seq, first, first + BLOCK - 1)).fetchall()
            indexed += len(stored)
            if rows != stored:
                self._fault("index", where, f"claim_index differs from its claims {first} to {first + len(claims) - 1}")
            for fault in bindings.faults(claims) if bindings else ():
                _note(self._found, fault)
        self._found.quotes += bindings.quotes if bindings else 0
        if indexed != self._db.execute("SELECT COUNT(*) FROM claim_index WHERE version = ?", (seq,)).fetchone()[0]:
            self._fault("index", where, "claim_index has rows for claims that it does not have")

    def _run(self, body: dict[str, Any]) -> None:
        where, number, blocks = f"run {body['id']}", body["number"], body["verdict_blocks"]
        self._runs.add(number)
        placed_as = body.get("placed_as", 0)
        self._require("blob", where, body["shapes"], body["holds"], body["other_verdicts"], *blocks)
        for at, name in enumerate(blocks):
            verdicts = list(VerdictBlock(self._content(name)))
            self._found.verdicts += len(verdicts)
            self._indexed_verdicts += 0 if placed_as else len(verdicts)
            positions = {verdict.key: position for position, verdict in enumerate(verdicts, at * BLOCK)}
            query = (
                f"SELECT key, position FROM verdict_index WHERE run = ? AND key IN ({','.join('?' * len(positions))})"
            )
            if dict(self._db.execute(query, (placed_as or number, *positions))) != positions:
                self._fault("index", where, f"verdict_index differs from its verdicts from {at * BLOCK} on")
            for verdict in verdicts:
                if any(not 0 <= position < self._claims.get(seq, 0) for seq, position in _pointers(verdict)):
                    self._fault("pointer", f"{where}, {verdict.key}", "points to a claim that is not there")

    def _leftovers(self) -> None:
        """What belongs to no entry was added by hand, or its entry has been cut off the end."""
        why = "no entry accounts for it, so it was added, or entries were cut off the end"
        for name, size in self._sizes.items():
            if name not in self._named and (self._all_read or size is None):
                self._fault("blob", f"blob {str(name)[:16]}", why)
        for (version,) in self._db.execute("SELECT DISTINCT version FROM claim_index"):
            if version not in self._claims:
                self._fault("index", f"claim_index, version {version}", why)
        counts = Counter(dict(self._db.execute("SELECT run, COUNT(*) FROM verdict_index GROUP BY run").fetchall()))
        for run in counts.keys() - self._runs:
            self._fault("index", f"verdict_index, run {run}", why)
        if self._found.ok and counts.total() != self._indexed_verdicts:
            self._fault("index", "verdict_index", "has rows for verdicts that no run has")


def _pointers(verdict: Verdict) -> Iterator[tuple[int, int]]:
    yield from (*verdict.rows, *verdict.counted_from)
    for finding in verdict.findings:
        yield from filter(None, (finding.row, *finding.claims))


def _hashed(data: object) -> tuple[str, int]:
    """The hash and size of a blob's content, inflated a piece at a time; no hash if it is not one whole stream."""
    if not isinstance(data, bytes):
        return "", 0
    inflater, whole, size, view = zlib.decompressobj(), hashlib.sha256(), 0, memoryview(data)
    try:
        for start in range(0, len(data), _PIECE):
            piece = inflater.decompress(view[start : start + _PIECE], _PIECE)
            while piece:
                whole.update(piece)
                size += len(piece)
                piece = inflater.decompress(inflater.unconsumed_tail, _PIECE)
    except zlib.error:
        return "", 0
    return whole.hexdigest() if inflater.eof and not inflater.unused_data else "", size
