"""Puts to a person whatever a schedule item says that is neither read nor known to be harmless."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from holdgraph.ingest.readers.registers.item_columns import DESCRIBES, column_words, is_rule, leaves_rule
from holdgraph.ingest.readers.registers.item_sentences import holds_remarks
from holdgraph.ingest.readers.screening.column_values import value_kind
from holdgraph.ingest.readers.screening.unread_columns import Unread
from holdgraph.language.retention import unread_words
from holdgraph.language.retention.descriptions import undescriptive, unread_in_name
from holdgraph.language.retention.harmless_remarks import is_citation
from holdgraph.language.retention.item_cases import stated_rules
from holdgraph.language.retention.note_words import speaks_of_keeping
from holdgraph.language.retention.remarks import unaccounted
from holdgraph.language.retention.rules import Rule
from holdgraph.model.claims import Claim, Doubt, DoubtKind, identity
from holdgraph.model.digest import digest
from holdgraph.model.retention import NOTE_TOPIC
from holdgraph.model.text import shortened
from holdgraph.runtime.patterns import regex

_LONGEST_SHARED = 2000  # characters
_HOLDS_NAMES = regex(
    r"\b(title|name|owner|contact|category|function|activity|classification|class|group|type|office|department|unit"
    r"|division|agency|custodian|location|series|url|by|reviewer)\b"
)
SAYS_WHAT = regex(r"\b(description|scope|contents?|examples?|summary|purpose|definition|subjects?|keywords)\b")
_CITES = regex(r"\b(citations?|authority|legal basis|legislation|statutes?|law|references?|justification|rationale)$")


def note_doubts(claim: Claim, columns: Sequence[Unread], values: dict[str, str], pinned: Sequence[str]) -> list[Doubt]:
    """One doubt for the whole item. Items with the same words share its topic, and so one question.

    `values` are the item's cells as its rule is read from them, and `pinned` the comments that are pinned to them.
    """
    if not any(_unread(claim, columns, pinned, None)):
        return []  # most items, whose rule then need not be read here
    rules = stated_rules(values)
    if not (rules or unread_words(values)):
        return []  # permanent, whatever else is said
    judged_by: Sequence[Rule | None] = rules or (None,)
    found = [each for rule in judged_by for each in _unread(claim, columns, pinned, rule)]
    if not found:
        return []
    note = ". ".join(dict.fromkeys(" ".join(sentence.split()).rstrip(".") for _, sentence in found))
    field = next((name for name, _ in found if name != "comments"), "comments")
    return [_doubt(claim, values, note, field, f"Its schedule item {claim.id} says", is_dated=bool(rules))]


def shared_notes(claim: Claim, values: dict[str, str], notes: Sequence[str]) -> list[Doubt]:
    """One doubt for each footnote, mark, heading or general note that bears on the item."""
    if not notes or not ((rules := stated_rules(values)) or unread_words(values)):
        return []
    opening = f"Of its item {claim.id}, the schedule also says"
    return [_doubt(claim, values, _bounded(note), "", opening, is_dated=bool(rules)) for note in notes]


@lru_cache(maxsize=256)
def _bounded(note: str) -> str:
    """Every item carries a copy. An answer must still lapse when the words that are left out change."""
    if len(note) <= _LONGEST_SHARED:
        return note
    return f"{shortened(note, _LONGEST_SHARED)} (read the rest in the file; its hash is {digest(note)[:12]})"


def _doubt(claim: Claim, values: dict[str, str], note: str, field: str, opening: str, *, is_dated: bool) -> Doubt:
    stated = "; ".join(" ".join(cell.split()) for name, cell in values.items() if cell and _states(name))
    why = f'{opening} "{shortened(note, 300)}", which is not understood and may keep it longer.'
    # An item that gives no date is asked about already, so there the note is one more fault and no second question.
    kind: DoubtKind = "unread" if is_dated else "invalid"
    return Doubt(kind, field, why, f'{NOTE_TOPIC} "{shortened(note, 80)}"', f'{claim.id} ({stated}): "{note}"')


def _unread(
    claim: Claim, columns: Sequence[Unread], pinned: Sequence[str], rule: Rule | None
) -> Iterator[tuple[str, str]]:
    """Each sentence with its column. A cell that has raised a doubt is before a person already."""
    asked, quoted = {doubt.field for doubt in claim.doubts}, {doubt.words for doubt in claim.doubts}
    comments = "; ".join(cell for cell in claim.all("comments") if identity(cell) not in quoted)
    yield from (("comments", each) for each in unaccounted(comments, rule))
    for text in (each for each in pinned if identity(each) not in quoted):
        yield from (("", each) for each in unaccounted(text, rule, are_read=False))
    titles = [("title", "title", title) for title in claim.all("title")]
    others = [(name, column_words(name, words), claim.values[at]) for at, name, words in columns]
    stated = identity(" ".join(cell for name, cell in zip(claim.names, claim.values, strict=True) if is_rule(name)))
    for name, words, cell in (*titles, *others):
        if name not in asked and _is_wordy(cell) and identity(cell).rstrip(".") not in stated:
            for sentence in _in_cell(words, cell, rule):
                if not _is_among(sentence, claim.all("comments")) and unaccounted(sentence, rule, are_read=False):
                    yield name, sentence


def _is_wordy(cell: str) -> bool:
    """What a bare flag, code, date or number means is asked of its column."""
    kind = value_kind(cell)
    return kind in ("words", "period") or (kind == "flag" and " " in cell) or speaks_of_keeping(cell.casefold())


def _states(name: str) -> bool:
    return is_rule(name) and name != "trigger_header"


def _in_cell(header: str, cell: str, rule: Rule | None) -> list[str]:
    """Under a header that is not known, words are a remark."""
    if holds_remarks(header):
        return unaccounted(cell, rule, are_read=False)
    if _CITES.search(header):
        return [] if is_citation(cell, is_headed=True) else unaccounted(cell, rule, are_read=False)
    if SAYS_WHAT.search(header):
        return undescriptive(cell)
    if _HOLDS_NAMES.search(header) or DESCRIBES.search(header) or leaves_rule(header):
        return unread_in_name(cell)
    return unaccounted(cell, rule, are_read=False)


def _is_among(sentence: str, comments: Sequence[str]) -> bool:
    """A sentence that was taken for a comment has been judged as one."""
    return any(identity(sentence).rstrip(".") in identity(comment) for comment in comments)
