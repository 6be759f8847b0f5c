"""What the workspace knew once a given entry had been written."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from holdgraph.ledger.decisions import Decision, read_decision
from holdgraph.ledger.entries import Extracted, Revocation, Run, SourceVersion, Withdrawal
from holdgraph.ledger.store import GENESIS, Entry, Ledger
from holdgraph.model.claims import Role
from holdgraph.model.errors import WorkspaceError
from holdgraph.model.remedies import Remedy, compose


@dataclass(eq=False)
class Source:
    """One document through all its versions and file names, oldest first. Voided versions are left out."""

    versions: list[SourceVersion] = field(default_factory=list)
    withdrawn_by: int = 0  # the command that withdrew it

    @property
    def withdrawn(self) -> bool:
        return bool(self.withdrawn_by)

    @property
    def latest(self) -> SourceVersion:
        return self.versions[-1]

    @property
    def key(self) -> str:
        return self.versions[0].key if self.versions else "voided"

    def loaded_by(self, version: SourceVersion) -> int:
        """The command that brought these bytes: reading them again, or labelling them, says nothing new."""
        before = reversed([each for each in self.versions if each.seq <= version.seq])
        return min((each.command for each in takewhile(lambda each: each.sha256 == version.sha256, before)), default=0)

    def newest_first(self) -> Iterator[tuple[SourceVersion, int]]:
        """Each version with the command that ended it, or 0 for the current one."""
        ended_by = self.withdrawn_by
        for version in reversed(self.versions):
            yield version, ended_by
            ended_by = version.command


class State:
    def __init__(self, ledger: Ledger, upto: int | None = None) -> None:
        self.ledger = ledger
        self.seq, self.head = 0, GENESIS
        self.hashes = {0: GENESIS}
        self.versions: dict[int, SourceVersion] = {}
        self.source_of: dict[int, Source] = {}
        self.named: dict[str, Source] = {}  # by the name of each source's latest version
        self.voided: set[int] = set()
        self.withdrawals: list[Withdrawal] = []
        self.extractions: dict[str, Extracted] = {}
        self.decisions: dict[int, Decision] = {}
        self.revocations: dict[int, Revocation] = {}  # by the decision revoked
        self.runs: list[Run] = []
        self.placed_as: dict[int, list[int]] = {}  # for a run, the later ones that use its index rows
        self.others: list[Entry] = []  # kinds that change no verdict, for the use cases that wrote them
        self._sources: dict[Source, None] = {}
        self._joined: dict[int, set[int]] = {}  # by the version that joined two sources: those of the second
        for entry in ledger.entries(ledger.head()[0] if upto is None else upto):
            try:
                self._apply(entry)
            except (TypeError, KeyError, IndexError):
                raise WorkspaceError(
                    compose(f"{ledger.path}: entry {entry.seq} is damaged; ", Remedy("verify"))
                ) from None

    def record(self, kind: str, body: Mapping[str, object]) -> int:
        """Append an entry and take it in. Make the state inside `Ledger.writing()`, so that it is the latest."""
        entry = self.ledger.append(kind, body)
        if entry.seq != self.seq + 1:
            raise RuntimeError("this state was read before the write began")
        self._apply(entry)
        return entry.seq

    def sources(self, role: Role | None = None) -> list[Source]:
        """Every source with a version that counts, withdrawn ones too, in the order of their first loading."""
        return [each for each in self._sources if each.versions and role in (None, each.latest.role)]

    def current(self, role: Role | None = None) -> list[SourceVersion]:
        return [source.latest for source in self.sources(role) if not source.withdrawn]

    def is_current(self, version: SourceVersion) -> bool:
        source = self.source_of[version.seq]
        return version.seq not in self.voided and not source.withdrawn and source.latest.key == version.key

    def last_whole_run(self) -> Run | None:
        """The latest that decided every record."""
        return next((run for run in reversed(self.runs) if run.complete), None)

    def standing_decisions(self) -> list[Decision]:
        return [decision for seq, decision in self.decisions.items() if seq not in self.revocations]

    def _apply(self, entry: Entry) -> None:
        self.seq, self.head = entry.seq, entry.hash
        self.hashes[entry.seq] = entry.hash
        fields = {**entry.body, "seq": entry.seq, "command": entry.command, "at": entry.at}
        match entry.kind:
            case "source":
                self._add(SourceVersion(**{**fields, "extraction": Extracted(**fields["extraction"])}))
            case "withdrawal":
                self._withdraw(Withdrawal(**fields))
            case "decision":
                self.decisions[entry.seq] = read_decision(fields)
            case "revocation":
                self.revocations[fields["decision"]] = Revocation(**fields)
            case "run":
                self.runs.append(run := Run(**fields))
                self.placed_as.setdefault(run.placed_as, []).append(run.number)
            case _:
                self.others.append(entry)

    def _add(self, version: SourceVersion) -> None:
        own = self.named.pop(version.name, None)
        source = self.named.pop(version.replaces, None) or own or Source()
        if own and own is not source:
            # The new file was loaded on its own first, and turns out to continue another.
            self._joined[version.seq] = {seq for seq, owner in self.source_of.items() if owner is own}
            source.versions = sorted(source.versions + own.versions, key=lambda each: each.seq)
            self.source_of.update(dict.fromkeys(self._joined[version.seq], source))
            del self._sources[own]
        source.versions.append(version)
        source.withdrawn_by = 0
        self._sources[source] = None
        self.named[version.name] = self.source_of[version.seq] = source
        self.versions[version.seq] = version
        self.extractions[version.extraction.key] = version.extraction

    def _withdraw(self, withdrawal: Withdrawal) -> None:
        self.withdrawals.append(withdrawal)
        source, named = self.source_of[withdrawal.version], self.versions[withdrawal.version]
        if not withdrawal.in_error:
            source.withdrawn_by = withdrawal.command
            return
        same = {each.seq for each in source.versions if (each.name, each.sha256) == (named.name, named.sha256)}
        wrong = {named.seq} if withdrawal.alone else same
        if source.versions and self.named.get(source.latest.name) is source:
            del self.named[source.latest.name]
        self.voided |= wrong
        source.versions = [each for each in source.versions if each.seq not in wrong]
        if withdrawal.alone and named.seq in self._joined and all(each.seq < named.seq for each in source.versions):
            self._part(source, self._joined[named.seq])
        self._restore(source)

    def _part(self, source: Source, leaving: set[int]) -> None:
        own = Source([each for each in source.versions if each.seq in leaving])
        source.versions = [each for each in source.versions if each.seq not in leaving]
        self._sources[own] = None
        self.source_of.update(dict.fromkeys(leaving, own))
        self._restore(own)

    def _restore(self, source: Source) -> None:
        """What the wrong file replaced stands again, as it stood before."""
        if source.versions:
            retired = (each for each in self.withdrawals if not each.in_error and each.version == source.latest.seq)
            source.withdrawn_by = max((each.command for each in retired), default=0)
            self.named.setdefault(source.latest.name, source)
