"""Opens a ledger's file in the one way that is safe on a local disk, a network drive and a read-only folder.

That is with SQLite's rollback journal. Its write-ahead log (WAL) needs memory that all users share, which two computers
cannot have. Earlier releases used the log, so their ledgers are read as they lie and leave it at their first write.
"""

import os
import random
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

from holdgraph.model.errors import WorkspaceError
from holdgraph.runtime.databases import database_uri

WAIT_SECONDS = 600
_BUSY_SECONDS = 1
_LEAVING_SECONDS = 5
_DAMAGE = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB
_OBSTACLES = {
    sqlite3.SQLITE_BUSY: "another command is using it; try again when that has finished",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only for you",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "the disk is full or failing, or the network drive has gone",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened; you may lack permission for it or its folder",
    sqlite3.SQLITE_PERM: "you lack permission for it",
    sqlite3.SQLITE_PROTOCOL: "its drive does not lock files properly",
}


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def is_damage(error: sqlite3.Error) -> bool:
    return _code(error) in _DAMAGE


def obstacle(error: sqlite3.Error) -> str:
    """What is in the way, if the error is the machine's and says nothing against the file."""
    if getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY_ROLLBACK":
        return "a command was cut off as it wrote; any command by someone who may write there puts that right"
    return _OBSTACLES.get(_code(error), "")


class Connection(sqlite3.Connection):
    """Readers wait while a command commits, and it waits for them: so fetch a statement's rows at once."""

    tell: Callable[[str], None]
    _unlocked: tuple[Path, object] | None = None

    def execute(self, statement: str, values: Any = (), /) -> sqlite3.Cursor:
        """Waits here and not inside SQLite, where Ctrl-C would not be heard."""
        deadline = None
        while True:
            try:
                return super().execute(statement, values)
            except sqlite3.OperationalError as error:
                if _code(error) != sqlite3.SQLITE_BUSY or (deadline and time.monotonic() > deadline):
                    raise
            if not deadline:
                self.tell("Waiting for another command that is using this workspace")
                deadline = time.monotonic() + WAIT_SECONDS
            time.sleep(0.05)

    def read_as_it_lies(self, path: Path, stamp: object) -> None:
        self._unlocked = path, stamp

    @property
    def outdated(self) -> bool:
        """Whether a file that is read without locks has been written since it was opened."""
        return self._unlocked is not None and _stamp(self._unlocked[0]) != self._unlocked[1]

    @property
    def in_wal_mode(self) -> bool:
        return self._unlocked is not None or self.execute("PRAGMA journal_mode").fetchone()[0] == "wal"


def connect(path: Path | None, tell: Callable[[str], None] = lambda _: None) -> Connection:
    """Creates nothing, and reads a file that cannot be written. `None` is an empty database in memory."""
    stamp = path and _stamp(path)
    # Otherwise SQLite makes two files beside such a ledger, which a reader may be unable to make or to remove.
    unlocked = path is not None and _logged(path) is None and _asks_for_log(path)
    address = database_uri(path, "mode=ro&immutable=1" if unlocked else "mode=rw") if path else ":memory:"
    db = sqlite3.connect(
        address, uri=True, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, factory=Connection
    )
    db.tell = tell
    if path and unlocked:
        db.read_as_it_lies(path, stamp)
    try:
        db.execute("PRAGMA synchronous = EXTRA")
        db.execute("PRAGMA cache_size = -65536")
        # A command's pages stay in memory until it commits, so that readers meanwhile see the file as it was.
        db.execute("PRAGMA cache_spill = OFF")
    except BaseException:
        db.close()
        raise
    return db


def leave_wal_mode(path: Path) -> None:
    """No entry changes, and earlier releases can still use the file. Close any connection to it first."""
    if not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        # A try would leave files of ours beside it, and they would keep its owner from writing.
        raise WorkspaceError(f"{path}: {_OBSTACLES[sqlite3.SQLITE_READONLY]}; nothing was recorded")
    deadline = time.monotonic() + _LEAVING_SECONDS
    while time.monotonic() < deadline:
        try:
            with closing(sqlite3.connect(database_uri(path, "mode=rw"), uri=True, timeout=0)) as db:
                db.execute("PRAGMA journal_mode = DELETE")
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY:
                raise
        time.sleep(random.uniform(0.02, 0.2))  # two commands that try together are in each other's way
    raise WorkspaceError(
        f"{path} is open in another program, such as a workbench, in a way that is not safe on a shared drive; "
        "nothing was recorded. Close that program and try again. This is needed only once."
    )


def _asks_for_log(path: Path) -> bool:
    """SQLite refuses such a file when it may not lock. To read the header ourselves would drop this process's locks."""
    try:
        with closing(sqlite3.connect(database_uri(path, "mode=ro&nolock=1"), uri=True)) as db:
            db.execute("PRAGMA user_version")
    except sqlite3.Error as error:
        return _code(error) == sqlite3.SQLITE_CANTOPEN and not path.with_name(f"{path.name}-journal").exists()
    return False


def _logged(path: Path) -> int | None:
    """The size of the write-ahead log, if it holds anything."""
    try:
        return path.with_name(f"{path.name}-wal").stat().st_size or None
    except OSError:
        return None


def _stamp(path: Path) -> object:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, _logged(path)
