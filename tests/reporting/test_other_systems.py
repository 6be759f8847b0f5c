"""What a spreadsheet, a shell or a console on Windows needs of our output."""

import os
import subprocess
import sys
import zipfile
from codecs import BOM_UTF8
from pathlib import Path
from types import SimpleNamespace

import pytest

from holdgraph.model import shell


@pytest.fixture
def report(office):
    office.write("data.ttl", "<urn:a> <urn:b> <urn:c> .")
    return office.check(office.write("boxes.csv", office.BOXES, "B1,permits,Åre,2010-01,2 years"), no_holds=True)


@pytest.mark.parametrize(
    ("command", "marked"),
    [
        (("check", "--no-holds", "--format", "csv"), True),
        (("runs", "show", "--report", "csv"), True),
        (("validate", "data.ttl", "--allow-empty", "-f", "csv"), True),
        (("query", "records", "--format", "csv"), False),
    ],
)
def test_a_csv_file_has_one_byte_order_mark_but_standard_output_and_sparql_have_none(office, report, command, marked):
    printed = office.run(*command).out
    office.run(*command, "-o", "out.csv")
    assert printed[0].isalpha()
    assert Path("out.csv").read_bytes().startswith(BOM_UTF8 * marked + printed.splitlines()[0].encode())


def test_the_api_and_a_capsule_mark_their_csv_files(office, report):
    report.write("out.csv", "csv")
    office.workspace.capsules.export("out.zip")
    with zipfile.ZipFile("out.zip") as capsule:
        (table,) = [capsule.read(name) for name in capsule.namelist() if name.endswith("reports/report.csv")]
    assert [
        each.count(BOM_UTF8) == each.startswith(BOM_UTF8) == 1 for each in (table, Path("out.csv").read_bytes())
    ] == [True] * 2


@pytest.mark.parametrize("form", ["SELECT ?s ?p ?o", "CONSTRUCT { ?s ?p ?o }"])
def test_sparql_csv_tells_a_blank_node_from_a_literal(office, report, form):
    query = form + ' WHERE { BIND(BNODE() AS ?s) BIND(<urn:p> AS ?p) BIND("b" AS ?o) }'
    node, *others = office.run("query", query, "--format", "csv").out.splitlines()[1].split(",")
    assert (node[:2], others) == ("_:", ["urn:p", "b"])


@pytest.mark.parametrize(
    ("value", "command_prompt", "powershell"),
    [
        ("lists/2026.csv", "lists/2026.csv", None),
        ("O'Neill R&D (old).csv", '"O\'Neill R&D (old).csv"', None),
        (r"\\files\c$\Records", r'"\\files\c$\Records"', None),
        ("", '""', None),
        ("$fees O'Neill", '"$fees O\'Neill"', "'$fees O''Neill'"),
        ('the "Quay"', '"the ""Quay"""', "'the \"Quay\"'"),
        ("a %TEMP% b", '"a "^%"TEMP"^%" b"', "'a %TEMP% b'"),
        ("D:\\my files\\", '"D:\\my files\\\\"', "'D:\\my files\\'"),
    ],
)
def test_a_value_is_quoted_for_the_shells_of_windows(monkeypatch, value, command_prompt, powershell):
    monkeypatch.setattr(shell, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.delenv("SHELL", raising=False)
    monkeypatch.delenv("PROMPT", raising=False)
    assert shell.shell_quoted(value) == (powershell or command_prompt)
    monkeypatch.setenv("PROMPT", "$P$G")
    assert shell.shell_quoted(value) == command_prompt


def test_messages_are_utf8_whatever_the_code_page(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "holdgraph", "verify", "--workspace", tmp_path / "Łódź"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "Łódź" in done.stderr.decode()
