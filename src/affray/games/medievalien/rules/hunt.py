"""Who can take a Conflict of the hunt, and when its Clues are spent."""

from affray.games.medievalien.sheet import Xeno
from affray.games.medievalien.state import KnightsTable, Planned


def takers(table: KnightsTable, planned: Planned) -> dict[str, str]:
    """The knights who could take a Conflict, each with their own spelling of its Attribute."""
    named = [planned.who] if planned.who in table.hunters else table.hunters
    spelt = {name: table.knight(name).attribute(planned.attribute) for name in named}
    return {name: attribute for name, attribute in spelt.items() if attribute}


def best_taker(table: KnightsTable, planned: Planned) -> str:
    able = {name: attribute for name, attribute in takers(table, planned).items() if name in table.standing}
    return max(able, key=lambda name: table.knight(name).ratings[able[name]], default="")


def last_hunt_won(table: KnightsTable) -> bool:
    """Whether the Clues and Seals are still those of a fallen Xeno, so that the next hunt starts afresh."""
    if table.spent is None:
        return not table.quarry and any(isinstance(sheet, Xeno) for sheet in table.characters.values())
    return table.spent and not table.hunt
