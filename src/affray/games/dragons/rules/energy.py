"""Energy Pools. They belong to the character, so conflicts of one type share one."""

from dataclasses import replace

from affray import limits
from affray.games.dragons.state import SPHERE_OF, Character, ConflictType, Table
from affray.kit.events import Event
from affray.kit.game import with_sheet
from affray.kit.moves import Step


def starting_energy(sheet: Character, pool: ConflictType) -> int:
    birthrights = (
        modifier.amount
        for modifier in sheet.modifiers.values()
        if modifier.stat == "energy" and modifier.conflict in ("", pool)
    )
    return max(0, min(limits.ENERGY, sheet.spheres.get(SPHERE_OF[pool], 0) + sum(birthrights)))


def energy_of(sheet: Character, pool: ConflictType) -> int:
    return sheet.energy[pool] if pool in sheet.energy else starting_energy(sheet, pool)


def after_loss(energy: int, loss: int) -> int:
    """Energy bounces off zero: -10 becomes 10."""
    return min(abs(energy - loss), limits.ENERGY)


def with_energy(table: Table, who: str, pool: ConflictType, energy: int) -> Table:
    sheet = table.characters[who]
    return with_sheet(table, who, replace(sheet, energy={**sheet.energy, pool: energy}))


def lose_energy(table: Table, who: str, pool: ConflictType, loss: int, verb: str = "loses") -> Step[Table]:
    before = energy_of(table.characters[who], pool)
    after, bounced = after_loss(before, loss), loss > before
    change = (
        f"{before} falls to {before - loss} and bounces to {after}" if bounced else f"{before} to {after}"
    )
    data = {"who": who, "pool": pool, "before": before, "loss": loss, "after": after, "bounced": bounced}
    told = Event("energy", f"{who} {verb} {loss} Energy: {change}.", about=(who,), data=data)
    return Step(with_energy(table, who, pool, after), (told,))
