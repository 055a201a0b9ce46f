"""One command, from the rules to the disk to each seat's message. It runs alike in a thread and in a worker."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from affray.campaign.campaign import Campaign
from affray.campaign.commands import Command
from affray.campaign.database import Database
from affray.campaign.entries import Entry
from affray.campaign.seats import Seat
from affray.table.views import Audience, updates

MOST_NEWS = 200
"""A page that has missed more entries than this is better sent the whole view."""


@dataclass(frozen=True)
class Order:
    command: Command
    seat: Seat
    retry: str = ""
    seen: int | None = None


@dataclass(frozen=True)
class Turn:
    """`entries` are the command's own. `news` is all since the audience's revision, and ends at `revision`."""

    entries: list[Entry]
    revision: int
    news: Sequence[Entry]
    updates: Mapping[Seat, bytes]
    seconds: float


def take(campaign: Campaign, order: Order | None, audience: Audience) -> Turn:
    """With no order, only catch up with what other processes have played."""
    began, entries = time.thread_time(), []
    if order:
        news = entries = campaign.submit(order.command, order.seat, retry=order.retry, seen=order.seen)
    else:
        news = campaign.refresh()
    missed = campaign.revision - audience.revision
    if len(news) != missed or (news and news[-1].number != campaign.revision):
        news = campaign.entries(min(missed, MOST_NEWS))
    told = updates(campaign, news, audience) if 0 < missed <= MOST_NEWS else {}
    return Turn(entries, campaign.revision, news, told, time.thread_time() - began)


def take_in_worker(database: Database, campaign: str, order: Order, audience: Audience) -> Turn:
    return take(_opened(database, campaign), order, audience)


_opened = lru_cache(maxsize=8)(Campaign)
