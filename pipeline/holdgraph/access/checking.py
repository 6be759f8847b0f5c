"""One `check`, from the files that it names to its recorded run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

from holdgraph.access.folder import Folder
from holdgraph.access.view import ReaderView
from holdgraph.check.head_start import head_start
from holdgraph.check.runs import Options, record_run
from holdgraph.domain.holds.scope_reader import Readings
from holdgraph.domain.labels import Clearance
from holdgraph.domain.snapshot import Snapshot
from holdgraph.ingest.defaults import GivenDefaults
from holdgraph.ingest.inputs import take_in
from holdgraph.ingest.intake import Intake
from holdgraph.ingest.readers import load_map
from holdgraph.ledger.contents import Contents
from holdgraph.ledger.state import State
from holdgraph.model.claims import Role
from holdgraph.model.errors import InputError
from holdgraph.runtime.worker_pool import workers_kept

_WORTH_A_HEAD_START = 5_000  # claims


def check(
    folder: Folder,
    given: Mapping[Role, Sequence[Path]],
    options: Options,
    *,
    map: Path | None,
    replaces: str | None,
    labels: Iterable[str] | None,
    defaults: GivenDefaults | None = None,
    tell: Callable[[str], None],
) -> ReaderView:
    """The view whose latest run is this one."""
    office, columns, read = folder.settings(), load_map(map) if map else {}, 0
    options.settings(office)  # a faulty option is refused before a workspace is made
    if defaults and not given["records"]:
        raise InputError("--default belongs to a source: name the files of records that it is for")

    ahead: Future[Readings] | None = None

    with workers_kept(), folder.writing() as state:

        def reading(claims: int) -> None:
            nonlocal read, ahead
            read += claims
            if not ahead and read >= _WORTH_A_HEAD_START and options.processes > 1 and not options.scheduler:
                ahead = head_start(Contents(state), options.settings(office), options.as_of, options.processes)
            options.progress("Reading", read, None)

        clearance = Clearance(Contents(state), labels)

        def discreetly(message: str) -> None:
            hidden = () if labels is None else (v for v in state.versions.values() if not clearance.version(v.seq))
            if not any(version.name in message for version in hidden):
                tell(message)

        if state.runs:
            asked, options = options, options.after(state.runs[-1])
            if not any(given.values()) and _declaration_stands(state, options):
                options = replace(options, no_holds=True)
            if remembered := _remembered(asked, options):
                tell(f"Remembered options: {' '.join(remembered)}")
        intake = Intake(state, folder.home, options.settings(office), discreetly, reading)
        versions = take_in(intake, state, given, columns, replaces, discreetly, clearance.version, defaults)
        readings = ahead.result() if ahead else None
        record_run(state, office, replace(options, tell=discreetly), versions=versions, read_before=readings)
    return ReaderView(Snapshot(state, office), clearance.labels)


def _declaration_stands(state: State, options: Options) -> bool:
    """That no holds exist is said of one day and one set of files, and outlasts only the answers to that check."""
    run = state.runs[-1]
    same_day = run.as_of == options.as_of.text and datetime.fromisoformat(run.at).astimezone().date() == date.today()
    answered = max(state.decisions, default=0) > run.seq > max(state.versions, default=0)
    return run.no_holds and same_day and answered and not state.current("holds")


def _remembered(asked: Options, used: Options) -> list[str]:
    settings = {name: value for name, value in used.overrides.items() if name not in asked.overrides}
    pooled = ["--pool-holds"] if used.pool_holds and asked.pool_holds is None else []
    declared = ["--no-holds"] if used.no_holds and not asked.no_holds else []
    return [*(f"--{name.replace('_', '-')} {value}" for name, value in settings.items()), *pooled, *declared]
