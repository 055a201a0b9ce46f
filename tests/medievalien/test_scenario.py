import pytest

import affray
from affray.errors import BadFile
from affray.scenarios.reading import loads_party
from tests.medievalien.tables import HUNTING, SHOWDOWN, play, state

TIDY = """
game = "medievalien"
conflict = "showdown"
season = ["#Winter", "#LongNights"]
zones = [{ name = "Nave", tags = ["#Fog"] }, { name = "Crypt" }]
party = [{ name = "Ada", attributes = { Fervor = 3, Vigor = 2 }, weapons = { Bow = [1, 2] }, fights_with = ["Vigor"] }]
foes = [{ name = "Moth", lethality = 2, attacks = [{ name = "Dust", distances = [0, 1], tag = "#Choking" }] }]
"""
HASTY = """
Game = "MedievAlien"
Conflict = "Final Showdown"
season = "winter, long nights"
zones = "Nave #fog; Crypt"
party = { Name = "Ada", attributes = "fervor 3; vigor 2", weapons = "Bow 1-2", "Fights With" = "vigor" }
foes = { name = "Moth", Lethality = "2", attacks = "Dust 0/1 #choking" }
"""


def test_a_file_written_in_haste_means_the_same():
    assert affray.loads(HASTY).position == affray.loads(TIDY).position


def test_a_party_comes_from_a_spreadsheet():
    party = loads_party("medievalien", "Name,Fervor,Vigor,Weapons\nAda,3,2,Sword 0; Bow 1-2\n", "party.csv")
    ada = party.position.state.knight("Ada")
    assert (ada.ratings, ada.weapons) == ({"Fervor": 3, "Vigor": 2}, {"Sword": (0,), "Bow": (1, 2)})


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"party": 6}, "1 to 5 knights"),
        ({"foes": 2}, "exactly one foe with a lethality"),
        ({"foes.0.lethality": 8}, "foes.0.lethality"),
        ({"party.0.fights_with": "Vigour"}, "Did you mean 'Vigor'"),
        ({"party.0.weapons.Bow": 3}, "party.0.weapons.Bow"),
        ({"party.0.fatigue": "Vigor 2"}, "Every knight is KO"),
        ({"party.0.zone": "Knave"}, "Did you mean 'Nave'"),
        ({"conflict": "hunt"}, "list of conflicts"),
        ({"conflict": "combat"}, "foe with no lethality"),
    ],
)
def test_an_impossible_scenario_is_refused_with_its_key_or_its_fix(changes, named):
    with pytest.raises(BadFile, match=named):
        affray.loads(TIDY).vary(changes)


def test_a_showdown_brought_to_a_table_takes_in_its_knights_as_they_stand(start):
    table = start(HUNTING)
    play(table, "join Cei", "conflict Ada Fervor", "1 1 1", ">", "remove Moth")
    table.bring(affray.loads(SHOWDOWN))
    assert (state(table).combat.order, state(table).knight("Ada").ratings["Fervor"]) == (
        ("Ada", "Bors", "Cei"),
        2,
    )
