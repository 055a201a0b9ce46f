"""All the tables of one process, whichever faces people reach them by. It needs no web server."""

import asyncio
import logging
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, Self

from affray import limits
from affray.campaign.backups import keep_daily
from affray.campaign.campaign import Campaign
from affray.campaign.campaigns import Campaigns
from affray.campaign.changes import Saved
from affray.campaign.commands import Command
from affray.campaign.entries import Entry
from affray.campaign.links import Links
from affray.campaign.seats import AFFRAY_SEAT
from affray.campaign.stints import Stint
from affray.errors import AffrayError, Stale
from affray.table import jobs
from affray.table.rates import Rate
from affray.table.room import Room
from affray.table.runner import Overrun, Runner

_POLL_SECONDS = 0.25
_IDLE_SECONDS = 600
_BACKUP_SECONDS = 3600
_PAUSE_SECONDS = 0.6
_MOST_HANDED_STEPS = 2_000
_MOST_STEPS = 10 * limits.EXCHANGES
_MOST_DEATHS = 5

log = logging.getLogger("affray")


class Rooms:
    """Use it with `async with`, on the event loop that all its faces share."""

    def __init__(self, campaigns: Campaigns, runner: Runner) -> None:
        self.campaigns, self.links = campaigns, Links(campaigns.database)
        self.runner = runner
        self.commands = Rate("commands", 20, 200)
        self.requests = Rate("requests", 60, 600)
        self.rooms: dict[str, Room] = {}
        self._tasks: dict[tuple[str, str], asyncio.Task[None]] = {}

    async def __aenter__(self) -> Self:
        self._start("watch", "", self._keep_watch)
        self._start("back up", "", self._keep_backups)
        return self

    async def __aexit__(self, *_: object) -> None:
        """Afterwards no thread or worker has the database open, so closing it leaves one whole file."""
        for task in self._tasks.values():
            task.cancel()
        self.runner.close()
        self._back_up()

    async def room(self, campaign: str) -> Room:
        """The room of the campaign with this id. Ask each time: one that nobody watches or uses is let go."""
        if campaign not in self.rooms:
            room = await self.runner.in_thread(
                lambda: Room(Campaign(self.campaigns.database, campaign), self.runner)
            )
            if self.rooms.setdefault(campaign, room) is room:
                room.watchers.append(lambda _: self._wake_handed(room))
                self._wake_handed(room)
        self.rooms[campaign].touched = time.monotonic()
        return self.rooms[campaign]

    async def advice(
        self, room: Room, saved: Saved, own: Sequence[str] = (), *, quick: bool = False
    ) -> dict[str, Any]:
        """Advice on a position of this table, for one of these characters if any has a move.

        Cancel the call, and the question is dropped. If the solver runs out of time, the moves are sampled.
        """
        id, seconds = room.campaign.id, limits.QUICK_SECONDS if quick else limits.ADVICE_SECONDS
        job = partial(jobs.advice, id, room.campaign.game, saved, own, quick)
        try:
            return await self.runner.in_worker(id, "advice", job, seconds)
        except Overrun:
            return await self.runner.in_worker(id, "advice", partial(job, solve=False))

    async def play(self, room: Room, stint: Stint, steps: int = _MOST_STEPS) -> list[Entry]:
        """Commit best play step by step, thinking in a worker."""
        entries: list[Entry] = []
        for _ in range(steps):
            seen = room.campaign.revision
            command, solved = (None, True) if stint.over else await self._best(room, stint)
            if not (command and stint.takes(command)):
                break
            if room.campaign.revision != seen:
                raise Stale("The table changed while Affray was thinking. Ask again.")
            entries += await room.submit(command, AFFRAY_SEAT, seen=seen)
            room.unsolved_at = None if solved else entries[-1].number
        return entries

    async def _best(self, room: Room, stint: Stint) -> tuple[Command | None, bool]:
        """Once the solver has run out of time, the simple policy plays on until somebody else changes the table."""
        campaign, ask = room.campaign, partial(self.runner.in_worker, room.campaign.id, "advice")
        job = partial(jobs.best_command, campaign.id, campaign.game, campaign.saved, stint.only, stint.hurry)
        if room.unsolved_at != campaign.revision:
            with suppress(Overrun):
                return await ask(job, limits.ADVICE_SECONDS), True
        return await ask(partial(job, solve=False)), False

    def _start(self, what: str, campaign: str, work: Callable[[], Coroutine[None, None, None]]) -> bool:
        """Begin something in the background, unless it is under way."""
        if (key := (what, campaign)) in self._tasks:
            return False
        self._tasks[key] = asyncio.create_task(work())
        self._tasks[key].add_done_callback(lambda _: self._tasks.pop(key))
        return True

    async def _keep_watch(self) -> None:
        """Notice what other processes commit, and let go of tables that everyone has left."""
        version, behind = None, set[str]()
        marks: dict[str, object] = {}
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                latest = await self.runner.in_thread(self.campaigns.database.outside_commits)
                if latest != version:
                    were, marks = marks, await self.runner.in_thread(self.campaigns.marks)
                    behind |= {key for key, mark in marks.items() if were.get(key) != mark}
                version = latest
            except AffrayError:
                continue
            for key, room in list(self.rooms.items()):
                attended = room.listeners or len(room.watchers) > 1
                if not attended and time.monotonic() - room.touched > _IDLE_SECONDS:
                    del self.rooms[key]
                elif key in behind and self._start("catch up", key, partial(self._catch_up, room)):
                    behind.remove(key)

    async def _keep_backups(self) -> None:
        while True:
            await self.runner.in_thread(self._back_up)
            await asyncio.sleep(_BACKUP_SECONDS)

    def _back_up(self) -> None:
        try:
            keep_daily(self.campaigns.database)
        except AffrayError as error:
            log.warning("Today's backup was not made. %s", error)

    async def _catch_up(self, room: Room) -> None:
        try:
            await room.catch_up()
        except AffrayError as error:
            log.warning("%s", error)

    def _wake_handed(self, room: Room) -> None:
        if room.settings.handed:
            self._start("play", room.campaign.id, partial(self._play_handed, room))

    async def _play_handed(self, room: Room) -> None:
        """A step at a time, since the GM may take a character back after any."""
        deaths = 0
        for _ in range(_MOST_HANDED_STEPS):
            await asyncio.sleep(_PAUSE_SECONDS)  # so that people can follow
            was = room.campaign.revision, room.settings
            try:
                if stint := await room.work(partial(Stint.of_the_handed, room.campaign)):
                    await self.play(room, stint, 1)
            except AffrayError as error:
                deaths += isinstance(error, Overrun)
                if isinstance(error, (Stale, Overrun)) and deaths < _MOST_DEATHS:
                    continue
                log.warning("%s", error)
                return
            if (room.campaign.revision, room.settings) == was:
                return
