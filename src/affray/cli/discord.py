"""`affray discord`."""

import json
from typing import Annotated

import typer

from affray.cli.options import Data, Json
from affray.discord.token import take_token
from affray.errors import Malformed
from affray.extras import require_extra

_SUBCOMMAND = 1


def discord(
    commands: Annotated[
        bool, typer.Option("--commands", help="Only list the slash commands. It needs no token.")
    ] = False,
    as_json: Json = False,
    data: Data = None,
) -> None:
    """Run the Discord bot, with its token in AFFRAY_DISCORD_TOKEN."""
    if as_json and not commands:
        raise Malformed("--json goes with --commands. The bot itself prints no JSON.")
    token = "" if commands else take_token()
    require_extra("discord", "discord", "The Discord bot")
    from affray.discord.bot import commands_as_json
    from affray.discord.running import run

    if not commands:
        run(data, token)
    elif as_json:
        print(json.dumps({"commands": commands_as_json()}))
    else:
        for command in commands_as_json():
            inner = [each for each in command["options"] if each["type"] == _SUBCOMMAND]
            for each in inner or [command]:
                name = f"/{command['name']} {each['name'] if inner else ''}"
                print(f"{name:<16} {each['description']}")
