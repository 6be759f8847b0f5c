"""Renders a capsule's files from its extract of the ledger. Export and verification both do, and must agree."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from pydantic_core import to_json

from holdgraph.access.batches import batches
from holdgraph.access.extract.carried import CarriedView
from holdgraph.access.extract.format import CarriedSource, safe_name
from holdgraph.capsule.acts import recorded_acts
from holdgraph.capsule.crate import CRATE, crate
from holdgraph.capsule.files import Output
from holdgraph.capsule.graphs import described_records, history_graph, run_graph
from holdgraph.capsule.page import write_index
from holdgraph.capsule.prov_json import write_prov_json
from holdgraph.capsule.receipt import (
    GRAPH,
    HISTORY,
    INDEX,
    RECEIPT,
    RECORDS,
    REPORT,
    SHAPES,
    TABLE,
    CarriedRun,
    Receipt,
)
from holdgraph.ledger.entries import Run
from holdgraph.model.bundled import bundled
from holdgraph.query.rico import write_rico
from holdgraph.reporting.html_report import write_html
from holdgraph.reporting.json_report import write_json
from holdgraph.reporting.rendering import Renderer
from holdgraph.reporting.tables import write_csv
from holdgraph.runtime.files import SPREADSHEET_MARK
from holdgraph.signoff.certificate import write_certificate


def _write_table(renderer: Renderer, out: BinaryIO) -> None:
    out.write(SPREADSHEET_MARK)
    write_csv(renderer, out)


_REPORTS: dict[str, Callable[[Renderer, BinaryIO], None]] = {
    REPORT: write_json,
    TABLE: _write_table,
    "reports/report.html": write_html,
}


def _folder(view: CarriedView, run: Run) -> str:
    return "" if run is view.runs[-1] else f"earlier-runs/{safe_name(run.id)}/"


def _office_shapes(view: CarriedView, run: Run) -> dict[str, bytes]:
    """Each is a shapes graph of its own, as it is when it runs."""
    return {
        f"{_folder(view, run)}office-shapes/{each.seq:04}-{safe_name(each.name)}": view.texts.text(each).encode()
        for each in view.at(run).sources.current("shapes")
    }


def write_run_files(view: CarriedView, run: Run, output: Output) -> None:
    folder, renderer = _folder(view, run), Renderer(view, run)
    shapes = {f"{folder}shapes/{safe_name(name)}": turtle.encode() for name, turtle in view.shapes(run).items()}
    output.add({**shapes, folder + SHAPES: b"\n".join(shapes.values()), **_office_shapes(view, run)})
    with output.writing(folder + GRAPH) as graph, output.writing(f"{folder}prov.json") as prov:
        write_prov_json(_copied(run_graph(view, run), graph), prov)
    for name, write in _REPORTS.items():
        with output.writing(folder + name) as out:
            write(renderer, out)


def _copied(lines: Iterable[bytes], out: BinaryIO) -> Iterator[bytes]:
    for line in lines:
        out.write(line)
        yield line


def completed(receipt: Receipt, view: CarriedView) -> Receipt:
    """The receipt with all that the extract itself says filled in."""
    runs = [_run(stated, view, run) for stated, run in zip(receipt.runs, view.runs, strict=True)]
    sources = [_source(stated, view) for stated in receipt.sources]
    return receipt.model_copy(update={"access": view.labels_carried, "runs": runs, "sources": sources})


def _run(stated: CarriedRun, view: CarriedView, run: Run) -> CarriedRun:
    copied = "id", "number", "as_of", "summary", "settings", "no_holds", "pool_holds", "engine", "software"
    return stated.model_copy(
        update={
            **{name: getattr(run, name) for name in copied},
            "folder": _folder(view, run),
            "every_record": run.complete,
            "shapes_sha256": run.shapes,
            "office_shapes": list(_office_shapes(view, run)),
        }
    )


def _source(stated: CarriedSource, view: CarriedView) -> CarriedSource:
    version = view.sources[stated.entry]
    read = {"text_sha256": version.extraction.text_sha256, "reader": version.extraction.reader}
    copied = {name: getattr(version, name) for name in ("name", "role", "sha256", "size", "key")}
    return stated.model_copy(update=copied | read)


def write_cover_files(view: CarriedView, receipt: Receipt, output: Output) -> None:
    """What speaks of the capsule as a whole. The output already has the extract's files and those of its runs."""
    output.add({f"ontology/{path.name}": path.read_bytes() for path in sorted(bundled("ontology").glob("*.ttl"))})
    output.add({RECEIPT: receipt.model_dump_json(indent=1).encode() + b"\n"})
    _write_pages(view, receipt, output)
    with output.writing(RECORDS) as out:
        write_rico(described_records(view), out)
    if receipt.has_history:
        with output.writing(HISTORY) as out:
            out.writelines(history_graph(view))
    output.add({CRATE: crate(receipt, output.stamps)})


def _write_pages(view: CarriedView, receipt: Receipt, output: Output) -> None:
    acts = recorded_acts(view)
    output.add({"decisions.json": to_json(acts, indent=1) + b"\n"})
    with output.writing(INDEX) as out:
        write_index(view, receipt, acts, out)
    for batch, signed in zip(batches(view), acts.sign_off, strict=True):
        if signed.certificate:
            with output.writing(signed.certificate) as out:
                write_certificate(batch, out)
