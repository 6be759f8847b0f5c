"""A workspace folder: finds it, opens its ledger, and starts each read or write."""

import os
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from holdgraph.access.neighbours import DEFAULT_NAME, workspaces_near
from holdgraph.access.view import ReaderView
from holdgraph.domain.snapshot import Snapshot
from holdgraph.ledger.presence import is_started
from holdgraph.ledger.state import State
from holdgraph.ledger.store import FILE_NAME, Ledger
from holdgraph.model.errors import WorkspaceError
from holdgraph.model.settings import SETTINGS_FILE, Settings, load_settings
from holdgraph.model.shell import shell_quoted
from holdgraph.model.text import listed
from holdgraph.runtime.sharing import make_folder


def locate(path: str | os.PathLike[str] | None) -> Path:
    """The folder given, else the environment's, else the nearest one from here upwards, else a new one here."""
    if named := path or os.environ.get("HOLDGRAPH_WORKSPACE"):
        return Path(os.path.abspath(named))
    here = Path.cwd()
    return next(
        (each / DEFAULT_NAME for each in (here, *here.parents) if (each / DEFAULT_NAME).is_dir()), here / DEFAULT_NAME
    )


class Folder:
    """Reading creates nothing: the ledger comes into being with the first write."""

    def __init__(self, path: Path, tell: Callable[[str], None] | None = None) -> None:
        self.path, self._tell = path, tell or (lambda _: None)
        self._may_warn = tell is not None
        self.home = path.parent.resolve()  # sources are named from here, and the settings lie here
        self.settings_file = next(
            (file for file in (path / SETTINGS_FILE, self.home / SETTINGS_FILE) if file.exists()),
            self.home / SETTINGS_FILE,
        )
        self._ledger: Ledger | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    @property
    def exists(self) -> bool:
        """Also if its ledger has gone: that is a damaged workspace, which `ledger` refuses, and no new one."""
        return is_started(self.path / FILE_NAME)

    def warn_if_beside_another(self, files: Iterable[Path] = ()) -> None:
        """For a command that is about to start this workspace with these files."""
        if not self._may_warn or self.ledger().head()[0]:
            return
        self._may_warn = False
        places = [self.home, Path.cwd(), *(each if each.is_dir() else each.absolute().parent for each in files)]
        if others := [str(each) for each in workspaces_near(places) if each != self.path.resolve()][:3]:
            self._tell(
                f"warning: this starts a NEW workspace, though there is already one at {listed(others)}. No hold, "
                "decision or batch that is recorded there applies here. To go on with it, give "
                f"--workspace {shell_quoted(others[0])}"
            )

    def settings(self) -> Settings:
        return load_settings(self.settings_file)

    def ledger(self, *, create: bool = False) -> Ledger:
        if self._ledger is None:
            if self.path.exists() and not self.path.is_dir():
                raise WorkspaceError(f"{self.path}: is a file; a workspace is a folder")
            if not create and not self.exists:
                return Ledger(None)
            try:
                make_folder(self.path)
            except OSError as error:
                raise WorkspaceError(f"{self.path}: cannot be created ({error.strerror})") from None
            self._ledger = Ledger(self.path / FILE_NAME, self._tell)
            if self._scratch:  # Windows deletes no open file, and a copy of the ledger must not be left behind
                weakref.finalize(self, self._ledger.close)
        return self._ledger

    def head(self) -> str:
        """As `ReaderView.head`, without reading the entries."""
        return self.ledger().head()[1]

    def snapshot(self) -> Snapshot:
        return Snapshot(State(self.ledger()), self.settings())

    def view(self, labels: Iterable[str] | None = None) -> ReaderView:
        return ReaderView(self.snapshot(), labels)

    @contextmanager
    def writing(self) -> Iterator[State]:
        """One command's transaction, with the state as it is once no one else can change it."""
        self.warn_if_beside_another()
        ledger = self.ledger(create=True)
        with ledger.writing():
            yield State(ledger)

    def trial(self) -> "Folder":
        """A copy to try things on, which is deleted when it is closed or no longer used."""
        self.ledger().require_present_format()
        scratch = tempfile.TemporaryDirectory(prefix="holdgraph-trial-", ignore_cleanup_errors=True)
        copy = Folder(Path(scratch.name))
        copy.home, copy.settings_file, copy._scratch = self.home, self.settings_file, scratch
        if self.exists:
            self.ledger().copy_to(copy.path / FILE_NAME)
        return copy

    def close(self) -> None:
        if self._ledger:
            self._ledger.close()
            self._ledger = None
        if self._scratch:
            self._scratch.cleanup()
