"""Weighs whether a passage answers a part of a question, or is only about the same matter.

The weights are a logistic regression's. corpus/questions/calibrate.py fits and cross-validates them.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from holdgraph.search.focus import focus_words, is_about_retention, kind_word, subject_words
from holdgraph.search.lexical import Hit, Lexical, Met, coverage
from holdgraph.search.particulars import lacks_particular
from holdgraph.search.question import Subquestion
from holdgraph.search.wording import marks

# A sentence that opens with a pronoun is read with the one before it.
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?!\s|(?:It|Its|They|Their|These)\b)|\n\s*\n|\n(?=\s*[-*•] )")
_LONG_WORD = 10
_SAME_KIND = 0.65  # the share of a term that a synonym in a heading has, and a broader category has not
_ENOUGH_TERMS = 5
_BESIDE_THE_POINT = 0.5  # of the question: what it costs a sentence to lack the particular that is asked for


class Signs(NamedTuple):
    """Each from 0 to 1."""

    together: float  # the share of the question in one sentence that has the kind of answer asked for
    amount: float  # how many terms that sentence has: five can hardly meet by chance, and one can
    lacks_particular: float  # it gives no period, day, place, count or person, where one is asked for
    lacks_focus: float  # the thing asked for is missing
    lacks_subject: float  # that sentence is about another kind of record, or only a broader one
    lacks_number: float  # another year, room or item
    lacks_qualifier: float  # "dog licences" were asked about, and these are other licences
    lacks_specific: float  # the length of the longest missing word: short words are the ones that get paraphrased
    loosely_worded: float  # "what became of": a general word stands for whatever the passage says
    generally_worded: float  # the sentence has the question's general words too
    of_retention: float  # the question is about keeping or destroying, which sources put in many ways
    runner_up: float  # another passage ranks higher
    similarity: float  # with embeddings


class Scale(NamedTuple):
    weights: Signs
    enough: float


LEXICAL = Scale(
    Signs(
        together=2.39,
        amount=2.54,
        lacks_particular=-3.97,
        lacks_focus=-1.2,
        lacks_subject=-0.88,
        lacks_number=-1.12,
        lacks_qualifier=-1.43,
        lacks_specific=-1.79,
        loosely_worded=0.64,
        generally_worded=1.83,
        of_retention=1.09,
        runner_up=-0.38,
        similarity=0.0,
    ),
    enough=0.88,
)
FUSED = Scale(
    Signs(
        together=2.66,
        amount=1.7,
        lacks_particular=-3.83,
        lacks_focus=-1.17,
        lacks_subject=-1.1,
        lacks_number=-1.43,
        lacks_qualifier=-0.95,
        lacks_specific=-1.62,
        loosely_worded=0.79,
        generally_worded=1.56,
        of_retention=1.19,
        runner_up=-0.69,
        similarity=3.08,
    ),
    enough=2.51,
)


def is_evidence(hit: Hit, signs: Signs) -> bool:
    weights, enough = LEXICAL if hit.similarity is None else FUSED
    return sum(weight * sign for weight, sign in zip(weights, signs, strict=True)) >= enough


def is_on_topic(hit: Hit) -> bool:
    """Most passages here speak of keeping or destroying something, so that alone is no match. Nor is a bare number."""
    topic = [each for each in hit.met if not each.term.light and not each.term.of_status]
    topic = [each for each in topic if not each.term.phrase.isdigit()] or topic
    return any(each.share for each in topic) if topic else coverage(hit.met) > 0


def is_of_another_kind(hit: Hit, part: Subquestion) -> bool:
    """A period for some other kind of record is never the answer, however much else agrees."""
    return "period" in part.asks and _lacks_subject(hit.met, part)


def _lacks_subject(terms: Sequence[Met], part: Subquestion) -> bool:
    return any(each.share < _SAME_KIND and not each.term.of_status for each in _among(subject_words(part.text), terms))


class _Sentence(NamedTuple):
    met: list[Met]
    lacks_particular: bool

    @property
    def worth(self) -> float:
        return coverage(self.met) - _BESIDE_THE_POINT * self.lacks_particular


def _sentences(hit: Hit, part: Subquestion, lexical: Lexical) -> Iterator[_Sentence]:
    """A row's cells are all particulars, whatever their form."""
    texts, is_prose = _telling_sentences(hit, part), hit.passage.prose and not hit.passage.columns
    for text, met in zip(texts, lexical.in_sentences(hit.passage, texts), strict=True):
        yield _Sentence(met, is_prose and lacks_particular(text, part))


def signs_of(hits: Sequence[Hit], part: Subquestion, lexical: Lexical) -> Iterator[Signs]:
    focus, kind = focus_words(part.text), kind_word(part.text)
    for rank, hit in enumerate(hits):
        best = max(_sentences(hit, part, lexical), key=lambda each: each.worth)
        sentence, needed = best.met, _needed(hit.met)
        yield Signs(
            together=coverage(sentence),
            amount=min(sum(each.share for each in sentence if not each.term.light) / _ENOUGH_TERMS, 1),
            lacks_particular=float(best.lacks_particular),
            lacks_focus=_most_lacking(_among(focus, hit.met)),
            lacks_subject=float(_lacks_subject(sentence, part)),
            lacks_number=_most_lacking([each for each in hit.met if each.term.phrase.isdigit()]),
            lacks_qualifier=_most_lacking(
                [one for one, other in pairwise(hit.met) if _qualifies(one, other) and one.term.phrase != kind]
            ),
            lacks_specific=max(
                ((1 - each.share) * min(len(each.term.phrase) / _LONG_WORD, 1) for each in needed), default=0.0
            ),
            loosely_worded=_most_lacking(
                [each for each in hit.met if each.term.light and not _follows_how(each, part)]
            ),
            generally_worded=min(sum(each.share >= _SAME_KIND for each in sentence if each.term.light) / 2, 1),
            of_retention=float(is_about_retention(part.text)),
            runner_up=float(rank > 0),
            similarity=hit.similarity or 0.0,
        )


def _needed(terms: Sequence[Met]) -> list[Met]:
    return [each for each in terms if not each.term.light and not each.term.name]


def _among(words: frozenset[str], terms: Sequence[Met]) -> list[Met]:
    return [each for each in _needed(terms) if not words.isdisjoint(each.term.phrase.split())]


def _follows_how(met: Met, part: Subquestion) -> bool:
    return f"how {met.term.phrase}" in part.text.lower()


def _most_lacking(terms: Sequence[Met]) -> float:
    return max((1 - each.share for each in terms), default=0.0)


def _telling_sentences(hit: Hit, part: Subquestion) -> list[str]:
    """Those with the kind of answer that is asked for. A row is read whole."""
    passage = hit.passage
    sentences = _SENTENCE_END.split(passage.quote) if passage.prose and not passage.columns else [passage.quote]
    sentences = [each for each in sentences if not each.startswith("#") or "\n" in each] or sentences
    return [each for each in sentences if not part.asks or set(part.asks) <= set(marks(each))] or sentences


def _qualifies(one: Met, other: Met) -> bool:
    first, second = one.term, other.term
    return first.run == second.run and not (first.light or first.name or second.light or first.phrase.endswith("ed"))
