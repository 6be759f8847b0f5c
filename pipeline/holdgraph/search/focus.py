"""Tells from a question's form which of its words say what is wanted, as against which matter is meant."""

import re
from functools import lru_cache
from itertools import pairwise, takewhile

from holdgraph.search.wording import plain, word_list

_AUXILIARY = "(?:is|are|was|were|do|does|did|has|have|had|will|would)"
_MODAL = "(?:can|could|may|must|should)"
_COUNTED = re.compile(r"\bhow (?:many|much) ")
_COUNTED_BY_VERB = re.compile(r"how many (?:\w+ ){1,3}(?:did|does|do) ")  # how many wells did the firm *dig*
_WHICH = re.compile(r"^which ")
# What the focus follows, and how many words it may have.
_BEFORE_FOCUS = (
    (re.compile(r"^(?:what|who|how \w+) (?:(?:is|was|are|were) )?(?:the|a|an|our) "), 4),  # the *depth* of the well
    (re.compile(rf"^who (?:(?:{_AUXILIARY}|{_MODAL}|to) )*"), 1),  # who *dug* the well
    (_COUNTED, 1),
)
_ARTICLE = "(?:(?:the|a|an|any|our) )?"
_DISPOSE = (
    "(?:keep|retain|preserve|(?:hang|hold) on ?to|destroy|shred|delete|discard|erase|purge|throw (?:away|out)"
    "|get rid of|dispose of|(?:retention|destruction|disposal) of)"
)
_DISPOSED = (
    "(?:kept|retained|preserved|destroyed|shredded|deleted|discarded|erased|purged|thrown (?:away|out)|disposed of)"
)
_BEFORE_SUBJECT = (
    re.compile(rf"\b{_DISPOSE} {_ARTICLE}"),
    re.compile(rf"^(?:when )?(?:{_AUXILIARY}|{_MODAL}) {_ARTICLE}(?=(?:\w+ ){{1,4}}(?:be )?{_DISPOSED}\b)"),
    re.compile(rf"^how long (?:{_AUXILIARY}|{_MODAL}) {_ARTICLE}(?!.*\b{_DISPOSE} )"),
    re.compile(r"^(?=(?:\w+ ){1,4}retention(?: period)?$)"),
    re.compile(
        rf"\b(?:about|regarding|concerning|(?:policy|rules?|hold|period|schedule|retention) (?:on|for)) {_ARTICLE}"
    ),
)
_LISTING = re.compile(
    r"^(?:(?:which|what|how many|(?:list|show)(?: me)?(?: all| every)?(?: the| our)?) (?:\w+ )?"
    r"(?:holds|records|boxes|series|items)(?: (?:are|have|can|may|relate|for|of|on|that)\b|$))"
)
_WHETHER = re.compile(rf"{_AUXILIARY} (?!.*\b{_MODAL}\b)")


def _following(opening: re.Pattern[str], text: str, most: int) -> list[str]:
    found = opening.search(text)
    words = text[found.end() :].split()[:most] if found else []
    return list(takewhile(lambda word: word not in word_list("stop"), words))


def focus_words(question: str) -> frozenset[str]:
    """A question of fact that takes yes or no ends on its focus: "Was the well *capped*?"."""
    text = plain(question)
    words = [word for opening, most in _BEFORE_FOCUS for word in _following(opening, text, most)]
    if _WHETHER.match(text):
        every = text.split()
        words += [each for each, after in pairwise(every) if each.endswith("ed") and after in word_list("stop")]
        words += every[-1:]
    if _COUNTED_BY_VERB.match(text):
        words += text.split()[-1:]
    return frozenset(words)


@lru_cache(maxsize=16)  # it is asked for each candidate passage
def subject_words(question: str) -> frozenset[str]:
    """The kind of record that is asked about: "How long are *dog licences* kept?", "the rule on *keys*"."""
    text = plain(question)
    return frozenset(word for opening in _BEFORE_SUBJECT for word in _following(opening, text, 4))


def is_about_retention(question: str) -> bool:
    return bool(re.search(rf"\b(?:{_DISPOSE}|{_DISPOSED}|retention)\b", plain(question)))


def asks_when_to_destroy(question: str) -> bool:
    """As against when something was destroyed."""
    return is_about_retention(question) and bool(re.match(rf"when (?:{_MODAL}|do|does|is|are) ", plain(question)))


def wants_a_list(question: str) -> bool:
    """Ten passages must not be taken for all that answer "Which records are on hold?"."""
    return bool(_LISTING.match(plain(question)))


def kind_word(question: str) -> str | None:
    """In "Which *firm* dug the well?" it stands for the answer, which need not repeat it."""
    return next(iter(_following(_WHICH, plain(question), 1)), None)


def counted_word(question: str) -> str | None:
    return next(iter(_following(_COUNTED, plain(question), 1)), None)
