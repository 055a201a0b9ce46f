"""Exports, recaps and imports, which grow with a campaign. A worker does them, through a file."""

import re
from pathlib import Path

from affray import limits
from affray.campaign.campaign import Campaign
from affray.campaign.campaigns import Campaigns
from affray.campaign.database import Database
from affray.campaign.rescue import export_as_stored
from affray.errors import Unavailable
from affray.formats.documents import read_text


def stem(campaign: str) -> str:
    """A campaign's name, fit for a file on any system."""
    return re.sub(r"[^a-z0-9]+", "-", campaign.lower()).strip("-") or "campaign"


def write_export(database: Database, campaign: str, file: Path) -> None:
    try:
        text = Campaign(database, campaign).export()
    except Unavailable:
        text = export_as_stored(database, campaign)
    file.write_bytes(text.encode())


def write_recap(database: Database, campaign: str, file: Path, players: bool, since: str | None) -> None:
    file.write_bytes(Campaign(database, campaign).recap(players=players, since=since).encode())


def import_(campaigns: Campaigns, file: Path) -> tuple[str, str, str]:
    """The new campaign's id, name and game."""
    campaign = campaigns.import_(read_text(file, limits.EXPORT_BYTES))
    return campaign.id, campaign.name, campaign.game
