"""Dates of different types, which SPARQL treats as neither earlier, later nor the same."""


def warning(place: str, left: str, right: str, outcome: str) -> str:
    return f"{place}: xsd:{left} and xsd:{right} dates could not be compared, so {outcome}; give both the same type"
