"""A log's game sessions, from the game's `session` move or else from pauses, and its times in the reader's zone."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from affray import words
from affray.errors import Malformed

PAUSE = timedelta(hours=5)
"""A longer one ends a session, at a table that has never declared one. Midnight does not."""


def local(time: str) -> datetime | None:
    """An entry's time by this computer's clock. An edited export may hold one that cannot be read."""
    try:
        return datetime.fromisoformat(time).astimezone()
    except (ValueError, OverflowError, OSError):
        return None


def show_time(time: str) -> str:
    return f"{found:%Y-%m-%d %H:%M}" if (found := local(time)) else time


@dataclass
class Session:
    number: int
    began: datetime | None
    ended: datetime | None
    declared: bool = False

    def takes(self, time: datetime | None) -> bool:
        """Whether an entry at this time is part of the session, which then lasts until it."""
        if time and self.ended and time - self.ended > PAUSE and not self.declared:
            return False
        self.began, self.ended = self.began or time, time or self.ended
        return True

    @property
    def title(self) -> str:
        if not (self.began and self.ended):
            return f"Session {self.number}"
        hours = " to ".join(dict.fromkeys(f"{time:%H:%M}" for time in (self.began, self.ended)))
        day = _day(self.began)
        if self.ended - self.began > timedelta(days=1):
            return f"Session {self.number}: {day} to {_day(self.ended)}"
        return f"Session {self.number}: {day}, {hours} {self.ended.tzname()}"


def _day(time: datetime) -> str:
    return f"{time:%A} {time.day} {time:%B %Y}"


def read_since(since: str | int | date | None) -> Callable[[Session, int], bool]:
    """Whether a session is wanted, given the number of the last."""
    if since is None:
        return lambda session, last: True
    typed = str(since).strip()
    if typed.lower() == "last":
        return lambda session, last: session.number == last
    if re.fullmatch(r"\d{1,6}", typed):
        return lambda session, last: session.number >= int(typed)
    try:
        day = datetime.fromisoformat(typed).date()
    except ValueError:
        raise Malformed(
            f"Since {words.quoted(since)} is not understood. Give a day as 2026-03-14, a session's number, or last."
        ) from None
    return lambda session, last: session.ended is None or session.ended.date() >= day
