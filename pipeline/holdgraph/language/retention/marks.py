"""Footnote marks in a schedule: on an item's words, and at the head of the note that explains one.

A mark is known by its symbol, or by its number or letter alone, so that "see note 3", "(3)" and "³" are the same.
"""

import re
from collections.abc import Iterator

from holdgraph.runtime.patterns import regex

_UNNUMBERED = "see note"

_SYMBOL = r"\*+|†+|‡+|[±Ω∞★☆◆◊♦▲■●]"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LOWERED = str.maketrans(_RAISED, "0123456789")
_LABEL = r"(?:[0-9]{1,2}|[a-z])"
_NOTE = r"(?:foot|end)?notes?"
_MARK = regex(
    rf"(?P<symbol>{_SYMBOL})|(?<!\bm)(?<!\bft)(?P<raised>[{_RAISED}]+)|\[(?P<bracketed>{_LABEL})\]"
    rf"|(?:[(\[]? ?\bsee (?:also )?|[(\[]|^){_NOTE} (?:no\.? ?|#)?\(?"
    rf"(?P<named>{_LABEL}(?:(?:, ?| and | & ){_LABEL})*)\b(?!:)(?: above| below)?[)\]]*",
    re.IGNORECASE,
)
_LAST_NUMBER = regex(r"(?:(?<=[^\W\d]{4})|(?<=[^\W\d][ .])|(?<=\. ))\(([0-9]{1,2}(?:, ?[0-9]{1,2})*)\)\.?$")
_LAST_SIGN = regex(r"(?<=\w) ?([#^])$|(?<=\w) \(([a-zA-Z])\)$")
_POINTER = regex(rf"\bsee (?:the )?(?:general )?{_NOTE}(?: above| below)?(?=[).;]|$)", re.IGNORECASE)
_BOLD = regex(r"(?<!\S)\*\*(\w[^*]*(?<!\s))\*\*(?!\*)")  # as Markdown writes it
_BULLET = regex(r"(?:^|(?<=\s))[*◆♦▲■●](?=\s+\w)|^[*◆♦▲■●](?=\w)", re.MULTILINE)
_NEXT_NOTE = regex(rf" (?=(?:{_SYMBOL}|[(\[][0-9]{{1,2}}[)\]]) ?[A-Z])")
_HEAD = regex(
    rf"(?:(?:notes?|key|legend) ?: ?)?(?:\(?(?P<symbol>{_SYMBOL}|[#^+¶§~](?= \D))\)?|(?P<raised>[{_RAISED}]+)"
    rf"|{_NOTE} \(?(?P<named>[0-9]{{1,2}}|[a-z](?=[.:)]))\b\)?|[(\[](?P<bracketed>{_LABEL})[)\]]"
    r"|(?P<bare>[0-9]{1,2}(?=[.)]? (?!(?:year|month|week|day|yr)s?\b))|[a-z](?=[.)] )))[\s.:)=–—-]*",
    re.IGNORECASE,
)


def marks_in(cell: str, *, is_prose: bool = False) -> list[str]:
    """Those that can be nothing else. In prose, a number in brackets and a repeated star are parts of a list."""
    cell = _BOLD.sub(r"\1", cell)
    if len(_BULLET.findall(cell)) > 1:
        cell = _BULLET.sub("", cell)
    found = [mark for each in _MARK.finditer(cell) for mark in _named(each)]
    if (last := _LAST_NUMBER.search(cell)) and not (is_prose and re.search(r"\([0-9]+\).*\([0-9]", cell, re.DOTALL)):
        found += re.findall("[0-9]+", last[1])
    if not is_prose and (last := _LAST_SIGN.search(cell)):
        found.append((last[1] or last[2]).lower())
    return list(dict.fromkeys([*found, *[_UNNUMBERED] * bool(_POINTER.search(cell))]))


def bare_marks(cell: str) -> list[str]:
    """For a column of notes, where "2, 5" can only point to footnotes."""
    return re.findall("[0-9]+", cell) if re.fullmatch(r"[0-9]{1,2}(?:[,;] ?[0-9]{1,2})*", cell) else []


def without_marks(cell: str) -> str:
    if not marks_in(cell):
        return cell
    bare = _LAST_SIGN.sub("", _LAST_NUMBER.sub("", _MARK.sub(" ", cell).strip()))
    return re.sub(r" (?=[.,;] |[.,;]$)", "", " ".join(bare.split()))


def may_carry(cell: str, mark: str) -> bool:
    """Wider than `marks_in`, since a raised figure comes out of a workbook or a Word file as a plain one."""
    if mark in marks_in(cell):
        return True
    if not mark.isalnum():
        return not re.fullmatch(_SYMBOL, mark) and mark in cell
    if mark.isdigit():
        return re.search(rf"(?<![0-9]){mark}(?![0-9])", cell) is not None
    return re.search(rf"\b{mark}[)\]]|{mark}\W*$", cell, re.IGNORECASE) is not None


def footnotes(text: str) -> Iterator[tuple[str, str]]:
    """Each note of a cell or paragraph, as its mark and its words. The mark is "" where there is none."""
    notes: list[str] = []
    text = _BOLD.sub(r"\1", text)
    text = _NEXT_NOTE.sub("\n", text) if _HEAD.match(text) else text
    for line in filter(None, map(str.strip, text.splitlines())):
        if notes and not _HEAD.match(line):
            notes[-1] += f" {line}"
        else:
            notes.append(line)
    for note in notes:
        head = _HEAD.match(note)
        yield (_named(head)[0], note[head.end() :]) if head else ("", note)


def mark_before(text: str) -> str:
    """The mark with which a footnote would begin, or ""."""
    return _named(head)[0] if (head := _HEAD.match(_BOLD.sub(r"\1", text))) else ""


def _named(found: re.Match[str]) -> list[str]:
    written = next(filter(None, found.groupdict().values()))
    return (
        [written] if found["symbol"] else re.findall(rf"\b{_LABEL}\b", written.translate(_LOWERED).lower()) or [written]
    )
