"""Starting the table, and telling the host where it is."""

import gc
import os
import sys
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from affray.campaign.campaigns import Campaigns
from affray.signals import Stopped
from affray.web.app import application
from affray.web.hosting import Face, Hosting
from affray.web.listening import configured, listen
from affray.web.network import Network
from affray.web.routes.games import catalogue


def run(
    data: str | None,
    host: str,
    port: int,
    public_url: str,
    *,
    browser: bool,
    new_host_link: bool,
    beside: Face | None = None,
) -> None:
    with Campaigns(data) as campaigns, listen(host, port) as listening:
        hosting = Hosting(campaigns, Network(host, listening.getsockname()[1], public_url), beside)
        network, app = hosting.network, application(hosting)
        token = hosting.links.standing(None, "host", renew=new_host_link).token
        link = f"{network.public_url or network.local_url}/#{token}"
        catalogue()
        # Each collection stalls every table. Modules need none, and play makes few cycles.
        gc.freeze()
        gc.set_threshold(20_000)
        print(f"Affray is ready. This is the host's link; keep it to yourself:\n\n  {link}\n")
        if network.fixed:
            print(f"Players can reach it at {network.join_url}.")
        print(f"Campaigns are saved in {campaigns.database.path.parent}. Ctrl-C stops it.", flush=True)
        if browser and sys.stdout.isatty() and not network.public_url and _has_a_screen():
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        with suppress(KeyboardInterrupt, Stopped):
            uvicorn.Server(configured(app, lifespan=True)).run([listening])


def _has_a_screen() -> bool:
    """Without one, Python would start a text browser in this very terminal."""
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
