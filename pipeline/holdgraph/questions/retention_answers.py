"""Turns an answer about a schedule item, a trigger, a near event or a year's end into a decision."""

import re

from holdgraph.domain.decisions.index import DecisionIndex
from holdgraph.domain.retention.schedule import Item, Schedule
from holdgraph.language.retention import RecordDates, expiry, item_expiry
from holdgraph.ledger.decisions import EventAnswer, ItemReading, TriggerAnswer, YearEnd
from holdgraph.model.claims import identity
from holdgraph.model.dates import PartialDate
from holdgraph.model.digest import digest
from holdgraph.model.errors import InputError
from holdgraph.model.remedies import Remedy, compose, option
from holdgraph.model.settings import checked_day
from holdgraph.model.text import shortened
from holdgraph.questions.open_questions import OpenQuestion
from holdgraph.questions.simulator import Simulator

_ANY_RECORD = RecordDates(closed=PartialDate(2001, 1, 1))
_FOR_EVER = re.compile(r"\b(?:permanent(?:ly)?|indefinite(?:ly)?|for ?ever|in perpetuity)\b", re.IGNORECASE)


def item_reading(simulator: Simulator, item: Item, words: str, *, override: bool) -> ItemReading:
    """The schedule's own words count as well as a person's, so that two readings cannot do what one may not."""
    if item.part:
        raise InputError(
            f"an instruction replaces the whole of item {item.code}: name that, and word each of its parts"
        )
    published = Schedule(simulator.contents, DecisionIndex(simulator.state, ()), lambda _: True).all()
    permanent = any(map(_is_permanent, [item, *(each for each in published if each.wording == item.wording)]))
    ends = permanent and expiry(words, _ANY_RECORD).kind != "permanent"
    if ends and not override:
        raise InputError(
            compose(
                f'item {item.code} keeps records permanently, and "{shortened(words)}" would let them be destroyed. '
                "If that is meant, ",
                Remedy("override"),
            )
        )
    # Of several questions the writer may have seen only one, so a footnote or a general note among them stays open.
    unseen = [note for note in item.unanswered if not note.field and len(item.unanswered) > 1]
    seen = " ".join(digest(note.words) for note in item.notes if note not in unseen)
    return ItemReading(instruction=words, override=ends, note=seen)


def _is_permanent(item: Item) -> bool:
    """An item that cannot be read may still say that some of its records are."""
    counted = item_expiry(item.values, _ANY_RECORD)
    said = " ".join(value for name, value in item.values.items() if name not in ("code", "title"))
    unread = (said if counted.kind == "unknown" else "") + " ".join(note.words for note in item.notes)
    return counted.kind == "permanent" or bool(_FOR_EVER.search(unread))


def trigger_answer(question: OpenQuestion, trigger: str = "closed") -> TriggerAnswer:
    if identity(trigger) != "closed":
        raise InputError(
            compose(option("trigger"), f' takes only "closed", for the closed date, and not "{shortened(trigger)}"')
        )
    if question.kind not in ("item", "trigger"):
        raise InputError(
            compose(
                option("trigger"), f' is for a schedule item or a period, and "{shortened(question.name)}" is neither'
            )
        )
    if not (item := question.item):
        return TriggerAnswer(period=question.name)
    return TriggerAnswer(instruction=item.read_as, part=item.part)


def event_answer(question: OpenQuestion, same: bool) -> EventAnswer:
    return EventAnswer(name=question.name, other=question.other, same=same)


def year_answer(question: OpenQuestion, words: str) -> YearEnd:
    try:
        return YearEnd(end=checked_day(words))
    except ValueError as error:
        raise InputError(compose(f"the end of the {question.name}: ", str(error))) from None
