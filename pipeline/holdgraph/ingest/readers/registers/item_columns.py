"""Values in a schedule's unread columns that could keep its records longer."""

import re
from collections.abc import Iterator, Sequence

from holdgraph.ingest.readers.columns import header_words
from holdgraph.ingest.readers.screening.column_values import passes_through, value_kind
from holdgraph.ingest.readers.screening.doubts import column_doubt
from holdgraph.ingest.readers.screening.remarks import announces_freeze, orders_beyond_schedule, reports_freeze
from holdgraph.ingest.readers.screening.unread_columns import Unread, flags_keeping, names_other_start
from holdgraph.language.retention.events import tells_of_event
from holdgraph.language.retention.remarks import without_referral
from holdgraph.language.screen import Screen
from holdgraph.language.words import says_no, yes_or_no
from holdgraph.model.claims import EXTRA, Claim, Doubt, identity
from holdgraph.model.text import shortened
from holdgraph.runtime.patterns import regex

# These describe the item or its upkeep, or give leave to keep it longer, whatever else they mention.
DESCRIBES = regex(
    r"\b(description|title|name|notes?|comments?|remarks?|examples?|citation|authority|reference|url|contact|owner"
    r"|category|function|classification|authori[sz]ed|allowed|updated?|revis\w+|checked|cycle|frequency|interval"
    r"|approval|justification|rationale|transfer method)\b"
    r"|^(next |last )?review(ed)?( (date|due|period|by|on))?$"
)
REMARKS = regex(r"\b(notes?|comments?|remarks?)\b")
_FOREVER = regex(
    r"\b(perm|permanent\w*|archiv\w+|historic\w*|indefinite\w*|forever|enduring|transfer\w*|offer\w*|preserv\w+)\b"
    r"|^(arch|a r|selection|sampling|appraisal( required)?|(long ?term|research) value)$"
)
_STOPPED = regex(r"\b(holds?|freeze|frozen|moratorium|suspen[ds]\w*|do not destroy)\b")
_RETIRED = regex(
    r"\b(super[sc]eded|replaced|obsolete|retired|withdrawn|rescinded|revoked|repealed|discontinued|deprecated|draft)\b"
)
_NOT_CURRENT = regex(
    r"\b(inactive|expired|cancell?ed|deleted|void|proposed|pending|unapproved"
    r"|not (yet )?(current|active|approved|in))\b"
)
_NOT_IN_USE = regex(r"\b(under (revision|review)|do not (use|apply)(?! (for|to|if|this \w+ for)\b))\b", re.I)
_KEEP_FOR = regex(r"(?:^|[.;] )(?:keep|retain) [^.;]*", re.I)
_STATUS = regex(r"^$|\b(status|state|flags?|action|disposition|appraisal|fate)\b")
_CURRENT = regex(
    r"(is )?(active|current|approved|valid|in (force|effect|use))|.*\b(destroy|dispose|shred)( y n| yes no)?"
)
_NEXT_STAGE = regex(r"\b(next (stage|label)|replacement label|relabel\w*)\b")  # Purview starts another period
_CONDITION = regex(r"\b(conditions?|conditional|exceptions?|unless|provided|provisos?|caveats?|prerequisites?)\b")
_START = regex(
    r"\b(events?|trigger\w*|cut ?off|until|after|(retention|clock) (starts?|begins?|from)"
    r"|(runs|counts|counted|calculated|starts|starting) from|start of (the )?(retention|period)|start(ing)? point"
    r"|retention based on)\b"
)
_RETENTION = regex(
    r"\b(retention|ret|retain\w*|keep|minimum|instructions?|storage|inactive|semi ?(active|current)|dormant"
    r"|records cent\w+)\b"
)
_ADDED = regex(
    r"\b(additional|extra|further|plus|then|storage|inactive|semi ?(active|current)|dormant|off ?site|cent(er|re))\b"
)
# Whose the records are, who may see them, and how the schedule is numbered and kept up.
_LEAVES_RULE = regex(
    r"\b(id|ids|no|number|ref|rsin|version|page|section|sort|order|level|schedule|series|item|items|group|class|type|state"
    r"|jurisdiction|country|region|office|opr|dept|department|division|unit|agency|team|custodian|system|format|medium"
    r"|confidential\w*|vital|essential|personal|pii|gdpr|privacy|sensitiv\w+|security|restricted|access|public|marking"
    r"|effective|adopted|approved|issued|published|created|modified|amended|added|reviewed|status|source|legislation"
    r"|law|legal basis|statutes?|deviations?|record label|regulatory|unlocked|(record|master|official) copy)\b|^date$"
)
_MOST_YEARS = 100
_PERIOD = regex(r"(?<![\d.])(\d{1,4}(?:\.\d+)?) ?(y(?:ea)?rs?|y|months?|mos?|weeks?|days?)\b|\+ ?(\d{1,3})\b")
_NUMBER = regex(r"\d{1,3}(\.\d+)?")
_YEARS_IN = {"y": 1, "m": 1 / 12, "w": 7 / 365, "d": 1 / 365}
_UNIT_OF = {"period": "years", "years": "years", "months": "months", "weeks": "weeks", "days": "days"}


def lengthenings(claim: Claim, columns: Sequence[Unread], *, totalled: bool) -> Iterator[Doubt]:
    """`totalled` says that the period which is read is a total, so that other columns may be its parts."""
    for index, name, words in columns:
        if cell := claim.values[index].strip():
            words = column_words(name, words)
            if not DESCRIBES.search(words) and (doubt := _doubt(words, cell, claim, totalled)):
                yield column_doubt(
                    name, f'the column "{name.removeprefix(EXTRA)}" of the schedule', claim.values[index], doubt
                )


def column_words(name: str, header: str) -> str:
    """A nested key is known by its end."""
    is_nested = "." in name.rstrip(".") and " " not in name and not name.endswith((".value", ".text"))
    return header_words(name.rpartition(".")[2]) if is_nested else header


def leaves_rule(words: str) -> bool:
    """Whether a header is known to be about something other than how long records stay."""
    return bool(_LEAVES_RULE.search(words) or _CURRENT.fullmatch(words)) or passes_through(words)


def orders_in_item(claim: Claim, columns: Sequence[Unread], screen: Screen) -> Iterator[Doubt]:
    """An item's instruction and description speak of keeping by nature, so only a freeze counts there."""
    own = [(name, value, name) for name in ("title", "comments") for value in claim.all(name)]
    for name, value, words in (*own, *((name, claim.values[at], words) for at, name, words in columns)):
        if REMARKS.search(words):
            orders = reports_freeze(without_referral(value), screen) or bool(_NOT_IN_USE.search(value))
        elif DESCRIBES.search(words) or _RETENTION.search(words) or name in (each.field for each in claim.doubts):
            orders = announces_freeze(value) or (words == "description" and _commands_longer(value, claim))
        else:
            orders = orders_beyond_schedule(value, screen) and identity(value) not in _rule(claim)
        if orders:
            yield schedule_order(value, name, f'the column "{name.removeprefix(EXTRA)}"')


def _commands_longer(description: str, claim: Claim) -> bool:
    return any(_years(order.casefold()) > _stated_years(claim) for order in _KEEP_FOR.findall(description))


def schedule_order(text: str, field: str, where: str) -> Doubt:
    why = f'In the schedule, {where} says "{shortened(text, 160)}", which may keep records for longer.'
    return Doubt("order", field, why, f"{where} of the schedule", identity(text))


def _rule(claim: Claim) -> str:
    return identity(" ".join(cell for name, cell in zip(claim.names, claim.values, strict=True) if is_rule(name)))


def _doubt(words: str, cell: str, claim: Claim, totalled: bool) -> str:
    value = identity(cell)
    if says_no(value):
        return "may mean that the item is not in force" * bool(_CURRENT.fullmatch(words) and yes_or_no(value) is False)
    if _is_retired(words, value):
        return "may mean that the item is not in force"
    repeated = re.search(rf"(?<!\w){re.escape(value.rstrip('.'))}(?!\w)", _rule(claim))
    if repeated and not yes_or_no(value) and not _ADDED.search(words):
        return ""
    if _is_longer(words, value, claim, totalled):
        return "may mean a longer retention"
    return "is not understood" * _is_unexplained(words, cell, claim)


def _is_unexplained(words: str, cell: str, claim: Claim) -> bool:
    """A tick, a code, a day or a number of years means whatever its header says, and this header is not known."""
    if leaves_rule(words) or any(known.search(words) for known in (_START, _RETENTION, _RETIRED)):
        return False
    kind = value_kind(cell)
    if kind == "number":
        return _stated_years(claim) < float(cell) <= _MOST_YEARS
    return kind in ("flag", "date") or (kind == "code" and not re.search("[0-9]", cell))


def is_rule(name: str) -> bool:
    return not name.startswith(EXTRA) and name not in ("code", "title", "comments", "reviewer", "archival")


def _is_retired(words: str, value: str) -> bool:
    if _RETIRED.search(words):  # under "Superseded items" stand the codes that this one replaces
        return not re.search(r"\b(items?|codes?|series|schedules?|numbers?)\b", words) or bool(yes_or_no(value))
    return bool(_STATUS.search(words) and (_RETIRED.search(value) or _NOT_CURRENT.search(value)))


def _is_longer(words: str, value: str, claim: Claim, totalled: bool) -> bool:
    if _FOREVER.search(words) or _STOPPED.search(words):
        return value not in ("temporary", "temp", "destroy", "non-permanent", "not required")
    if _NEXT_STAGE.search(words):
        return True
    if _CONDITION.search(words):
        return (
            flags_keeping(value) or not re.search(r"\b(sooner|earlier)\b", value) or "no " in value or "not " in value
        )
    if _START.search(words) or (words in ("from", "start", "starts", "begins") and tells_of_event(value)):
        return names_other_start(value)
    about_retention = words == "total" or _RETENTION.search(words) is not None
    if value in ("permanent", "permanently", "perm", "indefinite", "forever") or (about_retention and value == "pm"):
        return True
    if about_retention and _NUMBER.fullmatch(value):
        value += " months" if "months" in words else " days" if "days" in words else " years"
    if about_retention and re.search(r"\b(until|unless|after|permanent\w*|indefinite\w*)\b", value):
        return True
    if (years := _years(value)) and (about_retention or _PERIOD.fullmatch(value)):
        return years > _stated_years(claim) or (not totalled and _ADDED.search(words) is not None)
    return bool(about_retention or _STATUS.search(words)) and flags_keeping(value)


def _years(text: str) -> float:
    """The longest period that the words mention, roughly."""
    found = _PERIOD.findall(text)
    return max((float(plus or count) * _YEARS_IN[(unit or "y")[0]] for count, unit, plus in found), default=0)


def _stated_years(claim: Claim) -> float:
    counted = [f"{cell} {unit}" for name, unit in _UNIT_OF.items() for cell in claim.all(name)]
    return _years(identity("; ".join([*claim.all("instruction"), *counted])))
