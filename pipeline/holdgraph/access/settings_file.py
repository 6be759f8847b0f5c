"""Edits the settings file in place. Its comments, its order and all that is not being changed stay as they are."""

import shutil
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from typing import Any

import tomlkit

from holdgraph.model.text import printable
from holdgraph.runtime.files import whole_file
from holdgraph.runtime.sharing import share

_WHOLE_TABLES = "year_ends", "aliases", "categories"


def write_settings(path: Path, values: Mapping[str, Any], note: str) -> None:
    """A blank value takes its key out. `note` is added as a comment, to say who changed what."""
    document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    for name, value in values.items():
        if name == "approval_roles":
            _set(document.setdefault("approval", tomlkit.table()), "roles", value)
        elif name in _WHOLE_TABLES:
            table = document.setdefault(name, tomlkit.table())
            for key in [key for key in table if key not in value]:
                del table[key]
            for key, entry in value.items():
                _set(table, key, entry)
        elif value:
            _set(document, name, value)
        else:
            document.pop(name, None)
    text = f"{tomlkit.dumps(document).rstrip()}\n# {printable(' '.join(note.split()))}\n".lstrip()
    with whole_file(path) as out:
        if path.exists():
            shutil.copymode(path, out.name)
        share(Path(out.name))
        out.write(text.encode())


def _set(table: MutableMapping[str, Any], key: str, value: object) -> None:
    """What is the same keeps its layout. One name may be written without brackets."""
    if value not in (table.get(key), [table.get(key)]):
        table[key] = value
