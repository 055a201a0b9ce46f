"""Spreadsheets on the pages: remarks, a near name, a bestiary, and printing."""

import re

import pytest
from playwright.sync_api import expect

from tests.prepare.test_page import at_table, audited, own_table, played
from tests.web.browser import PHONE, Room, chromium
from tests.web.server import Caller, Server, upload


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as server, chromium() as browser:
        opened = Room(browser, server)
        yield opened
        opened.close()


def csv(text):
    return {"name": "p.csv", "mimeType": "text/csv", "buffer": text.encode()}


def test_remarks_show_at_a_new_table_and_at_one_that_is_running(room):
    host = room.host()
    remarks = host.page.get_by_role("status", name="Remarks")
    dragons = host.page.get_by_role("region", name="Age of Dragons")
    dragons.get_by_label("From a file").set_input_files(csv("Name,Soma,Sophia\nIsolde,,40"))
    expect(remarks).to_contain_text("cell B2 is blank, so Isolde is taken to have Soma 50")
    host.button(re.compile("^Open Age")).click()
    host.seated().menu("Files").get_by_label("A file").set_input_files(csv("Name,Soma,Sophia\nBram,30,"))
    expect(remarks).to_contain_text("cell C2 is blank, so Bram")


def test_a_gm_renames_updates_prints_and_borrows_from_a_bestiary(room):
    table = own_table(room.server, "donjons")
    gm = at_table(room, table, PHONE)
    page = gm.page
    page.get_by_label("Upload sheets").set_input_files(csv("Name,Thews\nMaggs,5\nRené,"))
    gm.button("Rename Mags to Maggs").click()
    expect(page.locator(".differences .problem")).to_contain_text("Removed from René, attributes Thews")
    audited(gm).button("Update the sheets").click()
    expect(page.locator(".report")).to_contain_text("The sheets are updated.")
    sheets = played(room.server, table).position.state.characters
    assert {name: sheet.attributes.get("Thews") for name, sheet in sheets.items()} == {
        "René": None,
        "Maggs": 5,
    }

    gm.button("Print").click()
    expect(page.locator(".paper article").last).to_contain_text(re.compile("Maggs.*Thews5.*Gunsmith1"))
    assert len(re.findall(rb"/Type /Page\b", page.pdf())) == 2

    gm.button("New: tasks").click()
    page.locator("details.others > summary").last.click()
    page.get_by_label("Open a bestiary").set_input_files(csv("Monster,Thews\nOgre <b>,7"))
    expect(page.get_by_role("group", name="Bestiary")).to_contain_text("1 foe from p.csv")
    page.reload()
    page.locator("details.others > summary").last.click()
    page.get_by_label("Borrow foes").select_option(label="Ogre <b> (p.csv)")
    expect(page.locator(".sender")).to_contain_text("New at the table: Ogre <b>.")


def test_only_the_gm_prints_or_opens_a_bestiary(room):
    gm = Caller(room.server, own_table(room.server, "donjons")["token"])
    screen = Caller(room.server, gm.get("/table/links")["screen"]["url"].rpartition("#")[2])
    screen.get("/table/sheets/printed", 403)
    screen.post("/prepare/bestiary", {"file": upload("p.csv", b"Name,Thews\nOgre,7")}, 403)
