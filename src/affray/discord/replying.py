"""Answering an interaction: acknowledge it at once, then do the work, then say how it went."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace

import discord
from discord.app_commands import Choice

from affray import words
from affray.discord import permissions, sending, telling
from affray.discord.cards import OPTIONS, Card, lines
from affray.discord.mirror import TOKEN_SECONDS, Mirror
from affray.discord.outages import OUTAGES
from affray.discord.tables import Caller, Tables
from affray.discord.text import escaped, length, start_of
from affray.errors import AffrayError

_COMPLETION_SECONDS = 2
"""A completion cannot be deferred, and has 3 seconds in all."""
_QUICK_SECONDS = 1
_POST_SECONDS = 3
_CHOICE_CHARS = 100

log = logging.getLogger("affray")


def caller_of(interaction: discord.Interaction) -> Caller:
    user = interaction.user
    return Caller(interaction.channel_id or 0, user.id, user.display_name, f"discord {interaction.id}")


def refusal(error: AffrayError) -> Card:
    return Card(escaped(telling.worded(str(error))))


async def reply(
    tables: Tables, interaction: discord.Interaction, work: Callable[[], Awaitable[Card | None]]
) -> None:
    """Only the user sees the reply. It replaces a private message that was tapped, which goes if there is none."""
    command = interaction.type is discord.InteractionType.application_command
    try:
        await interaction.response.defer(ephemeral=True, thinking=command)
    except OUTAGES:
        return  # It is a replay, or the user has been told that it failed. Either way nothing must happen.
    caller, message, board = caller_of(interaction), interaction.message, 0
    private = message is not None and message.flags.ephemeral
    if announcer := tables.announcers.get(caller.channel):
        board = announcer.table.board
        if private:
            announcer.mirrors.pop(caller.user, None)
    with announcer.attending(caller.user) if announcer else nullcontext():
        card, refused = await _outcome(tables, interaction, work)
        if announcer := tables.announcers.get(caller.channel):
            await announcer.told(_POST_SECONDS)
    if announcer and not refused and (trouble := permissions.trouble(interaction, announcer.failure)):
        card = replace(card or Card(), text=lines(f"\u26a0 {escaped(trouble)}", card.text if card else ""))
    with _unless_discord_fails():
        sent: discord.InteractionMessage | discord.WebhookMessage | None = None
        # A reply goes below the result that it follows from.
        moved = announcer is not None and announcer.table.board != board
        if not (command or (private and not refused)):
            if message and private and "values" in (interaction.data or ()):
                await interaction.edit_original_response(view=sending.as_it_was(message))
            if card:
                sent = await interaction.followup.send(**sending.new(card), ephemeral=True, wait=True)
        elif card is None:
            await interaction.delete_original_response()
        elif moved:
            sent = await _afresh(interaction, card)
        else:
            sent = await interaction.edit_original_response(**sending.changed(card))
        if card and card.form and sent:
            with suppress(AffrayError):
                Mirror(await tables.visit(caller), card, sent)


async def reply_aloud(
    tables: Tables, interaction: discord.Interaction, work: Callable[[], Awaitable[Card | None]]
) -> None:
    """For work that changes nothing. A refusal is private, so the acknowledgement waits a moment for the outcome."""
    outcome = asyncio.create_task(_outcome(tables, interaction, work))
    await asyncio.wait([outcome], timeout=_QUICK_SECONDS)
    with _unless_discord_fails():
        if slow := not outcome.done():
            await interaction.response.defer(thinking=True)
        card, refused = await outcome
        assert card
        if not slow:
            await interaction.response.send_message(**sending.new(card), ephemeral=refused)
        elif refused:
            await _afresh(interaction, card)
        else:
            await interaction.edit_original_response(**sending.changed(card))


async def _afresh(interaction: discord.Interaction, card: Card) -> discord.WebhookMessage:
    """A new private message in place of the response."""
    if interaction.type is discord.InteractionType.application_command:
        # Until a deferred response is edited, Discord takes a follow-up for that edit, public or not.
        await interaction.edit_original_response(content="\u2026")
    sent = await interaction.followup.send(**sending.new(card), ephemeral=True, wait=True)
    await interaction.delete_original_response()
    return sent


@contextmanager
def _unless_discord_fails() -> Iterator[None]:
    try:
        yield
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
