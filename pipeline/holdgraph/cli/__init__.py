"""The command line: one module for each command, and nothing in them that the API cannot do."""

import gc
import importlib
import io
import os
import sys
from typing import TYPE_CHECKING, Annotated

from holdgraph.model.errors import HoldgraphError
from holdgraph.model.text import printable

if TYPE_CHECKING:
    import typer

# Each is a module here with a `command`: a function, or a Typer for a group. `validate` has `run` instead.
COMMANDS = (
    "demo",
    "check",
    "explain",
    "query",
    "export",
    "rules",
    "validate",
    "sources",
    "holds",
    "claims",
    "review",
    "runs",
    "batch",
    "capsule",
    "verify",
    "migrate",
    "serve",
    "users",
    "ask",
    "eval",
)


def _version(asked: bool) -> None:
    if asked:
        from holdgraph.model.software import software_versions

        print("holdgraph", software_versions()["holdgraph"])
        raise SystemExit(0)


def application(names: tuple[str, ...] = COMMANDS) -> "typer.Typer":
    import typer

    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def holdgraph(
        version: Annotated[bool, typer.Option("--version", callback=_version, help="Print it.")] = False,
    ) -> None:
        """Which records may be proposed for destruction, and the proof. Holdgraph destroys nothing."""

    for name in names:
        if name == "validate":
            from holdgraph.cli.validate_flags import SUMMARY

            app.command(name, help=SUMMARY)(lambda: _validate([]))  # for the list of commands
            continue
        command = importlib.import_module(f"holdgraph.cli.{name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, no_args_is_help=True)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    # Importing only the command that was asked for keeps start-up short.
    asked = tuple(name for name in COMMANDS if [name] == sys.argv[1:2])
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # as all our data is; Windows would give a pipe its code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if asked == ("validate",):
            _validate(sys.argv[2:])
        # On Windows, Typer would expand wildcards and variables even in a quoted reason, search term or query.
        application(asked or COMMANDS)(prog_name="holdgraph", windows_expand_args=False)
    except HoldgraphError as error:
        _stop(str(error))
    except OSError as error:
        _stop(f"{error.filename or 'output'}: {error.strerror or error}")
    except Exception as error:
        if os.environ.get("HOLDGRAPH_DEBUG"):
            raise
        _stop(f"unexpected {type(error).__name__}: {error} (set HOLDGRAPH_DEBUG=1 for details)")


def _validate(arguments: list[str]) -> None:
    """A small validation is mostly start-up, so it does without Typer and without the garbage collector."""
    gc.disable()
    try:
        from holdgraph.cli.validate import run

        raise SystemExit(run(arguments))
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    except BrokenPipeError:  # the reader has seen enough; Python would try the pipe again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(1) from None
    finally:
        gc.freeze()
        gc.enable()


def _stop(message: str) -> None:
    for line in message.splitlines():
        print(f"error: {printable(line)}", file=sys.stderr)
    raise SystemExit(2)
