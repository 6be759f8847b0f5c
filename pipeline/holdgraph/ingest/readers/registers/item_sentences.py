"""Finds the parts of an item's rule that stand in a schedule's unread columns, or in its title."""

import re
from collections.abc import Sequence

from holdgraph.ingest.readers.registers.item_columns import DESCRIBES, REMARKS
from holdgraph.ingest.readers.screening.unread_columns import Unread
from holdgraph.language.retention.item_actions import action_of, asks_for_review, sentences
from holdgraph.language.words import says_no
from holdgraph.model.claims import Claim
from holdgraph.runtime.patterns import regex

_HEADS_ACTION = regex(
    r"((final|ultimate|recommended|end of life) )?(dispos(al|ition)|fate|action)"
    r"( (policy|decision|type|outcome|required|code))?"
    r"|(final |disposal |disposition )?(action|outcome) (at|after|on|following|when) .+"
    r"|method of (dispos\w+|destruction)"
    r"|then|what (happens|to do)( \w+)*"
    r"|(at )?end of (retention|life)( period)?|after retention( period)?|appraisal decision"
)
_MAY_HEAD_ACTION = regex(r"method|(final )?(outcome|destination|repository)|next step")
_HEADS_GUIDANCE = regex(
    r"(additional|further|other|special|retention|disposal) (info(rmation)?|instructions?|notes?|comments?|guidance)"
    r"|guidance( notes?)?"
)
_HEADS_TRIGGER_CODE = regex(r"ret(ention)? code")
_TRIGGER_CODES = ("AC", "AV", "CE", "FE", "LA", "PM", "US")
_CLASSIFIES = regex(r"\b(status|state|type|class|group|office|department|unit|location)\b")
_IS_ACTION = regex(r"(review|appraise)($| (by|for|before|then|and)\b)|(offer|transfer|send) to|sample( \d|$)", re.I)
_EXPLAINS = regex(r"\b(description|citation|authority|justification|rationale|legal basis)$")
_NOTE = regex(r"\b(?:NOTE|Note|NB|N\.B\.) ?: ?")
_KEPT_FOR = regex(
    r"\b(are|is|be) (kept|retained) (permanently|indefinitely|(for )?(at least )?\w+ years)"
    r"|(^|: )\w+ years (if|where|for)\b|^retention( period)? (runs|starts|begins) |^(keep|retain) permanently",
    re.I,
)
_TITLE_TAIL = regex(
    r"(?:\(| [-–] )(permanent|(?:keep|retain) (?:permanently|for .*?|until .*?)|(?:offer|transfer) to .*?"
    r"|\d+ years (?:if|where) .*?)\)?$",
    re.I,
)
_MAY_BE_PERMANENT = regex(r"\b(staff|employ|personnel|posts?\b|appointment|exclusion|residen)", re.I)
_ORDERS = regex(
    r"^(offer|transfer|send|contact|review|appraise) |\b(must|shall|should|may have|requires?)\b|\breview required$",
    re.I,
)


def with_rule_parts(claim: Claim, columns: Sequence[Unread], text: str) -> tuple[Claim, list[Unread]]:
    """A cell that states the action becomes a disposition, and a sentence that may add to the rule a comment.

    Returns the columns that are still unread too.
    """
    names, values, spans, unread = list(claim.names), list(claim.values), claim.spans_in(text), []
    remarks = [(at, order) for at, name in enumerate(names) if name == "title" for order in _title_orders(values[at])]
    for column in columns:
        index, _, words = column
        cell = values[index]
        if cell and not says_no(cell) and (field := _field(words, cell)):
            names[index] = field
        else:
            unread.append(column)
            remarks += [(index, sentence) for sentence in _remarks(words, cell)]
    for index, sentence in dict.fromkeys(remarks):
        names, values, spans = [*names, "comments"], [*values, sentence], [*spans, spans[index]]
    if names == list(claim.names):
        return claim, unread
    return claim._replace(names=tuple(names), values=values, spans=spans), unread


def holds_remarks(header: str) -> bool:
    return bool(REMARKS.search(header) or _HEADS_GUIDANCE.fullmatch(header)) or header in ("", "ac definition")


def _field(words: str, cell: str) -> str:
    if _HEADS_ACTION.fullmatch(words) or _is_action(words, cell):
        return "disposition"
    return "trigger_code" * bool(_HEADS_TRIGGER_CODE.fullmatch(words) and cell.upper() in _TRIGGER_CODES)


def _is_action(words: str, cell: str) -> bool:
    """Under a header that does not say so, only an action and nothing else."""
    if DESCRIBES.search(words) or _CLASSIFIES.search(words):
        return False
    if _MAY_HEAD_ACTION.fullmatch(words):
        return any(action_of(each) in ("review", "transfer") for each in (cell, f"transfer to {cell}"))
    return bool(_IS_ACTION.match(cell)) and action_of(cell) in ("review", "transfer")


def _remarks(words: str, cell: str) -> list[str]:
    if says_no(cell):
        return []
    if words == "ac definition":  # Texas spells out its event here
        return [cell if cell.upper().startswith("AC") and "=" in cell else f"AC = {cell}"]
    if _HEADS_GUIDANCE.fullmatch(words):
        return [cell]
    if REMARKS.search(words):
        return [*filter(asks_for_review, sentences(cell)), *_orders_in(cell)]
    return _orders_in(cell) if _EXPLAINS.search(words) else []


def _orders_in(description: str) -> list[str]:
    """A description also tells what the records are, which may be reviews, or lists of what went to the archives."""
    told, *noted = _NOTE.split(description, maxsplit=1)
    own = [each for each in sentences(told) if not each.casefold().startswith("for example")]
    orders = [each for each in own if _KEPT_FOR.search(each) or (_ORDERS.search(each) and asks_for_review(each))]
    return [*orders, *(each for note in noted for each in sentences(note))]


def _title_orders(title: str) -> list[str]:
    """As in "Minutes (permanent)". In "Staff (permanent)" the word names the subject, like a bare "review"."""
    tail = _TITLE_TAIL.search(title)
    orders = tail and not (tail[1].casefold() == "permanent" and _MAY_BE_PERMANENT.search(title))
    return [*_NOTE.split(title, maxsplit=1)[1:], *([tail[1]] if tail and orders else [])]
