"""Each forgery computes the manifests again, so that only reproduction can find it."""

import hashlib
import json

import pytest


def failing_files(bag):
    verification = bag.verify()
    assert verification.intact.answer == "yes"
    assert verification.ok == (not verification.failures)
    return {failure.partition(":")[0].removeprefix("data/") for failure in verification.failures}


def drop_lines(bag, *words):
    lines = bag.text("graph.nq").splitlines(keepends=True)
    kept = [line for line in lines if not any(word in line for word in words)]
    assert len(kept) < len(lines)
    bag.write("graph.nq", "".join(kept))


@pytest.mark.parametrize("other_release", [False, True])
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("reports/report.json", '"status":"retained"', '"status":"eligible"'),
        ("reports/report.json", '"quote":"2024-05"', '"quote":"2004-05"'),
        ("reports/report.csv", "BX-30,retained", "BX-30,eligible"),
        ("index.html", 'BX-30</strong> <span class="status retained">retained', "BX-30</strong> <span>eligible"),
        ("graph.nq", '"retained"', '"eligible"'),
        ("graph.nq", '<urn:holdgraph:releaseDay> "99999999"', '<urn:holdgraph:releaseDay> "0"'),
        ("shapes.ttl", "?through > ?elapsed", "false"),
    ],
)
def test_a_changed_verdict_quote_fact_or_shape_fails_in_any_release(bag, name, old, new, other_release):
    bag.replace(name, old, new)
    if other_release:
        bag.from_another_release()
    assert name in failing_files(bag)


def test_a_verdict_and_its_results_changed_together_do_not_follow_from_the_facts(bag):
    drop_lines(bag, "/series/bx-30/0>")
    bag.replace("graph.nq", '"retained"', '"eligible"')
    bag.replace("receipt.json", '"not_checkable": []', '"not_checkable": ["urn:holdgraph:series/bx-30"]')
    bag.from_another_release()
    done = bag.office.run("capsule", "verify", bag.path, "--format", "json")
    assert done.code == 1
    wanted = "data/graph.nq: BX-30 does not reproduce: the shapes give it retention-unexpired, which it lacks"
    assert wanted in done.json["verdicts_reproduce"]["failures"]


def test_a_record_taken_out_of_the_shapes_sight_fails(bag):
    drop_lines(bag, "/series/bx-30/0>", "bx-30> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type>")
    bag.replace("graph.nq", '"retained"', '"eligible"')
    bag.from_another_release()
    assert any("family checks it" in failure for failure in bag.verify().failures)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("graph.nq", '<urn:holdgraph:category> "personnel"', '<urn:holdgraph:category> "minutes"'),
        ("prov.json", '"retained"', '"eligible"'),
        ("reports/report.html", "Zebrawood", "Oakwood"),
        ("index.html", "in force", "released"),
        ("receipt.json", '"as_of": "2026-08"', '"as_of": "2036-08"'),
    ],
)
def test_anything_that_does_not_follow_from_the_sources_fails(bag, name, old, new):
    bag.replace(name, old, new)
    assert name in failing_files(bag)


def forge_extract(bag, old, new):
    """Change a stored claim or hold, and give its blob the hash that it then needs."""
    text = bag.text("ledger.json")
    for name, content in json.loads(text)["blobs"].items():
        if old in content:
            forged = content.replace(old, new)
            text = text.replace(json.dumps(content), json.dumps(forged))
            text = text.replace(name, hashlib.sha256(forged.encode()).hexdigest())
    assert text != bag.text("ledger.json")
    bag.write("ledger.json", text)


@pytest.mark.parametrize("chosen", [[], ["BX-30"]])
def test_a_stored_claim_that_its_row_does_not_state_fails(checked, export, chosen):
    bag = export(records=chosen)
    forge_extract(bag, '"2024-05"', '"2004-05"')
    assert any("boxes.csv" in each and "what ledger.json has" in each for each in bag.verify().failures)


def test_a_stored_hold_that_its_row_does_not_state_fails(bag):
    forge_extract(bag, "[99999999]", "[0]")
    assert "data/ledger.json: hold LH-2 is not as its source states it" in bag.verify().failures


def test_a_changed_source_no_longer_has_its_hash(bag):
    name = next(each["original"] for each in bag.json("receipt.json")["sources"] if each["name"] == "holds.csv")
    bag.replace(name, "active", "lifted")
    assert name in failing_files(bag)


def test_a_status_changed_only_in_the_history_fails(checked, export):
    bag = export(all=True)
    bag.replace("history.nq", '<urn:holdgraph:status> "held"', '<urn:holdgraph:status> "eligible"')
    bag.from_another_release()
    assert failing_files(bag) == {"history.nq"}


def test_a_later_release_that_reads_wording_differently_says_not_checkable(bag, monkeypatch):
    from holdgraph.domain.holds import scope_reader
    from holdgraph.model.scope import Reading

    monkeypatch.setattr(scope_reader, "read_scope", lambda *_, **__: Reading())
    assert not bag.verify().ok
    bag.from_another_release()
    verification = bag.verify()
    assert (verification.ok, verification.verdicts_reproduce.answer) == (True, "partly")
    assert "another release" in verification.verdicts_reproduce.notes[-1]


def test_shapes_that_differ_from_this_releases_are_said_to(checked, export, monkeypatch):
    from holdgraph.capsule import verification
    from holdgraph.domain.rules import our_shapes

    bag = export()
    later = {name: turtle.replace("?through > ?elapsed", "?through > 0") for name, turtle in our_shapes().items()}
    monkeypatch.setattr(verification, "our_shapes", lambda: later)
    check = bag.verify().verdicts_reproduce
    assert check.answer == "partly"
    assert any("differ from those of this release" in note for note in check.notes)
    assert any("BX-10" in note for note in check.notes)
