"""What the web server holds beyond its rooms: where it listens."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack
from typing import Self

from affray.campaign.campaigns import Campaigns
from affray.table.rooms import Rooms
from affray.table.runner import Runner
from affray.web.network import Network

Face = Callable[[Rooms, Callable[[], str]], AbstractAsyncContextManager[None]]
"""Another face on the same rooms, which lasts as long as the server. It can ask for the page's address."""


class Hosting(Rooms):
    def __init__(
        self, campaigns: Campaigns, network: Network, beside: Face | None = None, runner: Runner | None = None
    ) -> None:
        if runner is None:
            from affray.concurrency.runner import ConcurrentRunner  # A browser has no processes to import.

            runner = ConcurrentRunner()
        super().__init__(campaigns, runner)
        self.network = network
        self._beside, self._faces = beside, AsyncExitStack()

    async def __aenter__(self) -> Self:
        await super().__aenter__()
        if self._beside:
            await self._faces.enter_async_context(self._beside(self, lambda: self.network.join_url))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._faces.aclose()
        await super().__aexit__()
