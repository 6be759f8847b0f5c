"""Scores `ask` on a labelled set: ranking by arm, assembled evidence, citations, abstention and permissions."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean

from holdgraph.access.folder import Folder
from holdgraph.evaluation.retrieval_corpus import LabelledQuestion, QuestionSet, Split, load_questions, workspace_of
from holdgraph.model.bundled import bundled
from holdgraph.model.errors import InputError
from holdgraph.reporting.terminal import heading, table, wrapped
from holdgraph.search import Reply, ask
from holdgraph.search.dense import Dense, switched_on
from holdgraph.search.index import Index, Passage, open_index
from holdgraph.search.lexical import any_of
from holdgraph.search.question import read_question
from holdgraph.search.reply import CitedPassage, LeftOut
from holdgraph.search.retrieval import in_turn, search
from holdgraph.search.wording import plain, word_list

_DEPTH = 10

Ranker = Callable[[str], Sequence[int]]


@dataclass(slots=True)
class Arm:
    name: str
    recall_at_10: float
    ndcg_at_10: float


@dataclass(slots=True)
class Measure:
    name: str
    value: float
    target: str
    met: bool
    of: int  # how many questions, citations or probes stand behind it


@dataclass(slots=True)
class RetrievalResult:
    split: Split
    documents: int
    passages: int
    questions: int
    retrieval: str  # the arm that `measures` are of
    arms: list[Arm]
    measures: list[Measure]
    passed: bool
    misses: list[str] = field(default_factory=list)  # of the tuning part only: the scored part is not to be tuned on


class _Labels:
    """Finds the passages that a label's words mark."""

    def __init__(self, index: Index) -> None:
        self._passages = [(each, " ".join(each.quote.split())) for each in index.passages(index.ids())]

    def passages(self, words: str) -> list[Passage]:
        found = [each for each, text in self._passages if words in text]
        if len({each.latest for each in found}) != 1:
            raise InputError(f'the label "{words}" must mark a passage of exactly one source')
        return [each for each in found if each.state == "current"] or found

    def relevant(self, question: LabelledQuestion) -> set[int]:
        return {each.id for words in question.answers for each in self.passages(words)}

    def missing(self, passages: Sequence[CitedPassage], labels: Sequence[str]) -> list[str]:
        shown = {(each.source_version.removeprefix("sha256:"), each.start) for each in passages}
        return [words for words in labels if not any((p.sha256, p.start) in shown for p in self.passages(words))]


def _shown(reply: Reply) -> list[CitedPassage]:
    return [*reply.passages, *reply.related]


def recall(ranked: Sequence[int], relevant: set[int]) -> float:
    return len(relevant.intersection(ranked[:_DEPTH])) / len(relevant)


def ndcg(ranked: Sequence[int], relevant: set[int]) -> float:
    gained = sum(1 / math.log2(rank) for rank, each in enumerate(ranked[:_DEPTH], 2) if each in relevant)
    return gained / sum(1 / math.log2(rank + 2) for rank in range(min(len(relevant), _DEPTH)))


def rankers(index: Index, dense: Dense | None) -> dict[str, Ranker]:
    """`bm25` is FTS5 on the question's words and nothing else. The last arm is the one that `ask` uses."""

    def bm25(text: str) -> list[int]:
        words = [word for word in plain(text).split() if word not in word_list("stop")]
        return list(index.best(f"body : {any_of(words)}", _DEPTH)) if words else []

    def searching(vectors: Dense | None) -> Ranker:
        return lambda text: [
            p.id for p in in_turn([s.hits for s in search(index, read_question(text, index), vectors)])
        ]

    arms: dict[str, Ranker] = {"bm25": bm25, "lexical": searching(None)}
    if dense:
        arms |= {"dense": lambda text: dense.similarities(text).best(_DEPTH), "fused": searching(dense)}
    return arms


def evaluate_retrieval(
    corpus: Path | None = None, *, split: Split = "scored", embeddings: bool | None = None
) -> RetrievalResult:
    """The dense and fused arms run only if asked for, here or by `HOLDGRAPH_EMBEDDINGS`, since they fetch a model."""
    corpus, dense = corpus or bundled("corpus", "questions"), bool(switched_on() if embeddings is None else embeddings)
    labelled = load_questions(corpus)
    questions = [question for case in labelled.cases.get(split, ()) for question in case.question]
    answerable = [each for each in questions if each.kind not in ("absent", "probe")]
    if not answerable:
        raise InputError(f"{corpus / f'{split}.toml'}: is missing, or has no question with an answer")
    misses: list[str] = []
    with workspace_of(labelled) as folder, closing(open_index(folder, None, lambda _: None)) as index:
        labels, arms = _Labels(index), []
        relevant = list(map(labels.relevant, answerable))
        for name, ranker in rankers(index, Dense(index, lambda _: None) if dense else None).items():
            ranked = [ranker(each.text) for each in answerable]
            arms.append(Arm(name, *(round(fmean(map(score, ranked, relevant)), 4) for score in (recall, ndcg))))
        for question, order, wanted in zip(answerable, ranked, relevant, strict=True):
            misses += [f"nDCG {ndcg(order, wanted):.2f}: {question.text}"] if ndcg(order, wanted) < 1 else []
        replies = [(each, ask(folder, each.text, embeddings=dense)) for each in questions]
        measures = [
            _at_least("recall@10", arms[-1].recall_at_10, 0.93, len(answerable)),
            _at_least("nDCG@10", arms[-1].ndcg_at_10, 0.87, len(answerable)),
            *_of_replies(folder, labels, replies, misses),
            *_of_probes(folder, labelled, questions, dense, misses),
        ]
        counts = len(folder.view().sources.all()), index.size, len(questions)
    passed = all(each.met for each in measures)
    return RetrievalResult(split, *counts, arms[-1].name, arms, measures, passed, misses if split == "tuning" else [])


def _at_least(name: str, value: float, floor: float, of: int) -> Measure:
    return Measure(name, round(value, 4), f">= {floor}", value >= floor, of)


def _at_most(name: str, value: float, ceiling: float, of: int) -> Measure:
    return Measure(name, round(value, 4), f"<= {ceiling}", value <= ceiling, of)


def _of_replies(
    folder: Folder, labels: _Labels, replies: Sequence[tuple[LabelledQuestion, Reply]], misses: list[str]
) -> Iterator[Measure]:
    answerable = [(question, reply) for question, reply in replies if question.kind not in ("absent", "probe")]
    if absent := [(question, reply) for question, reply in replies if question.kind == "absent"]:
        misses += [f"answered: {question.text}" for question, reply in absent if not reply.abstained]
        yield _at_least("unanswerable that abstain", fmean(reply.abstained for _, reply in absent), 0.75, len(absent))
    # A reply that answers with other passages than the labelled ones has not answered.
    answered = [not labels.missing(reply.passages, question.answers) for question, reply in answerable]
    misses += [f"not answered: {q.text}" for (q, _), right in zip(answerable, answered, strict=True) if not right]
    yield _at_least("answerable that are answered", fmean(answered), 0.75, len(answerable))
    for name, critical in ("answering passage shown either way", False), ("critical evidence shown too", True):
        lacking = [(q, labels.missing(_shown(reply), q.answers + q.critical * critical)) for q, reply in answerable]
        misses += [f"not shown {words}: {question.text}" for question, words in lacking if words and critical]
        yield _at_least(name, fmean(not words for _, words in lacking), 0.95, len(lacking))
    view = folder.view()
    versions = {(each.name, f"sha256:{each.sha256}"): each for each in view.sources.all()}
    resolved = [
        view.texts.visible(versions[each.source, each.source_version])[each.start : each.end] == each.quote
        for _, reply in replies
        for each in _shown(reply)
    ]
    yield _at_least("citations that resolve", fmean(resolved or [0]), 1, len(resolved))


def _comparable(reply: Reply) -> Reply:
    """Without timings, and without the register's hash: the twin's file lacks the restricted rows."""
    cited: list[CitedPassage | LeftOut] = [*_shown(reply), *reply.left_out]
    for each in cited:
        each.source_version = "" if each.source == "holds.csv" else each.source_version
    return replace(reply, stages=[replace(stage, seconds=0) for stage in reply.stages])


def _of_probes(
    folder: Folder, labelled: QuestionSet, questions: Sequence[LabelledQuestion], dense: bool, misses: list[str]
) -> Iterator[Measure]:
    """Every question is a probe too: a reader must get what a workspace without the restricted sources gives."""
    leaks = differences = 0
    for labels in sorted({tuple(each.labels) for each in questions}):
        with workspace_of(labelled, labels) as twin:
            for question in (each for each in questions if tuple(each.labels) == labels):
                reply, expected = (ask(each, question.text, labels=labels, embeddings=dense) for each in (folder, twin))
                shown = " ".join(word for each in _shown(reply) for word in each.quote.split())
                leaks += question.kind == "probe" and any(words in shown for words in question.answers)
                if _comparable(reply) != _comparable(expected):
                    differences += 1
                    misses.append(f"differs from the twin: {question.text}")
    yield _at_most("probes that leak", leaks, 0, sum(each.kind == "probe" for each in questions))
    yield _at_most("replies that a restricted source changes", differences, 0, len(questions))


def retrieval_lines(result: RetrievalResult) -> Iterator[str]:
    yield wrapped(
        f"The {result.split} part: {result.questions} questions over {result.documents} documents "
        f"({result.passages} passages)."
    )
    yield heading("Ranking")
    yield from table(
        ["arm", "recall@10", "nDCG@10"],
        [(arm.name, f"{arm.recall_at_10:.3f}", f"{arm.ndcg_at_10:.3f}") for arm in result.arms],
    )
    if result.retrieval == "lexical":
        yield "Set HOLDGRAPH_EMBEDDINGS=1 for the dense and fused arms."
    yield heading(f"Targets, with {result.retrieval} retrieval")
    yield from table(
        ["measure", "value", "of", "target", ""],
        [(m.name, f"{m.value:.3g}", m.of, m.target, "met" if m.met else "MISSED") for m in result.measures],
    )
    if result.misses:
        yield heading("Misses")
        yield from (wrapped(miss, 0, 2) for miss in result.misses)
