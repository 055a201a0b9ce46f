import pytest

import affray
from affray import limits
from affray.errors import AffrayError, BadFile
from tests.dragons.tables import DUEL, act, energies, fight, sheet


def test_other_spellings_and_letter_cases_give_the_same_table():
    other = DUEL.replace("Sophia", "SOPHIS").replace("defence", "Defense").replace("= 55", '= " 55"')
    other = other.replace('attack = "Combat Training"', 'attack = "combat training"').replace(
        '"Sage" }', '"sage" }'
    )
    assert affray.loads(other).position == affray.loads(DUEL).position


def test_a_party_may_come_from_a_spreadsheet():
    party = (
        "Name;Soma;Sophis;Pneuma;lifepaths: Scout;skills;defense\nPip;41;42;43;9;Dodging = Scout;Dodging\n"
    )
    scenario = affray.loads('game = "dragons"\nparty = "party.csv"', beside={"party.csv": party})
    pip = scenario.position.state.characters["Pip"]
    assert (pip.spheres, pip.defence) == ({"Soma": 41, "Sophia": 42, "Pneuma": 43}, "Dodging")


def test_every_problem_is_reported_with_its_key():
    broken = DUEL.replace("Sophia = 40", "Sofia = 40").replace('= "Skydancer"', '= "Skydanser"')
    with pytest.raises(BadFile) as refusal:
        affray.loads(broken.replace('attack = "Aerobatics"', 'attack = "Acrobatics"'))
    for cause in ("party.0.spheres", "'Sophia'?", "foes.0.skills", "'Skydancer'?", "foes.0.attack"):
        assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DUEL.replace("Pneuma = 30", "Sophis = 30"), "one Sphere"),
        (fight(sheet("party", "Red", 5)), "two sides"),
        (fight(sheet("party", "Red", limits.ENERGY + 1), sheet("foes", "Blue", 5)), "10,000"),
        (fight(sheet("party", "Red", 5, {"stat": "energy", "amount": 1, "theme": "fire"})), "narrowed only"),
        (fight(sheet("party", "Red", 5, {"stat": "arete", "amount": 1})), "names its skill"),
        (fight(sheet("party", "Red", 5, {"stat": "cost", "amount": 1, "action": "finish"})), "'finisher'?"),
    ],
)
def test_a_scenario_that_makes_no_sense_is_refused(text, cause):
    with pytest.raises(BadFile, match=cause):
        affray.loads(text)


def test_a_bounce_stops_at_the_limit_of_energy(start):
    huge = {"stat": "effect", "amount": limits.ENERGY}
    campaign = start(fight(sheet("party", "Red", 30, huge, huge), sheet("foes", "Blue", 5)))
    act(campaign, "assault 1", "6")
    assert energies(campaign) == [24, limits.ENERGY]
    with pytest.raises(AffrayError, match="10000"):
        campaign.do('overrule "Blue energy physical" +1')


@pytest.mark.parametrize("example", ["dragons", "dragons-melee"])
def test_the_examples_are_fair_fights(example):
    assert 0.4 < affray.solve(affray.load(example)).outcomes["win"] < 0.7


def test_every_knob_can_be_turned_under_the_files_own_spelling():
    scenario = affray.loads(DUEL.replace("Sophia", "Sophis").replace("physical", "mental"))
    sphere, arete = scenario.position.game.analyst().knobs(scenario.file)
    varied = scenario.vary({sphere.key: sphere.values[0], arete.key: arete.values[-1]})
    blue = varied.position.state.characters["Blue"]
    assert (blue.spheres["Sophia"], blue.lifepaths["Skydancer"]) == (13, 40)
