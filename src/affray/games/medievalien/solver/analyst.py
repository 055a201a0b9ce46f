"""What the analysis asks of MedievAlien."""

from collections.abc import Mapping, Sequence

from affray import limits
from affray.games.medievalien.rulings import LEAST_LETHALITY, MOST_LETHALITY, MOST_SEALS
from affray.games.medievalien.scenario import MedievAlienFile
from affray.games.medievalien.sheet import MOST_KNIGHTS
from affray.games.medievalien.solver.assumptions import (
    clues_in_hand,
    fight_assumptions,
    hunt_assumptions,
    rule_of_thumb,
)
from affray.games.medievalien.solver.fight_plan import FightPlan, solve_fight
from affray.games.medievalien.solver.fight_runs import fight_batch, player_of
from affray.games.medievalien.solver.hunt_plan import HuntPlan
from affray.games.medievalien.solver.hunt_runs import HuntRuns
from affray.games.medievalien.solver.terms import (
    CLUES_FOUND,
    FATIGUE,
    KNIGHTS_KO,
    SEALS_BROKEN,
    SURPRISES,
    makes_progress,
    terms_of,
)
from affray.games.medievalien.state import KnightsTable
from affray.kit.solving import Analyst, Batch, Knob, OutOfReach, Plan, Policies

_MOST_EACH = 15
"""Opponents for each knight. One who is rated 4, 2, 2 and has a helper defeats about eleven."""


def _fatigue(table: KnightsTable) -> int:
    return sum(sum(knight.fatigue.values()) for knight in table.knights.values())


class MedievAlienAnalyst(Analyst[KnightsTable]):
    def plan(self, state: KnightsTable) -> Plan[KnightsTable] | None:
        if not makes_progress(state.rulings):
            return None
        return FightPlan(solve_fight(terms_of(state))) if state.combat else HuntPlan(state)

    def quick_plan(self, state: KnightsTable) -> Plan[KnightsTable] | None:
        """Four knights who tend and keep to their order take seconds to solve, and far less if they may pass."""
        terms = terms_of(state) if state.combat and makes_progress(state.rulings) else None
        if terms and len(terms.knights) == 4 and "tend" in terms.tactics and "pass" not in terms.tactics:
            return FightPlan(solve_fight(terms, quick=True))
        return None

    def batch(self, state: KnightsTable, policies: Policies, plan: Plan[KnightsTable] | None) -> Batch | None:
        if not makes_progress(state.rulings):
            return None
        try:
            if not state.combat:
                return (
                    HuntRuns(state, policies.party, plan if isinstance(plan, HuntPlan) else None)
                    if state.seals_left
                    else None
                )
            fight = plan.fight(state) if isinstance(plan, HuntPlan) else plan
            solved = fight.solved if isinstance(fight, FightPlan) else None
            return fight_batch(state, player_of(terms_of(state), policies.party, solved))
        except OutOfReach:
            return None

    def assumptions(self, state: KnightsTable, policies: Policies) -> tuple[str, ...]:
        return (
            fight_assumptions(state, policies.party)
            if state.combat
            else hunt_assumptions(state, policies.party)
        )

    def rule_of_thumb(self, state: KnightsTable) -> tuple[str, ...]:
        return rule_of_thumb(state)

    def premise(self, state: KnightsTable) -> str:
        return clues_in_hand(state)

    def chooses(self, state: KnightsTable, *, party: bool) -> bool:
        return party

    def toll(self, start: KnightsTable, end: KnightsTable) -> Mapping[str, float]:
        falls = sum(end.knight(name).ko for name in start.company)
        if start.combat:
            return {FATIGUE: _fatigue(end) - _fatigue(start), KNIGHTS_KO: falls}
        return {
            CLUES_FOUND: end.clues - start.clues,
            SEALS_BROKEN: start.seals_left - end.seals_left,
            SURPRISES: int(end.surprised and not start.surprised),
            KNIGHTS_KO: falls,
        }

    def knobs(self, scenario: MedievAlienFile) -> Sequence[Knob]:
        xenos = [place for place, foe in enumerate(scenario.foes) if foe.lethality]
        if scenario.conflict == "combat":
            most = min(max(20, _MOST_EACH * len(scenario.party)), limits.CHARACTERS - 2 * MOST_KNIGHTS)
            last = max(set(range(len(scenario.foes))).difference(xenos))
            key, label = (
                (f"foes.{last}", f"Number of {scenario.foes[last].name}") if xenos else ("foes", "Opponents")
            )
            return [Knob(key, label, tuple(range(1, most + 1)))]
        lethality = Knob(
            f"foes.{xenos[0]}.lethality", "Lethality", tuple(range(LEAST_LETHALITY, MOST_LETHALITY + 1))
        )
        wounded = Knob(
            "hits_taken", "Hits taken already", tuple(range(len(scenario.party) + LEAST_LETHALITY))
        )
        if scenario.conflict == "hunt":
            broken, planned = scenario.seals_broken or 0, len(scenario.conflicts)
            return [
                lethality,
                Knob("seals", "Seals", tuple(range(broken + 2, min(broken + 6, MOST_SEALS) + 1))),
                Knob("conflicts", "Conflicts", tuple(range(1, max(10, planned) + 1))),
                wounded,
            ]
        return [
            lethality,
            Knob("clues", "Clues", tuple(range(9))),
            Knob("surprise", "Surprise Attack", ("no", "yes")),
            wounded,
        ]
