"""The ways in which Discord fails a request."""

import discord
from aiohttp import ClientError

OUTAGES = (discord.HTTPException, ClientError, OSError)

UNKNOWN_CHANNEL = 10003
UNKNOWN_MESSAGE = 10008
MISSING_ACCESS = 50001
_ARCHIVED_THREAD = 50083
_LOCKED_THREAD = 160005


def code_of(error: Exception | None) -> int:
    return error.code if isinstance(error, discord.HTTPException) else 0


def may_pass(error: Exception) -> bool:
    """Whether the same request could succeed later, as after an outage or once a permission is given."""
    if code_of(error) in (_ARCHIVED_THREAD, _LOCKED_THREAD):
        return False
    return not isinstance(error, discord.HTTPException) or error.status in (403, 429) or error.status >= 500
