"""Says in one plain sentence why a node does not meet a shape."""

from functools import cache

from holdgraph.model.text import counted, listed, shortened
from holdgraph.shacl.compiling.shapes import NODE_KINDS, Constraint, Origin, Shape, Shapes
from holdgraph.shacl.rdf.paths import as_sparql
from holdgraph.shacl.rdf.terms import compact, is_blank, is_iri, local_name, preferred, text_of

_REQUIREMENTS = {
    "class": "be an instance of {}",
    "datatype": "be a well-formed {}",
    "minExclusive": "be greater than {}",
    "minInclusive": "be at least {}",
    "maxExclusive": "be less than {}",
    "maxInclusive": "be at most {}",
    "pattern": "match the pattern {}",
    "disjoint": "not also be a value of {}",
    "lessThan": "be less than every {}",
    "lessThanOrEquals": "be no greater than any {}",
    "equals": "be a value of both that property and {}",
    "closed": "have no properties but those that the shape lists",
}
_KINDS = {"<": "an IRI", "_": "a blank node", '"': "a literal"}
# These speak of all the values of a path together.
_COLLECTIVE = ("minCount", "maxCount", "qualifiedMinCount", "qualifiedMaxCount", "hasValue", "uniqueLang")
_DEEPEST = 2
_MOST_LISTED = 6
_LONGEST = 300


class Reasons:
    def __init__(self, shapes: Shapes, prefixes: dict[str, str]) -> None:
        self.shapes, self.prefixes = shapes, prefixes
        self.short = cache(lambda term: compact(term, prefixes))
        self._demand = cache(self._requirement)

    def shape_name(self, name: str) -> str:
        return self.short(name) if is_iri(name) else f"the unnamed shape {name}"

    def sentence(self, origin: Origin, is_cause: bool) -> str:
        breach, failure = origin.breach, origin.failure
        shape, constraint = breach.shape, breach.constraint
        path = self.short(failure.path) if failure.path else self.path(shape)
        value = "(a blank node)" if failure.value and is_blank(failure.value) else self._value(failure.value)
        own_value = failure.value and (path or failure.value != failure.focus)
        subject = f"its {path or 'value'} {value}" if own_value else "it"
        if message := " ".join(preferred(failure.messages or constraint.messages).split()):
            about = f" ({subject})" if own_value and text_of(failure.value) not in message else ""
            cause = message.removesuffix(".") + about
        elif constraint.parameter == "closed":
            cause = f"{subject} is not allowed, because the shape is closed"
        else:
            cause = f"{subject} must {self._demand(shape, constraint, 0)}"
        if origin.fitting:
            places = [str(place) for place, each in enumerate(constraint.members, 1) if each in origin.fitting]
            named = all(map(is_iri, origin.fitting))
            cause += "; it fits " + (
                listed([*map(self.short, origin.fitting)]) if named else f"choices {listed(places)}"
            )
        part = "a part of " if is_cause and shape.node != breach.name else ""
        return f"{self._value(failure.focus)} does not meet {part}{self.shape_name(breach.name)}: {cause}."

    def _value(self, term: str) -> str:
        return shortened(self.short(term), _LONGEST) if len(term) > _LONGEST else term and self.short(term)

    def path(self, shape: Shape) -> str:
        return as_sparql(shape.path, self.short) if shape.path else ""

    def _requirement(self, shape: Shape, constraint: Constraint, depth: int) -> str:
        """Words that can follow "must"."""
        name, argument, members = constraint.parameter, constraint.argument, constraint.members
        path, bound = self.path(shape), "at least" if "min" in name.lower() else "at most"
        match name:
            case "minCount" | "maxCount":
                limit = int(text_of(argument))
                return f"have {bound} {counted(limit, 'value')} of {path}" if limit else f"have no {path}"
            case "qualifiedMinCount" | "qualifiedMaxCount":
                fitting = self._conformity(members[0], depth)
                return f"have {bound} {counted(int(text_of(argument)), 'value')} of {path} that can {fitting}"
            case "minLength" | "maxLength":
                return f"be {bound} {counted(int(text_of(argument)), 'character')} long"
            case "hasValue":
                return f"have {self.short(argument)} as a value of {path}" if path else f"be {self.short(argument)}"
            case "uniqueLang":
                return f"have at most one {path} in each language"
            case "nodeKind":
                return "be " + listed([_KINDS[mark] for mark in NODE_KINDS[argument]], "or")
            case "in" | "languageIn":
                shown = [self.short(member) for member in members[:_MOST_LISTED]]
                rest = [f"one of {len(members) - len(shown):,} others"] * (len(members) > len(shown))
                options = listed(shown + rest, "or")
                return "be absent" if not members else f"be {'' if name == 'in' else 'in the language '}{options}"
            case "expression":
                return "make the shape's expression true"
            case "node":
                return self._conformity(argument, depth)
            case "not":
                return f"not {self._conformity(argument, depth)}"
            case "and" | "or" | "xone":
                parts = [self._conformity(member, depth) for member in members]
                joined = (", and " if name == "and" else ", or ").join(parts) or "fit one of an empty list of shapes"
                return joined + (", and do only one of these" if name == "xone" else "")
        if name in _REQUIREMENTS:
            return _REQUIREMENTS[name].format(self.short(argument))
        if local_name(constraint.component) == "SPARQLConstraintComponent":
            return "not be selected by the shape's SPARQL query"
        return f"satisfy {self.short(constraint.component)}"

    def _conformity(self, node: str, depth: int) -> str:
        if is_iri(node):
            return f"conform to {self.short(node)}"
        shape = self.shapes.by_node[node]
        if depth >= _DEEPEST or not (shape.constraints or shape.properties):
            return "conform to a nested shape"
        every = f"have every {self.path(shape)} " if shape.path else ""
        parts = [
            ("" if each.parameter in _COLLECTIVE else every) + self._requirement(shape, each, depth + 1)
            for each in shape.constraints
        ]
        parts += [every + self._conformity(each, depth + bool(shape.path)) for each in shape.properties]
        return " and ".join(parts[:_MOST_LISTED]) + (" and more" if len(parts) > _MOST_LISTED else "")
