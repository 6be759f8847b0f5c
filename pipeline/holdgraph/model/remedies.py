"""What to do about a reason or an error, as data, so that each front end can word it in its own way."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from string import Formatter
from typing import SupportsIndex

from holdgraph.model.remedy_kinds import IN_A_TERMINAL
from holdgraph.model.shell import shell_quoted


@dataclass(frozen=True, init=False)
class Remedy:
    """A next step: a kind from `remedy_kinds.py`, and what it is about, such as a hold's id or a year's name."""

    kind: str
    arguments: tuple[str, ...]

    def __init__(self, kind: str, *arguments: object) -> None:
        if kind not in IN_A_TERMINAL:
            raise KeyError(kind)
        vars(self).update(kind=kind, arguments=tuple(map(str, arguments)))


Part = str | Remedy
# How a front end says a message.
Wording = Callable[[str], str]


class Message(str):
    """A sentence with remedies beside its words. As a string it reads as a terminal words it.

    It passes wherever text does. `compose`, `joined` and `+` keep its remedies; an f-string does not.
    """

    parts: tuple[Part, ...]

    def __new__(cls, *parts: Part) -> "Message":
        made = super().__new__(cls, "".join([each if isinstance(each, str) else _typed(each) for each in parts]))
        made.parts = parts
        return made

    def __getnewargs__(self) -> tuple[Part, ...]:  # type: ignore[override]  # for pickle and copy
        return self.parts

    def __str__(self) -> str:
        """So that `str(error)` keeps the remedies."""
        return self

    def __add__(self, other: str) -> str:
        return compose(self, other)

    def __radd__(self, other: str) -> str:
        return compose(other, self)

    def rstrip(self, chars: str | None = None, /) -> str:
        *others, last = self.parts
        return compose(*others, last.rstrip(chars)) if isinstance(last, str) else self

    def removeprefix(self, prefix: str, /) -> str:
        first, *others = self.parts
        return compose(first.removeprefix(prefix), *others) if isinstance(first, str) else self

    def replace(self, old: str, new: str, count: SupportsIndex = -1) -> str:
        """In its words only. A count applies to each stretch of words."""
        return compose(*(each.replace(old, new, count) if isinstance(each, str) else each for each in self.parts))

    def splitlines(self, keepends: bool = False) -> list[str]:
        lines = [""]
        for part in self.parts:
            first, *others = part.split("\n") if isinstance(part, str) else [part]
            lines[-1:] = compose(lines[-1], first), *map(compose, others)
        return [line + "\n" * keepends for line in lines[:-1]] + [line for line in lines[-1:] if line]


def compose(*parts: Part) -> str:
    """Words, remedies and other messages, one after another. With no remedy among them, it is a plain string."""
    flat: list[Part] = []
    for part in (each for given in parts for each in (given.parts if isinstance(given, Message) else (given,))):
        if flat and isinstance(part, str) and isinstance(flat[-1], str):
            flat[-1] += part
        elif part:
            flat.append(part)
    words = [each for each in flat if isinstance(each, str)]
    return "".join(words) if len(words) == len(flat) else Message(*flat)


def joined(separator: str, messages: Iterable[str]) -> str:
    return compose(*[part for each in messages for part in (separator, each)][1:])


def parts_of(message: str) -> tuple[Part, ...]:
    return message.parts if isinstance(message, Message) else (message,)


def remedy_of(message: str) -> Remedy | None:
    """The first, if it has several."""
    return next(each for each in message.parts if isinstance(each, Remedy)) if isinstance(message, Message) else None


def option(name: str) -> Remedy:
    """Points to something that was given with a command or a form."""
    return Remedy("option", name)


class _Shell(Formatter):
    def format_field(self, value: str, format_spec: str) -> str:
        return shell_quoted(value) if format_spec == "shell" else value


@lru_cache(1024)
def _typed(remedy: Remedy) -> str:
    return _Shell().format(IN_A_TERMINAL[remedy.kind], *remedy.arguments)
