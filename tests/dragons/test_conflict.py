"""The nine steps, and the GM's options."""

import pytest

from affray import dragons
from affray.errors import Illegal
from tests.dragons.tables import DUEL, act, actor, energies, fight, set_energy, sheet, terms
from tests.support import said

THREE_SIDES = fight(
    sheet("party", "Red", 30), sheet("foes", "Blue", 6), sheet("foes", "Grey", 5, side="wild")
)


@pytest.mark.parametrize(
    ("conflict", "first", "pool"),
    [("physical", "Red", 55), ("mental", "Blue", 60), ("soul", "Blue", 50), ("Social", "Blue", 50)],
)
def test_the_type_of_conflict_picks_the_pool(start, conflict, first, pool):
    (shown,) = start(DUEL.replace("physical", conflict)).board["conflicts"]
    assert shown["initiative"] == first
    assert max(each["energy"] for each in shown["participants"]) == pool


def test_the_authors_example_is_100_against_70(start):
    told = said(act(start(DUEL), "assault", "1 2 4"))
    assert "Red: Soma 55, Combat Training +45. Against Blue: Soma 50, Aerobatics +20." in told
    assert "Technique 100 against 70, so the actor has advantage: needs 1 die at 4+." in told


def test_sphere_and_skill_may_change_and_the_cost_still_comes_from_the_conflicts_pool(start):
    campaign = start(DUEL)
    told = said(act(campaign, "assault 2 sphere=Sophis skill=Lore defence=none defence_sphere=Pneuma", "6 1"))
    assert "Technique 45 against 50" in told
    assert (energies(campaign), energies(campaign, "mental")) == ([48, 43], [40, 60])


def test_the_highest_energy_acts_and_that_is_checked_after_every_action(start):
    campaign = start(DUEL)
    act(campaign, "assault 1", "3")
    assert actor(campaign) == "Red"
    act(campaign, "assault 1", "3")
    assert actor(campaign) == "Blue"
    with pytest.raises(Illegal, match="'Red' does not have the initiative"):
        campaign.do(dragons.Assault(who="Red"))


def test_ties_go_to_players_then_to_listed_order_unless_the_gm_breaks_them_for_one_action(start):
    campaign = start(fight(sheet("foes", "Blue", 9), sheet("party", "Red", 9), sheet("party", "Gold", 9)))
    assert actor(campaign) == "Red"
    campaign.do("tie Blue")
    assert actor(campaign) == "Blue"
    campaign.do("aside 0")
    assert actor(campaign) == "Red"


def test_the_description_is_kept_or_said_to_have_been_spoken(start):
    campaign = start(DUEL)
    act(campaign, 'assault "A flurry of wing-strikes"', "1 1 1")
    act(campaign, "assault", "1 1 1")
    assert "A flurry of wing-strikes" in campaign.recap()
    assert campaign.recap().count("Described aloud.") == 1


def test_exertion_past_the_ruling_is_refused(start):
    with pytest.raises(Illegal, match="exertion of 3 dice"):
        start(DUEL, max_exertion=2).do("assault 3")


def test_an_assault_bounces_energy_off_zero_so_minus_ten_becomes_ten(start):
    campaign = start(DUEL)
    set_energy(campaign, Blue=5)
    bounce = next(event for event in act(campaign, "assault", "5 5 5") if event.kind == "energy")
    assert bounce.data == {
        "who": "Blue",
        "pool": "physical",
        "before": 5,
        "loss": 15,
        "after": 10,
        "bounced": True,
    }


def test_a_cost_bounces_too_and_zero_is_not_defeat(start):
    campaign = start(DUEL)
    set_energy(campaign, Red=5, Blue=4)
    act(campaign, "finisher", "1 1 1")
    act(campaign, "assault 1", "4")
    assert (energies(campaign), campaign.outcome) == ([2, 0], None)
    act(campaign, "assault 2", "3 3")
    assert energies(campaign) == [4, 0]


def test_a_finisher_defeats_at_the_targets_energy_and_otherwise_does_nothing(start):
    campaign = start(DUEL)
    set_energy(campaign, Blue=12)
    assert "too weak" in said(act(campaign, "finisher 2", "6 5"))
    assert energies(campaign) == [44, 12]
    assert "Blue is defeated: Captured." in said(act(campaign, "finisher 2", "6 6"))
    assert (campaign.outcome, energies(campaign)) == ("win", [32, 12])


def test_a_finisher_that_fails_spares_even_a_target_on_zero(start):
    campaign = start(DUEL)
    set_energy(campaign, Blue=0)
    act(campaign, "finisher 1", "3")
    assert campaign.outcome is None


@pytest.mark.parametrize("conflict", ["physical", "mental"])
def test_a_side_whose_last_member_escapes_scores_a_draw_and_is_spared(start, conflict):
    campaign = start(DUEL.replace("physical", conflict))
    act(campaign, "escape", "6 1 1")
    assert campaign.outcome == "draw"
    assert not any(each["conditions"] for each in campaign.board["characters"])


def test_the_gm_picks_who_opposes_an_escape(start):
    campaign = start(THREE_SIDES)
    campaign.do("escape")
    campaign.choose("Grey")
    assert "Technique 30 against 5" in campaign.odds().title


def test_the_conflict_goes_on_until_one_side_remains(start):
    campaign = start(THREE_SIDES)
    act(campaign, "finisher Blue 1", "6")
    assert campaign.outcome is None
    act(campaign, "finisher 1", "6")
    assert campaign.outcome == "win"


@pytest.mark.parametrize(("how", "outcome"), [("escaped", "draw"), ("defeated", "lose"), ("excused", "draw")])
def test_the_party_keeps_its_result_while_the_other_sides_fight_on(start, how, outcome):
    campaign = start(THREE_SIDES)
    campaign.do(f"withdraw Red {how}")
    assert campaign.outcome is None
    act(campaign, "finisher 1", "6")
    assert campaign.outcome == outcome


def test_the_table_may_agree_to_stop(start):
    campaign = start(DUEL)
    assert campaign.do("end win")[0].data["result"] == "win"


def test_a_refused_action_is_neither_rolled_nor_paid_for(start):
    campaign = start(DUEL)
    campaign.do("assault")
    assert "a hundred miles away" in said(campaign.do('refuse "The spikes are a hundred miles away"'))
    assert (campaign.waiting, energies(campaign), actor(campaign)) == ({}, [55, 50], "Red")


def test_action_quality_lasts_one_action_and_may_come_after_the_declaration(start):
    campaign = start(DUEL)
    campaign.do("assault 1")
    campaign.do("judge -30")
    assert "Technique 70 against 70" in said(campaign.roll("1"))
    assert "Technique 100 " in terms(campaign, "assault")
    assert "Technique 105 " in terms(campaign, "assault quality=5")


def test_fleeing_a_pack_of_wyverns_needs_two_dice_on_target(start):
    campaign = start(DUEL)
    assert "Escape fails" in said(act(campaign, "escape need=2", "6 1 1"))


def test_the_gm_may_allow_an_automatic_result_in_power(start):
    campaign = start(fight(sheet("party", "Red", 8), sheet("foes", "Blue", 4)), edition="power")
    assert "at 3+" in terms(campaign, "assault")
    act(campaign, "assault automatic", "1 1 1")
    assert energies(campaign) == [5, 1]


def test_forcing_up_the_ante_keeps_both_conditions_in_the_log(start):
    campaign = start(DUEL)
    assert "Captured. Now it means: Slain." in said(campaign.do('ante Blue "Slain"'))
    assert "Blue is defeated: Slain." in said(campaign.do("withdraw Blue defeated"))


def test_a_non_conflict_action_costs_what_the_gm_names(start):
    campaign = start(DUEL)
    campaign.do('aside 7 "Snatches up the egg"')
    assert (energies(campaign), actor(campaign)) == ([48, 50], "Blue")


def test_simultaneous_conflicts_of_one_type_share_the_pool_and_others_do_not(start):
    campaign = start(DUEL)
    act(campaign, "assault", "6 6 6")
    campaign.do("foe Grey 10 enters=none")
    campaign.do("start physical Red Grey name=Ambush")
    campaign.do("start mental Red Grey")
    act(campaign, "assault Red Ambush 1", "6")
    assert (energies(campaign), energies(campaign, "mental")) == ([31, 32, 4], [40, 60, 10])
    assert (actor(campaign), actor(campaign, "Ambush")) == ("Blue", "Red")
    act(campaign, "finisher Red Ambush 1", "6")
    assert campaign.outcome is None
    assert [each["name"] for each in campaign.board["conflicts"]] == ["physical", "mental"]


def test_a_pool_starts_each_conflict_full_and_a_defeat_lasts_until_recovery(start):
    campaign = start(DUEL)
    act(campaign, "assault", "6 6 6")
    campaign.do("withdraw Red defeated")
    campaign.do("start")
    assert energies(campaign) == [55, 50]
    act(campaign, "assault 1", "1")
    assert "free of: Driven off" in said(campaign.do("recover"))
    assert energies(campaign) == [54, 50]


def test_a_late_joiner_enters_with_a_full_pool_and_may_take_the_initiative(start):
    campaign = start(DUEL)
    campaign.do('join Gold "Soma 70" lifepaths="Scout 9" skills=Dodging')
    assert "Technique 79 against 70" in terms(campaign, "assault")


def test_removing_the_actor_drops_their_action_and_the_next_highest_acts(start):
    campaign = start(THREE_SIDES)
    campaign.do("assault")
    campaign.do("remove Red")
    assert (campaign.waiting, actor(campaign)) == ({}, "Blue")


def test_players_may_be_set_against_each_other(start):
    campaign = start(DUEL)
    campaign.do("end")
    campaign.do("join Gold")
    with pytest.raises(Illegal, match="two sides"):
        campaign.do("start social Red Gold")
    campaign.do("start social Red Gold against=Gold")
    assert "Technique 50 against 75" in terms(campaign, "assault")


def test_quick_rolls_use_a_sheet_or_bare_numbers_and_cost_nothing(start):
    campaign = start(DUEL)
    assert "Technique 9 against 12" in terms(campaign, "quick 2 9 12")
    campaign.do("end")
    assert "Technique 45 against 50" in said(act(campaign, "challenge Red Sophia Lore", "6 6 6"))
    assert energies(campaign, "mental") == [40, 60]
