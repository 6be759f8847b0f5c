"""The manual names everything that exists, and its examples run."""

import re
import shutil
from pathlib import Path

import pytest
import typer

import holdgraph
from holdgraph.cli import application
from holdgraph.model.bundled import bundled

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


def test_every_command_is_documented_and_no_other():
    rows = re.findall(r"^\|`(\w+) ?([a-z\\|]*)", page("commands.md"), re.MULTILINE)
    documented = {name: set(filter(None, more.split("\\|"))) for name, more in rows}
    commands = typer.main.get_command(application()).commands
    assert documented == {name: set(getattr(command, "commands", ())) for name, command in commands.items()}


def test_version_is_the_packages(office):
    assert f'version = "{office.run("--version").out.split()[1]}"' in (ROOT / "pyproject.toml").read_text()


def test_every_rule_is_documented(office):
    assert [
        rule.id for rule in office.workspace.rules() if f"`{rule.id}`" not in page("checking.md") + page("signoff.md")
    ] == []


def test_public_names_are_exactly_these_and_are_documented():
    names = """Answer Evidence Explanation HoldgraphError InputError NotFoundError QueryError Record Remedy Report
               Result ValidationReport ValidationResult Workspace WorkspaceError validate"""
    assert [getattr(holdgraph, name).__name__ for name in holdgraph.__all__] == names.split()
    members = [name for name in dir(holdgraph.Workspace) if not name.startswith("_")]
    assert [name for name in (*holdgraph.__all__, *members) if f"`{name}" not in page("api.md")] == []


def test_api_example_runs(office, capsysbinary):
    shutil.copytree(bundled("corpus", "reviews"), "reviews")
    exec(re.search(r"```python\n(.*?)```", page("api.md"), re.DOTALL)[1], {})
    assert capsysbinary.readouterr().out.endswith(b"covers\n")


def test_settings_and_shapes_examples_load(office):
    office.write("holdgraph.toml", re.search(r"```toml\n(.*?)```", page("workspace.md"), re.DOTALL)[1])
    shutil.copy(bundled("ontology", "categories.ttl"), "our-terms.ttl")
    shapes = office.write("s.ttl", re.search(r"```turtle\n(.*?)```", page("checking.md"), re.DOTALL)[1])
    boxes = office.write("b.csv", "series_id,Date shut,retention_period", "B1,03/07/2010,FE+1", "X,2010,1 year")
    assert office.statuses(boxes, shapes=shapes, no_holds=True) == {"B1": "eligible", "X": "undetermined"}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text()):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
