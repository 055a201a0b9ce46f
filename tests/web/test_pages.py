import json
import re

from playwright.sync_api import expect

import affray
from affray.campaign.commands import Narrate
from affray.campaign.seats import Seat
from tests.web.browser import HOME_NAME, PHONE, Room
from tests.web.server import PHONES, Caller, Server

SCRIPT = "<img src=x onerror=\"document.title='owned'\"><script>document.title='owned'</script>"


def caller(room, person):
    return Caller(room.server, person.page.url.partition("#")[2])


def test_a_first_roll_is_two_taps_from_the_front_page_and_loads_under_200_kb(room):
    for game in ("dawn", "dragons", "donjons", "medievalien"):
        gm = room.host(PHONE)
        if game == "dawn":
            expect(gm.page.locator(".game")).to_have_count(4)
            gm.check_page()
        gm.page.locator(f'.game[data-game="{game}"] .example').first.click()
        gm.button("Roll").click()
        expect(gm.latest.locator(".die").first).to_be_visible()
        sizes = "performance.getEntries().map((entry) => entry.decodedBodySize ?? 0).reduce((a, b) => a + b)"
        assert 20_000 < gm.page.evaluate(sizes) + len(json.dumps(caller(room, gm).view)) < 200_000
        gm.context.close()


def test_someone_elses_roll_wipes_no_typing_and_steals_no_cursor(room):
    gm = room.gm("donjons")
    ana, api = room.player(gm, "Ana", "Sergeant Maud"), caller(room, gm)
    deed = ana.open("task").more().form.get_by_label("The deed")
    deed.press_sequentially("Hold the line")
    deed.evaluate("input => input.setSelectionRange(5, 5)")
    api.move("task", who="Rifleman Tobit", faces=["1 5 5 2 2"])
    api.move("next", faces=["5 5 2 2 2 2"])
    ana.sees("Haul the limber")
    ana.page.keyboard.type("up ")
    expect(deed).to_have_value("Hold up the line")

    story = gm.prompt.get_by_role("textbox")
    story.press_sequentially("The mule")
    ana.real("6 2 2")
    gm.sees("Hold up the line").page.keyboard.type(" bolts")
    expect(story).to_have_value("The mule bolts")


def test_words_added_in_chat_are_signed_on_the_page(room):
    gm = room.gm("donjons")
    caller(room, gm).move("task", who="Rifleman Tobit", faces=["6 5 5 2 2"])
    with affray.Campaigns(room.server.data) as campaigns:
        (table,) = campaigns.list()
        campaigns.open(table.id).submit(Narrate(narration="The rope holds"), Seat("a", "player", "Ana"))
    gm.sees("Ana: The rope holds")


def test_a_double_tap_or_a_lost_reply_rolls_once(room):
    gm = room.gm("donjons")
    gm.open("quick").button("Roll").dblclick(delay=60)
    gm.sees("The Judge calls for a roll")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    gm.page.route("**/commands", lose_the_reply, times=1)
    gm.open("task").submit()
    moves = [entry for entry in caller(room, gm).view["log"] if entry["kind"] == "move"]
    assert len(moves) == 2


def test_a_player_gets_the_same_seat_back_after_a_reload_or_from_the_invitation(room):
    gm = room.gm("donjons")
    ana = room.player(gm, "Ana", "Sergeant Maud")
    seat = ana.page.url
    ana.page.reload()
    ana.seated().page.goto(gm.link())
    expect(ana.page).to_have_url(seat)
    ana.seated().page.goto(room.server.url)
    ana.page.get_by_role("link", name=re.compile("as Ana")).click()
    ana.seated()
    gm.menu("Invite").get_by_role("button", name="Revoke the seat of Ana").click()
    expect(ana.page.get_by_role("heading", name="This link opens no table")).to_be_visible()


def test_the_switch_puts_the_home_address_in_the_invitation(room):
    gm = room.gm("donjons")
    dialog = gm.menu("Invite")
    dialog.get_by_label("Let phones join").check()
    expect(dialog.get_by_label("Players' invitation", exact=True)).to_have_value(
        re.compile(f"^http://{PHONES}:")
    )
    gm.check_page().close_menu()
    assert room.player(gm, "Ana", "Sergeant Maud").page.url.startswith(f"http://{PHONES}:")


def test_play_works_over_plain_http_on_a_name_that_is_no_secure_context(browser, data_folder):
    with Server(data_folder) as server:
        server.options = ("--public-url", f"http://{HOME_NAME}:{server.port}")
        server.restart()
        room = Room(browser, server)
        ana = room.player(room.gm("donjons"), "Ana", "Sergeant Maud")
        assert ana.page.evaluate("[isSecureContext, location.hostname]") == [False, HOME_NAME]
        ana.submit().sees("Haul the limber")
        room.close()


def test_a_blank_table_is_run_by_keyboard_with_names_that_stay_text(room):
    gm = room.host()
    gm.button("Blank table", gm.page.get_by_role("region", name="Donjons & Dragoons")).press("Enter")
    gm.seated().page.locator('.moves [data-verb="join"]').press("Enter")
    expect(gm.form.get_by_role("heading")).to_be_focused()
    gm.page.keyboard.press("Tab")
    gm.page.keyboard.type(SCRIPT)
    gm.settled().page.keyboard.press("Control+Enter")
    expect(gm.board.get_by_role("heading", name=SCRIPT)).to_be_visible()
    expect(gm.button("Roll")).to_be_focused()
    gm.until(".table:not([data-settling])")
    gm.page.keyboard.press("Enter")
    expect(gm.page.locator("#announcer")).to_contain_text("stand-in table")
    assert gm.page.title() != "owned"


def test_the_gm_overrules_rules_takes_advice_and_saves_files(room, tmp_path):
    gm = room.gm("donjons")
    gm.open("overrule").form.get_by_label("Which number").select_option("Sergeant Maud attributes Thews")
    gm.form.get_by_label("New value").fill("1")
    gm.submit().undo().act(gm.button("Redo")).sees("Redone")

    (tmp_path / "mine.csv").write_text("Successes;1;2\n0;T;T\n", encoding="utf-16")
    dialog = gm.menu("Rulings")
    gm.button("Face", dialog).click()
    dialog.get_by_label("Upload a spreadsheet").set_input_files(tmp_path / "mine.csv")
    expect(gm.button("Back to the default", dialog)).to_be_visible()
    expect(gm.button("Face", dialog)).to_have_attribute("aria-pressed", "true")
    gm.check_page().close_menu()
    expect(gm.page.locator(".pane.log")).not_to_contain_text("=")

    gm.page.get_by_text("Best move").click()
    expect(gm.page.locator(".ranked")).to_contain_text("100%")
    gm.act(gm.button("Let Affray play this one")).sees("Triumph")

    dialog = gm.menu("Files")
    for label, file in (("Recap", "recap.md"), ("Export the campaign", "saved.json")):
        with gm.page.expect_download() as saving:
            gm.button(label, dialog).click()
        saving.value.save_as(tmp_path / file)
    assert "Triumph" in (tmp_path / "recap.md").read_text()
    host = room.host()
    host.page.get_by_label("Open an export or a scenario").set_input_files(tmp_path / "saved.json")
    expect(host.seated().sees("Triumph").page).to_have_title("The Ford at Saint Ouen 2 - Affray")


def test_the_page_of_odds_needs_no_table_and_no_link(room):
    visitor = room.person(room.server.url, PHONE)
    visitor.page.get_by_role("link", name="page of odds").click()
    odds = visitor.page.get_by_role("region", name="The odds")
    for title in ("Dawn of the Merciless", "Age of Dragons", "MedievAlien", "Donjons & Dragoons"):
        visitor.button(title).click()
        expect(visitor.button(title)).to_have_attribute("aria-pressed", "true")
        expect(odds.locator(".bar").first).to_be_visible()
    visitor.button("Challenge Level: one less").click()
    expect(odds).to_contain_text("Passes 80.2%")
    link = visitor.page.get_by_label("A link to these odds")
    expect(link).to_have_value(re.compile("/odds.game=donjons&pool=4&level=1&"))
    friend = room.person(f"{link.input_value()}&rule.advantage=die&colour=red").page
    expect(friend.get_by_role("region", name="The odds")).to_contain_text("Passes 80.2%")
    expect(friend.get_by_role("alert")).to_contain_text("could not be read: colour.")
    visitor.check_page().page.get_by_role("textbox", name="Challenge Level").fill("11")
    expect(odds).to_contain_text("no Challenge Level 11")


def test_the_gm_renames_the_table_and_hears_why_affray_waits_after_an_undo(room):
    gm = room.gm("dragons")
    ana = room.player(gm, "Ana", "Ysolde").real("1 1 1")
    dialog = gm.sees("Assault fails").undo().menu("Settings")
    dialog.get_by_label("The table's name").fill("Thursdays")
    gm.button("Maugrim", dialog).click()
    expect(ana.page).to_have_title("Thursdays - Affray")
    gm.close_menu()
    expect(gm.page.get_by_text("After an undo, Affray waits with Maugrim")).to_be_visible()
