"""The one test of whether an output may take a name. Every file that a command or the API writes passes it first."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from holdgraph.access.folder import Folder
from holdgraph.access.neighbours import workspaces_around
from holdgraph.ledger.entries import RETURNED_BY
from holdgraph.ledger.state import State
from holdgraph.ledger.store import FILE_NAME
from holdgraph.model.errors import HoldgraphError, InputError
from holdgraph.model.settings import SETTINGS_FILE, read_toml
from holdgraph.runtime.files import whole_file
from holdgraph.signoff.certificate_files import certified_number, is_certificate_of
from holdgraph.workspace.arguments import File, Target

if TYPE_CHECKING:
    from holdgraph.access.batches import Batch

_LEDGER_FILES = tuple(FILE_NAME + ending for ending in ("", "-wal", "-shm", "-journal"))
_SQLITE = b"SQLite format 3\0"
_HEAD = 4096


@contextmanager
def opened(
    target: Target, folder: Folder, inputs: Iterable[File | None] = (), *, certifying: "Batch | None" = None
) -> Iterator[BinaryIO]:
    if isinstance(target, str | os.PathLike):
        refuse_protected(Path(target), folder, inputs, certifying=certifying)
        with whole_file(Path(target)) as stream:
            yield stream
    else:
        yield target


def refuse_protected(
    target: Path, folder: Folder, inputs: Iterable[File | None] = (), *, certifying: "Batch | None" = None
) -> None:
    """`inputs` are the files and folders that the same command reads. `certifying` may replace its own certificate."""
    if os.path.exists(target) and not os.path.isfile(target):
        return  # a device or a pipe keeps nothing, and a folder is never replaced
    place = _Place(target)
    with contextlib.ExitStack() as stack:
        paths = {*workspaces_around(place.path.parent), *workspaces_around(folder.home)} - {folder.path}
        folders = [folder, *(stack.enter_context(closing(Folder(path))) for path in sorted(paths) if place.stat)]
        what = _by_place(place, folders, inputs)
        states = [] if what else list(_states(folders))
        what = what or _as_source(place, states) or _by_content(place, states, certifying)
    if what:
        raise InputError(f"{target}: {what}; give the output another name")


class _Place:
    """Where a path leads, however it is spelt or linked, and whether or not a file is there."""

    def __init__(self, target: Path) -> None:
        self.path = Path(os.path.realpath(target))
        self.names = {target.name.casefold(), self.path.name.casefold()}
        self.stat = os.stat(target) if os.path.isfile(target) else None

    def is_at(self, other: File) -> bool:
        try:
            found = os.stat(other)
        except (OSError, ValueError):
            return self.stat is None and Path(os.path.realpath(other)) == self.path
        if not found.st_ino:  # some network drives number no files
            return Path(os.path.realpath(other)) == self.path
        return self.stat is not None and os.path.samestat(self.stat, found)


def _by_place(place: _Place, folders: list[Folder], inputs: Iterable[File | None]) -> str:
    ledgers = (folder.path / name for folder in folders for name in _LEDGER_FILES)
    if place.names.intersection(_LEDGER_FILES) or any(map(place.is_at, ledgers)):
        return "is part of a workspace's ledger"
    if SETTINGS_FILE in place.names or any(place.is_at(file) for folder in folders for file in _settings(folder)):
        return "holds a workspace's settings"
    for given in filter(None, inputs):
        if not os.path.isdir(given):
            if place.is_at(given):
                return "is one of the inputs"
        elif place.stat:
            from holdgraph.ingest.intake import files_in

            if any(map(place.is_at, files_in(Path(given)))):
                return f"is one of the inputs, since all of {given} is read"
    return ""


def _settings(folder: Folder) -> Iterator[Path]:
    yield from (folder.settings_file, folder.path / "users.json")
    with contextlib.suppress(InputError, TypeError):  # faulty settings are reported where they are used
        yield from (
            folder.settings_file.parent / name for name in read_toml(folder.settings_file).get("vocabulary", ())
        )


def _states(folders: list[Folder]) -> Iterator[tuple[Folder, State]]:
    for folder in folders:
        # A damaged workspace stops its own commands, and no others.
        with contextlib.suppress(HoldgraphError, OSError):
            yield folder, State(folder.ledger())


def _as_source(place: _Place, states: list[tuple[Folder, State]]) -> str:
    for folder, state in states:
        # An output in the place of a source that has gone would be read as its next version.
        versions = state.versions.values() if place.stat else state.current()
        # The ledger's copy serves for counsel's workbook, whose name the next one may take.
        names = {each.name for each in versions if each.seq not in state.voided and RETURNED_BY not in each.about}
        if any(place.is_at(folder.home / name) for name in names):
            return f"is a recorded source of the workspace {folder.path}"
    return ""


def _by_content(place: _Place, states: list[tuple[Folder, State]], certifying: "Batch | None") -> str:
    if not place.stat or not place.stat.st_size:
        return ""
    from holdgraph.questions.unread_answers import has_unread_answers

    try:
        with place.path.open("rb") as file:
            head = file.read(_HEAD)
        if head.startswith(_SQLITE):
            return "is a ledger or another database"
        if (number := certified_number(head)) and not (certifying and is_certificate_of(certifying, place.path)):
            return f"is {'another' if certifying else 'a'} batch's certificate (batch {number})"
        if has_unread_answers(place.path, head, [state for _, state in states]):
            return "holds answers that have not been read; `holdgraph claims rule --from FILE` reads them"
    except OSError as error:
        return f"cannot be read to see what would be lost ({error.strerror})"
    return ""
