"""Age of Dragons: solving a duel beside plain value iteration, and simulating it beside the engine."""

from collections.abc import Callable, Iterator

from benchmarks.conflicts import RUNS, arrays, beside_the_engine, engine, loaded, require_sample_of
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
ENGINE_RUNS = 1_000


def duel(scale: int = 1) -> str:
    return DUEL % tuple(scale * energy for energy in ENERGIES)


def solver(scale: int) -> Callable[[], float]:
    from affray import solve

    scenario = loaded(duel(scale))
    return lambda: solve(scenario).outcomes["win"]


def oracle() -> Callable[[], float]:
    from affray.games.dragons.rulings import Rulings
    from tests.dragons.oracle import Attack, bounds, graph

    sides = [dict.fromkeys(("assault", "finisher"), Attack(lead)) for lead in (30, -30)]
    return lambda: bounds(graph(ENERGIES, sides, Rulings()))[0][ENERGIES]


def rows() -> Iterator[Ratio | Growth]:
    solved, plain = cold(solver, 1), cold(oracle, repeats=3)
    if abs(solved.answer - plain.answer) > 1e-9:
        raise AssertionError(f"The answers differ: {solved.answer} and {plain.answer}.")
    if solved.megabytes >= 1024:
        raise AssertionError(f"Solving took {solved.megabytes:.0f} MB.")
    yield faster("Dragons: solve a duel, Energy 55 and 50", "plain value iteration", solved, plain, 50, 200)

    sampled, played = cold(arrays, duel(), RUNS, repeats=3), cold(engine, duel(), ENGINE_RUNS, repeats=1)
    for timed, runs in ((sampled, RUNS), (played, ENGINE_RUNS)):
        require_sample_of(solved.answer, timed, runs)
    yield beside_the_engine("Dragons", sampled, played, ENGINE_RUNS)

    yield Growth("Dragons: solve a duel, Energy 55 and 550", solved, cold(solver, 10, repeats=3))
    yield Growth(
        "Dragons: simulate 1 and 10 million duels", sampled, cold(arrays, duel(), 10 * RUNS, repeats=1)
    )
