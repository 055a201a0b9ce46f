"""What a group meets at the table: sheets as players write them, secrets, and questions that wait."""

import json

import pytest

import affray
from affray.engine.sight import Sight
from affray.errors import Illegal, Malformed
from affray.scenarios.sheets import write_sheets
from tests.dawn.tables import PEACE, fight, hands, play, sheet
from tests.support import said

WRITTEN = """
game = "dawn"

[[party]]
name = "Ada"
player = "Ana"
archetype = "Hedge witch"
notes = "Owes Bo a goat, and knows it."
attributes = { Agility = "d6", Willpower = "d8" }
abilities = { Fire = "d8", Lore = "d10" }
assets = { Staff = "d4" }
helps_with = "Staff"
pool = ["Agility", "Fire", "Lore"]
sfx = [
  { name = "Grit", effect = "step_up", trait = "any attribute", text = "She sets her jaw." },
  { name = "Twin", effect = "double", trait = ["Fire", "Lore"] },
  { name = "Moonlit", effect = "double", trait = "any ability", condition = "under an open sky" },
]
"""


@pytest.mark.parametrize(
    ("line", "dice"),
    [
        ("test Ada Grit", (8, 8, 10)),
        ("test Ada Willpower Fire Grit", (10, 8)),
        ("test Ada Twin", (6, 8, 10, 10)),
        ("test Ada Fire by Twin", (6, 8, 8, 10)),
        ("test Ada +Staff", (6, 8, 10, 4)),
    ],
)
def test_an_sfx_takes_the_trait_chosen_or_else_the_largest_that_it_may(start, line, dice):
    campaign = start(WRITTEN)
    campaign.do(line)
    assert hands(campaign)[0] == dice


def test_an_sfx_refuses_a_pool_with_none_of_its_traits_and_a_second_die(start):
    campaign = start(WRITTEN)
    with pytest.raises(Illegal, match="Grit needs any attribute in the pool"):
        campaign.do("test Ada Fire Lore Grit")
    with pytest.raises(Illegal, match="Twin changes one die"):
        campaign.do('test Ada sfx="Twin; Fire by Twin"')


def test_an_sfx_says_its_words_and_its_condition_which_the_solver_leaves_to_the_table(start):
    campaign = start(WRITTEN)
    told = said(play(campaign, "test Ada Grit Moonlit", "6 5 4 3", "2 2"))
    assert "She sets her jaw." in told and "condition: under an open sky" in told
    campaign.do("foe Eels mob d4")
    campaign.do("fight")
    advice = affray.advise(campaign)
    assert {each.move.sfx for each in advice.ranked} == {(), ("Grit",), ("Twin",)}
    assert "Moonlit of Ada, whose condition the table judges" in advice.ignored


@pytest.mark.parametrize("kind", ["toml", "csv", "xlsx"])
def test_such_a_sheet_reads_back_the_same(start, tmp_path, kind):
    campaign, path = start(WRITTEN), tmp_path / f"party.{kind}"
    path.write_bytes(write_sheets(campaign.position, kind))
    scenario = (
        affray.load(path)
        if kind == "toml"
        else affray.loads(f'game = "dawn"\nparty = "{path.name}"', beside={path.name: path.read_bytes()})
    )
    assert scenario.position.state.characters["Ada"] == sheet(campaign, "Ada")


def test_such_an_sfx_can_be_written_at_the_table(start):
    campaign = start(PEACE)
    campaign.do('learn Ada step_up trait="any attribute" name=Grit condition="when cornered"')
    campaign.do('learn Ada double one_of="Fire; Lore" name=Both')
    written = sheet(campaign, "Ada").sfx
    assert (written["Grit"].one_of, written["Grit"].condition) == (("any attribute",), "when cornered")
    campaign.do('edit Ada abilities="Fire d8"')
    assert sheet(campaign, "Ada").sfx["Both"].one_of == ("Fire",)


def test_a_renamed_trait_takes_its_sfx_its_pool_and_an_open_roll_with_it(start):
    campaign = start(WRITTEN)
    campaign.do("test Ada Fire by Twin")
    campaign.do("rename Ada Fire to=Flame")
    campaign.do("rename Ada Staff to=Rod")
    ada = sheet(campaign, "Ada")
    assert (ada.pool, ada.sfx["Twin"].one_of, ada.helps_with) == (
        ("Agility", "Flame", "Lore"),
        ("Flame", "Lore"),
        "Rod",
    )
    assert [prompt.hands[0].names for prompt in campaign.waiting.values()] == [
        ("Agility", "Flame", "Flame doubled", "Lore")
    ]


def test_a_renamed_complication_is_still_the_one_being_healed(start):
    campaign = start(PEACE)
    campaign.do('complicate Bo "Cut" d8')
    campaign.do("heal Ada Bo easy")
    campaign.do("rename Bo Cut to=Gash")
    campaign.roll("6 5 4", "2 2")
    assert sheet(campaign, "Bo").complications == {"Gash": 6}


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("Quick to anger, slow to forgive", ("Quick to anger, slow to forgive",)),
        ("Quick to anger, slow to forgive, Vain", ("Quick to anger, slow to forgive", "Vain")),
        ("Bold, Vain", ("Bold", "Vain")),
        ("bold, vain", ("bold", "vain")),
        ("Tall, Dark, Handsome; Vain", ("Tall, Dark, Handsome", "Vain")),
    ],
)
def test_a_comma_within_a_distinction_does_not_part_it(start, typed, kept):
    campaign = start(PEACE)
    campaign.do(f'join Cy distinctions="{typed}"')
    campaign.do("edit Cy archetype=Rogue")
    assert sheet(campaign, "Cy").distinctions == kept


@pytest.mark.parametrize(
    "line", ['timed Ada "Climb 10 feet: hard d6" easy', 'timed Ada "hard: d6" easy deeds="Climb 10 feet"']
)
def test_a_timed_tests_steps_can_be_named(start, line):
    campaign = start(PEACE)
    campaign.do(line)
    tests = [(each.deed, each.difficulty, each.dice) for each in campaign.position.state.timed.tests]
    assert tests == [("Climb 10 feet", "hard", (6,)), ("", "easy", ())]


def test_more_names_than_tests_are_refused(start):
    with pytest.raises(Malformed, match="2 names for 1 test"):
        start(PEACE).do('timed Ada easy deeds="Climb; Jump"')


def lose(campaign, ours, theirs):
    """Bo loses a roll, and the GM's question is left open."""
    campaign.do("attack Bo")
    campaign.roll(ours, theirs, exchange=max(campaign.waiting))
    return max(campaign.waiting)


def test_the_question_to_name_a_complication_outlasts_the_players_next_roll(start):
    campaign = start(fight())
    first, second = lose(campaign, "2 2 2", "3 3 2"), lose(campaign, "2 2 2", "3 3 2 2")
    campaign.choose("Bitten", exchange=first)
    assert sheet(campaign, "Bo").complications == {"Bitten": 8}
    campaign.choose("Winded", exchange=second)
    assert sheet(campaign, "Bo").complications == {"Bitten": 6, "Winded": 6}


def test_the_question_outlasts_a_step_down_but_not_the_complication(start):
    campaign = start(fight())
    lose(campaign, "2 2 2", "6 2 1")
    campaign.do("opportunity Bo")
    campaign.choose("Bitten")
    assert sheet(campaign, "Bo").complications == {"Bitten": 4}
    lose(campaign, "2 2 2", "6 2 1 2")
    campaign.do("opportunity Bo")
    assert not campaign.waiting


def test_a_player_steps_down_the_masked_complication_that_they_picked(start):
    campaign = start(fight('pool = "3d6"\nhidden = true'))
    for line in ('complicate Bo "Cut" d8', 'complicate Bo "Bitten by Wolf"', "overrule opportunities 1"):
        campaign.do(line)
    position = campaign.position
    sight = Sight(gm=False, own=frozenset({"Bo"}), cast=position.game.cast(position.state))
    bo = next(
        each
        for each in sight.mask(position.game.board(position.state, False))["characters"]
        if each["name"] == "Bo"
    )
    shown = bo["complications"][1]["name"]
    assert shown == "Bitten by Hidden opponent"
    assert position.bind("opportunity", {"who": "Bo", "on": shown}, sight).on == "Bitten by Wolf"


def test_the_ones_of_a_hidden_opponents_own_roll_are_not_banked(start):
    campaign = start(fight('kind = "boss"\ndice = "3d6"\nhidden = true'))
    play(campaign, "test Wolf easy", "1 1 6", "1 2")
    assert campaign.position.state.opportunities == 0
    play(campaign, "attack Bo", "6 6 2", "1 1 6")
    assert campaign.position.state.opportunities == 2


@pytest.mark.parametrize("line", ["oppose Bo Spy", "oppose Spy Bo"])
def test_a_roll_against_someone_off_stage_is_told_as_one_against_the_gm(start, line):
    campaign = start(PEACE)
    campaign.do("foe Spy hidden")
    events = play(campaign, line, "6 5 2", "4 3 2")
    seen = json.dumps([entry.shown for entry in campaign.entries()])
    assert "The GM" in seen and "Spy" not in seen and "unseen" not in seen
    assert "The GM rolls for Spy." in said(events)


def test_an_opponents_notes_are_the_gms_alone(start):
    position = start(fight('pool = "3d6"\nnotes = "Flees at d8."')).position
    boards = [json.dumps(position.game.board(position.state, gm)) for gm in (True, False)]
    assert ["Flees" in board for board in boards] == [True, False]
