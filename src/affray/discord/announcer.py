"""Telling a channel what happens at its table, wherever it was played.

It works from the log and from what the channel was last told, so after any failure it simply goes on from there.
"""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

import discord

from affray import limits
from affray.campaign.seats import GM_SEAT
from affray.discord import sending
from affray.discord.cards import Card, lines
from affray.discord.edits import Edits
from affray.discord.memory import Call, ChannelTable, Memory
from affray.discord.news import Backlog, News, Told, gather
from affray.discord.outages import OUTAGES, UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, code_of, may_pass
from affray.discord.permissions import HOW_TO_ALLOW
from affray.discord.text import digest, length
from affray.errors import AffrayError
from affray.table.room import Change, Room

T = TypeVar("T")

_FIRST_RETRY_SECONDS = 5
_LAST_RETRY_SECONDS = 300
_EDIT_SECONDS = 2
"""A result whose edit takes longer is posted afresh."""
_POSTS_KEPT = 2 * limits.OPEN_EXCHANGES
_CLOSED = (
    "This table is closed here, since its GM's link was renewed or its campaign deleted. "
    "The GM can take it up again with /table resume."
)

log = logging.getLogger("affray")


class Announcer:
    def __init__(
        self,
        table: ChannelTable,
        room: Room,
        memory: Memory,
        channel: discord.PartialMessageable,
        close: Callable[[str], Coroutine[None, None, None]],
    ) -> None:
        self.table, self.room = table, room
        self.taps = asyncio.Lock()
        """Held from checking a tap until it has acted, so that a second tap sees what the first did."""
        self.mirrors: dict[int, Callable[[], None]] = {}
        """For each user with a form in view, what to call when the table or its drafts have changed."""
        self.failure: Exception | None = None
        """Why the channel is behind, if it is."""
        self._memory, self._channel, self._close = memory, channel, close
        self._edits = Edits(channel, self.begin, self._edited)
        self._task: asyncio.Task[None] | None = None
        self._tasks: set[asyncio.Task[Any]] = set()
        self._retry: asyncio.TimerHandle | None = None
        self._due, self._stopped, self._patience = False, False, _FIRST_RETRY_SECONDS
        self._closed, self._moving = False, False
        self._shown: Card | None = None
        self._held: Told | None = None
        """The exchange that has the board under it."""
        self._here: list[int] = []
        self._hushed, self._notices = 0, list[str]()
        self._untidy = dict(table.untidy)
        room.watchers.append(self._changed)
        room.draft_watchers.append(self._changed)

    def wake(self) -> None:
        self._due = True
        if not self._stopped and (self._task is None or self._task.done()):
            self._task = self.begin(self._keep_up())

    def begin(self, work: Coroutine[None, None, T]) -> asyncio.Task[T]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def idle(self) -> None:
        """Until the channel is up to date, or Discord has failed."""
        while self._tasks:
            await asyncio.wait(self._tasks)

    async def told(self, seconds: float) -> None:
        """Until the news is posted, whatever edits are still on their way."""
        if not (self._shown or self._retry):
            self.wake()
        if self._task:
            await asyncio.wait([self._task], timeout=seconds)

    def stop(self, *, closed: bool = False) -> None:
        """What is being posted is still recorded, unless the table is `closed`."""
        self._closed |= closed
        if not self._stopped:
            self.room.watchers.remove(self._changed)
            self.room.draft_watchers.remove(self._changed)
        self._stopped = True
        if self._retry:
            self._retry.cancel()

    async def keep(self) -> None:
        await self.room.work(lambda: None if self._closed else self._memory.keep(self.table))

    def move_board(self, notice: str = "") -> None:
        """Put the board at the foot of the channel, under any `notice`."""
        self._moving = True
        self._notices += filter(None, [notice])
        self.wake()

    @contextmanager
    def attending(self, user: int) -> Iterator[None]:
        """Nobody is mentioned for what their own tap has brought about."""
        self._here.append(user)
        try:
            yield
        finally:
            self._here.remove(user)

    @contextmanager
    def hushed(self) -> Iterator[None]:
        """While Affray plays for everyone, the table waits for nobody."""
        self._hushed += 1
        try:
            yield
        finally:
            self._hushed -= 1
            self.wake()

    async def leave(self, notice: str, seconds: float) -> None:
        """Once it is stopped. What Discord fails now is not tried again."""
        posting = None if self._task is asyncio.current_task() else self._task

        async def take_down() -> None:
            if posting:
                await asyncio.wait([posting])
            board = self.table.board
            if notice:
                with suppress(*OUTAGES):
                    await self._send(Card(notice))
            held = self._held
            if held is None and self._tells(board):
                await self._strip(board)
            elif board:
                await self._edits.ask(board, held.card if held else None)

        await asyncio.wait([self.begin(take_down())], timeout=seconds)

    def _changed(self, change: Change | None = None) -> None:
        self.wake()
        for refresh in list(self.mirrors.values()):
            refresh()

    async def _keep_up(self) -> None:
        if self._retry:
            self._retry.cancel()
        self._retry = None
        self._edits.retry()
        try:
            while self._due and not self._stopped:
                # One tap may make several commands, and they are told as one.
                async with self.taps:
                    self._due = False
                await self._tell()
            self.failure = None
        except (*OUTAGES, AffrayError) as error:
            self.failure, self._shown = error, None
            self._failed(error)
        except Exception:
            log.exception("%s could not be drawn for Discord.", self.room.campaign.name)

    def _edited(self, error: Exception | None, message: int) -> None:
        if error is None:
            self._patience = _FIRST_RETRY_SECONDS
            return
        if message == self.table.board:
            self._shown = None
            if code_of(error) == UNKNOWN_MESSAGE:
                self.move_board()
        # An archived thread is left asleep. Its board is drawn at the next post or tap.
        if may_pass(error) or code_of(error) == UNKNOWN_CHANNEL:
            self._failed(error)

    def _failed(self, error: Exception) -> None:
        if self._stopped or self._retry:
            return
        why = HOW_TO_ALLOW if isinstance(error, discord.Forbidden) else "It will be tried again."
        if code_of(error) == UNKNOWN_CHANNEL:
            why = "Its channel is gone. Its GM can take it up elsewhere with /table resume."
            self.stop()
            self.begin(self._close(""))
        elif may_pass(error):
            self._retry = asyncio.get_running_loop().call_later(self._patience, self.wake)
        if self._patience == _FIRST_RETRY_SECONDS or self._stopped:
            log.warning("%s could not be posted in Discord (%s). %s", self.room.campaign.name, error, why)
        self._patience = min(2 * self._patience, _LAST_RETRY_SECONDS)

    def _news(self) -> News | Backlog | None:
        table = self.table
        if self.room.links.find(table.token) is None:
            return None
        users = {seat: user for user, seat in self._memory.seats(table.campaign).items()}
        users = users | {GM_SEAT.id: table.gm} if table.mentions and not self._hushed else {}
        return gather(self.room, table, users, list(self._here), self._untidy)

    async def _tell(self) -> None:
        table, news = self.table, await self.room.work(self._news)
        if news is None:
            await self._close(_CLOSED)
        elif isinstance(news, Backlog):
            for until, text in news.texts:
                if text:
                    await self._send(Card(text))
                table.posted, self._due = until, True
                await self.keep()
        else:
            before = replace(table)
            await self._show(news)
            reached = {each.post.exchange: each.post.until for each in news.amended}
            table.posts = [
                each._replace(until=reached.get(each.exchange, each.until)) for each in table.posts
            ]
            table.posted, table.waited = news.until, news.waited
            table.untidy = [each for each in self._edits.pending if each[0] != table.board]
            if table != before:
                await self.keep()

    async def _show(self, news: News) -> None:
        """Posts come first, so that none waits for an edit, and since a post wakes an archived thread."""
        table, held = self.table, news.held
        self._held, were = held, table.calls
        while self._notices:
            await self._send(Card(self._notices[0]))
            del self._notices[0]
        for told in news.posted[:-1]:
            await self._post(told, told.card)
            await self.keep()
        if news.posted or news.called or self._moving or not table.board:
            await self._post_board(news, news.posted[-1] if news.posted else None)
        elif (card := _calling(news.board, held, _called(news, table.board))) != self._shown or news.amended:
            self._shown, edit = card, self._edits.ask(table.board, card)
            if news.amended:
                await asyncio.wait([edit], timeout=_EDIT_SECONDS)
                if not (edit.done() and edit.result()):
                    await self._post_board(news, held if held in news.amended else None)
        for told in news.amended:
            if told is not held:
                self._redraw(news, told.post.message, told)
        answered = {call.message for call in were if call not in news.calls}
        for message in answered | {message for message, goes in self._untidy.items() if goes}:
            if message != table.board and not self._tells(message):
                self._redraw(news, message, None)
        self._untidy = {}
        table.calls = [*news.calls, *(Call(user, table.board) for user in news.called)]

    async def _post_board(self, news: News, told: Told | None) -> None:
        """Under a new message. The one that had it keeps only its own text, or goes if it has none."""
        table, old, older = self.table, self.table.board, self.table.cue
        card = _calling(news.board, told, news.called)
        table.board = await self._post(told, card)
        table.cue, self._moving, self._shown, self._held = 0, False, card, told
        if old and (news.held is None or self._tells(old)):
            self._redraw(news, old, news.held)
        if older:
            self.begin(self._strip(older))

    def _redraw(self, news: News, message: int, told: Told | None) -> None:
        card = _calling(told.card if told else Card(), told, _called(news, message))
        self._edits.ask(message, card if card.text else None)

    def _tells(self, message: int) -> bool:
        return any(post.message == message for post in self.table.posts)

    async def _strip(self, message: int) -> None:
        with suppress(*OUTAGES):
            await self._channel.get_partial_message(message).edit(embeds=[], view=None)

    async def _post(self, told: Told | None, card: Card) -> int:
        """An exchange has one message, so any that it had goes."""
        table, message = self.table, await self._send(card)
        if told:
            others = [post for post in table.posts if post.exchange != told.post.exchange]
            # One with a mention in it is still to be amended.
            old = [
                post for post in others[:-_POSTS_KEPT] if any(c.message == post.message for c in table.calls)
            ]
            table.posts = [*old, *others[-_POSTS_KEPT:], told.post._replace(message=message)]
            if told.post.message:
                self._edits.ask(told.post.message, None)
        return message

    async def _send(self, card: Card) -> int:
        table = self.table
        # If Discord took it and we never heard, the same nonce keeps it from being shown twice.
        nonce = digest(table.channel, table.campaign, table.posted, table.board, table.posts[-1:], card)
        message = await self._channel.send(**sending.new(card), nonce=nonce)
        self._patience = _FIRST_RETRY_SECONDS
        return message.id


def _called(news: News, message: int) -> list[int]:
    return [call.user for call in news.calls if call.message == message]


def _calling(card: Card, told: Told | None, users: Sequence[int]) -> Card:
    """The card with an exchange's text, and a mention of these users."""
    text, called = told.card.text if told else "", " ".join(f"<@{user}>" for user in users)
    called = f"{called}, the table waits for you." if called else ""
    # What is too long is cut from the end, and a mention must not be.
    text = lines(text, called) if length(text + called) < sending.CONTENT_CHARS else lines(called, text)
    return replace(card, text=text, mentions=users)
