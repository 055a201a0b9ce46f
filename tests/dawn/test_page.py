import re

from playwright.sync_api import expect

from affray.games.dawn.game import GAME
from tests.web.server import Caller


def dice_left(person, dice):
    expect(person.board.get_by_role("img", name=f"Dice left: {dice}", exact=True)).to_be_visible()


def test_a_whole_evening_on_the_page(room):
    gm = room.gm("dawn")
    wren, osric = room.player(gm, "Ana", "Wren"), room.player(gm, "Ben", "Osric")

    # The first fight. The odds follow each tap, and the GM sees a helper's die join the pool.
    expect(wren.dock).to_contain_text("d10 2d8 against 6d8")
    expect(wren.pick("SFX", "Footnote 12").dock).to_contain_text("d12 2d8 against 6d8")
    osric.button(re.compile("Bonesetting"), osric.draft_of("Wren")).click()
    expect(wren.dock).to_contain_text("d12 3d8 against 6d8")
    expect(gm.draft_of("Wren")).to_contain_text("Bonesetting")
    room.restart()
    expect(gm.draft_of("Wren")).to_contain_text("Bonesetting")
    expect(wren.dock).to_contain_text("d12 3d8 against 6d8")
    wren.check_page().settled().act(wren.button("Real dice", wren.dock))
    gm.for_them().type_dice("12 7 1 3", "2 3 4 5 1 2").write("Deafened")
    dice_left(gm, "d8 d8 d8")
    expect(wren.page.locator(".glance")).to_contain_text("Deafened")
    gm.open("attack").real("2 2 2 2", "8 8 8 8 8").undo()
    gm.open("attack").real("10 8 8 6", "2 2 2 2 2").open("end").pick("For the party it is a", "win").submit()
    expect(gm.board).to_contain_text("Won")

    # Recovery, and a quick roll.
    wren.tab("Table")
    wren.check_page().button("Spend an opportunity on Deafened of Wren").click()
    wren.submit()
    expect(
        gm.board.get_by_role("list", name="Complications of Wren").get_by_role("img")
    ).to_have_accessible_name("d4")
    gm.open("quick").pick("Difficulty", "easy").real("5 4 2", "3 3").sees("9 against 6")

    # An improvised mob, a late player and a second fight.
    gm.open("scene").submit().open("foe").fill("Name", "Eels").pick("Kind", "mob").pick(
        "Size", "crowd"
    ).submit()
    gm.open("fight").submit()
    tam = room.player(gm, "Cy")
    tam.open("join").fill("Name", "Tam").submit()
    tam.open("attack").pick("Against whom", "Eels").act(tam.button("Real dice", tam.dock))
    gm.for_them().type_dice("6", "2 2 2 2 2")
    dice_left(gm.check_page(), "d6 d6 d6 d6")
    expect(room.screen(gm).check_page().board).to_contain_text("Tam")


def test_beats_run_down_in_a_timed_test(room):
    gm = room.gm("dawn-timed")
    expect(gm.board.locator(".stage[aria-current] .numeral")).to_have_text("1")
    beats = gm.board.locator(".beats i").count()
    gm.real("5 4 2", "3 3")
    expect(gm.board.locator(".stage[aria-current] .numeral")).to_have_text("2")
    expect(gm.check_page().board.locator(".beats i")).to_have_count(beats - 1)


def test_every_move_has_a_form_that_opens(room):
    gm = room.gm("dawn")
    api = Caller(room.server, gm.page.url.partition("#")[2])
    api.move("foe", name="The Parish", kind="faction")
    api.move("send")
    api.move("complicate", who="Osric", complication="Soaked")
    for number in ("opportunities", "Wren xp"):
        api.move("overrule", what=number, to="5")
    unopened = {kind.verb: kind.title for kind in GAME.moves}
    for verb, values in (
        ("note", {"text": "In a fight"}),
        ("limit", {"who": "Wren"}),
        ("end", {"result": "win"}),
        ("timed", {"tests": "easy, hard"}),
    ):
        api.move(verb, **values)
        expect(gm.page.locator(".table")).to_have_attribute("data-revision", str(api.view["revision"]))
        for each in unopened.keys() & api.view["moves"]:
            expect(gm.open(each).form.locator("h3")).to_contain_text(unopened.pop(each))
    assert not unopened
