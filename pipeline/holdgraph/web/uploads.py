"""Files from a browser: set aside under safe names, then recorded and checked as one command."""

import os
import re
import secrets
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from datetime import date
from itertools import combinations, count
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from holdgraph.access.uploads import could_clear_what_is_withheld
from holdgraph.access.view import ReaderView
from holdgraph.ingest.defaults import values_of
from holdgraph.ledger.entries import UPLOADED, SourceVersion
from holdgraph.model.digest import sha256
from holdgraph.model.errors import InputError
from holdgraph.model.text import counted
from holdgraph.web.arrivals import Arrival
from holdgraph.web.jobs import JobResult
from holdgraph.web.writing import Writer
from holdgraph.workspace.inspection import Inspector

_UNSAFE = re.compile(r'[<>:"|?*]')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_NAME_BYTES = 180


def safe_name(given: str) -> str:
    """The last part of whatever path a browser sends, as any system can store it."""
    name = unicodedata.normalize("NFC", re.split(r"[/\\]", given)[-1])
    name = _UNSAFE.sub("_", "".join(filter(str.isprintable, name))).strip(". ") or "unnamed"
    if len(name.encode()) > _NAME_BYTES:
        suffix = PurePosixPath(name).suffix[:10]
        name = name.encode()[: _NAME_BYTES - 40].decode(errors="ignore") + suffix
    return f"_{name}" if _DEVICES.match(name) else name


class Upload:
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="holdgraph-upload-", ignore_cleanup_errors=True)
        self.files: list[Arrival] = []
        self.as_of, self.no_holds = date.today().isoformat(), False
        self.by, self.reason = "", ""  # of whoever gives a default
        self.compared_with: set[int] = set()  # the versions that were current when the files arrived
        self.recorded = False

    def discard(self) -> None:
        self._folder.cleanup()

    def finish(self) -> None:
        self.recorded = True
        self.discard()

    def as_answered(self) -> "Upload":
        """A copy that later answers do not change, so that a preview records what it showed."""
        answered = copy(self)
        answered.files = [copy(each) for each in self.files]
        return answered

    def add(self, given_name: str, content: BinaryIO) -> None:
        name, path = safe_name(given_name), Path(self._folder.name, str(len(self.files)))
        if any(each.name.casefold() == name.casefold() for each in self.files):
            raise InputError(f"Two of the files are named {name}. Rename one, or add them one at a time.")
        with path.open("wb") as out:
            shutil.copyfileobj(content, out)
        data = path.read_bytes()
        self.files.append(Arrival(name, path, len(data), sha256(data)))

    @contextmanager
    def laid_out(self) -> Iterator[tuple[Path, Path]]:
        """A passing folder, and in it the first file under a source name that nothing else has."""
        with _passing_folder() as home:
            path = home / _new_place() / self.files[0].name
            path.parent.mkdir(parents=True)
            shutil.copyfile(self.files[0].path, path)
            try:
                yield home, path
            except InputError as error:
                raise InputError(fault.replace(f"{path.parent}{os.sep}", "") for fault in error.faults) from None

    def record(self, writer: Writer) -> JobResult:
        if not self.files[0].path.exists():
            raise InputError("These files have waited too long, and are no longer here. Add them again.")
        with _passing_folder() as home, writer.naming_from(home), writer.together():
            view, place = writer.view(), _new_place()
            current = {version.name: version for version in view.sources.current()}
            self._refuse_unseen_doubles(view)
            for arrival in sorted(self.files, key=lambda each: each.role == "records"):
                writer.job.progress(f"Reading {arrival.name}")
                self._record(writer, view, current, arrival, home / place)
            done = f"Recorded {counted(len(self.files), 'file')}"
            if not writer.view().sources.current("records"):
                return JobResult("/", f"{done}. Add an inventory or reviews next, and they will be checked.")
            outcome = writer.check_and_say(done, self.as_of, no_holds=self.no_holds)
        doubled = [each.doubling for each in self.files if each.doubling] + list(self._doubles_within())
        writer.job.notes += doubled
        return outcome._replace(settled=outcome.settled and not doubled)

    def _refuse_unseen_doubles(self, view: ReaderView) -> None:
        inspector, replacing = Inspector(view), dict[str, str]()
        newer = {each.seq for each in inspector.current.values()} - self.compared_with
        for arrival in self.files:
            if arrival.replaces:
                name = arrival.replaces.name
                if (first := replacing.setdefault(name, arrival.name)) != arrival.name:
                    raise InputError(f"{first} and {arrival.name} cannot both replace {name}. Choose it for only one.")
            elif newer and arrival.role and arrival.found.ids:
                for other, *_ in inspector.overlaps(arrival.role, arrival.found.ids):
                    offered = arrival.found.overlap and arrival.found.overlap.version.name == other.name
                    if other.seq in newer and not offered and not arrival.is_copy_of(other):
                        raise InputError(
                            f"{other.name} was added meanwhile, and shares most of its ids with {arrival.name}. "
                            "Add the file again, and say whether it replaces that one."
                        )

    def _doubles_within(self) -> Iterator[str]:
        lists = [each for each in self.files if len(each.found.ids) > 1]
        for one, other in combinations(lists, 2):
            ids = one.found.ids, other.found.ids
            if one.role == other.role and 2 * len(ids[0] & ids[1]) > min(map(len, ids)):
                yield (
                    f"{one.name} shares most of its ids with {other.name}, and both now count. "
                    "If one is out of date, undo it under Sources."
                )

    def _record(
        self, writer: Writer, view: ReaderView, current: dict[str, SourceVersion], arrival: Arrival, place: Path
    ) -> None:
        copies = [each for each in current.values() if arrival.is_copy_of(each)]
        earlier = current.get(arrival.replaces.name) if arrival.replaces else None
        if arrival.replaces and not (earlier and earlier.sha256 == arrival.replaces.sha256) and not copies:
            raise InputError(f"{arrival.replaces.name} has changed since this page was shown. Add the file again.")
        earlier = earlier or next(iter(copies), None)
        before = values_of(earlier.defaults) if earlier else {}
        defaults = {field: value for field, value in arrival.defaults.items() if value != before.get(field, "")}
        columns = {**(earlier.columns if earlier else {}), **arrival.columns}
        if earlier in copies and earlier and columns == earlier.columns and not (arrival.access or defaults):
            return
        if could_clear_what_is_withheld(view, arrival.path.read_bytes(), arrival.name, arrival.role, columns):
            raise InputError(f"{arrival.name} cannot be recorded under your labels. Ask whoever runs the workbench.")
        # A copy that was added on its own joins the source that it should have replaced.
        own = earlier if earlier in copies else next(iter(copies), earlier)
        home = place.parent.parent
        name = _source_name(writer, view, arrival, own, place.relative_to(home).as_posix())
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(arrival.path, home / name)
        writer.sources.add(
            home / name,
            role=arrival.role,
            # Replacing a source never takes its label off.
            access=(arrival.access or None) if earlier else arrival.access,
            replaces=earlier.name if earlier and earlier.name != name else None,
            columns=arrival.columns,
            defaults=defaults,
            by=self.by if defaults else None,
            reason=self.reason if defaults else None,
        )


@contextmanager
def _passing_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="holdgraph-upload-", ignore_cleanup_errors=True) as folder:
        yield Path(folder)


def _new_place() -> str:
    return f"{UPLOADED}/{secrets.token_hex(4)}"


def _source_name(writer: Writer, view: ReaderView, arrival: Arrival, earlier: SourceVersion | None, place: str) -> str:
    """Never that of a file beside the workspace, which a recheck would read again and so undo the upload."""
    is_new_notice = arrival.found.reader == "notice" and not earlier
    name = _notice_name(writer.view(), arrival.name) if is_new_notice else arrival.name
    own = PurePosixPath(earlier.name) if earlier else None
    if own and own.parts[0] == UPLOADED and ".." not in own.parts and arrival.has_name_of(own.name):
        wanted = str(own)
    elif view.restricted or any(each.latest.name == f"{UPLOADED}/{name}" for each in view.texts.documents()):
        # Whether a name is taken would disclose a restricted source, so a restricted user always gets a new folder.
        wanted = f"{place}/{name}"
    else:
        wanted = f"{UPLOADED}/{name}"
    return f"{place}/{name}" if (writer.path.parent / wanted).parent.exists() else wanted


def _notice_name(view: ReaderView, name: str) -> str:
    """A notice's hold is named after its file, so a second notice of one name is numbered."""
    notices = (each.latest for each in view.texts.documents() if each.latest.extraction.reader == "notice")
    taken, own = {PurePosixPath(each.name).stem.casefold() for each in notices}, PurePosixPath(name)
    stems = (f"{own.stem} ({number})" if number > 1 else own.stem for number in count(1))
    return next(stem for stem in stems if stem.casefold() not in taken) + own.suffix
