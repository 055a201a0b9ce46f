"""The slash commands. Each docstring is what Discord shows, and has room for 100 characters."""

from typing import Any

import discord
from discord import app_commands
from discord.app_commands import Choice

from affray.discord import one_roll, playing, reading, typed
from affray.discord.replying import caller_of, named, reply, reply_aloud
from affray.discord.slash import at_table, game_names, suggest_at_table, suggest_from, tables_of
from affray.discord.table_commands import table

Interaction = discord.Interaction


async def _dice(interaction: Interaction, now: str) -> list[Choice[str]]:
    game, rolling = interaction.namespace.game or "", interaction.command is roll
    tables, caller = tables_of(interaction), caller_of(interaction)
    return await suggest_from(
        interaction, lambda: [now, *one_roll.completions(tables, caller, game, now, rolling=rolling)]
    )


async def _lines(interaction: Interaction, now: str) -> list[Choice[str]]:
    # The line as it stands comes first, since Enter takes the first.
    return await suggest_at_table(interaction, lambda visit: [now, *typed.completions(visit, now)])


async def _characters(interaction: Interaction, now: str) -> list[Choice[str]]:
    return await suggest_at_table(interaction, lambda visit: named(now, visit.cast))


_ONE_ROLL = {
    "game": "Whose rules, or plain. By default the table's, and plain dice where there is none",
    "dice": "The pool and any options, such as d10 2d8 vs hard, or plain dice such as 1d20+5",
    "private": "Show it only to you",
}


@app_commands.command()
@app_commands.allowed_contexts(guilds=True, dms=True)
@app_commands.describe(**_ONE_ROLL)
@app_commands.autocomplete(game=game_names, dice=_dice)
async def roll(interaction: Interaction, dice: str, game: str = "", private: bool = False) -> None:
    """Roll once, plain or by a game's rules. It needs no table."""
    tables, caller = tables_of(interaction), caller_of(interaction)
    await (reply if private else reply_aloud)(
        tables, interaction, lambda: one_roll.roll(tables, caller, game, dice)
    )


@app_commands.command()
@app_commands.allowed_contexts(guilds=True, dms=True)
@app_commands.describe(**_ONE_ROLL)
@app_commands.autocomplete(game=game_names, dice=_dice)
async def odds(interaction: Interaction, dice: str, game: str = "", private: bool = False) -> None:
    """The odds of one roll. It needs no table."""
    tables, caller = tables_of(interaction), caller_of(interaction)
    await (reply if private else reply_aloud)(
        tables, interaction, lambda: one_roll.odds(tables, caller, game, dice)
    )


@app_commands.command()
@app_commands.guild_only()
async def play(interaction: Interaction) -> None:
    """Open whatever the table is waiting for from you, or your other moves."""
    await at_table(interaction, playing.play)


@app_commands.command()
@app_commands.guild_only()
@app_commands.describe(line="A move or a command, and after a ! your own words. Try: help")
@app_commands.autocomplete(line=_lines)
async def do(interaction: Interaction, line: str) -> None:
    """Type a move or an answer."""
    await at_table(interaction, lambda visit: typed.obey(visit, line))


@app_commands.command()
@app_commands.guild_only()
@app_commands.describe(character="By default your own")
@app_commands.autocomplete(character=_characters)
async def sheet(interaction: Interaction, character: str = "") -> None:
    """See a character's sheet, in private."""
    await at_table(interaction, lambda visit: reading.sheet(visit, who=character))


@app_commands.command()
@app_commands.guild_only()
async def advice(interaction: Interaction) -> None:
    """Rank your next moves by the chance to win, in private."""
    await at_table(interaction, reading.advice)


@app_commands.command()
@app_commands.guild_only()
@app_commands.describe(exchange="Its number in the log; by default the latest")
async def undo(interaction: Interaction, exchange: app_commands.Range[int, 1] | None = None) -> None:
    """Take back a whole exchange."""
    await at_table(interaction, lambda visit: typed.obey(visit, f"undo {exchange or ''}"))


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
