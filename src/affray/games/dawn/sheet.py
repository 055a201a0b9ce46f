"""A character's sheet, the traits on it, and the die that each gives."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self, cast

from annotated_types import Interval, MultipleOf

from affray import limits, words
from affray.dice.pools import SIZES, read_labelled_pool, show_pool
from affray.errors import Malformed, TooLarge
from affray.games.dawn.distinctions import Distinctions
from affray.games.dawn.rules.contest import Side
from affray.games.dawn.rules.ladder import AVERAGE, GONE, LARGEST, step_up
from affray.games.dawn.rules.sfx import Sfx, applied, belongs_to, cp_change
from affray.kit.params import Given, Name, Number, One, Pool, Ratings, Some, Text
from affray.kit.parts import Part
from affray.kit.prompts import Option
from affray.kit.references import Trait, Who, Words
from affray.kit.state import Sheet, State

ATTRIBUTES = ("Agility", "Strength", "Vitality", "Alertness", "Intelligence", "Willpower")
STARTING_CP = 3
HELPS, HINDERS = 8, 4
HINDERING = "Distinctions that hinder"

Die = Annotated[int, Interval(ge=4, le=LARGEST), MultipleOf(2)]
Count = Annotated[int, Interval(ge=0, le=limits.NUMBER)]
DieName = Literal["d4", "d6", "d8", "d10", "d12"]
DIE_NAMES = tuple(f"d{size}" for size in SIZES)
DiceCount = Annotated[int, Interval(ge=0, le=limits.POOL_DICE)]
Kind = Literal["character", "mob", "boss", "faction"]


def dice_of(pool: str) -> tuple[int, ...]:
    return read_labelled_pool(pool)[0] if pool else ()


def counted(dice: Sequence[int], over: Mapping[DieName, int] | None = None) -> dict[DieName, int]:
    """Dice by size. Sizes that were in `over` stay, at 0 if need be, so that undo can add to them."""
    if len(dice) > limits.POOL_DICE:
        raise TooLarge(f"That is {len(dice)} dice; a pool holds at most {limits.POOL_DICE}.")
    sizes = Counter(cast("DieName", f"d{die}") for die in sorted(dice, reverse=True))
    return {**dict.fromkeys(over or (), 0), **sizes}


def _largest_first(dice: Mapping[DieName, int]) -> tuple[int, ...]:
    return tuple(sorted((int(name[1:]) for name, count in dice.items() for _ in range(count)), reverse=True))


def _abilities(table: object, given: Given) -> list[str]:
    return list(given["abilities"])


def _traits_so_far(table: object, given: Given) -> list[Option]:
    return trait_options(
        Character(**{key: given[key] for key in ("attributes", "abilities", "assets", "distinctions")})
    )


@dataclass(frozen=True)
class _TraitOrDie(One):
    """The dice are not offered, since one typed on its own belongs to the pool."""

    def values(self, state: object, given: Given) -> list[str]:
        return [*super().values(state, given), *DIE_NAMES]

    def pick(self, raw: object, options: Sequence[Option]) -> str:
        return super().pick(raw, [*options, *map(Option, DIE_NAMES)])


def _of_the_party(table: State, given: Given) -> bool:
    """An edit is told to the table, so an opponent's notes are written only in files."""
    return "who" not in given or table.characters[given["who"]].party


def _helpful_so_far(table: object, given: Given) -> list[Option]:
    return [each for each in _traits_so_far(table, given) if each.group != HINDERING]


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    """`pool` and `pool_dice` are what they roll unless told otherwise. `dice` are a mob's, counted by size."""

    engaged: bool = False
    kind: Kind = "character"
    cp: Annotated[int, Number("Character points"), Part(forms=())] = STARTING_CP
    xp: Annotated[int, Number("XP"), Part(forms=())] = 0
    pool_dice: Annotated[
        tuple[Die, ...],
        Pool("Plain dice in the usual pool", more=True),
        Part(key="dice", filed=False, store=dice_of, show=show_pool),
    ] = ()
    attributes: Annotated[
        Mapping[Trait, Die],
        Ratings(
            "Attributes",
            dice=True,
            names=ATTRIBUTES,
            fill=lambda _, given: {} if given["dice"] else dict.fromkeys(ATTRIBUTES, AVERAGE),
        ),
        Part(about="Each attribute's die: d6 is average, d10 excellent."),
    ] = field(default_factory=dict)
    abilities: Annotated[Mapping[Trait, Die], Ratings("Abilities, which start at d8", dice=True)] = field(
        default_factory=dict
    )
    assets: Annotated[
        Mapping[Trait, Die], Ratings("Assets", dice=True), Part(about="Each permanent asset's die.")
    ] = field(default_factory=dict)
    distinctions: Annotated[
        tuple[Trait, ...],
        Distinctions("Distinctions", write_in=True),
    ] = ()
    sfx: Mapping[Trait, Sfx] = field(default_factory=dict)
    magical: Annotated[
        tuple[Trait, ...],
        Some("Magical abilities", _abilities, noun="ability", more=True),
        Part(about="The abilities whose SFX bring magical exhaustion."),
    ] = ()
    limits: Annotated[
        Mapping[Trait, Words],
        Some("Abilities with a limit", _abilities, noun="ability", more=True),
        Part(store=lambda names: dict.fromkeys(names, ""), show=tuple),
    ] = field(default_factory=dict)
    pool: Annotated[
        tuple[Trait, ...],
        Some("The usual pool (none means the best of each kind)", _traits_so_far, noun="trait", more=True),
    ] = ()
    helps_with: Annotated[
        Trait,
        _TraitOrDie(
            "The die that they lend a friend (none means the largest ability)",
            _helpful_so_far,
            noun="trait",
            more=True,
        ),
        Part(
            about="The trait, or the plain die, that they lend a friend. By default, their largest ability."
        ),
    ] = ""
    complications: Annotated[Mapping[Trait, Die], Ratings("Complications", dice=True), Part(forms=())] = (
        field(default_factory=dict)
    )
    dice: Annotated[
        Mapping[DieName, DiceCount],
        Pool("Dice left to lose", when=lambda table, given: table.characters[given["who"]].loses_dice),
        Part(
            key="group_dice",
            forms=("edit",),
            filed=False,
            store=lambda pool: counted(dice_of(pool)),
            show=lambda dice: show_pool(_largest_first(dice)),
        ),
    ] = field(default_factory=dict)
    player: Annotated[Words, Name("Player", when=_of_the_party, more=True), Part(about="Who plays them.")] = (
        ""
    )
    archetype: Annotated[Words, Name("Archetype", more=True)] = ""
    notes: Annotated[
        Words,
        Text("Notes", when=_of_the_party, more=True),
        Part(about="Anything else. Those of an opponent are the GM's alone."),
    ] = ""
    faction: Who = ""
    # The rest lasts for the scene.
    scene_assets: Mapping[Trait, Die] = field(default_factory=dict)
    asset_steps: Mapping[Trait, Annotated[int, Interval(ge=0, le=4)]] = field(default_factory=dict)
    magic_used: Mapping[Trait, Count] = field(default_factory=dict)
    shut_down: tuple[Trait, ...] = ()
    readied: tuple[Trait, ...] = ()

    @property
    def loses_dice(self) -> bool:
        """Whether it has dice to lose in place of complications."""
        return self.kind != "character"

    @property
    def group_dice(self) -> tuple[int, ...]:
        """The dice of a mob, a boss or a faction, largest first."""
        return _largest_first(self.dice)

    @property
    def out(self) -> bool:
        return LARGEST in self.complications.values() or (self.loses_dice and not any(self.dice.values()))

    @property
    def can_roll(self) -> bool:
        """A faction acts only through the mobs that it sends."""
        return not self.out and self.kind != "faction"

    @property
    def worst(self) -> str:
        """The name of the largest complication."""
        return max(self.complications, key=self.complications.__getitem__, default="")

    @property
    def worst_die(self) -> int:
        return max(self.complications.values(), default=GONE)

    @property
    def usable_sfx(self) -> dict[str, Sfx]:
        """Those that can be paid for now, and are neither shut down nor readied already."""
        return {
            name: sfx
            for name, sfx in self.sfx.items()
            if self.cp + cp_change(sfx) >= 0 and belongs_to(sfx) not in self.shut_down
            if name not in self.readied
        }

    @property
    def any_of_a_kind(self) -> dict[str, Collection[str]]:
        return {"any attribute": self.attributes, "any ability": self.abilities, "any asset": assets(self)}

    def choices(self, sfx: Sfx) -> list[str]:
        """The traits whose die one of their SFX may change. With none, it may change any."""
        named = (trait for each in sfx.one_of for trait in self.any_of_a_kind.get(each, [each]))
        return [sfx.trait] if sfx.trait else list(dict.fromkeys(named))

    def applied(self, side: Side, sfx: Sfx) -> Side | None:
        return applied(side, sfx, self.choices(sfx))

    def checked(self) -> Self:
        require_sound_traits(self)
        return self

    def names(self) -> list[str]:
        return [*trait_names(self), *self.sfx, *self.complications]

    def phrases(self, name: str) -> tuple[str, ...]:
        return name, hindering(name), f"{name} doubled"


def hindering(distinction: str) -> str:
    return f"Hindered by {distinction}"


def assets(sheet: Character) -> dict[str, int]:
    """Permanent and scene assets, as they stand in this scene."""
    owned = {**sheet.assets, **sheet.scene_assets}
    return {name: step_up(die, sheet.asset_steps.get(name, 0)) for name, die in owned.items()}


def trait_groups(sheet: Character) -> dict[str, Mapping[str, int]]:
    return {
        "Attributes": sheet.attributes,
        "Abilities": {name: die for name, die in sheet.abilities.items() if name not in sheet.shut_down},
        "Distinctions": dict.fromkeys(sheet.distinctions, HELPS),
        "Assets": assets(sheet),
        HINDERING: dict.fromkeys(map(hindering, sheet.distinctions), HINDERS),
    }


def trait_dice(sheet: Character) -> dict[str, int]:
    """Every trait that can go into a pool now."""
    return {name: die for group in trait_groups(sheet).values() for name, die in group.items()}


def trait_options(sheet: Character, owner: str = "") -> list[Option]:
    return [
        Option(name, die=die, group=title, owner=owner, swaps=name in sheet.attributes)
        for title, group in trait_groups(sheet).items()
        for name, die in group.items()
    ]


def trait_names(sheet: Character) -> list[str]:
    return [*sheet.attributes, *sheet.abilities, *sheet.distinctions, *sheet.assets, *sheet.scene_assets]


def require_sound_traits(sheet: Character) -> None:
    names = trait_names(sheet)
    if len(names) > limits.ITEMS:
        raise TooLarge(f"A sheet holds at most {limits.ITEMS} traits. Take some off with `edit`.")
    seen: set[str] = set()
    for name in (*names, *map(hindering, sheet.distinctions)):
        if words.fold(name) in seen:
            raise Malformed(f"Two traits are named {words.quoted(name)}. Rename one.")
        seen.add(words.fold(name))
