"""What people read has no key's name in it, and reads as a sentence."""

import re

import pytest

from affray.campaign.commands import Make
from affray.campaign.seats import ONLOOKER
from affray.engine.figures import figures
from affray.games import find_single_roll
from affray.scenarios.reading import examples
from tests.support import said

KEY = re.compile(r"[a-z]_[a-z]|[a-z]=[a-z]|\bsfx\b|[][|]")


@pytest.mark.parametrize("example", examples())
def test_tactics_figures_and_odds_are_put_in_words(start, example):
    campaign = start(example)
    game, state = campaign.position.game, campaign.position.state
    told = [each.caption(state) for each in figures(state).values()]
    if game.tactics:
        told.append(said(campaign.do("tactics full")))
    single = find_single_roll(game.name)
    options = {key: value for key, value in single.example.items() if key != "pool"}
    told += [
        chart.note
        for chart in single.odds(1 if options.get("clues") else single.example["pool"], **options).charts()
    ]
    assert not list(filter(KEY.search, told))
    switches = [each for each in figures(state).values() if isinstance(each.value, bool)]
    assert not [each.name for each in switches if not each.fact(state)]


def test_an_undo_says_what_is_so(start):
    campaign = start("dawn")
    campaign.do('overrule "Wren engaged" no')
    campaign.undo()
    assert "Without it, Wren is in the conflict." in said(campaign.entries()[-1].events)


def test_a_masked_name_takes_no_article(start):
    campaign = start('game = "dawn"\nfoes = [{ name = "Gloam", pool = "2d8", hidden = true }]')
    (entry,) = campaign.submit(Make("note", {"text": "The Gloam stirs, and they flee the Gloam."}))
    assert (
        entry.seen_by(ONLOOKER)["events"][0]["text"] == "Someone unseen stirs, and they flee someone unseen."
    )


def test_a_xenos_last_blow_is_told_as_before_its_fall(start):
    campaign = start(
        """game = "medievalien"
        conflict = "showdown"
        party = [{ name = "Ada", attributes = { Vigor = 5 } }]
        foes = [{ name = "Gloam", lethality = 3, attacks = ["Claw 0", "Bite 0"] }]"""
    )
    campaign.do('overrule "Gloam hits" 3')
    campaign.submit(Make("attack", roll=True, faces=["4 4"]))
    while campaign.waiting:
        campaign.choose()
    story = said(event for entry in campaign.entries() for event in entry.events)
    assert re.search("The knights win.*Before it fell, Gloam struck", story, re.DOTALL)
