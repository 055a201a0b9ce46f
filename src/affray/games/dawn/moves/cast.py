"""The moves that bring characters and opponents to the table, change their sheets and take them away."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, TypeVar, cast

from affray import words
from affray.dice.pools import show_pool
from affray.games.dawn.moves.pools import dice_of
from affray.games.dawn.moves.who import CharacterMove, everyone, those, who_field
from affray.games.dawn.rules.conflicts import acting, next_after
from affray.games.dawn.rules.mobs import SIZE_OPTIONS, counted, of_size
from affray.games.dawn.rules.sfx import belongs_to
from affray.games.dawn.rules.traits import (
    require_sound_traits,
    show_usual_pool,
    trait_names,
    trait_options,
    with_pool,
)
from affray.games.dawn.state import ATTRIBUTES, AVERAGE, STARTING_CP, Character, Kind, Table
from affray.kit.events import Event
from affray.kit.game import require_new, sheet_of, with_sheet
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Given, Name, Number, One, Pool, Ratings, Some
from affray.kit.prompts import Option

T = TypeVar("T")
Dice = Mapping[str, int]

_ATTRIBUTES = Ratings("Attributes", dice=True, names=ATTRIBUTES)
_ABILITIES = Ratings("Abilities, which start at d8", dice=True)
_ASSETS = Ratings("Assets", dice=True)
_DISTINCTIONS = Some("Distinctions", write_in=True)
_MAGICAL = Some("Magical abilities", lambda _, given: list(given["abilities"]), noun="ability", more=True)
_LIMITS = replace(_MAGICAL, label="Abilities with a limit")


def _traits_so_far(table: Table, given: Given) -> list[Option]:
    parts = {key: given[key] for key in ("attributes", "abilities", "assets", "distinctions")}
    return trait_options(Character(**parts))


_POOL = Some("The usual pool (none means the best of each kind)", _traits_so_far, noun="trait", more=True)


def seat(table: Table, name: str, sheet: Character, *, reserve: bool = False) -> Step[Table]:
    """A newcomer goes straight into the conflict, unless they are in reserve or could take no part in it."""
    require_new(table.characters, name)
    require_sound_traits(sheet)
    wanted = table.in_conflict if sheet.party else bool(table.live_fight)
    engaged = wanted and sheet.can_roll and not reserve
    pool = ", ".join(filter(None, (show_pool(sheet.group_dice), show_usual_pool(sheet))))
    said = f"{name} joins the {'conflict' if engaged else 'table'}, with {pool}."
    return Step(
        with_sheet(table, name, replace(sheet, engaged=engaged)), (Event("cast", said, about=(name,)),)
    )


def unseat(table: Table, who: str) -> Step[Table]:
    """Their turn, or their timed test, passes to the next of the party."""
    fight, timed, events = table.fight, table.timed, [Event("cast", f"{who} leaves the table.", about=(who,))]
    if fight and who in (fight.turn, acting(table)):
        fight = replace(fight, turn=next_after(table, who, set(table.side(party=True)) - {who}))
    if timed and timed.who == who:
        able = set(those(table, lambda sheet: sheet.party and sheet.can_roll)) - {who}
        timed = replace(timed, who=next_after(table, who, able) if table.live_timed else "")
        events += [Event("scene", f"{timed.who} takes over the timed test.")] * bool(timed.who)
    characters = {
        name: replace(sheet, faction="") if sheet.faction == who else sheet
        for name, sheet in table.characters.items()
        if name != who
    }
    return Step(replace(table, characters=characters, fight=fight, timed=timed), tuple(events))


@dataclass(frozen=True, kw_only=True)
class Join(Move[Table]):
    """Bring a player's character to the table, with a whole sheet or just some plain dice."""

    verb = "join"
    title = "Add a character"
    group = "cast"
    open_to = "players"

    name: Annotated[str, Name("Name", required=True)]
    dice: Annotated[str, Pool("Plain dice, in place of a sheet", more=True)] = ""
    attributes: Annotated[
        Dice,
        replace(
            _ATTRIBUTES, fill=lambda _, given: {} if given["dice"] else dict.fromkeys(ATTRIBUTES, AVERAGE)
        ),
    ] = field(default_factory=dict)
    abilities: Annotated[Dice, _ABILITIES] = field(default_factory=dict)
    assets: Annotated[Dice, _ASSETS] = field(default_factory=dict)
    distinctions: Annotated[tuple[str, ...], _DISTINCTIONS] = ()
    magical: Annotated[tuple[str, ...], _MAGICAL] = ()
    limits: Annotated[tuple[str, ...], _LIMITS] = ()
    pool: Annotated[tuple[str, ...], _POOL] = ()

    def begin(self, state: Table) -> Step[Table]:
        # Attributes that are left out are average, except on a sheet of plain dice.
        average = {} if self.dice else dict.fromkeys(ATTRIBUTES, AVERAGE)
        sheet = Character(
            attributes={**average, **self.attributes},
            abilities=self.abilities,
            assets=self.assets,
            distinctions=self.distinctions,
            magical=self.magical,
            limits=dict.fromkeys(self.limits, ""),
        )
        return seat(state, self.name, with_pool(sheet, [*self.pool, *filter(None, [self.dice])]))


_KINDS = (
    Option("character", hint="takes complications"),
    Option("mob", hint="loses a die to each success"),
    Option("boss", hint="loses dice, and has traits and SFX"),
    Option("faction", hint="sends out mobs"),
)
_USUAL_DICE = {"character": "3d6", "mob": "", "boss": "3d8", "faction": "12d6"}


@dataclass(frozen=True, kw_only=True)
class AddFoe(Move[Table]):
    """Make up an opponent: a character, a mob, a boss or a faction. In a fight it joins at once."""

    verb = "foe"
    title = "Add an opponent"
    group = "cast"

    name: Annotated[str, Name("Name", required=True)]
    kind: Annotated[str, One("Kind", _KINDS, required=True)] = "character"
    size: Annotated[str, One("Size", SIZE_OPTIONS, when=lambda _, given: given["kind"] == "mob")] = ""
    dice: Annotated[str, Pool("Dice", fill=lambda _, given: _USUAL_DICE[given["kind"]])] = ""
    abilities: Annotated[Dice, replace(_ABILITIES, more=True)] = field(default_factory=dict)
    distinctions: Annotated[tuple[str, ...], replace(_DISTINCTIONS, more=True)] = ()
    cp: Annotated[int, Number("CP", 0, 100, more=True)] = STARTING_CP
    hidden: Annotated[bool, Flag("Hidden from the players")] = False
    reserve: Annotated[
        bool, Flag("Waits outside the fight", when=lambda table, _: bool(table.live_fight))
    ] = False

    def begin(self, state: Table) -> Step[Table]:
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


def _as_written(read: Callable[[Character], object]) -> Callable[[Table, Given], object]:
    return lambda table, given: read(sheet_of(table.characters, given["who"]))


def _still_there(key: str, among: Callable[[Table, Given], list[str]]) -> Callable[[Table, Given], object]:
    def fill(table: Table, given: Given) -> object:
        return tuple(
            n for n in getattr(sheet_of(table.characters, given["who"]), key) if n in among(table, given)
        )

    return fill


def _abilities(table: Table, given: Given) -> list[str]:
    return list(given["abilities"])


def _in_old_order(old: Mapping[str, T], new: Mapping[str, T]) -> dict[str, T]:
    """The log records keys that come and go, and not their order, so those that stay keep their places."""
    return {name: new[name] for name in (*old, *new) if name in new}


@dataclass(frozen=True, kw_only=True)
class EditSheet(CharacterMove):
    """Rewrite parts of a sheet, or change its usual pool. A part given is replaced."""

    verb = "edit"
    title = "Edit a sheet"
    group = "cast"

    who: Annotated[str, who_field(everyone)] = ""
    attributes: Annotated[Dice, replace(_ATTRIBUTES, fill=_as_written(lambda s: s.attributes))] = field(
        default_factory=dict
    )
    abilities: Annotated[Dice, replace(_ABILITIES, fill=_as_written(lambda s: s.abilities))] = field(
        default_factory=dict
    )
    assets: Annotated[Dice, replace(_ASSETS, fill=_as_written(lambda s: s.assets))] = field(
        default_factory=dict
    )
    distinctions: Annotated[
        tuple[str, ...], replace(_DISTINCTIONS, fill=_as_written(lambda s: s.distinctions))
    ] = ()
    pool: Annotated[
        tuple[str, ...],
        replace(
            _POOL,
            more=False,
            fill=_still_there("pool", lambda t, given: [o.value for o in _traits_so_far(t, given)]),
        ),
    ] = ()
    dice: Annotated[
        str, Pool("Plain dice in the usual pool", fill=_as_written(lambda s: show_pool(s.pool_dice)))
    ] = ""
    group_dice: Annotated[
        str,
        Pool(
            "Dice left to lose",
            fill=_as_written(lambda sheet: show_pool(sheet.group_dice)),
            when=lambda table, given: sheet_of(table.characters, given["who"]).loses_dice,
        ),
    ] = ""
    magical: Annotated[tuple[str, ...], replace(_MAGICAL, fill=_still_there("magical", _abilities))] = ()
    limits: Annotated[tuple[str, ...], replace(_LIMITS, fill=_still_there("limits", _abilities))] = ()
    forget: Annotated[
        tuple[str, ...],
        Some(
            "SFX to take off",
            lambda t, given: list(sheet_of(t.characters, given["who"]).sfx),
            noun="SFX",
            more=True,
        ),
    ] = ()

    def begin(self, state: Table) -> Step[Table]:
        old = state.characters[self.who]
        sheet = replace(
            old,
            attributes=_in_old_order(old.attributes, self.attributes),
            abilities=_in_old_order(old.abilities, self.abilities),
            assets=_in_old_order(old.assets, self.assets),
            distinctions=self.distinctions,
            magical=self.magical,
            limits=_in_old_order(old.limits, {name: old.limits.get(name, "") for name in self.limits}),
            dice=counted(dice_of(self.group_dice), old.dice),
        )
        require_sound_traits(sheet)
        gone = set(trait_names(old)) - set(trait_names(sheet))
        lost = [
            name
            for name, each in old.sfx.items()
            if name in self.forget or {each.trait, belongs_to(each)} & gone
        ]
        sheet = replace(
            with_pool(sheet, [*self.pool, *filter(None, [self.dice])]),
            sfx={name: each for name, each in old.sfx.items() if name not in lost},
            readied=tuple(name for name in old.readied if name not in lost),
            shut_down=tuple(name for name in old.shut_down if name in sheet.abilities),
            asset_steps={name: steps for name, steps in old.asset_steps.items() if name not in gone},
        )
        said = (
            f"The sheet of {self.who} is rewritten. The usual pool is {show_usual_pool(sheet) or 'its dice'}."
        )
        said += f" It no longer has the SFX {words.series(lost)}." * bool(lost)
        return Step(with_sheet(state, self.who, sheet), (Event("cast", said, about=(self.who,)),))


@dataclass(frozen=True, kw_only=True)
class Remove(CharacterMove):
    """Take a character away from the table, even in the middle of a conflict."""

    verb = "remove"
    title = "Remove a character"
    group = "cast"
    open_to = "gm"

    who: Annotated[str, who_field(everyone, guess=False)]

    def begin(self, state: Table) -> Step[Table]:
        return unseat(state, self.who)
