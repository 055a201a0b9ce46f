"""The channels that have a table, and who is asking at one. A channel names its table, so no user can name another."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import discord

from affray.campaign.commands import Command
from affray.campaign.entries import Entry
from affray.campaign.links import Link
from affray.campaign.seats import ONLOOKER, Seat
from affray.discord.announcer import Announcer
from affray.discord.cards import Card
from affray.discord.memory import ChannelTable, Memory
from affray.discord.taps import Act, Tap
from affray.errors import AffrayError, Forbidden, Illegal
from affray.table import playing
from affray.table.room import Room
from affray.table.rooms import Rooms
from affray.table.typed import cast_seen

_LAST_WORDS_SECONDS = 5

log = logging.getLogger("affray")


@dataclass(frozen=True)
class Caller:
    """`retry` is unique to one interaction, however often Discord delivers it."""

    channel: int
    user: int
    name: str
    retry: str

    @property
    def key(self) -> str:
        """For the limits, which hold for each user as they do for each link."""
        return f"discord {self.user}"


class Tables:
    """`page` gives the address of the shared table's page, if this process serves it."""

    def __init__(self, client: discord.Client, rooms: Rooms, page: Callable[[], str] | None) -> None:
        self.rooms, self.page, self.memory = rooms, page, Memory(rooms.campaigns.database)
        self.saved: dict[int, ChannelTable] = {}
        self.announcers: dict[int, Announcer] = {}
        self.opening = asyncio.Lock()
        """Held from finding a channel free until it has its table."""
        self._client = client

    async def load(self) -> None:
        self.saved = {table.channel: table for table in await self.rooms.runner.in_thread(self.memory.tables)}
        for table in list(self.saved.values()):
            try:
                await self._announcer(table)
            except AffrayError as error:
                log.warning("%s", error)

    def wake(self, channel: int | None = None) -> None:
        for announcer in self.announcers.values():
            if channel in (None, announcer.table.channel):
                announcer.wake()

    async def stop(self) -> None:
        for announcer in self.announcers.values():
            announcer.stop()
        # What is being posted gets a moment to be recorded, or it would be posted again at the next start.
        with suppress(TimeoutError):
            async with asyncio.timeout(_LAST_WORDS_SECONDS):
                for announcer in list(self.announcers.values()):
                    await announcer.idle()

    async def open(self, table: ChannelTable) -> Announcer:
        """A campaign is in one channel at a time, so it leaves any other."""
        for other in list(self.saved.values()):
            if other.campaign == table.campaign or other.channel == table.channel:
                moves = other.campaign == table.campaign and other.channel != table.channel
                # The other channel may be private, or in another server, so it is not named.
                await self.close(other, "This table has moved to another channel." if moves else "")
        self.saved[table.channel] = table
        announcer = await self._announcer(table)
        await announcer.keep()
        announcer.wake()
        return announcer

    async def close(self, table: ChannelTable, notice: str = "") -> None:
        """The board is taken down, and the channel is given the `notice`."""
        if self.saved.get(table.channel) is not table:
            return
        del self.saved[table.channel]
        announcer = self.announcers.pop(table.channel, None)
        if announcer:
            announcer.stop(closed=True)
        forget = partial(self.memory.close, table)
        await (announcer.room.work(forget) if announcer else self.rooms.runner.in_thread(forget))
        if announcer:
            await announcer.leave(notice, _LAST_WORDS_SECONDS)

    async def visit(self, caller: Caller) -> "Visit":
        table = self.saved.get(caller.channel)
        gm = table and self.rooms.links.find(table.token)
        if not (table and gm):
            raise Illegal("There is no table in this channel. Start one with /table start.")
        announcer = await self._announcer(table)
        if caller.user == table.gm:
            return Visit(self, announcer, caller, gm)
        seat = self.memory.seats(table.campaign).get(caller.user)
        return Visit(
            self,
            announcer,
            caller,
            next((link for link in announcer.room.players() if link.id == seat), None),
        )

    async def _announcer(self, table: ChannelTable) -> Announcer:
        room = await self.rooms.room(table.campaign)
        if table.channel not in self.announcers:
            channel = self._client.get_partial_messageable(table.channel)
            self.announcers[table.channel] = Announcer(
                table, room, self.memory, channel, partial(self.close, table)
            )
        return self.announcers[table.channel]


@dataclass(frozen=True)
class Visit:
    """One user's one interaction with the table in their channel. With no `link`, they only watch."""

    tables: Tables
    announcer: Announcer
    caller: Caller
    link: Link | None

    @property
    def room(self) -> Room:
        return self.announcer.room

    @property
    def seat(self) -> Seat:
        return (self.link and self.link.seat) or ONLOOKER

    @property
    def gm(self) -> bool:
        return self.seat.role == "gm"

    @property
    def cast(self) -> list[str]:
        position = self.room.campaign.position
        return cast_seen(position, self.seat.sight(position))

    def seated(self) -> Link:
        if self.link is None:
            raise Forbidden("You have no seat at this table. Take a character with a button on the board.")
        return self.link

    def require_gm(self) -> None:
        if not self.gm:
            raise Forbidden("Only the GM can do this. Ask them.")

    def id(self, act: Act, *args: object) -> str:
        """For a component that only this seat may use."""
        return Tap(act, self.room.campaign.id, self.seat.id, [str(each) for each in args]).id

    def spend(self) -> None:
        self.tables.rooms.commands.spend(self.caller.key)

    async def submit(self, command: Command, retry: str = "", seen: int | None = None) -> Sequence[Entry]:
        link = self.seated()
        self.spend()
        return await playing.submit(self.room, link, command, retry or self.caller.retry, seen)


Handler = Callable[[Visit, Tap], Awaitable[Card | None]]
