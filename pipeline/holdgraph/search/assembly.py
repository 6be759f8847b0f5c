"""Chooses the evidence within a budget: each part's answer, then counterevidence, context and further matches."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from holdgraph.model.text import listed
from holdgraph.search.following import Follower, Lead
from holdgraph.search.lexical import Hit
from holdgraph.search.question import ParsedQuestion, Subquestion
from holdgraph.search.reply import RecordStatus
from holdgraph.search.retrieval import Searched, in_turn

_MOST_MATCHES = 10
_MOST_FOLLOWED = 3
_MOST_HOLDS_FOLLOWED = 12
_MOST_WITH_RELATED = 6
# Shares of the best score: a passage that close may be the answer, and one this far is not worth reading.
_CLOSE, _FAR = 0.85, 0.6


class Assembled(NamedTuple):
    chosen: list[Lead]
    left_out: list[Lead]


def _near(searched: Searched, share: float) -> list[Hit]:
    """The best evidence comes first, although a passage that is none may have more of the words."""
    best = searched.evidence[0]
    close = takewhile(lambda hit: hit.score >= share * best.score, searched.fitting)
    return [best, *(hit for hit in close if hit is not best)]


def _followed(
    follower: Follower,
    question: ParsedQuestion,
    close: Sequence[tuple[Searched, Sequence[Hit]]],
    records: Sequence[RecordStatus],
    further: Sequence[Lead],
) -> list[Lead]:
    """What may overturn each part's closest passages, then what is needed to read them."""
    first = close[0][0]
    followed: list[Lead] = []
    for record in records:
        followed += follower.of_record(record, first)
    for key in question.subjects:
        followed += follower.of_id(key, first)
    for rank in range(_MOST_FOLLOWED):
        for searched, hits in close:
            followed += follower.of_answer(hits[rank].passage, searched) if rank < len(hits) else ()
    for searched, _ in close:
        followed += follower.of_names(searched)
    stating_holds = [lead for lead in (*followed, *further) if "hold" in lead.passage.marks.split()]
    for lead in stating_holds[:_MOST_HOLDS_FOLLOWED]:
        followed += follower.of_lead(lead, first)
    followed += follower.of_aliases()
    return sorted(followed, key=lambda lead: lead.purpose != "counterevidence")


def _leads(
    follower: Follower, question: ParsedQuestion, answered: Sequence[Searched], records: Sequence[RecordStatus]
) -> Iterator[Lead]:
    """In the order of their claim on the budget."""
    close = [(each, _near(each, _CLOSE)[:_MOST_FOLLOWED]) for each in answered]
    why = {
        hit.passage.id: f'matches "{each.part.text}"' if len(question.parts) > 1 else "matches the question"
        for each in reversed(answered)
        for hit in each.hits
    }
    further = [
        Lead(each, "answer", why[each.id]) for each in in_turn([_near(s, _FAR) for s in answered])[:_MOST_MATCHES]
    ]
    for each in in_turn([hits for _, hits in close]):
        yield Lead(each, "answer", why[each.id])
    yield from _followed(follower, question, close, records, further)
    yield from further


def assemble(
    follower: Follower,
    question: ParsedQuestion,
    answered: Sequence[Searched],
    records: Sequence[RecordStatus],
    budget: int,
) -> Assembled:
    leads = _distinct(_leads(follower, question, answered, records)) if answered else []
    return _within(budget, leads, {each.evidence[0].passage.id for each in answered})


def gather_related(
    follower: Follower,
    question: ParsedQuestion,
    searched: Sequence[Searched],
    records: Sequence[RecordStatus],
    taken: Sequence[Lead],
    budget: int,
) -> Assembled:
    """The nearest passages of each part that has no answer, or a doubtful one.

    A reader may take one for the answer after all, so what would overturn it or is needed to read it comes too.
    """
    seen = {lead.passage.id for lead in taken}
    near = [each for each in searched if each.is_in_doubt and any(hit.passage.id not in seen for hit in each.nearest)]
    why = {hit.passage.id: _shortfall(hit, each.part) for each in reversed(near) for hit in each.nearest}
    leads = [Lead(each, "related", why[each.id]) for each in in_turn([s.nearest for s in near])]
    close = [(each, [hit for hit in each.nearest if hit.score >= _CLOSE * each.nearest[0].score]) for each in near]
    shown = _distinct([*taken, *leads])
    followed = _followed(follower, question, close, records, leads) if near else []
    leads = _distinct([*shown, *followed])[len(taken) : len(shown) + _MOST_WITH_RELATED]
    return _within(budget, leads, {each.nearest[0].passage.id for each in near})


def _shortfall(hit: Hit, part: Subquestion) -> str:
    if hit.lacks:
        return "does not mention " + listed([f'"{word}"' for word in hit.lacks], "or")
    if missing := [mark for mark in part.asks if mark not in hit.passage.marks.split()]:
        return f"gives no {listed(missing, 'or')}".replace("money", "sum of money")
    return "has the question's words, but not as an answer would"


def _distinct(leads: Iterable[Lead]) -> list[Lead]:
    first: dict[int, Lead] = {}
    for lead in leads:
        first.setdefault(lead.passage.id, lead)
    return list(first.values())


def _within(budget: int, leads: Sequence[Lead], best: set[int]) -> Assembled:
    # A second good match must not crowd out the release that overturns the first.
    urgent = sorted(leads, key=lambda lead: (lead.passage.id not in best, lead.purpose != "counterevidence"))
    kept = set()
    for lead in [*urgent[: len(best) + _MOST_FOLLOWED], *leads]:
        if lead.passage.id not in kept and lead.tokens <= budget:
            kept.add(lead.passage.id)
            budget -= lead.tokens
    return Assembled(
        [lead for lead in leads if lead.passage.id in kept], [lead for lead in leads if lead.passage.id not in kept]
    )
