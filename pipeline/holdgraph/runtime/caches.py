"""Remembers answers without growing for ever."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class BoundedCache(dict[Key, Value]):
    """A dictionary that forgets everything when it is full, so that a look-up costs no more than a plain one."""

    limit = 50_000

    def __setitem__(self, key: Key, value: Value) -> None:
        if len(self) >= self.limit:
            self.clear()
        dict.__setitem__(self, key, value)


class lazy(Generic[Value]):
    """`functools.cached_property` without its lock (before Python 3.12), for objects made by the million."""

    def __init__(self, make: Callable[[Any], Value]) -> None:
        self._make, self._name = make, make.__name__

    def __get__(self, instance: object, owner: type) -> Value:
        value = instance.__dict__[self._name] = self._make(instance)
        return value
