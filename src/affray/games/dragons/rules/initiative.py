"""Step 3: the highest Energy acts."""

from affray.games.dragons.rules.conflict import rivals, standing
from affray.games.dragons.rules.energy import energy_of
from affray.games.dragons.state import Conflict, DragonsTable


def energies(table: DragonsTable, conflict: Conflict) -> dict[str, int]:
    """Those still standing, in the order that breaks a tie: players' characters first, and then as listed."""
    in_order = sorted(standing(conflict), key=lambda who: not table.characters[who].party)
    return {who: energy_of(table.characters[who], conflict.type) for who in in_order}


def leaders(table: DragonsTable, conflict: Conflict) -> list[str]:
    """Those who share the highest Energy."""
    each = energies(table, conflict)
    highest = max(each.values(), default=0)
    return [who for who, energy in each.items() if energy == highest]


def initiative(table: DragonsTable, conflict: Conflict) -> str:
    tied = leaders(table, conflict)
    return conflict.favoured if conflict.favoured in tied else next(iter(tied), "")


def pursuer(table: DragonsTable, conflict: Conflict, who: str) -> str:
    """Who opposes an Escape, if the GM leaves it alone: the enemy who would act first."""
    each, enemies = energies(table, conflict), rivals(conflict, who)
    return max((other for other in each if other in enemies), key=each.__getitem__)
