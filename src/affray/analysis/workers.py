"""Numbered tasks shared among this machine's cores, by loky, whose workers never import the caller's script."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, wait
from contextlib import AbstractContextManager, closing, suppress
from itertools import chain, islice
from typing import Any, Generic, Protocol, TypeVar

from affray import limits, words
from affray.errors import Malformed
from affray.games import plugins

Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)

_WORTH_SECONDS = 3.0
_IDLE_SECONDS = 60
_FEEDER_SECONDS = 0.25
_QUEUED_EACH = 4
_BYTES_EACH = 2**30
_MOST_POOLS = 2
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)

_work: Callable[[int], Any]


class Workers(Protocol[Result_co]):
    def results(self, tasks: Iterable[int]) -> Iterator[tuple[int, Result_co]]:
        """Each task with its result, as they finish."""

    def close(self) -> None: ...


def hire(
    work: Callable[[int], Result], tasks: int, workers: int | None, scheduler: str | None, setup: float = 0
) -> AbstractContextManager[Workers[Result]]:
    """Workers for about so many `tasks`. `work` must pickle, and takes `setup` seconds to unpickle."""
    if scheduler is None:
        return closing(Processes(work, tasks, 1 if plugins.only_here() else workers, setup))
    if workers is not None:
        raise Malformed("--workers counts this machine's processes, and a scheduler has its own. Give one.")
    from affray.analysis.cluster import Cluster

    return closing(Cluster(work, scheduler))


def cores() -> int:
    """As many workers as there are cores to use, and memory for."""
    from loky import cpu_count

    found: int = cpu_count()
    with suppress(AttributeError, ValueError, OSError):
        found = min(found, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // _BYTES_EACH)
    return max(1, found)


class Processes(Generic[Result]):
    """With no number of `workers`, they are started only once the work left looks long enough to repay it.

    Until then the caller does the tasks itself, as it does if its workers keep dying.
    """

    def __init__(self, work: Callable[[int], Result], tasks: int, workers: int | None, setup: float) -> None:
        self._asked = None if workers is None else words.whole(workers, "Workers", 1, limits.WORKERS)
        self._work, self._tasks, self._setup = work, tasks, setup
        self._began, self._finished = time.monotonic(), 0
        self._pool: Any = None
        self._count = self._pools = 0

    def results(self, tasks: Iterable[int]) -> Iterator[tuple[int, Result]]:
        left = iter(tasks)
        while (task := next(left, None)) is not None:
            if self._pool or self._started():
                lost: list[int] = []
                yield from self._shared(chain([task], left), lost)
                left = chain(lost, left)
            else:
                yield task, self._work(task)
                self._finished += 1

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
            # loky does not wait for its feeder thread. An exit while that frees the locks prints a false leak.
            for thread in threading.enumerate():
                if thread.name == "QueueFeederThread":
                    thread.join(_FEEDER_SECONDS)
        self._pool = None

    def _started(self) -> bool:
        left = self._tasks - self._finished
        ahead = (time.monotonic() - self._began) / max(1, self._finished) * left
        if self._pools == _MOST_POOLS or (self._asked is None and ahead < _WORTH_SECONDS + 2 * self._setup):
            return False
        self._count = min(left, self._asked or cores())
        if self._count < 2:
            self._pools = _MOST_POOLS
            return False
        from loky import ProcessPoolExecutor

        self._pools += 1
        work = (pickle.dumps(self._work),)
        self._pool = ProcessPoolExecutor(
            self._count, timeout=_IDLE_SECONDS, initializer=_begin, initargs=work, env=_ONE_THREAD
        )
        return True

    def _shared(self, tasks: Iterator[int], lost: list[int]) -> Iterator[tuple[int, Result]]:
        """If a worker dies, the tasks that were out are put in `lost`."""
        out: dict[Any, int] = {}
        try:
            while True:
                for task in islice(tasks, _QUEUED_EACH * self._count - len(out)):
                    lost.append(task)
                    out[self._pool.submit(_do, task)] = task
                if not out:
                    return
                for future in wait(out, return_when=FIRST_COMPLETED).done:
                    result = future.result()
                    lost.remove(task := out.pop(future))
                    self._finished += 1
                    yield task, result
        except BrokenExecutor:
            self.close()


def _begin(work: bytes) -> None:
    global _work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the caller alone, who then ends the workers
    _work = pickle.loads(work)


def _do(task: int) -> Any:
    return _work(task)
