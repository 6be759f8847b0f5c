"""A run, as the caller may see it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, Literal

from holdgraph.access.folder import Folder
from holdgraph.access.view import ReaderView
from holdgraph.ledger.entries import Run
from holdgraph.model.remedies import Wording
from holdgraph.reporting.rendering import Renderer
from holdgraph.reporting.report_types import Record, Result
from holdgraph.runtime.files import SPREADSHEET_MARK
from holdgraph.runtime.processes import available_cores
from holdgraph.workspace.arguments import Target, one_of
from holdgraph.workspace.outputs import opened

ReportFormat = Literal["text", "json", "csv", "xlsx", "html", "turtle"]


class Report:
    """Records and results are read from the ledger when asked for, so a million of them take no memory."""

    def __init__(
        self,
        view: ReaderView,
        run: Run,
        folder: Folder,
        *,
        inputs: Sequence[Path] = (),
        keep: object = None,
        jobs: int | None = None,
    ) -> None:
        self._folder, self._inputs = folder, [each.absolute() for each in inputs]
        self._view, self._run, self._renderer = view, run, Renderer(view, run)
        self._keep = keep  # the copy of the workspace that a dry run lives in
        self._jobs = jobs or available_cores()
        self.run, self.as_of = run.id, run.as_of
        self.summary = view.summary(run)

    @property
    def conforms(self) -> bool:
        """No result is a violation."""
        return not self.summary["violations"]

    @property
    def blocked(self) -> bool:
        """Some record is not eligible, or some file or row yields none: `check` then exits 1."""
        return bool(self.summary["blocked"])

    def records(self) -> Iterator[Record]:
        return (self._renderer.record(each) for each in self._view.verdicts(self._run) if each.subject == "record")

    def results(self) -> Iterator[Result]:
        return (result for each in self._view.verdicts(self._run) for result in self._renderer.results(each))

    def write(self, target: Target, format: ReportFormat = "json", *, worded: Wording | None = None) -> None:
        """To a path, which appears only once it is whole, or to a binary stream.

        `worded` words the remedies of an HTML report, for a front end that is no terminal.
        """
        one_of("the format", format, ReportFormat)
        with opened(target, self._folder, self._inputs) as out:
            if format == "csv" and out is not target:
                out.write(SPREADSHEET_MARK)
            _write(self._renderer, format, out, self._jobs, worded)


def _write(renderer: Renderer, format: ReportFormat, out: BinaryIO, jobs: int, worded: Wording | None) -> None:
    match format:
        case "text":
            from holdgraph.reporting.terminal import terminal_lines

            out.writelines(f"{line}\n".encode() for line in terminal_lines(renderer))
        case "json":
            from holdgraph.reporting.json_report import write_json

            write_json(renderer, out, jobs)
        case "csv" | "xlsx":
            from holdgraph.reporting.tables import write_csv, write_xlsx

            (write_csv if format == "csv" else write_xlsx)(renderer, out)
        case "html":
            from holdgraph.reporting.html_report import write_html

            write_html(renderer, out, worded)
        case "turtle":
            from holdgraph.query.export import write_graph
            from holdgraph.query.results import standalone_report

            write_graph(standalone_report(renderer), "turtle", out)
