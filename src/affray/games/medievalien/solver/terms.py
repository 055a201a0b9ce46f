"""A fight boiled down to the numbers that the solver and the simulator work from."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

from affray.games.medievalien.notation import CHOKEPOINT
from affray.games.medievalien.rules.conflict import RESULTS, marks_for
from affray.games.medievalien.rules.fatigue import tending_is_rolled
from affray.games.medievalien.rules.hits import successes_needed
from affray.games.medievalien.rules.pools import attack_modifier, defence_modifier, shared_modifier
from affray.games.medievalien.rules.turns import foes_left, rolled_over, to_act, undeclared
from affray.games.medievalien.rules.zones import approach, chokepoint, rival
from affray.games.medievalien.rulings import Rulings
from affray.games.medievalien.sheet import Knight
from affray.games.medievalien.state import KnightsTable

FATIGUE, KNIGHTS_KO = "Fatigue", "Knights KO"
CLUES_FOUND, SEALS_BROKEN, SURPRISES = "Clues found", "Seals broken", "Surprise Attacks"
_SUCCESSES = list(RESULTS)[1:]


def makes_progress(rulings: Rulings) -> bool:
    """Whether every attack scores a Hit or marks Fatigue, and none gives a Hit back. The solvers rest on that."""
    needed = (rulings.hits_for(result) >= (not marks_for(result, rulings)) for result in _SUCCESSES)
    return all(needed) and marks_for("failure", rulings) > 0


@dataclass(frozen=True)
class Terms:
    """Knights go by their seat in the order, and `acted` has a bit for each. `defenders` have yet to meet a Surprise.

    `tactics` are those that can matter here. `assistance` is the dice from each number of others who stand.
    `hits` is what each result scores, from the failure up.
    For each knight, `narrow` is whether they attack at a Chokepoint, `holding` whether they hold a foe there now,
    and `tended` whether they have been brought back in this fight.
    """

    rulings: Rulings
    tactics: frozenset[str]
    knights: tuple[Knight, ...]
    showdown: bool
    narrow: tuple[bool, ...]
    holding: tuple[bool, ...]
    tended: tuple[bool, ...]
    assistance: tuple[int, ...]
    modifier: int
    hits: tuple[int, ...]
    tending_modifier: int
    tending_rolled: bool
    need: int
    turn: int
    acted: int
    defenders: tuple[int, ...]
    defence_modifier: int
    undeclared: bool

    @cached_property
    def helped(self) -> tuple[bool, ...]:
        """Whether helpers add to each knight's attack."""
        return tuple(any(self.assistance) and not narrow for narrow in self.narrow)

    @property
    def scores(self) -> tuple[int, ...]:
        """As `hits`, but never more than are needed, and without the critical if it scores as a clean success does."""
        scores = tuple(min(each, max(self.need, 1)) for each in self.hits)
        return scores[:-1] if scores[-1] == scores[-2] else scores

    @property
    def top(self) -> int:
        """The most dice that an Attribute and the helpers come to."""
        return max(max(knight.attributes.values()) for knight in self.knights) + max(self.assistance)

    @property
    def fixed(self) -> Hashable:
        """What no turn of the fight changes."""
        pools = self.modifier, self.assistance, self.helped, self.tending_modifier
        return self.rulings, self.tactics, len(self.knights), self.hits, pools


def terms_of(table: KnightsTable) -> Terms:
    """An ordinary combat is a Showdown with a Hit for each opponent and nothing added to the pool."""
    table = rolled_over(table)
    combat, rulings = table.fight, table.rulings
    order, target = combat.order, combat.xeno or next(iter(foes_left(table)), "")
    waiting = [order.index(name) for name in to_act(table)]
    assistance = tuple(rulings.assistance(n) if "assist" in table.tactics else 0 for n in range(len(order)))
    useful = {"assist": any(assistance), "tend": len(order) > 1, "pass": len(order) > 1}
    holders = {rival(table, "", foe) for foe in ([target] if combat.xeno else foes_left(table))}
    return Terms(
        rulings,
        frozenset(name for name in table.tactics if useful[name]),
        tuple(table.knight(name) for name in order),
        showdown=bool(combat.xeno),
        narrow=tuple(_narrow(table, name, target, helped=any(assistance)) for name in order),
        holding=tuple(name in holders for name in order),
        tended=tuple(name in combat.tended for name in order),
        assistance=assistance,
        modifier=attack_modifier(table),
        hits=(0, *(rulings.hits_for(result) if combat.xeno else 1 for result in _SUCCESSES)),
        tending_modifier=shared_modifier(table),
        tending_rolled=tending_is_rolled(table),
        need=successes_needed(table),
        turn=waiting[0] if waiting and not combat.surprise else 0,
        acted=0
        if combat.surprise
        else sum(1 << seat for seat, name in enumerate(order) if name in combat.acted),
        defenders=tuple(waiting) if combat.surprise else (),
        defence_modifier=defence_modifier(table) + shared_modifier(table) if combat.surprise else 0,
        undeclared=undeclared(table),
    )


def _narrow(table: KnightsTable, who: str, target: str, *, helped: bool) -> bool:
    if not target or not any(CHOKEPOINT in zone.tags for zone in table.zones):
        return False
    return bool(chokepoint(approach(table, who, target, helped=helped), who, target))
