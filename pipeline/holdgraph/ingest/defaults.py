"""Values that a person gives to a source's records where they state none."""

import getpass
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from holdgraph.language.dates import read_covering
from holdgraph.ledger.entries import Defaults
from holdgraph.model.claims import DEFAULTED, Claim, Doubt, identity
from holdgraph.model.errors import InputError
from holdgraph.model.reachable import reachable
from holdgraph.model.remedies import Remedy, compose, option
from holdgraph.model.text import shortened

_DATES = ("record_opened", "record_closed", "record_dates", "fiscal_years")
_RETENTION = ("retention_code", "retention_period", "retention_expires")
# Each field that can have a default, with the others by which a record says the same in its own way.
_STATED_BY = {
    "record_category": (),
    "related_project": (),
    "custodian_office": (),
    "record_opened": _DATES[2:],
    "record_closed": _DATES[2:],
    "record_dates": _DATES[1:],
    "event_date": (),
    "retention_code": (),
    # A code that no schedule has gives way to a period beside it, and a default must not be that period.
    "retention_period": ("retention_code",),
    "retention_expires": ("retention_code",),
}
DEFAULT_FIELDS = tuple(_STATED_BY)


@dataclass(frozen=True)
class GivenDefaults:
    """What one command asks for. An empty value removes a default."""

    values: Mapping[str, str]
    by: str | None = None
    reason: str | None = None

    @staticmethod
    def checked(values: Mapping[str, str] | None, by: str | None, reason: str | None) -> "GivenDefaults | None":
        if not values:
            if by or reason:
                raise InputError(
                    compose(
                        option("by"),
                        " and ",
                        option("reason"),
                        " say who gives a ",
                        option("default"),
                        ", and there is none",
                    )
                )
            return None
        fields: dict[str, str] = {}
        for name, value in values.items():
            if (field := _field(name)) in fields:
                raise InputError(compose(option("default"), f" gives {field} twice"))
            fields[field] = " ".join(value.split())
        return GivenDefaults(fields, (by or "").strip(), (reason or "").strip())

    def over(self, before: Defaults) -> Defaults:
        """A value that is only repeated stays the person's who first gave it."""
        merged = dict(before)
        for field, value in self.values.items():
            if not value:
                merged.pop(field, None)
            elif self.by or self.reason or value != values_of(before).get(field):
                merged[field] = {"value": value, "by": self.by or _login_name(), "reason": self.reason or ""}
        return merged


def values_of(defaults: Defaults) -> dict[str, str]:
    return {field: defaults[field]["value"] for field in sorted(defaults)}


def with_defaults(claims: Iterable[Claim], values: Mapping[str, str], text: str) -> Iterator[Claim]:
    overruled: dict[str, Doubt] = {}
    if not values.keys().isdisjoint(_RETENTION):
        claims = list(claims)
        overruled = _inside_other_retentions(claims, values)
    for claim in claims:
        lacking = [field for field in values if _lacks(claim, field)] if claim.kind == "series" else []
        if lacking:
            stated = zip(claim.names, claim.values, claim.spans_in(text), strict=True)
            fields = [each for each in stated if each[0] not in lacking]
            names, words, spans = zip(*fields, *((it, values[it], DEFAULTED) for it in lacking), strict=True)
            claim = claim._replace(names=names, values=words, spans=spans)
            if doubt := overruled.get(identity(claim.id)):
                claim = claim._replace(doubts=[*claim.doubts, doubt])
        yield claim


def _inside_other_retentions(claims: Sequence[Claim], values: Mapping[str, str]) -> dict[str, Doubt]:
    """A retention is often stated once for a whole series, and a default must not pass it over for what is inside."""
    stating: list[tuple[Claim, str]] = []
    silent: dict[str, list[str]] = defaultdict(list)  # by container
    for claim in (each for each in claims if each.kind == "series"):
        own = [(field, value) for field in _RETENTION for value in claim.all(field) if value]
        stating += [(claim, value) for field, value in own if identity(value) != identity(values.get(field, ""))]
        for name in () if own else claim.get("parent_id").split(";"):
            silent[identity(name)].append(identity(claim.id))
    found: dict[str, Doubt] = {}
    for claim, value in stating:
        if inner := silent.get(identity(claim.id)):
            why = f'It takes the default retention, and is inside a record that states "{shortened(value)}".'
            doubt = Doubt("unread", "", why, "defaults inside records with a retention of their own", identity(value))
            found |= dict.fromkeys(reachable(inner, lambda key: silent.get(key, ())), doubt)
    return found


def changes_told(name: str, before: Defaults, after: Defaults, given: GivenDefaults | None) -> Iterator[str]:
    old, new = values_of(before), values_of(after)
    for field in sorted(old.keys() | (given.values.keys() if given else ())):
        if field not in new and field not in old:
            yield f"{name} has no default for {field} to remove."
        elif field not in new:
            yield f'{name} no longer has the default {field}="{old[field]}". What it kept stays until that is accepted.'
        elif old.get(field, new[field]) != new[field]:
            yield (
                compose(
                    f'warning: the default {field} of {name} was "{old[field]}" and is now "{new[field]}"; ',
                    Remedy("see-changes"),
                )
            )
        elif not (given and field in given.values):
            yield f'Remembered default for {name}: {field}="{new[field]}"'


def _lacks(claim: Claim, field: str) -> bool:
    stated = [value for name in (field, *_STATED_BY[field]) for value in claim.all(name)]
    return not any(field not in _DATES or read_covering(value) is not None for value in stated)


def _field(name: str) -> str:
    from holdgraph.ingest.readers.columns import Columns  # the readers import this module

    field = name.strip() if name.strip() in _STATED_BY else Columns({}).field(name)
    if field not in _STATED_BY:
        raise InputError(
            compose(option("default"), f' cannot give "{shortened(name)}"; use one of {", ".join(_STATED_BY)}')
        )
    return field


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError, ImportError):
        raise InputError(
            compose("a default is recorded as a person's, and there is no login name: ", Remedy("give-name"))
        ) from None
