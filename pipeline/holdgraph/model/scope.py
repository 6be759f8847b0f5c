"""A hold's scope as clauses. The shapes test records against these; nothing here tests anything."""

from typing import NamedTuple

from holdgraph.model.claims import Span
from holdgraph.model.dates import EARLIEST, LATEST


class Term(NamedTuple):
    """A category, project, office or hold that a scope names.

    Matching depends on `key` alone, so that equal clauses of different holds can share one node in the graph.
    """

    key: str
    label: str
    words: Span = (0, 0)  # offsets in the scope's own text


class Clause(NamedTuple):
    """Records of these categories and projects and offices whose dates touch this span. No terms means any.

    An exception is a clause too, without exceptions of its own: what an exception to an exception brings back
    is written as a further clause. Days are YYYYMMDD, both included. Listed ids and schedule items are among
    the categories.
    """

    certain: bool
    categories: tuple[Term, ...] = ()
    projects: tuple[Term, ...] = ()
    offices: tuple[Term, ...] = ()
    first_day: int = EARLIEST
    last_day: int = LATEST
    exceptions: tuple["Clause", ...] = ()
    words: Span = (0, 0)
    date_words: Span = (0, 0)


class Reading(NamedTuple):
    """Everything that one wording says. Words in `unread` have already opened a possible clause."""

    clauses: tuple[Clause, ...] = ()
    continues: tuple[Term, ...] = ()  # key: identity() of the hold's id; label: the id as written
    unread: tuple[Span, ...] = ()

    @property
    def excepts_from_continued(self) -> bool:
        """As in "continues the scope of X, except permits". The reader keeps X whole, so only a person can apply it."""
        return bool(self.continues and self.unread and not self.clauses)


class Match(NamedTuple):
    """The keys of the terms that one record answers to, on one dimension."""

    certain: frozenset[str]  # it certainly holds such records
    possible: frozenset[str]  # it may; includes `certain`
    within: frozenset[str]  # it holds nothing else, which is what an exception asks; part of `certain`

    def __or__(self, other: "Match") -> "Match":
        return Match(self.certain | other.certain, self.possible | other.possible, self.within | other.within)


NO_MATCH = Match(frozenset(), frozenset(), frozenset())


class Names(NamedTuple):
    """What a scope's terms are matched with."""

    category: str
    project: str
    office: str
    text: str  # the title and every other descriptive value, a line each
    guessed: bool = False  # the encoding was guessed, so letters outside ASCII prove no miss
    listed: Match = NO_MATCH  # on the terms that list ids and schedule items, or come from a register's columns

    @property
    def every_line(self) -> str:
        """All the text in which a term is looked for, a line for each cell."""
        return "\n".join([" ".join(cell.split()) for cell in self[:3] if cell] + [self.text])
