"""Processes for the solving, so that a hard question holds up no table."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Literal, ParamSpec, TypeVar

from affray.errors import Unavailable
from affray.web.refusals import TooFast

P = ParamSpec("P")
T = TypeVar("T")

Lane = Literal["advice", "odds", "prepare"]
"""Each lane is one process, started on first use, so that a long search in one never delays another."""

_MOST_WAITING = 32


class Workers:
    def __init__(self) -> None:
        self._lanes: dict[Lane, ProcessPoolExecutor] = {}
        self._waiting: Counter[Lane] = Counter()

    async def run(self, lane: Lane, job: Callable[P, T], *args: P.args, **options: P.kwargs) -> T:
        """Run a module-level function in a lane. Its AffrayErrors come back as they were raised."""
        if self._waiting[lane] >= _MOST_WAITING:
            raise TooFast("Too many questions are waiting for the solver. Ask again in a moment.")
        if lane not in self._lanes:
            self._lanes[lane] = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _begin)
        executor = self._lanes[lane]
        self._waiting[lane] += 1
        try:
            return await asyncio.wrap_future(executor.submit(job, *args, **options))
        except BrokenExecutor:
            if self._lanes.get(lane) is executor:
                del self._lanes[lane]
            raise Unavailable(
                "The solver stopped, perhaps for lack of memory. Ask again, or ask for less."
            ) from None
        finally:
            self._waiting[lane] -= 1

    def close(self) -> None:
        """Drop whatever is being solved; nothing in a lane is ever the only copy of anything."""
        for executor in self._lanes.values():
            executor.shutdown(wait=False, cancel_futures=True)
        self._lanes.clear()
        for child in multiprocessing.active_children():
            child.terminate()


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
