"""The constraint components of SHACL Core. Each checks all the focus nodes of a shape at once."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Set
from functools import cached_property
from itertools import compress

from holdgraph.shacl.compiling.shapes import NODE_KINDS, Constraint, Failure
from holdgraph.shacl.rdf import patterns
from holdgraph.shacl.rdf.datatypes import compare, date_family, not_of_datatype
from holdgraph.shacl.rdf.graph import Graph, Links
from holdgraph.shacl.rdf.paths import PropertyPath, follow
from holdgraph.shacl.rdf.terms import datatype_of, is_blank, language_of, text_of

# The results of `compare` that satisfy each ordering.
_ORDERS = {
    "minExclusive": (1,),
    "minInclusive": (0, 1),
    "maxExclusive": (-1,),
    "maxInclusive": (-1, 0),
    "lessThan": (-1,),
    "lessThanOrEquals": (-1, 0),
}


class ValueNodes:
    """The value nodes of one shape for some focus nodes. `failing` says which nodes do not conform to a shape."""

    def __init__(
        self, graph: Graph, path: PropertyPath | None, focus: Set[str], failing: Callable[[str, Set[str]], Set[str]]
    ) -> None:
        self.graph, self.path, self.focus, self.failing = graph, path, focus, failing
        self.mixed_dates: set[tuple[str, str]] = set()

    @cached_property
    def links(self) -> Links:
        if self.path is None:
            return Links(dict(zip(self.focus, self.focus, strict=True)), {})
        return follow(self.graph, self.path, self.focus)

    @cached_property
    def distinct(self) -> Set[str]:
        return self.focus if self.path is None else self.links.values()

    def failures(self, constraint: Constraint) -> list[Failure]:
        name = constraint.parameter
        if name in ("minCount", "maxCount"):
            return [Failure(node) for node in self._miscounted(self.links, constraint)]
        if name in ("qualifiedMinCount", "qualifiedMaxCount"):
            return [Failure(node) for node in self._miscounted(self._qualified(constraint), constraint)]
        if name == "hasValue":
            having = {node for node, _ in self.links.pairs_with({constraint.argument})}
            return [Failure(node) for node in self.focus - having]
        if name == "uniqueLang":
            return list(self._repeated_languages())
        if name == "closed":
            return list(self._unexpected(constraint.members))
        if name in ("lessThan", "lessThanOrEquals"):
            pairs = self._out_of_order(constraint)
        elif name in ("equals", "disjoint"):
            own, other = set(self.links.pairs()), set(follow(self.graph, constraint.argument, self.focus).pairs())
            pairs = list(own ^ other if name == "equals" else own & other)
        else:
            rejected = set(self._rejected(constraint)) if self.distinct else set()
            pairs = self.links.pairs_with(rejected) if rejected else []
        return [Failure(node, value) for node, value in pairs]

    def _rejected(self, constraint: Constraint) -> Iterable[str]:
        """For the components that judge each value node by itself."""
        name, argument, members, values = constraint.parameter, constraint.argument, constraint.members, self.distinct
        match name:
            case "class":
                return values - self.graph.instances(argument)
            case "datatype":
                return not_of_datatype(values, argument)
            case "nodeKind":
                allowed = NODE_KINDS[argument]
                return [value for value in values if value[0] not in allowed]
            case "in":
                return values - set(members)
            case "minLength":
                least = int(text_of(argument))
                # A plain string without escapes is two characters longer than its text.
                doubtful = [v for v in values if len(v) - 2 < least or v[-1] != '"' or "\\" in v]
                return [v for v in doubtful if is_blank(v) or len(text_of(v)) < least]
            case "maxLength":
                most = int(text_of(argument))
                return [v for v in values if v[0] == "_" or (len(v) - 2 > most and len(text_of(v)) > most)]
            case "pattern":
                return patterns.not_matching(values, text_of(argument), members[0])
            case "languageIn":
                ranges = tuple("" if each == '"*"' else text_of(each).lower() + "-" for each in members)
                return [v for v in values if not ((tag := language_of(v)) and f"{tag}-".startswith(ranges))]
            case "node":
                return self.failing(argument, values)
            case "not":
                return values - self.failing(argument, values)
            case "and":
                return {value for member in members for value in self.failing(member, values)}
            case "or":
                for member in members:
                    values = values and self.failing(member, values)
                return values
            case "xone":
                failed = Counter(value for member in members for value in self.failing(member, values))
                return [value for value in values if len(members) - failed.get(value, 0) != 1]
        return [value for value in values if not self._in_order(value, argument, name)]

    def _miscounted(self, links: Links, constraint: Constraint) -> Iterable[str]:
        limit = int(text_of(constraint.argument))
        if constraint.parameter in ("maxCount", "qualifiedMaxCount"):
            return [node for node, more in links.more.items() if len(more) >= limit] if limit else links.first
        if limit > 1:
            return self.focus - {node for node, more in links.more.items() if len(more) + 1 >= limit}
        return set(self.focus).difference(links.first) if limit and len(links.first) < len(self.focus) else ()

    def _qualified(self, constraint: Constraint) -> Links:
        own, *siblings = constraint.members
        fitting = self.distinct - self.failing(own, self.distinct)
        for sibling in siblings:
            fitting = self.failing(sibling, fitting)
        pairs = self.links.pairs_with(fitting)
        return Links.from_columns([node for node, _ in pairs], [value for _, value in pairs])

    def _repeated_languages(self) -> Iterator[Failure]:
        for node in self.links.more:
            languages = Counter(map(language_of, self.links.of(node)))
            yield from (Failure(node) for language, uses in languages.items() if language and uses > 1)

    def _unexpected(self, allowed: tuple[str, ...]) -> Iterator[Failure]:
        for predicate in self.graph.rows.keys() - set(allowed):
            found = follow(self.graph, predicate, self.distinct)
            for node, value in self.links.pairs_with(found.first.keys()):
                yield from (Failure(node, extra, predicate) for extra in found.of(value))

    def _out_of_order(self, constraint: Constraint) -> list[tuple[str, str]]:
        own, other = self.links, self.graph.links(constraint.argument)
        if own.more or other.more:
            nodes = [node for node, _ in own.pairs() for _ in other.of(node)]
            values = [value for node, value in own.pairs() for _ in other.of(node)]
            limits: list[str | None] = [limit for node, _ in own.pairs() for limit in other.of(node)]
        else:
            nodes, values, limits = list(own.first), list(own.first.values()), list(map(other.first.get, own.first))
        distinct = set(zip(values, limits, strict=True))
        wrong = {(a, b) for a, b in distinct if b and not self._in_order(a, b, constraint.parameter)}
        if not wrong:
            return []
        return list(
            compress(zip(nodes, values, strict=True), map(wrong.__contains__, zip(values, limits, strict=True)))
        )

    def _in_order(self, value: str, limit: str, ordering: str) -> bool:
        order = compare(value, limit)
        if order is None:
            left, right = date_family(datatype_of(value)), date_family(datatype_of(limit))
            if left and right and left != right:
                self.mixed_dates.add((left, right))
        return order in _ORDERS[ordering]
