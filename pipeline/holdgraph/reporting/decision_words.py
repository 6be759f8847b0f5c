"""What a decision says, in the same words wherever it is shown."""

from collections.abc import Sequence

from holdgraph.domain.holds.clause_words import clause_words
from holdgraph.domain.holds.hold_set import reading_from
from holdgraph.ledger.decisions import Decision, DoubtAnswer, Ruling
from holdgraph.model.dates import EARLIEST, LATEST, iso_day
from holdgraph.model.retention import NOTE_TOPIC
from holdgraph.model.scope import Reading
from holdgraph.model.text import listed

_TESTS = {
    "=": "is",
    "!=": "is not",
    "~": "contains",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
}
_COLUMNS = {"ignore": "the column is ignored", "fiscal_years": "the column's years are fiscal years"}


def decision_words(decision: Decision) -> str:
    """Reads after the name of what it is about."""
    match decision.type:
        case "release":
            return f"released from {iso_day(decision.on)}"
        case "ruling" if decision.note:
            return f'they stay in doubt because of the note "{decision.note}"'
        case "ruling" if decision.standing:
            return f"the hold {'covers' if decision.covers else 'does not cover'} {selected_words(decision)}"
        case "ruling":
            return "the hold covers them" if decision.covers else "the hold does not cover them"
        case "reading":
            return "; ".join(in_words(reading_from(decision.reading)))
        case "category":
            return f"falls under {listed(list(decision.categories)) or 'none of the known categories'}"
        case "trigger":
            part = f" in ({decision.part})" * bool(decision.part)
            return f"the closed date stands for the event{part}, unless one on file is later"
        case "year":
            return f"ends on {decision.end}"
        case "name" | "event":
            return f'is {"the same as" if decision.same else "not"} "{decision.other}"'
        case "item":
            return decision.instruction + " (overriding permanent retention)" * decision.override
        case "retain":
            return f"kept until {'this is revoked' if decision.until == LATEST else iso_day(decision.until)}"
        case "outcome" if decision.outcome == "keep":
            return f"kept until its next review on {iso_day(decision.until)}"
        case "outcome":
            return "to be transferred" if decision.outcome == "transfer" else "not wanted beyond its retention"
        case "disposal":
            return f"disposed of on {iso_day(decision.on)}"
        case "answer":
            return _answer_words(decision)


def reading_words(decision: Decision) -> str:
    """Who read a retention, when and as what: for wherever that retention is cited."""
    what = decision_words(decision).rstrip(".")
    what = f'"{decision.name}" {what}' if decision.type == "event" else what
    what = f"{decision.topic} changes nothing" if decision.type == "answer" else what
    return f"As read by {decision.by} on {decision.at[:10]} (decision {decision.seq}): {what}."


def selected_words(ruling: Ruling) -> str:
    """The records that a standing ruling takes."""
    by_column: dict[tuple[str, str], list[str]] = {}
    for column, test, value, _ in ruling.where:
        by_column.setdefault((column, test), []).append(value)
    parts = [f"that mentions {_any_of(ruling.mentions)}"] if ruling.mentions else []
    parts += [f"whose title contains {_any_of(ruling.title_contains)}"] if ruling.title_contains else []
    for (column, test), values in by_column.items():
        each = [_any_of(values)] if test == "=" else [f'"{value}"' for value in values]
        parts += [f"whose {column} {_TESTS[test]} {value}" for value in each]
    parts += [f"that was open {_span(*ruling.during)}"] if ruling.during else []
    return f"{'every' if ruling.covers else 'any other'} record {', and '.join(parts)}".strip()


def _any_of(terms: Sequence[str]) -> str:
    return listed([f'"{term}"' for term in terms], "or")


def _span(first: int, last: int) -> str:
    if first == EARLIEST:
        return f"on or before {iso_day(last)}"
    return f"on or after {iso_day(first)}" if last == LATEST else f"between {iso_day(first)} and {iso_day(last)}"


def _answer_words(answer: DoubtAnswer) -> str:
    if answer.field:
        return _COLUMNS.get(answer.field, f"the column is read as {answer.field}")
    if answer.kind == "change":
        return "the earlier effect stays" if answer.keeps else "the change is accepted, and the earlier effect ends"
    if answer.topic.startswith(NOTE_TOPIC) and not answer.keeps:
        return "the note changes nothing, and the item's period and action stand"
    return "the records are kept until this is revoked" if answer.keeps else "it keeps no record"


def in_words(reading: Reading) -> list[str]:
    continued = [f"all that hold {term.label} covers" for term in reading.continues]
    return list(dict.fromkeys([*map(clause_words, reading.clauses), *continued]))
