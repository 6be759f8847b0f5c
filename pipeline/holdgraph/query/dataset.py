"""The whole graph as a list of parts. Each says what it can hold, so a query pays only for the parts that it reads."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from holdgraph.access.imported import default_graph, shown_imports
from holdgraph.access.marks import entry_hash, marks
from holdgraph.access.slices import Slice, slices
from holdgraph.access.view import ReaderView
from holdgraph.check.terms import PREFIXES, node
from holdgraph.model.digest import digest
from holdgraph.query import batches, history, proposals, tenure, vocabulary, withheld
from holdgraph.query.current import CurrentView
from holdgraph.query.decisions import DecisionLines, state_lines
from holdgraph.query.runs import clock_lines


class Part(NamedTuple):
    name: str
    key: str  # changes whenever its lines could
    terms: frozenset[str] | None  # the predicates and classes that it may use; None for any
    lines: Callable[[], Iterable[str]]  # N-Triples
    graph: str = ""


@cache
def _terms(names: str) -> frozenset[str]:
    """`hg:Hold+` is a class with each property whose domain it is in. `-hg:stale` takes one out again."""
    found: set[str] = set()
    for name in names.split():
        prefix, _, local = name.strip("+-").partition(":")
        term = f"<{PREFIXES[prefix]}{local}>"
        found |= {term, *(vocabulary.properties_of(term) if name.endswith("+") else ())}
        found -= {term} if name.startswith("-") else set()
    return frozenset(found)


def _without(names: str) -> str:
    return " ".join(f"-{name}" for name in names.split())


_DERIVED = "prov:Entity prov:wasDerivedFrom"
_PEOPLE = "prov:Agent prov:Person rdfs:label"
_NAMES = "hg:Series hg:Stray hg:seriesId hg:vanished"
_STATUSES = "hg:status hg:needsReview hg:retainThrough hg:heldBy"
_UNSEEN = "hg:withheldReach hg:withheldReachThatDay hg:withheldRetention"
_VERSIONS = f"""hg:SourceVersion+ hg:Extraction+ hg:Claim+ hg:ScheduleItem+ hg:Event+ {_DERIVED} prov:wasRevisionOf
    prov:Activity prov:Agent prov:SoftwareAgent prov:used prov:wasGeneratedBy prov:wasAssociatedWith rdfs:label
    dcterms:publisher dcterms:date dcterms:source hg:Default+ prov:Person prov:wasAttributedTo"""
_SOURCES = f"{_VERSIONS} hg:Hold+ hg:Clause+ hg:Exception+ hg:Key+ hg:AsOf+ -hg:recordId -hg:record"
_SERIES = f"""hg:Series+ hg:Stray+ hg:Claim+ hg:Match+ hg:Dates+ hg:Retention+ hg:Term+ hg:Cover+ hg:Outcomes+
    hg:Outcome+ hg:Rest+ hg:Column+ hg:Registry+ hg:AsOf+ hg:releasedAsOf hg:keepThroughDay hg:reviewOutcome
    hg:reviewDay {_DERIVED} rdfs:label rdf:value {_without(_NAMES)} {_without(_STATUSES)}
    {_without(_UNSEEN)} -hg:stale -hg:verdict -hg:recordId -hg:record"""
_VERDICTS = f"hg:Verdict+ {_DERIVED} prov:wasGeneratedBy"
_RESULTS = f"""sh:ValidationResult+ {_DERIVED} prov:wasGeneratedBy sh:result sh:focusNode sh:resultSeverity
    sh:sourceShape sh:sourceConstraintComponent sh:resultMessage sh:value"""
_RUNS = f"""hg:Run+ hg:HoldState+ {_DERIVED} prov:specializationOf prov:Activity prov:Agent prov:SoftwareAgent prov:used
    prov:wasGeneratedBy prov:wasAssociatedWith rdfs:label sh:ValidationReport sh:conforms"""
_STATES = "hg:decisionState hg:lapsedAt"
_DECISIONS = f"""hg:Decision+ hg:Topic {_DERIVED} {_PEOPLE} prov:wasAttributedTo prov:generatedAtTime rdfs:comment
    prov:invalidatedAtTime {_without(_STATES)}"""
_PROPOSALS = f"hg:Model+ hg:Proposal+ prov:SoftwareAgent {_DECISIONS}"
_BATCHES = f"""hg:Batch+ hg:BatchStep+ hg:BatchEntry+ hg:Authority+ hg:Change+ {_DERIVED} {_PEOPLE} prov:Activity
    prov:used prov:wasGeneratedBy prov:wasAssociatedWith prov:wasInformedBy prov:endedAtTime prov:wasInvalidatedBy"""


def _once(lines: Callable[[], Iterable[str]]) -> Callable[[], Iterator[str]]:
    return lambda: iter(dict.fromkeys(f"{line}\n" for piece in lines() for line in piece.split("\n") if line))


def current_parts(view: ReaderView) -> list[Part]:
    """What the same input gives in any workspace."""
    now, since = CurrentView(view), marks(view)
    return [
        Part("sources", since.readings, _terms(_SOURCES), now.sources),
        Part("series", since.decisions, _terms(_SERIES), now.series),
        Part("names", since.readings if view.restricted else since.records, _terms(_NAMES), now.names),
        *(part for number, some in enumerate(slices(view)) for part in _of_slice(now, number, some)),
        Part("earlier-boxes", since.readings, _terms("hg:retainThrough"), now.earlier_boxes),
        Part("verdicts", since.runs, _terms(f"{_VERDICTS} hg:verdict -hg:retainThrough"), now.verdicts),
        Part("results", since.decisions, _terms(_RESULTS), now.results),
        Part("runs", since.runs, _terms(_RUNS), now.runs),
        Part("decisions", since.decisions, _terms(_DECISIONS), _once(lambda: DecisionLines(view).standing())),
        Part("states", since.decisions, _terms(_STATES), partial(state_lines, view)),
        Part("batches", since.anything, _terms(_BATCHES), _once(partial(batches.current_lines, view))),
        Part("reader", since.sources, _terms("hg:Reader+"), partial(withheld.reader_lines, view)),
        Part("unseen", since.anything, _terms(_UNSEEN), partial(withheld.unseen_lines, view)),
        Part("proposals", since.anything, _terms(_PROPOSALS), _once(partial(proposals.current_lines, view))),
    ]


def _of_slice(now: CurrentView, number: int, some: Slice) -> Iterator[Part]:
    yield Part(f"statuses-{number}", some.mark, _terms(_STATUSES), partial(now.statuses, some))
    yield Part(f"staleness-{number}", some.stale_mark, _terms("hg:stale"), partial(now.staleness, some))


def vocabulary_part(view: ReaderView) -> Part:
    return Part("vocabulary", marks(view).sources, None, partial(vocabulary.lines, view))


def clock_part(view: ReaderView) -> Part:
    lines = partial(clock_lines, view.all_runs, view.sources.all())
    return Part("clock", marks(view).runs, _terms("prov:endedAtTime"), lines)


def history_parts(view: ReaderView) -> Iterator[Part]:
    since = marks(view)
    # The owner's past never changes. A label that is given later changes what others may see of it.
    hidden = since.readings if view.restricted else ""
    rows = _terms(f"{_VERSIONS} hg:Column+ rdf:value")
    for version in {each.key: each for each in view.sources.all()}.values():
        key = digest(since.sources, view.context.settings.date_order, view.context.settings.fiscal_year_end)
        lines = partial(history.source_graph, view, version)
        yield Part(f"source-{version.key}", key, rows, lines, node("graph", "source", version.key))
    of_runs = _terms(f"{_RUNS} {_VERDICTS} {_RESULTS} hg:Hold prov:endedAtTime")
    for run in view.all_runs:
        key, lines = entry_hash(view, run.seq) + hidden, partial(history.run_graph, view, run)
        yield Part(f"run-{run.number}", key, of_runs, lines, node("graph", "run", run.id))
    ledger = _terms(f"{_DECISIONS} hg:SourceVersion+ hg:Run+ prov:used prov:endedAtTime")
    yield Part("ledger", since.anything, ledger, _once(partial(history.ledger_graph, view)), history.LEDGER_GRAPH)
    cohorts = partial(tenure.population_graph, view)
    yield Part("population", since.decisions, _terms("hg:Cohort+"), cohorts, tenure.POPULATION_GRAPH)
    for capsule in shown_imports(view):
        yield Part(f"capsule-{capsule.id}", capsule.graphs, None, partial(default_graph, view, capsule), capsule.graph)


def in_graph(lines: str, graph: str) -> str:
    """A line end inside a literal is escaped, so this finds only the ends of triples."""
    return lines.replace(" .\n", f" {graph} .\n") if graph else lines


def nquads(view: ReaderView, *, with_history: bool, with_vocabulary: bool = True, timed: bool = False) -> Iterator[str]:
    """The times of runs and readings differ between workspaces, so they come only with `timed` or the history."""
    parts = [*current_parts(view), *([vocabulary_part(view)] if with_vocabulary else ())]
    parts += [clock_part(view)] if timed or with_history else []
    parts += history_parts(view) if with_history else ()
    people: set[str] = set()
    for part in parts:
        for lines in part.lines():
            if lines.startswith("<urn:holdgraph:person/") and not part.graph:  # several parts name the same people
                if lines in people:
                    continue
                people.add(lines)
            yield in_graph(lines, part.graph)
