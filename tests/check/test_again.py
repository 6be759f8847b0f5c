"""A check decides again only what has changed, and its verdicts are those of a check from nothing."""

import contextlib
import io
import json
import os
import random
import shutil
from datetime import date, timedelta

import pyoxigraph as ox
import pytest
from pydantic_core import to_json

from holdgraph import InputError, NotFoundError
from holdgraph.access import checking
from holdgraph.check.terms import PREFIXES
from holdgraph.domain.context import CheckContext
from holdgraph.model.digest import digest, plain_digest
from holdgraph.query.named_queries import query_text
from holdgraph.reporting import json_report

WHO = {"by": "Records officer", "reason": "Agreed"}
HEADER = "series_id,series_title,record_category,related_project,record_closed,retention_code,overlapping_expires,parent_id,queue_status,Notes"  # noqa: E501
START = date(2026, 8, 28)
PROJECTS, KINDS = ["Milldam", "Northgate", "Otter Quay", ""], ["permits", "contracts", "financial"]
SCOPES = [
    "all permits relating to the Milldam project",
    "all records of the Otter Quay project, 2015 to 2020",
    "all contracts except those of the Northgate project",
    "all financial records of the Heron Weir project",
    "All records concerning the footbridge.",
    "continues the scope of H0",
    "continues the scope of H9",
    "all records of the Milldan project",
    "all records except correspondence",
    "Boxes B3 and B11.",
]
SEEDS = int(os.environ.get("HOLDGRAPH_SEEDS", "3"))


def stored(office, run=None):
    view = office.workspace._folder.view(None)
    run = view.run(run)
    return list(view.verdicts(run)), dict(run.summary), run.carried_over


class Story:
    def __init__(self, office, seed):
        self.office, self.workspace, self.random, self.day = office, office.workspace, random.Random(seed), START
        self.pick = self.random.choice
        self.boxes = {f"B{number}": self.row(number) for number in range(14)}
        self.holds = {f"H{number}": ["active", self.pick(SCOPES[:4]), ""] for number in range(2)}
        self.items = {"S3": "3 years", "S6": "6 years", "SR": "Review after 3 years", "SP": "Permanent"}

    def near(self, years=0):
        return (START + timedelta(self.random.randint(-3, 8))).replace(year=START.year - years).isoformat()

    def row(self, number):
        pick = self.pick
        return [
            pick(["Ledgers", "Footbridge tenders", "Foot bridge files", "Letters", "Heron Weir accounts"]),
            pick(KINDS),
            pick(PROJECTS),
            pick([self.near(3), self.near(6), "2012-04", "2019"]),
            pick(["S3", "S3", "S6", "S6", "SR", "SP"]),
            pick(["", "", "", self.near()]),
            pick(["", "", "", "", f"B{self.random.randrange(number)}" if number else ""]),
            pick(["", "queued"]),
            pick([""] * 9 + ["DO NOT DESTROY"]),
        ]

    def check(self, **options):
        write = self.office.write
        holds = (f'{name},{status},"{scope}",{ends}' for name, (status, scope, ends) in self.holds.items())
        self.office.check(
            write("b.csv", HEADER, *(",".join([name, *row]) for name, row in self.boxes.items())),
            holds=write("h.csv", "hold_id,status,scope,released", *holds),
            schedule=write("s.csv", "code,instruction", *map(",".join, self.items.items())),
            as_of=self.day,
            **options,
        )

    def pass_days(self):
        self.day += timedelta(self.pick([1, 1, 1, 2, 3, -2]))

    def edit_row(self):
        number, cell = self.random.randrange(14), self.random.randrange(9)
        self.boxes.setdefault(f"B{number}", self.row(number))[cell] = self.row(number)[cell]

    def move_rows(self):
        self.boxes = dict(self.random.sample([*self.boxes.items()], len(self.boxes) - self.pick([0, 1])))

    def add_hold(self):
        self.holds[f"H{len(self.holds)}"] = ["active", self.pick(SCOPES), ""]

    def edit_hold(self):
        hold = self.holds[self.pick([*self.holds])]
        hold[:] = self.pick([["released", hold[1], self.near()], ["active", self.pick(SCOPES[:5]), ""]])

    def edit_item(self):
        self.items[self.pick(["S3", "S6"])] = self.pick(["3 years", "6 years"])

    def release(self):
        letter = self.office.write("letter.txt", "Released.")
        self.workspace.holds.release(self.pick([*self.holds]), on=self.near(), evidence=letter, **WHO)

    def rule(self):
        chosen = self.pick([{"records": [self.pick([*self.boxes])]}, {"rest": True, "standing": True}, {"rest": True}])
        self.workspace.claims.rule(self.pick([*self.holds]), covers=self.pick([True, False]), **chosen, **WHO)

    def rule_on_a_term(self):
        self.workspace.claims.rule(self.pick([*self.holds]), covers=True, standing=True, mentions="footbridge", **WHO)

    def keep(self):
        self.workspace.batches.retain([self.pick([*self.boxes])], until=self.pick([None, "2999-01-01"]), **WHO)

    def answer(self):
        for question in self.workspace.claims.list(counted=0):
            if words := {"change": "accept", "order": self.pick(["keep", "harmless"])}.get(question.kind):
                self.workspace.claims.set(question.id, words, **WHO)
                break

    def revoke(self):
        for decision in self.random.sample(made := self.workspace.claims.decisions(), min(1, len(made))):
            self.workspace.claims.revoke(decision.number, **WHO)

    STEPS = (pass_days, pass_days, pass_days, edit_row, move_rows, add_hold, edit_hold, edit_item, release, rule)
    STEPS += (add_hold, rule, rule_on_a_term, keep, answer, revoke)

    def assert_queries_answer_as_a_new_store(self):
        self.workspace.export(out := io.BytesIO(), "nquads")
        fresh = ox.Store()
        fresh.load(out.getvalue(), ox.RdfFormat.N_QUADS)
        for name in "records", "pull-list":
            theirs = [
                [each and each.value for each in row] for row in fresh.query(query_text(name, {}), prefixes=PREFIXES)
            ]
            assert [list(row.values()) for row in self.workspace.query(name).rows] == theirs


@pytest.mark.parametrize("seed", range(SEEDS))
def test_after_any_changes_the_verdicts_are_those_of_a_full_check(office, seed):
    story, carried_over = Story(office, seed), 0
    story.check()
    for number in range(24):
        steps = story.random.choices(Story.STEPS, k=story.pick([1, 1, 2]))
        for step in steps:
            with contextlib.suppress(InputError, NotFoundError):  # such as a ruling on a released hold
                step(story)
        if number % 8 == 7:
            story.assert_queries_answer_as_a_new_store()
        story.check()
        *ours, count = stored(office)
        # Rolled back, so that the next check too starts from one that took verdicts over.
        with contextlib.suppress(InterruptedError), office.workspace._folder.ledger().writing():
            story.check(full=True)
            assert (*ours, 0) == stored(office), (number, [step.__name__ for step in steps])
            raise InterruptedError
        carried_over += count
    assert carried_over > 100
    assert office.workspace.verify().ok


def test_only_what_changed_is_decided_again(office):
    rows = ["B1,permits,Milldam,2021-09-01,5 years", "B2,permits,Quay,2012,5 years", "B3,contracts,Quay,2012,5 years"]
    holds = ["hold_id,status,scope", "H1,active,all permits relating to the Northgate project"]

    def check(day="2026-09-01", **options):
        files = office.write("b.csv", office.BOXES, *rows), office.write("h.csv", *holds)
        return list(office.statuses(files[0], holds=files[1], as_of=day, **options).values()), stored(office)[2]

    assert check() == (["retained", "eligible", "eligible"], 0)
    assert check() == (["retained", "eligible", "eligible"], 3)
    assert check("2026-09-02") == (["eligible"] * 3, 2)
    holds.append("H2,active,all contracts relating to the Quay project")
    assert check("2026-09-02") == (["eligible", "eligible", "held"], 2)
    rows[1] = "B2,permits,Quay,2024,5 years"
    assert check("2026-09-02") == (["eligible", "retained", "held"], 2)
    assert check("2026-09-02", full=True)[1] == 0
    assert len(office.workspace._folder.view(None).history("B3")) == 6


@pytest.mark.parametrize("fate", ["kept", "cut short", "deleted"])
def test_a_report_from_kept_lines_is_the_one_that_is_rendered_anew(office, monkeypatch, fate):
    monkeypatch.setattr(json_report, "PART_BLOCKS", 1)
    rows = (f"B{number},permits,Milldam,2021-{'09' if number == 7 else '01'}-01,5 years" for number in range(260))
    boxes, kept = office.write("b.csv", office.BOXES, *rows), office.workspace.path / "index" / "report"
    office.check(boxes, no_holds=True, as_of="2026-09-01").write(io.BytesIO())
    before = set(kept.iterdir())
    for file in before if fate != "kept" else ():
        file.write_bytes(file.read_bytes()[:-9]) if fate == "cut short" else file.unlink()
    report = office.check(boxes, no_holds=True, as_of="2026-09-02")
    report.write(first := io.BytesIO())
    assert len(before & set(kept.iterdir())) == 1
    shutil.rmtree(kept)
    report.write(second := io.BytesIO())
    assert first.getvalue() == second.getvalue()
    assert {each["status"] for each in json.loads(first.getvalue())["records"]} == {"eligible"}


NAMED = [
    "B1,Ledgers,financial,Milldam,2012,5 years,",
    "B2,Ledgers,financial,Quay,2012,5 years,",
    "B3,Heron Weir ledgers,financial,Quay,2012,5 years,",
    "B4,Ledgers,financial,Quay,2012,5 years,Bills for Heron Weir",
    "B5,Ledgers,financial,Heron Wier,2012,5 years,",
    "B6,Ledgers,permits,Northgate,2012,5 years,",
]


def check_named(office, *holds, rows=NAMED, **options):
    header = "series_id,series_title,record_category,related_project,record_closed,retention_period,Description"
    register = office.write("h.csv", "hold_id,status,scope", *holds)
    return office.check(office.write("b.csv", header, *rows), holds=register, as_of="2026-09-01", **options)


@pytest.mark.parametrize(
    ("scope", "reached"),
    [
        ("all records of the Heron Weir project", ["B3", "B4", "B5"]),
        ("all records of the Milldam project", ["B1"]),
        ("Box B2.", ["B2"]),
        ("continues the scope of H1", ["B6"]),
    ],
)
def test_a_new_hold_has_only_the_records_that_it_could_reach_read_again(office, monkeypatch, scope, reached):
    first, read, series = "H1,active,all permits of the Northgate project", [], CheckContext.series
    check_named(office, first)
    monkeypatch.setattr(CheckContext, "series", lambda self, *it: read.append(it[0].key.upper()) or series(self, *it))
    check_named(office, first, f"H2,active,{scope}")
    assert read == reached
    patched = stored(office)[:2]
    check_named(office, first, f"H2,active,{scope}", full=True)
    assert patched == stored(office)[:2]


def test_a_hold_that_matches_nothing_is_reported_though_no_record_is_decided_for_it(office):
    first = "H1,active,all permits of the Northgate project"
    check_named(office, first)
    report = check_named(office, first, "H2,active,all records of the Larkspur project")
    assert [each.record for each in report.results() if each.rule == "hold-unmatched"] == ["H2"]


def test_kept_lines_quote_the_present_version_of_the_register(office, monkeypatch):
    monkeypatch.setattr(json_report, "PART_BLOCKS", 1)
    rows = [*NAMED, *(f"C{number},Ledgers,permits,Northgate,2012,5 years," for number in range(260))]
    first, kept = "H1,active,all permits of the Northgate project", office.workspace.path / "index" / "report"
    check_named(office, first, rows=rows).write(io.BytesIO())
    before = set(kept.iterdir())
    report = check_named(office, "H2,active,all records of the Milldam project", first, rows=rows)
    report.write(patched := io.BytesIO())
    assert len(before & set(kept.iterdir())) == 1
    written = json.loads(patched.getvalue())
    assert written["results"] == [json.loads(to_json(each)) for each in report.results()]
    assert written["records"] == [json.loads(to_json(each)) for each in report.records()]
    assert {each["line"] for each in written["results"] if each["holds"] == ["H1"]} == {3}


def test_scopes_read_ahead_by_a_worker_are_read_as_they_would_have_been(office, monkeypatch):
    holds = "H1,active,all permits of the Northgate project", "H2,active,all ledgers relating to Milldam"
    started, head_start = [], checking.head_start
    monkeypatch.setattr(checking, "_WORTH_A_HEAD_START", 3)
    monkeypatch.setattr(checking, "head_start", lambda *it: started.append(head_start(*it)) or started[0])
    check_named(office, *holds, jobs=2)
    assert "all permits of the Northgate project" in [each.text for each in started[0].result()]
    check_named(office, *holds, full=True)
    ahead, usual = office.workspace._folder.view(None).all_runs
    assert (ahead.holds, ahead.verdict_blocks) == (usual.holds, usual.verdict_blocks)


@pytest.mark.parametrize("text", ["7 years", "7 années", 'a "b" \\ \n\x1f\x7f'])
def test_the_quick_digest_is_the_usual_one(text):
    parts = "period", text, ("dated", 20170405, False), [], None
    assert plain_digest(*parts) == digest(*parts)
