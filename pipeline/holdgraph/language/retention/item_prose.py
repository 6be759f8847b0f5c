"""Reads the words in one cell of a schedule's row, which may lean on the row's other cells."""

import re
from collections.abc import Iterator

from holdgraph.language.retention.item_actions import asks_for_review, sentences
from holdgraph.language.retention.reading import plain, read_instruction
from holdgraph.language.retention.rules import Permanent, Reading, Review
from holdgraph.runtime.patterns import regex

_KEPT_IN = (
    r"(?:in|on) (?:(?!(?:for|until|after|if|unless|then|years?|months?)\b)[a-z]+:? ){0,3}"
    r"(?:area|systems?|form(?:at)?|files?|drive|server|database|facility|office)"
)
_PLACE = regex(
    rf"(?:^|(?<=retain )|(?<=retained )|(?<=keep )|(?<=maintain )|(?<=years )|(?<=year ))"
    rf"(?:electronically|in office area|{_KEPT_IN})(?: or (?:in )?(?:operating system|electronic files?))?\b"
)
_LABELLED_STAGES = regex(
    r"(?:in )?(?:office|agency|department|on-?site): ([^;:]+?)[;,.]? (?:records? cent(?:er|re)|storage|off-?site): "
    r"([^;:]+?)(?:[;,.]? total: ([^;:]+?))?\.?"
)
_SAYS_HOW_LONG = regex(r"[0-9]|\b(?:years?|months?|until|permanent\w*|indefinite\w*)\b")


def read_prose(text: str, *, ends: bool = False, has_trigger: bool = False) -> Reading:
    """`ends` says that another cell gives the action, and `has_trigger` that another says it runs from an event."""
    reading = read_instruction(text)
    if not isinstance(reading, str):
        return reading
    said = sentences(text)
    reviews = [each for each in said if asks_for_review(each) and not _SAYS_HOW_LONG.search(plain(each))]
    rest = ". ".join(each for each in said if each not in reviews) if reviews else text
    for wording in _completed(plain(rest), ends=ends or bool(reviews), has_trigger=has_trigger):
        found = read_instruction(wording)
        if not isinstance(found, str):
            return Review(found, reviews[0]) if reviews and not isinstance(found, Permanent | Review) else found
    return reading


def _completed(text: str, *, ends: bool, has_trigger: bool) -> Iterator[str]:
    text = re.sub(r"\buntil (stored|scanned) electronically\b", r"until electronically \1", text)
    text = re.sub(r"^(retain|keep|maintain) (?:information|media|paper documents) ", r"\1 ", text)
    text = re.sub(r"^retain from: creation plus: ", "retain ", text)  # North Carolina
    yield text
    if stages := _LABELLED_STAGES.fullmatch(text):
        staged = f"{stages[1]} in the office, then {stages[2]} in storage"
        if not stages[3] or read_instruction(stages[3]) == read_instruction(staged):
            yield staged
    if has_trigger:  # Alabama: "5 years license has become inactive"
        yield re.sub(r"^((?:temporary record\. )?[0-9]+ (?:year|month)s?) (?=[a-z]+ |[a-z]+$)", r"\1 after ", text)
        yield re.sub(r"^temporary record\. (?=[a-z])", "until ", text)
    if ends:  # so a stay in the office is the whole of retention
        placed = _PLACE.sub("in the office", text).rstrip(". ")
        yield f"{placed}, then destroy"
        if placed.count("in the office") == 1 and not re.search(r"\b(?:transfer|move|send|storage|then)\b", placed):
            yield placed.replace("in the office", "")
