"""A plug-in's grouped and exploding dice on a phone."""

import pytest
from playwright.sync_api import expect

from tests.support import ROOT
from tests.web.browser import in_sight


@pytest.fixture(autouse=True)
def plugins(monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(ROOT / "examples" / "games"))


def test_groups_are_drawn_and_asked_for_by_name(room):
    marl = room.player(room.gm("salvage"), "Ana", "Marl").open("dive")
    expect(marl.dock.locator(".hands .hint")).to_have_text(["base", "skill", "gear"])
    in_sight(marl.button("Roll", marl.dock))
    marl.real("6 1 3", "2 2", "1").sees("Finds goes from 0 to 1")
    marl.answer("push")
    expect(marl.prompt.locator(".hand .label")).to_have_text(["base", "skill"])
    marl.check_page().type_dice("1", "6 6").sees("2 successes, 1 base bane, 0 gear banes")


def test_real_dice_are_asked_for_as_they_explode(room):
    june = room.player(room.gm("standoff"), "Ana", "June").open("shoot").pick("Target", "Cobb")
    expect(june.dock).to_contain_text("bounded")
    june.real("3", "6")
    for face in "61":
        expect(june.prompt.get_by_label("wild, die 1, d6")).to_have_value("")
        june.type_dice(face)
    june.check_page().type_dice("1 1", "2").sees("Cobb: Wounds goes from 0 to 1")


def test_a_table_whose_plug_in_is_missing_says_so_and_opens_once_it_is_back(room, monkeypatch):
    gm = room.gm("salvage")
    with monkeypatch.context() as without:
        without.delenv("AFFRAY_PLUGINS")
        room.server.restart()
    expect(gm.page.locator(".offline")).to_contain_text("'salvage', which is not loaded")
    gm.page.reload()
    expect(gm.page.locator(".notice")).to_contain_text("'salvage', which is not loaded")
    room.server.restart()
    gm.seated()


def test_the_page_of_odds_calculates_with_what_its_controls_show(room):
    visitor = room.person(f"{room.server.url}/odds")
    page, title = visitor.page, visitor.page.locator("figcaption").first
    visitor.button("Donjons & Dragoons").click()
    level = page.get_by_role("textbox", name="Challenge Level")
    level.fill("3")
    expect(title).to_contain_text("Level 3")
    level.fill("")
    expect(level).to_have_attribute("placeholder", "2")
    expect(title).to_contain_text("Level 2")
    visitor.button("Challenge Level: one more").click()
    expect(level).to_have_value("3")
    visitor.button("Standoff").click()
    expect(title).to_contain_text("wild d6")
    expect(page.get_by_role("switch", name="With the wild die")).to_be_checked()
