"""Writes a file so that a half-written one never looks complete."""

import codecs
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from holdgraph.model.errors import InputError

# Without a byte-order mark, Excel reads a CSV file in the local code page. Programs that read a stream want none.
SPREADSHEET_MARK = codecs.BOM_UTF8


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Yield a stream that takes the name `path` only when the block has ended well."""
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file to write")
    # A device or a pipe cannot be replaced, and promises nothing.
    direct = path.exists() and not path.is_file()
    target = path if direct else path.resolve()
    partial = target if direct else target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("wb") as stream:
            yield stream
            if not direct:
                stream.flush()
                os.fsync(stream.fileno())
        if not direct:
            partial.replace(target)
    except OSError as error:
        # Windows does not replace a file that is open, as a report often is in Excel.
        in_use = "; close it if it is open" if isinstance(error, PermissionError) and error.filename2 else ""
        raise InputError(f"{path}: cannot be written ({error.strerror or error}){in_use}") from None
    finally:
        if not direct and os.path.exists(partial):
            partial.unlink()
