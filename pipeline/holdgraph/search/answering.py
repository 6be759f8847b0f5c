"""One question, stage by stage."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

from holdgraph.access.folder import Folder
from holdgraph.model.errors import InputError, WorkspaceError
from holdgraph.model.labels import label_set
from holdgraph.model.remedies import Remedy, compose
from holdgraph.model.text import counted, listed
from holdgraph.search.assembly import assemble, gather_related
from holdgraph.search.dense import Dense, embeddings_wanted
from holdgraph.search.focus import wants_a_list
from holdgraph.search.following import Follower, Lead
from holdgraph.search.holds import HoldFacts
from holdgraph.search.index import DamagedIndexError, Index, open_index
from holdgraph.search.question import ParsedQuestion, Subquestion, read_question
from holdgraph.search.reply import DEFAULT_BUDGET, NO_ANSWER, NO_LIST, Cell, CitedPassage, LeftOut, Reply, Stage
from holdgraph.search.retrieval import Searched, search
from holdgraph.search.statuses import hold_statuses, record_statuses
from holdgraph.search.tables import cells_of
from holdgraph.search.wording import estimated_tokens

LONGEST_QUESTION = 2000
LEAST_BUDGET = 100
_MOST_HOLDS = 10


def ask(
    folder: Folder,
    question: str,
    *,
    labels: Iterable[str] | None = None,
    use_model: bool = False,
    budget: int = DEFAULT_BUDGET,
    embeddings: bool | None = None,
    tell: Callable[[str], None] = lambda _: None,
) -> Reply:
    """The passages that answer a question, within `budget` tokens. `embeddings` overrides the office's setting."""
    question = " ".join(question.encode(errors="replace").decode().split())
    if not question:
        raise InputError("the question is empty")
    if len(question) > LONGEST_QUESTION:
        raise InputError(f"the question has {len(question):,} characters; shorten it to {LONGEST_QUESTION:,}")
    if budget < LEAST_BUDGET:
        raise InputError(f"--budget must be at least {LEAST_BUDGET} tokens")
    if not folder.exists:
        return Reply(question, budget=budget)
    dense = embeddings_wanted(folder) if embeddings is None else embeddings
    for rebuild in False, True:
        asking = _Asking(folder, label_set(labels), Reply(question, budget=budget), tell)
        try:
            return asking.answer(rebuild=rebuild, dense=dense, use_model=use_model)
        except (sqlite3.DatabaseError, json.JSONDecodeError, DamagedIndexError) as error:
            cause = error
    raise WorkspaceError(compose(f"{folder.path}: the passage index cannot be read ({cause}); ", Remedy("verify")))


class _Asking:
    def __init__(self, folder: Folder, labels: frozenset[str] | None, reply: Reply, tell: Callable[[str], None]):
        self._folder, self._labels, self._reply, self._tell = folder, labels, reply, tell

    @contextmanager
    def _stage(self, name: str) -> Iterator[Stage]:
        stage, began = Stage(name), time.perf_counter()
        yield stage
        stage.seconds = round(time.perf_counter() - began, 6)
        self._reply.stages.append(stage)

    def answer(self, *, rebuild: bool, dense: bool, use_model: bool) -> Reply:
        with self._stage("index"):
            index = open_index(self._folder, self._labels, self._tell, rebuild=rebuild)
        with closing(index):
            vectors = None
            if dense:
                with self._stage("embeddings"):
                    vectors, self._reply.retrieval = Dense(index, self._tell), "fused"
            chosen = self._find(index, vectors)
            if use_model and chosen:
                self._compose(index, chosen)
        return self._reply

    def _find(self, index: Index, dense: Dense | None) -> list[Lead]:
        reply = self._reply
        with self._stage("search") as stage:
            question = read_question(reply.question, index)
            searched = search(index, question, dense)
            stage.input_tokens = estimated_tokens(reply.question)
        with self._stage("statuses"):
            reply.records = record_statuses(self._folder, self._labels, question)
            holds = [hold for key in question.subjects for hold in index.holds(key)]
        chosen: list[Lead] = []
        if any(each.nearest for each in searched):
            with self._stage("assembly") as stage:
                chosen, met = self._assemble(index, question, searched)
                holds += [hold for hold in met if hold not in holds]
                stage.output_tokens = reply.tokens
        reply.holds = list(hold_statuses(self._folder, holds[:_MOST_HOLDS], question))
        if len(holds) > _MOST_HOLDS:
            reply.notes.append(
                compose(f"{counted(len(holds) - _MOST_HOLDS, 'more hold')} not shown; ", Remedy("see-holds"), ".")
            )
        return chosen

    def _assemble(
        self, index: Index, question: ParsedQuestion, searched: Sequence[Searched]
    ) -> tuple[list[Lead], list[HoldFacts]]:
        """Returns the answer's passages, and the holds that any passage concerns."""
        reply, follower = self._reply, Follower(index, question)
        answered = [each for each in searched if each.evidence]
        unanswered = [each for each in searched if not each.evidence]
        chosen, left_out = assemble(follower, question, answered, reply.records, reply.budget)
        spare = reply.budget - sum(lead.tokens for lead in chosen)
        related, also_left_out = gather_related(
            follower, question, searched, reply.records, [*chosen, *left_out], spare
        )
        cited = [_cited(index, number, lead) for number, lead in enumerate([*chosen, *related], 1)]
        reply.passages, reply.related = cited[: len(chosen)], cited[len(chosen) :]
        reply.left_out = list(map(_left_out, [*left_out, *also_left_out]))
        reply.tokens = sum(lead.tokens for lead in (*chosen, *related))
        reply.aliases = {
            name: list(dict.fromkeys(other for each in aliases for other in each.others))
            for name, aliases in question.aliases.items()
        }
        if answered:
            reply.outcome, reply.abstained, reply.message = "answer", False, ""
            reply.unanswered = [_described(each.part, question) for each in unanswered]
            reply.notes += _doubts(answered)
        else:
            reply.outcome, reply.message = "no_answer", NO_ANSWER
        if any(wants_a_list(each.part.text) for each in searched):
            reply.notes.append(NO_LIST)
        return chosen, follower.holds

    def _compose(self, index: Index, chosen: list[Lead]) -> None:
        from holdgraph.llm import NOT_CONFIGURED, Client, configured
        from holdgraph.search.composing import compose

        if (config := configured(self._folder.settings_file)) is None:
            self._reply.notes.append(NOT_CONFIGURED)
            return
        with self._stage("model") as stage:
            client = Client(config)
            compose(self._reply, [lead.passage for lead in chosen], index, client)
            spent = client.budget.spent
            stage.input_tokens, stage.output_tokens = spent.input_tokens, spent.output_tokens
            stage.cost = spent.cost if spent.calls else 0.0


def _doubts(answered: Sequence[Searched]) -> Iterator[str]:
    best = [each.evidence[0] for each in answered]
    if lacks := list(dict.fromkeys(f'"{word}"' for hit in best for word in hit.lacks)):
        yield f"The best match does not mention {listed(lacks, 'or')}: it may not be the answer."
    for state in dict.fromkeys(hit.passage.state for hit in best if hit.passage.state != "current"):
        yield f"The best match is from a {state} version of its source: it may no longer apply."


def _described(part: Subquestion, question: ParsedQuestion) -> str:
    """One side of "A and B" has no sentence of its own."""
    return part.text if part in question.parts else " ".join(term.written for term in part.terms)


def _cited(index: Index, number: int, lead: Lead) -> CitedPassage:
    passage = lead.passage
    if index.source_text(passage, passage.start, passage.end) != passage.quote:
        raise DamagedIndexError(f"it misquotes {passage.source}")
    superseded = passage.state == "superseded"
    return CitedPassage(
        passage.source,
        f"sha256:{passage.sha256}",
        passage.line,
        passage.start,
        passage.end,
        passage.quote,
        sheet=passage.sheet,
        row=passage.row,
        page=passage.page,
        number=number,
        purpose=lead.purpose,
        why=lead.why,
        state=passage.state,
        superseded=superseded,
        superseded_by=index.document(passage.latest)[0] if superseded else None,
        cells=[Cell(*each) for each in cells_of(passage.quote, passage.columns)],
    )


def _left_out(lead: Lead) -> LeftOut:
    passage = lead.passage
    place = passage.source, f"sha256:{passage.sha256}", passage.line, passage.start, passage.end
    return LeftOut(*place, lead.purpose, lead.why, lead.tokens)
