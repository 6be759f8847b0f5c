"""Works out all that some verdicts depend on, and which of it the recipient may see."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, cached_property

from holdgraph.access.batch_steps import Line, Step
from holdgraph.access.batches import Batch, batches
from holdgraph.access.extract.containers import blocking_containers
from holdgraph.access.extract.request import ExtractRequest, runs_and_records
from holdgraph.access.view import ReaderView
from holdgraph.domain.context import CheckContext
from holdgraph.domain.decisions.index import decided_records
from holdgraph.domain.holds.hold_set import WORKSPACE, Hold, Holds
from holdgraph.domain.holds.unknown_listed import claims_behind
from holdgraph.domain.labels import Clearance
from holdgraph.domain.records.index import Member, RecordIndex
from holdgraph.domain.retention.schedule import item_wording
from holdgraph.domain.snapshot import Snapshot
from holdgraph.ledger.decisions import Decision
from holdgraph.ledger.entries import Run, SourceVersion
from holdgraph.ledger.proposed import CONFIRMED_READER
from holdgraph.ledger.state import State
from holdgraph.model.claims import Claim, identity
from holdgraph.model.reachable import reachable
from holdgraph.model.verdicts import ClaimRef, Verdict, rests_on

_ABOUT_ONE_THING = "review", "notice", CONFIRMED_READER


def bears_on(claim: Claim, keys: set[str]) -> bool:
    """Whether a claim could matter to these records. If its source travels whole, it may not be left out."""
    if claim.kind in ("hold", "item", "order"):
        return True
    return identity(claim.id) in keys or identity(claim.get("parent_id")) in keys


def holds_reaching(holds: Holds, state: State, rows: Iterable[ClaimRef]) -> list[Hold]:
    """The workspace's holds, and those of the reviews that have these rows."""
    registries = {WORKSPACE, *(state.source_of[ref[0]].key for ref in rows)}
    return [hold for hold in holds.all if holds.reach(hold) in registries]


def lines_of(batch: Batch, step: Step) -> list[Line]:
    return [*batch.passed(step), *batch.objected(step)]


class Needed:
    """Runs, with all their records or the `chosen` ones and their contents. With `everything`, all history too.

    Decisions and sign-off are taken up to the snapshot `later`, which may be past the last run.
    """

    def __init__(self, snapshot: Snapshot, clearance: Clearance, request: ExtractRequest) -> None:
        self.snapshot, self.contents, self.everything = snapshot, snapshot.contents, request.everything
        self.view = view = ReaderView(snapshot, clearance.labels, clearance)
        self.clearance = clearance
        self.all_of_it = self.everything and not view.restricted
        runs, self.chosen = runs_and_records(view, request)
        self.later = snapshot if request.up_to_now else _after_command(snapshot, runs[-1])
        self.batches = batches(view.of_snapshot(self.later))
        self._record_index = cache(lambda number: snapshot.at(view.all_runs[number - 1]).record_index)
        self._unabridged = {run.number for run in runs} if self.chosen is None else set()
        numbers, keys, signed = self._with_sign_off({run.number for run in runs})
        self.signed_off = bool(signed)
        self.runs = [view.all_runs[number - 1] for number in sorted(numbers)]
        self.state = (snapshot if self.everything else snapshot.at(self.runs[-1])).state
        self._refs = {ref for line in signed for ref in line.rows if ref[0] in self.state.versions}
        self._entire: set[int] = set()  # versions that are needed as a whole, even if they hold no claim
        self._registers: set[int] = set()
        self._former: set[str] = set()  # earlier ids of these records, under which a decision may keep them
        self.answered: set[tuple[str, str]] = set()  # the subjects and words of the answers that they stand on
        self.answered_openly: set[tuple[str, str]] = set()  # those of records that the recipient sees whole
        self.containers: set[str] = set()  # those that travel as evidence, with no verdict
        self.placed: set[str] = set()  # records whose containers all travel
        self.holds: dict[int, Holds] = {}  # by run number
        self.verdicts: dict[int, list[Verdict]] = {}
        for run in self.runs:
            self._take_run(run, self._record_index(run.number), None if run.number in self._unabridged else keys)
        self.keys = {verdict.key for each in self.verdicts.values() for verdict in each if verdict.rows}
        if self.everything:
            self._entire.update(self.state.versions)
        releases = (each for each in self.state.decisions.values() if each.type == "release")
        self._entire.update(each.evidence for each in releases if each.subject in self._subjects)
        self.claims: dict[int, dict[int, Claim]] = defaultdict(dict)  # by version, then position
        self.hidden: set[int] = set()  # versions of which something is needed and may not be seen
        self._gather()
        self.whole = {seq for seq in self._used if self._travels_whole(self.state.versions[seq], request.whole_sources)}
        for seq in self.whole if not view.restricted else ():
            self.claims[seq] |= {at: claim for at, claim in self.claims_in(seq) if bears_on(claim, self.keys)}

    def is_wide(self, run: Run) -> bool:
        return run.complete and run.number in self._unabridged

    def _with_sign_off(self, numbers: set[int]) -> tuple[set[int], set[str], list[Line]]:
        """Why a record was destroyed lies in the verdicts that its sign-off stood on, so their runs come too."""
        lines = [line for batch in self.batches for step in batch.shown_steps for line in lines_of(batch, step)]
        whole = [self.view.all_runs[number - 1] for number in self._unabridged] if lines else []
        decided = {verdict.key for run in whole for verdict in self.snapshot.stored.verdicts(run)}
        wanted = set(self.chosen or ())
        while True:
            wanted = _with_contents(wanted, list(map(self._record_index, numbers))) if wanted else wanted
            signed = [line for line in lines if line.key in wanted or line.key in decided]
            keys, runs = {line.key for line in signed}, {line.run for line in signed} - {0}
            if keys <= wanted and runs <= numbers:
                return numbers, wanted, signed
            wanted, numbers = wanted | keys, numbers | runs

    def claims_in(self, seq: int) -> Iterable[tuple[int, Claim]]:
        return enumerate(self.contents.claims(self.state.versions[seq].extraction))

    def _take_run(self, run: Run, record_index: RecordIndex, wanted: set[str] | None) -> None:
        view, then = self.view, self.snapshot.at(run).state
        decided = [each for each in self.snapshot.stored.verdicts(run) if wanted is None or each.key in wanted]
        shown = [seen for each in decided if (seen := view.seen(run, each))]
        keys = [each.key for each in decided] if wanted is None else wanted
        around = [key for key in blocking_containers(record_index, shown) if self.clearance.record(key)]
        members = [record_index.member(key) for key in (*keys, *around) if key in record_index]
        # The receipt must say that a restricted one is withheld.
        unseen = (key for key in blocking_containers(record_index, decided) if key in record_index)
        self._refs.update(
            ref for key in unseen if not self.clearance.record(key) for ref in record_index.member(key).rows
        )
        carried = {each.key for each in shown}.union(around)
        self.containers.update(around)
        self.placed.update(each.key for each in members if each.containers and carried.issuperset(each.containers))
        self._refs.update(ref for member in members for ref in (*member.rows, *member.events))
        self._take_what_stands(run, members)
        self._take_items(run, members)
        self._take_holds(run, members)
        self._registers.update(each.seq for each in then.current("holds"))
        used = then.current() if self.is_wide(run) else then.current("shapes")
        self._entire.update(each.seq for each in used if each.role != "reference")
        for verdict in self.snapshot.stored.other_verdicts(run):
            if verdict.key in self.holds[run.number] or (verdict.subject == "run" and wanted is None):
                shown += filter(None, [view.seen(run, verdict)])
        self.verdicts[run.number] = shown

    def _take_what_stands(self, run: Run, members: Sequence[Member]) -> None:
        """Earlier rows and events travel only if they make a difference, and so do people's answers."""
        context = self.snapshot.context_of(run)
        answers, then = context.decisions.answers, self.snapshot.at(run).contents
        any_answer = any(each.type == "answer" for each in then.state.decisions.values())

        def read(member: Member) -> tuple[object, set[tuple[str, str]]]:
            answers.used.clear()
            series = self.snapshot.series(member, context)[1:] if member.rows else None
            return series, set(answers.used)

        for member in members:
            plain = Member(member.key, member.subject, member.rows, member.containers, member.events)
            has_more = len(member.claims) > len(plain.claims)
            if not any_answer and not has_more:
                continue
            found = read(member)
            if has_more and found != read(plain):
                self._refs.update(member.claims)
                self._former.update(member.former)
                self.placed.update(member.placed_ids(self.contents))
            self.answered |= found[1]
            if all(map(self.clearance.claim, member.claims)):
                self.answered_openly |= found[1]
        if any_answer:
            general = CheckContext(then, context.settings, context.as_of, pooled=run.pool_holds)
            self.answered |= general.decisions.answers.used

    def _take_items(self, run: Run, members: Sequence[Member]) -> None:
        context = self.snapshot.context_of(run)
        items = [item.ref for item in context.schedule.all()]
        if self.is_wide(run):
            self._refs.update(items)
            return
        for series in (self.snapshot.series(member, context) for member in members if member.rows):
            for term in (term for row in series.rows for term in row.timing.terms):
                # An unlisted code counts differently once any schedule is loaded, so one item must show that one was.
                self._refs.update(term.claims, items[:1] if term.unlisted else ())

    def _take_holds(self, run: Run, members: Sequence[Member]) -> None:
        holds, rows = self.snapshot.stored.holds(run), (ref for member in members for ref in member.rows)
        considered = holds_reaching(holds, self.snapshot.at(run).state, rows)
        self._refs.update(each.claim for hold in considered for each in hold.statements)
        self._refs.update(ref for hold in considered for ref in hold.past.claims)
        schedule = self.snapshot.context_of(run).schedule
        self._refs.update(claims_behind(considered, self.snapshot.at(run).contents, schedule).values())
        self.holds[run.number] = Holds(filter(self.clearance.hold, considered), pooled=holds.pooled)

    @cached_property
    def _subjects(self) -> set[str]:
        """What a decision must be about, to bear on these verdicts through a hold."""
        return {name for holds in self.holds.values() for hold in holds.all for name in hold.subjects}

    def _gather(self) -> None:
        clearance = self.clearance
        self._refs.update((seq, at) for seq in self._entire for at, _ in self.claims_in(seq))
        # One restricted statement hides the whole of a hold, as it does everywhere else.
        holds = (
            [hold for run in self.runs for hold in self.snapshot.stored.holds(run).all] if self.view.restricted else []
        )
        barred = {each.claim for hold in holds if not clearance.hold(hold) for each in hold.statements}
        for ref in sorted(self._refs):
            if ref not in barred and clearance.claim(ref):
                self.claims[ref[0]][ref[1]] = self.contents.claim(ref)
            else:
                self.hidden.add(ref[0])
        self.hidden.update(seq for seq in self._entire if not clearance.version(seq))

    @property
    def _used(self) -> set[int]:
        return {ref[0] for ref in self._refs} | self._entire

    @cached_property
    def versions(self) -> list[SourceVersion]:
        """Every version of each source that is drawn on: which is the latest tells what has vanished."""
        sources = {self.state.source_of[seq] for seq in self._used | self._registers | self._workbooks()}
        return [each for seq, each in self.state.versions.items() if self.state.source_of[seq] in sources]

    def _workbooks(self) -> set[int]:
        """Those in which counsel gave a ruling that travels. They list other records too, so their hashes must do."""
        hashes = {each.workbook for each, _ in self.decisions() if each.type == "ruling"}
        return {seq for seq, each in self.state.versions.items() if each.sha256 in hashes}

    def _travels_whole(self, version: SourceVersion, whole_sources: bool) -> bool:
        read = version.extraction
        if version.seq in self.hidden or not self.clearance.whole(version.seq):
            return False
        if whole_sources or version.seq in self._entire:
            return True
        if len(self.claims[version.seq]) < sum(read.counts.values()):
            return False
        # A workbook may have sheets that were never read, and an inventory may have titles and totals.
        plain_register = read.reader == "csv" and version.role == "holds"
        return self.chosen is None or read.reader in _ABOUT_ONE_THING or plain_register

    def present_labels(self) -> set[str]:
        """Those that what travels carries now."""
        clearance, source_of = self.clearance, self.snapshot.state.source_of
        labels = {label for each in self.versions for label in clearance.labels_of_version(each.seq)}
        for seq, claims in self.claims.items():
            if any(each.extraction.row_labels for each in source_of[seq].versions):
                labels.update(label for position in claims for label in clearance.labels_of((seq, position)))
        return {label for label in labels if clearance.allows([label])}

    def decisions(self) -> Iterable[tuple[Decision, dict[str, str]]]:
        """Those that the recipient may see and that bear on these verdicts, each with the records that travel."""
        state = self.later.state
        claims = [claim for each in self.claims.values() for claim in each.values()]
        subjects = self._subjects | {item_wording(claim) for claim in claims if claim.kind == "item"}
        names = {identity(value) for claim in claims for value in claim.values} if state.decisions else set()
        keys = self.keys | self.containers | self._former
        stood_on = {seq for verdicts in self.verdicts.values() for each in verdicts for seq in rests_on(each)}
        for decision in state.decisions.values():
            # An answer about open and restricted words at once still has to explain the open ones.
            if not self.view.decisions.shows(decision) and not _answers_any(decision, self.answered_openly):
                continue
            records = {key: then for key, then in decided_records(state, decision).items() if key in keys}
            if decision.type == "answer":
                # A run records the settings and maps that these answers leave, so no look-up finds them again.
                general = bool(decision.field) or decision.topic.endswith(" in the settings")
                bears = general or _answers_any(decision, self.answered)
            elif decision.type == "ruling" and (decision.standing or (decision.covers and any(decision.selectors))):
                bears = decision.subject in subjects  # it selects, or keeps in doubt, records that it does not name
            elif decision.records:
                bears = bool(records) and (decision.type != "ruling" or decision.subject in subjects)
            elif decision.type == "year":
                bears = True  # like the setting that it stands for
            elif decision.type == "trigger" and decision.period:
                bears = identity(decision.period) in names
            else:
                bears = decision.subject in (names if decision.type in ("category", "name", "event") else subjects)
            if bears or decision.seq in stood_on or self.all_of_it:
                yield decision, records


def _after_command(snapshot: Snapshot, run: Run) -> Snapshot:
    """A certification makes a run and then records itself, and belongs with it."""
    own = [entry.seq for entry in snapshot.state.others if entry.command == run.command]
    return Snapshot(State(snapshot.state.ledger, max([run.seq, *own])), snapshot.office)


def _answers_any(decision: Decision, asked: set[tuple[str, str]]) -> bool:
    return decision.type == "answer" and any((decision.subject, words) in asked for words in decision.words)


def _with_contents(chosen: set[str], record_indexes: Sequence[RecordIndex]) -> set[str]:
    inside: dict[str, set[str]] = defaultdict(set)
    for record_index in record_indexes:
        for key in record_index:
            for container in record_index.containers(key):
                inside[container].add(key)
    return set(reachable(chosen, lambda key: inside.get(key, ())))
