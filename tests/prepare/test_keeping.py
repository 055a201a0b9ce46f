"""The GM's pages lose no work and no secret, and show nothing stale."""

import re

import pytest
from playwright.sync_api import expect

from tests.prepare.tables import encounter_text
from tests.prepare.test_page import at_table, audited, own_table, played
from tests.prepare.test_sheets_page import csv
from tests.web.browser import PHONE, Room, chromium
from tests.web.server import Caller, Server


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as server, chromium() as browser:
        opened = Room(browser, server)
        yield opened
        opened.close()


def test_back_stays_in_prepare_and_every_unsaved_encounter_is_kept(room):
    gm = at_table(room, own_table(room.server, "dawn"), PHONE)
    page, title = gm.page, gm.page.get_by_role("textbox", name="Title")
    gm.button("New: fight").click()
    title.fill("Eels")
    gm.button("Tam").click()
    page.go_back()
    gm.button("New: fight").click()
    expect(gm.button("Tam")).to_have_attribute("aria-pressed", "true")
    title.fill("Pike")
    page.reload()
    gm.button("Back to the shelf").click()
    expect(gm.button(re.compile("^Go on with"))).to_have_text(["Go on with Pike", "Go on with Eels"])
    audited(gm)
    page.go_forward()
    expect(title).to_have_value("Pike")
    page.go_back()
    gm.button("Discard Pike").click()
    gm.button("Go on with Eels").click()
    gm.button("Put on the shelf").click()
    expect(page.get_by_role("listitem", name="Eels")).to_be_visible()
    expect(gm.button(re.compile("^Go on with"))).to_have_count(0)

    elsewhere = room.person(page.url)
    expect(elsewhere.button("Tam")).to_have_attribute("aria-pressed", "false")


def test_a_problem_names_its_place_as_the_form_does(room):
    table = own_table(room.server, "donjons")
    Caller(room.server, table["token"]).post("/table/shelf", {"scenario": encounter_text("donjons")})
    gm = at_table(room, table)
    gm.button("Mags").click()
    expect(gm.page.locator(".shelved .problem")).to_contain_text(re.compile("^Task 1"))


def test_private_covers_the_menu_and_prepare(room):
    table = own_table(room.server, "dawn")
    caller = Caller(room.server, table["token"])
    player = caller.invite("Ana", "René")
    before = player.view["log"]
    gm = room.seat(caller)
    gm.button("Private").click()
    menu = gm.menu("Rulings")
    expect(menu.get_by_role("note")).to_contain_text("Private is on")
    gm.act(gm.button("Fail", menu))
    gm.button("Settings", menu).click()
    gm.act(menu.get_by_role("switch", name="Opponents' SFX"))
    gm.button("Files", menu).click()
    menu.get_by_label("A file").set_input_files(csv("Name,Pool\nMaggs,3d12"))
    gm.button("Rename Mags to Maggs").click()
    gm.act(gm.button("Update the sheets"))
    expect(gm.page.locator(".report")).to_contain_text("The sheets are updated.")
    gm.button("Dismiss").click()
    boss = b'game = "dawn"\ntitle = "Later"\nfoes = [{ name = "Pike", pool = "3d8" }]'
    gm.menu("Files").get_by_label("A file").set_input_files(
        {"name": "b.toml", "mimeType": "", "buffer": boss}
    )
    gm.sees("Later")

    caller.post("/table/shelf", {"scenario": encounter_text("dawn")})
    gm.menu().get_by_role("link", name="Prepare").click()
    expect(gm.page.get_by_role("switch", name="Private")).to_be_checked()
    gm.button("Start Under the weir").click()
    gm.seated()
    sheets = played(room.server, table).position.state.characters
    assert [name for name, sheet in sheets.items() if sheet.hidden] == ["Pike", "Eels"]
    assert player.view["log"] == before


@pytest.mark.parametrize("place", ["menu", "prepare"])
def test_a_refused_upload_takes_the_last_files_update_away(room, place):
    table = own_table(room.server, "dawn")
    if place == "menu":
        gm = room.seat(Caller(room.server, table["token"]))
        picker = gm.menu("Files").get_by_label("A file")
    else:
        gm = at_table(room, table)
        picker = gm.page.get_by_label("Upload sheets")
    picker.set_input_files(csv("Name,Pool\nRené,3d12"))
    expect(gm.button("Update the sheets")).to_be_visible()
    picker.set_input_files(csv("Name,Pool\nRené,3d7"))
    expect(gm.page.locator(".alert")).to_contain_text("d7")
    expect(gm.button("Update the sheets")).to_have_count(0)
