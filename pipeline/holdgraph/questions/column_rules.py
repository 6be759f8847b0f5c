"""The standing rules that a register's columns propose. They hold records once confirmed, and never clear one."""

from collections.abc import Sequence
from dataclasses import replace

from holdgraph.domain.holds.criteria import Criteria, is_wholly_open
from holdgraph.domain.last_stated import Stated
from holdgraph.language.terms.finder import TermFinder
from holdgraph.ledger.decisions import Ruling
from holdgraph.model.errors import InputError
from holdgraph.model.remedies import Remedy, compose, option
from holdgraph.model.scope import Reading
from holdgraph.model.verdicts import ClaimRef, HoldId
from holdgraph.questions.open_questions import OpenQuestion
from holdgraph.questions.rulings import How, rule
from holdgraph.questions.selecting import few
from holdgraph.questions.simulator import Answer, Simulator


def proposed_rules(simulator: Simulator, question: OpenQuestion) -> list[Answer]:
    """None once they are confirmed, or where prose says which records are held."""
    statement, holds, context = question.statement, simulator.holds, simulator.context
    if not statement or question.proposal or statement.settled_by or not is_wholly_open(statement.reading):
        return []
    criteria, scope = _stated(simulator, question.claim)
    if scope and not (criteria.keywords or criteria.custodians):
        return []
    own = [at for at in holds if any(each.wording == statement.wording for each in holds[at].statements)]
    own = [at for at in own if simulator.shows_hold(at) and not question.holds.keys().isdisjoint(holds.line(at))]
    proposed = [
        each.decision
        for selectors in criteria.rules()
        for each in rule(simulator, own, [], How(covers=True, standing=True, selectors=selectors)).answers
    ]
    made = {_substance(each) for each in context.decisions.of_kind(Ruling) if each.covers and each.standing}
    return [
        Answer(replace(each, from_columns=True))
        for each in proposed
        if each.type == "ruling" and _substance(each) not in made
    ]


def refuse_clearing_keywords(simulator: Simulator, hold: HoldId, keys: Sequence[str]) -> None:
    """Until someone has said what a hold covers, the rest still has the records that its keywords name."""
    holds = simulator.holds
    if any(each.covers and hold in holds.ruled_on(each) for each in simulator.context.decisions.of_kind(Ruling)):
        return
    claims = (each.claim for link in holds.chain(hold) for each in holds[link].statements)
    keywords = [word for claim in claims for word in _stated(simulator, claim)[0].keywords]
    finder = TermFinder(keywords)
    rows = (row for key in keys if keywords for row in simulator.series(key).rows)
    if ids := [row.claim.id for row in rows if any(each.exact for each in finder.find(row.names.every_line).values())]:
        raise InputError(
            compose(
                f"the register's keywords for {holds[hold].id} are in {few([*dict.fromkeys(ids)])}, and no ruling "
                "covers anything yet; first ",
                Remedy("confirm-hold", holds[hold].id),
                ", or rule on them without ",
                option("rest"),
            )
        )


def date_notes(simulator: Simulator, question: OpenQuestion) -> list[str]:
    return [
        f'"{it.wording}" {it.why}, so it limits nothing' for it in _stated(simulator, question.claim)[0].unread_dates
    ]


def with_columns(simulator: Simulator, question: OpenQuestion, reading: Reading) -> Reading:
    """A new reading of a hold's prose leaves in doubt what its columns name."""
    criteria, scope = _stated(simulator, question.claim)
    beside = criteria.beside(reading, scope, simulator.context.vocabulary) if scope else ()
    return reading._replace(clauses=(*reading.clauses, *beside))


def _stated(simulator: Simulator, ref: ClaimRef) -> tuple[Criteria, str]:
    claim, version = simulator.contents.claim(ref), simulator.state.versions[ref[0]]
    stated = Stated(ref, claim, version, 0)
    return Criteria.of(stated, simulator.context.settings), "\n".join(claim.all("scope"))


def _substance(ruling: Ruling) -> object:
    return ruling.subject, ruling.wording, tuple(map(tuple, ruling.where)), *map(tuple, ruling.selectors[1:])
