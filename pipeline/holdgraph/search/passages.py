"""The passages of each source that one reader may see, newest version first."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from holdgraph.access.texts import Document
from holdgraph.access.view import ReaderView
from holdgraph.ingest.formats.containers import TABLE_SUFFIXES, WORKBOOKS, suffix_of
from holdgraph.ledger.entries import SourceVersion
from holdgraph.model.claims import EXTRA, Claim
from holdgraph.model.verdicts import ClaimRef
from holdgraph.reporting.quotes import LONGEST_QUOTE
from holdgraph.search.splitting import Piece, bounded, split_lines, split_prose, split_review, split_rows
from holdgraph.search.tables import Column, columns_within, delimited_table, workbook_tables
from holdgraph.search.wording import identifiers, marks, months, plain, proper_words

_PROSE_READERS = ("document", "notice", "review", "unreadable")
# What a row is, in words that its cells and headers may not have.
_KIND_WORDS = {
    "hold": "hold",
    "item": "retention disposal schedule",
    "series": "record series",
    "event": "event",
    "stray": "",
}
# A schedule item states a period, though it may be in code.
_ROLE_MARKS = {"records": ["record"], "events": ["record"], "holds": ["hold"], "schedule": ["period", "date"]}
_POINTING_FIELDS = ("retention_code", "continues", "superseded_by")
_UNITS = ("period", "money", "size")  # a header may give the unit of a bare number: "Years", "Cost (USD)"
_OPENING = 600
_MOST_NAMES = 40


class Found(NamedTuple):
    """A passage as it is cut from its source."""

    start: int
    end: int
    line: int
    quote: str
    context: str  # its title, heading or column headers
    about: str  # the names and ids in the rest of its document
    marks: Sequence[str]
    ids: Sequence[str]  # that it states or mentions, in plain form
    claims: Sequence[tuple[ClaimRef, Claim]]  # those that begin in it
    labels: Sequence[str]
    prose: bool
    sheet: str | None = None
    row: int | None = None
    page: int | None = None
    columns: Sequence[Column] = ()  # of a table's row, counted from the start of the quote


def documents(view: ReaderView) -> Iterator[Document]:
    """Each distinct text of a source once."""
    seen = set()
    for document in view.texts.documents():
        if document.version.role != "shapes" and (name := (document.latest.seq, document.version.sha256)) not in seen:
            seen.add(name)
            yield document


def passages_of(view: ReaderView, version: SourceVersion, hold_ids: Sequence[str]) -> Iterator[Found]:
    """`hold_ids` are the holds that this source is the notice or the release of."""
    text, visible = view.texts.text(version), view.sources.claims(version)
    if version.extraction.reader in _PROSE_READERS and view.sources.is_whole(version):
        return _prose(view, version, text, list(visible), hold_ids)
    # An order's words are found with the row that they stand on.
    return _rows(view, version, text, (each for each in visible if each[1].kind != "order"))


def _pointers(claim: Claim) -> list[str]:
    return [claim.id, *(value for name in _POINTING_FIELDS for value in claim.all(name))]


def _keys(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(plain, names))))


def _prose(
    view: ReaderView, version: SourceVersion, text: str, claims: list[tuple[ClaimRef, Claim]], hold_ids: Sequence[str]
) -> Iterator[Found]:
    stem, labels = PurePosixPath(version.name).stem, view.sources.labels_of_version(version)
    if version.extraction.row_labels:
        labels = sorted({*labels, *(label for ref, _ in claims for label in view.sources.labels(ref))})
    is_table = suffix_of(version.name) in (*TABLE_SUFFIXES, *WORKBOOKS, "jsonl") and not claims
    own = [name for _, claim in claims if claim.kind == "series" for name in _pointers(claim)] + list(hold_ids)
    titles = [stem, *hold_ids, *(["hold notice"] if version.role == "holds" else [])]
    about = ""
    if not is_table:
        titles += _title_lines(text)
        titles += [claim.id for _, claim in claims if claim.kind == "series"]
        own += identifiers(f"{stem} {text[:_OPENING]}")[:3]
        about = plain(" ".join([*proper_words(text[: 10 * _OPENING])[:_MOST_NAMES], *own]))
    title, pages = plain(" ".join(titles)), version.extraction.described.page_starts
    line, counted_to, waiting = 1, 0, sorted(claims, key=lambda each: -each[1].start)
    split = split_review if version.extraction.reader == "review" else split_prose
    for start, end, heading, columns in _split_table(version, text) if is_table else split(text):
        line, counted_to, quote = line + text.count("\n", counted_to, start), start, text[start:end]
        stated = []
        while waiting and waiting[-1][1].start < end:
            stated.append(waiting.pop())
        headers = " ".join(header for header, _, _ in columns)
        context = " ".join([title, plain(f"{heading} {headers}"), *months(quote)])
        ids = _keys([*identifiers(quote), *own])
        marked = [*marks(quote), *_ROLE_MARKS.get(version.role, ())]
        marked += [mark for mark in marks(headers) if mark in _UNITS] if headers else []
        page = max(1, bisect_right(pages, start)) if pages else None
        found = Found(start, end, line, quote, context, about, marked, ids, stated, labels, not is_table, page=page)
        yield found._replace(columns=columns_within(columns, start, end))


def _split_table(version: SourceVersion, text: str) -> Iterator[Piece]:
    """One that was added for reference."""
    if "json" in (suffix := suffix_of(version.name)):
        return split_lines(text)
    return split_rows(text, workbook_tables(text) if suffix in (*WORKBOOKS, "xlsm") else delimited_table(text))


def _title_lines(text: str) -> list[str]:
    """The first line, and the subject line of a letter or a message."""
    lines = [line.strip() for line in text[:_OPENING].split("\n") if line.strip()]
    subjects = [line for line in lines[1:] if line.lower().startswith(("subject:", "re:", "title:", "matter:"))]
    return [line for line in (*lines[:1], *subjects) if len(line) <= 160]


def _rows(
    view: ReaderView, version: SourceVersion, text: str, claims: Iterator[tuple[ClaimRef, Claim]]
) -> Iterator[Found]:
    regions, stem = version.extraction.described.regions, PurePosixPath(version.name).stem
    labels = view.sources.labels_of_version(version)
    row_labels = any(each.extraction.row_labels for each in view.sources.history(version))
    contexts: dict[object, str] = {}
    for ref, claim in claims:
        region = regions[claim.region] if claim.row and regions else None
        # An empty cell says nothing, so its header is no match.
        filled = tuple(name for name, value in zip(claim.names, claim.values, strict=True) if value)
        if (name := (claim.region, claim.kind, filled)) not in contexts:
            headers = [region.sheet, *(region.headers.get(each, each) for each in filled)] if region else []
            contexts[name] = plain(" ".join([stem, _KIND_WORDS[claim.kind], *headers]))
        own = sorted(view.sources.labels(ref)) if row_labels else labels
        located = claim.located(text[claim.start : claim.end]) if region else ()
        columns = [
            (region.headers.get(name, name.removeprefix(EXTRA).capitalize()), *span)
            for name, _, span in located
            if region
        ]
        for start, end in bounded(text, claim.start, claim.end, LONGEST_QUOTE):
            quote, first = text[start:end], not text[claim.start : start].strip()
            yield Found(
                start,
                end,
                claim.line + text.count("\n", claim.start, start),
                quote,
                " ".join([contexts[name], *months(quote), *([] if first else [plain(claim.id)])]),
                "",
                [*marks(quote), *_ROLE_MARKS.get(version.role, ())],
                _keys([*_pointers(claim), *identifiers(quote)]),
                [(ref, claim)] if first else [],
                own,
                False,
                (region.sheet or None) if region else None,
                claim.row or None,
                columns=columns_within(columns, start, end),
            )
