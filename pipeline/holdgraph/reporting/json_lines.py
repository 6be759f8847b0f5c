"""Verdicts as the lines of the JSON report.

What a result says of holds is left as a gap and filled in last. The rest then outlasts a new version of the register,
whose hash and offsets each such result quotes.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat

from pydantic import TypeAdapter
from pydantic_core import to_json

from holdgraph.model.verdicts import Finding, Verdict
from holdgraph.reporting.hold_reasons import AboutHolds
from holdgraph.reporting.rendering import Renderer
from holdgraph.reporting.report_types import Evidence, Record, Result
from holdgraph.runtime.caches import BoundedCache

Lines = tuple[bytes, bytes]  # those of records, and those of results
_Own = tuple[list[bytes], list[bytes]]  # the same, of one verdict

_BETWEEN = b",\n"
_GAP = b"\1"  # JSON has no control characters
_NAME, _AFTER_EVIDENCE = b'{"record":', b'],"holds":['
# Typed serialisers are quicker than looking at each value.
_RECORD, _RESULT, _EVIDENCE = (TypeAdapter(kind).serializer.to_json for kind in (Record, Result, Evidence))


class JsonLines:
    def __init__(self, renderer: Renderer) -> None:
        self.renderer = renderer
        self._gaps: BoundedCache[AboutHolds, bytes] = BoundedCache()
        self._fillings: BoundedCache[bytes, tuple[bytes, bytes]] = BoundedCache()

    def with_gaps(self, verdicts: Iterable[Verdict], before: Iterable[tuple[Verdict, _Own]] = ()) -> Lines:
        """`before` has the verdicts that stood in the same places, with lines that serve for any that is unchanged."""
        records: list[bytes] = []
        results: list[bytes] = []
        for verdict, (old, lines) in zip(verdicts, chain(before, repeat((None, None))), strict=False):
            own = lines if lines and old == verdict else self._own(verdict)
            records += own[0]
            results += own[1]
        return _BETWEEN.join(records), _BETWEEN.join(results)

    def _own(self, verdict: Verdict) -> _Own:
        renderer = self.renderer
        records = [_RECORD(renderer.record(verdict))] if verdict.subject == "record" else []
        if not verdict.findings:
            return records, []
        name = renderer.name(verdict)
        return records, [
            self._gapped(name, verdict, each) if each.holds else _RESULT(renderer.result(name, verdict, each))
            for each in verdict.findings
        ]

    def _gapped(self, name: str, verdict: Verdict, finding: Finding) -> bytes:
        about = AboutHolds.of(verdict, finding, self.renderer.rules[finding.rule])
        gap = self._gaps.get(about)
        if gap is None:
            gap = self._gaps[about] = _GAP + about.packed() + _GAP
        own = [b"," + _EVIDENCE(each) for _, quoted in self.renderer.own_evidence(finding) for each in quoted]
        return b"".join([_NAME, to_json(name), gap, *own, _GAP])

    def filled(self, lines: Lines) -> Lines:
        pieces = lines[1].split(_GAP)
        for at in range(1, len(pieces), 3):
            pieces[at], after = self._fillings.get(pieces[at]) or self._filling(pieces[at])
            pieces[at + 1] += after
        return lines[0], b"".join(pieces)

    def _filling(self, gap: bytes) -> tuple[bytes, bytes]:
        """What stands before the record's own evidence, and what after."""
        whole = _RESULT(self.renderer.about_holds(AboutHolds.unpacked(gap)))
        end = whole.rindex(_AFTER_EVIDENCE)
        found = self._fillings[gap] = whole[len(_NAME + b'""') : end], whole[end:]
        return found


def by_verdict(verdicts: Iterable[Verdict], lines: Lines) -> Iterator[tuple[Verdict, _Own]]:
    """Parts what `with_gaps` made of these verdicts."""
    records, results = (iter(each.split(_BETWEEN)) for each in lines)
    for verdict in verdicts:
        yield verdict, ([*islice(records, verdict.subject == "record")], [*islice(results, len(verdict.findings))])
