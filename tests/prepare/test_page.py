"""The Prepare page, on a real server and in a real browser."""

import re

import pytest
from playwright.sync_api import expect

import affray
from affray.analysis.briefing import rounded
from affray.analysis.grid import knobs_of
from tests.prepare.tables import PARTIES, borrowed, encounter, encounter_text, odds, party_text
from tests.web.browser import DESKTOP, PHONE, Room, chromium
from tests.web.server import Caller, Server, upload

SHOT = "Level of Shoot the thing on the mill wheel"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as started:
        yield started


@pytest.fixture(scope="module")
def room(server):
    with chromium() as browser:
        opened = Room(browser, server)
        yield opened
        opened.close()


@pytest.fixture(scope="module")
def ford():
    return affray.load("donjons").vary({"tactics": "full"})


def own_table(server, game, more='tactics = "plain"'):
    return server.host.post(
        "/tables", {"files": [upload("party.toml", f"{party_text(game)}\n{more}".encode())]}
    )


def at_table(room, table, screen=DESKTOP):
    gm = room.person(f"{room.server.url}/prepare?table#{table['token']}", screen)
    return gm.until(".privacy")


def played(server, table):
    with affray.Campaigns(server.data) as campaigns:
        return campaigns.open(table["id"])


def preparing(room, screen):
    host = room.host(screen)
    host.page.get_by_role("link", name="Prepare").click()
    expect(host.page.get_by_role("heading", name="Prepare an encounter")).to_be_visible()
    return host


def audited(host):
    """axe-core adds an inline style of its own, which the page's policy blocks and reports."""
    assert not host.faults
    host.check_page().faults.clear()
    return host


def ordinary(subject):
    return rounded(odds(subject, policy="simple")["win"])


def shows(host, scenario):
    expect(host.page.locator(".win")).to_have_text(ordinary(scenario))


def test_on_a_phone_a_gm_turns_a_knob_tunes_and_sends_the_encounter_to_a_new_table(room, ford):
    host = audited(preparing(room, PHONE))
    page = host.page
    host.button(ford.title).click()
    shows(host, ford)

    page.get_by_role("slider", name=SHOT).press("ArrowRight")
    shows(host, ford.vary({"tasks.2.level": 3}))
    expect(page.get_by_role("slider", name=SHOT)).to_be_focused()
    expect(page.get_by_role("img", name=re.compile(f"{SHOT}.* 2: 54%, 3: 27%"))).to_be_visible()
    expect(page.get_by_role("row", name=re.compile("Win .*27% \u221227"))).to_be_visible()
    page.reload()
    shows(host, ford.vary({"tasks.2.level": 3}))

    page.get_by_role("textbox", name="Target chance").fill("75")
    host.button("Find the smallest change").click()
    nearest = affray.balance(ford, "75%").nearest[0]
    expect(page.locator(".option").first).to_have_attribute("aria-pressed", "true")
    shows(host, nearest.scenario)
    audited(host).button("Reset").click()
    shows(host, ford)
    expect(page.locator(".option")).to_have_count(0)
    host.button("Find the smallest change").click()
    shows(host, nearest.scenario)

    with page.expect_download() as download:
        host.button("Download as a scenario").click()
    saved = affray.loads(download.value.path().read_text("utf-8"))
    assert affray.solve(saved).outcomes == pytest.approx(nearest.outcomes)

    before = len(room.server.host.get("/tables")["tables"])
    host.button("Send to a new table").dblclick()
    host.seated()
    newest, *others = room.server.host.get("/tables")["tables"]
    with affray.Campaigns(room.server.data) as campaigns:
        assert affray.solve(campaigns.open(newest["id"])).outcomes == pytest.approx(nearest.outcomes)
    assert len(others) == before


def test_an_uploaded_scenario_is_carried_to_a_table_and_shown_anew_for_that_party(room, ford):
    table = own_table(room.server, "donjons")
    mine = ford.vary({"title": "<script>alert(1)</script>", "tasks.0.level": 2})
    host = preparing(room, DESKTOP)
    file = {"name": "mine.toml", "mimeType": "text/plain", "buffer": mine.to_toml().encode("utf-16")}
    host.page.get_by_label("Open a scenario file").set_input_files(file)
    expect(host.page.get_by_role("heading", name=mine.title)).to_be_focused()
    host.page.get_by_text("Rulings", exact=True).click()
    host.button("Face").click()
    host.page.locator(".column").nth(3).click()
    shows(host, mine.vary({"advantage": "face", "tasks.0.level": 3}))

    host.button(f"Prepare it for {table['name']}").click()
    campaign = played(room.server, table)
    theirs = borrowed("donjons", campaign).vary({"tasks.0.level": 3}).at(campaign)
    expect(host.page.locator(".coming")).to_be_visible()
    shows(host, theirs)
    host.button("Start it now").click()
    host.seated()
    assert odds(played(room.server, table)) == odds(theirs)


@pytest.mark.parametrize("game", PARTIES)
def test_the_figure_on_the_shelf_is_the_one_that_the_table_then_has(room, game):
    table = own_table(room.server, game, f'tactics = "{"full" if game == "medievalien" else "plain"}"')
    caller = Caller(room.server, table["token"])
    caller.post("/table/shelf", {"scenario": encounter_text(game)})
    gm = at_table(room, table, PHONE)
    gm.button("René").click()
    expect(gm.button("René")).to_have_attribute("aria-pressed", "false")
    campaign = played(room.server, table)
    shows(gm, encounter(game).at(campaign, coming=list(campaign.position.state.characters)[1:]))
    expect(gm.page.get_by_role("list", name="What changes")).to_contain_text("Sitting this one out: René.")
    expect(gm.page.locator(".shelved")).to_have_attribute("aria-busy", "false")
    shown, best = (gm.page.locator(each).last.inner_text() for each in (".win", ".win, .other"))
    gm.button("Start Under the weir").click()
    gm.seated()
    assert ordinary(played(room.server, table)) == shown
    advice = caller.get("/table/advice")
    assert rounded(1 - advice["win"] if advice["who"] == "Eel" else advice["win"]) == best
    gm.undo()
    assert played(room.server, table).saved == campaign.saved


def test_a_gm_builds_foes_in_forms_shelves_them_and_the_odds_follow_the_party(room):
    table = own_table(room.server, "dawn")
    gm = room.person(f"{room.server.url}/table#{table['token']}", PHONE).seated()
    gm.menu().get_by_role("link", name="Prepare").click()
    page = gm.page
    gm.button("New: fight").click()
    page.get_by_role("textbox", name="Title").fill("Eels <b>")
    page.get_by_role("group", name="Foe", exact=True).locator("summary").first.click()
    foe = page.locator('[data-item="foes.0"]')
    foe.get_by_role("textbox", name="Name", exact=True).fill("Eels")
    gm.button("mob", foe).click()
    foe.get_by_role("textbox", name="Dice").fill("3d7")
    expect(page.locator(".verdict")).to_contain_text("d7")
    expect(gm.button("Start it now")).to_be_disabled()
    foe.get_by_role("textbox", name="Dice").fill("3d8")
    gm.button("Copy Eels").click()
    expect(page.locator(".sides")).to_contain_text("against Eels and Eels 2")
    gm.button("Remove Eels").click()
    expect(page.get_by_role("slider", name="Dice of")).to_have_count(1)
    page.get_by_role("slider", name="Dice of Eels 2").press("ArrowLeft")
    pools = knobs_of(encounter("dawn").at(played(room.server, table)))[0].values
    fewer = pools[pools.index("3d8") - 1]
    expect(foe.get_by_role("textbox", name="Dice")).to_have_value(fewer)
    smaller = encounter("dawn").vary({"foes.0.dice": fewer})
    shows(gm, smaller.at(played(room.server, table)))
    expect(page.get_by_role("row", name=re.compile(r"^René \d"))).to_be_visible()
    audited(gm).button("Put on the shelf").click()

    expect(page.get_by_role("listitem", name="Eels <b>")).to_contain_text("Likeliest to go out")
    sheets = {"name": "party.csv", "mimeType": "text/csv", "buffer": "Name,Pool\nRené,3d12".encode()}
    page.get_by_label("Upload sheets").set_input_files(sheets)
    expect(page.get_by_role("group", name="Differences")).to_contain_text("René, pool")
    audited(gm).button("Update the sheets").click()
    expect(page.get_by_role("group", name="Differences")).to_have_count(0)
    expect(page.locator(".report")).to_contain_text("The sheets are updated.")
    stronger = played(room.server, table)
    assert stronger.position.state.characters["René"].pool_dice == (12, 12, 12)
    shows(gm, smaller.at(stronger))
    with page.expect_download() as download:
        gm.button("CSV").click()
    assert "3d12" in download.value.path().read_text("utf-8")


def test_ticked_encounters_are_played_as_an_evening_in_the_order_of_ticking(room):
    table = own_table(room.server, "donjons")
    hard = encounter("donjons").vary({"title": "The <b>cliff", "tasks.0.level": 4})
    for each in (hard, encounter("donjons")):
        Caller(room.server, table["token"]).post("/table/shelf", {"scenario": each.to_toml()})
    gm = at_table(room, table, PHONE)
    card = gm.page.locator(".evening")
    gm.button("Under the weir", card).click()
    expect(gm.button("Play the evening")).to_be_disabled()
    gm.button("The <b>cliff", card).click()
    gm.button("Play the evening").click()
    whole = affray.evening([encounter("donjons"), hard], played(room.server, table), seed=0, workers=1)
    expect(card).to_contain_text(f"It was played {whole.runs:,} times")
    expect(card).to_contain_text(whole.verdict)
    expect(card.get_by_role("row", name="All of them")).to_contain_text(rounded(whole.outcomes["win"]))
    assert card.evaluate("card => card.scrollWidth <= card.clientWidth")
    audited(gm).button("René").first.click()
    expect(card.get_by_role("table")).to_have_count(0)


def test_a_search_shows_its_best_so_far_blocks_nothing_and_can_be_cancelled(room):
    table = own_table(room.server, "dawn")
    Caller(room.server, table["token"]).post("/table/shelf", {"scenario": encounter_text("dawn")})
    gm, asked = at_table(room, table), []

    def never_done(route):
        asked.append(route)
        if len(asked) == 1:
            route.fulfill(json=route.fetch().json() | {"done": False, "progress": 0.5})

    gm.page.route("**/api/prepare/balance", never_done)
    gm.button("Edit Under the weir").click()
    gm.button("Find the smallest change").click()
    expect(gm.page.locator(".tuner")).to_contain_text("tried so far")
    expect(gm.page.get_by_role("progressbar")).to_have_js_property("value", 0.5)
    expect(gm.button("Start it now")).to_have_attribute("aria-disabled", "false")
    gm.button("Cancel").click()
    asked[-1].continue_()
    expect(gm.button("Find the smallest change")).to_be_visible()
    gm.page.locator(".option").first.click()
    expect(gm.page.locator(".option").first).to_have_attribute("aria-pressed", "true")
    assert len(asked) == 2


def test_a_part_that_is_emptied_on_a_foe_at_the_table_stays_empty(room):
    king = '{ name = "King", kind = "boss", dice = "3d8", archetype = "Tyrant", abilities = { Tide = "d8" }, '
    king += 'sfx = [{ name = "Undertow", effect = "double", trait = "Tide" }] }'
    table = own_table(room.server, "dawn", f"foes = [{king}]")
    gm = at_table(room, table)
    gm.button("New: fight").click()
    gm.page.get_by_label("Borrow foes").select_option(label="King (at the table)")
    gm.page.evaluate("document.querySelectorAll('.opposition details').forEach((each) => (each.open = true))")
    gm.button("Remove Undertow").click()
    gm.page.get_by_role("group", name="King", exact=True).get_by_role("textbox", name="Archetype").fill("")
    gm.button("Put on the shelf").click()
    gm.button("Start Encounter").click()
    gm.seated()
    sheet = played(room.server, table).position.state.characters["King"]
    assert (dict(sheet.sfx), sheet.archetype, list(sheet.abilities)) == ({}, "", ["Tide"])


def test_a_search_in_pieces_ends_as_the_whole_one_does(server):
    question = {"scenario": affray.load("dragons-melee").to_toml(), "target": "60%", "policy": "simple"}
    while not (found := server.host.post("/prepare/balance", question | {"piecemeal": True}))["done"]:
        assert found["nearest"] and 0 <= found["progress"] <= 1
    assert found == server.host.post("/prepare/balance", question)


def test_a_corrected_party_uploaded_at_the_table_is_offered_as_an_update(room):
    table = own_table(room.server, "donjons")
    gm = room.person(f"{room.server.url}/table#{table['token']}", DESKTOP).seated()
    files = gm.menu("Files")
    corrected = "Name,Dexterity,Saavy,Thews\nRené,5,2,4".encode()
    files.get_by_label("A file").set_input_files(
        {"name": "party.csv", "mimeType": "text/csv", "buffer": corrected}
    )
    expect(files.get_by_role("group", name="Differences")).to_contain_text(
        "René, attributes Dexterity: 3 \u2192 5."
    )
    gm.act(gm.button("Update the sheets"))
    sheets = played(room.server, table).position.state.characters
    assert {name: sheet.attributes["Dexterity"] for name, sheet in sheets.items()} == {"René": 5, "Mags": 4}


def test_a_late_answer_never_replaces_a_newer_one(room):
    table = own_table(room.server, "donjons")
    Caller(room.server, table["token"]).post("/table/shelf", {"scenario": encounter_text("donjons")})
    gm, held = at_table(room, table), []
    shown = encounter("donjons").at(played(room.server, table))
    gm.button("Edit Under the weir").click()
    gm.until('.curve[aria-busy="false"]')
    gm.page.route("**/api/prepare/solve", lambda route: held.append(route))
    level = gm.page.get_by_role("slider", name="Level")
    with gm.page.expect_request("**/api/prepare/solve"):
        gm.page.locator('[data-item="tasks.0"] > summary').click()
        gm.button("Level: one more").click()
    expect(gm.page.locator(".win")).to_have_text("…")
    gm.button("Reset").click()
    level.press("ArrowLeft")
    shows(gm, shown.vary({"tasks.0.level": 1}))
    with gm.page.expect_response("**/api/prepare/solve"):
        held[0].continue_()
    gm.page.wait_for_timeout(100)
    assert gm.page.locator(".win").inner_text() == ordinary(shown.vary({"tasks.0.level": 1}))


@pytest.mark.parametrize("route", ["open", "look", "solve", "balance", "evening", "scenario"])
def test_only_a_gm_or_the_host_prepares(server, route):
    server.table(example="donjons").invite("Ann").post(f"/prepare/{route}", {}, 403)
    Caller(server, "wrong").post(f"/prepare/{route}", {}, 401)


def test_players_learn_nothing_of_the_shelf(server):
    gm = Caller(server, own_table(server, "dawn")["token"])
    player = gm.invite("Ann")
    before = player.get("/table")
    gm.post("/table/shelf", {"scenario": encounter_text("dawn")})
    assert player.get("/table") == before
    for path in ("shelf", "sheets"):
        player.get(f"/table/{path}", 403)
    for path in ("shelf", "encounters", "sheets", "sheets/differences"):
        player.post(f"/table/{path}", {}, 403)


def test_a_start_is_refused_once_the_table_has_changed_and_waits_for_a_conflict_to_end(server):
    gm = Caller(server, own_table(server, "dawn")["token"])
    question = {"scenario": encounter_text("dawn"), "seen": 1}
    gm.post("/table/commands", {"type": "move", "verb": "overrule", "values": {"what": "Tam cp", "to": "2"}})
    for path in ("/prepare/look", "/table/encounters"):
        assert gm.post(path, question, 409)["error"] == "stale"
    first, again = (gm.post("/table/encounters", question | {"seen": 2, "retry": "a"}) for _ in range(2))
    assert first == again
    assert "under way" in gm.post("/prepare/look", question | {"seen": 3})["waits"]
    assert "under way" in gm.post("/table/encounters", question | {"seen": 3}, 409)["message"]


def test_a_rough_figure_is_a_smaller_sample_and_the_last_one_is_solves_own(server):
    question = {"scenario": affray.load("dragons-melee").to_toml(), "variants": [{}]}
    rough, whole = (
        server.host.post("/prepare/solve", question | {"rough": on})["solutions"][0] for on in (True, False)
    )
    assert rough["runs"] < whole["runs"] and rough["error"] > whole["error"]
    assert whole["outcomes"] == odds("dragons-melee")


def test_the_seals_knob_wins_over_the_ruling_of_that_name(server):
    question = {"scenario": affray.load("medievalien-hunt").to_toml(), "rulings": {"seals": 5}}
    looked = server.host.post("/prepare/look", question | {"values": {"seals": 3}})
    assert looked["keys"]["rulings"] == {"seals": 3}


def test_a_request_turns_nothing_but_the_knobs_and_names_no_file(server, ford, tmp_path):
    (table := tmp_path / "table.csv").write_text("private")
    for extra, told in (
        ({"variants": [{"rulings.table": str(table)}]}, "Unknown knob"),
        ({"variants": [{"tasks.0.level": 99}]}, "Choose from: 0, 1"),
        ({"variants": [{}], "rulings": {"table": str(table)}}, "Upload it"),
        ({"variants": [{}] * 51}, "at most 50"),
    ):
        assert (
            told in server.host.post("/prepare/solve", {"scenario": ford.to_toml(), **extra}, 400)["message"]
        )


def test_tuning_leaves_the_kept_knobs_alone(server, ford):
    question = {"scenario": ford.to_toml(), "values": {"tasks.0.level": 3}, "target": "99%"}
    found = server.host.post("/prepare/balance", question | {"keep": ["tasks.0.level", "tasks.1.level"]})
    assert (found["total"], found["reached"], found["nearest"][0]["values"]) == (
        7,
        False,
        {"tasks.2.level": 0},
    )
    easiest = affray.solve(ford.vary({"tasks.0.level": 3, "tasks.2.level": 0}))
    assert found["nearest"][0]["outcomes"] == easiest.outcomes
