"""The traits on a sheet, and the die that each gives."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from affray import limits, words
from affray.dice.pools import read_labelled_pool, show_pool
from affray.errors import Malformed, TooLarge, Unknown
from affray.games.dawn.rules.ladder import step_up
from affray.games.dawn.state import AVERAGE, Character
from affray.kit.prompts import Option

HELPS, HINDERS = 8, 4


def hindering(distinction: str) -> str:
    return f"Hindered by {distinction}"


def assets(sheet: Character) -> dict[str, int]:
    """Permanent and scene assets, as they stand in this scene."""
    owned = {**sheet.assets, **sheet.scene_assets}
    return {name: step_up(die, sheet.asset_steps.get(name, 0)) for name, die in owned.items()}


def _groups(sheet: Character) -> dict[str, Mapping[str, int]]:
    return {
        "Attributes": sheet.attributes,
        "Abilities": {name: die for name, die in sheet.abilities.items() if name not in sheet.shut_down},
        "Distinctions": dict.fromkeys(sheet.distinctions, HELPS),
        "Assets": assets(sheet),
        "Distinctions that hinder": dict.fromkeys(map(hindering, sheet.distinctions), HINDERS),
    }


def trait_dice(sheet: Character) -> dict[str, int]:
    """Every trait that can go into a pool now."""
    return {name: die for group in _groups(sheet).values() for name, die in group.items()}


def trait_options(sheet: Character, owner: str = "") -> list[Option]:
    return [
        Option(name, die=die, group=title, owner=owner)
        for title, group in _groups(sheet).items()
        for name, die in group.items()
    ]


def usual_traits(sheet: Character) -> tuple[str, ...]:
    """Those that the sheet's pool names or, if it has no pool, the best trait of each kind."""
    dice = trait_dice(sheet)
    named = tuple(name for name in sheet.pool if name in dice)
    if named or sheet.pool_dice:
        return named
    helpful = list(_groups(sheet).values())[:-1]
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
        if found := words.matches(item, known):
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


def trait_names(sheet: Character) -> list[str]:
    return [*sheet.attributes, *sheet.abilities, *sheet.distinctions, *sheet.assets, *sheet.scene_assets]


def require_sound_traits(sheet: Character) -> None:
    names = trait_names(sheet)
    if len(names) > limits.ITEMS:
        raise TooLarge(f"A sheet holds at most {limits.ITEMS} traits. Take some off with edit.")
    seen: set[str] = set()
    for name in (*names, *map(hindering, sheet.distinctions)):
        if words.fold(name) in seen:
            raise Malformed(f"Two traits are named {words.quoted(name)}. Rename one.")
        seen.add(words.fold(name))
