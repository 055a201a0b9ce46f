"""The tactics, and the moves that carry a conflict on under them. They keep to what the solver assumes."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from affray.games.medievalien.moves.hunt import NextConflict
from affray.games.medievalien.moves.recovery import Lull, Tend
from affray.games.medievalien.moves.scene import Showdown
from affray.games.medievalien.moves.surprise import Ambush, Defend
from affray.games.medievalien.moves.turns import Attack, Pass
from affray.games.medievalien.rules.fatigue import tending_is_rolled
from affray.games.medievalien.rules.hunt import best_taker, takers
from affray.games.medievalien.rules.pools import willing_helpers, xeno_modifier
from affray.games.medievalien.rules.turns import acting, foes_left, rolled_over, undeclared
from affray.games.medievalien.rules.zones import (
    approach,
    chokepoint,
    rival,
    zone_of,
)
from affray.games.medievalien.sheet import Knight, Xeno
from affray.games.medievalien.state import Hunt, KnightsTable
from affray.kit.moves import Move
from affray.kit.tactics import Tactic

TACTICS = (
    Tactic(
        "assist",
        "every other standing knight assists each roll, adding dice by Affray's own ruling",
        ("assist", "helpers"),
    ),
    Tactic("tend", "a knight may spend the turn tending one who is KO", ("tending",)),
    Tactic("pass", "a knight may let the turn go by"),
)


def candidates(table: KnightsTable) -> list[Move[KnightsTable]]:
    """Ordinary play's move is the first, unless it is to tend someone in a fight."""
    if table.combat:
        return fight_moves(rolled_over(table))
    return hunt_moves(table, table.hunt) if table.hunt and table.standing_company and table.quarry else []


def fight_moves(table: KnightsTable) -> list[Move[KnightsTable]]:
    who, combat = acting(table), table.fight
    if not who or not foes_left(table):
        return []
    if undeclared(table):
        return [Ambush()]
    knight, helpers = table.knight(who), willing_helpers(table, who)
    ratings = knight.ratings
    attributes = sorted(knight.fighting, key=lambda name: -ratings[name])
    if combat.surprise:
        return [Defend(who=who, attribute=name, helpers=helpers) for name in attributes]
    attacks = _attacks(table, who, attributes, helpers)
    tends: list[Move[KnightsTable]] = []
    for patient in (name for name in combat.order if "tend" in table.tactics and table.knight(name).ko):
        if tending_is_rolled(table):
            tends += [Tend(who=who, patient=patient, attribute=name, helpers=helpers) for name in attributes]
        else:
            tends.append(Tend(who=who, patient=patient))
    if not attacks:
        return [Pass(who=who), *tends]
    return [*attacks, *tends, *([Pass(who=who)] if "pass" in table.tactics else [])]


def _attacks(
    table: KnightsTable, who: str, attributes: list[str], helpers: tuple[str, ...]
) -> list[Move[KnightsTable]]:
    """On the Xeno, or else on the first opponent whom no other knight holds at a Chokepoint."""
    for target in [table.fight.xeno] if table.fight.xeno else foes_left(table):
        there = approach(table, who, target, helped=bool(helpers))
        if not rival(there, who, target):
            zone = "" if there is table else zone_of(there, who).name
            helpers = () if chokepoint(there, who, target) else helpers
            return [
                Attack(who=who, attribute=name, target=target, zone=zone, helpers=helpers)
                for name in attributes
            ]
    return []


def presses_on(seals: Any, fatigued: Any, modifier: Any, rating: Any, knights: int) -> Any:
    """Whether ordinary play takes the next Conflict, for numbers or for arrays of them.

    It keeps a Seal in hand, and one more for a Lull, unless the Xeno would still take two dice or more. A
    knight alone does not roll an Attribute at 1, since nobody could tend them.
    """
    return ((seals > 1 + fatigued) | (modifier < -1)) & ((rating > 1) | (knights > 1))


def hunt_moves(table: KnightsTable, hunt: Hunt) -> list[Move[KnightsTable]]:
    if fallen := [name for name in table.fallen if name in table.hunters]:
        return [Tend(who=who, patient=fallen[0]) for who in table.standing_company]
    fatigued = any(knight.fatigued for knight in table.hunters.values())
    onward: list[Move[KnightsTable]] = []
    rest: list[Move[KnightsTable]] = [Lull()] if fatigued else []
    if hunt.to_go and (best := best_taker(table, planned := hunt.to_go[0])):
        able = takers(table, planned)
        for who in sorted(able, key=lambda name: name != best):
            seeking, helpers = (True, False) if planned.clue else (False,), willing_helpers(table, who)
            onward += [NextConflict(who=who, clue=clue, helpers=helpers) for clue in seeking]
        rating = table.knight(best).ratings[able[best]]
        if presses_on(table.seals_left, fatigued, xeno_modifier(table), rating, len(table.hunters)):
            return [*onward, *rest, Showdown()]
    return [*rest, Showdown(), *onward] if table.seals_left > 1 else [Showdown(), *rest, *onward]


def essence(table: KnightsTable) -> Hashable:
    """All that bears on how the candidates play out. The round's number and the story's words do not."""
    sheets = tuple(
        (
            tuple(sheet.fatigue.values()),
            frozenset(tag.name for tag in sheet.tags if tag.name in table.invoked),
        )
        if isinstance(sheet, Knight)
        else (name, sheet.defeated, sheet.engaged_with, isinstance(sheet, Xeno) and sheet.hits)
        for name, sheet in table.characters.items()
    )
    combat = table.combat and replace(
        table.combat, round=1, acted=tuple(sorted(table.combat.acted)), tended=(), back_to=None
    )
    scene = table.clues, table.seals_broken, table.surprised, table.hunt and table.hunt.done, table.outcome
    return sheets, combat, frozenset(table.places.items()), scene
