"""SIGKILL at 200 seeded moments of play: 100 for the terminal referee and 100 for the server."""

import itertools
import multiprocessing
import os
import random
import re
import threading
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

import affray
from affray.campaign.export import read_export
from affray.campaign.links import Links

KILLS = 100


@pytest.fixture(scope="module")
def forks():
    """Each victim is the real command, forked from a process that has done the slow imports."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.campaign.victim"])
    return context


@contextmanager
def running(forks, *args):
    from tests.campaign.victim import run

    (hears, speaks), (reads, writes) = forks.Pipe(duplex=False), forks.Pipe(duplex=False)
    process = forks.Process(target=run, args=([*map(str, args)], reads, speaks))
    process.start()
    reads.close()
    speaks.close()
    try:
        with open(hears.fileno(), closefd=False) as output:
            yield process, writes.fileno(), output
    finally:
        process.kill()
        process.join()
        hears.close()
        writes.close()


def survivors(data_folder, campaign):
    """The campaign after a crash, once its whole log has been checked against its position."""
    with affray.Campaigns(data_folder) as campaigns:
        opened = campaigns.open(campaign.id)
        read_export(opened.export(), "the survivor")
        told = " ".join(event["text"] for entry in opened.entries() for event in entry.told)
        return opened, re.findall(r"deed-\d+", told)


def test_the_terminal_loses_nothing_that_it_has_shown(forks, campaigns, data_folder):
    luck, numbers, finished = random.Random(1), itertools.count(), 0
    for kill in range(KILLS):
        if kill % 10 == 0:
            campaign, shown = campaigns.start(affray.load("donjons")), set()
        pending = "roll 6 5 2 2 2\n" * len(survivors(data_folder, campaign)[0].waiting)
        script = "".join(f'task Maud Thews "deed-{next(numbers)}"\nroll 6 5 2 2 2\n' for _ in range(300))
        with running(forks, "play", "--campaign", campaign.id, "--data", data_folder) as (
            process,
            typed,
            output,
        ):
            os.write(typed, (pending + script).encode())
            before = "".join(itertools.takewhile(lambda line: "Enter rolls" not in line, output))
            time.sleep(luck.uniform(0, 0.04))
            process.kill()
            said = before + output.read()
        shown |= set(re.findall(r"deed-\d+", said))
        opened, deeds = survivors(data_folder, campaign)
        assert shown <= set(deeds) and len(set(deeds)) == len(deeds)
        assert opened.revision == 1 + 2 * len(deeds) - len(opened.waiting)
        finished += said.count("the task passes")
    assert finished > KILLS / 2, "the kills came too early to prove anything"


def test_the_server_loses_nothing_that_it_has_acknowledged(forks, campaigns, data_folder):
    luck, numbers, total = random.Random(2), itertools.count(), 0
    for kill in range(KILLS):
        if kill % 10 == 0:
            campaign, acknowledged = campaigns.start(affray.load("donjons")), set()
            headers = {
                "Authorization": f"Bearer {Links(campaigns.database).standing(campaign.id, 'gm').token}"
            }
        with running(forks, "serve", "--port", 0, "--data", data_folder) as (process, _, output):
            url = next(found[1] for line in output if (found := re.search(r"(http://\S+)/#", line)))
            with httpx.Client(headers=headers, trust_env=False, verify=False, timeout=30) as client:
                with suppress(httpx.TransportError):
                    for sent in range(150):
                        values = {"attribute": "Thews", "deed": f"deed-{next(numbers)}"}
                        move = {
                            "type": "move",
                            "verb": "task",
                            "values": values,
                            "roll": True,
                            "faces": ["6 5 2 2 2"],
                        }
                        reply = client.post(f"{url}/api/table/commands", json=move).raise_for_status()
                        acknowledged.add(values["deed"])
                        total += 1
                        if sent == 1:
                            # Within the next few commands, however slow this machine is.
                            killer = threading.Timer(
                                luck.uniform(0, 4) * reply.elapsed.total_seconds(), process.kill
                            )
                            killer.start()
                killer.join()
        opened, deeds = survivors(data_folder, campaign)
        assert acknowledged <= set(deeds)
        assert (opened.revision, opened.waiting) == (1 + 2 * len(deeds), {}), (
            "a move and its roll are one commit"
        )
    assert total > 2.5 * KILLS, "the kills came too early to prove anything"
