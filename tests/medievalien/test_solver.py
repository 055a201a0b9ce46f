"""The Showdown and the hunt, held to the plain oracle."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import affray
from affray.games.medievalien.rules.fatigue import with_fatigue
from affray.kit.solving import OutOfReach
from affray.scenarios.scenario import check
from benchmarks.medievalien import showdown
from tests.medievalien import oracle
from tests.medievalien.tables import HUNTING, SHOWDOWN, play, prompt, state

RULINGS = st.fixed_dictionaries(
    {
        "empty_pool": st.sampled_from(["lowest", "lower_of_two", "one_die", "fail"]),
        "critical_hits": st.integers(1, 2),
        "clue_die_in_pool": st.booleans(),
        "defending": st.sampled_from(["against_xeno", "plain"]),
    }
)
HUNT = (
    HUNTING
    + 'conflict = "hunt"\nconflicts = [{ attribute = "Fervor" }, { attribute = "Vigor", who = "Bors" }]'
)


@st.composite
def scenarios(draw, most_knights, top):
    party = []
    for place in range(draw(st.integers(1, most_knights))):
        ratings = dict(zip("ABC", draw(st.lists(st.integers(1, top), min_size=1, max_size=3)), strict=False))
        fights_with = draw(st.lists(st.sampled_from(list(ratings)), max_size=2))
        party.append({"name": f"Knight {place}", "attributes": ratings, "fights_with": fights_with})
    return {
        "game": "medievalien",
        "party": party,
        "foes": [{"name": "Xeno", "lethality": draw(st.integers(2, 4))}],
        "clues": draw(st.integers(0, 4)),
        "surprise_disadvantage": draw(st.booleans()),
        "rulings": draw(RULINGS),
    }


@settings(max_examples=80)
@given(scenarios(3, 4), st.booleans())
def test_a_showdown_equals_the_oracle_under_every_ruling(data, surprise):
    scenario = check({**data, "conflict": "showdown", "surprise": surprise}, "generated")
    win, advice = oracle.solve_showdown(scenario.position.state), affray.advise(scenario)
    assert affray.solve(scenario).outcomes["win"] == pytest.approx(win, abs=1e-12)
    assert advice.ranked[0].win == pytest.approx(win, abs=1e-12)
    clued = scenario.vary({"clues": data["clues"] + 1}).position.state
    assert advice.worth["One more Clue"] == pytest.approx(oracle.solve_showdown(clued), abs=1e-12)


@settings(max_examples=50)
@given(scenarios(2, 3), st.data())
def test_a_hunt_equals_brute_force_under_every_ruling(data, more):
    conflict = st.fixed_dictionaries(
        {"attribute": st.sampled_from(list(data["party"][0]["attributes"])), "clue": st.booleans()},
        optional={"who": st.just("Knight 0"), "advantage": st.just(1), "disadvantage": st.integers(1, 2)},
    )
    hunt = {**data, "conflict": "hunt", "conflicts": more.draw(st.lists(conflict, min_size=1, max_size=3))}
    scenario = check(hunt, "generated").vary({"seals": more.draw(st.integers(1, 3))})
    win = oracle.solve_hunt(scenario.position.state)
    assert affray.solve(scenario).outcomes["win"] == pytest.approx(win, abs=1e-11)
    assert affray.advise(scenario).ranked[0].win == pytest.approx(win, abs=1e-11)


def test_a_hunt_equals_brute_force_for_one_knight_and_two_seals():
    scenario = affray.load("medievalien-hunt").vary({"party": 1, "seals": 2, "foes.0.lethality": 3})
    solved = affray.solve(scenario)
    assert solved.outcomes["win"] == pytest.approx(oracle.solve_hunt(scenario.position.state), abs=1e-12)
    assert sum(solved.details["How the Showdown comes"].values()) == pytest.approx(1)
    assert "At Conflict 1: seek a Clue." in solved.best_text


def test_the_chance_to_be_surprised_is_how_often_best_play_is():
    scenario = affray.loads(HUNT).vary({"seals": 2, "foes.0.lethality": 3})
    surprised = affray.solve(scenario).details["How the Showdown comes"]["Surprised"]
    assert surprised > 0.05
    sampled = affray.simulate(scenario, runs=50_000, seed=1).toll["Surprise Attacks"]
    assert sampled == pytest.approx(surprised, abs=0.007)


def test_the_largest_showdown_has_its_known_value():
    solved = affray.solve(showdown())
    assert (solved.method, solved.outcomes["win"]) == ("exact", pytest.approx(0.14884833099689151, abs=1e-12))


def test_the_length_and_toll_of_a_fight_with_no_choices_are_exact():
    """One die against one wolf: it ends on the first roll, and only a 6 spares the knight."""
    data = {"party": [{"name": "Ada", "attributes": {"Fervor": 1}}], "foes": [{"name": "Wolf"}]}
    solved = affray.solve(check({"game": "medievalien", "conflict": "combat", **data}, "test"))
    assert (solved.outcomes["win"], solved.length) == pytest.approx((1 / 2, 1))
    assert solved.toll == pytest.approx({"Fatigue": 5 / 6, "Knights KO": 5 / 6})


def test_advice_ranks_where_the_fatigue_goes_by_the_oracles_values(start):
    table = start(SHOWDOWN)
    play(table, "pass", "attack", "4 4")
    plain, ada = oracle.showdown_of(state(table), 2), oracle.knight({"Fervor": 3, "Vigor": 2})
    wins = [plain.win((ada, bors), 0, 3) for bors in (oracle.knight({"Fervor": 1, "Vigor": 1}), None)]
    ranked = affray.advise(table).ranked
    assert [each.picks for each in ranked] == [("Fervor",), ("Vigor",)]
    assert [each.win for each in ranked] == pytest.approx(wins)


def test_advice_says_what_it_ignored(start):
    table = start(SHOWDOWN)
    assert not affray.advise(table).approximate
    play(table, "pass", "attack Vigor", "1", ">")
    assert affray.advise(table).ignored == ("Tags that the GM may invoke", "tending those who are KO")


def test_one_plan_serves_a_hunt_to_its_last_hit_and_not_another_lethality(start):
    table = start(HUNT, seals=2)
    plan = table.position.game.analyst().plan(state(table))
    for line in (
        "next Ada clue",
        ">",
        "4 4 4 3",
        ">",
        ">",
        ">",
        "lull",
        "lull",
        "ambush",
        "defend",
        "1 1",
        ">",
    ):
        play(table, line)
        assert plan.covers(state(table))
    play(table, "edit Moth lethality=3")
    assert not plan.covers(state(table))


def test_a_hunts_conflicts_come_in_order_and_one_without_a_clue_is_refused_by_default(start):
    table = start(HUNT)
    play(table, 'plan Fervor "Is the well safe?" barren', "next automatic")
    assert "Bors takes Conflict 2" in play(table, "next automatic")
    assert "At stake: Is the well safe?" in play(table, "next clue")
    assert prompt(table).default == ("refuse",)


def test_a_hunt_outlasts_an_ordinary_combat(start):
    table = start(HUNT)
    play(table, "foe Wolf", "combat", "attack automatic")
    assert (table.outcome, "next" in table.moves) == (None, True)


def test_fatigue_from_a_conflict_beside_the_hunt_is_placed_by_the_oracles_values(start):
    table = start(HUNT, seals=2)
    play(table, "conflict Ada Fervor", "4 4 4")
    marked = [with_fatigue(state(table), "Ada", name) for name in ("Fervor", "Vigor")]
    wins = sorted(map(oracle.solve_hunt, marked), reverse=True)
    assert [each.win for each in affray.advise(table).ranked] == pytest.approx(wins, abs=1e-11)


def test_a_hunts_plan_answers_while_the_last_hit_of_a_surprise_is_being_paid_for(start):
    table = start(HUNT + "\nclues = 2", seals=1)
    plan = table.position.game.analyst().plan(state(table))
    play(table, "lull", "ambush", "defend automatic", "defend automatic", "overrule what='Moth hits' to=3")
    play(table, "attack", "4 4 4")
    assert plan.solution(state(table)).outcomes["win"] == pytest.approx(1)


def test_a_large_hunt_is_sampled_under_the_simple_policy_and_says_so():
    party = [{"name": name, "attributes": {"A": 3, "B": 3, "C": 3}} for name in "VWXYZ"]
    foes, conflicts = [{"name": "Moth", "lethality": 4}], [{"attribute": "A"}]
    hunt = {"game": "medievalien", "conflict": "hunt", "party": party, "foes": foes, "conflicts": conflicts}
    solved = affray.solve(check(hunt, "test"))
    assert (solved.method, solved.policy) == ("sampled", "simple")
    assert "budget" in solved.assumptions[0]
    assert "Surprise Attacks" in solved.toll


@pytest.mark.parametrize("ratings", [(5, 5, 5), (200, 200, 200)])
def test_a_showdown_past_the_budget_is_refused_before_any_heavy_work(ratings):
    position = showdown(ratings).position
    with pytest.raises(OutOfReach, match="budget"):
        position.game.analyst().plan(position.state)


@pytest.mark.parametrize("example", ["medievalien", "medievalien-hunt"])
def test_every_knob_can_be_turned_and_matters(example):
    scenario = affray.load(example)
    for knob in scenario.position.game.analyst().knobs(scenario.file):
        ends = (scenario.vary({knob.key: value}) for value in (knob.values[0], knob.values[-1]))
        assert len({affray.solve(each).outcomes["win"] for each in ends}) == 2
