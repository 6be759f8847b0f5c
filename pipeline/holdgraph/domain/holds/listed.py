"""Proposes which of the scopes' listed ids, schedule items and register terms a row answers to."""

import re
from collections.abc import Iterable, Iterator

from holdgraph.domain.records.index import Member
from holdgraph.domain.records.series import Series
from holdgraph.domain.retention.item_names import sub_item_of
from holdgraph.domain.retention.schedule import Item, Schedule
from holdgraph.language.scope import ITEM, MENTION, Key, ListedIds, is_listing, parts_of
from holdgraph.language.terms.finder import TermFinder
from holdgraph.language.words import says_none
from holdgraph.model.claims import EXTRA, Claim, identity, likeness
from holdgraph.model.scope import NO_MATCH, Clause, Match, Names
from holdgraph.runtime.caches import BoundedCache

_NAMES_CONTAINER = re.compile(r"box|carton|container|folder|barcode|accession|\b(id|ref\w*|file|former|old)\b", re.I)
_LETTERED_ID = re.compile(r"\b(?:[^\W\d_]{1,9}-?|[A-Z]{1,3} |(?i:box|carton) #?)\d[\w-]{0,30}")
_SEVERAL = re.compile(r"[;,&|]| and ")


def listing_keys(clauses: Iterable[Clause]) -> set[str]:
    parts = (part for clause in clauses for part in (clause, *clause.exceptions))
    return {term.key for part in parts for term in part.categories if is_listing(term.key)}


class Listed:
    def __init__(self, clauses: Iterable[Clause], schedule: Schedule) -> None:
        keys = {key: Key.parse(key) for key in listing_keys(clauses)}
        self._schedule, self._any, self._ids = schedule, bool(keys), ListedIds(keys)
        self._items = {key: it.value for key, it in keys.items() if it.dimension == ITEM}
        self._mentions = {it.value: key for key, it in keys.items() if it.dimension == MENTION}
        self._exceptions = frozenset(key for key, it in keys.items() if it.exception)
        self._finder = TermFinder(self._mentions)
        self._by_codes: BoundedCache[tuple[str, ...], Match] = BoundedCache()

    def marked(self, series: Series) -> Series:
        """With what each of its rows answers to among its names, from where the keys are worked out."""
        if not self._any:
            return series
        rows = [row._replace(names=self.marked_names(row.names, row.claim, series.member)) for row in series.rows]
        return series._replace(rows=rows)

    def marked_names(self, names: Names, claim: Claim, member: Member) -> Names:
        return names._replace(listed=self._match(claim, names, member)) if self._any else names

    def _match(self, claim: Claim, names: Names, member: Member) -> Match:
        match = self._by_id(claim, names, member) if self._ids else NO_MATCH
        if self._items:
            codes = tuple(code for code in claim.all("retention_code") if not says_none(code))
            if codes not in self._by_codes:
                self._by_codes[codes] = self._by_item(codes)
            match |= self._by_codes[codes]
        if self._mentions and (found := self._finder.find(names.every_line)):
            exact = frozenset(self._mentions[term] for term, it in found.items() if it.exact)
            match |= Match(exact, frozenset(map(self._mentions.__getitem__, found)), frozenset())
        return match

    def _by_id(self, claim: Claim, names: Names, member: Member) -> Match:
        """The shapes pass a container's hold to its contents, but a container need not have a row of its own."""
        own = [self._ids.hits(name) for name in (claim.id, *claim.all("parent_id"))]
        certain = frozenset(key for hits in own for key in hits.exact)
        near = {key for hits in own for key in hits.near}
        for name in (*member.former, *_other_ids(claim)):
            near.update(*self._ids.hits(name))
        for name in _LETTERED_ID.findall(f"{names.every_line}\n{claim.get('retention_code')}"):
            near |= self._ids.alike(parts_of(name))
        return Match(certain, certain | (near - self._exceptions), certain)

    def _by_item(self, codes: tuple[str, ...]) -> Match:
        answers = {key: [self._cites(code, name) for code in codes] or [None] for key, name in self._items.items()}
        return Match(
            frozenset(key for key, each in answers.items() if any(each)),
            frozenset(key for key, each in answers.items() if any(it is not False for it in each)),
            frozenset(key for key, each in answers.items() if all(each)),
        )

    def _cites(self, code: str, name: str) -> bool | None:
        """Whether a record with this code is under the named item; None if that cannot be told."""
        cited, named = self._schedule.items(code), self._schedule.items(name)
        names = {name, *(item.code for item in named if not item.part)}
        if any(_is_under(code, each) for each in names):
            return True
        if cited and all(any(_is_part(item, whole) for whole in named) for item in cited):
            return True
        if self._schedule.loaded and not cited:
            return None
        if any(_may_share(item, other) for item in cited for other in (*named, *self._schedule.near(name))):
            return None
        return None if any(_is_alike(each, name) for each in _SEVERAL.split(code)) else False


def _other_ids(claim: Claim) -> Iterator[str]:
    for name, value in zip(claim.names, claim.values, strict=True):
        if value and (name == "parent_id" or (name[0] == EXTRA and _NAMES_CONTAINER.search(name))):
            yield from _SEVERAL.split(value)


def _is_under(code: str, whole: str) -> bool:
    code, whole = identity(code), identity(whole)
    return code == whole or code.startswith(f"{whole}.") or (sub_item_of(code) or ("",))[0] == whole


def _is_part(item: Item, whole: Item) -> bool:
    return item.part == whole.part and item.ref == whole.ref if whole.part else _is_under(item.code, whole.code)


def _may_share(item: Item, other: Item) -> bool:
    if item.ref == other.ref:
        return not (item.part and other.part) or item.part == other.part
    return likeness(other.code) in map(likeness, _SEVERAL.split(item.superseded_by)) or likeness(item.code) in map(
        likeness, _SEVERAL.split(other.superseded_by)
    )


def _is_alike(code: str, name: str) -> bool:
    """Punctuated otherwise, or one begins or ends with the other."""
    short, long = sorted((likeness(code).split(), likeness(name).split()), key=len)
    return short in (long[: len(short)], long[len(long) - len(short) :])
