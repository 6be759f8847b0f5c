"""Answers that a browser saves as a file."""

import tempfile
from collections.abc import Callable, Iterator
from typing import IO, BinaryIO, cast

from starlette.responses import StreamingResponse

from holdgraph.runtime.files import SPREADSHEET_MARK

MEDIA_TYPES = {
    "csv": "text/csv",
    "html": "text/html",
    "json": "application/json",
    "ttl": "text/turtle",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
}


def download(name: str, write: Callable[[BinaryIO], object]) -> StreamingResponse:
    """Written whole before any is sent, so that a failure is an error and never half a file. `name` is ours."""
    written = tempfile.TemporaryFile()  # noqa: SIM115 (it is closed once it has been sent)
    try:
        if name.endswith(".csv"):
            written.write(SPREADSHEET_MARK)
        write(cast(BinaryIO, written))
    except BaseException:
        written.close()
        raise
    headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Length": str(written.seek(0, 2))}
    return StreamingResponse(_chunks(written), media_type=MEDIA_TYPES[name.rpartition(".")[2]], headers=headers)


def _chunks(written: IO[bytes]) -> Iterator[bytes]:
    with written:
        written.seek(0)
        while chunk := written.read(1 << 20):
            yield chunk
