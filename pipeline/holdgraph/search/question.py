"""Reads a question into parts, and each part into the terms that an answer should have."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from holdgraph.search.index import Index, Subject
from holdgraph.search.synonyms import Synonyms
from holdgraph.search.wording import WORD, identifiers, joined, lexicon, plain, word_list

_LONGEST_PHRASE = 6
_MOST_TERMS = 24
_MOST_PARTS = 6
_OPENERS = (
    "what|which|who|whom|when|where|why|how|is|are|was|were|does|do|did|has|have|can|may|must|should|will|if|whether"
)
_PART_BREAK = re.compile(
    rf"[?;]\s*|,?\s+(?:and|but)\s+(?=(?:(?:if so|for|by|to|from|since|until|on|in),?\s+)?(?:{_OPENERS})\b)", re.I
)
_OWN_TOPIC = 3  # terms
_POINTS_BACK = re.compile(r"\b(?:its?|they|them|their|this|that|these|those|there)\b", re.I)
_BEFORE_A_CHANGE = re.compile(
    r"\b(?:before|until|prior to) (?:\w+ ){1,4}?(?:chang|amend|revis|updat|rewrit)(?:e|ed|es|ment|ion|ten)\b", re.I
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|s)$")
_AFTER_NAMES = ("hold", "notice", "policy", "schedule", "email", "contract", "contracts")
_SENTENCE_START = re.compile(r"(?:^|[.!:])[\W_]*$")


@dataclass(frozen=True)
class Term:
    phrase: str  # in plain form
    written: str
    light: bool = False  # it helps to rank, and an answer need not have it
    name: bool = False  # an answer must have it
    same: tuple[str, ...] = ()  # aliases
    synonyms: tuple[str, ...] = ()
    related: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # of a longer phrase, which a passage may have apart
    near: tuple[str, ...] = ()  # words that may stand for it
    run: int = 0  # terms with nothing between them share one

    @property
    def phrases(self) -> tuple[str, ...]:
        return self.phrase, *self.same, *self.synonyms, *self.related, *self.near

    @property
    def of_status(self) -> bool:
        """Asked of a named record or hold, it is answered by a status."""
        return self.phrase in word_list("status") or "active" in self.synonyms or "release" in self.synonyms

    @property
    def is_id_noun(self) -> bool:
        return self.phrase in word_list("id_nouns") and not self.name


@dataclass(frozen=True)
class Subquestion:
    text: str
    terms: Sequence[Term]
    asks: Sequence[str] = ()  # the marks that an answer must carry
    negated: bool = False
    about_the_past: bool = False
    sides: Sequence["Subquestion"] = ()  # "A and B" as a question about A and one about B


@dataclass
class ParsedQuestion:
    text: str
    parts: list[Subquestion] = field(default_factory=list)
    subjects: dict[str, list[Subject]] = field(default_factory=dict)  # the records, holds and items that it names
    aliases: dict[str, list[Synonyms]] = field(default_factory=dict)


@cache
def _asks() -> dict[str, re.Pattern[str]]:
    return {mark: re.compile(pattern, re.VERBOSE | re.I) for mark, pattern in lexicon()["asks"].items()}


def _is_light(word: str, *, inflected: bool = False) -> bool:
    stem = _ENDING.sub("", word) if inflected else word
    forms = {word, stem, stem + "e"} if stem != word else {word}
    return any(not forms.isdisjoint(word_list(name)) for name in ("light", "past", "negation"))


def read_question(text: str, index: Index) -> ParsedQuestion:
    question = ParsedQuestion(text)
    pieces = [piece.strip() for piece in _PART_BREAK.split(text) if WORD.search(piece)]
    pieces[_MOST_PARTS - 1 :] = filter(None, [" ".join(pieces[_MOST_PARTS - 1 :])])
    for piece in pieces:
        # "Before the policy changed" says which version is meant, and the old version cannot mention the change.
        terms, joins = _Reader(_BEFORE_A_CHANGE.sub("previously", piece), index, question).terms()
        if question.parts:
            terms = _with_topic(piece, terms, question.parts[-1].terms)
        if terms:
            question.parts.append(_part(piece, terms, joins))
    return question


def _with_topic(text: str, terms: list[Term], before: Sequence[Term]) -> list[Term]:
    """In "..., and who approved it?" the topic is the last part's. "..., and does it still stand?" is no new search."""
    if all(term.light or term.of_status for term in terms):
        return []
    stands_alone = sum(not term.light for term in terms) >= _OWN_TOPIC and not _POINTS_BACK.search(text)
    if stands_alone or any(term.name for term in terms):
        return terms
    own = {term.phrase for term in terms}
    return terms + [replace(term, light=not term.name, run=-1) for term in before if term.phrase not in own]


def _part(text: str, terms: list[Term], joins: list[int]) -> Subquestion:
    words = set(plain(text).split())
    asks = [mark for mark, pattern in _asks().items() if pattern.search(text)]
    if "size" in asks and all(term.light or term.name for term in terms):
        # In "How deep is Mill Pond?" nothing else says what is asked.
        terms = [replace(term, light=_is_light(term.phrase)) for term in terms]
    if "money" in asks and any(term.name for term in terms):
        # A sum beside the name says what it charged, in whatever words.
        terms = [replace(term, light=True) if term.phrase in word_list("charging") else term for term in terms]
    past = bool(words & word_list("past") or _BEFORE_A_CHANGE.search(text))
    part = Subquestion(text, terms, asks, bool(words & word_list("negation")), past)
    for position in joins[:1]:
        runs = terms[position - 1].run, terms[position].run
        sides = [[term for term in terms if term.run != run or term.light] for run in reversed(runs)]
        if all(len(side) < len(terms) for side in sides):
            return replace(part, sides=[replace(part, terms=side) for side in sides])
    return part


def _with_near_words(term: Term, found: Sequence[Synonyms]) -> Term:
    near = (other for each in found if each.relation == "near" for other in each.others if other not in term.phrases)
    return replace(term, near=tuple(dict.fromkeys(near)))


class _Reader:
    def __init__(self, text: str, index: Index, question: ParsedQuestion) -> None:
        self._index, self._question, self._text = index, question, joined(text)
        self._found = [found for found in WORD.finditer(self._text) if plain(found[0])]
        self._words = [plain(found[0]) for found in self._found]
        # People type ids in any case.
        self._ids = {plain(name) for name in identifiers(self._text.upper())}
        self._asks_period = bool(_asks()["period"].search(text))
        self._capitals_tell = any(found[0].islower() for found in self._found)

    def terms(self) -> tuple[list[Term], list[int]]:
        """The terms, and the positions of those that follow an "and" or an "or"."""
        terms: dict[str, Term] = {}
        joins, run, at = [], 0, 0
        while at < len(self._words) and len(terms) < _MOST_TERMS:
            term, length = next(self._terms_at(at), (None, 1))
            if term:
                terms.setdefault(term.phrase, replace(term, run=run))
            else:
                run += 1
                joins += [len(terms)] if self._words[at] in ("and", "or", "versus") else []
            at += length
        found = list(terms.values())
        kinds = {subject.kind for subjects in self._question.subjects.values() for subject in subjects}
        if kinds - {"item"}:
            found = [replace(term, light=True) if term.of_status or term.is_id_noun else term for term in found]
        return found, [position for position in joins if 0 < position < len(found)]

    def _terms_at(self, at: int) -> Iterator[tuple[Term, int]]:
        """The longest first."""
        for length in range(min(_LONGEST_PHRASE, len(self._words) - at), 0, -1):
            words = self._words[at : at + length]
            phrase, written = " ".join(words), self._text[self._found[at].start() : self._found[at + length - 1].end()]
            if phrase in self._ids or self._may_be_id(at, written, length):
                subjects = self._index.subjects(phrase)
                if subjects:
                    self._question.subjects[phrase] = subjects
                if subjects or phrase in self._ids:
                    yield Term(phrase, written, name=True), length
            if length > 1 or phrase not in word_list("stop"):
                found = self._index.synonyms(phrase)
                known = [each for each in found if each.relation != "near"]
                if found or length == 1:
                    term = self._term(at, length, written, known)
                    term = term if term.light or term.name else _with_near_words(term, found)
                    yield self._whole_name(at) if term.name and not known else (term, length)

    def _whole_name(self, at: int) -> tuple[Term, int]:
        """Mill Lane is not Mill Road."""
        end = at + 1
        while end < len(self._words) and self._continues_name(end):
            end += 1
        words, written = self._words[at:end], self._text[self._found[at].start() : self._found[end - 1].end()]
        return Term(" ".join(words), written, name=True, words=tuple(words) if end > at + 1 else ()), end - at

    def _continues_name(self, at: int) -> bool:
        word, before = self._found[at], self._text[self._found[at - 1].end() : self._found[at].start()]
        ordinary = self._words[at] in word_list("stop") or _is_light(self._words[at]) or self._words[at] in _AFTER_NAMES
        begins_id = any(
            " ".join(self._words[at : at + length]) in self._ids for length in range(2, _LONGEST_PHRASE + 1)
        )
        return before == " " and word[0].istitle() and not ordinary and not begins_id

    def _may_be_id(self, at: int, written: str, length: int) -> bool:
        """A record may be called 12 or Minutes, and a question may have either by chance."""
        if at and self._words[at - 1] in word_list("id_nouns") and (not written.islower() or length > 1):
            return True
        if written.isdigit():
            return len(written) > 4
        return length > 1 and (any(map(str.isdigit, written)) or " " not in written)

    def _term(self, at: int, length: int, written: str, known: list[Synonyms]) -> Term:
        phrase = " ".join(self._words[at : at + length])
        words = tuple(word for word in phrase.split() if word not in word_list("stop") and not _is_light(word))
        if length > 1 and len(words) == 1 and any(each.relation == "category" for each in known):
            known = known + self._index.synonyms(words[0])  # "medical records" are medical

        def others(*relations: str) -> tuple[str, ...]:
            found = (plain(other) for each in known if each.relation in relations for other in each.others)
            return tuple(dict.fromkeys(other for other in found if other and other != phrase))

        if aliases := [each for each in known if each.relation == "alias"]:
            self._question.aliases[written] = aliases
        speaks = not word_list("speech").isdisjoint(self._words[at + length : -1][:1])
        light = _is_light(phrase, inflected=not known) or self._words[at - 1 : at] == ["how"]
        opens = _SENTENCE_START.search(self._text, 0, self._found[at].start())
        capitalised = self._capitals_tell and written[0].isupper() and not opens
        capitalised = capitalised and phrase not in word_list("id_nouns")
        name = bool(aliases) or (capitalised and not light and not known)
        light = light or (speaks and not name and not word_list("auxiliaries").isdisjoint(self._words[:at]))
        apart = words if " " in phrase and any(each.relation != "synonym" for each in known) else ()
        # A hold reaches a whole category, but a retention period belongs to one kind of record in it.
        alike, near = (
            (["synonym"], ["category", "related"]) if self._asks_period else (["synonym", "category"], ["related"])
        )
        return Term(phrase, written, light, name, others("alias"), others(*alike), others(*near), apart)
