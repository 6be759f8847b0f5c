"""One `eval`: check the labels, make or find the run, score it, and write the receipt and the claim sheet."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from itertools import count
from pathlib import Path, PurePosixPath

from holdgraph.access.folder import Folder, locate
from holdgraph.access.view import ReaderView
from holdgraph.check.runs import Options
from holdgraph.evaluation.claim_sheet import quoted_claims, sheet
from holdgraph.evaluation.labels import Label, first_faults, read_labels, require_consistent
from holdgraph.evaluation.outputs import Case, cases_of, outputs_of
from holdgraph.evaluation.perturbations import perturb
from holdgraph.evaluation.proposals import all_confirmed, exchanges_before, with_proposals
from holdgraph.evaluation.receipt import Receipt, corpus_hash, read_receipt
from holdgraph.evaluation.scoring import Evaluation, score
from holdgraph.evaluation.scratch import scratch_workspace
from holdgraph.ingest.formats.limits import read_file
from holdgraph.ingest.intake import files_in
from holdgraph.language import retention, scope
from holdgraph.ledger.entries import Run
from holdgraph.llm import Client, Usage
from holdgraph.model.bundled import bundled
from holdgraph.model.claims import identity
from holdgraph.model.dates import AsOf
from holdgraph.model.digest import canonical
from holdgraph.model.errors import InputError
from holdgraph.model.settings import SETTINGS_FILE
from holdgraph.model.text import counted
from holdgraph.questions.proposals.proposing import client_for
from holdgraph.runtime.files import whole_file
from holdgraph.runtime.sharing import make_folder
from holdgraph.shacl.engine import Engine

SAMPLE_AS_OF = "2026-08"  # labels hold on one date, so today's would be the wrong default
Tell = Callable[[str], None]


def evaluate(
    corpus: Path | None = None,
    *,
    gold: Path | None = None,
    as_of: str | None = None,
    run: str | int | None = None,
    receipt: Path | None = None,
    output: Path | None = None,
    workspace: Path | None = None,
    engine: Engine = "fast",
    perturbations: bool = True,
    propose: bool = False,
    labels: Iterable[str] | None = None,
    tell: Tell = lambda _: None,
) -> Evaluation:
    """Score a folder of reviews (by default the bundled one), a workspace's `run`, or an earlier `receipt`.

    A receipt and a claim sheet go into the folder `output`, unless it is a receipt that is scored.
    No model is called without `propose`.
    """
    if (corpus is not None) + (run is not None) + (receipt is not None) > 1:
        raise InputError("give one thing to score: a folder, --run or --receipt")
    if (as_of or propose) and (run is not None or receipt):
        raise InputError(f"a stored run is scored as it was made; leave out {'--as-of' if as_of else '--propose'}")
    if labels is not None and run is None:
        raise InputError("--for withholds from a workspace's run; give --run too")
    if receipt:
        return _scored_again(receipt, gold)
    if output:
        _require_writable(output)
    with closing(Folder(locate(workspace))) as folder:
        if run is not None:
            made, claims = _of_stored_run(
                folder.view(labels), run, gold or bundled("corpus", "reviews.gold.jsonl"), tell
            )
        else:
            options = Options(as_of=AsOf.parse(as_of or SAMPLE_AS_OF), engine=engine)
            corpus = corpus or bundled("corpus", "reviews")
            client = client_for(folder.settings_file) if propose else None
            made, claims = _of_corpus(corpus, gold, folder.settings_file, options, client, perturbations, tell)
    result = score(made)
    return _written(result, made, claims, output) if output else result


def _scored_again(path: Path, gold: Path | None) -> Evaluation:
    stored = read_receipt(path)
    labels = read_labels(gold) if gold else stored.labels
    require_consistent(labels, AsOf.parse(stored.as_of), str(gold or path))
    return replace(score(stored.model_copy(update={"labels": labels})), receipt=path)


def _of_stored_run(view: ReaderView, name: str | int, gold: Path, tell: Tell) -> tuple[Receipt, bytes]:
    run, labels = view.run(name), read_labels(gold)
    require_consistent(labels, AsOf.parse(run.as_of), str(gold))
    cases = cases_of(view, run, labels)
    if not cases:
        raise InputError(f"run {run.id} decided none of the records in {gold}; name its labels with --gold")
    return _receipt(view, run, labels, cases, tell), sheet(quoted_claims(view, run, cases))


def _of_corpus(
    corpus: Path,
    gold: Path | None,
    settings_file: Path,
    options: Options,
    client: Client | None,
    perturbations: bool,
    tell: Tell,
) -> tuple[Receipt, bytes]:
    if not corpus.is_dir():
        raise InputError(f"{corpus}: is not a folder of reviews")
    gold = gold or Path(f"{corpus.resolve()}.gold.jsonl")
    labels = read_labels(gold)
    require_consistent(labels, options.as_of, str(gold))
    files = _labelled_files(corpus, gold, labels, tell)
    own_settings = corpus / SETTINGS_FILE
    workspace = partial(scratch_workspace, own_settings if own_settings.exists() else settings_file, options)
    with workspace() as scratch:
        view = scratch.check(files)
        # The trials test the readers and the shapes, and call no model.
        trials = perturb(view, cases_of(view, view.run(), labels), options.as_of, workspace) if perturbations else []
        view = with_proposals(scratch, client, tell) if client else view
        cases = cases_of(view, view.run(), labels)
        made = _receipt(view, view.run(), labels, cases, tell)
        made.perturbations = trials
        if client:
            view = all_confirmed(scratch)
            cases = cases_of(view, view.run(), labels)
            made.outputs_if_confirmed = outputs_of(view, view.run(), cases)
        return made, sheet(quoted_claims(view, view.run(), cases))


def _labelled_files(corpus: Path, gold: Path, labels: Sequence[Label], tell: Tell) -> dict[str, bytes]:
    by_stem: dict[str, list[Path]] = {}
    for path in files_in(corpus):
        if path.resolve() != gold.resolve():
            by_stem.setdefault(path.stem, []).append(path)
    named = {label.case_id: by_stem.pop(label.case_id, []) for label in labels}
    faults = [
        f"{gold}: {case_id}: {corpus} has {counted(len(paths), 'file')} of that name, and needs exactly one"
        for case_id, paths in named.items()
        if len(paths) != 1
    ]
    if faults:
        raise InputError(first_faults(faults))
    if left := [path for paths in by_stem.values() for path in paths]:
        tell(f"warning: left out {counted(len(left), 'file')} with no label, such as {left[0]}")
    return {path.name: read_file(path) for (path,) in named.values()}


def _receipt(view: ReaderView, run: Run, labels: list[Label], cases: Sequence[Case], tell: Tell) -> Receipt:
    outputs, exchanges = outputs_of(view, run, cases), exchanges_before(view, run)
    for case in cases:
        hold, output = case.label.binding_hold_id, outputs[case.label.case_id]
        if hold and output.record and not view.restricted and identity(hold) not in map(identity, output.holds_on_file):
            tell(f"warning: {case.label.case_id} is labelled as bound by {hold}, and no such hold was found on file")
    files = {PurePosixPath(case.version.name).name: f"sha256:{case.version.sha256}" for case in cases}
    readers = ", ".join(sorted({case.version.extraction.reader_version for case in cases}))
    return Receipt(
        format=1,
        recorded=run.at,
        corpus=corpus_hash(files),
        files=files,
        run=run.id,
        as_of=run.as_of,
        reader={"files": readers, "scopes": scope.READER_VERSION, "retention": retention.READER_VERSION},
        shapes=f"sha256:{run.shapes}",
        engine=run.engine,
        software=dict(run.software),
        settings={**run.settings, "no_holds": run.no_holds, "pool_holds": run.pool_holds},
        models=list({canonical(each["model"]): each["model"] for each in exchanges}.values()),
        usage=sum((Usage(**each["usage"]) for each in exchanges), Usage()),
        exchanges=exchanges,
        labels=labels,
        outputs=outputs,
        perturbations=[],
    )


def _require_writable(folder: Path) -> None:
    """Asked before any work, since calls to a model would be paid for and their replies lost."""
    nearest = next(each for each in (folder, *folder.absolute().parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"{nearest}: is not a folder that can be written; name another with -o")


def _written(result: Evaluation, receipt: Receipt, claims: bytes, folder: Path) -> Evaluation:
    """Under the next free number: an earlier receipt may have cost money, and an earlier sheet may be filled in."""
    make_folder(folder)
    names = ((folder / f"receipt-{number}.json", folder / f"claims-{number}.csv") for number in count(1))
    receipt_file, sheet_file = next(pair for pair in names if not any(path.exists() for path in pair))
    receipt.scores = asdict(result.scores)
    with whole_file(receipt_file) as out:
        out.write(receipt.model_dump_json(indent=1, by_alias=True).encode() + b"\n")
    with whole_file(sheet_file) as out:
        out.write(claims)
    return replace(result, receipt=receipt_file, claim_sheet=sheet_file)
