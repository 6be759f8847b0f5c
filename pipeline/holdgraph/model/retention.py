"""The outcome of counting one retention instruction for one record."""

from typing import Literal, NamedTuple

# What happens once the time is up. `review` also covers an offer to an archive, which may decline.
Action = Literal["destroy", "review", "transfer", "keep"]

# Begins the topic of a doubt about words in a schedule item that are not understood.
NOTE_TOPIC = "the schedule's note"


class Expiry(NamedTuple):
    """`undated` lacks the record's closed date; `unknown` is an instruction that cannot be read or counted."""

    kind: Literal["dated", "awaiting", "permanent", "undated", "unknown"]
    through: int = 0  # YYYYMMDD, the last day of retention, when dated
    why: str = ""  # when not dated: what stands in the way and what would settle it, to follow a colon
    steps: tuple[str, ...] = ()  # the arithmetic, a short sentence for each step
    discrepancy: str = ""  # how a schedule's prose and its number differ
    events: tuple[int, ...] = ()  # positions, among the events given, of those that were counted
    action: Action = "destroy"  # `transfer` and `keep` are permanent
    action_words: str = ""  # those that ask for a review or a transfer
    due: int = 0  # of a transfer: the last day on which the office keeps the record, if that is known
    year: str = ""  # when unknown for want of a setting: the year whose end is not set, such as "fiscal" or "academic"
    awaited: tuple[str, ...] = ()  # the missing events for which a person could let the closed date stand
    near: tuple[tuple[str, str], ...] = ()  # each event on file that only resembles a trigger, with that trigger
