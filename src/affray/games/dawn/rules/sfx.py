"""SFX: what each costs or pays, what it does to a pool, and when magic exhausts."""

from collections.abc import Collection
from dataclasses import replace

from affray.games.dawn.rules.contest import Side
from affray.games.dawn.rules.ladder import GONE, LARGEST, step_down, step_up
from affray.games.dawn.sheet import Character, Effect, Sfx, assets
from affray.games.dawn.state import Table
from affray.kit.state import sheet_of

PAYING: tuple[Effect, ...] = ("step_down", "take_complication", "flaw")
ON_A_DIE: tuple[Effect, ...] = ("double", "step_up", "step_down")
ON_A_ROLL: tuple[Effect, ...] = (*ON_A_DIE, "step_up_effect")

CREATED_ASSET = 8
EXHAUSTION = "Magical exhaustion"
EXHAUSTED_AT = 3


def any_of_a_kind(sheet: Character) -> dict[str, Collection[str]]:
    return {"any attribute": sheet.attributes, "any ability": sheet.abilities, "any asset": assets(sheet)}


def choices(sheet: Character, sfx: Sfx) -> list[str]:
    """The traits whose die it may change. With none, it may change any."""
    kinds = any_of_a_kind(sheet)
    named = (trait for each in sfx.one_of for trait in kinds.get(each, [each]))
    return [sfx.trait] if sfx.trait else list(dict.fromkeys(named))


def exhausts(sheet: Character, uses: int) -> bool:
    """Whether this use of one magical ability in a scene brings exhaustion. A boss takes no complication."""
    return uses >= EXHAUSTED_AT and not sheet.loses_dice


def belongs_to(sfx: Sfx) -> str:
    return sfx.source or sfx.trait


def cp_change(sfx: Sfx) -> int:
    return sfx.rank if sfx.effect in PAYING else -sfx.cost


def usable(sheet: Character) -> dict[str, Sfx]:
    """Those that can be paid for now, and are neither shut down nor readied already."""
    return {
        name: sfx
        for name, sfx in sheet.sfx.items()
        if sheet.cp + cp_change(sfx) >= 0 and belongs_to(sfx) not in sheet.shut_down
        if name not in sheet.readied
    }


def at_hand(table: Table, who: str) -> dict[str, tuple[str, Sfx]]:
    """The usable SFX for a roll of this character, each with who pays: their own, and their faction's."""
    payers = [name for name in (sheet_of(table.characters, who).faction, who) if name in table.characters]
    return {name: (payer, sfx) for payer in payers for name, sfx in usable(table.characters[payer]).items()}


def applied(side: Side, sfx: Sfx, sheet: Character) -> Side | None:
    """The pool with the SFX on it, or None if it has no die to act on. Of several, it takes the largest."""
    if sfx.effect == "step_up_effect":
        return replace(side, effect_steps=side.effect_steps + sfx.rank)
    dice, names, allowed = list(side.dice), list(side.names), choices(sheet, sfx)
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
