"""The client: it takes each interaction to whatever handles it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands

from affray.discord import filling, helping, hosting, playing, reading, seating, sending
from affray.discord.cards import Card
from affray.discord.commands import COMMANDS
from affray.discord.outages import OUTAGES
from affray.discord.replying import caller_of, reply
from affray.discord.tables import Handler, Tables, Visit
from affray.discord.taps import Act, Tap
from affray.errors import AffrayError, Forbidden, Stale
from affray.table.rooms import Rooms

_LOOKING: Mapping[Act, Handler] = {
    Act.SHEET: reading.sheet,
    Act.ADVICE: reading.advice,
    Act.LOG: reading.log,
    Act.SHELF: hosting.shelf,
}
_CHANGING: Mapping[Act, Handler] = {
    Act.USUAL: playing.usual,
    Act.PLAY: playing.play,
    Act.QUESTION: playing.question,
    Act.NARRATED: playing.narrate,
    Act.MOVES: playing.moves,
    Act.UNDO: playing.undo,
    Act.TAKE: seating.take,
    Act.CHARACTERS: seating.characters,
    Act.HELP: helping.help_out,
    Act.EDIT: reading.edit,
    Act.BRING: hosting.start_encounter,
    Act.SET: filling.set_field,
    Act.FIELDS: filling.other_field,
    Act.TYPED: filling.take_typing,
    Act.PRIVATE: filling.switch_private,
    Act.ASK_HELP: filling.ask_help,
    Act.SEND: filling.send,
    Act.ANSWER: filling.answer,
    Act.DECIDE: filling.decide,
}

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # Affray has no voice.


def command_tree(client: discord.Client) -> app_commands.CommandTree:
    # A table needs the bot in the server, so it is not offered for a user to install.
    tree = app_commands.CommandTree(client, allowed_installs=app_commands.AppInstallationType(guild=True))
    for command in COMMANDS:
        tree.add_command(command)
    return tree


def commands_as_json() -> list[dict[str, Any]]:
    tree = command_tree(discord.Client(intents=discord.Intents.none()))
    return [command.to_dict(tree) for command in tree.get_commands()]


class Bot(discord.Client):
    """It reads no message and lists no member. `page` gives the page's address, if this process serves it."""

    def __init__(self, rooms: Rooms, page: Callable[[], str] | None = None) -> None:
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.tables, self.tree = Tables(self, rooms, page), command_tree(self)
        self.connected: Callable[[], None] = lambda: None
        """Called whenever Discord has taken the bot in."""

    async def setup_hook(self) -> None:
        await self.tables.load()
        await self.tree.sync()

    async def on_ready(self) -> None:
        self.tables.wake()

    async def on_connect(self) -> None:
        self.connected()

    async def on_resumed(self) -> None:
        self.connected()
        self.tables.wake()

    async def on_thread_join(self, thread: discord.Thread) -> None:
        self.tables.wake(thread.id)

    async def on_raw_thread_update(self, change: discord.RawThreadUpdateEvent) -> None:
        self.tables.wake(change.thread_id)

    async def close(self) -> None:
        await self.tables.stop()
        await super().close()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Slash commands and their completions go to the tree."""
        if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            return
        refused: AffrayError | None = None
        try:
            tap = _tap_of(dict(interaction.data or {}))
            if modal := filling.modal_for(await self._visit(interaction, tap), tap):
                self.tables.rooms.requests.spend(caller_of(interaction).key)
                with suppress(*OUTAGES):
                    await interaction.response.send_modal(sending.modal("Affray", *modal))
                return
        except AffrayError as error:
            refused = error

        async def work() -> Card | None:
            if refused:
                raise refused
            visit = await self._visit(interaction, tap)
            if tap.act in _LOOKING:
                return await _LOOKING[tap.act](visit, tap)
            async with visit.announcer.taps:
                return await _CHANGING[tap.act](await self._visit(interaction, tap), tap)

        await reply(self.tables, interaction, work)

    async def _visit(self, interaction: discord.Interaction, tap: Tap) -> Visit:
        visit = await self.tables.visit(caller_of(interaction))
        if tap.campaign != visit.room.campaign.id:
            raise Stale("That belongs to a table that is no longer in this channel.")
        if tap.seat not in ("", visit.seat.id):
            raise Forbidden("That belongs to another seat than yours. Use /play.")
        return visit


def _tap_of(data: Mapping[str, Any]) -> Tap:
    boxes = (label["component"] for label in data.get("components", ()))
    typed = {box["custom_id"]: box.get("value") or "" for box in boxes}
    return Tap.read(data["custom_id"], data.get("values", ()), typed)
