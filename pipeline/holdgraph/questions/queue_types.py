"""What the queue shows. These are public: add fields, and rename none."""

from dataclasses import dataclass, field
from typing import Literal

QuestionKind = Literal[
    "hold",
    "category",
    "name",
    "item",
    "trigger",
    "event",
    "year",
    "due",
    "review",
    "order",
    "unread",
    "column",
    "change",
]


@dataclass(slots=True)
class Effect:
    """How many records a change would move, counted by deciding them again."""

    held: int = 0  # become held
    freed: int = 0  # become eligible
    retained: int = 0  # become retained
    undetermined: int = 0  # become undetermined
    cleared: int = 0  # are clear of a hold that did or might reach them, whatever else still blocks them


@dataclass(slots=True)
class Choice:
    """One way to answer a question."""

    answer: str  # confirm, only-certain, covers, clear, different, none, closed, harmless, keep or accept
    command: str
    meaning: str
    effect: Effect | None = None  # None when it was not counted


@dataclass(slots=True)
class Wording:
    """One of the things that a question asks about."""

    words: str
    records: int
    place: str  # where it first stands


@dataclass(slots=True, kw_only=True)
class Question:
    id: str
    kind: QuestionKind
    about: str  # the holds' ids, the category, the two names, the item's code, the review's file or a topic
    why: str
    words: str
    reading: list[str] = field(default_factory=list)  # how the words are read now
    proposed: list[str] = field(default_factory=list)  # exactly what `confirm` makes certain; empty if it cannot
    proposed_by: str | None = None  # "reader", or a model's name
    unread: list[str] = field(default_factory=list)
    hearsay: list[str] = field(default_factory=list)
    changed_on_retry: list[str] = field(default_factory=list)  # parts of a model's reply
    holds: list[str] = field(default_factory=list)
    records: int = 0  # whose own rows it leaves in doubt
    blocking: int = 0  # those of them that are neither held nor retained anyway
    examples: list[str] = field(default_factory=list)
    choices: list[Choice] = field(default_factory=list)
    dismissed: bool = False
    source: str = ""
    source_version: str = ""
    line: int = 0
    wordings: list[Wording] = field(default_factory=list)  # all that an answer to the whole question covers
    fields: list[str] = field(default_factory=list)  # of a column: what it can be said to be
    near_misses: list["Candidate"] = field(default_factory=list)  # of a hold: the records that no `--rest` clears
    proposes_rules: bool = False  # of a hold: `proposed` lists the standing rules that its register's columns give
    unconfirmed: int = 0  # of a hold: the eligible records that wait for its reading to be confirmed as it stands
    item: str = ""  # the code of the schedule item that it is about, if an instruction can be written for that
    noted_items: list[str] = field(default_factory=list)  # the codes of the schedule items whose note it is about


@dataclass(slots=True)
class Waiting:
    """A record that a question leaves in doubt."""

    series_id: str
    status: str
    series_title: str
    record_category: str
    related_project: str
    custodian_office: str
    record_opened: str
    record_closed: str


@dataclass(slots=True)
class Candidate:
    """A record that a hold leaves in doubt, and how likely the hold is to cover it."""

    key: str
    series_id: str
    score: float  # orders one hold's records, and means nothing else; 0 if nothing points to the record
    why: str
    near: bool = False  # no `--rest` clears it
    series_title: str = ""
    status: str = ""


@dataclass(slots=True)
class SuggestedTerm:
    """Another spelling of a ruling's term, or words that covered records have and no ruling names yet."""

    term: str
    covered: int
    in_doubt: int


@dataclass(slots=True)
class QuestionDetail:
    """Only a question about a hold has candidates and terms."""

    question: Question
    records: list[Waiting]
    candidates: list[Candidate]  # best first
    suggested_terms: list[SuggestedTerm]


@dataclass(slots=True)
class Move:
    series_id: str
    before: str | None  # None for a record that was not known
    after: str


@dataclass(slots=True, kw_only=True)
class Outcome:
    """What an answer did or, with no `decisions`, would do."""

    said: str
    decisions: list[int] = field(default_factory=list)
    reading: list[str] = field(default_factory=list)
    records: list[str] = field(default_factory=list)  # those that a ruling, or an answer to wordings, names
    effect: Effect = field(default_factory=Effect)
    moves: list[Move] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # what was asked for and not done, each by name
    cautions: list[str] = field(default_factory=list)  # what a person is told before the rest is cleared
    repeats: list[int] = field(default_factory=list)  # the decisions that say this already, so that none is added


@dataclass(slots=True, kw_only=True)
class DecisionInfo:
    number: int
    type: str
    about: str
    says: str
    state: Literal["standing", "lapsed", "replaced", "revoked"]
    by: str
    at: str
    reason: str
    records: int = 0
    records_standing: int = 0  # of those, the ones that it still binds
    standing: bool = False  # of a ruling: it selects its records anew at each check
    proposed_by: str | None = None
    revoked_by: str | None = None
    revoked_at: str | None = None
    revoked_because: str | None = None
    question: str = ""  # of a dismissal: the id of what it took off the queue


@dataclass(slots=True, kw_only=True)
class StandingRule:
    """A standing ruling, in the parts from which one can be built."""

    decision: DecisionInfo
    covers: bool
    own: bool  # False for a rule of a hold that this one continues
    terms: list[str]
    offices: list[str]
    first_year: str
    last_year: str
    more: bool  # it has conditions that those parts do not express


@dataclass(slots=True, kw_only=True)
class HoldWork:
    """Where the rulings on one hold stand. Destroyed records that it may have covered count as in doubt."""

    candidates: list[Candidate]  # best first
    records: list[Waiting]  # the same records, in the same order
    suggested_terms: list[SuggestedTerm]
    clearable: int  # how many of them clearing the rest would take
    offices: dict[str, int]  # each with its number of records, the largest first
    rules: list[StandingRule] = field(default_factory=list)
    rulings: list[DecisionInfo] = field(default_factory=list)  # those on single records that still stand
