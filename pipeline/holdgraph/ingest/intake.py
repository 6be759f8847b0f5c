"""Records files as source versions, with their text and claims."""

import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from types import MappingProxyType
from typing import Any

from holdgraph.ingest import readers
from holdgraph.ingest.defaults import GivenDefaults, changes_told, values_of
from holdgraph.ingest.formats.limits import read_file
from holdgraph.ingest.formats.text import NORMALISATION, Text
from holdgraph.ingest.lost_shapes import refuse_lost_shapes
from holdgraph.ingest.standing_settings import StandingSettings
from holdgraph.ledger.answers import answered_columns
from holdgraph.ledger.blocks import ClaimBlock, pack_claims
from holdgraph.ledger.contents import Contents, in_blocks, index_claims, index_row, store_text
from holdgraph.ledger.entries import Defaults, Extracted, SourceVersion
from holdgraph.ledger.proposed import CONFIRMED_READER, Proposal, Proposed
from holdgraph.ledger.state import Source, State
from holdgraph.ledger.store import FILE_NAME
from holdgraph.model.claims import Claim, Role
from holdgraph.model.digest import digest, sha256
from holdgraph.model.errors import InputError, NotFoundError
from holdgraph.model.remedies import Remedy, compose, option
from holdgraph.model.settings import SETTINGS_FILE, Settings

NOTICE_LABEL = "legal"
_NO_DEFAULTS: Defaults = MappingProxyType({})
_CLUTTER = {SETTINGS_FILE, "thumbs.db", "desktop.ini", "__macosx"}


def source_name(path: Path, home: Path) -> str:
    """The path from the folder that holds the workspace."""
    absolute = path.absolute().parent.resolve() / path.name
    if os.path.isfile(absolute) and not absolute.is_symlink():
        absolute = absolute.resolve()  # on Windows, its own capitals, so that BOXES.CSV is no second source
    try:
        name = Path(os.path.relpath(absolute, home)).as_posix()
    except ValueError:  # another drive
        name = absolute.as_posix()
    return os.fsencode(name).decode(errors="backslashreplace")


def files_in(folder: Path) -> Iterator[Path]:
    """Every file at any depth, in a fixed order, but not hidden files, lock files or a workspace."""

    def refuse(error: OSError) -> None:
        raise InputError(f"{error.filename}: cannot be read ({error.strerror})")

    def wanted(name: str) -> bool:
        return not name.startswith((".", "~$")) and name.lower() not in _CLUTTER

    visited = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        real = os.path.realpath(parent)
        if FILE_NAME in names or real in visited:
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(filter(wanted, folders))
        yield from (Path(parent, name) for name in sorted(names) if wanted(name))


class Intake:
    def __init__(
        self, state: State, home: Path, settings: Settings, tell: Callable[[str], None], progress: Callable[[int], None]
    ) -> None:
        self._state, self._home, self._tell, self._progress = state, home, tell, progress
        self._settings = StandingSettings(state, settings).settings
        self._contents, self._proposed = Contents(state), Proposed(state)
        self._first = state.seq + 1

    def name(self, path: Path) -> str:
        return source_name(path, self._home)

    def find(self, name: str) -> Source:
        """A source by its name, or by the path of its file."""
        source = self._state.named.get(name) or self._state.named.get(self.name(Path(name)))
        if source is None:
            raise NotFoundError(compose(f'no source is named "{name}"; ', Remedy("list-sources")))
        return source

    def add(
        self,
        path: Path,
        role: Role | None,
        *,
        access: str | None = None,
        replaces: str | None = None,
        columns: Mapping[str, str] | None = None,
        about: Mapping[str, str] | None = None,
        defaults: GivenDefaults | None = None,
    ) -> SourceVersion:
        """Record the file unless it is known as it is. Without a role it keeps its own, or its contents tell."""
        name, data = self.name(path), read_file(path)
        own = self._state.named.get(name)
        source = self.find(replaces) if replaces else own
        before = source.latest if source else None
        if role is None:
            role = before.role if before and has_claims(before) else readers.guess_role(data, name)
        for earlier in (each.latest for each in (own, source) if each):
            if earlier.role != role and has_claims(earlier):
                known, given = ("a schedule" if each == "schedule" else each for each in (earlier.role, role))
                raise InputError(
                    compose(
                        f"{earlier.name} is known as {known}, not as {given}; if it was loaded by mistake, ",
                        Remedy("undo-source", earlier.name),
                    )
                )
        labels = [each.latest.access for each in (source, own) if each and each.latest.access]
        if access is None and labels:
            access = labels[0]
        if defaults and role != "records":
            raise InputError(
                compose(
                    f"{name}: ",
                    option("default"),
                    f" is for records, and this is read as {role}; ",
                    Remedy("correct-role"),
                    " if it is not",
                )
            )
        remembered = before.defaults if before and role == "records" else {}
        standing = defaults.over(remembered) if defaults else remembered
        for message in changes_told(name, remembered, standing, defaults):
            self._tell(message)
        return self._record(
            name,
            data,
            role,
            defaults=standing,
            access=access,
            replaces=before.name if before and before.name != name else "",
            columns={**(before.columns if before else {}), **(columns or {})},
            about={**(before.about if before and before.sha256 == sha256(data) else {}), **(about or {})},
        )

    def keep(self, path: Path, data: bytes, labels: Sequence[str], about: Mapping[str, str]) -> SourceVersion:
        """Record bytes for reference. A source has one label, so any more go where those of rows do."""
        name = self.name(path)
        if name in self._state.named and self._state.named[name].latest.role != "reference":
            name += " (for reference)"
        access = labels[0] if labels else None
        return self._record(
            name, data, "reference", access=access, replaces="", columns={}, about=about, more=labels[1:]
        )

    def read_as(self, version: SourceVersion, role: Role, name: str) -> SourceVersion:
        """Record a version's stored bytes in another role. It keeps its label."""
        data, access = self._state.ledger.get(version.sha256), version.access or None
        return self._record(name, data, role, access=access, replaces="", columns=version.columns, about=version.about)

    def refresh(self, skip: Container[str] = ()) -> list[SourceVersion]:
        """Record each remembered file that has changed on disk. Reports the faults of all at once."""
        fresh: list[SourceVersion] = []
        faults: list[str] = []
        for version in self._state.current():
            if version.role != "reference" and version.name not in skip and self.changed_on_disk(version):
                try:
                    fresh.append(self.add_unasked(self._home / version.name, version))
                    self._tell(f"{version.name} has changed since it was recorded, and was read again.")
                except InputError as error:
                    faults += error.faults
        if faults:
            raise InputError(faults)
        return fresh

    def add_unasked(self, path: Path, before: SourceVersion) -> SourceVersion:
        """Record a remembered file that nobody has named in its role."""
        version = self.add(path, before.role)
        if before.role == "shapes":
            refuse_lost_shapes(before.name, self._contents.text(before), self._contents.text(version))
        return version

    def changed_on_disk(self, version: SourceVersion) -> bool:
        """The ledger's own copy serves for a file that has gone, and a file withdrawn in error stays withdrawn."""
        path, state = self._home / version.name, self._state
        if not os.path.isfile(path):
            return False
        voided = (state.versions[seq] for seq in state.voided)
        return sha256(read_file(path)) not in {version.sha256, *(it.sha256 for it in voided if it.name == version.name)}

    def read_again(self) -> None:
        """Bring current sources up to the present readers and column maps, from their stored bytes."""
        for version in self._state.current():
            key = self._extraction_key(version.name, version.sha256, version.role, version.columns, version.defaults)
            if key != version.extraction.key:
                data = self._state.ledger.get(version.sha256)
                kept: dict[str, Any] = {
                    "columns": version.columns,
                    "about": version.about,
                    "defaults": version.defaults,
                }
                more = version.extraction.row_labels if version.role == "reference" else ()
                self._record(version.name, data, version.role, access=version.access, replaces="", more=more, **kept)

    def _mapped(self, columns: Mapping[str, str]) -> dict[str, str]:
        """The office's column map, then people's answers about columns, then the source's own map."""
        return {**self._settings.columns, **answered_columns(self._state.standing_decisions()), **columns}

    def _plain_key(self, name: str, content: str, role: Role, columns: Mapping[str, str], defaults: Defaults) -> str:
        # The suffix says how to read a file, and a notice takes its id from the stem.
        named = os.path.basename(name) if role == "holds" else os.path.splitext(name)[1].lower()
        mapped = {} if role in ("shapes", "reference") else self._mapped(columns)
        key = digest(content, role, readers.READER_VERSION, mapped, named, *self._settings.vocabulary)
        return digest(key, defaults) if defaults else key

    def _extraction_key(
        self, name: str, content: str, role: Role, columns: Mapping[str, str], defaults: Defaults
    ) -> str:
        key = self._plain_key(name, content, role, columns, defaults)
        proposal = self._confirmed(self._state.extractions.get(key)) if role == "records" else None
        return digest(key, proposal.blobs) if proposal else key

    def _confirmed(self, read: Extracted | None) -> Proposal | None:
        """What a person has confirmed that this text states, if it yields no record by itself."""
        acceptance = self._proposed.accepted.get(read.text_sha256) if read and not read.counts.get("series") else None
        return self._proposed.proposals[acceptance.proposal] if acceptance else None

    def _read(
        self, data: bytes, name: str, role: Role, columns: Mapping[str, str], defaults: Defaults
    ) -> readers.Extraction:
        extraction = readers.read(data, name, role, self._mapped(columns), self._settings.vocabulary)
        plain = self._plain_key(name, sha256(data), role, columns, defaults) if self._proposed.accepted else ""
        proposal = self._confirmed(self._state.extractions.get(plain))
        if role != "records" or proposal is None:
            return extraction
        block = ClaimBlock(self._state.ledger.get(proposal.blobs[0]))
        layout = extraction.layout
        text = Text(extraction.text, extraction.encoding, layout.page_starts, guessed=layout.guessed_encoding)
        return readers.Extraction(CONFIRMED_READER, text, list(block))

    def _record(
        self,
        name: str,
        data: bytes,
        role: Role,
        *,
        access: str | None,
        replaces: str,
        columns: Mapping[str, str],
        about: Mapping[str, str],
        more: Sequence[str] = (),
        defaults: Defaults = _NO_DEFAULTS,
    ) -> SourceVersion:
        state, content = self._state, sha256(data)
        extraction_key = self._extraction_key(name, content, role, columns, defaults)
        key, source = digest(name, extraction_key), state.named.get(name)
        if source and not source.withdrawn and not replaces:
            known = source.latest
            if (known.key, known.about) == (key, about) and access in (None, known.access):
                return known
        extracted = state.extractions.get(extraction_key)
        if extracted:
            for _ in self._indexed(self._contents.claims(extracted), key):
                pass
        else:
            state.ledger.put(data)
            extraction = self._read(data, name, role, columns, defaults).give_defaults(values_of(defaults))
            extracted = self._extract(extraction_key, key, extraction)
        if more:
            extracted = replace(extracted, row_labels=sorted({*extracted.row_labels, *more}))
        if access is None:
            access = NOTICE_LABEL if extracted.reader == "notice" else ""
        body = {"name": name, "key": key, "role": role, "sha256": content, "size": len(data), "access": access.strip()}
        rest = {"replaces": replaces, "columns": columns, "about": about, "extraction": vars(extracted)}
        version = state.versions[
            state.record("source", {**body, **rest, **({"defaults": defaults} if defaults else {})})
        ]
        if source is None and not replaces:
            self._warn_if_renamed(version)
        if role == "records" and self._extraction_key(name, content, role, columns, defaults) != extraction_key:
            # Only now is it known that these bytes hold a text whose fields a person has confirmed.
            return self._record(
                name, data, role, access=access, replaces="", columns=columns, about=about, defaults=defaults
            )
        return version

    def _indexed(self, claims: Iterable[Claim], version_key: str) -> Iterator[list[Claim]]:
        """The claims in blocks, each entered in the index of the version that is about to be recorded."""
        position = 0
        for block in in_blocks(claims):
            rows = (index_row(claim, version_key, at) for at, claim in enumerate(block, position))
            index_claims(self._state.ledger, self._state.seq + 1, rows)
            position += len(block)
            self._progress(len(block))
            yield block

    def _extract(self, key: str, version_key: str, extraction: readers.Extraction) -> Extracted:
        ledger, blocks, labels = self._state.ledger, [], set()
        counts: Counter[str] = Counter()
        for block in self._indexed(extraction.claims(), version_key):
            blocks.append(ledger.put(pack_claims(block)))
            counts.update([claim.kind for claim in block])
            labels.update([claim.access for claim in block])
        chunks, text_hash = store_text(ledger, extraction.text)
        return Extracted(
            key=key,
            reader=extraction.reader,
            reader_version=readers.READER_VERSION,
            encoding=extraction.encoding,
            normalisation=NORMALISATION,
            text_sha256=text_hash,
            text_length=len(extraction.text),
            text_chunks=chunks,
            claim_blocks=blocks,
            counts=dict(counts),
            row_labels=sorted(labels - {""}),
            layout=asdict(extraction.layout),
        )

    def _warn_if_renamed(self, version: SourceVersion) -> None:
        for other, (shared, total) in self._shared_ids(version).items():
            source = self._state.source_of[other]
            current = not source.withdrawn and [each.seq for each in source.versions[-1:]] == [other]
            if 2 * shared > total and other < self._first and current:
                self._tell(
                    compose(
                        f"warning: {version.name} shares most of its ids with {source.latest.name}, and both now "
                        "count. If it is the same file under a new name, ",
                        Remedy("replace-source", version.name, source.latest.name),
                    )
                )

    def _shared_ids(self, version: SourceVersion) -> dict[int, tuple[int, int]]:
        """For each earlier version in the same role: how many ids it shares, and how many the smaller has."""
        state = self._state
        if self._first == 1:
            return {}
        if version.role in ("holds", "schedule"):
            ids = {
                each.seq: {claim.id.casefold() for claim in self._contents.claims(each.extraction)}
                for each in state.current(version.role)
            }
            return {
                seq: (len(own & ids[version.seq]), min(len(own), len(ids[version.seq]))) for seq, own in ids.items()
            }
        return {
            other: (shared, min(_rows(version), _rows(state.versions[other])))
            for other, shared in self._contents.shared_keys(version.seq)
            if state.versions[other].role == version.role
        }


def _rows(version: SourceVersion) -> int:
    return sum(version.extraction.counts.get(kind, 0) for kind in ("series", "event"))


def has_claims(version: SourceVersion) -> bool:
    return version.role == "shapes" or bool(version.extraction.counts.keys() - {"stray"})
