"""The sentence and the quotes for a result that concerns holds, from what the reader may see of them."""

from functools import cache
from typing import NamedTuple

from pydantic_core import from_json, to_json

from holdgraph.access.view import ReaderView
from holdgraph.domain.holds.clause_words import clauses_words
from holdgraph.domain.holds.criteria import criteria_cells
from holdgraph.domain.holds.hold_set import Hold, Statement
from holdgraph.ledger.entries import Run
from holdgraph.ledger.messages import restored, stored
from holdgraph.model import rule_ids
from holdgraph.model.dates import EARLIEST, LATEST, iso_day
from holdgraph.model.remedies import Remedy, compose
from holdgraph.model.text import listed, shortened
from holdgraph.model.verdicts import CARRIERS, ClaimRef, Finding, HoldId, Rule, Verdict
from holdgraph.reporting.decision_words import selected_words
from holdgraph.reporting.quotes import Quotes
from holdgraph.reporting.report_types import Evidence
from holdgraph.runtime.caches import BoundedCache

FIRST_FEW = 3

Cited = list[tuple[ClaimRef, list[Evidence]]]


class AboutHolds(NamedTuple):
    """What a result says of holds, apart from the record's own values. Many records have the same."""

    rule: int
    few: tuple[HoldId, ...]
    total: int  # how many holds there are in all
    of_record: bool
    decisions: tuple[int, ...]
    detail: str
    guards: tuple[tuple[HoldId, str], ...]  # why no ruling on the rest clears a record that is in doubt
    whose: str  # the opening words, if the result is another record's

    @staticmethod
    def of(verdict: Verdict, finding: Finding, rule: Rule) -> "AboutHolds":
        holds, guards = finding.holds, []
        if rule.id == rule_ids.HOLD_MAY_APPLY and not finding.inner:
            guards = [(each.hold, each.why) for each in verdict.holds if each.why and each.own and each.hold in holds]
        said = tuple(finding.decisions), finding.detail, tuple(guards[:FIRST_FEW]), whose_result(finding)
        return AboutHolds(finding.rule, tuple(holds[:FIRST_FEW]), len(holds), bool(finding.row), *said)

    def packed(self) -> bytes:
        guards = [(hold, stored(why)) for hold, why in self.guards]
        return to_json((*self[:5], stored(self.detail), guards, self.whose))

    @staticmethod
    def unpacked(content: bytes) -> "AboutHolds":
        rule, few, total, of_record, decisions, detail, guards, whose = from_json(content)
        guards = tuple((hold, restored(why)) for hold, why in guards)
        return AboutHolds(rule, tuple(few), total, of_record, tuple(decisions), restored(detail), guards, whose)


def whose_result(finding: Finding) -> str:
    if not finding.inner:
        return ""
    further = f", and for {finding.more:,} further off" if finding.more else ""
    return f"For {finding.inner}, {CARRIERS.get(finding.carried_by, 'which is inside it')}{further}: "


class HoldReasons:
    def __init__(self, view: ReaderView, run: Run, quotes: Quotes) -> None:
        self._view, self._holds, self._quotes, self._rules = view, view.holds(run), quotes, run.declared_rules
        self._said: BoundedCache[object, tuple[str, Cited]] = BoundedCache()
        self._quoted = cache(quotes.of)

    def say(self, about: AboutHolds) -> tuple[str, Cited]:
        name, rule = about[:6], self._rules[about.rule].id
        if name not in self._said:
            links = dict.fromkeys(link for stable_id in about.few for link in self._holds.chain(stable_id))
            fields = () if rule in (rule_ids.HOLD_CONFLICT, rule_ids.HOLD_CHAIN_BROKEN) else ("scope",)
            refs = (statement.claim for link in links for statement in self._holds[link].statements)
            self._said[name] = self._sentence(rule, about), [(ref, self._quoted(ref, fields)) for ref in refs]
        reason, cited = self._said[name]
        if about.guards or about.whose:
            guards = (compose(f" Under {self._holds[hold].id}, ", why, ".") for hold, why in about.guards)
            reason = compose(about.whose, reason, *guards)
        return reason, cited

    def _sentence(self, rule: str, about: AboutHolds) -> str:
        few, count = about.few, about.total
        hold = self._holds[few[0]]
        ids = [self._holds[stable_id].id for stable_id in few]
        named = f"hold {ids[0]}" if count == 1 else f"{count:,} holds ({', '.join(ids)}{', …' * (count > len(few))})"
        match rule:
            case rule_ids.HOLD_ACTIVE if about.decisions:
                ruling = self._view.decisions[about.decisions[0]]
                ruled = f"Active hold {hold.id} covers it, as {ruling.by} ruled on {ruling.at[:10]}"
                if ruling.type == "ruling" and ruling.standing:
                    return compose(f"{ruled} for {selected_words(ruling)}: ", about.detail, ".")
                return f"{ruled}."
            case rule_ids.HOLD_ACTIVE:
                return f"Active hold {hold.id}{', as it was worded before,' * hold.earlier} {self._covers(few[0])}."
            case rule_ids.HOLD_MAY_APPLY if not about.of_record:
                return compose(f"Hold {hold.id} waits for a person: ", self._doubt(few[0]), ".")
            case rule_ids.HOLD_MAY_APPLY:
                why = self._doubt(few[0]) if count == 1 else "a person must read them, or rule on this record"
                return compose(f"{named[0].upper()}{named[1:]} may cover it: ", why, ".")
            case rule_ids.HOLD_CHAIN_BROKEN:
                return f"Hold {hold.id} {self._break(few[0])}; correct the register or load the missing hold."
            case rule_ids.HOLD_SPAN_UNSURE:
                return f"It has no opened date, so it may have been open during the span of {named}."
            case rule_ids.HOLD_LISTED_ELSEWHERE:
                source = self._view.sources[hold.statements[0].claim[0]].name
                return compose(
                    f"Hold {hold.id}, listed in {source}, describes it too, and would apply ", Remedy("pool-holds"), "."
                )
            case rule_ids.HOLD_CONFLICT:
                return f"Hold {hold.id} {_conflict(hold)}."
            case rule_ids.HOLD_UNMATCHED:
                return f"Active hold {hold.id} matches no record; check its spelling, and that its records are listed."
        return compose(f"Hold {hold.id}: ", about.detail)

    def _covers(self, stable_id: HoldId) -> str:
        chain = self._holds.chain(stable_id)
        continued = [self._holds[link].id for link in chain[1:]]
        covered = clauses_words(clause for link in chain for clause in self._holds[link].clauses if clause.certain)
        if not continued:
            return f"covers {covered or 'it'}"
        through = f" and through it {listed(continued[1:])}" if len(continued) > 1 else ""
        joint = "which covers" if not self._holds[stable_id].clauses else "and so covers"
        return f"continues {continued[0]}{through}, {joint} {covered or 'it'}"

    def _doubt(self, stable_id: HoldId) -> str:
        statements = [each for link in self._holds.chain(stable_id) for each in self._holds[link].statements]
        for statement in statements:
            if statement.fault:
                return statement.fault.rstrip(".")
            if statement.unknown:
                return f"it lists {shortened(listed([*statement.unknown]))}, which nothing on file has"
            if statement.reading.unread:
                return compose(f"{self._unread(statement)}; ", Remedy("settle-question"))
        read = clauses_words(clause for each in statements for clause in each.reading.clauses) or "other holds' records"
        return f"it is read as {read}, and the record's own values neither match that nor rule it out"

    def _unread(self, statement: Statement) -> str:
        scope = self._quotes.claim(statement.claim).get("scope")
        if not scope and criteria_cells(self._quotes.claim(statement.claim)):
            return "it has columns and no scope"
        words = " … ".join(scope[start:end] for start, end in statement.reading.unread).strip()
        if statement.reading.excepts_from_continued:
            return f'its exception of "{shortened(words, 120)}" from a scope that it continues is not applied'
        return f'the words "{shortened(words, 120)}" are not understood' if words else "its scope is blank"

    def _break(self, stable_id: HoldId) -> str:
        holds, hold = self._holds, self._holds[stable_id]
        chain = self._holds.chain(stable_id)
        for link in chain:
            for name in holds[link].continues:
                found = [at for at in holds.named(hold.registry, name) if at in chain]
                if not found:
                    return f"continues {name}, which is not on file, so its scope is unknown"
                if any(link in holds.chain(at) for at in found):
                    return f"continues {name} in a circle, so its scope is unknown"
        for name in hold.superseded_by:
            if not holds.named(hold.registry, name):
                return f"is superseded by {name or 'a hold that it does not name'}, which is not on file"
        return f"is superseded by {listed(list(hold.superseded_by))}, in a circle"


def _conflict(hold: Hold) -> str:
    if hold.earlier:
        return "has changed in its source, and also binds as it was until a person accepts that"
    if any(statement.vanished for statement in hold.statements):
        return "is no longer in its source, and stays in force until its release is recorded"
    if len(hold.release_days) > 1:
        states = [
            "active" if day == LATEST else "released" if day == EARLIEST else f"released on {iso_day(day)}"
            for day in hold.release_days
        ]
        return f"is stated to be {listed(states)}, and the stricter applies"
    return "is stated with different scopes, and all of them apply"
