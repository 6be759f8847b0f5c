"""The API as a job uses it: a `Workspace` of its own, whose messages name nothing that its user may not see."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path

from holdgraph.access.batches import batches
from holdgraph.access.view import ReaderView
from holdgraph.model.errors import InputError
from holdgraph.model.remedies import remedy_of
from holdgraph.model.text import counted
from holdgraph.web.jobs import Job, JobResult, log
from holdgraph.workspace import Workspace
from holdgraph.workspace.report import Report
from holdgraph.workspace.sources import declared_no_holds

DECLARATION_LAPSED = (
    "The declaration that there are no holds was not repeated, so nothing is eligible until it is, "
    "or until a hold register is added."
)


class Writer(Workspace):
    def __init__(self, path: Path, labels: tuple[str, ...] | None, job: Job) -> None:
        super().__init__(path, notify=self._note)
        self.labels, self.job = labels, job
        self._muted = False

    def view(self) -> ReaderView:
        return self._folder.view(self.labels)

    @contextmanager
    def together(self) -> Iterator[None]:
        """Several calls as one command: all of them are recorded, or none."""
        with self._folder.ledger(create=True).writing():
            yield

    @contextmanager
    def naming_from(self, folder: Path) -> Iterator[None]:
        """Uploaded files lie in a passing folder, and are named as if they lay beside the workspace."""
        home, self._folder.home = self._folder.home, folder.resolve()
        try:
            yield
        except InputError as error:
            raise InputError(fault.replace(f"{folder}{os.sep}", "") for fault in error.faults) from None
        finally:
            self._folder.home = home

    def check_again(self, as_of: str | None = None, *, no_holds: bool = False) -> Report:
        """Decide every current record, with the latest run's options."""
        last = next(reversed(self.view().all_runs), None)
        # A check speaks of every source, so a restricted user hears none of it.
        self._muted = self.labels is not None
        self.job.progress("Deciding")
        try:
            return self.check(
                as_of=as_of,
                no_holds=no_holds,
                pool_holds=bool(last and last.pool_holds),
                labels=self.labels,
                progress=self.job.progress,
                **(last.overrides if last else {}),
            )
        except InputError as error:
            if self.labels is None:
                raise
            log.error("%s: %s", self.job.title, error)
            raise InputError("The check could not be made. Ask the workspace's owner to check.") from None
        finally:
            self._muted = False

    def check_as_before(self) -> Report:
        """After a decision: the same check on the same date, so that only the decision makes a difference."""
        view = self.view()
        return self.check_again(view.run().as_of, no_holds=declared_no_holds(view))

    def check_as_of_today(self) -> None:
        """So that a change is compared with how things stand today. What fails here may be what the change mends."""
        view, today, said = self.view(), date.today().isoformat(), len(self.job.notes)
        if view.all_runs and view.run().as_of != today:
            with suppress(InputError):
                self.check_again(today, no_holds=declared_no_holds(view))
            del self.job.notes[said:]

    def check_and_say(self, done: str, as_of: str | None, *, no_holds: bool = False) -> JobResult:
        """Check, and report that after what was `done`. A check that decides less than it seems to is no good news."""
        declared = declared_no_holds(self.view())
        report = self.check_again(as_of, no_holds=no_holds)
        records, unreadable = report.summary["records"], report.summary["unreadable"]
        checked = counted(records, "record")
        said = f"{done} and checked {checked}." if done else f"Checked {checked} as of {report.as_of}."
        worries = {
            "No record could be read, so nothing was decided.": not records,
            f"Files or rows that could not be read: {unreadable:,}.": records and unreadable,
            DECLARATION_LAPSED: declared and not no_holds,
        }
        found = [words for words, true in worries.items() if true]
        self.job.notes += found
        return JobResult("/", said, settled=not found and not any(each.overtaken() for each in batches(self.view())))

    def _note(self, message: str) -> None:
        # The upload step has offered to replace such a file already, and only one that its user may see.
        remedy = remedy_of(message)
        if not self._muted and message.startswith("warning: ") and not (remedy and remedy.kind == "replace-source"):
            self.job.notes.append(message.removeprefix("warning: "))
