"""Ordinary and good play in lopsided fights, beside a script that shares no code with them."""

import random

import numpy as np
import pytest

import affray
from affray.analysis.default_analyst.playout import Player, Playout, RandomPlayer
from affray.automatic import next_command
from affray.games.dragons.game import GAME
from affray.games.dragons.solver.arena import Arena
from affray.games.dragons.solver.good_plan import GoodPlan
from affray.games.dragons.solver.snapshot import snapshot_of
from affray.games.dragons.tactics import move_of
from affray.kit.solving import Policies
from tests.dragons import script
from tests.dragons.matches import scenario, teams
from tests.dragons.tables import act, fight, sheet

ANALYST = GAME.analyst()
PARTY = [(True, 55, 80, False), (True, 48, 73, True), (True, 50, 70, False), (True, 42, 62, True)]


def written(sheets, power=False):
    """The script's sheets, each a side, Energy, Technique and whether they have a source, as a scenario."""
    tables = []
    for place, (party, energy, technique, source) in enumerate(sheets):
        skill = {"stat": "technique", "amount": technique - energy, "on": "always"}
        tables.append(
            sheet("party" if party else "foes", f"D{place}", energy, skill, sources=["Spell"] * source)
        )
    return scenario(*tables, edition="power" if power else "effect")


def boss(soma):
    return [*PARTY, (False, soma, soma + 30, False)]


def lopsided(seed):
    """A party of one to five against a boss, a boss and minions, or a swarm; and whether it is in `power`."""
    pick, power = random.Random(seed), seed % 2 == 1
    heads = pick.randint(1, 5)
    foes = [[20 + 42 * heads], [25 + 26 * heads, 25, 20], [30] * (heads + 2)][seed % 3]

    def dragon(party, energy):
        technique, scale = energy + pick.randint(5, 35), 10 if power else 1
        return party, energy // scale, technique // scale, pick.random() < 0.3

    party = [dragon(True, pick.randint(40, 65)) for _ in range(heads)]
    return [*party, *(dragon(False, energy) for energy in foes)], power


def full(fight):
    return fight.position.with_tactics("full").state


def played(state, party, foes, runs):
    """Straight from the game's own arrays, so that no trial of policies can make up for poor play."""
    policies = Policies(party, foes)
    plan = GoodPlan(snapshot_of(state)) if policies.planned else None
    return ANALYST.batch(state, policies, plan)(runs, np.random.default_rng(1))


@pytest.mark.parametrize(("sheets", "power"), [(boss(190), False), *map(lopsided, range(6))])
def test_ordinary_play_is_the_scripts_and_lies_between_random_and_good_play(sheets, power):
    state, (win, length) = full(written(sheets, power)), script.figures(sheets, power, 1200)
    ordinary = played(state, "simple", "simple", 5000)
    assert ordinary.won.mean() == pytest.approx(win, abs=0.045)
    assert ordinary.length.mean() == pytest.approx(length, rel=0.03)
    assert (ordinary.won | ordinary.lost).all()
    assert played(state, "random", "simple", 500).won.mean() <= win
    assert played(state, "simple", "random", 500).won.mean() >= win
    party, foes, both = (
        played(state, *pair, 200).won.mean()
        for pair in (("good", "simple"), ("simple", "good"), ("good", "good"))
    )
    assert party > max(win, both) - 0.07
    assert foes < min(win, both) + 0.07


class Watcher(Player):
    """Shows each position to `check`, and plays as `player` does."""

    def __init__(self, player, check):
        self.game, self._player, self._check = GAME, player, check

    def move(self, state):
        self._check(state)
        return self._player.move(state)


def watch(state, player, check, runs):
    for seed in range(runs):
        Playout(Watcher(player, check), seed).conflict((state, None, None), 30)


@pytest.mark.parametrize("power", [False, True])
def test_on_arrays_ordinary_play_makes_the_referees_move(power):
    ratings = [(True, 52, 61, True), (True, 45, 45, True), (False, 56, 56, True), (False, 50, 66, True)]
    sheets = [(party, e // 8, t // 10, True) for party, e, t, _ in ratings] if power else ratings
    verbs = set()

    def check(state):
        snapshot = snapshot_of(state)
        arena = Arena(snapshot.lineup)
        deed, target = arena.ordinary(arena.fight(snapshot), np.array([arena.names.index(snapshot.actor)]))
        move = move_of(state, snapshot.name, snapshot.actor, arena.play(deed[0], target[0], 0))
        assert move == GAME.ordinary_move(state) == GAME.candidates(state)[0]
        verbs.add(move.verb)

    for player in (Player(GAME), RandomPlayer(GAME, 1)):
        watch(full(written(sheets, power)), player, check, 4)
    assert verbs == {"assault", "finisher", "buff", "debuff"}


def test_a_huge_boss_fells_the_weakest_first_and_wins():
    state = full(written(boss(350)))
    assert ANALYST.plan(state).first(state, None).label == "D4: Assault on D3, 3 dice"
    assert played(state, "good", "good", 200).lost.mean() > 0.98


@pytest.mark.parametrize("soma", [30, 190, 350])
def test_good_play_never_tries_a_finisher_that_cannot_defeat(soma):
    start = full(written(boss(soma)))
    plan, margins = ANALYST.plan(start), []

    def check(state):
        move = plan.first(state, None).move
        snapshot = plan.snapshot(state)
        if move.verb == "finisher":
            margins.append(6 * move.dice + snapshot.gains["effect"][move.who] - snapshot.energy[move.target])

    watch(start, Player(GAME), check, 2)
    assert min(margins) >= 0


@pytest.mark.parametrize("tactics", ["plain", "full"])
@pytest.mark.parametrize("heads", [1, 50])
def test_at_any_size_quick_advice_and_a_handed_dragon_have_the_rule_of_thumb(heads, tactics):
    crowd = teams([9000] * heads, [*[9000] * (heads - 1), 8000])
    advice = affray.Advisor().advise(crowd, tactics=tactics, quick=True)
    (only,) = advice.ranked
    assert (only.move.verb, only.move.target, advice.error) == ("assault", f"foes {heads - 1}", 0.5)
    assert "unknown" in only.reason
    handed = next_command(crowd.position.with_tactics(tactics), affray.Advisor(), {"party 0"})
    assert (handed.verb, handed.values["target"]) == ("assault", only.move.target)


def test_advice_counts_a_run_that_it_cut_short_as_unknown():
    clumsy = {"stat": "need", "amount": 3, "action": "finisher"}
    sheets = (sheet(group, group, 200, clumsy, sources=["Spell"]) for group in ("party", "foes"))
    advice = affray.advise(scenario(*sheets, max_exertion=1), tactics="buff")
    assert advice.win == pytest.approx(0.5, abs=0.1)
    assert advice.error >= 0.5


def test_a_plain_melee_is_not_advised_to_try_a_hopeless_finisher():
    assert {move.verb for move in GAME.candidates(written(boss(350)).position.state)[:12]} == {"assault"}


def test_the_knobs_bring_a_huge_boss_to_any_fair_chance_and_count_his_minions():
    huge = scenario(*(sheet("party", f"D{n}", 50) for n in range(4)), sheet("foes", "Boss", 350))
    (soma,) = GAME.knobs(huge.file)
    near = [value for value in soma.values if 165 < value < 215]
    wins = [played(full(huge.vary({soma.key: value})), "simple", "simple", 3000).won.mean() for value in near]
    assert all(min(abs(win - target) for win in wins) < 0.05 for target in (0.6, 0.65, 0.7, 0.75))
    pack = teams([50], [20, 50, 50]).vary({"foes.1.spheres.Soma": 90})
    *spheres, minions = GAME.knobs(pack.file)
    assert [knob.key for knob in spheres] == ["foes.0.spheres.Soma", "foes.1.spheres.Soma"]
    heads = [len(pack.vary({minions.key: count}).file.foes) for count in minions.values]
    assert (minions.key, heads) == ("foes.2", [2, 3, 4, 5, 6])


@pytest.mark.parametrize("example", ["dragons", "dragons-melee"])
def test_the_examples_are_fair_in_ordinary_play(example):
    assert 0.55 < played(full(affray.load(example)), "simple", "simple", 100_000).won.mean() < 0.85


@pytest.mark.parametrize("ending", ["withdraw Wyvern defeated", "withdraw Red defeated", "end"])
def test_an_encounter_lands_as_written_whatever_came_before(start, ending):
    party, armour = (
        sheet("party", "Red", 60, sources=["Spell"]),
        {"stat": "effect", "amount": -9, "on": "incoming"},
    )
    campaign = start(fight(party, sheet("foes", "Wyvern", 30, armour)))
    act(campaign, "buff 3 effect", "6 6 6")
    campaign.do("situation Rain technique -5")
    campaign.do(ending)
    campaign.bring(affray.loads(fight(sheet("foes", "Ogre", 40))))
    alone = snapshot_of(scenario(party, sheet("foes", "Ogre", 40)).position.state)
    landed = snapshot_of(campaign.position.state)
    assert (landed.energy, landed.lineup) == (alone.energy, alone.lineup)


def test_a_foe_who_was_beaten_two_conflicts_ago_is_not_met_again(start):
    campaign = start(fight(sheet("party", "Red", 60), sheet("foes", "Wyvern", 30)))
    for line in ("withdraw Wyvern defeated", "foe Ogre 40", "start physical Red Ogre", "end"):
        campaign.do(line)
    assert set(GAME.beaten(campaign.position.state)) == {"Wyvern"}
