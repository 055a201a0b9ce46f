"""The slash commands. Each docstring is what Discord shows, and has room for 100 characters."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any, Protocol, cast

import discord
from discord import app_commands
from discord.app_commands import Choice

from affray.discord import hosting, one_roll, permissions, playing, reading, typed
from affray.discord.cards import Card
from affray.discord.replying import caller_of, named, reply, suggest
from affray.discord.tables import Tables, Visit
from affray.errors import Unavailable
from affray.games import TITLES
from affray.scenarios.reading import examples
from affray.web.uploads import Source

Interaction = discord.Interaction


class _HasTables(Protocol):
    tables: Tables


def _tables(interaction: Interaction) -> Tables:
    return cast(_HasTables, interaction.client).tables


async def _at_table(interaction: Interaction, work: Callable[[Visit], Awaitable[Card | None]]) -> None:
    tables = _tables(interaction)

    async def visit() -> Card | None:
        return await work(await tables.visit(caller_of(interaction)))

    await reply(tables, interaction, visit)


async def _from(interaction: Interaction, find: Callable[[], Iterable[str]]) -> list[Choice[str]]:
    tables = _tables(interaction)
    return await suggest(tables, interaction, lambda: tables.rooms.in_thread(find))


async def _from_table(interaction: Interaction, find: Callable[[Visit], Iterable[str]]) -> list[Choice[str]]:
    tables = _tables(interaction)

    async def found() -> Iterable[str]:
        return await tables.rooms.in_thread(find, await tables.visit(caller_of(interaction)))

    return await suggest(tables, interaction, found)


async def _games(interaction: Interaction, now: str) -> list[Choice[str]]:
    return await _from(
        interaction, lambda: [name for name, title in TITLES.items() if named(now, (name, title))]
    )


async def _examples(interaction: Interaction, now: str) -> list[Choice[str]]:
    return await _from(interaction, lambda: named(now, examples()))


async def _dice(interaction: Interaction, now: str) -> list[Choice[str]]:
    game, rolling = interaction.namespace.game or "", interaction.command is roll
    return await _from(interaction, lambda: [now, *one_roll.completions(game, now, rolling=rolling)])


async def _lines(interaction: Interaction, now: str) -> list[Choice[str]]:
    # The line as it stands comes first, since Enter takes the first.
    return await _from_table(interaction, lambda visit: [now, *typed.completions(visit, now)])


async def _characters(interaction: Interaction, now: str) -> list[Choice[str]]:
    return await _from_table(interaction, lambda visit: named(now, reading.cast(visit)))


async def _players(interaction: Interaction, now: str) -> list[Choice[str]]:
    return await _from_table(interaction, lambda visit: named(now, hosting.players(visit)))


async def _encounters(interaction: Interaction, now: str) -> list[Choice[str]]:
    return await _from_table(interaction, lambda visit: named(now, hosting.bringable(visit)))


_ONE_ROLL = {
    "game": "Which game",
    "dice": "The pool and any options, such as: d10 2d8 vs hard",
    "private": "Show it only to you",
}
_MENTIONS = "Mention whoever is waited for, as for play by post"
_FILES = {"file": "A scenario, or a party's spreadsheet", "beside": "A spreadsheet that the scenario names"}


@app_commands.command()
@app_commands.describe(**_ONE_ROLL)
@app_commands.autocomplete(game=_games, dice=_dice)
async def roll(interaction: Interaction, game: str, dice: str, private: bool = False) -> None:
    """Roll once by a game's rules. It needs no table."""
    tables, caller = _tables(interaction), caller_of(interaction)
    await reply(tables, interaction, lambda: one_roll.roll(tables, caller, game, dice), public=not private)


@app_commands.command()
@app_commands.describe(**_ONE_ROLL)
@app_commands.autocomplete(game=_games, dice=_dice)
async def odds(interaction: Interaction, game: str, dice: str, private: bool = False) -> None:
    """The exact odds of one roll. It needs no table."""
    tables, caller = _tables(interaction), caller_of(interaction)
    await reply(tables, interaction, lambda: one_roll.odds(tables, caller, game, dice), public=not private)


@app_commands.command()
@app_commands.guild_only()
async def play(interaction: Interaction) -> None:
    """Open whatever the table is waiting for from you, or your other moves."""
    await _at_table(interaction, playing.play)


@app_commands.command()
@app_commands.guild_only()
@app_commands.describe(line="A move or a command, as at the terminal. Try: help")
@app_commands.autocomplete(line=_lines)
async def do(interaction: Interaction, line: str) -> None:
    """Type a move or an answer."""
    await _at_table(interaction, lambda visit: typed.obey(visit, line))


@app_commands.command()
@app_commands.guild_only()
@app_commands.describe(character="By default your own")
@app_commands.autocomplete(character=_characters)
async def sheet(interaction: Interaction, character: str = "") -> None:
    """See a character's sheet, in private."""
    await _at_table(interaction, lambda visit: reading.sheet(visit, who=character))


@app_commands.command()
@app_commands.guild_only()
async def advice(interaction: Interaction) -> None:
    """Rank your next moves by the chance to win, in private."""
    await _at_table(interaction, reading.advice)


@app_commands.command()
@app_commands.guild_only()
@app_commands.describe(exchange="Its number in the log; by default the latest")
async def undo(interaction: Interaction, exchange: app_commands.Range[int, 1] | None = None) -> None:
    """Take back a whole exchange."""
    await _at_table(interaction, lambda visit: typed.obey(visit, f"undo {exchange or ''}"))


table = app_commands.Group(name="table", description="Start and run this channel's table.", guild_only=True)


async def _opening(interaction: Interaction, work: Callable[[], Awaitable[Card]]) -> None:
    tables = _tables(interaction)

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
@app_commands.autocomplete(example=_examples, game=_games)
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
            _tables(interaction), caller_of(interaction), source, game, name, mentions=mentions
        )

    await _opening(interaction, begin)


@table.command()
@app_commands.describe(link="The GM's link to it. Nobody else sees what you type here", mentions=_MENTIONS)
async def resume(interaction: Interaction, link: str, mentions: bool = False) -> None:
    """Take up a saved campaign here."""
    tables, caller = _tables(interaction), caller_of(interaction)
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

    async def work(visit: Visit) -> Card:
        visit.require_gm()
        return await hosting.bring(visit, encounter, await hosting.uploads([file, beside]))

    await _at_table(interaction, work)


@table.command()
async def board(interaction: Interaction) -> None:
    """Move the board to the foot of the channel."""

    async def work(visit: Visit) -> None:
        visit.seated()
        visit.spend()
        await visit.herald.move_board()

    await _at_table(interaction, work)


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
    await _at_table(interaction, lambda visit: hosting.change_settings(visit, mentions, **switches))


@table.command()
@app_commands.describe(to="The new GM")
async def handover(interaction: Interaction, to: discord.Member) -> None:
    """GM: make someone else the GM, secrets and all."""
    await _at_table(interaction, lambda visit: hosting.hand_over(visit, to))


@table.command()
@app_commands.describe(player="Whose seat")
@app_commands.autocomplete(player=_players)
async def free(interaction: Interaction, player: str) -> None:
    """GM: free a player's seat. Their characters stay."""
    await _at_table(interaction, lambda visit: hosting.free(visit, player))


@table.command()
@app_commands.describe(since="A day, a game session's number, or: last", players="GM: leave your secrets out")
async def recap(interaction: Interaction, since: str = "", players: bool = False) -> None:
    """Fetch the story so far, in private."""
    await _at_table(interaction, lambda visit: hosting.recap(visit, since, players=players))


@table.command()
async def export(interaction: Interaction) -> None:
    """GM: fetch the whole campaign as a file, in private."""
    await _at_table(interaction, hosting.export)


@table.command()
async def links(interaction: Interaction) -> None:
    """GM: fetch this table's links to the page, in private."""
    await _at_table(interaction, hosting.links)


@table.command()
async def close(interaction: Interaction) -> None:
    """GM: take the table out of this channel. Its campaign is kept."""
    tables, caller, manages = (
        _tables(interaction),
        caller_of(interaction),
        interaction.permissions.manage_channels,
    )
    await reply(tables, interaction, lambda: hosting.close(tables, caller, manages=manages))


COMMANDS: tuple[app_commands.Command[Any, ..., None] | app_commands.Group, ...] = (
    roll,
    odds,
    table,
    play,
    do,
    sheet,
    advice,
    undo,
)
