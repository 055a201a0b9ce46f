"""Adding one's own character's help to a friend's action."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from affray.campaign import replies
from affray.campaign.commands import Make
from affray.campaign.parts import Draft
from affray.campaign.seats import Seat
from affray.discord import fields, playing, telling
from affray.discord.cards import Card, Item, Menu, lines, page_of, turned_to
from affray.discord.cues import cue
from affray.discord.tables import Visit
from affray.discord.taps import Act, Tap
from affray.discord.text import bold, digest
from affray.errors import Stale

_Offer = tuple[replies.Draft, str, str, bool]
"""A draft, its field, a pick, and whether that is to be added."""


async def help_out(visit: Visit, tap: Tap) -> Card | None:
    """The board shows what is added. The GM adds to an action from the list of moves."""
    visit.seated()
    if visit.gm:
        return await playing.moves(visit)
    room, page = visit.room, turned_to(tap.picks)

    def change() -> dict[str, tuple[Item, _Offer]] | None:
        with _usuals_begun(visit):
            offers = _offers(visit)
            if not tap.picks or page is not None:
                return offers
            if tap.picks[0] not in offers:
                raise Stale("That help is no longer on offer. Look again.")
            draft, key, value, on = offers[tap.picks[0]][1]
            room.drafts.help(visit.seat, draft["seat"], key, value, on=on)
            return None

    if (found := await room.redraft(change)) is None:
        return None
    offers = found.values()
    if not offers:
        return Card("There is nothing that your character can help with now.")
    drafts = list({draft["seat"]: draft for _, (draft, *_) in offers}.values())
    text = lines(lines(bold(_title(draft)), telling.roll(draft["roll"])) for draft in drafts)
    named = (replace(item, label=f"{item.label}, for {draft['who']}") for item, (draft, *_) in offers)
    items = page_of(list(named) if len(drafts) > 1 else [item for item, _ in offers], page or 0)
    return Card(text, rows=[Menu("Add your help", visit.id(Act.HELP), items)])


def _title(draft: replies.Draft) -> str:
    return f"{draft['who']}: {draft['title']}" if draft["title"] else draft["who"]


@contextmanager
def _usuals_begun(visit: Visit) -> Iterator[None]:
    """By post, a helper may well come first. Help is filed under the character, so a stand-in's draft can take it."""
    drafts, seen = visit.room.drafts, visit.room.drafts.seen_by(visit.seat)
    begun = {draft["who"] for draft in seen} | visit.room.shown.sight(visit.seat).own
    stand_ins = [
        Draft(Seat(f"usual {n}", "player", "", (each.who,)), move.verb, values=move.values, shared=True)
        for n, each in enumerate(cue(visit.room).usuals)
        if isinstance(move := each.command, Make) and each.who not in begun
    ]
    try:
        for draft in stand_ins:
            drafts.put(draft)
        yield
    finally:
        for draft in stand_ins:
            drafts.discard(draft.seat)


def _offers(visit: Visit) -> dict[str, tuple[Item, _Offer]]:
    offers = {}
    drafts = visit.room.drafts.seen_by(visit.seat)
    for draft in sorted(drafts, key=lambda each: not any(help["asked"] for help in each["help"])):
        for help in draft["help"]:
            about = draft["exchange"], draft["who"], draft["title"], help["key"]
            for option in help["options"]:
                item, added = fields.item_of(option), option["value"] in help["picked"]
                key = digest(*about, option["value"], added)
                label = f"Take back {item.label}" if added else item.label
                offer = draft, help["key"], option["value"], not added
                offers[key] = Item(label, key, f"For {_title(draft)}"), offer
            for value in help["asked"][:1]:
                key = digest(*about)
                offers[key] = Item("Decline", key, f"For {_title(draft)}"), (draft, help["key"], value, False)
    return offers
