"""The shared table under load, on loopback, and the cost of an action in a long campaign."""

import asyncio
import gc
import json
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import psutil
from websockets.asyncio.client import connect

import affray
from affray.campaign.commands import Choose, Make, ThrowDice
from affray.campaign.links import Links
from affray.games import TITLES
from affray.kit.move_fields import move_to_json
from affray.kit.prompts import Roll
from affray.scenarios.reading import load
from benchmarks.measure import Ratio, duration

TABLES, SEATS, EVERY, ACTIONS = 200, 6, 2.0, 15
LONG = 50_000


@dataclass
class Table:
    """The GM's token is first. `commands` were worked out beforehand, so that the client only sends and listens."""

    tokens: list[str]
    commands: list[dict[str, Any]]
    sent: list[float] = field(default_factory=list)
    heard: list[list[tuple[float, str]]] = field(default_factory=list)


def script(campaigns: affray.Campaigns, game: str, seed: int) -> list[dict[str, Any]]:
    """A game's example under simple play: moves with their rolls, choices, and an undo when the fight is over."""
    campaign, commands = campaigns.start(load(game), seed=seed), []
    while len(commands) < ACTIONS:
        position = campaign.position
        if position.open:
            number = min(position.open)
            if isinstance(position.ask(number), Roll):
                (entry,) = campaign.submit(ThrowDice(number))
                commands.append({"type": "roll", "exchange": number, "faces": entry.command["faces"]})
            else:
                campaign.submit(Choose(number))
                commands.append({"type": "choose", "exchange": number})
        elif position.outcome:
            campaign.undo()
            commands.append({"type": "undo"})
        else:
            move = move_to_json(position.check(position.game.candidates(position.state)[0]))
            faces = campaign.submit(Make(**move, roll=True))[-1].command.get("faces", [])
            commands.append({"type": "move", **move, "roll": True, "faces": faces})
    return commands


def seated(links: Links, campaign: affray.Campaign) -> list[str]:
    party = [member.name for member in campaign.position.game.cast(campaign.position.state) if member.party]
    players = [links.seat_player(campaign.id, f"Player {seat}") for seat in range(1, SEATS)]
    for player, name in zip(players, party, strict=False):
        links.give(player, (name,))
    return [link.token for link in (links.standing(campaign.id, "gm"), *players)]


def prepared(folder: Path, count: int = TABLES) -> list[Table]:
    tables = []
    with affray.Campaigns(folder / "rehearsal") as rehearsal, affray.Campaigns(folder / "data") as campaigns:
        links = Links(campaigns.database)
        for number in range(count):
            game = list(TITLES)[number % len(TITLES)]
            tables.append(Table(seated(links, campaigns.start(load(game))), script(rehearsal, game, number)))
    return tables


@contextmanager
def serving(*command: str) -> Iterator[tuple[int, psutil.Process]]:
    with subprocess.Popen([sys.executable, "-m", *command], stdout=subprocess.PIPE, text=True) as server:
        try:
            ports = (re.search(r"http://127.0.0.1:(\d+)/#", line) for line in server.stdout or ())
            yield int(next(filter(None, ports))[1]), psutil.Process(server.pid)
        finally:
            server.terminate()


async def listen(
    port: int, token: str, heard: list[tuple[float, str]], ready: asyncio.Future[None], every: float
) -> None:
    async with connect(
        f"ws://127.0.0.1:{port}/api/table/live", proxy=None, ping_interval=None, open_timeout=60
    ) as live:
        await live.send(token)
        await live.recv()
        ready.set_result(None)
        for _ in range(ACTIONS):
            message = await live.recv()
            heard.append((time.perf_counter(), str(message)))
        await asyncio.sleep(2 * every)  # Leaving would be work for the server while others still play.


async def act(port: int, table: Table, start: float, every: float) -> None:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    for turn, command in enumerate(table.commands):
        body = json.dumps(command | {"retry": str(turn)})
        head = f"POST /api/table/commands HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\nContent-Type: application/json\r\n"
        request = (
            f"{head}Authorization: Bearer {table.tokens[0]}\r\nContent-Length: {len(body)}\r\n\r\n{body}"
        )
        await asyncio.sleep(start + turn * every - time.perf_counter())
        table.sent.append(time.perf_counter())
        writer.write(request.encode())
        headers = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(re.findall(rb"content-length: (\d+)", headers)[0]))
        assert headers.startswith(b"HTTP/1.1 200"), reply
    writer.close()


async def evening(port: int, tables: list[Table], every: float = EVERY) -> list[float]:
    """Seconds from sending each action until the last of its table's seats has it."""
    luck = random.Random(1)
    async with asyncio.timeout(120 + ACTIONS * every), asyncio.TaskGroup() as tasks:
        for table in tables:
            table.heard = [[] for _ in table.tokens]
            ready = [asyncio.get_running_loop().create_future() for _ in table.tokens]
            for seat in zip(table.tokens, table.heard, ready, strict=True):
                tasks.create_task(listen(port, *seat, every))
            await asyncio.gather(*ready)
        gc.collect()
        gc.disable()  # The client's own pauses are not what is measured.
        begin = time.perf_counter() + 1
        for table in tables:
            tasks.create_task(act(port, table, begin + luck.uniform(0, every), every))
    gc.enable()
    return [max(seat[turn][0] for seat in t.heard) - sent for t in tables for turn, sent in enumerate(t.sent)]


def require_whole_and_in_order(tables: list[Table], folder: Path) -> None:
    with affray.Campaigns(folder) as campaigns:
        links = Links(campaigns.database)
        for table in tables:
            revisions = [[json.loads(message)["revision"] for _, message in seat] for seat in table.heard]
            assert all(seat == sorted(set(revisions[0])) and len(seat) == ACTIONS for seat in revisions)
            told = [
                entry["number"] for _, message in table.heard[0] for entry in json.loads(message)["entries"]
            ]
            link = links.find(table.tokens[0])
            assert link and told == [
                e.number for e in campaigns.open(link.campaign or "").entries()[1:] if e.told
            ]


def under_load() -> Iterator[Ratio]:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, most) if most > 0 else 8192, most))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tables = prepared(folder)
        twins = [Table([f"room-{n}"] * SEATS, table.commands) for n, table in enumerate(tables)]
        with serving("benchmarks.bare_server", str(folder / "bare.sqlite3")) as (port, _):
            bare = asyncio.run(evening(port, twins))
        with serving("affray", "serve", "--port", "0", "--data", str(folder / "data")) as (port, server):
            ours = asyncio.run(evening(port, tables))
            megabytes = (
                sum(each.memory_info().rss for each in (server, *server.children(recursive=True))) / 2**20
            )
        require_whole_and_in_order(tables, folder / "data")
    mine, theirs = (quantiles(seconds, n=20)[-1] for seconds in (ours, bare))
    work = f"{TABLES} tables of {SEATS} seats, action to every seat, 95th percentile"
    shown = (
        f"{duration(p95)} (median {duration(median(all_))})" for p95, all_ in ((mine, ours), (theirs, bare))
    )
    yield Ratio(work, "a bare broadcast server", *shown, mine / theirs, 5, 3, at_most=True)
    yield Ratio(
        "The server's memory meanwhile",
        "the budget",
        f"{megabytes:.0f} MB",
        "500 MB",
        megabytes / 500,
        1,
        None,
        True,
    )


def long_campaign() -> Iterator[Ratio]:
    def play(campaign: affray.Campaign) -> float:
        began = time.perf_counter()
        campaign.submit(
            Make("task", {"attribute": "Thews"}, roll=True, faces=["6 5 2 3 4"]), retry=str(began)
        )
        return time.perf_counter() - began

    with (
        tempfile.TemporaryDirectory() as name,
        affray.Campaigns(f"{name}/a") as old,
        affray.Campaigns(f"{name}/b") as new,
    ):
        long, fresh = old.start(load("donjons")), new.start(load("donjons"))
        with old.database.transaction():
            while long.revision < LONG:
                play(long)
        long = old.open(long.id)
        slow, quick = map(median, zip(*((play(long), play(fresh)) for _ in range(200)), strict=True))
    work = f"An action in a campaign of {LONG:,} entries"
    yield Ratio(work, "a new campaign", duration(slow), duration(quick), slow / quick, 2, at_most=True)


def rows() -> Iterator[Ratio]:
    yield from under_load()
    yield from long_campaign()
