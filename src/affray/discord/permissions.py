"""The little that the bot asks to be allowed."""

import discord

from affray import words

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
