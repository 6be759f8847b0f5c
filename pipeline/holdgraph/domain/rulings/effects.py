"""Applies people's rulings to each record: those that name it, and the standing ones that select it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product

from holdgraph.domain.decisions.index import DecisionIndex
from holdgraph.domain.holds.criteria import noted_among_others
from holdgraph.domain.holds.hold_set import Holds
from holdgraph.domain.records.gone_values import StatedRow
from holdgraph.domain.records.rows import RecordRow
from holdgraph.domain.records.series import Series, fingerprint
from holdgraph.domain.rulings.ruled import Reason, Rest, Ruled
from holdgraph.domain.rulings.selection import Met, RowSelection, limits_dates, terms_in
from holdgraph.language.scope import Offices
from holdgraph.language.terms.distinctive import words_to_watch
from holdgraph.language.terms.finder import Found, TermFinder
from holdgraph.language.terms.watched import WatchedWords
from holdgraph.language.terms.words import stem
from holdgraph.ledger.decisions import Ruling
from holdgraph.model.remedies import compose
from holdgraph.model.settings import Settings
from holdgraph.model.text import shortened
from holdgraph.model.verdicts import HoldId
from holdgraph.runtime.caches import BoundedCache

# In a standing clear's list of records, in place of the fingerprint of one that the hold then held.
WAS_HELD = "held"

_Searched = Sequence[tuple[RecordRow, Mapping[str, Found]]]


class Rulings:
    def __init__(
        self,
        holds: Holds,
        decisions: DecisionIndex,
        settings: Settings,
        offices: Offices,
        read: Callable[[StatedRow], RecordRow],
    ) -> None:
        self._holds, self._decisions, self._offices, self._read = holds, decisions, offices, read
        in_effect = [each for each in decisions.of_kind(Ruling) if holds.ruled_on(each)]
        self._covering = [each for each in in_effect if each.covers and any(each.selectors)]
        clearing = [each for each in in_effect if each.standing and not each.covers]
        self._named = [each for each in in_effect if each.names]
        on_the_rest = {at for each in in_effect if each.rest and not each.covers for at in holds.ruled_on(each)}
        self._noted = {at: keys for at in holds.in_order(on_the_rest) if (keys := self._noted_on(at))}
        self.select_records = bool(clearing or self._noted) or any(each.covers or each.note for each in in_effect)
        self._dated = [each for each in self._covering if limits_dates(each)]
        self._selections = {
            each.seq: RowSelection(
                each.selectors,
                settings,
                offices,
                clearing=not each.covers,
                any_office=each.from_columns,
                common=each.common,
            )
            for each in (*self._covering, *clearing)
        }
        self._finder = _finder_of(tuple(term for each in (*self._covering, *clearing) for term in each.mentions))
        self._names = TermFinder(name for each in self._named for name in each.names)
        self._without_terms = [each for each in self._covering if not each.mentions]
        self._by_term: dict[str, list[Ruling]] = defaultdict(list)
        for ruling in self._covering:
            for term in ruling.mentions:
                self._by_term[term].append(ruling)
        self._partial = [each for each in clearing if any(each.selectors)]
        self._whole = {at: each for each in clearing if not any(each.selectors) for at in holds.ruled_on(each)}
        self._watching: dict[str, list[Ruling]] = defaultdict(list)
        for ruling in clearing:
            for word in {*ruling.watched, *self.term_words(holds.ruled_on(ruling))} - set(ruling.common):
                self._watching[word].append(ruling)
        self._on_file = [(each, decisions.on_file[each.seq]) for each in clearing]
        self._watched = WatchedWords(self._watching)
        self._rests: BoundedCache[object, Rest] = BoundedCache()

    def term_words(self, holds: Iterable[HoldId]) -> set[str]:
        """The telling words of the terms that were ruled to be covered by these holds, or by any of their line."""
        line = {link for hold in holds for link in self._holds.line(hold)}
        ruled = (each for each in self._covering if not line.isdisjoint(self._holds.ruled_on(each)))
        return words_to_watch("\n".join(term for each in ruled for term in (*each.mentions, *each.title_contains)))

    def of(self, series: Series, registries: Iterable[str]) -> Ruled:
        """`registries` are those whose holds apply to the record."""
        holds, reaching = self._holds, frozenset(registries)
        named = [each for each in series.decisions if each.type == "ruling"]
        own = {hold: each for each in named for hold in self._reached(each, reaching)}
        own = {hold: each for hold, each in own.items() if not each.note}
        if not self.select_records:
            return Ruled(own)
        rows = [(row, terms_in(row, self._finder, self._offices)) for row in (*series.rows, *series.as_destroyed)]
        partial = self._selecting(series, rows)
        clearing = partial | self._whole if partial else self._whole
        met: dict[HoldId, Reason] = {}
        then = {on_file.get(series.member.key) for _, on_file in self._on_file}
        seen_by_all = not then or (not series.as_destroyed and then == {series.fingerprint})
        near = {} if seen_by_all else self._shared_words(series, clearing)
        for ruling in self._once_held(series) if WAS_HELD in then else ():
            reason = Reason(ruling.seq, series.rows[0].ref, "it was held when the rest was cleared")
            near |= {hold: reason for hold in self._reached(ruling, reaching) if clearing.get(hold) is ruling}
        by_others = *self._met_under_old_number(series), *self._met_with_container(series)
        for ruling, reason in (*by_others, *self._misspelt_names(series), *self._met_before_edits(series)):
            near |= {link: reason for hold in self._reached(ruling, reaching) for link in holds.line(hold)}
        for ruling, row, found in self._met(series, rows):
            for hold in self._reached(ruling, reaching):
                if not (found.exact and ruling.standing):
                    like = ", like records that were ruled to be covered" if found.exact else ""
                    near |= dict.fromkeys(holds.line(hold), Reason(ruling.seq, row.ref, found.why + like))
                elif hold not in met:
                    met[hold], own[hold] = Reason(ruling.seq, row.ref, found.why), ruling
        for noted in (each for each in named if each.note):
            reason = Reason(noted.seq, series.rows[0].ref, f'{noted.by} noted "{shortened(noted.note, 200)}"')
            near |= {link: reason for hold in self._reached(noted, reaching) for link in holds.line(hold)}
        for hold, keys in self._noted.items():
            rest = own.get(hold) or clearing.get(hold)
            if rest and any(not keys.isdisjoint(row.names.listed.certain) for row in series.rows):
                near.setdefault(hold, Reason(rest.seq, series.rows[0].ref, "a note on the hold points at it"))
        own = {hold: each for hold, each in own.items() if each.covers or not (each.rest and hold in near)}
        apart = frozenset((*own, *near))
        name = reaching, apart, *(each.seq for each in partial.values())
        if name not in self._rests:
            left = (hold for hold in clearing if hold not in apart and holds.reach(holds[hold]) in reaching)
            self._rests[name] = Rest({hold: clearing[hold] for hold in left})
        return Ruled(own, self._rests[name], met, {hold: why for hold, why in near.items() if hold not in own})

    def _noted_on(self, hold: HoldId) -> set[str]:
        return noted_among_others([clause for link in self._holds.chain(hold) for clause in self._holds[link].clauses])

    def _once_held(self, series: Series) -> list[Ruling]:
        return [ruling for ruling, on_file in self._on_file if on_file.get(series.member.key) == WAS_HELD]

    def _reached(self, ruling: Ruling, registries: frozenset[str]) -> list[HoldId]:
        return [at for at in self._holds.ruled_on(ruling) if self._holds.reach(self._holds[at]) in registries]

    def _met(self, series: Series, rows: _Searched) -> Iterator[tuple[Ruling, RecordRow, Met]]:
        """The covering rulings that a record meets or is near. Where its rows disagree, one is enough."""
        for row, terms in rows:
            mentioned = {each.seq: each for term in terms for each in self._by_term.get(term, ())}
            for ruling in (*mentioned.values(), *self._without_terms):
                if _judges(ruling, series, row) and (found := self._selections[ruling.seq].test(row, terms)):
                    yield ruling, row, found

    def _met_before_edits(self, series: Series) -> Iterator[tuple[Ruling, Reason]]:
        """Retitling a box does not change what is in it, so an edit hands no record to a ruling on the rest."""
        for stated, edited_in in series.before_edits if self._covering and not series.destroyed_by else ():
            row = self._read(stated)
            for ruling, _, found in self._met(series, [(row, terms_in(row, self._finder, self._offices))]):
                if ruling.seq < edited_in:
                    yield (
                        ruling,
                        Reason(ruling.seq, row.ref, compose("it has been edited, and before that ", found.why)),
                    )

    def _met_under_old_number(self, series: Series) -> Iterator[tuple[Ruling, Reason]]:
        """The reason quotes no other record, which its reader may not be allowed to see."""
        why = "it may be a renumbered record, since it reads like one that was ruled to be covered and has lost its id"
        for name, _ in () if series.destroyed_by else series.member.lookalikes:
            for ruling, _ in self._decisions.about_record(name):
                if ruling.type == "ruling" and ruling.covers:
                    yield ruling, Reason(ruling.seq, series.rows[0].ref, why)

    def _met_with_container(self, series: Series) -> Iterator[tuple[Ruling, Reason]]:
        """A box's label speaks for what is in it, and the dates on a box often leave some of that out."""
        why = "its container would meet a ruling that covers, if it had this record's dates"
        for outer in series.member.outer_read:
            terms = terms_in(outer, self._finder, self._offices)
            for ruling, row in product(self._dated, series.rows):
                test, dates = self._selections[ruling.seq].test, row.timing.dates
                lent = outer._replace(timing=row.timing)
                if dates.known_from <= dates.known_to and _judges(ruling, series, row) and test(lent, terms):
                    alone = test(outer, terms)
                    if not (alone and alone.exact):
                        yield ruling, Reason(ruling.seq, row.ref, why)

    def _misspelt_names(self, series: Series) -> Iterator[tuple[Ruling, Reason]]:
        """Whoever listed the ids would have found a name where it is spelt rightly."""
        for row in (*series.rows, *series.as_destroyed) if self._named else ():
            for name, found in self._names.find(row.names.every_line).items():
                if not found.exact and stem(found.words.casefold()) != stem(name.casefold()):
                    why = f'"{shortened(found.words)}" is near "{name}", which records that were ruled covered have'
                    rulings = (each for each in self._named if name in each.names and _judges(each, series, row))
                    yield from ((each, Reason(each.seq, row.ref, why)) for each in rulings)

    def _selecting(self, series: Series, rows: _Searched) -> dict[HoldId, Ruling]:
        """The standing rulings that clear only some records, if all of this one's rows meet their selectors."""
        found: dict[HoldId, Ruling] = {}
        for ruling in self._partial:
            tests = (self._selections[ruling.seq].test(*each) for each in rows if _judges(ruling, series, each[0]))
            if all(met and met.exact for met in tests):
                found |= dict.fromkeys(self._holds.ruled_on(ruling), ruling)
        return found

    def _shared_words(self, series: Series, clearing: Mapping[HoldId, Ruling]) -> dict[HoldId, Reason]:
        found: dict[HoldId, Reason] = {}
        for row in (*series.own_rows, *series.as_destroyed) if self._watching else ():
            for word, written in self._watched.find(row.names.every_line).items():
                for ruling in self._watching[word]:
                    if _judges(ruling, series, row) and not self._was_seen(series, ruling):
                        why = f'it is new or edited, and shares "{written}" with the hold or its rulings'
                        cleared = (hold for hold in self._holds.ruled_on(ruling) if clearing.get(hold) is ruling)
                        line = (link for hold in cleared for link in self._holds.line(hold))
                        found = dict.fromkeys(line, Reason(ruling.seq, row.ref, why)) | found
        return found

    def _was_seen(self, series: Series, ruling: Ruling) -> bool:
        rows = series.as_destroyed if series.as_destroyed and ruling.seq < series.destroyed_by else series.own_rows
        return self._decisions.on_file[ruling.seq].get(series.member.key) == fingerprint(rows)


@lru_cache(2)
def _finder_of(terms: tuple[str, ...]) -> TermFinder:
    """Trying a ruling reads every record twice, mostly for the same terms."""
    return TermFinder(terms)


def _judges(ruling: Ruling, series: Series, row: RecordRow) -> bool:
    """A ruling under which a record was destroyed goes by its rows of that day, however they are edited later."""
    if not series.as_destroyed:
        return True
    return (ruling.seq < series.destroyed_by) == any(row is each for each in series.as_destroyed)
