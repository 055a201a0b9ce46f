"""Draw the pictures of A first evening: python -m tests.site.pictures"""

import re
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.site.hosts import Host, built_once
from tests.site.visitors import device_with
from tests.web.browser import Room, chromium
from tests.web.pictures import IMAGES, photograph, side_by_side
from tests.web.server import Server

FIGHT = "The Shepherd of Cold Tor"


def on_the_site(gm):
    def taken():
        gm.window.wait_for_timeout(1000)
        return Image.open(BytesIO(gm.window.screenshot())).convert("RGB")

    gm.wait_for("text=It now works offline")
    gm.page.locator('.game[data-game="medievalien"]').evaluate(
        "card => card.scrollIntoView({ block: 'end' })"
    )
    yield taken()
    gm.button(re.compile(FIGHT)).click()
    gm.seated().settled()
    yield taken()
    gm.roll()
    yield taken()
    while "message" not in gm.ask("POST", "/table/auto"):
        pass
    gm.wait_for("text=Continue").go_on()
    yield taken()


def inviting(room):
    gm = room.host({"viewport": {"width": 1100, "height": 700}})
    gm.page.get_by_text("Let phones join").click()
    gm.button(re.compile(FIGHT)).click()
    gm.seated().menu("Invite")
    return photograph(gm)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        site, profile = built_once(Path(scratch, "site")), Path(scratch, "profile")
        with Host(site) as host, device_with(profile, device_scale_factor=1.5) as device:
            side_by_side(list(on_the_site(device.visit(host.url)))).save(
                IMAGES / "first-fight.webp", quality=85
            )
        with Server(Path(scratch, "data")) as server, chromium() as browser:
            inviting(Room(browser, server)).save(IMAGES / "invite.webp", quality=85)
