"""Names for what has happened in a workspace, so that a cache knows which of its parts to make again."""

from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import NamedTuple

from holdgraph.access.view import ReaderView
from holdgraph.ingest.standing_settings import StandingSettings
from holdgraph.ledger.decisions import ON_HOLDS, names_records
from holdgraph.ledger.entries import Run
from holdgraph.ledger.state import State
from holdgraph.model.claims import HOLD_ROLES
from holdgraph.model.digest import digest
from holdgraph.model.software import software_versions


class Marks(NamedTuple):
    """From `sources` on, each changes with all that the one before it does, and with more."""

    records: str  # what the reading of records turns on, apart from holds and the date
    sources: str  # a version, a label, a withdrawal or a setting
    readings: str  # a decision that is not about single records, a disposal, or the options and date of the latest run
    runs: str
    decisions: str
    anything: str


def _latest(state: State, seqs: Iterable[int]) -> str:
    return state.hashes[max(seqs, default=0)]


def _of_decisions(state: State, seqs: list[int]) -> str:
    return _latest(state, [*seqs, *(state.revocations[seq].seq for seq in seqs if seq in state.revocations)])


def _of_sources(view: ReaderView) -> str:
    state = view._snapshot.state
    loaded = _latest(state, [*state.versions, *(it.seq for it in state.withdrawals)])
    return digest(loaded, view.office.model_dump(), StandingSettings(state, view.office).settings.model_dump())


def _general_decisions(state: State) -> list[int]:
    return [seq for seq, each in state.decisions.items() if not names_records(each) or each.type == "disposal"]


def _of_records(view: ReaderView) -> str:
    state = view._snapshot.state
    loaded = [seq for seq, each in state.versions.items() if each.role not in HOLD_ROLES]
    loaded += [each.seq for each in state.withdrawals if state.versions[each.version].role not in HOLD_ROLES]
    decided = [seq for seq in _general_decisions(state) if state.decisions[seq].type not in (*ON_HOLDS, "ruling")]
    options = [run.overrides for run in state.runs[-1:]]
    return digest(_latest(state, loaded), _of_decisions(state, decided), view.office.model_dump(), options)


def marks(view: ReaderView) -> Marks:
    state, sources = view._snapshot.state, _of_sources(view)
    options = [(run.as_of, run.overrides, run.no_holds, run.pool_holds) for run in state.runs[-1:]]
    readings = digest(sources, _of_decisions(state, _general_decisions(state)), options or date.today().isoformat())
    runs = digest(readings, _latest(state, (run.seq for run in state.runs[-1:])))
    decisions = digest(runs, _of_decisions(state, [*state.decisions]))
    return Marks(_of_records(view), sources, readings, runs, decisions, digest(decisions, state.head))


def report_cache(view: ReaderView, run: Run) -> tuple[Path, str] | None:
    """Where the owner's report of a run that is up to date may be kept, and all but its verdicts that it turns on."""
    state = view._snapshot.state
    if view.restricted or not (state.ledger.path and run.complete) or view._snapshot.stale.anything_since(run):
        return None
    # What is said of holds is not kept, so a new hold spoils none of it.
    words = run.rules, run.settings, run.pool_holds, software_versions()
    return state.ledger.path.parent / "index" / "report", digest(_of_records(view), words)


def entry_hash(view: ReaderView, seq: int) -> str:
    """It stands for that entry and all before it."""
    return view._snapshot.state.hashes[seq]
