"""The JSON lines of each block of verdicts as they were last rendered, since most blocks outlast a check."""

import contextlib
import os
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from holdgraph.model.digest import digest
from holdgraph.reporting.json_lines import Lines
from holdgraph.runtime.cache_files import write_aside


class KeptLines(NamedTuple):
    """A cache: whatever cannot be read or written is rendered."""

    folder: Path
    mark: str  # of all but the verdicts that the lines depend on

    def _file(self, block: str) -> Path:
        return self.folder / digest(self.mark, block)

    def has(self, block: str) -> bool:
        return os.path.exists(self._file(block))

    def get(self, block: str) -> Lines | None:
        with contextlib.suppress(OSError, zlib.error):  # a file that is cut short fails its checksum
            records, _, results = zlib.decompress(self._file(block).read_bytes()).partition(b"\0")
            return records, results
        return None

    def keep(self, block: str, lines: Lines) -> None:
        with contextlib.suppress(OSError):
            write_aside(self._file(block), lambda path: path.write_bytes(zlib.compress(b"\0".join(lines), 1)))

    def keep_only(self, blocks: Iterable[str]) -> None:
        wanted = set(map(self._file, blocks))
        with contextlib.suppress(OSError):
            for file in set(self.folder.iterdir()) - wanted:
                file.unlink()
