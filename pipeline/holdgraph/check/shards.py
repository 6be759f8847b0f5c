"""Cuts the records into shards that carry all they need, so that any process or machine can decide one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from holdgraph.domain.context import CheckContext
from holdgraph.domain.holds.hold_set import WORKSPACE
from holdgraph.domain.records.index import Member, RecordIndex
from holdgraph.ledger.blocks import BLOCK, ClaimBlock
from holdgraph.ledger.contents import Contents
from holdgraph.ledger.entries import SourceVersion
from holdgraph.ledger.store import Packed, unpack
from holdgraph.model.claims import Claim
from holdgraph.model.verdicts import ClaimRef, HoldId

# Large enough that loading the holds into each costs little, small enough for a few hundred megabytes.
SHARD_RECORDS = 25_000
SMALLEST_SHARD = 2_000


class Shard(NamedTuple):
    members: Sequence[Member]
    holds: Sequence[HoldId]  # those that apply to its records
    cross_review_clauses: Sequence[HoldId]  # those of other reviews, for a warning
    versions: Mapping[int, SourceVersion]
    blocks: Mapping[tuple[int, int], Packed]
    quotes: Mapping[ClaimRef, str]  # only when a shape reads them
    earlier: Sequence[Packed] = ()  # blocks with its records' last verdicts, which stand if nothing has changed
    met_by_others: Set[str] = frozenset()  # the clauses met by records that this check leaves as they were


class ShardClaims(dict[ClaimRef, Claim]):
    """The claims in a shard's blocks, decoded when asked for."""

    def __init__(self, shard: Shard) -> None:
        self._packed = shard.blocks
        self._blocks: dict[tuple[int, int], ClaimBlock] = {}

    def __missing__(self, ref: ClaimRef) -> Claim:
        name = ref[0], ref[1] // BLOCK
        if name not in self._blocks:
            self._blocks[name] = ClaimBlock(unpack(self._packed[name]))
        return self._blocks[name][ref[1] % BLOCK]


def shard_size(records: int, jobs: int) -> int:
    """As few shards as will do, but the same number for each worker."""
    rounds = -(-records // (SHARD_RECORDS * jobs))
    return max(SMALLEST_SHARD, -(-records // max(rounds * jobs, 1)))


def cut(
    contents: Contents,
    context: CheckContext,
    record_index: RecordIndex,
    families: Iterable[list[str]],
    size: int,
    quoted: bool,
) -> Iterator[Shard]:
    """A container always travels with its contents."""
    members: list[Member] = []
    for family in families:
        members += map(record_index.member, family)
        if len(members) >= size:
            yield _shard(contents, context, members, quoted)
            members = []
    if members:
        yield _shard(contents, context, members, quoted)


def _shard(contents: Contents, context: CheckContext, members: list[Member], quoted: bool) -> Shard:
    state, holds = contents.state, context.holds
    refs = [ref for member in members for ref in member.claims]
    registries = [WORKSPACE, *dict.fromkeys(state.source_of[version].key for version in {ref[0]: 0 for ref in refs})]
    registries += sorted({name for member in members for name in context.once_listed.get(member.key, ())})
    own = [stable_id for registry in dict.fromkeys(registries) for stable_id in holds.by_reach.get(registry, ())]
    offered = {
        link
        for name in context.cross_review_clauses
        for stable_id in holds.behind[name]
        for link in holds.chain(stable_id)
    }
    cross_review_clauses = holds.in_order(offered.difference(own))
    refs += [
        statement.claim for stable_id in (*own, *cross_review_clauses) for statement in holds[stable_id].statements
    ]
    names = {(version, position // BLOCK) for version, position in refs}
    versions = {version: state.versions[version] for version, _ in names}
    versions |= {each.seq: each for source in state.sources("schedule") for each in source.versions}
    blocks = {name: state.ledger.packed(versions[name[0]].extraction.claim_blocks[name[1]]) for name in names}
    quotes = {}
    for ref in refs if quoted else ():
        claim = contents.claim(ref)
        quotes[ref] = contents.quote(versions[ref[0]], claim.start, claim.end)
    return Shard(members, own, cross_review_clauses, versions, blocks, quotes)
