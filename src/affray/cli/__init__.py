"""The `affray` command."""

import io
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from affray import __version__, words
from affray.errors import AffrayError

# Each command is a function in one of these modules. Only the one that is asked for gets imported.
COMMANDS = {
    "serve": "serve",
    "play": "play",
    "roll": "one_off",
    "odds": "one_off",
    "solve": "solve",
    "simulate": "solve",
    "sweep": "sweep",
    "compare": "compare",
    "balance": "balance",
    "rules": "scenarios",
    "examples": "scenarios",
    "new": "scenarios",
    "check": "scenarios",
    "schema": "scenarios",
    "campaigns": "saved",
    "recap": "saved",
    "export": "saved",
    "import": "saved",
    "backup": "saved",
    "delete": "saved",
    "restore": "saved",
}


def _before(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
    data: Annotated[
        str, typer.Option(metavar="FOLDER", help="Where campaigns are saved.", show_default=False)
    ] = "",
) -> None:
    """A referee for tabletop role-playing conflicts. It plays four games by their rules and knows the odds.

    Try `affray play dawn`, `affray odds dawn "d10 2d8" --vs hard`, or `affray serve`.
    """
    if data:
        os.environ["AFFRAY_DATA"] = data
    if version or not context.invoked_subcommand:
        print(f"affray {__version__}" if version else context.get_help())
        raise typer.Exit


def application(only: str = "") -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback(invoke_without_command=True)(_before)
    for name in [only] if only in COMMANDS else COMMANDS:
        module = import_module(f"{__name__}.{COMMANDS[name]}")
        function = getattr(module, name, None) or getattr(module, f"{name}_")
        app.command(name, **getattr(module, "COMMAND_SETTINGS", {}))(function)
    return app


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        try:
            application(sys.argv[1] if len(sys.argv) > 1 else "")(prog_name="affray")
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except AffrayError as error:
        print(words.plain(str(error)), file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        # Whatever is still buffered can go nowhere, and Python would complain of that on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        print(words.plain(f"{error.filename or 'Output'}: {error.strerror}."), file=sys.stderr)
        sys.exit(2)
