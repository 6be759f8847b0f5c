"""`Validator`, which the check of records compiles once and runs on each shard."""

import gc
import pickle
import subprocess
import sys

import pytest

from holdgraph.model.bundled import bundled
from holdgraph.model.errors import InputError
from holdgraph.shacl.compiling.shapes import queries_of
from holdgraph.shacl.engine import Result, Validator, collector_paused
from holdgraph.shacl.rdf.terms import RDF, RDFS, sh
from holdgraph.shacl.sparql.store import QueryStore

DATA = f"""<urn:ex:a> <{RDF}type> <urn:ex:Box> .
<urn:ex:a> <urn:ex:in> <urn:ex:b> .
<urn:ex:a> <urn:ex:in> <urn:ex:c> .
<urn:ex:b> <{RDF}type> <urn:ex:Box> .
"""
SHAPES = """ex:S sh:targetClass ex:Box ; sh:property ex:P . ex:P sh:path ex:in ; sh:class ex:Box ; sh:severity sh:Info .
ex:T sh:targetClass ex:Box ; sh:sparql [ sh:message "{$this} is inside" ;
  sh:select "SELECT $this { $this ex:in ?x }" ] .
ex:Off sh:targetClass ex:Box ; sh:deactivated true ; sh:closed true ."""


@pytest.mark.parametrize("engine", ["fast", "pyshacl"])
def test_pickled_validator_gives_distinct_results_and_focus_nodes(turtle, engine):
    outcome = pickle.loads(pickle.dumps(Validator(turtle(SHAPES), engine=engine))).run(DATA)
    a, p, t = "<urn:ex:a>", "<urn:ex:P>", "<urn:ex:T>"
    assert outcome.results == [
        Result(a, p, p, "Info", sh("ClassConstraintComponent"), "<urn:ex:in>", "<urn:ex:c>", ""),
        Result(a, t, t, "Violation", sh("SPARQLConstraintComponent"), None, a, "urn:ex:a is inside"),
    ]
    assert outcome.focus == dict.fromkeys(("<urn:ex:S>", t), frozenset((a, "<urn:ex:b>")))


@pytest.mark.parametrize(
    ("shape", "local", "predicates"),
    [
        ("sh:property [ sh:path ( ex:p ex:q ) ; sh:lessThan ex:r ]", True, "pqr"),
        ("sh:not [ sh:path [ sh:inversePath ex:p ] ; sh:minCount 1 ]", False, "p"),
        ("sh:targetObjectsOf ex:p", False, "p"),
        ("sh:targetNode ex:a", False, ""),
        ("sh:closed true", True, None),
        ("sh:sparql [ sh:select 'SELECT $this { $this ex:p ?x FILTER EXISTS { ?x ex:q*|ex:r 1 } }' ]", False, "pqr"),
        ("sh:sparql [ sh:select 'SELECT $this { $this ?any 1 }' ]", False, None),
        ("sh:sparql [ sh:select 'SELECT $this { $this !ex:p 1 }' ]", False, None),
    ],
)
def test_validator_knows_how_far_its_shapes_look(turtle, shape, local, predicates):
    validator = Validator(turtle(f"ex:S sh:targetClass ex:Box ; {shape} ."))
    expected = None if predicates is None else {RDF + "type", RDFS + "subClassOf", *(f"urn:ex:{p}" for p in predicates)}
    assert (validator.local, validator.predicates) == (local, expected)


def test_fault_names_the_shapes(turtle):
    with pytest.raises(InputError, match=r"^office\.ttl line 2: sh:minCont"):
        Validator(turtle("ex:S sh:minCont 1 ."), name="office.ttl")


def test_every_bundled_query_runs_once_on_part_of_the_graph():
    text = "".join(path.read_text(encoding="utf-8") for path in sorted(bundled("shapes").glob("*.ttl")))
    queries = list(queries_of(Validator(text).shapes.by_node.values()))
    assert queries
    assert [each.place for each in queries if each.plan.mode == "each" or each.reads.everything] == []


def test_fast_engine_needs_neither_the_shacl_package_nor_rdflib(turtle):
    script = (
        "import sys; sys.modules.update(shacl=None, rdflib=None)\n"
        "from holdgraph.shacl.api import validate\n"
        "print(len(validate(*sys.argv[1:]).results))"
    )
    done = subprocess.run([sys.executable, "-c", script, DATA, turtle(SHAPES)], capture_output=True, text=True)
    assert done.stdout.strip() == "3", done.stderr


def test_a_run_frees_its_store_without_the_garbage_collector(turtle):
    validator = Validator(turtle(SHAPES))
    gc.collect()
    with collector_paused():
        before = sum(type(each) is QueryStore for each in gc.get_objects())
        assert validator.run(DATA).results
        assert sum(type(each) is QueryStore for each in gc.get_objects()) == before
