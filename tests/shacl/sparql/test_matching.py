"""Random plain queries: answered from the columns, they give what Oxigraph gives for each focus node."""

import random
from collections import Counter

import pyoxigraph as ox

from holdgraph.shacl.compiling.shapes import ShapeQuery, Shapes
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.sparql import joins
from holdgraph.shacl.sparql.planning import plan, reads
from holdgraph.shacl.sparql.running import QueryRunner
from holdgraph.shacl.sparql.syntax import parse

NODES, PREDICATES = [f"<x:{name}>" for name in "abcdef"], ["<x:p>", "<x:q>", "<x:a>"]
VARIABLES = ["?this", "?x", "?y", "?z"]


def random_graph(chance):
    triples = [f"{s} {p} {o} .\n" for s in NODES for p in PREDICATES for o in NODES if chance.random() < 0.2]
    text = "".join(triples + [f"{s} <x:q> <x:far{n}> .\n" for n in range(chance.choice((0, 8))) for s in NODES[:2]])
    store = ox.Store()
    store.load(text + "".join(f"{s} <x:r> {s} .\n" for s in NODES), ox.RdfFormat.N_TRIPLES)
    return Graph.from_ntriples(store.dump(format=ox.RdfFormat.N_TRIPLES, from_graph=ox.DefaultGraph()).decode()), store


def random_patterns(chance, depth=1):
    parts = []
    for _ in range(chance.randint(1, 2 + depth)):
        p, q = chance.choices(PREDICATES, k=2)
        path = chance.choice((p, p, p, p, "?z", f"{p}*", f"{p}/{q}*", f"^{p}", f"({p}|^{q})+", f"{p}?/{q}"))
        subject, value = chance.choices([*VARIABLES, *VARIABLES[:3], chance.choice(NODES)], k=2)
        if depth and chance.random() < 0.25:
            parts.append(f"{{ {random_patterns(chance, 0)} }} UNION {{ {random_patterns(chance, 0)} }}")
        else:
            parts.append(f"{subject} {path} {value} .")
    return " ".join(parts)


def random_filter(chance, depth=2):
    left, right = chance.sample([*VARIABLES, NODES[0]], 2)
    exists = f"EXISTS {{ {random_patterns(chance, 0)} {random_filter(chance, depth - 1)} }}" if depth else ""
    compared = (
        f"FILTER ({left} != {right})",
        f"FILTER ({left} = {right})",
        f"FILTER (STR({left}) < 'x:d' || !BOUND(?y))",
    )
    tests = (f"FILTER NOT {exists}", f"FILTER (NOT {exists})", f"FILTER {exists}") if depth else ()
    return chance.choice(("", "", "", *compared, *tests))


def runner_of(graph, text):
    query = parse(text, {})
    sparql = ShapeQuery("<x:query>", "test", query, plan(query), reads(query, {"?this"}), {})
    return QueryRunner(Shapes(Graph()), graph, [sparql], only_oxigraph=False), sparql


def rows_of(store, text):
    return [
        frozenset((name, str(row[name[1:]])) for name in VARIABLES if row[name[1:]] is not None)
        for row in store.query(text)
    ]


def test_plain_queries_give_oxigraphs_answers():
    answered = 0
    for seed in range(600):
        chance = random.Random(seed)
        (graph, store), focus = random_graph(chance), chance.sample(NODES, chance.choice((1, 3)))
        where = f"{random_patterns(chance)} {random_filter(chance)}"
        wanted, distinct = ["?this", *chance.sample(VARIABLES[1:], chance.randint(0, 3))], chance.random() < 0.5
        text = f"SELECT {'DISTINCT' * distinct} {' '.join(wanted)} {{ VALUES ?this {{ {' '.join(focus)} }} {where} }}"
        runner, sparql = runner_of(graph, f"SELECT {'DISTINCT' * distinct} {' '.join(wanted)} {{ {where} }}")
        found = runner.select(sparql, set(focus))
        assert Counter(frozenset(row.items()) for row in found) == Counter(rows_of(store, text)), f"{seed}: {text}"
        answered += bool(found) and sparql in runner.plain
    assert answered > 200


def test_further_names_for_terms_give_oxigraphs_answers():
    answered = 0
    for seed in range(300):
        chance = random.Random(seed)
        (graph, store), source = random_graph(chance), chance.choice([*VARIABLES[:3], NODES[0]])
        patterns, test = (each.replace("?z", "?w") for each in (random_patterns(chance), random_filter(chance)))
        head, where = chance.choice(
            [
                ("?z", f"{patterns} {test} BIND ({source} AS ?z)"),
                ("?z ?x", f"{patterns} BIND ({source} AS ?z) {test}"),
                (f"({source} AS ?z)", f"{patterns} {test}"),
                ("?z", f"BIND ({source} AS ?z) {patterns}"),
                ("?z", f"{patterns} BIND ({source} AS ?z) FILTER (?z != ?x)"),
            ]
        )
        head = f"SELECT {chance.choice(('', 'DISTINCT'))} ?this {head}"
        runner, sparql = runner_of(graph, f"{head} {{ {where} }}")
        found, text = runner.select(sparql, {NODES[1]}), f"{head} {{ VALUES ?this {{ {NODES[1]} }} {where} }}"
        assert Counter(frozenset(row.items()) for row in found) == Counter(rows_of(store, text)), f"{seed}: {text}"
        answered += bool(found) and sparql in runner.plain
    assert answered > 40


def test_value_that_every_node_shares_is_joined_last(select):
    data = "".join(f'ex:n{n} a ex:Box ; ex:in ex:scheme ; ex:label "{n % 799}", "x{n}" .' for n in range(800))
    pattern = "$this ex:in ?scheme ; ex:label ?value . ?other ex:in ?scheme ; ex:label ?value"
    report = select(data, f"SELECT $this ?value {{ {pattern} FILTER (?other != $this) }}")
    assert (len(report.results), "own columns" in report.plan[0]) == (2, True)


def test_filter_sees_blank_nodes_and_literals_as_written(select):
    data = """[] a ex:Box ; ex:size "03"^^xsd:int . ex:b a ex:Box ; ex:size 3 . ex:c a ex:Box ; ex:size "3" ."""
    conditions = "isBlank($this) && STR(?value) = '03' && DATATYPE(?value) = xsd:int", "?value = 3.0"
    reports = [select(data, f"SELECT $this ?value {{ $this ?any ?value FILTER ({each}) }}") for each in conditions]
    assert [[each.value.partition("^")[0] for each in report.results] for report in reports] == [
        ['"03"'],
        ['"03"', '"3"'],
    ]
    assert all("own columns" in report.plan[0] for report in reports)


def test_join_too_large_to_hold_is_left_to_oxigraph(select):
    data = "ex:a a ex:Box ." + "".join(f"ex:a ex:p ex:n{number} ." for number in range(800))
    report = select(data, "SELECT $this { $this ex:p ?x, ?y FILTER (?x = ?y) }")
    assert (len(report.results), "on Oxigraph" in report.plan[0]) == (800, True)


def test_lookups_change_no_answer():
    edited = 0
    for seed in range(600):
        chance = random.Random(seed)
        middle = chance.choice(("", "BIND (?x AS ?w) ?w <x:p> ?y .", "BIND (1/0 AS ?w) . ?x <x:q> ?w ."))
        plain = text = f"SELECT * {{ ?this <x:p> ?x . {middle} {random_patterns(chance)} }}"
        for start, _, words in reversed(list(joins.lookups(parse(text, {}), set()))):
            text = text[:start] + words + text[start:]
        if text != plain:
            store, edited = random_graph(chance)[1], edited + 1
            assert Counter(rows_of(store, text)) == Counter(rows_of(store, plain)), f"seed {seed}: {text}"
    assert edited > 100
