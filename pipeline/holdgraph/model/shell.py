"""Quotes a value in a command that we suggest, so that the user's shell passes it on as it is."""

import os
import re
import shlex
import sys

_PLAIN = re.compile(r"[\w./:=+-]+")
# What Command Prompt or PowerShell would act on even between double quotes. PowerShell takes curly quotes for quotes.
_ACTIVE = re.compile(r'["“”„`]|\$(?![\\ ])|%.*%|\\\Z', re.DOTALL)


def shell_quoted(value: str) -> str:
    # On Windows only Git Bash and its kin set SHELL, and only Command Prompt sets PROMPT.
    if sys.platform != "win32" or "SHELL" in os.environ:
        return shlex.quote(value)
    if _PLAIN.fullmatch(value):
        return value
    if not _ACTIVE.search(value):
        return f'"{value}"'
    return _for_command_prompt(value) if "PROMPT" in os.environ else _for_powershell(value)


def _for_command_prompt(value: str) -> str:
    """A percent sign can be escaped only outside quotes, and a backslash before a quote must be doubled."""
    pieces = (re.sub(r'(\\+)(?="|\Z)', r"\1\1", piece).replace('"', '""') for piece in value.split("%"))
    return "^%".join(f'"{piece}"' if piece else "" for piece in pieces)


def _for_powershell(value: str) -> str:
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", value) + "'"
