"""A description such as "Minutes 2008 to date" says that a record went on, whatever its closed date says."""

from holdgraph.domain.retention.timing import Timing
from holdgraph.model.claims import Doubt
from holdgraph.model.dates import LATEST
from holdgraph.runtime.patterns import regex

# "Post-2008 reforms" and "2010 continuing education" have no end either, but say nothing of the record's own.
_GOES_ON = regex(r"(\b(date|present( day)?|pres\.?|now|today|on-?going|onwards?|later)|(\d-|to )(current|open)|-)$")


def open_title_doubts(timing: Timing) -> list[Doubt]:
    """They share a question with the descriptions that name a later year."""
    open_ended = (each.wording for each in timing.stated.described if each.pieces[-1][1] == LATEST)
    topic = "dates in descriptions that run past the closed date"
    return [
        Doubt("column", "", f'Its description says "{words}", which may run past its own dates.', topic, words)
        for words in open_ended
        if _GOES_ON.search(words) and timing.through and not any(each.topic == topic for each in timing.doubts)
    ]
