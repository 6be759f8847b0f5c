"""Checks what a person typed to choose records for a ruling, and finds those records."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from holdgraph.domain.records.rows import RecordRow
from holdgraph.domain.rulings.selection import RowSelection, row_selector
from holdgraph.domain.selectors import Tables, Where
from holdgraph.domain.value_order import ISO_DATE
from holdgraph.ingest.readers.vocabulary import SYNONYMS
from holdgraph.language.terms.finder import TermFinder, plain_words
from holdgraph.ledger.decisions import Selectors
from holdgraph.model.claims import identity
from holdgraph.model.dates import DateSpan, PartialDate
from holdgraph.model.errors import InputError
from holdgraph.model.remedies import Remedy, compose, option
from holdgraph.model.text import counted, shortened
from holdgraph.questions.simulator import Simulator

_NAMED = 10
_LONGEST_TERM = 200


class Selection(NamedTuple):
    """Every part that is given must hold. Terms are alternatives, and so are several `=` on one column."""

    where: Sequence[Where] = ()
    title_contains: Sequence[str] = ()
    mentions: Sequence[str] = ()
    during: str = ""
    records: Sequence[str] | None = None
    rest: bool = False
    standing: bool = False


class Selected(NamedTuple):
    keys: list[str]
    selectors: Selectors
    notes: list[str]


def few(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(shortened(name, 40) for name in names[:_NAMED]) + more


def selected(simulator: Simulator, selection: Selection, *, covers: bool) -> Selected:
    """What a misspelt `--covers` misses would be left to `--clear --rest`, so only a standing one may miss."""
    _refuse_unclear(selection, covers=covers)
    keys = list(simulator.open_to_rulings) if selection.records is None else _listed(simulator, selection.records)
    if not any(selection[:4]):
        return Selected(keys, Selectors(), [])
    rows, notes = [row for key in simulator.open_to_rulings for row in simulator.series(key).rows], list[str]()
    selectors = Selectors(
        _resolved(simulator, selection, rows, notes, covers=covers),
        tuple(selection.title_contains),
        tuple(dict.fromkeys(" ".join(term.split()) for term in selection.mentions)),
        _span(selection.during) if selection.during else (),
    )
    finder = TermFinder(selectors.mentions)
    for absent, advice in _absent(selectors, rows, finder):
        if not selection.standing:
            raise InputError(f"no record {absent}; {advice or 'check its spelling'}")
        notes.append(f"No record {absent} yet{f'; {advice}' if advice else '.'}")
    test = RowSelection(selectors, simulator.context.settings, simulator.context.offices, clearing=not covers).test
    # Where a record's rows disagree, one is enough to hold it and all are needed to clear it.
    enough = any if covers else all

    def meets(row: RecordRow) -> bool:
        return bool((met := test(row, finder.find(row.names.every_line))) and met.exact)

    return Selected([key for key in keys if enough(map(meets, simulator.series(key).rows))], selectors, notes)


def _refuse_unclear(selection: Selection, *, covers: bool) -> None:
    if selection.standing and selection.records is not None:
        raise InputError(
            compose("a standing ruling chooses its records anew at each check, so it takes no ", option("records"))
        )
    if selection.standing and covers and (selection.rest or not any(selection[:4])):
        raise InputError(
            compose(
                "a standing ruling that covers needs ",
                option("mentions"),
                ", ",
                option("where"),
                ", ",
                option("title-contains"),
                " or ",
                option("during"),
                ", and no ",
                option("rest"),
                "; to hold all that a hold leaves in doubt, now and later, confirm its reading",
            )
        )
    if not (any(selection[:4]) or selection.records is not None or selection.rest):
        raise InputError(compose("say which records: ", Remedy("choose-records")))
    if not all(map(identity, selection.title_contains)):
        raise InputError(
            compose(
                option("title-contains"), " is blank, which every title does; use ", option("rest"), " if that is meant"
            )
        )
    for term in selection.mentions:
        if not plain_words(term) or len(term) > _LONGEST_TERM:
            raise InputError(
                compose(
                    option("mentions"), f' "{shortened(term)}": give a word or a name of up to {_LONGEST_TERM} letters'
                )
            )


def _listed(simulator: Simulator, names: Sequence[str]) -> list[str]:
    if unknown := [name for name in names if identity(name) not in simulator.open_to_rulings]:
        raise InputError(
            compose(
                option("records"), f" names {counted(len(unknown), 'id')} that no current record has: {few(unknown)}"
            )
        )
    if not names:
        raise InputError(compose(option("records"), " names no record"))
    return list(dict.fromkeys(map(identity, names)))


def _resolved(
    simulator: Simulator, selection: Selection, rows: list[RecordRow], notes: list[str], *, covers: bool
) -> tuple[tuple[str, ...], ...]:
    """Each condition with its field, by which a later list is read if it heads that column otherwise."""
    settings = simulator.context.settings
    headers: dict[Hashable, Mapping[str, str]] = {
        (version.seq, number): region.headers
        for version in simulator.view.sources.all()
        if version.role == "records"
        for number, region in enumerate(version.extraction.described.regions)
    }
    tables = Tables(SYNONYMS["records"], headers, settings.columns)
    selector = row_selector([*selection.where], tables, settings, simulator.context.offices, clearing=not covers)
    selector.refuse_misspelt(rows, notes.append if selection.standing else None)
    return tuple((*where, selector.field(where)) for where in selection.where)


def _absent(selectors: Selectors, rows: list[RecordRow], finder: TermFinder) -> list[tuple[str, str]]:
    """The terms that no record has, each with what comes nearest."""
    titles = {identity(row.values.get("series_title", "")) for row in rows} if selectors.title_contains else ()
    absent = [
        (f'has "{shortened(part)}" in its title', "")
        for part in selectors.title_contains
        if not any(identity(part) in title for title in titles)
    ]
    found = [each for row in rows for each in finder.find(row.names.every_line).items()] if selectors.mentions else []
    near = {term: f'did you mean "{shortened(each.words)}"?' for term, each in found}
    exact = {term for term, each in found if each.exact}
    return absent + [(f'mentions "{shortened(it)}"', near.get(it, "")) for it in selectors.mentions if it not in exact]


def _span(text: str) -> tuple[int, int]:
    """A single year or day is a span too."""
    ends = [each.strip() for each in text.split("..")]
    try:
        if len(ends) > 2 or not any(ends) or not all(ISO_DATE.fullmatch(each) for each in ends if each):
            raise ValueError(text)
        dates = [PartialDate(*map(int, each.split("-"))) if each else None for each in ends]
        if any(0 in each for each in dates if each):
            raise ValueError(text)
        first, last = DateSpan(dates[0], dates[-1]).days
    except ValueError:
        raise InputError(
            compose(option("during"), f' "{shortened(text)}" is not FROM..TO; write 2014..2018, 2014.. or ..2018-06-30')
        ) from None
    if first > last:
        raise InputError(compose(option("during"), f' "{text}" ends before it begins'))
    return first, last
