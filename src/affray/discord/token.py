"""The bot's token. It comes only from the environment, and is never written anywhere."""

import os
import re

from affray.errors import Malformed, Missing

VARIABLE = "AFFRAY_DISCORD_TOKEN"


def take_token() -> str:
    """It is taken out of the environment, so that no worker process inherits it."""
    token = os.environ.pop(VARIABLE, "").strip().removeprefix("Bot ")
    if not token:
        raise Missing(
            f"Set {VARIABLE} to your bot's token. It is on your application's Bot page in Discord's Developer Portal."
        )
    if not re.fullmatch(r"[\w.-]+", token, re.ASCII):
        raise Malformed(
            f"{VARIABLE} holds more than a token. Paste the token alone, with no quotes or spaces."
        )
    return token
