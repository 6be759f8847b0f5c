"""Reads and writes what entries point to: texts and claims."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from holdgraph.ledger.blocks import BLOCK, ClaimBlock
from holdgraph.ledger.entries import Extracted, SourceVersion
from holdgraph.ledger.state import State
from holdgraph.ledger.store import Ledger
from holdgraph.model.claims import Claim, Stray, identity
from holdgraph.model.verdicts import ClaimRef

# Part of the stored format: the code points in each chunk of a text, so that a quote needs only its own.
CHUNK = 32_768

IndexRow = tuple[int, str, str | None]


def index_row(claim: Claim, version_key: str, position: int) -> IndexRow | None:
    """A claim's position, key and container, for the kinds that are looked up by record."""
    if claim.kind in ("hold", "item", "order"):
        return None
    key = Stray(version_key, position).key if claim.kind == "stray" else identity(claim.id)
    return position, key, identity(claim.get("parent_id")) or None


def index_claims(ledger: Ledger, version: int, rows: Iterable[IndexRow | None]) -> None:
    ledger.db.executemany("INSERT INTO claim_index VALUES (?, ?, ?, ?)", [(version, *row) for row in rows if row])


def store_text(ledger: Ledger, text: str) -> tuple[list[str], str]:
    """The blobs of its chunks, and the SHA-256 of the whole text in UTF-8."""
    chunks, whole = [], hashlib.sha256()
    for start in range(0, len(text), CHUNK):
        chunk = text[start : start + CHUNK].encode(errors="replace")
        whole.update(chunk)
        chunks.append(ledger.put(chunk))
    return chunks, whole.hexdigest()


def quote_chunks(read: Callable[[str], str], chunks: Sequence[str], start: int, end: int) -> str:
    """Part of a stored text, for which only the chunks that it lies in are read."""
    first = start // CHUNK
    text = "".join(map(read, chunks[first : (end - 1) // CHUNK + 1]))
    return text[start - first * CHUNK : end - first * CHUNK]


def in_blocks(claims: Iterable[Claim]) -> Iterator[list[Claim]]:
    remaining = iter(claims)
    while block := list(islice(remaining, BLOCK)):
        yield block


class Contents:
    """Keeps the blocks that were read last, since neighbouring records share them."""

    def __init__(self, state: State) -> None:
        self.state = state
        ledger = self.ledger = state.ledger
        self._claim_block = lru_cache(1024)(lambda name: ClaimBlock(ledger.get(name)))
        self._chunk = lru_cache(1024)(lambda name: ledger.get(name).decode())

    def claim(self, ref: ClaimRef) -> Claim:
        block, line = divmod(ref[1], BLOCK)
        return self._claim_block(self.state.versions[ref[0]].extraction.claim_blocks[block])[line]

    def claims(self, extraction: Extracted) -> Iterator[Claim]:
        for name in extraction.claim_blocks:
            yield from self._claim_block(name)

    def claims_of(self, version: SourceVersion, kind: str) -> Iterator[tuple[ClaimRef, Claim]]:
        if version.extraction.counts.get(kind):
            for position, claim in enumerate(self.claims(version.extraction)):
                if claim.kind == kind:
                    yield (version.seq, position), claim

    def orders_of(self, version: SourceVersion) -> Iterator[tuple[ClaimRef, Claim]]:
        """They follow an inventory's rows, so only its last blocks are read."""
        blocks, left = version.extraction.claim_blocks, version.extraction.counts.get("order", 0)
        for number in reversed(range(len(blocks))):
            if not left:
                return
            for position, claim in enumerate(self._claim_block(blocks[number]), number * BLOCK):
                if claim.kind == "order":
                    left -= 1
                    yield (version.seq, position), claim

    def quote(self, version: SourceVersion, start: int, end: int) -> str:
        return quote_chunks(self._chunk, version.extraction.text_chunks, start, end)

    def text(self, version: SourceVersion) -> str:
        return "".join(self.ledger.get(name).decode() for name in version.extraction.text_chunks)

    def indexed(self, version: int) -> Iterator[IndexRow]:
        """The rows that have an id."""
        return (row for row in self.indexed_with_strays(version) if not Stray.filed_as(row[1]))

    def indexed_with_strays(self, version: int) -> Iterator[IndexRow]:
        """Some at a time, since no command can commit while a statement is half read."""
        query = "SELECT position, key, parent FROM claim_index WHERE version = ? AND position > ? ORDER BY 1 LIMIT 5000"
        last = -1
        while rows := self.ledger.db.execute(query, (version, last)).fetchall():
            yield from rows
            last = rows[-1][0]

    def mentions(self, key: str) -> list[tuple[ClaimRef, str | None]]:
        """Every row and event with this key, in any version, each with the container that it names."""
        query = "SELECT version, position, parent FROM claim_index WHERE key = ? AND version <= ? ORDER BY 1, 2"
        return [((seq, at), parent) for seq, at, parent in self.ledger.db.execute(query, (key, self.state.seq))]

    def shared_keys(self, version: int) -> list[tuple[int, int]]:
        """Each earlier version that has keys of this one, with how many."""
        query = """SELECT other.version, COUNT(DISTINCT other.key) FROM claim_index own
                   JOIN claim_index other ON other.key = own.key AND other.version < own.version
                   WHERE own.version = ? GROUP BY other.version"""
        return self.ledger.db.execute(query, (version,)).fetchall()
