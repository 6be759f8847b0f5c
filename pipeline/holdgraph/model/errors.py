"""Every failure that a user can cause or mend is one of these."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

# Remedies are imported only when something fails, which lets `validate` start sooner.
if TYPE_CHECKING:
    from holdgraph.model.remedies import Remedy


class HoldgraphError(Exception):
    """The job could not be done. The message says where, what and what to do."""

    @property
    def remedy(self) -> "Remedy | None":
        from holdgraph.model.remedies import remedy_of

        return remedy_of(str(self))


class InputError(HoldgraphError):
    """A file or an argument cannot be used. Carries every fault that was found, one line each."""

    def __init__(self, faults: str | Iterable[str]) -> None:
        from holdgraph.model.remedies import joined

        self.faults = (faults,) if isinstance(faults, str) else tuple(faults)
        super().__init__(joined("\n", self.faults))


class NotFoundError(HoldgraphError):
    """Nothing has that name, or nothing that the reader may see: the two must look the same."""


class WorkspaceError(HoldgraphError):
    """The workspace cannot be opened, read or written."""


class QueryError(HoldgraphError):
    """A SPARQL query is malformed, is not allowed, or ran past a limit."""
