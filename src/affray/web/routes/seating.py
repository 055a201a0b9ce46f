"""Invitations, seats and links."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Response
from pydantic import Field

from affray import limits, words
from affray.campaign.links import Link
from affray.errors import Forbidden, Illegal, Unknown
from affray.games import TITLES
from affray.table import seating
from affray.table.bodies import Body, Short
from affray.web import shapes
from affray.web.access import GameMaster, Invited, Player, Sitting
from affray.web.refusals import reply
from affray.web.shapes import Shape, gives

router = APIRouter(prefix="/api", tags=["seats"])


class Joining(Body):
    name: Short = ""
    """The player's; by default the character's."""
    character: Short = ""


class Characters(Body):
    characters: Annotated[list[Short], Field(max_length=limits.CHARACTERS)]


class Claiming(Body):
    character: Short


class Granting(Body):
    granted: bool


class Ticket(Shape):
    ticket: str


class Answered(Shape):
    answer: Literal["waiting", "granted", "refused"]
    token: str = ""


class Offered(Shape):
    name: str
    taken_by: str


class Invitation(Shape):
    id: str
    name: str
    game: str
    title: str
    characters: list[Offered]


class Shared(Shape):
    token: str
    url: str
    qr: str
    """The URL's QR code, as a data URI."""


class AllLinks(Shape):
    reachable: bool
    """Whether other devices can reach these addresses."""
    gm: Shared
    invite: Shared
    screen: Shared
    players: dict[str, Shared]


@router.get("/invitation", responses=gives(Invitation))
async def invitation(room: Invited) -> Response:
    """The table that an invitation is to, and the characters on offer."""
    campaign = room.campaign
    offered = [
        {"name": name, "taken_by": link.name if link else ""} for name, link in seating.party(room).items()
    ]
    table = {"id": campaign.id, "name": campaign.name, "game": campaign.game, "title": TITLES[campaign.game]}
    return reply(table | {"characters": offered})


@router.post("/seats", responses=gives(shapes.Seated))
async def join(body: Joining, room: Invited) -> Response:
    """Take a seat with an invitation. Keep the token that comes back: it is the seat."""
    campaign = room.campaign

    token = (await room.reseat(lambda: seating.join(room, body.name, body.character))).token
    return reply({"id": campaign.id, "name": campaign.name, "game": campaign.game, "token": token})


@router.post("/claims")
async def claim(body: Claiming, room: Invited) -> Ticket:
    """Ask the GM for the seat that plays a character, as after a browser has forgotten its link."""
    (name,) = seating.free(room, [body.character], None)
    holder = seating.party(room)[name]
    if holder is None:
        raise Illegal(f"Nobody is playing {name}, so you can simply take them.")
    return Ticket(ticket=await room.reseat(lambda: room.claims.ask(holder, name)))


@router.get("/claims/{ticket}")
async def claimed(ticket: str, room: Invited) -> Answered:
    """Whether the GM has answered. The seat's `token` comes once they agree."""
    found, players = await room.work(lambda: (room.claims.answer(ticket), room.players()))
    token = next((link.token for link in players if link.id == found.seat), "")
    if found.granted is None:
        return Answered(answer="waiting")
    return Answered(answer="granted", token=token) if found.granted and token else Answered(answer="refused")


@router.put("/table/claims/{claim}", status_code=204)
async def answer_claim(claim: str, body: Granting, at: GameMaster) -> None:
    """Give a seat back to whoever asks for it, or refuse."""
    await at.room.reseat(lambda: at.room.claims.decide(claim, granted=body.granted))


def _player(at: Sitting, seat: str) -> Link:
    for link in at.room.players():
        if link.id == seat:
            return link
    raise Unknown(f"There is no seat {words.quoted(seat)} at this table.")


@router.put("/table/seats/{seat}", status_code=204)
async def give_characters(seat: str, body: Characters, at: Player) -> None:
    """Set a seat's characters. A player may take free ones for their own seat; the GM may move any."""
    gm = at.seat.role == "gm"
    if not gm and seat != at.seat.id:
        raise Forbidden("That is another player's seat.")

    await at.room.reseat(lambda: seating.give(at.room, _player(at, seat), body.characters, only_free=not gm))


@router.delete("/table/seats/{seat}", status_code=204)
async def revoke_seat(seat: str, at: GameMaster) -> None:
    """Revoke a player's link. Their characters stay at the table."""
    await at.room.reseat(lambda: at.hosting.links.revoke(_player(at, seat)))


@router.get("/table/links", responses=gives(AllLinks))
def links(at: GameMaster) -> Response:
    """The table's links, each with its QR code."""
    import segno  # It brings in much else, and most evenings on the site never need it.

    network, campaign = at.hosting.network, at.room.campaign.id
    base = network.join_url

    def shared(link: Link) -> dict[str, Any]:
        url = f"{base}/{'join' if link.purpose == 'invite' else 'table'}#{link.token}"
        return {
            "token": link.token,
            "url": url,
            "qr": segno.make_qr(url).svg_data_uri(light="#fff", omitsize=True),
        }

    standing = {purpose: shared(at.hosting.links.standing(campaign, purpose)) for purpose in _STANDING}
    players = {link.id: shared(link) for link in at.room.players()}
    return reply({"reachable": network.fixed or bool(network.lan), **standing, "players": players})


Standing = Literal["gm", "invite", "screen"]
_STANDING: tuple[Standing, ...] = ("gm", "invite", "screen")


@router.post("/table/links/{purpose}/renew")
async def renew(purpose: Standing, at: GameMaster) -> dict[str, str]:
    """Revoke a link and return the `token` of a new one. Players who have joined keep their seats."""
    link = await at.room.reseat(lambda: at.hosting.links.standing(at.room.campaign.id, purpose, renew=True))
    return {"token": link.token}
