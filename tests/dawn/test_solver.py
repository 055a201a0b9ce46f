import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.analysis.planner import Planner
from affray.games.dawn.solver.analyst import DawnAnalyst
from affray.kit.solving import OutOfReach
from affray.scenarios.scenario import check
from tests.dawn import oracle
from tests.dawn.tables import fight, play, timed

RULINGS = st.fixed_dictionaries(
    {
        "hitch_cp": st.sampled_from(["each", "once"]),
        "hitch_steps": st.sampled_from(["each", "once"]),
        "test_tie": st.sampled_from(["effect", "fail"]),
        "complications_in_tests": st.booleans(),
        "complication_dice": st.sampled_from(["all", "largest"]),
        "complication_choice": st.sampled_from(["ask", "largest"]),
        "failed_stage": st.sampled_from(["retry", "advance"]),
        "after_out": st.sampled_from(["step_down", "clear", "stay"]),
        "beats_bought": st.integers(0, 3),
    }
)
COMPLICATION = st.sampled_from([0, 0, 4, 6, 8, 10])


def dice(least, most):
    return st.lists(st.sampled_from([4, 6]), min_size=least, max_size=most).map(tuple)


def held(die):
    return {"complications": {"Hurt": die}} if die else {}


@st.composite
def heroes(draw):
    """A sheet without its name, and the same for the oracle."""
    trait, rest, die = draw(st.sampled_from([4, 6])), draw(dice(0, 1)), draw(COMPLICATION)
    cp = draw(st.sampled_from([0, 1, 2, 30]))
    costs = draw(st.dictionaries(st.sampled_from(["double", "step_up"]), st.integers(0, 2)))
    pools = {"double": (trait, trait, *rest), "step_up": (trait + 2, *rest)}
    sfx = [
        {"name": effect, "effect": effect, "trait": "Skill", "cost": cost} for effect, cost in costs.items()
    ]
    sheet = {"cp": cp, "abilities": {"Skill": trait}, "pool": ["Skill", *rest], "sfx": sfx, **held(die)}
    return sheet, oracle.Hero(((0, (trait, *rest)), *((c, pools[e]) for e, c in costs.items())), die, cp)


def solved(party, rulings, **keys):
    sheets = [{"name": f"Hero {place}", **sheet} for place, (sheet, _) in enumerate(party)]
    solution = affray.solve(check({"game": "dawn", "rulings": rulings, "party": sheets, **keys}, "generated"))
    assert solution.method == "exact"
    assert sum(solution.outcomes.values()) == pytest.approx(1, abs=1e-12)
    return solution.outcomes["win"], solution.outcomes["draw"], solution.length


@settings(max_examples=40)
@given(st.lists(heroes(), min_size=1, max_size=2), dice(1, 2), dice(0, 2), COMPLICATION, RULINGS)
def test_fights_equal_the_oracle_under_every_ruling(party, pool, group, die, rulings):
    foe = {"kind": "boss", "dice": list(group)} if group else held(die)
    ours = solved(party, rulings, conflict="fight", foes=[{"name": "Foe", "pool": list(pool), **foe}])
    theirs = oracle.fight([hero for _, hero in party], pool, group, 0 if group else die, rulings)
    assert ours == pytest.approx(theirs, abs=1e-9)


def test_a_party_of_four_with_one_already_out_equals_the_oracle():
    rulings = {"hitch_cp": "each", "hitch_steps": "each"}
    party = [
        ({"pool": list(pool), **held(die)}, oracle.Hero(((0, pool),), die, 3))
        for pool, die in (((6,), 12), ((6, 4), 8), ((8,), 0), ((4, 4), 6))
    ]
    ours = solved(party, rulings, conflict="fight", foes=[{"name": "Foe", "kind": "mob", "dice": "d4 d6"}])
    assert ours == pytest.approx(oracle.fight([hero for _, hero in party], (), (4, 6), 0, rulings), abs=1e-9)


@settings(max_examples=50)
@given(
    heroes(),
    st.lists(st.sampled_from(["very easy", "easy"]), min_size=1, max_size=3),
    st.integers(1, 6),
    RULINGS,
)
def test_timed_tests_equal_the_oracle_under_every_ruling(hero, tests, beats, rulings):
    ours = solved([hero], rulings, conflict="timed", tests=tests, beats=beats)
    against = [(6, 6) if test == "easy" else (4, 4) for test in tests]
    assert ours == pytest.approx(oracle.timed(hero[1], against, beats, rulings), abs=1e-9)


def test_advice_says_what_one_more_cp_or_beat_would_buy():
    scenario = affray.loads(timed(3, "hard", "hard")).vary({"party.0.cp": 0})
    advice = affray.advise(scenario)
    richer = {"One more CP": {"party.0.cp": 1}, "One more beat": {"beats": 4}}
    wins = {more: affray.solve(scenario.vary(change)).outcomes["win"] for more, change in richer.items()}
    assert advice.worth == pytest.approx(wins)
    assert min(wins.values()) > advice.win


def test_advice_ranks_each_sfx_and_lists_what_it_ignored(start):
    campaign = start(fight())
    for line in ('complicate Bo "Cut"', 'complicate Bo "Fear"', "overrule opportunities 2"):
        campaign.do(line)
    advice = affray.advise(campaign)
    assert {each.move.sfx for each in advice.ranked} == {(), ("Twin",), ("Surge",)}
    assert advice.ignored == (
        "2 banked opportunities",
        "the magical exhaustion that Ada risks",
        "the lesser complications of Bo",
    )


def test_one_solution_serves_the_conflict_until_its_terms_change(start):
    campaign = start(fight())
    planner = Planner(campaign.position.game)
    plan = planner.plan(campaign.position.state)
    play(campaign, "attack Surge", "6 4 1", "4 4 2")
    assert planner.plan(campaign.position.state) is plan
    later, fresh = plan.solution(campaign.position.state), affray.solve(campaign)
    assert (later.outcomes, later.toll) == (pytest.approx(fresh.outcomes), pytest.approx(fresh.toll))
    for line in ("gain Ada 9", "heal Ada", "limit Ada", "edit Wolf dice=4d6"):
        plan = planner.plan(campaign.position.state)
        campaign.do(line)
        state = campaign.position.state
        assert affray.advise(campaign).win == pytest.approx(planner.plan(state).advice(state, None).win)
    assert planner.plan(campaign.position.state) is not plan


def test_several_opponents_are_sampled_under_the_simple_policy():
    solution = affray.solve(affray.loads(fight()).vary({"foes": 2}))
    assert (solution.method, solution.policy) == ("sampled", "simple")
    assert "several opponents" in solution.assumptions[0]


@pytest.mark.parametrize(
    "scenario",
    [
        lambda: affray.loads(fight()).vary({"party": 50}),
        lambda: affray.loads(timed(200, *["easy"] * 100)),
        lambda: affray.loads(fight()).vary({"party.0.cp": 1000, "party.0.sfx.0.cost": 20}),
    ],
)
def test_past_the_budget_the_solver_refuses_and_arrays_still_play(scenario):
    with pytest.raises(OutOfReach, match="budget"):
        DawnAnalyst().plan(scenario().position.state)
    assert sum(affray.simulate(scenario(), runs=200, seed=1).outcomes.values()) == pytest.approx(1)


@pytest.mark.parametrize("name", ["dawn", "dawn-timed"])
def test_every_knob_makes_a_scenario(name):
    scenario = affray.load(name)
    for knob in DawnAnalyst().knobs(scenario.file):
        ends = [affray.solve(scenario.vary({knob.key: knob.values[end]})).outcomes["win"] for end in (0, -1)]
        assert abs(ends[0] - ends[1]) > 0.2
