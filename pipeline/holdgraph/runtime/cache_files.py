"""Where a workspace's caches go, and how they are written so that every user of the workspace can use them."""

import sqlite3
import tempfile
import threading
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from holdgraph.runtime.sharing import make_folder, share

T = TypeVar("T")

_private: dict[Path, tempfile.TemporaryDirectory[str]] = {}
_private_lock = threading.Lock()


def in_cache(folder: Path, use: Callable[[Path], T]) -> T:
    """For a cache that a command cannot do without: `use` finds it in the folder that it is given, or builds it there.

    Where `folder` is read-only or full, that is a temporary one, so that no copy of the records is left behind.
    """
    try:
        return use(folder)
    except (OSError, sqlite3.OperationalError):
        with _private_lock:
            if folder not in _private:
                _private[folder] = tempfile.TemporaryDirectory(prefix="holdgraph-index-", ignore_cleanup_errors=True)
            private = Path(_private[folder].name)
        return use(private)


def drop_private_caches() -> None:
    """Python does this as it exits, but not when a signal ends it."""
    with _private_lock:
        while _private:
            _private.popitem()[1].cleanup()


def aside(path: Path) -> Path:
    """A name beside it that nobody else has. `tempfile` would keep colleagues out of what is made there."""
    return path.with_name(f".building-{uuid.uuid4().hex[:16]}")


def write_aside(path: Path, write: Callable[[Path], object]) -> None:
    """`write` fills a file that then takes the name `path`, so no reader meets half of one."""
    make_folder(path.parent)
    building = aside(path)
    try:
        write(building)
        share(building)
        building.replace(path)
    finally:
        building.unlink(missing_ok=True)
