"""Conflicts that no plan takes on. They are known from heads and Energies, before any pair's numbers are worked out."""

from math import prod

from affray.games.dragons.rules.initiative import energies
from affray.games.dragons.solver.backward_induction import MOST_STATES
from affray.games.dragons.solver.snapshot import casters
from affray.games.dragons.state import DragonsTable
from affray.games.dragons.tactics import ordinary_move
from affray.kit.move_fields import describe
from affray.kit.moves import Exchange
from affray.kit.solving import UNKNOWN, Advice, Plan, Ranked

_MOST_DRAGONS = 20
_MOST_POOLS, _MOST_WEIGHED = 50, 6_000
"""The most Energy in all, in average Spheres, and the most of that times the square of the heads."""


def too_long(table: DragonsTable) -> str:
    """Why a run of good play would be too much work, if it would."""
    energy = energies(table, next(iter(table.conflicts.values()))).values()
    most = min(_MOST_POOLS, _MOST_WEIGHED // len(energy) ** 2) * table.rulings.average
    if sum(energy) <= most:
        return ""
    return (
        f"Looking ahead stops at {most:,} Energy among {len(energy)}, and this conflict has {sum(energy):,}."
    )


def too_large(table: DragonsTable) -> str:
    """Why neither best nor good play can be had, if the size alone tells."""
    energy = energies(table, next(iter(table.conflicts.values()))).values()
    if len(energy) > _MOST_DRAGONS:
        return f"This is a melee of {len(energy)}, and looking ahead stops at {_MOST_DRAGONS}."
    if prod(each + 1 for each in energy) > MOST_STATES and (reason := too_long(table)):
        return f"There are too many sets of Energies to solve: the budget is {MOST_STATES:,}. {reason}"
    return ""


def unplanned(table: DragonsTable) -> str:
    """Why everyone keeps to the rule of thumb, if the size or the tactics tell."""
    conflict = next(iter(table.conflicts.values()))
    heads = len(energies(table, conflict))
    if heads > 2 and not ({"targets", "escape"} & {*table.tactics} or casters(table, conflict)):
        return f"This is a melee of {heads}, and the tactic targets is off."
    return too_large(table)


class Unweighed(Plan[DragonsTable]):
    """Quick advice on a conflict that is too large: the rule of thumb's move, with no claim to know its chance."""

    best = False

    def advice(self, state: DragonsTable, exchange: Exchange[DragonsTable] | None) -> Advice | None:
        if exchange:
            return None
        move = ordinary_move(state)
        assert move
        ranked = Ranked(
            describe(move), UNKNOWN, move, reason="the rule of thumb's move; its chance is unknown"
        )
        left_out = (f"the odds, and every other move. {too_large(state)}".removesuffix("."),)
        return Advice(move.who, UNKNOWN, (ranked,), "sampled", ignored=left_out, error=UNKNOWN)
