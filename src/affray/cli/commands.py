"""The list of commands, as Typer offers them."""

import os
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Annotated

import typer

from affray import __version__
from affray.signals import stop_in_order

# Each command is a function in one of these modules. Only the one that is asked for gets imported.
COMMANDS = {
    "serve": "serve",
    "site": "site",
    "discord": "discord",
    "play": "play",
    "roll": "single_roll",
    "odds": "single_roll",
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
    "new-game": "plugins",
    "check-game": "plugins",
    "campaigns": "saved",
    "recap": "saved",
    "sheets": "sheets",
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
    plugin: Annotated[  # taken off the line before Typer sees it, and here only to be listed
        str,
        typer.Option(
            metavar="PATH", help="Load a game from a file, or a folder of them.", show_default=False
        ),
    ] = "",
) -> None:
    """A referee for tabletop role-playing conflicts. It plays four games by their rules and knows the odds.

    Try `affray play dawn`, `affray odds dawn "d10 2d8" --vs hard`, or `affray serve`.
    """
    stop_in_order()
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
        module = import_module(f"affray.cli.{COMMANDS[name]}")
        function = getattr(module, name.replace("-", "_"), None) or getattr(module, f"{name}_")
        if COMMANDS[name] == "single_roll":
            _pass_through(app, name, function)
        else:
            app.command(name, **getattr(module, "COMMAND_SETTINGS", {}))(function)
    return app


def _pass_through(app: typer.Typer, name: str, function: Callable[[Sequence[str]], None]) -> None:
    """List a command that reads its own words."""
    unread = {"allow_extra_args": True, "ignore_unknown_options": True}

    @app.command(name, help=function.__doc__, add_help_option=False, context_settings=unread)
    def command(context: typer.Context) -> None:
        function(context.args)
