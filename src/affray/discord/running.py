"""Running the bot, alone or beside the page, and saying what stops it."""

import asyncio
import logging
import signal
import ssl
import sys
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from itertools import chain, repeat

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
_UNTRUSTED = (
    "This Python does not trust Discord's certificate. With python.org's Python on macOS, run Install "
    "Certificates.command in its folder under Applications. Behind a proxy, set SSL_CERT_FILE to its certificate."
)
_RETRY_SECONDS = (1, 5, 15, 60)

log = logging.getLogger("affray")


class _Watch(logging.Handler):
    """Tells the host when the bot comes and goes. discord.py reports an outage only to a log that has no handler."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(logging.WARNING)
        self._bot, self._greeted, self._away = bot, False, False

    def connected(self) -> None:
        if not self._greeted:
            link = invitation(self._bot.application_id or 0)
            print(
                f"Affray is in Discord as {self._bot.user}. Add it to a server with:\n\n  {link}\n",
                flush=True,
            )
        elif self._away:
            log.warning("Affray is back in Discord.")
        self._greeted, self._away = True, False

    def lost(self, error: BaseException | None) -> None:
        if not self._away:
            why = _UNTRUSTED if isinstance(error, ssl.SSLCertVerificationError) else "Affray keeps trying."
            log.warning("Discord cannot be reached (%s). %s", type(error).__name__, why)
        self._away = True

    def emit(self, record: logging.LogRecord) -> None:
        if record.funcName == "connect" and record.exc_info:
            self.lost(record.exc_info[1])
        else:
            log.warning("discord.py: %s", record.getMessage(), exc_info=record.exc_info)


async def connect(bot: Bot, token: str) -> None:
    """Until it is cancelled."""
    watch, theirs = _Watch(bot), logging.getLogger("discord")
    bot.connected = watch.connected
    theirs.addHandler(watch)
    try:
        async with bot:
            await bot.login(token)
            await _stay(bot, watch)
    except discord.LoginFailure:
        raise Unavailable(_BAD_TOKEN) from None
    except (discord.HTTPException, discord.ConnectionClosed, discord.GatewayNotFound) as error:
        raise Unavailable(f"Discord turned the bot away: {error}. Start it again later.") from None
    except ssl.SSLCertVerificationError:
        raise Unavailable(_UNTRUSTED) from None
    except (ClientError, OSError):
        raise Unavailable(
            "Discord cannot be reached. Check this computer's connection, then start again."
        ) from None
    finally:
        theirs.removeHandler(watch)


async def _stay(bot: Bot, watch: _Watch) -> None:
    """discord.py reconnects by itself, but if its first connection fails it trips on the socket that it has not got."""
    for seconds in chain(_RETRY_SECONDS, repeat(_RETRY_SECONDS[-1])):
        try:
            await bot.connect()
            return
        except AttributeError as error:
            if bot.ws is not None:
                raise
            watch.lost(error.__context__)
        await asyncio.sleep(seconds)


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
        except Exception:
            log.exception("The bot has stopped. The page goes on without it.")

    async with _running(bot, keep_connected()):
        yield
