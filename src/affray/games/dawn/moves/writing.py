"""Checking an SFX or a usual pool as it is written on a sheet."""

from collections.abc import Sequence
from dataclasses import replace

from affray import limits, words
from affray.dice.pools import SIZES, read_labelled_pool, show_pool
from affray.errors import Malformed, TooLarge, Unknown
from affray.games.dawn.distinctions import trait_meant
from affray.games.dawn.pool import usual_dice, usual_traits
from affray.games.dawn.rules.sfx import PAYING, Sfx
from affray.games.dawn.sheet import Character, hindering, trait_dice, trait_names


def checked_sfx(sheet: Character, sfx: Sfx) -> Sfx:
    """The SFX with its traits spelt as on the sheet. Where the pool is plain dice, `trait` may be a die."""
    plain = [f"d{size}" for size in SIZES if size in (*sheet.pool_dice, *sheet.group_dice)]
    kinds = sheet.any_of_a_kind
    typed = (trait_meant(each, sheet.distinctions) for each in (sfx.trait, *sfx.one_of) if each)
    named = tuple(
        dict.fromkeys(words.match(each, [*trait_names(sheet), *plain, *kinds], "trait") for each in typed)
    )
    for name in named if sfx.effect == "step_up" else ():
        if name not in (*sheet.attributes, *sheet.abilities, *plain, "any attribute", "any ability"):
            raise Malformed(
                f"An SFX steps up an attribute or an ability, and {words.quoted(name)} is neither."
            )
    trait, one_of = (named[0], ()) if len(named) == 1 and named[0] not in kinds else ("", named)
    owners = [*sheet.abilities, *sheet.distinctions]
    source = sfx.source and words.match(
        trait_meant(sfx.source, sheet.distinctions), owners, "ability or distinction"
    )
    return replace(
        sfx, trait=trait, one_of=one_of, source=source, cost=0 if sfx.effect in PAYING else sfx.cost
    )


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
