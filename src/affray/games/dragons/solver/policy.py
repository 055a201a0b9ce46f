"""The moves that solving and unattended play choose among, and the simple policy."""

from dataclasses import replace

from affray.games.dragons.moves.actions import Assault, Finisher
from affray.games.dragons.rules.exertion import Terms
from affray.games.dragons.rules.technique import Action, work_out
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.state import Conflict, Judgement, Table

ATTACKS = ("assault", "finisher")
SIMPLE = (
    "The simple policy aims at the enemy with the least Energy, at full exertion. It tries a Finisher when "
    "at least a quarter of its successes would defeat them, and otherwise Assaults."
)


def attacks(rulings: Rulings) -> list[tuple[str, int]]:
    """Each type and exertion, the hardest first."""
    return [(action, dice) for dice in range(rulings.max_exertion, 0, -1) for action in ATTACKS]


def usual_terms(table: Table, conflict: Conflict, who: str, target: str, action: str) -> Terms:
    """An attack at full exertion, with the usual skills and no word from the GM.

    Only the advantage matters then, so it stands in for the Techniques, and like match-ups compare equal.
    """
    themes, dice = table.characters[who].themes, table.rulings.max_exertion
    declared = Action(type=action, who=who, target=target, dice=dice, themes=themes)
    terms = work_out(table, conflict, declared, Judgement()).terms
    return replace(terms, technique=table.rulings.advantage(terms.technique, terms.vs), vs=0)


def attack(table: Table, name: str, who: str, target: str, action: str, dice: int) -> Assault | Finisher:
    kind = Assault if action == "assault" else Finisher
    return kind(who=who, conflict=name if len(table.conflicts) > 1 else "", target=target, dice=dice)
