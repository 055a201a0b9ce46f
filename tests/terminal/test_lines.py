"""What a GM types in a hurry means what it says."""

import pytest

from affray.errors import Illegal, Malformed
from tests.dawn.tables import PEACE, hands, sheet
from tests.support import run, said


@pytest.mark.parametrize(
    ("line", "dice"),
    [
        ("test Bo hard d6", [(6, 6, 6), (10, 10, 6)]),
        ("test Bo hard d6 d4", [(6, 6, 6), (10, 10, 6, 4)]),
        ("test Bo 2d8 hard", [(8, 8), (10, 10)]),
        ("quick 2d8 hard d6", [(8, 8), (10, 10, 6)]),
        ("quick hard 2d8", [(8, 8), (10, 10)]),
    ],
)
def test_dice_straight_after_a_difficulty_are_the_gms(start, line, dice):
    campaign = start(PEACE)
    campaign.do(line)
    assert hands(campaign) == dice


def test_a_bare_number_among_dice_is_a_die(start):
    campaign = start(PEACE)
    campaign.do("foe Duke 8 8 10")
    assert (sheet(campaign, "Duke").pool_dice, sheet(campaign, "Duke").cp) == ((8, 8, 10), 3)
    with pytest.raises(Malformed, match="5"):
        campaign.do("foe Ogre boss 5 d10")


def test_the_rules_own_terms_are_understood(start):
    campaign = start(PEACE)
    campaign.do("foe Rats mob small army d4")
    campaign.do("complicate Bo Soaked d8")
    assert (sheet(campaign, "Rats").group_dice, sheet(campaign, "Bo").complications) == (
        (4,) * 6,
        {"Soaked": 8},
    )
    with pytest.raises(Illegal, match="a d8 already"):
        campaign.do("complicate Bo Soaked d6")
    campaign.do('timed easy "hard d6" 3')
    assert [test["dice"] for test in campaign.board["timed"]["tests"]] == [[6, 6], [10, 10, 6]]


@pytest.mark.parametrize(("typed", "told"), [("mild", "1 die"), ("2d6", "2 dice"), ("Full", "3 dice")])
def test_an_exertion_can_be_named(start, typed, told):
    assert told in said(start("dragons").do(f"assault {typed}"))


def test_a_script_that_starts_anew_works_the_first_time_too(campaigns):
    for _ in range(2):
        run("play", "donjons", typed="new\nnext\n")
    assert len(campaigns.list()) == 2
