"""Who is asking. A link's token names its table and its seat, so no request can name another."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from starlette.requests import HTTPConnection

from affray.campaign.links import Link
from affray.campaign.seats import Seat
from affray.errors import Forbidden
from affray.web.hall import Hall
from affray.web.refusals import NoSuchLink
from affray.web.room import Room


@dataclass(frozen=True)
class Sitting:
    hall: Hall
    room: Room
    link: Link
    seat: Seat


def hall_of(connection: HTTPConnection) -> Hall:
    hall: Hall = connection.app.state.hall
    return hall


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def stranger(connection: HTTPConnection) -> Hall:
    """Count a request that shows no link against its address."""
    hall = hall_of(connection)
    hall.strangers.spend(address_of(connection))
    return hall


def link_for(connection: HTTPConnection, token: str) -> Link:
    hall = hall_of(connection)
    link = hall.links.find(token)
    if link is None:
        stranger(connection)
        raise NoSuchLink(
            "This link opens nothing: it is incomplete or was revoked. Ask the GM for a new one."
        )
    hall.requests.spend(token)
    return link


async def sitting_for(connection: HTTPConnection, token: str) -> Sitting:
    link, hall = link_for(connection, token), hall_of(connection)
    if link.seat is None or link.campaign is None:
        raise Forbidden("This link is not a seat at a table. Join with it, or open a table, first.")
    return Sitting(hall, await hall.room(link.campaign), link, link.seat)


def token_of(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


class Bearer(HTTPBearer):
    """Tells OpenAPI of the token, and checks it in the same step."""

    def __init__(self) -> None:
        super().__init__(scheme_name="link", description="The part of a link after the #.")


class _Host(Bearer):
    async def __call__(self, request: Request) -> Hall:  # type: ignore[override]
        if link_for(request, token_of(request)).purpose != "host":
            raise Forbidden("Only the host can do this. Use the link that affray serve printed.")
        return hall_of(request)


class _Invited(Bearer):
    async def __call__(self, request: Request) -> Room:  # type: ignore[override]
        link = link_for(request, token_of(request))
        if link.purpose != "invite" or link.campaign is None:
            raise Forbidden("This link is not an invitation. Ask the GM for one.")
        return await hall_of(request).room(link.campaign)


class _Seated(Bearer):
    def __init__(self, *roles: str, refusal: str = "") -> None:
        super().__init__()
        self._roles, self._refusal = roles, refusal

    async def __call__(self, request: Request) -> Sitting:  # type: ignore[override]
        sitting = await sitting_for(request, token_of(request))
        if self._roles and sitting.seat.role not in self._roles:
            raise Forbidden(self._refusal)
        return sitting


async def _anyone(request: Request) -> Hall:
    return stranger(request)


Anyone = Annotated[Hall, Depends(_anyone)]
Host = Annotated[Hall, Depends(_Host())]
Invited = Annotated[Room, Depends(_Invited())]
Watcher = Annotated[Sitting, Depends(_Seated())]
Player = Annotated[
    Sitting,
    Depends(_Seated("gm", "player", refusal="This link only watches. Ask the GM for a player's link.")),
]
GameMaster = Annotated[Sitting, Depends(_Seated("gm", refusal="Only the GM can do this. Ask them."))]
