"""Shortcuts give what the outcome shapes find the long way, in work that grows with the family and no faster."""

import random
from copy import copy

import pytest

from holdgraph.check import shortcuts
from holdgraph.check.rulebook import Rulebook, listed_nodes
from holdgraph.check.shortcuts import LISTED_LEVELS, Earlier, Shortcuts
from holdgraph.check.terms import HG, TRUE, A
from holdgraph.domain.rules import our_shapes

KINDS = [
    (HG.HoldActiveShape, "held", "<urn:hold:1>"),
    (HG.HoldActiveShape, "held", "<urn:hold:2>"),
    (HG.HoldMayApplyShape, "undetermined", ""),
    (HG.RetentionPermanentShape, "retained", ""),
    (HG.TransferDueShape, "retained", ""),
    ("<urn:shape:not-expired>", "retained", ""),
    ("<urn:shape:warning>", None, ""),
]
FAMILIES = {
    "wide": lambda n: [0] if n else [],
    "deep": lambda n: [n - 1] if n else [],
    "deep with a leaf at each level": lambda n: [(n - 1) // 2 * 2] if n else [],
    "shared": lambda n: [0, 1] if n > 1 else [],
    "linked": lambda n: [n - 1, n + 1] if n % 2 else [],
}


@pytest.fixture(scope="module")
def rulebook():
    return Rulebook(our_shapes(), {}, "fast")


def facts_of(containers, queued=(), transferred=()):
    lines = [f"<urn:r:{n}> {A} {HG.Series} .\n" for n in range(len(containers))]
    for n, outer in enumerate(containers):
        for predicate in (HG.inside, HG.sharedBy)[: len(outer)]:
            lines += [f"<urn:r:{n}> {predicate} <urn:r:{each}> .\n" for each in outer]
    lines += [f"<urn:r:{n}> {HG.queued} {TRUE} .\n" for n in queued]
    return "".join(lines + [f"<urn:r:{n}> {HG.transferredBy} <urn:certificate> .\n" for n in transferred])


def results_of(kinds):
    return [Earlier(f"<urn:r:{n}/result/{at}>", f"<urn:r:{n}>", *kind) for at, (n, kind) in enumerate(kinds)]


@pytest.mark.parametrize("levels", [1, 20])
@pytest.mark.parametrize("seed", range(25))
def test_shortcuts_give_every_result_nearby_and_every_kind_further_off(rulebook, monkeypatch, seed, levels):
    rng, records = random.Random(seed), range(12)
    within = (lambda n: records) if seed % 3 == 0 else range  # the first makes rings
    containers = [rng.sample(within(n), min(n, rng.choice([0, 1, 1, 1, 1, 2]))) for n in records]
    facts = facts_of(containers, rng.sample(records, 8), rng.sample(records, 3))
    earlier = results_of((rng.choice(records), rng.choice(KINDS)) for _ in range(rng.choice([1, 2, 4, 9])))
    known = {each.node: each if levels == 20 else each[2:] for each in earlier}

    def taken_on():
        found = {(each.focus, known[each.node]) for each in earlier if levels == 1}
        for number, result in rulebook.second_pass(facts, earlier, ()).results:
            nodes = listed_nodes(result) if rulebook.rules[number].inherits else [None]
            found |= {(result.focus, known.get(node), *[number] * (levels == 20)) for node in nodes}
        return found

    monkeypatch.setattr(shortcuts, "LISTED_LEVELS", levels)
    short = taken_on()
    rulebook.second = copy(rulebook.second)  # rulebooks share their compiled shapes
    monkeypatch.setattr(rulebook.second, "predicates", frozenset())
    assert short == taken_on()


@pytest.mark.parametrize("family", FAMILIES)
def test_ten_times_the_family_has_no_more_than_twelve_times_the_shortcuts(family):
    def triples(size):
        facts = facts_of([FAMILIES[family](n) for n in range(size)], queued=range(size))
        earlier = results_of((n, kind) for n in range(size) for kind in KINDS[1:4])
        return Shortcuts(facts, earlier).facts.count("\n")

    assert triples(1001) <= 12 * triples(101)


def chain(office, closed):
    rows = [f"B{n},{f'B{n - 1}' if n else ''},{year},1 year" for n, year in enumerate(closed)]
    return office.write("boxes.csv", "series_id,parent_id,record_closed,retention_period", *rows)


def test_the_innermost_record_keeps_the_outermost_of_a_long_chain(office):
    assert set(office.statuses(chain(office, [2010] * 199 + [2026]), no_holds=True).values()) == {"retained"}


def test_a_deep_container_says_how_many_results_it_does_not_list(office):
    report = office.check(chain(office, [2010] + [2026] * 30), no_holds=True)
    reasons = [each.reason for each in report.results() if each.record == "B0"]
    assert len(reasons) == LISTED_LEVELS
    assert sum(f"and for {30 - LISTED_LEVELS} further off" in reason for reason in reasons) == 1


def test_a_ring_at_the_foot_of_a_deep_chain_is_found(office):
    inside = {f"B{number}": f"B{number - 1}" for number in range(1, 15)} | {"B0": "", "R1": "B14; R2", "R2": "R1"}
    rows = (f"{name},permits,Quay,2012,5 years,{outer}" for name, outer in inside.items())
    report = office.check(office.write("b.csv", f"{office.BOXES},parent_id", *rows), no_holds=True)
    looped = (each for each in report.results() if each.reason.startswith("Its containers lead back"))
    assert {each.record for each in looped} == {"R1", "R2"}
