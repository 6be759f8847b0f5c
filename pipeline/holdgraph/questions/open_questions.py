"""Gathers all records' doubts into one question for each wording, category, pair of names, item, review and topic."""

import re
from collections.abc import Collection, Container, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import product
from typing import cast

from holdgraph.domain.holds.hold_set import Statement
from holdgraph.domain.holds.unconfirmed import Unconfirmed
from holdgraph.domain.records.rows import RecordRow
from holdgraph.domain.retention.schedule import Item
from holdgraph.language.retention import unread_words
from holdgraph.ledger.proposed import Proposal, Proposed
from holdgraph.model.claims import identity
from holdgraph.model.errors import InputError, NotFoundError
from holdgraph.model.remedies import Remedy, compose
from holdgraph.model.scope import Clause, Match, Term
from holdgraph.model.text import shortened
from holdgraph.model.verdicts import ClaimRef, HoldId
from holdgraph.questions.doubts import Doubts, Topic
from holdgraph.questions.due_reviews import due_reviews
from holdgraph.questions.queue_types import QuestionKind
from holdgraph.questions.readings import is_open
from holdgraph.questions.retention_questions import Wait, cited_as, waits
from holdgraph.questions.simulator import Simulator, VerdictSummary
from holdgraph.reporting.questions import question_id, question_of

NO_CLAIM: ClaimRef = (0, 0)  # a setting stands in no source
_SEVERAL = re.compile(r"[;,/|&+]| and ", re.IGNORECASE)


@dataclass(eq=False)
class OpenQuestion:
    id: str
    kind: QuestionKind
    subject: str  # what a decision about it binds to
    name: str  # what a person would call it
    claim: ClaimRef
    labels: frozenset[str]
    keys: dict[str, None] = field(default_factory=dict)  # the records in doubt
    holds: dict[HoldId, None] = field(default_factory=dict)
    asked: bool = False  # of a hold: some doubt is owed to more than a name
    clears: int = 0  # of a hold: the eligible records that only its unconfirmed reading keeps from it
    statement: Statement | None = None
    item: Item | None = None
    other: str = ""  # the name in the scope, or the trigger that an event is near
    awaited: Collection[str] = ()  # the events that its records wait for
    medium: str = ""  # of a record that its item cannot date
    proposal: Proposal | None = None
    topic: Topic | None = None


class OpenQuestions:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self._holds, self._clearance = simulator, simulator.holds, simulator.clearance
        self.proposed = Proposed(simulator.state)
        self._behind = cache(self._ask)
        self._about_names: dict[object, list[tuple[OpenQuestion, frozenset[str]]]] = {}
        self._of_values: dict[str, OpenQuestion] = {}

    @cached_property
    def wordings(self) -> dict[str, OpenQuestion]:
        """A question for each visible wording, in doubt or not, since a person may correct any reading."""
        found: dict[str, OpenQuestion] = {}
        holds, simulator = self._holds, self._simulator
        for hold_id in filter(simulator.shows_hold, holds):
            for link in holds.chain(hold_id):
                for statement in holds[link].statements:
                    wording, labels = statement.wording, simulator.hold_labels([link])
                    if wording not in found:
                        name = question_id("hold", wording)
                        found[wording] = OpenQuestion(name, "hold", wording, holds[link].name, statement.claim, labels)
                        found[wording].statement = statement
                    if holds[hold_id].in_force(simulator.context.as_of):
                        found[wording].holds[hold_id] = None
        return found

    @cached_property
    def waiting(self) -> list[OpenQuestion]:
        """Everything that leaves a record in doubt, dismissed or not. A model's proposal follows what it is about."""
        items = {item.ref: item for item in self._simulator.context.schedule.all()}
        for key, summary in self._simulator.own.items():
            if summary.doubts:
                self._note_doubts(key, summary)
            for item in (items[ref] for ref in summary.items if ref in items):
                medium = self._unlisted_medium(key, item)
                if (item.fault or medium or unread_words(item.values)) and self._clearance.claim(item.ref):
                    question = self._of_values.setdefault(question_id("item", item.wording), self._item(item))
                    question.keys[key] = None
                    question.medium = question.medium or medium
        self._note_unconfirmed()
        holds = [each for each in self.wordings.values() if each.asked or each.clears or _holds_too_much(each)]
        topics = [question for question in self._topics if question not in self.idle]
        # While a note leaves a hold's release in doubt, it is the note that is asked about.
        notes = [each.topic for each in topics if each.topic and each.holds and each.kind != "change"]
        noted = {said.place for topic in notes for said in topic.wordings.values()}
        holds = [question for question in holds if question.claim not in noted]
        retentions = map(_about_retention, waits(self._simulator))
        proposals = *self._scope_proposals(), *self._review_proposals()
        return [*holds, *self._of_values.values(), *retentions, *self._due_reviews(), *topics, *proposals]

    @cached_property
    def idle(self) -> dict[OpenQuestion, None]:
        """The changes whose acceptance would lift nothing now."""
        return {question: None for question in self._topics if question.topic and question.topic.idle}

    @cached_property
    def _topics(self) -> list[OpenQuestion]:
        return [
            OpenQuestion(
                question_of(topic.doubt),
                cast(QuestionKind, topic.doubt.kind),
                topic.doubt.subject,
                topic.doubt.topic,
                topic.first.place or NO_CLAIM,
                frozenset(topic.answer(keeps=True).decision.labels),
                topic.keys,
                topic.holds,
                item=topic.items[0] if len(topic.items) == 1 else None,
                topic=topic,
            )
            for topic in Doubts(self._simulator).topics
        ]

    def _unlisted_medium(self, key: str, item: Item) -> str:
        """The record's medium, if the item can be read but has no rule for it."""
        if unread_words(item.values):
            return ""
        media = (row.timing.stated.medium for row in self._simulator.series(key).rows)
        return next((medium for medium in media if unread_words(item.values, medium)), "")

    def _due_reviews(self) -> Iterator[OpenQuestion]:
        for cited, name, claim, keys in due_reviews(self._simulator):
            labels = frozenset(self._clearance.labels_of(claim))
            yield OpenQuestion(question_id("due", identity(cited)), "due", cited, name, claim, labels, keys)

    def about_item(self, question: OpenQuestion) -> OpenQuestion:
        """The question whose answer is a reading of the item that this one concerns."""
        assert question.item
        return self._item(question.item)

    def _item(self, item: Item) -> OpenQuestion:
        labels = frozenset(self._clearance.labels_of(item.ref))
        return OpenQuestion(
            question_id("item", item.wording), "item", item.wording, cited_as(item), item.ref, labels, item=item
        )

    def _note_unconfirmed(self) -> None:
        simulator = self._simulator
        unconfirmed = Unconfirmed(simulator.context, simulator.contents.claim)
        for key in (key for key, own in simulator.own.items() if unconfirmed.statements and own.status == "eligible"):
            for wording in {statement.wording for _, statement in unconfirmed.clearing(simulator.series(key))}:
                if wording in self.wordings:
                    self.wordings[wording].clears += 1

    def _note_doubts(self, key: str, summary: VerdictSummary) -> None:
        explained: set[str] = set()
        for row in self._simulator.series(key).rows:
            for question, clauses in self._name_questions(row, summary):
                question.keys[key] = None
                explained |= clauses
        for question in self._office_questions(key, summary):
            question.keys[key] = None
        for waiting in self._behind(summary.doubts, summary.clauses, frozenset(explained)):
            waiting[key] = None

    def _ask(
        self, doubts: frozenset[HoldId], clauses: frozenset[str], explained: frozenset[str]
    ) -> list[dict[str, None]]:
        """The lists of records of the questions behind these doubts, which most records share."""
        behind = self._statements_behind(doubts, clauses)
        for question, shared, left_open in behind:
            # Where the words are clear and a name is not, it is the name that is asked about.
            question.asked |= left_open or not shared <= explained
        return [question.keys for question, _, _ in behind]

    def _office_questions(self, key: str, summary: VerdictSummary) -> Iterator[OpenQuestion]:
        """A record is near a covering ruling if its office may be the one that the ruling names."""
        simulator, series = self._simulator, self._simulator.series(key)
        for hold, reason in series.ruled.near.items():
            ruling = simulator.state.decisions[reason.ruling]
            if ruling.type == "ruling" and hold in summary.doubts and hold in self._statements_of:
                named = [value for _, test, value, name in ruling.where if (test, name) == ("=", "custodian_office")]
                for row, other in product(series.rows, named):
                    if simulator.context.offices.may_be(row.names.office, other):
                        question = self._name_question(row, row.names.office, other, [hold])
                        question.holds[hold] = None
                        yield question

    def _name_question(self, row: RecordRow, value: str, other: str, asking: list[HoldId]) -> OpenQuestion:
        name = question_id("name", identity(value), identity(other))
        if name not in self._of_values:
            labels = frozenset(self._clearance.labels_of(row.ref)) | self._simulator.hold_labels(asking)
            self._of_values[name] = OpenQuestion(name, "name", identity(value), value, row.ref, labels, other=other)
        return self._of_values[name]

    def _statements_behind(
        self, doubts: frozenset[HoldId], clauses: frozenset[str]
    ) -> list[tuple[OpenQuestion, frozenset[str], bool]]:
        return [
            (question, shared, left_open)
            for hold_id in doubts
            for question, own, left_open in self._statements_of.get(hold_id, ())
            if (shared := own & clauses)
        ]

    @cached_property
    def _statements_of(self) -> dict[HoldId, list[tuple[OpenQuestion, frozenset[str], bool]]]:
        """For each visible hold, the wordings in its chain, with the ids of their clauses."""
        found: dict[HoldId, list[tuple[OpenQuestion, frozenset[str], bool]]] = {}
        for hold_id in filter(self._simulator.shows_hold, self._holds):
            for link in self._holds.chain(hold_id):
                names = iter(self._holds.own_clauses(link))
                for statement in self._holds[link].statements:
                    own = frozenset(next(names)[0] for _ in statement.reading.clauses)
                    said = self.wordings[statement.wording], own, is_open(statement.reading)
                    found.setdefault(hold_id, []).append(said)
        return found

    @cached_property
    def _naming_clauses(self) -> dict[str, tuple[Clause, str]]:
        """The visible clauses that name anything, each with its registry."""
        holds = self._holds
        return {
            name: (clause, holds.reach(holds[hold_id]))
            for hold_id in self._statements_of
            for name, clause in holds.clauses(hold_id)
            if any(any(part[1:4]) for part in (clause, *clause.exceptions))
        }

    def _name_questions(self, row: RecordRow, summary: VerdictSummary) -> list[tuple[OpenQuestion, frozenset[str]]]:
        """The unknown category and near names that some of a row's doubts turn on, each with those clauses."""
        naming = frozenset(name for name in summary.clauses if name in self._naming_clauses)
        values = row.names[:3], naming, summary.doubts if naming else None, row.ref[0]
        if values not in self._about_names:
            found: dict[OpenQuestion, set[str]] = {}
            for name in sorted(naming):
                asking = [at for at in self._holds.behind[name] if at in summary.doubts and at in self._statements_of]
                for question in self._turns_on(row, *self._naming_clauses[name], asking) if asking else ():
                    question.holds.update(dict.fromkeys(asking))
                    found.setdefault(question, set()).add(name)
            self._about_names[values] = [(question, frozenset(clauses)) for question, clauses in found.items()]
        return self._about_names[values]

    def _turns_on(self, row: RecordRow, clause: Clause, registry: str, asking: list[HoldId]) -> Iterator[OpenQuestion]:
        keys, (category, project, office, *_) = self._simulator.context.keys(registry), row.names
        if keys is None:
            return
        categories, projects, offices = keys.matcher.match(category, project, office, "")
        parts = clause, *clause.exceptions
        labels = frozenset(self._clearance.labels_of(row.ref))
        if self._is_unknown(category) and any(_unsure(part.categories, categories) for part in parts):
            name = question_id("category", identity(category))
            yield self._of_values.setdefault(
                name, OpenQuestion(name, "category", identity(category), category, row.ref, labels)
            )
        unsure = {key for part in parts for key in _unsure(part.projects, projects) + _unsure(part.offices, offices)}
        for value, term in keys.matcher.near_names(project, office) if unsure else ():
            if term.key in unsure:
                yield self._name_question(row, value, term.label, asking)

    def _is_unknown(self, category: str) -> bool:
        knows = self._simulator.context.vocabulary.knows_category
        return any(map(str.isalnum, category)) and not knows(category) and not all(map(knows, _SEVERAL.split(category)))

    def _offered(self, task: str) -> dict[str, Proposal]:
        """For each subject, the latest proposal that is not dismissed, or failing that the latest."""
        proposals = [each for each in self.proposed.proposals.values() if each.task == task]
        proposals.sort(key=lambda each: each.id not in self.proposed.dismissed)
        return {
            each.subject: each for each in proposals if each.is_shown(self._clearance.allows, self._clearance.claim)
        }

    def _scope_proposals(self) -> Iterator[OpenQuestion]:
        for wording, proposal in self._offered("scope").items():
            question = self.wordings.get(wording)
            if question and question.asked and question.statement and not question.statement.settled_by:
                yield OpenQuestion(**{**vars(question), "id": proposal.id, "proposal": proposal})

    def _review_proposals(self) -> Iterator[OpenQuestion]:
        offered = self._offered("review")
        for version in self._simulator.state.current("records") if offered else ():
            text = version.extraction.text_sha256
            if text in offered and text not in self.proposed.accepted and self._clearance.whole(version.seq):
                proposal, labels = offered.pop(text), frozenset(self._clearance.labels_of_version(version.seq))
                yield OpenQuestion(
                    proposal.id, "review", text, version.name, (version.seq, 0), labels, proposal=proposal
                )

    def find(self, name: str, *, proposals: bool = True, kinds: Container[str] = ()) -> OpenQuestion:
        """By a question's id, or by a hold's id, a category, a name, an item's code, a review's file or a header.

        Where a name fits several, a topic of these `kinds` is meant, and otherwise what is no topic.
        """
        wanted, holds = identity(name), self._holds
        # What is settled or blocks nothing can still be named, so that it can be corrected.
        items = [self._item(item) for item in self._simulator.context.schedule.all() if self._clearance.claim(item.ref)]
        for question in (*self.waiting, *self.idle, *self.wordings.values(), *items):
            if question.id == wanted:
                return question
        named = holds_named(self._simulator, name)
        cited = [item for item in self._simulator.context.schedule.items(name) if self._clearance.claim(item.ref)]
        parts = {(item.wording, item.part) for item in cited}
        waiting = [
            question
            for question in self.waiting
            if not question.topic
            and (
                identity(question.name) == wanted
                or (question.item and (question.subject, question.item.part) in parts)
                or (question.kind == "year" and question.subject == wanted)
                or (question.kind == "hold" and not question.holds.keys().isdisjoint(named))
            )
            and not (
                question.kind == "hold"
                and question.proposal
                and (not proposals or question.id in self.proposed.dismissed)
            )
        ]
        own = [self.wordings[statement.wording] for at in named for statement in holds[at].statements]
        settled = [*own, *map(self._item, cited)]
        refs = {item.ref for item in cited}
        topics = [
            question
            for question in self._topics
            if wanted in self._names_of(question) or any(it.ref in refs for it in cast(Topic, question.topic).items)
        ]
        meant = [question for question in (*topics, *waiting) if question.kind in kinds]
        if "item" in kinds:
            meant = meant or [question for question in settled if question.item]
        if len(waiting) > 1 and all(each.kind == "hold" and not each.proposal for each in waiting):
            # A hold that continues another waits on both wordings, and its id means its own.
            waiting = [each for each in waiting if each in own] or waiting
        fitting = meant or waiting or (settled or topics if kinds else topics or settled)
        found = {each.id: each for each in fitting}
        if not found:
            self._refuse_answered(wanted)
            raise NotFoundError(
                compose(f'nothing in the queue is called "{shortened(name)}"; ', Remedy("list-questions"))
            )
        if len(found) > 1:
            which = ", ".join(f"{each.id} ({self._told_apart(each)})" for each in list(found.values())[:6])
            raise InputError(f'"{shortened(name)}" could mean {which}; give the id')
        return next(iter(found.values()))

    def _names_of(self, question: OpenQuestion) -> set[str]:
        assert question.topic
        place = question.topic.first.place if question.topic.general else None
        ids = [name for at in question.holds for name in (self._holds[at].id, self._holds[at].name)]
        ids += [self._simulator.contents.claim(place).id] if place else []
        return set(map(identity, [question.name, question.topic.header, *ids])) - {""}

    def _refuse_answered(self, wanted: str) -> None:
        """Answering again by mistake must not undo a decision to keep."""
        for each in reversed(self._simulator.view.decisions.standing()):
            if each.type == "answer" and question_id(each.kind, each.subject) == wanted:
                raise NotFoundError(f"{wanted} was answered by decision {each.seq}; revoke that to answer it again")

    def _told_apart(self, question: OpenQuestion) -> str:
        if question.topic:
            return f"{question.kind}: {question.name}"
        if question.proposal:
            return f"as {question.proposal.model} reads it"
        source = self._simulator.state.versions[question.claim[0]].name
        return f'beside "{question.other}"' if question.other else f"the {question.kind} {question.name} in {source}"


def _about_retention(wait: Wait) -> OpenQuestion:
    name = question_id(wait.kind, wait.subject, identity(wait.other))
    question = OpenQuestion(name, wait.kind, wait.subject, wait.name, wait.claim, wait.labels, wait.keys)
    question.item, question.other, question.awaited = wait.item, wait.other, wait.awaited
    return question


def holds_named(simulator: Simulator, name: str) -> list[HoldId]:
    """The visible holds with this id, or this id and code. A bare id means a hold's present words, if it has any."""
    holds, wanted = simulator.holds, identity(name)
    named = [at for at, hold in holds.items() if wanted in (hold.key, identity(hold.name)) and simulator.shows_hold(at)]
    return [at for at in named if not holds[at].earlier] or named


def _holds_too_much(question: OpenQuestion) -> bool:
    """It leaves no record in doubt, but holds some that its own words except."""
    return bool(question.holds and question.statement and question.statement.reading.excepts_from_continued)


def _unsure(terms: tuple[Term, ...], match: Match) -> list[str]:
    """The terms that a record may answer to, unless it certainly answers to another of them."""
    keys = [term.key for term in terms]
    return [key for key in keys if key in match.possible] if match.certain.isdisjoint(keys) else []
