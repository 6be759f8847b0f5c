"""The keys on which the shapes join records to clauses: a category, a project and an office, each possibly any."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from holdgraph.domain.holds.hold_set import WORKSPACE, Holds
from holdgraph.language.scope import Matcher, Vocabulary
from holdgraph.model.dates import AsOf
from holdgraph.model.digest import digest
from holdgraph.model.scope import Clause, Match, Names
from holdgraph.runtime.caches import BoundedCache

ANY = ""
# The registry in which reviews' holds are offered to other records, for a warning only.
ELSEWHERE = "elsewhere"

Terms = tuple[str, str, str]


class KeyAnswers(NamedTuple):
    """The keys that one row answers to."""

    certainly: tuple[str, ...] = ()
    possibly: tuple[str, ...] = ()  # and not certainly
    within: tuple[str, ...] = ()


def clause_terms(clause: Clause) -> Iterator[Terms]:
    dimensions = clause.categories, clause.projects, clause.offices
    categories, projects, offices = (sorted({term.key for term in each}) or [ANY] for each in dimensions)
    return product(categories, projects, offices)


@lru_cache(65_536)
def key_name(registry: str, terms: Terms) -> str:
    return digest(registry, terms)


class Keys:
    """Only keys that some clause of the registry uses are worth stating of a record."""

    def __init__(
        self, registry: str, clauses: Iterable[Clause], vocabulary: Vocabulary, on_file: Vocabulary | None = None
    ) -> None:
        """`on_file` lacks the aliases that have gone: they still bring a record under a hold, and take none out."""
        clauses = list(clauses)
        self.matcher = Matcher(clauses, vocabulary)
        exceptions = {terms for clause in clauses for out in clause.exceptions for terms in clause_terms(out)}
        self._on_file = Matcher(clauses, on_file) if on_file and exceptions else None
        self._by_project: dict[str, dict[str, list[tuple[str, str, bool]]]] = defaultdict(dict)
        for terms in sorted(exceptions.union(*map(clause_terms, clauses))):
            filed = self._by_project[terms[1]].setdefault(terms[0], [])
            filed.append((terms[2], key_name(registry, terms), terms in exceptions))
        self._answers: BoundedCache[tuple[Match, Match, Match], KeyAnswers] = BoundedCache()

    @property
    def matchers(self) -> list[Matcher]:
        return [self.matcher, self._on_file] if self._on_file else [self.matcher]

    def answers(self, names: Names) -> KeyAnswers:
        matches = self.matcher.match(*names)
        if self._on_file:
            within = matches[1].within & self._on_file.match(*names)[1].within
            matches = matches[0], matches[1]._replace(within=within), matches[2]
        found = self._answers.get(matches)
        if found is None:
            found = self._answers[matches] = self._combined(*matches)
        return found

    def _combined(self, categories: Match, projects: Match, offices: Match) -> KeyAnswers:
        certainly, possibly, within = [], [], []
        for project, category in product((ANY, *sorted(projects.possible)), (ANY, *sorted(categories.possible))):
            for office, name, excepts in self._by_project.get(project, {}).get(category, ()):
                named = [each for each in ((category, categories), (project, projects), (office, offices)) if each[0]]
                if all(term in match.certain for term, match in named):
                    certainly.append(name)
                elif all(term in match.possible for term, match in named):
                    possibly.append(name)
                if excepts and all(term in match.within for term, match in named):
                    within.append(name)
        return KeyAnswers(tuple(certainly), tuple(possibly), tuple(within))


def cross_review_clauses(holds: Holds, as_of: AsOf) -> dict[str, tuple[Clause, str]]:
    """The clauses of reviews' holds that are worth offering to other records, each with its registry.

    Offering all would join every review to every other. One whose span lies inside those of two other reviews,
    on the same key, can warn nobody whom one of those two does not.
    """
    by_terms: dict[Terms, dict[str, tuple[Clause, str]]] = defaultdict(dict)
    for stable_id, hold in holds.items():
        if holds.reach(hold) != WORKSPACE and hold.in_force(as_of):
            for name, clause in holds.clauses(stable_id):
                for terms in clause_terms(clause) if clause.certain else ():
                    by_terms[terms][name] = clause, hold.registry
    kept = {}
    for candidates in by_terms.values():
        furthest: dict[str, int] = {}
        for name, (clause, registry) in sorted(
            candidates.items(), key=lambda each: (each[1][0].first_day, -each[1][0].last_day)
        ):
            if sum(last >= clause.last_day for last in furthest.values()) < 2:
                kept[name] = clause, registry
                furthest[registry] = max(furthest.get(registry, 0), clause.last_day)
    return kept
