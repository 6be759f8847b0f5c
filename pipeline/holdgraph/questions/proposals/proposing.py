"""Makes the calls and keeps their account. The ledger is locked only to record each one, after it has ended."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from holdgraph.access.folder import Folder
from holdgraph.access.view import ReaderView
from holdgraph.ledger.proposed import Proposed
from holdgraph.ledger.state import State
from holdgraph.llm import NOT_CONFIGURED, Client, Usage, configured
from holdgraph.model.digest import canonical, digest
from holdgraph.model.errors import InputError
from holdgraph.questions.proposals.extractors import Extractor, Found

LONGEST_TEXT = 30_000
# A model that has had its say is not asked again; one that was never reached is.
_HEARD = ("proposed", "dismissed", "nothing", "invalid", "refused", "truncated")
# Ledgers of earlier releases have these faults of a server as `invalid`.
_SERVERS_FAULTS = "the reply is not in the form", "the reply is over", "the reply did not end normally (error"
FAILED = ("invalid", "refused", "truncated", "unanswered", "discarded", "blocked", "capped")


@dataclass(slots=True)
class Asked:
    about: str
    task: str
    outcome: str  # proposed, nothing, dismissed, or one of `FAILED`
    why: str = ""
    question: str | None = None
    call: int | None = None
    cached: bool = False


@dataclass(slots=True)
class Proposing:
    model: str
    asked: list[Asked] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)


@dataclass(slots=True)
class CallInfo:
    number: int
    at: str
    task: str
    source: str
    model: str
    outcome: str
    why: str
    usage: dict[str, Any]
    transcript: dict[str, Any]  # the prompt, and each attempt with its raw reply and validation report


def client_for(settings_file: Path) -> Client:
    config = configured(settings_file)
    if config is None:
        raise InputError(NOT_CONFIGURED)
    return Client(config)


def propose(
    folder: Folder, client: Client, extractors: Sequence[Extractor], *, again: bool, tell: Callable[[str], None]
) -> Proposing:
    earlier = Proposed(State(folder.ledger()))
    heard = (
        {} if again else {call.request: call for call in earlier.calls.values() if _was_heard(call.outcome, call.why)}
    )
    offers = {proposal.call: proposal.id for proposal in earlier.proposals.values()}
    done = Proposing(client.config.name)
    for extractor in extractors:
        if call := heard.get(extractor.request(client)):
            question = offers.get(call.seq)
            outcome = "dismissed" if question in earlier.dismissed else "proposed" if question else call.outcome
            done.asked.append(Asked(extractor.name, call.task, outcome, call.why, question, call.seq, cached=True))
        elif not 0 < len(extractor.text.strip()) <= LONGEST_TEXT:
            why = f"not sent: it is blank, or longer than {LONGEST_TEXT:,} characters"
            done.asked.append(Asked(extractor.name, extractor.task, "blocked", why))
        else:
            if client.ready:
                tell(f"Asking {client.config.name} about {extractor.name}")
            done.asked.append(_recorded(folder, client, extractor, extractor.ask(client)))
    done.usage = client.budget.spent
    return done


def _was_heard(outcome: str, why: str) -> bool:
    return outcome in _HEARD and not why.startswith(_SERVERS_FAULTS)


def _recorded(folder: Folder, client: Client, extractor: Extractor, found: Found) -> Asked:
    exchange = found.exchange
    asked = Asked(extractor.name, extractor.task, exchange.outcome, exchange.detail)
    if not exchange.attempts:
        return asked
    with folder.writing() as state:
        if exchange.value is not None:
            _judge(asked, state, extractor, found)
        about = {name: getattr(extractor, name) for name in ("task", "subject", "claim", "labels")}
        about["model"] = client.config.name
        account = {"outcome": asked.outcome, "why": asked.why, "usage": asdict(exchange.usage)}
        transcript = state.ledger.put(canonical(exchange.record()).encode())
        request = extractor.request(client)
        asked.call = state.record("model-call", {**about, **account, "request": request, "blobs": [transcript]})
        if asked.question and found.content:
            changed = sorted({place for attempt in exchange.attempts for place in attempt.changed})
            spans = {"hearsay": found.hearsay, "unread": found.unread, "changed": changed}
            content = [state.ledger.put(found.content)]
            state.record("proposal", {**about, **spans, "id": asked.question, "call": asked.call, "blobs": content})
    return asked


def _judge(asked: Asked, state: State, extractor: Extractor, found: Found) -> None:
    source = state.source_of[extractor.claim[0]]
    withdrawn = source.withdrawn and extractor.task == "review"
    if withdrawn or extractor.claim[0] in state.voided or source.latest.seq != extractor.source_then:
        asked.outcome, asked.why = "discarded", "its source changed while the model was reading it"
    elif found.content is None:
        asked.outcome, asked.why = "nothing", "the model proposes nothing"
    else:
        asked.question = "p" + digest(extractor.subject, found.substance)[:7]
        asked.outcome = "dismissed" if asked.question in Proposed(state).dismissed else "proposed"


def calls(view: ReaderView) -> Iterator[CallInfo]:
    for call, transcript in view.proposals.calls():
        source = view.sources[call.claim[0]].name
        yield CallInfo(
            call.seq, call.at, call.task, source, call.model, call.outcome, call.why, dict(call.usage), transcript
        )
