"""Random plain queries: answered from the columns, they give what Oxigraph gives for each focus node."""

import random
from collections import Counter

import pyoxigraph as ox

from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.sparql import joins
from holdgraph.shacl.sparql.matching import Matcher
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
        absent = f"FILTER NOT EXISTS {{ {random_patterns(chance, 0)} }}" * (chance.random() < 0.3)
        where, wanted = f"{random_patterns(chance)} {absent}", chance.sample(VARIABLES, chance.randint(1, 4))
        found = Matcher(graph).solutions(parse(f"SELECT * {{ {where} }}", {}), {"?this": set(focus)}, set(wanted))
        text = f"SELECT {' '.join(wanted)} {{ VALUES ?this {{ {' '.join(focus)} }} {where} }}"
        assert {frozenset(row.items()) for row in found} == set(rows_of(store, text)), f"seed {seed}: {text}"
        answered += bool(found)
    assert answered > 300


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
