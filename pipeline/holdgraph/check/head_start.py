"""Puts the other cores to work while a large inventory is still being read."""

from concurrent.futures import Future

from holdgraph.check.evaluator import Evaluator
from holdgraph.domain.context import CheckContext
from holdgraph.domain.holds.hold_set import Holds
from holdgraph.domain.holds.scope_reader import Readings, ScopeReader
from holdgraph.domain.holds.statements import scope_text
from holdgraph.domain.last_stated import Stated
from holdgraph.ledger.contents import Contents
from holdgraph.model.dates import AsOf
from holdgraph.model.settings import Settings
from holdgraph.runtime.worker_pool import meanwhile, start_ahead


def head_start(contents: Contents, settings: Settings, as_of: AsOf, jobs: int) -> Future[Readings]:
    """Starts the workers, one of which reads the scopes of the holds on file."""
    workers = start_ahead(jobs, Evaluator)
    context = CheckContext(contents, settings, as_of, holds=Holds((), pooled=False))
    scopes = {
        scope_text(Stated(ref, claim, version, 0), settings.date_order)
        for version in contents.state.current("holds")
        for ref, claim in contents.claims_of(version, "hold")
    }
    return meanwhile(workers[0], ScopeReader(context.settings, context.vocabulary).without_records, scopes)
