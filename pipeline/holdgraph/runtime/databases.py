"""Names a SQLite file in the form that takes options."""

import os
from pathlib import Path
from urllib.parse import quote


def database_uri(path: Path, options: str) -> str:
    """Separators are escaped too: in `Path.as_uri()` a UNC path's server becomes a host, which SQLite rejects."""
    return f"file:{quote(os.fsencode(path.absolute()), safe='')}?{options}"
