"""The moves that bring characters and opponents to the table, change their sheets and take them away."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, cast

from affray.dice.pools import show_pool
from affray.games.dawn.moves.who import those
from affray.games.dawn.moves.writing import show_usual_pool, with_pool
from affray.games.dawn.notation import SIZE_OPTIONS, of_size
from affray.games.dawn.rules.ladder import AVERAGE
from affray.games.dawn.rules.sfx import belongs_to
from affray.games.dawn.sheet import (
    ATTRIBUTES,
    STARTING_CP,
    Character,
    Kind,
    counted,
    dice_of,
    require_sound_traits,
    trait_names,
)
from affray.games.dawn.state import DawnTable
from affray.games.dawn.turns import next_after, up_next
from affray.kit.cast_moves import Editing, Joining, Removing, seat_numbered
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Name, Number, One, Param, Pool, Some
from affray.kit.parts import declared
from affray.kit.prompts import Option
from affray.kit.state import require_new, sheet_of


def seat(table: DawnTable, name: str, sheet: Character, *, reserve: bool = False) -> Step[DawnTable]:
    """A newcomer goes straight into the conflict, unless they are in reserve or could take no part in it."""
    wanted = table.in_conflict if sheet.party else bool(table.live_fight)
    engaged = wanted and sheet.can_roll and not reserve
    table, (name,) = seat_numbered(table, name, replace(sheet.checked(), engaged=engaged))
    pool = ", ".join(filter(None, (show_pool(sheet.group_dice), show_usual_pool(sheet))))
    said = f"{name} joins the {'conflict' if engaged else 'table'}, with {pool}."
    return Step(table, (Event("cast", said, about=(name,)),))


def _release(table: DawnTable, who: str) -> Step[DawnTable]:
    """Their turn, or their timed test, passes to the next of the party."""
    fight, timed = table.fight, table.timed
    events: list[Event] = []
    if fight and who in (fight.turn, up_next(table)):
        fight = replace(fight, turn=next_after(table, who, set(table.side(party=True)) - {who}))
    if timed and timed.who == who:
        able = set(those(table, lambda sheet: sheet.party and sheet.can_roll)) - {who}
        timed = replace(timed, who=next_after(table, who, able) if table.live_timed else "")
        events += [Event("scene", f"{timed.who} takes over the timed test.")] if timed.who else []
    return Step(replace(table, fight=fight, timed=timed), tuple(events))


def _with_checked_pool(sheet: Character) -> Character:
    return with_pool(sheet.checked(), [*sheet.pool, *filter(None, [show_pool(sheet.pool_dice)])])


class Join(Joining[DawnTable]):
    """Bring a player's character to the table, with a whole sheet or just some plain dice."""

    sheet = Character

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        require_new(state, self.name)
        sheet = Character(**self.parts())
        # Attributes that are left out are average, except on a sheet of plain dice.
        average = {} if sheet.pool_dice else dict.fromkeys(ATTRIBUTES, AVERAGE)
        return seat(
            state, self.name, _with_checked_pool(replace(sheet, attributes={**average, **sheet.attributes}))
        )


def _folded(key: str) -> Param:
    return replace(declared(Character)[key].param, more=True)


_KINDS = (
    Option("character", hint="takes complications"),
    Option("mob", hint="loses a die to each success"),
    Option("boss", hint="loses dice, and has traits and SFX"),
    Option("faction", hint="sends out mobs"),
)
_USUAL_DICE = {"character": "3d6", "mob": "", "boss": "3d8", "faction": "12d6"}


@dataclass(frozen=True, kw_only=True)
class AddFoe(Move[DawnTable]):
    """Make up an opponent: a character, a mob, a boss or a faction. In a fight it joins at once."""

    verb = "foe"
    title = "Add an opponent"
    group = "cast"

    name: Annotated[str, Name("Name", required=True)]
    kind: Annotated[str, One("Kind", _KINDS, required=True)] = "character"
    size: Annotated[str, One("Size", SIZE_OPTIONS, when=lambda _, given: given["kind"] == "mob")] = ""
    dice: Annotated[str, Pool("Dice", fill=lambda _, given: _USUAL_DICE[given["kind"]])] = ""
    abilities: Annotated[Mapping[str, int], _folded("abilities")] = field(default_factory=dict)
    distinctions: Annotated[tuple[str, ...], _folded("distinctions")] = ()
    cp: Annotated[int, Number("CP", 0, 100, more=True)] = STARTING_CP
    hidden: Annotated[bool, Flag("Hidden from the players")] = False
    reserve: Annotated[
        bool, Flag("Waits outside the fight", when=lambda table, _: bool(table.live_fight))
    ] = False

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        dice = dice_of(self.dice or _USUAL_DICE[self.kind])
        if self.kind == "mob" and (self.size or len(dice) < 2):
            dice = of_size(self.size or "handful", dice)
        sheet = Character(
            party=False,
            hidden=self.hidden,
            kind=cast("Kind", self.kind),
            cp=self.cp,
            abilities=self.abilities,
            distinctions=self.distinctions,
        )
        require_sound_traits(sheet)
        traits = [*self.abilities, *self.distinctions]
        if sheet.loses_dice:
            sheet = with_pool(replace(sheet, dice=counted(dice)), traits)
        else:
            sheet = with_pool(sheet, [*traits, show_pool(dice)])
        return seat(state, self.name, sheet, reserve=self.reserve)


class EditSheet(Editing[DawnTable]):
    """Change parts of a sheet, or its usual pool. A part given is replaced."""

    sheets = (Character,)

    forget: Annotated[
        tuple[str, ...],
        Some(
            "SFX to take off",
            lambda t, given: list(sheet_of(t.characters, given["who"]).sfx),
            noun="SFX",
            more=True,
        ),
    ] = ()

    def finished(self, old: Character, new: Character) -> Character:
        gone = set(trait_names(old)) - set(trait_names(new))
        sfx = {
            name: replace(each, one_of=tuple(trait for trait in each.one_of if trait not in gone))
            for name, each in old.sfx.items()
            if name not in self.forget and not {each.trait, belongs_to(each)} & gone
            if not (each.one_of and gone.issuperset(each.one_of))
        }
        return replace(
            _with_checked_pool(new),
            limits={name: old.limits.get(name, "") for name in new.limits},
            dice=counted(new.group_dice, old.dice),
            sfx=sfx,
            readied=tuple(name for name in old.readied if name in sfx),
            shut_down=tuple(name for name in old.shut_down if name in new.abilities),
            asset_steps={name: steps for name, steps in old.asset_steps.items() if name not in gone},
        )


class Remove(Removing[DawnTable]):
    """Take a character away from the table, even in the middle of a conflict."""

    def release(self, state: DawnTable) -> Step[DawnTable]:
        return _release(state, self.who)
