"""Cuts a schedule's row into a case for each sub-item and medium, and picks those that a record may fall under."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from holdgraph.language.retention.item_prose import read_prose
from holdgraph.language.retention.items import Item, ItemRow, column_period, read_case
from holdgraph.language.retention.longest import longest, rules_in
from holdgraph.language.retention.media import by_medium
from holdgraph.language.retention.reading import plain
from holdgraph.language.retention.rules import (
    Permanent,
    Reading,
    Rule,
    UnreadError,
    periods_of,
)
from holdgraph.language.retention.sub_items import sub_items, without_subject
from holdgraph.model.text import listed

_BLANK = frozenset(("", "-", "n/a", "na", "none", "null"))


def read_item(item: Mapping[str, str], medium: str = "") -> Item:
    """For a record in this medium. Where its medium or its sub-item is not known, the longest applies."""
    cases = _read_cases(_cells(item))
    own = [found for each, found in cases if not medium or each in ("", medium)]
    own = own or [found for each, found in cases if each == "other"]
    if len(own) == 1:
        return own[0]
    reading = longest([found.reading for found in own or [found for _, found in cases]])
    if not own:
        given = listed(list(dict.fromkeys(each for each, _ in cases)))
        return Item(reading if isinstance(reading, Permanent) else f"it has a rule for {given}, and none for {medium}")
    notes = (*own[0].notes, "Its parts differ by medium or sub-item. The record names none, so the longest counts.")
    differ = len({found.reading for found in own}) > 1
    return Item(reading, next(filter(None, (found.discrepancy for found in own)), ""), notes[: None if differ else -1])


@lru_cache(maxsize=16_384)
def read_period(instruction: str, medium: str = "") -> Reading:
    """A record's own instruction, which may have been copied from a schedule with all of its parts."""
    if by_medium(instruction) or sub_items(instruction):
        return read_item({"instruction": instruction}, medium).reading
    return read_prose(instruction)


def unread_case(item: Mapping[str, str]) -> str:
    """Why the row can date no record of some medium or sub-item, or ""."""
    cases = _read_cases(_cells(item))
    return next((found.reading for _, found in cases if isinstance(found.reading, str)), "")


def stated_rules(item: Mapping[str, str]) -> list[Rule]:
    """For each sub-item and medium that can be read and is not permanent, its rule before any comment adds to it."""
    return [found.stated for _, found in _read_cases(_cells(item)) if found.stated and rules_in([found.reading])]


def _cells(item: Mapping[str, str]) -> tuple[str, ...]:
    return tuple([item.get(name, "") for name in ItemRow._fields])


@lru_cache(maxsize=16_384)
def _read_cases(cells: tuple[str, ...]) -> list[tuple[str, Item]]:
    """A reading for each sub-item and medium, with that medium or ""."""
    row = ItemRow(*("" if plain(cell) in _BLANK else " ".join(cell.split()) for cell in cells))
    field = "instruction" if row.instruction else "period"
    listed_parts = sub_items(getattr(row, field))
    cases = [
        (label, medium, case)
        for label, words in listed_parts.items() or [("", getattr(row, field))]
        for medium, case in _by_medium(row._replace(**{field: without_subject(words) if label else words}), field)
    ]
    if len(cases) > 1 and field == "instruction" and _sums_up(row, [case for *_, case in cases]):
        numbers = dict.fromkeys(("years", "months", "weeks", "days"), "") | {"period": ""}
        cases = [(label, medium, case._replace(**numbers)) for label, medium, case in cases]
    cited = row.sub_item if row.sub_item in listed_parts else ""
    return [(medium, read_case(case, medium)) for label, medium, case in cases if cited in ("", label)]


def _by_medium(row: ItemRow, field: str) -> list[tuple[str, ItemRow]]:
    periods, actions = by_medium(getattr(row, field)), by_medium(row.disposition)

    def said(parts: Sequence[tuple[str, str]], medium: str) -> list[str]:
        return [words for each, words in parts if each == medium] or [words for _, words in parts]

    media = dict.fromkeys(medium for medium, _ in (*periods, *actions))
    if actions and not periods:
        media["other"] = None  # the period is for any medium
    return [
        (medium, row._replace(**{field: words, "disposition": "; ".join(said(actions, medium)) or row.disposition}))
        for medium in media
        for words in said(periods, medium) or [getattr(row, field)]
    ] or [("", row)]


def _sums_up(row: ItemRow, cases: Sequence[ItemRow]) -> bool:
    """Whether the number columns only repeat the period of one medium or sub-item, and so are not for the others."""
    try:
        period, worded = column_period(row)
    except UnreadError:
        return False
    readings = [read_prose(case.instruction, ends=True) for case in cases]
    rules = rules_in(readings)
    return not worded and any(period in periods_of(rule) for rule in rules)
