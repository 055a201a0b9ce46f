"""Answering an interaction: acknowledge it at once, then do the work, then say how it went."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

import discord
from discord.app_commands import Choice

from affray import words
from affray.discord import permissions, sending, telling
from affray.discord.announcer import OUTAGES
from affray.discord.cards import OPTIONS, Card
from affray.discord.mirror import TOKEN_SECONDS, Mirror
from affray.discord.tables import Caller, Tables
from affray.discord.text import escaped, length, start_of
from affray.errors import AffrayError

_COMPLETION_SECONDS = 2
"""A completion cannot be deferred, and has 3 seconds in all."""
_CHOICE_CHARS = 100

log = logging.getLogger("affray")


def caller_of(interaction: discord.Interaction) -> Caller:
    user = interaction.user
    return Caller(interaction.channel_id or 0, user.id, user.display_name, f"discord {interaction.id}")


def refusal(error: AffrayError) -> Card:
    return Card(escaped(telling.worded(str(error))))


async def reply(
    tables: Tables,
    interaction: discord.Interaction,
    work: Callable[[], Awaitable[Card | None]],
    *,
    public: bool = False,
) -> None:
    """Only the user sees the reply, unless it is `public`. A tap on a private message redraws that message."""
    command = interaction.type is discord.InteractionType.application_command
    try:
        await interaction.response.defer(ephemeral=not public, thinking=command)
    except OUTAGES:
        return  # It is a replay, or the user has been told that it failed. Either way nothing must happen.
    caller = caller_of(interaction)
    if announcer := tables.announcers.get(caller.channel):
        announcer.mirrors.pop(caller.user, None)
    card, refused = await _outcome(tables, interaction, work)
    in_place = command or (
        not refused and interaction.message is not None and interaction.message.flags.ephemeral
    )
    try:
        edit: Callable[..., Awaitable[object]] = interaction.edit_original_response
        if in_place:
            await edit(**sending.changed(card or Card("Done.")))
        elif card:
            edit = (await interaction.followup.send(**sending.new(card), ephemeral=True, wait=True)).edit
        if card and card.form:
            with suppress(AffrayError):
                Mirror(await tables.visit(caller), card, edit)
        if (
            not refused
            and interaction.channel_id in tables.saved
            and (lacking := permissions.lacking(interaction))
        ):
            await interaction.followup.send(**sending.new(Card(lacking)), ephemeral=True)
    except OUTAGES as error:
        # A network error's own words may hold the interaction's token.
        said = error if isinstance(error, discord.HTTPException) else type(error).__name__
        log.warning("A reply did not reach Discord (%s). Whatever was played is saved.", said)


async def _outcome(
    tables: Tables, interaction: discord.Interaction, work: Callable[[], Awaitable[Card | None]]
) -> tuple[Card | None, bool]:
    try:
        tables.rooms.requests.spend(caller_of(interaction).key)
        async with asyncio.timeout(TOKEN_SECONDS):
            return await work(), False
    except AffrayError as error:
        return refusal(error), True
    except TimeoutError:
        return Card("That took too long, so Affray has stopped. Whatever was played is saved."), True
    except OUTAGES:
        return Card("Discord failed while Affray was at work. Try again."), True
    except Exception:
        log.exception("An interaction failed.")
        return Card(
            "Something went wrong in Affray. Its host can see what, and the board has the latest."
        ), True


async def suggest(
    tables: Tables, interaction: discord.Interaction, find: Callable[[], Awaitable[Iterable[str]]]
) -> list[Choice[str]]:
    """Each is shown as it will be typed, so that the user can go on from it."""
    with suppress(AffrayError, TimeoutError):
        tables.rooms.requests.spend(caller_of(interaction).key)
        async with asyncio.timeout(_COMPLETION_SECONDS):
            found = dict.fromkeys(words.plain(each).strip() for each in await find())
            return [Choice(name=each, value=each) for each in found if 0 < length(each) <= _CHOICE_CHARS][
                :OPTIONS
            ]
    return []


def named(typed: str, names: Iterable[str]) -> list[str]:
    """The names that hold what was typed. The start of a long one is enough to find it by."""
    return [start_of(name, _CHOICE_CHARS) for name in names if words.fold(typed) in words.fold(name)]
