"""The moves that carry a conflict on when nobody is choosing. They keep to what the solver assumes."""

from typing import Any

from affray.games.medievalien.moves.fight import acting, against_xeno, foes_left, rolled_over
from affray.games.medievalien.moves.hunt import NextConflict, best_taker, takers
from affray.games.medievalien.moves.recovery import Lull, Tend, fallen
from affray.games.medievalien.moves.scene import Showdown
from affray.games.medievalien.moves.surprise import Ambush, Defend
from affray.games.medievalien.moves.turns import Attack, Pass
from affray.games.medievalien.rules.zones import moved, rival, zone_of, zone_to_strike_from
from affray.games.medievalien.state import Hunt, Table
from affray.kit.moves import Move


def candidates(table: Table) -> list[Move[Table]]:
    """The simple policy's move is the first."""
    if table.combat:
        return fight_moves(rolled_over(table))
    return hunt_moves(table, table.hunt) if table.hunt and table.standing and table.quarry else []


def fight_moves(table: Table) -> list[Move[Table]]:
    who, combat, foes = acting(table), table.fight, foes_left(table)
    if not who or not foes:
        return []
    knight = table.knight(who)
    ratings = knight.ratings
    attributes = sorted(knight.fighting, key=lambda name: -ratings[name])
    if combat.surprise:
        return (
            [Defend(who=who, attribute=name) for name in attributes] if combat.surprise.attack else [Ambush()]
        )
    for target in [combat.xeno] if combat.xeno else foes:
        zone = zone_to_strike_from(table, who, target)
        if not rival(moved(table, who, zone), who, target):
            going = "" if zone == zone_of(table, who).name else zone
            return [Attack(who=who, attribute=name, target=target, zone=going) for name in attributes]
    return [Pass(who=who)]


def presses_on(seals: Any, fatigued: Any, modifier: Any, rating: Any, knights: int) -> Any:
    """Whether the simple policy takes the next Conflict, for numbers or for arrays of them.

    It keeps a Seal in hand, and one more for a Lull, unless the Xeno would still take two dice or more. A
    knight alone does not roll an Attribute at 1, since nobody could tend them.
    """
    return ((seals > 1 + fatigued) | (modifier < -1)) & ((rating > 1) | (knights > 1))


def hunt_moves(table: Table, hunt: Hunt) -> list[Move[Table]]:
    if fallen(table, {}):
        return [Tend()]
    fatigued = any(knight.fatigued for knight in table.knights.values())
    onward: list[Move[Table]] = []
    rest: list[Move[Table]] = [Lull()] if fatigued else []
    if hunt.to_go and (best := best_taker(table, planned := hunt.to_go[0])):
        able = takers(table, planned)
        for who in sorted(able, key=lambda name: name != best):
            onward += [NextConflict(who=who, clue=clue) for clue in (True, False) if planned.clue or not clue]
        rating = table.knight(best).ratings[able[best]]
        if presses_on(table.seals_left, fatigued, against_xeno(table), rating, len(table.knights)):
            return [*onward, *rest, Showdown()]
    return [*rest, Showdown(), *onward] if table.seals_left > 1 else [Showdown(), *rest, *onward]
