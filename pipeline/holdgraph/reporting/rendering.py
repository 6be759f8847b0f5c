"""Turns one run's verdicts into records and results, with reasons and quotes made only now."""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache

from holdgraph.access.view import ReaderView, Withheld
from holdgraph.domain.holds.hold_set import Holds
from holdgraph.domain.records.rows import extra_values, first_values
from holdgraph.domain.retention.record_span import RecordSpan, RecordSpans
from holdgraph.domain.stated_dates import stated_date
from holdgraph.language.words import queue_status
from holdgraph.ledger.decisions import ReviewOutcome
from holdgraph.ledger.entries import Run, SourceVersion
from holdgraph.model import rule_ids
from holdgraph.model.claims import Claim
from holdgraph.model.dates import LATEST, PartialDate, iso_day
from holdgraph.model.remedies import Remedy, compose, parts_of, remedy_of
from holdgraph.model.verdicts import Finding, HoldId, Rule, Verdict, needs_review
from holdgraph.reporting.decision_words import decision_words
from holdgraph.reporting.hold_reasons import FIRST_FEW, AboutHolds, Cited, HoldReasons, whose_result
from holdgraph.reporting.questions import DOUBT_RULES, RunQuestions
from holdgraph.reporting.quotes import Passage, Quotes
from holdgraph.reporting.report_types import Record, Result

_RECORD_OUTCOME = compose(Remedy("record-review"), ".")
_PROPOSE_TRANSFER = compose(Remedy("propose-transfer"), ".")
_REASONS = {
    rule_ids.RETENTION_UNEXPIRED: "Its retention runs through {detail}.",
    rule_ids.OVERLAP_UNEXPIRED: "An overlapping series is retained through {detail}.",
    rule_ids.RETENTION_AWAITING_EVENT: "Its retention has not begun under {detail}.",
    rule_ids.RETENTION_PERMANENT: "It is never to be destroyed under {detail}.",
    rule_ids.RETENTION_UNKNOWN: "Its retention cannot be worked out from {detail}.",
    rule_ids.RETENTION_MISMATCH: "Its retentions differ, and the latest wins: {detail}.",
    rule_ids.REVIEW_DUE: "Its time is up, and it needs a review under {detail}. " + _RECORD_OUTCOME,
    rule_ids.TRANSFER_DUE: "It is due for transfer under {detail}. " + _PROPOSE_TRANSFER,
    rule_ids.FIELD_MISSING: "Its retention cannot be counted from {detail}.",
    rule_ids.HOLD_REGISTER_MISSING: compose("No hold register is known for it; ", Remedy("add-register"), "."),
    rule_ids.RECORD_DUPLICATE: "It is stated in {rows} rows; all are tested, and the stricter decides.",
    rule_ids.RECORD_VANISHED: "It is no longer in its source and no disposal is certified, "
    "so it is tested as last stated.",
    rule_ids.QUEUED_NOT_ELIGIBLE: "It is queued for destruction but is {status}: pull it from the queue.",
    rule_ids.RULE_UNCHECKED: "No shape of the {detail} family checked it, so nothing proves it eligible.",
}
_ITEM_FIELDS = (
    *("code", "instruction", "superseded_by", "period", "years", "months", "weeks", "days"),
    *("trigger", "trigger_code", "disposition"),
)
_NO_RETENTION = "It states no expiry, period or schedule code; give it one of them."


class Renderer:
    """Verdicts must come from the view, which has already taken out what the reader may not see."""

    def __init__(self, view: ReaderView, run: Run, quotes: Quotes | None = None) -> None:
        self.view, self.run, self.rules = view, run, view.shown_run(run).declared_rules
        self.quotes = quotes or Quotes(view)
        self.questions, self._versions = RunQuestions(view, run), self.quotes.versions
        self._dates: dict[object, str | None] = {}
        self._spans = RecordSpans(run.settings["date_order"], run.settings["fiscal_year_end"])

    @cached_property
    def _hold_reasons(self) -> HoldReasons:
        return HoldReasons(self.view, self.run, self.quotes)

    @cached_property
    def _holds(self) -> Holds:
        return self.view.holds(self.run)

    def name(self, verdict: Verdict) -> str:
        """A record's or hold's id; for a stray, its file and line."""
        if verdict.subject == "hold":
            return self._holds[verdict.key].id
        if verdict.subject == "run":
            return f"run {self.run.id}"
        claim = self.quotes.claim(verdict.rows[0])
        if verdict.subject != "stray":
            return claim.id
        source = self._versions[verdict.rows[0][0]].name
        return f"{source} row {claim.row}" if claim.row else source

    def record(self, verdict: Verdict) -> Record:
        claim, version = self.quotes.claim(verdict.rows[0]), self._versions[verdict.rows[0][0]]
        values = first_values(claim)
        if not claim.row:  # a review's lines may have been wrapped
            values = {name: " ".join(value.split()) for name, value in values.items()}
        get, date = values.get, self._date
        pulled = bool(verdict.findings) and needs_review(verdict, self.rules)
        holds = [*dict.fromkeys([self._holds[it].id for it in verdict.reached_by("covers")])] if verdict.holds else []
        overlap = get("overlapping_expires")
        if overlap and len(values) < len(claim.names):
            overlaps = [date(text, "overlapping_expires", version, claim) for text in claim.all("overlapping_expires")]
            overlap = max(filter(None, overlaps), key=lambda iso: iso + "-99", default=None)
        else:
            overlap = date(overlap, "overlapping_expires", version, claim)
        return Record(
            claim.id,
            get("series_title") or None,
            get("record_category") or None,
            get("related_project") or None,
            get("custodian_office") or None,
            *_ends(self._spans.of(claim, version, values)),
            get("retention_code") or None,
            get("retention_period") or None,
            date(get("retention_expires"), "retention_expires", version, claim),
            overlap,
            get("parent_id") or None,
            holds[0] if holds else None,
            "queued" if pulled else queue_status(get("queue_status", "")),
            get("officer_notes") or None,
            "yes" if verdict.status == "eligible" else "no",
            verdict.status,
            holds,
            pulled,
            iso_day(verdict.through) if verdict.through else None,
            version.name,
            f"sha256:{version.sha256}",
            claim.line,
            self.view.is_stale(self.run, verdict),
            extra_values(values),
            verdict.action,
        )

    def _date(self, text: str | None, field: str, version: SourceVersion, claim: Claim) -> str | None:
        if not text:
            return None
        name = text, field, version.seq, claim.region
        if name not in self._dates:
            date = stated_date(text, field, version, claim, self.run.settings["date_order"])
            self._dates[name] = str(date) if isinstance(date, PartialDate) else None
        return self._dates[name]

    def results(self, verdict: Verdict) -> list[Result]:
        name = self.name(verdict) if verdict.findings else ""
        return [self.result(name, verdict, finding) for finding in verdict.findings]

    def result(self, name: str, verdict: Verdict, finding: Finding) -> Result:
        return self._result(name, finding.rule, *self.reason_for(verdict, finding), finding.holds, len(finding.holds))

    def about_holds(self, about: AboutHolds) -> Result:
        """All of such a result but the record's name and its own evidence, which follows that of the holds."""
        return self._result("", about.rule, *self._hold_reasons.say(about), about.few, about.total)

    def _result(self, name: str, number: int, reason: str, cited: Cited, holds: Sequence[HoldId], count: int) -> Result:
        rule, evidence = self.rules[number], [each for _, quoted in cited for each in quoted]
        first = evidence[0] if evidence else None
        source, version, line = (first.source, first.source_version, first.line) if first else (None, None, None)
        ids = [self._holds[stable_id].id for stable_id in holds[:FIRST_FEW]]
        return Result(
            name, rule.id, rule.severity, reason, source, version, line, evidence, ids, count, remedy_of(reason)
        )

    def passages(self, verdict: Verdict, finding: Finding) -> list[Passage]:
        return [self.quotes.passage(ref, evidence) for ref, evidence in self.reason_for(verdict, finding)[1]]

    def reason_for(self, verdict: Verdict, finding: Finding) -> tuple[str, Cited]:
        """The reason, with the question that settles it if there is one, and each claim behind it with its quotes."""
        rule = self.rules[finding.rule]
        if finding.holds:
            reason, of_holds = self._hold_reasons.say(AboutHolds.of(verdict, finding, rule))
            return reason, of_holds + self.own_evidence(finding)
        reason = self._reason(rule, verdict, finding)
        if rule.id in DOUBT_RULES:
            reason = self.questions.reason(reason, verdict, finding)
        return compose(whose_result(finding), reason) if finding.inner else reason, self.own_evidence(finding)

    def own_evidence(self, finding: Finding) -> Cited:
        cited = [(finding.row, self.quotes.of(finding.row, finding.fields))] if finding.row else []
        return cited + [(ref, self.quotes.of(ref, _ITEM_FIELDS)) for ref in finding.claims] if finding.claims else cited

    def _reason(self, rule: Rule, verdict: Verdict, finding: Finding) -> str:
        if isinstance(finding, Withheld):
            return f"{rule.label}; the evidence is withheld."
        if finding.decisions and (made := self.view.decisions.get(finding.decisions[0])) and made.type == "outcome":
            return _of_review(rule, made)
        if rule.id in (rule_ids.RETENTION_EXTENDED, rule_ids.RECORD_DISPOSED):
            return self._of_decision(finding)
        if rule.id == rule_ids.RETENTION_UNKNOWN and finding.component:
            return _NO_RETENTION
        if rule.shape.endswith("ItemMismatchShape>"):
            return compose("Its schedule needs a second look at ", finding.detail, ".")
        if rule.family == "user":
            return "".join(finding.detail) or f"{rule.label}."  # the user's own words have no remedy of ours
        if rule.id not in _REASONS or (rule.id == rule_ids.FIELD_MISSING and finding.component):
            return finding.detail or f"{rule.label}."
        return _filled(rule.id, finding.detail, remedy_of(finding.detail), verdict.status, len(finding.claims) + 1)

    def _of_decision(self, finding: Finding) -> str:
        decision = self.view.decisions[finding.decisions[0]]
        if decision.type == "disposal":
            return f"Its disposal on {iso_day(decision.on)} was certified by {decision.by}."
        last = decision.until if decision.type == "retain" else LATEST
        until = "until that is revoked" if last == LATEST else f"through {iso_day(last)}"
        return f"{decision.by} decided to keep it {until}: {decision.reason.rstrip('.')}."


@lru_cache(65_536)
def _ends(span: RecordSpan) -> tuple[str | None, str | None]:
    """The opened and closed dates, as they were read from all of the row's dates."""
    opened, closed = span.opened, span.closed
    return str(opened) if opened else None, str(closed) if closed else None


@lru_cache(4096)
def _filled(rule: str, detail: str, remedy: Remedy | None, status: str, rows: int) -> str:
    """Many results read the same. `remedy` only tells the cache a detail that has one from the same words without."""
    words = _REASONS[rule]
    values = {"{detail}": detail, "{status}": status, "{rows}": str(rows)}
    pieces = (re.split(r"(\{\w+\})", part) if isinstance(part, str) else [part] for part in parts_of(words))
    return compose(*(values.get(each, each) if isinstance(each, str) else each for piece in pieces for each in piece))


def _of_review(rule: Rule, review: ReviewOutcome) -> str:
    said = f"{review.by} reviewed it on {iso_day(review.on)}"
    if rule.id == rule_ids.REVIEW_DUE:
        return compose(
            f"{said} and kept it until {iso_day(review.until)}, so it needs a review again. ", _RECORD_OUTCOME
        )
    if rule.id == rule_ids.TRANSFER_DUE:
        return compose("It is due for transfer, as its review decided. ", _PROPOSE_TRANSFER)
    return f"{said}, and it is {decision_words(review)}: {review.reason.rstrip('.')}."


def renderers(view: ReaderView) -> Callable[[int], Renderer]:
    """A renderer for each run number, made when first needed."""
    quotes = Quotes(view)
    return cache(lambda number: Renderer(view, view.all_runs[number - 1], quotes))
