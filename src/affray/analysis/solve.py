"""The odds of a whole conflict under best play."""

from dataclasses import replace

from affray.analysis.planner import Planner
from affray.analysis.simulate import Simulation, open_exchange_notes
from affray.analysis.subjects import Subject, require_conflict
from affray.kit.forms import describe, move_to_json
from affray.kit.solving import Solution

# A sample stops at so many runs or so many exchanges in all, whichever comes first: seconds, at any size.
_ON_ARRAYS = (200_000, 10_000_000, 50)
_BY_ENGINE = (4_000, 30_000, 2)
_SEED = 0


def solve(subject: Subject) -> Solution:
    """Solve a scenario, or the rest of a campaign's conflict. Where it must sample, it says so."""
    position, planner = subject.position, Planner()
    require_conflict(position)
    if plan := planner.plan(position):
        solved = plan.solution(position.state)
        return replace(solved, assumptions=(*open_exchange_notes(position), *solved.assumptions))
    simulation = Simulation(position, "best", planner)
    most, exchanges, pilot = _ON_ARRAYS if simulation.on_arrays else _BY_ENGINE
    length = max(1.0, simulation.play(0, pilot, _SEED).length / pilot)
    crowd = max(1.0, len(position.game.cast(position.state)) / 5)
    sampled = simulation.run(max(pilot, min(most, int(exchanges / length / crowd))), _SEED)
    move = position.game.candidates(position.state)[0]
    return replace(sampled, best=move_to_json(move), best_text=f"{describe(move)} (the simple policy's move)")
