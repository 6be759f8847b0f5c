"""What is added to the data before it is validated: an ontology, what RDFS or OWL entail, and what rules infer."""

from collections.abc import Set

from holdgraph.shacl.compiling.shapes import Shapes
from holdgraph.shacl.engine import Engine
from holdgraph.shacl.rdf.graph import Graph


def expand(
    data: Graph, shapes: Shapes, ontology: Graph | None, inference: str | None, iterate_rules: bool, engine: Engine
) -> list[str]:
    """Returns warnings."""
    background: Set[str] = frozenset()
    if ontology is not None:
        from holdgraph.shacl.loading.ontology import select

        rows, background = select(ontology)
        background = set(background).difference(data.subjects, data.objects)
        data.include(ontology, rows)
    if inference and inference != "none":
        from holdgraph.shacl.validating.reference import infer

        infer(data, inference)
    first = len(data)
    warnings = _run_rules(data, shapes, iterate_rules, engine)
    inferred = zip(data.subjects[first:], data.objects[first:], strict=True)
    data.background = background - {value for subject, value in inferred if subject not in background}
    return warnings


def _run_rules(data: Graph, shapes: Shapes, iterate_rules: bool, engine: Engine) -> list[str]:
    if not any(shape.rules for shape in shapes.by_node.values()):
        return []
    if engine == "pyshacl":
        from holdgraph.shacl.validating.reference import ReferenceEngine

        ReferenceEngine(shapes, data, advanced=True).apply_rules(iterate_rules)
        return []
    from holdgraph.shacl.advanced.rules import apply_rules

    return apply_rules(shapes, data, iterate_rules)
