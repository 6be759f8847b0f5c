"""A ledger file opened without trusting anything in it, and the faults that can be found there."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from holdgraph.access.folder import Folder
from holdgraph.ledger.connection import Connection, connect
from holdgraph.ledger.store import FILE_NAME
from holdgraph.model.errors import WorkspaceError

FaultKind = Literal["file", "entry", "head", "blob", "source", "text", "quote", "index", "pointer"]


@dataclass(slots=True)
class LedgerFault:
    kind: FaultKind
    where: str
    what: str
    suggestion: str | None = None  # a likely new place for a broken quote; never applied


def ledger_file(folder: Folder) -> Path:
    if not folder.exists:
        raise WorkspaceError(f"there is no workspace at {folder.path}; name one with --workspace")
    return folder.path / FILE_NAME


@contextmanager
def connected(path: Path) -> Iterator[Connection]:
    """Unlike `Ledger`, this creates nothing and opens any format."""
    with closing(connect(path)) as db:
        db.text_factory = lambda data: data.decode(errors="replace")
        yield db


def stored_format(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def newer_format(path: Path, found: int, own: int) -> WorkspaceError:
    return WorkspaceError(f"{path} has format {found}, and this Holdgraph reads format {own}: upgrade Holdgraph")
