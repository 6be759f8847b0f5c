"""Compiles shapes past the faults that can be passed: those in unused shapes and, on request, all the others.

A faulty part is taken out of the shapes graph, which is then compiled again, so no engine ever sees half a constraint.
"""

from collections.abc import Sequence

from holdgraph.model.errors import InputError
from holdgraph.shacl.compiling.compiler import compile_with_problems
from holdgraph.shacl.compiling.problems import Fault, ShapeProblems, followed_by
from holdgraph.shacl.compiling.shacl12 import uses_in_data
from holdgraph.shacl.compiling.shapes import Shapes
from holdgraph.shacl.rdf.graph import Graph

_ADVICE = "pass --lenient to skip what is faulty and check the rest"


def compile_forgivingly(
    graph: Graph, *, advanced: bool, lenient: bool, chosen: Sequence[str] = ()
) -> tuple[Shapes, list[str]]:
    """The shapes, and a line for each thing that was skipped. `chosen` shapes take the place of those with targets."""
    shapes, problems = compile_with_problems(graph, advanced)
    if not problems.faults:
        return shapes, []
    from holdgraph.shacl.compiling.pruning import Pruner
    from holdgraph.shacl.compiling.usage import Usage

    usage, pruner = Usage(graph, chosen), Pruner(graph)
    skipped: list[str] = []
    unused: list[str] = []
    met: set[Fault] = set()
    while faults := [fault for fault in dict.fromkeys(problems.faults) if fault not in met]:
        met.update(faults)
        if not lenient and (serious := [fault.text for fault in faults if usage.is_affected_by(fault)]):
            *others, last = dict.fromkeys(serious)
            raise InputError([*others, followed_by(last, _ADVICE)])
        size = pruner.size()
        for fault in faults:
            outcomes = pruner.skip(fault)
            if usage.is_affected_by(fault):
                skipped += outcomes
            else:
                unused.append(f"{fault.text} (in a shape that is never used)")
        if pruner.size() == size:
            break
        shapes, problems = compile_with_problems(graph, advanced)
    # Whatever is still reported, after its part was taken out, would run half compiled.
    if left := [fault.text for fault in problems.faults if not fault.is_ignored_by_shacl]:
        raise InputError(dict.fromkeys(left))
    shapes.warnings += dict.fromkeys(unused)
    return shapes, list(dict.fromkeys(skipped))


def skip_newer_data(data: Graph, shapes: Shapes, lenient: bool) -> list[str]:
    """In SHACL 1.2 the data can choose its shapes, or say that it is incomplete."""
    place = ShapeProblems(data).place
    faults = [f"{place(use.node, use.predicate)}: {use.message()}" for use in uses_in_data(data, shapes.by_node.keys())]
    if faults and not lenient:
        raise InputError(f"{faults[0]}; {_ADVICE}")
    return [f"{fault}; it is ignored" for fault in faults]
