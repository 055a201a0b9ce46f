"""Adding one's own character's help to a friend's action."""

from collections.abc import Iterator
from contextlib import contextmanager

from affray.campaign import replies
from affray.campaign.commands import Make
from affray.campaign.parts import Draft
from affray.campaign.seats import Seat
from affray.discord import fields, playing, telling
from affray.discord.board import cue
from affray.discord.cards import Card, Item, Menu, lines, page_of, turned_to
from affray.discord.tables import Visit
from affray.discord.taps import Act, Tap
from affray.discord.text import bold, digest
from affray.errors import Stale

_Offer = tuple[replies.Draft, replies.Help, str]


async def help_out(visit: Visit, tap: Tap) -> Card:
    """Picking what is already added takes it back. The GM adds to an action from the list of moves."""
    visit.seated()
    if visit.gm:
        return await playing.moves(visit)
    room, page = visit.room, turned_to(tap.picks)

    def change() -> dict[str, tuple[Item, _Offer]]:
        with _usual_begun(visit):
            if tap.picks and page is None:
                if (found := _offers(visit).get(tap.picks[0])) is None:
                    raise Stale("That help is no longer on offer. Look again.")
                draft, help, value = found[1]
                room.drafts.help(
                    visit.seat, draft["seat"], help["key"], value, on=value not in help["picked"]
                )
            return _offers(visit)

    offers = (await room.redraft(change)).values()
    if not offers:
        return Card("There is nothing that your character can help with now.")
    drafts = {draft["seat"]: draft for _, (draft, _, _) in offers}.values()
    text = lines(lines(bold(_title(draft)), telling.roll(draft["roll"])) for draft in drafts)
    items = page_of([item for item, _ in offers], page or 0)
    return Card(text, rows=[Menu("Add your help", visit.id(Act.HELP), items)])


def _title(draft: replies.Draft) -> str:
    return f"{draft['who']}: {draft['title']}" if draft["title"] else draft["who"]


@contextmanager
def _usual_begun(visit: Visit) -> Iterator[None]:
    """By post, a helper may well come first. Help is filed under the character, so a stand-in's draft can take it."""
    drafts, usual = visit.room.drafts, cue(visit.room).usual
    stand_in = Seat("usual", "player", "", (usual.who,) if usual else ())
    begun = {draft["who"] for draft in drafts.seen_by(visit.seat)} | visit.seat.sight(
        visit.room.campaign.position
    ).own
    if usual and isinstance(usual.command, Make) and usual.who not in begun:
        drafts.put(Draft(stand_in, usual.command.verb, values=usual.command.values, shared=True))
    try:
        yield
    finally:
        drafts.discard(stand_in)


def _offers(visit: Visit) -> dict[str, tuple[Item, _Offer]]:
    offers = {}
    for draft in visit.room.drafts.seen_by(visit.seat):
        for help in draft["help"]:
            for option in help["options"]:
                item, added = fields.item_of(option), option["value"] in help["picked"]
                key = digest(
                    draft["exchange"], draft["who"], draft["title"], help["key"], option["value"], added
                )
                label = f"Take back {item.label}" if added else item.label
                offers[key] = Item(label, key, f"For {_title(draft)}"), (draft, help, option["value"])
    return offers
