"""One record in full: each rule, each hold considered, the arithmetic and the quoted evidence."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from holdgraph.access.view import ReaderView
from holdgraph.check.cover import cover_shape
from holdgraph.check.facts import Facts
from holdgraph.check.terms import claim_node, node
from holdgraph.domain.context import CheckContext
from holdgraph.domain.holds.clause_words import clause_words
from holdgraph.domain.records.rows import RecordRow
from holdgraph.domain.records.series import Series
from holdgraph.ledger.decisions import ReviewOutcome
from holdgraph.ledger.entries import Run
from holdgraph.model import rule_ids
from holdgraph.model.dates import iso_day
from holdgraph.model.remedies import compose
from holdgraph.model.scope import Clause, Match, Term
from holdgraph.model.text import counted, shortened
from holdgraph.model.verdicts import Verdict
from holdgraph.reporting.decision_words import decision_words, reading_words
from holdgraph.reporting.questions import DOUBT_RULES, RunQuestions
from holdgraph.reporting.rendering import Renderer
from holdgraph.reporting.report_types import Record, Result
from holdgraph.reporting.terminal import MEANINGS, heading, wrapped

_ORDER = "covers", "may cover", "chain broken", "ruled clear", "not seen to cover", "does not cover", "released"
_HOLDS_LISTED = 12
# Why a clause whose values may all match does not cover the record.
_NOTES = {
    "excepted": "an exception takes the record out",
    "exception": "an exception may take the record out",
    "clause": "these words may not mean this, so they can only leave a doubt",
}


@dataclass(slots=True)
class ClauseTest:
    """The values that the shapes compared: each is `match`, `possible` or `miss`."""

    clause: str
    category: str
    project: str
    office: str
    dates: str
    note: str = ""  # what the shapes found that these four do not show


@dataclass(slots=True)
class HoldConsidered:
    hold_id: str
    outcome: str
    scope: str
    continues: list[str]
    tests: list[ClauseTest]
    ruled_by: str | None = None
    indirect: bool = False  # it reaches the record through one that it is kept with


@dataclass(slots=True)
class Arithmetic:
    basis: str
    wording: str
    outcome: str
    retain_through: str | None
    steps: list[str]
    action: str | None = None  # destroy, review, transfer or keep; None if it cannot be read
    transfer_after: str | None = None


@dataclass(slots=True)
class Explanation:
    record: Record
    run: str
    as_of: str
    results: list[Result]
    rules: dict[str, str]  # each rule's id -> passed, violation, warning or info
    holds: list[HoldConsidered]
    retention: list[Arithmetic]
    history: list[dict[str, str]]
    changes: list[str]  # what has gone or was reworded, and still stands
    review: str | None = None  # the outcome that binds it
    defaults: list[str] = field(default_factory=list)  # the values that a person gave, and its source does not state
    restricted: bool = False  # the reader has only some labels, so `holds` may not be all
    place: str = ""  # where its source states it, as a person would look for it


def explain(view: ReaderView, record: str) -> Explanation:
    history = view.history(record)
    run, verdict = history[0]
    renderer, context = Renderer(view, run), view.context_of(run)
    questions = RunQuestions(view, run)
    series, results = questions.series(verdict), renderer.results(verdict)
    for result, finding in zip(results, verdict.findings, strict=True):
        result.reason = questions.reason(result.reason, verdict, finding)
    rules = {rule.id: "passed" for rule in renderer.rules if not rule.inherits and rule.id != rule_ids.TRANSFER_DUE}
    rules |= {result.rule: result.severity for result in reversed(results)}
    considered = _holds(view, run, verdict, series, context)
    holds = sorted(considered, key=lambda hold: (_ORDER.index(hold.outcome), _misses(hold)))
    past = [{"run": each.id, "as_of": each.as_of, "recorded": each.at, "status": was.status} for each, was in history]
    cited = {ref for row in series.rows for term in row.timing.terms for ref in term.claims}
    stored = view.holds(run)
    cited |= {each.claim for it in verdict.findings for at in it.holds for each in stored[at].statements}
    changes = questions.changes(verdict, cited)
    return Explanation(
        renderer.record(verdict),
        run.id,
        run.as_of,
        results,
        rules,
        holds,
        list(_arithmetic(view, series)),
        past,
        changes,
        _review_words(series.review) if series.review else None,
        list(dict.fromkeys(_default_words(view, series))),
        view.restricted,
        renderer.quotes.of(verdict.rows[0])[0].place,
    )


def _default_words(view: ReaderView, series: Series) -> Iterator[str]:
    for row in series.own_rows:
        for name in row.claim.defaulted():
            given = row.version.defaults[name]
            by = view.mask.signature(given["by"])
            said = f'{name} "{given["value"]}" is not in the source: {by} gave it as a default'
            yield f"{said}. {view.mask.text(given['reason']).rstrip('.')}." if given["reason"] else f"{said}."


def _review_words(review: ReviewOutcome) -> str:
    said = f"Reviewed by {review.by} on {iso_day(review.on)} (decision {review.seq})"
    return f"{said}: {decision_words(review)}. {review.reason.rstrip('.')}."


def series_then(view: ReaderView, run: Run, verdict: Verdict) -> Series:
    """The record as a run read it."""
    return RunQuestions(view, run).series(verdict)


def _arithmetic(view: ReaderView, series: Series) -> Iterator[Arithmetic]:
    for row in series.rows:
        for term in row.timing.terms:
            expiry = term.expiry
            steps = [
                *map(reading_words, view.decisions.numbered(term.decisions)),
                *expiry.steps,
                *(
                    compose(why[0].upper(), why.removeprefix(why[0]).rstrip("."), ".")
                    for why in (expiry.why.partition(";")[0] if term.unlisted else expiry.why, expiry.discrepancy)
                    if why
                ),
            ]
            through = iso_day(expiry.through) if expiry.kind == "dated" else None
            outcome = "unlisted" if term.unlisted else expiry.kind
            action, due = (
                None if expiry.kind == "unknown" else expiry.action,
                iso_day(expiry.due) if expiry.due else None,
            )
            yield Arithmetic(term.basis, term.wording, outcome, through, steps, action, due)


def _holds(
    view: ReaderView, run: Run, verdict: Verdict, series: Series, context: CheckContext
) -> Iterator[HoldConsidered]:
    """Each outcome is the verdict's, and each note the cover shape's. The tests only show what was compared."""
    holds, rulings, registries = context.holds, series.ruled.rulings, context.registries(series.rows)
    outcomes = {each.hold: each for each in verdict.holds}
    own = dict.fromkeys(stable_id for registry in registries for stable_id in holds.by_reach.get(registry, ()))
    facts = Facts(context, view.sources.by_number())
    for stable_id in own:
        for name, clause in holds.own_clauses(stable_id):
            facts.add_clause(name, clause, holds[stable_id])
    facts.add_series(series, context.as_of)
    covers = facts.add_covers(cover_shape())
    rows = [(row, covers[claim_node(row.version, row.ref[1])].grades) for row in series.rows]
    unreached = "not seen to cover" if view.may_hide_holds(run, verdict) else "does not cover"
    for stable_id in own | outcomes:
        hold, outcome, ruling = holds[stable_id], outcomes.get(stable_id), rulings.get(stable_id)
        keys = context.keys(holds.reach(hold)) if stable_id in own else None
        otherwise = "released" if not hold.in_force(context.as_of) else "ruled clear" if ruling else unreached
        yield HoldConsidered(
            hold.id,
            outcome.reach if outcome else otherwise,
            " ".join(view.sources.claim(each.claim).get("scope") for each in hold.statements),
            [holds[link].id for link in holds.chain(stable_id)[1:]],
            [
                _tested(clause, row, keys.matcher.match(*row.names), grades.get(node("clause", name), ""))
                for row, grades in rows
                if keys
                for name, clause in holds.clauses(stable_id)
            ],
            ruling.by if ruling else None,
            bool(outcome and not outcome.own),
        )


def _tested(clause: Clause, row: RecordRow, matches: Iterable[Match], grade: str) -> ClauseTest:
    category, project, office = map(_test, (clause.categories, clause.projects, clause.offices), matches)
    dates = _date_test(clause, row)
    if grade == "possible" and {category, project, office, dates} == {"match"}:
        grade = "exception" if clause.certain else "clause"
    return ClauseTest(clause_words(clause), category, project, office, dates, _NOTES.get(grade, ""))


def _test(terms: tuple[Term, ...], match: Match) -> str:
    keys = {term.key for term in terms}
    return "match" if not keys or keys & match.certain else "possible" if keys & match.possible else "miss"


def _date_test(clause: Clause, row: RecordRow) -> str:
    dates = row.timing.dates
    if clause.first_day <= dates.known_to and dates.known_from <= clause.last_day:
        return "match"
    return "possible" if clause.first_day <= dates.latest and dates.earliest <= clause.last_day else "miss"


def _misses(hold: HoldConsidered) -> int:
    return min(([t.category, t.project, t.project, t.office, t.dates].count("miss") for t in hold.tests), default=0)


def explanation_lines(shown: Explanation, *, every_hold: bool = False) -> Iterator[str]:
    record = shown.record
    yield wrapped(f"{record.series_id}  {record.series_title or ''}".rstrip())
    yield wrapped(f"{record.status.upper()}: {MEANINGS[record.status]}, as of {shown.as_of} (run {shown.run})")
    if record.stale:
        yield wrapped("STALE: something that this verdict stood on has changed. Run `holdgraph check` again.")
    values = {"category": record.record_category, "project": record.related_project, "office": record.custodian_office}
    values |= {
        "opened": record.record_opened,
        "closed": record.record_closed,
        "inside": record.parent_id,
        **record.extra,
    }
    yield wrapped("; ".join(f"{name}: {value}" for name, value in values.items() if value))
    yield wrapped(f"source: {shown.place}, version {record.source_version[:23]}")
    yield from (wrapped(each, 0, 2) for each in shown.defaults)
    if shown.results:
        yield heading("Results")
    for result in shown.results:
        yield wrapped(f"{result.rule} ({result.severity}): {result.reason}", 2, 4)
        yield from (wrapped(f'{each.place}: "{shortened(each.quote, 400)}"', 6, 8) for each in result.evidence)
    if shown.changes:
        yield heading("Changes that wait for a person")
        yield from (wrapped(change, 2, 4) for change in shown.changes)
    if shown.changes or any(result.rule in DOUBT_RULES for result in shown.results):
        yield "\n" + wrapped("`holdgraph claims show ID` shows a question and how to answer it.", 2)
    yield heading(f"Holds considered ({len(shown.holds):,})")
    yield from _hold_lines(shown.holds if every_hold else shown.holds[:_HOLDS_LISTED])
    if not every_hold and len(shown.holds) > _HOLDS_LISTED:
        yield f"  … and {counted(len(shown.holds) - _HOLDS_LISTED, 'other')}: --all lists them."
    if shown.restricted:
        yield "  Any hold that your labels do not allow is not listed."
    elif not shown.holds:
        yield "  None is on file for it."
    yield heading("Retention")
    for each in shown.retention:
        yield wrapped(f"{each.basis}: {each.wording} -> {each.retain_through or each.outcome}", 2, 4)
        yield from (wrapped(step, 6, 8) for step in each.steps)
    if record.retain_through:
        yield f"  Retained through {record.retain_through}."
    if shown.review:
        yield wrapped(shown.review, 2, 4)
    if record.action:
        yield f"  Action: {record.action}."
    yield heading("Rules passed")
    yield wrapped(", ".join(rule for rule, outcome in shown.rules.items() if outcome == "passed"), 2)
    if len(shown.history) > 1:
        yield heading("History")
        for past in shown.history:
            yield f"  {past['status']:<13} as of {past['as_of']:<11} run {past['run']}, recorded {past['recorded']}"
    if record.officer_notes:
        yield heading("Officer notes")
        yield wrapped(record.officer_notes, 2)


def _hold_lines(holds: list[HoldConsidered]) -> Iterator[str]:
    for hold in holds:
        continues = f" (continues {', '.join(hold.continues)})" if hold.continues else ""
        ruled = f", as ruled by {hold.ruled_by}" if hold.ruled_by else ""
        through = ", through a record that it is kept with" if hold.indirect else ""
        yield wrapped(f"{hold.hold_id}{continues}: {hold.outcome}{through or ruled}", 2, 4)
        for test in hold.tests:
            yield wrapped(test.clause, 6)
            yield f"        category {test.category}, project {test.project}, office {test.office}, dates {test.dates}"
            if test.note:
                yield f"        but {test.note}"
