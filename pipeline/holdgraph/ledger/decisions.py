"""What people have settled, one type for each kind. Of two decisions on the same thing, the later stands.

Each binds to wording and values, never to a file. The fields are the stored format: add to them, with defaults.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Literal, NamedTuple, get_args

from holdgraph.model.dates import LATEST, AsOf, iso_day


@dataclass(frozen=True, kw_only=True)
class Signed:
    """What every decision has. One that is only being tried has no number and no signature yet."""

    seq: int = 0
    command: int = 0
    at: str = ""
    by: str = ""
    reason: str = ""
    subject: str = ""
    records: str = ""  # a blob: record key -> fingerprint, for a decision about single records
    labels: Sequence[str] = ()  # of what it was about, when it was made


@dataclass(frozen=True, kw_only=True)
class Interpretation(Signed):
    """A decision on what words mean, which a person may take over from the reader or from a model."""

    confirmed: bool = False
    proposal: int = 0


@dataclass(frozen=True, kw_only=True)
class Release(Signed):
    """Its subject is the hold's key."""

    type: ClassVar[Literal["release"]] = "release"
    wording: str
    on: int
    evidence: int  # the source version of counsel's letter
    chain: str | None = None  # the wording of all that the hold continues
    named: str = ""  # the code that told it from other holds with its id
    registry: str | None = None


class Selectors(NamedTuple):
    """How a ruling chose its records."""

    where: Sequence[Sequence[str]] = ()  # each a column as typed, a test, a value, and the field that the column was
    title_contains: Sequence[str] = ()
    mentions: Sequence[str] = ()
    during: Sequence[int] = ()  # the first day and the last


@dataclass(frozen=True, kw_only=True)
class Ruling(Signed):
    """That the hold whose key is its subject covers its records, or that it does not.

    A standing one selects its records anew at each check. If it clears, its `records` are all that were then on file.
    """

    type: ClassVar[Literal["ruling"]] = "ruling"
    wording: str  # of the hold's whole chain
    covers: bool
    workbook: str = ""  # the hash of counsel's workbook, if it came from one, and so of its source version
    note: str = ""  # counsel's words, if they leave its records in doubt: then it neither covers nor clears
    standing: bool = False
    rest: bool = False
    from_columns: bool = False  # a register's columns proposed it
    where: Sequence[Sequence[str]] = ()
    title_contains: Sequence[str] = ()
    mentions: Sequence[str] = ()
    during: Sequence[int] = ()
    watched: Sequence[str] = ()  # the words of the hold that keep a new record from a standing clear
    names: Sequence[str] = ()  # of one that covers by id: the hold's names that those records have
    common: Sequence[str] = ()  # the words of the hold and its terms that too many other records had

    @property
    def selectors(self) -> Selectors:
        return Selectors(self.where, self.title_contains, self.mentions, self.during)


@dataclass(frozen=True, kw_only=True)
class ScopeReading(Interpretation):
    """Its subject is the wording of a statement."""

    type: ClassVar[Literal["reading"]] = "reading"
    reading: Sequence[Any]  # a `Reading`, as JSON leaves it


@dataclass(frozen=True, kw_only=True)
class CategoryAnswer(Interpretation):
    type: ClassVar[Literal["category"]] = "category"
    name: str
    categories: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class NameAnswer(Interpretation):
    type: ClassVar[Literal["name"]] = "name"
    name: str  # as records have it
    other: str  # as a scope has it
    same: bool


@dataclass(frozen=True, kw_only=True)
class ItemReading(Interpretation):
    """Its subject is the wording of a schedule item."""

    type: ClassVar[Literal["item"]] = "item"
    instruction: str
    override: bool = False  # it ends permanence, and the person said that this is meant
    note: str = ""  # a digest of each unread note that the person was shown, with spaces between


@dataclass(frozen=True, kw_only=True)
class TriggerAnswer(Interpretation):
    """That the closed date stands for a rule's events. Its subject is the wording of an item, or of a period."""

    type: ClassVar[Literal["trigger"]] = "trigger"
    instruction: str = ""  # the person's reading of the item that it was said of, if there was one
    part: str = ""  # the label of a sub-item, if it is said of that alone
    period: str = ""  # as records have it, if it is about no item


@dataclass(frozen=True, kw_only=True)
class EventAnswer(Interpretation):
    type: ClassVar[Literal["event"]] = "event"
    name: str  # as the events table has it
    other: str  # as the rule has it
    same: bool


@dataclass(frozen=True, kw_only=True)
class YearEnd(Interpretation):
    """Its subject is the year's name, such as "fiscal"."""

    type: ClassVar[Literal["year"]] = "year"
    end: str  # MM-DD


@dataclass(frozen=True, kw_only=True)
class Retaining(Signed):
    type: ClassVar[Literal["retain"]] = "retain"
    until: int
    continues: int = 0  # the decision that it repeats for some records, since that was revoked for others


@dataclass(frozen=True, kw_only=True)
class ReviewOutcome(Signed):
    """What a person decided of records that were due for review."""

    type: ClassVar[Literal["outcome"]] = "outcome"
    outcome: Literal["destroy", "keep", "transfer"]
    on: int
    until: int = 0  # of records that are kept: the day on which the review comes back

    @property
    def kept_through(self) -> int:
        return AsOf.parse(iso_day(self.until)).elapsed


@dataclass(frozen=True, kw_only=True)
class Disposal(Signed):
    type: ClassVar[Literal["disposal"]] = "disposal"
    on: int
    batch: int = 0
    transferred_to: str | None = None
    continues: int = 0  # the decision that it repeats, since that was revoked when its certificate was amended
    listed_in: int = 0  # the proposal, if its records stayed on the list: rows read later may be of other boxes

    @property
    def certified(self) -> int:
        """The entry that first recorded it."""
        return self.continues or self.seq

    @property
    def described_before(self) -> int:
        """The rows that were read before this entry describe what went."""
        return self.listed_in or self.certified


@dataclass(frozen=True, kw_only=True)
class DoubtAnswer(Signed):
    """Its subject is that of the doubts that it answers. With a `field`, it says how to read a column."""

    type: ClassVar[Literal["answer"]] = "answer"
    until: ClassVar[int] = LATEST  # records that it keeps stay until it is revoked
    kind: str
    topic: str
    words: Sequence[str]  # the digest of each wording that was answered
    keeps: bool
    header: str = ""
    field: str = ""


Decision = (
    Release
    | Ruling
    | ScopeReading
    | CategoryAnswer
    | NameAnswer
    | ItemReading
    | TriggerAnswer
    | EventAnswer
    | YearEnd
    | Retaining
    | ReviewOutcome
    | Disposal
    | DoubtAnswer
)

ON_HOLDS = "release", "reading"  # the types that reach records only through a hold

_KINDS: dict[str, type[Decision]] = {kind.type: kind for kind in get_args(Decision)}
_COMMON = {each.name for each in fields(Signed)}


def read_decision(body: Mapping[str, Any]) -> Decision:
    return _KINDS[body["type"]](**{name: body[name] for name in _COMMON & body.keys()}, **body.get("data", {}))


def names_records(decision: Decision) -> bool:
    """Whether it binds the records of its blob, and no others."""
    return bool(decision.records) and not (isinstance(decision, Ruling) and decision.standing)


def own_values(decision: Decision) -> dict[str, Any]:
    """What the ledger stores under `data`."""
    values = ((each, getattr(decision, each.name)) for each in fields(decision) if each.name not in _COMMON)
    return {each.name: value for each, value in values if value != each.default}
