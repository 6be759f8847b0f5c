"""What a register's row says of its hold in columns: the matter, custodians, departments, keywords, dates and notes."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from holdgraph.domain.last_stated import Stated
from holdgraph.domain.stated_dates import stated_span
from holdgraph.ingest.readers.registers.noted_records import NOTED_RECORDS, noted_ids
from holdgraph.ingest.readers.vocabulary import CRITERIA
from holdgraph.language.scope import MENTION, RECORD, Vocabulary, ends_in_surname
from holdgraph.language.terms.distinctive import telling_words
from holdgraph.language.terms.finder import TermFinder, plain_words
from holdgraph.language.words import says_none
from holdgraph.ledger.decisions import Selectors
from holdgraph.model.claims import Claim, identity
from holdgraph.model.dates import EARLIEST, LATEST, DateSpan, UnreadableDate
from holdgraph.model.scope import Clause, Reading, Term
from holdgraph.model.settings import Settings

_BETWEEN_NAMES = re.compile(r"[;,|\n\u2022]|/(?!\d)")
_BETWEEN_KEYWORDS = re.compile(r"[;,|\n\u2022\"\u201c\u201d()*]|\b(?:OR|or|AND|NOT|w/\d+)\b|/(?!\d)")
_EVERY = re.compile(r"(all|any|various)( (departments?|offices?|staff|custodians?|employees))?|(city|county) ?-?wide")
_ANY_DAY = EARLIEST, LATEST
_NOTED = ", named in a note"


def criteria_cells(claim: Claim) -> list[tuple[str, str]]:
    """Each field with each thing that it lists, so that adding one is told from changing one."""
    cells = ((field, cell) for field in CRITERIA for cell in claim.all(field) if not says_none(cell))
    noted = [(NOTED_RECORDS, name) for name in noted_ids(claim)]
    return [(field, part) for field, cell in cells for part in _parts(field, cell)] + noted


def _parts(field: str, cell: str) -> list[str]:
    if field == "custodians":
        # "Halloran, Dana; Okafor, Sam" has two.
        parts = [each.split(",")[0] for each in cell.split(";")] if ";" in cell else _BETWEEN_NAMES.split(cell)
        parts = [name for each in parts for name in re.split(r" and | & |\n", re.sub(r"\(.*?\)|<.*?>", "", each))]
    else:
        marks = {"keywords": _BETWEEN_KEYWORDS, "departments": _BETWEEN_NAMES}.get(field)
        parts = marks.split(cell) if marks else [cell]
    return [" ".join(part.split()) for part in parts if plain_words(part)]


def hold_words(claim: Claim) -> str:
    """All that a row says its hold is about."""
    return "\n".join(cell for field in ("scope", "matter", "custodians", "keywords") for cell in claim.all(field))


class Criteria(NamedTuple):
    matter: Sequence[str]
    custodians: Sequence[str]  # a person by the surname, since that is all that a box may say
    departments: Sequence[str]
    keywords: Sequence[str]
    days: tuple[int, int]
    unread_dates: Sequence[UnreadableDate]
    noted: Sequence[str]  # the ids that its notes point at

    @staticmethod
    def of(stated: Stated, settings: Settings) -> "Criteria":
        cells, unread = criteria_cells(stated.claim), list[UnreadableDate]()

        def under(name: str) -> list[str]:
            return [part for field, part in cells if field == name and not _EVERY.fullmatch(identity(part))]

        def days(field: str) -> list[tuple[int, int]]:
            """A date that cannot be read limits nothing."""
            how = stated.version, stated.claim, settings.date_order, settings.fiscal_year_end
            spans = (
                stated_span(cell, "record_dates" if field == "covers_dates" else field, *how) for cell in under(field)
            )
            read = list(spans)
            unread.extend(each for each in read if isinstance(each, UnreadableDate))
            return [span.days if isinstance(span, DateSpan) else _ANY_DAY for span in read]

        first = min((day for day, _ in (*days("covers_from"), *days("covers_dates"))), default=EARLIEST)
        last = max((day for _, day in (*days("covers_to"), *days("covers_dates"))), default=LATEST)
        custodians = [name.split()[-1] if ends_in_surname(name) else name for name in under("custodians")]
        span = (first, last) if first <= last else _ANY_DAY
        noted = under(NOTED_RECORDS)
        return Criteria(under("matter"), custodians, under("departments"), under("keywords"), span, unread, noted)

    def rules(self) -> list[Selectors]:
        """The standing rules that they propose. A custodian's records are held in whatever office they are."""
        during = () if self.days == _ANY_DAY else self.days
        where = tuple(("office", "=", name, "custodian_office") for name in self.departments)
        found = [Selectors(where, (), tuple(self.keywords), during)] if self.keywords or where else []
        found += [Selectors((), (), tuple(self.custodians), during)] if self.custodians else []
        words = () if found else tuple(telling_words("\n".join(self.matter)).values())
        return found or ([Selectors((), (), words, during)] if words else [])

    def beside(self, reading: Reading, scope: str, vocabulary: Vocabulary) -> Iterator[Clause]:
        """Possible clauses for whatever the columns name and the prose does not."""
        if self.noted:
            yield Clause(False, tuple(Term(f"{RECORD}/{identity(it)}", it + _NOTED) for it in self.noted))
        if is_wholly_open(reading):
            return
        named = [*self.keywords, *self.custodians, *self.matter]
        # The prose may except a name, or limit it, and is then the fuller statement. Keywords count regardless.
        said = {term for term, it in TermFinder([*named, *self.departments]).find(scope).items() if it.exact}
        first, last = self.days
        terms = [name for name in named if name not in said or name in self.keywords]
        if mentions := tuple(Term(f"{MENTION}/{identity(it)}", f'records that mention "{it}"') for it in terms):
            yield Clause(False, mentions, first_day=first, last_day=last)
        if offices := tuple(vocabulary.term("office", name) for name in self.departments if name not in said):
            yield Clause(False, offices=offices, first_day=first, last_day=last)
        for clause in reading.clauses if self.days != _ANY_DAY or self.unread_dates else ():
            if first < clause.first_day or last > clause.last_day:
                yield clause._replace(certain=False, first_day=first, last_day=last, words=(0, 0), date_words=(0, 0))


def noted_among_others(clauses: Sequence[Clause]) -> set[str]:
    """The keys of the ids that a hold's notes point at, if it leaves other records in doubt as well."""
    keys = [[term.key for term in each.categories if term.label.endswith(_NOTED)] for each in clauses]
    has_others = any(not (own or each.certain) for own, each in zip(keys, clauses, strict=True))
    return {key for own in keys for key in own} if has_others else set()


def is_wholly_open(reading: Reading) -> bool:
    return any(clause[:7] == Clause(False)[:7] for clause in reading.clauses)
