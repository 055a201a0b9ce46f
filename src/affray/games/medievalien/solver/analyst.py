"""What the analysis asks of MedievAlien."""

from collections.abc import Mapping, Sequence

from affray.games.medievalien.rules.conflict import LEAST_LETHALITY, MOST_LETHALITY
from affray.games.medievalien.rulings import MOST_SEALS
from affray.games.medievalien.scenario import MedievAlienFile
from affray.games.medievalien.solver.batches import Fights, Hunts
from affray.games.medievalien.solver.factors import Conditions
from affray.games.medievalien.solver.fight_plan import FightPlan, plan_fight
from affray.games.medievalien.solver.hunt_plan import HuntPlan
from affray.games.medievalien.solver.terms import (
    CLUES_FOUND,
    FATIGUE,
    KNIGHTS_KO,
    SEALS_BROKEN,
    SURPRISES,
    fight_assumptions,
    hunt_assumptions,
    terms_of,
)
from affray.games.medievalien.state import Table
from affray.kit.solving import Analyst, Batch, Knob, OutOfReach, Plan, Policy


def _fatigue(table: Table) -> int:
    return sum(sum(knight.fatigue.values()) for knight in table.knights.values())


class MedievAlienAnalyst(Analyst[Table]):
    def plan(self, state: Table) -> Plan[Table]:
        if state.tactics:
            raise OutOfReach("The solver knows only plain play.")
        return plan_fight(state) if state.combat else HuntPlan(state)

    def batch(self, state: Table, policy: Policy, plan: Plan[Table] | None) -> Batch | None:
        if state.tactics:
            return None
        try:
            if not state.combat:
                return Hunts(state, policy, plan if isinstance(plan, HuntPlan) else None)
            terms, solved = terms_of(state), plan.fight(state) if isinstance(plan, HuntPlan) else plan
            conditions = [Conditions(knight) for knight in terms.knights]
            return Fights(terms, conditions, policy, solved if isinstance(solved, FightPlan) else None)
        except OutOfReach:
            return None

    def assumptions(self, state: Table, policy: Policy) -> tuple[str, ...]:
        return fight_assumptions(state, policy) if state.combat else hunt_assumptions(state, policy)

    def toll(self, start: Table, end: Table) -> Mapping[str, float]:
        knights = start.combat.order if start.combat else start.hunters
        falls = sum(end.knight(name).ko for name in knights)
        if start.combat:
            return {FATIGUE: _fatigue(end) - _fatigue(start), KNIGHTS_KO: falls}
        return {
            CLUES_FOUND: end.clues - start.clues,
            SEALS_BROKEN: start.seals_left - end.seals_left,
            SURPRISES: int(end.surprised and not start.surprised),
            KNIGHTS_KO: falls,
        }

    def knobs(self, scenario: MedievAlienFile) -> Sequence[Knob]:
        if scenario.conflict == "combat":
            plain = all(foe.lethality is None for foe in scenario.foes)
            return [Knob("foes", "Opponents", tuple(range(1, 21)))] if plain else []
        place = next(place for place, foe in enumerate(scenario.foes) if foe.lethality)
        lethality = Knob(
            f"foes.{place}.lethality", "Lethality", tuple(range(LEAST_LETHALITY, MOST_LETHALITY + 1))
        )
        if scenario.conflict == "hunt":
            broken = scenario.seals_broken or 0
            return [
                lethality,
                Knob("seals", "Seals", tuple(range(broken + 2, min(broken + 6, MOST_SEALS) + 1))),
            ]
        return [lethality, Knob("clues", "Clues", tuple(range(9)))]
