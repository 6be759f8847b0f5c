"""The JSON report, streamed: one record or result to a line."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from typing import BinaryIO

from pydantic_core import to_json

from holdgraph.access.marks import report_cache
from holdgraph.access.view import ReaderView
from holdgraph.ledger.entries import Run
from holdgraph.reporting.json_lines import JsonLines, Lines, by_verdict
from holdgraph.reporting.kept_lines import KeptLines
from holdgraph.reporting.rendering import Renderer
from holdgraph.runtime.worker_pool import in_workers

FORMAT = 1
PART_BLOCKS = 10
# Below this many parts, starting the workers takes longer than they save.
WORTH_WORKERS = 8
RECENT_RUNS = 20


def _of_block(writer: JsonLines, kept: KeptLines | None, number: int) -> Lines:
    view, run, block = writer.renderer.view, writer.renderer.run, slice(number, number + 1)
    if not kept:
        return writer.with_gaps(view.of_records(run, block))
    last = run if kept.has(run.verdict_blocks[number]) else _last_kept(view, kept, number)
    lines = last and kept.get(last.verdict_blocks[number])
    if not (last and lines and last.verdict_blocks[number] == run.verdict_blocks[number]):
        before = by_verdict(view.of_records(last, block), lines) if last and lines else ()
        lines = writer.with_gaps(view.of_records(run, block), before)
        kept.keep(run.verdict_blocks[number], lines)
    return lines


def _last_kept(view: ReaderView, kept: KeptLines, number: int) -> Run | None:
    """The latest whole check whose block in this place has its lines kept."""
    recent = (run for run in reversed(view.all_runs[-RECENT_RUNS:]) if run.complete)
    return next((run for run in recent if any(map(kept.has, run.verdict_blocks[number : number + 1]))), None)


class _Parts:
    """Renders some of a run's blocks in another process, which opens the ledger for itself."""

    def __init__(self, reopen: Callable[[], ReaderView], run: int, kept: KeptLines | None) -> None:
        self._reopen, self._run, self._kept = reopen, run, kept

    @cached_property
    def _writer(self) -> JsonLines:
        view = self._reopen()
        return JsonLines(Renderer(view, view.run(self._run)))

    def __call__(self, numbers: range) -> list[Lines]:
        return [_of_block(self._writer, self._kept, number) for number in numbers]


def _parts(renderer: Renderer, jobs: int) -> Iterator[Lines]:
    view, run, blocks = renderer.view, renderer.run, renderer.run.verdict_blocks
    place = report_cache(view, run) if len(blocks) > PART_BLOCKS else None
    kept, writer = KeptLines(*place) if place else None, JsonLines(renderer)
    parts = [range(len(blocks))[start : start + PART_BLOCKS] for start in range(0, len(blocks), PART_BLOCKS)]
    missing = sum(not (kept and _last_kept(view, kept, number)) for number in range(len(blocks)))
    if jobs > 1 and missing >= WORTH_WORKERS * PART_BLOCKS and (reopen := view.reopener()):
        rendered = in_workers(_Parts(reopen, run.number, kept), parts, jobs)
    else:
        rendered = ([_of_block(writer, kept, number)] for number in range(len(blocks)))
    yield from map(writer.filled, chain(chain.from_iterable(rendered), [writer.with_gaps(view.of_others(run))]))
    if kept:
        kept.keep_only(blocks)


def write_json(renderer: Renderer, out: BinaryIO, jobs: int = 1) -> None:
    run, summary = renderer.run, renderer.view.summary(renderer.run)
    head = {"format": FORMAT, "run": run.id, "as_of": run.as_of, "conforms": not summary["violations"]}
    out.write(to_json({**head, "summary": summary, "settings": renderer.view.settings(run)})[:-1] + b',\n"records":[')
    # Results follow all records, and are set aside meanwhile so that each verdict is read once.
    with tempfile.SpooledTemporaryFile(1 << 24) as results:
        before = [b"\n", b"\n"]
        for part in _parts(renderer, jobs):
            for number, stream in enumerate((out, results)):
                if part[number]:
                    stream.write(before[number])
                    stream.write(part[number])
                    before[number] = b",\n"
        out.write(b'\n],\n"results":[')
        results.seek(0)
        shutil.copyfileobj(results, out, 1 << 20)
    out.write(b"\n]}\n")
