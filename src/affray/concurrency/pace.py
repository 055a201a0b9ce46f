"""Where one table's work is done, by how long it has lately taken: on the event loop, in a thread or in a worker.

Python runs one thread at a time, so a thread makes nothing quicker. It only lets other tables in meanwhile.
"""

import asyncio
import sys
import time
from collections.abc import Callable
from concurrent.futures import Executor
from typing import ClassVar, TypeVar

T = TypeVar("T")

_SLOW_SECONDS, _SLOW_FOR_SECONDS = 0.008, 60
_HEAVY_SECONDS, _HEAVY_FOR_SECONDS = 0.25, 300
# An action takes Python's lock dozens of times, and beside a busy thread waits this long for each.
_TIGHT = 0.0005
_USUAL = sys.getswitchinterval()


class MeasuredPace:
    _slow_now: ClassVar[set["MeasuredPace"]] = set()

    def __init__(self, threads: Executor) -> None:
        self._threads, self._slow_until, self._heavy_until = threads, 0.0, 0.0

    async def run(self, job: Callable[[], T], *, brief: bool = False) -> T:
        slow = time.monotonic() < self._slow_until
        if brief and not slow:
            return self._timed(job, brief, slow)
        return await asyncio.get_running_loop().run_in_executor(self._threads, self._timed, job, brief, slow)

    def needs_worker(self, *, large: bool) -> bool:
        return large or time.monotonic() < self._heavy_until

    def took(self, seconds: float) -> None:
        if seconds > _HEAVY_SECONDS:
            self._heavy_until = time.monotonic() + _HEAVY_FOR_SECONDS

    def _timed(self, job: Callable[[], T], brief: bool, slow: bool) -> T:
        """Short jobs are quickest left to finish, so threads take short turns only beside a slow one."""
        began = time.thread_time()
        if slow:
            self._slow_now.add(self)
            sys.setswitchinterval(_TIGHT)
        try:
            return job()
        finally:
            if (seconds := time.thread_time() - began) > _SLOW_SECONDS:
                self._slow_until = time.monotonic() + _SLOW_FOR_SECONDS
            if brief:
                self.took(seconds)
            self._slow_now.discard(self)
            if slow and not self._slow_now:
                sys.setswitchinterval(_USUAL)
