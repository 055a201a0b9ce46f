"""Who is asking. A link's token names its table and its seat, so no request can name another."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPBearer
from starlette.requests import HTTPConnection

from affray.campaign.links import Link
from affray.campaign.seats import Seat
from affray.errors import Forbidden
from affray.table.room import Room
from affray.web.hosting import Hosting
from affray.web.reception import stranger
from affray.web.refusals import NoSuchLink


@dataclass(frozen=True)
class Sitting:
    hosting: Hosting
    room: Room
    link: Link
    seat: Seat


def hosting_of(connection: HTTPConnection) -> Hosting:
    hosting: Hosting = connection.app.state.hosting
    return hosting


def link_for(connection: HTTPConnection, token: str) -> Link:
    hosting = hosting_of(connection)
    link = hosting.links.find(token)
    if link is None:
        stranger(connection)
        raise NoSuchLink(
            "This link opens nothing: it is incomplete or was revoked. Ask the GM for a new one."
        )
    hosting.requests.spend(token)
    return link


async def sitting_for(connection: HTTPConnection, token: str) -> Sitting:
    link, hosting = link_for(connection, token), hosting_of(connection)
    if link.seat is None or link.campaign is None:
        raise Forbidden("This link is not a seat at a table. Join with it, or open a table, first.")
    return Sitting(hosting, await hosting.room(link.campaign), link, link.seat)


def token_of(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


class Bearer(HTTPBearer):
    """Tells OpenAPI of the token, and checks it in the same step."""

    def __init__(self) -> None:
        super().__init__(scheme_name="link", description="The part of a link after the #.")


class _Host(Bearer):
    async def __call__(self, request: Request) -> Hosting:  # type: ignore[override]
        if link_for(request, token_of(request)).purpose != "host":
            raise Forbidden("Only the host can do this. Use the link that affray serve printed.")
        return hosting_of(request)


class _Invited(Bearer):
    async def __call__(self, request: Request) -> Room:  # type: ignore[override]
        link = link_for(request, token_of(request))
        if link.purpose != "invite" or link.campaign is None:
            raise Forbidden("This link is not an invitation. Ask the GM for one.")
        return await hosting_of(request).room(link.campaign)


class _Seated(Bearer):
    def __init__(self, *roles: str, refusal: str = "") -> None:
        super().__init__()
        self._roles, self._refusal = roles, refusal

    async def __call__(self, request: Request) -> Sitting:  # type: ignore[override]
        sitting = await sitting_for(request, token_of(request))
        if self._roles and sitting.seat.role not in self._roles:
            raise Forbidden(self._refusal)
        return sitting


Host = Annotated[Hosting, Depends(_Host())]
Invited = Annotated[Room, Depends(_Invited())]
Watcher = Annotated[Sitting, Depends(_Seated())]
Player = Annotated[
    Sitting,
    Depends(_Seated("gm", "player", refusal="This link only watches. Ask the GM for a player's link.")),
]
GameMaster = Annotated[Sitting, Depends(_Seated("gm", refusal="Only the GM can do this. Ask them."))]
