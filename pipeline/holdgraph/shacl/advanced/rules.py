"""Runs rules, and adds what they infer to the graph.

As the specification has it, shapes of equal order do not see what each other infer, nor do rules of equal order.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from decimal import Decimal
from itertools import count, product

from holdgraph.model.errors import InputError
from holdgraph.shacl import limits
from holdgraph.shacl.advanced.expressions import evaluate
from holdgraph.shacl.compiling.problems import ShapeProblems
from holdgraph.shacl.compiling.shapes import Rule, Shape, Shapes, queries_of
from holdgraph.shacl.rdf.graph import Document, Graph
from holdgraph.shacl.rdf.terms import THIS, Statement
from holdgraph.shacl.sparql import comparisons
from holdgraph.shacl.sparql.construct import is_placeholder
from holdgraph.shacl.sparql.plain import UNPREDICTABLE
from holdgraph.shacl.sparql.syntax import Call
from holdgraph.shacl.validating.fast import FastEngine

# Rules that run on the same graph.
_Round = list[tuple[Shape, Rule]]


def apply_rules(shapes: Shapes, graph: Graph, iterate: bool) -> list[str]:
    """One pass over the rules or, with `iterate`, as many as infer something. Returns warnings."""
    graph.documents.append(Document("rules", len(graph), derived=True))
    run = _Run(shapes, graph)
    for _ in range(limits.MAX_RULE_PASSES):
        before = len(graph)
        run.one_pass(iterate)
        if not iterate or len(graph) == before:
            return run.warnings
    raise run.endless(f"{limits.MAX_RULE_PASSES} passes")


class _Run:
    def __init__(self, shapes: Shapes, graph: Graph) -> None:
        self.shapes, self.graph = shapes, graph
        self.warnings: list[str] = []
        self.room = max(limits.MAX_INFERRED, limits.INFERRED_PER_TRIPLE * len(graph))
        self.most_rows = len(graph) + self.room
        self.blanks = count(1)
        self.latest: Rule | None = None  # the last rule that inferred something new
        self.stages: defaultdict[Decimal, list[Shape]] = defaultdict(list)
        for shape in shapes.targeted():
            if shape.rules:
                self.stages[shape.rules[0].shape_order].append(shape)

    def one_pass(self, iterate: bool) -> None:
        for order in sorted(self.stages):
            rounds = [_rounds(shape) for shape in self.stages[order]]
            before = len(self.graph)
            inferred = dict(self.infer([each for first, *_ in rounds for each in first]))
            for own in (each for each in rounds if len(each) > 1):
                inferred |= self.later_rounds(own, inferred)
            self.add(inferred)
            tied = len(rounds) > 1 or any(len(each) > 1 for each in rounds[0])
            if tied and not iterate and len(self.graph) > before:
                self.warn_if_unfinished([pair for own in rounds for each in own for pair in each])

    def warn_if_unfinished(self, rules: _Round) -> None:
        """Other engines let rules of equal order see each other, and shapes may count on that."""
        repeatable = [(shape, rule) for shape, rule in rules if not _always_infers_more(rule)]
        for rule, triples in self.infer(sorted(repeatable, key=lambda pair: pair[1].sparql is not None)):
            if self.graph.lacking(triples):
                place = ShapeProblems(self.shapes.graph).place(rule.node)
                advice = "rules of equal sh:order do not see each other's triples, so order them or pass -it"
                self.warnings.append(f"{place}: this rule would infer more if it ran again; {advice}")
                return

    def later_rounds(self, rounds: list[_Round], first: dict[Rule, set[Statement]]) -> dict[Rule, set[Statement]]:
        """A shape's later rules see what its earlier ones inferred. That is taken back before the next shape runs."""
        start, found = len(self.graph), {}
        earlier = {rule: first[rule] for _, rule in rounds[0] if rule in first}
        for rules in rounds[1:]:
            self.add(earlier)
            earlier = dict(self.infer(rules))
            found.update(earlier)
        self.graph.truncate(start)
        return found

    def add(self, inferred: dict[Rule, set[Statement]]) -> None:
        new = self.graph.add_new(set[Statement]().union(*inferred.values()))
        self.latest = next((rule for rule, triples in inferred.items() if not new.isdisjoint(triples)), self.latest)
        if len(self.graph) > self.most_rows:
            raise self.endless(f"{self.room:,} triples")

    def endless(self, limit: str) -> InputError:
        assert self.latest
        place = ShapeProblems(self.shapes.graph).place(self.latest.node)
        return InputError(f"{place}: this rule still infers triples past the limit of {limit}; give it a condition")

    def infer(self, rules: _Round) -> Iterator[tuple[Rule, set[Statement]]]:
        consulted = self.shapes.reachable(node for _, rule in rules for node in rule.shapes())
        targets = [each.sparql for shape in dict(rules) for each in shape.targets if each.sparql]
        own = [sparql for _, rule in rules for sparql in rule.queries()]
        engine = FastEngine(self.shapes, self.graph, [*targets, *own, *queries_of(consulted)])
        for shape, rule in rules:
            focus = engine.focus_nodes(shape)
            for condition in rule.conditions:
                focus = focus - engine.failing(condition, focus)
            if focus:
                triples = self.constructed(engine, rule, focus) if rule.sparql else self.stated(engine, rule, focus)
                # What RDF does not allow is left out, as in SPARQL's CONSTRUCT.
                yield rule, {each for each in triples if each[0][0] != '"' and each[1][0] == "<"}
        self.warnings += engine.warnings
        self.warnings += comparisons.warnings(self.graph, own, engine.queries)

    def stated(self, engine: FastEngine, rule: Rule, focus: Set[str]) -> Iterator[Statement]:
        nodes, total = list(focus), 0
        for subjects, predicates, values in zip(*(evaluate(engine, part, nodes) for part in rule.triple), strict=True):
            total += len(subjects) * len(predicates) * len(values)
            if total > self.room:
                self.latest = rule
                raise self.endless(f"{self.room:,} triples")
            yield from product(subjects, predicates, values)

    def constructed(self, engine: FastEngine, rule: Rule, focus: Set[str]) -> Iterator[Statement]:
        assert rule.sparql
        terms = dict.fromkeys(term for triple in rule.template for term in triple)
        placeholders = list(filter(is_placeholder, terms))
        constants = {term: term for term in terms if term[0] != "?"}
        if not placeholders and THIS not in terms and THIS not in rule.sparql.query.select.where.variables:
            focus = {min(focus)}  # every node would give the same
        rows: Iterable[dict[str, str]]
        if placeholders:
            # Sorted, so that the labels are the same in every run.
            ordered = sorted(engine.queries.select(rule.sparql, focus), key=lambda row: sorted(row.items()))
            rows = (row | {each: f"_:r{next(self.blanks)}" for each in placeholders} for row in ordered)
        else:
            rows = engine.queries.distinct(rule.sparql, focus, terms.keys() - constants.keys())
        for row in rows:
            known = constants | row
            for subject, predicate, value in rule.template:
                if subject in known and predicate in known and value in known:
                    yield known[subject], known[predicate], known[value]


def _always_infers_more(rule: Rule) -> bool:
    """It makes blank nodes, or values that differ in each run."""
    if rule.sparql is None:
        return False
    calls = {item.name for each in rule.sparql.query.expressions() for item in each if isinstance(item, Call)}
    return bool(calls & UNPREDICTABLE) or any(is_placeholder(term) for triple in rule.template for term in triple)


def _rounds(shape: Shape) -> list[_Round]:
    by_order: defaultdict[Decimal, _Round] = defaultdict(list)
    for rule in shape.rules:
        by_order[rule.order].append((shape, rule))
    return [by_order[order] for order in sorted(by_order)]
