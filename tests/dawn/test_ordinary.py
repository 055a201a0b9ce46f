"""Ordinary play, the opponents' script, and the knobs that are tuned on them."""

import copy
import random

import numpy as np
import pytest

import affray
from affray.analysis.advise import Advisor
from affray.analysis.default_analyst.playout import Player, Playout
from affray.automatic import play_on
from affray.campaign.stints import Stint
from affray.games.dawn import ordinary
from affray.games.dawn.game import GAME
from affray.games.dawn.moves.defence import Defend
from affray.games.dawn.solver.fighters import NO
from affray.games.dawn.solver.model import Terms
from affray.games.dawn.solver.monte_carlo import Field
from affray.games.dawn.solver.offers import defences, offers
from affray.games.dawn.solver.plans import GoodPlan
from affray.games.dawn.solver.players import Ordinary
from affray.games.dawn.solver.value_iteration import Action
from affray.scenarios.scenario import check
from tests.dawn import scripted
from tests.dawn.tables import fight, hands, play, timed

RUN = np.zeros(1, dtype=np.intp)


def played(scenario, policy="simple", runs=4_000, tactics="full"):
    return affray.simulate(scenario, policy=policy, tactics=tactics, runs=runs, seed=1, workers=1)


def wins(scenario, **how):
    return played(scenario, **how).outcomes["win"]


def lopsided(seed):
    """A scenario, and the same party and foes for `scripted`."""
    luck, file = random.Random(seed), {"game": "dawn", "conflict": "fight", "party": [], "foes": []}
    party, foes = [], []
    for place in range(1 + seed % 5):
        skill, attribute, asset = luck.choice([4, 8, 10]), luck.choice([8, 10]), luck.choice([0, 6])
        doubles, heals = luck.choice([0, 2, 999]), luck.random() < 0.4
        dice = {"skill": skill, "attribute": attribute, "asset": asset}
        party.append(dice | {"doubles": doubles, "heals": heals, "cp": 3, "hurt": 0})
        sfx = [{"name": "Twin", "effect": "double", "trait": "Skill"}] * bool(doubles)
        sheet = {"abilities": {"Skill": skill}, "attributes": {"Agility": attribute}}
        sheet |= {"assets": {"Tool": asset} if asset else {}, "magical": ["Skill"] * (doubles == 2)}
        sfx += [{"name": "Mend", "effect": "step_down_complication"}] * heals
        file["party"].append({"name": f"Hero {place}", "sfx": sfx, **sheet})
    for place in range(luck.randint(1, 2)):
        kind = luck.choice(["boss", "mob", "character"])
        dice = [luck.choice([4, 8, 8, 10]) for _ in range(luck.randint(3, 6))]
        sheet = {"pool": dice} if kind == "character" else {"dice": dice}
        foes.append({"hurt": 0, "cp": 3 * (kind == "boss"), "pool": sheet.get("pool", [])})
        foes[-1] |= {} if kind == "character" else {"group": dice}
        sheet |= {"sfx": [{"name": "Roar", "effect": "double"}]} if kind == "boss" else {}
        file["foes"].append({"name": f"Foe {place}", "kind": kind, **sheet})
    return check(file, "generated"), party, foes


@pytest.mark.parametrize("seed", range(6))
def test_the_figures_are_those_of_a_table_scripted_from_the_rules(seed):
    scenario, *sides = lopsided(seed)
    luck, runs = random.Random(seed), 1_500
    won, rolls = np.array([scripted.fight(*copy.deepcopy(sides), luck) for _ in range(runs)]).T
    said = played(scenario, runs=10_000)
    assert said.outcomes["win"] == pytest.approx(won.mean(), abs=(3.5 * won.std() + 0.1) / runs**0.5)
    assert said.length == pytest.approx(rolls.mean(), abs=3.5 * rolls.std() / runs**0.5)


class Compared(Player):
    """It plays by the real rules, and holds the arrays to each of its decisions."""

    def __init__(self):
        super().__init__(GAME)
        self.seen = set()

    def _on_arrays(self, terms, state, standing, defender=None):
        player, field, turn = Ordinary(terms, state), Field(terms, standing, 1), standing.front.turn
        if defender is None and (prep := player.prepare(field, turn, RUN)[0]) != NO:
            return None, Action(prep)
        while True:
            who = turn if defender is None else defender
            target, purchase, lent = (
                np.ravel(each)[0] for each in player.choose(field, turn, who, RUN, None)
            )
            if target != NO:
                return terms.fighters[who].name, Action(NO, target, purchase, lent)
            turn += 1

    def move(self, state):
        move = super().move(state)
        assert move in GAME.candidates(state)
        self.seen.add(move.verb)
        if move.verb != "strike":
            terms = Terms(state)
            offer = next(each for each in offers(terms, state, terms.start) if each.move == move)
            who, action = self._on_arrays(terms, state, terms.start)
            assert (offer.who, offer.action) == (who or offer.who, action)
        return move

    def picks(self, state, exchange, choice):
        picks, terms = super().picks(state, exchange, choice), Terms(state)
        assert isinstance(exchange, Defend) and picks in choice.answers
        offer = next(each for each in defences(terms, state, terms.start, exchange) if each.picks == picks)
        assert offer.action == self._on_arrays(terms, state, terms.start, terms.turn_of(offer.who))[1]
        return picks


@pytest.mark.parametrize(
    ("scenario", "tactics", "verbs"),
    [
        (lambda: affray.load("dawn-siege"), "full", {"attack", "strike", "sfx", "opportunity"}),
        (lambda: affray.load("dawn-siege"), "plain", {"attack"}),
        (lambda: affray.load("dawn-flood"), "full", {"next", "buy", "opportunity"}),
        (lambda: affray.loads(fight('pool = "4d8"')), "full", {"attack", "strike", "sfx", "opportunity"}),
        (lambda: affray.loads(timed(6, "hard", "hard")), "help,sfx", {"next", "buy", "sfx"}),
    ],
)
def test_the_real_rules_and_the_arrays_make_the_same_decisions(scenario, tactics, verbs):
    player, state = Compared(), scenario().position.with_tactics(tactics).state
    Playout(player, 1).runs((state, None, None), 4)
    assert player.seen == verbs


@pytest.mark.parametrize("name", ["dawn-siege", "dawn-flood"])
def test_the_home_pages_examples_are_a_fair_fight_in_which_ordinary_play_beats_random(name):
    assert f"example{name.removeprefix('dawn')}" in GAME.showcase
    scenario = affray.load(name)
    assert 0.55 < (win := wins(scenario)) < 0.85
    assert wins(scenario, policy="random", runs=60) < win


@pytest.mark.parametrize("seed", [1, 3])
def test_good_play_does_no_worse(seed):
    scenario, *_ = lopsided(seed)
    good, simple = played(scenario, "best", 8_000), played(scenario, runs=8_000)
    assert good.outcomes["win"] > simple.outcomes["win"] - good.error - simple.error


def test_where_ordinary_play_wins_the_trial_it_is_what_advice_ranks_first(monkeypatch):
    monkeypatch.setattr("affray.games.dawn.solver.lookahead.WORTH_PREPARING", np.inf)
    state = affray.load("dawn-siege").vary({"opportunities": 2}).position.with_tactics("full").state
    plan = GoodPlan(Terms(state), state)
    assert isinstance(plan.player(), Ordinary)
    assert plan.advice(state, None).ranked[0].move == ordinary.move(state)


def test_it_is_told_in_the_sentences_that_apply():
    siege, told = affray.load("dawn-siege").position, GAME.analyst().rule_of_thumb
    assert told(siege.state) == (
        "Everyone attacks the first opponent still standing.",
        "Whoever has the CP buys their first SFX that doubles or steps up a die.",
    )
    full = told(siege.with_tactics("full").state)
    assert len(full) == 5 and "nearest to going out" in full[0] and "never a d4" in full[1]


def test_a_party_that_ends_better_off_pays_no_negative_toll():
    hurt = affray.loads(fight('kind = "mob"\ndice = "d4"')).vary(
        {"party.0.complications": {"Cut": 10}, "party.0.sfx": [], "party": 1, "opportunities": 3}
    )
    for solution in (affray.solve(hurt, tactics="opportunities"), played(hurt, tactics="opportunities")):
        assert 0 <= solution.toll["Complication steps"] < 0.05


@pytest.mark.parametrize(
    "more",
    [{"foes.0.assets": {"Weed": die}} for die in (4, 6, 8)]
    + [{"foes.0.dice": f"4d10 d{die}"} for die in (4, 6)],
)
def test_one_more_die_for_a_foe_does_not_help_the_party(more):
    scenario = affray.load("dawn-siege")
    before, after = (played(each, runs=10_000) for each in (scenario, scenario.vary(more)))
    assert after.outcomes["win"] < before.outcomes["win"] + before.error


BOSS = """
kind = "boss"
dice = "3d10"
assets = { Weed = "d4" }
sfx = [{ name = "Lash", effect = "double", trait = "Weed" }]
"""


@pytest.mark.parametrize(
    ("tactics", "line", "rolled"),
    [
        ("full", "attack", (10, 10, 10)),
        ("opportunities", "attack all_dice", (10, 10, 10, 4)),
        ("opportunities", "attack defence=Weed", (10, 10, 10, 4)),
        ("plain", "attack", (10, 10, 10, 4)),
    ],
)
def test_a_foe_leaves_out_a_die_that_only_hurts_it_unless_the_gm_says_otherwise(start, tactics, line, rolled):
    campaign = start(fight(BOSS))
    campaign.do(f"tactics {tactics}")
    said = " ".join(event.text for event in campaign.do(line))
    assert hands(campaign)[1] == rolled
    assert ("Wolf leaves out d4" in said) == (4 not in rolled)
    assert campaign.position.state.characters["Wolf"].cp == 3, "doubling that die would be CP thrown away"


def test_so_does_one_that_is_handed_to_affray(start):
    campaign = start(fight(BOSS))
    campaign.do("tactics opportunities")
    for who in ("Ada", "Bo"):
        play(campaign, f"attack {who}", "2 2 2", "3 3 2")
    list(play_on(Stint(campaign, {"Wolf"}), Advisor()))
    (exchange,) = campaign.position.open.values()
    assert exchange.attack.dice == (10, 10, 10)


@pytest.mark.parametrize(
    ("foes", "values"),
    [
        ([{"kind": "boss", "dice": "5d10", "abilities": {"Tide": 10}}], {"5d8", "2d10 3d8", "7d12"}),
        ([{"kind": "mob", "dice": "3d4"}], {"3d4", "d6 2d4", "6d12"}),
        ([{"pool": "d10 2d8 d6"}, {"kind": "mob", "dice": "4d6"}], {"d10 2d8 d6", "2d10 2d8", "5d12"}),
    ],
)
def test_the_first_knob_runs_from_easy_to_hard_in_steps_fine_enough_to_meet_a_target(foes, values):
    named = [{"name": f"Foe {place}", **foe} for place, foe in enumerate(foes)]
    scenario = affray.load("dawn-siege").vary({"foes": named})
    knob, *_ = GAME.knobs(scenario.file)
    assert values <= set(knob.values)
    chances = np.array([wins(scenario.vary({knob.key: value}), runs=1_000) for value in knob.values])
    assert chances[0] > 0.95 and chances[-1] < 0.1 and np.diff(chances).max() < 0.2
    assert max(abs(chances - target).min() for target in (0.6, 0.65, 0.7, 0.75)) < 0.06


def test_a_knob_adds_or_takes_away_a_minion():
    scenario = affray.load("dawn-siege")
    *_, knob = GAME.knobs(scenario.file)
    assert (knob.key, knob.values) == ("foes.1", (0, 1, 2, 3, 4))
    assert [len(scenario.vary({knob.key: count}).file.foes) for count in knob.values] == [1, 2, 3, 4, 5]
