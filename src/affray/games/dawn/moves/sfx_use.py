"""Using an SFX outside a roll, writing one on a sheet, and the limits that shut an ability down."""

from dataclasses import dataclass, replace
from typing import Annotated, cast

from affray import limits, words
from affray.errors import Illegal, TooLarge
from affray.games.dawn.moves import paying
from affray.games.dawn.moves.complicating import ease, take_steps
from affray.games.dawn.moves.recovery import complication_options, patients
from affray.games.dawn.moves.who import CharacterMove, called_on, everyone, those, who_field
from affray.games.dawn.moves.writing import checked_sfx
from affray.games.dawn.rules import sfx
from affray.games.dawn.rules.ladder import step_up
from affray.games.dawn.rules.sfx import MOST_COST, Effect, Sfx
from affray.games.dawn.sheet import Character, require_sound_traits, trait_names
from affray.games.dawn.state import DawnTable, changed, with_cp
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.params import Given, Name, Number, One, Some, Text
from affray.kit.prompts import Option
from affray.kit.references import Actor, Target
from affray.kit.state import sheet_of


def _sheet(table: DawnTable, given: Given) -> Character:
    return sheet_of(table.characters, given["who"])


def _usable(table: DawnTable, who: str) -> dict[str, Sfx]:
    sheet = sheet_of(table.characters, who)

    def has_a_point(each: Sfx) -> bool:
        if each.effect == "step_down_complication":
            return bool(patients(table, who))
        return not (each.effect == "take_complication" and sheet.loses_dice)

    return {} if sheet.out else {name: each for name, each in sheet.usable_sfx.items() if has_a_point(each)}


def _effect(table: DawnTable, given: Given) -> str:
    each = _sheet(table, given).sfx.get(given["sfx"])
    return each.effect if each else ""


def _receivers(table: DawnTable, given: Given) -> list[str]:
    if _effect(table, given) == "step_down_complication":
        return patients(table, given["who"])
    party = _sheet(table, given).party
    return sorted(those(table, lambda sheet: sheet.party == party), key=lambda name: name != given["who"])


@dataclass(frozen=True, kw_only=True)
class UseSfx(CharacterMove):
    """Use an SFX now. One that changes a roll is paid for, and readied for the next that it fits."""

    verb = "sfx"
    title = "Use an SFX"
    group = "recover"
    nobody = "Nobody has an SFX that they can use now. Write one on a sheet with `learn`."

    who: Annotated[
        Actor, who_field(lambda table: [name for name in everyone(table) if _usable(table, name)], acts=True)
    ] = ""
    sfx: Annotated[
        str,
        One(
            "SFX",
            lambda table, given: [paying.sfx_option(*item) for item in _usable(table, given["who"]).items()],
            noun="SFX",
            required=True,
        ),
    ] = ""
    on: Annotated[
        Target,
        One(
            "For whom",
            _receivers,
            noun="character",
            required=True,
            when=lambda table, given: _effect(table, given) in ("create_asset", "step_down_complication"),
            fill=lambda table, given: _receivers(table, given)[0],
        ),
    ] = ""
    complication: Annotated[
        str,
        One(
            "Complication",
            lambda table, given: complication_options(table, given["on"]),
            required=True,
            when=lambda table, given: _effect(table, given) == "step_down_complication",
            fill=lambda table, given: table.characters[given["on"]].worst,
        ),
    ] = ""
    name: Annotated[
        str,
        Name(
            "What it is called",
            when=lambda table, given: _effect(table, given) in ("create_asset", "take_complication"),
        ),
    ] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        paid = paying.pay(state, self.who, self.sfx)
        done = self._take_effect(paid.state, state.characters[self.who].sfx[self.sfx])
        return Step(done.state, (*called_on(state, self.who), *paid.events, *done.events))

    def _take_effect(self, table: DawnTable, used: Sfx) -> Step[DawnTable]:
        sheet = table.characters[self.who]
        if used.effect in sfx.ON_A_ROLL:
            roll = "the next roll of one of its mobs" if sheet.kind == "faction" else "their next roll"
            readied = Event("sfx", f"{self.who} has it ready for {roll}.", about=(self.who,))
            return Step(changed(table, self.who, readied=(*sheet.readied, self.sfx)), (readied,))
        if used.effect == "step_down_complication":
            return ease(table, self.on, self.complication, used.rank)
        if used.effect == "take_complication":
            return take_steps(
                table, self.who, words.fresh_name(self.name or self.sfx, sheet.complications), 1
            )
        if used.effect == "create_asset":
            name = self.name or words.fresh_name(self.sfx, trait_names(table.characters[self.on]))
            return give_asset(
                table, self.on, name, step_up(sfx.CREATED_ASSET, used.rank - 1), permanent=False
            )
        return Step(table)


def give_asset(table: DawnTable, who: str, name: str, die: int, *, permanent: bool) -> Step[DawnTable]:
    sheet = table.characters[who]
    if words.matches(name, trait_names(sheet)):
        raise Illegal(f"{who} already has a trait named {words.quoted(name)}. Choose another name.")
    key, held = ("assets", sheet.assets) if permanent else ("scene_assets", sheet.scene_assets)
    table = changed(table, who, **{key: {**held, name: die}})
    require_sound_traits(table.characters[who])
    said = f"{who} has the asset {name} d{die}{'' if permanent else ' for this scene'}."
    return Step(table, (Event("asset", said, about=(who,)),))


def _limits(sheet: Character) -> list[Option]:
    return [
        Option(name, hint=text, die=sheet.abilities[name])
        for name, text in sheet.limits.items()
        if name in sheet.abilities and name not in sheet.shut_down and not sheet.out
    ]


@dataclass(frozen=True, kw_only=True)
class Limit(CharacterMove):
    """Shut an ability down by its limit, for a CP. Its die and its SFX are gone until it is restored."""

    verb = "limit"
    title = "Take a limit"
    group = "recover"
    nobody = "Nobody has an ability with a limit left to take. Give one a limit with `edit`."

    who: Annotated[Actor, who_field(lambda table: those(table, _limits))] = ""
    ability: Annotated[str, One("Ability", lambda t, given: _limits(_sheet(t, given)), required=True)] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        shut = (*state.characters[self.who].shut_down, self.ability)
        table = with_cp(changed(state, self.who, shut_down=shut), self.who, 1)
        said = f"{self.who} shuts {self.ability} down, gains 1 CP and has {table.characters[self.who].cp}."
        return Step(table, (Event("limit", said, about=(self.who,)),))


@dataclass(frozen=True, kw_only=True)
class Restore(CharacterMove):
    """Bring back an ability that was shut down, before the next scene does."""

    verb = "restore"
    title = "Restore an ability"
    group = "recover"
    open_to = "gm"
    nobody = "No ability is shut down."

    who: Annotated[Target, who_field(lambda table: those(table, lambda sheet: sheet.shut_down))] = ""
    ability: Annotated[str, One("Ability", lambda t, given: _sheet(t, given).shut_down, required=True)] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        shut = tuple(name for name in state.characters[self.who].shut_down if name != self.ability)
        said = Event("limit", f"{self.who} has {self.ability} back.", about=(self.who,))
        return Step(changed(state, self.who, shut_down=shut), (said,))


def _aims(table: DawnTable, given: Given) -> list[str]:
    sheet = _sheet(table, given)
    return [*trait_names(sheet), *(kind for kind, traits in sheet.any_of_a_kind.items() if traits)]


_EFFECTS = [
    Option(effect, does.capitalize(), group="Pays CP" if effect in sfx.PAYING else "Costs CP")
    for effect, does in paying.EFFECTS.items()
]


@dataclass(frozen=True, kw_only=True)
class Learn(CharacterMove):
    """Write an SFX on a sheet, or rewrite the one of that name."""

    verb = "learn"
    title = "Write an SFX"
    group = "cast"

    who: Annotated[Actor, who_field(everyone)] = ""
    effect: Annotated[str, One("What it does", _EFFECTS, noun="effect", required=True)] = "double"
    trait: Annotated[
        str,
        One(
            "On which trait (none means the largest die)",
            _aims,
            noun="trait",
            when=lambda _, given: given["effect"] in sfx.ON_A_DIE,
        ),
    ] = ""
    source: Annotated[
        str,
        One(
            "The ability or distinction that it belongs to",
            lambda table, given: [*_sheet(table, given).abilities, *_sheet(table, given).distinctions],
            noun="ability or distinction",
        ),
    ] = ""
    name: Annotated[
        str,
        Name(
            "Name",
            fill=lambda _, given: (
                f"{given['effect'].replace('_', ' ').capitalize()} {given['trait']}".strip()
            ),
        ),
    ] = ""
    cost: Annotated[
        int, Number("Cost in CP", 0, MOST_COST, when=lambda _, given: given["effect"] not in sfx.PAYING)
    ] = 1
    one_of: Annotated[
        tuple[str, ...],
        Some(
            "Or on one of these, chosen when it is used",
            _aims,
            noun="trait",
            when=lambda _, given: given["effect"] in sfx.ON_A_DIE,
            more=True,
        ),
    ] = ()
    text: Annotated[str, Text("Its own words", more=True)] = ""
    condition: Annotated[str, Text("When it can be used, for the table to judge", more=True)] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        sheet = state.characters[self.who]
        name = next(iter(words.matches(self.name, sheet.sfx)), self.name) or "SFX"
        if name not in sheet.sfx and len(sheet.sfx) >= limits.ITEMS:
            raise TooLarge(f"A sheet holds at most {limits.ITEMS} SFX. Take some off with `edit`.")
        written = Sfx(
            effect=cast("Effect", self.effect),
            cost=self.cost,
            trait=self.trait,
            source=self.source,
            one_of=self.one_of,
            text=self.text,
            condition=self.condition,
        )
        written = checked_sfx(sheet, replace(written, rank=sheet.sfx.get(name, written).rank))
        readied = tuple(other for other in sheet.readied if other != name)
        said = Event("cast", f"{self.who} has the SFX {name} ({paying.summary(written)}).", about=(self.who,))
        return Step(changed(state, self.who, sfx={**sheet.sfx, name: written}, readied=readied), (said,))
