"""One question for each item whose records are due for review. `holdgraph review` takes the answer."""

from typing import NamedTuple

from holdgraph.model.claims import identity
from holdgraph.model.remedies import Remedy, compose
from holdgraph.model.shell import shell_quoted
from holdgraph.model.verdicts import ClaimRef
from holdgraph.questions.queue_types import Choice, Question
from holdgraph.questions.simulator import Simulator

HOW_TO_ANSWER = "`holdgraph review record` takes the outcome of a review"
_OUTCOMES = {
    "destroy": ("--destroy", "they are not wanted, and every other rule still applies"),
    "keep-until": ("--keep-until YYYY-MM-DD", "they are kept, and the review comes back on that day"),
    "transfer": ("--transfer", "they go to an archive, and are never destroyed"),
}


class DueReview(NamedTuple):
    cited: str  # as `--item` takes it; "" where only an earlier review asks for this one
    name: str
    claim: ClaimRef
    keys: dict[str, None]


def due_reviews(simulator: Simulator) -> list[DueReview]:
    found: dict[str, DueReview] = {}
    for key in (key for key, summary in simulator.own.items() if summary.review_due):
        series = simulator.series(key)
        row = series.rows[0].ref
        for term in series.review_terms:
            if all(map(simulator.clearance.claim, term.claims)):
                cited, of_item = term.cited(simulator.contents.claim), term.basis == "item"
                due = DueReview(
                    cited, f"item {cited}" if of_item else f'"{cited}"', term.claims[0] if of_item else row, {}
                )
                found.setdefault(identity(cited), due).keys[key] = None
        if not series.review_terms:
            found.setdefault("", DueReview("", "an earlier review", row, {})).keys[key] = None
    return list(found.values())


def describe(simulator: Simulator, cited: str, keys: dict[str, None], shown: Question) -> Question:
    terms = simulator.series(next(iter(keys))).review_terms
    own = (term for term in terms if identity(term.cited(simulator.contents.claim)) == identity(cited))
    shown.words = next((term.expiry.action_words for term in own), "")
    chosen = f"--item {shell_quoted(cited)}" if cited else "RECORD..."
    shown.why = compose(
        "Their time is up, and they need a review, or an archive's answer. ", Remedy("list-reviews"), "."
    )
    shown.choices = [
        Choice(answer, f"holdgraph review record {chosen} {flag}", meaning)
        for answer, (flag, meaning) in _OUTCOMES.items()
    ]
    return shown
