"""Works out which question a person's own answer (`claims set`) is for, and what it would record."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from holdgraph.model.errors import InputError
from holdgraph.model.remedies import compose, option
from holdgraph.questions import answers, doubt_answers
from holdgraph.questions.doubt_answers import Portion
from holdgraph.questions.office_answers import office_answer
from holdgraph.questions.open_questions import OpenQuestions
from holdgraph.questions.readings import Limits
from holdgraph.questions.simulator import Simulator


class WrittenAnswer(NamedTuple):
    lead_in: str
    worded: answers.Worded
    notes: Sequence[str] = ()


def written_answer(
    simulator: Simulator,
    question: str,
    reading: str,
    limits: Limits,
    part: Portion,
    *,
    trigger: str | None,
    override: bool,
) -> WrittenAnswer:
    if trigger is not None:
        if reading or any(limits) or part:
            raise InputError(
                compose(option("trigger"), " keeps the rest of the rule as it is: give no reading or limits with it")
            )
        return _trigger_answer(simulator, question, trigger)
    if not any(limits) and not part:
        # An office's spellings and a column of fiscal years can be settled with no open question.
        unasked = office_answer(simulator, question, reading) or doubt_answers.fiscal_years(
            simulator, question, reading
        )
        if unasked:
            return WrittenAnswer("Settled:", unasked)
    asked = OpenQuestions(simulator)
    found = asked.find(question, proposals=False, kinds=doubt_answers.kinds_answered_by(reading))
    if found.item and not doubt_answers.is_doubt_answer(reading):
        found = asked.about_item(found) if found.topic else found
    elif found.item and not found.topic:
        raise InputError(
            f"no note of item {found.item.code} waits for that answer. To change an earlier answer, revoke it; "
            f"otherwise give an instruction: {answers.how_to_set(asked.about_item(found))}"
        )
    if found.topic and not any(limits):
        part = replace(part, items=[item.ref for item in simulator.context.schedule.items(question)])
        return WrittenAnswer(*doubt_answers.setting(simulator, found, reading, part))
    if part:
        options = compose(option("containing"), " and ", option("record"))
        raise InputError(compose(f"{found.id} has only one wording: ", options, " do not apply to it"))
    return WrittenAnswer(answers.lead_in(found), answers.setting(simulator, found, reading, limits, override=override))


def _trigger_answer(simulator: Simulator, question: str, trigger: str) -> WrittenAnswer:
    asked = OpenQuestions(simulator)
    found = asked.find(question, proposals=False, kinds=("trigger", "item"))
    waits = any(each.awaited for each in asked.waiting if each.subject == found.subject)
    notes = [] if waits else ["None of its records waits for an event that the closed date could stand for."]
    return WrittenAnswer(answers.lead_in(found), answers.trigger_answer(found, trigger), notes)
