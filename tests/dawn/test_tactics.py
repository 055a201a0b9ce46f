from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import affray
from affray import dawn
from affray.analysis.advise import Advisor
from affray.analysis.default_analyst import solve_exactly
from affray.analysis.planner import Planner
from affray.analysis.simulate import Simulation
from affray.automatic import play_on
from affray.campaign.stints import Stint
from affray.engine.position import Position
from affray.errors import Illegal
from affray.games.dawn.game import DawnGame
from affray.games.dawn.rules.contest import Verdict
from affray.games.dawn.rules.reading import Kept, keep
from affray.games.dawn.rulings import Rulings
from affray.games.dawn.solver import value_iteration
from affray.games.dawn.solver.lookahead import Lookahead
from affray.games.dawn.solver.model import Terms
from affray.games.dawn.solver.monte_carlo import Batch
from affray.kit.solving import Policies
from affray.scenarios.scenario import check
from tests.dawn.tables import fight, hands, play, sheet

FIVE = Path(__file__).with_name("five.toml")


def hero(name, *sfx, cp=1, hurt=0, **keys):
    written = [{"name": f"{effect} {name}", "effect": effect} for effect in sfx]
    held = {"complications": {"Hurt": hurt}} if hurt else {}
    return {"name": name, "cp": cp, "pool": "d6", "sfx": written, **held, **keys}


def mob(dice, name="Mob", **keys):
    return {"name": name, "kind": "mob", "dice": dice, **keys}


def small(tactics, party, *foes, **keys):
    conflict = {"conflict": "fight", "foes": list(foes)} if foes else {"conflict": "timed"}
    rulings = {"complication_choice": "largest"} | keys.pop("rulings", {})
    written = {"game": "dawn", "tactics": tactics, "rulings": rulings, "party": party}
    return check(written | conflict | keys, "generated")


BOSS = {"name": "Boss", "kind": "boss", "dice": "2d4", "cp": 1, "sfx": [{"name": "Roar", "effect": "double"}]}
SLING = {"assets": {"Sling": "d10"}, "pool": ["Sling"]}
SMALL = {
    "help": lambda: small(
        "help", [hero("A", "double", hurt=8), hero("B", hurt=8, helps_with="d4")], mob("2d4")
    ),
    "one helper of two": lambda: small(
        "help",
        [hero("A", hurt=10), hero("B", hurt=10, pool="d4"), hero("C", hurt=8, pool="d8")],
        mob("2d4"),
        rulings={"helpers": 1},
    ),
    "targets": lambda: small(
        "help", [hero("A", hurt=6)], mob("d4 d6"), {"name": "Thug", "pool": "d4", "complications": {"Cut": 8}}
    ),
    "buying time": lambda: small(
        "help", [hero("A", "step_up", hurt=8), hero("B", hurt=8, pool="d8")], beats=2, tests=["very easy"] * 2
    ),
    "opportunities": lambda: small(
        "opportunities", [hero("A", hurt=8, **SLING)], mob("2d4"), opportunities=1
    ),
    "opportunities against the clock": lambda: small(
        "opportunities", [hero("A", hurt=10, **SLING)], beats=3, tests=["very easy"] * 2
    ),
    "sfx together": lambda: small(
        "sfx", [hero("A", "double", "step_up", "step_down", hurt=8, cp=2)], mob("2d4")
    ),
    "the effect die": lambda: small("sfx", [hero("A", "step_up_effect", hurt=10)], mob("2d4")),
    "making and taking": lambda: small(
        "sfx", [hero("A", "create_asset", "take_complication", cp=0)], mob("d6")
    ),
    "healing a friend": lambda: small(
        "sfx", [hero("A", hurt=10), hero("B", "step_down_complication", hurt=10, pool="d4")], mob("d4")
    ),
    "foe_sfx": lambda: small("foe_sfx", [hero("A", hurt=6)], BOSS),
    "foes_attack": lambda: small("foes_attack", [hero("A", "double", hurt=8), hero("B", hurt=8)], mob("2d4")),
    "nothing is spent in the turn of one who is out": lambda: small(
        "opportunities,foes_attack", [hero("A", hurt=8), hero("B", hurt=12)], mob("2d4")
    ),
    "strikes with SFX and help": lambda: small(
        "help,foe_sfx,foes_attack", [hero("A", hurt=10), hero("B", hurt=8)], BOSS, mob("d4")
    ),
}


class Counted(DawnGame):
    """Savings have no end, so a search of every table must stop counting them somewhere."""

    def settle(self, state):
        sheets = {name: replace(each, cp=min(each.cp, 6)) for name, each in state.characters.items()}
        return super().settle(replace(state, characters=sheets, opportunities=min(state.opportunities, 5)))


@pytest.mark.parametrize("case", SMALL)
def test_each_tactic_is_solved_as_the_real_rules_play_it(case):
    scenario = SMALL[case]()
    fast, real = affray.solve(scenario), solve_exactly(Position(Counted(), scenario.position.state))
    assert fast.method in ("exact", "bounded")
    slack = 1e-9 if fast.method == "exact" else 1e-4
    assert fast.error < 1e-3
    assert fast.outcomes == pytest.approx(real.outcomes, abs=slack)
    assert affray.advise(scenario).win == pytest.approx(fast.outcomes["win"], abs=1e-6)
    sampled = affray.simulate(scenario, runs=20_000, seed=1)
    assert sampled.outcomes == pytest.approx(fast.outcomes, abs=2 * sampled.error)
    assert (sampled.length, sampled.out) == (
        pytest.approx(fast.length, rel=0.04),
        pytest.approx(fast.out, abs=0.02),
    )


def test_a_faction_pays_for_the_mobs_that_it_sent(campaigns):
    parish = {"name": "Parish", "kind": "faction", "dice": "3d4", "cp": 2, "sfx": BOSS["sfx"]}
    campaign = campaigns.start(small("foe_sfx,foes_attack", [hero("A", hurt=6)], mob("d4"), parish))
    campaign.do("remove Mob")
    campaign.do("send Parish dice=d4 name=Left")
    campaign.do("send Parish dice=d4 name=Right")
    campaign.do("fight")
    assert affray.solve(campaign).outcomes == pytest.approx(solve_exactly(campaign.position).outcomes)
    campaign.do("attack A Left saves_cp=yes")
    assert (hands(campaign)[1], sheet(campaign, "Parish").cp) == ((4, 6), 2)
    campaign.undo()
    campaign.do("attack A Left")
    assert (hands(campaign)[1], sheet(campaign, "Parish").cp) == ((4, 4, 6), 1)


@pytest.mark.parametrize("policy", ["best", "simple"])
def test_the_referee_played_by_advice_wins_as_often_as_solve_said(policy):
    scenario = affray.load("dawn").vary({"foes.0.dice": "3d12"})
    simulation = Simulation(scenario.position.with_tactics("full"), policy)
    said = affray.simulate(scenario, tactics="full", runs=20_000, seed=1, policy=policy)
    played = simulation.by_engine(120, 1)
    win = said.outcomes["win"]
    assert said.policy == {"best": "good"}.get(policy, policy)
    assert np.mean(played.won) == pytest.approx(win, abs=3 * (win * (1 - win) / 120) ** 0.5)


@pytest.mark.parametrize("name", ["dawn", "dawn-timed"])
def test_more_tactics_for_the_party_never_lower_its_chance(name):
    mixes = ["plain", "help", "opportunities", "sfx", "help,sfx", "help,opportunities,sfx"]
    solved = [affray.solve(affray.load(name), tactics=mix) for mix in mixes]
    for fewer in solved:
        for more in (each for each in solved if set(fewer.tactics) < set(each.tactics)):
            assert more.outcomes["win"] > fewer.outcomes["win"] - fewer.error - more.error, more.tactics


@pytest.mark.parametrize(
    ("name", "tactics"), [("dawn", "help,sfx,foe_sfx,foes_attack"), ("dawn-timed", "help,opportunities")]
)
def test_good_play_comes_close_to_the_best(name, tactics):
    terms = Terms(affray.load(name).position.with_tactics(tactics).state)
    best = value_iteration.ValueIteration(value_iteration.pose(terms, terms.start)).win(terms.start)
    runs = Batch(terms, terms.start, Lookahead(terms, terms.start))(20_000, np.random.default_rng(1))
    win, error = runs.chance_to_win()
    assert best - 0.02 < win < best + 2 * error
    assert abs(runs.luck.mean()) < 4 * runs.luck.std() / 20_000**0.5


def test_five_against_a_boss_and_two_mobs_get_good_play():
    scenario = affray.load(FIVE)
    good, simple = (
        affray.simulate(scenario, tactics="full", runs=2_000, seed=1, policy=p) for p in ("best", "simple")
    )
    assert (good.policy, good.method) == ("good", "sampled")
    assert good.outcomes["win"] > simple.outcomes["win"] - 0.02


@pytest.mark.parametrize("tactics", ["help opportunities", "full"])
def test_advice_ranks_every_candidate_with_a_reason_and_affray_plays_the_first(start, tactics):
    campaign = start(fight())
    for line in (f"tactics {tactics}", 'complicate Ada "Cut" d10', "overrule opportunities 1"):
        campaign.do(line)
    state, game = campaign.position.state, campaign.position.game
    planner = Planner(game)
    ranked = planner.plan(state).advice(state, None).ranked
    assert {each.move for each in ranked} == set(game.candidates(state))
    assert ranked[0].move == planner.move(state)
    assert [round(each.win, 9) for each in ranked] == sorted(
        (round(each.win, 9) for each in ranked), reverse=True
    )
    reasons = {each.label: each.reason for each in ranked}
    assert reasons["Ada spends an opportunity on Cut"].startswith("Cut steps down to a d8")
    assert "Ada goes out" in reasons["Attack with Twin (1 CP), helped by Bo"]


def test_the_plan_is_told_in_sentences_and_a_bare_attack_rolls_the_asset_that_it_counts_on(campaigns):
    campaign = campaigns.start(affray.load("dawn"))
    campaign.do("tactics help sfx")
    told = affray.solve(campaign, detail=True).strategy
    assert told[0].startswith("Wren takes help on most rolls and uses") and "Call the fog" in told[0]
    campaign.do("sfx Wren Call the fog")
    campaign.do("attack")
    assert hands(campaign)[0] == (10, 8, 8, 8)


def test_a_defence_is_advised_with_its_sfx_and_help(start):
    campaign = start(fight())
    campaign.do("tactics help foes_attack")
    campaign.do("strike Wolf Ada")
    advice = affray.advise(campaign)
    assert (advice.who, len(advice.ranked)) == ("Ada", 6)
    assert ("Agility", "Fire", "Dagger", "SFX Twin", "Bo's d6") in [each.picks for each in advice.ranked]


@pytest.mark.parametrize("tactics", ["plain", "foes_attack"])
def test_a_handed_opponent_strikes_once_a_round_at_whoever_is_worst_off(start, tactics):
    campaign = start(fight())
    campaign.do(f"tactics {tactics}")
    play(campaign, "attack Ada", "2 2 2", "3 3 2")
    assert not list(play_on(Stint(campaign, {"Wolf"}), Advisor()))
    campaign.do("attack Bo")
    campaign.roll("2 2 2", "6 6 2")
    assert list(play_on(Stint(campaign, {"Wolf"}), Advisor())), (
        "the GM's question must not hold the strike up"
    )
    campaign.choose(exchange=min(campaign.waiting))
    assert [prompt.text for prompt in campaign.waiting.values()] == ["Wolf attacks Bo. Defend with what?"]
    campaign.choose()
    campaign.roll("2 2 2 2", "3 3 2")
    campaign.choose()
    assert not list(play_on(Stint(campaign, {"Wolf"}), Advisor()))


def test_the_ruling_helpers_limits_help_at_the_table(start):
    campaign = start(fight())
    campaign.do("join Cy dice=d8")
    campaign.do("rule helpers 1")
    with pytest.raises(Illegal, match="at most 1 character"):
        campaign.do("attack Ada help=\"Bo's d6; Cy's d8\"")
    campaign.do('attack Ada help="Cy\'s d8"')
    assert hands(campaign)[0] == (8, 8, 6, 8)


@pytest.mark.parametrize(
    ("edit", "pick"), [("", "Ada's Fire"), ("Dagger", "Ada's Dagger"), ("d4", "Ada's d4")]
)
def test_a_helper_lends_what_the_sheet_says_or_else_the_largest_ability(start, edit, pick):
    campaign = start(fight())
    campaign.do("tactics help")
    if edit:
        campaign.do(f"edit Ada helps_with={edit}")
    play(campaign, "attack Ada", "2 2 2", "3 3 2")
    assert campaign.position.game.candidates(campaign.position.state)[-1].help == (pick,)


class TiesToTheAttacker(Rulings):
    def judge(self, attack, defence, contest):
        return Verdict(attack.total >= defence.total, 1 + abs(attack.total - defence.total) // 3)


class ThreeDice(Rulings):
    def keep(self, dice, faces):
        kept = keep(dice, faces)
        return Kept([*kept.total, kept.effect] if kept.effect is not None else kept.total, None, kept.hitches)


class ToughMobs(Rulings):
    def dice_left(self, dice, verdict):
        return dice[1:] if verdict.steps > 1 else dice


class HitchOnTwo(Rulings):
    def is_hitch(self, face):
        return face <= 2


class TotalOfThree(Rulings):
    def dice_in_total(self):
        return 3


class Unburdened(Rulings):
    def rolled_against(self, complications, contest):
        return {}


def under(house, position):
    game = type("House", (DawnGame,), {"name": "house", "rulings": house})()
    rulings = house(complication_choice="largest")
    return Position(game, game.state(**vars(position.state) | {"rulings": rulings}))


@pytest.mark.parametrize("house", [HitchOnTwo, TotalOfThree, ThreeDice])
@pytest.mark.parametrize("timed", [False, True])
def test_another_way_to_read_a_pool_is_solved_and_sampled_on_arrays(house, timed):
    if timed:
        usual = small("plain", [hero("A", "double", hurt=8, pool="d6 2d4")], beats=2, tests=["very easy"] * 2)
    else:
        usual = small("plain", [hero("A", hurt=8, pool="d6 2d4")], mob("3d4"))
    position = under(house, usual.position)
    win = solve_exactly(position).outcomes["win"]
    assert abs(win - affray.solve(usual).outcomes["win"]) > 0.01
    solved = position.game.analyst().plan(position.state).solution(position.state)
    assert (solved.method, solved.outcomes["win"]) == ("exact", pytest.approx(win, abs=1e-9))
    simulation = Simulation(position)
    assert simulation.on_arrays
    assert simulation.play(0, 40_000, 1)[0].outcomes["win"] / 40_000 == pytest.approx(win, abs=0.01)


def test_a_hitch_on_the_gms_dice_is_an_opportunity_under_the_house_rule_too():
    position = under(HitchOnTwo, SMALL["opportunities against the clock"]().position)
    solved = position.game.analyst().plan(position.state).solution(position.state)
    assert solved.outcomes == pytest.approx(solve_exactly(position).outcomes, abs=1e-5)


class TotalOfAll(Rulings):
    def dice_in_total(self):
        return 60


class KeepsAll(Rulings):
    def keep(self, dice, faces):
        return Kept(range(len(dice)), None, ())


@pytest.mark.parametrize(
    ("house", "tactics", "pool"),
    [
        (TotalOfAll, "plain", "d6"),
        (KeepsAll, "plain", "5d12"),
        (ThreeDice, "plain", "30d12"),
        (ThreeDice, "help", "d6"),
    ],
)
def test_a_reading_beyond_the_solvers_tables_is_left_to_the_default_analyst(house, tactics, pool):
    position = under(house, small(tactics, [hero("A", pool=pool), hero("B")], mob("2d4")).position)
    analyst = position.game.analyst()
    assert analyst.plan(position.state) is None
    assert analyst.batch(position.state, Policies("simple", "simple"), None) is None


@pytest.mark.parametrize(
    ("house", "followed"),
    [(TiesToTheAttacker, True), (ToughMobs, True), (ThreeDice, True), (Unburdened, False)],
)
def test_the_solver_follows_a_house_rule_or_steps_aside(house, followed):
    scenario = small("foes_attack", [hero("A", hurt=6, pool="2d6 d4")], mob("2d4"))
    position = under(house, scenario.position)
    game, state = position.game, position.state
    assert (game.analyst() is not None) == followed
    ruled = Planner(game).plan(state).solution(state).outcomes
    assert ruled == pytest.approx(solve_exactly(position).outcomes, abs=1e-6)
    assert abs(ruled["win"] - affray.solve(scenario).outcomes["win"]) > 0.01


def test_one_roll_and_its_odds_follow_a_house_rule():
    assert dawn.roll("3d6", faces="4 3 2", rulings=ThreeDice()).total == 9
    assert dawn.odds("3d4", rulings=ThreeDice()).total[12] == pytest.approx(1 / 64)
    assert dawn.odds("d4", vs="d4", rulings=TiesToTheAttacker()).outcomes["win"] == 10 / 16
    assert dawn.odds("d4", vs="d4").outcomes["win"] == 6 / 16
