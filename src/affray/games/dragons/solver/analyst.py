"""The odds of a conflict: solved where that fits, and otherwise played well and sampled."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from affray import limits
from affray.games.dragons.rules.conflict import read_type, standing, winner
from affray.games.dragons.rules.energy import energy_of
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.scenario import DragonsFile
from affray.games.dragons.sheet import SPHERE_OF, read_sphere
from affray.games.dragons.solver.arena import Arena
from affray.games.dragons.solver.assumptions import assumptions
from affray.games.dragons.solver.footing import Footing, footing_of
from affray.games.dragons.solver.good_plan import GoodPlan
from affray.games.dragons.solver.plans import DuelPlan, MeleePlan
from affray.games.dragons.solver.sampler import DEFEATED, ENERGY_LOST, AtRandom, Sampler, Simple
from affray.games.dragons.solver.small_melee import SmallMelee
from affray.games.dragons.state import Table
from affray.kit.rulings import amend
from affray.kit.solving import Analyst, Batch, Knob, OutOfReach, Plan, Policies

_QUICK_WORK = 40_000_000


def _is_duel(footing: Footing) -> bool:
    """One of attacks alone, in which the party wins ties."""
    lineup = footing.lineup
    sides = list(lineup.sides.values())
    return (
        len(sides) == 2
        and sides[0] == lineup.party_side
        and not (lineup.buffing or "escape" in lineup.tactics)
    )


def _is_finite(footing: Footing) -> bool:
    """Whether the Energies are all that play changes, and every attack is a free choice."""
    return not footing.lineup.buffing and (len(footing.energy) == 2 or "targets" in footing.lineup.tactics)


class Dragons(Analyst[Table]):
    def plan(self, state: Table) -> Plan[Table]:
        footing = footing_of(state)
        try:
            if _is_duel(footing):
                return DuelPlan(footing)
            if _is_finite(footing):
                return MeleePlan(footing)
        except OutOfReach:
            if not state.tactics:
                raise
        if (
            not {"targets", "escape"} & {*state.tactics}
            and not footing.lineup.buffing
            and len(footing.energy) > 2
        ):
            raise OutOfReach(f"This is a melee of {len(footing.energy)}, and the tactic targets is off.")
        return GoodPlan(footing)

    def quick_plan(self, state: Table) -> Plan[Table] | None:
        footing = footing_of(state)
        with suppress(OutOfReach):
            if _is_finite(footing) and not _is_duel(footing) and SmallMelee(footing).work > _QUICK_WORK:
                return GoodPlan(footing)
        return None

    def batch(self, state: Table, policies: Policies, plan: Plan[Table] | None) -> Batch:
        footing = footing_of(state)
        if isinstance(plan, (DuelPlan, MeleePlan, GoodPlan)):
            return plan.sampler(footing)
        return Sampler(footing, (AtRandom if policies.party == "random" else Simple)(Arena(footing.lineup)))

    def assumptions(self, state: Table, policies: Policies) -> tuple[str, ...]:
        return assumptions(footing_of(state), policies.party, sampled=True)

    def conflicts(self, state: Table) -> Mapping[str, Table]:
        """A move that names no conflict goes to the oldest in which its maker has the initiative."""
        return {name: replace(state, conflicts={name: each}) for name, each in state.conflicts.items()}

    def won(self, start: Table, end: Table, who: str) -> bool:
        side = next(iter(start.conflicts.values())).participants[who].side
        return bool(end.last and not end.conflicts and winner(end.last.conflict) == side)

    def toll(self, start: Table, end: Table) -> Mapping[str, float]:
        name, conflict = list(start.conflicts.items())[-1]
        after = end.conflicts.get(name) or (end.last.conflict if end.last else conflict)
        party = [who for who in standing(conflict) if conflict.participants[who].side == conflict.party_side]
        before, left = (
            sum(energy_of(t.characters[who], conflict.type) for who in party) for t in (start, end)
        )
        fates = [part.fate for who, part in after.participants.items() if who in party]
        return {ENERGY_LOST: before - left, DEFEATED: fates.count("defeated")}

    def knobs(self, scenario: DragonsFile) -> Sequence[Knob]:
        """The first foe's Sphere, and the Arete behind their usual attack and defence."""
        if not scenario.foes or not scenario.conflict:
            return []
        foe, rulings = scenario.foes[0], amend(Rulings(), scenario.rulings)
        sheet = foe.sheet(rulings)
        sphere, stride = SPHERE_OF[read_type(scenario.conflict)], rulings.average // 10 or 1
        written = next((key for key in foe.parts()["spheres"] if read_sphere(key) == sphere), sphere)
        rating = sheet.spheres[sphere]
        near = _near(rating, max(1, stride // 2, rating // 25), 12, lowest=1)
        knobs = [Knob(f"foes.0.spheres.{written}", f"{sphere} of {foe.name}", near)]
        edges, used = sheet.skills, (sheet.attack, sheet.defence)
        for lifepath in dict.fromkeys(edges[skill] for skill in used if skill and "." not in edges[skill]):
            near = _near(sheet.lifepaths[lifepath], stride, 4, lowest=0)
            knobs.append(Knob(f"foes.0.lifepaths.{lifepath}", f"{lifepath} Arete of {foe.name}", near))
        return knobs


def _near(value: int, stride: int, steps: int, lowest: int) -> tuple[int, ...]:
    tried = range(value - steps * stride, value + steps * stride + 1, stride)
    return tuple(each for each in tried if each == value or lowest <= each <= limits.ENERGY)
