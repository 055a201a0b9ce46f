"""The drafts that one table's seats have open. The room calls these in the table's order, off the event loop."""

from collections.abc import Sequence
from typing import Any

from affray.campaign.campaign import Campaign
from affray.campaign.seats import Seat, Settings
from affray.errors import AffrayError
from affray.web.drafts import Draft, Preview


class Drafts:
    def __init__(self, campaign: Campaign, settings: Settings) -> None:
        self._campaign, self._settings = campaign, settings
        self._drafts: dict[str, Draft] = {}
        self._previews: dict[str, Preview] = {}

    def get(self, seat: str) -> Draft | None:
        return self._drafts.get(seat)

    def preview(self, draft: Draft) -> Preview:
        return Preview(draft, self._campaign.position, self._settings)

    def keep(self, preview: Preview) -> None:
        seat = preview.draft.seat.id
        self._drafts[seat], self._previews[seat] = preview.draft, preview

    def follow(self, settings: Settings, seats: Sequence[Seat]) -> None:
        """The position, the settings or the seats have changed."""
        self._settings, self._previews = settings, {}
        self._drafts = {key: d for key, d in self._drafts.items() if d.seat.role == "gm" or d.seat in seats}

    def made(self, seat: Seat) -> None:
        """This seat has made a move."""
        self._drafts.pop(seat.id, None)

    def left(self, seat: Seat) -> None:
        """This seat's last page has closed."""
        self._drafts.pop(seat.id, None)

    def glimpses(self, seat: Seat) -> list[dict[str, Any]]:
        glimpses = []
        for key, draft in list(self._drafts.items()):
            if not draft.shared:
                continue
            try:
                if key not in self._previews:
                    self._previews[key] = self.preview(draft)
            except AffrayError:
                del self._drafts[key]  # The move is no longer on offer.
                continue
            glimpses.append(self._previews[key].glimpse(seat))
        return list(filter(None, glimpses))
