"""The odds of a whole conflict under best play."""

from dataclasses import replace
from typing import Any

from affray.analysis.assumed import differing, idle_rulings
from affray.analysis.planner import Planner
from affray.analysis.simulate import Simulation, among, open_exchange_notes
from affray.analysis.strategy import strategy_of
from affray.analysis.subjects import Named, Subject, Tactics, conflicts_of, position_of, require_conflict
from affray.kit.forms import describe, move_to_json
from affray.kit.position import Position
from affray.kit.solving import Solution
from affray.search.good import GoodPlay

# A sample stops at so many runs or so many exchanges in all, whichever comes first: seconds, at any size.
_ON_ARRAYS = (200_000, 10_000_000, 50)
_BY_ENGINE = (4_000, 30_000, 2)
_SPREAD_SHARE = 0.1
_SEED = 0


def solve(subject: Subject | Named, *, tactics: Tactics = None, detail: bool = False) -> Solution:
    """Solve a scenario, or the rest of a campaign's conflict. Where it must sample, it says so.

    `detail` takes a little longer to be sure of `lengths`, `out` and `strategy`.
    """
    return solve_position(position_of(subject, tactics), detail=detail)


def solve_position(position: Position[Any], *, detail: bool, share: float = 1) -> Solution:
    """A sample takes this `share` of its usual runs."""
    require_conflict(position)
    *older, (name, newest) = conflicts_of(position).items()
    others = {title: _solve_one(each, share, detail=False) for title, each in older}
    solved, state = among(_solve_one(newest, share, detail=detail), name, others), position.state
    idle = idle_rulings(position.game, state.tactics, differing(state.rulings, type(state.rulings)()))
    return replace(solved, assumptions=(*idle, *solved.assumptions))


def _solve_one(position: Position[Any], share: float, *, detail: bool) -> Solution:
    state, planner = position.state, Planner(position.game)
    plan = planner.plan(state)
    if plan and plan.best:
        solved = plan.solution(state)
        notes = (*open_exchange_notes(position), *solved.assumptions)
        solved = replace(solved, assumptions=notes, tactics=state.tactics)
        if detail and not solved.lengths:
            solved = _with_spread(solved, Simulation(position, "best", planner))
    else:
        solved = _sampled(Simulation(position, "best", planner), share)
    if detail and plan and not solved.strategy:
        solved = replace(solved, strategy=plan.strategy(state) or strategy_of(planner, state))
    return solved


def _sampled(simulation: Simulation, share: float) -> Solution:
    total = simulation.tally(_runs(simulation, share), _SEED)
    outcomes, error = total.less_luck()
    sampled = replace(simulation.solution(total, _SEED), outcomes=outcomes, error=error)
    plan, position = simulation.plan, simulation.position
    first = plan.first(position.state, None) if plan else None
    move = (first and first.move) or position.game.candidates(position.state)[0]
    return replace(
        sampled,
        best=move_to_json(move),
        best_text=f"{first.label} (good play's move)"
        if first
        else f"{describe(move)} (the simple policy's move)",
    )


def _with_spread(solved: Solution, simulation: Simulation) -> Solution:
    sampled = simulation.solution(simulation.tally(_runs(simulation, _SPREAD_SHARE), _SEED), _SEED)
    out, parts = (solved.out, ("lengths",)) if solved.out else (sampled.out, ("lengths", "out"))
    return replace(solved, lengths=sampled.lengths, out=out, spread_runs=sampled.runs, spread_of=parts)


def _runs(simulation: Simulation, share: float = 1) -> int:
    plan, position = simulation.plan, simulation.position
    if isinstance(plan, GoodPlay):
        return plan.runs((position.state, None, None))
    most, exchanges, pilot = _ON_ARRAYS if simulation.on_arrays else _BY_ENGINE
    length = max(1.0, simulation.play(0, pilot, _SEED)[0].length)
    crowd = max(1.0, sum(member.present for member in position.game.cast(position.state)) / 5)
    fitting = (plan.sample if plan and plan.sample else exchanges / crowd) / length
    return max(pilot, int(share * min(most, fitting)))
