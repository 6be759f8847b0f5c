"""The latest verdicts in slices, each named after what it holds, so that a cache redoes only those that changed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from holdgraph.access.marks import marks
from holdgraph.access.view import ReaderView
from holdgraph.ledger.blocks import BLOCK
from holdgraph.ledger.entries import Run
from holdgraph.model.digest import digest
from holdgraph.model.verdicts import Verdict

SLICE_BLOCKS = 20

Latest = tuple[str, tuple[Run, Verdict] | None]  # a record's key, with its latest verdict if it has one


class Slice(NamedTuple):
    mark: str
    stale_mark: str  # also changes when one of its verdicts may have gone stale
    records: Callable[[], Iterable[Latest]]


def every_record(view: ReaderView) -> Iterator[Latest]:
    unchecked = dict.fromkeys(view.records)
    for run, verdict in view.current():
        if verdict.key in unchecked:
            del unchecked[verdict.key]
            yield verdict.key, (run, verdict)
    yield from ((key, None) for key in unchecked)


def slices(view: ReaderView) -> list[Slice]:
    """Together they are `every_record`: the last whole check, less what was decided since, and then that."""
    snapshot, since = view._snapshot, marks(view)
    state = snapshot.state
    whole = state.last_whole_run()
    disposals = (seq for seq, each in state.decisions.items() if each.type == "disposal")
    listed = max([*state.versions, *(each.seq for each in state.withdrawals), *disposals], default=0)
    if not whole or listed > whole.seq or any(each.seq > whole.seq for each in state.revocations.values()):
        return [Slice(since.runs, since.decisions, partial(every_record, view))]
    later = {each.key: (run, each) for run in state.runs[whole.number :] for each in snapshot.stored.verdicts(run)}
    touched = snapshot.stale.touched_since(whole)

    def by_slice(keys: Iterable[str]) -> dict[int, list[str]]:
        found = defaultdict(list)
        for key, position in sorted(snapshot.stored.places(whole, keys)):
            found[position // BLOCK // SLICE_BLOCKS].append(key)
        return found

    def since_then() -> Iterator[Latest]:
        return ((key, (run, shown)) for key, (run, each) in later.items() if (shown := view.seen(run, each)))

    @lru_cache(1)  # a slice is read for one part after another
    def of_whole(start: int) -> list[Latest]:
        verdicts = view.of_records(whole, slice(start, start + SLICE_BLOCKS))
        return [(each.key, (whole, each)) for each in verdicts if each.key not in later]

    replaced, doubted, found = by_slice(later), by_slice(touched or ()), []
    for number, start in enumerate(range(0, len(whole.verdict_blocks), SLICE_BLOCKS)):
        mark = digest(since.sources, state.hashes[whole.seq], replaced[number])
        stale_mark = digest(mark, since.decisions if touched is None or doubted[number] else "")
        found.append(Slice(mark, stale_mark, partial(of_whole, start)))
    return [*found, Slice(since.runs, since.decisions, since_then)]
