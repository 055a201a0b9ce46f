"""Which method answers for a conflict, as the analysis asks."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from affray.games.dawn import ordinary, tactics
from affray.games.dawn.scenario import DawnFile
from affray.games.dawn.solver.assumptions import assumptions
from affray.games.dawn.solver.chances import Untabulated
from affray.games.dawn.solver.knobs import knobs
from affray.games.dawn.solver.model import STEPS, STEPS_WORSE, Terms, goes_out
from affray.games.dawn.solver.monte_carlo import Batch
from affray.games.dawn.solver.plans import BestPlan, DawnPlan, GoodPlan, NarrowerPlan
from affray.games.dawn.solver.players import Ordinary, Random
from affray.games.dawn.solver.value_iteration import QUICK_WORK, Problem, pose
from affray.games.dawn.state import DawnTable
from affray.games.dawn.turns import strikers
from affray.kit.moves import Move
from affray.kit.solving import Analyst, Knob, OutOfReach, Plan, Policies


def _posed(table: DawnTable) -> Iterator[Problem]:
    """The conflict, if it is within the budget."""
    with suppress(OutOfReach):
        terms = Terms(table)
        yield pose(terms, terms.start)


def _narrower(table: DawnTable) -> Iterator[Problem]:
    """Those that are, with one of the party's tactics left out."""
    for dropped in (each.name for each in tactics.TACTICS if each.name in table.tactics and not each.foes):
        yield from _posed(replace(table, tactics=tuple(name for name in table.tactics if name != dropped)))


class DawnAnalyst(Analyst[DawnTable]):
    def plan(self, state: DawnTable) -> DawnPlan | None:
        """Plain play keeps to the simple policy where it cannot be solved, and has no choice of target."""
        if not state.tactics and not state.timed and len(state.standing(party=False)) > 1:
            raise OutOfReach("Plain play has no choice of target among several opponents.")
        try:
            terms = Terms(state)
        except Untabulated:
            return None
        try:
            return BestPlan(pose(terms, terms.start))
        except OutOfReach:
            if not state.tactics:
                raise
        plan: DawnPlan
        plan = good = GoodPlan(terms, state)
        # Good play falls a little short of the best, which must not make one more tactic look like a loss.
        win = good.win
        for problem in _narrower(state):
            with suppress(OutOfReach):
                narrower = NarrowerPlan(problem)
                if (solved := narrower.solved.win(problem.terms.start)) > win:
                    plan, win = narrower, solved
        return plan

    def quick_plan(self, state: DawnTable) -> DawnPlan | None:
        if not state.tactics:
            return None
        with suppress(OutOfReach):
            terms = Terms(state)
            if sum(problem.work for problem in list(_posed(state)) or _narrower(state)) > QUICK_WORK:
                return GoodPlan(terms, state)
        return None

    def batch(self, state: DawnTable, policies: Policies, plan: Plan[DawnTable] | None) -> Batch | None:
        if isinstance(plan, DawnPlan) and policies.party in ("best", "good"):
            return Batch(plan.terms, plan.standing(state), plan.player())
        if policies.party == "random" and state.tactics:
            return None
        try:
            terms = Terms(state)
        except OutOfReach:
            return None
        return Batch(terms, terms.start, Random() if policies.party == "random" else Ordinary(terms, state))

    def assumptions(self, state: DawnTable, policies: Policies) -> tuple[str, ...]:
        return assumptions(state, policies.party)

    def rule_of_thumb(self, state: DawnTable) -> tuple[str, ...]:
        return tuple(ordinary.rule_of_thumb(state))

    def chooses(self, state: DawnTable, *, party: bool) -> bool:
        """Opponents follow a script."""
        return party

    def toll(self, start: DawnTable, end: DawnTable) -> Mapping[str, float]:
        toll = {STEPS: 0}
        for name in tactics.fighters_of(start):
            before, after = start.characters[name], end.characters[name]
            toll[STEPS] += int(STEPS_WORSE[before.worst_die, after.worst_die])
            toll[goes_out(name)] = int(after.out and not before.out)
        return toll

    def turn_of(self, state: DawnTable, who: str) -> Move[DawnTable] | None:
        its_turn = (
            who in strikers(state) and "foes_attack" not in state.tactics and state.standing(party=True)
        )
        return tactics.strike(state, who) if its_turn else None

    def knobs(self, scenario: DawnFile) -> Sequence[Knob]:
        return knobs(scenario)
