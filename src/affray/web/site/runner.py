"""The `Runner` of a browser: one worker plays, and a second one solves and can be ended."""

import asyncio
import pickle
import re
import traceback
from collections.abc import Callable
from typing import Any, TypeVar

from affray import limits
from affray.errors import AffrayError, Unavailable
from affray.table.runner import InlineRunner, Lane, Overrun

T = TypeVar("T")

_HERE: tuple[Lane, ...] = ("rules", "files", "odds", "reading")
"""The first two need the database, and the others are too brief to wait for the solver."""
_CAN_WAIT: tuple[Lane, ...] = ("teamwork", "search")
_LULL_SECONDS = 1
"""Short questions come in runs, and each that found a long one begun would end the solver."""
_SLOWER = 3
"""Python is about this much slower here, so a question's budget is this much longer."""


class BrowserRunner(InlineRunner):
    """A solver costs a phone much memory, so all lanes share one. A job that can wait gives way, and starts again."""

    def __init__(self, browser: Any) -> None:
        self._browser = browser
        self._turn, self._one_that_can_wait = asyncio.Lock(), asyncio.Lock()
        self._urgent, self._gives_way = 0, False

    async def in_worker(
        self, asker: str, lane: Lane, job: Callable[[], T], seconds: float | None = None
    ) -> T:
        if lane in _HERE:
            return job()
        asking = self._when_free if lane in _CAN_WAIT else self._at_once
        answer = await asking(pickle.dumps(job), _SLOWER * (seconds or limits.QUESTION_SECONDS))
        if isinstance(answer, str):
            raise Overrun(answer)
        result: T | Exception = pickle.loads(answer.to_bytes())
        if isinstance(result, Exception):
            raise result
        return result

    async def _at_once(self, job: bytes, seconds: float) -> Any:
        self._urgent += 1
        try:
            if self._gives_way:
                self._browser.hurry()
            return await self._solve(job, seconds, gives_way=False)
        finally:
            self._urgent -= 1

    async def _when_free(self, job: bytes, seconds: float) -> Any:
        async with self._one_that_can_wait:
            while (answer := await self._solve(job, seconds, gives_way=True)) is None:
                await asyncio.sleep(_LULL_SECONDS)
            return answer

    async def _solve(self, job: bytes, seconds: float, *, gives_way: bool) -> Any:
        """The pickled result, or why there is none, or None if it was hurried to an end."""
        await self._turn.acquire()
        self._gives_way = gives_way
        if gives_way and self._urgent:
            self._turn.release()  # to those behind it
            return None
        solving = asyncio.ensure_future(self._browser.solve(job, seconds))
        solving.add_done_callback(lambda _: self._turn.release())
        try:
            return await asyncio.shield(solving)
        except asyncio.CancelledError:
            self._browser.hurry()
            raise


def work(job: Any) -> bytes:
    """What the solver's worker does with each job."""
    try:
        return pickle.dumps(pickle.loads(job.to_bytes())())
    except MemoryError:
        return pickle.dumps(
            Overrun("That needs more memory than a browser has. Ask for less, or install Affray.")
        )
    except AffrayError as error:
        return pickle.dumps(error)
    except Exception as error:
        traceback.print_exc()
        return pickle.dumps(described(error))


def described(fault: Exception) -> AffrayError:
    """A visitor has no terminal to read, and needs something to pass on to the site's owner."""
    from affray.games import plugins

    blamed = re.sub(r"/\S*affray-plugins/\d+/", "", plugins.culprit(fault).partition("\n")[0])
    what = blamed or f"Affray has a fault. {type(fault).__name__}: {fault}"
    return Unavailable(f"{what.rstrip('.')}. Tell whoever publishes this site.")
