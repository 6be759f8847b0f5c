"""Reads one register row, review line or notice: what it covers, and until when."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from holdgraph.domain.decisions.changes import follows_changes
from holdgraph.domain.decisions.index import DecisionIndex
from holdgraph.domain.holds.criteria import Criteria, criteria_cells
from holdgraph.domain.holds.hold_set import Holds, Statement, reading_from
from holdgraph.domain.holds.scope_reader import Readings, ScopeReader, ScopeText
from holdgraph.domain.last_stated import Stated
from holdgraph.domain.stated_dates import StatedDate, stated_date
from holdgraph.language.scope import Vocabulary
from holdgraph.language.words import hold_status, says_none, status_date
from holdgraph.ledger.contents import Contents
from holdgraph.ledger.decisions import ScopeReading
from holdgraph.model.claims import EXTRA, Claim, Doubt, identity
from holdgraph.model.dates import EARLIEST, LATEST, DateOrder, PartialDate, UnreadableDate, day_number
from holdgraph.model.digest import digest
from holdgraph.model.remedies import compose
from holdgraph.model.scope import Clause, Reading
from holdgraph.model.settings import Settings


class Words(NamedTuple):
    """Everything in a claim that says what its hold covers."""

    scopes: Sequence[str]
    unread: Sequence[str]  # columns that may widen the scope, and what stands for each scan or unread part
    continues: Sequence[str]
    issued: PartialDate | None
    columns: Sequence[str] = ()  # each thing under the matter, custodians, departments, keywords and dates

    @property
    def wording(self) -> str:
        return digest([*map(identity, self.scopes), *self.unread, *self.columns], self.continues, self.issued)


class HoldState(NamedTuple):
    release_days: tuple[int, ...]
    fault: str = ""  # why they cannot be told; in doubt the hold stays in force
    unanswered: tuple[Doubt, ...] = ()


def is_notice(stated: Stated) -> bool:
    return stated.version.extraction.reader == "notice"


def unread_parts(claim: Claim) -> list[Doubt]:
    """The doubts that a person's reading settles."""
    return [doubt for doubt in claim.doubts if doubt.kind in ("unreadable", "unread")]


def state_doubts(claim: Claim) -> list[Doubt]:
    """Those that keep a released hold in force."""
    return [doubt for doubt in claim.doubts if doubt.kind not in ("unreadable", "unread")]


def scope_text(stated: Stated, order: DateOrder | None) -> ScopeText:
    guessed = stated.version.extraction.described.guessed_encoding
    return ScopeText("\n\n".join(stated.claim.all("scope")), _issued(stated, order), guessed)


def _issued(stated: Stated, order: DateOrder | None) -> PartialDate | None:
    issued = stated_date(stated.claim.get("issued"), "issued", stated.version, stated.claim, order)
    return issued if isinstance(issued, PartialDate) else None


def readings_in(holds: Holds, contents: Contents, order: DateOrder | None) -> Readings:
    """Those of an earlier check into which nothing went but the scope's own words."""
    found = {}
    for each in (statement for hold in holds.all if not hold.known_projects for statement in hold.statements):
        stated = Stated(each.claim, contents.claim(each.claim), contents.state.versions[each.claim[0]], 0)
        added = each.settled_by or each.fault or each.unknown or each.vanished
        if not (added or criteria_cells(stated.claim) or unread_parts(stated.claim)) and each.reading != Reading():
            found[scope_text(stated, order)] = each.reading
    return found


class StatementReader:
    def __init__(
        self,
        settings: Settings,
        vocabulary: Vocabulary,
        decisions: DecisionIndex,
        projects: Container[str],
        read_before: Readings | None = None,
    ) -> None:
        self.vocabulary, self._order, self._decisions = vocabulary, settings.date_order, decisions
        self._settings, self._projects, self._scopes = settings, projects, ScopeReader(settings, vocabulary)
        self._readings = {scope: (reading, dict[str, bool]()) for scope, reading in (read_before or {}).items()}

    def _read(self, stated: Stated) -> tuple[Reading, dict[str, bool]]:
        scope = scope_text(stated, self._order)
        if scope not in self._readings:
            self._readings[scope] = self._scopes.read(scope, self._projects)
        return self._readings[scope]

    def known_projects(self, stated: Stated) -> set[str]:
        """The keys of the names in its words that are projects only because the records say so."""
        return {key for key, is_project in self._read(stated)[1].items() if is_project}

    def statement(self, stated: Stated, *, pointer: bool = False) -> Statement:
        """A `pointer` only says where to find the notice."""
        words = self.words(stated)
        wording = words.wording
        decision = self._decisions.latest(ScopeReading, wording)
        reading = reading_from(decision.reading) if decision else self.first_reading(stated, words, pointer)
        days, fault, _ = self.standing(stated)
        if fault:
            reading = reading._replace(clauses=tuple(clause._replace(certain=False) for clause in reading.clauses))
        if not (fault or decision):
            fault = next((doubt.why for doubt in unread_parts(stated.claim)), "")
        settled_by, vanished = decision.seq if decision else 0, bool(stated.dropped_by)
        access = stated.claim.access
        return Statement(
            stated.ref, days, wording, reading, access, vanished, fault, settled_by, False, words.issued or ()
        )

    def words(self, stated: Stated) -> Words:
        claim, parts = stated.claim, unread_parts(stated.claim)
        continues = sorted(identity(cell) for cell in claim.all("continues") if not says_none(cell))
        # What is not read is part of the words that a person settles, so that one reading serves no other scan.
        named = zip(claim.names, claim.values, strict=True) if parts else ()
        unread = [identity(cell) for name, cell in named if name[0] == EXTRA and any(name[1:] in d.why for d in parts)]
        unread += sorted(doubt.words for doubt in parts if doubt.words)
        columns = sorted({f"{field}: {identity(part)}" for field, part in criteria_cells(claim)})
        return Words(claim.all("scope"), unread, continues, _issued(stated, self._order), columns)

    def first_reading(self, stated: Stated, words: Words, pointer: bool) -> Reading:
        """The machine's."""
        wordless = pointer or (words.continues and not words.scopes)
        reading = Reading() if wordless else self._read(stated)[0]
        if words.columns:
            beside = Criteria.of(stated, self._settings).beside(reading, "\n".join(words.scopes), self.vocabulary)
            reading = reading._replace(clauses=(*reading.clauses, *beside))
        return reading._replace(clauses=(*reading.clauses, Clause(False))) if unread_parts(stated.claim) else reading

    def persons_reading(self, words: Words) -> Reading | None:
        decision = self._decisions.latest(ScopeReading, words.wording)
        return reading_from(decision.reading) if decision else None

    def standing(self, stated: Stated) -> HoldState:
        claim = stated.claim
        stated_as = ["active"] if is_notice(stated) else claim.all("status") or [""]
        statuses = {text: hold_status(text) for text in stated_as}
        in_status = [status_date(text) for text, status in statuses.items() if status in ("released", "superseded")]
        dates = [self._date(text, "released", stated) for text in (*claim.all("released"), *in_status)]
        dated = tuple(day_number(date.last) for date in dates if isinstance(date, PartialDate))
        if "active" in statuses.values():
            return HoldState((*(dated or (EARLIEST,) * (len(set(statuses.values())) > 1)), LATEST))
        faults = [f'its status "{text}" is neither active nor released' for text, is_ in statuses.items() if not is_]
        faults += [
            compose(f'its release date "{each.wording}" ', each.why)
            for each in dates
            if isinstance(each, UnreadableDate)
        ]
        issued = _issued(stated, self._order) if dated and follows_changes(stated.version) else None
        if issued and max(dated) < day_number(issued.first):
            faults.append(f"its release date is before it was issued ({issued}); correct one of the two")
        answers = {doubt: self._decisions.answer(doubt) for doubt in state_doubts(claim)}
        faults += [doubt.why for doubt, answer in answers.items() if not answer]
        if faults:
            unanswered = tuple(doubt for doubt, answer in answers.items() if doubt.topic and not answer)
            return HoldState((LATEST,), faults[0], unanswered)
        kept = any(answer and answer.keeps for answer in answers.values())
        return HoldState((LATEST,) if kept else dated or (EARLIEST,))

    def _date(self, text: str, field: str, stated: Stated) -> StatedDate:
        return stated_date(text, field, stated.version, stated.claim, self._order)
