"""Rulings in bulk: that a hold covers these records, or that it does not."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from holdgraph.domain.holds.criteria import hold_words
from holdgraph.domain.rulings.effects import WAS_HELD
from holdgraph.language.scope import is_common, says_what_it_is
from holdgraph.language.terms.distinctive import telling_words, watchable_words, words_to_watch
from holdgraph.language.terms.finder import TermFinder, plain_words
from holdgraph.ledger.decisions import Ruling, Selectors
from holdgraph.model.claims import identity
from holdgraph.model.errors import InputError, NotFoundError
from holdgraph.model.remedies import Remedy, compose, joined, option
from holdgraph.model.text import counted, shortened
from holdgraph.model.verdicts import HoldId
from holdgraph.questions.open_questions import OpenQuestions, holds_named
from holdgraph.questions.selecting import few
from holdgraph.questions.simulator import Answer, Simulator

# A word is common, and so no sign of a hold, if at least this many of the cleared records have it, and this share.
_COMMON_COUNT, _COMMON_SHARE = 10, 0.02
_SHOWN = 5


class Ruled(NamedTuple):
    answers: list[Answer]
    keys: list[str]  # the records that they take now
    notes: list[str]
    refused: list[str]


class How(NamedTuple):
    covers: bool
    rest: bool = False
    standing: bool = False
    selectors: Selectors = Selectors()
    workbook: str = ""


def holds_called(simulator: Simulator, open_questions: OpenQuestions, name: str) -> list[HoldId]:
    """The holds in force that have this id, or that a question is about."""
    holds = simulator.holds
    named = holds_named(simulator, name)
    if not named:
        asked = [
            each for each in (*open_questions.wordings.values(), *open_questions.waiting) if each.id == identity(name)
        ]
        if not asked or asked[0].kind != "hold":
            raise NotFoundError(compose(f'no hold has the id "{shortened(name)}"; ', Remedy("list-holds")))
        return list(asked[0].holds)
    in_force = [at for at in named if holds[at].in_force(simulator.context.as_of)]
    if not in_force:
        raise InputError(f"hold {holds[named[0]].id} is released, so there is nothing to rule on")
    if len({holds.chain_wording(at) for at in in_force}) > 1:
        first = [holds[at].statements[0] for at in in_force]
        ids = [
            f"{open_questions.wordings[each.wording].id} ({simulator.state.versions[each.claim[0]].name})"
            for each in first
        ]
        raise InputError(f'"{name}" names holds with different scopes; give one of {", ".join(ids[:6])}')
    return in_force


def rule(simulator: Simulator, stable_ids: Sequence[HoldId], keys: Sequence[str], how: How) -> Ruled:
    """With `rest`, or to clear, only records in doubt are taken; no ruling overrides a certain cover."""
    found, holds = Ruled([], [], [], []), simulator.holds
    how = how._replace(rest=how.rest or (how.standing and not how.covers))
    alike: dict[tuple[str, str], list[HoldId]] = {}
    for stable_id in stable_ids:
        alike.setdefault((holds[stable_id].key, holds.chain_wording(stable_id)), []).append(stable_id)
    for same in alike.values():
        taken = _taken(simulator, same, keys, how, found)
        found.keys.extend(taken)
        if taken or how.standing:
            found.answers.append(_answer(simulator, same, taken, how))
    return found


def _taken(simulator: Simulator, same: list[HoldId], keys: Sequence[str], how: How, found: Ruled) -> list[str]:
    holds = simulator.holds
    hold, reaches = holds[same[0]].id, {holds.reach(holds[at]) for at in same}
    doubted, held, others = [], [], []
    for key in keys:
        if not simulator.open_to_rulings[key].doubts.isdisjoint(same):
            doubted.append(key)
        elif not how.rest and not simulator.open_to_rulings[key].held_by.isdisjoint(same):
            held.append(simulator.series(key).id)
        elif not how.rest and not reaches.isdisjoint(simulator.context.registries(simulator.series(key).rows)):
            others.append(key)
    if held and not how.covers:
        found.refused.append(
            compose(
                f"{hold} certainly covers {few(held)}, and ",
                option("clear"),
                " cannot override that; ",
                Remedy("correct-reading"),
                ", or revoke the ruling that covers them",
            )
        )
    elif held:
        found.notes.append(f"{hold} already holds {counted(len(held), 'other record')} of those selected.")
    if others:
        fate = "are covered all the same" + ("" if how.standing else compose(" (", option("rest"), " leaves them out)"))
        found.notes.append(
            compose(
                f"Of those selected, {len(others):,} were not in doubt under {hold} and ",
                fate if how.covers else "need no ruling",
                ".",
            )
        )
    if gone := sum(simulator.now[key].status == "disposed" for key in doubted):
        found.notes.append(f"Of those in doubt under {hold}, {gone:,} had been disposed of already.")
    if how.covers:
        return doubted + others
    near = _near_misses(simulator, same, doubted)
    if near:
        fate = (
            "stay in doubt"
            if how.rest
            else compose("are cleared as you chose them, although ", option("rest"), " would leave them")
        )
        shown = [compose(f"{simulator.series(key).id}, as ", why) for key, why in list(near.items())[:_SHOWN]]
        more = f"; and {len(near) - _SHOWN:,} more" * (len(near) > _SHOWN)
        found.notes.append(compose("These ", fate, ": ", joined("; ", shown), f"{more}."))
    return [key for key in doubted if not (how.rest and key in near)]


def clearable(simulator: Simulator, holds: Iterable[HoldId], keys: Iterable[str]) -> Iterator[str]:
    """Those of these records that clearing the rest would take: in doubt, and no near miss."""
    among, guarded = frozenset(holds), simulator.context.rulings.select_records
    doubts = ((key, among & simulator.open_to_rulings[key].doubts) for key in keys)
    return (key for key, open_ in doubts if open_.difference(simulator.series(key).ruled.near if guarded else ()))


def _near_misses(simulator: Simulator, same: list[HoldId], keys: Iterable[str]) -> dict[str, str]:
    near = ((key, simulator.series(key).ruled.near) for key in keys) if simulator.context.rulings.select_records else ()
    return {key: simulator.why_near(hold, reasons[hold]) for key, reasons in near for hold in same if hold in reasons}


def _answer(simulator: Simulator, same: list[HoldId], keys: list[str], how: How) -> Answer:
    ruling = Ruling(
        subject=simulator.holds[same[0]].key,
        labels=[*simulator.hold_labels(same[:1])],
        wording=simulator.holds.chain_wording(same[0]),
        covers=how.covers,
        workbook=how.workbook,
        standing=how.standing,
        rest=how.rest,
        **how.selectors._asdict(),
    )
    if how.covers and how.selectors.mentions:
        ruling = replace(ruling, common=_common_short_names(simulator, how.selectors.mentions))
    elif how.covers and not any(how.selectors):
        ruling = replace(ruling, names=_names_among(simulator, same, keys))
    if not how.standing:
        return Answer(ruling, {key: simulator.series(key).fingerprint for key in keys})
    return Answer(ruling) if how.covers else _standing_clear(simulator, same, keys, ruling)


def _common_short_names(simulator: Simulator, terms: Sequence[str]) -> list[str]:
    """Student alone does not stand for Student Complaints, where many other records have it."""
    longer = [term for term in terms if len(plain_words(term)) > 1]
    finder, counts = TermFinder(longer), Counter[str]()
    for key in simulator.open_to_rulings if longer else ():
        counts.update(
            {
                each.short_name
                for row in simulator.series(key).rows
                for each in finder.find(row.names.every_line).values()
            }
        )
    return sorted(name for name, count in counts.items() if name and count >= _many(len(simulator.open_to_rulings)))


def _many(records: int) -> float:
    return max(_COMMON_COUNT, _COMMON_SHARE * records)


def _wording(simulator: Simulator, hold: HoldId) -> str:
    holds = simulator.holds
    claims = (simulator.contents.claim(it.claim) for link in holds.chain(hold) for it in holds[link].statements)
    return "\n".join(map(hold_words, claims))


def _names_among(simulator: Simulator, same: list[HoldId], keys: Sequence[str]) -> list[str]:
    """A list of ids has no term, so the hold's names that its records have stand in for one."""
    had = {word for key in keys for row in simulator.series(key).rows for word in telling_words(row.names.every_line)}
    words = telling_words(_wording(simulator, same[0])).items()
    names = ((word, written) for word, written in words if word in had and written[0].isupper())
    return sorted(written for word, written in names if not (is_common(word) or says_what_it_is(word)))


def _standing_clear(simulator: Simulator, same: list[HoldId], cleared: list[str], ruling: Ruling) -> Answer:
    """It remembers what was on file, and the words that should stop it at a record that was not."""
    if not all(map(simulator.shows, simulator.now)):
        raise InputError(
            compose(
                "a standing ruling would also clear records that you may not see; rule without ", option("standing")
            )
        )
    words = words_to_watch(_wording(simulator, same[0])) | simulator.context.rulings.term_words(same)
    counts = Counter(
        word
        for key in cleared
        for word in words.intersection(
            watchable_words("\n".join(row.names.every_line for row in simulator.series(key).own_rows))
        )
    )
    common = {word for word, count in counts.items() if count >= _many(len(cleared))}
    # One that an earlier ruling left for a person to look at stays that way.
    clearing = {each.seq for each in simulator.context.decisions.of_kind(Ruling) if not each.covers}
    near = ((key, simulator.series(key).ruled.near.get(hold)) for key in simulator.now for hold in same)
    waiting = {key for key, reason in near if reason and reason.ruling in clearing}
    on_file = {key: simulator.series(key).fingerprint for key in simulator.now if key not in waiting}
    on_file |= {key: WAS_HELD for key, own in simulator.open_to_rulings.items() if not own.held_by.isdisjoint(same)}
    return Answer(replace(ruling, watched=sorted(words), common=sorted(common)), on_file)
