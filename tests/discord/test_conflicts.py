"""Whole conflicts by tapping, with a restart in the middle and a seat on the page."""

from itertools import count

import pytest

from tests.support import ROOT

EXAMPLES = ("dawn", "dragons-melee", "donjons", "medievalien", "skirmish", "score")
ENDINGS = {"win": "The party won.", "lose": "The party lost.", "draw": "It ended in a draw."}


def carry_on(person, form):
    """Pick whatever the form still needs, and tap its green button."""
    while form.buttons[form.green]["disabled"]:
        name = next(name for name in form.menus if f"Still needed: {name}" in form)
        form = person.pick(form, name, form.menus[name]["options"][0]["label"])
    person.tap(form, form.green)


@pytest.mark.parametrize("example", EXAMPLES)
def test_a_whole_conflict(club, monkeypatch, example):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(ROOT / "examples" / "games"))
    (gm,) = club.table(example, mentions=True)
    players = [club.member("Ann"), club.member("Bo")]
    for player in players:
        player.tap(club.board, "Take ")
    people = {each.actor.id: each for each in (gm, *players)}
    browser, acted = club.page.invite("Pat"), set()

    for step in count():
        assert step < 100
        if not browser.view["under_way"] and not club.campaign.waiting:
            break
        if step == 1:
            browser.move("note", text="A word from the page.")
            club.restart()
        revision, board = club.campaign.revision, club.board
        # A player who has not acted yet goes as soon as the rules let them. Otherwise, whoever is waited for.
        for person in (each for each in players if each not in acted):
            if (form := person.slash("play")).green:
                break
        else:
            person = people[club.announcer.table.waited[0]]
            form = person.tap(board, board.green or "Play")
        if club.campaign.revision == revision:
            carry_on(person, form)
        assert club.campaign.revision > revision
        acted.add(person)

    assert step > 2 and acted >= set(players)
    assert ENDINGS[browser.view["outcome"]] in club.board
    told = [
        event["text"] for entry in browser.view["log"] for event in entry["events"] if event.get("outcome")
    ]
    said = club.said
    assert told and all(said.count(text) >= told.count(text) for text in told)
    assert said.count("A word from the page.") == 1
    # Only the board and the latest result have buttons.
    assert len([each for each in club.messages() if each.rows]) == 2


def test_a_browser_and_discord_play_one_fight(browser, club):
    from playwright.sync_api import expect

    from tests.web.browser import PHONE, Person

    gm, ann = club.table("dawn", "Wren")
    assert f"{club.url}/join#" in gm.slash("table links")
    osric = Person(browser, f"{club.url}/table#{club.page.invite('Ben', 'Osric').token}", PHONE).seated()
    try:
        assert "Ben plays Osric" in club.board
        form = ann.tap(club.board, "Play")
        osric.draft_of("Wren").get_by_role("button", name="Bonesetting").click()
        expect(osric.draft_of("Wren")).to_contain_text("d10 3d8")
        form = ann.again(form)
        assert "Osric's Bonesetting (from Ben)" in form
        ann.fill(ann.tap(form, "Real dice"), "10 8 8 8")
        osric.sees("Real dice for Wren, typed in by Ann.")
        while club.campaign.waiting:
            gm.do("choose")
        osric.open("attack").submit()
        assert "Osric attacks" in club.said
    finally:
        osric.context.close()
