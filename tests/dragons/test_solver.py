from itertools import product
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.analysis.default_analyst.tally import Tally
from affray.analysis.simulate import Simulation
from affray.games.dragons.solver.plans import DuelPlan
from affray.games.dragons.solver.snapshot import snapshot_of
from affray.games.dragons.solver.strategy_iteration import Cycles
from tests.dragons import oracle
from tests.dragons.tables import DUEL, act, fight, set_energy, sheet

ATTACKS = ("assault", "finisher")


def duel(energies, sides, **rulings):
    """The scenario for the oracle's `sides`: Spheres of 5, with modifiers for all the rest."""
    sheets = []
    for group, energy, side in zip(("party", "foes"), energies, sides, strict=True):
        modifiers = [{"stat": "energy", "amount": energy - 5}]
        for action, attack in side.items():
            amounts = {
                "technique": attack.lead,
                "effect": attack.effect,
                "cost": attack.cost,
                "need": attack.need - 1,
            }
            modifiers += [
                {"stat": stat, "amount": amount, "action": action} for stat, amount in amounts.items()
            ]
        sheets.append(sheet(group, group.title(), 5, *modifiers))
    return affray.loads(fight(*sheets)).vary(rulings)


def planned(scenario, moves):
    """The move that the solver makes in each of the oracle's states."""
    table = scenario.position.state
    solved = DuelPlan(snapshot_of(table)).duel
    order = [(action, dice) for dice in range(table.rulings.max_exertion, 0, -1) for action in ATTACKS]
    return {state: order[solved.choices[solved.cell(*state)]] for state in moves}


def sides_of(effects, costs, needs=(1,)):
    attack = st.builds(oracle.Attack, st.integers(-1, 1), *map(st.sampled_from, (effects, costs, needs)))
    return st.tuples(*[st.fixed_dictionaries(dict.fromkeys(ATTACKS, attack))] * 2)


@pytest.mark.parametrize("cost_on_failure", [True, False])
@pytest.mark.parametrize(
    "rulings",
    [
        {"max_exertion": 1},
        {"max_exertion": 2},
        {"edition": "power", "max_exertion": 4},
        {"edition": "power", "power_cost": "hits"},
        {"edition": "power", "power_cost": "sum", "max_exertion": 2},
    ],
    ids=str,
)
@settings(max_examples=4)
@given(energies=st.tuples(st.integers(0, 15), st.integers(0, 15)), sides=sides_of((0, 1, 2), (0, 1)))
def test_the_solver_lies_between_the_bounds_of_plain_value_iteration(
    rulings, cost_on_failure, energies, sides
):
    scenario = duel(energies, sides, cost_on_failure=cost_on_failure, **rulings)
    moves = oracle.graph(energies, sides, scenario.position.state.rulings)
    lower, upper = oracle.bounds(moves)
    solved = affray.solve(scenario)
    assert (solved.method, solved.outcomes["draw"]) == ("bounded", 0)
    assert 0 < solved.error <= 1e-9
    assert lower[energies] - 1e-12 <= solved.outcomes["win"] <= upper[energies] + 1e-12
    assert oracle.worth(moves[energies][solved.best["action"], solved.best["dice"]], lower) == pytest.approx(
        lower[energies], abs=2e-9
    )


def scores(moves, strategy):
    """Each state's chance to win less its chance to lose under fixed moves, after 2**40 actions."""
    places = {state: place for place, state in enumerate((*moves, "win", "lose"))}
    step = np.diag([0.0] * len(moves) + [1.0, 1.0])
    for state, options in moves.items():
        for chance, following in options[strategy[state]]:
            step[places[state], places[following]] += chance
    for _ in range(40):
        step = step @ step
        step /= step.sum(axis=1, keepdims=True)
    return step[:-2, -2] - step[:-2, -1]


@settings(max_examples=100)
@given(
    sides=sides_of((-1, 0, 1), (-1, -1, 0, 1), (1, 1, 2)),
    cost_on_failure=st.booleans(),
    guess=st.lists(st.integers(0, 1), min_size=9, max_size=9),
)
def test_where_play_can_stall_no_strategy_beats_the_plan_of_either_side(sides, cost_on_failure, guess):
    """Free, harmless and hopeless moves, from any first guess, against every strategy that there is."""
    scenario = duel((2, 2), sides, edition="power", max_exertion=1, cost_on_failure=cost_on_failure)
    moves = oracle.graph((2, 2), sides, scenario.position.state.rulings)
    with patch.object(Cycles, "_first_guess", lambda cycles: np.resize(guess, cycles._size)):
        plan, solved = planned(scenario, moves), affray.solve(scenario).outcomes
    value = scores(moves, plan)
    assert solved["win"] - solved["lose"] == pytest.approx(value[list(moves).index((2, 2))], abs=1e-9)
    for sign in (1, -1):
        own = [state for state in moves if (state[0] >= state[1]) == (sign == 1)]
        for other in product(*(moves[state] for state in own)):
            assert (sign * (scores(moves, plan | dict(zip(own, other, strict=True))) - value) < 1e-9).all()


def test_the_authors_duel_is_won_nine_times_in_ten():
    solved = affray.solve(affray.loads(DUEL))
    assert solved.outcomes["win"] == pytest.approx(0.912677197962, abs=1e-11)
    assert solved.best == {"action": "assault", "dice": 3}


def test_when_failure_is_free_the_authors_attacker_never_loses():
    solved = affray.solve(affray.loads(DUEL).vary({"cost_on_failure": False}))
    assert solved.outcomes == {"win": 1, "lose": 0, "draw": 0}


def test_a_free_harmless_move_is_never_preferred_to_one_that_wins():
    idle = {"assault": oracle.Attack(0, effect=-99, cost=-99), "finisher": oracle.Attack(0, cost=-99)}
    scenario = duel((40, 18), [idle, dict.fromkeys(ATTACKS, oracle.Attack(0))])
    solved = affray.solve(scenario)
    assert (solved.outcomes["win"], solved.best) == (1, {"action": "finisher", "dice": 3})
    assert solved.length == pytest.approx(216)
    assert affray.advise(scenario).ranked[0].label == "Finisher, 3 dice"


def test_a_side_that_would_lose_holds_the_initiative_for_ever_and_draws():
    weak = {"assault": oracle.Attack(0, effect=-99, cost=-99), "finisher": oracle.Attack(-1)}
    scenario = duel((41, 40), [weak, dict.fromkeys(ATTACKS, oracle.Attack(1))])
    assert affray.solve(scenario).outcomes == {"win": 0, "lose": 0, "draw": 1}
    assert affray.advise(scenario).ranked[0].label.endswith("(draws 100%)")
    assert affray.simulate(scenario, runs=1000, seed=1).outcomes["draw"] == 1


def test_advice_ranks_for_whoever_acts_from_one_solution(start):
    campaign, advisor = start(DUEL), affray.Advisor()
    first = advisor.advise(campaign)
    plan = advisor.conflicts(campaign.position)[0][2].plan(campaign.position.state)
    assert (first.who, first.ranked[0].label, len(first.ranked)) == ("Red", "Assault, 3 dice", 6)
    act(campaign, "assault", "3 3 3")
    theirs = advisor.advise(campaign)
    assert advisor.conflicts(campaign.position)[0][2].plan(campaign.position.state) is plan
    assert (theirs.who, theirs.win) == ("Blue", pytest.approx(affray.solve(campaign).outcomes["lose"]))
    set_energy(campaign, Blue=51)
    assert theirs.worth["One more Energy"] == pytest.approx(affray.advise(campaign).win)


def test_a_buff_changes_the_terms_and_a_short_one_makes_advice_approximate(start):
    campaign = start(DUEL)
    act(campaign, "buff 1 effect lasts=3", "4")
    advice = affray.advise(campaign)
    assert "wear off" in advice.ignored[0]
    campaign.do("lift Suspire")
    assert advice.win > affray.advise(campaign).win


def test_a_tie_that_the_gm_broke_is_solved_and_simulated_with_that_first_actor(start):
    campaign = start(fight(sheet("party", "Red", 9), sheet("foes", "Blue", 9)))
    usual = affray.solve(campaign).outcomes["win"]
    campaign.do("tie Blue")
    solved = affray.solve(campaign)
    assert solved.outcomes["win"] < usual - 0.2
    assert affray.simulate(campaign, seed=1).outcomes == pytest.approx(solved.outcomes, abs=0.006)


def test_energy_of_a_thousand_is_solved_and_past_the_budget_is_sampled():
    def solve(energy):
        return affray.solve(affray.loads(fight(sheet("party", "Red", energy), sheet("foes", "Blue", energy))))

    assert (solve(1000).method, solve(1300).method) == ("bounded", "sampled")
    assert "the budget is 1,500,000" in solve(1300).assumptions[0]


def test_a_melee_of_fifty_is_sampled_and_says_so():
    solved = affray.solve(affray.loads(DUEL).vary({"party": 25, "foes": 25}))
    assert (solved.method, solved.policy) == ("sampled", "simple")
    assert "melee of 50" in solved.assumptions[0]


@pytest.mark.parametrize("policy", ["simple", "random"])
def test_a_melee_on_arrays_takes_the_same_toll_as_the_engine(policy):
    scenario = affray.load("dragons-melee")
    played, batch = (
        Tally.of(Simulation(scenario.position, policy).by_engine(300, seed=2)),
        affray.simulate(scenario, seed=2, policy=policy),
    )
    assert {name: toll / 300 for name, toll in played.toll.items()} == pytest.approx(batch.toll, rel=0.1)


def test_simultaneous_conflicts_are_each_sampled_alone(start):
    campaign = start(fight(sheet("party", "Red", 9), sheet("foes", "Blue", 8)))
    campaign.do("start physical")
    sampled = affray.simulate(campaign, runs=20, seed=1)
    assert "Each conflict is taken alone" in sampled.assumptions[0]
    assert list(sampled.conflicts) == ["physical", "physical 2"]
