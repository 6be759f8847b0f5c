"""Which records are kept together, through the containers that they are in."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter


class Families:
    def __init__(self, containers: Mapping[str, Sequence[str]]) -> None:
        self._neighbours: dict[str, list[str]] = defaultdict(list)
        for key, outer in containers.items():
            for container in outer:
                self._neighbours[key].append(container)
                self._neighbours[container].append(key)

    def of(self, key: str) -> list[str]:
        """The record, then all that are tied to it, nearest first."""
        family, seen = [key], {key}
        for member in family:
            for other in self._neighbours.get(member, ()):
                if other not in seen:
                    seen.add(other)
                    family.append(other)
        return family


def depths(containers: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """The most containers that lie around each record. One that is in a ring, or inside one, has no depth."""
    order, found = TopologicalSorter(containers), dict[str, int]()
    with suppress(CycleError):  # all that no ring holds up still comes out
        order.prepare()
    while ready := order.get_ready():
        found |= {key: max((found[outer] + 1 for outer in containers.get(key, ())), default=0) for key in ready}
        order.done(*ready)
    return found
