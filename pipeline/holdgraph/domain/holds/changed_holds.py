"""Finds the records that a change in the holds could reach, from their names alone."""

from collections.abc import Iterable

from holdgraph.domain.context import CheckContext
from holdgraph.domain.holds.hold_set import WORKSPACE
from holdgraph.domain.holds.reach import HoldReach, MetClauses
from holdgraph.domain.records.index import Member
from holdgraph.domain.records.rows import first_values, names_of
from holdgraph.language.scope import Gists
from holdgraph.ledger.contents import Contents
from holdgraph.ledger.decisions import Ruling
from holdgraph.model.claims import Claim
from holdgraph.model.scope import Names
from holdgraph.model.verdicts import HoldId
from holdgraph.runtime.caches import BoundedCache


class ChangedHolds:
    """Between two contexts that differ only in their holds and their date.

    A new hold can change how a row matches the others, so each row is matched with both sets whole.
    """

    def __init__(self, then: CheckContext, now: CheckContext) -> None:
        self._then, self._now = then, now
        self._reach_then, self._reach_now = HoldReach(then), HoldReach(now)
        self._gists = Gists(it for each in (then, now) if (keys := each.keys(WORKSPACE)) for it in keys.matchers)
        self._changed = {
            hold
            for hold in {*then.holds, *now.holds}
            if hold not in then.holds
            or hold not in now.holds
            or self._reach_then.hold(hold) != self._reach_now.hold(hold)
        }

    def reach_by_names(self) -> bool:
        """False if a change could reach a record in some other way, so that all must be read in full."""
        then, now = self._then, self._now
        holds = (each.holds.reach(each.holds[at]) for each in (then, now) for at in self._changed if at in each.holds)
        return (
            then.has_register
            and now.has_register
            and all(registry == WORKSPACE for registry in holds)
            and self._reach_then.broken_chains(WORKSPACE) == self._reach_now.broken_chains(WORKSPACE)
            and all(map(self._leaves_alone, now.decisions.of_kind(Ruling)))
        )

    def _leaves_alone(self, ruling: Ruling) -> bool:
        then, now = self._then.holds, self._now.holds
        ruled: list[HoldId] = now.ruled_on(ruling)
        return ruled == then.ruled_on(ruling) and all(
            self._changed.isdisjoint(holds.line(hold)) for hold in ruled for holds in (then, now)
        )

    def reached(self, members: Iterable[Member], contents: Contents) -> set[str]:
        """The keys of those that meet other clauses than they did, whatever their dates."""
        found, gist = set(), self._gists.of
        mark_then, mark_now = self._then.listed.marked_names, self._now.listed.marked_names
        differs: BoundedCache[object, bool] = BoundedCache()
        for member in members if self._changed else ():
            for claim, names in self._names(member, contents):
                then, now = mark_then(names, claim, member), mark_now(names, claim, member)
                alike = gist(now), then.listed
                if (reached := differs.get(alike)) is None:
                    before = _met(self._then, self._reach_then, then)
                    reached = differs[alike] = before != _met(self._now, self._reach_now, now)
                if reached:
                    found.add(member.key)
        return found

    def _names(self, member: Member, contents: Contents) -> list[tuple[Claim, Names]]:
        versions, first = contents.state.versions, contents.claim(member.rows[0])
        found = [(first, names_of(first, versions[member.rows[0][0]], first_values(first)))]
        for ref in (*member.rows[1:], *member.earlier):
            claim = contents.claim(ref)
            if claim.values != first.values or claim.names != first.names:
                # An earlier row that still stands is part old values and part new.
                return [(row.claim, row.names) for row in self._now.reader.read(member, contents.claim, versions).rows]
            found.append((claim, names_of(claim, versions[ref[0]], first_values(claim))))
        return found


def _met(context: CheckContext, reach: HoldReach, names: Names) -> MetClauses:
    keys = context.keys(WORKSPACE)
    return reach.met(((WORKSPACE, keys.answers(names)),) if keys else ())
