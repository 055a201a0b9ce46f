"""The little that the bot asks to be allowed."""

import discord

from affray import words
from affray.discord.outages import MISSING_ACCESS, code_of, may_pass

_NAMES = {
    "read_messages": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
}

PERMISSIONS = discord.Permissions(**dict.fromkeys(_NAMES, True))
HOW_TO_ALLOW = (
    f"Ask whoever manages the server to allow Affray {words.series(_NAMES.values())} in that channel."
)


def invitation(application: int) -> str:
    return discord.utils.oauth_url(
        application, permissions=PERMISSIONS, scopes=("bot", "applications.commands")
    )


def trouble(interaction: discord.Interaction, failure: Exception | None) -> str:
    """A sentence on why the channel has not been told the latest, if it has not."""
    if (missing := lacking(interaction)) or failure is None:
        return missing
    # A private thread sends its commands to a bot that is not in it, and shows no permission missing.
    if code_of(failure) == MISSING_ACCESS and isinstance(interaction.channel, discord.Thread):
        name = interaction.client.user.name if interaction.client.user else "Affray"
        return f"Affray cannot post in this thread until it is a member. Mention @{name} here, and it will."
    if isinstance(failure, discord.Forbidden) and may_pass(failure):
        return f"Affray may not post here. {HOW_TO_ALLOW}"
    if isinstance(failure, discord.HTTPException) and not may_pass(failure):
        return (
            f"Discord refuses Affray's posts here: {failure.text}. /table resume moves the table elsewhere."
        )
    return "Discord is not taking Affray's posts just now. What is played is saved, and will be posted."


def lacking(interaction: discord.Interaction) -> str:
    """A sentence on what the bot may not do in this channel, if anything."""
    needless = (
        "send_messages" if isinstance(interaction.channel, discord.Thread) else "send_messages_in_threads"
    )
    allowed = dict(interaction.app_permissions)
    missing = [name for key, name in _NAMES.items() if key != needless and not allowed[key]]
    if not missing:
        return ""
    return (
        f"Affray cannot post here without {words.series(missing)}. "
        "Ask whoever manages the server to allow that under Edit Channel, Permissions."
    )
