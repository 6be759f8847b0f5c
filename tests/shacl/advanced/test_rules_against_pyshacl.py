"""Random rules and graphs. Our engine must infer what pySHACL infers, where that follows the specification.

pySHACL lets rules of equal order see each other's triples, and repeats each shape by itself. For those cases the
expected triples come from the specification's procedure, with pySHACL running one rule at a time.
"""

import random
from itertools import groupby
from typing import NamedTuple

import pytest

from holdgraph.shacl.compiling.compiler import compile_shapes
from holdgraph.shacl.expansion import expand
from holdgraph.shacl.loading.parsing import GraphReader

PREFIXES = """@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> . @prefix x: <urn:x#> .
"""
FUNCTION = """x:next a sh:SPARQLFunction ; sh:parameter [ sh:path x:node ] ;
    sh:select "SELECT ?o { $node x:p* ?o } ORDER BY ?o LIMIT 1" ."""
NODES, CLASSES, PREDICATES = ["x:a", "x:b", "x:c", "x:d"], ["x:A", "x:B", "x:C"], ["x:p", "x:q", "x:r"]


class Shape(NamedTuple):
    order: int
    head: str
    rules: list[tuple[int, str]]

    def turtle(self, rules=None):
        written = ", ".join(f"[ sh:order {order} ; {body} ]" for order, body in rules or self.rules)
        return f"{self.head} ; sh:order {self.order} ; sh:rule {written} .\n"


def random_data(chance):
    lines = ["x:B rdfs:subClassOf x:A ."]
    for node in NODES:
        lines += [f"{node} a {kind} ." for kind in CLASSES if chance.random() < 0.4]
        lines += [f"{node} {p} {chance.choice(NODES)} ." for p in PREDICATES for _ in range(chance.choice((0, 1, 2)))]
    return "\n".join(lines)


def random_expression(chance, depth=2):
    p, q = chance.choices(PREDICATES, k=2)
    path = chance.choice((p, p, f"( {p} {q} )", f"[ sh:inversePath {p} ]", f"[ sh:oneOrMorePath {p} ]"))
    if depth and chance.random() < 0.3:
        parts = " ".join(random_expression(chance, depth - 1) for _ in range(2))
        return f"[ sh:{chance.choice(('union', 'intersection'))} ( {parts} ) ]"
    return chance.choice(("sh:this", chance.choice(NODES), f"[ sh:path {path} ]", f"[ sh:path {path} ]"))


def random_construct(chance):
    p, q, r = chance.choices(PREDICATES, k=3)
    kind = chance.choice(CLASSES)
    where = chance.choice(
        (
            f"$this {p} ?o",
            f"?o {p} $this . ?o a/rdfs:subClassOf* {kind}",
            f"$this {p}/{q}* ?o",
            f"$this {p} ?m . {{ ?m {q} ?o }} UNION {{ ?o {r} ?m }}",
            f"$this {p} ?m . {{ ?m a {kind} }} UNION {{ ?m {q} ?m }} ?m {r} ?o",
            f"?o a {kind} FILTER NOT EXISTS {{ $this {p} ?o }}",
            f"$this {p} ?m OPTIONAL {{ ?m {q} ?o }}",
            f"$this {p} ?o MINUS {{ ?o a {kind} }}",
            f"$this {p} ?m BIND (?m AS ?n) ?n {q} ?o FILTER (?o != $this)",
            f"$this ?any ?o . ?o {q} ?m",
            f"$this {p} ?m BIND (x:next(?m) AS ?o)",
        )
    )
    template = chance.choice((f"$this {r} ?o", f"?o {r} $this . $this a {kind}", f"?o a {kind}"))
    return f'a sh:SPARQLRule ; sh:construct "CONSTRUCT {{ {template} }} WHERE {{ {where} }}"'


def random_rule(chance):
    pick = chance.choice
    ending = pick(
        (f"rdf:type ; sh:object {pick(CLASSES)}", f"{pick(PREDICATES)} ; sh:object {random_expression(chance)}")
    )
    triple = f"a sh:TripleRule ; sh:subject {random_expression(chance)} ; sh:predicate {ending}"
    counted = f"[ sh:property [ sh:path {pick(PREDICATES)} ; sh:{pick(('min', 'max'))}Count 1 ] ]"
    condition = f" ; sh:condition {pick((counted, f'[ a sh:NodeShape ; sh:class {pick(CLASSES)} ]'))}"
    return pick((triple, random_construct(chance))) + pick(("", "", "", condition, condition, " ; sh:deactivated true"))


def random_shapes(chance, ties):
    def orders(count):
        return chance.choices(range(2), k=count) if ties else chance.sample(range(-2, 12), count)

    shapes = []
    for kind, order in zip(CLASSES, orders(3), strict=True):
        target = chance.choice((f"Class {kind}", "SubjectsOf x:p", "ObjectsOf x:q", "Node x:a"))
        head = chance.choice((f"{kind} a sh:NodeShape, rdfs:Class", f"{kind}Shape a sh:NodeShape ; sh:target{target}"))
        shapes.append(Shape(order, head, [(each, random_rule(chance)) for each in orders(chance.randint(1, 3))]))
    return shapes


def graph_of(turtle):
    reader = GraphReader()
    reader.read_text(PREFIXES + turtle, "test", "turtle")
    return reader.graph


def after_rules(triples, shapes, engine, iterate=False):
    graph = graph_of("".join(f"{' '.join(triple)} .\n" for triple in triples))
    expand(graph, compile_shapes(graph_of(FUNCTION + shapes), advanced=True), None, None, iterate, engine)
    return set(graph)


def by_order(items):
    return [list(alike) for _, alike in groupby(sorted(items), key=lambda each: each[0])]


def specified_pass(triples, shapes):
    for alike in by_order(shapes):
        before = triples
        for shape in alike:
            own = before
            for rules in by_order(shape.rules):
                own = own.union(*(after_rules(own, shape.turtle([rule]), "pyshacl") for rule in rules))
            triples = triples | own
    return triples


def case(seed, ties):
    chance = random.Random(seed)
    triples, shapes = set(graph_of(random_data(chance))), random_shapes(chance, ties)
    return triples, shapes, "".join(shape.turtle() for shape in shapes)


def test_rules_in_a_strict_order_infer_what_pyshacl_infers():
    inferred = 0
    for seed in range(60):
        triples, _, turtle = case(seed, ties=False)
        ours = after_rules(triples, turtle, "fast")
        assert ours == after_rules(triples, turtle, "pyshacl"), f"seed {seed}\n{turtle}"
        inferred += len(ours - triples)
    assert inferred > 200


@pytest.mark.parametrize(("iterate", "seeds"), [(False, range(100, 115)), (True, range(200, 205))])
def test_rules_of_equal_order_and_repeated_rules_follow_the_specification(iterate, seeds):
    for seed in seeds:
        triples, shapes, turtle = case(seed, ties=True)
        before, expected = triples, specified_pass(triples, shapes)
        while iterate and expected != before:
            before, expected = expected, specified_pass(expected, shapes)
        assert after_rules(triples, turtle, "fast", iterate) == expected, f"seed {seed}\n{turtle}"
