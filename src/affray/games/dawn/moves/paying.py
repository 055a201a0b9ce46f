"""An SFX in words, and paying for one."""

from dataclasses import replace

from affray import words
from affray.errors import Illegal
from affray.games.dawn.moves.complicating import take_steps
from affray.games.dawn.rules.sfx import (
    EXHAUSTION,
    ON_A_DIE,
    PAYING,
    Effect,
    Sfx,
    belongs_to,
    cp_change,
    exhausts,
)
from affray.games.dawn.state import DawnTable, changed, with_cp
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


def price(sfx: Sfx) -> str:
    return f"pays {sfx.rank} CP" if sfx.effect in PAYING else f"{sfx.cost} CP"


def aim(sfx: Sfx) -> str:
    """The die that it changes, if it says."""
    return sfx.trait or words.series(sfx.one_of, "or")


def summary(sfx: Sfx) -> str:
    does = EFFECTS[sfx.effect]
    if aim(sfx) and sfx.effect in ON_A_DIE:
        does = f"{sfx.effect.replace('_', ' ')} {aim(sfx)}"
    rank = f", rank {sfx.rank}" if sfx.rank > 1 else ""
    return f"{price(sfx)}: {does}{rank}{f'; condition: {sfx.condition}' if sfx.condition else ''}"


def sfx_option(name: str, sfx: Sfx, owner: str = "") -> Option:
    return Option(name, hint=summary(sfx), owner=owner)


def pay(table: DawnTable, who: str, name: str, trait: str = "") -> Step[DawnTable]:
    """Use an SFX, all but its effect: the CP, and the count towards magical exhaustion."""
    sheet = sheet_of(table.characters, who)
    sfx = sheet.sfx[name]
    if name not in sheet.usable_sfx:
        raise Illegal(f"{who} has {sheet.cp} CP left, and {name} costs {sfx.cost}. Leave an SFX out.")
    was, table = table, with_cp(table, who, cp_change(sfx))
    used = summary(replace(sfx, trait=trait or sfx.trait))
    said = f"{who} uses {name} ({used}) and has {table.characters[who].cp} CP."
    paid = Event("sfx", said, about=(who,), actor=who, changes=table.changes_to(who, was))
    events = [paid, *([Event("why", sfx.text, about=(who,))] if sfx.text else [])]
    ability = belongs_to(sfx)
    if ability not in sheet.magical:
        return Step(table, tuple(events))
    uses = sheet.magic_used.get(ability, 0) + 1
    table = changed(table, who, magic_used={**sheet.magic_used, ability: uses})
    if not exhausts(uses) or sheet.loses_dice:
        return Step(table, tuple(events))
    repaid = with_cp(table, who, 1)
    tired = take_steps(repaid, who, EXHAUSTION, 1)
    said = f"That is use {uses} of {ability} in this scene: {who} is magically exhausted, and gains 1 CP."
    exhausted = Event("sfx", said, about=(who,), changes=repaid.changes_to(who, table))
    return Step(tired.state, (*events, exhausted, *tired.events))
