"""SFX, limits, recovery, the resets and XP."""

import pytest

from affray.errors import Illegal, Malformed, Unknown
from tests.dawn.tables import PEACE, cited, fight, hands, play, sheet
from tests.support import said


@pytest.mark.parametrize(
    ("sfx", "dice", "cp"),
    [
        ("Twin", (8, 8, 8, 6), 2),
        ("Surge", (10, 8, 6), 2),
        ("Preen", (6, 8, 6), 4),
        ("Twin Surge", (10, 8, 8, 6), 1),
    ],
)
def test_sfx_double_step_up_or_step_down_a_die_for_one_roll(start, sfx, dice, cp):
    campaign = start(PEACE)
    campaign.do(f"test Ada {sfx}")
    assert (hands(campaign)[0], sheet(campaign, "Ada").cp) == (dice, cp)
    assert sheet(campaign, "Ada").attributes["Agility"] == 8


def test_an_sfx_steps_up_the_effect_die_and_so_wins_a_tie(start):
    assert "Ada wins" in said(play(start(fight()), "attack Flourish", "4 4 2", "4 4 2"))
    assert "Wolf wins" in said(play(start(fight()), "attack", "4 4 2", "4 4 2"))


def test_a_trait_stops_at_d12_and_a_d4_stepped_down_is_gone(start):
    campaign = start(PEACE)
    campaign.do('overrule "Ada attributes Agility" 12')
    with pytest.raises(Illegal, match="below d12"):
        campaign.do("test Ada Surge")
    campaign.do('overrule "Ada attributes Agility" 4')
    campaign.do("test Ada Preen")
    assert hands(campaign)[0] == (8, 6)


def test_sfx_need_their_die_in_the_pool_and_the_cp_to_pay(start):
    campaign = start(PEACE)
    with pytest.raises(Illegal, match="needs Fire"):
        campaign.do("test Ada Lore Twin")
    campaign.do("spend Ada 2")
    with pytest.raises(Illegal, match="0 CP left"):
        campaign.do("test Ada Twin Surge")
    assert sheet(campaign, "Ada").cp == 1


def test_an_sfx_creates_a_d8_asset_that_lasts_for_the_scene(start):
    campaign = start(PEACE)
    campaign.do('sfx Ada Conjure Bo "Wall of flame"')
    assert (sheet(campaign, "Bo").scene_assets, sheet(campaign, "Ada").cp) == ({"Wall of flame": 8}, 2)
    campaign.do('asset Bo "Sword" d10 permanent')
    campaign.do("scene")
    assert (sheet(campaign, "Bo").scene_assets, sheet(campaign, "Bo").assets) == ({}, {"Sword": 10})


def test_sfx_take_a_d6_complication_for_a_cp_and_step_it_down_for_one(start):
    campaign = start(PEACE)
    campaign.do('sfx Ada Overreach "Winded"')
    assert (sheet(campaign, "Ada").complications, sheet(campaign, "Ada").cp) == ({"Winded": 6}, 4)
    campaign.do("sfx Ada Mend")
    assert (sheet(campaign, "Ada").complications, sheet(campaign, "Ada").cp) == ({"Winded": 4}, 3)


def test_acting_on_a_flaw_pays_a_cp(start):
    campaign = start(PEACE)
    campaign.do("sfx Ada Gloat")
    assert sheet(campaign, "Ada").cp == 4


def test_a_limit_pays_a_cp_and_shuts_down_the_die_and_its_sfx_until_restored(start):
    campaign = start(PEACE)
    campaign.do("limit Ada Fire")
    assert sheet(campaign, "Ada").cp == 4
    for line in ("test Ada Fire", "sfx Ada Conjure"):
        with pytest.raises(Unknown):
            campaign.do(line)
    campaign.do("restore")
    campaign.do("limit")
    campaign.do("scene")
    campaign.do("test Ada Twin")
    assert hands(campaign)[0] == (8, 8, 8, 6)


def test_the_third_use_of_a_magical_abilitys_sfx_in_a_scene_brings_exhaustion(start):
    campaign = start(PEACE)
    campaign.do("gain Ada 7")
    play(campaign, "test Ada Twin Surge", "8 8 8 6", "2 2")
    campaign.do("sfx Ada Conjure")
    assert (sheet(campaign, "Ada").cp, sheet(campaign, "Ada").complications) == (7, {})
    campaign.do("sfx Ada Conjure")
    assert (sheet(campaign, "Ada").cp, sheet(campaign, "Ada").complications) == (7, {"Magical exhaustion": 6})
    campaign.do("scene")
    campaign.do("sfx Ada Conjure")
    assert (sheet(campaign, "Ada").cp, sheet(campaign, "Ada").complications) == (6, {"Magical exhaustion": 6})


def test_the_authors_opportunities_sharpen_a_d6_sword_and_bandage_a_d6_wound(start):
    campaign = start(PEACE)
    campaign.do('complicate Ada "Leg"')
    play(campaign, "test Bo", "6 6 6", "1 1")
    campaign.do("opportunity Ada Dagger")
    campaign.do("opportunity Ada Leg")
    assert sheet(campaign, "Ada").complications == {"Leg": 4}
    assert "opportunity" not in campaign.moves
    assert "Dagger d8" in said(play(campaign, "test Ada", "8 8 8", "2 2"))
    campaign.do("scene")
    assert "Dagger d6" in said(campaign.do("test Ada"))


def test_healing_another_and_rest_each_step_a_complication_down_until_it_is_gone(start):
    campaign = start(PEACE)
    campaign.do('complicate Bo "Cut"')
    campaign.do("heal Ada Bo")
    assert sheet(campaign, "Bo").complications == {"Cut": 4}
    campaign.do("rest")
    assert sheet(campaign, "Bo").complications == {}


@pytest.mark.parametrize(("faces", "die"), [("8 8 2", 4), ("2 2 2", 6)])
def test_healing_by_a_test_works_only_if_it_is_passed(start, faces, die):
    campaign = start(PEACE)
    campaign.do('complicate Bo "Cut"')
    play(campaign, "heal Ada Bo easy", faces, "4 4")
    assert sheet(campaign, "Bo").complications == {"Cut": die}


def test_someone_who_is_out_cannot_act_or_be_healed_back_into_the_fight(start):
    campaign = start(fight())
    campaign.do("complicate Bo 4")
    assert "heal" not in campaign.moves
    with pytest.raises(Unknown):
        campaign.do("attack who=Bo")


@pytest.mark.parametrize(
    ("ruling", "held"), [("step_down", {"Cut": 10}), ("clear", {}), ("stay", {"Cut": 12})]
)
def test_the_ruling_after_out_says_what_a_new_scene_does_to_a_d12(start, ruling, held):
    campaign = start(PEACE, after_out=ruling)
    campaign.do('complicate Bo "Cut" 4')
    assert cited(campaign.do("scene")) == [f"after_out={ruling}"]
    assert sheet(campaign, "Bo").complications == held


def test_a_game_session_brings_3_cp_and_1_xp_and_clears_complications(start):
    campaign = start(PEACE)
    for line in ("gain Ada 4", "spend Bo 3", "complicate Bo 4", "session"):
        campaign.do(line)
    sheets = campaign.position.state.characters.values()
    assert [(each.cp, each.xp, each.complications) for each in sheets] == [(3, 1, {})] * 2


def test_undoing_a_spent_cp_keeps_a_later_gain(start):
    campaign = start(PEACE)
    campaign.do("spend Ada")
    spent = campaign.revision
    campaign.do("gain Ada 2")
    campaign.undo(spent)
    assert sheet(campaign, "Ada").cp == 5


def test_xp_costs_1_for_an_ability_or_an_sfx_2_for_an_attribute_and_3_for_a_third_ability(start):
    campaign = start(PEACE)
    campaign.do('overrule "Ada xp" 10')
    left = []
    for what in ("Lore", "SFX Surge", "Agility", 'A third ability "Riding"'):
        campaign.do(f"advance Ada {what}")
        left.append(sheet(campaign, "Ada").xp)
    assert left == [9, 8, 6, 3]
    assert sheet(campaign, "Ada").abilities == {"Fire": 8, "Lore": 10, "Riding": 8}
    for what in ("Strength", "A third ability"):
        with pytest.raises(Unknown):
            campaign.do(f'advance Ada what="{what}"')


def test_an_sfx_that_xp_stepped_up_goes_one_step_further(start):
    campaign = start(PEACE)
    for line in ("session", "advance Ada SFX Surge", "test Ada Surge"):
        campaign.do(line)
    assert hands(campaign)[0] == (12, 8, 6)


def test_a_character_is_made_and_given_an_sfx_with_no_file(start):
    campaign = start(PEACE)
    campaign.do('join Cy attributes="Agility d10" abilities="Bow d8" distinctions=Quiet')
    campaign.do('learn Cy double Bow "Two arrows"')
    campaign.do("test Cy Two arrows")
    assert hands(campaign)[0] == (10, 8, 8, 8)
    assert sheet(campaign, "Cy").attributes["Willpower"] == 6


def test_taking_an_ability_off_a_sheet_takes_its_sfx_and_says_so(start):
    campaign = start(PEACE)
    assert "Twin and Conjure" in said(campaign.do('edit Ada abilities="Lore d8"'))
    ada = sheet(campaign, "Ada")
    assert (ada.pool, ada.magical, ada.limits) == (("Agility", "Dagger"), (), {})


def test_two_traits_cannot_share_a_name(start):
    with pytest.raises(Malformed, match="Two traits"):
        start(PEACE).do('edit Ada assets="fire d6"')


def test_an_overrule_cannot_make_a_d7(start):
    with pytest.raises(Illegal):
        start(PEACE).do('overrule "Ada abilities Fire" 7')
