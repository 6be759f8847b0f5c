"""Hashes, and the one JSON form that is hashed."""

import hashlib
import json
from collections.abc import Callable

from pydantic_core import to_json


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


canonical: Callable[[object], str] = json.JSONEncoder(
    sort_keys=True, separators=(",", ":"), check_circular=False
).encode


def digest(*parts: object) -> str:
    """A name for this content, short enough for an IRI: 96 bits of its SHA-256."""
    return sha256(canonical(parts).encode())[:24]


def plain_digest(*parts: object) -> str:
    """The same name in a third of the time, for parts with no mapping or fraction among them."""
    written = to_json(parts)
    return sha256(written)[:24] if written.isascii() and b"\x7f" not in written else digest(*parts)
