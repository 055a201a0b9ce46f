"""A real Dask scheduler and its workers, all on loopback. The tests share them, and kill the workers in turn."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client

import affray
from affray.analysis import cluster
from affray.errors import Malformed, Unavailable
from tests.support import ROOT, run

LEVELS = {f"tasks.{task}.level": "0..5" for task in range(3)}
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Dask:
    def __init__(self, folder):
        self.folder, self.processes, self.workers = folder, [], []
        self.scheduler = self.start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")

    def start(self, *args):
        command = [Path(sys.executable).with_name("dask"), *args, *LOOPBACK]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    @property
    def address(self):
        while self.scheduler.poll() is None:
            try:
                return json.loads((self.folder / "scheduler.json").read_text())["address"]
            except (FileNotFoundError, ValueError):
                time.sleep(0.05)
        raise AssertionError("The scheduler did not start.")

    def staff(self, count):
        """Bring the workers up to `count`."""
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < count:
            self.workers.append(
                self.start("worker", self.address, "--nthreads", "1", "--no-nanny", "--local-directory", ".")
            )
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=60)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    started = Dask(tmp_path_factory.mktemp("dask"))
    yield started
    for process in started.processes:
        kill(process)


def kill(*processes):
    for process in processes:
        process.kill()
        process.wait()


def at(cell, action):
    return lambda done: done == cell and action()


def test_a_simulation_on_a_cluster_equals_the_local_one(dask, ford):
    dask.staff(2)
    printed = run("simulate", "donjons", "--runs=420000", "--seed=3", "--scheduler", dask.address, "--json")
    assert json.loads(printed.stdout) == affray.simulate(ford, runs=420_000, seed=3, workers=1).to_json()


def test_a_plug_in_travels_to_workers_that_do_not_have_it(dask):
    dask.staff(2)
    asked = ("--plugin", ROOT / "examples/games/score.py", "sweep", "score", "--vary=goal=2..5", "--json")
    there, here = (run(*asked, *where).stdout for where in (("--scheduler", dask.address), ("--workers=2",)))
    assert there == here
    assert [cell["method"] for cell in json.loads(there)["cells"]] == ["exact"] * 4


def test_a_sweep_on_a_cluster_equals_the_local_one_even_if_a_worker_is_killed_midway(dask, ford):
    dask.staff(2)
    local = list(affray.sweep(ford, LEVELS, workers=1).rows())
    assert list(affray.sweep(ford, LEVELS, scheduler=dask.address).rows()) == local
    swept = affray.sweep(ford, LEVELS, scheduler=dask.address, progress=at(40, lambda: kill(dask.workers[0])))
    assert dask.workers[0].poll() is not None
    assert list(swept.rows()) == local


def test_a_worker_with_another_release_is_refused(dask, ford, monkeypatch):
    dask.staff(1)
    monkeypatch.setattr(cluster, "_RELEASE", "99")
    with pytest.raises(Unavailable, match="Install the same one"):
        affray.sweep(ford, LEVELS, scheduler=dask.address)


def test_a_scheduler_without_workers_says_how_to_start_them(dask, ford, monkeypatch):
    dask.staff(1)
    monkeypatch.setattr(cluster, "_UNSTAFFED_SECONDS", 0.5)
    for progress in (at(5, lambda: kill(*dask.workers)), None):
        with pytest.raises(Unavailable, match=r"no workers.*dask worker tcp://127.0.0.1"):
            affray.sweep(ford, LEVELS, scheduler=dask.address, progress=progress)


def test_a_scheduler_that_dies_midway_ends_the_sweep_with_a_message(dask, ford):
    dask.staff(1)
    with pytest.raises(Unavailable, match="run this again"):
        affray.sweep(ford, LEVELS, scheduler=dask.address, progress=at(5, lambda: kill(dask.scheduler)))


def test_an_unreachable_scheduler_says_how_to_start_one(ford, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        port = closed.getsockname()[1]
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with pytest.raises(Unavailable, match="Start one with `dask scheduler`"):
        affray.sweep(ford, LEVELS, scheduler=f"tcp://127.0.0.1:{port}")


def test_a_port_where_something_else_listens_is_refused_and_not_waited_on(ford, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.5)
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(Unavailable, match="No Dask scheduler"),
    ):
        affray.sweep(ford, LEVELS, scheduler=f"127.0.0.1:{silent.getsockname()[1]}")


@pytest.mark.parametrize("address", ["", "127.0.0.1", "tcp://127.0.0.1:port", "http://127.0.0.1:0"])
def test_a_malformed_address_is_refused_without_a_connection(ford, address):
    with pytest.raises(Malformed, match="tcp://HOST:PORT"):
        affray.sweep(ford, LEVELS, scheduler=address)


def test_a_cluster_without_dask_says_what_to_install(ford, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(Unavailable, match=r'pip install "\.\[cluster\]"'):
        affray.simulate(ford, scheduler="unused")
    with pytest.raises(Malformed, match="Give one"):
        affray.simulate(ford, workers=2, scheduler="unused")
