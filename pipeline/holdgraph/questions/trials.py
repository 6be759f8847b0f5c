"""Decisions that alter how sources are read, which can be tried only on a copy of the ledger."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from holdgraph.domain.decisions.index import record_decision
from holdgraph.domain.snapshot import Snapshot
from holdgraph.ingest.intake import Intake
from holdgraph.ledger.connection import connect
from holdgraph.ledger.state import State
from holdgraph.ledger.store import Ledger
from holdgraph.model.errors import InputError
from holdgraph.model.settings import Settings
from holdgraph.questions.queue_types import Effect, Move
from holdgraph.questions.simulator import Answer, Simulator


def read_again(state: State, office: Settings) -> None:
    """Stored bytes are read again, so no folder is needed."""
    Intake(state, Path(), office, lambda _: None, lambda _: None).read_again()


@contextmanager
def on_a_copy(simulator: Simulator, change: Callable[[State], object]) -> Iterator[Simulator]:
    with closing(Ledger(None)) as copy:
        # SQLite waits for ever to copy from a connection that is writing, as the workbench's is by now.
        with closing(connect(simulator.state.ledger.path)) as source:
            source.backup(copy.db)
        if copy.head()[1] != simulator.state.head:
            raise InputError("the workspace changed while this answer was worked out; give it again")
        with copy.writing():
            state = State(copy)
            change(state)
        yield Simulator(Snapshot(state, simulator.view.office), simulator.view.labels)


def tried(simulator: Simulator, answer: Answer) -> tuple[Effect, list[Move]]:
    def give(state: State) -> None:
        record_decision(state, answer.decision, by="trial", reason="trial")
        read_again(state, simulator.view.office)

    return effect_of(simulator, give)


def effect_of(simulator: Simulator, change: Callable[[State], object]) -> tuple[Effect, list[Move]]:
    with on_a_copy(simulator, change) as trial:
        after = {key: summary for key, summary in trial.now.items() if trial.counts(key)}
        effect, moves = simulator.moved({key: summary for key, summary in after.items() if key in simulator.now})
        # Read in another way, a row may yield a record that it did not.
        for key, summary in after.items():
            if key not in simulator.now:
                simulator.count_change(effect, summary._replace(status="undetermined"), summary)
                moves.append(Move(trial.series(key).id, None, summary.status))
        return effect, moves
