"""Building a pool: traits, plain dice, SFX, a die from each helper, and the other side's complications."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from affray import words
from affray.dice.pools import show_pool
from affray.errors import Illegal
from affray.games.dawn.rules import sfx
from affray.games.dawn.rules.complications import rolled_against
from affray.games.dawn.rules.contest import Side
from affray.games.dawn.rules.reading import ENOUGH_DICE, FEW_DICE
from affray.games.dawn.rules.traits import (
    require_sound_pool,
    trait_dice,
    trait_names,
    trait_options,
    usual_dice,
    usual_traits,
)
from affray.games.dawn.sheet import dice_of as dice_of
from affray.games.dawn.state import Character, Table, changed
from affray.kit.events import Event
from affray.kit.game import sheet_of
from affray.kit.params import Given, Pool, Some
from affray.kit.prompts import Option
from affray.kit.rulings import leaned_on


@dataclass(frozen=True)
class Gathered:
    """A pool, and the table once its SFX are paid for."""

    table: Table
    side: Side
    events: tuple[Event, ...]


def own_side(who: str, sheet: Character, traits: Sequence[str], plain: Sequence[int]) -> Side:
    dice, group = trait_dice(sheet), sheet.group_dice if sheet.loses_dice else ()
    return Side(
        who=who,
        label=who,
        dice=(*group, *(dice[name] for name in traits), *plain),
        names=(*[""] * len(group), *traits, *[""] * len(plain)),
    )


def usual_side(who: str, sheet: Character) -> Side:
    return own_side(who, sheet, usual_traits(sheet), usual_dice(sheet))


def with_dice(side: Side, named: Sequence[tuple[str, int]]) -> Side:
    return replace(
        side,
        dice=(*side.dice, *(die for _, die in named)),
        names=(*side.names, *(name for name, _ in named)),
    )


def help_options(table: Table, who: str) -> list[Option]:
    party = sheet_of(table.characters, who).party
    options = []
    for helper, sheet in table.characters.items():
        if helper != who and sheet.party == party and sheet.can_roll:
            helpful = trait_names(sheet)
            dice = {name: die for name, die in trait_dice(sheet).items() if name in helpful}
            dice |= {f"d{die}": die for die in (*usual_dice(sheet), *sheet.group_dice)}
            options += [
                Option(f"{helper}'s {name}", name, die=die, group=helper, owner=helper)
                for name, die in dice.items()
            ]
    return options


def sfx_options(sheet: Character, *, effect_die: bool = True) -> list[Option]:
    effects = sfx.ON_A_ROLL if effect_die else sfx.ON_A_DIE
    return [sfx.sfx_option(name, each) for name, each in sfx.usable(sheet).items() if each.effect in effects]


def _sheet(table: Table, given: Given) -> Character:
    return sheet_of(table.characters, given["who"])


TRAITS = Some(
    "Traits",
    lambda table, given: trait_options(_sheet(table, given)),
    noun="trait",
    fill=lambda table, given: usual_traits(_sheet(table, given)),
)
DICE = Pool("Plain dice", fill=lambda table, given: show_pool(usual_dice(_sheet(table, given))))
SFX = Some("SFX", lambda table, given: sfx_options(_sheet(table, given)), noun="SFX")
HELP = Some(
    "Help, one die from each",
    lambda table, given: help_options(table, given["who"]),
    noun="helper's die",
    helpers=True,
    more=True,
)
AGAINST = Pool("More dice against, from the scene", gm=True, more=True, after="difficulty")


def gather(
    table: Table,
    who: str,
    traits: Sequence[str],
    plain: Sequence[int],
    bought: Sequence[str] = (),
    helped: Sequence[str] = (),
    *,
    effect_die: bool = True,
) -> Gathered:
    sheet = sheet_of(table.characters, who)
    require_sound_pool(sheet, traits, len(plain) + len(helped))
    side = own_side(who, sheet, traits, plain)
    if not side.dice:
        raise Illegal(f"{who} has no dice in this pool. Pick some traits, or add plain dice.")
    table, side, events = _with_readied(table, side, effect_die)
    for name in bought:
        armed = sfx.applied(side, sheet.sfx[name])
        if armed is None:
            die = sheet.sfx[name].trait or "a die"
            small = ", below d12" * (sheet.sfx[name].effect == "step_up")
            raise Illegal(f"{name} needs {die} in the pool{small}. Add it, or leave the SFX out.")
        paid = sfx.pay(table, who, name)
        table, side, events = paid.state, armed, (*events, *paid.events)
    return Gathered(table, with_dice(side, _help(table, who, helped)), events)


def _with_readied(table: Table, side: Side, effect_die: bool) -> tuple[Table, Side, tuple[Event, ...]]:
    """Use up the SFX that were paid for ahead, a faction's on its mob. One that cannot act here keeps."""
    events = []
    for holder in dict.fromkeys((side.who, table.characters[side.who].faction)):
        sheet = table.characters.get(holder)
        for name in sheet.readied if sheet else ():
            each = table.characters[holder].sfx.get(name)
            fits = each and each.effect in (sfx.ON_A_ROLL if effect_die else sfx.ON_A_DIE)
            if each and fits and (armed := sfx.applied(side, each)):
                left = tuple(other for other in table.characters[holder].readied if other != name)
                table, side = changed(table, holder, readied=left), armed
                events.append(Event("sfx", f"{name} takes effect for {side.who}.", about=(holder, side.who)))
    return table, side, tuple(events)


def _help(table: Table, who: str, picks: Sequence[str]) -> list[tuple[str, int]]:
    offered = {option.value: option for option in help_options(table, who)} if picks else {}
    helpers = [offered[pick].owner for pick in picks]
    for helper in helpers:
        if helpers.count(helper) > 1:
            raise Illegal(f"A helper adds one die, and {helper} has {helpers.count(helper)} here. Keep one.")
    # The name of a hidden helper's trait is a secret of its own.
    return [
        ("help" if table.characters[helper].hidden else pick, offered[pick].die)
        for pick, helper in zip(picks, helpers, strict=True)
    ]


def facing(table: Table, side: Side, other: str) -> Side:
    """The pool with the dice that the complications of `other` give it."""
    sheet = table.characters[other]
    held = rolled_against(sheet, table.rulings).items()
    return with_dice(side, [("a complication" if sheet.hidden else f"{other}'s {n}", die) for n, die in held])


def complication_rulings(table: Table, *names: str) -> tuple[str, ...]:
    several = any(len(table.characters[name].complications) > 1 for name in names)
    return leaned_on(table.rulings, "complication_dice") if several else ()


def explain_pool(side: Side, rulings: tuple[str, ...] = ()) -> Event:
    named = [f"{name} d{die}" for name, die in zip(side.names, side.dice, strict=True) if name]
    plain = show_pool(die for name, die in zip(side.names, side.dice, strict=True) if not name)
    said = f"{side.label} gathers {words.series(filter(None, (plain, *named))) or 'no dice'}."
    hint = f" {FEW_DICE}" if side.who and len(side.dice) < ENOUGH_DICE else ""
    return Event("pool", said + hint, rulings=rulings, about=(side.who,) if side.who else ())
