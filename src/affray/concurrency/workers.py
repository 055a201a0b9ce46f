"""Processes for solving and for other heavy work, shared fairly, so that a hard question holds up no table."""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from math import inf
from typing import TypeVar
from weakref import WeakValueDictionary

from affray import limits
from affray.table.rates import TooFast
from affray.table.runner import Lane, Overrun

T = TypeVar("T")

_UNBOUNDED: tuple[Lane, ...] = ("rules", "files")
"""The other lanes' jobs are questions: they change nothing, so they can be stopped and begun again."""

_PROCESSES_A_LANE = 3
_MOST_WAITING = 32
_PATIENCE_SECONDS = 2.0
"""How long work that nobody waits for may go on. Stopping it costs a process, and all that it had solved."""
_WATCH_SECONDS = 0.25

_deadline = inf
"""In a worker: the processor time at which it ends itself."""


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

    @property
    def full(self) -> bool:
        return self._free.locked()

    async def run(self, asker: str, seconds: float, job: Callable[[], T]) -> T:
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
                return await asyncio.wrap_future(worker.executor.submit(_within, seconds, job))
            except BrokenExecutor:
                self.workers.remove(worker)
                worker.executor.shutdown(wait=False)
                raise Overrun(
                    "That needed more time or memory than the server allows. Ask for less, or ask at the terminal."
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
    """Each lane has processes of its own, started as needed."""

    def __init__(self) -> None:
        self._lanes: dict[str, _Lane] = {}

    async def run(self, asker: str, lane: Lane, job: Callable[[], T], seconds: float | None = None) -> T:
        """Run a job for a table or a caller. Its AffrayErrors come back as they were raised.

        If this is cancelled, a job that is waiting is dropped, and one that is running is soon stopped.
        A question that finds its lane full is first given a few seconds in the express lane, so that a short one
        never waits for long ones.
        """
        lane = "prepare" if lane == "reading" else lane
        seconds = seconds or (inf if lane in _UNBOUNDED else limits.QUESTION_SECONDS)
        own, express = (self._lanes.setdefault(each, _Lane()) for each in (lane, "express"))
        if own.waiting[asker] >= _MOST_WAITING:
            raise TooFast("Too many questions are waiting for the solver. Ask again in a moment.")
        own.waiting[asker] += 1
        try:
            if own.full and lane not in _UNBOUNDED:
                try:
                    return await express.run(asker, min(seconds, limits.QUICK_SECONDS), job)
                except Overrun:
                    if seconds <= limits.QUICK_SECONDS:
                        raise
            return await own.run(asker, seconds, job)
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
    threading.Thread(target=_watch, daemon=True).start()


def _within(seconds: float, job: Callable[[], T]) -> T:
    global _deadline
    _deadline = time.process_time() + seconds
    try:
        return job()
    finally:
        _deadline = inf


def _watch() -> None:
    """End with the server, or past the deadline. A solver that was only interrupted might keep half a table."""
    if parent := multiprocessing.parent_process():
        while parent.is_alive() and time.process_time() < _deadline:
            parent.join(_WATCH_SECONDS)
        os._exit(0)
