"""A designer says how each side plays, and what to measure."""

from dataclasses import replace

import pytest

import affray
from affray.analysis.default_analyst.graph import Budget, Graph
from affray.analysis.default_analyst.opposition import strongest
from affray.analysis.default_analyst.tally import Tally
from affray.kit.solving import OutOfReach, Policies
from tests.support import ROOT, run


@pytest.fixture
def delve(monkeypatch):
    monkeypatch.setenv("AFFRAY_PLUGINS", str(ROOT / "examples" / "games"))
    return affray.load("delve")


@pytest.mark.parametrize(
    ("first", "tactics", "spells", "move"),
    [
        ("Odo", ("heal",), 1, "Odo: Heal (target Sel)"),
        ("Odo", (), 1, "Odo: Attack (target Brigand)"),
        ("Odo", ("heal",), 0, "Odo: Attack (target Brigand)"),
        ("Troll", ("heal",), 1, "Troll: Attack (target Pike)"),
    ],
)
def test_a_side_takes_the_first_of_its_wishes_that_is_allowed(delve, first, tactics, spells, move):
    game, state = delve.position.game, delve.position.state
    state = state.change("Sel", hp=0).change("Hound", hp=0).change("Odo", spells=spells)
    state = replace(state, initiative=dict.fromkeys(state.characters, 1) | {first: 20}, tactics=tactics)
    assert str(game.ordinary_move(state)) == move and game.ordinary_move(state) in game.candidates(state)


def test_the_toll_has_the_designers_measures_and_the_play_its_words(delve):
    healing, plain = (
        affray.simulate(delve, runs=60, seed=1, policy="simple", tactics=t) for t in (None, "plain")
    )
    assert healing.toll["Spells left"] < 2 and plain.toll["Spells left"] == 3
    assert healing.strategy[1] == "The foes: Attack the hero with the fewest HP."


def test_a_hopeless_search_is_given_up_early_and_always_at_the_same_point(delve, monkeypatch):
    game, state, seen = delve.position.game, delve.position.state, []
    monkeypatch.setattr(game, "outcome", lambda state: seen.append(state))
    stops = []
    for _ in range(2):
        with pytest.raises(OutOfReach, match="too long"):
            Graph(game, (state, None, None), Budget(20_000))
        stops.append(len(seen))
    # Each of these points takes over 20 units, so the whole budget would cover hundreds.
    assert stops[1] == 2 * stops[0] < 400


def test_a_roll_that_cannot_be_weighed_is_thrown_and_its_conflict_sampled(tmp_path, monkeypatch):
    score = (ROOT / "examples" / "games" / "score.py").read_text()
    opposed = "kit.Reading([6] * 8, lambda f: Result.SUCCESS if sum(f[:4]) > sum(f[4:]) else Result.FAILURE)"
    score = score.replace("action_roll(state.characters[self.who].rating + self.push)", "OPPOSED")
    (tmp_path / "score.py").write_text(f"{score}\nOPPOSED = {opposed}\n")
    monkeypatch.setenv("AFFRAY_PLUGINS", str(tmp_path))
    shown = run("play", "score", typed="act Linnet\n6 6 6 6 1 1 1 1\nquit").stdout
    assert "Act: 8d6 (sampled)" in shown and "Progress goes from 0 to 2" in shown
    solved = affray.solve(affray.load("score").vary({"goal": 2, "doom": 2}))
    assert solved.method == "sampled" and abs(solved.outcomes["win"] - 0.4595) < 1.5 * solved.error


def test_a_trial_too_small_to_tell_leaves_a_side_with_the_play_that_was_written_for_it():
    def trial(policies, runs, seed):
        return Tally({"win": 2, "lose": 2, "draw": 0})

    good = Policies("good", "good")
    assert strongest(good, trial, 4) == good
    assert strongest(good, trial, 4, trusted=(True, False)) == ("simple", "good")
