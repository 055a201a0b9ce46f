"""Who can take a Conflict of the hunt."""

from affray.games.medievalien.state import Planned, Table


def takers(table: Table, planned: Planned) -> dict[str, str]:
    """The knights who could take a Conflict, each with their own spelling of its Attribute."""
    named = [planned.who] if planned.who in table.hunters else table.hunters
    spelt = {name: table.knight(name).attribute(planned.attribute) for name in named}
    return {name: attribute for name, attribute in spelt.items() if attribute}


def best_taker(table: Table, planned: Planned) -> str:
    able = {name: attribute for name, attribute in takers(table, planned).items() if name in table.standing}
    return max(able, key=lambda name: table.knight(name).ratings[able[name]], default="")
