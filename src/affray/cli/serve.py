"""`affray serve`."""

from functools import partial
from typing import Annotated

import typer

from affray.cli.options import Data
from affray.discord.token import take_token
from affray.extras import require_extra


def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8642,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets phones join from the start.")
    ] = "127.0.0.1",
    public_url: Annotated[
        str,
        typer.Option(
            metavar="URL", help="The address that people use, behind an HTTPS proxy.", show_default=False
        ),
    ] = "",
    browser: Annotated[bool, typer.Option(help="Open the host's page, if this is a terminal.")] = True,
    new_host_link: Annotated[
        bool, typer.Option("--new-host-link", help="Revoke the host link and print a new one.")
    ] = False,
    discord: Annotated[
        bool,
        typer.Option("--discord", help="Run the Discord bot too, with its token in AFFRAY_DISCORD_TOKEN."),
    ] = False,
    data: Data = None,
) -> None:
    """Host the shared table, for a group to play from their browsers and phones."""
    bot = None
    if discord:
        token = take_token()
        require_extra("discord", "discord", "The Discord bot")
        from affray.discord.running import beside

        bot = partial(beside, token)
    from affray.web.server import run

    run(data, host, port, public_url, browser=browser, new_host_link=new_host_link, beside=bot)
