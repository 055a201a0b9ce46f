"""The moves that solving and unattended play choose among, and the simple policy."""

from dataclasses import replace
from functools import lru_cache

from affray.games.dragons.moves.actions import Assault, Finisher
from affray.games.dragons.rules.conflict import in_tie_order, initiative, rivals
from affray.games.dragons.rules.energy import energy_of
from affray.games.dragons.rules.exertion import Terms, readings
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
    return replace(terms, technique=terms.advantage, vs=0)


@lru_cache(maxsize=256)
def reach(finisher: Terms, rulings: Rulings) -> int:
    """The most Energy that a quarter of a Finisher's successes would defeat; -1 if it cannot succeed."""
    weights = readings(finisher, rulings).weights
    successes = sorted(((read.effect, ways) for read, ways in weights.items() if read.success), reverse=True)
    wanted = sum(ways for _, ways in successes) / 4
    for effect, ways in successes:
        wanted -= ways
        if wanted <= 0:
            return effect
    return -1


def attack(table: Table, name: str, who: str, target: str, action: str, dice: int) -> Assault | Finisher:
    kind = Assault if action == "assault" else Finisher
    return kind(who=who, conflict=name if len(table.conflicts) > 1 else "", target=target, dice=dice)


def candidates(table: Table) -> list[Assault | Finisher]:
    """Every attack of whoever acts in the oldest conflict."""
    for name, conflict in table.conflicts.items():
        who = initiative(table, conflict)
        enemies = filter(set(rivals(conflict, who)).__contains__, in_tie_order(table, conflict))
        energies = {enemy: energy_of(table.characters[enemy], conflict.type) for enemy in enemies}
        targets = sorted(energies, key=energies.__getitem__)
        if not targets:
            continue
        moves = [
            attack(table, name, who, target, action, dice)
            for action, dice in attacks(table.rulings)
            for target in targets
        ]
        finisher = usual_terms(table, conflict, who, targets[0], "finisher")
        if energies[targets[0]] <= reach(finisher, table.rulings):
            moves.insert(0, moves.pop(len(targets)))
        return moves
    return []
