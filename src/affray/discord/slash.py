"""What the slash commands share: finding the table, and completing from it."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Protocol, cast

import discord
from discord.app_commands import Choice

from affray.discord.cards import Card
from affray.discord.replying import caller_of, named, reply, suggest
from affray.discord.tables import Tables, Visit
from affray.games import TITLES

Interaction = discord.Interaction


class _HasTables(Protocol):
    tables: Tables


def tables_of(interaction: Interaction) -> Tables:
    return cast(_HasTables, interaction.client).tables


async def at_table(interaction: Interaction, work: Callable[[Visit], Awaitable[Card | None]]) -> None:
    tables = tables_of(interaction)

    async def visit() -> Card | None:
        return await work(await tables.visit(caller_of(interaction)))

    await reply(tables, interaction, visit)


async def suggest_from(interaction: Interaction, find: Callable[[], Iterable[str]]) -> list[Choice[str]]:
    tables = tables_of(interaction)
    return await suggest(tables, interaction, lambda: tables.rooms.runner.in_thread(find))


async def suggest_at_table(
    interaction: Interaction, find: Callable[[Visit], Iterable[str]]
) -> list[Choice[str]]:
    tables = tables_of(interaction)

    async def found() -> Iterable[str]:
        return await tables.rooms.runner.in_thread(find, await tables.visit(caller_of(interaction)))

    return await suggest(tables, interaction, found)


async def game_names(interaction: Interaction, now: str) -> list[Choice[str]]:
    return await suggest_from(
        interaction, lambda: [name for name, title in TITLES.items() if named(now, (name, title))]
    )
