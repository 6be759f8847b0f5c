"""The report as rows: one CSV table, or a workbook to send round."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import chain
from typing import Any, BinaryIO

from holdgraph.model import rule_ids
from holdgraph.model.claims import EXTRA
from holdgraph.model.errors import InputError
from holdgraph.model.remedies import Remedy, compose
from holdgraph.model.text import inert_cell
from holdgraph.model.verdicts import STATUSES, Verdict, needs_review
from holdgraph.reporting.rendering import Renderer
from holdgraph.reporting.report_types import Record, Result

_FIRST = "series_id", "status", "needs_review", "rules", "reasons"
_OWN = (*_FIRST, *(each.name for each in fields(Record) if each.name not in (*_FIRST, "extra")), "evidence")
_RESULT_COLUMNS = "record", "rule", "severity", "reason", "source", "source_version", "line", "evidence"
_WIDTHS = {"reasons": 70, "reason": 70, "evidence": 70, "series_title": 36, "officer_notes": 40, "rules": 26}
_FILLS = dict(zip(STATUSES, ("#E5E7EB", "#FBD5D5", "#DBEAFE", "#FDF0C4", "#D1F2DC"), strict=True))
_SHEET_ROWS, _CELL_LENGTH = 1_048_576, 32_767


def _extra_headers(renderer: Renderer) -> list[str]:
    view = renderer.view
    headers: dict[str, None] = {}
    for version in {ref[0]: None for verdict in view.verdicts(renderer.run) for ref in verdict.rows}:
        for region in view.sources[version].extraction.described.regions:
            headers.update({name[1:]: None for name in region.headers if name.startswith(EXTRA)})
    return list(headers)


def cell_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)


def _quotes(results: Sequence[Result]) -> str:
    return " | ".join(dict.fromkeys(f'{each.place}: "{each.quote}"' for r in results for each in r.evidence))


def _row(renderer: Renderer, verdict: Verdict, results: Sequence[Result], extras: Sequence[str]) -> list[str]:
    """A result about a hold, an unreadable file or a vanished record gets a row too, with no status."""
    values: dict[str, object] = {
        "rules": list(dict.fromkeys(result.rule for result in results)),
        "reasons": " ".join(result.reason for result in results),
        "evidence": _quotes(results),
    }
    extra: dict[str, str] = {}
    if verdict.subject == "record":
        record = renderer.record(verdict)
        values |= {name: getattr(record, name) for name in _OWN if name not in values}
        extra = record.extra
    else:
        first = results[0]
        values |= {"series_id": first.record, "source": first.source, "source_version": first.source_version}
        values |= {"line": first.line, "disposition_eligible": "no"}
        values |= {"needs_review": True} if needs_review(verdict, renderer.rules) else {}
    return [*(cell_text(values.get(name)) for name in _OWN), *(extra.get(header, "") for header in extras)]


def _rows(renderer: Renderer, extras: Sequence[str]) -> Iterator[tuple[Verdict, list[Result], list[str]]]:
    for verdict in renderer.view.verdicts(renderer.run):
        results = renderer.results(verdict)
        if results or verdict.subject == "record":
            yield verdict, results, _row(renderer, verdict, results, extras)


def _headers(extras: Sequence[str]) -> list[str]:
    return [*_OWN, *(f"{header} (source)" if header in _OWN else header for header in extras)]


def write_rows(out: BinaryIO, rows: Iterable[Iterable[str]]) -> None:
    """CSV in which no cell is a formula. Whoever makes a file of it puts `SPREADSHEET_MARK` first."""
    text = io.TextIOWrapper(out, encoding="utf-8", newline="")
    try:
        csv.writer(text).writerows(map(inert_cell, row) for row in rows)
    finally:
        text.detach()


def write_csv(renderer: Renderer, out: BinaryIO) -> None:
    extras = _extra_headers(renderer)
    write_rows(out, chain([_headers(extras)], (row for _, _, row in _rows(renderer, extras))))


class _Sheet:
    def __init__(self, book: Any, name: str, headers: Sequence[str]) -> None:
        self._sheet, self._rows, self._columns = book.add_worksheet(name), 0, len(headers)
        self._fills: dict[str, object] = {
            status: book.add_format({"bg_color": fill}) for status, fill in _FILLS.items()
        }
        self._status = headers.index("status") if "status" in headers else None
        for column, header in enumerate(headers):
            self._sheet.set_column(column, column, _WIDTHS.get(header, max(14, len(header) + 3)))
        self._sheet.freeze_panes(1, 1)
        self._sheet.set_landscape()
        self._sheet.repeat_rows(0)
        self.add(headers, book.add_format({"bold": True, "bottom": 1, "bg_color": "#F3F4F6"}))

    def add(self, row: Sequence[str | int], style: object = None) -> None:
        if self._rows >= _SHEET_ROWS:
            raise InputError(
                compose(f"a sheet holds {_SHEET_ROWS:,} rows and this report has more; ", Remedy("write-csv"))
            )
        for column, value in enumerate(row):
            if isinstance(value, int):
                self._sheet.write_number(self._rows, column, value)
            elif value:
                # Written as a string, a cell is never a formula or a link.
                fill = self._fills.get(value) if column == self._status else None
                self._sheet.write_string(self._rows, column, value[:_CELL_LENGTH], style or fill)
        self._rows += 1

    def filtered(self) -> None:
        self._sheet.autofilter(0, 0, self._rows - 1, self._columns - 1)


def write_xlsx(renderer: Renderer, out: BinaryIO) -> None:
    import xlsxwriter

    extras, run = _extra_headers(renderer), renderer.run
    with xlsxwriter.Workbook(out, {"constant_memory": True, "use_zip64": True}) as book:
        pull = _Sheet(book, "Pull list", _headers(extras))
        summary = _Sheet(book, "Summary", ["Holdgraph proposes; it destroys nothing", "value"])
        records, found = _Sheet(book, "Records", _headers(extras)), _Sheet(book, "Results", _RESULT_COLUMNS)
        figures: dict[str, str | int] = {"run": run.id, "as of": run.as_of, **renderer.view.summary(run)}
        for name, figure in figures.items():
            summary.add([name.replace("_", " "), figure])
        for verdict, results, row in _rows(renderer, extras):
            if verdict.subject == "record":
                records.add(row)
            if any(result.rule == rule_ids.QUEUED_NOT_ELIGIBLE for result in results):
                pull.add(row)
            for result in results:
                found.add([*(cell_text(getattr(result, name)) for name in _RESULT_COLUMNS[:-1]), _quotes([result])])
        for sheet in pull, records, found:
            sheet.filtered()
