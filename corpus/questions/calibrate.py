"""Fits the weights in holdgraph/search/support.py on the tuning part, and cross-validates them over its cases.

Each question is asked among all tuning documents and the background, among its own case's few documents, and among
those of another case, where it has no answer.

The lists of general synonyms grew with these questions, so they know more of their paraphrases than of anyone else's.
The threshold is therefore set on the answerable questions as they fare without those lists, which is about how unseen
questions fare with them.
Usage: python corpus/questions/calibrate.py [--embeddings]    (needs numpy)
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import numpy

from holdgraph.evaluation.retrieval_corpus import Case, QuestionSet, load_questions, workspace_of
from holdgraph.search.dense import Dense
from holdgraph.search.index import Index, open_index
from holdgraph.search.question import read_question
from holdgraph.search.retrieval import search, weighed
from holdgraph.search.support import Signs
from holdgraph.search.synonyms import Synonyms

RIDGE = 1.0
ROUNDS = 10
ALL = "all documents"
UNLISTED = "all documents, without general synonyms"
TRADE_WORDS = {"keep", "destroy", "hold", "release", "active"}  # any writer's questions have these or their synonyms


class Asked(NamedTuple):
    case: str
    text: str
    where: str
    answerable: bool
    signs: list[Signs]  # of each passage that could be evidence


class Unlisted(Index):
    def synonyms(self, phrase: str) -> list[Synonyms]:
        return [
            each
            for each in super().synonyms(phrase)
            if each.relation != "near" and (each.relation != "synonym" or TRADE_WORDS & {phrase, *each.others})
        ]


def ask_in(workspace: QuestionSet, asking: dict[str, list[Case]], embeddings: bool) -> Iterator[Asked]:
    with (
        workspace_of(workspace) as folder,
        closing(open_index(folder, None, print)) as index,
        closing(Unlisted(index.path, folder)) as unlisted,
    ):
        dense = Dense(index, print) if embeddings else None
        for where, case in ((where, case) for where, cases in asking.items() for case in cases):
            for question in (each for each in case.question if each.kind != "probe"):
                parts = search(index, read_question(question.text, unlisted if where == UNLISTED else index), dense)
                signs = [signs for part in parts for _, signs in weighed(part)]
                answerable = question.kind != "absent" and case in workspace.every_case
                yield Asked(case.name, question.text, where, answerable, signs)


def support(asked: Asked, weights: Any) -> float:
    return float((numpy.array(asked.signs) @ weights).max()) if asked.signs else -numpy.inf


def fit(questions: list[Asked]) -> tuple[Any, float]:
    """Logistic regression by Newton's method on each question's best passage; then the threshold."""
    scored = [each for each in questions if each.signs and each.where != UNLISTED]
    truth = numpy.array([each.answerable for each in scored])
    weights, ridge = numpy.zeros(len(Signs._fields) + 1), numpy.diag([RIDGE] * len(Signs._fields) + [0])
    for _ in range(ROUNDS):
        best = numpy.array([(*max(each.signs, key=weights[:-1].dot), 1) for each in scored])
        chance = 1 / (1 + numpy.exp(-best @ weights))
        curvature = (best.T * (chance * (1 - chance))) @ best + ridge
        weights += numpy.linalg.solve(curvature, best.T @ (truth - chance) - ridge @ weights)
    weights = weights[:-1].round(2)
    as_unseen = [each for each in questions if each.where == (UNLISTED if each.answerable else ALL)]
    return weights, threshold(as_unseen, weights)


def threshold(questions: list[Asked], weights: Any) -> float:
    """Both targets are 75%, so the margin is widest where as many of one kind are right as of the other."""
    supports = numpy.array([support(each, weights) for each in questions])
    answerable = numpy.array([each.answerable for each in questions])
    return max(
        sorted(supports[numpy.isfinite(supports)]),
        key=lambda enough: min((supports[answerable] >= enough).mean(), (supports[~answerable] < enough).mean()),
    )


def left_out_in_turn(questions: list[Asked]) -> Iterator[tuple[Asked, bool]]:
    """Whether each question abstains under the weights and the threshold that the other cases give."""
    for case in dict.fromkeys(each.case for each in questions):
        weights, enough = fit([each for each in questions if each.case != case])
        yield from ((each, support(each, weights) < enough) for each in questions if each.case == case)


def gather(embeddings: bool) -> list[Asked]:
    labelled = load_questions(Path(__file__).parent)
    cases = labelled.cases["tuning"]
    questions = list(
        ask_in(QuestionSet({"tuning": cases}, labelled.background), {ALL: cases, UNLISTED: cases}, embeddings)
    )
    matters = [case for case in cases if case.documents]
    for case, other in zip(matters, [*matters[1:], matters[0]], strict=True):
        asking = {"its own case": [case], "another case": [other]}
        questions += ask_in(QuestionSet({"tuning": [case]}, []), asking, embeddings)
    return questions


def report(questions: list[Asked]) -> None:
    weights, enough = fit(questions)
    print(f"Scale({Signs(*weights.tolist())}, enough={enough:.2f})")
    outcomes: dict[tuple[str, bool], list[bool]] = defaultdict(list)
    for asked, abstains in left_out_in_turn(questions):
        outcomes[asked.where, asked.answerable].append(abstains)
    for (where, answerable), own in sorted(outcomes.items()):
        kind = "answerable" if answerable else "unanswerable"
        print(f"{where}: {sum(own)} of {len(own)} {kind} questions abstain ({sum(own) / len(own):.1%})")


if __name__ == "__main__":
    report(gather("--embeddings" in sys.argv))
