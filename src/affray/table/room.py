"""One table while people are at it. Every face sends its commands here, and hears of changes from here.

A table does one thing at a time, so all its seats hear of them in one order, and only once they are on disk.
Its `Runner` says where each piece of the work is done.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar
from uuid import uuid4

from pydantic_core import to_json

from affray.campaign.campaign import Campaign, Proposal
from affray.campaign.commands import Bring, Command, Undo
from affray.campaign.draft_store import DraftStore
from affray.campaign.entries import Entry
from affray.campaign.links import Link, Links
from affray.campaign.seats import Seat
from affray.errors import AffrayError
from affray.table import turns
from affray.table.claims import Claims
from affray.table.listeners import BEHIND, REVOKED, Listener
from affray.table.replies import Place, View
from affray.table.runner import Overrun, Runner
from affray.table.turns import News, Order
from affray.table.views import Audience, joined, log_page, seating, views

T = TypeVar("T")

# Threads share Python's one lock, so whatever passes one of these is better done in a worker.
_LARGE_BYTES = 40_000
_FAR_BACK = 20

log = logging.getLogger("affray")


@dataclass(frozen=True)
class Change:
    """What a watcher is told. With no entries, it was the seats, links or settings that changed.

    The entries are the GM's. Show a seat only `entry.seen_by(seat)`.
    """

    revision: int
    entries: Sequence[Entry] = ()


@dataclass
class _Post:
    """Messages that may have been written in a thread, for the loop to send."""

    messages: list[tuple[Listener, bytes | int]] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)


class Room:
    """`campaign` may be read at any time, and is changed only through the methods here."""

    def __init__(self, campaign: Campaign, runner: Runner) -> None:
        self.campaign, self.runner, self.database = campaign, runner, campaign.database
        self.links = Links(self.database)
        self.settings, self._seats = self.campaign.settings, self._players_seats()
        self.shown = views(campaign, self.settings)
        """The table as its seats were last told of it."""
        self._store = DraftStore(campaign)
        self.drafts = self._store.load(self.shown, self._seats)
        self.claims = Claims()
        self.listeners: list[Listener] = []
        self.watchers: list[Callable[[Change], object]] = []
        """Each is called on the event loop after every change, in order. Add and remove your own."""
        self.draft_watchers: list[Callable[[], object]] = []
        """Each is called on the event loop after the drafts may have changed."""
        self.touched = time.monotonic()
        self.unsolved_at: int | None = None
        """The revision that Affray last played to without its solver."""
        self._order, self._post, self._pace = asyncio.Lock(), _Post(), runner.pace()
        self._published = campaign.revision
        self._large = len(to_json(self.campaign.saved)) > _LARGE_BYTES

    async def submit(
        self, command: Command, seat: Seat, retry: str = "", seen: int | None = None, pool: str = ""
    ) -> list[Entry]:
        """Carry out a seat's command, as `Campaign.submit` does, and tell everyone once it is saved."""
        return await self._in_order(lambda: self._submit(Order(command, seat, retry, seen, pool)))

    async def view(self, seat: Seat) -> View:
        """All that this seat sees."""
        return await self.work(lambda: self._view(seat))

    async def work(self, job: Callable[[], T]) -> T:
        """Run `job` off the event loop, while nothing else happens at this table."""
        return await self._in_order(lambda: self._pace.run(job))

    async def redraft(self, job: Callable[[], T]) -> T:
        """Run a `job` that changes `drafts`, and tell each seat whose sight of them is now different."""
        result = await self.work(lambda: _then(job, self._tell_drafts))
        for watcher in list(self.draft_watchers):
            watcher()
        return result

    async def reseat(self, job: Callable[[], T]) -> T:
        """Run a `job` that changes seats, links or settings, and tell each listener its place, or that it has none."""
        return await self.work(lambda: _then(job, self._tell_seats))

    async def catch_up(self) -> None:
        """Tell everyone of what other processes have played or changed."""
        await self.work(self._follow_others)

    async def listen(self, listener: Listener) -> None:
        """Send the whole view, and from then on every change. None can fall in between."""

        def welcome() -> None:
            link = self.links.find(listener.token)
            if not (link and link.seat):
                self._post.messages.append((listener, REVOKED))
                return
            view = self._view(link.seat)
            listener.seat, listener.drafts = link.seat, view["drafts"]
            self._post.messages.append((listener, to_json({"type": "view", **view})))
            self.listeners.append(listener)

        await self.work(welcome)

    async def leave(self, listener: Listener) -> None:
        def part() -> None:
            self.listeners = [other for other in self.listeners if other is not listener]
            if not any(other.seat.id == listener.seat.id for other in self.listeners):
                self.drafts.left(listener.seat)

        await self.redraft(part)

    def players(self) -> list[Link]:
        return self.links.players(self.campaign.id)

    async def _in_order(self, step: Callable[[], Awaitable[T]]) -> T:
        async def in_turn() -> T:
            async with self._order:
                try:
                    return await step()
                finally:
                    self._send()

        self.touched = time.monotonic()
        # A thread cannot be stopped, so a caller that gives up must not let the next step begin.
        return await self.runner.to_the_end(in_turn())

    def _send(self) -> None:
        post, self._post = self._post, _Post()
        for listener, message in post.messages:
            listener.tell(message)
        for change in post.changes:
            for watcher in list(self.watchers):
                try:
                    watcher(change)
                except Exception:
                    log.exception("A watcher of %s failed.", self.campaign.id)

    async def _submit(self, order: Order) -> list[Entry]:
        try:
            heavy = self._pace.needs_worker(large=self._is_large(order))
            return await (self._take_in_worker(order) if heavy else self._take(order))
        except AffrayError:
            if self.campaign.revision != self._published:
                await self._pace.run(self._catch_up)
            raise

    async def _take(self, sent: Order) -> list[Entry]:
        def propose() -> tuple[Order, Proposal]:
            order = self._completed(sent)
            return order, self.campaign.propose(order.command, order.seat, order.retry, order.seen)

        while True:
            order, proposal = await self._pace.run(propose, brief=True)
            if await self.runner.in_thread(self.campaign.save, proposal):
                return await self._pace.run(partial(self._took, order, proposal.entries), brief=True)

    async def _take_in_worker(self, sent: Order) -> list[Entry]:
        campaign, news = self.campaign, None
        # By its `retry`, a command that was saved can be found even if its worker dies before saying so.
        order = await self._pace.run(partial(self._completed, replace(sent, retry=sent.retry or uuid4().hex)))
        job = partial(turns.take_in_worker, self.database, campaign.id, order, self._audience())
        try:
            entries, news, seconds = await self.runner.in_worker(campaign.id, "rules", job)
            self._pace.took(seconds)
        except Overrun:
            if not (entries := await self.runner.in_thread(campaign.retried, order.seat, order.retry)):
                raise

        def follow() -> list[Entry]:
            campaign.refresh()
            return self._took(order, entries, news)

        return await self._pace.run(follow)

    def _is_large(self, order: Order) -> bool:
        command, revision = order.command, self.campaign.revision
        reaches = (order.seen, command.exchange if isinstance(command, Undo) else None)
        return (
            self._large
            or any(number is not None and revision - number > _FAR_BACK for number in reaches)
            or (isinstance(command, Bring) and len(to_json(command.scenario.data)) > _LARGE_BYTES)
        )

    # All below runs in the table's order, perhaps in a thread.

    def _audience(self) -> Audience:
        return Audience({each.seat for each in self.listeners}, self.settings, self._published)

    def _completed(self, order: Order) -> Order:
        return replace(
            order, command=self.drafts.completed(order.command, order.seat, order.retry, order.pool)
        )

    def _took(self, order: Order, entries: list[Entry], news: News | None = None) -> list[Entry]:
        if entries[0].number > self._published:
            self.drafts.made(order.command, order.seat, order.retry)
        self._publish(entries, news)
        return entries

    def _catch_up(self) -> None:
        self._publish(self.campaign.refresh())

    def _follow_others(self) -> None:
        self._catch_up()
        revoked = not all(self.links.find(each.token) for each in self.listeners)
        if revoked or (self.settings, self._seats) != (self.campaign.settings, self._players_seats()):
            self._tell_seats()

    def _publish(self, known: Sequence[Entry], news: News | None = None) -> None:
        """`news` is a worker's, and serves unless another process has played since."""
        if self.campaign.revision == self._published:
            return
        if news and news.revision == self.campaign.revision:
            self.shown = views(self.campaign, self.settings, news.entries)
        else:
            news, self.shown = turns.news_for(self._audience(), self.campaign, known)
        self._published, self._large = news.revision, len(to_json(self.campaign.saved)) > _LARGE_BYTES
        self.drafts.follow(self.shown, news=news.entries)
        for listener in self.listeners:
            update = news.updates.get(listener.seat)
            if update and self._drafts_differ(listener):
                update = joined(update, to_json({"drafts": listener.drafts}))
            self._post.messages.append((listener, update or BEHIND))
        self._post.changes.append(Change(news.revision, news.entries))
        if self.settings.handed and self.campaign.settings.handed != self.settings.handed:
            self._tell_seats()

    def _tell_drafts(self) -> None:
        self._store.keep(self.drafts, self._published)
        for listener in filter(self._drafts_differ, self.listeners):
            self._post.messages.append((listener, to_json({"type": "drafts", "drafts": listener.drafts})))

    def _drafts_differ(self, listener: Listener) -> bool:
        was, listener.drafts = listener.drafts, self.drafts.seen_by(listener.seat)
        return was != listener.drafts

    def _tell_seats(self) -> None:
        self.settings, self._seats = self.campaign.settings, self._players_seats()
        self.shown, staying = views(self.campaign, self.settings), []
        self.drafts.follow(self.shown, self._seats)
        for listener in self.listeners:
            link = self.links.find(listener.token)
            if link and link.seat:
                place = self._place(link.seat)
                listener.seat, listener.drafts = link.seat, place["drafts"]
                self._post.messages.append((listener, to_json({"type": "seats", **place})))
                staying.append(listener)
            else:
                self._post.messages.append((listener, REVOKED))
        self.listeners = staying
        self._post.changes.append(Change(self._published))

    def _view(self, seat: Seat) -> View:
        self._catch_up()
        place = self._place(seat)
        return {"revision": self.campaign.revision, **place, "log": log_page(self.campaign, seat)}

    def _place(self, seat: Seat) -> Place:
        seated = seating(self.campaign, self.settings, self._players_seats(), seat)
        claims = self.claims.waiting() if seat.role == "gm" else []
        return {**seated, **self.shown.of(seat), "drafts": self.drafts.seen_by(seat), "claims": claims}

    def _players_seats(self) -> list[Seat]:
        return [link.seat for link in self.players() if link.seat]


def _then(job: Callable[[], T], after: Callable[[], None]) -> T:
    result = job()
    after()
    return result
