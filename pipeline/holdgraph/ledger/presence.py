"""Tells a workspace that has never been used from one whose ledger is lost. SQLite would take both for new."""

import contextlib
from pathlib import Path

from holdgraph.runtime.sharing import share

USED_FILE = "ledger-in-use.txt"
_USED_TEXT = "Holdgraph has recorded work in ledger.sqlite. This file keeps a lost ledger from passing for a new one.\n"
# Beside the marker: SQLite's own files, backups and renamed copies, and the indexes, which need a ledger.
_INDEXES = "index/*/manifest.json", "index/*/parts", "index/passages", "index/report"
_TRACES = USED_FILE, "ledger.sqlite?*", "ledger?*.sqlite", *_INDEXES
_JOURNALS = "-journal", "-wal"
_SMALLEST_PAGE = 512


def mark_used(ledger: Path) -> None:
    """After a commit, which a marker that cannot be written must not make look failed."""
    marker = ledger.with_name(USED_FILE)
    with contextlib.suppress(OSError):
        if not marker.exists():
            marker.write_text(_USED_TEXT, encoding="utf-8")
            share(marker)


def was_used(ledger: Path) -> bool:
    return ledger.with_name(USED_FILE).exists()


def _trace(ledger: Path) -> Path | None:
    return next((found for pattern in _TRACES for found in ledger.parent.glob(pattern)), None)


def is_started(ledger: Path) -> bool:
    """Whether there is a ledger here, or once was."""
    return ledger.exists() or _trace(ledger) is not None


def loss(ledger: Path) -> str:
    """What is wrong with the file as a whole, if anything. Ask first: opening an empty file deletes its journal."""
    # Traces come after the ledger, so looking in this order is right beside a command that is creating it.
    trace = _trace(ledger)
    if not ledger.exists():
        return f"has gone, though {trace.relative_to(ledger.parent).as_posix()} shows that it was used" if trace else ""
    size = ledger.stat().st_size
    if size < _SMALLEST_PAGE:
        return "has been cut short" if size else "has been emptied"
    # A commit may be writing a page, or may have run out of disk; the journal then has the rest.
    journal = any(_has_content(ledger, ending) for ending in _JOURNALS)
    return "has been cut short" if size % _SMALLEST_PAGE and not journal else ""


def _has_content(ledger: Path, ending: str) -> bool:
    try:
        return ledger.with_name(f"{ledger.name}{ending}").stat().st_size > 0
    except OSError:
        return False
