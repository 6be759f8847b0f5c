"""A small validation is mostly start-up, so it must not import what it does not need."""

import subprocess
import sys

import pytest

SLOW = {"typer", "rich", "pydantic", "pydantic_core", "rdflib", "pyshacl", "jinja2", "regex", "dataclasses"}
RULE = 'ex:S sh:rule [ a sh:SPARQLRule ; sh:construct "CONSTRUCT { $this ex:label ?n } { BIND (1 AS ?n) }" ] .'


@pytest.mark.parametrize(("more", "flags", "status"), [("", [], 1), (RULE, ["-a", "-e", "shapes.ttl"], 0)])
def test_validate_imports_no_slow_library(write, more, flags, status):
    shapes = 'ex:S sh:targetClass ex:Box ; sh:property [ sh:path ex:label ; sh:minCount 1 ; sh:pattern "^1" ] .' + more
    files = write("data.ttl", "ex:a a ex:Box ."), "-s", write("shapes.ttl", shapes)
    command = [sys.executable, "-X", "importtime", "-m", "holdgraph", "validate", *files, *flags]
    done = subprocess.run(command, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (done.returncode, "pyoxigraph" in imported, imported & SLOW) == (status, True, set())
