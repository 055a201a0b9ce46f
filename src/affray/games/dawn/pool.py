"""What goes into a pool: a mob's dice, traits, plain dice, and one die from each helper."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from affray import limits
from affray.dice.pools import SIZES
from affray.games.dawn.rules.contest import Side
from affray.games.dawn.rules.ladder import AVERAGE
from affray.games.dawn.sheet import Character, assets, trait_dice, trait_groups, trait_names
from affray.games.dawn.state import DawnTable


def own_side(who: str, sheet: Character, traits: Sequence[str], plain: Sequence[int]) -> Side:
    dice, group = trait_dice(sheet), sheet.group_dice if sheet.loses_dice else ()
    return Side(
        who=who,
        label=who,
        dice=(*group, *(dice[name] for name in traits), *plain),
        names=(*[""] * len(group), *traits, *[""] * len(plain)),
    )


def with_dice(side: Side, named: Iterable[tuple[str, int]]) -> Side:
    more = list(named)
    return replace(
        side,
        dice=(*side.dice, *(die for _, die in more)),
        names=(*side.names, *(name for name, _ in more)),
    )


def lendable(sheet: Character) -> dict[str, int]:
    """The dice of which a helper adds one."""
    helpful = trait_names(sheet)
    dice = {name: die for name, die in trait_dice(sheet).items() if name in helpful}
    named = [size for size in SIZES if sheet.helps_with == f"d{size}"]
    return dice | {f"d{die}": die for die in (*usual_dice(sheet), *sheet.group_dice, *named)}


def usual_loan(sheet: Character) -> str:
    """What they help with if their sheet does not say: their largest ability, or else their usual pool's smallest."""
    dice = lendable(sheet)
    if sheet.helps_with in dice:
        return sheet.helps_with
    if abilities := [name for name in sheet.abilities if name in dice]:
        return max(abilities, key=dice.__getitem__)
    usual = (*usual_traits(sheet), *(f"d{die}" for die in usual_dice(sheet)))
    return min([name for name in usual if name in dice] or dice, key=dice.__getitem__, default="")


def usual_traits(sheet: Character) -> tuple[str, ...]:
    """Those that the sheet's pool names or, if it has no pool, the best trait of each kind."""
    dice = trait_dice(sheet)
    named = tuple(name for name in sheet.pool if name in dice)
    if named or sheet.pool_dice:
        return named
    helpful = list(trait_groups(sheet).values())[:-1]
    return tuple(max(group, key=group.__getitem__) for group in helpful if group)


def usual_dice(sheet: Character) -> tuple[int, ...]:
    """The plain dice of the sheet's pool. Someone with nothing else to roll is average."""
    return sheet.pool_dice or (() if sheet.loses_dice or trait_dice(sheet) else (AVERAGE,))


def traits_rolled(table: DawnTable, who: str) -> tuple[str, ...]:
    """The usual ones. A party that makes assets with its SFX also rolls its largest scene asset in a conflict."""
    sheet = table.characters[who]
    usual = usual_traits(sheet)
    makes_assets = "sfx" in table.tactics and sheet.party and table.in_conflict
    if not makes_assets or not set(usual).isdisjoint(sheet.scene_assets):
        return usual
    made = max(sheet.scene_assets, key=assets(sheet).__getitem__, default="")
    return (*usual, made) if made and len(usual) + len(usual_dice(sheet)) < limits.POOL_DICE else usual
