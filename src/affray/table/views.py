"""What a table's seats are sent, as JSON text. What several seats share is built and encoded once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from pydantic_core import to_json

from affray.campaign import replies
from affray.campaign.campaign import Campaign
from affray.campaign.entries import PLAYED, Entry
from affray.campaign.seats import Seat, Settings
from affray.campaign.views import Views
from affray.games import TITLES
from affray.kit.events import REASONING
from affray.kit.move_fields import help_line
from affray.kit.rulings import settings
from affray.table.replies import Seating, Table

LOG_PAGE = 40


@dataclass(frozen=True)
class Audience:
    """Who is listening, what the GM lets them see, and the revision that they were last told of."""

    seats: Collection[Seat]
    settings: Settings
    revision: int


def views(campaign: Campaign, shown: Settings, known: Sequence[Entry] = ()) -> Views:
    position, entries = campaign.position, {entry.exchange: entry for entry in known}
    private = {number: (entries.get(number) or campaign.opening(number)).private for number in position.open}
    last = known[-1] if known else None
    played_on = last and last.number == campaign.revision and last.kind in PLAYED and last.changes
    return Views(position, shown, private, redo=not played_on and campaign.can_redo)


def updates(
    revision: int, shown: Views, entries: Sequence[Entry], seats: Collection[Seat]
) -> dict[Seat, bytes]:
    owners, head = {entry.private for entry in entries}, {"type": "update", "revision": revision}
    common = {gm: to_json({**head, **shown.common(gm)}) for gm in {seat.role == "gm" for seat in seats}}
    logs: dict[tuple[bool, str | None], bytes] = {}
    told = {}
    for seat in seats:
        gm = seat.role == "gm"
        reader = (gm, seat.id if seat.id in owners else None)
        if reader not in logs:
            logs[reader] = to_json({"entries": seen_by(seat, entries)})
        told[seat] = joined(common[gm], logs[reader], to_json(shown.own(seat)))
    return told


def joined(*objects: bytes) -> bytes:
    """Several JSON objects, none empty, as one."""
    return b"{" + b",".join(each[1:-1] for each in objects) + b"}"


def seating(campaign: Campaign, shown: Settings, seats: Sequence[Seat], seat: Seat) -> Seating:
    position = campaign.position
    table: Table = {
        "id": campaign.id,
        "name": campaign.name,
        "game": campaign.game,
        "title": TITLES[campaign.game],
        "moves": [
            {
                "verb": kind.verb,
                "title": kind.title,
                "help": help_line(kind),
                "group": kind.group,
                "has_dice": kind.has_dice,
            }
            for kind in position.moves.values()
        ],
        "rulings": [setting.to_json() for setting in settings(type(position.state.rulings)).values()],
        "tactics": [
            {"name": each.name, "title": str(each), "about": each.about} for each in position.game.tactics
        ],
        "reasoning": REASONING,
    }
    own = shown if seat.role == "gm" else replace(shown, handed=())
    return {"table": table, "seat": seat, "seats": seats, "settings": own}


def log_page(campaign: Campaign, seat: Seat, before: int | None = None) -> list[replies.Entry]:
    """A page of the entries that this seat may read, looking some way past those that it may not."""
    page: list[replies.Entry] = []
    for _ in range(25):
        entries = campaign.entries(LOG_PAGE, before=before)
        page = seen_by(seat, entries) + page
        if len(page) >= LOG_PAGE // 2 or len(entries) < LOG_PAGE:
            break
        before = entries[0].number
    return page


def seen_by(seat: Seat, entries: Sequence[Entry]) -> list[replies.Entry]:
    return [seen for entry in entries if (seen := entry.seen_by(seat))]
