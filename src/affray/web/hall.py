"""Everything that one server holds: the campaigns, their rooms, the workers and the network."""

import asyncio
import logging
import time
from collections.abc import Collection
from functools import partial

from affray.campaign.campaign import Campaign
from affray.campaign.campaigns import Campaigns
from affray.campaign.commands import Make
from affray.campaign.entries import Entry
from affray.campaign.links import Links
from affray.campaign.seats import AFFRAY_SEAT
from affray.errors import AffrayError, Stale
from affray.web import jobs
from affray.web.network import Network
from affray.web.rates import Rate
from affray.web.room import Room
from affray.web.workers import Workers

_POLL_SECONDS = 0.25
_IDLE_SECONDS = 600
_PAUSE_SECONDS = 0.6
_MOST_HANDED_STEPS = 2_000

log = logging.getLogger("affray")


class Hall:
    def __init__(self, campaigns: Campaigns, network: Network) -> None:
        self.campaigns, self.network = campaigns, network
        self.links = Links(campaigns.database)
        self.workers = Workers()
        self.rooms: dict[str, Room] = {}
        self.commands = Rate("commands", 20, 200)
        self.requests = Rate("requests", 60, 600)
        self.strangers = Rate("requests without a link", 10, 100)
        self._handed: dict[str, asyncio.Task[None]] = {}

    def room(self, campaign: str) -> Room:
        if campaign not in self.rooms:
            room = self.rooms[campaign] = Room(Campaign(self.campaigns.database, campaign), self.links)
            room.after_change = partial(self._wake_handed, room)
        self.rooms[campaign].touched = time.monotonic()
        return self.rooms[campaign]

    async def keep_watch(self) -> None:
        """Notice what other processes commit, and let go of tables that everyone has left."""
        version = None
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                was, version = version, self.campaigns.database.outside_commits()
            except AffrayError:
                continue
            for key, room in list(self.rooms.items()):
                if not room.listeners and time.monotonic() - room.touched > _IDLE_SECONDS:
                    del self.rooms[key]
                elif was != version:
                    self._catch_up(room)

    async def play_best(self, room: Room, only: Collection[str] | None, *, begin: bool = True) -> list[Entry]:
        """Take one step of best play, if there is one to take. The solving is done in a worker."""
        campaign, seen = room.campaign, room.campaign.revision
        command = await self.workers.run(
            "advice", jobs.best_command, campaign.id, campaign.game, campaign.saved, only
        )
        if command is None or (isinstance(command, Make) and not begin):
            return []
        if campaign.revision != seen:
            raise Stale("The table changed while Affray was thinking. Ask again.")
        return room.submit(command, AFFRAY_SEAT, seen=seen)

    def close(self) -> None:
        for task in self._handed.values():
            task.cancel()
        self.workers.close()

    def _catch_up(self, room: Room) -> None:
        try:
            room.catch_up()
            if room.settings != room.campaign.settings or not all(
                self.links.find(e.token) for e in room.listeners
            ):
                room.reseat()
        except AffrayError as error:
            log.warning("%s", error)

    def _wake_handed(self, room: Room) -> None:
        key = room.campaign.id
        if room.settings.handed and key not in self._handed:
            self._handed[key] = asyncio.create_task(self._play_handed(room))
            self._handed[key].add_done_callback(lambda _: self._handed.pop(key))

    async def _play_handed(self, room: Room) -> None:
        for _ in range(_MOST_HANDED_STEPS):
            await asyncio.sleep(_PAUSE_SECONDS)  # so that people can follow
            revision = room.campaign.revision
            # After an undo it waits for the GM, or it would only play the same turn again.
            last = next((entry for entry in reversed(room.campaign.entries(20)) if entry.changes), None)
            if not room.settings.handed or (last and last.kind == "undo"):
                return
            try:
                await self.play_best(room, room.settings.handed)
            except Stale:
                continue
            except AffrayError as error:
                log.warning("%s", error)
                return
            if room.campaign.revision == revision:
                return
