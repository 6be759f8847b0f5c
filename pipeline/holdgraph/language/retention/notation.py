"""Spells out labelled parts and short forms as the sentences that the grammar reads."""

import re

from holdgraph.language.retention.cutoffs import YEAR, YEAR_NAMES
from holdgraph.language.retention.periods import AMOUNT, NUMBER, amounts
from holdgraph.language.retention.phrases import AT_LEAST, AT_MOST, WHICHEVER
from holdgraph.language.retention.rules import Period
from holdgraph.runtime.patterns import regex

_LABEL = regex(
    r"(?<![a-z])(?:(?P<start>(?:retain|keep) until|(?:retention )?trigger(?: event)?|(?:starting|start) event)"
    r"|(?P<period>plus|(?:retain|keep) for|(?:minimum )?retention(?: period)?|period)"
    r"|(?P<action>then|(?:final )?disposition|(?:disposal )?action|disposal)) ?:"
)
# North Carolina's marks are passed over so that the period can be counted. The readers of files ask what each means.
_MARKS = regex(r"[*±ω∞]|agency policy: ?_*\s*$")
_EARLIER = r"(?:previous|prior|preceding|next most recent)"
_STATUTE = r"(?:[0-9]{1,3} )?(?:c\.?f\.?r|u\.?s\.?c|ors|oar|orc|oac|ncac|rcw|g\.s)\.? ?§* ?[0-9][0-9a-z.:-]*"
_ACT = r"(?:(?!(?:if|unless|except|or|under|see|longer|subject|per|by)\b)[a-z]+ ){1,5}(?:act|regulations) [0-9]{4}"
_SHORTHAND = [
    (re.compile(pattern), in_full)
    for pattern, in_full in (
        (r"(?<![a-z0-9])([0-9]{1,3}(?:yrs?|y))([0-9]{1,2}(?:mos?|m))?([0-9]{1,3}[wd])?(?![a-z0-9])", r"\1 \2 \3"),
        (r"(?<![a-z0-9])([0-9]{1,3}[mw])([0-9]{1,3}d)\b", r"\1 \2"),
        (r" +(?= |$|[.,;)])", ""),
        (r"\b(on|off)- site\b", r"\1-site"),
        (rf"({AT_LEAST} [a-z0-9]+)(,? {AT_MOST} [a-z0-9]+ )(years|months|weeks|days)", r"\1 \3\2\3"),
        (
            rf"(?:^|(?<=keep )|(?<=retain )|(?<=for ))({NUMBER}) or ({NUMBER}) (years|months|days)(?=,? {WHICHEVER})",
            r"\1 \3 or \2 \3",
        ),
        (r"\b(years?) and a half\b(?! ?-?(?:year|month|week|day))", r"\1 and 6 months"),
        (r"\b(?:d\.o\.b\.?|dob\b)", "date of birth"),
        (r"(?<=for )(?=useful life$|useful life[.,;])", "the duration of "),
        (r"\bhalf a year\b", "6 months"),
        # "current and previous year", "current year plus prior 2 years"
        (rf"\bcurrent((?: {YEAR})? (?:and|plus|\+) (?:the )?{_EARLIER}) ({YEAR})\b", r"current\1 1 \2"),
        (rf"\bcurrent (?:and|plus|\+) (?:the )?{_EARLIER} ({NUMBER}) ({YEAR})s?\b", r"current \2 plus \1 years"),
        (rf"\b(current {YEAR}) (?:and|plus|\+) (?:the )?{_EARLIER} ({NUMBER} {YEAR}s?)\b", r"\1 plus \2"),
        (rf"\bcurrent (?:plus|\+) ({NUMBER}) ((?:{YEAR_NAMES}) year)s?\b", r"current \2 plus \1 years"),
        (rf"^((?:(?:keep|retain) )?until [a-z/ ]+), (?={AT_LEAST} {AMOUNT})", r"\1, but "),
        # "3 years minimum (7 years recommended)"
        (rf"(^|[.,;] | \(| but )(?:but )?({AMOUNT}) (?:is )?\(?recommended\)?(?= ?$|[.,;])", r"; recommended \2"),
        (rf" \((recommended:? {AMOUNT})\)", r"; \1"),
        # The law behind the period, and where other records are scheduled.
        (rf" \((?:per |see )?{_STATUTE}(?: ?\([0-9a-z]{{1,3}}\))*\)", ""),
        (rf" \({_ACT}\)", ""),
        (r"(?<=destroy)\.? \[[a-z ]+ (?:records|files) - see [a-z ]+ schedule\]$", ""),
    )
]
_RESTATED = regex(rf"(?<![a-z0-9])({AMOUNT}) \(({AMOUNT})\)")


def spelt_out(text: str) -> str:
    """In "at least 2 and at most 5 years", for one, the lower limit is a period too."""
    text = _from_labels(text)
    for shorthand, in_full in _SHORTHAND:
        text = shorthand.sub(in_full, text)
    return _RESTATED.sub(_once, text)


def _from_labels(text: str) -> str:
    """Parts that name a start, in any order, become "retain until START, then keep PERIOD, then ACTION"."""
    labels = list(_LABEL.finditer(text))
    kinds = [label.lastgroup for label in labels]
    if "start" not in kinds or len(set(kinds)) < len(kinds) or labels[0].start():
        return text
    ends = [*(label.start() for label in labels[1:]), len(text)]
    parts = {
        label.lastgroup: " ".join(_MARKS.sub(" ", text[label.end() : end]).split()).strip(".,;| ")
        for label, end in zip(labels, ends, strict=True)
    }
    start, period, action = parts["start"], parts.get("period"), parts.get("action")
    # A trigger with no period has lost it; "retain until" needs none.
    if not all(parts.values()) or not (period or "until" in labels[kinds.index("start")][0]):
        return text
    sentence = f"retain until {re.sub('^(?:until|after|from|upon|on|when) ', '', start)}"
    return sentence + (f", then keep {period}" if period else "") + (f", then {action}" if action else "")


def _once(found: re.Match[str]) -> str:
    """As in "3 years (36 months)"."""
    first, second = (amounts(each) for each in found.groups())
    return found[1] if first == second != [(Period(), None)] else found[0]
