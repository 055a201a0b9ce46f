"""Birthrights, equipment, buffs, and Alter Situation."""

import pytest

from affray.errors import AffrayError, Missing
from tests.dragons.tables import DUEL, act, energies, fight, set_energy, sheet, terms
from tests.support import said


def test_plate_armour_takes_ten_from_physical_finishers_against_its_wearer(start):
    campaign = start(DUEL)
    campaign.do('equip Blue "Steel plate" effect -10 incoming finisher physical')
    assert "Effect 0 to 8 " in terms(campaign, "finisher")
    assert "Effect 6 to 18 " in terms(campaign, "assault")
    campaign.do("end")
    campaign.do("start mental")
    campaign.do("aside 30")
    assert "Effect 6 to 18 " in terms(campaign, "finisher")


def test_rain_takes_five_from_the_technique_of_fire_attacks(start):
    campaign = start(DUEL)
    campaign.do("situation Rain technique -5 theme=fire")
    assert "Technique 95 " in terms(campaign, "assault themes=Fire")
    assert "Technique 100 " in terms(campaign, "assault")
    campaign.do("lift Rain")
    assert "Technique 100 " in terms(campaign, "assault themes=fire")


def test_modifiers_add_up_and_effect_and_cost_stop_at_zero(start):
    light = {"stat": "cost", "amount": -4}
    campaign = start(
        fight(
            sheet("party", "Red", 30, light, light),
            sheet("foes", "Blue", 20, {**light, "stat": "effect", "on": "incoming", "amount": -9}),
        )
    )
    act(campaign, "assault 1", "6")
    assert energies(campaign) == [30, 20]
    act(campaign, "assault 2", "6 6")
    assert energies(campaign) == [26, 17]


@pytest.mark.parametrize(
    ("on", "attacking", "attacked"),
    [
        ("outgoing", "33 against 20", "20 against 30"),
        ("incoming", "30 against 20", "23 against 30"),
        ("always", "33 against 20", "20 against 33"),
    ],
)
def test_a_modifier_is_on_the_holders_actions_on_those_against_them_or_always(start, on, attacking, attacked):
    modifier = {"stat": "technique", "amount": 3, "on": on}
    campaign = start(fight(sheet("party", "Red", 30, modifier), sheet("foes", "Blue", 20)))
    assert attacking in terms(campaign, "assault")
    set_energy(campaign, Red=1)
    assert attacked in terms(campaign, "assault")


def test_a_birthright_changes_starting_energy_and_not_technique(start):
    born = {"stat": "energy", "amount": 8, "conflict": "physical"}
    campaign = start(fight(sheet("party", "Red", 30, born), sheet("foes", "Blue", 35)))
    assert (energies(campaign), energies(campaign, "mental")) == ([38, 35], [50, 50])
    assert "Technique 30 against 35" in terms(campaign, "assault")


def test_persuading_a_demon_always_needs_two_dice(start):
    alien = {"stat": "need", "amount": 1, "on": "incoming"}
    assert "needs 2 dice" in terms(
        start(fight(sheet("party", "Red", 30), sheet("foes", "Demon", 9, alien))), "assault"
    )


def test_a_buff_raises_technique_by_its_size_for_its_theme_until_the_conflict_ends(start):
    campaign = start(DUEL)
    told = said(act(campaign, "buff 1 theme=intimidation", "4"))
    assert "Against Difficulty 50" in told
    assert "Technique 104 " in terms(campaign, "assault themes=intimidation")
    assert "Technique 100 " in terms(campaign, "assault")
    campaign.do("end")
    campaign.do("start")
    assert "Technique 100 " in terms(campaign, "assault themes=intimidation")


def test_a_debuff_is_resisted_and_lowers_technique_in_defence_too(start):
    campaign = start(DUEL)
    assert "Technique 100 against 70" in said(act(campaign, "debuff 1", "5"))
    assert "Technique 100 against 65" in terms(campaign, "assault")


def test_a_buff_against_incoming_actions_weakens_them(start):
    campaign = start(DUEL)
    act(campaign, "buff 1 effect incoming", "6")
    assert "Effect 2 to 12 " in terms(campaign, "assault")


def test_a_short_buff_lasts_so_many_actions_after_its_own(start):
    campaign = start(DUEL)
    act(campaign, "buff 1 effect lasts=2", "4")
    campaign.do("aside 0")
    assert "Effect 10 to 22 " in terms(campaign, "assault")
    assert "Suspire of Fire wears off Red" in said(campaign.do("aside 0"))
    assert "Effect 6 to 18 " in terms(campaign, "assault")


def test_in_power_a_buff_may_move_one_edges_arete(start):
    with pytest.raises(AffrayError, match="stat"):
        start(DUEL).do("buff stat=arete")
    campaign = start(DUEL, edition="power")
    act(campaign, "buff 2 arete edge=Lore", "6 6")
    assert "Technique 62 " in terms(campaign, "assault skill=Lore")
    assert "Technique 100 " in terms(campaign, "assault")


def test_a_buff_needs_a_source_unless_the_gm_waives_it(start):
    campaign = start(fight(sheet("party", "Red", 30), sheet("foes", "Blue", 9)))
    with pytest.raises(Missing, match="source"):
        campaign.do("buff")
    assert "against 7" in terms(campaign, "buff waive difficulty=7")
    campaign.do("judge waive")
    assert "no source needed" in said(campaign.do("alter"))


def alter(campaign, *answers, line="alter 1"):
    act(campaign, line, "5")
    return said([event for answer in answers for event in campaign.choose(answer)])


def test_a_forced_exchange_drains_twice_the_effect_from_both_before_the_cost(start):
    campaign = start(DUEL)
    set_energy(campaign, Red=8, Blue=7)
    alter(campaign, "drain", ["Red", "Blue"], "twice")
    assert energies(campaign) == [3, 3]


def test_alter_situation_adds_and_lifts_a_modifier_on_everyone(start):
    campaign = start(DUEL)
    alter(campaign, "modifier", "technique down", "once", "fire")
    assert "Technique 95 " in terms(campaign, "assault themes=fire")
    set_energy(campaign, Red=55)
    assert "is lifted" in alter(campaign, "lift", None)
    assert "Technique 100 " in terms(campaign, "assault themes=fire")


def test_alter_situation_wipes_buffs_and_leaves_equipment(start):
    campaign = start(DUEL)
    campaign.do("equip Red Spikes technique 1")
    act(campaign, "buff 1", "4")
    alter(campaign, "wipe", "Red")
    set_energy(campaign, Red=55)
    assert "Technique 101 " in terms(campaign, "assault")


def test_a_failed_alteration_asks_nothing(start):
    campaign = start(DUEL)
    act(campaign, "alter 1", "1")
    assert (campaign.waiting, energies(campaign)) == ({}, [54, 50])


def test_the_gm_may_invent_a_type_and_say_what_it_does(start):
    campaign = start(DUEL)
    campaign.do("equip Blue Slippery technique -7 incoming theme=grapple")
    assert "Technique 93 " in terms(campaign, 'invent "Grapple" Blue')
    assert "Blue is defeated" in alter(campaign, "defeat", None, line='invent "Grapple" Blue 1')
    assert campaign.outcome == "win"
