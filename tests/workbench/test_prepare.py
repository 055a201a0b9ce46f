"""The Prepare page, on a real server and in a real browser."""

import re

import pytest
from playwright.sync_api import expect

import affray
from affray.words import percent
from tests.web.browser import DESKTOP, PHONE, Room, chromium
from tests.web.server import Caller, Server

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


def shows(host, scenario):
    expect(host.page.locator(".win")).to_have_text(percent(affray.solve(scenario).outcomes["win"]))
    expect(host.page.locator('[aria-busy="true"]')).to_have_count(0)


def test_on_a_phone_a_gm_turns_a_knob_tunes_and_sends_the_encounter_to_a_new_table(room, ford):
    host = audited(preparing(room, PHONE))
    page = host.page
    host.button(ford.title).click()
    shows(host, ford)

    page.get_by_role("slider", name=SHOT).press("ArrowRight")
    shows(host, ford.vary({"tasks.2.level": 3}))
    expect(page.get_by_role("slider", name=SHOT)).to_be_focused()
    expect(page.get_by_role("img", name=re.compile(f"{SHOT}.* 2: 54.0%, 3: 26.6%"))).to_be_visible()
    expect(page.get_by_role("row", name="Win 54.0% 26.6% \u221227.4")).to_be_visible()
    page.reload()
    shows(host, ford.vary({"tasks.2.level": 3}))

    page.get_by_role("textbox", name="Target chance").fill("75")
    host.button("Find the nearest").click()
    nearest = affray.balance(ford, "75%").nearest[0]
    expect(page.locator(".option").first).to_have_attribute("aria-pressed", "true")
    shows(host, nearest.scenario)
    audited(host)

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


def test_an_uploaded_scenario_goes_to_an_existing_table_under_its_new_rulings(room, ford):
    table = room.server.host.post("/tables", {"game": "donjons", "name": "Tuesdays"})
    mine = ford.vary({"title": "<script>alert(1)</script>", "tasks.0.level": 2})
    host = preparing(room, DESKTOP)
    file = {"name": "mine.toml", "mimeType": "text/plain", "buffer": mine.to_toml().encode("utf-16")}
    host.page.get_by_label("Open a scenario file").set_input_files(file)
    expect(host.page.get_by_role("heading", name=mine.title)).to_be_focused()
    host.page.get_by_text("Rulings", exact=True).click()
    host.button("face").click()
    host.page.locator(".column").nth(3).click()
    changed = mine.vary({"advantage": "face", "tasks.0.level": 3})
    shows(host, changed)
    audited(host).button("Send to Tuesdays").click()
    host.seated()
    with affray.Campaigns(room.server.data) as campaigns:
        assert affray.solve(campaigns.open(table["id"])).outcomes == affray.solve(changed).outcomes


@pytest.mark.parametrize("route", ["open", "solve", "balance", "scenario"])
def test_only_the_host_prepares(server, route):
    server.table(example="donjons").post(f"/prepare/{route}", {}, 403)
    Caller(server, "wrong").post(f"/prepare/{route}", {}, 401)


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
