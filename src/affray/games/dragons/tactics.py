"""The tactics, the moves that they allow, and the simple policy."""

from functools import lru_cache
from typing import NamedTuple

from affray import limits
from affray.games.dragons.moves.actions import Act, Assault, Escape, Finisher
from affray.games.dragons.moves.sourced import Buff, Debuff, usual_way
from affray.games.dragons.rules.conflict import rivals
from affray.games.dragons.rules.exertion import Terms, results
from affray.games.dragons.rules.initiative import energies, initiative, pursuer
from affray.games.dragons.rules.technique import Action, work_out
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.state import Conflict, Judgement, Table
from affray.kit.tactics import Tactic

TACTICS = (
    Tactic("buff", "whoever has a source may Buff their own side or Debuff an enemy", foes=True),
    Tactic("targets", "the target, the action and the exertion are chosen well in a melee", foes=True),
    Tactic("escape", "a side may Escape, which turns a defeat into a draw", foes=True, in_full=False),
)
ATTACKS = ("assault", "finisher")
STATS = ("technique", "effect")
SIMPLE = (
    "The simple policy aims at the enemy with the least Energy, at full exertion. It tries a Finisher when "
    "at least a quarter of its successes would defeat them, and otherwise Assaults."
)


class Play(NamedTuple):
    """A move as the solvers see it. The `deed` is an attack, "escape", or the stat of a Buff or a Debuff."""

    deed: str
    target: str
    dice: int


def action_of(table: Table, conflict: Conflict, who: str, play: Play) -> Action:
    """With the conflict's Sphere and the usual skills. A stat is raised for a friend and lowered for an enemy."""
    kind = play.deed
    if kind in STATS:
        kind = (
            "buff" if conflict.participants[play.target].side == conflict.participants[who].side else "debuff"
        )
    themes = table.characters[who].themes if kind in ATTACKS else ()
    return Action(type=kind, who=who, target=play.target, dice=play.dice, themes=themes)


def usual_terms(table: Table, conflict: Conflict, who: str, play: Play) -> Terms:
    """With no word from the GM."""
    return work_out(table, conflict, action_of(table, conflict, who, play), Judgement()).terms


def move_of(table: Table, name: str, who: str, play: Play) -> Act:
    action, named = (
        action_of(table, table.conflicts[name], who, play),
        name if len(table.conflicts) > 1 else "",
    )
    if play.deed == "escape":
        return Escape(who=who, conflict=named, dice=play.dice)
    if play.deed in ATTACKS:
        attack = Assault if play.deed == "assault" else Finisher
        return attack(who=who, conflict=named, target=play.target, dice=play.dice, themes=action.themes)
    return (Buff if action.type == "buff" else Debuff)(
        who=who,
        conflict=named,
        target=play.target,
        dice=play.dice,
        source=table.characters[who].sources[0],
        stat=play.deed,
        on=usual_way(play.deed),
    )


@lru_cache(maxsize=256)
def reach(finisher: Terms, rulings: Rulings) -> int:
    """The size that a quarter of a Finisher's successes come to; -1 if it cannot succeed."""
    weights = results(finisher, rulings).weights
    successes = sorted(((read.effect, ways) for read, ways in weights.items() if read.success), reverse=True)
    wanted = sum(ways for _, ways in successes) / 4
    for effect, ways in successes:
        wanted -= ways
        if wanted <= 0:
            return effect
    return -1


def plays(table: Table, conflict: Conflict, who: str) -> list[Play]:
    """What the tactics allow, the simple policy's first.

    A plain melee is played by that policy, but its advice and the random policy still get every attack.
    """
    energy, enemies, rulings = energies(table, conflict), rivals(conflict, who), table.rulings
    weakest_first = sorted((other for other in energy if other in enemies), key=energy.__getitem__)
    exertions = range(rulings.max_exertion, 0, -1)
    simple = Play("finisher", weakest_first[0], exertions[0])
    size = reach(usual_terms(table, conflict, who, simple), rulings)
    if size < 0 or not rulings.finishes(size, energy[simple.target]):
        simple = simple._replace(deed="assault")
    aims = []
    if len(energy) == 2 or "targets" in table.tactics or not table.tactics:
        aims += [(deed, target) for deed in ATTACKS for target in weakest_first]
    if "buff" in table.tactics and table.characters[who].sources:
        with_room = [other for other in energy if len(conflict.participants[other].buffs) < limits.ITEMS]
        aims += [(stat, target) for stat in STATS for target in with_room]
    if "escape" in table.tactics:
        aims.append(("escape", pursuer(table, conflict, who)))
    return list(dict.fromkeys([simple, *(Play(*aim, dice) for dice in exertions for aim in aims)]))


def candidates(table: Table) -> list[Act]:
    """The moves of whoever acts in the oldest conflict."""
    for name, conflict in table.conflicts.items():
        who = initiative(table, conflict)
        if who and rivals(conflict, who):
            return [move_of(table, name, who, play) for play in plays(table, conflict, who)]
    return []
