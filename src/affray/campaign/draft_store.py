"""Keeping a table's drafts through a restart."""

from collections.abc import Sequence

from pydantic import TypeAdapter, ValidationError

from affray.campaign.campaign import Campaign
from affray.campaign.drafts import Drafts, Saved
from affray.campaign.seats import Seat
from affray.campaign.views import Views

_SAVED = TypeAdapter(Saved)
_MOST_MISSED = 200


class DraftStore:
    """A command is not followed by a second write: what it spends is read from the log."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._written = campaign, b""

    def load(self, views: Views, seats: Sequence[Seat]) -> Drafts:
        campaign = self._campaign
        with campaign.database.transaction(writing=False) as connection:
            query = "SELECT body FROM drafts WHERE campaign = ?"
            (self._written,) = connection.execute(query, (campaign.id,)).fetchone() or (b"",)
        try:
            saved = _SAVED.validate_json(self._written)
        except ValidationError:
            return Drafts(views, seats)
        if not 0 <= (missed := campaign.revision - saved.revision) <= _MOST_MISSED:
            return Drafts(views, seats)
        return Drafts(views, seats, saved, campaign.entries(missed))

    def keep(self, drafts: Drafts, revision: int) -> None:
        body = _SAVED.dump_json(saved) if (saved := drafts.saved(revision)) else b""
        if body != self._written:
            with self._campaign.database.transaction() as connection:
                connection.execute("REPLACE INTO drafts VALUES (?, ?)", (self._campaign.id, body))
            self._written = body
