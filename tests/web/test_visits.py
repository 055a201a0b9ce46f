"""Around play: lost requests and lost seats, the menu, the page of odds, and a game with no script."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.browser import PHONE, Room, in_sight
from tests.web.server import Caller, Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


def test_a_request_that_hangs_is_sent_again_under_the_same_id(room, server):
    table = server.table(example="donjons")
    ana = room.seat(table.invite("Ana", "Sergeant Maud")).settled()
    sent = []
    ana.page.clock.install()
    ana.page.route("**/commands", lambda route: sent.append(route.fetch()), times=1)
    ana.page.on("request", lambda request: "commands" in request.url and sent.append(request.post_data_json))
    ana.button("Roll").click()
    ana.sees("Haul the limber")
    with ana.page.expect_response("**/commands"):
        ana.page.clock.run_for(7000)
    first, second = (each for each in sent if isinstance(each, dict))
    assert first == second and [entry["kind"] for entry in table.view["log"]].count("move") == 1
    ana.until('body:not(:has([aria-disabled="true"]))')


def test_a_browser_that_forgot_its_seat_gets_it_back_with_one_tap_from_the_gm(room, server):
    table = server.table(example="donjons")
    seat, invitation = table.invite("Ana", "Sergeant Maud"), table.link("invite")
    ticket = invitation.post("/claims", {"character": "Sergeant Maud"})["ticket"]
    (claim,) = table.view["claims"]
    assert not seat.view["claims"] and ticket not in claim.values()
    table.call("PUT", f"/table/claims/{claim['id']}", {"granted": False})
    assert invitation.get(f"/claims/{ticket}") == {"answer": "refused", "token": ""}

    gm, ana = room.seat(table), room.person(f"{server.url}/join#{invitation.token}", PHONE)
    ana.button(re.compile("^I am Ana")).click()
    gm.button("Give the seat back").click()
    assert ana.seated().page.url.endswith(seat.token)


def test_deleting_a_table_takes_two_taps_and_restoring_it_brings_the_seats_back(room, server):
    table = Caller(server, server.host.post("/tables", {"example": "donjons", "name": "Doomed"})["token"])
    invitation = f"{server.url}/join#{table.link('invite').token}"
    ana, host = room.seat(table.invite("Ana", "Sergeant Maud")), room.host(PHONE)
    seat = ana.page.url
    host.button("Delete Doomed").click()
    assert table.view
    host.button("Yes, delete Doomed").click()
    expect(ana.page.get_by_role("heading", name="This link opens no table")).to_be_visible()
    host.page.get_by_text("Deleted (1)").click()
    host.button("Restore Doomed").click()
    expect(host.button("Delete Doomed")).to_be_visible()
    ana.page.goto(invitation)
    expect(ana.page).to_have_url(seat)


def test_settings_and_files_speak_the_pages_language_and_suit_an_iphone(room, server, tmp_path):
    gm = room.gm("medievalien", PHONE)
    table = Caller(server, gm.page.url.partition("#")[2])
    assert "assist" in table.view["tactics"]
    gm.menu("Settings").get_by_label("Assist").click()
    expect(gm.page.locator(".pane.log .record")).to_have_count(2)
    assert "assist" not in table.view["tactics"]

    for page in ("Invite", "Settings", "Rulings", "Files"):
        gm.button(page, dialog := gm.page.get_by_role("dialog")).click()
        assert not re.search(r"[a-z]_[a-z]|\b(true|false)\b|\w=\w|`", dialog.inner_text())
        sizes = dialog.locator("input:not([type=checkbox]), select").evaluate_all(
            "all => all.map((each) => parseFloat(getComputedStyle(each).fontSize))"
        )
        assert min(sizes) >= 16
    assert not gm.page.locator("[accept]").count()
    (tmp_path / "saved.txt").write_text(table.request("GET", "/table/export").text)
    dialog.get_by_label("A file").set_input_files(tmp_path / "saved.txt")
    expect(gm.page.locator(".alert")).to_contain_text("is a whole campaign")
    for sheet in gm.page.evaluate("[...document.styleSheets].map((sheet) => sheet.href)"):
        assert "light-dark(" not in server.http.get(sheet).text


def test_on_a_phone_the_odds_are_in_sight_and_clues_need_a_xeno(room, server):
    visitor = room.person(f"{server.url}/odds", PHONE)
    visitor.button("MedievAlien").click()
    in_sight(visitor.page.locator(".gist").get_by_text("Clean Success"))
    clues, lethality = (
        visitor.page.get_by_role("textbox", name=re.compile(each)) for each in ("^Clues", "Lethality")
    )
    lethality.fill("3")
    clues.fill("2")
    lethality.fill("0")
    expect(clues).to_have_count(0)
    asked = {"pool": 3, "options": {"clues": 2}, "as_a_form": True}
    assert (
        server.host.post("/odds/medievalien", asked)["odds"]
        == server.host.post("/odds/medievalien", {"pool": 3})["odds"]
    )


def test_a_game_with_no_script_is_played_on_the_plain_board(browser, data_folder, monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(Path(__file__).parents[2] / "examples" / "games"))
    with Server(data_folder) as server:
        room = Room(browser, server)
        gm = room.gm("score", PHONE)
        expect(gm.submit().latest.locator(".verdict")).to_be_visible()
        gm.tab("Table")
        expect(gm.check_page().board.get_by_role("meter", name="Progress")).to_be_visible()
        assert 'data-game="grim"' in server.http.get("/static/games/grim.css").text
        room.close()
