"""The unguessable links that stand in for accounts. They stay in the database and are never exported."""

import json
import secrets
from dataclasses import dataclass, replace
from typing import Any, Literal

from affray.campaign.database import Database, explained
from affray.campaign.seats import GM_SEAT, Seat

Purpose = Literal["host", "gm", "invite", "screen", "player"]

_NAMES = {"host": "Host", "gm": GM_SEAT.name, "invite": "Invitation", "screen": "Shared screen"}
_COLUMNS = "token, campaign, seat, role, name, characters"


@dataclass(frozen=True)
class Link:
    """The host's link has no campaign. An invitation is not a seat, but makes one for whoever follows it."""

    token: str
    campaign: str | None
    id: str
    purpose: Purpose
    name: str
    characters: tuple[str, ...] = ()

    @property
    def seat(self) -> Seat | None:
        if self.purpose == "host" or self.purpose == "invite":
            return None
        return Seat(self.id, self.purpose, self.name, self.characters)


class Links:
    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, token: str) -> Link | None:
        """The link with this token, unless it was revoked or its campaign deleted."""
        live = "NOT EXISTS (SELECT 1 FROM campaigns WHERE id = campaign AND deleted)"
        return next(iter(self._select(f"token = ? AND {live}", token)), None) if token.isascii() else None

    def players(self, campaign: str) -> list[Link]:
        return self._select("campaign = ? AND role = 'player' ORDER BY rowid", campaign)

    def standing(self, campaign: str | None, purpose: Purpose, *, renew: bool = False) -> Link:
        """The one link for this purpose, made on first use. Renewing it revokes the one before."""
        with self._database.transaction():
            found = self._select("campaign IS ? AND role = ?", campaign, purpose)
            if found and not renew:
                return found[0]
            for link in found:
                self.revoke(link)
            return self.keep(Link(_token(), campaign, purpose, purpose, _NAMES[purpose]))

    def seat_player(self, campaign: str, name: str) -> Link:
        return self.keep(Link(_token(), campaign, secrets.token_hex(4), "player", name))

    def give(self, link: Link, characters: tuple[str, ...]) -> None:
        """Set a player's characters, taking them from anyone else who has them."""
        with self._database.transaction():
            for other in self.players(link.campaign or ""):
                kept = tuple(name for name in other.characters if name not in characters)
                self.keep(replace(other, characters=characters if other.id == link.id else kept))

    def keep(self, link: Link) -> Link:
        with self._database.transaction() as connection:
            connection.execute(
                f"INSERT INTO links ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?) "
                "ON CONFLICT (token) DO UPDATE SET characters = excluded.characters",
                (link.token, link.campaign, link.id, link.purpose, link.name, json.dumps(link.characters)),
            )
        return link

    def revoke(self, link: Link) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM links WHERE token = ?", (link.token,))

    def _select(self, condition: str, *values: object) -> list[Link]:
        with explained(self._database.path):
            rows = self._database.connection.execute(
                f"SELECT {_COLUMNS} FROM links WHERE {condition}", values
            )
            return [_link(*row) for row in rows]


def _link(token: str, campaign: str | None, seat: str, role: Any, name: str, characters: str) -> Link:
    return Link(token, campaign, seat, role, name, tuple(json.loads(characters)))


def _token() -> str:
    return secrets.token_urlsafe(18)
