"""The odds of a conflict: solved where that fits, and otherwise played well and sampled."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from affray.games.dragons.rules.conflict import standing, winner
from affray.games.dragons.rules.energy import energy_of
from affray.games.dragons.rules.initiative import initiative
from affray.games.dragons.scenario import DragonsFile
from affray.games.dragons.solver.arena import Arena
from affray.games.dragons.solver.assumptions import assumptions, rule_of_thumb
from affray.games.dragons.solver.good_plan import GoodPlan
from affray.games.dragons.solver.interval_iteration import SmallMelee
from affray.games.dragons.solver.knobs import knobs
from affray.games.dragons.solver.monte_carlo import DEFEATED, ENERGY_LOST, AtRandom, Sampler, Sides, Simple
from affray.games.dragons.solver.oversize import Unweighed, too_large, unplanned
from affray.games.dragons.solver.plans import DuelPlan, MeleePlan
from affray.games.dragons.solver.snapshot import Snapshot, snapshot_of
from affray.games.dragons.state import DragonsTable
from affray.games.dragons.tactics import move_of, ordinary
from affray.kit.moves import Move
from affray.kit.solving import Analyst, Batch, Knob, OutOfReach, Plan, Policies

_QUICK_WORK = 40_000_000


def _is_duel(snapshot: Snapshot) -> bool:
    """One of attacks alone, in which the party wins ties."""
    lineup = snapshot.lineup
    sides = list(lineup.sides.values())
    return (
        len(sides) == 2
        and sides[0] == lineup.party_side
        and not (lineup.buffing or "escape" in lineup.tactics)
    )


def _is_finite(snapshot: Snapshot) -> bool:
    """Whether the Energies are all that play changes, and every attack is a free choice."""
    return not snapshot.lineup.buffing and (len(snapshot.energy) == 2 or "targets" in snapshot.lineup.tactics)


class Dragons(Analyst[DragonsTable]):
    def plan(self, state: DragonsTable) -> Plan[DragonsTable]:
        if reason := unplanned(state):
            raise OutOfReach(reason)
        snapshot = snapshot_of(state)
        try:
            if _is_duel(snapshot):
                return DuelPlan(snapshot)
            if _is_finite(snapshot):
                return MeleePlan(snapshot)
        except OutOfReach:
            if not state.tactics:
                raise
        return GoodPlan(snapshot)

    def quick_plan(self, state: DragonsTable) -> Plan[DragonsTable] | None:
        if unplanned(state):
            return Unweighed() if too_large(state) else None
        snapshot = snapshot_of(state)
        with suppress(OutOfReach):
            if _is_finite(snapshot) and not _is_duel(snapshot) and SmallMelee(snapshot).work > _QUICK_WORK:
                return GoodPlan(snapshot)
        return None

    def batch(self, state: DragonsTable, policies: Policies, plan: Plan[DragonsTable] | None) -> Batch:
        snapshot = plan.snapshot(state) if isinstance(plan, GoodPlan) else snapshot_of(state)
        planned = plan.player() if isinstance(plan, (DuelPlan, MeleePlan, GoodPlan)) else None
        arena, opening = planned.arena if planned else Arena(snapshot.lineup), None
        first = policies.of(bool(arena.party[arena.names.index(snapshot.actor)]))
        if isinstance(plan, (DuelPlan, MeleePlan)) and first == "best":
            # The GM may have given a tied initiative to someone whom the plan's tables do not expect.
            opening = plan.prospects(snapshot)[0].play
        players = {"simple": Simple(arena), "random": AtRandom(arena)}
        party, foes = (players.get(policy) or planned or players["simple"] for policy in policies)
        return Sampler(snapshot, party if party is foes else Sides(party, foes), opening)

    def assumptions(self, state: DragonsTable, policies: Policies) -> tuple[str, ...]:
        return assumptions(state, policies, sampled=True)

    def rule_of_thumb(self, state: DragonsTable) -> tuple[str, ...]:
        return rule_of_thumb(state)

    def conflicts(self, state: DragonsTable) -> Mapping[str, DragonsTable]:
        """A move that names no conflict goes to the oldest in which its maker has the initiative."""
        return {name: replace(state, conflicts={name: each}) for name, each in state.conflicts.items()}

    def won(self, start: DragonsTable, end: DragonsTable, who: str) -> bool:
        side = next(iter(start.conflicts.values())).participants[who].side
        return bool(end.last and not end.conflicts and winner(end.last.conflict) == side)

    def turn_of(self, state: DragonsTable, who: str) -> Move[DragonsTable] | None:
        """With no plan, a handed dragon keeps to the rule of thumb, which a few sampled runs cannot improve on."""
        for name, alone in self.conflicts(state).items():
            conflict = alone.conflicts[name]
            if initiative(alone, conflict) == who:
                return move_of(state, name, who, ordinary(alone, conflict, who)) if unplanned(alone) else None
        return None

    def toll(self, start: DragonsTable, end: DragonsTable) -> Mapping[str, float]:
        name, conflict = list(start.conflicts.items())[-1]
        after = end.conflicts.get(name) or (end.last.conflict if end.last else conflict)
        party = [who for who in standing(conflict) if conflict.participants[who].side == conflict.party_side]
        before, left = (
            sum(energy_of(t.characters[who], conflict.type) for who in party) for t in (start, end)
        )
        fates = [part.fate for who, part in after.participants.items() if who in party]
        return {ENERGY_LOST: before - left, DEFEATED: fates.count("defeated")}

    def knobs(self, scenario: DragonsFile) -> Sequence[Knob]:
        return knobs(scenario)
