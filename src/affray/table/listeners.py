"""A page's live channel, as its room knows it."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field

from affray.campaign.replies import Draft
from affray.campaign.seats import Seat

_BACKLOG = 200

REVOKED, BEHIND, UNOPENED = 4401, 4408, 4409
"""Why a live channel is closed. After BEHIND, the page connects again and gets the whole view.

UNOPENED is a table that cannot be opened, as when its plug-in is missing. Asking for its view gives the reason.
"""


@dataclass(eq=False)
class Listener:
    """Its queue holds JSON messages, and lastly the code to close it with. `drafts` is as it was last told."""

    token: str
    seat: Seat
    drafts: Sequence[Draft] = field(default_factory=list)
    queue: asyncio.Queue[bytes | int] = field(default_factory=asyncio.Queue)

    def tell(self, message: bytes | int) -> None:
        if self.queue.qsize() <= _BACKLOG:
            self.queue.put_nowait(message if self.queue.qsize() < _BACKLOG else BEHIND)
