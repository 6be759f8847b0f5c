"""XML Schema datatypes: which lexical forms are valid, and how values are ordered."""

import re
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from itertools import filterfalse
from typing import Any, NamedTuple

from holdgraph.shacl.rdf.terms import LANG_STRING, STRING, XSD, datatype_of, text_of

_YEAR = "(?P<year>-?(?:[1-9][0-9]{3,}|0[0-9]{3}))"
_MONTH = "(?P<month>0[1-9]|1[0-2])"
_DAY = "(?P<day>0[1-9]|[12][0-9]|3[01])"
_TIME = r"(?P<time>(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?|24:00:00(?:\.0+)?)"
_ZONE = "(?P<zone>Z|[+-](?:(?:0[0-9]|1[0-3]):[0-5][0-9]|14:00))"
_DECIMAL = r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)"
_FLOAT = f"{_DECIMAL}(?:[eE][+-]?[0-9]+)?|[+-]?INF|NaN"
_MONTHS = "(?:(?P<Y>[0-9]+)Y)?(?:(?P<M>[0-9]+)M)?"
_SECONDS = r"(?:(?P<D>[0-9]+)D)?(?:T(?=[0-9])(?:(?P<h>[0-9]+)H)?(?:(?P<m>[0-9]+)M)?(?:(?P<s>[0-9]+(?:\.[0-9]+)?)S)?)?"

_MOMENTS = {
    "dateTime": f"{_YEAR}-{_MONTH}-{_DAY}T{_TIME}{_ZONE}?",
    "dateTimeStamp": f"{_YEAR}-{_MONTH}-{_DAY}T{_TIME}{_ZONE}",
    "date": f"{_YEAR}-{_MONTH}-{_DAY}{_ZONE}?",
    "time": f"{_TIME}{_ZONE}?",
    "gYearMonth": f"{_YEAR}-{_MONTH}{_ZONE}?",
    "gYear": f"{_YEAR}{_ZONE}?",
    "gMonthDay": f"--{_MONTH}-{_DAY}{_ZONE}?",
    "gMonth": f"--{_MONTH}{_ZONE}?",
    "gDay": f"---{_DAY}{_ZONE}?",
}
_DURATIONS = {
    "duration": f"-?P(?=[0-9T]){_MONTHS}{_SECONDS}",
    "yearMonthDuration": f"-?P(?=[0-9]){_MONTHS}",
    "dayTimeDuration": f"-?P(?=[0-9T]){_SECONDS}",
}
_INFINITY = float("inf")
_SIZES = {"long": 64, "int": 32, "short": 16, "byte": 8}
_INTEGERS: dict[str, tuple[float, float]] = {
    "integer": (-_INFINITY, _INFINITY),
    "nonNegativeInteger": (0, _INFINITY),
    "positiveInteger": (1, _INFINITY),
    "nonPositiveInteger": (-_INFINITY, 0),
    "negativeInteger": (-_INFINITY, -1),
    **{name: (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) for name, bits in _SIZES.items()},
    **{f"unsigned{name.title()}": (0, 2**bits - 1) for name, bits in _SIZES.items()},
}
_FORMS = {
    **_MOMENTS,
    **_DURATIONS,
    **dict.fromkeys(_INTEGERS, "[+-]?[0-9]+"),
    "decimal": _DECIMAL,
    "float": _FLOAT,
    "double": _FLOAT,
    "boolean": "true|false|1|0",
    "hexBinary": "(?:[0-9A-Fa-f]{2})*",
    "base64Binary": "(?:(?:[A-Za-z0-9+/] ?){4})*"
    "(?:(?:[A-Za-z0-9+/] ?){2}[AEIMQUYcgkosw048] ?=|[A-Za-z0-9+/] ?[AQgw] ?= ?=)?",
    "language": "[a-zA-Z]{1,8}(?:-[a-zA-Z0-9]{1,8})*",
    "normalizedString": r"[^\t\n\r]*",
    "token": r"(?:[^ \t\n\r]+(?: [^ \t\n\r]+)*)?",
    "NMTOKEN": r"[\w.:\xb7-]+",
    "Name": r"(?![\d.-])[\w.:\xb7-]+",
    "NCName": r"(?![\d.-])[\w.\xb7-]+",
}
_NAMES = {f"<{XSD}{name}>": name for name in _FORMS}
INTEGER_TYPES = frozenset(f"<{XSD}{name}>" for name in _INTEGERS)
_small_integer = re.compile(rf'"(-?[0-9]{{1,18}})"\^\^<{re.escape(XSD)}integer>').fullmatch
_ZONE_SPREAD = 14 * 3600
_DAYS_IN_400_YEARS = 146097


class _Value(NamedTuple):
    """Values can be compared only within one family."""

    family: str
    magnitude: Any
    zoned: bool = False


def not_of_datatype(terms: Iterable[str], datatype: str) -> list[str]:
    """The terms that are not well-formed literals of this datatype."""
    if datatype == STRING:
        return [term for term in terms if term[-1] != '"']
    if datatype == LANG_STRING or datatype not in _NAMES:
        return [term for term in terms if datatype_of(term) != datatype]
    if _NAMES[datatype] in ("integer", "decimal", "double", "float", "boolean"):
        whole_term = re.compile(f'"(?:{_FORMS[_NAMES[datatype]]})"{re.escape("^^" + datatype)}')
        return list(filterfalse(whole_term.fullmatch, terms))
    return [term for term in terms if datatype_of(term) != datatype or _value(term) is None]


def date_family(datatype: str | None) -> str | None:
    """The kind of date or time that a datatype holds, if any. Different kinds cannot be compared."""
    name = _NAMES.get(datatype or "")
    return name.removesuffix("Stamp") if name and name in _MOMENTS else None


def number_of(term: str) -> Decimal | None:
    value = _value(term)
    return Decimal(str(value.magnitude)) if value and value.family == "number" and text_of(term) != "NaN" else None


def family_of(term: str) -> str | None:
    """What a literal can be compared with, such as `number` or `date`; None if ill-formed or unknown."""
    value = _value(term)
    return value.family if value else None


def duration_of(term: str) -> tuple[Decimal, Decimal] | None:
    """Its months and its seconds."""
    value = _value(term)
    return value.magnitude if value and value.family == "duration" else None


def compare(left: str, right: str) -> int | None:
    """-1, 0 or 1, as SPARQL orders two terms; None where it does not."""
    if (first := _small_integer(left)) and (second := _small_integer(right)):  # by far the commonest
        difference = int(first[1]) - int(second[1])
        return (difference > 0) - (difference < 0)
    a, b = _value(left), _value(right)
    if a is None or b is None or a.family != b.family or a.family == "unordered":
        return None
    x, y = a.magnitude, b.magnitude
    if a.family == "duration":
        signs = {(p > q) - (p < q) for p, q in zip(x, y, strict=True)} - {0}
        return _by_the_calendar(x, y) if len(signs) > 1 else sum(signs)
    if a.zoned != b.zoned and abs(x - y) <= _ZONE_SPREAD:
        return None
    if isinstance(x, float) or isinstance(y, float):
        x, y = float(x), float(y)
    return -1 if x < y else 1 if x > y else 0 if x == y else None


def _by_the_calendar(x: tuple[Decimal, Decimal], y: tuple[Decimal, Decimal]) -> int | None:
    """XML Schema orders two durations if they end in the same order from each of four months."""

    def end(start: int, duration: tuple[Decimal, Decimal]) -> Decimal:
        cycles, month = divmod(start + int(duration[0]), 400 * 12)
        day = cycles * _DAYS_IN_400_YEARS + date(400 + month // 12, month % 12 + 1, 1).toordinal()
        return day * 86400 + duration[1]

    starts = (year * 12 + month - 1 for year, month in ((1696, 9), (1697, 2), (1903, 3), (1903, 7)))
    signs = {int(end(start, x).compare(end(start, y))) for start in starts}
    return signs.pop() if len(signs) == 1 else None


@cache
def _form(name: str) -> re.Pattern[str]:
    return re.compile(_FORMS[name])


@lru_cache(maxsize=1 << 16)
def _value(term: str) -> _Value | None:
    datatype = datatype_of(term)
    if datatype == STRING:
        return _Value("string", text_of(term))
    name = _NAMES.get(datatype or "")
    found = _form(name).fullmatch(text_of(term)) if name else None
    if not name or not found:
        return None
    text = found[0]
    if name in _INTEGERS:
        low, high = _INTEGERS[name]
        return _Value("number", number) if low <= (number := Decimal(text)) <= high else None
    if name in ("decimal", "float", "double"):
        return _Value("number", Decimal(text) if name == "decimal" else float(text))
    if name == "boolean":
        return _Value("boolean", text in ("true", "1"))
    if name in _MOMENTS:
        return _moment(name.removesuffix("Stamp"), found.groupdict())
    if name in _DURATIONS:
        years, months, days, hours, minutes, seconds = (Decimal(found.groupdict().get(key) or 0) for key in "YMDhms")
        sign = -1 if text[0] == "-" else 1
        length = ((days * 24 + hours) * 60 + minutes) * 60 + seconds
        return _Value("duration", (sign * (years * 12 + months), sign * length))
    return _Value("unordered", text)


def _moment(family: str, parts: dict[str, str | None]) -> _Value | None:
    try:
        # The calendar repeats every 400 years, which lets `date` check any year. 1972 is a leap year.
        cycles, year = divmod(int(parts.get("year") or 1972), 400)
        day = date(400 + year, int(parts.get("month") or 1), int(parts.get("day") or 1)).toordinal()
    except ValueError:
        return None
    seconds: int | Decimal = (cycles * _DAYS_IN_400_YEARS + day) * 86400
    if time := parts.get("time"):
        hours = int(time[:2]) % 24 if family == "time" else int(time[:2])
        seconds += hours * 3600 + int(time[3:5]) * 60 + Decimal(time[6:])
    zone = parts.get("zone")
    if zone and zone != "Z":
        seconds -= int(zone[0] + "1") * (int(zone[1:3]) * 3600 + int(zone[4:]) * 60)
    return _Value(family, seconds, bool(zone))
