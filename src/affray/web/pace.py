"""Keeping a slow table's thread from holding Python's one lock while the other tables need it."""

import sys
import time
from collections.abc import Callable
from typing import ClassVar, TypeVar

T = TypeVar("T")

_SLOW_SECONDS = 0.008
_REMEMBERED_SECONDS = 60
# An action takes the lock dozens of times, and beside a busy thread waits this long for each.
_TIGHT = 0.0005
_USUAL = sys.getswitchinterval()


class Pace:
    """One table's. Short jobs are quickest left to finish, so threads take short turns only beside a slow one."""

    _slow_now: ClassVar[set["Pace"]] = set()

    def __init__(self) -> None:
        self._slow_until = 0.0

    def run(self, job: Callable[[], T]) -> T:
        began, slow = time.thread_time(), time.monotonic() < self._slow_until
        if slow:
            self._slow_now.add(self)
            sys.setswitchinterval(_TIGHT)
        try:
            return job()
        finally:
            if time.thread_time() - began > _SLOW_SECONDS:
                self._slow_until = time.monotonic() + _REMEMBERED_SECONDS
            self._slow_now.discard(self)
            if slow and not self._slow_now:
                sys.setswitchinterval(_USUAL)
