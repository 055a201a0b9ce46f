"""Numbered tasks shared among this machine's cores.

Workers are fresh interpreters that import Affray alone. Those of `multiprocessing` import the caller's script
again, which a script with no `__main__` guard does not survive.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, Generic, Protocol, TypeVar

from affray import limits, words
from affray.analysis.threads import ONE_THREAD
from affray.errors import Malformed

Result = TypeVar("Result")
Result_co = TypeVar("Result_co", covariant=True)

_WORTH_SECONDS = 3.0
_GLANCE_SECONDS = 0.5
_QUEUED_EACH = 32
_BYTES_EACH = 2**30


class Workers(Protocol[Result_co]):
    def results(self, tasks: Iterable[int]) -> Iterator[tuple[int, Result_co]]:
        """Each task with its result, as they finish."""

    def close(self) -> None: ...


def hire(
    work: Callable[[int], Result], tasks: int, workers: int | None, scheduler: str | None, setup: float = 0
) -> AbstractContextManager[Workers[Result]]:
    """Workers for about so many `tasks`. `work` must pickle, and takes `setup` seconds to unpickle."""
    if scheduler is None:
        return closing(Processes(work, tasks, workers, setup))
    if workers is not None:
        raise Malformed("--workers counts this machine's processes, and a scheduler has its own. Give one.")
    from affray.analysis.cluster import Cluster

    return closing(Cluster(work, scheduler))


def cores() -> int:
    """As many workers as there are cores to use, and memory for."""
    found = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(AttributeError, ValueError, OSError):
        found = min(found, os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // _BYTES_EACH)
    return max(1, found)


class Processes(Generic[Result]):
    """The caller does the tasks itself whenever no worker can: while they start, or if all have died.

    With no number of `workers`, they are started only once the work left looks long enough to repay it.
    """

    def __init__(self, work: Callable[[int], Result], tasks: int, workers: int | None, setup: float) -> None:
        count = min(tasks, cores() if workers is None else words.whole(workers, "Workers", 1, limits.WORKERS))
        self._work, self._tasks, self._setup = work, tasks, setup
        self._began, self._finished = time.monotonic(), 0
        self._waiting: SimpleQueue[int | None] = SimpleQueue()
        self._done: SimpleQueue[tuple[int, Result]] = SimpleQueue()
        self._closed, self._lock = threading.Event(), threading.Lock()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._threads = [
            threading.Thread(target=self._tend, args=(place, workers is None), daemon=True)
            for place in range(count if count > 1 else 0)
        ]
        self._able = set() if workers is None else set(range(len(self._threads)))
        for thread in self._threads:
            thread.start()

    def results(self, tasks: Iterable[int]) -> Iterator[tuple[int, Result]]:
        tasks, out = iter(tasks), 0
        while True:
            for task in islice(tasks, 1 + _QUEUED_EACH * len(self._threads) - out):
                self._waiting.put(task)
                out += 1
            if not out:
                return
            if finished := self._next():
                out -= 1
                self._finished += 1
                yield finished

    def _next(self) -> tuple[int, Result] | None:
        try:
            if self._able or not self._done.empty() or self._waiting.empty():
                return self._done.get(timeout=0.1)
            task = self._waiting.get_nowait()
        except Empty:
            return None
        return None if task is None else (task, self._work(task))

    def close(self) -> None:
        with self._lock:
            self._closed.set()
            for process in self._processes:
                process.kill()
        for _ in self._threads:
            self._waiting.put(None)
        for thread in self._threads:
            thread.join()

    def _worth_starting(self) -> bool:
        each = (time.monotonic() - self._began) / (self._finished + 1)
        return each * (self._tasks - self._finished - 1) > _WORTH_SECONDS + 2 * self._setup

    def _tend(self, place: int, patient: bool) -> None:
        """Keep one worker fed. If it dies, its task goes back in the queue."""
        while patient and not self._closed.wait(_GLANCE_SECONDS) and not self._worth_starting():
            pass
        task = None
        try:
            with self._lock:
                if self._closed.is_set():
                    return
                self._processes.append(process := _start())
            with process:
                _ask(process, self._work)
                self._able.add(place)
                while (task := self._waiting.get()) is not None:
                    self._done.put((task, _ask(process, task)))
        except (OSError, EOFError, pickle.UnpicklingError):
            if task is not None:
                self._waiting.put(task)
        finally:
            self._able.discard(place)


def _start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "affray.analysis.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, **ONE_THREAD, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        # Ctrl-C is for the caller alone, who then ends the workers.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def _ask(process: subprocess.Popen[bytes], question: object) -> Any:
    assert process.stdin and process.stdout
    pickle.dump(question, process.stdin)
    process.stdin.flush()
    return pickle.load(process.stdout)
