"""What `ask` returns. These fields are the keys of its JSON, so they may be added to and never renamed."""

from dataclasses import dataclass, field
from typing import Literal

from holdgraph.access.texts import VersionState
from holdgraph.model.remedies import Remedy, compose
from holdgraph.reporting.report_types import Evidence

Purpose = Literal["answer", "counterevidence", "context", "related"]
Outcome = Literal["answer", "no_answer", "nothing_found"]

# One wording for every cause, so that neither tells of what the reader may not see.
NO_ANSWER = "No answer was found. The nearest passages follow, but they do not appear to answer the question."
NOTHING_FOUND = "No evidence for this question was found. Fewer or other words may find some."
NO_LIST = compose("These are the best matches, not a full list: ", Remedy("list-in-full"), ".")
DEFAULT_BUDGET = 2000


@dataclass(slots=True)
class Cell:
    header: str  # empty where the column has none
    value: str


@dataclass(slots=True, kw_only=True)
class CitedPassage(Evidence):
    number: int  # what a model's sentences cite; from 1
    purpose: Purpose
    why: str
    state: VersionState
    superseded: bool
    superseded_by: str | None  # the name of the source's latest version
    cells: list[Cell]  # of a table's row, without the empty ones


@dataclass(slots=True)
class RecordStatus:
    """The latest verdict on a record that the question names."""

    series_id: str
    status: str  # a report's status, or `unchecked`
    as_of: str | None
    stale: bool
    holds: list[str]
    retain_through: str | None
    reasons: list[str]


@dataclass(slots=True)
class HoldStatus:
    """A hold that the question names or that its answer concerns, on the latest run's date."""

    hold_id: str
    status: str  # active or released
    as_of: str
    released_on: str | None
    release_recorded_by: str | None  # who ran `holds release`
    continues: list[str]
    continued_by: list[str]  # the active holds that carry its scope on
    superseded_by: list[str]
    applies_to: str  # "all records", or the review that lists it
    named: bool


@dataclass(slots=True)
class LeftOut:
    """A passage that bears on the question and did not fit the budget."""

    source: str
    source_version: str
    line: int
    start: int
    end: int
    purpose: Purpose
    why: str
    tokens: int


@dataclass(slots=True)
class Citation:
    """A model's quote, at the place where it was found in the source."""

    passage: int
    source: str
    source_version: str
    start: int
    end: int
    quote: str


@dataclass(slots=True)
class Sentence:
    text: str
    citations: list[Citation]


@dataclass(slots=True)
class Stage:
    name: str
    seconds: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = 0.0  # None when a model was called and its price is not set


@dataclass(slots=True)
class Reply:
    question: str
    outcome: Outcome = "nothing_found"
    abstained: bool = True  # unless the outcome is an answer
    message: str = NOTHING_FOUND  # empty with an answer
    passages: list[CitedPassage] = field(default_factory=list)
    related: list[CitedPassage] = field(default_factory=list)  # nearest to what has no answer; they are not one
    sentences: list[Sentence] = field(default_factory=list)
    records: list[RecordStatus] = field(default_factory=list)
    holds: list[HoldStatus] = field(default_factory=list)
    aliases: dict[str, list[str]] = field(default_factory=dict)  # a name in the question -> its other names
    unanswered: list[str] = field(default_factory=list)  # parts of the question with no evidence
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    retrieval: Literal["lexical", "fused"] = "lexical"
    budget: int = DEFAULT_BUDGET
    tokens: int = 0  # of the passages and the related ones, estimated
    stages: list[Stage] = field(default_factory=list)
