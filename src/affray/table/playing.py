"""What a seat may ask of its room, with the checks that hold on every face."""

from collections.abc import Awaitable, Callable
from typing import Any

from affray import words
from affray.campaign.changes import Saved
from affray.campaign.commands import Command, Make
from affray.campaign.entries import Entry
from affray.campaign.links import Link
from affray.campaign.seats import ONLOOKER, Seat
from affray.campaign.stints import Stint
from affray.campaign.views import Views
from affray.engine.saving import save
from affray.errors import AffrayError, Forbidden, Illegal
from affray.scenarios.landing import party_of
from affray.table.room import Room
from affray.table.rooms import Rooms


async def submit(
    room: Room, link: Link, command: Command, retry: str = "", seen: int | None = None, pool: str = ""
) -> list[Entry]:
    """As `Room.submit`, and a player who makes a character gets to play it."""
    assert link.seat
    before = set(party_of(room.campaign.position))
    entries = await room.submit(command, link.seat, retry, seen, pool)
    if link.purpose == "player" and isinstance(command, Make):
        added = (change["path"] for entry in entries for change in entry.changes if "old" not in change)
        named = {path[2] for path in added if path[:-1] == ["state", "characters"]}
        if new := [name for name in party_of(room.campaign.position) if name in named - before]:
            await room.reseat(lambda: _add_characters(room, link.token, new))
    return entries


def _add_characters(room: Room, token: str, new: list[str]) -> None:
    """To the seat as it is now, since its other commands may have added some meanwhile."""
    with room.database.transaction():
        if link := room.links.find(token):
            room.links.give(link, tuple(dict.fromkeys((*link.characters, *new))))


async def advice(
    rooms: Rooms, room: Room, seat: Seat, *, quick: bool = False, who: str = ""
) -> dict[str, Any]:
    """Advice for `who`, or else for the seat's own characters. The GM's own are those handed to Affray."""
    position = room.campaign.position
    sight = seat.sight(position)
    own = room.settings.handed if sight.gm else sorted(sight.own)
    if who:
        own = [words.match(who, position.state.characters if sight.gm else own, "character", loose=True)]
    given = await solved_for(room, seat, lambda known: rooms.advice(room, known, own, quick=quick))
    if not sight.gm and given["who"] not in ("", *(member.name for member in sight.cast if member.party)):
        raise Illegal("It is not the party's move.")
    return given


async def solved_for(
    room: Room, seat: Seat, solve: Callable[[Saved], Awaitable[dict[str, Any]]]
) -> dict[str, Any]:
    """A solver's answer as this seat may know it. `solve` is given only as much of the table as the seat knows of."""
    if seat.role == "gm":
        return await solve(room.campaign.saved)
    shown = room.shown
    onlooker = shown.sight(ONLOOKER)
    if not room.settings.show_advice:
        raise Forbidden("The GM has advice switched off for players.")
    known = await room.work(lambda: _solvable(shown, seat))
    try:
        masked: dict[str, Any] = onlooker.mask(await solve(known))
    except AffrayError as error:
        raise onlooker.refusal(error) from None
    return masked


def _solvable(shown: Views, seat: Seat) -> Saved:
    """A conflict may hang on someone off stage, as a hunt does on its Xeno."""
    whole, known = shown.position, shown.known_to(seat)
    engaged = any(member.hidden and member.present for member in shown.sight(seat).cast)
    if engaged or (whole.game.candidates(whole.state) and not known.game.candidates(known.state)):
        raise Forbidden("There is no advice against a hidden opponent, since it would give its numbers away.")
    return save(known)


async def play_exchange(rooms: Rooms, room: Room, who: str = "", exchanges: int = 1) -> list[Entry]:
    """Let Affray play by best play, after finishing what is open; with `who`, only for them."""
    only = [words.match(who, room.campaign.position.state.characters, "character")] if who else None
    if entries := await rooms.play(room, Stint(room.campaign, only, exchanges)):
        return entries
    if only:
        raise Illegal(f"It is not {only[0]}'s move.")
    raise Illegal("No conflict is under way, so there is nothing for Affray to play.")
