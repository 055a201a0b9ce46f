"""Taking a character, and giving one up."""

from affray.discord.cards import Button, Card, Item, Menu, page_of, turned_to
from affray.discord.tables import Visit
from affray.discord.taps import Act, Tap
from affray.discord.text import bold, digest, escaped
from affray.errors import Illegal, Stale
from affray.table import seating

_OWN = "own"


async def take(visit: Visit, tap: Tap) -> Card:
    name = await _take(visit, tap.args[0])
    return Card(f"You play {bold(name)}.", rows=[_buttons(visit)])


async def characters(visit: Visit, tap: Tap) -> Card:
    """A menu of the party, in which one's own character is there to be given up."""
    page, text = turned_to(tap.picks), "Who will you play?"
    if tap.picks and page is None:
        wanted, _, leaving = tap.picks[0].partition(" ")
        name = await _take(visit, wanted, leaving=bool(leaving))
        text = f"You no longer play {escaped(name)}." if leaving else f"You play {bold(name)}."
        if not name:
            text = "You have a seat. Tap Play, and make your character."
        visit = await visit.tables.visit(visit.caller)
    party = await visit.room.work(lambda: seating.party(visit.room))
    items = [
        Item(f"Give up {name}", f"{digest(name)} leave") if link else Item(name, digest(name))
        for name, link in party.items()
        if link is None or link.id == visit.seat.id
    ]
    items += [] if visit.link else [Item("A character of my own", _OWN)]
    menu = Menu("Pick a character", Tap(Act.CHARACTERS, tap.campaign).id, page_of(items, page or 0))
    return Card(text, rows=[menu, _buttons(visit)]) if items else Card("Every character has a player.")


def _buttons(visit: Visit) -> list[Button]:
    """They name no seat, since it may only just have been made."""
    campaign = visit.room.campaign.id
    return [
        Button("Play\u2026", Tap(Act.PLAY, campaign).id, "primary"),
        Button("Sheet", Tap(Act.SHEET, campaign).id),
    ]


async def _take(visit: Visit, wanted: str, *, leaving: bool = False) -> str:
    if visit.gm:
        raise Illegal("You are the GM, and can play anyone. To be a player, use /table handover first.")
    visit.spend()
    room, caller = visit.room, visit.caller

    def change() -> str:
        party = seating.party(room)
        name = next((name for name in party if digest(name) == wanted), "")
        if not name and wanted != _OWN:
            raise Stale("That character is no longer at the table.")
        if visit.link is None:
            with room.database.transaction():
                link = seating.join(room, caller.name, "" if leaving else name)
                visit.tables.memory.seat(room.campaign.id, caller.user, link.id)
        elif name:
            own = [
                each
                for each, holder in party.items()
                if holder and holder.id == visit.seat.id and each != name
            ]
            seating.give(room, visit.link, own if leaving else [*own, name], only_free=True)
        return name

    return await room.reseat(change)
