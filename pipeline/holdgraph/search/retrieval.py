"""Finds the passages for each part of a question, and decides whether any of them is evidence."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, NamedTuple

from holdgraph.search.focus import subject_words
from holdgraph.search.index import Index, Passage
from holdgraph.search.lexical import Hit, Lexical, coverage, standing
from holdgraph.search.question import ParsedQuestion, Subquestion
from holdgraph.search.support import Signs, is_evidence, is_of_another_kind, is_on_topic, signs_of

if TYPE_CHECKING:
    from holdgraph.search.dense import Dense

_MOST_WEIGHED = 3
_MOST_NEAREST = 6
_NEAR = 0.5  # of the best score
_WHOLLY = 0.8
_STATES_IT = 0.15
_DENSE_CANDIDATES = 50
_DENSE_WEIGHT = 1.0


class Searched(NamedTuple):
    part: Subquestion
    hits: list[Hit]  # the best first
    evidence: list[Hit]  # those that answer it
    lexical: Lexical

    @property
    def fitting(self) -> Iterator[Hit]:
        """Those that could be evidence."""
        on_topic = (hit for hit in self.hits if hit.fits and is_on_topic(hit))
        return (hit for hit in on_topic if not is_of_another_kind(hit, self.part))

    @property
    def is_in_doubt(self) -> bool:
        """It has no answer, or one that lacks a word of the question."""
        return not self.evidence or bool(self.evidence[0].lacks)

    @property
    def nearest(self) -> list[Hit]:
        """What is worth showing where the answer is in doubt."""
        on_topic = list(islice(filter(is_on_topic, self.hits), _MOST_NEAREST))
        return [hit for hit in on_topic if hit.score >= _NEAR * on_topic[0].score]


def weighed(searched: Searched) -> list[tuple[Hit, Signs]]:
    """The best hits that could be evidence: none, if no source names the kind of record that is asked about."""
    if searched.lexical.is_nowhere(subject_words(searched.part.text)):
        return []
    hits = list(islice((hit for hit in searched.fitting if coverage(hit.met)), _MOST_WEIGHED))
    return list(zip(hits, signs_of(hits, searched.part, searched.lexical), strict=True))


def _as_stating(hit: Hit, part: Subquestion) -> Hit:
    """The row that states a named record or hold comes before a mention. How long it is kept is in its status."""
    return hit._replace(score=hit.score + _STATES_IT, fits=hit.fits or part.asks in (["period"], ["date"]))


def _search(index: Index, question: ParsedQuestion, part: Subquestion, dense: "Dense | None") -> Searched:
    lexical = Lexical(index, part)
    stated = [each.passage for term in part.terms for each in question.subjects.get(term.phrase, ())[:20]]
    if dense is None:
        hits = lexical.hits(stated)
    else:
        similar = dense.similarities(part.text if part is question.parts[0] else question.text)
        hits = [
            hit._replace(
                score=hit.score + _DENSE_WEIGHT * similar.of(hit.passage.id) * standing(hit.passage, part),
                similarity=similar.of(hit.passage.id),
            )
            for hit in lexical.hits([*stated, *similar.best(_DENSE_CANDIDATES)])
        ]
    hits = [_as_stating(hit, part) if hit.passage.id in stated else hit for hit in hits]
    hits.sort(key=lambda hit: (-hit.score, hit.passage.id))
    searched = Searched(part, hits, [], lexical)
    return searched._replace(evidence=[hit for hit, signs in weighed(searched) if is_evidence(hit, signs)])


def search(index: Index, question: ParsedQuestion, dense: "Dense | None" = None) -> list[Searched]:
    found = []
    for part in question.parts:
        whole = _search(index, question, part, dense)
        met = any(coverage(hit.met) >= _WHOLLY for hit in whole.evidence)
        sides = [] if met else [_search(index, question, side, dense) for side in part.sides]
        found += sides if any(side.evidence for side in sides) else [whole]
    return found


def in_turn(lists: Sequence[Sequence[Hit]]) -> list[Passage]:
    """Each part's best, then each part's second best, and so on."""
    return list({hit.passage.id: hit.passage for row in zip_longest(*lists) for hit in row if hit}.values())
