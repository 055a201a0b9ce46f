"""Who plays which character. Call what changes that inside `Room.reseat`."""

from dataclasses import replace

from affray import words
from affray.campaign.links import Link
from affray.campaign.seats import AFFRAY_SEAT, GM_SEAT, ONLOOKER
from affray.errors import Illegal, Missing, TooLarge
from affray.table.room import Room

MOST_PLAYERS = 60


def party(room: Room) -> dict[str, Link | None]:
    """Each character that a player could take, and who has it."""
    called = room.campaign.position.state.now_called
    holders = {name: link for link in room.players() for name in called(link.characters)}
    cast = ONLOOKER.sight(room.campaign.position).cast
    return {member.name: holders.get(member.name) for member in cast if member.party and not member.hidden}


def free(room: Room, wanted: list[str], seat: str | None) -> tuple[str, ...]:
    """The characters by their proper names. Given a seat, none may be another's."""
    holders = party(room)
    names = tuple(dict.fromkeys(words.match(name, holders, "character") for name in wanted))
    for name in names:
        if seat is not None and (holder := holders[name]) and holder.id != seat:
            raise Illegal(
                f"{holder.name} is playing {name}. Take another, or ask the GM to move them to you."
            )
    return names


def join(room: Room, called: str, character: str = "") -> Link:
    """A new seat, named after its player or else its character."""
    players, characters = room.players(), free(room, [character] if character else [], "")
    name = words.name(called or "".join(characters), "Your name")
    if not name:
        raise Missing("Give your name, or take a character.", "name")
    if len(players) >= MOST_PLAYERS:
        raise TooLarge(f"This table has {MOST_PLAYERS} seats already. Ask the GM to free one.")
    with room.database.transaction():
        taken = (GM_SEAT.name, AFFRAY_SEAT.name, *(link.name for link in players))
        link = room.links.seat_player(room.campaign.id, words.fresh_name(name, taken))
        room.links.give(link, characters)
    return replace(link, characters=characters)


def give(room: Room, link: Link, wanted: list[str], *, only_free: bool) -> None:
    """Set a seat's characters."""
    names, sheets = (
        free(room, wanted, link.id if only_free else None),
        room.campaign.position.state.characters,
    )
    # Another seat may hold one of them under an earlier name.
    room.links.give(link, tuple(each for name in names for each in (name, *sheets[name].former)))
