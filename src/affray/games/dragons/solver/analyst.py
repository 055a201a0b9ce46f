"""The odds of a conflict: a duel is solved, and anything larger is sampled."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from affray import limits, words
from affray.games.dragons.moves.dice_text import show_dice
from affray.games.dragons.moves.fields import read_sphere
from affray.games.dragons.rules.conflict import read_type, standing
from affray.games.dragons.rules.energy import energy_of
from affray.games.dragons.rules.exertion import Terms, results
from affray.games.dragons.rules.initiative import energies as in_tie_order
from affray.games.dragons.rules.initiative import initiative
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.scenario import DragonsFile
from affray.games.dragons.solver import policy as policies
from affray.games.dragons.solver.arrays import Floats
from affray.games.dragons.solver.chain import LEFT, LENGTH, LOSE, WIN
from affray.games.dragons.solver.duel import FOE, PARTY, Duel
from affray.games.dragons.solver.melee import DEFEATED, ENERGY_LOST, Melee, longest
from affray.games.dragons.state import ACTIONS, SPHERE_OF, Conflict, Table
from affray.kit.moves import Exchange
from affray.kit.rulings import amend
from affray.kit.solving import Advice, Analyst, Batch, Knob, OutOfReach, Plan, Policy, Ranked, Solution

_BEST = "Both sides play their best, at any exertion. Endless play is a draw, worth half a win to each."
_USUAL = (
    "Only Assaults and Finishers are tried, with the conflict's Sphere and each sheet's usual attack, themes "
    "and defence. Modifiers count; automatic results are off.",
    "Players' characters win tied initiative.",
)


@dataclass(frozen=True)
class _Footing:
    """A duel as it stands, with the party first in each pair. `terms` has each one's Assault and Finisher."""

    name: str
    conflict: Conflict
    duellists: tuple[str, str]
    energies: tuple[int, int]
    terms: tuple[tuple[Terms, ...], ...]
    actor: int


def _footing(table: Table) -> _Footing:
    if len(table.conflicts) != 1:
        raise OutOfReach("Several conflicts are under way at once.")
    ((name, conflict),) = table.conflicts.items()
    names = list(in_tie_order(table, conflict))
    if len(names) != 2:
        raise OutOfReach(f"Only a duel can be solved, and this is a melee of {len(names)}.")
    ours, theirs = names
    if conflict.participants[ours].side != conflict.party_side:
        raise OutOfReach("Only a duel in which the party's side wins tied initiative can be solved.")
    terms = tuple(
        tuple(policies.usual_terms(table, conflict, *pair, action) for action in policies.ATTACKS)
        for pair in ((ours, theirs), (theirs, ours))
    )
    energies = (
        energy_of(table.characters[ours], conflict.type),
        energy_of(table.characters[theirs], conflict.type),
    )
    return _Footing(name, conflict, (ours, theirs), energies, terms, names.index(initiative(table, conflict)))


def _ignored(table: Table, conflict: Conflict) -> tuple[str, ...]:
    held = (conflict.situation, *(part.buffs for part in conflict.participants.values()))
    short = any(modifier.actions_left is not None for group in held for modifier in group.values())
    found = {
        "that short buffs and debuffs will wear off": short,
        "the GM's ruling on the next action": conflict.judgement is not None,
    }
    return tuple(text for text, holds in found.items() if holds)


def _left_out(table: Table, conflict: Conflict) -> tuple[str, ...]:
    ignored = _ignored(table, conflict)
    return (f"This is approximate, because it ignores {words.series(ignored)}.",) if ignored else ()


def _label(action: str, dice: int) -> str:
    return f"{ACTIONS[action]}, {show_dice(dice)}"


class DuelPlan(Plan[Table]):
    """It covers the same terms at any lower Energies, and at one more for either side."""

    def __init__(self, table: Table) -> None:
        footing = _footing(table)
        self._rulings, self._terms, self._moves = (
            table.rulings,
            footing.terms,
            policies.attacks(table.rulings),
        )
        party, foe = (
            [
                (action, results(replace(both[policies.ATTACKS.index(action)], dice=dice), table.rulings))
                for action, dice in self._moves
            ]
            for both in footing.terms
        )
        self.duel = Duel(party, foe, (footing.energies[PARTY] + 1, footing.energies[FOE] + 1))

    def covers(self, state: Table) -> bool:
        try:
            footing = _footing(state)
        except OutOfReach:
            return False
        inside = all(energy <= most for energy, most in zip(footing.energies, self.duel.most, strict=True))
        return inside and (state.rulings, footing.terms) == (self._rulings, self._terms)

    def ranked(self, footing: _Footing) -> list[tuple[int, Floats]]:
        """Each move with its values. The plan's own leads, since an equal one might only mark time."""
        rows = self.duel.prospects(footing.actor, *footing.energies)
        scores = (rows[:, WIN] - rows[:, LOSE]) * (1 if footing.actor == PARTY else -1)
        order = sorted(range(len(rows)), key=lambda move: -scores[move])
        if footing.actor == (footing.energies[FOE] > footing.energies[PARTY]):
            planned = int(self.duel.choices[self.duel.cell(*footing.energies)])
            order.sort(key=lambda move: move != planned)
        return [(move, rows[move]) for move in order]

    def _outcomes(self, row: Floats) -> dict[str, float]:
        """Rounding must not pass for a chance of a draw, nor spoil a certainty."""
        win, lose = max(0.0, float(row[WIN])), max(0.0, float(row[LOSE]))
        if 1 - win - lose > self.duel.error:
            return {"win": win, "lose": lose, "draw": 1 - win - lose}
        return {"win": win / (win + lose), "lose": lose / (win + lose), "draw": 0.0}

    def solution(self, state: Table) -> Solution:
        footing = _footing(state)
        move, row = self.ranked(footing)[0]
        (action, dice), outcomes = self._moves[move], self._outcomes(row)
        return Solution(
            outcomes,
            "bounded",
            self.duel.error,
            (_BEST, *_USUAL, *_left_out(state, footing.conflict)),
            best={"action": action, "dice": dice},
            best_text=f"{footing.duellists[footing.actor]}: {_label(action, dice)}",
            length=float(row[LENGTH]),
            toll={ENERGY_LOST: footing.energies[PARTY] - float(row[LEFT]), DEFEATED: outcomes["lose"]},
        )

    def advice(self, state: Table, exchange: Exchange[Table] | None) -> Advice | None:
        if exchange:
            return None
        footing = _footing(state)
        who, target = footing.duellists[footing.actor], footing.duellists[1 - footing.actor]
        goal, ranked = "win" if footing.actor == PARTY else "lose", []
        for move, row in self.ranked(footing):
            outcomes, attack = self._outcomes(row), self._moves[move]
            label = _label(*attack) + f" (draws {words.percent(outcomes['draw'])})" * bool(outcomes["draw"])
            ranked.append(
                Ranked(label, outcomes[goal], policies.attack(state, footing.name, who, target, *attack))
            )
        worth, more = {}, [energy + (side == footing.actor) for side, energy in enumerate(footing.energies)]
        if more[footing.actor] <= self.duel.most[footing.actor]:
            worth["One more Energy"] = self._outcomes(self.duel.values[self.duel.cell(*more)])[goal]
        ignored = _ignored(state, footing.conflict)
        return Advice(who, ranked[0].win, tuple(ranked), "bounded", worth, ignored, self.duel.error)


class Dragons(Analyst[Table]):
    def plan(self, state: Table) -> DuelPlan:
        return DuelPlan(state)

    def batch(self, state: Table, policy: Policy, plan: Plan[Table] | None) -> Batch | None:
        conflict, *others = state.conflicts.values()
        if others:
            return None
        if isinstance(plan, DuelPlan):
            return Melee(state, conflict, policy, plan.duel, plan.ranked(_footing(state))[0][0])
        melee = Melee(state, conflict, policy)
        return melee if melee.fits else None

    def assumptions(self, state: Table, policy: Policy) -> tuple[str, ...]:
        conflict, *others = state.conflicts.values()
        played = {
            "best": _BEST,
            "simple": policies.SIMPLE,
            "random": "The random policy picks any enemy, either attack and any exertion, each as likely.",
        }[policy]
        if others:
            return (
                played,
                *_USUAL,
                "The conflicts are played out oldest first, and the result is the newest one's.",
            )
        cut = f"A run that passes {longest(state, conflict):,} actions counts as a draw."
        return (played, *_USUAL, cut, *_left_out(state, conflict))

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
