"""What the web server holds beyond its rooms: where it listens, and how fast strangers may ask."""

from affray.campaign.campaigns import Campaigns
from affray.web.network import Network
from affray.web.rates import Rate
from affray.web.rooms import Rooms


class Hall(Rooms):
    def __init__(self, campaigns: Campaigns, network: Network) -> None:
        super().__init__(campaigns)
        self.network = network
        self.strangers = Rate("requests without a link", 10, 100)
