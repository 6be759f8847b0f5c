"""Gathers what registers, notices and reviews say into holds: one for each id and wording in each registry."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from holdgraph.domain.decisions.changes import Change, follows_changes
from holdgraph.domain.decisions.index import DecisionIndex
from holdgraph.domain.holds.history import FollowedRow, HoldHistory
from holdgraph.domain.holds.hold_set import WORKSPACE, Hold, Holds, Past, Statement
from holdgraph.domain.holds.linked_notices import Notices
from holdgraph.domain.holds.releases import Versions, is_reinstated, is_release_of
from holdgraph.domain.holds.rewording import plain_words
from holdgraph.domain.holds.scope_reader import Readings
from holdgraph.domain.holds.statements import StatementReader, is_notice
from holdgraph.domain.last_stated import Stated, in_file_order, read_alike, stated_by_id
from holdgraph.language.scope import Vocabulary
from holdgraph.language.words import hold_status, says_none
from holdgraph.ledger.contents import Contents
from holdgraph.ledger.decisions import Release
from holdgraph.ledger.entries import SourceVersion
from holdgraph.ledger.proposed import CONFIRMED_READER
from holdgraph.ledger.state import Source, State
from holdgraph.model.claims import Doubt, identity
from holdgraph.model.dates import EARLIEST, LATEST
from holdgraph.model.digest import digest
from holdgraph.model.settings import Settings
from holdgraph.model.verdicts import ClaimRef, HoldId

_CODE_LENGTH = 8


def workspace_hold_sources(state: State) -> list[Source]:
    """The sources whose holds apply to every record: registers, notices, and inventories with a sheet of holds."""
    return state.sources("holds") + [each for each in state.sources("records") if any(map(_has_sheet, each.versions))]


def _has_sheet(version: SourceVersion) -> bool:
    return version.extraction.reader not in ("review", CONFIRMED_READER) and bool(version.extraction.counts.get("hold"))


class Registers:
    def __init__(
        self,
        contents: Contents,
        settings: Settings,
        vocabulary: Vocabulary,
        decisions: DecisionIndex,
        projects: Container[str],
        read_before: Readings | None = None,
    ) -> None:
        self.contents, self.decisions = contents, decisions
        self.reader = StatementReader(settings, vocabulary, decisions, projects, read_before)
        self.follows_changes = any(map(follows_changes, contents.state.versions.values()))

    def holds(self) -> Iterator[Hold]:
        state = self.contents.state
        shared = workspace_hold_sources(state)
        yield from _Registry(self, WORKSPACE, shared).holds()
        for source in state.sources("records"):
            if source not in shared and any(each.extraction.counts.get("hold") for each in source.versions):
                yield from _Registry(self, source.key, [source]).holds()


class _Draft(NamedTuple):
    """The entries that make one hold."""

    id: str
    entries: Sequence[FollowedRow]
    rows: Sequence[FollowedRow] = ()  # for the earlier words of a linked notice, the rows that name it


class _Registry:
    def __init__(self, registers: Registers, name: str, sources: Sequence[Source]) -> None:
        self._name, self._state, self._decisions = name, registers.contents.state, registers.decisions
        self._reader, self._follows = registers.reader, registers.follows_changes
        stated = {source: list(stated_by_id(registers.contents, source, "hold")) for source in sources}
        self._notices = Notices(self._state, [row for each in stated.values() for ids in each for row in ids[-1]])
        self._history = HoldHistory(self._reader, self._notices.of)
        self._versions: dict[FollowedRow, Versions] = {}
        for ids in stated.values():
            found = {entry: versions for versions in ids for entry in self._history.entries(versions)}
            self._versions |= {entry: found[entry] for entry in sorted(found, key=lambda e: in_file_order(e.stated))}
        self._by_ref = {entry.stated.ref: entry for entry in self._versions}
        self._by_key: dict[str, list[FollowedRow]] = defaultdict(list)
        for entry in self._versions:
            self._by_key[identity(entry.stated.claim.id)].append(entry)

    def holds(self) -> Iterator[Hold]:
        holds = list(map(self._hold, self._drafts()))
        # A superseded hold that names no successor has one all the same, if another hold continues it.
        continued = {identity(name) for hold in holds for name in hold.continues}
        namesakes: dict[str, list[str]] = defaultdict(list)
        counts = Counter(hold.key for hold in holds)
        for place, hold in enumerate(holds):
            if hold.superseded_by == [""] and hold.key in continued:
                hold = hold._replace(superseded_by=[])
            if counts[hold.key] > 1:
                twins = namesakes[hold.key].count(hold.wording)
                code = hold.wording[:_CODE_LENGTH] + (f"-{twins + 1}" if twins else "")
                hold = hold._replace(code=code, later=bool(namesakes[hold.key]))
                namesakes[hold.key].append(hold.wording)
            holds[place] = hold
        chains = Holds(holds, pooled=False)
        return (self._with_release(hold, chains, hold.stable_id) for hold in holds)

    def _with_release(self, hold: Hold, chains: Holds, stable_id: HoldId) -> Hold:
        for release in reversed(self._decisions.about(Release, hold.key)):
            if is_release_of(release, chains, stable_id):
                active = (self._by_ref[each.claim] for each in hold.statements if LATEST in each.release_days)
                stated = [_until(self._versions[entry], entry) for entry in active]
                if not is_reinstated(release, stated, self._reader):
                    changes = [each for each in hold.changes if each.doubt.kind == "change"]
                    return hold._replace(release_days=[release.on], released_by=release.seq, changes=changes)
        return hold

    def _drafts(self) -> Iterator[_Draft]:
        linking: dict[Source, list[FollowedRow]] = defaultdict(list)
        for entry in self._versions if self._notices else ():
            if notice := self._notice_of(entry):
                linking[self._source(notice)].append(entry)
        for entries in self._by_key.values():
            own = [each for each in entries if not (is_notice(each.stated) and self._source(each) in linking)]
            own = [each for each in own if not self._is_overtaken(each, own)]
            for group in self._worded_alike([each for each in own if not each.replaced_in]):
                yield _Draft(group[0].stated.claim.id, group)
            earlier = [_Draft(each.stated.claim.id, [each]) for each in own if each.replaced_in]
            yield from filter(self._stands, earlier)
        for entry in self._versions if linking else ():
            if entry.replaced_in and is_notice(entry.stated) and (rows := linking.get(self._source(entry))):
                yield from filter(self._stands, [_Draft(rows[0].stated.claim.id, [entry], rows)])

    def _stands(self, earlier: _Draft) -> bool:
        """Words that were released outright before they changed count only for a hold that continues them."""
        hold = self._hold(earlier)
        binds = hold.in_force(None) or hold.superseded_by or hold.key in self._continued
        return bool(binds) and not self._is_let_go(earlier.entries[0], earlier.id)

    @cached_property
    def _continued(self) -> set[str]:
        return {identity(name) for e in self._versions for name in self._continues([e], [self._statement(e.stated)])}

    def _worded_alike(self, entries: list[FollowedRow]) -> list[list[FollowedRow]]:
        """The rows of one source are one hold, and so are those of several sources that have the same words."""
        if len(entries) < 2 or not self._follows:
            return [entries] if entries else []
        by_source: dict[Source, list[FollowedRow]] = defaultdict(list)
        for entry in entries:
            by_source[self._source(entry)].append(entry)
        groups: dict[object, list[FollowedRow]] = defaultdict(list)
        for own in by_source.values():
            groups[frozenset(map(self._substance, own))] += own
        return list(groups.values())

    def _substance(self, entry: FollowedRow) -> object:
        words, notice = self._reader.words(entry.stated), self._notices.of(entry.stated)[0]
        return (
            plain_words(" ".join(words.scopes)),
            (*words.unread, *words.columns),
            (*words.continues,),
            notice and notice.ref,
        )

    def _is_overtaken(self, entry: FollowedRow, namesakes: list[FollowedRow]) -> bool:
        """A row that has gone yields only to another source, loaded since, that has the same words."""
        gone_by = entry.stated.dropped_by
        later = [each for each in namesakes if gone_by and self._loaded_by(each) >= gone_by]
        if self._follows:
            others = (each for each in later if self._source(each) is not self._source(entry))
            return any(self._substance(each) == self._substance(entry) for each in others)
        return any(
            LATEST not in self._reader.standing(each.stated).release_days
            or self._reader.words(each.stated).wording == self._reader.words(entry.stated).wording
            for each in later
        )

    def _hold(self, draft: _Draft) -> Hold:
        entries = draft.entries
        let_go = [each for each in entries if not each.replaced_in and self._is_let_go(each, draft.id)]
        statements = [self._statement(each.stated) for each in entries]
        # A dropped row that a person has let go is kept as a released one, since another hold may continue it.
        statements = [
            each._replace(release_days=(EARLIEST,), fault="") if entry in let_go else each
            for entry, each in zip(entries, statements, strict=True)
        ]
        if draft.rows:
            statements[0] = statements[0]._replace(release_days=self._days_before(entries[0], draft.rows))
        changes = [*self._changes(draft, statements, let_go)]
        notices = [*dict.fromkeys(filter(None, map(self._notice_of, entries)))]
        # A notice that a row names gives the words and the row gives the state, unless the notice was rewritten since.
        for notice in notices:
            own = (LATEST,) * self._is_rewritten(notice, entries)
            statements.append(self._statement(notice.stated)._replace(release_days=own, linked=True))
        wording = digest(sorted({statement.wording for statement in statements}))
        for entry in (*entries, *notices):
            if entry.read_as and not self._statement(entry.stated).settled_by:
                respelt = (self._statement(each) for each in entry.read_as)
                statements += [each._replace(release_days=(), linked=True, vanished=False) for each in respelt]
        said = [each.stated.claim for each in entries if each not in let_go]
        successors = [name for each in said for cell in each.all("superseded_by") for name in self._ids(cell)]
        if not successors and any("superseded" in map(hold_status, each.all("status")) for each in said):
            successors = [""]
        days = sorted({day for statement in statements for day in statement.release_days})
        continues = _distinct(self._continues(entries, statements))
        hold = Hold(draft.id, self._name, statements, days, continues, _distinct(successors), wording)
        rows = (row for entry in (*entries, *notices) for version in self._versions[entry] for row in version)
        hold = hold._replace(known_projects=sorted({key for row in rows for key in self._reader.known_projects(row)}))
        if not self._follows:
            return hold
        return hold._replace(earlier=bool(entries[0].replaced_in), changes=changes, past=self._past(draft, notices))

    def _changes(self, draft: _Draft, statements: list[Statement], let_go: list[FollowedRow]) -> Iterator[Change]:
        on_file = [day for each in statements if not each.vanished for day in each.release_days]
        for entry, statement in zip(draft.entries, statements, strict=True):
            ref = entry.stated.ref
            if entry.replaced_in or (statement.vanished and _outlasts(statement, max(on_file, default=EARLIEST))):
                doubt = self._change(entry, draft.id)
                if not self._decisions.answers.to(doubt, ref[0]):
                    yield Change(doubt, ref)
            elif entry.stated.claim.doubts and entry not in let_go:
                yield from (Change(doubt, ref) for doubt in self._reader.standing(entry.stated).unanswered)

    def _past(self, draft: _Draft, notices: list[FollowedRow]) -> Past:
        entries = [*draft.entries, *notices]
        turns = [ref for each in entries for ref in _turning_points(self._versions[each])]
        topics = [doubt.subject for each in entries for doubt in each.stated.claim.doubts if doubt.topic]
        if turns or any(each.stated.dropped_by for each in entries):
            topics.append(Doubt("change", "", "", f"hold {draft.id}").subject)
        reworded_in = max(each.reworded_in for each in entries)
        return Past(min(each.since for each in entries), reworded_in, sorted(set(turns)), sorted(set(topics)))

    def _change(self, entry: FollowedRow, hold_id: str) -> Doubt:
        return self._history.change(entry, self._versions[entry][-1][0], hold_id)

    def _is_let_go(self, entry: FollowedRow, hold_id: str) -> bool:
        """Whether a person has accepted that it has gone. An answer from before it was last stated was about less."""
        if not entry.stated.dropped_by:
            return False
        answer = self._decisions.answers.to(self._change(entry, hold_id), entry.stated.ref[0])
        return answer is not None and not answer.keeps

    def _notice_of(self, row: FollowedRow) -> FollowedRow | None:
        """A row that has been let go takes no notice with it."""
        notice = self._notices.of(row.stated)[0]
        return self._by_ref[notice.ref] if notice and not self._is_let_go(row, row.stated.claim.id) else None

    def _is_rewritten(self, notice: FollowedRow, rows: Sequence[FollowedRow]) -> bool:
        first = self._source(notice).versions[0]
        if not self._follows:
            return self._loaded_by(notice) > max(first.command, *map(self._loaded_by, rows))
        rewritten = self._state.versions[max(notice.since, notice.reworded_in)]
        return self._source(notice).loaded_by(rewritten) > max(first.command, *map(self._stated_by, rows))

    def _days_before(self, notice: FollowedRow, rows: Sequence[FollowedRow]) -> Sequence[int]:
        """A row's release reaches the earlier words of its notice only if it came while they were on file."""
        replaced = self._state.versions[notice.replaced_in].command
        if self._is_rewritten(notice, rows) or any(self._stated_by(row) >= replaced for row in rows):
            return (LATEST,)
        return [day for row in rows for day in self._reader.standing(row.stated).release_days]

    def _statement(self, stated: Stated) -> Statement:
        return self._reader.statement(stated, pointer=self._notices.of(stated)[1])

    def _continues(self, entries: Sequence[FollowedRow], statements: Sequence[Statement]) -> list[str]:
        named = [name for each in entries for cell in each.stated.claim.all("continues") for name in self._ids(cell)]
        return named + [term.label for statement in statements for term in statement.reading.continues]

    def _ids(self, cell: str) -> list[str]:
        if identity(cell) in self._by_key:
            return [cell]
        return [] if says_none(cell) else [name for part in re.split(r"[,;&]| and ", cell) if (name := part.strip())]

    def _source(self, entry: FollowedRow) -> Source:
        return self._state.source_of[entry.stated.ref[0]]

    def _loaded_by(self, entry: FollowedRow) -> int:
        return self._source(entry).loaded_by(entry.stated.version)

    def _stated_by(self, entry: FollowedRow) -> int:
        """The command that gave a row its present state."""
        return self._source(entry).loaded_by(self._state.versions[entry.state_since])


def _outlasts(statement: Statement, day: int) -> bool:
    return any(each > day for each in statement.release_days)


def _until(versions: Versions, entry: FollowedRow) -> Versions:
    return [rows for rows in versions if rows[0].version.seq <= entry.stated.version.seq]


def _turning_points(versions: Versions) -> Iterator[ClaimRef]:
    """The earlier rows from which the present hold can be worked out again: the first, and both sides of each edit."""
    if len(versions) > 1:
        yield from (row.ref for row in versions[0])
    for before, after in pairwise(versions):
        if len(before) != len(after) or not all(map(read_alike, before, after)):
            yield from (row.ref for row in (*before, *after))


def _distinct(names: list[str]) -> list[str]:
    return list({identity(name): name for name in names}.values())
