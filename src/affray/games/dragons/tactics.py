"""The tactics, the moves that they allow, and the rule of thumb."""

from functools import lru_cache
from typing import NamedTuple

from affray import limits
from affray.games.dragons.moves.actions import Act, Assault, Escape, Finisher
from affray.games.dragons.moves.sourced import Buff, Debuff, usual_way
from affray.games.dragons.rules.conflict import rivals
from affray.games.dragons.rules.energy import energy_of
from affray.games.dragons.rules.exertion import Terms, results
from affray.games.dragons.rules.initiative import energies, initiative, pursuer
from affray.games.dragons.rules.technique import Action, work_out
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.state import Conflict, DragonsTable, Judgement
from affray.kit.tactics import Tactic

TACTICS = (
    Tactic("buff", "whoever has a source may Buff their own side or Debuff an enemy", foes=True),
    Tactic("targets", "the target, the action and the exertion are chosen well in a melee", foes=True),
    Tactic("escape", "a side may Escape, which turns a defeat into a draw", foes=True, in_full=False),
)
ATTACKS = ("assault", "finisher")
STATS = ("technique", "effect")
LIKELY, TYPICAL = 1 / 4, 1 / 2
"""Shares of a roll's successes: those that must defeat for a Finisher to be tried, and those that size a Buff."""
MOST_CAST = 2


class Play(NamedTuple):
    """A move as the solvers see it. The `deed` is an attack, "escape", or the stat of a Buff or a Debuff."""

    deed: str
    target: str
    dice: int


def action_of(table: DragonsTable, conflict: Conflict, who: str, play: Play) -> Action:
    """With the conflict's Sphere and the usual skills. A stat is raised for a friend and lowered for an enemy."""
    kind = play.deed
    if kind in STATS:
        kind = (
            "buff" if conflict.participants[play.target].side == conflict.participants[who].side else "debuff"
        )
    themes = table.characters[who].themes if kind in ATTACKS else ()
    return Action(type=kind, who=who, target=play.target, dice=play.dice, themes=themes)


def usual_terms(table: DragonsTable, conflict: Conflict, who: str, play: Play) -> Terms:
    """With no word from the GM."""
    return work_out(table, conflict, action_of(table, conflict, who, play), Judgement()).terms


def move_of(table: DragonsTable, name: str, who: str, play: Play) -> Act:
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
def reach(terms: Terms, rulings: Rulings, share: float) -> int:
    """The size that this share of a roll's successes come to; -1 if it cannot succeed."""
    weights = results(terms, rulings).weights
    successes = sorted(((read.effect, ways) for read, ways in weights.items() if read.success), reverse=True)
    wanted = sum(ways for _, ways in successes) * share
    for effect, ways in successes:
        wanted -= ways
        if wanted <= 0:
            return effect
    return -1


def _within(table: DragonsTable, conflict: Conflict, who: str, target: str, share: float) -> bool:
    """Whether this share of the successes of a Finisher at full exertion would defeat the target. 0 means any."""
    finisher, rulings = Play("finisher", target, table.rulings.max_exertion), table.rulings
    size = reach(usual_terms(table, conflict, who, finisher), rulings, share)
    return size >= 0 and rulings.finishes(size, energy_of(table.characters[target], conflict.type))


def simple_attack(table: DragonsTable, conflict: Conflict, who: str) -> Play:
    energy, enemies = energies(table, conflict), rivals(conflict, who)
    weakest = min((other for other in energy if other in enemies), key=energy.__getitem__)
    deed = "finisher" if _within(table, conflict, who, weakest, LIKELY) else "assault"
    return Play(deed, weakest, table.rulings.max_exertion)


def may_cast(table: DragonsTable, who: str) -> bool:
    return "buff" in table.tactics and bool(table.characters[who].sources)


def held(conflict: Conflict, who: str, sign: int) -> int:
    """How many modifiers raise this dragon's Technique or, for a `sign` of -1, lower it."""
    buffs = conflict.participants[who].buffs.values()
    return sum(buff.stat == "technique" and buff.amount * sign > 0 for buff in buffs)


def ordinary(table: DragonsTable, conflict: Conflict, who: str) -> Play:
    """The rule of thumb. `Arena.ordinary` is the same on arrays."""
    attack, rulings = simple_attack(table, conflict, who), table.rulings
    if attack.deed == "finisher" or not may_cast(table, who):
        return attack
    if held(conflict, who, 1) + held(conflict, attack.target, -1) >= MOST_CAST:
        return attack
    casts = (
        Play("technique", target, attack.dice)
        for target in (attack.target, who)
        if _has_room(conflict, target)
    )
    now, useful = usual_terms(table, conflict, who, attack), {}
    for cast in casts:
        terms = usual_terms(table, conflict, who, cast)
        size = reach(terms, rulings, TYPICAL)
        if rulings.advantage(now.technique + size, now.vs) > rulings.advantage(now.technique, now.vs):
            useful[cast] = rulings.advantage(terms.technique, terms.vs)
    return max(useful, key=useful.__getitem__, default=attack)


def _has_room(conflict: Conflict, who: str) -> bool:
    return len(conflict.participants[who].buffs) < limits.ITEMS


def plays(table: DragonsTable, conflict: Conflict, who: str) -> list[Play]:
    """What the tactics allow, the rule of thumb's first and Finishers that cannot defeat last.

    A plain melee is played by that rule, but its advice and the random policy still get every attack.
    """
    energy, enemies = energies(table, conflict), rivals(conflict, who)
    weakest_first = sorted((other for other in energy if other in enemies), key=energy.__getitem__)
    aims = []
    if len(energy) == 2 or "targets" in table.tactics or not table.tactics:
        aims += [(deed, target) for deed in ATTACKS for target in weakest_first]
    if may_cast(table, who):
        aims += [(stat, target) for stat in STATS for target in energy if _has_room(conflict, target)]
    if "escape" in table.tactics:
        aims.append(("escape", pursuer(table, conflict, who)))
    others = [Play(*aim, dice) for dice in range(table.rulings.max_exertion, 0, -1) for aim in aims]
    hopeless = {("finisher", each) for each in enemies if not _within(table, conflict, who, each, share=0)}
    others.sort(key=lambda play: play[:2] in hopeless)
    return list(dict.fromkeys([ordinary(table, conflict, who), simple_attack(table, conflict, who), *others]))


def _turn(table: DragonsTable) -> tuple[str, Conflict, str] | None:
    """The oldest conflict in which someone can act, with its name and who that is."""
    for name, conflict in table.conflicts.items():
        who = initiative(table, conflict)
        if who and rivals(conflict, who):
            return name, conflict, who
    return None


def candidates(table: DragonsTable) -> list[Act]:
    if not (turn := _turn(table)):
        return []
    name, conflict, who = turn
    return [move_of(table, name, who, play) for play in plays(table, conflict, who)]


def ordinary_move(table: DragonsTable) -> Act | None:
    if not (turn := _turn(table)):
        return None
    name, conflict, who = turn
    return move_of(table, name, who, ordinary(table, conflict, who))
