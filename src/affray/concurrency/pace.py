"""Where one table's work is done, by how long it has lately taken: on the event loop, in a thread or in a worker.

Python runs one thread at a time, so a thread makes nothing quicker. It only lets other tables in meanwhile.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Executor
from typing import TypeVar

T = TypeVar("T")

_SLOW_SECONDS, _SLOW_FOR_SECONDS = 0.025, 60
_HEAVY_SECONDS, _HEAVY_FOR_SECONDS = 0.25, 300


class MeasuredPace:
    def __init__(self, threads: Executor) -> None:
        self._threads, self._slow_until, self._heavy_until = threads, 0.0, 0.0

    async def run(self, job: Callable[[], T], *, brief: bool = False) -> T:
        if brief and time.monotonic() >= self._slow_until:
            return self._timed(job, brief)
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._timed, job, brief)

    def needs_worker(self, *, large: bool) -> bool:
        return large or time.monotonic() < self._heavy_until

    def took(self, seconds: float) -> None:
        if seconds > _HEAVY_SECONDS:
            self._heavy_until = time.monotonic() + _HEAVY_FOR_SECONDS

    def _timed(self, job: Callable[[], T], brief: bool) -> T:
        began = time.thread_time()
        try:
            return job()
        finally:
            if (seconds := time.thread_time() - began) > _SLOW_SECONDS:
                self._slow_until = time.monotonic() + _SLOW_FOR_SECONDS
            if brief:
                self.took(seconds)
