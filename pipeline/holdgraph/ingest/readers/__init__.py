"""Turns the text and rows that `formats` gives into claims.

A review goes through `sections` to `review`. For any other table, `layout` and `tables` find the headers and rows,
`columns` says which field each column is, and `table_files` hands the rows to `inventories` or `registers`. Words that
no field takes go to `screening`, so that an order to keep is not passed over. Archives' own formats go
through `archival`.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from types import MappingProxyType

from holdgraph.ingest.formats import limits
from holdgraph.ingest.formats.containers import (
    TABLE_SUFFIXES,
    WORKBOOKS,
    container_of,
    is_json,
    stem_and_suffix,
    suffix_of,
)
from holdgraph.ingest.formats.documents import read_document
from holdgraph.ingest.formats.limits import UnreadableError
from holdgraph.ingest.formats.rows import Sheet
from holdgraph.ingest.formats.text import Text
from holdgraph.ingest.formats.xml_tree import decode_markup
from holdgraph.ingest.readers.archival import describes_records, markup_form, read_markup, unpacked
from holdgraph.ingest.readers.archival.exports import Exports
from holdgraph.ingest.readers.archival.screening import DescriptionScreen
from holdgraph.ingest.readers.column_map import load_map
from holdgraph.ingest.readers.columns import Columns
from holdgraph.ingest.readers.extraction import Extraction, unreadable_claim
from holdgraph.ingest.readers.layout.placed_parts import with_parts
from holdgraph.ingest.readers.layout.sheets import likeliest_role, sorted_sheets
from holdgraph.ingest.readers.layout.table_source import TableSource
from holdgraph.ingest.readers.registers.notices import is_register, notice
from holdgraph.ingest.readers.review import review_claims
from holdgraph.ingest.readers.roles import Resemblance, like_notice, like_register, named_like_notice, states_retention
from holdgraph.ingest.readers.sections import Outline, outline
from holdgraph.ingest.readers.table_files import inventory_file_claims, is_notice, register_file_claims, words_around
from holdgraph.ingest.readers.table_tops import OPENING, FirstRows, table_tops
from holdgraph.ingest.readers.tables import HEAD_ROWS, delimited_sheet, known_headers
from holdgraph.ingest.readers.vocabulary import REQUIRED, TableRole
from holdgraph.language.screen import Screen
from holdgraph.model.claims import Role
from holdgraph.model.errors import HoldgraphError, InputError
from holdgraph.model.remedies import Remedy, compose
from holdgraph.runtime.patterns import regex

__all__ = ["READER_VERSION", "Extraction", "first_rows", "guess_role", "load_map", "read"]

# Stored claims are reused while this stays the same: raise it whenever the same bytes would be read otherwise.
READER_VERSION = "13"

_GLANCE = 50_000  # characters in which a document shows what it is
_NO_MAP: Mapping[str, str] = MappingProxyType({})
_NOTHING = Text("", "binary")
_TARGET = regex(r"[:#]target(Class|Node|SubjectsOf|ObjectsOf)?\b")
_EXPORTED = regex(r"urn:holdgraph:series/|hg:series\\/")
_SHACL = regex(r"www\.w3\.org/ns/shacl#")


def read(
    data: bytes, name: str, role: Role, columns: Mapping[str, str] = _NO_MAP, vocabulary: Sequence[str] = ()
) -> Extraction:
    """Read a source. A bad file of records is a claim that says so, unless it may state holds.

    That, and any other bad file, raises `InputError`.
    """
    known = Columns(columns)
    source = _NOTHING
    try:
        form, source, sheets = _open(data, name, known)
        if _is_blank(source) and not source.parts:
            raise UnreadableError("is empty")
        if role in ("shapes", "reference"):
            return Extraction("document", source)
        return _extract(form, source, sheets, name, role, known, vocabulary)
    except UnreadableError as error:
        if role != "records":
            raise InputError(compose(f"{name}: ", str(error))) from None
        if named_like_notice(stem_and_suffix(name)[0]):
            raise InputError(
                compose(f"{name}: ", str(error), ". By its name it may state holds; if so, ", Remedy("add-as", "holds"))
            ) from None
        return Extraction("unreadable", source, [unreadable_claim(source.text, str(error))])


def guess_role(data: bytes, name: str) -> Role:
    """What a file is, by its headers or headings. Raises `InputError` for what may or may not state holds."""
    columns = Columns({})
    try:
        form, source, sheets = _open(data, name, columns)
        if form == "ead" or (form == "rdf" and _is_batch(source.text, name)):
            return "records"
        if form == "rdf":
            is_turtle = suffix_of(name) in ("ttl", "shacl", "n3", "nt", "trig")
            return "shapes" if is_turtle and _SHACL.search(source.text) else "reference"
        if form != "json":
            exports = Exports(sheets, source.text, columns)
            if exports.reader:
                return "records"
            sheets = exports.sheets
        if form == "document" and _is_review(_outline(source, columns), least=3):
            return "records"
        roles = set(_table_roles(form, source, sheets, name, columns))
    except (UnreadableError, HoldgraphError):
        return "reference"
    role: Role = next((role for role in REQUIRED if role in roles), "reference")
    resemblance: Resemblance = "no"
    if role == "reference" and form == "document":
        resemblance = "perhaps" if _is_scanned(source) else like_notice(_all_words(source), Screen())
    elif role != "schedule" and role != "events":
        resemblance = _like_holds(data, name, role)
    if resemblance == "perhaps":
        raise InputError(
            compose(f"{name}: may state holds, and its contents do not settle that; ", Remedy("choose-role"))
        )
    return "holds" if resemblance == "yes" else role


def first_rows(data: bytes, name: str, role: Role | None, columns: Mapping[str, str] = _NO_MAP) -> FirstRows:
    """How a file begins, for a person who is to say what it is. It need not be readable in that role."""
    known = Columns(columns)
    try:
        form, source, sheets = _open(data, name, known)
        if form in ("ead", "rdf") or role == "shapes" or (form == "document" and not _is_table(source, known, role)):
            return FirstRows([], source.text[:OPENING])
        kind: TableRole = next((each for each in REQUIRED if each == role), "records")
        sheets = sheets or _sheets(form, source, name, known, (kind,))
        return FirstRows(table_tops(sheets, kind, TableSource(name, source.text, known, Screen())), "")
    except (UnreadableError, HoldgraphError):
        return FirstRows([], "")


def _is_table(source: Text, columns: Columns, role: Role | None) -> bool:
    """Of a document."""
    if role == "holds":
        return is_register(source.text, columns)
    if role == "records":
        return _has_header(source, columns) and not _is_review(_outline(source, columns), least=3)
    return role in REQUIRED


def _is_batch(text: str, name: str) -> bool:
    """Of RDF. An export has our shapes beside its records; other shapes may come with examples."""
    if _SHACL.search(text) and not _EXPORTED.search(text) and _TARGET.search(text):
        return False
    try:
        return describes_records(text, name)
    except UnreadableError:
        return False


def _like_holds(data: bytes, name: str, role: Role) -> Resemblance:
    """Of a file of tables whose headers suggest `role`."""
    columns = Columns({})
    form, source, sheets = _open(data, name, columns)
    tables = TableSource(name, source.text, columns, Screen())
    found = sorted_sheets(sheets or _sheets(form, source, name, columns, ("records",)), columns, "records")
    if found.tables:
        # A letter that orders its table of boxes kept may hold more than those.
        letter = form == "document" and any(tables.screen.order(words_around(each)) for each in found.tables)
        bare = not any(states_retention(each.header, columns) for each in found.tables)
        named = bare and named_like_notice(stem_and_suffix(name)[0])
        doubtful = letter or named or role != "records" or any(is_notice(each, tables) for each in found.tables)
        return "perhaps" if doubtful else "no"
    resemblances = {like_register(each.header, each.head[each.at + 1 :], columns) for each in found.holds}
    if "yes" in resemblances or (role == "holds" and not resemblances):
        return "yes"
    return "perhaps" if resemblances or (role == "reference" and Screen().order(source.text[:_GLANCE])) else "no"


def _table_roles(form: str, source: Text, sheets: Sequence[Sheet], name: str, columns: Columns) -> Iterator[TableRole]:
    # What counts as a row of JSON depends on the role, so each is tried.
    attempts = [(role,) for role in REQUIRED] if form == "json" else [tuple(REQUIRED)]
    for roles in attempts:
        for sheet in sheets or _sheets(form, source, name, columns, roles):
            head = list(islice(sheet.rows, HEAD_ROWS))
            role = likeliest_role(head, columns)
            least = 2 if form == "document" else 1
            if role and role in roles and known_headers(head, columns, role) >= least:
                yield role
                if role == "records":
                    return


def _open(data: bytes, name: str, columns: Columns) -> tuple[str, Text, Sequence[Sheet]]:
    """Its form ("document", "csv", "json", "ead", "rdf" or a kind of workbook), its text, and a workbook's sheets."""
    data, name = unpacked(data, name)
    container = container_of(data, name)
    if container in WORKBOOKS:
        from holdgraph.ingest.formats.workbooks import read_workbook

        return container, *read_workbook(data, name, container, columns.heads_dates)
    if container != "text":
        return "document", read_document(data, name, container), ()
    source = decode_markup(data)
    if markup := markup_form(source.text, name):
        return markup, source, ()
    if is_json(source.text, name):
        return "json", source, ()
    return "csv" if suffix_of(name) in TABLE_SUFFIXES else "document", source, ()


def _sheets(form: str, source: Text, name: str, columns: Columns, roles: Sequence[TableRole]) -> Sequence[Sheet]:
    if form == "json":
        from holdgraph.ingest.readers.layout.nested import json_sheets

        return json_sheets(source.text, name, columns, roles[0])
    if len(source.text) > limits.MAX_ROWS:
        limits.enforce(name, source.text.count("\n"), limits.MAX_ROWS, "rows")
    return [delimited_sheet(source.text, columns, roles)]


def _outline(source: Text, columns: Columns) -> Outline:
    return outline(source, columns) if len(source.text) <= limits.MAX_REVIEW_CHARACTERS else Outline([], [])


def _is_review(found: Outline, least: int) -> bool:
    return len({section.heading.field for section in found.sections} - {None}) >= least


def _extract(
    form: str,
    source: Text,
    sheets: Sequence[Sheet],
    name: str,
    role: TableRole,
    columns: Columns,
    vocabulary: Sequence[str],
) -> Extraction:
    screen = Screen(vocabulary)
    if form in ("ead", "rdf"):
        if role != "records":
            raise UnreadableError(f"is {form.upper()}, which is read only as records; give the {role} as a table")
        return read_markup(form, source, name, columns, DescriptionScreen(vocabulary))
    if role == "records" and form != "json":
        exports = Exports(sheets, source.text, columns)
        if exports.reader:
            tables = TableSource(name, source.text, exports.columns, DescriptionScreen(vocabulary))
            rows = inventory_file_claims([with_parts(each, source.parts) for each in exports.sheets], tables)
            return Extraction(
                exports.reader, source._replace(text=tables.text), exports.with_doubts(rows), tables.tally
            )
        sheets = exports.sheets
    if form == "document" and role == "holds" and not is_register(source.text, columns):
        source, hold = notice(source, name)
        return Extraction("notice", source, [hold])
    if form == "document" and role == "records":
        found = _outline(source, columns)
        if _is_review(found, least=3) or not _has_header(source, columns):
            return _document_of_records(source, found, name, screen)
    if _is_blank(source):
        raise UnreadableError(next((part.unread for part in source.parts if part.unread), "is empty"))
    tables = TableSource(name, source.text, columns, screen)
    sheets = [with_parts(each, source.parts) for each in sheets or _sheets(form, source, name, columns, (role,))]
    claims = inventory_file_claims(sheets, tables) if role == "records" else register_file_claims(sheets, role, tables)
    return Extraction("csv" if form == "document" else form, source._replace(text=tables.text), claims, tables.tally)


def _document_of_records(source: Text, found: Outline, name: str, screen: Screen) -> Extraction:
    """A review, or what has been put among the reviews."""
    limits.enforce(name, len(source.text), limits.MAX_REVIEW_CHARACTERS, "characters in a review")
    if not _is_review(found, least=3):
        if like_notice(_all_words(source), screen) != "no":
            raise InputError(
                compose(
                    f"{name}: could be a hold notice, so it is not read as a record; ",
                    Remedy("add-as", "holds"),
                    ". If it holds nothing, ",
                    Remedy("add-as-reference"),
                )
            )
        if _is_scanned(source):
            return _scan_among_records(source, name)
    if not _is_review(found, least=1):
        raise UnreadableError("has neither a review's headings, such as Record Series, nor a table's header")
    return Extraction("review", source, review_claims(source, found, screen))


def _scan_among_records(source: Text, name: str) -> Extraction:
    """It could be a notice as well as a review, so it counts as both until a person has read it."""
    source, hold = notice(source, name)
    why = next(part.unread for part in source.parts if part.kind == "scan")
    stray = unreadable_claim(source.text, f"{why}; if it is a review, run text recognition (OCR) on it")
    stated = hold._replace(names=("scope", "status"), values=(*hold.values, "active"), spans=[*hold.spans] * 2)
    return Extraction("scan", source, [stray, stated])


def _is_blank(source: Text) -> bool:
    return not source.text or source.text.isspace()


def _is_scanned(source: Text) -> bool:
    return any(part.kind == "scan" for part in source.parts)


def _all_words(source: Text) -> str:
    return "\n".join([source.text[:_GLANCE], *(part.text for part in source.parts)])


def _has_header(source: Text, columns: Columns) -> bool:
    head = list(islice(delimited_sheet(source.text, columns, ("records",)).rows, HEAD_ROWS))
    return known_headers(head, columns, "records") > 1
