"""Judges a schedule's words outside its items: titles, headings, general notes, footnotes and keys to its codes."""

import re

from holdgraph.language.dates import MONTH
from holdgraph.language.numerals import CARDINALS
from holdgraph.language.retention.harmless_remarks import is_citation, is_harmless_remark
from holdgraph.language.retention.item_actions import action_of
from holdgraph.language.retention.note_words import is_among, only_names, opens_with_order, speaks_of_keeping, words_of
from holdgraph.language.retention.reading import MAX_INSTRUCTION, plain, read_instruction
from holdgraph.language.retention.rules import Event, Permanent, Plus
from holdgraph.runtime.patterns import regex

_KEY_ENTRY = regex(r"(?:(?:Key|Legend|Codes) ?: ?)?([A-Z]{1,4})(?: ?(=|:|[-–—](?= )) ?| )(\D.*)")
_ADDRESS = regex(r"\S+@\S+|\bhttps?://\S+|\bwww\.\S+|\(?[0-9]{3}\)?[ .-][0-9]{3}[ .-][0-9]{4}")
_DAY = regex(
    rf"(?:\b(?:on|from|as (?:of|at)) )?(?:(?:\b{MONTH}\.? |[0-9]{{1,2}}(?:st|nd|rd|th)?[ ,./-]+)){{1,2}}[0-9]{{4}}"
)
# What a schedule, its upkeep, its publisher and its sections are called, in words that elsewhere could keep records.
_NAMES = regex(
    r"^(?:last )?(?:approved|adopted|issued|published|prepared|revised|updated|reviewed|printed|maintained|signed)"
    r"(?: by\b(?: the\b)?)?|\b(?:(?:next|last) review(?: date| due)?|(?:revision|version|change) history"
    r"|first (?:issue|version|edition))\b"
    r"|\b(?:retention|disposal|disposition)(?: periods?)?\b|(?<=and )destruction\b|\bminimum (?=retention)"
    r"|\blife(?= safety| sciences)|\b(?:state library and )?archives(?= (?:of|and|&) \w| division| commission| service)"
    r"|\b(?:fiscal|financial) year\b"
    r"|\b(?:litigation|police|counsel|(?:appeal|dispute|investigation)s?|special(?= education| events| districts?))\b"
)
_NOT_IN_FORCE = regex(r"\b(?:draft|proposed|unapproved|consultation copy|expired|discontinued|retired|void)\b")
_POINTS_AWAY = regex(r"(?:see|refer to) (?!.* for ).*")  # to words that may be about these very items
_SAYS_MORE = regex(
    r"=|\b(?:selective|appraise|sign off|to|from|with|at|per|by|upon|through|each|every|any|this|these|their"
    r"|(?<!of )(?<!for )(?<!^)(?:the|all)"
    rf"|(?<!part )(?<!section )(?<!chapter )(?:{'|'.join(CARDINALS)}))\b"
)
_SCHEDULE = r"(?:this|the) (?:records? )?(?:retention )?(?:schedule|document|table|section|part|sheet|list)"
_PERIODS = r"(?:all )?(?:the )?(?:retention )?periods(?: (?:listed|shown|given|stated))?(?: below| here| in this \w+)?"
_FORMS = [
    regex(form)
    for form in (
        rf"{_SCHEDULE} (?:lists|covers|applies to|describes|sets out|gives|shows|contains|governs|is for) "
        r"(?:(?:the )?(?:minimum )?retention periods (?:for|of) )?(?P<things>.+)",
        rf"{_SCHEDULE} (?:replaces|supersedes) (?:all |any |the )?(?:previous|earlier|prior|[0-9]{{4}}) \w+",
        rf"{_PERIODS} are (?:(?:the )?minimums?(?: periods| requirements)?|(?:(?:given|shown|stated) )?in years)",
        rf"(?:{_PERIODS}|{_SCHEDULE}) appl(?:y|ies) (?:to (?:records in )?(?:all|any)|regardless of) "
        r"(?:formats?|media|medium)(?: (?:and|or) (?:formats?|media|medium))?",
        r"(?:records|they) (?:may|can) be destroyed (?:once|when|after|at the end of) (?:the|their) (?:retention )?"
        r"period(?: (?:has )?(?:ends|ended|expires|expired|passed))?",
        r"(?:for |if you have )?(?:any )?(?:questions|queries|help|advice|(?:more|further) information)[,?:]? "
        r"(?:please )?(?:contact|call|e-?mail) (?P<things>.+)",
        rf"how to use {_SCHEDULE}|\(?continued\)?|end of (?:schedule|table|list)|(?:required|mandatory) fields?",
        r"sep=.?",  # Excel's name for a file's separator
        r"(?:total|count):? [0-9,]+(?: items| series| rows)?|(?:report )?(?:generated|printed|exported)(?: on)?:? "
        r"[0-9][0-9 /:.-]*(?:[ap]m)?",
    )
]


def is_harmless_beside(sentence: str) -> bool:
    """Whether a sentence outside the items is known to leave their rules alone."""
    if len(sentence) > MAX_INSTRUCTION:
        return False
    text = _ADDRESS.sub("", plain(sentence)).strip(" .")
    if _NOT_IN_FORCE.search(text) or (_POINTS_AWAY.fullmatch(text) and not is_citation(sentence)):
        return False
    fitting = filter(None, (form.fullmatch(text) for form in _FORMS))
    return any(only_names(each.groupdict().get("things") or "") for each in fitting) or is_harmless_remark(sentence)


def is_heading(words: str, *, has_stop: bool = False) -> bool:
    """Whether words only name something, as a title does. Before a full stop, an unknown word may be a verb."""
    if len(words) > MAX_INSTRUCTION:
        return False
    text = _NAMES.sub("name", _DAY.sub(" ", _ADDRESS.sub(" ", plain(words.replace("_", " "))))).strip(" :,")
    text = " ".join(re.sub(r"\b(version|revision|rev|edition|page|number|no)\b\.?:? ?(?=[0-9])", "v", text).split())
    if _NOT_IN_FORCE.search(text) or _SAYS_MORE.search(text) or not only_names(text):
        return False
    small = [word for word in words_of(words) if word.isalpha() and word.islower() and word in text]
    if has_stop and not all(is_among(word, "records", "places", "plain") for word in small):
        return False
    return not opens_with_order(re.sub(r"^(?:contact|for) |\b(?:the|all) ", "", text))


def key_entry(sentence: str) -> tuple[str, str, str] | None:
    """The code, the sign after it if there is one, and the meaning, as in "CE = Calendar year end"."""
    found = _KEY_ENTRY.fullmatch(sentence)
    return (found[1], found[2] or "", found[3]) if found else None


def is_read_as(code: str, meaning: str) -> bool:
    """Whether a key gives a code the meaning that it is read with anyway."""
    if action_of(code) == "keep" or isinstance(read_instruction(code), Permanent):
        return action_of(meaning) in ("keep", "transfer") or isinstance(read_instruction(meaning), Permanent)
    if action_of(code) == "destroy":
        return action_of(meaning) == "destroy"
    rule = read_instruction(f"{code}+1")
    if not isinstance(rule, Plus):
        return False
    start = re.sub(r"^(?:after|until|(?:as|so) long as) ", "", plain(meaning))
    if isinstance(rule.start, Event):  # whichever it is, it must be on file
        return not speaks_of_keeping(start.removeprefix("life of ")) and not re.search(r"\b(?:and|plus|then)\b", start)
    return read_instruction(f"1 year after {start}") == rule
