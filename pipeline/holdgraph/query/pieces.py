"""The parts of the graph on disk, in one compressed file for each predicate or class, named after what it holds."""

import contextlib
import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from holdgraph.check.terms import A
from holdgraph.model.digest import digest
from holdgraph.query.dataset import Part, in_graph
from holdgraph.runtime.cache_files import aside, write_aside
from holdgraph.runtime.sharing import make_folder, share
from holdgraph.runtime.sparql import IndexDamagedError

_LINES_AT_ONCE = 100_000
_BYTES_AT_ONCE = 1 << 16


class _Piece:
    def __init__(self, folder: Path) -> None:
        self._path, self._hash, self._packer = aside(folder / "piece"), hashlib.sha256(), zlib.compressobj(1)

    def add(self, lines: str) -> None:
        self._hash.update(content := lines.encode())
        with self._path.open("ab") as file:  # a part may have more pieces than a process may have open files
            file.write(self._packer.compress(content))

    def finish(self) -> str:
        with self._path.open("ab") as file:
            file.write(self._packer.flush())
        share(self._path)
        return self._path.replace(self._path.with_name(self._hash.hexdigest()[:32])).name


class Pieces:
    def __init__(self, folder: Path) -> None:
        self._lists, self._files = folder / "parts", folder / "pieces"

    def of(self, part: Part) -> dict[str, str]:
        """The name of each piece by its term, which for a class starts with `a`. The part is made if it must be."""
        listing = self._lists / f"{digest(part.name)}.json"
        with contextlib.suppress(OSError, ValueError, TypeError):
            key, pieces = json.loads(listing.read_bytes())
            if key == part.key and all((self._files / name).is_file() for name in pieces.values()):
                return dict(pieces)
        make_folder(self._files)
        pieces = self._write(part)
        write_aside(listing, lambda file: file.write_text(json.dumps([part.key, pieces]), encoding="utf-8"))
        return pieces

    def _write(self, part: Part) -> dict[str, str]:
        pieces: dict[str, _Piece] = {}
        for lines in _gathered(part.lines()):
            by_term = defaultdict(list)
            for line in lines:
                _, predicate, rest = line.split(" ", 2)
                by_term[f"a {rest[:-2]}" if predicate == A else predicate].append(line)
            for term, same in by_term.items():
                if part.terms is not None and term.removeprefix("a ") not in part.terms:
                    raise AssertionError(f"the part {part.name} does not declare {term}, so a query could miss it")
                piece = pieces.get(term) or pieces.setdefault(term, _Piece(self._files))
                piece.add(in_graph("\n".join(same) + "\n", part.graph))
        return {term: piece.finish() for term, piece in pieces.items()}

    def text(self, name: str) -> Iterator[str]:
        """Whole lines, some at a time."""
        unpacker, rest = zlib.decompressobj(), b""
        try:
            with (self._files / name).open("rb") as file:
                while packed := file.read(_BYTES_AT_ONCE):
                    lines, end, rest = (rest + unpacker.decompress(packed)).rpartition(b"\n")
                    yield (lines + end).decode()
            if not unpacker.eof:
                raise EOFError("it is cut short")
        except (OSError, ValueError, EOFError, zlib.error) as error:
            raise IndexDamagedError(f"a piece of the SPARQL index cannot be read ({error})") from None

    def lines(self, names: Iterable[str]) -> Iterator[str]:
        return (line for name in names for text in self.text(name) for line in text.split("\n")[:-1])

    def unused(self, parts: Iterable[Part], loaded: set[str]) -> Iterator[Path]:
        """The files that no part lists and no store holds."""
        listings = {f"{digest(part.name)}.json" for part in parts}
        for listing in self._lists.glob("*"):
            if listing.name not in listings:
                yield listing
            else:
                with contextlib.suppress(OSError, ValueError):
                    loaded = loaded.union(json.loads(listing.read_bytes())[1].values())
        yield from (file for file in self._files.glob("*") if file.name not in loaded)


def _gathered(texts: Iterable[str]) -> Iterator[list[str]]:
    lines: list[str] = []
    for text in texts:
        lines += text.split("\n")
        lines.pop()
        if len(lines) >= _LINES_AT_ONCE:
            yield lines
            lines = []
    yield lines
