from dataclasses import replace

import pytest

QUESTIONS = [
    "What about the Weir Cottage settlement?",
    "Weir Cottage e-mail",
    "Is H-21 in force?",
    "Who oils the bells?",
    "Who insures Weir Cottage?",
]
ADVICE = "Weir Cottage, also known as Clock Tower: offer a settlement of £90,000. H-21 is narrowed to e-mail and bells."


def replies(office, labels):
    return [replace(office.workspace.ask(question, labels=labels), stages=[]) for question in QUESTIONS]


def indexes(office):
    return {file.name: file.stat().st_mtime_ns for file in office.workspace.path.glob("index/passages/*.sqlite")}


@pytest.mark.parametrize("labels", [[], ["finance"]])
def test_a_restricted_document_changes_nothing_for_other_readers(town, labels):
    before, built = replies(town, labels), indexes(town)
    town.workspace.sources.add(town.write("advice.txt", ADVICE), access="legal")
    assert before[0].abstained
    assert (replies(town, labels), indexes(town)) == (before, built)
    assert b"90,000" not in b"".join(file.read_bytes() for file in town.workspace.path.glob("index/passages/*"))


@pytest.mark.parametrize("options", [[], ["--as", "Legal"], ["--as", "finance", "--as", "legal"]])
def test_the_owner_and_a_cleared_reader_see_it(town, options):
    town.workspace.sources.add(town.write("advice.txt", ADVICE), access="legal")
    assert "£90,000" in town.run("ask", QUESTIONS[0], *options).out


def test_a_restricted_passage_is_related_only_for_a_cleared_reader(town):
    town.workspace.sources.add(town.write("advice.txt", "The steeple is unsafe."), access="legal")
    cleared, other = (town.workspace.ask("Who built the steeple?", labels=labels) for labels in (["legal"], []))
    assert [each.source for each in cleared.related] == ["advice.txt"]
    assert (other.outcome, other.related) == ("nothing_found", [])


def test_a_restricted_row_is_absent_and_its_neighbours_are_not(office):
    rows = ["H-1,active,all permits of the Mill project,", "H-2,active,all leases of the Forge project,legal"]
    office.workspace.sources.add(office.write("holds.csv", "hold_id,status,scope,access", *rows))
    hidden, absent = (office.run("ask", f"Is {name} in force?", "--as", "clerk").out for name in ("H-2", "H-3"))
    assert hidden == absent
    assert "all permits" in office.run("ask", "Is H-1 in force?", "--as", "clerk").out
    assert "all leases" in office.run("ask", "Is H-2 in force?", "--as", "legal").out


def test_a_label_given_later_hides_earlier_versions(town):
    assert not town.workspace.ask("Who oils the bells?", labels=[]).abstained
    town.workspace.sources.add(town.write("bells.txt", "Struck out."), access="legal")
    assert town.workspace.ask("Who oils the bells?", labels=[]).abstained


def test_a_release_shows_without_its_restricted_letter(town):
    letter = town.write("letter.txt", "H-21 is released, since we paid £90,000.")
    town.workspace.holds.release("H-21", on="2026-02-01", evidence=letter, by="records officer", reason="letter")
    reply = town.workspace.ask("Is H-21 in force?", labels=[])
    assert reply.holds[0].status == "released"
    assert "letter.txt" not in repr(reply)


def test_a_record_held_by_a_restricted_hold_is_held_and_the_hold_is_not_named(town):
    secret = town.write("secret.csv", "hold_id,status,scope,access", "H-99,active,all financial records,legal")
    town.check(holds=secret)
    reply = town.workspace.ask("Can B-200 be destroyed?", labels=[])
    assert reply.records[0].status == "held"
    assert "H-99" not in repr(reply)
    assert "secret" not in repr(reply)
