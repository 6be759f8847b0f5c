"""How far shapes may multiply work: thirty parts that each name the next twice stand for a thousand million."""

from collections.abc import Iterable

from holdgraph.model.errors import InputError
from holdgraph.shacl.compiling.problems import ShapeProblems
from holdgraph.shacl.compiling.shapes import Shape, Shapes

MAX_PATH_STEPS = 10_000  # with each shared part written out
MAX_REPEATED_VISITS = 10_000  # from one shape to those that it refers to, beyond one for each reference
MAX_REPEATED_RESULTS = 100_000  # of one constraint, or ten for each triple if that is more
MAX_CAUSES = 20  # that are told under one result, at all levels together
MAX_CAUSE_DEPTH = 20
MAX_RULE_PASSES = 100
MAX_INFERRED = 1_000_000  # triples from rules, or this many for each triple of the data if that is more:
INFERRED_PER_TRIPLE = 20
MAX_CALL_DEPTH = 50  # of SHACL functions
MAX_COMBINATIONS = 100_000  # of a function's arguments, for one focus node


def too_many_ways(shapes: Shapes, shape: Shape, limit: int, remedy: str) -> InputError:
    place = ShapeProblems(shapes.graph).place(shape.node)
    return InputError(f"{place}: nested shapes repeat the same check past the limit of {limit:,} times; {remedy}")


def allowed_visits(shapes: Shapes) -> int:
    return MAX_REPEATED_VISITS + sum(len(shape.references) for shape in shapes.by_node.values())


def refuse_repetition(shapes: Shapes, roots: Iterable[Shape]) -> None:
    """For pySHACL, which checks a shape again for each way that leads to it."""
    allowed = allowed_visits(shapes)
    for root in roots:
        ways = [(root, frozenset[str]())]
        for shape, above in ways:
            if len(ways) > allowed:
                raise too_many_ways(shapes, root, MAX_REPEATED_VISITS, "share fewer of them, or use the fast engine")
            if not shape.deactivated and shape.node not in above:
                within = above | {shape.node}
                ways += [(shapes.by_node[node], within) for node in shape.references]
