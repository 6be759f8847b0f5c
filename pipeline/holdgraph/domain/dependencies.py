"""A hash of all that could change one record's verdict, whatever file or row states it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from operator import itemgetter

from pydantic_core import to_json

from holdgraph.domain.context import CheckContext
from holdgraph.domain.holds.reach import HoldReach
from holdgraph.domain.records.families import Families
from holdgraph.domain.records.rows import RecordRow
from holdgraph.domain.records.series import Series
from holdgraph.domain.retention.timing import Timing
from holdgraph.domain.rules import our_shapes
from holdgraph.domain.rulings.ruled import UNRULED, Ruled
from holdgraph.ingest import readers
from holdgraph.language import retention, scope
from holdgraph.model.digest import digest, sha256
from holdgraph.model.retention import Expiry
from holdgraph.runtime.caches import BoundedCache
from holdgraph.shacl.engine import Validator

Registries = tuple[tuple[str, bool], ...]
_EVENTS = Expiry._fields.index("events")


class Dependencies:
    """Rows are hashed as read, so items, events, answers and settings count only where they have an effect."""

    def __init__(self, context: CheckContext) -> None:
        self._context, self._reach = context, HoldReach(context)
        self._timings: BoundedCache[Timing, str] = BoundedCache()
        self._registries: BoundedCache[Registries, str] = BoundedCache()

    def of(self, series_by_key: Mapping[str, Series]) -> dict[str, str]:
        """The hash of each record, by its key. Give whole families: a record depends on those it is kept with."""
        hashes = {key: self._own(series) for key, series in series_by_key.items()}
        containers = {
            key: outer
            for key, series in series_by_key.items()
            if series.member.containers and (outer := [each for each in series.member.containers if each in hashes])
        }
        families = Families(containers)
        joined: dict[str, str] = {}
        for key in containers:
            if key not in joined:
                joined |= _kept_together(key, families, containers, hashes)
        return hashes | joined

    @cached_property
    def _common(self) -> str:
        """What every verdict depends on, with all that would have the next check read every file again."""
        context, settings = self._context, self._context.standing_settings
        theirs = sorted(context.user_shapes.values())
        # A shape that looks beyond its focus node may read anything.
        local = all(Validator(turtle, name=name).local for name, turtle in context.user_shapes.items())
        return digest(
            (our_shapes(), scope.READER_VERSION, retention.READER_VERSION, context.has_register, context.no_holds),
            (readers.READER_VERSION, settings.columns, context.decisions.columns, settings.vocabulary),
            theirs and (theirs, settings.model_dump(), local or context.last_change),
        )

    def _own(self, series: Series) -> str:
        context, member = self._context, series.member
        registries = tuple(context.registries(series.rows).items())
        parts = [self._row(row, registries) for row in series.rows]
        if context.decisions:
            parts += [b"decision %d" % each.seq for each in series.decisions]
            parts += [b"behind %d" % seq for seq in context.decisions_behind(series)]
        if series.ruled is not UNRULED:
            parts += map(to_json, self._rulings(series.ruled))
        parts.sort()
        _, day, elapsed = context.as_of
        passed = [(each > day) + (each >= day) + (each > elapsed) + (each >= elapsed) for each in series.days]
        parts.append(to_json((self._subject_to(registries), member.subject, member.containers, passed)))
        return sha256(b"\n".join(parts))[:24]

    def _rulings(self, ruled: Ruled) -> Iterator[str]:
        """A ruling also reaches the holds that continue its own."""
        line = self._context.holds.line
        yield from (
            f"ruling {each.seq} {self._reach.hold(link)}" for hold, each in ruled.own.items() for link in line(hold)
        )
        yield from (f"{hold} {each.ruling} {each.why}" for hold, each in (*ruled.met.items(), *ruled.near.items()))
        yield from [ruled.rest.name] if ruled.rest else ()

    def _subject_to(self, registries: Registries) -> str:
        if registries not in self._registries:
            broken = sorted(filter(None, (self._reach.broken_chains(registry) for registry, _ in registries)))
            listed = any(complete for _, complete in registries)
            self._registries[registries] = digest(self._common, listed, broken)
        return self._registries[registries]

    def _row(self, row: RecordRow, registries: Registries) -> bytes:
        answers, timing = self._context.answers(row.names, registries), row.timing
        names, order = _column_order(tuple(row.claim.names))
        cells = order(row.claim.values) if order else sorted(zip(row.claim.names, row.claim.values, strict=True))
        met = hex(self._reach.met(answers).during(timing.dates))
        parts = [names, cells, row.earlier, row.overlaps, self._timings.get(timing) or self._timing(timing), met]
        if row.doubts:
            parts += sorted((doubt.kind, doubt.field, doubt.topic, doubt.words or doubt.why) for doubt in row.doubts)
        if self._context.user_shapes:
            # An office's shapes can also read where each thing is stated.
            parts.append(digest(row.ref, answers, [term.claims for term in timing.terms]))
        return to_json(parts)

    def _timing(self, timing: Timing) -> str:
        # Without the places of items and events, which move when their files are sorted.
        terms = [
            to_json((it[:2], it.expiry[:_EVENTS], it.expiry[_EVENTS + 1 :], it.not_before, it[5:]))
            for it in timing.terms
        ]
        terms.sort()
        found = self._timings[timing] = sha256(b"".join([to_json(timing.dates[:]), *terms]))[:24]
        return found


@lru_cache(1024)
def _column_order(names: tuple[str, ...]) -> tuple[str, Callable[[Sequence[str]], object] | None]:
    """A name for these columns, and what puts their values in the same order however they are arranged."""
    distinct = 0 < len(names) == len(set(names))
    return digest(sorted(names)), itemgetter(*sorted(range(len(names)), key=names.__getitem__)) if distinct else None


def _kept_together(
    key: str, families: Families, containers: Mapping[str, Sequence[str]], own: Mapping[str, str]
) -> dict[str, str]:
    """A record depends on those around it and inside it; where one is shared, or they form a ring, on them all."""
    family = families.of(key)
    outermost = [each for each in family if each not in containers]
    if not outermost or any(len(containers.get(each, ())) > 1 for each in family):
        together = digest(sorted(own[each] for each in family))
        return {each: digest(own[each], together) for each in family}
    top, *inner = families.of(outermost[0])
    around, inside = {top: own[top]}, dict.fromkeys(family, 0)
    for each in inner:
        around[each] = sha256(f"{around[containers[each][0]]}{own[each]}".encode())
    for each in reversed(inner):
        inside[containers[each][0]] += inside[each] + int(own[each], 16)
    return {each: sha256(f"{around[each]}{inside[each]:x}".encode())[:24] for each in family}
