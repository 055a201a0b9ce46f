"""One command, and each seat's message about it. The same code runs beside the table and in a worker."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from affray.campaign.campaign import Campaign
from affray.campaign.commands import Command
from affray.campaign.database import Database
from affray.campaign.entries import Entry
from affray.campaign.seats import Seat
from affray.campaign.views import Views
from affray.table.views import Audience, updates, views

MOST_NEWS = 200
"""A page that has missed more entries than this is better sent the whole view."""


@dataclass(frozen=True)
class Order:
    command: Command
    seat: Seat
    retry: str = ""
    seen: int | None = None
    pool: str = ""


@dataclass(frozen=True)
class News:
    """The entries from an audience's revision up to `revision`, and what each seat is sent of them."""

    revision: int
    entries: Sequence[Entry]
    updates: Mapping[Seat, bytes]


def news_for(audience: Audience, campaign: Campaign, known: Sequence[Entry]) -> tuple[News, Views]:
    """`known` is what has just been played or read, which is usually all the news."""
    missed = campaign.revision - audience.revision
    if len(known) != missed or (known and known[-1].number != campaign.revision):
        known = campaign.entries(min(missed, MOST_NEWS))
    shown = views(campaign, audience.settings, known)
    told = updates(campaign.revision, shown, known, audience.seats) if 0 < missed <= MOST_NEWS else {}
    return News(campaign.revision, known, told), shown


def take_in_worker(
    database: Database, id: str, order: Order, audience: Audience
) -> tuple[list[Entry], News, float]:
    """The command's own entries, the news, and the seconds of work."""
    campaign, began = _opened(database, id), time.process_time()
    entries = campaign.submit(order.command, order.seat, retry=order.retry, seen=order.seen)
    return entries, news_for(audience, campaign, entries)[0], time.process_time() - began


_opened = lru_cache(maxsize=8)(Campaign)
