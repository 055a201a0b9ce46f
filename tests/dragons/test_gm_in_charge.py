"""The GM's rulings hold, and the record says what really happened."""

import pytest

from affray.engine.forms import form
from affray.errors import Illegal
from tests.dragons.tables import DUEL, act, actor, energies, fight, sheet, terms


def offered(campaign):
    return [kind.verb for kind in campaign.position.offered()]


def test_a_second_ruling_keeps_the_first_until_it_is_forgotten(start):
    campaign = start(DUEL)
    campaign.do("judge quality=-40 difficulty=60")
    position = campaign.position
    shown = {field.key: field.value for field in form(position.moves["judge"], position.state, {})}
    assert (shown["quality"], shown["difficulty"]) == (-40, 60)
    campaign.do("judge need=2")
    assert "Technique 60 against 60: needs 2 dice" in terms(campaign, "assault")
    campaign.do("judge afresh")
    assert "Technique 100 against 70: needs 1 die" in terms(campaign, "assault")


@pytest.mark.parametrize("line", ["assault", "alter"])
def test_an_action_cannot_be_refused_once_it_is_rolled(start, line):
    campaign = start(DUEL)
    campaign.do(line)
    assert "refuse" in offered(campaign)
    campaign.roll("6 6 6")
    assert "refuse" not in offered(campaign)
    with pytest.raises(Illegal, match="Nothing is waiting to be rolled"):
        campaign.do("refuse")


def test_refusing_in_one_conflict_needs_an_action_in_that_one(start):
    campaign = start(DUEL)
    campaign.do("start social")
    campaign.do("assault conflict=physical")
    with pytest.raises(Illegal, match="Nothing is waiting"):
        campaign.do("refuse conflict=social")


def test_a_dragon_in_one_conflict_enters_a_second_with_the_pool_that_they_have(start):
    campaign = start(fight(sheet("party", "Red", 50), sheet("party", "Gold", 30), sheet("foes", "Blue", 40)))
    act(campaign, "assault", "1 1 1")
    campaign.do("start physical who=Gold,Blue")
    assert "47 Energy, shared with another conflict" in campaign.do("enter Red")[0].text
    assert actor(campaign, "physical 2") == "Red"
    conflicts = campaign.position.game.board(campaign.position.state, True)["conflicts"]
    assert [each["title"] for each in conflicts] == ["Physical conflict", "Physical conflict 2"]


def test_the_gm_corrects_energy_and_takes_back_a_defeat(start):
    campaign = start(fight(sheet("party", "Red", 50), sheet("foes", "Blue", 9), sheet("foes", "Grey", 20)))
    act(campaign, "finisher Blue", "6 6 6")
    told = [event.text for event in campaign.do("correct Blue 12 back")]
    assert told[:2] == [
        "The GM rules that Blue was not defeated after all.",
        "The GM corrects the Energy of Blue: 9 to 12.",
    ]
    table = campaign.position.state
    assert energies(campaign) == [32, 12, 20]
    assert (table.characters["Blue"].conditions, table.conflicts["physical"].participants["Blue"].fate) == (
        (),
        None,
    )
    with pytest.raises(Illegal, match="has 12 Energy already"):
        campaign.do("correct Blue")


def test_a_declared_buff_follows_a_new_name(start):
    campaign = start(DUEL)
    campaign.do('buff skill="Combat Training"')
    campaign.do("rename Red to=Ruby")
    campaign.do('rename Ruby "Combat Training" Brawling')
    told = " ".join(event.text for event in campaign.roll("6 6 6"))
    assert "Ruby: Soma 55, Brawling +45" in told
    assert "gives Ruby +18 Technique" in told
