"""Edits and renames lose nothing, in every game."""

import pytest

import affray
from affray.campaign.commands import Make
from affray.campaign.seats import Seat
from affray.engine.forms import form
from affray.engine.saving import save
from affray.errors import Illegal
from affray.games.built_in import BUILT_IN
from affray.kit.move_fields import given_values
from affray.kit.prompts import Roll
from affray.kit.sheet_files import keys_of, updated
from tests.support import said

ADA = """
game = "dawn"
conflict = "fight"
foes = [{ name = "Gnoll", pool = ["Agility"], attributes = { Agility = "d6" } }]
[[party]]
name = "Ada"
xp = 20
attributes = { Agility = "d8", Strength = "d6" }
abilities = { Fire = "d8", Stealth = "d8" }
distinctions = ["Proud"]
magical = ["Fire"]
limits = { Fire = "Rain" }
pool = ["Agility", "Fire", "Hindered by Proud"]
complications = { Hurt = "d6" }
sfx = [{ name = "Twin", effect = "double", trait = "Fire" }]
"""
KNIGHT = (
    'game = "medievalien"\nparty = [{ name = "Ada", attributes = "Vigor 2, Wits 2", fatigue = "Vigor 2" }]'
)


def sheet(campaign, who="Ada"):
    return campaign.position.state.characters[who]


def opened(campaign, who):
    """An Edit form as it is first shown."""
    fields = form(campaign.position.moves["edit"], campaign.position.state, {"who": who})
    return {field.key: field.value for field in fields if field.applies}


def finish(campaign):
    while campaign.waiting:
        number, prompt = next(iter(campaign.waiting.items()))
        campaign.roll(exchange=number) if isinstance(prompt, Roll) else campaign.choose(exchange=number)


def test_a_form_that_was_open_meanwhile_keeps_what_was_bought(start):
    campaign = start(ADA)
    values = opened(campaign, "Ada")
    campaign.do("advance Ada Stealth")
    xp = sheet(campaign).xp
    (entry,) = campaign.submit(Make("edit", values | {"abilities": {"Fire": 12, "Stealth": 8}}))
    assert (sheet(campaign).abilities, sheet(campaign).xp) == ({"Fire": 12, "Stealth": 10}, xp)
    assert (
        xp < 20
        and said(entry.events) == "The sheet of Ada is edited: Fire goes from d8 to d12 in the abilities."
    )


def test_undoing_a_purchase_from_before_an_edit_takes_it_back(start):
    campaign = start(ADA)
    campaign.do("advance Ada Stealth")
    bought = campaign.entries()[-1].exchange
    campaign.do('edit Ada distinctions="Proud; Tall"')
    campaign.undo(bought)
    assert (sheet(campaign).abilities["Stealth"], sheet(campaign).xp) == (8, 20)
    assert sheet(campaign).distinctions == ("Proud", "Tall")


@pytest.mark.parametrize("line", ["rename Ada Fire Flame", 'edit Ada abilities="Flame d8, Stealth d8"'])
def test_all_that_hangs_on_an_ability_follows_its_new_name(start, line):
    campaign = start(ADA)
    campaign.do(line)
    ada = sheet(campaign)
    assert list(ada.abilities) == ["Flame", "Stealth"] and ada.sfx["Twin"].trait == "Flame"
    assert (ada.magical, ada.limits, ada.pool[1]) == (("Flame",), {"Flame": "Rain"}, "Flame")


def test_distinctions_and_complications_can_be_renamed_and_nobody_elses_trait_is(start):
    campaign = start(ADA)
    for line in ("rename Ada Proud Vain", "rename Ada Hurt Bleeding", "rename Ada Agility Grace"):
        campaign.do(line)
    assert sheet(campaign).pool == ("Grace", "Fire", "Hindered by Vain")
    assert sheet(campaign).complications == {"Bleeding": 6}
    assert sheet(campaign, "Gnoll").pool == ("Agility",)
    with pytest.raises(Illegal, match="already has"):
        campaign.do("rename Ada Fire stealth")


@pytest.mark.parametrize("game", BUILT_IN)
def test_renaming_everything_in_the_middle_of_an_exchange_changes_only_names(start, game):
    plain, renamed = start(game), start(game)
    for campaign in (plain, renamed):
        move = campaign.position.game.candidates(campaign.position.state)[0]
        campaign.submit(Make(move.verb, given_values(move)))
    sheets = plain.position.state.characters
    for who, old in sheets.items():
        for name in dict.fromkeys(old.names()):
            renamed.submit(Make("rename", {"who": who, "what": name, "to": f"{name}~"}))
        renamed.submit(Make("rename", {"who": who, "to": f"{who}~"}))
    assert renamed.waiting.keys() == plain.waiting.keys() != set()
    assert list(renamed.position.state.characters) == [f"{who}~" for who in sheets]
    for campaign in (plain, renamed):
        finish(campaign)
    ours, theirs = (save(campaign.position)["state"] for campaign in (renamed, plain))
    for each in (*ours["characters"].values(), *theirs["characters"].values()):
        del each["former"], each["former_traits"]
    assert repr(ours).replace("~", "") == repr(theirs)


def test_a_seat_follows_its_character_through_a_rename_and_its_undo(start):
    campaign, seat = start(ADA), Seat("p", "player", "Pat", ("Ada",))
    campaign.submit(Make("rename", {"who": "Ada", "to": "Adele"}), seat)
    assert seat.sight(campaign.position).own == {"Adele"}
    with pytest.raises(Illegal, match="still knows them by it"):
        campaign.do("join Ada")
    campaign.undo()
    assert seat.sight(campaign.position).own == {"Ada"}


@pytest.mark.parametrize(
    ("game", "line"), [("dawn", "foe Gnoll mob 3d6"), ("dragons", "foe Gnoll"), ("medievalien", "xeno Gnoll")]
)
def test_a_second_foe_of_a_name_is_numbered(campaigns, game, line):
    campaign = campaigns.start(game)
    campaign.do(line)
    campaign.do(line)
    assert list(campaign.position.state.characters)[-2:] == ["Gnoll", "Gnoll 2"]


def test_an_edit_does_not_raise_a_knight_who_is_ko(start):
    campaign = start(KNIGHT)
    assert "Vigor goes from 2 to 4" in said(campaign.do('edit Ada attributes="Vigor 4, Wits 2"'))
    assert sheet(campaign).ko
    with pytest.raises(Illegal, match="KO"):
        campaign.do('edit Ada attributes="Wits 2"')


@pytest.mark.parametrize("game", BUILT_IN)
def test_a_sheet_updated_with_its_own_keys_is_unchanged(game):
    position = affray.load(game).position
    for name, each in position.state.characters.items():
        keys = keys_of(position.game.scenario, name, each)
        assert updated(position.game.scenario, position.state, name, keys).state == position.state


def test_a_form_that_has_said_what_one_part_was_is_told_what_the_others_are(start):
    campaign = start(ADA)
    values = {"who": "Ada", "distinctions": ["Proud", "Tall"], "was": {"distinctions": ["Proud"]}}
    fields = form(campaign.position.moves["edit"], campaign.position.state, values)
    values["was"]["abilities"] = next(each.value for each in fields if each.key == "was")["abilities"]
    campaign.do("advance Ada Stealth")
    campaign.submit(Make("edit", values | {"abilities": {"Fire": 12, "Stealth": 8}}))
    assert sheet(campaign).abilities == {"Fire": 12, "Stealth": 10}
