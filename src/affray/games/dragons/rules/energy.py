"""Energy Pools. They belong to the character, so conflicts of one type share one."""

from dataclasses import replace

from affray import limits
from affray.games.dragons.sheet import SPHERE_OF, Character, ConflictType
from affray.games.dragons.state import DragonsTable
from affray.kit.state import with_sheet


def starting_energy(sheet: Character, pool: ConflictType) -> int:
    birthrights = (
        modifier.amount
        for modifier in sheet.modifiers.values()
        if modifier.stat == "energy" and modifier.conflict in ("", pool)
    )
    return max(0, min(limits.ENERGY, sheet.spheres.get(SPHERE_OF[pool], 0) + sum(birthrights)))


def energy_of(sheet: Character, pool: ConflictType) -> int:
    return sheet.energy[pool] if pool in sheet.energy else starting_energy(sheet, pool)


def with_energy(table: DragonsTable, who: str, pool: ConflictType, energy: int) -> DragonsTable:
    sheet = table.characters[who]
    return with_sheet(table, who, replace(sheet, energy={**sheet.energy, pool: energy}))


def drained(table: DragonsTable, who: str, pool: ConflictType, loss: int) -> DragonsTable:
    """After an Assault or a cost."""
    left = table.rulings.after_loss(energy_of(table.characters[who], pool), loss)
    return with_energy(table, who, pool, min(left, limits.ENERGY))
