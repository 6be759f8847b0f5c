"""The SQLite file: a chain of entries, the blobs that they name by hash, and two look-up tables."""

import json
import os
import secrets
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from holdgraph.ledger.connection import Connection, connect, is_damage, leave_wal_mode, obstacle
from holdgraph.ledger.presence import loss, mark_used, was_used
from holdgraph.model.digest import canonical, sha256
from holdgraph.model.errors import HoldgraphError, WorkspaceError
from holdgraph.model.remedies import Remedy, compose
from holdgraph.runtime.sharing import share

FORMAT = 2
OLDEST_READABLE = 1  # from this format on, a ledger can be read as it is, though not written
FILE_NAME = "ledger.sqlite"
GENESIS = "0" * 64

# The two index tables hold nothing of their own: each row can be worked out again from the blobs.
_SCHEMA = (
    """CREATE TABLE entry (seq INTEGER PRIMARY KEY, command INTEGER NOT NULL, at TEXT NOT NULL,
       kind TEXT NOT NULL, body TEXT NOT NULL, hash TEXT NOT NULL)""",
    "CREATE TABLE blob (sha256 TEXT PRIMARY KEY, data BLOB NOT NULL)",
    """CREATE TABLE claim_index (version INTEGER, position INTEGER, key TEXT NOT NULL, parent TEXT,
       PRIMARY KEY (version, position)) WITHOUT ROWID""",
    "CREATE INDEX claim_by_key ON claim_index (key)",
    """CREATE TABLE verdict_index (key TEXT, run INTEGER, position INTEGER NOT NULL,
       PRIMARY KEY (key, run)) WITHOUT ROWID""",
)


class Entry(NamedTuple):
    seq: int
    command: int  # the first entry of the command that wrote it
    at: str  # when it was recorded, in UTC
    kind: str
    body: dict[str, Any]
    hash: str


class Packed(NamedTuple):
    """A blob ready to store, so that hashing and compressing can happen in another process."""

    sha256: str
    data: bytes


def pack(content: bytes) -> Packed:
    return Packed(sha256(content), zlib.compress(content, 1))


def unpack(blob: Packed) -> bytes:
    """The content, which is never handed out unless it still has its hash."""
    try:
        content = zlib.decompress(blob.data)
    except (zlib.error, TypeError):
        content = None
    if content is None or sha256(content) != blob.sha256:
        raise WorkspaceError(compose(f"the ledger's blob {blob.sha256[:16]} is damaged; ", Remedy("verify")))
    return content


def entry_hash(previous: str, seq: int, command: int, at: str, kind: str, body: str) -> str:
    return sha256("\n".join((previous, str(seq), str(command), at, kind, body)).encode())


def _damaged(path: Path, cause: str) -> WorkspaceError:
    return WorkspaceError(
        f"{path} {cause}, so the workspace is damaged, and nothing was recorded. Restore the ledger from a backup. "
        "To start again without its holds and decisions, move the whole folder away."
    )


def _make_tables(db: sqlite3.Connection) -> None:
    db.executescript(";".join(("BEGIN", *_SCHEMA, f"PRAGMA user_version = {FORMAT}", "COMMIT")))


def _create(path: Path) -> None:
    """The file takes its name only once it has its tables, so an empty one is never a new one."""
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with closing(sqlite3.connect(partial, isolation_level=None)) as db:
            _make_tables(db)
        share(partial)
        try:
            os.link(partial, path)  # unlike a rename, this fails if another command got here first
        except OSError:
            if not path.exists():  # the file system has no links
                partial.rename(path)
    except OSError as error:
        raise WorkspaceError(f"{path}: cannot be created ({error.strerror})") from None
    finally:
        partial.unlink(missing_ok=True)


class Ledger:
    """Nothing is ever changed or removed, so whoever reads up to one entry is not disturbed by a writer."""

    def __init__(self, path: Path | None, tell: Callable[[str], None] = lambda _: None) -> None:
        """Open or create the file; `None` is an empty ledger in memory."""
        self.path, self._tell = path, tell
        self._command = 0
        if path and (cause := loss(path)):
            raise _damaged(path, cause)
        with self._plain_errors():
            if path and not path.exists():
                _create(path)
            self._db = connect(path, tell)
            try:
                self._open()
            except BaseException:
                self._db.close()
                raise

    @property
    def db(self) -> Connection:
        if self._db.outdated:
            self._db = connect(self.path, self._tell)
        return self._db

    def _open(self) -> None:
        if self.path is None:
            _make_tables(self.db)
            return
        used, found = was_used(self.path), self._format()
        if not found:
            raise _damaged(self.path, "has been emptied, or is not a ledger")
        if not OLDEST_READABLE <= found <= FORMAT:
            raise self._other_format(found)
        if used and not self.head()[0]:
            raise _damaged(self.path, "has lost all its entries")

    def _format(self) -> int:
        return int(self.db.execute("PRAGMA user_version").fetchone()[0])

    def _other_format(self, found: int) -> WorkspaceError:
        mend = "upgrade Holdgraph" if found > FORMAT else compose(Remedy("migrate"))
        return WorkspaceError(
            compose(f"{self.path} has format {found}, and this Holdgraph writes format {FORMAT}: ", mend)
        )

    def require_present_format(self) -> None:
        """An older release would misread what this one writes, so only a person moves a ledger on."""
        with self._plain_errors():
            found = self._format()
        if self.path and found != FORMAT:
            raise self._other_format(found)

    def _use_rollback_journal(self) -> None:
        if self.path and self.db.in_wal_mode:
            self.require_present_format()
            self._db.close()
            try:
                leave_wal_mode(self.path)
            finally:
                self._db = connect(self.path, self._tell)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if self.path and is_damage(error):
                raise _damaged(self.path, f"cannot be read ({error})") from None
            raise WorkspaceError(f"{self.path}: {obstacle(error) or error}; nothing was recorded") from None

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One command's work: all of it is recorded, or none. A block inside another joins it."""
        if self.db.in_transaction:
            yield
            return
        with self._plain_errors():
            self._use_rollback_journal()
            self.db.execute("BEGIN IMMEDIATE")
            self._command = 0
            try:
                self.require_present_format()
                yield
                self.db.execute("COMMIT")
            finally:
                if self.db.in_transaction:
                    self.db.execute("ROLLBACK")
        if self.path and self._command:
            mark_used(self.path)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Part of a command, whose writing is undone if it fails while the command goes on."""
        self.db.execute("SAVEPOINT attempt")
        try:
            yield
        except HoldgraphError:
            if self.db.in_transaction:
                self.db.execute("ROLLBACK TO attempt")
            raise
        self.db.execute("RELEASE attempt")

    def head(self) -> tuple[int, str]:
        """The number and hash of the last entry."""
        with self._plain_errors():
            row = self.db.execute("SELECT seq, hash FROM entry ORDER BY seq DESC LIMIT 1").fetchone()
        return (row[0], row[1]) if row else (0, GENESIS)

    def append(self, kind: str, body: Mapping[str, Any]) -> Entry:
        if not self.db.in_transaction:
            raise RuntimeError("append() belongs inside writing()")
        last, previous = self.head()
        self._command = self._command or last + 1
        at = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        row = last + 1, self._command, at, kind, canonical(body)
        own = entry_hash(previous, *row)
        self.db.execute("INSERT INTO entry VALUES (?, ?, ?, ?, ?, ?)", (*row, own))
        return Entry(*row[:4], json.loads(row[4]), own)

    def entries(self, upto: int) -> Iterator[Entry]:
        with self._plain_errors():
            rows = self.db.execute("SELECT * FROM entry WHERE seq <= ? ORDER BY seq", (upto,)).fetchall()
        for seq, command, at, kind, body, own in rows:
            try:
                yield Entry(seq, command, at, kind, json.loads(body), own)
            except (ValueError, TypeError):
                raise WorkspaceError(compose(f"{self.path}: entry {seq} is damaged; ", Remedy("verify"))) from None

    def put(self, content: bytes | Packed) -> str:
        """Store a blob unless it is there already, and return its hash."""
        blob = content if isinstance(content, Packed) else pack(content)
        self.db.execute("INSERT OR IGNORE INTO blob VALUES (?, ?)", blob)
        return blob.sha256

    def packed(self, name: str) -> Packed:
        with self._plain_errors():
            row = self.db.execute("SELECT data FROM blob WHERE sha256 = ?", (name,)).fetchone()
        if row is None:
            raise WorkspaceError(compose(f"the ledger's blob {name[:16]} is missing; ", Remedy("verify")))
        return Packed(name, row[0])

    def get(self, name: str) -> bytes:
        return unpack(self.packed(name))

    def copy_to(self, path: Path) -> None:
        """A consistent copy, even while another process writes."""
        with self._plain_errors(), closing(sqlite3.connect(path)) as copy:
            self.db.backup(copy)

    def close(self) -> None:
        self._db.close()
