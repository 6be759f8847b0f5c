"""The facts that our shapes read. Equal values share a node, which keeps the graph and its joins small."""

from collections.abc import Iterable, Mapping
from itertools import product

from holdgraph.check import terms as t
from holdgraph.check.cover import Cover, cover_lines, graded
from holdgraph.check.terms import HG, TRUE, A, boolean, integer, node, text, triples
from holdgraph.domain.context import CheckContext
from holdgraph.domain.holds.hold_set import WORKSPACE, Hold
from holdgraph.domain.holds.keys import ELSEWHERE, KeyAnswers, clause_terms, key_name
from holdgraph.domain.records.index import Member
from holdgraph.domain.records.rows import RecordRow
from holdgraph.domain.records.series import Series
from holdgraph.domain.retention.timing import Dates, RetentionTerm, Timing
from holdgraph.domain.rulings.ruled import UNRULED, Ruled
from holdgraph.ledger.entries import SourceVersion
from holdgraph.model.claims import Claim, Doubt
from holdgraph.model.dates import LATEST, AsOf, day_number
from holdgraph.model.digest import digest, plain_digest
from holdgraph.model.scope import Clause
from holdgraph.model.verdicts import ClaimRef, HoldId
from holdgraph.runtime.caches import BoundedCache
from holdgraph.shacl.engine import Validator

_PARTS = {
    "missing": HG.missingPart,
    "invalid": HG.invalidPart,
    "unreadable": HG.unreadablePart,
    "unread": HG.unreadPart,
    "order": HG.orderToKeep,
    "column": HG.unknownColumn,
    "change": HG.unexplainedChange,
}
_LATER_STEPS = "review", "transfer"
_INTEGER = t.XSD.integer
_FEW_CLAUSES = 8

_OWN_PREDICATES = """
    asOf basis certain certainly clause closedKnown closedOnlyDay complete continues dates day discrepant disposedBy
    earliestDay elapsedDay end exception firstDay holdId inExtraction inside invalidPart keepThroughDay keptBy key
    knownFromDay knownToDay lastDay latestDay match missingPart notBeforeDay ofVersion openBecause overlapThroughDay
    partlyRead possibly reader registry releaseDay retention ruledClearOf ruledCoveredBy scheduleLoaded seriesId
    sha256 sharedKey start statedIn subjectTo superseded supersededBy term textSha256 throughDay unreadablePart
    orderToKeep repeatedIn sharedBy unexplainedChange unknownColumn unreadPart vanished within wording
    finalAction reviewDay reviewedIn reviewOutcome transferAfterDay transferredBy amongRest restOf
    certainClause closedDay cover exceptedClause openedDay possibleClause releasedAsOf manyClauses
    holdsListed deepInside
"""
# Shapes that read only these predicates need no descriptions.
WRITTEN = frozenset([A[1:-1], t.RDFS.subClassOf[1:-1], *(t.PREFIXES["hg"] + name for name in _OWN_PREDICATES.split())])


class Facts:
    """Writes N-Triples, each shared node once, and remembers what the nodes stand for."""

    def __init__(self, context: CheckContext, versions: Mapping[int, SourceVersion]) -> None:
        self.context, self._versions = context, versions
        self._lines: list[str] = []
        self._written: set[str] = set()
        self._timings: BoundedCache[Timing, tuple[str, str]] = BoundedCache()
        self._terms: BoundedCache[RetentionTerm, str] = BoundedCache()
        self._matches: dict[object, str] = {}
        self.faults: dict[str, tuple[RecordRow, Doubt]] = {}
        self.holds: dict[str, HoldId] = {}
        self.clauses: dict[str, str] = {}
        self.decisions: dict[str, int] = {}
        self.terms: set[str] = set()
        self._dates: dict[AsOf, str] = {}
        # What the cover test reads: the lines of each clause, match and span of dates, and the rows that await it.
        self._clauses: list[str] = []
        self._compared: dict[str, str] = {}
        self._ungraded: dict[tuple[str, str], list[str]] = {}

    def take(self) -> str:
        """What has been written since the last call."""
        lines, self._lines = self._lines, []
        return "".join(lines)

    def _is_new(self, name: str) -> bool:
        new = name not in self._written
        self._written.add(name)
        return new

    def add_series(self, series: Series, as_of: AsOf, *, named: bool = True) -> str:
        """Without `named`, the caller writes `naming_lines` elsewhere."""
        member, write = series.member, self._lines.append
        this = t.subject_node(member.key)
        if named:
            write(naming_lines(member, series.id))
        if member.subject != "stray":
            write(f"{this} {HG.asOf} {self._as_of(as_of)} .\n")
        registries = tuple(self.context.registries(series.rows).items())
        for row in series.rows:
            claim = self.add_claim(row.ref, row.claim)
            write(f"{this} {HG.statedIn} {claim} .\n")
            if row is not series.rows[0] and not row.earlier:
                write(f"{this} {HG.repeatedIn} {claim} .\n")
            for number, fault in enumerate(row.doubts):
                part = f"{claim[:-1]}/fault/{number}>"
                self.faults[part] = row, fault
                write(f"{this} {_PARTS[fault.kind]} {part} .\n")
            for answer in row.answers:
                if answer.keeps:
                    self._keep(this, answer.seq, LATEST)
            if order := row.timing.stated_order:
                opened, closed = (integer(day_number(day)) for day in (order[0].first, order[1].last))
                write(triples(claim, (HG.openedDay, opened), (HG.closedDay, closed)))
            if member.subject != "stray":
                match, (dates, retention) = self.match_node(row, registries), self.timing_nodes(row.timing)
                self._ungraded.setdefault((match, dates), []).append(claim)
                write(
                    f"{claim} {HG.match} {match} .\n{claim} {HG.dates} {dates} .\n"
                    f"{claim} {HG.retention} {retention} .\n"
                )
                for last in set(row.overlaps):
                    write(f'{claim} {HG.overlapThroughDay} "{last}"^^{_INTEGER} .\n')
        if series.ruled is not UNRULED:
            self._add_rulings(this, series.ruled)
        if member.containers or series.decisions:
            write(self.standing(series))
            self._add_decisions(this, series)
        return this

    def add_covers(self, shape: Validator) -> dict[str, Cover]:
        """Grades the rows added since the last call. Of rows with the same match and dates, one is tested."""
        waiting, self._ungraded = self._ungraded, {}
        lines = [*self._clauses, *(self._compared[name] for name in {name for pair in waiting for name in pair})]
        for (match, dates), rows in waiting.items():
            lines.append(f"{rows[0]} {HG.match} {match} .\n{rows[0]} {HG.dates} {dates} .\n")
        tested = graded(shape, "".join(lines))
        covers = {row: tested[rows[0]] for rows in waiting.values() if rows[0] in tested for row in rows}
        self._lines += cover_lines(covers, self._written)
        return covers

    def standing(self, series: Series) -> str:
        """Where a record is and whether it is gone, which the second pass needs too."""
        inside = [(HG.inside, t.subject_node(key)) for key in series.member.containers]
        inside += [(HG.sharedBy, name) for _, name in inside if len(inside) > 1]
        gone = [each for each in series.decisions if each.type == "disposal"]
        disposals = [(HG.disposedBy, self._decision_node(each.seq)) for each in gone]
        disposals += [(HG.transferredBy, self._decision_node(each.seq)) for each in gone if each.transferred_to]
        return triples(t.subject_node(series.member.key), *inside, *disposals)

    def _add_rulings(self, this: str, ruled: Ruled) -> None:
        holds = self.context.holds
        for stable_id, ruling in ruled.own.items():
            predicate = HG.ruledCoveredBy if ruling.covers else HG.ruledClearOf
            self._lines.append(f"{this} {predicate} {t.node_of_hold(holds[stable_id])} .\n")
        if ruled.rest:
            rest = node("rest", ruled.rest.name)
            self._lines.append(f"{this} {HG.amongRest} {rest} .\n")
            if self._is_new(rest):
                self._lines.append(triples(rest, *((HG.restOf, t.node_of_hold(holds[at])) for at in ruled.rest)))

    def _add_decisions(self, this: str, series: Series) -> None:
        for kept in (each for each in series.decisions if each.type == "retain"):
            self._keep(this, kept.seq, kept.until)
        if review := series.review:
            decision = self._decision_node(review.seq)
            self._lines.append(f"{this} {HG.reviewedIn} {decision} .\n")
            if self._is_new(f"{decision} outcome"):
                said = (HG.reviewOutcome, text(review.outcome)), (HG.reviewDay, integer(review.on))
                self._lines.append(triples(decision, *said))
            if review.outcome == "keep":
                self._keep(this, review.seq, review.kept_through)

    def _decision_node(self, seq: int) -> str:
        this = t.decision_node(seq)
        self.decisions[this] = seq
        return this

    def _keep(self, this: str, seq: int, until: int) -> None:
        decision = self._decision_node(seq)
        self._lines.append(f"{this} {HG.keptBy} {decision} .\n")
        if self._is_new(decision):
            self._lines.append(triples(decision, (HG.keepThroughDay, integer(until))))

    def add_claim(self, ref: ClaimRef, claim: Claim) -> str:
        version = self._versions[ref[0]]
        this, extraction = t.claim_node(version, ref[1]), t.extraction_node(version)
        if extraction not in self._written:
            self.add_extraction(version)
        self._lines.append(
            f'{this} {A} {HG.Claim} .\n{this} {HG.start} "{claim.start}"^^{_INTEGER} .\n'
            f'{this} {HG.end} "{claim.end}"^^{_INTEGER} .\n{this} {HG.inExtraction} {extraction} .\n'
        )
        return this

    def add_extraction(self, version: SourceVersion) -> None:
        this, source, extraction = t.extraction_node(version), t.version_node(version), version.extraction
        if self._is_new(this):
            described = (HG.reader, text(extraction.reader)), (HG.textSha256, text(extraction.text_sha256))
            self._lines.append(triples(this, (A, HG.Extraction), *described, (HG.ofVersion, source)))
        if self._is_new(source):
            self._lines.append(triples(source, (A, HG.SourceVersion), (HG.sha256, text(version.sha256))))

    def _as_of(self, as_of: AsOf) -> str:
        if as_of not in self._dates:
            this = self._dates[as_of] = f"<urn:holdgraph:as-of/{as_of.text}>"
            days = (HG.day, integer(as_of.day)), (HG.elapsedDay, integer(as_of.elapsed))
            self._lines.append(triples(this, (A, HG.AsOf), *days))
            self._add_releases(self.holds, [as_of])
        return self._dates[as_of]

    def _add_releases(self, holds: Iterable[str], dates: Iterable[AsOf]) -> None:
        """An export may have records that were checked as of different dates. A hold binds unless this is said."""
        for this, as_of in product(holds, dates):
            if not self.context.holds[self.holds[this]].in_force(as_of):
                self._lines.append(f"{this} {HG.releasedAsOf} {self._dates[as_of]} .\n")

    def timing_nodes(self, timing: Timing) -> tuple[str, str]:
        found = self._timings.get(timing)
        if found is None:
            names = sorted({self._terms.get(term) or self._add_term(term) for term in timing.terms})
            retention = f"<urn:holdgraph:retention/{plain_digest(names)}>"
            if self._is_new(retention):
                self._lines.append(f"{retention} {A} {HG.Retention} .\n")
                self._lines += [f"{retention} {HG.term} {name} .\n" for name in names]
            found = self._timings[timing] = self._add_dates(timing.dates), retention
        return found

    def _add_dates(self, dates: Dates) -> str:
        this = "<urn:holdgraph:dates/%d-%d-%d-%d-%d-%d>" % dates  # noqa: UP031 (it writes truths as numbers)
        if self._is_new(this):
            spans = zip(
                (HG.earliestDay, HG.latestDay, HG.knownFromDay, HG.knownToDay), map(integer, dates), strict=False
            )
            closed_only = integer(dates.earliest) if dates.closed_only else None
            known = (HG.closedKnown, boolean(dates.closed_known)), (HG.closedOnlyDay, closed_only)
            self._compared[this] = triples(this, (A, HG.Dates), *spans, *known)
            self._lines.append(self._compared[this])
        return this

    def term_node(self, term: RetentionTerm) -> str:
        claims = [t.claim_node(self._versions[version], position) for version, position in term.claims]
        counted = term.expiry.kind, term.expiry.through, term.not_before, term.unlisted and self.context.schedule.loaded
        action = (term.expiry.action, term.expiry.due) if term.expiry.action in _LATER_STEPS else ()
        return (
            f"<urn:holdgraph:term/{plain_digest(term.basis, term.wording, counted, claims, *action, *term.decisions)}>"
        )

    def _add_term(self, term: RetentionTerm) -> str:
        this, expiry = self.term_node(term), term.expiry
        self._terms[term] = this
        if this in self.terms:
            return this
        self.terms.add(this)
        said = [f'{HG.basis} "{term.basis}"']
        if expiry.kind == "dated":
            said += f"{HG.throughDay} {integer(expiry.through)}", f"{HG.notBeforeDay} {integer(term.not_before)}"
        else:
            said.append(f"{HG.openBecause} {text('unlisted' if term.unlisted else expiry.kind)}")
        if term.unlisted:  # the shapes stored with a run of format 1 read this when it is replayed
            said.append(f"{HG.scheduleLoaded} {boolean(self.context.schedule.loaded)}")
        if expiry.action in _LATER_STEPS:
            said.append(f"{HG.finalAction} {text(expiry.action)}")
        if expiry.action == "transfer":
            said.append(f"{HG.transferAfterDay} {integer(expiry.due or LATEST)}")
        if term.superseded_by:
            said.append(f"{HG.superseded} {TRUE}")
        if expiry.discrepancy:
            said.append(f"{HG.discrepant} {TRUE}")
        said += [f"{HG.readIn} {t.decision_node(seq)}" for seq in term.decisions]
        self._lines += [f"{this} {each} .\n" for each in said]
        return this

    def answers(self, row: RecordRow, registries: Iterable[tuple[str, bool]]) -> list[KeyAnswers]:
        return [keys for _, keys in self.context.answers(row.names, tuple(registries))]

    def match_node(self, row: RecordRow, registries: tuple[tuple[str, bool], ...]) -> str:
        answers = self.answers(row, registries)
        substance = registries, *answers
        this = self._matches.get(substance)
        if this is None:
            this = self._matches[substance] = f"<urn:holdgraph:match/{digest(substance)}>"
            write = self._lines.append
            write(f"{this} {A} {HG.Match} .\n")
            if any(complete for _, complete in registries):
                write(f"{this} {HG.holdsListed} {TRUE} .\n")
            for registry, complete in registries:
                name = t.registry_node(registry)
                write(f"{this} {HG.subjectTo} {name} .\n")
                if complete and self._is_new(name):
                    write(f"{name} {HG.complete} {TRUE} .\n")
            self._compared[this] = "".join(
                f"{this} {predicate} <urn:holdgraph:key/{key}> .\n"
                for each in answers
                for predicate, keys in zip((HG.certainly, HG.possibly, HG.within), each, strict=True)
                for key in keys
            )
            write(self._compared[this])
        return this

    def add_hold(self, stable_id: HoldId, claims: Mapping[ClaimRef, Claim]) -> None:
        holds = self.context.holds
        hold, this = holds[stable_id], t.node_of_hold(holds[stable_id])
        if this in self.holds:
            return
        self.holds[this] = stable_id
        self._add_releases([this], self._dates)
        stated = [self.add_claim(each.claim, claims[each.claim]) for each in hold.statements]
        wordings = sorted({each.wording for each in hold.statements if not each.linked})
        vanished = any(each.vanished for each in hold.statements if not each.linked)
        partly_read = any(each.reading.unread or each.fault for each in hold.statements)
        clauses = dict.fromkeys(self.add_clause(name, clause, hold) for name, clause in holds.own_clauses(stable_id))
        self._lines.append(
            triples(
                this,
                (A, HG.Hold),
                (HG.holdId, text(hold.id)),
                (HG.registry, t.registry_node(holds.reach(hold))),
                (HG.asOf, self._as_of(self.context.as_of)),
                *((HG.statedIn, claim) for claim in stated),
                *((HG.releaseDay, integer(day)) for day in hold.release_days),
                *((HG.wording, text(wording)) for wording in wordings),
                *((HG.continues, name) for name in t.nodes_of_holds(holds, hold.registry, hold.continues)),
                *((HG.supersededBy, name) for name in t.nodes_of_holds(holds, hold.registry, hold.superseded_by)),
                *((HG.clause, clause) for clause in clauses),
                (HG.vanished, TRUE if vanished else None),
                (HG.partlyRead, TRUE if partly_read else None),
                (HG.manyClauses, TRUE if len(clauses) > _FEW_CLAUSES else None),
            )
        )

    def add_clause(self, name: str, clause: Clause, hold: Hold) -> str:
        this, registry = node("clause", name), self.context.holds.reach(hold)
        if self._is_new(this):
            self.clauses[this] = name
            lines = [_span_and_keys(this, HG.Clause, clause, registry)]
            for number, exception in enumerate(clause.exceptions):
                part = node("clause", name, number)
                lines += f"{this} {HG.exception} {part} .\n", _span_and_keys(part, HG.Exception, exception, registry)
            self._clauses += lines
            self._lines += lines
            if registry != WORKSPACE and name in self.context.cross_review_clauses:
                self._lines.append(triples(this, *((HG.sharedKey, key) for key in _key_nodes(clause, ELSEWHERE))))
        return this


def naming_lines(member: Member, name: str) -> str:
    this = t.subject_node(member.key)
    if member.subject == "stray":
        return f"{this} {A} {HG.Stray} .\n"
    gone = f"{this} {HG.vanished} {TRUE} .\n" if member.subject == "vanished" else ""
    return f"{this} {A} {HG.Series} .\n{this} {HG.seriesId} {text(name)} .\n{gone}"


def _span_and_keys(this: str, kind: str, clause: Clause, registry: str) -> str:
    span = (HG.firstDay, integer(clause.first_day)), (HG.lastDay, integer(clause.last_day))
    keys = [(HG.key, key) for key in _key_nodes(clause, registry)]
    return triples(this, (A, kind), (HG.certain, boolean(clause.certain)), *span, *keys)


def _key_nodes(clause: Clause, registry: str) -> list[str]:
    return [node("key", key_name(registry, terms)) for terms in clause_terms(clause)]
