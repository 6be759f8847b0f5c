"""The names besides its code by which a record may cite a schedule's item."""

import re
from collections.abc import Iterator

from holdgraph.language.retention.marks import marks_in, without_marks
from holdgraph.model.claims import EXTRA, Claim, identity, likeness

_AUTHORITY = re.compile(r"(disposition|disposal)authority(number|no)?|(authority|authori[sz]ation)(number|no)|dan")
_OWN_NUMBER = re.compile(r"rsin|seriesid|schedule(id|number|no)")
_SUB_ITEM = re.compile(r"(.+?) ?\(([a-z]|[0-9]{1,2})\)|(.*[0-9])[ .-]?([a-z])")
_ITEM = re.compile(r"\bitem(?: no\b| number\b)?")


def published_names(claim: Claim) -> list[str]:
    """Its title and authority numbers. Items that share one are all cited by it."""
    authorities = [name for cell in _cells(claim, _AUTHORITY) for name in re.split("[;\n]", cell)]
    unmarked = [without_marks(name) for name in (claim.id, *claim.all("title")) if marks_in(name)]
    return [*claim.all("title"), *unmarked, *(name for name in authorities if re.search("[0-9]", name))]


def own_numbers(claim: Claim) -> list[str]:
    """Numbers that are an item's in one publisher's schedule and a whole schedule's in another's."""
    return [cell for cell in _cells(claim, _OWN_NUMBER) if not (cell.isdigit() and len(cell) < 4)]


def sub_item_of(code: str) -> tuple[str, str] | None:
    """The code and the label in "R-7(a)", "R-7 (a)", "R-7a" or "R-7.a"."""
    found = _SUB_ITEM.fullmatch(identity(code))
    return (found[1] or found[3], found[2] or found[4]) if found else None


def spelt_out(code: str) -> str:
    """The likeness of a citation whose punctuation cannot matter, such as "GRS 9.1, item 010"; otherwise ""."""
    text = identity(code)
    return likeness(_ITEM.sub(" ", text)) if _ITEM.search(text) or re.match(r"grs[ _-]?[0-9]", text) else ""


def _cells(claim: Claim, header: re.Pattern[str]) -> Iterator[str]:
    for name, value in zip(claim.names, claim.values, strict=True):
        leaf = name.casefold().rstrip(".").rpartition(".")[2]
        if value and name.startswith(EXTRA) and header.fullmatch(re.sub("[^a-z]", "", leaf)):
            yield value
