"""Refuses an office's shapes if a rule could never apply, since every record would pass it. Warns of lesser faults."""

from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache

import pyoxigraph as ox

from holdgraph.check.evaluator import Decided
from holdgraph.check.rulebook import Rulebook
from holdgraph.check.terms import HG, PREFIXES
from holdgraph.model.bundled import bundled
from holdgraph.model.errors import InputError

_OURS = f"<{PREFIXES['hg']}"
# These follow from the shapes' results, so no shape can read them.
_OUTCOMES = {HG.status, HG.heldBy, HG.stale, HG.verdict, HG.Verdict, HG.decidedStatus, HG.result}


def check_before(rulebook: Rulebook, tell: Callable[[str], None]) -> None:
    for name, (validator, _) in rulebook.users.items():
        if faults := [f"{name}: {fault}" for fault in _unreadable(validator.terms)]:
            raise InputError(faults)
        foreign = sorted(term for term in validator.terms if not term[1:].startswith(tuple(PREFIXES.values())))
        own = [f"{name}: the facts have no term {term}" for term in foreign]
        own += (f"{name}: no target leads to the shape {node}, so it checks nothing" for node in validator.idle)
        for warning in (*validator.warnings, *own):
            tell(f"warning: {warning}")


def check_after(rulebook: Rulebook, answers: Sequence[Decided], tell: Callable[[str], None]) -> None:
    if faults := dict.fromkeys(fault for answer in answers for fault in answer.shape_faults):
        raise InputError(f"{fault}, so the rule would not work; compare values of one type" for fault in faults)
    for warning in dict.fromkeys(warning for answer in answers for warning in answer.shape_warnings):
        tell(f"warning: {warning}")
    for name in sorted(rulebook.users.keys() - {name for answer in answers for name in answer.used_shapes}):
        tell(f"warning: the shapes of {name} checked nothing: no target matches; hg: is <urn:holdgraph:>")


def _unreadable(terms: frozenset[str]) -> Iterator[str]:
    for term in sorted(term for term in terms if term.startswith(_OURS)):
        name = term[len(_OURS) : -1]
        if term in _OUTCOMES:
            yield f"hg:{name} is known only after the check, so no shape can read it; test the facts behind it"
        elif name not in _defined():
            near = get_close_matches(name, _defined(), 1)
            yield f"the facts have no term hg:{name}" + "".join(f"; did you mean hg:{each}?" for each in near)


@cache
def _defined() -> frozenset[str]:
    quads = (quad for path in bundled("ontology").glob("*.ttl") for quad in ox.parse(path=path))
    return frozenset(name[len(_OURS) : -1] for quad in quads if (name := str(quad.subject)).startswith(_OURS))
