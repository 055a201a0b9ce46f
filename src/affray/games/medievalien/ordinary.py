"""Ordinary play: what a sensible party does without thinking ahead."""

from typing import Any

from affray.games.medievalien.moves.recovery import Tend
from affray.games.medievalien.moves.turns import Attack
from affray.games.medievalien.rules.hits import successes_needed
from affray.games.medievalien.rules.pools import attack_modifier
from affray.games.medievalien.state import KnightsTable
from affray.games.medievalien.tactics import candidates
from affray.kit.moves import Move


def worth_tending(first_time: Any, need: Any, added_dice: Any) -> Any:
    """Whether a fallen friend comes before an attack with `added_dice`, for numbers or for arrays of them.

    A knight who is tended has an Attribute at 1, and may soon fall again. Without added dice, to go on tending
    them would drag a lost fight out for ever.
    """
    return (need > 1) & (first_time | (added_dice > 0))


def ordinary_move(table: KnightsTable) -> Move[KnightsTable] | None:
    moves = candidates(table)
    if not table.combat or not (tends := [move for move in moves if isinstance(move, Tend)]):
        return next(iter(moves), None)
    helpers = moves[0].helpers if isinstance(moves[0], Attack) else ()
    need, added = successes_needed(table), attack_modifier(table) + table.rulings.assistance(len(helpers))
    wanted = (move for move in tends if worth_tending(move.patient not in table.fight.tended, need, added))
    return next(wanted, moves[0])
