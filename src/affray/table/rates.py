"""Limits on how fast one caller may ask."""

import time

from affray.errors import AffrayError

_MOST_CALLERS = 10_000


class TooFast(AffrayError):
    """More requests than a table of people makes."""


class Rate:
    """Each caller may make a `burst` of requests, and then so many a second."""

    def __init__(self, what: str, per_second: float, burst: int) -> None:
        self._what, self._per_second, self._burst = what, per_second, burst
        self._buckets: dict[str, tuple[float, float]] = {}

    def spend(self, caller: str) -> None:
        now = time.monotonic()
        left, then = self._buckets.pop(caller, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._per_second)
        self._buckets[caller] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _MOST_CALLERS:
            del self._buckets[next(iter(self._buckets))]
        if left < 1:
            raise TooFast(
                f"Too many {self._what} at once; the limit is {self._per_second:g} a second. Wait a moment."
            )
