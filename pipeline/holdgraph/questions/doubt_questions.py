"""Words the question about an order to keep, an unread part, a column or a change, and counts each answer."""

from holdgraph.model.remedies import Remedy, compose
from holdgraph.questions import trials
from holdgraph.questions.doubt_answers import fields_for
from holdgraph.questions.doubts import Topic
from holdgraph.questions.equivalence import EquivalenceGroups
from holdgraph.questions.queue_types import Choice, Effect, Question, Wording
from holdgraph.questions.simulator import Answer, Simulator
from holdgraph.reporting.decision_words import decision_words

_WHY = {
    "order": "These words may order keeping, or say that a hold applies. Do they?",
    "unread": "This cannot be read. Look at it in the source: does it keep the records?",
    "column": "This column is not understood, and its values could keep a record longer. What does it mean?",
    "note": "These words in the schedule are not understood. Do they keep records longer, or change what is done with "
    "them? If so, write the item's whole instruction.",
    "change": "This has gone or was reworded. Its earlier effect stands until the change is accepted.",
}


def describe(
    simulator: Simulator, equivalence: EquivalenceGroups, topic: Topic, question: Question, *, counted: bool
) -> Question:
    question.wordings = [
        Wording(said.text, len(said.keys), simulator.place(said.place) if said.place else compose(Remedy("settings")))
        for said in sorted(topic.wordings.values(), key=lambda said: -len(said.keys))
    ]
    question.words, question.fields = question.wordings[0].words, fields_for(simulator, topic)
    question.why = _WHY["note" if topic.items else question.kind]
    question.noted_items = list(dict.fromkeys(item.code for item in topic.items))
    for word in "keep", "accept" if question.kind == "change" else "harmless":
        answer = topic.answer(keeps=word == "keep")
        effect = _effect(simulator, equivalence, topic, answer, word == "keep") if counted else None
        command = f"holdgraph claims set {question.id} {word}"
        question.choices.append(Choice(word, command, decision_words(answer.decision), effect))
    return question


def _effect(simulator: Simulator, equivalence: EquivalenceGroups, topic: Topic, answer: Answer, keeps: bool) -> Effect:
    if keeps and topic.doubt.kind == "change":
        # What stands goes on standing, and only a change that blocks by itself becomes a decision to retain.
        keys = () if topic.general else topic.keys
        blocked = [key for key in keys if any(row.doubts for row in simulator.series(key).rows)]
        after = simulator.supposing([answer]) if blocked else simulator.context
        return equivalence.effect(equivalence.equal_under(blocked, after), after)
    if not keeps and topic.accepting:
        return topic.accepting
    if simulator.rereads(answer):
        return trials.tried(simulator, answer)[0]
    after = simulator.supposing([answer])
    if topic.doubt.kind != "change" and not topic.general:
        return equivalence.effect(equivalence.equal_but_for(topic.keys, answer.decision.subject), after)
    return equivalence.effect(equivalence.equal_under(topic.keys if topic.first.place else simulator.own, after), after)
