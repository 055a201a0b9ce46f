"""Buffs, chosen targets and Escapes: the fast paths beside the real rules."""

from dataclasses import dataclass

import numpy as np
import pytest

import affray
from affray import limits
from affray.analysis.default_analyst import solve_exactly
from affray.analysis.simulate import Simulation
from affray.automatic import play_on
from affray.campaign.stints import Stint
from affray.engine.position import Position
from affray.games.dragons.game import GAME, DragonsGame
from affray.games.dragons.rules.energy import energy_of
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.solver.arena import DEEDS, Arena
from affray.games.dragons.solver.arrays import Finishes
from affray.games.dragons.solver.duels_within import DuelsWithin
from affray.games.dragons.solver.heuristic import Heuristic, Weights
from affray.games.dragons.solver.interval_iteration import SmallMelee
from affray.games.dragons.solver.lookahead import Lookahead
from affray.games.dragons.solver.monte_carlo import Simple
from affray.games.dragons.solver.snapshot import snapshot_of
from affray.games.dragons.tactics import move_of, plays
from scripts import fit_dragons_heuristic as fitting
from tests.dragons.matches import dragon, scenario, share_won, teams
from tests.dragons.tables import DUEL, act, fight, set_energy
from tests.support import by_engine

KEEN = {"stat": "technique", "amount": 1, "on": "always"}
ARMOUR = {"stat": "effect", "amount": -1, "on": "incoming", "action": "finisher"}
TIRELESS = {"stat": "cost", "amount": -1, "action": "assault"}


SMALL = {"edition": "power", "max_exertion": 2}
PAIR = dragon("party", "Red", 2, KEEN), dragon("party", "Gold", 2), dragon("foes", "Blue", 3, ARMOUR)
EVEN_PAIR = dragon("party", "Red", 2), dragon("party", "Gold", 1), dragon("foes", "Blue", 3, KEEN)
ONE_EACH = dragon("party", "Red", 4), dragon("foes", "Blue", 4, KEEN)
OUTMATCHED = dragon("party", "Red", 6), dragon("foes", "Blue", 5, KEEN, {**ARMOUR, "amount": -4})


@pytest.mark.parametrize(
    ("sheets", "rulings", "tactics"),
    [
        (ONE_EACH, SMALL, "plain"),
        (ONE_EACH, SMALL, "escape"),
        (OUTMATCHED, {"max_exertion": 1}, "escape"),
        (PAIR, SMALL, "targets"),
        (PAIR, {"edition": "power", "max_exertion": 1, "cost_on_failure": False}, "targets"),
        (PAIR, {"edition": "power", "max_exertion": 1}, "targets,escape"),
    ],
)
def test_each_solver_agrees_with_the_default_analyst(sheets, rulings, tactics):
    position = scenario(*sheets, **rulings).position.with_tactics(tactics)
    fast, slow = GAME.analyst().plan(position.state).solution(position.state), solve_exactly(position)
    assert (fast.method, fast.error < 1e-8) == ("bounded", True)
    assert fast.outcomes == pytest.approx(slow.outcomes, abs=1e-6)
    assert bool(fast.outcomes["draw"]) == ("escape" in tactics)


@pytest.mark.parametrize("rulings", [{"max_exertion": 2}, {**SMALL, "cost_on_failure": False}])
@pytest.mark.parametrize("tactics", ["buff", "full,escape"])
def test_on_arrays_each_move_and_throw_does_what_the_referee_does(start, rulings, tactics):
    """With Buffs already in play, against an enemy who is hard to finish and one at the limit of Energy."""
    red = dragon("party", "Red", limits.ENERGY, TIRELESS, sources=["Spell"])
    campaign = start(fight(red, dragon("party", "Gold", 4), dragon("foes", "Blue", 3, ARMOUR, KEEN)))
    act(campaign, "buff Red 1 effect need=0", "1")
    act(campaign, "debuff Blue 1 technique need=0", "1")
    position = campaign.position.under(rulings).with_tactics(tactics)
    table, snapshot = position.state, snapshot_of(position.state)
    arena, actor = Arena(snapshot.lineup), np.zeros(1, dtype=int)
    now = arena.fight(snapshot)
    allowed = [arena.play(*move) for move in np.argwhere(arena.allowed(now, actor)[..., 0])]
    assert sorted(allowed) == sorted(plays(table, snapshot.conflict, "Red"))
    for play in allowed:
        begun = position.begin(position.check(move_of(table, "physical", "Red", play)), 1)[0]
        refereed = {}
        for answer, chance in begun.ask(1).throws().items():
            after = begun.answer(1, answer)[0].state
            conflict = after.conflicts.get("physical") or after.last.conflict
            gains = snapshot_of(after, True).gains.get(play.deed, {}) if after.conflicts else {}
            gain = gains[play.target] - snapshot.gains[play.deed][play.target] if gains else 0
            left = (energy_of(after.characters[who], "physical") for who in ("Red", play.target))
            key = (
                *left,
                abs(gain),
                bool(conflict.participants[play.target].fate),
                bool(conflict.participants["Red"].fate),
            )
            refereed[key] = refereed.get(key, 0) + float(chance)
        deed, target = DEEDS.index(play.deed), np.array([arena.names.index(play.target)])
        aim, throws, worked = arena.aim(deed, actor, target), arena.throws, {}
        row, effect = arena.terms(now, actor, aim, actor, target)
        done = arena.effects(deed, aim, throws.every, effect, now.energy[0], now.energy[target[0]])
        chances = throws.chances[row[0], throws.exertions.index(play.dice)]
        for chance, success, size, paid, left, felled in zip(
            chances, throws.success, *(d[:, 0] for d in done), strict=True
        ):
            gain = size if play.deed in snapshot.gains else 0
            key = (
                paid,
                paid if play.target == "Red" else left,
                gain,
                felled,
                success and play.deed == "escape",
            )
            worked[key] = worked.get(key, 0) + chance
        assert {key: chance for key, chance in worked.items() if chance} == pytest.approx(refereed), play


@pytest.mark.parametrize("tactics", ["buff", "full,escape"])
def test_the_referee_played_by_advice_wins_as_often_as_solve_says(tactics):
    red, blue = dragon("party", "Red", 9, sources=["Spell"]), dragon("foes", "Blue", 8, KEEN)
    melee = scenario(red, dragon("party", "Gold", 2), blue, dragon("foes", "Grey", 4), max_exertion=2)
    solved = affray.solve(melee, tactics=tactics)
    played = by_engine(melee.position.with_tactics(tactics), "best", 80, seed=1)
    assert (solved.method, solved.policy) == ("sampled", "good")
    assert np.mean(played.won) == pytest.approx(solved.outcomes["win"], abs=0.14)
    assert np.mean(played.lost) == pytest.approx(solved.outcomes["lose"], abs=0.14)
    assert np.mean(played.length) == pytest.approx(solved.length, rel=0.25)


def test_a_solved_melee_is_sampled_to_the_same_figures():
    melee = affray.load("dragons-melee")
    solved, sampled = (
        affray.solve(melee, tactics="targets"),
        affray.simulate(melee, tactics="targets", seed=1),
    )
    assert solved.method == "bounded"
    assert sum(solved.sides.values()) == pytest.approx(1)
    assert sampled.sides == pytest.approx(solved.sides, abs=0.005)
    assert (sampled.length, *sampled.toll.values()) == pytest.approx(
        (solved.length, *solved.toll.values()), rel=0.01
    )


@pytest.mark.parametrize(("sources", "least"), [((), 0.6), (("Spell",), 0.9)])
def test_three_a_side_good_play_beats_the_simple_policy(sources, least):
    snapshot = snapshot_of(teams((55, 50, 47), (54, 52, 46), sources).position.with_tactics("full").state)
    good = Lookahead(snapshot)
    assert share_won(snapshot, good, Simple(good.arena), 150) > least


def test_good_play_gives_little_away_to_best_play():
    snapshot = snapshot_of(teams((6, 7), (7, 6), edition="power").position.with_tactics("full").state)
    best = SmallMelee(snapshot)
    best.solve()
    assert 0.42 < share_won(snapshot, Lookahead(snapshot), best, 2000) < 0.52


def test_a_buff_that_wins_the_advantage_is_advised_and_is_what_affray_plays(start):
    lead = {"stat": "technique", "amount": 2, "on": "always"}
    campaign = start(fight(dragon("party", "Red", 56, sources=["Wind"]), dragon("foes", "Blue", 52, lead)))
    campaign.do("tactics buff")
    campaign.do("equip Red Gift technique 50 always action=buff")
    assert affray.solve(campaign, tactics="plain").outcomes["win"] == pytest.approx(0.145483820431736)
    assert affray.solve(campaign).outcomes["win"] > 0.85
    first = affray.advise(campaign).ranked[0]
    assert first.label.startswith("Buff own Technique")
    assert "win the advantage against Blue" in first.reason
    assert (first.move.source, first.move.stat, first.move.target) == ("Wind", "technique", "Red")
    assert affray.autoplay(campaign, exchanges=1)[0].text.startswith(
        f"Red: Buff on Red, by Wind, {first.move.dice} di"
    )


def test_full_leaves_escape_out_and_buffs_need_a_source():
    def verbs(tactics, who):
        position = affray.loads(DUEL).vary({"foes.0.spheres.Soma": 99} if who == "Blue" else {}).position
        return {move.verb for move in GAME.candidates(position.with_tactics(tactics).state)}

    assert verbs("full", "Red") == {"assault", "finisher", "buff", "debuff"}
    assert verbs("full", "Blue") == verbs("plain", "Red") == {"assault", "finisher"}
    assert verbs("escape", "Blue") == {"assault", "finisher", "escape"}


@pytest.mark.parametrize("tactics", ["plain", "targets", "full"])
def test_advice_gives_each_of_two_enemy_sides_its_own_chance(start, tactics):
    campaign = start("dragons-melee")
    set_energy(campaign, Wyvern=9)
    for who, side in (("Vashti", "foes"), ("Wyvern", "the wild")):
        advice, sides = (
            affray.Advisor().advise(campaign, tactics=tactics, quick=True),
            affray.solve(campaign, tactics=tactics).sides,
        )
        assert (advice.who, sum(sides.values())) == (who, pytest.approx(1, abs=0.01))
        assert advice.win == pytest.approx(sides[side], abs=advice.error + 0.015)
        if who == "Vashti":
            campaign.do("tie Wyvern")


def test_a_second_conflict_leaves_the_first_its_own_chance(start):
    campaign = start(DUEL)
    alone = affray.advise(campaign).win
    campaign.do("start social")
    assert affray.advise(campaign).win == pytest.approx(alone)
    solved = affray.solve(campaign)
    assert solved.conflicts["physical"]["win"] == pytest.approx(alone)
    assert affray.advise(campaign, who="Blue").win == pytest.approx(solved.conflicts["social"]["lose"])


def test_a_handed_dragon_acts_in_a_second_conflict_while_the_first_waits(start):
    campaign = start(DUEL)
    campaign.do("start social")
    campaign.do("assault conflict=physical")
    told = [e.text for entry in play_on(Stint(campaign, {"Blue"}, 2), affray.Advisor()) for e in entry.events]
    assert told[0].startswith("Blue: ")
    assert [prompt.who for prompt in map(campaign.position.ask, campaign.position.open)] == ["Red"]
    assert energy_of(campaign.position.state.characters["Blue"], "soul") < 50


@dataclass(frozen=True, kw_only=True)
class Gentle(Rulings):
    def target_number(self, advantage):
        return 3 - advantage

    def cost(self, dice, hits, total):
        return hits + 1


@dataclass(frozen=True, kw_only=True)
class NoBounce(Rulings):
    def after_loss(self, energy, loss):
        return max(0, energy - loss)


class Harder(Rulings):
    def finishes(self, size, energy):
        return size > energy


class JustSo(Rulings):
    """No threshold describes it, and it takes no array."""

    def finishes(self, size, energy):
        return size >= energy or size + 2 == energy


def under(house, position, **rulings):
    game = type("House", (DragonsGame,), {"rulings": house})()
    return Position(game, game.state(**vars(position.state) | {"rulings": house(**rulings)}))


@pytest.mark.parametrize(
    ("house", "sheets", "tactics"),
    [(Harder, ONE_EACH, "plain"), (JustSo, ONE_EACH, "plain"), (Harder, EVEN_PAIR, "targets")],
)
def test_another_threshold_for_a_finisher_is_solved(house, sheets, tactics):
    usual = scenario(*sheets, **SMALL).position.with_tactics(tactics)
    position = under(house, usual, **SMALL)
    truth = solve_exactly(position).outcomes
    assert truth != pytest.approx(solve_exactly(usual).outcomes, abs=0.002)
    solved = position.game.analyst().plan(position.state).solution(position.state)
    assert solved.outcomes == pytest.approx(truth, abs=1e-6)


@pytest.mark.parametrize("energy", [9, 5_000])
def test_on_arrays_a_finisher_defeats_whom_the_house_rule_says_at_any_size(energy):
    sizes, energies = np.array([[0], [energy - 2], [energy]]), np.array([0, 2, energy - 1, energy])
    finishes = Finishes(JustSo())
    assert finishes(sizes[:1], energies[:2]).tolist() == [[True, True]]
    assert finishes(sizes, energies).astype(int).tolist() == [[1, 1, 0, 0], [1, 1, 0, 1], [1, 1, 1, 1]]


def test_on_arrays_ordinary_play_waits_for_the_house_rules_threshold():
    position = under(Harder, scenario(*PAIR, **SMALL).position, **SMALL)
    simulation = Simulation(position, "simple")
    fast, slow = simulation.play(0, 20_000, 1)[0], simulation.by_engine(400, 1)
    assert simulation.on_arrays
    assert fast.length == pytest.approx(np.mean(slow.length), abs=4 * np.std(slow.length) / 400**0.5)


@pytest.mark.parametrize(("house", "followed"), [(Gentle, True), (NoBounce, False)])
def test_the_fast_solver_follows_a_house_rule_or_steps_aside(house, followed):
    usual = scenario(*ONE_EACH, **SMALL).position.with_tactics("escape")
    position = under(house, usual, **SMALL)
    game = position.game
    truth = solve_exactly(position).outcomes
    assert truth != pytest.approx(solve_exactly(usual).outcomes, abs=0.005)
    assert bool(game.analyst()) == followed
    if followed:
        assert game.analyst().plan(position.state).solution(position.state).outcomes == pytest.approx(
            truth, abs=1e-6
        )


def test_the_fitting_script_recovers_the_weights_that_made_its_chances():
    snapshot, weights = fitting.melee((6, 5), (7, 6, 5), "power"), Weights(0.6, 1.1, 0.3)
    fight = (arena := Arena(snapshot.lineup)).fight(snapshot, 200)
    fight.energy[:] = np.random.default_rng(0).integers(fight.energy + 1)
    wins = Heuristic(arena, DuelsWithin(arena, snapshot), fight, np.zeros(200, int), weights).now()
    assert fitting.fit(fitting.terms(arena, snapshot, fight), wins) == weights
