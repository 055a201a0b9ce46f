"""Telling a channel what happens at its table, wherever it was played.

It works from the log and from what the channel was last told, so after any failure it simply goes on from there.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from dataclasses import dataclass

import discord
from aiohttp import ClientError

from affray.campaign.seats import GM_SEAT, ONLOOKER
from affray.discord import sending, telling
from affray.discord.board import Cue, board, cue
from affray.discord.cards import Card, lines
from affray.discord.memory import ChannelTable, Memory
from affray.discord.permissions import HOW_TO_ALLOW
from affray.discord.text import digest, length
from affray.errors import AffrayError
from affray.table.room import Change, Room
from affray.table.views import seen_by

OUTAGES = (discord.HTTPException, ClientError, OSError)

_FIRST_RETRY_SECONDS = 5
_LAST_RETRY_SECONDS = 300
_ENTRIES_AT_ONCE = 200
_MOST_MESSAGES = 4
_MENTIONS_AT_ONCE = 20
_UNKNOWN_MESSAGE = 10008
_CLOSED = (
    "This table is closed here, since its GM's link was renewed or its campaign deleted. "
    "The GM can take it up again with /table resume."
)

log = logging.getLogger("affray")


@dataclass(frozen=True)
class _News:
    """`told` holds each exchange's text after its last entry's number, and reaches the entry `until`."""

    told: Sequence[tuple[int, str]]
    until: int
    more: bool
    cue: Cue
    board: Card
    waited: Sequence[int]


class Announcer:
    def __init__(
        self,
        table: ChannelTable,
        room: Room,
        memory: Memory,
        channel: discord.PartialMessageable,
        close: Callable[[], Awaitable[None]],
    ) -> None:
        self.table, self.room = table, room
        self.taps = asyncio.Lock()
        """Held from checking a tap until it has acted, so that a second tap sees what the first did."""
        self.mirrors: dict[int, Callable[[], None]] = {}
        """For each user with a form in view, what to call when the drafts have changed."""
        self._memory, self._channel, self._close = memory, channel, close
        self._task: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._retry: asyncio.TimerHandle | None = None
        self._due, self._stopped, self._patience = False, False, _FIRST_RETRY_SECONDS
        self._closed = False
        self._shown: _News | None = None
        room.watchers.append(self.wake)
        room.draft_watchers.append(self._drafted)

    def wake(self, change: Change | None = None) -> None:
        self._due = True
        if not self._stopped and (self._task is None or self._task.done()):
            self._task = self.begin(self._keep_up())

    def begin(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def idle(self) -> None:
        """Until the channel is up to date, or Discord has failed."""
        if self._tasks:
            await asyncio.wait(self._tasks)

    def stop(self, *, closed: bool = False) -> None:
        """What is being posted is still recorded, unless the table is `closed`."""
        self._closed |= closed
        if not self._stopped:
            self.room.watchers.remove(self.wake)
            self.room.draft_watchers.remove(self._drafted)
        self._stopped = True
        if self._retry:
            self._retry.cancel()

    async def keep(self) -> None:
        await self.room.work(lambda: None if self._closed else self._memory.keep(self.table))

    async def move_board(self) -> None:
        """Put the board at the foot of the channel."""
        await self.idle()
        old, self.table.board = self.table.board, 0
        self.wake()
        with suppress(*OUTAGES):
            await self._channel.get_partial_message(old).delete()

    def _drafted(self) -> None:
        self.wake()
        for refresh in list(self.mirrors.values()):
            refresh()

    async def _keep_up(self) -> None:
        if self._retry:
            self._retry.cancel()
        try:
            while self._due and not self._stopped:
                self._due = False
                await self._tell()
            self._patience = _FIRST_RETRY_SECONDS
        except (*OUTAGES, AffrayError) as error:
            if self._patience == _FIRST_RETRY_SECONDS:
                why = HOW_TO_ALLOW if isinstance(error, discord.Forbidden) else "It will be tried again."
                log.warning("%s could not be posted in Discord (%s). %s", self.room.campaign.name, error, why)
            self._retry = asyncio.get_running_loop().call_later(self._patience, self.wake)
            self._patience = min(2 * self._patience, _LAST_RETRY_SECONDS)
        except Exception:
            log.exception("%s could not be drawn for Discord.", self.room.campaign.name)

    async def _tell(self) -> None:
        table, news = self.table, await self.room.work(self._news)
        if news is None:
            await self._close()
            await self._channel.send(**sending.new(Card(_CLOSED)))
            return
        *earlier, last = _messages(news.told) or [(news.until, "")]
        for until, text in earlier:
            await self._post(Card(text), until)
        fresh = [user for user in news.waited if user not in table.waited][:_MENTIONS_AT_ONCE]
        self._due |= news.more or len(fresh) == _MENTIONS_AT_ONCE
        # Only the end of the news has the cue, and the board will have it if that is still to come.
        if last[1] and (news.more or not (table.board or fresh)):
            await self._post(Card(last[1]), news.until)
        elif last[1] or (fresh and not news.more):
            await self._post_cue(last[1], news, fresh)
        elif table.cue and (self._shown is None or self._shown.cue != news.cue):
            await self._change_cue(table.cue, Card(embeds=[news.cue.embed], rows=[news.cue.buttons]))
        waited = [user for user in table.waited if news.more or user in news.waited]
        if (table.posted, list(table.waited)) != (news.until, waited):
            table.posted, table.waited = news.until, waited
            await self.keep()
        if not news.more:
            await self._draw(news.board)
            self._shown = news

    def _news(self) -> _News | None:
        room, table = self.room, self.table
        if room.links.find(table.token) is None:
            return None
        until = min(room.campaign.revision, table.posted + _ENTRIES_AT_ONCE)
        entries = room.campaign.entries(max(0, until - table.posted), before=until + 1)
        now = cue(room)
        users = {seat: user for user, seat in self._memory.seats(table.campaign).items()} | {
            GM_SEAT.id: table.gm
        }
        waited = sorted({users[seat] for seat in now.waited if seat in users and table.mentions})
        told = telling.exchanges(seen_by(ONLOOKER, entries))
        return _News(told, until, until < room.campaign.revision, now, board(room, now), waited)

    async def _post(self, card: Card, until: int) -> int:
        # If Discord took it and we never heard, the same nonce keeps it from being shown twice.
        nonce = digest(
            self.table.channel, self.table.campaign, self.table.posted, until, card, self.table.cue
        )
        message = await self._channel.send(**sending.new(card), nonce=nonce)
        self.table.posted, self.table.waited = until, [*self.table.waited, *card.mentions]
        if card.rows:
            self.table.cue = message.id
        await self.keep()
        return message.id

    async def _post_cue(self, text: str, news: _News, fresh: Sequence[int]) -> None:
        old, called = self.table.cue, " ".join(f"<@{user}>" for user in fresh)
        called = f"{called}, the table waits for you." if fresh else ""
        # What is too long is cut from the end, and a mention must not be.
        whole = lines(text, called) if length(text + called) < sending.CONTENT_CHARS else lines(called, text)
        await self._post(Card(whole, [news.cue.embed], [news.cue.buttons], mentions=fresh), news.until)
        if old:
            await self._change_cue(old, Card())

    async def _change_cue(self, message: int, card: Card) -> None:
        keywords = sending.changed(card)
        with suppress(discord.NotFound):
            await self._channel.get_partial_message(message).edit(
                embeds=keywords["embeds"], view=keywords["view"]
            )

    async def _draw(self, card: Card) -> None:
        table = self.table
        if table.board and self._shown and self._shown.board == card:
            return
        if table.board:
            try:
                await self._channel.get_partial_message(table.board).edit(**sending.changed(card))
            except discord.NotFound as error:
                if error.code != _UNKNOWN_MESSAGE:
                    raise
            else:
                return
        table.board = (await self._channel.send(**sending.new(card))).id
        await self.keep()


def _messages(told: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
    """As many exchanges to a message as fit. A flood goes as one, which is then attached."""
    packed: list[tuple[int, str]] = []
    for until, text in told:
        if packed and length(both := f"{packed[-1][1]}\n\n{text}") <= sending.CONTENT_CHARS:
            packed[-1] = until, both
        else:
            packed.append((until, text))
    return packed if len(packed) <= _MOST_MESSAGES else [(told[-1][0], "\n\n".join(text for _, text in told))]
