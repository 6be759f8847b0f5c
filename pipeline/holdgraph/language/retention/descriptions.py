"""Finds the sentences of a schedule item's description that do more than say what its records are.

A description may name any subject, so its words cannot all be known. Its sentences are judged by their form.
"""

import re

from holdgraph.language.numerals import CARDINALS
from holdgraph.language.retention.harmless_remarks import is_harmless_remark
from holdgraph.language.retention.item_actions import asks_for_review
from holdgraph.language.retention.note_words import (
    has_any,
    is_among,
    opens_with_order,
    speaks_of_keeping,
    without_idioms,
    word_list,
    words_of,
)
from holdgraph.language.retention.reading import plain
from holdgraph.runtime.patterns import regex

_LONGEST = 4000  # characters in a sentence
_FULL_STOP = regex(r"(?<!\b[A-Za-z])(?<!\b[Nn]o)(?<!\b[DJM]r)(?<!\betc)\.(?: |$)|(?<=etc)\. (?=[A-Z])")
_INTRODUCES = regex(
    r"(?:(?!(?:if|when|where|for|only)\b)[\w'/-]+ ){0,5}?(?:(?:may|can|could|will|might|also|does not|do not) )*"
    r"(?:includes?|contains?|consists?(?: of| in)?|covers?|comprises?|documents|describes?|shows?|relates? to"
    r"|pertains? to|provides?|lists|tracks|details|identif(?:y|ies)"
    r"|(?:is|are) (?:used|comprised|made up) (?:to|for|by|in|of|as))\b"
    r"|(?:[\w-]+ )?(?:records|documents|documentation|files) (?:related to|relating to|pertaining to|documenting)\b"
    r"|(?:this|these|it)(?: record)?(?: series| records| files)? (?:is|are)"
    r"(?= an? | the | (?:\w+ ){0,2}(?:\w+s|cop\w+) (?:of|for|from) )"
    r"|(?:this|these|it)(?: \w+)? (?:is|are)(?: \w+ly)? (?:necessary|informative|a list)"
    r"|(?:used|created|submitted) (?:to|for|by|in)|including|(?:included|listed)(?: \w+){0,2} are|indicates"
    r"|for example|e\.g|examples (?:are|of)"
)
_SUBORDINATE = regex(r"\b(?:that|which|who|whom|whose|where|when|how|what|whether|why|(?<=\w )they)\b")
_PASSIVE = regex(r"\b(?:is|are|was|were|(?:may|can|will) be|ha(?:s|ve) been)(?: (?:also|then|\w+ly))? (\w+)")
_CLIPPED_PASSIVE = regex(
    r"(?:^|\(|[;:] | - |, (?=held ))(?:then )?(\w+ed|held) (?:from|to|by|with|at|on|for|through|past)\b"
)
_ASIDE = regex(r" - |\(|: ")
_ADDED_TO_NAME = regex(r" [-–—] |[(\[]|[.:;] ")
_STORED_IN = regex(
    r"\b(?:kept|retained|saved) (?=(?:in|on) (?:[\w()-]+ ){0,9}(?:system|drive|database|book|server)s?\b)"
    r"|\bkeep (?=track)"
)
_ALSO_HOLDS = regex(r"\b(?:may|can|does not|do not) (?:also )?(?:include|contain)\b|\bto (?!be\b)\w+")
_LIST_OF_NAMES = regex(r"(?!.*\b(?:to|with|by|at|on|(?<!of )the|an?|each)\b).*s\b.*|.*,.*,.*")
_HEAD_NOUN = regex(
    r"\b([a-z-]+)(?=\W*$| ?[,;:/(&]| - | (?:and|or|of|for|from|on|in|by|with|about|such|re|at|is|are|\w+ed|\w+ing"
    r"|sent|made)\b)"
)
_AUXILIARY = regex(r"\b(?:may|can|could|will|might|does|do|they|is|are)\b")
# Words that set some of the records apart, or say what is to become of them.
_SINGLES_OUT = regex(
    rf"^exclud|^this item (?!\w+s\b)|: (?:[0-9]{{1,3}}|{'|'.join(CARDINALS)})$"
    r"|\bongoing (?:\w+ )?(?:claim|case|inquiry|litig)"
    r"|\b(?:under|subject to) (?:an?|the) (?:\w+ )?(?:order|notice|inquiry|hold|ban)\b|\b(?:their|its) own\b"
    r"|\b(?:statutory|different|separate|extended) (?:term|period|retention)|\bsafe ?(?:custody|keeping)|\bstop notice"
    r"|\b(?:the|this) period(?! (?:of|from|cover))|\b(?:deposited|lodged) (?:at|with)\b|\bnot to \w+"
    r"|^(?:\w+ ){1,3}to be \w+ed (?:to|with|by)\b|^\w+ (?:outstanding|pending)$|^\w+s to \w+(?: \w+)?$"
)
_NO_NAME = regex(
    r"\b(?:must|should|until|keep|retain|destroy|destroying|permanently|indefinitely|forever|do not|in perpetuity)\b"
    r"|\b(?:kept|retained|held) (?:for )?\S+ years\b"
)
_RETIRED = regex(r"(?:super[sc]eded|obsolete|rescinded|discontinued|replaced|retired)(?: by\b|,? (?:see|use)\b|\W*$)")
_SETS_TERMS = regex(
    r"\b(?:required|historical review)\W*$|^from (?:the )?(?:date|end|final|last|\w+(?:ion|ure|ment)|audit)\b"
)
_GOES_ON = regex(r"^(?:also|in addition(?: to [^,]+)?), ")
_JOINS = regex(r"^\W*(?:(?:and|or|as well as|for example|in|on|for|from|with|to|at|as)\b\W*)+")


def undescriptive(description: str) -> list[str]:
    """Its sentences that are not known to be harmless."""
    said = [each for each in _FULL_STOP.split(" ".join(description.split())) if each.strip()]
    return [
        sentence
        for place, sentence in enumerate(said)
        if not (_describes(plain(sentence), is_first=not place) or is_harmless_remark(sentence, beside=description))
    ]


def _describes(sentence: str, *, is_first: bool) -> bool:
    if len(sentence) > _LONGEST:
        return False
    text = _GOES_ON.sub("", _STORED_IN.sub("stored ", without_idioms(sentence)).strip("() "))
    if speaks_of_keeping(text) or _SINGLES_OUT.search(text) or _is_done_to_them(text):
        return False
    lead = _INTRODUCES.match(text)
    rest = text[lead.end() :] if lead else text
    clauses = [_SUBORDINATE.split(_ALSO_HOLDS.sub(" ", part))[0] for part in rest.split("; ")]
    if any(map(_has_predicate, [*clauses, _AUXILIARY.sub("", lead[0]) if lead else ""])):
        return False
    if any(map(_is_order, re.split("[;,] ", rest)[bool(lead) :])):
        return False
    if any(_is_order(aside) or _is_condition(aside) for aside in _ASIDE.split(rest)[1:]):
        return False
    if lead:
        return True
    if opens_with_order(text):
        return False
    # The first sentence names the records, by whatever name. A later one must plainly go on doing so.
    is_calm = not has_any(text, "wary")
    if is_first:
        return _names_records(clauses[0]) or (is_calm and _LIST_OF_NAMES.fullmatch(clauses[0]) is not None)
    return is_calm and _names_records(clauses[0])


def _is_done_to_them(text: str) -> bool:
    """As in "Counted from final payment" or ", held through two audits", where the subject goes without saying."""
    return any(found[1] not in word_list("participles") for found in _CLIPPED_PASSIVE.finditer(text))


def _names_records(clause: str) -> bool:
    """Whether a kind of record is what a phrase is about, as in "audit reports for" and not "form part of"."""
    return any(is_among(found[1], "records") for found in _HEAD_NOUN.finditer(clause))


def _has_predicate(clause: str) -> bool:
    """Whether something is said of the records, beyond how they come about."""
    told = _PASSIVE.sub(lambda found: "" if found[1] in word_list("participles") else found[0], clause)
    return has_any(
        re.sub(r"\b(?:it|them|needs|calls|being|be|start|run|counts|passes|requirements)\b", "", told), "verbs"
    )


def _is_order(part: str) -> bool:
    """In a list, "transfer forms" is a kind of record and "transfer to Legal" is not."""
    first, second, *_ = *words_of(_JOINS.sub("", part)), "", ""
    is_number = first in CARDINALS or re.fullmatch("x?[0-9]{1,2}x?", first)
    if second == "first" or (is_number and second in ("for", "if", "in")):
        return True
    is_verb = first in word_list("openers") or first in ("deposit", "check", "copy", "file", "report")
    return is_verb and second in ("to", "with", "the", "all", "these", "them")


def _is_condition(aside: str) -> bool:
    return (
        re.match(r"(?:only |not )?(?:if|while|once|after|before|pending|subject to|except|under review)\b", aside)
        is not None
    )


def unread_in_name(name: str) -> list[str]:
    """A title or an office may be called anything. What is added to the name may be a remark."""
    first, *added = _ADDED_TO_NAME.split(" ".join(name.split()))
    if _NO_NAME.search(without_idioms(plain(first))):
        return [name]
    return [part.rstrip(")]") for part in added if _remarks_on(without_idioms(plain(part)))]


def _remarks_on(part: str) -> bool:
    # "Temporary records" are a title's subject, and so is what it leaves out.
    part = re.sub(r"\bpermanent(?= records\b|[)\]]?$)|^except\b", "", part)
    if _RETIRED.match(part) or _SETS_TERMS.search(part) or _is_done_to_them(part) or asks_for_review(part):
        return True
    return (
        speaks_of_keeping(part) or _is_order(part) or _is_condition(part) or _has_predicate(_SUBORDINATE.split(part)[0])
    )
