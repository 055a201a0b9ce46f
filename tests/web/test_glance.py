"""Seeing the fight from the Play tab of a phone, with a party of five."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import ROOT
from tests.web.browser import PHONE, Room, in_sight
from tests.web.server import Server, upload

PARTY = ["Dame Ermengard", "Friar Col", "Linnet", "Sir Aymer", "Sister Hawise"]
FIGHTS = {
    "dawn": ('"fight"', 'attributes = { Agility = "d8", Strength = "d10", Wits = "d6" }', 'pool = "3d12"'),
    "dragons": ('"physical"', "spheres = { Soma = 52 }", "spheres = { Soma = 50 }"),
    "medievalien": (
        '"showdown"\nzones = ["Nave", "Choir #Fog", "Crypt"]',
        "attributes = { Vigor = 3 }, weapons = { Pike = [0, 1] }",
        "lethality = 3",
    ),
    "standoff": ("true", 'shooting = "d8"', 'shooting = "d6"'),
}


@pytest.fixture(scope="module")
def room(tmp_path_factory, browser):
    with Server(
        tmp_path_factory.mktemp("data"), "--plugin", str(ROOT / "examples/games/standoff.py")
    ) as server:
        opened = Room(browser, server)
        yield opened
        opened.close()


def fight(room, game):
    conflict, sheet, foe = FIGHTS[game]
    party = ", ".join(f'{{ name = "{name}", {sheet} }}' for name in PARTY)
    text = f'game = "{game}"\nconflict = {conflict}\nparty = [{party}]\nfoes = [{{ name = "Gloam", {foe} }}]'
    gm = room.server.table(files=[upload("fight.toml", text.encode())])
    ana = room.seat(gm.invite("Ana", PARTY[0]))
    return gm, ana, ana.page.locator(".glance")


@pytest.mark.parametrize("game", FIGHTS)
def test_everyone_is_in_sight_in_a_quarter_of_the_screen(room, game):
    _, ana, glance = fight(room, game)
    in_sight(*(glance.get_by_text(name) for name in (*PARTY, "Gloam")))
    assert glance.bounding_box()["height"] <= PHONE["viewport"]["height"] / 4
    ana.check_page().faults.clear()


def test_zones_show_who_is_where_and_the_way_into_range(room):
    gm, ana, glance = fight(room, "medievalien")
    expect(glance.get_by_role("listitem", name="Crypt")).to_contain_text("Gloam")
    ana.button("Attack from here: Choir", glance).click()
    ana.real("6 6").sees("moves to Choir and attacks Gloam with Pike")
    expect(glance.get_by_role("listitem", name="Choir")).to_contain_text(PARTY[0])
    assert [each["name"] for each in gm.view["board"]["knights"] if each["approach"]] == PARTY[1:]


def test_with_two_conflicts_my_enemies_show_in_each(room):
    gm, _, glance = fight(room, "dragons")
    for name in ("Eel", "Pike"):
        gm.move("foe", name=name)
    gm.move("start", type="mental", who=[*PARTY, "Eel"])
    for title, foes in (("Physical", ["Gloam", "Eel", "Pike"]), ("Mental", ["Eel"])):
        bars = glance.get_by_role("list", name=f"{title} conflict")
        in_sight(*(bars.get_by_text(name, exact=True) for name in (PARTY[0], *foes)))


def test_a_plug_ins_numbers_have_labels_and_its_odds_have_colours(room):
    _, ana, glance = fight(room, "standoff")
    expect(glance.get_by_role("listitem").filter(has_text="Gloam")).to_contain_text("Wounds 0/3")
    expect(ana.dock.locator(".legend .bad")).to_contain_text("Miss")


def test_a_tap_swaps_an_attribute_and_its_plus_adds_a_second(room):
    _, ana, _ = fight(room, "dawn")
    pool, wits = ana.dock.locator(".pool").first, ana.button(re.compile("^Wits"), ana.form)
    expect(pool).to_have_text("1d10")
    place = wits.locator("..").bounding_box()
    expect(ana.pick("Traits", "Agility").dock.locator(".pool").first).to_have_text("1d8")
    assert wits.locator("..").bounding_box() == pytest.approx(place, abs=1)
    ana.button("Add Wits as well").click()
    expect(pool).to_have_text("d8 d6")


def test_the_board_and_the_card_agree_on_the_action_quality(room):
    table = room.server.table(example="dragons")
    ana = room.seat(table.invite("Ana", "Ysolde"))
    table.move("judge", quality=-2)
    gm = room.seat(table, {"viewport": {"width": 1280, "height": 720}})
    card = gm.draft_of("Ysolde")
    card.get_by_text("Change it").click()
    quality = card.get_by_role("textbox", name="Action Quality")
    expect(quality).to_have_value("-2")
    quality.fill("1")
    expect(ana.dock).to_contain_text("Technique 83")
    expect(gm.board.locator(".ruled")).to_have_text(
        re.compile(r"Action Quality[^-]*: 1, as set on Ysolde's card$")
    )
