"""Tells whether a sentence gives the particular that is asked for: a person for "who", a day for "when was".

"The lift was inspected" has every word of "Who inspected the lift?", and does not say who.
"""

import re
from collections.abc import Iterable
from functools import cache

from holdgraph.search.focus import counted_word, kind_word
from holdgraph.search.question import Subquestion, Term
from holdgraph.search.wording import lexicon, plain, word_list

_QUANTITY = r"\b(?!(?:19|20)\d\d\b)\d+\b"
_SUM = re.compile(r"[$£€] ?[\d,.]+")
_HELPING = "must|may|shall|should|will|can|has|have|had|then|also"
_WHO = re.compile(r"(?:\w+ )?(?:who|whom|whose)\b")
_NAME = re.compile(r"(?<=[a-z,:] )[A-Z]\w+|\b[A-Z]\w+(?= [A-Z])")
_ROLE_ENDING = re.compile(r"\w{3}(?:ist|ian|ator|keeper|holder|maker|smith|man|woman|person)q?s?$")


@cache
def _patterns() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    return [
        (re.compile(each["asked"], re.VERBOSE), re.compile(each["given"], re.VERBOSE | re.IGNORECASE))
        for each in lexicon()["particulars"]
    ]


@cache
def _people() -> frozenset[str]:
    return frozenset(plain(word + plural) for word in word_list("people") for plural in ("", "s"))


def _lacks_person(sentence: str, part: Subquestion) -> bool:
    """For "who" and "which firm". Whoever the question itself mentions is no answer to it."""
    asked = plain(part.text)
    if not _WHO.match(asked) and kind_word(part.text) not in _people():
        return False
    words = set(plain(sentence).split()).difference(asked.split())
    if _new_name(sentence, asked) or words & _people() or any(map(_ROLE_ENDING.search, words)):
        return False
    return words.difference(word_list("stop")).isdisjoint(_doers(plain(sentence), part))


def _doers(sentence: str, part: Subquestion) -> list[str]:
    """No list has every post, so "the *verger* oils" and "oiled by the *verger*" are told by their form."""
    verb = rf"(?:{_roots(part.terms[:1])})"
    active = rf"(\w+) (?:(?:{_HELPING}) )*{verb}(?!\w*(?:ion|ing|ment|al|y)s?\b)"
    return re.findall(active, sentence) + re.findall(r"\bby (?:(?:the|an?|our|its|their) )?([^\W\d]+)", sentence)


def _roots(terms: Iterable[Term]) -> str:
    return "|".join(phrase[: max(3, len(phrase) - 2)] for term in terms for phrase in term.phrases)


def lacks_particular(sentence: str, part: Subquestion) -> bool:
    asked, kind = plain(part.text), kind_word(part.text)
    if kind and re.search(rf"\ban? {kind}\b", plain(sentence)) and not _new_name(sentence, asked):
        return True  # "a plumber came" does not say which
    lacking = (wanted.search(asked) and not given.search(sentence) for wanted, given in _patterns())
    return any(lacking) or _lacks_person(sentence, part) or _is_uncounted(sentence, part)


def _new_name(sentence: str, asked: str) -> bool:
    known = word_list("calendar").union(word_list("stop"), asked.split())
    return any(plain(name) not in known for name in _NAME.findall(sentence))


def _is_uncounted(sentence: str, part: Subquestion) -> bool:
    """The question "how many wells" is answered by "14 wells" or "wells: 14", not by just any number."""
    counted = counted_word(part.text) if "number" in part.asks else None
    terms = [term for term in part.terms if counted in term.phrase.split() and not term.light]
    if not terms:
        return False
    nouns = [term for term in part.terms if term.run == terms[0].run and not term.name and not term.light]
    roots = _roots(nouns[:2] or terms)
    beside = rf"{_QUANTITY} (?:(?:\w+ ){{0,2}}(?:{roots})|of (?:them|these|those))"
    beside += rf"|\b(?:{roots})\w* (?:\w+ )?{_QUANTITY}"
    return not re.search(beside, plain(_SUM.sub("", sentence)))
