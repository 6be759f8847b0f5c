"""`Workspace.capsules`: handing evidence over, and receiving it."""

import builtins
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from holdgraph.access.extract.carried import labels_in
from holdgraph.access.extract.cutting import Extract, cut
from holdgraph.access.extract.importing import record_import
from holdgraph.access.extract.request import ExtractRequest
from holdgraph.access.imported import Import, shown_imports
from holdgraph.capsule.answers import CapsuleVerification
from holdgraph.capsule.bag import capsule_id, payload_of
from holdgraph.capsule.packing import payload_folder, read_bag, refuse_occupied, write_bag
from holdgraph.domain.snapshot import Snapshot
from holdgraph.model.errors import InputError, NotFoundError
from holdgraph.model.labels import label_set
from holdgraph.model.remedies import Remedy, compose
from holdgraph.model.settings import load_organization
from holdgraph.model.text import listed
from holdgraph.workspace.arguments import File, Labels, Target, Words, several
from holdgraph.workspace.outputs import refuse_protected
from holdgraph.workspace.section import Section

if TYPE_CHECKING:
    from holdgraph.capsule.validating import CapsuleGraphs


@dataclass(slots=True)
class ExportedCapsule:
    id: str  # the same for the same payload
    runs: list[str]
    files: int
    excerpts: int  # sources that travel only in part
    withheld: int  # sources that are listed by hash only, for want of a label
    signed: bool
    holds: int  # whose wording travels
    holds_not_binding: int  # of those, the ones that `withhold_holds` would leave out
    holds_withheld: int  # left out by `withhold_holds`


@dataclass(slots=True)
class ImportedCapsule:
    id: str
    name: str
    scope: str
    as_of: str
    records: int
    access: list[str]
    verdicts_reproduce: str
    signer: str | None
    graph: str  # the IRI of the named graph that holds it
    imported: str


class Capsules(Section):
    def export(
        self,
        target: Target,
        *,
        run: str | int | None = None,
        batch: str | int | None = None,
        records: Words = (),
        all: bool = False,
        whole_sources: bool = False,
        sign: File | None = None,
        withhold_holds: bool = False,
        contact: str | None = None,
        labels: Labels = None,
        all_labels: bool = False,
    ) -> ExportedCapsule:
        """The latest run, another `run`, a `batch`, some `records`, or `all` history.

        The target is a new folder, a path that ends in .zip, or a binary stream, which gets a zip.
        Whatever is labelled is withheld, unless `labels` names its label or `all_labels` asks for everything.
        `withhold_holds` also leaves out the holds that bind none of its records.
        `contact` is whom the recipient should ask for what is withheld.
        """
        from holdgraph.capsule.exporting import make_bag
        from holdgraph.capsule.signing import signed

        if all_labels and labels is not None:
            raise InputError("--all-labels withholds nothing, and --for withholds the other labels; give one of them")
        out = Path(target) if isinstance(target, str | os.PathLike) else target
        if isinstance(out, Path):
            refuse_protected(out, self._folder, [sign])
            refuse_occupied(out)
        request = ExtractRequest(
            run=run,
            batch=batch,
            records=several(records),
            everything=all,
            whole_sources=whole_sources,
            withhold_holds=withhold_holds,
            contact=(contact or "").strip() or "the records office that sent this capsule",
        )
        sender, replaced = load_organization(self._folder.settings_file), isinstance(out, Path) and out.is_file()
        extract = self._cut(request, labels, all_labels)
        with payload_folder(out) as folder:
            bag = make_bag(extract, folder, sender, self._tell)
            write_bag(bag if sign is None else signed(bag, Path(sign)), folder, out)
        if replaced:
            self._tell(f"Replaced the earlier {out}.")
        return ExportedCapsule(
            capsule_id(bag),
            extract.runs,
            len(payload_of(bag)),
            sum(bool(each.excerpt) for each in extract.sources),
            len(extract.withheld),
            sign is not None,
            extract.holds,
            extract.holds_not_binding,
            extract.holds_withheld,
        )

    def holds_in(
        self,
        *,
        run: str | int | None = None,
        batch: str | int | None = None,
        records: Words = (),
        all: bool = False,
        labels: Labels = None,
        all_labels: bool = False,
    ) -> tuple[int, int]:
        """How many holds' wording `export` would send, and how many of those bind none of the capsule's records."""
        request = ExtractRequest(run=run, batch=batch, records=several(records), everything=all)
        extract = self._cut(request, labels, all_labels)
        return extract.holds, extract.holds_not_binding

    def _cut(self, request: ExtractRequest, labels: Labels, all_labels: bool) -> Extract:
        snapshot = self._folder.snapshot()
        if labels is None and not all_labels and (used := labels_in(snapshot.state)):
            return _cut_unlabelled(snapshot, request, used, self._tell)
        return cut(snapshot, label_set(labels), request)

    @staticmethod
    def verify(path: File, *, allowed_signers: File | None = None) -> CapsuleVerification:
        """Check a folder or zip, offline and with no workspace. `allowed_signers` is in OpenSSH's format."""
        from holdgraph.capsule.verification import verify_bag

        with read_bag(Path(path)) as received:
            return verify_bag(received, None if allowed_signers is None else Path(allowed_signers))

    @staticmethod
    def graphs(path: File) -> "CapsuleGraphs":
        """A capsule's `data` and its own `shapes`, as `holdgraph.validate` takes them. It must be intact."""
        from holdgraph.capsule.validating import graphs_of

        with read_bag(Path(path)) as received:
            return graphs_of(received, str(path))

    def import_(self, path: File, *, access: Labels = None, allowed_signers: File | None = None) -> ImportedCapsule:
        """Verify a capsule and make it queryable. It keeps its own access labels, and gains those in `access`."""
        from holdgraph.capsule.importing import importable
        from holdgraph.capsule.verification import verify_bag

        with read_bag(Path(path)) as received:
            verification = verify_bag(received, None if allowed_signers is None else Path(allowed_signers))
            if not verification.ok:
                cause = verification.failures[0]
                raise InputError(f"{path}: fails `holdgraph capsule verify`, and was not imported: {cause}")
            name = os.fsencode(Path(path).resolve().name).decode(errors="replace")
            arrival = importable(received.files, verification, name)
        with self._folder.writing() as state:
            return _shown(record_import(state, arrival, label_set(access) or ()))

    def list(self, *, labels: Labels = None) -> builtins.list[ImportedCapsule]:
        """The imported capsules, oldest first."""
        return [_shown(each) for each in shown_imports(self._folder.view(labels))]


def _cut_unlabelled(
    snapshot: Snapshot, request: ExtractRequest, labels: list[str], tell: Callable[[str], None]
) -> Extract:
    """For the workspace's owner, who did not ask for anything to be withheld and must hear that it was."""
    named = listed([f'"{label}"' for label in labels])
    advice = compose(f"Whatever is labelled {named} is withheld; ", Remedy("include-labels"), ".")
    try:
        extract = cut(snapshot, (), request)
    except NotFoundError as error:
        raise NotFoundError(compose(str(error), "\n", advice)) from None
    hashes = {each.sha256: each.part for each in extract.withheld}
    parts = {each.name: hashes[each.sha256] for each in snapshot.state.versions.values() if each.sha256 in hashes}
    if names := [name if part == "all" else f"{part} of {name}" for name, part in parts.items()]:
        tell(f"Withheld: {', '.join(names[:10])}{f' and {len(names) - 10:,} more' if names[10:] else ''}.")
    tell(advice)
    return extract


def _shown(capsule: Import) -> ImportedCapsule:
    return ImportedCapsule(
        capsule.id,
        capsule.name,
        capsule.scope,
        capsule.as_of,
        capsule.records,
        list(capsule.labels),
        capsule.verdicts_reproduce,
        capsule.signer,
        capsule.graph[1:-1],
        capsule.at,
    )
