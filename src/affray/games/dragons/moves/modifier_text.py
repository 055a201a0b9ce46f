"""A modifier in words."""

from affray import words
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.sheet import Modifier
from affray.games.dragons.state import ACTIONS


def stat_name(stat: str, rulings: Rulings) -> str:
    names = {"effect": rulings.size_word, "cost": "cost", "need": "dice needed", "energy": "starting Energy"}
    return names.get(stat, stat.capitalize())


def describe(modifier: Modifier, rulings: Rulings) -> str:
    """ "-10 Effect on incoming physical Finishers"."""
    text = f"{modifier.amount:+} {stat_name(modifier.stat, rulings)}"
    if modifier.stat == "energy":
        return f"{text} in {modifier.conflict} conflicts" if modifier.conflict else text
    text += f" in {modifier.skill}" if modifier.skill else ""
    scope = ["incoming" if modifier.on == "incoming" else "", modifier.conflict, modifier.theme]
    if any(scope) or modifier.action:
        actions = f"{ACTIONS.get(modifier.action, 'action')}s"
        text += f" on {' '.join(filter(None, (*scope, actions)))}"
    text += ", acting or defending" if modifier.on == "always" else ""
    if modifier.actions_left is not None:
        text += f", for {words.count(modifier.actions_left, 'more action')}"
    return text
