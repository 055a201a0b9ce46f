"""Whole conflicts by tapping."""

import pytest

from tests.discord.group import Group
from tests.support import ROOT

ENDINGS = {"win": "The party won.", "lose": "The party lost.", "draw": "It ended in a draw."}
# With these dice: exchanges, taps, the GM's taps, and posts, of which some replace their exchange's first.
COUNTS = {
    "dawn": (13, 18, 5, 15),
    "dragons": (19, 19, 10, 19),
    "donjons": (4, 5, 0, 5),
    "medievalien": (13, 20, 0, 19),
}


def told_once(club):
    """Each roll has one message with its verdict, and only the newest message has the board."""
    messages, said = club.messages(), club.said
    told = [event["text"] for entry in club.campaign.entries() for event in entry.told if "outcome" in event]
    assert told and all(said.count(f"\n{text}") == told.count(text) for text in told)
    assert [each.message.id for each in messages if each.foot] == [messages[-1].message.id]
    assert ENDINGS[club.campaign.outcome] in messages[-1]


@pytest.mark.parametrize("game", COUNTS)
def test_the_taps_and_posts_of_a_whole_fight(club, game):
    group = Group(club, game).fight()
    assert (len(group.rolls()), group.taps.total(), group.taps[group.gm], group.posts()) == COUNTS[game]
    assert len(club.messages()) == 1 + len(group.rolls()) and "<@" not in club.said
    assert [len(club.private(each)) for each in (group.gm, *group.players)] == [1] * 5  # their welcome
    told_once(club)


@pytest.mark.parametrize("example", ["skirmish", "score"])
def test_a_plug_ins_conflict_across_a_restart_and_beside_the_page(club, monkeypatch, example):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(ROOT / "examples" / "games"))
    group = Group(club, example, players=2)
    group.go_on()
    club.page.invite("Pat").move("note", text="A word from the page.")
    club.restart()
    group.fight()
    assert club.said.count("> Pat: A word from the page.") == 1
    told_once(club)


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
        osric.open("attack").submit()
        assert "Osric attacks" in club.said
    finally:
        osric.context.close()
