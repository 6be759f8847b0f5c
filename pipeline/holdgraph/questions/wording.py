"""Words each open question, and counts what each answer to it would do."""

from collections.abc import Iterator
from functools import cached_property

from holdgraph.domain.holds.criteria import criteria_cells
from holdgraph.domain.retention.schedule import noted_words
from holdgraph.ingest.readers.vocabulary import CRITERIA
from holdgraph.language.retention import unread_words
from holdgraph.ledger.proposed import CONFIRMED_READER
from holdgraph.model.claims import identity
from holdgraph.model.remedies import Remedy, compose
from holdgraph.model.shell import shell_quoted
from holdgraph.model.text import counted, listed, shortened
from holdgraph.model.verdicts import HoldId
from holdgraph.questions import answers, doubt_questions, due_reviews, readings, reviews
from holdgraph.questions.equivalence import EquivalenceGroups, representatives
from holdgraph.questions.open_questions import OpenQuestion, OpenQuestions
from holdgraph.questions.queue_types import Choice, Effect, Question, Waiting
from holdgraph.questions.ranking import Ranking
from holdgraph.questions.rulings import How, clearable, rule
from holdgraph.questions.selecting import few
from holdgraph.questions.simulator import Answer, Simulator
from holdgraph.reporting.decision_words import in_words

_EXAMPLES = 3


class Questions:
    def __init__(self, simulator: Simulator, open_questions: OpenQuestions) -> None:
        self._simulator, self._open_questions, self._groups = simulator, open_questions, EquivalenceGroups(simulator)
        self.ranking = Ranking(simulator)

    def queue(self, *, dismissed: bool) -> list[OpenQuestion]:
        """Most blocking first. An open proposal stands in for the reader's question about the same words."""
        gone, waiting = self._open_questions.proposed.dismissed, self._open_questions.waiting
        offered = {each.subject for each in waiting if each.proposal and each.id not in gone}
        shown = [
            each
            for each in waiting
            if (dismissed or each.id not in gone) and (each.proposal or each.subject not in offered)
        ]
        shown += self._open_questions.idle if dismissed else ()
        return sorted(shown, key=lambda each: (-self._blocking(each), -len(each.keys)))

    def _blocking(self, question: OpenQuestion) -> int:
        return 1 if question.kind == "review" else len(question.keys) - len(self._settled & question.keys.keys())

    @cached_property
    def _settled(self) -> set[str]:
        return {key for key, own in self._simulator.own.items() if own.status != "undetermined"}

    def question(self, question: OpenQuestion, *, counted: bool) -> Question:
        simulator = self._simulator
        holds = list(dict.fromkeys(simulator.holds[hold_id].id for hold_id in question.holds))
        confirmed = answers.confirmation(simulator, question)
        shown = Question(
            id=question.id,
            kind=question.kind,
            about=question.name,
            why="",
            words=question.name,
            proposed=confirmed.words if confirmed else [],
            proposed_by=question.proposal.model if question.proposal else "reader" if confirmed else None,
            changed_on_retry=list(question.proposal.changed) if question.proposal else [],
            holds=holds,
            records=len(question.keys),
            blocking=self._blocking(question),
            examples=[simulator.name(key) for key, _ in zip(question.keys, range(_EXAMPLES), strict=False)],
            dismissed=question.id in self._open_questions.proposed.dismissed,
            source=compose(Remedy("settings")),
            proposes_rules=bool(confirmed and confirmed.answer.decision.type == "ruling"),
            unconfirmed=question.clears if question.clears and answers.as_read(question) else 0,
            item=question.item.code if question.item and not question.item.part else "",
        )
        if version := simulator.state.versions.get(question.claim[0]):
            shown.source, shown.source_version = version.name, f"sha256:{version.sha256}"
            shown.line = simulator.contents.claim(question.claim).line
        if question.topic:
            return doubt_questions.describe(simulator, self._groups, question.topic, shown, counted=counted)
        if question.kind == "due":
            return due_reviews.describe(simulator, question.subject, question.keys, shown)
        if question.kind == "review":
            return reviews.describe(simulator, question, shown, counted=counted)
        self._describe(question, shown)
        if question.kind == "hold":
            shown.near_misses = self.ranking.near_misses(question.holds)
        shown.choices = list(self._choices(question, confirmed, counted))
        return shown

    def _describe(self, question: OpenQuestion, shown: Question) -> None:
        claim, named = self._simulator.contents.claim(question.claim), listed(shown.holds[:3])
        if statement := question.statement:
            scope = shown.words = "\n\n".join(claim.all("scope"))
            shown.about, shown.reading = named or question.name, in_words(statement.reading)
            shown.unread = [scope[start:end] for start, end in statement.reading.unread]
            if question.proposal:
                sent = "\n\n".join(self._simulator.contents.claim(question.proposal.ref).all("scope"))
                shown.hearsay = [sent[start:end] for start, end in question.proposal.hearsay]
            reader = self._simulator.state.versions[question.claim[0]].extraction.reader
            if not scope and not statement.settled_by and reader == "notice" and claim.doubts:
                shown.why = (
                    "Its notice is a scan or a picture, and has no words that can be read. It may apply to any record "
                    "until you read it and write what it covers."
                )
            elif statement.fault and reader == CONFIRMED_READER:
                shown.why = compose(
                    "Only a model has read its status; if it is released, ", Remedy("release-hold"), "."
                )
            elif statement.fault:
                shown.why = compose("Its register must be corrected: ", statement.fault.rstrip("."), ".")
            elif statement.unknown:
                shown.why = f"It lists {few(statement.unknown)}, which nothing on file has, and which may be a slip."
            elif not scope and criteria_cells(claim):
                shown.words = "; ".join(f"{name}: {cell}" for name in CRITERIA for cell in claim.all(name))
                shown.why = "It has columns and no scope. A rule holds what they name; then rule on the rest."
            elif statement.reading.excepts_from_continued:
                shown.why = compose(
                    "It makes an exception to a scope that it continues, and holds all of that scope until you ",
                    Remedy("set-remainder"),
                    ".",
                )
            elif readings.is_open(statement.reading):
                shown.why = "Its words leave open which records it covers."
            elif question.keys:
                shown.why = "Its words are clear, but these records' own values neither match nor rule it out."
            else:
                shown.why = "It leaves no record in doubt."
            if question.clears:
                waiting = f"{counted(question.clears, 'eligible record')} that it clears"
                shown.why += f" Confirm how it is read before {waiting} can be approved."
            if question.holds and all(self._simulator.holds[hold_id].earlier for hold_id in question.holds):
                shown.why += " These are its earlier words, which stand until the change is accepted."
        elif question.item:
            stated = [(name, value) for name, value in question.item.values.items() if value and name != "code"]
            shown.words = "; ".join(f"{name}: {value}" for name, value in stated)
            shown.words += "".join(
                f"; also: {noted_words(note)}" for note in question.item.notes if note.field != "comments"
            )
            why = (unread_words(question.item.values, question.medium) or question.item.fault).rstrip(".")
            shown.why = compose("The item cannot be read: ", why, ".") if why else "The item can be read."
            if question.awaited:
                shown.why = _awaiting(question)
        elif question.kind == "trigger":
            shown.why = _awaiting(question)
        elif question.kind == "event":
            shown.about = f"{question.name} / {question.other}"
            shown.why = f'The events on file say "{question.name}", and the retention runs from "{question.other}".'
        elif question.kind == "year":
            shown.why = f"Their retention runs from the end of the {question.name}. On which day does that end?"
        elif question.kind == "name":
            shown.about = f"{question.name} / {question.other}"
            shown.why = f'Records say "{question.name}", which may be the "{question.other}" of {named}.'
        else:
            shown.why = f"This category is not known, so it may be one that is covered by {named}."

    def _choices(self, question: OpenQuestion, confirmed: answers.Worded | None, counted: bool) -> Iterator[Choice]:
        options = [("confirm", f"confirm {question.id}", confirmed)]
        if question.kind == "hold":
            options.append(("only-certain", f"confirm {question.id} --only-certain", answers.narrowing(question)))
            if question.clears and question.statement and readings.is_open(question.statement.reading):
                options.append(("as-read", f"confirm {question.id} --as-read", answers.as_read(question)))
        elif question.kind == "name":
            options.append(("different", f"set {question.id} different", answers.name_answer(question, False)))
        elif question.kind == "event":
            options.append(("different", f"set {question.id} different", answers.event_answer(question, False)))
        elif question.kind == "trigger":
            options.append(("closed", f"set {question.id} --trigger closed", answers.trigger_answer(question)))
        elif question.kind == "category":
            options.append(("none", f"set {question.id} none", answers.category_answer(question, [])))
        offered = [
            (Choice(name, f"holdgraph claims {command}", "; ".join(worded.words)), worded.answer)
            for name, command, worded in options
            if worded
        ]
        if confirmed and confirmed.answer.decision.type == "ruling":
            choice, _ = offered.pop(0)
            choice.effect = self._effect_of_rules(question, confirmed) if counted else None
            yield choice
        if question.kind == "hold":
            yield from self._about_a_hold(question, offered, counted)
            return
        for choice, answer in offered:
            if counted and question.kind in ("trigger", "event"):
                after = self._simulator.supposing([answer])
                choice.effect = self._groups.effect(self._groups.equal_under(self._reached(question), after), after)
            elif counted and question.kind == "name" and self._simulator.context.rulings.select_records:
                after, keys = self._simulator.supposing([answer]), self._simulator.named_like(question.name)
                choice.effect = self._simulator.moved(self._simulator.decide(after, keys))[0]
            elif counted:
                after, keys = self._simulator.supposing([answer]), self._simulator.named_like(question.name)
                groups = self._groups.groups(keys, self._holds_naming(question), after)
                choice.effect = self._groups.effect(groups, after)
            yield choice

    def _effect_of_rules(self, question: OpenQuestion, rules: answers.Worded) -> Effect:
        simulator = self._simulator
        return simulator.moved(simulator.after_rulings([rules.answer, *rules.further], question.keys))[0]

    def _reached(self, question: OpenQuestion) -> list[str]:
        """Those that wait, and those with an event of their own, which a later closed date or near event outlasts."""
        return [
            *question.keys,
            *self._with_events.get(question.claim if question.item else identity(question.name), ()),
        ]

    @cached_property
    def _with_events(self) -> dict[object, list[str]]:
        """The records that have any event, by each of their items, periods and events."""
        found: dict[object, list[str]] = {}
        for key in self._simulator.own:
            for timing in (row.timing for row in self._simulator.series(key).rows):
                stated = timing.stated
                if stated.events or stated.event_date:
                    items = (ref for term in timing.terms for ref in term.claims[:1])
                    for name in (*items, *map(identity, (*stated.periods, *(each.name for each in stated.events)))):
                        found.setdefault(name, []).append(key)
        return found

    def _holds_naming(self, question: OpenQuestion) -> frozenset[HoldId]:
        """Those whose reach an answer about a category, or about a name, could alter."""
        holds = self._simulator.holds
        return frozenset(
            hold_id
            for hold_id in holds
            for _, clause in holds.clauses(hold_id)
            for part in (clause, *clause.exceptions)
            if (part.categories if question.kind == "category" else part.projects or part.offices)
        )

    def _about_a_hold(
        self, question: OpenQuestion, offered: list[tuple[Choice, Answer]], counted: bool
    ) -> Iterator[Choice]:
        simulator, equivalence, holds = self._simulator, self._groups, frozenset(question.holds)
        ids = {simulator.holds[hold_id].id for hold_id in holds}
        unique = len(ids) == 1 and sum(hold.id in ids for hold in simulator.holds.all) == 1
        name = shell_quoted(ids.pop()) if unique else question.id
        rest = next(clearable(simulator, holds, question.keys), None)
        but = ", though its near misses stay in doubt" * bool(self.ranking.near_misses(holds))
        rulings = [
            Choice(flag, f"holdgraph claims rule {name} --{flag} --rest", meaning)
            for flag, taken, meaning in (
                ("covers", question.keys, "it covers every record in doubt"),
                ("clear", rest, f"it covers no record in doubt{but}"),
            )
            if taken
        ]
        if counted:
            doubted = equivalence.unsure(holds)
            for choice, answer in offered:
                after = simulator.supposing([answer])
                # A model's reading may reach records that the reader's does not.
                groups = equivalence.groups(simulator.now, holds, after) if question.proposal else doubted
                choice.effect = equivalence.effect(groups, after)
            keys = [key for key in representatives(doubted) if key in simulator.own]
            for choice in rulings:
                ruled = rule(simulator, list(holds), keys, How(choice.answer == "covers", rest=True))
                choice.effect = equivalence.effect(doubted, simulator.supposing(ruled.answers))
        yield from (choice for choice, _ in offered)
        yield from rulings

    def waiting(self, question: OpenQuestion) -> list[Waiting]:
        return [waiting_record(self._simulator, key) for key in question.keys]


def waiting_record(simulator: Simulator, key: str) -> Waiting:
    """A row or file that yields no record has no verdict of its own."""
    values, status = simulator.series(key).rows[0].values, simulator.now[key].status if key in simulator.now else None
    described = (values.get(name, "") for name in list(Waiting.__slots__)[2:])
    return Waiting(simulator.name(key), status or "undetermined", *described)


def _awaiting(question: OpenQuestion) -> str:
    events = listed([f'"{shortened(each)}"' for each in question.awaited])
    return f"No date is recorded for {events}. If the office records none, can the closed date stand for it?"
