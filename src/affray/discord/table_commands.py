"""The commands under `/table`. Each docstring is what Discord shows, and has room for 100 characters."""

from collections.abc import Awaitable, Callable

import discord
from discord import app_commands
from discord.app_commands import Choice

from affray.discord import hosting, permissions
from affray.discord.cards import Card
from affray.discord.replying import caller_of, named, reply
from affray.discord.slash import at_table, game_names, suggest_at_table, suggest_from, tables_of
from affray.discord.tables import Visit
from affray.errors import Unavailable
from affray.scenarios.reading import examples
from affray.table.uploads import Source

Interaction = discord.Interaction


_MENTIONS = "Mention whoever is waited for, as for play by post"
_FILES = {"file": "A scenario, or a party's spreadsheet", "beside": "A spreadsheet that the scenario names"}


async def _examples(interaction: Interaction, now: str) -> list[Choice[str]]:
    return await suggest_from(interaction, lambda: named(now, examples()))


async def _players(interaction: Interaction, now: str) -> list[Choice[str]]:
    return await suggest_at_table(interaction, lambda visit: named(now, hosting.players(visit)))


async def _encounters(interaction: Interaction, now: str) -> list[Choice[str]]:
    return await suggest_at_table(interaction, lambda visit: named(now, hosting.bringable(visit)))


async def _campaigns(interaction: Interaction, now: str) -> list[Choice[str]]:
    tables, caller = tables_of(interaction), caller_of(interaction)
    return await suggest_from(interaction, lambda: named(now, hosting.resumable(tables, caller)))


table = app_commands.Group(
    name="table",
    description="Start and run this channel's table.",
    guild_only=True,
    allowed_contexts=app_commands.AppCommandContext(guild=True),
)


async def _opening(interaction: Interaction, work: Callable[[], Awaitable[Card]]) -> None:
    tables = tables_of(interaction)

    async def checked() -> Card:
        if lacking := permissions.lacking(interaction):
            raise Unavailable(lacking)
        async with tables.opening:
            return await work()

    await reply(tables, interaction, checked)


@table.command()
@app_commands.describe(
    example="A ready-made conflict",
    game="For a blank table, or for a party's spreadsheet",
    name="What to call the campaign",
    mentions=_MENTIONS,
    **_FILES,
)
@app_commands.autocomplete(example=_examples, game=game_names)
async def start(
    interaction: Interaction,
    example: str = "",
    game: str = "",
    file: discord.Attachment | None = None,
    beside: discord.Attachment | None = None,
    name: str = "",
    mentions: bool = False,
) -> None:
    """Start a table here from an example, a file or nothing. You are its GM."""

    async def begin() -> Card:
        source = Source(example=example, files=await hosting.uploads([file, beside]))
        return await hosting.start(
            tables_of(interaction), caller_of(interaction), source, game, name, mentions=mentions
        )

    await _opening(interaction, begin)


@table.command()
@app_commands.describe(
    link="One that you ran before, or a GM's link. Nobody else sees what you type here", mentions=_MENTIONS
)
@app_commands.autocomplete(link=_campaigns)
async def resume(interaction: Interaction, link: str = "", mentions: bool = False) -> None:
    """Take up a saved campaign here."""
    tables, caller = tables_of(interaction), caller_of(interaction)
    await _opening(interaction, lambda: hosting.resume(tables, caller, link, mentions=mentions))


@table.command()
@app_commands.describe(encounter="From the shelf, or an example", **_FILES)
@app_commands.autocomplete(encounter=_encounters)
async def bring(
    interaction: Interaction,
    encounter: str = "",
    file: discord.Attachment | None = None,
    beside: discord.Attachment | None = None,
) -> None:
    """GM: start an encounter from the shelf, or bring in a file."""

    async def work(visit: Visit) -> Card | None:
        visit.require_gm()
        return await hosting.bring(visit, encounter, await hosting.uploads([file, beside]))

    await at_table(interaction, work)


@table.command()
async def board(interaction: Interaction) -> None:
    """Move the board to the foot of the channel."""

    async def work(visit: Visit) -> None:
        visit.seated()
        visit.spend()
        visit.announcer.move_board()

    await at_table(interaction, work)


@table.command()
@app_commands.describe(
    mentions=_MENTIONS,
    odds="Show players the odds",
    advice="Let players ask for advice",
    approval="Have each action wait for your approval",
)
async def settings(
    interaction: Interaction,
    mentions: bool | None = None,
    odds: bool | None = None,
    advice: bool | None = None,
    approval: bool | None = None,
) -> None:
    """GM: see or switch this table's settings."""
    switches = {"show_odds": odds, "show_advice": advice, "approve": approval}
    await at_table(interaction, lambda visit: hosting.change_settings(visit, mentions, **switches))


@table.command()
@app_commands.describe(to="The new GM")
async def handover(interaction: Interaction, to: discord.Member) -> None:
    """GM: make someone else the GM, secrets and all."""
    await at_table(interaction, lambda visit: hosting.hand_over(visit, to))


@table.command()
@app_commands.describe(player="Whose seat")
@app_commands.autocomplete(player=_players)
async def free(interaction: Interaction, player: str) -> None:
    """GM: free a player's seat. Their characters stay."""
    await at_table(interaction, lambda visit: hosting.free(visit, player))


@table.command()
@app_commands.describe(since="A day, a game session's number, or: last", players="GM: leave your secrets out")
async def recap(interaction: Interaction, since: str = "", players: bool = False) -> None:
    """Fetch the story so far, in private."""
    await at_table(interaction, lambda visit: hosting.recap(visit, since, players=players))


@table.command()
async def export(interaction: Interaction) -> None:
    """GM: fetch the whole campaign as a file, in private."""
    await at_table(interaction, hosting.export)


@table.command()
async def links(interaction: Interaction) -> None:
    """GM: fetch this table's links to the page, in private."""
    await at_table(interaction, hosting.links)


@table.command()
async def close(interaction: Interaction) -> None:
    """GM: take the table out of this channel. Its campaign is kept."""
    tables, caller, manages = (
        tables_of(interaction),
        caller_of(interaction),
        interaction.permissions.manage_channels,
    )
    await reply(tables, interaction, lambda: hosting.close(tables, caller, manages=manages))
