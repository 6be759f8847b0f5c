"""Tests one row against a ruling's selectors: it meets them, misses them, or comes near."""

from collections.abc import Collection, Hashable, Mapping
from typing import NamedTuple

from holdgraph.domain.records.rows import RecordRow, header_of, region_of
from holdgraph.domain.rulings.other_cells import other_cells
from holdgraph.domain.selectors import Selector, Tables, Where
from holdgraph.domain.stated_dates import stated_date
from holdgraph.domain.value_order import date_pair
from holdgraph.ingest.readers.vocabulary import SYNONYMS
from holdgraph.language.scope import Offices
from holdgraph.language.terms.finder import Found, TermFinder
from holdgraph.language.terms.spelling import misspelt_start
from holdgraph.language.words import says_none
from holdgraph.ledger.decisions import Ruling, Selectors
from holdgraph.model.claims import identity
from holdgraph.model.dates import PartialDate
from holdgraph.model.remedies import Remedy, compose, joined
from holdgraph.model.settings import Settings
from holdgraph.model.text import shortened

# Every record has one of each, so a blank hides it. Other columns are often blank because nothing applies.
_NEVER_NONE = "custodian_office", "record_category", "retention_code"


class Met(NamedTuple):
    exact: bool
    why: str  # the words that met the selectors or, if it is only near, those that came close


def row_selector(
    where: list[Where], tables: Tables, settings: Settings, offices: Offices, *, clearing: bool = False
) -> Selector[RecordRow]:
    """A ruling tests each row's own columns."""

    def value(row: RecordRow, field: str, as_date: bool) -> str:
        if not as_date:
            return row.values.get(field, "")
        if field in ("record_opened", "record_closed"):
            return str((row.timing.opened if field == "record_opened" else row.timing.closed) or "")
        date = stated_date(row.values.get(field, ""), field, row.version, row.claim, settings.date_order)
        return str(date) if isinstance(date, PartialDate) else ""

    return Selector(where, tables, value, table_of, clearing=clearing, office=offices.joined)


def terms_in(row: RecordRow, finder: TermFinder, offices: Offices) -> Mapping[str, Found]:
    """A term in its office's other name, or in a cell such as the depositor, is only near."""
    found = dict(finder.find(row.names.every_line))
    joined = (("office's other name", name) for name in offices.other_spellings(row.names.office))
    for header, cell in (*other_cells(row), *joined):
        for term, each in finder.find(cell).items():
            if term not in found or found[term].short_name:
                found[term] = each._replace(exact=False, column=header)
    return found


def limits_dates(ruling: Ruling) -> bool:
    """Whether it tests a record's dates and something else, so that a container and its contents may each meet half."""
    dated = [each for each in ruling.where if each[3] in ("record_opened", "record_closed")]
    return bool(ruling.during or dated) and bool(ruling.mentions or ruling.title_contains or ruling.where[len(dated) :])


def table_of(row: RecordRow) -> Hashable:
    return row.ref[0], row.claim.region


class RowSelection:
    """Every kind of selector that is given must hold. Terms are alternatives, and so are parts of a title."""

    def __init__(
        self,
        selectors: Selectors,
        settings: Settings,
        offices: Offices,
        *,
        clearing: bool,
        any_office: bool = False,
        common: Collection[str] = (),
    ) -> None:
        """With `any_office`, a row of another office that mentions a term is near. No `common` word stands for one."""
        self._common = common
        self._offices, self._any_office = offices, any_office and bool(selectors.mentions)
        self._selectors, self._settings, self._clearing = selectors, settings, clearing
        self._where = [Where(*each[:3]) for each in selectors.where]
        self._titles = [identity(part) for part in selectors.title_contains]
        self._values = TermFinder([*selectors.title_contains, *(it.value for it in self._where if it.test in "=~")])
        self._by_table: dict[Hashable, Selector[RecordRow]] = {}

    def test(self, row: RecordRow, terms: Mapping[str, Found]) -> Met | None:
        """`terms` are those that the row's text mentions or is near."""
        found = []
        for part in self._mentions, self._during, self._title, self._columns:
            if (met := part(row, terms)) is None:
                return None
            found += met
        near = [each.why for each in found if not each.exact]
        return Met(not near, joined("; ", near or [each.why for each in found]))

    def _mentions(self, row: RecordRow, terms: Mapping[str, Found]) -> list[Met] | None:
        if not self._selectors.mentions:
            return []
        found = [(terms[term], term) for term in self._selectors.mentions if term in terms]
        found = [each for each in found if each[0].short_name not in self._common]
        if not found:
            return None
        best, term = max(found, key=lambda each: each[0].strength)
        if best.column:
            return [Met(False, f'its {shortened(best.column)} has "{shortened(best.words)}"')]
        return [Met(True, f'it mentions "{shortened(best.words)}"') if best.exact else _near(best.words, term)]

    def _during(self, row: RecordRow, _: object) -> list[Met] | None:
        if not self._selectors.during:
            return []
        (first, last), dates, timing = self._selectors.during, row.timing.dates, row.timing
        if first <= dates.known_to and dates.known_from <= last:
            span = " to ".join(dict.fromkeys(str(each) for each in (timing.opened, timing.closed) if each))
            return [Met(True, f"it is dated {span or 'in its description'}")]
        # Where the list gives opened dates, a blank one may be any day before the closing.
        unopened = dates.closed_only and "record_opened" in row.values
        may_overlap = first <= dates.latest and (unopened or dates.earliest <= last)
        return [Met(False, "its dates may fall in the span")] if may_overlap else None

    def _title(self, row: RecordRow, _: object) -> list[Met] | None:
        if not self._titles:
            return []
        title = row.values.get("series_title", "")
        if any(part in identity(title) for part in self._titles):
            return [Met(True, f'its title is "{shortened(title)}"')]
        found = terms_in(row, self._values, self._offices)
        for part in self._selectors.title_contains:
            if words := found[part].words if part in found else misspelt_start(identity(part), title):
                return [_near(words, part)]
        return None

    def _columns(self, row: RecordRow, _: object) -> list[Met] | None:
        found = []
        for group in self._selector(row).groups(row) if self._where else ():
            if met := next((each for each in group if each.met), None):
                header, value = header_of(met.field, row.claim, row.version), row.values.get(met.field, "")
                found.append(Met(True, f'its {header} is "{shortened(value)}"'))
            elif near := next(filter(None, (self._near_value(row, it.where, it.field) for it in group)), None):
                found.append(near)
            elif self._any_office:
                found.append(Met(False, "it has a keyword of the hold, but is not of a department that the hold names"))
            else:
                return None
        return found

    def _near_value(self, row: RecordRow, where: Where, field: str) -> Met | None:
        """A later list may lack the column, or head it otherwise: then the value counts in any cell."""
        if where.compares_dates(field):
            return _vague_date(row, where, field)
        if where.test not in ("=", "~"):
            return None
        cell = row.values.get(field, "")
        blank = not cell.strip() or says_none(cell) or (field == "custodian_office" and Offices.is_unstated(cell))
        if blank and (field in _NEVER_NONE or self._selectors.mentions):
            column = shortened(where.column)
            unmapped = compose(
                f"its list has no {column} column; if another header means that, ", Remedy("name-header")
            )
            return Met(False, f"it does not say its {column}" if field in row.values else unmapped)
        if field == "custodian_office" and where.test == "=":
            if self._offices.told_apart(row.names.office, where.value):
                return None
            if self._offices.may_be(row.names.office, where.value):
                return _near(row.names.office, where.value)
            if Offices.is_store(cell) and (named := self._values.find(row.names.every_line).get(where.value)):
                return _near(named.words, where.value)
        found = self._values.find("\n".join(row.claim.values) if blank else cell).get(where.value)
        if not found or (found.short_name and (blank or field == "custodian_office") and not found.words.isupper()):
            return None
        return _near(found.words if blank else cell, where.value)

    def _selector(self, row: RecordRow) -> Selector[RecordRow]:
        table = table_of(row)
        if table not in self._by_table:
            headers = {table: region_of(row.claim, row.version).headers}
            then = {each[0]: each[3] for each in self._selectors.where}
            tables = Tables(SYNONYMS["records"], headers, self._settings.columns, then)
            self._by_table[table] = row_selector(
                self._where, tables, self._settings, self._offices, clearing=self._clearing
            )
        return self._by_table[table]


def _vague_date(row: RecordRow, where: Where, field: str) -> Met | None:
    """A blank, or a year where the condition names a month of it."""
    if field not in ("record_opened", "record_closed"):
        return None
    date, closed = row.timing.opened if field == "record_opened" else row.timing.closed, row.timing.closed
    if date:
        vague = date_pair(str(date), where.value.strip()) is None
    else:
        vague = where.test[0] == "<" or not closed or str(closed) >= where.value.strip()[: len(str(closed))]
    return Met(False, f"its {shortened(where.column)} is blank or too vague to compare") if vague else None


def _near(words: str, term: str) -> Met:
    return Met(False, f'"{shortened(words)}" is near "{shortened(term)}"')
