"""Proposes which terms a record answers to. The shapes decide what follows from that."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from holdgraph.language.scope.matching.category_matcher import CategoryMatcher
from holdgraph.language.scope.matching.garbled import Mender, may_name
from holdgraph.language.scope.matching.name_matcher import NameMatcher
from holdgraph.language.scope.vocabulary.names import name_of
from holdgraph.language.scope.vocabulary.office import Vocabulary
from holdgraph.language.scope.vocabulary.terms import GUESSED, Key
from holdgraph.language.scope.words.splitting import folded
from holdgraph.model.scope import NO_MATCH, Clause, Match, Term

_REMEMBERED = 100_000
_JOINING = frozenset({"and", "of", "for", "the", "to"})  # in some labels, but no sign of any kind

Matches = tuple[Match, Match, Match]


class Matcher:
    """Answers are remembered by a title's telling words, so titles that differ in a box number share one."""

    def __init__(self, clauses: Iterable[Clause], vocabulary: Vocabulary) -> None:
        self._terms: dict[str, Term] = {}
        for clause in clauses:
            for part in (clause, *clause.exceptions):
                for term in (*part.categories, *part.projects, *part.offices):
                    self._terms.setdefault(term.key, term)
        keys = {key: Key.parse(key) for key in self._terms}
        self._categories = CategoryMatcher(keys, vocabulary.categories)
        self._projects = NameMatcher("project", keys, vocabulary)
        self._offices = NameMatcher("office", keys, vocabulary)
        self._by_category = _remembered(self._categories.match)
        self._by_project = _remembered(self._projects.match)
        self._by_office = _remembered(self._match_office)
        self._names_offices = any(key.dimension == "office" for key in keys.values())
        self._exceptions = frozenset(key for key, parts in keys.items() if parts.exception)
        self.words = {*self._categories.words, *self._projects.words, *self._offices.words}  # no other word counts
        self._telling = {*self._categories.words.keys() - _JOINING, *self._projects.words, *self._offices.words}
        self._garbled = {key: parts for key, parts in keys.items() if parts.dimension.startswith(GUESSED)}
        self.has_garbled_terms = bool(self._garbled)
        self._different = vocabulary.different
        self._names = Mender(self._projects.spellings | self._offices.spellings)
        self._words = Mender({*self._projects.spellings, *self._offices.spellings, *self._categories.words})
        self._tells = lru_cache(maxsize=_REMEMBERED)(self._has_telling_word)
        self._further_line = lru_cache(maxsize=_REMEMBERED)(self._match_line)
        self._joined = lru_cache(maxsize=_REMEMBERED)(self._join)

    def match(
        self, category: str, project: str, office: str, text: str, guessed: bool = False, listed: Match = NO_MATCH
    ) -> Matches:
        """The record's matches on category, project and office. `text` has a descriptive value on each line."""
        matches = self._match_lines(category, project, office, text)
        if guessed and not (project + office + text).isascii():
            matches = self._with_mended(matches, category, project, office, text)
        if listed.possible:
            matches = matches[0] | listed, matches[1], matches[2]
        return self._with_garbled_terms(matches, project, office, text) if self._garbled else matches

    def _match_lines(self, category: str, project: str, office: str, text: str) -> Matches:
        if "\n" not in text:
            return self._match_line(category, project, office, text)
        title, *others = lines_of(text)
        matches = self._match_line(category, project, office, title)
        for line in others:
            tells = self._tells(line)
            if tells or self._exceptions:
                further = self._further_line(category, project, office, line if tells else "")
                matches = self._joined(matches, further, tells)
        return matches

    def _has_telling_word(self, line: str) -> bool:
        return not self._telling.isdisjoint(folded(line))

    def _join(self, matches: Matches, further: Matches, tells: bool) -> Matches:
        """A further line can only hold more: any line brings a record under a term, and an exception needs them all.

        A line that names nothing leaves an exception possible, so that a person is asked.
        """
        category, project, office = (
            Match(
                self._stricter(one.certain, other.certain),
                self._stricter(one.possible, other.possible)
                if tells
                else one.possible | other.possible - self._exceptions,
                one.within & other.within,
            )
            for one, other in zip(matches, further, strict=True)
        )
        return _shared(category), _shared(project), _shared(office)

    def _stricter(self, one: frozenset[str], other: frozenset[str]) -> frozenset[str]:
        return (one & other) | ((one | other) - self._exceptions)

    def _with_mended(self, matches: Matches, category: str, project: str, office: str, text: str) -> Matches:
        """Whatever the record would answer to in another encoding, it may answer to."""
        lines = self._words.mended(text)
        in_text = self._match_lines(category, project, office, lines)
        in_values = self._further_line(category, self._names.mended(project), self._names.mended(office), "")
        apart = self._projects.told_apart(project) | self._offices.told_apart(office)
        kinds, projects, offices = (
            _also(match, (texts.possible | values.possible - apart) - self._exceptions)._replace(
                within=match.within & texts.within
            )
            for match, texts, values in zip(matches, in_text, in_values, strict=True)
        )
        return kinds, projects, offices

    def _with_garbled_terms(self, matches: Matches, project: str, office: str, text: str) -> Matches:
        def named(dimension: str, value: str) -> frozenset[str]:
            apart = self._different.get((dimension, name_of(value, dimension)), ())
            return frozenset(
                key
                for key, (_, kind, name) in self._garbled.items()
                if kind == GUESSED + dimension
                and may_name(name, "" if name_of(name, dimension) in apart else value, text)
            )

        kinds, projects, offices = matches
        return (
            _also(kinds, named("title", "")),
            _also(projects, named("project", project)),
            _also(offices, named("office", office)),
        )

    def _match_line(self, category: str, project: str, office: str, title: str) -> Matches:
        words = _without(_folded_name(project), folded(title))
        kinds = category, tuple(map(self._categories.words.get, words)), self._categories.sole_kind(words)
        names = project, tuple(map(self._projects.words.get, words))
        keeper = office, tuple(map(self._offices.words.get, words)) if self._names_offices else ()
        return self._by_category(*kinds), self._by_project(*names), self._by_office(*keeper)

    def _match_office(self, office: str, title: tuple[str | None, ...]) -> Match:
        """A series titled with an office may be that office's records, kept for it by another."""
        return self._offices.match(office, title)._replace(certain=self._offices.match(office, ()).certain)

    def near_names(self, project: str, office: str) -> list[tuple[str, Term]]:
        """The pairs that a person could settle as the same or different."""
        return [
            (value, self._terms[key])
            for value, names in ((project, self._projects), (office, self._offices))
            for key in names.unsettled(value)
        ]


def lines_of(text: str) -> list[str]:
    """The title, then each other line that says something else."""
    if "\n" not in text:
        return [text]
    title, *others = [line for line in text.split("\n") if line.strip()] or [""]
    return [title, *(line for line in others if line != title)]


_folded_name = lru_cache(maxsize=_REMEMBERED)(folded)


def _remembered(match: Callable[..., Match]) -> Callable[..., Match]:
    return lru_cache(maxsize=50_000)(lambda *question: _shared(match(*question)))


def _also(match: Match, possible: frozenset[str]) -> Match:
    return match if possible <= match.possible else _shared(match._replace(possible=match.possible | possible))


def _without(name: tuple[str, ...], title: tuple[str, ...]) -> tuple[str, ...]:
    """The title with a gap for the record's own project, whose words name no other project and no kind."""
    if name and name[0] in title:
        for at in range(title.index(name[0]), len(title)):
            if title[at : at + len(name)] == name:
                return (*title[:at], "", *title[at + len(name) :])
    return title


@lru_cache(maxsize=_REMEMBERED)
def _shared(match: Match) -> Match:
    """The first of all equal matches."""
    return match
