"""How a table's work is run. The server and the bot give it threads and workers; anything else can run it inline."""

from collections.abc import Callable, Coroutine
from typing import Literal, Protocol, TypeVar

from affray.errors import Unavailable

T = TypeVar("T")

Lane = Literal["advice", "odds", "reading", "prepare", "teamwork", "search", "rules", "files"]
"""A kind of work for the workers. Long work in one lane never delays another.

"reading" is the part of "prepare" that solves nothing, and a runner may treat them as one.
"""


class Overrun(Unavailable):
    """A job's worker ended before it did."""


class Pace(Protocol):
    """Runs one table's jobs, and learns from how long they take."""

    async def run(self, job: Callable[[], T], *, brief: bool = False) -> T:
        """A `brief` job waits for nothing and is usually quick, so it may be run on the spot."""

    def needs_worker(self, *, large: bool) -> bool:
        """Whether the next turn is for a worker. `large` says that it looks like much work."""

    def took(self, seconds: float) -> None:
        """Learn of a turn that a worker did."""


class Runner(Protocol):
    def pace(self) -> Pace: ...

    async def in_thread(self, job: Callable[..., T], *args: object) -> T:
        """For what waits on the disk, or belongs to no one table."""

    async def in_worker(
        self, asker: str, lane: Lane, job: Callable[[], T], seconds: float | None = None
    ) -> T:
        """For a job that can be pickled. It may raise Overrun, and does after `seconds` of work if it can."""

    async def to_the_end(self, work: Coroutine[None, None, T]) -> T:
        """Finish `work` even if the caller gives up."""

    def close(self) -> None:
        """Afterwards nothing that it started has the database open."""


class InlineRunner:
    """Does each job on the spot. It is its own `Pace`, having nothing to learn."""

    def pace(self) -> Pace:
        return self

    async def run(self, job: Callable[[], T], *, brief: bool = False) -> T:
        return job()

    def needs_worker(self, *, large: bool) -> bool:
        return False

    def took(self, seconds: float) -> None:
        pass

    async def in_thread(self, job: Callable[..., T], *args: object) -> T:
        return job(*args)

    async def in_worker(
        self, asker: str, lane: Lane, job: Callable[[], T], seconds: float | None = None
    ) -> T:
        return job()

    async def to_the_end(self, work: Coroutine[None, None, T]) -> T:
        return await work

    def close(self) -> None:
        pass
