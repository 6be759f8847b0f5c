"""Finds the rows that may be, under another number, a record that was ruled to be covered."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence

from holdgraph.domain.decisions.index import decided_records
from holdgraph.domain.records.corrections import is_unlike
from holdgraph.ledger.contents import Contents
from holdgraph.ledger.decisions import names_records
from holdgraph.model.claims import Claim, identity, likeness
from holdgraph.model.verdicts import ClaimRef

_DATES = "record_opened", "record_closed", "record_dates", "fiscal_years"
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")

Rows = Callable[[str], Sequence[ClaimRef]]


def renumbered(
    contents: Contents, current: Rows, earlier: Rows, disposed: Container[str]
) -> Iterator[tuple[str, str, ClaimRef]]:
    """Each id with the covered id whose row it repeats, and that row. Of several alike, any may be the one."""
    state = contents.state
    lost: dict[str, list[tuple[str, ClaimRef]]] = defaultdict(list)
    searched: set[int] = set()
    for name, ref in dict.fromkeys(_lost_rows(contents, current, earlier, disposed)):
        lost[_subject(contents.claim(ref))].append((name, ref))
        # The version that renumbered it counts too, since the new row may have been edited later.
        following = [each for each in state.source_of[ref[0]].versions if each.seq > ref[0]][:1]
        searched.update(each.seq for each in (*following, *state.current("records")) if each.seq > ref[0])
    for seq in sorted(searched):
        for _, claim in contents.claims_of(state.versions[seq], "series"):
            for name, ref in lost.get(_subject(claim), ()):
                if seq > ref[0] and identity(claim.id) != name and _may_share_dates(claim, contents.claim(ref)):
                    yield identity(claim.id), name, ref


def _lost_rows(
    contents: Contents, current: Rows, earlier: Rows, disposed: Container[str]
) -> Iterator[tuple[str, ClaimRef]]:
    """The rows, from a covering ruling on, of ids that have since gone or now stand for something else."""
    for ruling in contents.state.standing_decisions():
        if ruling.type != "ruling" or not (ruling.covers and names_records(ruling)):
            continue
        for name in decided_records(contents.state, ruling):
            if name in disposed or not (rows := earlier(name)):
                continue
            ruled_in = max((seq for seq, _ in (*rows, *current(name)) if seq < ruling.seq), default=0)
            now = [_subject(contents.claim(ref)) for ref in current(name)]
            for ref in (ref for ref in rows if ref[0] >= ruled_in):
                was = _subject(contents.claim(ref))
                if was and all(was != each and is_unlike(was, each) for each in now):
                    yield name, ref


def _subject(claim: Claim) -> str:
    return likeness(claim.get("series_title") or f"{claim.get('record_category')} {claim.get('related_project')}")


def _may_share_dates(one: Claim, other: Claim) -> bool:
    """By their years alone, since a spreadsheet respells dates."""
    first, second = (set(_YEAR.findall(" ".join(map(each.get, _DATES)))) for each in (one, other))
    return first <= second or second <= first
