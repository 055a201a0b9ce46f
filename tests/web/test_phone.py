"""Play on a phone of 360 by 640: what is in sight, what is kept, and whose each part is."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browser import PHONE, in_sight
from tests.web.server import Server, upload

COVERED = """() => {
  const [pane, dock] = [".scroll", ".dock"].map((each) => document.querySelector(each).getBoundingClientRect());
  return pane.bottom > dock.top + 1;
}"""
BROKEN_WORDS = """() => {
  const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const broken = [];
  while (walker.nextNode()) {
    if (walker.currentNode.parentElement.closest(".unseen, h3, details:not([open]) > :not(summary)")) continue;
    for (const word of walker.currentNode.data.matchAll(/\\p{L}+/gu)) {
      const range = new Range();
      range.setStart(walker.currentNode, word.index);
      range.setEnd(walker.currentNode, word.index + word[0].length);
      const boxes = [...range.getClientRects()];
      if (boxes.some((box) => box.top > boxes[0].bottom - 4)) broken.push(word[0]);
    }
  }
  return broken;
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.mark.parametrize(
    ("example", "character", "trait", "foe"),
    [
        ("dawn", "Wren", "Tide tables", "The Drowned Sexton"),
        ("dragons", "Ysolde", "Exertion, in dice: one less", "Maugrim"),
        ("donjons", "Sergeant Maud", "Carter", "Haul the limber"),
        ("medievalien", "Dame Isaut", "Wits", "The Bell-Eater"),
    ],
)
def test_the_usual_action_is_a_tap_on_the_sheet_and_a_tap_on_roll(
    room, server, example, character, trait, foe
):
    ana = room.seat(server.table(example=example).invite("Ana", character)).settled()
    before, tile = (
        ana.dock.locator(".hands, .legend").all_inner_texts(),
        ana.button(re.compile(f"^{trait}"), ana.form),
    )
    in_sight(tile, ana.button("Roll"), ana.page.locator(".glance").get_by_text(foe))
    assert not ana.page.evaluate(COVERED)
    expect(ana.dock.locator(".pool text, .pool circle")).to_have_count(0)
    tile.click()
    assert ana.settled().dock.locator(".hands, .legend").all_inner_texts() != before

    ana.page.set_viewport_size({"width": 320, "height": 568})
    for tab in ("Table", "Play"):
        ana.tab(tab)
        assert ana.page.evaluate(BROKEN_WORDS) == []
    ana.page.set_viewport_size(PHONE["viewport"])
    in_sight(ana.submit().latest.locator(".throws .die").first)


def test_a_result_is_read_at_a_glance_and_stays_until_it_is_seen(room, server):
    gm = server.table(example="dragons")
    ana, screen = (
        room.seat(gm.invite("Ana", "Ysolde")),
        room.seat(gm.link("screen"), {"viewport": {"width": 1280, "height": 720}}),
    )
    ana.real("1 2 3")
    in_sight(
        *(each.latest.locator(part) for each in (ana, screen) for part in (".throws", ".verdict", ".changes"))
    )
    expect(ana.latest.get_by_text("Technique 82")).to_be_hidden()
    gm.move("assault", faces=["6 6 6"])
    ana.sees("Maugrim: Assault").page.reload()
    expect(ana.seated().page.locator(".latest.own summary").first).to_contain_text("Assault fails")
    expect(ana.latest.locator(".verdict.bad")).to_contain_text("succeeds")
    expect(ana.latest.locator(".event.bad.touching")).to_contain_text("Ysolde loses")
    ana.check_page().go_on()
    expect(ana.play).to_contain_text("Waiting for the GM, who plays Maugrim.")
    assert gm.view["revision"] == 5


def test_a_defence_and_a_friends_help_take_one_tap_each(room, server):
    gm = server.table(example="dawn")
    wren, osric = room.seat(gm.invite("Ana", "Wren")), room.seat(gm.invite("Ben", "Osric"))
    for name in ("Eel", "Pike", "Newt"):
        gm.move("foe", name=name)
    gm.move("strike", who="The Drowned Sexton", target="Wren")
    card = osric.page.locator('.draft[data-who="Wren"]', has_text="Waiting for Wren (Ana)")
    in_sight(die := osric.button(re.compile("Bonesetting"), card))
    die.click()
    expect(wren.dock).to_contain_text("d10 3d8")
    expect(wren.dock).to_contain_text("Osric's Bonesetting")
    expect(wren.prompt).not_to_contain_text("Bonesetting")
    expect(wren.page.locator(".glance .name")).to_have_count(6)
    in_sight(wren.button("Roll"), wren.prompt.get_by_text("Abilities"))
    wren.check_page().act(wren.button("Roll"))
    expect(wren.latest.locator(".throws .die")).to_have_count(9)


def test_the_gms_tags_are_the_gms_and_an_action_can_wait_for_approval(room, server):
    table = server.table(example="medievalien")
    gm, isaut = room.seat(table), room.seat(table.invite("Ana", "Dame Isaut"))
    card = gm.draft_of("Dame Isaut")
    gm.button(re.compile("^#Fog"), card.get_by_role("group", name=re.compile("against"))).click()
    expect(isaut.dock).to_contain_text("#Fog")
    expect(isaut.dock.locator(".pool")).to_have_text("1d6")
    expect(isaut.more().button(re.compile("^#Fog"))).to_have_count(0)

    card.get_by_text("Change it, or add help").click()
    card.get_by_label("I approve each action").click()
    isaut.button("Ask the GM").click()
    card.get_by_label("Why it is sent back").fill("Not with Vigor")
    gm.check_page().button("Send back").click()
    expect(isaut.dock).to_contain_text("The GM sent this back: Not with Vigor")
    isaut.pick("Attribute", "Wits").button("Ask the GM").click()
    gm.button("Approve").click()
    isaut.button("Roll").click()
    gm.sees("Wits 2").sees("#Fog")


def test_private_is_chosen_first_stays_on_and_shows(room, server):
    table = server.table(example="dawn")
    gm, ben = room.seat(table), room.seat(table.invite("Ben", "Osric")).until(".own-sheet *")
    ben.until(".table:not([data-settling])")
    heard, before = [], ben.page.locator("main").inner_html()
    ben.page.on("request", heard.append)

    gm.open("test").pick("Difficulty", "hard").button("Private").click()
    gm.tab("Table")
    gm.button("Wren: test with Lore d8").click()
    gm.settled().page.reload()
    expect(gm.seated().button("Private")).to_have_attribute("aria-pressed", "true")
    expect(gm.button("Lore", gm.form)).to_have_attribute("aria-pressed", "true")
    expect(gm.dock.locator(".primary")).to_have_text("Roll in private")
    assert (heard, ben.page.locator("main").inner_html()) == ([], before)

    gm.check_page().open("foe").fill("Name", "Moth").submit().sees("Moth")
    table.move("note", text="That is all")
    assert "Moth" not in ben.sees("That is all").page.content()


def test_what_was_entered_is_kept_or_said_to_be_lost(room, server):
    table = server.table(example="dawn")
    gm = room.seat(table).open("attack").pick("Traits", "Agility").pick("Who", "Osric")
    expect(gm.button("Agility", gm.form)).to_have_attribute("aria-pressed", "true")
    expect(gm.dock).to_contain_text("Could not keep Traits: Stormcalling, Expelled with honours.")

    gm.open("join").fill("Name", "Tam").page.keyboard.press("Enter")
    gm.fill(re.compile("^Distinctions[^0-9]*$"), "Quick to anger, slow to forgive").page.reload()
    assert table.view["revision"] == 1
    gm.seated().submit()
    tam = next(sheet for sheet in table.view["board"]["characters"] if sheet["name"] == "Tam")
    assert [each["name"] for each in tam["distinctions"]] == ["Quick to anger, slow to forgive"]


def test_an_edit_sends_only_what_was_changed_and_no_blank_drops_a_rating(room, server):
    table = server.table(example="donjons")
    ana = room.seat(table.invite("Ana", "Sergeant Maud")).open("edit").fill("Saavy", "")
    expect(ana.dock.locator(".problem")).to_contain_text("Saavy")
    ana.fill("Saavy", 6)
    table.move("overrule", what="Sergeant Maud attributes Thews", to="9")
    with ana.sees("9").page.expect_request("**/commands") as sent:
        ana.submit()
    assert sent.value.post_data_json["values"].keys() == {"attributes", "was"}
    ratings = {each["name"]: each["rating"] for each in table.view["board"]["characters"][0]["attributes"]}
    assert (ratings["Saavy"], ratings["Thews"]) == (6, 9)


def test_an_empty_pool_says_beside_its_dice_that_the_lowest_counts(room, server):
    table = server.table(example="medievalien")
    table.move("overrule", what="clues", to="0")
    expect(room.seat(table.invite("Ana", "Dame Isaut")).dock.locator(".hands")).to_contain_text(
        "taking the lowest"
    )


def test_redo_is_offered_only_while_there_is_something_to_redo(room, server):
    table = server.table(example="donjons")
    table.move("next", faces=["5 5 5 5 5 5"])
    gm = room.seat(table).undo()
    expect(gm.act(gm.button("Redo")).button("Redo")).to_have_count(0)


def test_overrule_names_its_numbers_in_words(room, server):
    table = server.table(example="donjons")
    table.move("next", faces=["5 5 5 5 5 5"])
    gm = room.seat(table).open("overrule")
    gm.form.get_by_label("Which number").select_option(label="whether task 1 passed (yes)")
    gm.fill(re.compile("^New value"), "no").submit().sees("rules that task 1 did not pass")


def test_a_dragon_is_entered_into_a_second_conflict_and_both_have_titles(room, server):
    table = server.table(example="dragons-melee")
    gm = room.seat(table).open("start").pick("Type", "Mental")
    for name in ("Brannoch", "Vashti"):
        gm.pick(re.compile("^Who"), name)
    gm.submit()
    assert [conflict["type"] for conflict in table.view["board"]["conflicts"]] == ["physical", "mental"]
    expect(gm.page.locator(".glance .eyebrow")).to_have_text(["Physical conflict", "Mental conflict"])


def test_words_that_the_gm_is_writing_outlive_a_reload_and_their_question(room, server):
    table = server.table(example="donjons")
    table.move("next", faces=["1 5 5 5 5 5"])
    gm = room.seat(table)
    gm.prompt.get_by_role("textbox").fill("The mule bolts")
    gm.page.reload()
    expect(gm.prompt.get_by_role("textbox")).to_have_value("The mule bolts")
    table.send("undo")
    expect(gm.page.locator(".alert")).to_contain_text("You had written: The mule bolts")


def test_the_board_shows_all_of_a_large_judges_table(room, server):
    rows = ["Successes," + ",".join(map(str, range(8))), *(f"{n}," + ",".join("S" * 8) for n in range(9))]
    table = server.table(example="donjons")
    table.post("/table/files", {"files": [upload("mine.csv", "\n".join(rows).encode())]})
    gm = room.seat(table)
    gm.tab("Table")
    expect(gm.board.locator(".judge td")).to_have_count(72)
    expect(gm.board.locator(".judge")).to_contain_text("8 Levels by 9 rows")
    assert gm.page.locator(".leaves").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_being_slain_takes_the_screen_from_a_note_which_is_kept(room, server):
    gm = server.table(example="dragons")
    ana = room.seat(gm.invite("Ana", "Ysolde")).real("6 6 6").open("note").fill("What happened", "I wonder")
    for what, to in (("Ysolde", "1"), ("Maugrim", "90")):
        gm.move("overrule", what=f"{what} energy physical", to=to)
    expect(ana.page.locator(".changed.bad.touching")).to_contain_text("You: physical Energy")
    gm.move("finisher", faces=["6 6 6"])
    in_sight(ana.latest.locator(".event.bad.touching", has_text="Ysolde is defeated"), ana.button("Continue"))
    ana.check_page().button("Continue").dblclick(delay=80)
    expect(ana.form.get_by_label("What happened")).to_have_value("I wonder")
    assert all(event["kind"] != "note" for event in gm.view["log"][-1]["events"])


def test_off_my_turn_the_main_button_is_help_and_a_request_clears_when_it_is_answered(room, server):
    gm = server.table(example="medievalien")
    isaut, odo = room.seat(gm.invite("Ana", "Dame Isaut")), room.seat(gm.invite("Ben", "Brother Odo"))
    expect(odo.dock.locator(".primary")).to_contain_text("Help Dame Isaut")
    expect(odo.page.locator('.moves [data-verb="attack"]')).to_have_count(0)
    isaut.button("Ask for help").click()
    expect(odo.dock).to_contain_text("Dame Isaut asks for your help")
    odo.check_page().dock.locator(".primary").click()
    expect(isaut.dock).to_contain_text("Ben adds Brother Odo")
    expect(odo.dock).to_have_count(0)

    isaut.pick("Attribute", "Wits").act(isaut.button("Real dice", isaut.dock))
    expect(odo.play).to_contain_text("to roll")
    expect(odo.button(re.compile("^Help"))).to_have_count(0)
    isaut.answer("Take back")
    expect(isaut.dock).to_contain_text("Ben adds Brother Odo")
    expect(isaut.button(re.compile("^Wits"), isaut.form)).to_have_attribute("aria-pressed", "true")
