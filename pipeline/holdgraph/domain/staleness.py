"""Tells whether something that a verdict stood on has changed since."""

from collections.abc import Callable, Container
from functools import cache, cached_property

from holdgraph.domain.context import CheckContext, context_hash, last_change
from holdgraph.domain.decisions.index import decided_records
from holdgraph.domain.dependencies import Dependencies
from holdgraph.domain.records.index import RecordIndex
from holdgraph.domain.rules import our_shapes, shapes_blob
from holdgraph.domain.runs import StoredRuns
from holdgraph.ingest.standing_settings import StandingSettings
from holdgraph.ledger.contents import Contents
from holdgraph.ledger.decisions import ON_HOLDS, names_records
from holdgraph.ledger.entries import Run
from holdgraph.ledger.state import State
from holdgraph.model.claims import HOLD_ROLES
from holdgraph.model.digest import sha256
from holdgraph.model.errors import InputError
from holdgraph.model.settings import Settings
from holdgraph.model.verdicts import Verdict

_ON_RECORDS = "retain", "outcome", "ruling"


class Staleness:
    def __init__(
        self,
        contents: Contents,
        office: Settings,
        stored: StoredRuns,
        record_index: Callable[[], RecordIndex],
        context_now: Callable[[Run], CheckContext],
    ) -> None:
        self._contents, self._state, self._office, self._stored = contents, contents.state, office, stored
        self._record_index, self._context_now = record_index, context_now
        self._last_change = last_change(self._state)
        self._runs: dict[int, bool] = {}
        self._touched: dict[int, set[str] | None] = {}
        self._dependencies = cache(Dependencies)
        self._hashes: dict[CheckContext, dict[str, str]] = {}

    def __call__(self, run: Run, key: str) -> bool:
        if not self.anything_since(run) or self._is_untouched(run, key):
            return False
        verdict = next((verdict for each, verdict in self._stored.history(key) if each.number == run.number), None)
        return verdict is None or self.of_verdict(run, verdict)

    def _is_untouched(self, run: Run, key: str) -> bool:
        touched = self.touched_since(run)
        return touched is not None and key not in touched and key in self._record_index()

    def touched_since(self, run: Run) -> set[str] | None:
        """If people have only kept, reviewed or ruled on named records since, those with their families."""
        if run.number not in self._touched:
            only = self.only_decisions_since(run, _ON_RECORDS)
            self._touched[run.number] = self._decided_since(run) if only else None
        return self._touched[run.number]

    def touched_apart_from_holds(self, run: Run) -> set[str] | None:
        """The same, although holds may also have been added, reworded, read or released."""
        state = self._state
        loaded = [seq for seq in state.versions if seq > run.seq]
        loaded += [each.version for each in state.withdrawals if each.seq > run.seq]
        versions = (each for seq in loaded for each in (state.versions[seq], *state.source_of[seq].versions))
        only = (
            all(each.role in HOLD_ROLES for each in versions)
            and self._decisions_are(run, (*_ON_RECORDS, *ON_HOLDS))
            and self._has_settings_of(run)
        )
        return self._decided_since(run) if only else None

    def _decided_since(self, run: Run) -> set[str] | None:
        state = self._state
        made = [each for each in state.standing_decisions() if each.seq > run.seq and each.type not in ON_HOLDS]
        revoked = (state.decisions[seq] for seq, each in state.revocations.items() if each.seq > run.seq)
        if (
            any(each.type not in ON_HOLDS for each in revoked)
            or not all(map(names_records, made))
            # Near misses of a ruling's selectors or names are records that it does not list.
            or any(each.type == "ruling" and (any(each.selectors) or each.names) for each in made)
            or state.current("shapes")  # an office's shape may read anything
        ):
            return None
        if not made:
            return set()
        index = self._record_index()
        named = index.with_successors({key for each in made for key in decided_records(state, each)})
        return {key for family in index.families(named) for key in family}

    def of_verdict(self, run: Run, verdict: Verdict) -> bool:
        """One with no hash of its own, of format 1 or about a hold, goes stale with any change."""
        return self.anything_since(run) and (
            not verdict.depends_on or verdict.depends_on != self._hash_now(run, verdict.key)
        )

    def anything_since(self, run: Run) -> bool:
        return self._last_change > run.seq or self.of_run(run)

    def only_decisions_since(self, run: Run, kinds: Container[str]) -> bool:
        """Whether all that has changed is that decisions of these kinds were made or revoked."""
        state = self._state
        if not self.anything_since(run):
            return True
        return (
            max((*state.versions, *(each.seq for each in state.withdrawals)), default=0) < run.seq
            and self._decisions_are(run, kinds)
            and self._has_settings_of(run)
        )

    def _decisions_are(self, run: Run, kinds: Container[str]) -> bool:
        state = self._state
        revoked = (seq for seq, revocation in state.revocations.items() if revocation.seq > run.seq)
        changed = (*(seq for seq in state.decisions if seq > run.seq), *revoked)
        return all(state.decisions[seq].type in kinds for seq in changed)

    def _has_settings_of(self, run: Run) -> bool:
        """And its shapes and readers. A setting that only a later check saw may have gone again, and still stand."""
        then, given = State(self._state.ledger, run.seq), self._given(run)
        return (
            self._basis(run, then) == run.basis
            and StandingSettings(then, given).settings == StandingSettings(self._state, given).settings
        )

    def _given(self, run: Run) -> Settings:
        return Settings(**{**self._office.model_dump(), **run.overrides})

    def _basis(self, run: Run, state: State) -> str:
        return context_hash(state, self._given(run), self._shapes, pooled=run.pool_holds)

    def of_run(self, run: Run) -> bool:
        """Whether the holds, schedules, events, general decisions, settings or shapes have changed."""
        if run.number not in self._runs:
            self._runs[run.number] = self._basis(run, self._state) != run.basis
        return self._runs[run.number]

    @cached_property
    def _shapes(self) -> str:
        return sha256(shapes_blob(our_shapes()))

    def _hash_now(self, run: Run, key: str) -> str | None:
        """None where a check would give the record no verdict: it has left the workspace, or a setting is at fault."""
        index = self._record_index()
        if key not in index:
            return None
        try:
            context = self._context_now(run)
        except InputError:
            return None
        hashes = self._hashes.setdefault(context, {})
        if key not in hashes:
            claim, versions = self._contents.claim, self._state.versions
            family = {each: context.series(index.member(each), claim, versions) for each in index.family(key)}
            hashes |= self._dependencies(context).of(family)
        return hashes[key]
