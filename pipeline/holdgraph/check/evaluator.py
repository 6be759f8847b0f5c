"""Decides one shard: facts, cover, the rule shapes, users' shapes, then the outcome shapes over those results."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from holdgraph.check.descriptions import is_queued
from holdgraph.check.findings import component_name, finding, longest_first
from holdgraph.check.hold_outcomes import HoldOutcomes
from holdgraph.check.rulebook import Pass, Rulebook, listed_nodes
from holdgraph.check.shard_graph import ShardGraph
from holdgraph.check.shards import Shard, ShardClaims
from holdgraph.check.shortcuts import Earlier
from holdgraph.check.terms import HG, TRUE, A, node_of_hold
from holdgraph.check.unchanged import ABOUT_THE_FACTS, unchanged
from holdgraph.domain.context import CheckContext
from holdgraph.domain.dependencies import Dependencies
from holdgraph.domain.holds.hold_set import Holds
from holdgraph.domain.records.series import Series
from holdgraph.domain.rules import USER_FAMILY
from holdgraph.ledger.blocks import BLOCK, VerdictBlock, pack_verdicts
from holdgraph.ledger.store import Packed, unpack
from holdgraph.model import rule_ids
from holdgraph.model.verdicts import (
    CARRIERS,
    STATUSES,
    Finding,
    HoldId,
    Verdict,
    status_of,
    tally,
)
from holdgraph.shacl.engine import Result

__all__ = ["Decided", "Evaluator", "Rulebook"]

Findings = dict[str, list[Finding]]


class Decided(NamedTuple):
    blocks: Sequence[Packed]
    keys: Sequence[str]
    summary: Counter[str]
    about_holds: Mapping[HoldId, Sequence[Finding]]
    about_run: Sequence[Finding]
    used_shapes: Set[str] = frozenset()  # users' files of which a shape had a focus node
    carried_over: int = 0
    shape_warnings: Sequence[str] = ()  # about users' files
    shape_faults: Sequence[str] = ()

    def verdicts(self) -> Iterator[Verdict]:
        return (verdict for block in self.blocks for verdict in VerdictBlock(unpack(block)))


class Evaluator:
    def __init__(self, context: CheckContext, rulebook: Rulebook, *, hashed: bool = True) -> None:
        """Verdicts that are only tried, and never stored, need no hash."""
        self._context, self._rulebook, self._rules = context, rulebook, rulebook.rules
        self._dependencies = Dependencies(context) if hashed else None
        self._outcomes = HoldOutcomes(context, self._rules)
        # Results are listed in the order in which they bear on the status.
        severities = "violation", "warning", "info"
        self._order = [
            (severities.index(rule.severity), STATUSES.index(rule.status or "eligible")) for rule in self._rules
        ]

    def __call__(self, shard: Shard) -> Decided:
        claim, context = ShardClaims(shard).__getitem__, self._context
        records = {member.key: context.series(member, claim, shard.versions) for member in shard.members}
        hashes = self._dependencies.of(records) if self._dependencies else dict.fromkeys(records, "")
        earlier = (verdict for block in shard.earlier for verdict in VerdictBlock(unpack(block)))
        return self._decide(shard, records, hashes, unchanged(records, hashes, earlier, self._rules))

    def _decide(
        self, shard: Shard, records: Mapping[str, Series], hashes: Mapping[str, str], kept: Mapping[str, Verdict]
    ) -> Decided:
        changed = (series for key, series in records.items() if key not in kept)
        met = {name for names in {tuple(verdict.meets) for verdict in kept.values()} for name in names}
        graph = ShardGraph(self._context, shard, self._rulebook.cover, changed, met.union(shard.met_by_others))
        found: Findings = defaultdict(list)
        about_run: list[Finding] = []
        first = self._rulebook.first_pass(graph.ntriples(self._rulebook.first.predicates), graph.series)
        if kept and any(self._rules[number].id in ABOUT_THE_FACTS for number, _ in first.results):
            return self._decide(shard, records, hashes, {})  # a faulty fact may be one that every record rests on
        for number, result in first.results:
            self._place(number, result, graph, found, about_run)
        self._block_unchecked(first, graph.series, found)
        used, warnings, faults = set(), list[str](), list[str]()
        for name, (validator, numbers) in self._rulebook.users.items():
            outcome = validator.run(graph.ntriples(None), examine=self._dependencies is not None)
            warnings += outcome.warnings
            faults += outcome.faults
            used |= {name} if any(outcome.focus.values()) else set()
            for result in outcome.results:
                severity = result.severity.lower() if result.severity in ("Warning", "Info") else "violation"
                number = numbers.get((result.shape, severity), numbers["", severity])
                self._place(number, result, graph, found, about_run)
        self._name_doubted_holds(graph, found)
        self._second_pass(graph, found)
        decided = {
            series.member.key: self._verdict(series, found.get(name, []), graph, hashes[series.member.key])
            for name, series in graph.series.items()
        }
        verdicts = [kept.get(key) or decided[key] for key in records]
        holds = self._context.holds
        return Decided(
            [pack_verdicts(verdicts[start : start + BLOCK]) for start in range(0, len(verdicts), BLOCK)],
            [verdict.key for verdict in verdicts],
            tally(verdicts, self._rules),
            {at: self._sorted(found[name]) for at in shard.holds if (name := node_of_hold(holds[at])) in found},
            about_run,
            used,
            len(kept),
            warnings,
            faults,
        )

    def _place(self, number: int, result: Result, graph: ShardGraph, found: Findings, about_run: list[Finding]) -> None:
        rule, series = self._rules[number], graph.series.get(result.focus)
        if series and rule.family != USER_FAMILY:
            found[result.focus].append(finding(number, rule, result, series, graph.facts))
            return
        hold = graph.facts.holds.get(result.focus)
        plain = Finding(number, detail=_user_detail(result), component=component_name(result))
        if hold is not None:
            plain = plain._replace(holds=(hold,))
            found[result.focus].append(plain)
            if rule.family == "holds":
                return
        # A fault in something that records rest on is a fault of each of them.
        affected = [result.focus] if series else graph.resting_on(result.focus, everything=rule.family != USER_FAMILY)
        if not affected and rule.status and rule.family == USER_FAMILY:
            affected = graph.leading_to(result.focus)
        for name in affected if series or rule.status else ():
            found[name].append(plain._replace(row=graph.series[name].rows[0].ref))
        if hold is None and not (affected and (series or rule.status)):
            about_run.append(plain._replace(detail=f"{plain.detail} ({result.focus})"))

    def _block_unchecked(self, made: Pass, series: Mapping[str, Series], found: Findings) -> None:
        for name, family in made.unchecked:
            if series[name].member.subject != "stray" or not found.get(name):
                found[name].append(Finding(self._rulebook.unchecked, series[name].rows[0].ref, detail=family))

    def _name_doubted_holds(self, graph: ShardGraph, found: Findings) -> None:
        """A result names clauses, which holds may share. Those that bind the record, or were ruled on, are settled."""
        context, rules = self._context, self._rules
        for name, findings in found.items():
            for at, each in enumerate(findings):
                if each.clauses:
                    settled: list[HoldId] = []
                    if rules[each.rule].status:
                        settled += [hold for it in findings if rules[it.rule].status == "held" for hold in it.holds]
                        settled += (*graph.series[name].ruled.own, *graph.series[name].ruled.rest)
                    findings[at] = each._replace(holds=context.holds.in_doubt(each.clauses, settled, context.as_of))

    def _second_pass(self, graph: ShardGraph, found: Findings) -> None:
        containers = {key for series in graph.series.values() for key in series.member.containers}
        conflicts = {name for name in graph.facts.holds if any(self._is_conflict(f) for f in found.get(name, ()))}
        concerned = {
            name: series
            for name, series in graph.series.items()
            if series.member.containers
            or series.member.key in containers
            or (name in found and (conflicts or is_queued(series)))
        }
        if not concerned:
            return
        lines, earlier, results, holds = [], [], {}, self._context.holds
        for name in (*concerned, *conflicts):
            if series := concerned.get(name):
                lines.append(f"{name} {A} {HG.Stray if series.member.subject == 'stray' else HG.Series} .\n")
                lines.append(f"{name} {HG.queued} {TRUE} .\n" if is_queued(series) else "")
                lines.append(graph.facts.standing(series) if series.member.containers or series.decisions else "")
            for position, each in enumerate(found.get(name, ())):
                this = f"{name[:-1]}/result/{position}>"
                results[this] = name, each
                of = self._rules[each.rule]
                binding = node_of_hold(holds[each.holds[0]]) if of.status == "held" and each.holds else ""
                earlier.append(Earlier(this, name, of.shape, of.status, binding, (tuple(each.holds), *each.clauses)))
        second = self._rulebook.second_pass("".join(lines), earlier, concerned)
        carried: dict[str, set[str]] = {}
        for number, result in sorted(second.results, key=lambda each: each[0]):
            rule, own = self._rules[number], found[result.focus]
            if not rule.inherits:
                own.append(finding(number, rule, result, graph.series[result.focus], graph.facts))
                continue
            nodes = listed_nodes(result)
            if not (inner := self._news([results[name] for name in nodes], own)):
                continue
            taken = _taken_on([(graph.series[name], each) for name, each in inner], holds)
            if rule.id in CARRIERS:
                if result.focus not in carried:
                    carried[result.focus] = set(map(_sameness, own))
                if (same := _sameness(taken)) in carried[result.focus]:
                    continue
                carried[result.focus].add(same)
                taken = taken._replace(carried_by=rule.id)
            if rule.id not in (rule_ids.HOLD_MAY_APPLY, rule_ids.SHARED_BLOCKED):
                taken = taken._replace(more=second.unlisted.get((result.focus, nodes[0]), 0))
            own.append(taken)
        self._block_unchecked(second, concerned, found)

    def _news(self, results: list[tuple[str, Finding]], own: list[Finding]) -> list[tuple[str, Finding]]:
        """A record that is in doubt already takes on a doubt only for the holds that it does not name yet."""
        rule = results[0][1].rule
        if self._rules[rule].id != rule_ids.HOLD_MAY_APPLY or not any(each.rule == rule for each in own):
            return results
        named = {hold for each in own if self._rules[each.rule].status for hold in each.holds}
        lists = {tuple(each.holds) for _, each in results}
        further = {holds: tuple(hold for hold in holds if hold not in named) for holds in lists}
        return [(name, each._replace(holds=new)) for name, each in results if (new := further[tuple(each.holds)])]

    def _is_conflict(self, found: Finding) -> bool:
        return self._rules[found.rule].id == rule_ids.HOLD_CONFLICT

    def _sorted(self, findings: list[Finding]) -> list[Finding]:
        if len(findings) > 1:
            places = self._context.holds.places
            findings.sort(
                key=lambda f: (
                    self._order[f.rule],
                    [places[it] for it in f.holds[:1]],
                    f.inner,
                    f.rule,
                    f.row or (0, 0),
                    f.detail,
                )
            )
        return findings

    def _verdict(self, series: Series, findings: list[Finding], graph: ShardGraph, depends_on: str) -> Verdict:
        rows, member, context = longest_first(series), series.member, self._context
        timing, covers, days = rows[0].timing, graph.covers_of(series), series.days
        waiting = days[bisect_left(days, context.as_of.elapsed) :]
        behind = (
            {*context.decisions_behind(series), *self._outcomes.releases(series, covers)} if context.decisions else ()
        )
        return Verdict(
            member.key,
            member.subject,
            status_of([self._rules[each.rule].status for each in self._sorted(findings)]),
            [row.ref for row in rows if not row.earlier],
            timing.through,
            findings,
            timing.longest.claims if timing.longest else (),
            self._outcomes.of(series, findings, covers),
            depends_on,
            series.action,
            sorted(behind),
            waiting[0] if waiting else 0,
            self._outcomes.clauses_met(covers, graph.facts.clauses),
        )


def _taken_on(inner: list[tuple[Series, Finding]], holds: Holds) -> Finding:
    """The result of a record inside; or several records' doubts as one, which quotes the first."""
    series, first = min(inner, key=lambda each: each[0].member.rows[0])
    named = holds.in_order(hold for each in {tuple(it.holds) for _, it in inner} for hold in each)
    clauses = sorted({name for _, each in inner for name in each.clauses})
    return first._replace(inner=series.id or "a row with no id", holds=tuple(named), clauses=clauses)


def _sameness(found: Finding) -> str:
    """Equal for one result, by whichever way it came."""
    return repr(found._replace(carried_by="", more=0))


def _user_detail(result: Result) -> str:
    if result.message:
        return result.message
    where = f" on {result.path}" if result.path else ""
    return f"It fails {component_name(result).removesuffix('ConstraintComponent') or 'a query'}{where}."
