"""SFX: what each costs or pays, what it does to a pool, and magical exhaustion."""

from dataclasses import replace

from affray import words
from affray.dice.pools import SIZES
from affray.errors import Illegal, Malformed
from affray.games.dawn.rules.complications import take_steps
from affray.games.dawn.rules.contest import Side
from affray.games.dawn.rules.ladder import GONE, LARGEST, step_down, step_up
from affray.games.dawn.sheet import Character, Effect, Sfx, trait_names
from affray.games.dawn.state import Table, changed, with_cp
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.prompts import Option
from affray.kit.state import sheet_of

EFFECTS: dict[Effect, str] = {
    "double": "double a die",
    "step_up": "step up an attribute or ability",
    "step_up_effect": "step up the effect die",
    "create_asset": "create a scene asset",
    "step_down_complication": "step down a complication",
    "step_down": "step a die down",
    "take_complication": "take a d6 complication",
    "flaw": "act on a flaw",
}
PAYING: tuple[Effect, ...] = ("step_down", "take_complication", "flaw")
ON_A_DIE: tuple[Effect, ...] = ("double", "step_up", "step_down")
ON_A_ROLL: tuple[Effect, ...] = (*ON_A_DIE, "step_up_effect")

CREATED_ASSET = 8
EXHAUSTION = "Magical exhaustion"
EXHAUSTED_AT = 3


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


def price(sfx: Sfx) -> str:
    return f"pays {sfx.rank} CP" if sfx.effect in PAYING else f"{sfx.cost} CP"


def summary(sfx: Sfx) -> str:
    does = EFFECTS[sfx.effect]
    if sfx.trait and sfx.effect in ON_A_DIE:
        does = f"{sfx.effect.replace('_', ' ')} {sfx.trait}"
    return f"{price(sfx)}: {does}" + (f", rank {sfx.rank}" if sfx.rank > 1 else "")


def sfx_option(name: str, sfx: Sfx, owner: str = "") -> Option:
    return Option(name, hint=summary(sfx), owner=owner)


def checked(sheet: Character, sfx: Sfx) -> Sfx:
    """The SFX with its traits spelt as on the sheet. Where the pool is plain dice, `trait` may be a die."""
    plain = [f"d{size}" for size in SIZES if size in (*sheet.pool_dice, *sheet.group_dice)]
    trait = sfx.trait and words.match(sfx.trait, [*trait_names(sheet), *plain], "trait")
    if sfx.effect == "step_up" and trait and trait not in (*sheet.attributes, *sheet.abilities, *plain):
        raise Malformed(f"An SFX steps up an attribute or an ability, and {words.quoted(trait)} is neither.")
    owners = [*sheet.abilities, *sheet.distinctions]
    source = sfx.source and words.match(sfx.source, owners, "ability or distinction")
    return replace(sfx, trait=trait, source=source, cost=0 if sfx.effect in PAYING else sfx.cost)


def applied(side: Side, sfx: Sfx) -> Side | None:
    """The pool with the SFX on it, or None if it has no die to act on. With no trait it takes the largest."""
    if sfx.effect == "step_up_effect":
        return replace(side, effect_steps=side.effect_steps + sfx.rank)
    dice, names = list(side.dice), list(side.names)
    places = [
        place
        for place, die in enumerate(dice)
        if sfx.trait in ("", names[place] or f"d{die}") and not (sfx.effect == "step_up" and die == LARGEST)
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


def pay(table: Table, who: str, name: str) -> Step[Table]:
    """Use an SFX, all but its effect: the CP, and the count towards magical exhaustion."""
    sheet = sheet_of(table.characters, who)
    sfx = sheet.sfx[name]
    if name not in usable(sheet):
        raise Illegal(f"{who} has {sheet.cp} CP left, and {name} costs {sfx.cost}. Leave an SFX out.")
    table = with_cp(table, who, cp_change(sfx))
    said = f"{who} uses {name} ({summary(sfx)}) and has {table.characters[who].cp} CP."
    events = [Event("sfx", said, about=(who,))]
    ability = belongs_to(sfx)
    if ability not in sheet.magical:
        return Step(table, tuple(events))
    uses = sheet.magic_used.get(ability, 0) + 1
    table = changed(table, who, magic_used={**sheet.magic_used, ability: uses})
    if uses < EXHAUSTED_AT or sheet.loses_dice:
        return Step(table, tuple(events))
    tired = take_steps(with_cp(table, who, 1), who, EXHAUSTION, 1)
    said = f"That is use {uses} of {ability} in this scene: {who} is magically exhausted, and gains 1 CP."
    return Step(tired.state, (*events, Event("sfx", said, about=(who,)), *tired.events))
