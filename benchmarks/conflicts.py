"""What the games' benchmarks share: loading a conflict, and simulating it on arrays and through the engine."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from benchmarks.measure import Ratio, Timed, faster

RUNS = 1_000_000


def loaded(text: str) -> Any:
    import affray

    scenario = affray.loads(text)
    scenario.position.game.analyst()  # imports the solver, and solves nothing
    return scenario


def arrays(text: str, runs: int) -> Callable[[], float]:
    from affray import simulate

    scenario = loaded(text)
    return lambda: simulate(scenario, runs=runs, seed=1).outcomes["win"]


def engine(text: str, runs: int) -> Callable[[], float]:
    from affray.analysis.simulate import Simulation

    position = loaded(text).position
    return lambda: sum(Simulation(position).by_engine(runs, seed=1).won) / runs


def require_sample_of(chance: float, sample: Timed, runs: int) -> None:
    if abs(sample.answer - chance) > 4 * (chance * (1 - chance) / runs) ** 0.5:
        raise AssertionError(f"{runs:,} runs win {sample.answer} of the duels, and should win {chance}.")


def beside_the_engine(game: str, sampled: Timed, played: Timed, engine_runs: int) -> Ratio:
    scaled = replace(played, seconds=played.seconds * RUNS / engine_runs)
    beside = f"the engine, timed on {engine_runs:,} duels and scaled"
    return faster(f"{game}: simulate a million duels", beside, sampled, scaled, 30, 200)
