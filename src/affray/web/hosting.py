"""What the web server holds beyond its rooms: where it listens, and how fast strangers may ask."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Self

from affray.campaign.campaigns import Campaigns
from affray.concurrency.runner import ConcurrentRunner
from affray.table.rates import Rate
from affray.table.rooms import Rooms
from affray.web.network import Network

Face = Callable[[Rooms, Callable[[], str]], AbstractAsyncContextManager[None]]
"""Another face on the same rooms, which lasts as long as the server. It can ask for the page's address."""


class Hosting(Rooms):
    def __init__(self, campaigns: Campaigns, network: Network, beside: Face | None = None) -> None:
        super().__init__(campaigns, ConcurrentRunner())
        self.network = network
        self.strangers = Rate("requests without a link", 10, 100)
        self._beside, self._faces = beside, AsyncExitStack()

    async def __aenter__(self) -> Self:
        await super().__aenter__()
        if self._beside:
            await self._faces.enter_async_context(self._beside(self, lambda: self.network.join_url))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._faces.aclose()
        await super().__aexit__()
