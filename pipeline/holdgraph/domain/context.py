"""Everything that a check stands on except the records: small enough to hand to each worker."""

from collections.abc import Callable, Container, Iterable, Mapping
from functools import cached_property

from holdgraph.domain.decisions.behind import DecisionsBehind
from holdgraph.domain.decisions.changes import Change
from holdgraph.domain.decisions.gone_settings import StandingKeys, vocabulary_on_file, with_gone_marked
from holdgraph.domain.decisions.index import DecisionIndex
from holdgraph.domain.holds.gathering import Registers, workspace_hold_sources
from holdgraph.domain.holds.hold_set import WORKSPACE, Holds
from holdgraph.domain.holds.keys import ELSEWHERE, KeyAnswers, Keys, cross_review_clauses
from holdgraph.domain.holds.known_projects import KnownProjects
from holdgraph.domain.holds.listed import Listed
from holdgraph.domain.holds.scope_reader import Readings
from holdgraph.domain.holds.unknown_listed import with_unknown_doubted
from holdgraph.domain.records.index import Member
from holdgraph.domain.records.rows import RecordRow
from holdgraph.domain.records.series import Series, SeriesReader
from holdgraph.domain.retention.answers import with_answered_years
from holdgraph.domain.retention.schedule import Schedule
from holdgraph.domain.rulings.effects import Rulings
from holdgraph.domain.rulings.ruled import UNRULED
from holdgraph.ingest.standing_settings import StandingSettings
from holdgraph.language import retention, scope
from holdgraph.ledger.contents import Contents
from holdgraph.ledger.decisions import Decision, YearEnd, names_records, own_values
from holdgraph.ledger.entries import SourceVersion
from holdgraph.ledger.state import State
from holdgraph.model.claims import Claim, Role, identity
from holdgraph.model.dates import AsOf
from holdgraph.model.digest import digest
from holdgraph.model.scope import Clause, Names
from holdgraph.model.settings import Settings
from holdgraph.model.verdicts import ClaimRef
from holdgraph.runtime.caches import BoundedCache


class CheckContext:
    def __init__(
        self,
        contents: Contents,
        settings: Settings,
        as_of: AsOf,
        *,
        no_holds: bool = False,
        pooled: bool = False,
        holds: Holds | None = None,
        read_before: Readings | None = None,
        decisions: Iterable[Decision] | None = None,
        visible: Callable[[ClaimRef], bool] = lambda _: True,
        projects: Container[str] | None = None,
    ) -> None:
        """`holds` spares reading the registers, and `read_before` reading those scopes.

        `decisions` and `visible` leave out what a reader may not see. `projects` stands in for the records'
        projects, where only some of the records are at hand.
        """
        state = contents.state
        self.decisions = DecisionIndex(state, state.standing_decisions() if decisions is None else decisions)
        settings = with_answered_years(settings, self.decisions.all(YearEnd))
        self.settings, self.as_of, self.no_holds = settings, as_of, no_holds
        standing = StandingSettings(state, settings, self.decisions.answers)
        self.standing_settings = with_gone_marked(standing.settings, settings)
        self.changes = [Change(doubt, None) for doubt in standing.unanswered]
        self.vocabulary = self.decisions.vocabulary(standing.settings)
        self._vocabulary_on_file = vocabulary_on_file(self.standing_settings, self.decisions)
        self.schedule = Schedule(contents, self.decisions, visible)
        self.reader = SeriesReader(settings, self.schedule, self.decisions)
        if holds is None:
            known = KnownProjects(contents) if projects is None else projects
            registers = Registers(contents, settings, self.vocabulary, self.decisions, known, read_before)
            holds = Holds(with_unknown_doubted(list(registers.holds()), contents, self.schedule), pooled=pooled)
        self.holds = holds
        self.has_register = any(not source.withdrawn for source in workspace_hold_sources(state))
        self._registry_of = {
            version.seq: source.key for source in state.sources("records") for version in source.versions
        }
        self.user_shapes = {version.name: contents.text(version) for version in state.current("shapes")}
        self.last_change = last_change(state)
        self._keys: dict[str, Keys] = {}
        self._answers: BoundedCache[object, tuple[tuple[str, KeyAnswers], ...]] = BoundedCache()
        # A review that is withdrawn, emptied or used for another series releases none of the holds that it listed.
        self.once_listed: dict[str, set[str]] = {}
        for source in state.sources("records"):
            if source.key in holds.by_reach:
                for version in (each for each, ended_by in source.newest_first() if ended_by):
                    for _, key, _ in contents.indexed(version.seq):
                        self.once_listed.setdefault(key, set()).add(source.key)

    @cached_property
    def cross_review_clauses(self) -> dict[str, tuple[Clause, str]]:
        return cross_review_clauses(self.holds, self.as_of)

    def registries(self, rows: Iterable[RecordRow]) -> dict[str, bool]:
        """The registries whose holds apply to a record, and whether each claims to list all that do."""
        found = {WORKSPACE: self.has_register or self.no_holds}
        for row in rows:
            registry = self._registry_of.get(row.ref[0], WORKSPACE)
            complete = "hold_registry" in row.values and not row.earlier
            if complete or registry in self.holds.by_reach:
                found[registry] = found.get(registry, False) or complete
            if self.once_listed:
                for registry in sorted(self.once_listed.get(identity(row.claim.id), ())):
                    found.setdefault(registry, False)
        return found

    @cached_property
    def rulings(self) -> Rulings:
        return Rulings(self.holds, self.decisions, self.settings, self.offices, self.reader.row)

    @cached_property
    def listed(self) -> Listed:
        return Listed((clause for hold in self.holds.all for clause in hold.clauses), self.schedule)

    @cached_property
    def offices(self) -> scope.Offices:
        return scope.Offices(self.vocabulary)

    def office_of(self, row: RecordRow) -> str:
        """The same text for all rows of one office, however it is spelt; "" for a row that names none."""
        return self.offices.joined(row.names.office)

    @cached_property
    def decisions_behind(self) -> DecisionsBehind:
        return DecisionsBehind(self.decisions)

    def series(
        self, member: Member, claim: Callable[[ClaimRef], Claim], versions: Mapping[int, SourceVersion]
    ) -> Series:
        """A record's rows as read, with what people have decided and ruled about it."""
        return self.with_rulings(self.listed.marked(self.reader.read(member, claim, versions)))

    def with_rulings(self, series: Series) -> Series:
        if series.member.subject == "stray" or not (series.decisions or self.rulings.select_records):
            return series if series.ruled is UNRULED else series._replace(ruled=UNRULED)
        return series._replace(ruled=self.rulings.of(series, self.registries(series.rows)))

    def __getstate__(self) -> dict[str, object]:
        """A worker compiles the rulings' selectors and the holds' matchers for itself."""
        made_again = "rulings", "listed", "decisions_behind", "offices"
        kept = {name: value for name, value in vars(self).items() if name not in made_again}
        return {**kept, "_keys": {}, "_answers": BoundedCache()}

    def answers(self, names: Names, registries: tuple[tuple[str, bool], ...]) -> tuple[tuple[str, KeyAnswers], ...]:
        """The keys that a row answers to in each registry that has holds. Many rows have the same names."""
        found = self._answers.get((names, registries))
        if found is None:
            found = tuple((name, keys.answers(names)) for name, _ in registries if (keys := self.keys(name)))
            if self.cross_review_clauses and (elsewhere := self.keys(ELSEWHERE)):
                found += ((ELSEWHERE, KeyAnswers(elsewhere.answers(names).certainly)),)
            self._answers[names, registries] = found
        return found

    def keys(self, registry: str) -> Keys | None:
        """None for a registry with no holds."""
        if registry not in self._keys:
            if registry == ELSEWHERE:
                clauses = [clause._replace(exceptions=()) for clause, _ in self.cross_review_clauses.values()]
            else:
                clauses = [c for at in self.holds.by_reach.get(registry, ()) for c in self.holds[at].clauses]
            if not clauses:
                return None
            if len(self._keys) > 1000:
                # A review's own keys are used once.
                self._keys = {name: keys for name, keys in self._keys.items() if name in (WORKSPACE, ELSEWHERE)}
            known, kept = self.vocabulary, self._vocabulary_on_file
            self._keys[registry] = (
                StandingKeys(registry, clauses, known, kept) if kept else Keys(registry, clauses, known)
            )
        return self._keys[registry]


def last_change(state: State) -> int:
    """The latest entry that could change any verdict."""
    ended = (each.seq for each in (*state.withdrawals, *state.revocations.values()))
    return max((*state.versions, *state.decisions, *ended), default=0)


def context_hash(state: State, settings: Settings, shapes: str, *, pooled: bool) -> str:
    """Changes with anything that could change verdicts at large, and not with records or decisions on single ones."""
    roles: list[Role] = ["schedule", "events", "shapes"]
    sources = workspace_hold_sources(state) + [source for role in roles for source in state.sources(role)]
    if pooled:
        sources += [s for s in state.sources("records") if any(v.extraction.counts.get("hold") for v in s.versions)]
    return digest(
        [
            (list(dict.fromkeys(version.key for version in source.versions)), source.latest.key, source.withdrawn)
            for source in sources
        ],
        [(each.type, each.subject, own_values(each)) for each in state.standing_decisions() if not names_records(each)],
        with_gone_marked(StandingSettings(state, settings).settings, settings).model_dump(),
        shapes,
        scope.READER_VERSION,
        retention.READER_VERSION,
    )
