"""A character's usual pool."""

from collections.abc import Sequence
from dataclasses import replace

from affray import limits, words
from affray.dice.pools import read_labelled_pool, show_pool
from affray.errors import Malformed, TooLarge, Unknown
from affray.games.dawn.distinctions import trait_meant
from affray.games.dawn.sheet import (
    AVERAGE,
    Character,
    hindering,
    trait_dice,
    trait_groups,
)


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


def show_usual_pool(sheet: Character) -> str:
    dice = trait_dice(sheet)
    named = (f"{name} d{dice[name]}" for name in usual_traits(sheet))
    return ", ".join(filter(None, (*named, show_pool(usual_dice(sheet)))))


def with_pool(sheet: Character, items: Sequence[object]) -> Character:
    """The sheet with a usual pool of traits' names, plain dice or both."""
    known = trait_dice(replace(sheet, shut_down=()))
    names: list[str] = []
    dice: list[int] = []
    for item in (words.prose(item, "A pool") for item in items):
        if found := words.matches(trait_meant(item, sheet.distinctions), known):
            names.append(found[0])
        elif plain := read_labelled_pool(item)[0]:
            dice += plain
        else:
            raise Unknown(f"Unknown trait {words.quoted(item)}. {words.suggestion(item, known)}")
    require_sound_pool(sheet, names, len(dice))
    return replace(sheet, pool=tuple(names), pool_dice=tuple(dice))


def require_sound_pool(sheet: Character, traits: Sequence[str], more_dice: int) -> None:
    for place, name in enumerate(traits):
        if name in traits[:place]:
            raise Malformed(f"{words.quoted(name)} is in the pool twice. A trait gives one die.")
        if name in sheet.distinctions and hindering(name) in traits:
            raise Malformed(f"{words.quoted(name)} cannot both help and hinder one roll. Keep one.")
    if len(traits) + more_dice > limits.POOL_DICE:
        raise TooLarge(f"That is {len(traits) + more_dice} dice; a pool holds at most {limits.POOL_DICE}.")
