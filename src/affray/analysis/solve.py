"""The odds of a whole conflict: solved under best play where that can be done, and otherwise sampled."""

from dataclasses import replace
from typing import Any

from affray.analysis.assumed import differing, idle_rulings
from affray.analysis.default_analyst.toll import standing_party
from affray.analysis.policies import BEST, has_choices, play_text, read_policies
from affray.analysis.simulate import among
from affray.analysis.simulation import Simulation, open_exchange_notes
from affray.analysis.strategy import strategy_of
from affray.analysis.subjects import Named, Subject, Tactics, conflicts_of, position_of, require_conflict
from affray.engine.position import Position
from affray.kit.move_fields import describe, move_to_json
from affray.kit.solving import Policies, Policy, Solution

_SPREAD_SHARE = 0.1
_SEED = 0


def solve(
    subject: Subject | Named,
    *,
    tactics: Tactics = None,
    policy: Policy = "best",
    foe_policy: Policy | None = None,
    detail: bool = False,
) -> Solution:
    """Solve a scenario, or the rest of a campaign's conflict. Where it must sample, it says so.

    The `policy` "simple" is ordinary play. `detail` takes a little longer to be sure of `lengths`, `out`,
    `any_out` and `strategy`.
    """
    return solve_position(position_of(subject, tactics), read_policies(policy, foe_policy), detail=detail)


def solve_position(
    position: Position[Any],
    policies: Policies = BEST,
    *,
    detail: bool = False,
    share: float = 1,
    workers: int | None = 1,
) -> Solution:
    """A sample takes this `share` of its usual runs and, with `workers` None, every core once that repays itself."""
    require_conflict(position)
    *older, (name, newest) = conflicts_of(position).items()
    others = {title: _solve_one(each, policies, share, workers, detail=False) for title, each in older}
    solved, state = (
        among(_solve_one(newest, policies, share, workers, detail=detail), name, others),
        position.state,
    )
    idle = idle_rulings(position.game, state.tactics, differing(state.rulings, type(state.rulings)()))
    return replace(solved, assumptions=(*idle, *solved.assumptions))


def _solve_one(
    position: Position[Any], asked: Policies, share: float, workers: int | None, *, detail: bool
) -> Solution:
    state, choices = position.state, has_choices(position)
    simulation = Simulation(position, asked if choices else BEST)
    plan = simulation.plan
    if plan and simulation.policies == BEST:
        solved = plan.solution(state)
        notes = (*open_exchange_notes(position), *solved.assumptions)
        solved = replace(solved, assumptions=notes, tactics=state.tactics, policy=asked.party)
        solved = _with_spread(solved, simulation, share) if detail else solved
    else:
        solved = _sampled(simulation, share, workers)
    if detail and choices and plan and simulation.policies.party in ("best", "good") and not solved.strategy:
        solved = replace(solved, strategy=strategy_of(simulation.planner, plan, state))
    return solved


def _sampled(simulation: Simulation, share: float, workers: int | None) -> Solution:
    total = simulation.tally(simulation.usual_runs(share), _SEED, workers=workers)
    outcomes, error = total.less_luck()
    sampled = replace(simulation.solution(total, _SEED), outcomes=outcomes, error=error)
    plan, game, state = simulation.plan, simulation.position.game, simulation.position.state
    policy = simulation.policies.of(game.party_moves(state))
    first = plan.first(state, None) if plan and policy in ("best", "good") else None
    move = (first and first.move) or game.ordinary_move(state)
    if policy == "random" or move is None:
        return sampled
    label = first.label if first else describe(simulation.position.check(move))
    return replace(sampled, best=move_to_json(move), best_text=f"{label} (in {play_text(policy)})")


def _with_spread(solved: Solution, simulation: Simulation, share: float) -> Solution:
    """Sample whatever the plan does not work out."""
    party = standing_party(simulation.position.game, simulation.position.state)
    if solved.any_out is None and len(party) == 1 and party <= solved.out.keys():
        solved = replace(solved, any_out=solved.out[party.pop()])
    lacking = tuple(part for part in ("lengths", "out", "any_out") if vars(solved)[part] in (None, {}))
    if lacking in ((), ("out",)):
        return solved
    sampled = simulation.solution(
        simulation.tally(simulation.usual_runs(share * _SPREAD_SHARE), _SEED), _SEED
    )
    parts = {part: vars(sampled)[part] for part in lacking}
    return replace(solved, spread_runs=sampled.runs, spread_of=lacking, **parts)
