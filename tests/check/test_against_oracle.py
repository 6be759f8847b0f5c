"""Both engines against the rules of the manual, worked out here by other means, on seeded random offices."""

import random
from typing import NamedTuple

import pytest

from holdgraph.domain.holds import scope_reader
from holdgraph.model.scope import Clause, Reading

CATEGORIES = ["permits", "contracts", "correspondence"]
PROJECTS = ["Milldam", "Northgate", "Quayside"]
RANK = ["held", "retained", "undetermined", "eligible"]


class Part(NamedTuple):
    """A clause or an exception; an empty list is any."""

    categories: list
    projects: list
    first: int
    last: int
    certain: bool = True
    exceptions: tuple = ()


class Hold(NamedTuple):
    active: bool
    parts: list
    continues: str = ""
    successor: str = ""


class Box(NamedTuple):
    category: str
    project: str
    opened: int | None
    closed: int | None
    years: int
    parent: str


def random_part(rng, rich, exception=False):
    first = rng.randint(2005, 2020)
    span = rng.choice([(first, 9999), (first, first + rng.randint(0, 6)), *[(0, 9999)] * rich])
    categories = rng.sample(CATEGORIES, rng.randint(1 - rich, 2))
    exceptions = tuple(random_part(rng, rich, True) for _ in range(rng.randint(0, 2) if rich and not exception else 0))
    return Part(categories, rng.sample(PROJECTS, rng.random() < 0.8), *span, not rich or rng.random() < 0.7, exceptions)


def random_office(rng, rich=False):
    names = [f"H{n}" for n in range(rng.randint(2, 6))]
    holds = {}
    for number, name in enumerate(names):
        earlier = rng.choice(names[:number] or [""]) if rng.random() < 0.93 else rng.choice([*names, "H99"])
        continues = earlier if rng.random() < 0.4 else ""
        parts = [] if continues else [random_part(rng, rich) for _ in range(rng.randint(1, 1 + rich))]
        active = rng.random() < 0.55
        successor = rng.choice([*names[number + 1 :], "H98"]) if not active and rng.random() < 0.3 else ""
        holds[name] = Hold(active, parts, continues, successor)
    boxes = {}
    for number in range(12):
        closed = rng.randint(2004, 2023)
        boxes[f"B{number}"] = Box(
            rng.choice([*CATEGORIES * 3, ""]),
            rng.choice([*PROJECTS * 3, ""]),
            closed - rng.randint(0, 5) if rng.random() < 0.4 else None,
            closed if rng.random() < 0.9 else None,
            rng.choice([1, 3, 7]),
            rng.choice(list(boxes)) if boxes and rng.random() < 0.2 else "",
        )
    return holds, boxes


def names_fit(part, box):
    """True, False, or None when a blank leaves it open."""
    tests = [
        True if not named else value in named if value else None
        for named, value in ((part.categories, box.category), (part.projects, box.project))
    ]
    return False if False in tests else None if None in tests else True


def covers(part, box):
    known = set(range(box.opened or box.closed, (box.closed or box.opened) + 1)) if box.opened or box.closed else set()
    possible = known if box.closed else set(range(box.opened or 0, 10_000))
    span = set(range(part.first, part.last + 1))
    if names_fit(part, box) is False or not span & possible:
        return False
    doubts = [out for out in part.exceptions if names_fit(out, box) is not False]
    if any(
        out.certain and names_fit(out, box) and out.first <= min(possible) and max(possible) <= out.last
        for out in doubts
    ):
        return False
    excepted = any(all(out.first <= year <= out.last for year in known) for out in doubts)
    dated = span & known or len(span) == 10_000
    return True if part.certain and names_fit(part, box) and dated and not excepted else None


def scope(holds, name):
    """The parts of the whole chain, or None if it cannot be followed."""
    seen = []
    while name in holds and name not in seen:
        if not holds[name].continues:
            return holds[name].parts
        seen.append(name)
        name = holds[name].continues
    return None


def oracle(holds, boxes):
    own, of_holds = {}, {}
    for key, box in boxes.items():
        binding, statuses = set(), {"eligible"}
        for name, hold in holds.items():
            parts, orphaned = scope(holds, name), hold.successor and hold.successor not in holds
            answers = [None] if parts is None else [covers(part, box) for part in parts]
            if hold.active and True in answers:
                binding.add(name)
                statuses.add("held")
            elif (hold.active and None in answers) or (
                orphaned and (parts is None or any(covers(p._replace(exceptions=()), box) is not False for p in parts))
            ):
                statuses.add("undetermined")
        of_holds[key] = set(statuses), set(binding)
        statuses.add(
            "undetermined" if box.closed is None else "retained" if box.closed + box.years >= 2026 else "eligible"
        )
        own[key] = statuses, binding
    for key in reversed(boxes):
        for mine, containers in zip(own[key], own.get(boxes[key].parent, ()), strict=False):
            containers |= mine
    for key, box in boxes.items():
        outer = box.parent
        while outer:
            for mine, containers in zip(own[key], of_holds[outer], strict=True):
                mine |= containers
            outer = boxes[outer].parent
    return {key: (min(statuses, key=RANK.index), sorted(binding)) for key, (statuses, binding) in own.items()}


def words(hold):
    if hold.continues:
        return f"continues the scope of {hold.continues}."
    part = hold.parts[0]
    where = f"the {part.projects[0]} project" if part.projects else "any project"
    return f"all {' and '.join(part.categories)} relating to {where}, {part.first} " + (
        "onward." if part.last == 9999 else f"to {part.last}."
    )


def decide(office, holds, boxes, engine="fast", words=words):
    register = [f'{n},{"active" if h.active else "released"},"{words(h)}",{h.successor}' for n, h in holds.items()]
    rows = [
        f"{key},{b.category},{b.project},{b.closed or ''},{b.years} years,{b.opened or ''},{b.parent}"
        for key, b in boxes.items()
    ]
    report = office.check(
        office.write("boxes.csv", office.BOXES + ",record_opened,parent_id", *rows),
        holds=office.write("holds.csv", "hold_id,status,scope,superseded_by", *register),
        engine=engine,
        dry_run=True,
    )
    return {record.series_id: (record.status, record.holds) for record in report.records()}, list(report.results())


@pytest.mark.parametrize("seed", range(40))
def test_engines_agree_with_the_oracle_on_plain_scopes(office, seed):
    holds, boxes = random_office(random.Random(seed))
    decided, results = decide(office, holds, boxes)
    assert decided == oracle(holds, boxes)
    if seed < 8:
        assert decide(office, holds, boxes, "pyshacl") == (decided, results)


@pytest.mark.parametrize("seed", range(60))
def test_engines_agree_with_the_oracle_on_doubts_and_exceptions(office, monkeypatch, seed):
    holds, boxes = random_office(random.Random(seed), rich=True)
    read_scope, by_words = scope_reader.read_scope, {f"scope {id(hold)}": hold for hold in holds.values()}

    def clause(part, vocabulary, exception=False):
        categories = tuple(vocabulary.term("category", name, exception=exception) for name in part.categories)
        projects = tuple(vocabulary.term("project", name, exception=exception) for name in part.projects)
        span = part.first and part.first * 10_000 + 101, 99_999_999 if part.last == 9999 else part.last * 10_000 + 1231
        return Clause(
            part.certain,
            categories,
            projects,
            (),
            *span,
            tuple(clause(out, vocabulary, True) for out in part.exceptions),
        )

    def reading(text, vocabulary, **options):
        if text not in by_words:
            return read_scope(text, vocabulary, **options)
        return Reading(tuple(clause(part, vocabulary) for part in by_words[text].parts))

    def placeholder(hold):
        return words(hold) if hold.continues else f"scope {id(hold)}"

    monkeypatch.setattr(scope_reader, "read_scope", reading)
    decided, results = decide(office, holds, boxes, words=placeholder)
    assert decided == oracle(holds, boxes)
    if seed < 8:
        assert decide(office, holds, boxes, "pyshacl", placeholder) == (decided, results)


@pytest.mark.parametrize("seed", range(15))
def test_a_further_hold_or_a_blank_never_makes_a_record_eligible(office, seed):
    rng = random.Random(seed)
    holds, boxes = random_office(rng)

    def eligible(holds, boxes):
        return {key for key, (status, _) in decide(office, holds, boxes)[0].items() if status == "eligible"}

    before = eligible(holds, boxes)
    assert eligible({**holds, "H50": Hold(True, [random_part(rng, False)])}, boxes) <= before
    for blank in {"category": ""}, {"project": ""}, {"closed": None}:
        assert eligible(holds, {key: box._replace(**blank) for key, box in boxes.items()}) <= before
