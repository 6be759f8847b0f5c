"""`Workspace.claims`: the confirmation queue, rulings in bulk, the decisions made, and model proposals."""

import builtins
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from holdgraph.domain.decisions.index import record_decision, revoke_decision, signed
from holdgraph.domain.selectors import Where, parsed
from holdgraph.model.digest import sha256
from holdgraph.model.errors import InputError
from holdgraph.model.remedies import Remedy, compose, option
from holdgraph.model.text import counted
from holdgraph.questions import answers, doubt_answers, reviews, rulings, trials
from holdgraph.questions.decisions import Decisions
from holdgraph.questions.hold_work import hold_work
from holdgraph.questions.open_questions import NO_CLAIM, OpenQuestions, holds_named
from holdgraph.questions.queue_types import (
    Candidate,
    DecisionInfo,
    HoldWork,
    Outcome,
    Question,
    QuestionDetail,
    Waiting,
)
from holdgraph.questions.ranking import Ranking
from holdgraph.questions.readings import Limits
from holdgraph.questions.repeats import note_repeats
from holdgraph.questions.ruling_trial import try_ruling
from holdgraph.questions.selecting import Selection
from holdgraph.questions.simulator import Answer, Simulator
from holdgraph.questions.wording import Questions, waiting_record
from holdgraph.questions.written_answers import written_answer
from holdgraph.workspace.arguments import File, Labels, Target, Words, several
from holdgraph.workspace.outputs import opened
from holdgraph.workspace.section import Section

if TYPE_CHECKING:
    from holdgraph.questions.proposals.proposing import CallInfo, Proposing


class Claims(Section):
    """A question is named by its id or, where only one fits, by the hold's id, the category, name, code or header.

    With `dry_run`, an answer needs no `by` or `reason`, records nothing, and returns what it would change.
    """

    def list(self, *, counted: int = 50, dismissed: bool = False, labels: Labels = None) -> builtins.list[Question]:
        """What waits, most blocking first. The effect of each answer is counted for the first `counted` questions."""
        simulator = self._simulator(labels)
        open_questions = OpenQuestions(simulator)
        questions = Questions(simulator, open_questions)
        queue = questions.queue(dismissed=dismissed)
        aside = [
            each
            for each in open_questions.waiting
            if each.id in open_questions.proposed.dismissed and not each.proposal
        ]
        if aside and not dismissed:
            self._tell(f"Dismissed, and still leaving records in doubt: {len(aside):,}; --dismissed lists them.")
        if open_questions.idle and not dismissed:
            self._tell(f"Changes that would free nothing now: {len(open_questions.idle):,}; --dismissed lists them.")
        return [questions.question(found, counted=place < counted) for place, found in enumerate(queue)]

    def show(self, question: str, *, labels: Labels = None) -> tuple[Question, builtins.list[Waiting]]:
        """One question, and the records that wait for it."""
        simulator = self._simulator(labels)
        open_questions = OpenQuestions(simulator)
        questions, found = Questions(simulator, open_questions), open_questions.find(question)
        return questions.question(found, counted=True), questions.waiting(found)

    def detail(self, question: str, *, labels: Labels = None) -> QuestionDetail:
        """What `show` gives and, for a hold, its `candidates` and the terms that a further ruling might name."""
        simulator = self._simulator(labels)
        open_questions = OpenQuestions(simulator)
        questions, found = Questions(simulator, open_questions), open_questions.find(question)
        # Holds that share a wording share a question, but each has a matter and custodians of its own.
        holds = holds_named(simulator, question) or [*(found.holds if found.kind == "hold" else ())]
        ranked, terms = (questions.ranking.of(holds), questions.ranking.terms(holds)) if holds else ([], [])
        return QuestionDetail(questions.question(found, counted=True), questions.waiting(found), ranked, terms)

    def candidates(self, hold: str, *, labels: Labels = None) -> builtins.list[Candidate]:
        """Every record that a hold leaves in doubt, the likeliest first, and why. The order decides nothing."""
        simulator = self._simulator(labels)
        return Ranking(simulator).of(rulings.holds_called(simulator, OpenQuestions(simulator), hold))

    def hold(self, hold: str, *, labels: Labels = None) -> HoldWork:
        """A hold's rulings so far and its `candidates`, whether or not the queue asks about it."""
        simulator = self._simulator(labels)
        return hold_work(simulator, rulings.holds_called(simulator, OpenQuestions(simulator), hold))

    def preview(self, question: str, reading: str | None = None, *, labels: Labels = None) -> Outcome:
        """What `confirm` would change or, given a reading, what `set` would."""
        if reading is None:
            return self.confirm(question, dry_run=True, labels=labels)
        return self.set(question, reading, dry_run=True, labels=labels)

    def confirm(
        self,
        question: str,
        *,
        only_certain: bool = False,
        as_read: bool = False,
        by: str = "",
        reason: str = "",
        dry_run: bool = False,
        labels: Labels = None,
    ) -> Outcome:
        """Make certain what the question lists as `proposed`; with `only_certain`, drop a hold's open clauses.

        `as_read` confirms a hold's reading as it stands, with whatever it leaves open.
        """
        if as_read and only_certain:
            raise InputError(
                compose(
                    option("as-read"),
                    " keeps a reading's open clauses, and ",
                    option("only-certain"),
                    " drops them; give one",
                )
            )
        if not dry_run:
            signed(by, reason)
        seen = self._simulator(labels)
        found = OpenQuestions(seen).find(question, proposals=not as_read)
        if as_read:
            if not (unchanged := answers.as_read(found)):
                raise InputError(f'{found.id}, about "{found.name}", has no machine reading that waits to be confirmed')
            return self._answer(seen, answers.lead_in(found), unchanged, by, reason, dry_run)
        if found.kind == "review" and found.proposal and not only_certain:
            effect, moves = reviews.tried(seen, found.proposal)
            words = builtins.list(reviews.in_words(seen.state, found.proposal))
            outcome = Outcome(said=f"{found.name} states:", reading=words, effect=effect, moves=moves)
            if not dry_run:
                with self._unchanged(seen):
                    number = reviews.accept(seen.state, seen.view.office, found.proposal, by=by, reason=reason)
                    outcome.decisions.append(number)
            return outcome
        worded = answers.narrowing(found) if only_certain else answers.confirmation(seen, found)
        if worded is None:
            what = "no reading with both certain and open clauses" if only_certain else "nothing proposed to confirm"
            how = Remedy("answer-question", answers.how_to_set(found))
            ruling = compose("; or ", Remedy("rule-on-records")) if found.kind == "hold" else ""
            raise InputError(compose(f'{found.id}, about "{found.name}", has {what}: ', how, ruling))
        return self._answer(seen, answers.lead_in(found), worded, by, reason, dry_run)

    def set(
        self,
        question: str,
        reading: str = "",
        *,
        categories: Words = (),
        projects: Words = (),
        offices: Words = (),
        first: str = "",
        last: str = "",
        except_categories: Words = (),
        except_projects: Words = (),
        except_offices: Words = (),
        containing: Words = (),
        records: Words | None = None,
        trigger: str | None = None,
        override: bool = False,
        by: str = "",
        reason: str = "",
        dry_run: bool = False,
        labels: Labels = None,
    ) -> Outcome:
        """Write the reading yourself, in plain words or as limits.

        For a category it is the known categories or "none"; for a near name, "same" or "different"; for a schedule
        item, an instruction. For an order to keep, an unread part or a column it is "keep" or "harmless", for a column
        also a field, and for a change "keep" or "accept". `containing` and `records` answer only some wordings.

        A near event is "same" or "different", and a year's end is MM-DD. `trigger="closed"` lets the closed date stand
        for the events of an item or a period. A reading that ends an item's permanence needs `override`.

        An office is "same as" or "different from" other spellings, with semicolons between them.
        """
        if not dry_run:
            signed(by, reason)
        limits = Limits(
            several(categories),
            several(projects),
            several(offices),
            first,
            last,
            *map(several, (except_categories, except_projects, except_offices)),
        )
        simulator = self._simulator(labels)
        part = doubt_answers.Portion(several(containing), None if records is None else several(records))
        written = written_answer(simulator, question, reading, limits, part, trigger=trigger, override=override)
        outcome = self._answer(simulator, written.lead_in, written.worded, by, reason, dry_run)
        outcome.notes.extend(written.notes)
        return outcome

    def dismiss(self, question: str, *, by: str, reason: str, labels: Labels = None) -> Outcome:
        """Take a question or a proposal off the queue. Its records stay as they are."""
        who, simulator = signed(by, reason), self._simulator(labels)
        open_questions = OpenQuestions(simulator)
        found = open_questions.find(question)
        if found.id in open_questions.proposed.dismissed or found not in open_questions.waiting:
            raise InputError(f'{found.id}, about "{found.name}", is not in the queue')
        if found.claim == NO_CLAIM:
            raise InputError(f"{found.id} is about a setting, and cannot be dismissed: {answers.how_to_set(found)}")
        body = {"question": found.id, "about": found.name, "labels": sorted(found.labels), "claim": found.claim}
        with self._unchanged(simulator):
            number = simulator.state.record("dismissal", {**body, **who})
        stay = f" It clears nothing: {counted(len(found.keys), 'record')} in doubt." if found.keys else ""
        return Outcome(said=f"{found.id} is off the queue.{stay}", decisions=[number])

    def rule(
        self,
        hold: str,
        *,
        covers: bool,
        where: Mapping[str, Words] | Words | None = None,
        title_contains: Words = (),
        mentions: Words = (),
        during: str = "",
        records: Words | None = None,
        rest: bool = False,
        standing: bool = False,
        replaces: int | None = None,
        by: str = "",
        reason: str = "",
        dry_run: bool = False,
        labels: Labels = None,
    ) -> Outcome:
        """Rule that a hold covers the selected records, or that it does not. `records` are ids.

        `where` maps columns to values, or lists conditions such as "closed>=2015". `during` is "FROM..TO".
        A `standing` ruling also meets later records, and may take the place of the one whose number it `replaces`.
        """
        if not dry_run:
            signed(by, reason)
        if isinstance(where, Mapping):
            columns = [Where(name, "=", value) for name, values in where.items() for value in several(values)]
            if not all(map(several, where.values())):
                raise InputError(compose(option("where"), " names a column with no value"))
        else:
            columns = [*map(parsed, several(where or ()))]
        named = None if records is None else several(records)
        simulator = self._simulator(labels)
        holds = rulings.holds_called(simulator, OpenQuestions(simulator), hold)
        selection = Selection(
            columns, several(title_contains), several(mentions), during.strip(), named, rest, standing
        )
        trial = try_ruling(simulator, holds, selection, covers=covers, replaces=replaces)
        for caution in trial.outcome.cautions if not dry_run else ():
            self._tell(caution)
        if trial.outcome.repeats and not dry_run:
            trial.outcome.decisions = trial.outcome.repeats
        elif trial.answers and not dry_run:
            with self._unchanged(simulator):
                if replaces is not None:
                    revoke_decision(simulator.state, replaces, by=by, reason=reason)
                trial.outcome.decisions = [_recorded(simulator, each, by, reason) for each in trial.answers]
        return trial.outcome

    def workbook(self, target: Target, *, labels: Labels = None) -> int:
        """Write each hold's rules, near misses and ranked groups for counsel. Returns how many rows take an answer."""
        from holdgraph.questions.counsel.writing import write_workbook

        simulator = self._simulator(labels)
        with opened(target, self._folder) as out:
            return write_workbook(simulator, out)

    def rule_from(
        self, file: File, *, by: str = "", reason: str = "", dry_run: bool = False, labels: Labels = None
    ) -> Outcome:
        """Read counsel's answers back, and keep the file as a source. What cannot count is refused by name."""
        from holdgraph.ingest.formats.limits import read_file
        from holdgraph.ingest.intake import Intake
        from holdgraph.questions.counsel.answers import read_answers
        from holdgraph.questions.counsel.keeping import keep
        from holdgraph.questions.counsel.reading import rows_of

        if not dry_run:
            signed(by, reason)
        simulator, path = self._simulator(labels), Path(file)
        data = read_file(path)
        rows = rows_of(data, path)
        made, notes, outcome = read_answers(simulator, rows, path.name, sha256(data))
        if not dry_run and any(row.is_typed_on for row in rows):
            for caution in outcome.cautions:
                self._tell(caution)
            with self._unchanged(simulator):
                intake = Intake(simulator.state, self._folder.home, simulator.view.office, self._tell, lambda _: None)
                keep(simulator, intake, path, data, rows, by.strip())
                reasons = (f"{reason} ({note})" if note else reason for note in notes)
                outcome.decisions = [_recorded(simulator, it, by, why) for it, why in zip(made, reasons, strict=True)]
        return outcome

    def decisions(self, *, labels: Labels = None) -> builtins.list[DecisionInfo]:
        """Who decided what, when and why, and whether it is standing, lapsed, replaced or revoked."""
        return Decisions(self._simulator(labels)).all()

    def decision(self, number: int, *, labels: Labels = None) -> tuple[DecisionInfo, builtins.list[Waiting]]:
        """One decision, and the records that it names or, if it is a standing ruling, takes now."""
        simulator = self._simulator(labels)
        decisions = Decisions(simulator)
        info, keys = decisions.numbered(number), filter(simulator.counts, decisions.keys(number))
        return info, [waiting_record(simulator, key) for key in keys]

    def preview_revoke(self, number: int, *, labels: Labels = None) -> Outcome:
        """What `revoke` would change."""
        decisions = Decisions(self._simulator(labels))
        return decisions.without(decisions.revocable(number))

    def revoke(self, number: int, *, by: str, reason: str, labels: Labels = None) -> DecisionInfo:
        """Take back any decision but a disposal. It stays in the history."""
        signed(by, reason)
        simulator = self._simulator(labels)
        decisions = Decisions(simulator)
        info = decisions.revocable(number)
        with self._unchanged(simulator):
            decisions.revoke(info, by=by, reason=reason)
        return info

    def propose(self, names: Words = (), *, again: bool = False, labels: Labels = None) -> "Proposing":
        """Ask the configured model about unfinished scopes and reviews with no usable headings, or those named."""
        from holdgraph.questions.proposals.proposing import client_for, propose
        from holdgraph.questions.unfinished import extractors

        client = client_for(self._folder.settings_file)
        wanted = extractors(self._simulator(labels), several(names), self._folder.home)
        return propose(self._folder, client, wanted, again=again, tell=self._tell)

    def calls(self, *, labels: Labels = None) -> "builtins.list[CallInfo]":
        """Every call to a model, with its prompt, raw replies and validation reports."""
        from holdgraph.questions.proposals.proposing import calls

        return builtins.list(calls(self._folder.view(labels)))

    def _simulator(self, labels: Labels) -> Simulator:
        return Simulator(self._folder.snapshot(), labels)

    @contextmanager
    def _unchanged(self, simulator: Simulator) -> Iterator[None]:
        """Records in the state that an answer was worked out on. The lock is not held while records are decided."""
        ledger = self._folder.ledger(create=True)
        with ledger.writing():
            if ledger.head()[1] != simulator.state.head:
                raise InputError("the workspace changed while this answer was worked out; give it again")
            yield

    def _answer(
        self, simulator: Simulator, said: str, worded: answers.Worded, by: str, reason: str, dry_run: bool
    ) -> Outcome:
        made = [worded.answer, *worded.further]
        if simulator.rereads(worded.answer):
            effect, moves = trials.tried(simulator, worded.answer)
        else:
            effect, moves = simulator.moved(simulator.decide(simulator.supposing(made), None))
        records = [simulator.name(key) for key in worded.keys if simulator.counts(key)]
        outcome = Outcome(said=said, reading=worded.words, records=records, effect=effect, moves=moves)
        note_repeats(simulator, made, outcome)
        if not dry_run:
            outcome.decisions = outcome.repeats or self._record(simulator, made, by, [reason] * len(made))
        return outcome

    def _record(
        self, simulator: Simulator, made: Sequence[Answer], by: str, reasons: Sequence[str]
    ) -> builtins.list[int]:
        rereads = any(map(simulator.rereads, made))
        with self._unchanged(simulator):
            numbers = [_recorded(simulator, each, by, why) for each, why in zip(made, reasons, strict=True)]
            if rereads:
                trials.read_again(simulator.state, simulator.view.office)
        return numbers


def _recorded(simulator: Simulator, answer: Answer, by: str, reason: str) -> int:
    return record_decision(simulator.state, answer.decision, by=by, reason=reason, records=answer.records).seq
