"""Age of Dragons: solving a duel beside plain value iteration, and simulating it beside the engine."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from benchmarks.measure import Growth, Ratio, cold, faster

DUEL = """
game = "dragons"
conflict = "physical"

[[party]]
name = "Challenger"
spheres = { Soma = %d }
lifepaths = { Warmaster = 45 }
skills = { Brawling = "Warmaster" }
attack = "Brawling"
defence = "Brawling"

[[foes]]
name = "Champion"
spheres = { Soma = %d }
lifepaths = { Skydancer = 20 }
skills = { Diving = "Skydancer" }
attack = "Diving"
defence = "Diving"
"""
ENERGIES = (55, 50)
RUNS = 1_000_000
ENGINE_RUNS = 1_000


def duel(scale: int = 1) -> Any:
    import affray

    scenario = affray.loads(DUEL % tuple(scale * energy for energy in ENERGIES))
    scenario.position.game.analyst()  # imports the solver, and solves nothing
    return scenario


def solver(scale: int) -> Callable[[], float]:
    from affray import solve

    scenario = duel(scale)
    return lambda: solve(scenario).outcomes["win"]


def oracle() -> Callable[[], float]:
    from affray.games.dragons.rulings import Rulings
    from tests.dragons.oracle import Attack, bounds, graph

    sides = [dict.fromkeys(("assault", "finisher"), Attack(lead)) for lead in (30, -30)]
    return lambda: bounds(graph(ENERGIES, sides, Rulings()))[0][ENERGIES]


def arrays(runs: int) -> Callable[[], float]:
    from affray import simulate

    scenario = duel()
    return lambda: simulate(scenario, runs=runs, seed=1).outcomes["win"]


def engine() -> Callable[[], float]:
    from affray.analysis.playout import Playout

    position = duel().position
    return lambda: Playout("best", seed=1).tally(position, ENGINE_RUNS).outcomes["win"] / ENGINE_RUNS


def require_close(ours: float, theirs: float, within: float) -> None:
    if abs(ours - theirs) > within:
        raise AssertionError(f"The answers differ: {ours} and {theirs}.")


def rows() -> Iterator[Ratio | Growth]:
    solved, plain = cold(solver, 1), cold(oracle, repeats=3)
    require_close(solved.answer, plain.answer, 1e-9)
    if solved.megabytes >= 1024:
        raise AssertionError(f"Solving took {solved.megabytes:.0f} MB.")
    yield faster("Dragons: solve a duel, Energy 55 and 50", "plain value iteration", solved, plain, 50, 200)

    sampled, played = cold(arrays, RUNS, repeats=3), cold(engine, repeats=1)
    for timed, runs in ((sampled, RUNS), (played, ENGINE_RUNS)):
        require_close(timed.answer, solved.answer, 4 * (solved.answer * (1 - solved.answer) / runs) ** 0.5)
    scaled = replace(played, seconds=played.seconds * RUNS / ENGINE_RUNS)
    beside = f"the engine, timed on {ENGINE_RUNS:,} duels and scaled"
    yield faster("Dragons: simulate a million duels", beside, sampled, scaled, 30, 200)

    yield Growth("Dragons: solve a duel, Energy 55 and 550", solved, cold(solver, 10, repeats=3))
    yield Growth("Dragons: simulate 1 and 10 million duels", sampled, cold(arrays, 10 * RUNS, repeats=1))
