"""Ranks passages for one part of a question: FTS5 finds candidates, and the terms that each has order them.

BM25 alone counts a word and its synonyms several times over, and cannot tell how much of a question was met.
"""

import math
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import NamedTuple

from holdgraph.search.focus import asks_when_to_destroy
from holdgraph.search.index import Index, Passage
from holdgraph.search.question import Subquestion, Term
from holdgraph.search.wording import is_kept_apart, plain

CANDIDATES = 150
_MOST_SCORED = 12_000  # passages that BM25 is worked out for, if the rarest terms allow

# How much of a term a passage has, by the form and the place in which it has it.
_SYNONYM, _RELATED = 0.85, 0.6
_PLACES = {"body": 1.0, "context": 0.8, "about": 0.5}
_NEARBY = 0.4
_LIGHT = 0.3
_ROOT, _MOST_KIN = 5, 4  # the least that words of one root share, in letters; how many such words are searched for
_BM25, _ADJACENT, _ASKED_FOR, _NEGATION, _LACKS_NAME = 0.15, 0.1, 0.15, 0.15, 0.6
_NOT_CURRENT, _RECORD = 0.75, 0.9


class Met(NamedTuple):
    term: Term
    weight: float
    share: float  # how much of the term a passage has


class Hit(NamedTuple):
    passage: Passage
    score: float
    met: Sequence[Met]
    fits: bool  # it has every name, and the kind of thing that is asked for
    similarity: float | None = None

    @property
    def lacks(self) -> list[str]:
        return [each.term.written for each in self.met if not each.share and not each.term.light]


def coverage(terms: Sequence[Met]) -> float:
    """Names say which matter is meant; the other terms say what is asked about it, so they are what is counted."""
    needed = [each for each in terms if not each.term.light]
    return _share([each for each in needed if not each.term.name] or needed or terms)


def any_of(phrases: Iterable[str]) -> str:
    """Plain phrases hold only letters, digits and spaces, so quoting makes them data."""
    return "(" + " OR ".join(f'"{phrase}"' for phrase in phrases) + ")"


def _all_of(words: Iterable[str]) -> str:
    return "(" + " AND ".join(f'"{word}"' for word in words) + ")"


def expression(term: Term) -> str:
    anywhere = f"({any_of(term.phrases)} OR {_all_of(term.words)})" if term.words else any_of(term.phrases)
    return f"(- marks : {anywhere})"


def standing(passage: Passage, part: Subquestion) -> float:
    """A notice or a rule says more than one of the many records that it concerns."""
    current = passage.state == "current" or part.about_the_past
    return (1.0 if current else _NOT_CURRENT) * (_RECORD if "record" in passage.marks else 1.0)


class Lexical:
    def __init__(self, index: Index, part: Subquestion) -> None:
        self._index, self._part, self._size = index, part, index.size
        # "6 years" in a table answers "When may it be destroyed?".
        self._period_says_when = asks_when_to_destroy(part.text)
        self._terms: list[Term] = []
        self._counts: list[int] = []
        self._expressions: list[str] = []
        for whole in map(self._as_found, part.terms):
            term = replace(whole, near=())
            count = index.count(expression(term))
            if not count and (spelt := self._respelt(term)):
                term, count = spelt, index.count(expression(spelt))
            # Looser forms of a word that is common already would only slow the search.
            if count < CANDIDATES and ((kin := self._kin(term)) or whole.near):
                alike = [] if "period" in part.asks else [each for each in kin if each[0] == term.phrase[0]]
                term = replace(term, synonyms=(*term.synonyms, *alike), related=(*term.related, *kin), near=whole.near)
                count = index.count(expression(term))
            self._terms.append(replace(term, near=whole.near))
            self._expressions.append(expression(term))
            self._counts.append(count)
        self._weights = list(map(self._weight, self._terms, self._counts))
        self._bm25 = self._candidates()

    def _as_found(self, term: Term) -> Term:
        """Without the synonyms that no passage has, which would only slow each query."""
        synonyms, related, near = (
            tuple(filter(self._index.has, each)) for each in (term.synonyms, term.related, term.near)
        )
        return replace(term, synonyms=synonyms, related=related, near=near)

    def _kin(self, term: Term) -> list[str]:
        """Words of one root that stemming leaves apart: mouldy and mould, unsigned and signed."""
        word = term.phrase
        if term.name or term.light or len(word) < _ROOT or not word.isalpha() or is_kept_apart(word):
            return []
        stems = self._index.stems(word[: max(_ROOT, len(word) - 4)])
        kin = [stem for stem in stems if word.startswith(stem[:-2]) and not is_kept_apart(stem)][:_MOST_KIN]
        return [*kin, word[2:]] if word.startswith(("un", "re")) and word.endswith("ed") and word[6:] else kin

    def _respelt(self, term: Term) -> Term | None:
        """One slip of the keyboard. A name that is nearly right is another name."""
        if term.name or term.light or len(term.phrase) < 7 or not term.phrase.isalpha() or is_kept_apart(term.phrase):
            return None
        from rapidfuzz.distance import OSA

        word = term.phrase
        near = [
            stem
            for stem in self._index.stems(word[:2])
            if len(stem) >= max(6, len(word) - 3)
            and any(OSA.distance(stem, word[:end]) <= 1 for end in range(len(stem), len(stem) + 2))
        ]
        return replace(term, synonyms=(*term.synonyms, *near[:3])) if near else None

    def _weight(self, term: Term, count: int) -> float:
        # The floor keeps the terms of a small workspace, where each is in most passages, from weighing nothing.
        rarity = 1 + math.log((self._size + 1) / (count + 1))
        return rarity * (_LIGHT if term.light else 1)

    def _candidates(self) -> dict[int, float]:
        present = [each for each in zip(self._counts, self._terms, self._expressions, strict=True) if each[0]]
        present.sort(key=lambda each: (each[1].light, each[0]))
        if not present:
            return {}
        every = [query for _, _, query in present]
        total, rare = 0, 0
        while rare < len(present) and (total := total + present[rare][0]) <= _MOST_SCORED:
            rare += 1
        if rare == len(present):
            return self._best(" OR ".join(every))
        # Common terms only rank. If all are common, a passage must have the two rarest, or failing that the rarest.
        for needed in [" OR ".join(every[:rare])] if rare else [" AND ".join(every[:2]), every[0]]:
            if found := self._best(f"({needed}) AND ({' OR '.join(every)})"):
                return found
        return {}

    def _best(self, query: str) -> dict[int, float]:
        """An inventory's many like rows must not crowd out every document."""
        found = self._index.best(query, CANDIDATES)
        if self._index.count_records(found) > CANDIDATES // 2:
            found |= self._index.best(f'({query}) NOT (marks : "record")', CANDIDATES // 2)
        return found

    def is_nowhere(self, words: frozenset[str]) -> bool:
        """Whether no passage has the first term among these words, in any form."""
        terms = zip(self._terms, self._counts, strict=True)
        counts = (count for term, count in terms if not term.light and not words.isdisjoint(term.phrase.split()))
        return next(counts, None) == 0

    def hits(self, further: Iterable[int] = ()) -> list[Hit]:
        """The candidates and any further passages, the best first."""
        return self.judged(self._index.passages([*self._bm25, *further]))

    def judged(self, passages: Sequence[Passage]) -> list[Hit]:
        with _searchable((each.id, each.body, each.context, each.about) for each in passages) as db:
            had = [_shares(db, term) for term in self._terms]
            for term, count, shares in zip(self._terms, self._counts, had, strict=True):
                if term.name and count:
                    shares.update({each.id: _NEARBY for each in _with_short_name(term, passages, shares)})
                if not term.name:
                    shares.update({each.id: _NEARBY for each in _beside(passages, shares)})
            pairs = zip(self._terms, self._terms[1:], strict=False)
            adjacent = [
                _matching(db, f'NEAR("{one.phrase}" "{other.phrase}", 1)')
                for one, other in pairs
                if one.run == other.run
            ]
        best = max(self._bm25.values(), default=0) or 1
        hits = [self._hit(passage, had, adjacent, self._bm25.get(passage.id, 0) / best) for passage in passages]
        return sorted(hits, key=lambda hit: (-hit.score, hit.passage.id))

    def in_sentences(self, passage: Passage, sentences: Sequence[str]) -> list[list[Met]]:
        """What each has of the terms, when it is read alone under the passage's title and heading."""
        with _searchable((at, plain(each), passage.context, passage.about) for at, each in enumerate(sentences)) as db:
            had = [_shares(db, term) for term in self._terms]
        return [self._met(had, at) for at in range(len(sentences))]

    def _met(self, had: list[dict[int, float]], rowid: int) -> list[Met]:
        terms = zip(self._terms, self._weights, had, strict=True)
        return [Met(term, weight, shares.get(rowid, 0.0)) for term, weight, shares in terms]

    def _hit(self, passage: Passage, had: list[dict[int, float]], adjacent: list[set[int]], bm25: float) -> Hit:
        part, marks, terms = self._part, passage.marks.split(), self._met(had, passage.id)
        named = all(share for term, _, share in terms if term.name and not term.light)
        if self._period_says_when and passage.columns and "period" in marks:
            marks.append("date")
        asked_for = all(mark in marks for mark in part.asks)
        score = _share(terms) + _BM25 * bm25
        score += _ADJACENT * sum(passage.id in each for each in adjacent) / max(len(adjacent), 1)
        score += _ASKED_FOR * (asked_for and bool(part.asks)) + _NEGATION * (
            part.negated and not {"exception", "denial"}.isdisjoint(marks)
        )
        score *= standing(passage, part) * (1 if named else _LACKS_NAME)
        return Hit(passage, score, terms, named and asked_for)


@contextmanager
def _searchable(rows: Iterable[tuple[int, str, str, str]]) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(
            """CREATE VIRTUAL TABLE few USING fts5(
               body, context, about, content = '', columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2')"""
        )
        db.executemany("INSERT INTO few (rowid, body, context, about) VALUES (?, ?, ?, ?)", rows)
        yield db


def _share(terms: Sequence[Met]) -> float:
    return sum(weight * share for _, weight, share in terms) / sum(weight for _, weight, _ in terms)


def _with_short_name(term: Term, passages: Sequence[Passage], shares: dict[int, float]) -> Iterator[Passage]:
    """Those that say "the Mill papers" for Mill Lane, which Mill Road does not."""
    if term.words:
        alone = re.compile(rf"\b{re.escape(term.written.split()[0])}\b(?!\s?[A-Z])")
        yield from (each for each in passages if each.id not in shares and alone.search(each.quote))


def _beside(passages: Sequence[Passage], shares: dict[int, float]) -> list[Passage]:
    """Those that lack a term which the passage before or after them has."""
    having = {(each.document, each.id) for each in passages if each.prose and each.id in shares}
    return [
        each
        for each in passages
        if each.id not in shares and not having.isdisjoint({(each.document, each.id + step) for step in (-2, -1, 1, 2)})
    ]


def _matching(db: sqlite3.Connection, query: str) -> set[int]:
    return {rowid for (rowid,) in db.execute("SELECT rowid FROM few WHERE few MATCH ?", (query,))}


def _shares(db: sqlite3.Connection, term: Term) -> dict[int, float]:
    """How much of the term each passage has."""
    forms = [(any_of([term.phrase, *term.same]), 1.0)]
    forms += [(_all_of(term.words), _SYNONYM)] if term.words else []
    others = (term.synonyms, _SYNONYM), (term.related + term.near, _RELATED)
    forms += [(any_of(each), share) for each, share in others if each]
    shares: dict[int, float] = {}
    for query, of_form in forms:
        for place, of_place in _PLACES.items():
            for rowid in _matching(db, f"{place} : {query}"):
                shares[rowid] = max(shares.get(rowid, 0), of_form * of_place)
    return shares
