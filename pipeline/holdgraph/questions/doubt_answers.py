"""Turns a person's answer about an order to keep, an unread part, a column or a change into a decision."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from holdgraph.ingest.readers.columns import IGNORE, header_key
from holdgraph.ingest.readers.vocabulary import SYNONYMS
from holdgraph.ledger.decisions import DoubtAnswer
from holdgraph.ledger.entries import SourceVersion
from holdgraph.model.claims import EXTRA, Doubt, identity
from holdgraph.model.errors import InputError
from holdgraph.model.remedies import compose, option
from holdgraph.model.text import counted, shortened
from holdgraph.model.verdicts import ClaimRef
from holdgraph.questions.answers import Worded, how_to_set
from holdgraph.questions.doubts import Said, Topic
from holdgraph.questions.open_questions import OpenQuestion
from holdgraph.questions.selecting import few
from holdgraph.questions.simulator import Answer, Simulator
from holdgraph.reporting.decision_words import decision_words

FISCAL_YEARS = "fiscal_years"
_RECORD_DATES = "record_dates", "record_closed", FISCAL_YEARS
_KINDS = {
    "keep": ("order", "unread", "column", "change"),
    "harmless": ("order", "unread", "column"),
    "accept": ("change",),
}


@dataclass(frozen=True)
class Portion:
    """Some of a question's wordings. Where both are given, both must hold."""

    containing: Sequence[str]
    records: Sequence[str] | None
    items: Collection[ClaimRef] = ()  # those that the question was named by; it then holds for no other item

    def __bool__(self) -> bool:
        return bool(self.containing) or self.records is not None


def _spelt(words: str) -> str:
    return identity(words.replace("-", " ").replace("_", " ")).replace(" ", "_")


def kinds_answered_by(words: str) -> Sequence[str]:
    """Any other answer to a topic names a column's field."""
    return _KINDS.get(_spelt(words), ("column",))


def is_doubt_answer(words: str) -> bool:
    """Any other answer about a schedule item is an instruction for it."""
    return _spelt(words) in _KINDS


def fields_for(simulator: Simulator, topic: Topic) -> list[str]:
    """What a column can be said to be."""
    if topic.doubt.kind != "column" or not topic.header or not topic.first.place:
        return []
    role = simulator.state.versions[topic.first.place[0]].role
    fields = next((list(names) for each, names in SYNONYMS.items() if each == role), [])
    return [*fields, IGNORE]


def setting(simulator: Simulator, question: OpenQuestion, words: str, part: Portion) -> tuple[str, Worded]:
    """What `set` would record, with a line to introduce the wordings that it covers."""
    topic, word = question.topic, _spelt(words)
    assert topic
    if question.kind in _KINDS.get(word, ()):
        chosen = _chosen(simulator, topic, part, keeps=word == "keep")
        answer = topic.answer(keeps=word == "keep", about=chosen)
    elif word in fields_for(simulator, topic):
        if part:
            raise InputError(
                compose(
                    "a column is read in one way for all its rows: leave out ",
                    option("containing"),
                    " and ",
                    option("record"),
                )
            )
        chosen = list(topic.wordings.values())
        answer = _mapping(topic.doubt, topic.header, word, frozenset(topic.answer(keeps=False).decision.labels))
    else:
        fields = f" (the fields are {', '.join(known)})" if (known := fields_for(simulator, topic)) else ""
        raise InputError(
            f"that does not answer {question.id}, about {shortened(question.name)}: {how_to_set(question)}{fields}"
        )
    if topic.doubt.kind == "column" and word != "keep":
        refuse_if_withheld(simulator, topic.header)
    lines = [f"{said.text} ({counted(len(said.keys), 'record')})" for said in chosen]
    worded = Worded(answer, lines, keys=list(dict.fromkeys(key for said in chosen for key in said.keys)))
    return f"About {question.name}, {decision_words(answer.decision)}. This covers:", worded


def _mapping(doubt: Doubt, header: str, field: str, labels: frozenset[str]) -> Answer:
    """It answers no wording: whatever is still in doubt once the column is read in this way is still asked."""
    about = DoubtAnswer(subject=doubt.subject, kind="column", topic=doubt.topic, words=[], keeps=False)
    return Answer(replace(about, header=header, field=field, labels=[*labels]))


def _chosen(simulator: Simulator, topic: Topic, part: Portion, *, keeps: bool) -> list[Said]:
    every = list(topic.wordings.values())
    every = chosen = [said for said in every if said.place in part.items] or every
    texts = list(map(identity, part.containing))
    for text in texts:
        if not text or not any(text in identity(said.text) for said in every):
            raise InputError(
                compose(
                    option("containing"), f': no wording of this question has "{shortened(text)}"; check its spelling'
                )
            )
    if texts:
        chosen = [said for said in every if any(text in identity(said.text) for text in texts)]
    keys = None if part.records is None else _keys(simulator, topic, part.records)
    if keys is not None:
        chosen = [said for said in chosen if not keys.isdisjoint(said.keys)]
    if not chosen:
        raise InputError("no wording of this question has both those words and those records")
    # An answer binds to words, so it reaches every record that has them. Only keeping may reach more than was named.
    words = {said.doubt.words for said in chosen}
    reached = [said for said in every if said.doubt.words in words]
    named = {key for said in chosen for key in said.keys if keys is None or key in keys}
    others = list(dict.fromkeys(key for said in reached for key in said.keys if key not in named))
    if others and not keeps:
        names = few([simulator.name(key) for key in others])
        raise InputError(
            f"that answer would also hold for {names}, of which the same is said; answer for them together"
        )
    return reached


def _keys(simulator: Simulator, topic: Topic, records: Sequence[str]) -> set[str]:
    waiting = {identity(simulator.name(key)): key for key in topic.keys}
    if unknown := [name for name in records if identity(name) not in waiting]:
        raise InputError(compose(option("record"), f": this question is not about {few(unknown)}"))
    return {waiting[identity(name)] for name in records}


def columns_headed(versions: Iterable[SourceVersion], header: str) -> list[tuple[SourceVersion, str, str]]:
    """Each table's column with this header: its source, its field, and the header as written."""
    key = header_key(header) or header
    return [
        (version, field, written)
        for version in versions
        for region in version.extraction.described.regions
        for field, written in region.headers.items()
        if (header_key(written) or written) == key
    ]


def refuse_if_withheld(simulator: Simulator, header: str) -> None:
    """What is said of a column holds in every table with that header, and could free rows that the reader never saw."""
    withheld = (version for seq, version in simulator.state.versions.items() if not simulator.clearance.whole(seq))
    if header and columns_headed(withheld, header):
        raise InputError(
            f'your access labels do not let you settle the column "{shortened(header)}"; ask the workspace\'s owner'
        )


def fiscal_years(simulator: Simulator, header: str, words: str) -> Worded | None:
    """That a known column of dates means fiscal years, which no question asks."""
    columns = columns_headed(simulator.view.sources.current(), header) if _spelt(words) == FISCAL_YEARS else []
    dated = [(version, written) for version, field, written in columns if field in _RECORD_DATES]
    if not dated and any(field[0] != EXTRA for _, field, _ in columns):
        raise InputError(f'"{shortened(header)}" is read as {columns[0][1]}, and not as the years that a record covers')
    if not dated:
        return None
    header = dated[0][1]
    refuse_if_withheld(simulator, header)
    labels = min((simulator.clearance.labels_of_version(version.seq) for version, _ in dated), key=len)
    answer = _mapping(Doubt("column", "", "", f'the column "{header}"'), header, FISCAL_YEARS, frozenset(labels))
    return Worded(answer, [f'the years under "{header}" are fiscal years'])
