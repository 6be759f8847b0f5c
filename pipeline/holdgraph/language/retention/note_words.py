"""Tells a phrase that only names or describes records from one that may say what is done with them."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from holdgraph.language.retention.periods import AMOUNT
from holdgraph.runtime.patterns import regex

_WORD = regex(r"[^\W_]+(?:['.-][^\W_]+)*")
# Phrases whose words would otherwise look like an order, a condition or a length of time.
_IDIOMS = regex(
    r"\b(?:record|book|time|house)[ -]?keeping|,? ?\b(?:but )?(?:(?:is|are) )?not (?:necessarily )?limited to\b"
    r"|\bpermanent (?=staff|employ|post|position|resid|appoint|exclu)|\blife (?=insurance|assurance|cycle cost)"
    r"|\bday[ -]to[ -]day|\b(?:fiscal|calendar|financial|tax) year(?= \w)(?! (?:plus|end|after|of))|\byear[ -]end\b"
    r"|\b(?:if|where|when|as) (?:applicable|any|appropriate|available)\b|\bfirst aid|\b(?:date|place) of birth"
    r"|\b(?:\w+)[ -](?:year|month|day)(?= (?:plan|program|report|notice|budget|forecast|capital|strateg))"
    r"|\b(?:tax|vat|annual) returns?|\bwhether or not\b|\b(?:in|during|once|twice) an? (?:\w+ )?(?:year|month"
    r"|week|day)\b"
    r"|(?:(?<=and )|(?<=that )|(?<=that are ))no longer\b|\bretaining (?=wall)"
)
_TIME = regex(
    rf"(?<![\w.-]){AMOUNT}(?<![0-9][mwdh])|\b[a-z]+ ?\+ ?[0-9]|\b(?:life|duration|term) of\b|\bfor (?:life|good"
    r"|all time)\b"
    r"|\b(?:as|so) long as\b|\bon hold\b|\b(?:legal|litigation|audit) hold\b|\b(?:long[ -]term|lasting|continuing"
    r"|historic\w*|research) (?:value|interest|significance|importance|retention|preservation)"
    r"|\b(?:retention|disposal|destruction|disposition) (?:period|date|suspended|stopped|blocked|barred|prohibited"
    r"|deferred|extended|only|after|on|subject|per|by|requires?|needs?)\b|\b(?:before|prior to|from|for|no) "
    r"(?:dispos|destr|delet)\w+(?! of)\b|\brecord office\b|\b(?:state|national) library\b|\bage (?:of )?[0-9]"
)


@cache
def word_list(name: str) -> frozenset[str]:
    return frozenset(_lists()[name].split())


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads(files(__package__).joinpath("note_words.toml").read_text(encoding="utf-8"))


def without_idioms(text: str) -> str:
    return _IDIOMS.sub(" ", text)


def words_of(text: str) -> list[str]:
    return [word.removesuffix("'s") for word in _WORD.findall(text)]


def is_among(word: str, *lists: str) -> bool:
    forms = word, word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word)
    return any(not word_list(name).isdisjoint(forms) for name in lists)


def has_any(text: str, *lists: str) -> bool:
    """Half of a compound is no verb, as in "follow-up"."""
    words = words_of(text)
    halves = [half for word in words for half in re.split("[-.]", word)]
    return any(not word_list(name).isdisjoint(words if name == "verbs" else [*words, *halves]) for name in lists)


def speaks_of_keeping(text: str) -> bool:
    """Whether there is a length of time, or a word for keeping, destroying or handing to an archive."""
    return has_any(text, "orders") or _TIME.search(text) is not None


def opens_with_order(text: str) -> bool:
    """As "Send ..." and "If ..." do. Any word before "the" or "all" is taken for a verb."""
    first, second, *_ = *words_of(text), "", ""
    return first in word_list("openers") or (second in ("the", "all", "any", "these", "every") and first != "of")


def only_names(phrase: str) -> bool:
    """Whether a part of a remark is a list of things, with no verb, time or condition in it."""
    phrase = without_idioms(phrase)
    if speaks_of_keeping(phrase) or has_any(phrase, "wary", "verbs"):
        return False
    acted_on = re.findall(r"\b(\w+ed) (?:by|to|for|with|at|in|under|as|from)\b", phrase)
    asides = re.split(r" - |[(:]", phrase)[1:]
    ordered = any(map(opens_with_order, asides)) or any(
        opens_with_order(part) and words_of(part)[0] not in ("and", "or", "as") for part in phrase.split(",")[1:]
    )
    counted = re.search(r"(?:[(:]|- ) ?[0-9]{1,3}(?:\)|$)", re.sub(r"(?<=\w)\(\w+\)|(?<=\))\(\w+\)", "", phrase))
    return word_list("participles").issuperset(acted_on) and not (ordered or counted)
