"""Weighs whether a passage answers a part of a question, or is only about the same matter.

The weights are a logistic regression's. corpus/questions/calibrate.py fits and cross-validates them.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from holdgraph.search.focus import counted_word, focus_words, subject_words
from holdgraph.search.lexical import Hit, Lexical, Met, coverage
from holdgraph.search.question import Subquestion
from holdgraph.search.wording import marks

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_LONG_WORD = 10
_SAME_KIND = 0.65  # the share of a term that a synonym in a heading has, and a broader category has not
_QUANTITY = r"\b(?!(?:19|20)\d\d\b)\d+\b"
_RARE_KINDS = frozenset({"period", "money", "size"})  # a date or a number is in most passages


class Signs(NamedTuple):
    """Each from 0 to 1."""

    together: float  # the share of the question in one sentence that has the kind of answer asked for
    stated: float  # the same again, if that kind is one that few sentences have
    lacks_focus: float  # the thing asked for is missing
    lacks_subject: float  # that sentence is about another kind of record, or only a broader one
    lacks_number: float  # another year, room or item
    lacks_qualifier: float  # "dog licences" were asked about, and these are other licences
    lacks_specific: float  # the length of the longest missing word: short words are the ones that get paraphrased
    loosely_worded: float  # "what became of": a general word stands for whatever the passage says
    similarity: float  # with embeddings


class Scale(NamedTuple):
    weights: Signs
    enough: float


LEXICAL = Scale(
    Signs(
        together=3.03,
        stated=1.76,
        lacks_focus=-1.19,
        lacks_subject=-0.69,
        lacks_number=-1.27,
        lacks_qualifier=-1.37,
        lacks_specific=-1.44,
        loosely_worded=0.65,
        similarity=0.0,
    ),
    enough=0.55,
)
FUSED = Scale(
    Signs(
        together=2.78,
        stated=1.8,
        lacks_focus=-1.17,
        lacks_subject=-0.71,
        lacks_number=-1.49,
        lacks_qualifier=-1.2,
        lacks_specific=-1.34,
        loosely_worded=0.7,
        similarity=2.55,
    ),
    enough=1.84,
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


def signs_of(hits: Sequence[Hit], part: Subquestion, lexical: Lexical) -> Iterator[Signs]:
    focus = focus_words(part.text)
    for hit in hits:
        sentences = _telling_sentences(hit, part)
        sentence = max(lexical.in_sentences(hit.passage, sentences), key=coverage)
        together, needed = coverage(sentence), _needed(hit.met)
        yield Signs(
            together=together,
            stated=0.0 if _RARE_KINDS.isdisjoint(part.asks) else together,
            lacks_focus=1.0 if _uncounted(hit, part) else _most_lacking(_among(focus, hit.met)),
            lacks_subject=float(_lacks_subject(sentence, part)),
            lacks_number=_most_lacking([each for each in hit.met if each.term.phrase.isdigit()]),
            lacks_qualifier=_most_lacking([one for one, other in pairwise(hit.met) if _qualifies(one, other)]),
            lacks_specific=max(
                ((1 - each.share) * min(len(each.term.phrase) / _LONG_WORD, 1) for each in needed), default=0.0
            ),
            loosely_worded=_most_lacking(
                [each for each in hit.met if each.term.light and not _follows_how(each, part)]
            ),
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
    return [each for each in sentences if not part.asks or set(part.asks) <= set(marks(each))] or sentences


def _qualifies(one: Met, other: Met) -> bool:
    first, second = one.term, other.term
    return first.run == second.run and not (first.light or first.name or second.light or first.phrase.endswith("ed"))


def _uncounted(hit: Hit, part: Subquestion) -> bool:
    """The question "how many wells" is answered by "14 wells" or "wells: 14", not by just any number."""
    counted = counted_word(part.text) if "number" in part.asks and hit.passage.prose else None
    terms = [each.term for each in hit.met if counted in each.term.phrase.split() and not each.term.light]
    if not terms:
        return False
    roots = "|".join(phrase[: max(4, len(phrase) - 2)] for phrase in terms[0].phrases)
    beside = rf"{_QUANTITY} (?:\w+ ){{0,2}}(?:{roots})|\b(?:{roots})\w* (?:\w+ )?{_QUANTITY}"
    return not re.search(beside, hit.passage.body)
