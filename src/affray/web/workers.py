"""Processes for solving and for other heavy work, shared fairly, so that a hard question holds up no table."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, Literal, ParamSpec, TypeVar
from weakref import WeakValueDictionary

from affray.errors import Unavailable
from affray.web.refusals import TooFast

P = ParamSpec("P")
T = TypeVar("T")

Lane = Literal["advice", "odds", "prepare", "teamwork", "search", "rules", "files"]
"""Each lane has processes of its own, started as needed, so that long work in one never delays another."""

_PROCESSES_A_LANE = 3
_MOST_WAITING = 32
_PATIENCE_SECONDS = 2.0
"""How long work that nobody waits for may go on. Stopping it costs a process, and all that it had solved."""


class _Worker:
    def __init__(self) -> None:
        self.executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _begin)
        self.pid = self.executor.submit(os.getpid)
        self.asker = ""

    def stop(self) -> None:
        if self.pid.done() and not self.pid.exception():
            with suppress(OSError):
                os.kill(self.pid.result(), signal.SIGTERM)


class _Lane:
    """An asker has one job at a time in the lane's queue, so the askers take turns however much one asks."""

    def __init__(self) -> None:
        self.workers: list[_Worker] = []
        self.waiting: Counter[str] = Counter()
        self._idle: list[_Worker] = []
        self._free = asyncio.Semaphore(_PROCESSES_A_LANE)
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def run(self, asker: str, job: Callable[..., T], *args: Any, **options: Any) -> T:
        turn = self._turns.setdefault(asker, asyncio.Lock())
        await turn.acquire()
        try:
            await self._free.acquire()
        except BaseException:
            turn.release()
            raise
        worker, loop = self._worker_for(asker), asyncio.get_running_loop()

        async def finish() -> T:
            try:
                return await asyncio.wrap_future(worker.executor.submit(job, *args, **options))
            except BrokenExecutor:
                self.workers.remove(worker)
                raise Unavailable(
                    "The worker stopped, perhaps for lack of memory. Ask again, or ask for less."
                ) from None
            finally:
                if worker in self.workers:
                    self._idle.append(worker)
                self._free.release()
                turn.release()

        running = loop.create_task(finish())
        try:
            return await asyncio.shield(running)
        except asyncio.CancelledError:
            stopping = loop.call_later(_PATIENCE_SECONDS, worker.stop)
            running.add_done_callback(lambda _: stopping.cancel())
            running.add_done_callback(
                lambda done: done.cancelled() or done.exception()
            )  # nobody is left to tell
            raise

    def _worker_for(self, asker: str) -> _Worker:
        """The one that it had last, if that is idle, since it keeps that table's solutions."""
        if not self._idle:
            self._idle.append(_Worker())
            self.workers += self._idle
        worker = next((each for each in self._idle if each.asker == asker), self._idle[-1])
        self._idle.remove(worker)
        worker.asker = asker
        return worker


class Workers:
    def __init__(self) -> None:
        self._lanes: dict[Lane, _Lane] = {}

    async def run(self, lane: Lane, job: Callable[P, T], *args: P.args, **options: P.kwargs) -> T:
        """For a lane that only the host uses."""
        return await self.run_for("", lane, job, *args, **options)

    async def run_for(
        self, asker: str, lane: Lane, job: Callable[P, T], *args: P.args, **options: P.kwargs
    ) -> T:
        """Run a module-level function for a table or a caller. Its AffrayErrors come back as they were raised.

        If this is cancelled, a job that is waiting is dropped, and one that is running is soon stopped.
        """
        own = self._lanes.setdefault(lane, _Lane())
        if own.waiting[asker] >= _MOST_WAITING:
            raise TooFast("Too many questions are waiting for the solver. Ask again in a moment.")
        own.waiting[asker] += 1
        try:
            return await own.run(asker, job, *args, **options)
        finally:
            own.waiting -= Counter([asker])

    def close(self) -> None:
        """Drop whatever is under way. Nobody has been shown it, and what it writes is all or nothing."""
        for lane in self._lanes.values():
            for worker in lane.workers:
                worker.executor.shutdown(wait=False, cancel_futures=True)
        self._lanes.clear()
        for child in multiprocessing.active_children():
            child.terminate()
            child.join()


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
