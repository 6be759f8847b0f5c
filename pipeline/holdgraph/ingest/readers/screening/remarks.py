"""What the words in and around a register or a schedule say: an order, a widening, or nothing that binds.

Every register speaks of holds and every schedule of keeping, so the screen alone would stop at each one's title.
"""

import re

from holdgraph.ingest.readers.screening.legends import is_legend
from holdgraph.language.screen import Screen
from holdgraph.language.words import hold_status, says_reinstated
from holdgraph.runtime.patterns import regex

_KIND = r"((all|active|current|open|released|closed|legal|litigation|audit|records?|disposal|preservation|and) )*"
_LIST = r"(regist(er|ry)|log|list(ing)?|track(er|ing)|report|summary|index|schedule|table|(work|spread)?sheet)"
_REGISTER_TITLE = regex(
    rf"\b({_KIND}(holds?|preservation( order)?) (status |master )?({_LIST}|contacts?|custodians?)"
    rf"|{_LIST} of {_KIND}holds?|{_KIND}holds(?! (on|over|for|cover|appl|remain|are|also|still|extend))( in force)?"
    rf"|keep (this|the) {_LIST}|hold (id|no|number|name|status|type|date|ref))\b|^\W*{_KIND}hold\W*$",
    re.I,
)
_FORM_TITLE = regex(rf"\b{_KIND}holds? (and \w+ )?(review|form|check(list)?|worksheet|assessment)\b", re.I)
_GENERAL = frozenset(
    """a an the this these those that which of to in on by for under or and is are be been it its they them any all
    anything each no not do don t never must may shall should cannot can please note important warning until unless
    while if when has have record records file files document documents material materials information item items hold
    holds legal litigation audit active current open covered subject listed described shown stated below above following
    register list table schedule scope matter matters destroy destroyed destruction dispose disposed disposal delete
    deleted shred shredded keep kept retain retained preserve preserved released lifted counsel period periods retention
    minimum at least force effect means longer pending""".split()  # noqa: SIM905
)
_CONDITIONAL = regex(
    r"(?<!(?<!that )(?<!which )are )(?<!(?<!that )(?<!which )is )"
    r"\b(covered by|subject to|under|on) ((an?|any|the|these|active|current|open|legal|litigation|audit) )*holds?\b"
    r"|\bfor (at least )?the (minimum |retention )*periods?\b"
)
_POINTS_AT_ROWS = regex(
    r"\b(below|above|listed|following (holds|matters)|this (register|list|table))\b"
    r"|^(active|released|pending) (?!holds?\b(?! (in|is)))"  # a legend of statuses
)
_LEGEND = regex(r"\b[A-Z]{1,4} ?[=:–-] ?(?i:permanent(ly)?|indefinite(ly)?|archival( review)?)\b")
_HOUSEKEEPING = regex(r"\W*(last )?(updated|revised|printed|prepared|maintained|as (of|at)|version|page)\b", re.I)
_SENTENCE_BREAK = regex(r"(?<=[.!?;])\s+")

_RECORDS = (
    r"(records(?! (officer|manage|office|clerk|cent|coord|custod|admin|and info|dep|div|serv|unit))"
    r"|files|documents|papers|e-?mails?|correspondence|boxes|everything|anything)"
)
_TOPIC = regex(
    rf"\b({_RECORDS}\b.{{0,40}}|(all|any) \w+ )\b(relat(ing|ed) to|concerning|regarding|about|pertaining)\b", re.I
)
_REACH = regex(rf"{_TOPIC.pattern}|\b(all|any|every) (\w+ ){{0,4}}{_RECORDS}\b", re.I)
_ADDS = regex(
    r"\b((also|now|further) (cover|includ|appl|reach|take|affect|extend|preserve|keep|retain|hold|held|all)\w*"
    r"|(extend|expand|widen|broaden)\w* to(?! \d)|(scope|hold) (was |is |has been )?(expanded|widened|broadened)"
    r"|in addition|(covered|included|held|in scope) (too|as well)|added to (the |this )?(scope|hold))\b"
    r"|^\W*(also|plus|add|and|includes?|including|covers|applies to) (?!see\b|known\b|holds\b|all holds\b)\w"
    r"|\b(too|as well)\W*$|^(?!.*\b(custodians?|recipients?|columns?|rows?|notes?)\b)(\w+ ){1,4}added\b(?! (by|to)\b)",
    re.I,
)
_COMMAND = regex(
    r"(?:^|[.;:!,-]\s*|\b(?:please|must|shall|to|also) )(?:preserve|keep|retain)\b"
    r"|\b(?:do not|don.t|must not|shall not|never|not to) (?:be )?(?:destroy|shred|dispose|delete|discard)\w*"
    r"|\b(?:must|shall|to) be (?:preserved|kept|retained)\b",
    re.I | re.M,
)
_WHY_OR_HOW_LONG = regex(r"\b(until|pending|per|because|while|for now)\b.*", re.S)
_STILL = regex(
    r"(?<!not )(?<!nothing )\b(still|remains?|continues?( to)?|stays?) (\w+ ){0,2}"
    r"(held|hold|force|effect|active|appl(y|ies)|binds?|binding|frozen|preserved?|needed|open)\b",
    re.I,
)
_QUALIFIED = regex(
    r"\b(partial(ly)?|partly|in part|except(ing)?|other than|apart from|in error|by mistake|premature\w*|unconfirmed"
    r"|awaiting|wrong|back (on|in)|to be confirmed|tbc|nicht|pas encore"
    r"|(on|under|pending) appeal|appeal (is )?(pending|filed|lodged)|(release|lift)\w* (\w+ ){0,3}only"
    r"|release (\w+ )?(pending|stayed|revoked|rescinded|withdrawn|suspended|conditional)|not (yet )?(signed|final))\b",
    re.I,
)
_FREEZE = regex(
    r"\b(until further notice|moratorium|(destruction|disposal|disposition) (\w+ ){0,2}(suspended|frozen|halted))\b"
    r"|\bdo not (destroy|shred|dispose)\b(?! (\w+ ){0,4}(if|until|before|unless|without)\b)",
    re.I,
)
_PROCEEDING = regex(r"\b(holds?|freeze|frozen|suspend\w*|inquiry|subpoena\w*|litigation|lawsuit|investigation)\b", re.I)
_IF = regex(r"\b(if|unless|when|where|provided|in the event|does not include)\b", re.I)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _particular(text: str, *, in_register: bool) -> str:
    """Without the sentences that only restate the rule, such as "Records under a hold must not be destroyed"."""

    def is_general(sentence: str) -> bool:
        words = _words(sentence)
        plain = " ".join(words)
        points = _CONDITIONAL.search(plain) or (in_register and _POINTS_AT_ROWS.search(plain))
        return bool(points) and _GENERAL.issuperset(words)

    return " ".join(sentence for sentence in _SENTENCE_BREAK.split(text) if not is_general(sentence))


def only_restates_rule(sentence: str) -> bool:
    """Of a sentence in a schedule, such as "Records under a hold must not be destroyed"."""
    return not _particular(sentence, in_register=False)


def without_form_title(text: str) -> str:
    """Without the words that name a form, such as "Legal hold review"."""
    return _FORM_TITLE.sub(" ", text)


def adds_a_hold(text: str, screen: Screen) -> bool:
    """Whether words that stand outside a register's rows hold something themselves."""
    if hold_status(text) and len(text.split()) <= 2:  # an entry in a list of statuses
        return False
    rest = _particular(_REGISTER_TITLE.sub(" ", text.replace("_", " ")), in_register=True).strip()
    orders = screen.order(rest) or _ADDS.search(rest) or _REACH.search(rest)
    return bool(orders) or says_still_held(rest) or is_legend(text)


def changes_a_hold(text: str) -> bool:
    """Whether words about a listed hold add to it or revive it, and do not only tell its history."""
    return bool(_ADDS.search(text) or _TOPIC.search(text)) or commands(text) or says_still_held(text)


def is_housekeeping(line: str, screen: Screen) -> bool:
    """Whether a line only says when or by whom a register was drawn up."""
    return (not _words(line) or _HOUSEKEEPING.match(line) is not None) and not adds_a_hold(line, screen)


def orders_beyond_schedule(text: str, screen: Screen) -> bool:
    """Whether words that stand outside a schedule's items keep records for longer than those say."""
    return bool(screen.order(_particular(_LEGEND.sub(" ", text), in_register=False))) or is_legend(text)


def announces_freeze(text: str) -> bool:
    """Narrow enough for an item's own title or description, which may well be about holds."""
    return _FREEZE.search(text) is not None


def reports_freeze(text: str, screen: Screen) -> bool:
    """For an item's comments, where a standing condition ("if there is litigation") is part of the rule."""
    return announces_freeze(text) or any(
        _PROCEEDING.search(sentence) and not _IF.search(sentence) and orders_beyond_schedule(sentence, screen)
        for sentence in _SENTENCE_BREAK.split(text)
    )


def commands(text: str) -> bool:
    """Whether the words tell their reader to keep something, and do not merely mention a hold."""
    return _COMMAND.search(text) is not None


def reads_as_scope(text: str) -> bool:
    """Whether the words take in a class of records, as "all files relating to the weir" does."""
    return _REACH.search(text) is not None


def widens(remark: str, scope: str) -> bool:
    """Whether a remark on a hold takes in something that its scope does not name."""
    if not (_ADDS.search(remark) or _REACH.search(remark) or commands(remark)):
        return False
    named = {word.removesuffix("s") for word in _words(scope)}
    fresh = set(_words(_WHY_OR_HOW_LONG.sub("", _ADDS.sub(" ", remark) if commands(remark) else remark))) - _GENERAL
    return bool(_ADDS.search(remark)) or any(word.removesuffix("s") not in named for word in fresh)


def says_still_held(text: str) -> bool:
    return _STILL.search(text) is not None or says_reinstated(text)


def qualifies_release(text: str) -> bool:
    return _QUALIFIED.search(text) is not None
