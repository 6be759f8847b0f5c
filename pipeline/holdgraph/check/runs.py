"""Decides records on what the workspace knows, and records the run."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

from holdgraph.check import own_shapes
from holdgraph.check.evaluator import Decided, Evaluator, Rulebook
from holdgraph.check.last_check import LastCheck
from holdgraph.check.shards import cut, shard_size
from holdgraph.check.terms import HG
from holdgraph.check.unchanged import ABOUT_THE_FACTS
from holdgraph.domain.context import CheckContext, context_hash
from holdgraph.domain.holds.hold_set import WORKSPACE, Holds
from holdgraph.domain.holds.scope_reader import Readings
from holdgraph.domain.holds.statements import readings_in
from holdgraph.domain.labels import Clearance
from holdgraph.domain.records.index import RecordIndex
from holdgraph.domain.rules import our_shapes, shapes_blob
from holdgraph.domain.snapshot import Snapshot
from holdgraph.ledger.blocks import BLOCK, pack_verdicts
from holdgraph.ledger.contents import Contents
from holdgraph.ledger.entries import Run, SourceVersion
from holdgraph.ledger.state import State
from holdgraph.model.dates import AsOf
from holdgraph.model.digest import digest
from holdgraph.model.errors import InputError
from holdgraph.model.remedies import Remedy, compose, option
from holdgraph.model.settings import Settings, checked_settings
from holdgraph.model.software import software_versions
from holdgraph.model.text import counted
from holdgraph.model.verdicts import SUMMARY, Finding, HoldId, Rule, Verdict, tally
from holdgraph.runtime.processes import available_cores
from holdgraph.runtime.worker_pool import in_workers
from holdgraph.shacl.engine import Engine

# What is being done, how much of it is done, and how much there is if that is known.
Progress = Callable[[str, int, int | None], None]


@dataclass(frozen=True, kw_only=True)
class Options:
    as_of: AsOf
    overrides: Mapping[str, Any] = field(default_factory=dict)
    no_holds: bool = False
    pool_holds: bool | None = None  # None leaves it as it was
    engine: Engine = "fast"
    full: bool = False  # decide every record anew, whatever has not changed
    trial: bool = False  # the verdicts will not be stored
    jobs: int | None = None
    scheduler: str | None = None
    progress: Progress = lambda stage, done, total: None
    tell: Callable[[str], None] = lambda message: None

    @property
    def processes(self) -> int:
        return self.jobs or available_cores()

    def settings(self, office: Settings) -> Settings:
        return checked_settings({**office.model_dump(), **self.overrides}, "an option")

    def are_those_of(self, run: Run) -> bool:
        """But for the date."""
        return (self.overrides, self.no_holds, bool(self.pool_holds)) == (run.overrides, run.no_holds, run.pool_holds)

    def after(self, run: Run) -> "Options":
        """With what that run was given, unless these options say otherwise."""
        pooled = run.pool_holds if self.pool_holds is None else self.pool_holds
        return replace(self, overrides={**run.overrides, **self.overrides}, pool_holds=pooled)


def user_shapes(contents: Contents) -> dict[str, str]:
    return {version.name: contents.text(version) for version in contents.state.current("shapes")}


def decide(
    contents: Contents,
    context: CheckContext,
    rulebook: Rulebook,
    record_index: RecordIndex,
    wanted: set[str] | None,
    options: Options,
    last: LastCheck | None = None,
    met_by_others: Set[str] = frozenset(),
) -> Iterator[Decided]:
    """Decide the wanted records, with their containers and contents, and record nothing.

    Those of the verdicts of `last` whose dependencies are unchanged are carried over.
    """
    if not rulebook.shardable:
        wanted = None
    total = len(record_index if wanted is None else wanted)
    jobs = options.processes
    size = shard_size(total, jobs) if rulebook.shardable else len(record_index)
    shards = cut(contents, context, record_index, record_index.families(wanted), size, rulebook.reads(HG.quote))
    if last:
        shards = (each._replace(earlier=last.blocks_of(member.key for member in each.members)) for each in shards)
    if met_by_others:
        shards = (each._replace(met_by_others=met_by_others) for each in shards)
    done, evaluator = 0, Evaluator(context, rulebook, hashed=not options.trial)
    if options.scheduler:
        from holdgraph.check.cluster import decide_on_cluster

        answers = decide_on_cluster(evaluator, shards, options.scheduler)
    else:
        answers = in_workers(evaluator, shards, min(jobs, -(-total // max(size, 1))))
    for decided in answers:
        done += len(decided.keys)
        options.progress("Deciding", done, max(done, total))
        yield decided


def record_run(
    state: State,
    office: Settings,
    options: Options,
    *,
    versions: Sequence[SourceVersion] | None = None,
    keys: Iterable[str] | None = None,
    read_before: Readings | None = None,
) -> Run:
    """Decide the records of these versions, or those with these keys, or with neither every current one."""
    snapshot, settings, shapes = Snapshot(state, office), options.settings(office), our_shapes()
    contents, pooled, shapes_hash = snapshot.contents, bool(options.pool_holds), state.ledger.put(shapes_blob(shapes))
    whole = keys is None and _are_all(state, versions)
    last = LastCheck.under(snapshot, shapes_hash) if whole and not options.full and options.engine == "fast" else None
    due = last.due_again(options.as_of) if last and options.are_those_of(last.run) else None
    holds = last.holds if last and due is not None and last.has_present_holds else None
    if last and due is not None and holds is None:
        read_before = readings_in(last.holds, contents, settings.date_order)
    context = CheckContext(
        contents,
        settings,
        options.as_of,
        no_holds=options.no_holds,
        pooled=pooled,
        holds=holds,
        read_before=read_before,
    )
    _refuse_false_declaration(contents, context)
    for change in context.changes:
        options.tell(compose("warning: ", change.doubt.why))
    rulebook = Rulebook(shapes, context.user_shapes, options.engine)
    own_shapes.check_before(rulebook, options.tell)
    record_index = snapshot.record_index
    if unknown := record_index.unknown_containers:
        options.tell(f"warning: no record has the id of {counted(len(unknown), 'container')} named in parent_id")
    stored = _patched(snapshot, context, rulebook, options, last, due) if last and due is not None else None
    if stored is None:
        wanted = None if whole else set(keys) if keys is not None else record_index.touched_by(versions or ())
        last = last if last and last.lists_holds_as(context.holds) else None
        shards = decide(contents, context, rulebook, record_index, wanted, options, last)
        stored = _stored(state, shards, rulebook, context.holds, len(record_index), options.tell)
    checked = state.current("records") if versions is None and keys is None else versions or ()
    summary = stored.summary
    summary["skipped_rows"] = sum(sum(each.extraction.described.skipped.values()) for each in checked)
    number, basis = len(state.runs) + 1, context_hash(state, settings, shapes_hash, pooled=pooled)
    flags = {"no_holds": options.no_holds, "pool_holds": pooled}
    inputs = digest(basis, options.as_of.text, flags, [version.key for version in state.current("records")])
    body = {
        "number": number,
        "id": f"{number}-{inputs[:8]}",
        "as_of": options.as_of.text,
        "engine": options.engine,
        **flags,
        "settings": context.standing_settings.model_dump(),
        "overrides": dict(options.overrides),
        "basis": basis,
        "shapes": shapes_hash,
        "holds": state.ledger.put(context.holds.packed()),
        "rules": rulebook.rules,
        **stored._asdict(),
        "summary": {name: summary[name] for name in SUMMARY},
        "conforms": not summary["violations"],
        "software": software_versions(),
    }
    state.record("run", body)
    return state.runs[-1]


class _Stored(NamedTuple):
    """The fields of a run's entry that say where its verdicts are."""

    verdict_blocks: Sequence[str]
    other_verdicts: str
    summary: Counter[str]
    complete: bool
    carried_over: int
    placed_as: int = 0


def _patched(
    snapshot: Snapshot, context: CheckContext, rulebook: Rulebook, options: Options, last: LastCheck, due: set[str]
) -> _Stored | None:
    """The last check with the records that are due decided again. None if every record must be read after all."""
    run, index, rules, holds = last.run, snapshot.record_index, rulebook.rules, context.holds
    same_holds, met = last.holds_bind_as_in(context), set[str]()
    if not same_holds:
        if (reached := last.reached_by_changed_holds(context)) is None:
            return None
        # The shapes see the holds only beside some record.
        due = {key for family in index.families(due | reached or {*islice(index, 1)}) for key in family}
        met = last.met_by_all_but(due)
    answers = list(decide(snapshot.contents, context, rulebook, index, due, options, met_by_others=met))
    verdicts = [verdict for answer in answers for verdict in answer.verdicts()]
    found = [] if same_holds else other_verdicts(answers, rules, holds, complete=True)
    findings = (it for each in (*verdicts, *found) for it in each.findings)
    if not same_holds and any(rules[it.rule].id in ABOUT_THE_FACTS for it in findings):
        return None  # a faulty fact may be one that every record rests on
    (blocks, summary), about_holds = last.with_these(verdicts), run.other_verdicts
    if not same_holds:
        others = _with_reviews_holds(found, last.other_verdicts, holds)
        summary.subtract(tally(last.other_verdicts, rules))
        summary.update(tally(others, rules))
        about_holds = snapshot.state.ledger.put(pack_verdicts(others))
    return _Stored(blocks, about_holds, summary, True, len(index) - len(verdicts), run.placed_as or run.number)


def _with_reviews_holds(found: Sequence[Verdict], before: Sequence[Verdict], holds: Holds) -> list[Verdict]:
    """A review's own holds are decided with its records. None of them has changed, so their verdicts stand."""
    shared = set(holds.by_reach.get(WORKSPACE, ()))
    verdicts = [each for each in before if each.key in holds and each.key not in shared]
    verdicts += [each for each in found if each.key in shared or each.subject == "run"]
    return sorted(verdicts, key=lambda each: holds.places.get(each.key, len(holds)))


def _stored(
    state: State, shards: Iterable[Decided], rulebook: Rulebook, holds: Holds, records: int, tell: Callable[[str], None]
) -> _Stored:
    ledger, number, answers, decided_count = state.ledger, len(state.runs) + 1, [], 0
    blocks: list[str] = []
    summary: Counter[str] = Counter()
    for decided in shards:
        rows = [(key, number, position) for position, key in enumerate(decided.keys, len(blocks) * BLOCK)]
        ledger.db.executemany("INSERT INTO verdict_index VALUES (?, ?, ?)", rows)
        blocks += map(ledger.put, decided.blocks)
        summary.update(decided.summary)
        decided_count += len(rows)
        answers.append(decided._replace(blocks=(), keys=()))
    if not decided_count:
        raise InputError("there are no records to check: name a review, an inventory or a folder of them")
    own_shapes.check_after(rulebook, answers, tell)
    complete = decided_count == records
    others = other_verdicts(answers, rulebook.rules, holds, complete=complete)
    summary.update(tally(others, rulebook.rules))
    carried_over = sum(answer.carried_over for answer in answers)
    return _Stored(blocks, ledger.put(pack_verdicts(others)), summary, complete, carried_over)


def _are_all(state: State, versions: Sequence[SourceVersion] | None) -> bool:
    return versions is None or {each.seq for each in versions} >= {it.latest.seq for it in state.sources("records")}


def _refuse_false_declaration(contents: Contents, context: CheckContext) -> None:
    """A hold that came inside an inventory was given to no option, and binds whatever is declared."""
    for hold in context.holds.all if context.no_holds else ():
        version = contents.state.versions[hold.statements[0].claim[0]]
        if hold.in_force(context.as_of) and (version.role == "holds" or hold.registry != WORKSPACE):
            which = f"hold {hold.id} of {version.name}" if Clearance(contents, ()).hold(hold) else "a restricted hold"
            raise InputError(
                compose(option("no-holds"), f" cannot be true: {which} is active; ", Remedy("drop-declaration"))
            )


def other_verdicts(answers: Sequence[Decided], rules: Sequence[Rule], holds: Holds, *, complete: bool) -> list[Verdict]:
    """What the shards found about holds and about the run, each finding once."""
    seen: dict[HoldId, dict[str, Finding]] = {}
    votes: Counter[tuple[HoldId, int]] = Counter()
    for answer in answers:
        for stable_id, findings in answer.about_holds.items():
            seen.setdefault(stable_id, {}).update({repr(each): each for each in findings})
            votes.update({(stable_id, each.rule) for each in findings})
    verdicts = []
    for stable_id, distinct in sorted(seen.items(), key=lambda each: holds.places[each[0]]):
        # That a hold matches no record is true only if every shard of a whole check says so.
        kept = [
            each
            for each in distinct.values()
            if not rules[each.rule].needs_every_record or (complete and votes[stable_id, each.rule] == len(answers))
        ]
        verdicts += [Verdict(stable_id, "hold", "undetermined", findings=kept)] if kept else []
    about_run = {repr(each): each for answer in answers for each in answer.about_run}
    if about_run:
        verdicts.append(Verdict("", "run", "undetermined", findings=[about_run[name] for name in sorted(about_run)]))
    return verdicts
