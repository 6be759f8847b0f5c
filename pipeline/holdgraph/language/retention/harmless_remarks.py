"""The kinds of remark that are known to leave a schedule item's rule as it is. Each must fit the whole sentence."""

import re

from holdgraph.language.dates import MONTH
from holdgraph.language.retention.item_actions import action_of, without_denials
from holdgraph.language.retention.note_words import (
    has_any,
    is_among,
    only_names,
    opens_with_order,
    speaks_of_keeping,
    word_list,
    words_of,
)
from holdgraph.language.retention.periods import AMOUNT
from holdgraph.language.retention.reading import MAX_INSTRUCTION, plain
from holdgraph.language.words import says_no
from holdgraph.runtime.patterns import regex

_LABEL = regex(r"^(?:(?:archives |also )?note|remarks?|caution|n\.?b\.?|important) ?[:–] ?", re.IGNORECASE)
_CODE = r"(?:[a-z]{1,5}[ _-]?)?[0-9][\w.()/-]*"
_ITEM = rf"(?:(?:the )?(?:items?|series|schedule|section|number|no\.?|record series) )*{_CODE}"
_ITEMS = rf"{_ITEM}(?:(?:,|,? and|,? or|(?= item)) {_ITEM}){{0,20}}"
_DAY = rf"(?:(?:{MONTH}|[0-9]{{1,4}}(?:st|nd|rd|th)?)[ ,./-]*){{1,4}}"
_THESE = r"(?:(?:this|these|the)(?: records?)?(?: series| item| category| class| files?)? |records? |series |files )?"
_COPIES = (
    r"(?:(?:all |any )?(?:other|duplicate|convenience|reference|working|extra) cop(?:y|ies)|duplicates|copies|drafts)"
)
_FOR_USE = (
    r"(?:(?:if|as|when|where|while) )?(?:needed|required|useful|administratively valuable)"
    r"(?: for \w+ (?:use|purposes))?"
)
_BASIS = r"(?:[a-z]{2}|as[ -]completed|(?:fiscal|calendar) year)"
_BASES = rf"{_BASIS}(?:,? (?:or )?{_BASIS})*"
_USE = r"(?:legal|engineering|planning|reference|research)"
_HELD = r"(?:held|kept|stored|filed|maintained|located|housed|managed|owned|retained|created)"
_EDITED = r"(?:reviewed|revised|updated|amended|added|approved|adopted|checked|issued|changed|corrected)"
_EDITED_PART = r"(?:title|code|grs id|number|wording|description|citation|classification|disposition authority)"

# In a form, the group `things` may hold only a list of things, and `place` only an office or a place.
# After a bare "from" or "on" a place must be named, as `where`, since "from audit" starts a period.
_WHAT_THEY_ARE = (
    rf"{_THESE}(?:also |may |now )*(?:includes?|including|contains?|covers?|comprises?|consists? of|relates? to"
    r"|applies to|documents?|(?:is |are )?(?:also )?(?:used (?:for|to|by)|known as|called))[:,]? (?P<things>.+)",
    r"(?:e\.?g\.?|such as|for example|examples?(?: include| are)?)[:,]? (?P<things>.+)",
    r"(?:unless otherwise (?:stated|noted|specified),? )?(?:this )?applies to all (?:formats|media)",
    rf"{_THESE}(?:may be|is|are) (?:in )?(?P<place>(?:paper|electronic)\b.*)",
    r"(?:paper|electronic|digital|hard copy) only",
    r"(?:boxes|files|folders|volumes|pages): [0-9]+|(?:about|approximately) [0-9]+ (?:box|file)e?s? (?:a|per) year",
    r"(?!(?:ac|av|ce|fe|la|pm|us)\b)(?P<things>[a-z]{2,6} ?= ?[^0-9]+)",
)
_ANOTHER_ITEM = (
    rf"see:? (?:also )?(?:{_ITEMS}|(?:the )?[a-z]{{2,4}} (?:series|schedule)) for (?P<others>.+)",
    rf"(?:see|see also|also see|refer to|cf\.?|compare|related(?: items?| series)?:?|cross[ -]ref\w*:?) {_ITEMS}"
    r"(?:,? (?:above|below))?"
    r"(?:(?: for(?: (?:the )?retention(?: of| requirements (?:for|related to)))?| -|:|,)? (?P<things>.+))?",
    rf"for (?P<things>.+?),? (?:see|use|refer to) {_ITEMS}",
    r"see also (?P<things>.+)",
)
_WHERE_THEY_ARE = (
    rf"(?:(?P<things>.+?) )??(?:(?:is|are|may(?: also)? be) )?{_HELD} (?:by|in|at|on) (?P<place>.+)",
    rf"{_HELD} (?:locally|centrally|electronically|(?:on|off)[ -]?site)",
    r"(?:arranged|sorted|filed|indexed)(?: \w+ly)? by (?:(?:fiscal |calendar )?year|month|(?P<place>.+))",
    r"(?:(?P<things>.+) (?:is|are) |keep |store |file )?(?:in|on|at|from) (?P<where>.+)",
    r"(?:owner|custodian|location|contact|office of record|opr|record copy): (?P<place>.+)",
    r"(?P<place>.+?) (?:(?:is|are|holds|keeps|has|maintains) )?(?:the |department )?"
    r"(?:office of record|(?:record|master|official) cop(?:y|ies)|responsible)(?: for (?P<things>.+))?",
    r"sen[dt] to (?P<place>.+) (?:daily|weekly|monthly|quarterly)|keep in (?:the )?archives? (?:room|store)",
)
_WHO_MAY_SEE_THEM = (
    r"(?P<things>.+) (?:is|are) (?:the |an? )?(?:(?:vital|public|restricted)(?: records?)?|(?:open|official) records?)",
    r"(?P<things>.+?) (?:(?:is|are|may be) )?(?:(?:restricted and )?confidential(?: information)?|designated vital)",
    r"(?:access (?:is )?)?(?:restricted|limited)(?: access)?(?: to (?P<place>.+?))?(?: only)?",
    r"(?:for )?(?:internal|official|staff) use only|open(?: records?| to (?:the )?public(?: inspection)?)?",
    r"(?:not (?:an? )?|non-)(?:confidential|vital|public)(?: records?)?|no personal (?:data|information)",
    r"exempt from (?:public )?(?:disclosure|inspection)|(?:contains )?special category (?:personal )?data",
    r"(?:(?:record )?contains )?confidential (?P<things>.+) not subject to (?:release|disclosure)"
    r"(?: under .{1,24}[0-9])?",
    r"(?:access (?:is )?)?subject to public information requests",
    r"(?:refer|forward) requests? for (?:information|copies|access) to (?P<place>.+)",
)
_THE_SCHEDULES_UPKEEP = (
    rf"(?:{_DAY}(?:revision)?: )?(?:new (?:item|series|entry)|no changes?|unchanged|{_EDITED_PART} {_EDITED}"
    rf"|{_EDITED} (?:(?:the|item|and|{_EDITED_PART}),? ?)+)",
    rf"(?:last )?(?:{_EDITED}|effective)(?: on| in)?:? {_DAY}(?:by (?P<place>.+))?",
    r"(?:previously|formerly|was|replaces|supersedes|renumbered from|(?:changed|reduced|shortened|revised) from) "
    rf"(?:{_ITEMS}|{AMOUNT}|permanent)(?: in {_DAY})?",
    r"(?:previously|formerly) (?:called|titled|known as|part of) (?P<things>.+)",
    rf"replaced by (?P<place>.+ system)(?: in {_DAY})?|see (?:the )?published schedule for more information",
    r"this item is not machine-implementable and will be revised",  # of NARA's number columns, not of its prose
)
_THE_RULE_AS_IT_IS = (
    r"(?:from|after) (?:the )?(?:date of )?(?:creation|the record)(?: date)?",
    # The instruction is read for itself, and holds are tested for every record.
    r"(?:note that )?the (?:disposition )?instruction includes the caveat that records are not to be destroyed if "
    r"needed for an? (?:active )?(?:investigation|litigation)",
    r"this should be handled by (?:record |legal )?(?:freezes/)?holds",
    r"agency policy to retain longer than \w+ minimum|business (?:need|requirement|decision)|statutory",
    rf"{_THESE}exceeds the (?:\w+ ){{1,2}}retention period(?: of (?:[a-z]{{2}} ?\+ ?)?(?:{AMOUNT}|[0-9]+))?",
)
_LEAVE_TO_DO_OTHERWISE = (
    rf"{_THESE}(?:may|can) be (?:kept|retained) (?:past the retention period|(?:for )?longer"
    rf"(?: than the minimum(?: retention)?(?: \(.{{1,8}}\))?)?)(?: {_FOR_USE})?",
    rf"(?:longer retention is (?:authorized|allowed|permitted)|(?:keep|retain) longer) {_FOR_USE}",
    rf"{_THESE}(?:may|can) be (?:managed|maintained|retained) [oi]n (?:an? |either )?{_BASES} basis"
    r"(?: for retention(?: purposes)?| after completion)?",
    r"(?:(?:previous|superseded) versions?|(?P<things>.+?)) may be (?:kept|retained)"
    r"(?: (?:past|beyond) (?:the )?retention (?:period|requirement)| for lengthy periods)?"
    rf" for {_USE}(?:(?: and |/| ){_USE})*(?: purposes)?",
    r"(?P<things>.+?) (?:are not subject to archival (?:review|requirements?) and )?may be (?:disposed of|destroyed) "
    r"at the (?:expiration|end) of the retention period",
    rf"except (?:for )?{_COPIES}|{_COPIES} (?:may|can) be (?:destroyed|discarded|deleted|shredded|purged)"
    r"(?: at any time| sooner| earlier| when no longer (?:needed|required))?",
)
_HOW_THEY_ARE_DESTROYED = (
    r"(?:send to|use|via) (?:the |an? )?(?:shredding|confidential waste)(?: contractor| bins?| service)?",
    r"(?:must be |to be )?(?:securely |cross-cut )?(?:shredded|shred)(?: securely)?",
)
_FORMS = [
    regex(form)
    for kind in (
        _WHAT_THEY_ARE,
        _ANOTHER_ITEM,
        _WHERE_THEY_ARE,
        _WHO_MAY_SEE_THEM,
        _THE_SCHEDULES_UPKEEP,
        _THE_RULE_AS_IT_IS,
        _LEAVE_TO_DO_OTHERWISE,
        _HOW_THEY_ARE_DESTROYED,
    )
    for form in kind
]
_EXCLUDES = regex(rf"{_THESE}(?:does not (?:include|cover)|do not include|excludes|excluding|not) (?P<things>.+)")
# An office by its initials and its name, as in "WFD: Training Branch".
_OFFICE_NAME = r"(?:[A-Z][a-z]+|[A-Z]{2,4})(?:,? (?:[A-Z][a-z]+|[A-Z]{2,4}|and|&))*"
_OFFICE = regex(
    rf"(?:[A-Z]{{2,4}}: {_OFFICE_NAME} (?:Branch|Division|Section|Office|Unit|Management|Generalists?)(?: and )?)+"
)
_NAME_OF_OFFICE = regex(r"\b[A-Z]{2,6}\b|(?:[A-Z][a-z]+ ){1,3}(?:Branch|Division|Section|Office|Unit|Department|Team)")
_SUBJECT_OF_OTHERS = regex(
    r"^(?:(?:the |minimum )?retention(?: of| requirements (?:for|related to))?|requirements (?:for|related to))\b"
    r"|\b(?:that|which) (?:is|are)\b|\b(?:litigation|requirements|held by)\b"
)
_POINTS_ELSEWHERE = regex(rf"\b(?:see|see also|refer to|under|use) {_ITEM}")
_NOTHING_DENIED = regex(r"(?:do|(?P<things>.*?) ?\b(?:is|are|does|do|has|have))?")
_LEADS_CITATION = regex(
    r"^(?:(?:retention(?: period)? )?(?:is )?(?:(?:as )?(?:required|set|governed) (?:by|under)|based on"
    r"|in (?:compliance|line|accordance) with)|(?:as )?per|under|see(?: also)?|following|pursuant to"
    r"|(?:confidential|exempt from disclosure) (?:under|per)"
    r"|(?:legal |statutory )?(?:authority|basis|citation|source|ref(?:erence)?)s?:) ",
    re.IGNORECASE,
)
_NAMES_LAW = regex(
    r"§|\b(?:[0-9]*c\.?f\.?r|u\.?s\.?c|tac|orc|oac|ors|oar|rcw|wac|cov|g\.?s|gdpr|iso|si|act|code|stat(?:utes?)?|regs?"
    r"|regulations?|rules?|directive|ordinance|circular|publication|guidance|guidelines|toolkit|section|chapter)\b"
)
# Part of the names of laws, where they order nothing.
_IN_NAME_OF_LAW = regex(
    r"\b(?:limitations?|retention|archives|permanent)(?= (?:\(?\w+\)? ){0,2}(?:act|guid|toolkit|standard))|\bno\b"
)


def is_harmless_remark(sentence: str, *, beside: str = "") -> bool:
    """`beside` is the whole cell, which may say where the records that a sentence leaves out belong."""
    if len(sentence) > MAX_INSTRUCTION:
        return False
    written = _LABEL.sub("", " ".join(sentence.split())).strip(" .;")
    if written.startswith("(") and written.endswith(")"):
        written = written[1:-1].rstrip(".")
    text = plain(written)
    if says_no(text) or not words_of(text) or action_of(text) == "destroy" or _is_plain(text) or is_citation(written):
        return True
    if (affirmed := without_denials(text)) != text and _fits(_NOTHING_DENIED, affirmed.strip(" ,-"), written):
        return True
    if _OFFICE.fullmatch(written) and only_names(text):
        return True
    if _POINTS_ELSEWHERE.search(plain(beside)) and _fits(_EXCLUDES, text, written):
        return True
    if any(_fits(form, text, written) for form in _FORMS):
        return True
    # Two remarks in one, as in "Confidential - see F12".
    first, *rest = re.split(r" [-–] |, (?=see |contains )| \((?=.*\)$)", written, maxsplit=1)
    return bool(rest) and all(is_harmless_remark(part.rstrip(")"), beside=beside) for part in (first, *rest))


def is_citation(written: str, *, is_headed: bool = False) -> bool:
    """The name of a law or a standard, and the numbers of its parts. `is_headed` says that its column is for those."""
    cited = _LEADS_CITATION.sub("", written)
    text = _IN_NAME_OF_LAW.sub("", plain(cited))
    is_cited = _NAMES_LAW.search(text) or (is_headed and re.search("[0-9]", text))
    if not is_cited or speaks_of_keeping(text) or has_any(text, "wary", "verbs"):
        return False
    names = (word for word in words_of(cited) if word.islower() and word.isalpha() and len(word) > 3)
    return word_list("citing").issuperset(names) and not opens_with_order(text.replace(" the ", " "))


def _fits(form: re.Pattern[str], text: str, written: str) -> bool:
    if not (found := form.fullmatch(text)):
        return False
    parts = found.groupdict()
    where = parts.get("where") or ""
    if where and not (any(is_among(word, "places") for word in words_of(where)) or _offices_in(written)):
        return False
    # What is filed under another item may be called anything that gives no order.
    others = parts.get("others") or ""
    if speaks_of_keeping(others) or not only_names(_SUBJECT_OF_OTHERS.sub(" ", others)):
        return False
    return only_names(parts.get("things") or "") and _is_place(parts.get("place") or where, written)


def _offices_in(written: str) -> list[str]:
    return [] if written.isupper() else _NAME_OF_OFFICE.findall(written)


def _is_place(phrase: str, written: str) -> bool:
    """Known words, and the capitals by which offices and systems go."""
    phrase = re.sub(r"\b(room|shelf|cabinet|building|floor) [0-9]+", r"\1", phrase)
    initials = set(words_of(plain(" ".join(_offices_in(written)))))
    known = (word in initials or is_among(word, "places", "records", "plain") for word in words_of(phrase))
    return all(known) and only_names(re.sub(r"\bit\b", "", phrase))


def _is_plain(text: str) -> bool:
    """Marks and names of records in words that are all known: "Vital record", "Paper and electronic"."""
    words = words_of(text)
    if not all(is_among(word, "records", "places", "plain") for word in words):
        return False
    # These words can still make an order: "Copy to the Clerk", "Check with Finance", "Microfilm".
    ordering = opens_with_order(text) or re.search(r"\b(?:to|with|for)\b|^(?:check|microfilm|scan|audit|file)\b", text)
    return not ordering and only_names(text)
