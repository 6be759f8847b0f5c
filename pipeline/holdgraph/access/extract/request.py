"""What a capsule is asked to hold, and the runs and records that this names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from holdgraph.access.batches import find_batch
from holdgraph.access.view import ReaderView
from holdgraph.ledger.entries import Run
from holdgraph.model.claims import identity
from holdgraph.model.errors import InputError, NotFoundError

Scope = Literal["run", "records", "batch", "all"]


@dataclass(frozen=True, kw_only=True)
class ExtractRequest:
    run: str | int | None
    batch: str | int | None
    records: Sequence[str]
    everything: bool
    whole_sources: bool = False
    withhold_holds: bool = False
    contact: str = ""

    @property
    def scope(self) -> Scope:
        some = self.run is not None or bool(self.records)
        if sum([self.everything, self.batch is not None, some]) > 1:
            raise InputError("choose one of --all, --batch, and --run or --record (which go together)")
        return "all" if self.everything else "batch" if self.batch is not None else "records" if self.records else "run"

    @property
    def up_to_now(self) -> bool:
        """Otherwise it is of one run, and nothing recorded after that run may change it."""
        return self.scope != "run" and self.run is None


def runs_and_records(view: ReaderView, request: ExtractRequest) -> tuple[list[Run], set[str] | None]:
    """The runs, oldest first, and the chosen records' keys."""
    scope, named = request.scope, view.run(request.run)
    if scope in ("run", "all"):
        return (list(view.all_runs) if scope == "all" else [named]), None
    if scope == "batch":
        batch = find_batch(view, request.batch)
        lines = *batch.listed.values(), *batch.unlisted.values()
        # What was destroyed without ever being checked has no verdict, and travels in the sign-off alone.
        names = [line.id for line in lines if line.run or line.key in batch.listed]
    else:
        names = list(request.records)
    decided_in = {name: [run.number for run, _ in view.history(name)] for name in names}
    keys = set(map(identity, names))
    if not request.up_to_now:
        if absent := [name for name, numbers in decided_in.items() if named.number not in numbers]:
            raise NotFoundError(f'run {named.id} did not decide "{absent[0]}"; leave out --run for its latest verdict')
        return [named], keys
    numbers = {each[0] for each in decided_in.values()}
    return [run for run in view.all_runs if run.number in numbers], keys
