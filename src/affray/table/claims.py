"""Asking the GM for a seat back. Safari forgets a site's storage after a week, and a seat's link with it."""

import secrets
from dataclasses import dataclass, field

from affray.campaign.links import Link
from affray.errors import Illegal, Unknown
from affray.table import replies


@dataclass
class Claim:
    """The GM answers by `id`. Only the asker holds the `ticket`, which fetches the seat."""

    seat: str
    name: str
    character: str
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    ticket: str = field(default_factory=lambda: secrets.token_urlsafe(18))
    granted: bool | None = None


class Claims:
    """One for each seat. A second asker cannot slip in under the first one's request, since the id changes."""

    def __init__(self) -> None:
        self._of_seat: dict[str, Claim] = {}

    def ask(self, holder: Link, character: str) -> str:
        claim = self._of_seat[holder.id] = Claim(holder.id, holder.name, character)
        return claim.ticket

    def waiting(self) -> list[replies.Claim]:
        unanswered = (claim for claim in self._of_seat.values() if claim.granted is None)
        return [{"id": claim.id, "name": claim.name, "character": claim.character} for claim in unanswered]

    def decide(self, id: str, *, granted: bool) -> None:
        for claim in self._of_seat.values():
            if claim.id == id and claim.granted is None:
                claim.granted = granted
                return
        raise Illegal("That request has been answered or replaced. Look again.")

    def answer(self, ticket: str) -> Claim:
        for claim in self._of_seat.values():
            if secrets.compare_digest(claim.ticket.encode(), ticket.encode()):
                return claim
        raise Unknown("That request has lapsed, or someone else has asked for the same seat. Ask again.")
