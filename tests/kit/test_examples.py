"""The example games, at the table and beside icepool."""

from fractions import Fraction
from functools import cache

import icepool
import pytest
from icepool import Vector, d6

import affray
from affray.errors import Illegal, Malformed
from affray.games import find_single_roll
from affray.kit import Group
from affray.kit.roll_words import group_throws
from tests.kit.test_readings import theirs
from tests.support import ROOT, run, said

EXAMPLES = ROOT / "examples" / "games"
MARKED = d6.map(lambda face: Vector((int(face == 6), int(face == 1))))
SIX = d6.map(lambda face: int(face == 6))


@pytest.fixture(autouse=True)
def plugins(monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(EXAMPLES))


def hands(campaign):
    (roll,) = campaign.waiting.values()
    return [(hand.label, hand.dice) for hand in roll.hands]


def test_three_groups_have_icepools_odds():
    odds = find_single_roll("salvage").odds(6, skill=5, gear=3)
    die = icepool.map(
        lambda b, s, g: (b[0] + s + g[0], b[1], g[1]), 6 @ MARKED, 5 @ SIX, 3 @ MARKED, star=False
    )
    assert (odds.method, dict(odds.outcomes)) == ("exact", theirs(die))


def test_a_pushed_roll_is_solved_as_icepool_has_it():
    marked, skill = d6.reroll([2, 3, 4, 5], depth=1), d6.reroll([1, 2, 3, 4, 5], depth=1)
    sixes = 4 @ marked.map(lambda face: int(face == 6)) + 2 @ skill.map(lambda face: int(face == 6))
    solved = affray.solve(affray.load("salvage").vary({"needed": 3, "tide": 1}))
    assert (solved.method, solved.outcomes["win"]) == (
        "exact",
        pytest.approx(float(sixes.probability(">=", 3))),
    )


def test_groups_are_asked_for_by_name_and_a_push_throws_only_the_rest(start):
    campaign = start("salvage")
    campaign.do("dive")
    assert hands(campaign) == [("base", (6,) * 3), ("skill", (6,) * 2), ("gear", (6,))]
    assert "Base: 3d6 rolled, for 1 six, 1 one." in said(campaign.roll("6 1 3", "2 1", "1"))
    campaign.choose("push")
    assert hands(campaign) == [("base", (6,)), ("skill", (6,) * 2)]
    told = said(campaign.roll("1", "6 1"))
    assert "1 success, 1 base bane, 0 gear banes." in told and "Strength goes from 3 to 1" in told


@cache
def ace(size):
    return icepool.d(size).explode(depth=25)


@pytest.mark.parametrize(("size", "target"), [(4, 4), (8, 6), (12, 30)])
def test_a_wild_die_has_icepools_odds_within_the_bound(size, target):
    odds, best = (
        find_single_roll("standoff").odds(f"d{size}", target=target),
        icepool.highest(ace(size), ace(6)),
    )
    truth = theirs(best.map(lambda total: (total >= target) + (total >= target + 4)))
    assert odds.method == odds.to_json()["method"] == "bounded"
    assert all(abs(chance - truth[shot.value]) <= odds.error < 1e-8 for shot, chance in odds.outcomes.items())


def test_a_duel_with_exploding_dice_is_solved_within_its_bound():
    def kills(trait):
        hit, raised = trait.probability(">=", 6), trait.probability(">=", 10)
        plain, more = ((dice @ ace(6)).probability(">=", 9) for dice in (2, 3))
        return (hit - raised) * plain + raised * more

    ours, others = kills(icepool.highest(ace(6), ace(6))), kills(ace(6))
    sheet = "wounds = 2, toughness = 9"
    duel = f'game = "standoff"\nparty = [{{ name = "A", {sheet} }}]\nfoes = [{{ name = "B", {sheet} }}]'
    solved = affray.solve(affray.loads(duel))
    assert solved.method == "bounded" and 1e-9 < solved.error < 1e-6
    assert abs(solved.outcomes["win"] - ours / (ours + others - ours * others)) <= solved.error


def test_real_dice_are_asked_for_as_they_explode_across_a_restart_and_a_rename(start, campaigns):
    campaign = start("standoff")
    campaign.do("shoot Cobb")
    campaign.roll("3", "6")
    assert hands(campaign) == [("wild", (6,))]
    odds = {bar.label: bar.chance for bar in campaign.odds().bars}
    assert odds == {"Hit": Fraction(1, 6), "Raise": Fraction(5, 6)}
    campaign.do("rename Cobb Tom")
    campaign = campaigns.open(campaign.id)
    campaign.roll("6")
    assert "Wild: d6 thrown again, for 13. Raise." in " ".join(said(campaign.roll("1")).split())
    assert "Tom: Wounds goes from 0 to 1." in said(campaign.roll("1 1", "2"))


def test_dice_cannot_be_edited_in_the_middle_of_an_explosion(start):
    campaign = start("standoff")
    campaign.do("shoot Cobb")
    campaign.roll("8", "1")
    with pytest.raises(Illegal, match="Finish or undo it first"):
        campaign.do("edit June shooting=d4")


def test_a_single_roll_takes_an_exploding_dies_faces_in_a_row():
    roll = find_single_roll("standoff").roll
    assert "Trait: d8 rolled, for 19." in said(roll("d8", faces="8 8 3 / 2").events)
    for faces, told in (("3 6", "d6 of wild shows 6 and is thrown again"), ("3 2 1", "1 face too many")):
        with pytest.raises(Malformed, match=told):
            roll("d8", faces=faces)


def test_the_terminal_names_each_group_and_says_a_name_once():
    shown = run("play", "salvage", typed="dive\n6 1 3 / 2 2 / 1\nquit").stdout
    assert "base: 3d6 / skill: 2d6 / gear: d6" in shown and "\nMarl: Push the roll?" in shown


def test_a_lunge_tells_its_whole_damage_and_a_newcomer_does_not_take_the_turn(start):
    campaign = start("skirmish")
    campaign.do("strike lunge")
    campaign.roll("19")
    assert "Damage 6." in said(campaign.roll("3"))
    for newcomer, acting in (("Jo", "Ogre"), ("Kit", "Jo")):
        campaign.do("strike Ogre" if newcomer == "Jo" else "strike Hale")
        campaign.roll("1")
        campaign.do(f"join {newcomer}")
        assert campaign.position.state.acting() == [acting]
    assert find_single_roll("skirmish").odds(4, armour=15).outcomes[True] == Fraction(1, 2)


def test_a_campaign_of_the_released_skirmish_goes_on_with_the_present_one(campaigns):
    saved = ROOT / "tests" / "release" / "format-2" / "renamed" / "skirmish.json"
    campaign = campaigns.import_(saved.read_text("utf-8"))
    campaign.roll("4")
    assert campaign.position.state.characters["Grendel"].hp == 24 - 5 - 4


def test_the_other_sides_group_is_about_its_owner_so_that_hiding_them_hides_it():
    groups = [Group("mine", "d6"), Group("theirs", "2d6", who="Cobb")]
    told = group_throws(groups, [((),), ((), ())], [((3,),), ((1,), (2,))], "June")
    assert [event.about for event in told] == [("June",), ("June", "Cobb")]
