"""A fight boiled down to the numbers that the solver and the simulator work from, and the words for them."""

from dataclasses import dataclass

from affray.games.medievalien.rules.hits import successes_needed
from affray.games.medievalien.rules.pools import defence_modifier, xeno_modifier
from affray.games.medievalien.rules.turns import rolled_over, to_act
from affray.games.medievalien.rulings import Rulings
from affray.games.medievalien.sheet import Knight
from affray.games.medievalien.state import Table
from affray.kit.rulings import leaned_on
from affray.kit.solving import Policy

FATIGUE, KNIGHTS_KO = "Fatigue", "Knights KO"
CLUES_FOUND, SEALS_BROKEN, SURPRISES = "Clues found", "Seals broken", "Surprise Attacks"


@dataclass(frozen=True)
class Terms:
    """Knights go by their place in the order. `defenders` have yet to meet a Surprise Attack."""

    rulings: Rulings
    knights: tuple[Knight, ...]
    modifier: int
    critical_hits: int
    need: int
    turn: int
    defenders: tuple[int, ...]
    defence_modifier: int
    undeclared: bool

    @property
    def top(self) -> int:
        return max(max(knight.attributes.values()) for knight in self.knights)


def terms_of(table: Table) -> Terms:
    """An ordinary combat is a Showdown with a Hit for each opponent and nothing added to the pool."""
    table = rolled_over(table)
    combat = table.fight
    waiting = [combat.order.index(name) for name in to_act(table)]
    return Terms(
        table.rulings,
        tuple(table.knight(name) for name in combat.order),
        modifier=xeno_modifier(table) if combat.xeno else 0,
        critical_hits=table.rulings.critical_hits if combat.xeno else 1,
        need=successes_needed(table),
        turn=waiting[0] if waiting and not combat.surprise else 0,
        defenders=tuple(waiting) if combat.surprise else (),
        defence_modifier=defence_modifier(table) if combat.surprise else 0,
        undeclared=bool(combat.surprise and not combat.surprise.attack),
    )


_FIGHTING: dict[Policy, str] = {
    "best": "Each knight picks the Attribute to roll, and where a cost's Fatigue goes, to make the win most likely.",
    "simple": "Each knight rolls their highest Attribute, and puts a cost's Fatigue on the lowest that can bear it.",
    "random": "Each knight picks the Attribute to roll, and where a cost's Fatigue goes, at random.",
}
_HUNTING: dict[Policy, str] = {
    "best": "They choose each of these, and where a cost's Fatigue goes once the Clue Die is seen, to win most often.",
    "simple": "Under the simple policy the knight best at each Conflict takes it and seeks a Clue. They go on while "
    "the Clues are two or more short of the Lethality, and after that while they can keep a Seal in hand and one "
    "for a Lull. A knight alone never rolls an Attribute at 1. When they stop, they take a Lull if anyone has "
    "Fatigue and it leaves a Seal, and otherwise face the Xeno.",
    "random": "They choose each of these at random.",
}


def fight_assumptions(table: Table, policy: Policy) -> tuple[str, ...]:
    combat = table.combat
    free = not all(knight.fights_with for knight in table.knights.values())
    showdown = combat is None or bool(combat.xeno)
    surprise = combat is None or bool(combat.surprise)
    rulings = ["empty_pool", "critical_hits"] * showdown + ["defending"] * surprise
    hindered = "a Disadvantage" if table.surprise_disadvantage else "no added Disadvantage"
    said = (
        "In the fight, knights act in their listed order, are always in range and take the best die. Nobody is tended.",
        _FIGHTING[policy],
        "A knight with no fights_with may roll any Attribute. That is optimistic: at the table it must fit the deed."
        * free,
        "Nobody assists, no Tag is invoked or bars an attack, and no Clue is sought once the fight is on.",
        "This is the chance to win this combat alone, and not the hunt." * bool(table.hunt and not showdown),
        "Ordinary opponents at the Xeno's side are left alone."
        * bool(combat and showdown and len(combat.foes) > 1),
        f"In a Surprise Attack each knight defends once, with {hindered}, before the first round." * surprise,
        f"Rulings: {', '.join(leaned_on(table.rulings, *rulings))}." * bool(rulings),
    )
    return tuple(filter(None, said))


def hunt_assumptions(table: Table, policy: Policy) -> tuple[str, ...]:
    return (
        "The Conflicts come in their listed order. Before each, and after the last, the knights may take a Lull or "
        "face the Xeno. If they go on, they choose who takes the Conflict and whether to seek a Clue in it.",
        _HUNTING[policy],
        "A lost Conflict costs its Fatigue and nothing else. The GM accepts every request for a Clue, except where "
        "the Conflict has clue = false, and a critical rerolls a Clue Die of 1 or 2.",
        "A knight who goes KO is tended at once by another, unless the last Seal has just broken. So Fatigue on an "
        "Attribute at 1 does no lasting harm before the Showdown, but it loses the hunt for a knight alone.",
        f"Rulings: {', '.join(leaned_on(table.rulings, 'seals', 'clue_die_in_pool'))}.",
        *fight_assumptions(table, policy),
    )
