"""No question runs for ever or holds up a short one, no request is too deep, and the server stops quietly."""

import asyncio
import json
import os
import socket
import time
from functools import partial

import pytest
import tomli_w

import affray
from affray import limits
from affray.analysis import advise
from affray.campaign.commands import Make
from affray.campaign.seats import GM_SEAT
from affray.concurrency import workers
from affray.concurrency.runner import ConcurrentRunner
from affray.table import playing
from affray.table.rooms import Rooms
from affray.table.runner import Overrun
from tests.web.server import upload


def spin():
    while True:
        pass


def test_a_war_too_long_to_play_out_still_gets_a_move_and_no_made_up_chance():
    party, foes = ([{"name": f"{side} {n}", "spheres": {"Soma": 9000}} for n in range(50)] for side in "PF")
    war = affray.loads(
        tomli_w.dumps({"game": "dragons", "conflict": "physical", "party": party, "foes": foes})
    )
    given = advise.SamplingAdvisor().advise(war, quick=True)
    (only,) = given.ranked
    assert only.move == war.position.check(war.position.game.ordinary_move(war.position.state))
    assert "unknown" in only.reason and "too long" in given.ignored[-1]
    assert (given.win - given.error, given.win + given.error) == pytest.approx((0, 1))


def test_a_short_question_passes_long_ones_and_a_long_one_ends_with_its_budget(monkeypatch):
    monkeypatch.setattr(workers, "_PROCESSES_A_LANE", 1)

    async def ask():
        pool = workers.Workers()
        try:
            long = asyncio.create_task(pool.run("a", "advice", partial(time.sleep, 600)))
            await asyncio.sleep(0)
            async with asyncio.timeout(60):
                with pytest.raises(Overrun):
                    await pool.run("b", "advice", spin, 0.05)
                assert await pool.run("c", "advice", os.getpid) != os.getpid()
            assert not long.done()
            long.cancel()
        finally:
            pool.close()

    asyncio.run(ask())


def test_a_solver_that_never_ends_gives_way_to_a_sample_and_to_ordinary_play(campaigns, monkeypatch):
    run, tried = workers.Workers.run, []

    def endless_solver(pool, asker, lane, job, seconds):
        if job.keywords.get("solve", True):
            tried.append(seconds)
            seconds, job = 0.05, spin
        return run(pool, asker, lane, job, seconds)

    monkeypatch.setattr(workers.Workers, "run", endless_solver)

    async def ask():
        async with Rooms(campaigns, ConcurrentRunner()) as rooms:
            room = await rooms.room(campaigns.start(affray.load("medievalien")).id)
            given = await playing.advice(rooms, room, GM_SEAT, quick=True)
            return given, [await playing.play_exchange(rooms, room) for _ in range(2)]

    given, played = asyncio.run(ask())
    assert given["method"] == "sampled" and given["ranked"] and "out of time" in given["ignored"][-1]
    assert all(played) and tried == [limits.QUICK_SECONDS, limits.ADVICE_SECONDS]


def test_a_seat_keeps_every_character_that_it_makes_at_once(campaigns):
    names = ["Ash", "Birch", "Cedar", "Dock"]

    async def join():
        async with Rooms(campaigns, ConcurrentRunner()) as rooms:
            room = await rooms.room(campaigns.start("dawn").id)
            link = rooms.links.seat_player(room.campaign.id, "Ana")
            await asyncio.gather(
                *(playing.submit(room, link, Make("join", {"name": name})) for name in names)
            )
            return rooms.links.find(link.token).characters

    assert sorted(asyncio.run(join())) == names


def test_whatever_takes_a_file_takes_a_large_one_and_nothing_takes_deep_nesting(server):
    gm, spec = server.table(example="dawn"), server.http.get("/openapi.json").json()
    takers = [
        path.removeprefix("/api").format(game="dawn", id="")
        for path, methods in spec["paths"].items()
        for body in methods.get("post", {}).get("requestBody", {}).get("content", {}).values()
        if (name := body.get("schema", {}).get("$ref", "").rpartition("/")[2])
        and {"files", "scenario"} & {*spec["components"]["schemas"][name].get("properties", ())}
    ]
    assert {"/table/shelf", "/table/encounters", "/table/sheets", "/odds/dawn"} <= {*takers}
    for path in takers:
        assert gm.request("POST", path, {"padding": " " * 400_000}).status_code in (400, 403), path
    party = upload("party.csv", b"name,Agility\nNewt,d12\n" + b"\n" * 400_000)
    assert gm.post("/table/sheets", {"files": [party]})["entries"]

    for depth in (900, 5_000):
        for path, body in (
            ("/odds/dawn", {"pool": "d8", "options": {"vs": "DEEP"}}),
            ("/table/commands", {"type": "move", "verb": "note", "values": {"text": "DEEP"}}),
            ("/prepare/look", {"scenario": {"title": "DEEP"}}),
        ):
            deep = json.dumps(body).replace('"DEEP"', "[" * depth + "]" * depth)
            reply = gm.request("POST", path, content=deep, headers={"Content-Type": "application/json"})
            assert reply.status_code == 400, reply.text


@pytest.mark.parametrize("killed", [False, True])
def test_a_server_that_is_stopped_during_an_import_leaves_no_traceback_and_no_file(
    server, data_folder, killed
):
    with socket.create_connection(("127.0.0.1", server.port)) as sender:
        headers = f"Host: 127.0.0.1\r\nAuthorization: Bearer {server.token}\r\nContent-Length: 999"
        sender.sendall(f"POST /api/imports HTTP/1.1\r\n{headers}\r\n\r\n{{".encode())
        looks = (
            server.http.get("/healthz") and list(data_folder.glob("affray-scratch-*/*")) for _ in range(5_000)
        )
        assert any(looks)
        if killed:
            server.restart()
        else:
            server.process.terminate()
            assert server.process.wait(30) == 0 and b" 503 " in sender.recv(999)
    assert not list(data_folder.glob("affray-scratch-*")) and "Traceback" not in server.complaints()
