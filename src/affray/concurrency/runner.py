"""The `Runner` of a process that hosts many tables."""

import asyncio
import sys
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from affray.concurrency.pace import MeasuredPace
from affray.concurrency.workers import Workers
from affray.table.runner import Lane, Pace

T = TypeVar("T")

_THREADS = 32
# A commit takes Python's lock back after each statement, and beside a busy loop waits this long each time.
_SWITCH_SECONDS = 0.0002


class ConcurrentRunner:
    def __init__(self) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._threads, self._workers = ThreadPoolExecutor(_THREADS, "table"), Workers()

    def pace(self) -> Pace:
        return MeasuredPace(self._threads)

    async def in_thread(self, job: Callable[..., T], *args: object) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, job, *args)

    async def in_worker(
        self, asker: str, lane: Lane, job: Callable[[], T], seconds: float | None = None
    ) -> T:
        return await self._workers.run(asker, lane, job, seconds)

    async def to_the_end(self, work: Coroutine[None, None, T]) -> T:
        return await asyncio.shield(work)

    def close(self) -> None:
        self._workers.close()
        self._threads.shutdown(cancel_futures=True)
