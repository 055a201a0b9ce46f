"""What changes a sheet by the table's judgement and not by a roll: CP, complications, assets and XP."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray import words
from affray.dice.pools import SIZES, read_die
from affray.errors import Illegal, Malformed
from affray.games.dawn.moves.complicating import take_steps
from affray.games.dawn.moves.sfx_use import give_asset
from affray.games.dawn.moves.who import CharacterMove, everyone, those, who_field
from affray.games.dawn.rules.complications import UNNAMED, steps_to
from affray.games.dawn.rules.experience import (
    ABILITY_XP,
    ATTRIBUTE_XP,
    MOST_ABILITIES,
    NEW_ABILITY,
    SFX_XP,
    THIRD_ABILITY_XP,
)
from affray.games.dawn.rules.ladder import LARGEST, step_up
from affray.games.dawn.rules.sfx import TOP_RANK
from affray.games.dawn.sheet import Character, require_sound_traits, trait_names
from affray.games.dawn.state import DawnTable, with_cp
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Given, Name, Number, One, OneAllowed, Some, Text
from affray.kit.prompts import Option
from affray.kit.references import Actor, Target, Who
from affray.kit.state import sheet_of, with_sheet

_NEW = "A third ability"
_PRICES = (
    f"A step costs {ABILITY_XP} XP for an ability, {SFX_XP} for an SFX and {ATTRIBUTE_XP} for an attribute, "
    f"and a third ability costs {THIRD_ABILITY_XP}."
)
_MORE = "Each game session brings 1, and the GM can award more with `xp`."


@dataclass(frozen=True, kw_only=True)
class GainCp(CharacterMove):
    """Gain CP for something that no roll or SFX covers, such as a lost timed test."""

    verb = "gain"
    title = "Gain CP"
    group = "recover"

    who: Annotated[Actor, who_field(everyone)] = ""
    cp: Annotated[int, Number("CP", 1, 100)] = 1
    why: Annotated[str, Text("Why", more=True)] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        return self._change(state, "gains", self.cp)

    def _change(self, table: DawnTable, verb: str, change: int) -> Step[DawnTable]:
        table = with_cp(table, self.who, change)
        said = f"{self.who} {verb} {self.cp} CP and has {table.characters[self.who].cp}. {self.why}"
        return Step(table, (Event("cp", said.strip(), about=(self.who,)),))


@dataclass(frozen=True, kw_only=True)
class SpendCp(GainCp):
    """Spend CP on something that is not an SFX on the sheet."""

    verb = "spend"
    title = "Spend CP"
    nobody = "Nobody has a CP to spend."

    who: Annotated[Actor, who_field(lambda table: those(table, lambda sheet: sheet.cp))] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        if (held := state.characters[self.who].cp) < self.cp:
            raise Illegal(f"{self.who} has only {held} CP. Spend less.")
        return self._change(state, "spends", -self.cp)


def _held(table: DawnTable, given: Given) -> list[Option]:
    held = sheet_of(table.characters, given["who"]).complications
    return [Option(name, die=die) for name, die in held.items()]


@dataclass(frozen=True, kw_only=True)
class Complicate(CharacterMove):
    """Hand out steps of complication: raise one that is held, or name a new one."""

    verb = "complicate"
    title = "Give a complication"
    group = "scene"
    open_to = "gm"
    nobody = "Nobody in the scene can take a complication."

    who: Annotated[
        Target, who_field(lambda table: those(table, lambda s: not s.loses_dice and not s.out))
    ] = ""
    complication: Annotated[
        str,
        One(
            "Complication",
            _held,
            write_in=True,
            required=True,
            fill=lambda table, given: table.characters[given["who"]].worst or UNNAMED,
        ),
    ] = ""
    to: Annotated[str, One("Raise it to", [Option(f"d{die}", die=die) for die in SIZES[1:]], noun="die")] = ""
    steps: Annotated[int, Number("Or by so many steps", 1, 4, when=lambda _, given: not given["to"])] = 1

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        held = state.characters[self.who].complications.get(self.complication, 0)
        steps = steps_to(read_die(self.to)) - steps_to(held) if self.to else self.steps
        if steps < 1:
            raise Illegal(
                f"{self.complication} is a d{held} already. Pick a larger die, or step it down with `heal`."
            )
        return take_steps(state, self.who, self.complication, steps)


@dataclass(frozen=True, kw_only=True)
class GiveAsset(CharacterMove):
    """Give a character an asset, for the scene or for good."""

    verb = "asset"
    title = "Add an asset"
    group = "recover"

    who: Annotated[Actor, who_field(everyone)] = ""
    name: Annotated[str, Name("Asset", required=True)]
    die: Annotated[str, One("Die", [Option(f"d{size}", die=size) for size in SIZES], required=True)] = "d6"
    permanent: Annotated[bool, Flag("Permanent")] = False

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        return give_asset(state, self.who, self.name, int(self.die[1:]), permanent=self.permanent)


def _party(table: DawnTable) -> list[str]:
    return those(table, lambda sheet: sheet.party)


@dataclass(frozen=True, kw_only=True)
class AwardXp(Move[DawnTable]):
    """Award XP beyond what each game session brings: to the whole party, or to those named."""

    verb = "xp"
    title = "Award XP"
    group = "cast"

    to: Annotated[
        tuple[Who, ...],
        Some(
            "To whom",
            lambda table, _: _party(table),
            noun="character",
            required=True,
            fill=lambda table, _: tuple(_party(table)),
        ),
    ] = ()
    xp: Annotated[int, Number("XP", 1, 100)] = 1
    why: Annotated[str, Text("Why", more=True)] = ""

    @classmethod
    def allow(cls, state: DawnTable) -> None:
        if not _party(state):
            raise Illegal("There is no party yet. Add a character with `join`.")

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        events = []
        for name in self.to:
            sheet = state.characters[name]
            state = with_sheet(state, name, replace(sheet, xp=sheet.xp + self.xp))
            said = (
                f"{name} gains {self.xp} XP{f' ({self.why})' * bool(self.why)} and has {sheet.xp + self.xp}."
            )
            events.append(Event("xp", said, about=(name,)))
        return Step(state, tuple(events))


def _prices(sheet: Character) -> list[tuple[Option, int]]:
    """All that can still be stepped up or learnt."""
    priced = [
        *((Option(name, die=die, group="Abilities"), ABILITY_XP) for name, die in sheet.abilities.items()),
        *(
            (Option(f"SFX {name}", name, group="SFX"), SFX_XP)
            for name, each in sheet.sfx.items()
            if each.rank < TOP_RANK
        ),
        *(
            (Option(name, die=die, group="Attributes"), ATTRIBUTE_XP)
            for name, die in sheet.attributes.items()
        ),
        *(
            [(Option(_NEW, group="Abilities"), THIRD_ABILITY_XP)]
            if len(sheet.abilities) < MOST_ABILITIES
            else []
        ),
    ]
    return [(option, price) for option, price in priced if option.die < LARGEST]


def _advances(sheet: Character) -> dict[str, tuple[Option, int]]:
    """What this much XP can buy, with each price."""
    return {
        option.value: (replace(option, hint=f"{price} XP"), price)
        for option, price in _prices(sheet)
        if price <= sheet.xp
    }


def _too_dear(table: DawnTable, given: Given) -> list[Option]:
    sheet = sheet_of(table.characters, given["who"])
    return [
        replace(option, hint=f"{option.value} costs {price} XP, and {given['who']} has {sheet.xp}. {_MORE}")
        for option, price in _prices(sheet)
        if price > sheet.xp
    ]


def _short_of_xp(table: DawnTable, given: Given) -> list[Option]:
    return [
        Option(name, hint=f"{name} has {sheet.xp} XP, which buys nothing. {_PRICES} {_MORE}")
        for name, sheet in table.characters.items()
        if sheet.party and not _advances(sheet)
    ]


@dataclass(frozen=True, kw_only=True)
class Advance(CharacterMove):
    """Spend XP: 1 steps up an ability or an SFX, 2 an attribute, and 3 buy a third ability."""

    verb = "advance"
    title = "Spend XP"
    group = "cast"
    nobody = f"Nobody has the XP for anything. {_PRICES} {_MORE}"

    who: Annotated[
        Actor, OneAllowed(**vars(who_field(lambda table: those(table, _advances))), barred=_short_of_xp)
    ] = ""
    what: Annotated[
        str,
        OneAllowed(
            "What to step up",
            lambda table, given: [
                each for each, _ in _advances(sheet_of(table.characters, given["who"])).values()
            ],
            noun="thing that this XP can buy",
            required=True,
            barred=_too_dear,
        ),
    ] = ""
    name: Annotated[
        str, Name("The new ability", required=True, when=lambda _, given: given["what"] == _NEW)
    ] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        sheet = state.characters[self.who]
        option, price = _advances(sheet)[self.what]
        if option.group == "SFX":
            each = sheet.sfx[option.label]
            sheet = replace(sheet, sfx={**sheet.sfx, option.label: replace(each, rank=each.rank + 1)})
            got = f"{option.label} is rank {each.rank + 1}"
        elif option.group == "Attributes":
            sheet = replace(sheet, attributes={**sheet.attributes, self.what: step_up(option.die)})
            got = f"{self.what} is a d{step_up(option.die)}"
        else:
            name, die = (self.what, step_up(option.die)) if option.die else (self.name, NEW_ABILITY)
            if not option.die and words.matches(name, trait_names(sheet)):
                raise Malformed(f"{self.who} already has a trait named {words.quoted(name)}. Choose another.")
            sheet = replace(sheet, abilities={**sheet.abilities, name: die})
            got = f"{name} is a d{die}"
        require_sound_traits(sheet)
        said = Event("xp", f"{self.who} spends {price} XP, and {got}.", about=(self.who,))
        return Step(with_sheet(state, self.who, replace(sheet, xp=sheet.xp - price)), (said,))
