"""What a schedule's cell or sentence says is done with records once their time is up."""

import re

from holdgraph.language.retention.reading import plain
from holdgraph.language.retention.rules import UnreadError
from holdgraph.model.retention import Action
from holdgraph.runtime.patterns import regex

_DESTROYS = (
    r"destr(?:oy(?:ed)?|uction)|delet(?:ed?|ion)|shred(?:ded|ding|der)?|dispos(?:e|al)|recycl(?:e|ing)|eras(?:e|ure)"
    r"|waste(?: ?paper)?|trash|discard|purge|pulp(?:ing)?|burn|incinerate|overwrite|degauss|wipe|temp(?:orary)?"
)
_MANNER = r"(?:non-)?confidential(?:ly)?|secure(?:ly)?|standard|routine|normal|or|and|by|as|of|then|records?"
_DESTRUCTION = regex(
    rf"d|(?:keep|retain) ?and ?delete|(?=.*\b(?:{_DESTROYS})\b)(?:(?:{_DESTROYS}|{_MANNER})\b[ ,/()-]*)+"
)
_ARCHIVES = r"(?:[a-z']+ ){0,4}?(?:archiv(?:es?|ist)|record office|nara)"
_KEEPERS = rf"(?:{_ARCHIVES}|special collections)\b(?! (?:room|stor|box|basement|cupboard|folder|enquir|inquir))"
_TRANSFER = regex(
    rf"archiv(?:e|es|al)|transfer|(?:state|university|county|national) archives"
    rf"|(?:transfer|send|deposit) (?:to|with|in) {_ARCHIVES}"
)
_KEEPING = regex(r"permanent\b.*|pm?")
_REVIEW = regex(r"\b(?:(?:re-?)?(?:review|apprais|assess|evaluat)|offer|sampl|select|consult|contact)\w*")
_TIMED = regex(r"[0-9]|\b(?:years?|months?|weeks?|days?|until|after|when|once|while)\b")
_DENIED = regex(
    r"\b(?:not?|without|never|exempt from|non)[ -](?:(?:be|been|need|needs|to|for|subject|require[sd]?|have|of|an?|any"
    r"|further|considered|state|the) )*(?:archiv\w+|historic\w*|review\w*|apprais\w+|offer\w*|transfer\w*"
    r"|(?:sen[dt](?: \w+)? to|consult|contact)(?: the)? archiv\w+)"
    r"(?: (?:review|value|requirements?|appraisal|(?:to|by) (?:\w+ ){0,3}?archiv\w+))?"
    r"|\b(?:archiv\w+ )?(?:review|appraisal) (?:is )?not (?:required|needed|necessary)"
)
_ASKS_FOR_REVIEW = regex(
    r"\barchiv(?:al|es|ist'?s?) (?:review|apprais|evaluation|value|approval|selection)|\b(?:may be|is|are) archival"
    r"|\brequires? archival|\b(?:review|apprais|evaluat|assess)\w* (?:\w+ ){0,4}?(?:historic\w*|enduring|continuing) "
    r"(?:value|interest|significance)|\b(?:have|has|of) (?:[\w-]+ )?historic(?:al)? (?:value|interest|significance)"
    rf"|\b(?:offer(?:ed)?|transfer(?:red)?|sen[dt]|forward(?:ed)?) (?:\w+ ){{0,3}}?to {_ARCHIVES}"
    rf"|\b(?:(?:review|apprais|evaluat)\w* by|contact|consult|notify) {_ARCHIVES}"
    r"|\b(?:review|apprais)\w* (?:\w+ ){0,3}?(?:before|prior to) (?:\w+ )?(?:dispos|destr|delet|shred)"
    r"|\b(?:disposition|disposal) review|^(?:then )?(?:review|appraise)(?: required)?$"
    # Notes are often clipped: "Sample for archives", "Archivist to review", "One set to Record Office".
    rf"|^(?:then )?(?:sample|select|weed|refer|pass|deposit|check|ask|keep|retain|liaise|speak|talk|discuss|agree)\b.*"
    rf"\b(?:to|for|with|in) {_KEEPERS}|^(?:(?:one|a copy|copy|originals?|selected)\b.* )?(?:to|for) {_KEEPERS}"
    r"|(?:\b(?:go(?:es)?|given?|donated?)|^(?:then )?offer) to (?:\w+ ){0,3}(?:museum|society|library"
    r"|special collections)"
    rf"|\b(?:requires?|needs?|obtain|get|with|subject to) (?:\w+ ){{0,2}}(?:approval|permission|consent) (?:from"
    rf"|of) {_KEEPERS}"
    rf"|^{_KEEPERS}(?:'s decision| may want)|^historic(?:al)?$"
    rf"|^review (?:at (?:the )?end|on expiry|for (?:further|continu))"
    r"|\barchiv(?:es?|ists?) (?:to|will|must|should|may) (?:be )?(?:review|apprais|select|sampl|consult|decid|inform)"
    r"|\b(?:archival|historical) interest|\bto be archived|^archive (?:after|when|once|at)\b|^sample(?: [0-9]|$)"
    r"|\b(?:review|apprais|consider|select)\w* for (?:\w+ )?(?:permanent|preservation|archiv)"
    r"|\b(?:potential|possible|merits?|worthy of) (?:archival|historic|permanent)|\barchives? to be offered"
    r"|^(?:keep|retain|take) an? (?:\S+ )?sample|^weed\b|^review with |^historic(?:al)? value$"
    r"|^destroy only with |\bto (?:authori[sz]e|approve|sign off) (?:destruction|disposal)$"
    # Something must be done first, and only a person can say that it was.
    r"|\b(?:check|ask|consult|confirm|approval|permission|consent|sign-? ?off|authori[sz]ation|scan|microfilm)\b"
    r".*\b(?:before|prior to) (?:\w+ )?(?:dispos|destr|delet"
    r"|shred)\w*\b(?! of (?!(?:the |these |any )?(?:record|file|paper)))"
    r"|\bbe (?:imaged|scanned|microfilmed) (?:before|prior to) (?:dispos|destr)"
    r"|^(?:microfilm|scan|image),? then destroy"
)
_SENTENCE_END = regex(r"(?<!yr)(?<!yrs)(?<!\bU)(?<!\bU\. S)(?<!\bU\.S)(?<!\be\.g)(?<!\bi\.e)[.;](?: |$)")
# The archival column of Texas: A and I go to the state's or a university's archives, R and O are reviewed by them.
# E is exempt from that review.
_ARCHIVAL: dict[str, Action] = {
    **dict.fromkeys(("a", "i"), "transfer"),
    **dict.fromkeys(("r", "o", "y", "yes", "x", "true", "required"), "review"),
    **dict.fromkeys(("e", "exempt", "n", "no", "false", "not required"), "destroy"),
}


def sentences(text: str) -> list[str]:
    return list(filter(None, _SENTENCE_END.split(" ".join(text.split()))))


def action_of(cell: str) -> Action | None:
    """None where the words say something else, or more: a period, for one."""
    text = plain(cell).rstrip(".")
    if _KEEPING.fullmatch(text):
        return "transfer" if re.search("transfer|archiv", text) else "keep"
    if _TIMED.search(text):
        return None
    affirmed = without_denials(text).strip(" ,-")
    if _REVIEW.search(affirmed):
        return "review"
    if _TRANSFER.fullmatch(text):
        return "transfer"
    if _DESTRUCTION.fullmatch(affirmed):
        return "destroy"
    # Ohio's "Erase Archives": destroyed, but for what the archives take.
    either = _DESTRUCTION.fullmatch(re.sub(r"\barchives?\b", "or", text))
    return "review" if either or asks_for_review(text) else None


def archival_action(cell: str) -> Action:
    if action := _ARCHIVAL.get(plain(cell)) or action_of(cell):
        return action
    raise UnreadError.about(cell, "is not a known archival code")


def without_denials(text: str) -> str:
    """Leaves out such words as "not archival" and "no review required"."""
    return _DENIED.sub("", text)


def asks_for_review(sentence: str) -> bool:
    """Whether someone must look at the records first, if only to see which of them the archives want."""
    text = plain(sentence)
    affirmed = without_denials(text)
    return bool(_ASKS_FOR_REVIEW.search(affirmed)) or (affirmed == text and text.startswith("archives note"))
