"""An RDF graph held as columns, so that a constraint is checked for all its nodes at once."""

from array import array
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import accumulate, chain, compress, count, filterfalse, repeat
from operator import itemgetter, ne
from typing import Any, NamedTuple

from holdgraph.model.reachable import reachable
from holdgraph.model.text import listed
from holdgraph.shacl.rdf.terms import FIRST, NIL, REST, SUBCLASS_OF, TYPE, Statement


class Links(NamedTuple):
    """The distinct values of each node. Most nodes have one, so only further values cost a list."""

    first: dict[str, str]
    more: dict[str, list[str]]

    @classmethod
    def from_columns(cls, nodes: Sequence[str], values: Sequence[str]) -> "Links":
        first = dict(zip(nodes, values, strict=True))
        more: defaultdict[str, dict[str, None]] = defaultdict(dict)
        if len(first) < len(nodes):
            for node, value in compress(zip(nodes, values, strict=True), map(ne, map(first.get, nodes), values)):
                more[node][value] = None
        return cls(first, {node: list(others) for node, others in more.items()})

    @classmethod
    def from_sets(cls, values: Iterable[tuple[str, Set[str]]]) -> "Links":
        links = cls({}, {})
        for node, found in values:
            if found:
                links.first[node], *others = found
                if others:
                    links.more[node] = others
        return links

    def of(self, node: str) -> list[str]:
        return [*self.more.get(node, ()), self.first[node]] if node in self.first else []

    def restricted(self, nodes: Set[str]) -> "Links":
        if len(self.first) > 2 * len(nodes):
            first = {node: self.first[node] for node in nodes if node in self.first}
        elif outside := list(filterfalse(nodes.__contains__, self.first)):
            first = self.first.copy()
            for node in outside:
                del first[node]
        else:
            return self
        return Links(first, {node: self.more[node] for node in self.more.keys() & first.keys()})

    def then(self, step: "Links") -> "Links":
        """From each node to the values of its values."""
        onward = step.first
        first = {node: onward[value] for node, value in self.first.items() if value in onward}
        branching = self.more.keys() | {node for node, _ in self.pairs_with(step.more.keys())}
        several = Links.from_sets(
            (node, {end for value in self.of(node) for end in step.of(value)}) for node in branching
        )
        first.update(several.first)
        return Links(first, several.more)

    def values(self) -> set[str]:
        return set(chain(self.first.values(), *self.more.values()))

    def pairs(self) -> Iterator[tuple[str, str]]:
        return chain(self.first.items(), ((node, value) for node, more in self.more.items() for value in more))

    def pairs_with(self, values: Set[str]) -> list[tuple[str, str]]:
        if not values:
            return []
        found = list(compress(self.first.items(), map(values.__contains__, self.first.values())))
        return found + [(node, value) for node, more in self.more.items() for value in more if value in values]


def at_line(name: str, line: int | None) -> str:
    return f"{name} line {line}" if line else name


class Document:
    """One input, and the rows that came from it."""

    def __init__(self, name: str, first_row: int, derived: bool = False, base: str = "") -> None:
        self.name, self.first_row = name, first_row
        self.derived = derived  # by inference or rules, or taken from an ontology
        self.base = base  # against which its relative IRIs are resolved
        self.sha256: str | None = None
        # For each line, how many rows the graph had when that line began. Empty where lines are unknown.
        self.line_starts = array("I")


class Graph:
    """The union of all the graphs that were read. A row is one statement, numbered in the order of reading."""

    def __init__(self) -> None:
        self.subjects: list[str] = []
        self.objects: list[str] = []
        self.rows: dict[str, array[int]] = {}
        self.graph_names: dict[int, str] = {}
        self.documents: list[Document] = []
        self.prefixes: dict[str, str] = {}
        self.background: Set[str] = frozenset()  # an ontology's individuals that the data does not mention
        self._links: dict[tuple[str, bool], Links] = {}
        self._instances: dict[str, set[str]] = {}
        self._members: dict[str, list[str]] | None = None
        self._about: dict[str, dict[str, list[str]]] | None = None

    @classmethod
    def from_ntriples(cls, text: str) -> "Graph":
        """From canonical N-Triples, which are trusted and not checked."""
        graph = cls()
        graph.extend(filter(None, text.removesuffix(" .").rsplit(" .\n")))
        return graph

    def extend(self, statements: Iterable[str]) -> Set[str]:
        """Add statements written `subject predicate object`. Returns the subjects and objects among them."""
        self._forget()
        seen: dict[str, str] = {}
        rows: defaultdict[str, list[int]] = defaultdict(list)  # a list takes one number faster than an array does
        shared, subjects, objects = seen.setdefault, self.subjects, self.objects
        current: Any = None
        for row, statement in enumerate(statements, len(subjects)):
            subject, predicate, value = statement.split(" ", 2)
            if subject != current:
                current = shared(subject, subject)
            subjects.append(current)
            objects.append(shared(value, value))
            rows[predicate].append(row)
        for predicate, added in rows.items():
            self.rows.setdefault(predicate, array("I")).fromlist(added)
        return seen.keys()

    def lacking(self, triples: Set[Statement]) -> dict[str, set[tuple[str, str]]]:
        """Those that are not in the graph, as the subjects and objects of each predicate."""
        by_predicate = defaultdict(set)
        for subject, predicate, value in triples:
            by_predicate[predicate].add((subject, value))
        for predicate, pairs in by_predicate.items():
            pairs.difference_update(self.links(predicate).restricted({node for node, _ in pairs}).pairs())
        return {predicate: pairs for predicate, pairs in by_predicate.items() if pairs}

    def add_new(self, triples: Set[Statement]) -> set[Statement]:
        """Add those that the graph lacks, in a fixed order, and return them."""
        new: set[Statement] = set()
        for predicate, pairs in sorted(self.lacking(triples).items()):
            subjects, objects = zip(*sorted(pairs), strict=True)
            self.rows.setdefault(predicate, array("I")).extend(range(len(self), len(self) + len(pairs)))
            self.subjects += subjects
            self.objects += objects
            self._forget(predicate)
            new.update(zip(subjects, repeat(predicate), objects))
        return new

    def include(self, other: "Graph", rows: Set[int]) -> None:
        """Add these rows of an ontology. They keep their files and lines, but the files do not count as data."""
        self._forget()
        kept, first = sorted(rows), len(self)
        moved = dict(zip(kept, count(first)))
        self.subjects += map(other.subjects.__getitem__, kept)
        self.objects += map(other.objects.__getitem__, kept)
        for predicate, own in other.rows.items():
            if taken := [moved[row] for row in own if row in moved]:
                self.rows.setdefault(predicate, array("I")).extend(taken)
        self.graph_names.update((moved[row], name) for row, name in other.graph_names.items() if row in moved)
        before = list(accumulate(map(moved.__contains__, range(len(other))), initial=first))
        for each in other.documents:
            document = Document(each.name, before[each.first_row], derived=True)
            document.sha256 = each.sha256
            document.line_starts.extend(map(before.__getitem__, each.line_starts))
            self.documents.append(document)
        self.prefixes = other.prefixes | self.prefixes

    def copy(self) -> "Graph":
        other = Graph()
        other.subjects, other.objects = self.subjects.copy(), self.objects.copy()
        other.rows = {predicate: rows[:] for predicate, rows in self.rows.items()}
        other.documents, other.prefixes = self.documents.copy(), self.prefixes.copy()
        other.graph_names = self.graph_names.copy()
        return other

    def truncate(self, length: int) -> None:
        """Take back every row from this one on."""
        del self.subjects[length:], self.objects[length:]
        for predicate, rows in list(self.rows.items()):
            if rows[-1] >= length:
                self._forget(predicate)
                del rows[bisect_right(rows, length - 1) :]
            if not rows:
                del self.rows[predicate]

    def remove(self, node: str, predicate: str, value: str | None = None) -> None:
        """Take out what is said of the node with this predicate, or only this value. Rows keep their numbers."""
        self._forget()
        rows, subjects, objects = self.rows.pop(predicate, ()), self.subjects, self.objects
        if kept := [row for row in rows if subjects[row] != node or value not in (None, objects[row])]:
            self.rows[predicate] = array("I", kept)

    def _forget(self, predicate: str | None = None) -> None:
        """What was worked out from the statements with this predicate, or with any."""
        self._about = None
        if predicate in (None, TYPE, SUBCLASS_OF):
            self._instances, self._members = {}, None
        if predicate is None:
            self._links = {}
        else:
            self._links.pop((predicate, False), None)
            self._links.pop((predicate, True), None)

    def __len__(self) -> int:
        return len(self.subjects)

    def __iter__(self) -> Iterator[Statement]:
        for predicate, rows in self.rows.items():
            for row in rows:
                yield self.subjects[row], predicate, self.objects[row]

    def name(self) -> str:
        return listed([document.name for document in self.documents if not document.derived])

    def columns(self, predicate: str) -> tuple[list[str], list[str]]:
        rows, subjects, objects = self.rows.get(predicate, ()), self.subjects, self.objects
        if len(rows) < 2:  # `itemgetter` gives a tuple only for several
            return [subjects[row] for row in rows], [objects[row] for row in rows]
        pick = itemgetter(*rows)
        return list(pick(subjects)), list(pick(objects))

    def links(self, predicate: str, inverse: bool = False) -> Links:
        if (predicate, inverse) not in self._links:
            subjects, objects = self.columns(predicate)
            ends = (objects, subjects) if inverse else (subjects, objects)
            self._links[predicate, inverse] = Links.from_columns(*ends)
        return self._links[predicate, inverse]

    def values(self, node: str, predicate: str) -> list[str]:
        return self.links(predicate).of(node) if predicate in self.rows else []

    def about(self, node: str) -> dict[str, list[str]]:
        """The values of each predicate of a node. The first call indexes the whole graph, so it is meant for shapes."""
        if self._about is None:
            index: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
            subjects, objects, several = self.subjects, self.objects, []
            for predicate, rows in self.rows.items():
                for row in rows:
                    stated = index[subjects[row]]
                    if predicate not in stated:
                        stated[predicate] = [objects[row]]
                    else:
                        several += [stated[predicate]] * (len(stated[predicate]) == 1)
                        stated[predicate].append(objects[row])
            for values in several:
                values[:] = dict.fromkeys(values)
            self._about = index
        return self._about[node]

    def has_value(self, predicate: str, value: str) -> bool:
        return value in map(self.objects.__getitem__, self.rows.get(predicate, ()))

    def closure(self, nodes: Iterable[str], predicate: str, inverse: bool = False) -> set[str]:
        """These nodes, and all that the predicate leads to in any number of steps."""
        return set(reachable(nodes, self.links(predicate, inverse).of))

    def instances(self, kind: str) -> set[str]:
        """The SHACL instances of a class: those of its subclasses too."""
        if self._members is None:
            self._members = defaultdict(list)
            for node, stated in zip(*self.columns(TYPE), strict=True):
                self._members[stated].append(node)
        if kind not in self._instances:
            kinds = self.closure([kind], SUBCLASS_OF, inverse=True)
            self._instances[kind] = set(chain.from_iterable(self._members.get(each, ()) for each in kinds))
        return self._instances[kind]

    def items(self, head: str) -> list[str] | None:
        """The members of an RDF list, or None if this is not a well-formed one."""
        members, visited = [], set()
        while head != NIL:
            first, rest = self.values(head, FIRST), self.values(head, REST)
            if len(first) != 1 or len(rest) != 1 or head in visited:
                return None
            visited.add(head)
            members += first
            head = rest[0]
        return members

    def first_rows(self, nodes: Set[str]) -> Mapping[str, int]:
        """Where each node is first described, or else first mentioned."""
        found: dict[str, int] = {}
        for column in (self.subjects, self.objects):
            if wanted := nodes - found.keys():
                for row in compress(count(), map(wanted.__contains__, column)):
                    found.setdefault(column[row], row)
        return found

    def place(self, row: int | None) -> tuple[Document | None, int | None]:
        """The document and line of a row."""
        index = -1 if row is None else bisect_right(self.documents, row, key=lambda each: each.first_row) - 1
        if row is None or index < 0:
            return None, None
        return self.documents[index], bisect_right(self.documents[index].line_starts, row) or None
