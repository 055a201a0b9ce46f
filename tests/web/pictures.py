"""Draw the README's pictures from real tables: python -m tests.web.pictures"""

import re
import tempfile
from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.web.browser import DESKTOP, PHONE, Room, chromium
from tests.web.server import Server

IMAGES = Path(__file__).parents[2] / "docs" / "images"
GAP = 16


def photograph(person):
    person.page.mouse.move(0, 0)
    person.page.evaluate("document.activeElement.blur()")
    person.page.wait_for_timeout(1000)
    return Image.open(BytesIO(person.page.screenshot())).convert("RGB")


def side_by_side(phones):
    width, height = phones[0].size
    row = Image.new("RGB", (len(phones) * (width + GAP) - GAP, height), "gray")
    for place, each in enumerate(phones):
        row.paste(each, (place * (width + GAP), 0))
    return row


def settle(gm):
    for prompt in gm.view["waiting"]:
        gm.send("choose", exchange=prompt["exchange"])


def draw(room):
    def phone(gm, name, character, scheme):
        return room.seat(gm.invite(name, character), PHONE, device_scale_factor=1.5, color_scheme=scheme)

    dawn = room.server.table(example="dawn")
    wren, osric = phone(dawn, "Ana", "Wren", "dark"), phone(dawn, "Ben", "Osric", "dark")
    dawn.move("attack", who="Osric", faces=["9 7 1 4", "6 5 1 3 2"])
    settle(dawn)
    osric.button(re.compile("Bonesetting"), osric.draft_of("Wren")).click()
    wren.pick("SFX", "Footnote 12").page.locator(".scroll").evaluate("pane => pane.scrollTo(0, 0)")
    photograph(room.seat(dawn, DESKTOP, color_scheme="dark")).save(IMAGES / "table.webp", quality=85)

    ysolde = phone(room.server.table(example="dragons"), "Ana", "Ysolde", "light")
    ysolde.fill(re.compile("^Describe"), "She drops out of the cloud").real("6 4 3")

    donjons = room.server.table(example="donjons")
    donjons.move("next", faces=["6 5 2 3 4 2"])
    maud = phone(donjons, "Ana", "Sergeant Maud", "dark")
    maud.tab("Table")

    showdown = room.server.table(example="medievalien")
    isaut, odo = phone(showdown, "Ana", "Dame Isaut", "light"), phone(showdown, "Ben", "Brother Odo", "light")
    odo.button(re.compile("^Brother Odo"), odo.draft_of("Dame Isaut")).click()

    phones = [photograph(person) for person in (wren, ysolde, maud, isaut)]
    side_by_side(phones).save(IMAGES / "phones.webp", quality=85)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data, Server(data) as server, chromium() as browser:
        draw(Room(browser, server))
