"""Modifiers: which of them touch an action, and how they are added and run out."""

from collections.abc import Sequence
from dataclasses import replace

from affray import limits, words
from affray.errors import Malformed, TooLarge
from affray.games.dragons.sheet import Modifier, Modifiers


def fits(modifier: Modifier, action: str, themes: Sequence[str], conflict_type: str) -> bool:
    return (
        modifier.action in ("", action)
        and modifier.conflict in ("", conflict_type)
        and (not modifier.theme or words.fold(modifier.theme) in map(words.fold, themes))
    )


def require_sense(modifier: Modifier) -> None:
    """Refuse a modifier with a part that nothing would ever read."""
    if (modifier.stat == "arete") != bool(modifier.skill):
        raise Malformed("A modifier to arete names its skill, and no other does. Give both or neither.")
    if modifier.stat == "energy" and (modifier.action or modifier.theme or modifier.on != "outgoing"):
        raise Malformed("A modifier to starting energy can be narrowed only by conflict. Take the rest out.")
    if modifier.on == "always" and modifier.stat not in ("technique", "arete"):
        raise Malformed("Only technique and arete count in defence. Make this one outgoing or incoming.")
    if modifier.on == "incoming" and modifier.stat == "arete":
        raise Malformed("A modifier to arete changes its holder's own Edge. Make it outgoing or always.")


def require_room(modifiers: Modifiers) -> None:
    if len(modifiers) >= limits.ITEMS:
        raise TooLarge(f"{limits.ITEMS} modifiers in one place is the limit. Lift some first.")


def added(modifiers: Modifiers, name: str, modifier: Modifier) -> Modifiers:
    amount = max(-limits.ENERGY, min(limits.ENERGY, modifier.amount))
    return {**modifiers, words.fresh_name(name, modifiers): replace(modifier, amount=amount)}


def without(modifiers: Modifiers, name: str) -> Modifiers:
    return {other: modifier for other, modifier in modifiers.items() if other != name}


def aged(modifiers: Modifiers) -> Modifiers:
    """One action later."""
    return {
        name: replace(modifier, actions_left=modifier.actions_left - 1) if modifier.actions_left else modifier
        for name, modifier in modifiers.items()
    }


def helps(modifier: Modifier) -> bool:
    """Whether its holder is glad of it."""
    against = (modifier.amount < 0, modifier.on == "incoming", modifier.stat in ("cost", "need"))
    return sum(against) % 2 == 0
