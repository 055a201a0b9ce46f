"""What the other tables feel while one table does each of the heaviest legal things, over and over."""

import asyncio
import json
import multiprocessing
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from statistics import median, quantiles

import httpx
import tomli_w
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import affray
from affray import limits
from affray.campaign.links import Links
from affray.scenarios.reading import load, loads
from benchmarks import table
from benchmarks.measure import Ratio, duration

OTHERS, EVERY = 20, 0.4
SHEETS, TRAITS, ENTRIES = 30, 100, 100_000
HOGS, QUESTIONS = 4, 40
PAUSE = 0.1
"""Between one heavy thing's end and the next. It keeps the sender within the server's limit on commands."""


@dataclass(frozen=True)
class Heavy:
    """`deed` is given a client with the first of `tokens`. The table's seats all listen."""

    title: str
    tokens: list[str]
    deed: Callable[[httpx.Client], object]


def send(client: httpx.Client, status: int = 200, **command: object) -> None:
    reply = client.post("/table/commands", json=command)
    assert reply.status_code == status, reply.text


def crowd() -> affray.Scenario:
    assets = {f"Keepsake {n}": "d6" for n in range(TRAITS)}
    party = [{"name": f"Hero {n}", "attributes": {"Agility": "d8"}, "assets": assets} for n in range(SHEETS)]
    return loads(tomli_w.dumps({"game": "dawn", "party": party}), "crowd")


def helped(client: httpx.Client) -> None:
    """Two hundred helpers' dice are read and then refused. One from each friend is rolled, and taken back."""
    for helpers, status in ((limits.ITEMS, 413), (SHEETS - 1, 200)):
        dice = [f"hero {1 + n % (SHEETS - 1)}'s keepsake {n // (SHEETS - 1)}" for n in range(helpers)]
        values = {"who": "Hero 0", "traits": ["Agility"], "help": dice}
        send(client, status, type="move", verb="test", values=values, roll=True)
    send(client, type="undo")


def long_list() -> affray.Scenario:
    hero = {"name": "Hero", "attributes": {"Thews": limits.D6 - 1}, "trades": {"Carter": 20}}
    tasks = [{"who": "Hero", "attribute": "Thews", "trade": "Carter", "level": 1 + n % 3} for n in range(200)]
    return loads(
        tomli_w.dumps({"game": "donjons", "conflict": "tasks", "party": [hero], "tasks": tasks}), "list"
    )


def war() -> affray.Scenario:
    party, foes = (
        [{"name": f"{side} {n}", "spheres": {"Soma": 9_000}} for n in range(limits.CHARACTERS // 2)]
        for side in ("Friend", "Foe")
    )
    return loads(
        tomli_w.dumps({"game": "dragons", "conflict": "physical", "party": party, "foes": foes}), "war"
    )


def advice(client: httpx.Client) -> None:
    """As the page asks: a quick answer, and then the full one."""
    for quick in (True, False):
        client.get("/table/advice", params={"quick": quick}).raise_for_status()


def long_export(campaign: affray.Campaign) -> bytes:
    campaign.do("note " + "The rain goes on. " * 20)
    export = json.loads(campaign.export())
    note = export["entries"].pop()
    export["entries"] += [note | {"number": n, "exchange": n} for n in range(note["number"], ENTRIES + 1)]
    return json.dumps(export).encode()


def heavy_things(campaigns: affray.Campaigns) -> Iterator[Heavy]:
    links = Links(campaigns.database)

    def seats(scenario: affray.Scenario) -> list[str]:
        return table.seated(links, campaigns.start(scenario))

    marks = {"traits": "a" + "\u0301" * 70_000 + "\u0316" * 70_000}
    yield Heavy(
        "sends a trait of 140,000 combining marks",
        seats(load("dawn")),
        lambda client: send(client, 413, type="move", verb="test", values=marks),
    )
    yield Heavy(
        f"rolls with 200 helpers' dice among {SHEETS} sheets of {TRAITS} traits", seats(crowd()), helped
    )

    old = campaigns.start(load("donjons"))
    with campaigns.database.transaction():
        old.do("overrule Tobit Thews 7")
        for n in range(limits.UNDO_DEPTH - 1):
            old.do(f"overrule Maud Saavy {4 + n % 2}")
    yield Heavy(
        f"undoes an exchange {limits.UNDO_DEPTH - 1} entries back",
        table.seated(links, old),
        lambda client: (send(client, type="undo", exchange=2), send(client, type="redo")),
    )
    yield Heavy(
        "rolls 300 dice with 20 rerolls, with the odds",
        seats(long_list()),
        lambda client: (
            client.put("/table/draft", json={"verb": "next"}).raise_for_status(),
            send(client, type="move", verb="next"),
            send(client, type="undo"),
        ),
    )
    yield Heavy(
        "asks advice on 200 such tasks",
        seats(long_list()),
        lambda client: client.get("/table/advice").raise_for_status(),
    )

    yield Heavy("asks advice for 50 dragons a side", seats(war()), advice)

    export = long_export(campaigns.start(load("donjons")))
    yield Heavy(
        f"exports {ENTRIES:,} entries",
        table.seated(links, campaigns.import_(export.decode())),
        lambda client: client.get("/table/export").raise_for_status(),
    )
    yield Heavy(
        f"imports {ENTRIES:,} entries",
        [links.standing(None, "host").token],
        lambda client: client.post("/imports", content=export).raise_for_status(),
    )


def caller(port: int, token: str) -> httpx.Client:
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(
        base_url=f"http://127.0.0.1:{port}/api", headers=headers, timeout=None, trust_env=False
    )


def repeat(heavy: Heavy, port: int, report: Connection) -> None:
    """In a process of its own, so that the client that keeps the time does none of this work."""

    def follow(token: str) -> None:
        with (
            suppress(ConnectionClosed),
            connect(f"ws://127.0.0.1:{port}/api/table/live", proxy=None, max_size=None) as live,
        ):
            live.send(token)
            while True:
                live.recv(decode=False)

    for token in heavy.tokens:
        threading.Thread(target=follow, args=(token,), daemon=True).start()
    with caller(port, heavy.tokens[0]) as client:
        while True:
            began = time.perf_counter()
            heavy.deed(client)
            report.send(time.perf_counter() - began)
            time.sleep(PAUSE)


@contextmanager
def meanwhile(heavy: Heavy, port: int) -> Iterator[list[float]]:
    """Gives a list that afterwards holds the seconds that each finished deed took."""
    hears, tells = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=repeat, args=(heavy, port, tells))
    took: list[float] = []
    process.start()
    try:
        yield took
        assert process.is_alive(), f"The table that {heavy.title} was refused."
        while hears.poll():
            took.append(hears.recv())
    finally:
        process.kill()
        process.join()


def percentile(folder: Path, tables: list[table.Table], heavy: Heavy | None) -> tuple[float, list[float]]:
    """Each figure gets a new server, so that no earlier work is still under way. The first few tables warm it."""
    with table.serving("affray", "serve", "--port", "0", "--data", str(folder)) as (port, _):
        asyncio.run(table.evening(port, tables[OTHERS:], 0.02))
        with meanwhile(heavy, port) if heavy else nullcontext([]) as took:
            seconds = asyncio.run(table.evening(port, tables[:OTHERS], EVERY))
    table.require_whole_and_in_order(tables, folder)
    return quantiles(seconds, n=20)[-1], took


def waits_for_advice(folder: Path, token: str, hogs: list[Heavy]) -> list[float]:
    """The seconds that a small table waits for each quick answer, after a first one has started its worker."""
    seconds = []
    with (
        table.serving("affray", "serve", "--port", "0", "--data", str(folder)) as (port, _),
        caller(port, token) as client,
        ExitStack() as others,
    ):
        client.get("/table/advice").raise_for_status()
        for hog in hogs:
            others.enter_context(meanwhile(hog, port))
        for _ in range(QUESTIONS):
            time.sleep(EVERY)
            seconds.append(client.get("/table/advice?quick=true").raise_for_status().elapsed.total_seconds())
    return seconds


def advice_rows() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as name:
        with affray.Campaigns(name) as campaigns:
            small, *large = (
                table.seated(Links(campaigns.database), campaigns.start(scenario))
                for scenario in (load("dragons"), *[war()] * HOGS)
            )
        hogs = [Heavy("asks advice", tokens, advice) for tokens in large]
        quiet, busy = (waits_for_advice(Path(name), small[0], each) for each in ([], hogs))
    work = (
        f"A duel's longest wait for advice while {HOGS} tables ask it for 50 dragons a side "
        f"(median {duration(median(busy))}; with them quiet, {duration(median(quiet))})"
    )
    longest, budget = max(busy), limits.QUICK_SECONDS
    yield Ratio(
        work,
        "a quick question's budget",
        duration(longest),
        duration(budget),
        longest / budget,
        2,
        at_most=True,
    )


def rows() -> Iterator[Ratio]:
    yield from play_rows()
    yield from advice_rows()


def play_rows() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with affray.Campaigns(folder / "data") as campaigns:
            things = list(heavy_things(campaigns))

        def measured(heavy: Heavy | None) -> tuple[float, list[float]]:
            return percentile(folder / "data", table.prepared(folder, OTHERS + 4), heavy)

        quiet, _ = measured(None)
        for heavy in things:
            busy, took = measured(heavy)
            own = f"{len(took)} times, {duration(median(took))} each" if took else "under way throughout"
            work = f"{OTHERS} tables' 95th percentile while another {heavy.title} ({own})"
            yield Ratio(work, "with it quiet", duration(busy), duration(quiet), busy / quiet, 3, at_most=True)
