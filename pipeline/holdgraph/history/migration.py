"""Brings a ledger to the present format, one step at a time. Opening a workspace never does."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from holdgraph.access.folder import Folder
from holdgraph.history.inspection import connected, ledger_file, newer_format, stored_format
from holdgraph.ledger import store
from holdgraph.ledger.connection import leave_wal_mode
from holdgraph.ledger.presence import loss, mark_used
from holdgraph.model.errors import WorkspaceError
from holdgraph.runtime.sharing import share


class Step(NamedTuple):
    """`apply` runs inside the migration's transaction. It may add tables and entries, and must change no entry."""

    description: str
    apply: Callable[[sqlite3.Connection], object]


# By the format that each step starts from.
STEPS: dict[int, Step] = {
    # Format 2 only adds kinds of decision and doubt, and fields with defaults. Its number keeps older releases out.
    1: Step("Allow answers to questions, and doubts about what was not read; no entry changes", lambda db: None),
}


@dataclass(slots=True)
class Migration:
    before: int
    after: int
    steps: list[str]
    backup: str | None
    dry_run: bool


def migrate(folder: Folder, *, dry_run: bool = False) -> Migration:
    """All steps are kept, or none. A dry run takes them too, on a copy."""
    path = ledger_file(folder)
    if cause := loss(path):
        raise WorkspaceError(f"{path} {cause}, so there is nothing to migrate; restore it from a backup")
    try:
        if not dry_run:
            _use_rollback_journal(path)
        with _on_trial(path) if dry_run else connected(path) as db:
            if stored_format(db) < store.FORMAT:
                db.execute("BEGIN IMMEDIATE")
            before = stored_format(db)
            steps = _steps(path, before)
            backup = str(_back_up(path, before)) if steps and not dry_run else None
            if steps:
                _apply(db, steps)
                db.execute("COMMIT")
            if backup and db.execute("SELECT 1 FROM entry LIMIT 1").fetchone():
                mark_used(path)
    except (sqlite3.Error, OSError) as error:
        raise WorkspaceError(f"{path}: cannot be migrated ({error}); it is as it was") from None
    return Migration(before, store.FORMAT, [step.description for step in steps], backup, dry_run)


@contextmanager
def _on_trial(path: Path) -> Iterator[sqlite3.Connection]:
    """A copy that SQLite deletes when it is closed."""
    with closing(sqlite3.connect("", isolation_level=None)) as copy:
        with connected(path) as source:
            source.backup(copy)
        yield copy


def _use_rollback_journal(path: Path) -> None:
    with connected(path) as db:
        needed = db.in_wal_mode and stored_format(db) <= store.FORMAT
    if needed:
        leave_wal_mode(path)


def _steps(path: Path, found: int) -> list[Step]:
    if found > store.FORMAT:
        raise newer_format(path, found, store.FORMAT)
    if any(number not in STEPS for number in range(found, store.FORMAT)):
        raise WorkspaceError(f"{path} has format {found}, which no Holdgraph wrote; run `holdgraph verify`")
    return [STEPS[number] for number in range(found, store.FORMAT)]


def _back_up(path: Path, found: int) -> Path:
    stem = f"{path.stem}.format-{found}.{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
    names = (path.with_name(f"{stem}{f'-{number}' if number else ''}{path.suffix}") for number in count())
    backup = next(name for name in names if not name.exists())
    partial = backup.with_name(f".{backup.name}.partial")
    try:
        # Through a connection of its own: the one that holds the write lock cannot be copied from.
        with connected(path) as source, closing(sqlite3.connect(partial)) as copy:
            source.backup(copy)
        share(partial)
        return partial.replace(backup)
    finally:
        partial.unlink(missing_ok=True)


def _apply(db: sqlite3.Connection, steps: list[Step]) -> None:
    for step in steps:
        step.apply(db)
    db.execute(f"PRAGMA user_version = {store.FORMAT}")
