"""Numbered tasks shared among the workers of a Dask cluster."""

import asyncio
import os
import pickle
import re
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from affray import words
from affray.errors import AffrayError, Malformed, Unavailable
from affray.extras import require_extra
from affray.games import plugins
from affray.games.built_in import VARIABLE
from affray.version import __version__

Result = TypeVar("Result")

_RELEASE = __version__
_ADDRESS = re.compile(r"((tcp|tls|wss?)://)?([\w.-]+|\[[\w:.%]+\]):(?P<port>\d{1,5})", re.ASCII)
_CONNECT_SECONDS = 3
_UNSTAFFED_SECONDS = 5
_BATCH_SECONDS = 0.5
_LARGEST_BATCH = 200
_GLANCE_SECONDS = 0.5

_kept = threading.local()


class Cluster(Generic[Result]):
    """Tasks travel in batches, a few for each worker at a time. Dask runs again those that a lost worker held."""

    def __init__(self, work: Callable[[int], Result], address: str) -> None:
        self._address = words.quoted(address)
        # As bytes, so that only the workers build what it holds, and each of them once.
        self._work = pickle.dumps(work)
        self._plugins = plugins.sources()
        self._client = _connect(address)
        self._batch, self._threads = 1, 0
        self._looked = self._staffed = time.monotonic()

    def close(self) -> None:
        self._client.close()

    def results(self, tasks: Iterable[int]) -> Iterator[tuple[int, Result]]:
        try:
            yield from self._results(iter(tasks))
        except AffrayError:
            raise
        except Exception as error:  # Dask passes on whatever went wrong on any machine
            cause = str(error).partition("\n")[0][:200].rstrip(".")
            raise Unavailable(
                f"The cluster at {self._address} failed ({type(error).__name__}: {cause}). Check that "
                f"the scheduler is running and that it and every worker have Affray {_RELEASE}, then run this again."
            ) from error

    def _results(self, tasks: Iterator[int]) -> Iterator[tuple[int, Result]]:
        out: set[Any] = set()
        done: SimpleQueue[Any] = SimpleQueue()
        while True:
            self._count_workers()
            while len(out) <= 2 * self._threads and (batch := list(islice(tasks, self._batch))):
                future = self._client.submit(
                    run_batch, _RELEASE, self._plugins, self._work, batch, pure=False
                )
                future.add_done_callback(done.put)
                out.add(future)
            if not out:
                return
            try:
                future = done.get(timeout=_GLANCE_SECONDS)
                results, seconds = future.result(timeout=_GLANCE_SECONDS)
            except Empty:
                continue
            except TimeoutError:  # its worker was lost before the result was fetched
                done.put(future)
                continue
            out.remove(future)
            fitting = int(_BATCH_SECONDS * len(results) / max(seconds, 1e-6))
            self._batch = max(1, min(fitting, 2 * self._batch, _LARGEST_BATCH))
            yield from results

    def _count_workers(self) -> None:
        if self._threads and time.monotonic() - self._looked < _GLANCE_SECONDS:
            return
        if self._client.status != "running":
            raise Unavailable(f"The scheduler at {self._address} has gone. Start it, then run this again.")
        self._threads, self._looked = sum(self._client.nthreads().values()), time.monotonic()
        if self._threads:
            self._staffed = self._looked
        elif self._looked - self._staffed > _UNSTAFFED_SECONDS:
            raise Unavailable(
                f"The scheduler at {self._address} has no workers. Start some with "
                f"`dask worker {self._address[1:-1]} --nworkers auto --nthreads 1`, then run this again."
            )


def _connect(address: str) -> Any:
    distributed = require_extra("distributed", "cluster", "Running on a cluster")
    # Dask hangs on its way out of a malformed address, and given none it starts a cluster of its own.
    found = _ADDRESS.fullmatch(address.strip())
    if not found or not 0 < int(found["port"]) < 2**16:
        raise Malformed(
            f"{words.quoted(address)} is not a scheduler's address. "
            "Give the one that `dask scheduler` prints: tcp://HOST:PORT."
        )
    try:
        # In a thread, because a notebook's own is running a loop already.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _greet(distributed, address.strip())).result()
        return distributed.Client(address.strip(), timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # it fails in many ways, each of Dask's choosing
        raise Unavailable(
            f"No Dask scheduler answers at {words.quoted(address)}. Start one with `dask scheduler` and give the "
            "address that it prints (tcp://HOST:PORT), or leave out --scheduler to use this machine."
        ) from error


async def _greet(distributed: Any, address: str) -> None:
    """A Client waits for ever on a port where something else listens, such as the dashboard's."""
    security = distributed.Security().get_connection_args("client")
    async with asyncio.timeout(_CONNECT_SECONDS), distributed.rpc(address, connection_args=security) as peer:
        if (await peer.identity())["type"] != "Scheduler":
            raise ConnectionError("It is not a scheduler.")


def run_batch(
    release: str, sources: list[dict[str, bytes]], work: bytes, tasks: list[int]
) -> tuple[list[tuple[int, Any]], float]:
    """Runs on a worker: each task with its result, and the seconds that they took."""
    if release != _RELEASE:
        raise Unavailable(f"A worker has Affray {_RELEASE}, not {release}. Install the same one everywhere.")
    if sources:
        _use_plugins(sources)
    if getattr(_kept, "pickled", None) != (sources, work):
        _kept.work, _kept.pickled = pickle.loads(work), (sources, work)
    began = time.monotonic()
    return [(task, _kept.work(task)) for task in tasks], time.monotonic() - began


def _use_plugins(sources: list[dict[str, bytes]]) -> None:
    """The caller's plug-ins take the place of any that this worker has, which might be an older draft."""
    if plugins.sources() != sources:
        folder = _written(tuple(tuple(each.items()) for each in sources)).name
        mains = (str(Path(folder, str(place), next(iter(each)))) for place, each in enumerate(sources))
        os.environ[VARIABLE] = os.pathsep.join(mains)


@cache
def _written(sources: tuple[tuple[tuple[str, bytes], ...], ...]) -> "tempfile.TemporaryDirectory[str]":
    folder = tempfile.TemporaryDirectory(prefix="affray-plugins-")
    for place, files in enumerate(sources):
        for name, source in files:
            (path := Path(folder.name, str(place), name)).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(source)
    return folder
