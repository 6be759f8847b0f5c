"""Finds what earlier versions of a record's rows said, and later ones have neither repeated nor corrected."""

from collections.abc import Iterator, Sequence
from itertools import chain, groupby, repeat
from typing import NamedTuple

from holdgraph.domain.records.corrections import ends_order, is_another_record, states_itself
from holdgraph.domain.records.rows import region_of
from holdgraph.ledger.entries import SourceVersion
from holdgraph.model.claims import Claim, Doubt, identity
from holdgraph.model.verdicts import ClaimRef

Values = dict[str, list[str]]

_MOST_COMPARISONS = 250_000  # past this, a record's changed rows are paired in their order


class StatedRow(NamedTuple):
    ref: ClaimRef
    claim: Claim
    version: SourceVersion


class Gone(NamedTuple):
    """What one earlier row said that no later one does."""

    earlier: StatedRow
    since: SourceVersion  # the version that first lacked it
    values: Values
    doubts: Sequence[Doubt]  # about those values, or about parts beside the row that have gone too
    later: Values | None  # what its successors say; None if the whole row has gone


class _Line:
    """One row through its versions, newest first."""

    def __init__(self, statement: StatedRow) -> None:
        self.values = stated_values(statement.claim)
        self.doubts = {(doubt.kind, doubt.words) for doubt in statement.claim.doubts}
        self.oldest = statement
        self._claims = [statement.claim]

    def shared(self, values: Values) -> int:
        return sum(self.values.get(name) == stated for name, stated in values.items())

    def go_back_to(self, earlier: StatedRow) -> Gone | None:
        after, before = self.oldest, stated_values(earlier.claim)
        gone = None
        # The same bytes, read again with another map or a newer reader, have lost nothing.
        if earlier.version.sha256 != after.version.sha256 or earlier.version.defaults != after.version.defaults:
            values = {name: lost for name, stated in before.items() if (lost := self._lacking(name, stated, earlier))}
            raised = (_with_value(each, values) for each in earlier.claim.doubts)
            doubts = [each for each in raised if self._lacks(each, values, after.claim)]
            gone = Gone(earlier, after.version, values, doubts, self.values) if values or doubts else None
        self.values, self.oldest = {**before, **self.values}, earlier
        self._claims.append(earlier.claim)
        self.doubts.update((doubt.kind, doubt.words) for doubt in earlier.claim.doubts)
        return gone

    def _lacking(self, name: str, stated: list[str], earlier: StatedRow) -> list[str]:
        """Two columns may give one field, and one of them may go. A column that is mapped anew has not gone."""
        later = self.values.get(name, [])
        if later == stated or (len(later) >= len(stated) and self._corrects(name, earlier.claim)):
            return []
        header = region_of(earlier.claim, earlier.version).headers.get(name)
        headers = region_of(self.oldest.claim, self.oldest.version).headers
        mapped = [
            value for own, values in self.values.items() if header and headers.get(own) == header for value in values
        ]
        return [value for value in stated if value not in later and value not in mapped]

    def _corrects(self, name: str, earlier: Claim) -> bool:
        """Whether the other values that now stand under this name are a correction, and not a loss."""
        if any(each.kind == "order" and each.field == name for each in earlier.doubts):
            return any(ends_order(claim, name) for claim in self._claims)
        # A person's default corrects an earlier default, and never what the file itself said.
        own = (claim for claim in self._claims if name not in claim.defaulted())
        changed = name in earlier.defaulted() and any(name in claim.defaulted() for claim in self._claims)
        return changed or any(states_itself(claim, name) for claim in own)

    def _lacks(self, doubt: Doubt, gone: Values, after: Claim) -> bool:
        if doubt.words and (doubt.kind, doubt.words) in self.doubts:
            return False  # it has only moved
        if doubt.kind == "column" and doubt.words and doubt.words in map(identity, self.values.get(doubt.field, ())):
            return True  # the value is the same, and only the other rows that made it telling have gone
        if doubt.field in self.values:
            return doubt.field in gone  # otherwise it is repeated or corrected
        if doubt.kind == "unread" and doubt.field in after.names:
            return False  # an error or a formula that now gives a blank
        if doubt.field and doubt.field not in gone and doubt.kind == "column":
            return False
        return doubt.field in gone or (bool(doubt.topic) and not any(each[:4] == doubt[:4] for each in after.doubts))


def _with_value(doubt: Doubt, gone: Values) -> Doubt:
    """The doubt about an overlapping series with no expiry goes with that series, having no value of its own."""
    undated = doubt.field == "overlapping_expires" and doubt.field not in gone and "overlapping_series" in gone
    return doubt._replace(field="overlapping_series") if undated else doubt


def stated_values(claim: Claim) -> Values:
    values: Values = {}
    for name, value in zip(claim.names, claim.values, strict=True):
        if identity(value):
            values.setdefault(name, []).append(value)
    return values


def gone_from(current: Sequence[StatedRow], earlier: Sequence[StatedRow]) -> Iterator[Gone]:
    """`earlier` comes newest first. A value that was corrected before its column went stays corrected."""
    lines = [_Line(each) for each in current]
    for _, same_version in groupby(earlier, key=lambda each: each.ref[0]):
        rows = list(same_version)
        since = lines[0].oldest.version
        for row, line in _paired(rows, lines):
            if line is None or _is_replaced(row, line.oldest):
                lines.append(_Line(row))
                if row.version.sha256 != since.sha256:
                    yield Gone(row, since, stated_values(row.claim), row.claim.doubts, None)
            elif gone := line.go_back_to(row):
                yield gone


def edited_rows(current: Sequence[StatedRow], earlier: Sequence[StatedRow]) -> Iterator[tuple[StatedRow, int]]:
    """Each earlier row that differs from all later ones, newest first, with the version that followed it."""
    later = list(current)
    for row in earlier:
        if all(row.claim.values != each.claim.values for each in later):
            after = [each.ref[0] for each in (*current, *earlier) if each.ref[0] > row.ref[0]]
            yield row, min(after, default=row.ref[0])
            later.append(row)


def _is_replaced(row: StatedRow, after: StatedRow) -> bool:
    return row.version.sha256 != after.version.sha256 and is_another_record(row.claim, after.claim)


def _paired(rows: Sequence[StatedRow], lines: Sequence[_Line]) -> list[tuple[StatedRow, _Line | None]]:
    """Each row with the line that continues it: equal ones first, and then the most alike that is left."""
    if len(rows) == len(lines) == 1:
        return [(rows[0], lines[0])]
    free: dict[tuple[str, ...], list[_Line]] = {}
    for line in lines:
        free.setdefault(tuple(line.oldest.claim.values), []).append(line)
    pairs: list[tuple[StatedRow, _Line | None]] = []
    changed = []
    for row in rows:
        if equal := free.get(tuple(row.claim.values)):
            pairs.append((row, equal.pop()))
        else:
            changed.append((row, stated_values(row.claim)))
    left = [line for each in free.values() for line in each]
    if len(changed) * len(left) > _MOST_COMPARISONS:
        return [*pairs, *zip([row for row, _ in changed], chain(left, repeat(None)), strict=False)]
    alike = sorted(
        (-line.shared(values), at, place) for at, (_, values) in enumerate(changed) for place, line in enumerate(left)
    )
    chosen: dict[int, int] = {}
    taken = set()
    for _, at, place in alike:
        if at not in chosen and place not in taken:
            chosen[at] = place
            taken.add(place)
    return pairs + [(row, left[chosen[at]] if at in chosen else None) for at, (row, _) in enumerate(changed)]
