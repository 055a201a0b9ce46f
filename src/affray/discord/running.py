"""Running the bot, alone or beside the page, and saying what stops it."""

import asyncio
import signal
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress

import discord
from aiohttp import ClientError

from affray.campaign.campaigns import Campaigns
from affray.concurrency.runner import ConcurrentRunner
from affray.discord.bot import Bot
from affray.discord.permissions import invitation
from affray.discord.token import VARIABLE
from affray.errors import Unavailable
from affray.table.rooms import Rooms

_BAD_TOKEN = (
    f"Discord refused the token in {VARIABLE}. In the Developer Portal, open your application's Bot page, "
    "press Reset Token, and set the variable to the new one."
)


async def connect(bot: Bot, token: str) -> None:
    """Until it is cancelled. discord.py reconnects by itself once it has logged in."""
    try:
        async with bot:
            await bot.login(token)
            assert bot.application_id
            link = invitation(bot.application_id)
            print(f"Affray is in Discord as {bot.user}. Add it to a server with:\n\n  {link}\n", flush=True)
            await bot.connect()
    except discord.LoginFailure:
        raise Unavailable(_BAD_TOKEN) from None
    except (discord.HTTPException, discord.ConnectionClosed, discord.GatewayNotFound) as error:
        raise Unavailable(f"Discord turned the bot away: {error}. Start it again later.") from None
    except (ClientError, OSError):
        raise Unavailable(
            "Discord cannot be reached. Check this computer's connection, then start again."
        ) from None


@asynccontextmanager
async def _running(bot: Bot, work: Coroutine[None, None, None]) -> AsyncIterator[asyncio.Task[None]]:
    task = asyncio.create_task(work)
    try:
        yield task
    finally:
        # Cancelling is not enough: Python 3.11's wait_for, which discord.py connects in, can swallow that.
        task.cancel()
        await bot.close()
        await asyncio.wait([task])


def run(data: str | None, token: str) -> None:
    async def alone(campaigns: Campaigns) -> None:
        task, loop = asyncio.current_task(), asyncio.get_running_loop()
        assert task
        # As asyncio does for Ctrl-C: an exception from the handler would land in whichever task was running.
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(task.cancel))
        async with Rooms(campaigns, ConcurrentRunner()) as rooms:
            bot = Bot(rooms)
            async with _running(bot, connect(bot, token)) as connected:
                await asyncio.shield(connected)

    with Campaigns(data) as campaigns, suppress(KeyboardInterrupt, asyncio.CancelledError):
        print(f"Campaigns are saved in {campaigns.database.path.parent}. Ctrl-C stops it.", flush=True)
        asyncio.run(alone(campaigns))


@asynccontextmanager
async def beside(token: str, rooms: Rooms, page: Callable[[], str]) -> AsyncIterator[None]:
    """If the bot cannot start, the page goes on."""

    bot = Bot(rooms, page)

    async def keep_connected() -> None:
        try:
            await connect(bot, token)
        except Unavailable as error:
            print(f"{error} The page goes on without the bot.", file=sys.stderr, flush=True)

    async with _running(bot, keep_connected()):
        yield
