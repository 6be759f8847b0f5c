"""Data goes to standard output; notes and progress go to standard error."""

import codecs
import io
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from holdgraph.model.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 1.5
_LOG_SECONDS = 5.0


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def show(lines: Iterable[str]) -> None:
    sys.stdout.buffer.writelines(f"{printable(line)}\n".encode() for line in lines)
    sys.stdout.buffer.flush()


def show_as(format: str, value: object, lines: Iterable[str]) -> None:
    """A command's answer: `value` as JSON for a script, or else `lines` for a person."""
    if format != "json":
        show(lines)
        return
    from pydantic_core import to_json  # here, since `validate` starts without it

    with destination(None) as out:
        out.write(to_json(value, indent=2) + b"\n")


class _Screen(io.RawIOBase):
    """A terminal would obey escapes in a source's text; a file or a pipe gets the exact bytes."""

    def __init__(self) -> None:
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        sys.stdout.buffer.write(printable(self._decode(bytes(data)).replace("\r\n", "\n")).encode())
        return len(data)


@contextmanager
def destination(
    path: Path | None,
    workspace: Path | None = None,
    inputs: Iterable[Path | str | None] = (),
    *,
    spreadsheet: bool = False,
) -> Iterator[BinaryIO]:
    """Standard output, or a file that replaces nothing of the workspace and none of the command's inputs."""
    if path is not None and str(path) != "-":
        from holdgraph.access.folder import Folder, locate
        from holdgraph.runtime.files import SPREADSHEET_MARK
        from holdgraph.workspace.outputs import opened

        with closing(Folder(locate(workspace))) as folder, opened(path, folder, inputs) as stream:
            if spreadsheet:
                stream.write(SPREADSHEET_MARK)
            yield stream
        return
    out = io.BufferedWriter(_Screen()) if sys.stdout.isatty() else sys.stdout.buffer
    yield out
    out.flush()
    sys.stdout.buffer.flush()


@contextmanager
def progress() -> Iterator[Callable[[str, int, int | None], None]]:
    """Silent for short work; then a bar on a terminal, or a line now and then in a log."""
    due = time.monotonic() + _QUIET_SECONDS
    bar: Progress | None = None

    def update(stage: str, done: int, total: int | None) -> None:
        nonlocal due, bar
        if time.monotonic() < due:
            return
        if sys.stderr.isatty():
            bar = bar or stack.enter_context(_bar())
            bar.update(bar.task_ids[0], description=f"{stage} {done:,}", completed=done, total=total)
        else:
            tell(f"{stage}: {done:,}" + (f" of {total:,}" if total else ""))
            due = time.monotonic() + _LOG_SECONDS

    with ExitStack() as stack:
        yield update


def _bar() -> "Progress":
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("", total=None)
    return bar
