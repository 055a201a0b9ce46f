"""Rooms with no web server, as another face uses them, and the workers behind them."""

import asyncio
import json
import os
import threading
import time
from functools import partial
from pathlib import Path

import pytest

import affray
from affray.campaign import reversing
from affray.campaign.commands import Make, Undo
from affray.campaign.referee import Referee
from affray.campaign.seats import GM_SEAT
from affray.concurrency import workers
from affray.concurrency.runner import ConcurrentRunner
from affray.errors import Illegal
from affray.table.listeners import Listener
from affray.table.rooms import Rooms
from affray.table.runner import InlineRunner, Overrun
from affray.web.guard import Guard
from affray.web.network import Network


def note(text):
    return Make("note", {"text": text})


def test_a_table_that_has_been_slow_keeps_its_order_and_holds_up_no_other(campaigns, monkeypatch):
    slow, quick = (campaigns.start("donjons").id for _ in range(2))
    begun, may_end, handle = threading.Event(), threading.Event(), Referee.handle

    def slowly(referee, command):
        until = time.thread_time() + 0.04
        while command == note("Sluggish") and time.thread_time() < until:
            pass
        if command == note("Slow"):
            begun.set()
            assert may_end.wait(30)
        handle(referee, command)

    monkeypatch.setattr(Referee, "handle", slowly)

    async def play():
        async with Rooms(campaigns, ConcurrentRunner()) as rooms:
            room, heard = await rooms.room(slow), []
            await room.submit(note("Sluggish"), GM_SEAT)
            room.watchers.append(lambda change: heard.extend(e.told[0]["text"] for e in change.entries))
            first, second = (
                asyncio.create_task(room.submit(note(text), GM_SEAT)) for text in ("Slow", "Next")
            )
            await asyncio.to_thread(begun.wait)
            first.cancel()
            assert await (await rooms.room(quick)).submit(note("Quick"), GM_SEAT)
            assert not heard
            may_end.set()
            await second
            return heard

    assert asyncio.run(play()) == ["Slow", "Next"]


def test_a_watcher_hears_of_play_in_another_process(campaigns, data_folder):
    campaign = campaigns.start("donjons")

    async def watch():
        async with Rooms(campaigns, ConcurrentRunner()) as rooms:
            changes = asyncio.Queue()
            (await rooms.room(campaign.id)).watchers.append(changes.put_nowait)
            with affray.Campaigns(data_folder) as terminal:
                for text in ("One", "Two"):
                    terminal.open(campaign.id).do(f"note {text}")
                    assert (await asyncio.wait_for(changes.get(), 30)).entries[0].told[0]["text"] == text

    asyncio.run(watch())


def test_an_undo_far_back_is_refereed_in_a_worker_and_told_like_any_other(campaigns, monkeypatch):
    campaign = campaigns.start(affray.load("donjons"))
    campaign.do("overrule Tobit Thews 7")
    for day in range(25):
        campaign.do(f"note Day {day}")
    monkeypatch.setattr(reversing, "take_back", None)

    async def undo():
        async with Rooms(campaigns, ConcurrentRunner()) as rooms:
            room = await rooms.room(campaign.id)
            await room.listen(page := Listener(rooms.links.standing(campaign.id, "gm").token, GM_SEAT))
            (entry,) = await room.submit(Undo(2), GM_SEAT, "tap")
            assert await room.submit(Undo(2), GM_SEAT, "tap") == [entry]
            with pytest.raises(Illegal, match="undone already"):
                await room.submit(Undo(2), GM_SEAT)
            before, update = (json.loads(page.queue.get_nowait()) for _ in range(page.queue.qsize()))
            after = json.loads(json.dumps((await room.view(GM_SEAT))["board"]))
            assert (update["revision"], room.campaign.revision) == (28, 28)
            assert before["board"] != update["board"] == after

    asyncio.run(undo())


def test_tables_take_turns_at_a_worker_and_abandoned_questions_are_dropped(monkeypatch, tmp_path):
    monkeypatch.setattr(workers, "_PROCESSES_A_LANE", 1)
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 0.05)

    async def ask():
        pool, answered = workers.Workers(), []

        async def question(table, *job):
            await pool.run(table, "files", partial(*job))
            answered.append(table)

        try:
            await asyncio.gather(*(question(table, os.getpid) for table in "aaab"))
            endless = asyncio.create_task(question("c", time.sleep, 600))
            waiting = asyncio.create_task(question("d", Path.touch, tmp_path / "asked"))
            await asyncio.sleep(0)
            waiting.cancel()
            endless.cancel()
            await asyncio.wait_for(question("e", os.getpid), 60)
        finally:
            pool.close()
        return "".join(answered)

    assert asyncio.run(ask()) == "abaae" and not (tmp_path / "asked").exists()


@pytest.mark.parametrize(("method", "route"), [("GET", "advice"), ("POST", "auto")])
def test_a_question_is_cancelled_when_its_caller_hangs_up(method, route):
    async def hang_up():
        asked, dropped = asyncio.Event(), asyncio.Event()

        async def thinking(scope, receive, send):
            asked.set()
            try:
                await asyncio.sleep(600)
            finally:
                dropped.set()

        body = [{"type": "http.request"}]

        async def gone():
            if body:
                return body.pop()
            await asked.wait()
            return {"type": "http.disconnect"}

        scope = {
            "type": "http",
            "method": method,
            "path": f"/api/table/{route}",
            "headers": [(b"host", b"localhost")],
        }
        async with asyncio.timeout(30):
            await Guard(thinking, Network("127.0.0.1", 80))(scope, gone, None)
            return await dropped.wait()

    assert asyncio.run(hang_up())


def test_a_handed_character_stays_handed_under_a_new_name(campaigns):
    campaign = campaigns.start(affray.load("donjons"))
    campaign.change_settings(handed=("Rifleman Tobit",))

    async def rename():
        async with Rooms(campaigns, ConcurrentRunner()) as rooms:
            room = await rooms.room(campaign.id)
            await room.submit(Make("rename", {"who": "Rifleman Tobit", "to": "Corporal Tobit"}), GM_SEAT)
            return room.settings.handed

    assert asyncio.run(rename()) == ("Corporal Tobit",)


def test_a_table_plays_with_no_thread_or_worker_and_handed_characters_go_on_after_a_restart(campaigns):
    campaign = campaigns.start(affray.load("dragons"))
    campaign.change_settings(handed=("Ysolde",))

    async def restart():
        async with Rooms(campaigns, InlineRunner()) as rooms:
            changes = asyncio.Queue()
            (await rooms.room(campaign.id)).watchers.append(changes.put_nowait)
            return (await asyncio.wait_for(changes.get(), 60)).entries[0].by, threading.active_count()

    threads = threading.active_count()
    assert asyncio.run(restart()) == ("Affray", threads)


class Mortal(InlineRunner):
    """Its workers die a few times, before their work or just after it."""

    def __init__(self, deaths, *, after):
        self.deaths, self.after = deaths, after

    def needs_worker(self, *, large):
        return self.after

    async def in_worker(self, asker, lane, job, seconds=None):
        self.deaths -= 1
        done = job() if self.after or self.deaths < 0 else None
        if self.deaths >= 0:
            raise Overrun("Dead.")
        return done


def test_handed_characters_go_on_after_their_workers_die(campaigns):
    campaign = campaigns.start(affray.load("dragons"))
    campaign.change_settings(handed=("Ysolde",))

    async def play():
        async with Rooms(campaigns, Mortal(4, after=False)) as rooms:
            changes = asyncio.Queue()
            (await rooms.room(campaign.id)).watchers.append(changes.put_nowait)
            return (await asyncio.wait_for(changes.get(), 60)).entries[0].by

    assert asyncio.run(play()) == "Affray"


def test_a_worker_that_dies_after_its_commit_gives_the_result_and_not_a_refusal(campaigns):
    async def play():
        async with Rooms(campaigns, Mortal(1, after=True)) as rooms:
            room = await rooms.room(campaigns.start("donjons").id)
            return await room.submit(note("Saved"), GM_SEAT), room.campaign.revision

    entries, revision = asyncio.run(play())
    assert (entries[0].told[0]["text"], revision) == ("Saved", 2)
