import pytest

import affray
from affray.errors import BadFile
from affray.scenarios.reading import loads_party
from tests.dawn.tables import fight, play, sheet


def ada(**keys):
    lines = "\n".join(f"{key} = {value}" for key, value in keys.items())
    text = f'game = "dawn"\n[[party]]\nname = "Ada"\nattributes = {{ Agility = 8 }}\n{lines}'
    return affray.loads(text).position.state.characters["Ada"]


@pytest.mark.parametrize(
    ("pool", "traits", "dice"),
    [
        ('"D10, 2d8 ! aim for the d4, quickly"', (), (10, 8, 8)),
        ('[" agility ", "D6", 8]', ("Agility",), (6, 8)),
        ('"Agility; hindered by Look out!"', ("Agility", "Hindered by Look out!"), ()),
        ("8", (), (8,)),
    ],
)
def test_a_pool_is_traits_or_plain_dice_or_both(pool, traits, dice):
    read = ada(pool=pool, distinctions='["Look out!"]')
    assert (read.pool, read.pool_dice) == (traits, dice)


def test_abilities_start_at_d8():
    assert ada(abilities='["Fire", "Lore d10"]').abilities == {"Fire": 8, "Lore": 10}


def test_a_party_comes_from_a_spreadsheet():
    rows = 'Name,Agility,Abilities,Pool,SFX,CP\nAda,D10,Fire d8; Lore,Agility; Fire,"Twin: double fire",2\n'
    read = loads_party("dawn", rows, "party.csv").position.state.characters["Ada"]
    assert (read.attributes, read.pool, read.cp) == ({"Agility": 10}, ("Agility", "Fire"), 2)
    assert (read.sfx["Twin"].effect, read.sfx["Twin"].trait) == ("double", "Fire")


def test_every_problem_is_reported_with_its_key():
    text = """
    game = "dawn"
    conflict = "fight"
    [[party]]
    name = "Ada"
    abilities = { Fire = "d8" }
    assets = { Dagger = "d6" }
    pool = ["Fier"]
    magical = ["Ice"]
    sfx = [{ name = "Hone", effect = "step_up", trait = "Dagger" }]
    [[foes]]
    name = "Rats"
    dice = "3d6"
    [[foes]]
    name = "King Rat"
    kind = "boss"
    pool = "d8"
    """
    with pytest.raises(BadFile) as refusal:
        affray.loads(text)
    keys = [problem.split(": ")[0].rpartition(", ")[2] for problem in refusal.value.problems]
    assert keys == ["party.0.pool", "party.0.sfx.0", "party.0.magical", "foes.0.dice", "foes.1.dice"]
    assert "Did you mean 'Fire'?" in refusal.value.problems[0]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ('conflict = "timed"\ntests = ["easy"]', "needs beats"),
        ('conflict = "timed"\nbeats = 3\ntests = ["2d6"]', "names no difficulty"),
        ('conflict = "fight"', "A fight needs"),
        ("beats = 3", "Only a timed test"),
    ],
)
def test_a_conflict_that_lacks_a_part_is_refused(keys, cause):
    with pytest.raises(BadFile, match=cause):
        affray.loads(f'game = "dawn"\n{keys}\n[[party]]\nname = "Ada"\npool = "3d6"')


def test_a_second_scenario_is_a_new_scene_for_the_same_sheets(start):
    campaign = start(fight())
    campaign.do('complicate Bo "Cut" 4')
    play(campaign, "attack Twin", "8 8 2 2", "1 1 1")
    campaign.bring(affray.loads(fight()))
    assert (sheet(campaign, "Ada").cp, sheet(campaign, "Bo").complications) == (2, {"Cut": 10})
    assert campaign.position.state.side(party=False) == ["Wolf 2"]
