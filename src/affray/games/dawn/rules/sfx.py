"""SFX: what each costs or pays, what it does to a pool, and when magic exhausts."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from affray.games.dawn.rules.contest import Side
from affray.games.dawn.rules.ladder import GONE, LARGEST, step_down, step_up
from affray.kit.params import Name, Number, Some, Text
from affray.kit.references import Trait, Words

TOP_RANK = 3
MOST_COST = 20

Effect = Literal[
    "double",
    "step_up",
    "step_up_effect",
    "create_asset",
    "step_down_complication",
    "step_down",
    "take_complication",
    "flaw",
]


@dataclass(frozen=True, kw_only=True)
class Sfx:
    """It acts on the die of `trait` and belongs to `source`, or else to that trait. XP raises its `rank`.

    With `one_of` in place of a trait, the die is chosen when it is used.
    """

    effect: Effect
    cost: Annotated[int, Number("Its cost in CP", 0, MOST_COST)] = 1
    trait: Annotated[
        Trait, Name("The trait whose die it changes. With none, it takes the largest die of the pool")
    ] = ""
    source: Annotated[
        Trait, Name("The ability or distinction that it belongs to, if that is not `trait`")
    ] = ""
    rank: Annotated[int, Number("One more for each time that XP has stepped it up", 1, TOP_RANK)] = 1
    one_of: Annotated[
        tuple[Trait, ...],
        Some(
            'The traits among which it may choose its die, or "any attribute", "any ability" or "any asset"',
            write_in=True,
        ),
    ] = ()
    text: Annotated[Words, Text("Its own words")] = ""
    condition: Annotated[Words, Text("When it can be used, for the table to judge")] = ""


PAYING: tuple[Effect, ...] = ("step_down", "take_complication", "flaw")
ON_A_DIE: tuple[Effect, ...] = ("double", "step_up", "step_down")
ON_A_ROLL: tuple[Effect, ...] = (*ON_A_DIE, "step_up_effect")

CREATED_ASSET = 8
EXHAUSTION = "Magical exhaustion"
EXHAUSTED_AT = 3


def exhausts(uses: int) -> bool:
    """Whether this use of one magical ability in a scene brings exhaustion."""
    return uses >= EXHAUSTED_AT


def belongs_to(sfx: Sfx) -> str:
    return sfx.source or sfx.trait


def cp_change(sfx: Sfx) -> int:
    return sfx.rank if sfx.effect in PAYING else -sfx.cost


def applied(side: Side, sfx: Sfx, allowed: Collection[str]) -> Side | None:
    """The pool with the SFX on it, or None if it has no die to act on. Of those `allowed`, it takes the largest."""
    if sfx.effect == "step_up_effect":
        return replace(side, effect_steps=side.effect_steps + sfx.rank)
    dice, names = list(side.dice), list(side.names)
    places = [
        place
        for place, die in enumerate(dice)
        if (names[place] or f"d{die}") in allowed or not (sfx.trait or sfx.one_of)
        if not (sfx.effect == "step_up" and die == LARGEST)
    ]
    if not places:
        return None
    place = max(places, key=dice.__getitem__)
    if sfx.effect == "double":
        dice.insert(place + 1, step_up(dice[place], sfx.rank - 1))
        names.insert(place + 1, names[place] and f"{names[place]} doubled")
    else:
        dice[place] = step_up(dice[place], sfx.rank) if sfx.effect == "step_up" else step_down(dice[place])
        if dice[place] == GONE:
            del dice[place], names[place]
    return replace(side, dice=tuple(dice), names=tuple(names))
