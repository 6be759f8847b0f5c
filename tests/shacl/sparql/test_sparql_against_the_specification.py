"""Random queries and graphs: the fast engine against pySHACL, with the SPARQL algebra as the judge."""

import random
from collections import Counter

import pytest

from holdgraph.shacl.api import validate

NODES = ["<urn:a>", "<urn:b>", "<urn:c>", "<urn:d>"]
PREDICATES = ["<urn:p>", "<urn:q>"]
VARIABLES = ["?this", "?this", "?value", "?x"]
PREFIX = "@prefix sh: <http://www.w3.org/ns/shacl#> .\n"


def random_group(chance, depth):
    elements = [random_element(chance, depth) for _ in range(chance.randint(1, 3))]
    # BIND may not assign a variable that is in use, so each takes a new one and a filter then tests it.
    if chance.random() < 0.15:
        new = f"?n{chance.getrandbits(30)}"
        elements.insert(chance.randint(0, len(elements)), ("bind", chance.choice(VARIABLES), new))
        elements.append(("filter", ("differ", new, chance.choice(NODES))))
    return elements


def random_element(chance, depth):
    kinds = ["triple"] * 5 + ["filter"] * 2 + ["optional", "union", "group", "subquery", "exists"] * (depth > 0)
    match chance.choice(kinds):
        case "triple":
            return "triple", chance.choice(VARIABLES), chance.choice(PREDICATES), chance.choice(VARIABLES + NODES[:1])
        case "filter":
            test = chance.choice(["same", "differ", "differ", "bound", "unbound"])
            return "filter", (test, chance.choice(VARIABLES), chance.choice(VARIABLES + NODES))
        case "exists":
            return "filter", (chance.choice(["EXISTS", "NOT EXISTS"]), random_group(chance, 0))
        case "union":
            return "union", random_group(chance, depth - 1), random_group(chance, depth - 1)
        case "subquery":
            return "subquery", random_group(chance, depth - 1), chance.choice(["?value", "?x"]), chance.random() < 0.3
        case kind:
            return kind, random_group(chance, depth - 1)


def written(group):
    return "{ " + " ".join(map(written_element, group)) + " }"


def written_element(element):
    match element:
        case "triple", *terms:
            return " ".join(terms) + " ."
        case "bind", source, target:
            return f"BIND ({source} AS {target})"
        case "filter", (("EXISTS" | "NOT EXISTS") as keyword, group):
            return f"FILTER {keyword} {written(group)}"
        case "filter", (test, a, b):
            forms = {"same": f"{a} = {b}", "differ": f"{a} != {b}", "bound": f"BOUND({a})", "unbound": f"!BOUND({a})"}
            return f"FILTER ({forms[test]})"
        case "union", left, right:
            return f"{written(left)} UNION {written(right)}"
        case "subquery", group, variable, grouped:
            ending = f"GROUP BY ?this {variable} HAVING (COUNT(*) > 1)" if grouped else ""
            return f"{{ SELECT ?this {variable} WHERE {written(group)} {ending} }}"
        case kind, group:
            return ("OPTIONAL " if kind == "optional" else "") + written(group)


def joined(left, right):
    return [a | b for a in left for b in right if all(b.get(name, term) == term for name, term in a.items())]


def holds(test, row, triples):
    if test[0] in ("EXISTS", "NOT EXISTS"):
        return bool(solutions(test[1], triples, row)) == (test[0] == "EXISTS")
    a, b = (row.get(term) if term[0] == "?" else term for term in test[1:])
    return {"same": a and a == b, "differ": a and b and a != b, "bound": a, "unbound": not a}[test[0]]


def solutions(group, triples, given, filtered=True):
    """SPARQL 1.1 section 18, with the given values joined into every group as SHACL's appendix A says."""
    rows = [given]
    for element in group:
        match element:
            case "triple", subject, predicate, value:
                matches = [
                    {name: term for name, term in ((subject, s), (value, o)) if name[0] == "?"}
                    for s, p, o in triples
                    if p == predicate and (value == o or value[0] == "?") and (subject != value or s == o)
                ]
                rows = joined(rows, matches)
            case "bind", source, target:
                rows = [row | ({target: row[source]} if source in row else {}) for row in rows]
            case "group", inner:
                rows = joined(rows, solutions(inner, triples, given))
            case "union", left, right:
                rows = joined(rows, solutions(left, triples, given) + solutions(right, triples, given))
            case "optional", inner:
                extras = solutions(inner, triples, given, filtered=False)
                rows = [each for row in rows for each in passing(joined([row], extras), inner, triples) or [row]]
            case "subquery", inner, variable, grouped:
                found = solutions(inner, triples, given)
                kept = [tuple((name, row[name]) for name in ("?this", variable) if name in row) for row in found]
                rows = joined(
                    rows, [dict(k) for k in ([k for k, n in Counter(kept).items() if n > 1] if grouped else kept)]
                )
    return passing(rows, group, triples) if filtered else rows


def passing(rows, group, triples):
    return [row for row in rows if all(holds(each[1], row, triples) for each in group if each[0] == "filter")]


def case(seed):
    chance = random.Random(seed)
    triples = {tuple(map(chance.choice, (NODES, PREDICATES, NODES))) for _ in range(chance.randint(4, 12))}
    group, focus = random_group(chance, 2), chance.sample(NODES, 3)
    query = f"SELECT ?this ?value WHERE {written(group)}".replace("?this", "$this")
    shapes = f'{PREFIX}<urn:S> sh:targetNode {", ".join(focus)} ; sh:sparql [ sh:select "{query}" ] .'
    data = "".join(f"{s} {p} {o} .\n" for s, p, o in sorted(triples))
    expected = Counter((n, row.get("?value", n)) for n in focus for row in solutions(group, triples, {"?this": n}))
    return data, shapes, expected


def found(report):
    return Counter((result.focus, result.value) for result in report.results)


@pytest.mark.parametrize("first", range(0, 900, 300))
def test_fast_engine_gives_the_solutions_that_the_specification_defines(first):
    ways = Counter()
    for seed in range(first, first + 300):
        data, shapes, expected = case(seed)
        report = validate(data, shapes)
        assert found(report) == expected, f"seed {seed}: {report.plan}\n{shapes}\n{data}"
        ways[report.plan[0].split(": ")[1], bool(expected)] += 1
    assert len(ways) == 6, "queries must run in all three ways, with results and without"
    assert min(ways.values()) >= 10


def test_pyshacl_differs_from_the_fast_engine_only_where_it_departs_from_the_specification():
    agreed = 0
    for seed in range(80):
        data, shapes, expected = case(seed)
        fast, reference = (set(found(validate(data, shapes, engine=engine))) for engine in ("fast", "pyshacl"))
        assert fast == reference or fast == set(expected), f"seed {seed}"
        agreed += fast == reference
    assert agreed >= 75, "the judge itself is suspect if pySHACL so often disagrees"
