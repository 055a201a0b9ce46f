"""Pools, opposed conflicts, tests, hitches, mobs, bosses and factions."""

import json

import pytest

from affray.campaign.commands import Make, ThrowDice
from affray.campaign.seats import Seat
from affray.errors import Forbidden, Illegal, Malformed, TooLarge, Unknown
from affray.games.dawn.turns import acting
from tests.dawn.tables import PEACE, cited, fight, hands, play, sheet
from tests.support import said


def test_the_pool_is_every_trait_that_applies(start):
    campaign = start(PEACE)
    campaign.do("test Ada hard Intelligence Strength Lore Dagger d4")
    assert hands(campaign) == [(10, 12, 8, 6, 4), (10, 10)]


def test_a_distinction_is_a_d8_when_it_helps_and_a_d4_when_it_hinders_and_never_both(start):
    campaign = start(PEACE)
    with pytest.raises(Malformed, match="both help and hinder"):
        campaign.do("test Ada Vain Hindered by Vain")
    campaign.do("test Ada Bold Hindered by Vain")
    assert hands(campaign)[0] == (8, 4)


def test_a_sheet_with_no_pool_rolls_its_best_trait_of_each_kind(start):
    campaign = start(PEACE)
    campaign.do('edit Ada pool=""')
    campaign.do("test Ada")
    assert hands(campaign)[0] == (12, 8, 8, 6)


def test_an_unknown_trait_is_refused_with_the_nearest(start):
    with pytest.raises(Unknown, match="Agility"):
        start(PEACE).do("test Ada Agilty")


def test_each_helper_adds_one_die(start):
    campaign = start(PEACE)
    with pytest.raises(Illegal, match="one die"):
        campaign.do("test Bo Ada's Lore Ada's Strength")
    campaign.do("test Bo Ada's Strength")
    assert hands(campaign)[0] == (6, 6, 6, 12)


def test_a_pool_past_the_limit_is_refused(start):
    with pytest.raises(TooLarge, match="60"):
        start(PEACE).do("test Ada 58d6")


def test_the_authors_14_against_6_makes_a_new_d8_which_the_gm_names(start):
    campaign = start(fight())
    campaign.do("attack")
    campaign.roll("8 6 3", "4 2 2")
    campaign.choose("Singed")
    assert sheet(campaign, "Wolf").complications == {"Singed": 8}


def test_an_attacker_who_loses_takes_the_steps(start):
    campaign = start(fight())
    play(campaign, "attack", "2 2 2", "5 4 2")
    assert list(sheet(campaign, "Ada").complications.values()) == [8]


def test_the_largest_complication_rises_unless_the_gm_picks_another(start):
    campaign = start(PEACE)
    campaign.do('complicate Bo "Cut"')
    campaign.do('complicate Bo "Fear" 2')
    play(campaign, "test Bo", "2 2 2", "3 3")
    assert sheet(campaign, "Bo").complications == {"Cut": 6, "Fear": 10}
    campaign.do("test Bo")
    campaign.roll("2 2 2", "3 3")
    campaign.choose("Cut")
    assert sheet(campaign, "Bo").complications == {"Cut": 8, "Fear": 10}


def test_a_new_complication_can_keep_the_last_character_in_the_fight(start):
    campaign = start(fight('pool = "3d6"\ncomplications = { Burnt = "d10" }'))
    campaign.do("attack")
    campaign.roll("5 2 2 2", "3 3 2")
    assert campaign.outcome is None
    assert "stays in the scene" in said(campaign.choose("Dazed"))
    assert (sheet(campaign, "Wolf").complications, campaign.outcome) == ({"Burnt": 10, "Dazed": 6}, None)


def test_play_goes_on_while_the_gm_thinks_of_a_name(start):
    campaign = start(fight())
    campaign.do("attack")
    campaign.roll("5 2 2", "3 3 2")
    campaign.do("attack")
    assert hands(campaign)[0] == (6, 6, 6, 6)
    campaign.roll("5 2 2 2", "3 3 2")
    assert [prompt.text[:5] for prompt in campaign.waiting.values()] == ["Name ", "Which"]


def test_the_ruling_complication_choice_can_spare_the_gm_the_question(start):
    campaign = start(fight(), complication_choice="largest")
    campaign.do("attack")
    campaign.roll("5 2 2", "3 3 2")
    assert (campaign.waiting, sheet(campaign, "Wolf").complications) == ({}, {"Setback": 6})


def test_a_d12_complication_puts_its_holder_out(start):
    campaign = start(fight())
    assert "Wolf is out of the scene" in said(play(campaign, "attack", "8 8 2", "1 1 1"))
    assert campaign.outcome == "win"


def test_both_sides_can_go_out_on_one_roll(start):
    campaign = start(fight())
    campaign.do("remove Bo")
    campaign.do('complicate Ada "Cut" 3')
    play(campaign, "attack", "8 8 1", "1 1 1 1")
    assert campaign.outcome == "draw"


@pytest.mark.parametrize(("ruling", "against"), [("all", (6, 6, 6, 6, 10)), ("largest", (6, 6, 6, 10))])
def test_complications_are_dice_for_the_other_side_by_the_ruling_complication_dice(start, ruling, against):
    campaign = start(fight('pool = "3d6"\ncomplications = { Mange = "d4" }'), complication_dice=ruling)
    campaign.do('complicate Ada "Cut"')
    campaign.do('complicate Ada "Fear" 3')
    assert cited(campaign.do("attack")) == [f"complication_dice={ruling}"]
    assert hands(campaign) == [(8, 8, 6, 4), against]


@pytest.mark.parametrize(("ruling", "against"), [(False, (10, 10, 4)), (True, (10, 10, 4, 6))])
def test_the_ruling_complications_in_tests_adds_them_to_the_gms_dice(start, ruling, against):
    campaign = start(PEACE, complications_in_tests=ruling)
    campaign.do("complicate Bo")
    campaign.do("test Bo hard against=d4")
    assert hands(campaign)[1] == against


@pytest.mark.parametrize(
    ("rulings", "cp", "die"), [({}, 5, 8), ({"hitch_cp": "once"}, 4, 8), ({"hitch_steps": "once"}, 5, 6)]
)
def test_hitches_pay_cp_and_complicate_by_the_rulings_hitch_cp_and_hitch_steps(start, rulings, cp, die):
    campaign = start(PEACE, **rulings)
    assert len(cited(play(campaign, "test Bo", "6 1 1", "2 2"))) == 2
    assert (sheet(campaign, "Bo").cp, sheet(campaign, "Bo").complications) == (cp, {"Setback": die})


def test_hitch_steps_and_the_losers_steps_both_apply(start):
    campaign = start(PEACE)
    play(campaign, "test Bo", "2 2 1", "3 3")
    assert sheet(campaign, "Bo").complications == {"Setback": 8}


def test_the_gms_ones_are_banked_and_are_no_hitches(start):
    campaign = start(fight())
    play(campaign, "attack", "2 2 2", "6 1 1")
    assert campaign.board["opportunities"] == 2
    assert (sheet(campaign, "Wolf").cp, sheet(campaign, "Wolf").complications) == (3, {})


def test_between_two_players_both_sides_hitch(start):
    campaign = start(PEACE)
    play(campaign, "oppose Ada Bo", "6 5 1", "6 4 1")
    assert [sheet(campaign, name).cp for name in ("Ada", "Bo")] == [4, 4]
    assert [sheet(campaign, name).complications["Setback"] for name in ("Ada", "Bo")] == [6, 8]
    assert campaign.board["opportunities"] == 0


def test_a_player_who_is_attacked_picks_the_defence_and_wins_the_tie(start):
    campaign = start(fight())
    campaign.do("strike Wolf Ada")
    assert campaign.waiting[max(campaign.waiting)].who == "Ada"
    campaign.choose(["Fire", "SFX Twin", "Bo's d6"])
    assert (hands(campaign), sheet(campaign, "Ada").cp) == ([(6, 6, 6), (8, 8, 6)], 2)
    assert "Ada wins against Wolf" in said(campaign.roll("4 4 2", "4 4 2"))
    assert acting(campaign.position.state) == "Ada"


def test_a_defence_that_does_not_fit_is_left_out_unpaid_and_said_to_be(start):
    campaign = start(fight())
    campaign.do("strike Wolf Ada")
    assert "SFX Twin does not fit" in said(campaign.choose(["Lore", "SFX Twin"]))
    assert (hands(campaign)[1], sheet(campaign, "Ada").cp) == ((8,), 3)


def test_the_turn_goes_round_the_party_skipping_those_who_are_out(start):
    campaign = start(fight('kind = "mob"\ndice = "6d4"'))
    campaign.do("join Cy 3d6")
    campaign.do("complicate Bo 4")
    turns = []
    for _ in range(3):
        turns.append(acting(campaign.position.state))
        play(campaign, "attack", "6 6 6", [2] * len(sheet(campaign, "Wolf").group_dice))
    assert turns == ["Ada", "Cy", "Ada"]


def test_removing_the_acting_character_moves_the_turn_forwards(start):
    campaign = start(fight())
    campaign.do("join Cy 3d6")
    play(campaign, "attack", "5 2 2", "3 3 2")
    campaign.do("remove Bo")
    assert acting(campaign.position.state) == "Cy"


def test_removing_a_character_drops_their_roll_and_the_last_opponent_ends_the_fight(start):
    campaign = start(fight())
    campaign.do("attack")
    campaign.do("remove Wolf")
    assert (campaign.waiting, campaign.outcome) == ({}, "draw")


def test_attacking_an_improvised_opponent_starts_a_fight(start):
    campaign = start(PEACE)
    campaign.do("foe Guard 2d8")
    assert "A fight begins: Ada and Bo against Guard" in said(campaign.do("attack"))


def test_a_quick_roll_changes_no_sheet(start):
    campaign = start(PEACE)
    before = campaign.position
    assert "The test is passed" in said(play(campaign, "quick d10 2d8 hard", "9 8 1", "1 4"))
    assert campaign.position == before


@pytest.mark.parametrize(("size", "dice"), [("handful", 3), ("room", 4), ("crowd", 5), ("army", 6)])
def test_a_mobs_size_is_its_number_of_dice(start, size, dice):
    campaign = start(PEACE)
    campaign.do(f"foe Rats mob {size} d8")
    assert sheet(campaign, "Rats").group_dice == (8,) * dice


def test_a_mob_loses_its_largest_die_to_each_success_whatever_the_margin(start):
    campaign = start(fight('kind = "mob"\ndice = "d4 d10"'))
    play(campaign, "attack", "8 8 2", "2 2")
    assert (sheet(campaign, "Wolf").group_dice, sheet(campaign, "Wolf").complications) == ((4,), {})
    assert "Wolf is beaten" in said(play(campaign, "attack", "2 2 2", "3"))
    assert campaign.outcome == "win"


BOSS = """kind = "boss"
dice = "2d6"
abilities = { Howl = "d10" }
distinctions = ["Old"]
sfx = [{ name = "Echo", effect = "double", trait = "Howl" }]"""


def test_a_boss_loses_dice_but_never_its_traits(start):
    campaign = start(fight(BOSS))
    play(campaign, "attack", "8 8 2", "2 2 2 2")
    campaign.do("attack")
    assert hands(campaign)[1] == (6, 10, 8)


def test_a_boss_spends_cp_on_sfx_in_defence(start):
    campaign = start(fight(BOSS))
    campaign.do("sfx Wolf Echo")
    campaign.do("attack defence=Howl")
    assert hands(campaign)[1] == (6, 6, 10, 10)
    assert (sheet(campaign, "Wolf").cp, sheet(campaign, "Wolf").readied) == (2, ())


def test_a_faction_sends_mobs_from_its_pool_and_survivors_return(start):
    campaign = start(PEACE)
    campaign.do("foe Cult faction 2d10 5d6")
    with pytest.raises(Illegal, match="cannot send"):
        campaign.do("send Cult 3d10")
    campaign.do('send Cult room "Zealots"')
    assert sheet(campaign, "Cult").group_dice == (10, 10, 6)
    play(campaign, "attack", "8 8 2", "2 2 2 2")
    campaign.do("recall Zealots")
    assert sheet(campaign, "Cult").group_dice == (10, 10, 6, 6, 6, 6)


def test_a_factions_sfx_acts_through_its_mob(start):
    campaign = start(PEACE)
    for line in ("foe Cult faction", "learn Cult double", "send Cult", "sfx Cult", "attack"):
        campaign.do(line)
    assert (hands(campaign)[1], sheet(campaign, "Cult").cp) == ((6, 6, 6, 6), 2)


def test_only_the_gm_adds_dice_against_a_roll(start):
    with pytest.raises(Forbidden):
        start(fight()).submit(Make("attack", {"against": "d4"}), Seat("a", "player", "Al", ("Ada",)))


def test_a_player_fights_a_hidden_opponent_and_learns_only_who_won(start):
    campaign, seat = (
        start(fight('abilities = { Fangs = "d12" }\nhidden = true')),
        Seat("a", "player", "Al", ("Ada",)),
    )
    (opened,) = campaign.submit(Make("attack", {"target": "Hidden opponent"}), seat)
    odds = campaign.position.odds(opened.exchange, seat.sight(campaign.position))
    assert odds.title == "Total of 2d8 d6"
    campaign.submit(ThrowDice(opened.exchange, ["5 2 2", "4"]))
    campaign.choose("Limping")
    campaign.submit(Make("attack"), seat)
    told = json.dumps([entry.shown for entry in campaign.entries()])
    assert "Ada wins against Hidden opponent" in told
    assert not [secret for secret in ("Wolf", "Fangs", "d12", "Limping", "margin") if secret in told]
