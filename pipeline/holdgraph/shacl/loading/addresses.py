"""JSON-LD contexts and imports, which documents name by address. Only an import is ever fetched, and if asked."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from holdgraph.model.errors import InputError

_DEEPEST_CONTEXT = 20
_LARGEST_IMPORT = 256 * 1024 * 1024
_SHARE = re.compile(r"[/\\](?:[/\\]|\?\?)")
_ACCEPT = "text/turtle, application/n-triples, application/rdf+xml;q=0.9, application/ld+json;q=0.8, */*;q=0.1"


class Addresses:
    def __init__(self, mapped: Mapping[str, str | os.PathLike[str]]) -> None:
        self.mapped = {address.rstrip("#/"): Path(path) for address, path in mapped.items()}

    def local_file(self, address: str) -> Path | None:
        """The file that the user mapped an address to, or that a `file:` address names."""
        if address.rstrip("#/") in self.mapped:
            return self.mapped[address.rstrip("#/")]
        parts = urlsplit(address)
        if parts.scheme != "file" or parts.netloc not in ("", "localhost"):
            return None
        # Windows takes a path that begins with two slashes of either kind, or with \??\, for a share or a device.
        if _SHARE.match(unquote(parts.path)):
            return None
        from urllib.request import url2pathname

        return Path(url2pathname(parts.path))

    def with_contexts(self, content: bytes, name: str, base: str) -> bytes:
        """The JSON-LD document with every context that it refers to written in."""
        document = _json(content, name)
        inlined = self._inlined(document, name, base, 0)
        return content if inlined == document else json.dumps(inlined).encode()

    def _inlined(self, value: Any, name: str, base: str, depth: int) -> Any:
        if isinstance(value, list):
            return [self._inlined(each, name, base, depth) for each in value]
        if not isinstance(value, dict) or "@value" in value:
            return value
        return {
            key: (self._contexts if key == "@context" else self._inlined)(each, name, base, depth)
            for key, each in value.items()
        }

    def _contexts(self, context: Any, name: str, base: str, depth: int) -> list[Any] | Any:
        if isinstance(context, list):
            resolved = [self._contexts(each, name, base, depth) for each in context]
            return [part for each in resolved for part in (each if isinstance(each, list) else [each])]
        if isinstance(context, dict) and isinstance(context.get("@import"), str):
            imported = self._contexts(context["@import"], name, base, depth)
            own = self._inlined({key: each for key, each in context.items() if key != "@import"}, name, base, depth)
            if not isinstance(imported, dict):
                raise InputError(f"{name}: the context imported from {context['@import']} is not one object")
            return imported | own
        if not isinstance(context, str):
            return self._inlined(context, name, base, depth)
        address = urljoin(base, context)
        path = self.local_file(address)
        if path is None:
            raise InputError(f"{name}: the remote context {address} is refused; pass --map-iri {address}=FILE")
        if depth >= _DEEPEST_CONTEXT:
            raise InputError(f"{name}: the context {address} includes itself")
        try:
            document = _json(path.read_bytes(), str(path))
        except OSError as error:
            raise InputError(f"{name}: its context {path} cannot be read ({error.strerror})") from None
        if not isinstance(document, dict) or "@context" not in document:
            raise InputError(f'{path}: a context document needs a "@context"')
        return self._contexts(document["@context"], name, address, depth + 1)


def fetch(address: str) -> bytes:
    """Download an import that the user asked to have followed."""
    import requests

    content = bytearray()
    try:
        with requests.get(address, headers={"Accept": _ACCEPT}, timeout=30, stream=True) as response:
            response.raise_for_status()
            for block in response.iter_content(1 << 16):
                content += block
                if len(content) > _LARGEST_IMPORT:
                    raise requests.RequestException("it is too large")
    except requests.RequestException as error:
        raise InputError(f"the import {address} cannot be fetched ({error}); pass --map-iri {address}=FILE") from None
    return bytes(content)


def _json(content: bytes, name: str) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise InputError(f"{name} line {error.lineno}: not valid JSON: {error.msg}") from None
