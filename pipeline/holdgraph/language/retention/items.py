"""Reads a schedule's row, whose rule may be in prose, in columns, or in both."""

import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from holdgraph.language.retention.item_actions import action_of, archival_action, sentences
from holdgraph.language.retention.item_prose import read_prose
from holdgraph.language.retention.longest import longest, rules_in
from holdgraph.language.retention.reading import plain, read_instruction
from holdgraph.language.retention.rules import (
    Choice,
    Closed,
    Cutoff,
    Event,
    Period,
    Permanent,
    Plus,
    Reading,
    Review,
    Rule,
    UnreadError,
    choice,
    events_of,
    parts,
    periods_of,
    plus,
)
from holdgraph.model.retention import Action
from holdgraph.model.text import listed, shortened

_FOREVER = ("999", "9999")  # how state schedules write "permanent" in a column of years
_CODES = ("ac", "av", "us", "la")  # each is an event that ends retention by itself
_AGE_BASES = ("creationage", "creationageindays", "modificationageindays")
_EVENT_BASES = {"eventage": "event", "eventageindays": "event", "taggedageindays": "labelled"}
_EVENT_CLASSES = ("final action", "superseded or obsolete", "no longer needed", "event", *_CODES)


class Item(NamedTuple):
    reading: Reading
    discrepancy: str = ""
    notes: tuple[str, ...] = ()
    stated: Rule | None = None  # the rule without its comments


class ItemRow(NamedTuple):
    instruction: str
    period: str
    years: str
    months: str
    weeks: str
    days: str
    trigger: str
    trigger_code: str
    basis: str
    disposition: str
    reviewer: str
    comments: str
    archival: str
    trigger_header: str
    sub_item: str  # the label that the record cites


def read_case(row: ItemRow, medium: str) -> Item:
    notes = (f"This is the rule for the medium {medium}.",) * bool(medium) + _notes(row)
    if permanent := _permanent(row):
        return Item(_with_transfer(permanent[0], row), permanent[1], notes)
    try:
        actions, timed = _actions(row)
    except UnreadError as error:
        return Item(str(error))
    try:
        reading, discrepancy = _read_row(row, timed, ends=bool(actions))
        readings: list[Reading] = [reading]
        rule = reading.rule if isinstance(reading, Review) else reading
        if row.comments:
            from holdgraph.language.retention.remarks import remarked

            for further, words in remarked(row.comments, rule):
                readings.append(further)
                notes += (f'The comment "{shortened(words, 200)}" is part of the instruction.',) * bool(words)
    except UnreadError as error:
        if "transfer" not in actions:
            return Item(str(error), "", notes)
        timed_at_all = timed or row.comments or any(row[: ItemRow._fields.index("basis")])
        return Item(Permanent(actions["transfer"], True, str(error) if timed_at_all else None), "", notes)
    if "review" in actions:
        readings.insert(0, Review(rule, actions["review"]))
    if "transfer" in actions:
        readings.append(Permanent(actions["transfer"], True, rule))
    if "keep" in actions:
        readings.append(Permanent(actions["keep"]))
    return Item(longest(readings), discrepancy, notes, rule)


def _actions(row: ItemRow) -> tuple[dict[Action, str], str]:
    """The words for each action that the columns state, and the disposition if it is an instruction of its own."""
    found: dict[Action, str] = {}
    stated = {words: action_of(words) for words in sentences(row.disposition)}
    if plain(row.disposition) in ("keep", "retain") and row.days:
        stated = {row.disposition: "destroy"}  # a Purview label that protects for so many days, and then lets go
    found |= {action: words for words, action in stated.items() if action}
    for cell in sentences(row.archival):
        if (action := archival_action(cell)) != "destroy":
            found[action] = f"archival: {cell}"
    if row.reviewer:
        found["review"] = f"disposition review by {row.reviewer}"
    timed = "" if all(stated.values()) else row.disposition
    if timed and isinstance(why := read_prose(timed), str):
        if re.search(r"[0-9]|\buntil\b", plain(timed)):
            raise UnreadError(why)
        raise UnreadError.about(timed, "is not known to mean destruction, review, transfer or keeping")
    return found, timed


def _read_row(row: ItemRow, disposition: str, *, ends: bool) -> tuple[Rule | Review, str]:
    """`ends` says that a column states what is done at the end."""
    period, worded_period = column_period(row)
    row, stated_twice = _without_repeat(row, period)
    cells = [text for text in (row.instruction, worded_period, disposition, stated_twice) if text]
    if not cells:
        # Texas leaves the number out where the event itself ends retention. Elsewhere a blank is not a zero.
        if period is None and not (row.trigger_code or plain(row.trigger) in _CODES):
            raise UnreadError("the item states no period and no instruction")
        return plus(_start(row), period or Period()), _short_of_years(row, period)
    prose, reviews = [], []
    for text in cells:
        reading = read_prose(text, ends=ends, has_trigger=bool(row.trigger))
        if isinstance(reading, Permanent | str):
            raise UnreadError(reading) if isinstance(reading, str) else UnreadError.about(text)
        prose.append(reading.rule if isinstance(reading, Review) else reading)
        reviews += [reading.wording] if isinstance(reading, Review) else []
    rule, discrepancy = _reconciled(row, dict(zip(cells, prose, strict=True)), period)
    return Review(rule, reviews[0]) if reviews else rule, discrepancy


def _without_repeat(row: ItemRow, period: Period | None) -> tuple[ItemRow, str]:
    """Takes the period out of a trigger that states it again. The string is a trigger that is a whole instruction."""
    if not re.search(r"[0-9]|year|month", row.trigger) or re.search("cut ?-?off", plain(row.trigger_header)):
        return row, ""  # a period runs on from a cutoff, even from one that is as long
    ending = re.fullmatch(r"(.*?) ?(?:\+|plus)? ?((?:[0-9]+ [a-z]+ ?)+)", plain(row.trigger))
    if ending and period and read_instruction(ending[2]) == plus(Closed(), period):
        return row._replace(trigger=row.trigger[: len(ending[1])]), ""
    whole = read_instruction(row.trigger)
    stated = [each for rule in rules_in([whole]) for each in periods_of(rule)]
    is_alone = period is None and not (row.instruction or row.period)
    repeats = period in stated or whole in [read_instruction(cell) for cell in (row.instruction, row.period)]
    return (row._replace(trigger=""), row.trigger) if stated and (is_alone or repeats) else (row, "")


def _reconciled(row: ItemRow, prose: Mapping[str, Rule], period: Period | None) -> tuple[Rule, str]:
    """The longest that the cells in words and the columns give, and how they differ."""
    (wording, rule), *others = prose.items()
    differences = []
    for words, other in others:
        if isinstance(other, Plus) and other.start == Closed() and period in (None, other.period):
            period = other.period
        elif other != rule:
            rule = choice("later", (rule, other))
            differences.append(f'the period column says "{shortened(words)}"')
    stated = periods_of(rule) or [Period()]
    if period is not None and period not in stated:
        rule = choice("later", (rule, _with_period(rule, period)))
        differences.append(f"the period column says {period}")
    if start := _start_beyond(row, rule):
        rule = choice("later", (rule, plus(start, max(stated) if period is None else period)))
        if row.instruction:
            differences.append(f'its columns count from "{shortened(row.trigger or row.trigger_code or row.basis)}"')
    says = f'the instruction says "{shortened(wording)}"'
    return rule, f"{says} but {listed(differences)}; the longer is used" if differences else _short_of_years(
        row, period
    )


def _permanent(row: ItemRow) -> tuple[Permanent, str] | None:
    """One cell that says permanent outweighs the rest."""
    # An action alone says nothing of when a transfer is due, which the other cells do.
    action = action_of(row.disposition)
    disposition = "" if action in ("review", "transfer") else row.disposition
    worded = (row.instruction, disposition, row.period, row.years, row.days, row.trigger, row.trigger_code)
    read = {cell: read_instruction(cell) for cell in worded if cell and not cell.isdigit()}
    saying = [cell for cell, reading in read.items() if isinstance(reading, Permanent)]
    saying += [row.disposition] if action == "keep" else []
    saying += [cell for cell in (row.years, row.period) if cell.removesuffix(".0") in _FOREVER]
    if not saying:
        return None
    transfer = bool(re.search("transfer|archiv", plain(f"{row.instruction} {row.disposition}")))
    prose = read_instruction(row.instruction)
    discrepancy = ""
    if not isinstance(prose, Permanent | str):
        discrepancy = f'the instruction says "{shortened(row.instruction)}" but the item is marked "{saying[0]}"'
    elif isinstance(prose, Permanent) and plain(row.disposition) == "temporary":
        discrepancy = f'the item is marked "{row.disposition}" but the instruction says "{shortened(row.instruction)}"'
    due = next((each.due for each in read.values() if isinstance(each, Permanent) and each.due), None)
    return Permanent(saying[0], transfer, due), discrepancy and f"{discrepancy}; the longer is used"


def _with_transfer(kept: Permanent, row: ItemRow) -> Permanent:
    """The comments on a permanent item may say when its records go to the archives."""
    from holdgraph.language.retention.remarks import transfer_times

    times = list(transfer_times(row.comments))
    if not (times and (kept.transfer or "custody of the archives" in plain(row.comments))):
        return kept
    due = longest([*times, *filter(None, [kept.due])])
    return Permanent(kept.wording, True, None if isinstance(due, Permanent | Review) else due)


def _rule(text: str) -> Rule:
    reading = read_instruction(text)
    if isinstance(reading, Permanent | Review):
        raise UnreadError.about(text)
    if isinstance(reading, str):
        raise UnreadError(reading)
    return reading


def column_period(row: ItemRow) -> tuple[Period | None, str]:
    """The period that the number columns give, and the period cell if it holds words instead."""
    from holdgraph.language.retention.periods import period_of

    def number(cell: str) -> Fraction | None:
        figures = re.fullmatch(r"[0-9]{1,6}(?:\.[0-9]{1,4})?|[0-9]{1,3},[0-9]{3}", cell)
        return Fraction(cell.replace(",", "")) if figures else None

    found = []
    for unit, cell in zip("ymwd", (row.years, row.months, row.weeks, row.days), strict=True):
        if (value := number(cell)) is not None:
            found.append(period_of(value, unit))
        elif cell:
            raise UnreadError.about(cell, "is not a number")
    total = sum(found, Period()) if found else None
    if (value := number(row.period)) is not None:
        if total not in (None, period_of(value, "y")):
            raise UnreadError.about(row.period, f"disagrees with the item's other columns, which give {total}")
        return period_of(value, "y"), ""
    return total, row.period


def _with_period(rule: Rule, period: Period) -> Rule:
    """The same clock, run for the column's period."""
    if isinstance(rule, Choice) and periods_of(rule):
        return choice(rule.mode, [_with_period(option, period) for option in rule.options])
    return plus(rule.start if isinstance(rule, Plus) else rule, period)


def _start(row: ItemRow) -> Rule:
    """Where the columns start the clock."""
    from holdgraph.language.retention.events import named_event

    basis = re.sub("[^a-z]", "", plain(row.basis))
    if basis and basis not in _AGE_BASES and basis not in _EVENT_BASES:
        raise UnreadError.about(row.basis, "is not a known kind of retention")
    starts = [_rule(row.trigger_code)] if row.trigger_code else []
    if row.trigger and basis == "eventageindays":
        starts.append(named_event(row.trigger))  # Purview's event types are names that the office chose
    elif row.trigger and plain(row.trigger) != "cr":  # creation
        led = re.match(r"(?:after|from|when|upon|on|at|until|as long as|while)\b", plain(row.trigger))
        starts.append(_rule(row.trigger if led or plain(row.trigger) in _CODES else f"after {row.trigger}"))
    if not starts:
        return named_event(_EVENT_BASES[basis]) if basis in _EVENT_BASES else Closed()
    code, worded = starts[0], starts[-1]
    if isinstance(code, Event) and (isinstance(worded, Event) or getattr(worded, "mode", "") == "either"):
        # The words spell the code out, so a row of the events table may use either.
        return replace(code, names=code.names.union(*(event.names for event in events_of(worded))))
    return choice("later", starts)


def _start_beyond(row: ItemRow, rule: Rule) -> Rule | None:
    """The columns' start, if it has an event or a cutoff that the prose lacks.

    A class of events, such as NARA's "Final action", only sums up the event in the prose.
    """
    start = _start(row)
    named, in_prose = events_of(start), events_of(rule)
    is_class = not row.trigger or row.trigger_code or plain(row.trigger) in _EVENT_CLASSES
    covered = in_prose and (is_class or any(one.names & other.names for one in named for other in in_prose))
    cutoffs = [{part.boundary for part in parts(each) if isinstance(part, Cutoff)} for each in (start, rule)]
    return start if cutoffs[0] - cutoffs[1] or (named and not covered) else None


def _short_of_years(row: ItemRow, period: Period | None) -> str:
    """Purview counts days, and people write a year as 365 of them."""
    if not (row.days and period and not period.months and period.days % 365 == 0):
        return ""
    years = period.days // 365
    enough = period.days + -(-years // 4)
    return (
        f"{period.days} days {'is' if years >= 4 else 'can be'} short of {Period(12 * years)}, because it leaves out "
        f"leap days; if years are meant, write {enough} days"
    )


def _notes(row: ItemRow) -> tuple[str, ...]:
    note = re.search(r"(?:caution|archives note):.*", row.comments, re.IGNORECASE)
    return (f'The schedule adds: "{shortened(note[0], 300)}"',) if note else ()
