"""The moves that bring characters to the table, change their sheets and take them away."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from affray import limits, words
from affray.errors import Illegal, Malformed
from affray.games.medievalien.moves.seals import new_hunt
from affray.games.medievalien.notation import (
    read_attack,
    read_weapons,
    require_distinct,
    show_attack,
    show_weapons,
)
from affray.games.medievalien.rules.conflict import LEAST_LETHALITY, MOST_LETHALITY
from affray.games.medievalien.rules.zones import disengaged
from affray.games.medievalien.sheet import (
    ATTRIBUTES,
    BASIC_ATTACK,
    MOST_ATTRIBUTES,
    MOST_KNIGHTS,
    MOST_RATING,
    Knight,
    Opponent,
    Xeno,
    XenoAttack,
)
from affray.games.medievalien.state import Table
from affray.kit.events import Event
from affray.kit.game import require_new, sheet_of, with_sheet
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Given, Name, Number, One, Ratings, Some

_ATTRIBUTES = Ratings("Attributes", 1, MOST_RATING, names=ATTRIBUTES, required=True)
_WEAPONS = Some("Weapons, such as Bow 1-2", write_in=True)
_FIGHTS_WITH = Some(
    "Fights only with", lambda _, given: list(given["attributes"]), noun="Attribute", more=True
)
_LETHALITY = Number("Lethality", LEAST_LETHALITY, MOST_LETHALITY)
_ARCHETYPE = Name("Archetype")
_ATTACKS = Some("Attacks, the Basic one first, such as Crook 0-1 #Hooked", write_in=True)
_HIDDEN = Flag("Hidden from the players")


def require_attributes(attributes: Mapping[str, int]) -> None:
    if not 1 <= len(attributes) <= MOST_ATTRIBUTES:
        raise Malformed(
            f"A knight has 1 to {MOST_ATTRIBUTES} Attributes, such as Fervor = 3, not {len(attributes)}."
        )


def _attacks(typed: Sequence[str]) -> tuple[XenoAttack, ...]:
    attacks = tuple(map(read_attack, typed))
    require_distinct([attack.name for attack in attacks], "attacks")
    return attacks or (BASIC_ATTACK,)


@dataclass(frozen=True, kw_only=True)
class Join(Move[Table]):
    """Bring a knight to the table. In a fight they act last."""

    verb = "join"
    title = "Add a knight"
    group = "cast"
    open_to = "players"

    name: Annotated[str, Name("Name", required=True)]
    attributes: Annotated[
        Mapping[str, int], replace(_ATTRIBUTES, fill=lambda *_: dict(zip(ATTRIBUTES, (3, 2, 2), strict=True)))
    ] = field(default_factory=dict)
    weapons: Annotated[tuple[str, ...], _WEAPONS] = ()
    fights_with: Annotated[tuple[str, ...], _FIGHTS_WITH] = ()

    def begin(self, state: Table) -> Step[Table]:
        require_new(state.characters, self.name)
        require_attributes(self.attributes)
        knight = Knight(
            attributes=self.attributes,
            fatigue=dict.fromkeys(self.attributes, 0),
            weapons=read_weapons(self.weapons),
            fights_with=self.fights_with,
        )
        table, combat = with_sheet(state, self.name, knight), state.combat
        if combat is None:
            return Step(table, (Event("cast", f"{self.name} joins the knights."),))
        if combat.xeno and len(combat.order) >= MOST_KNIGHTS:
            said = f"{self.name} joins the table and waits, since a Showdown takes {MOST_KNIGHTS} knights at most."
            return Step(table, (Event("cast", said),))
        said = f"{self.name} joins the fight and acts last." + " The Xeno now takes one more Hit." * bool(
            combat.xeno
        )
        return Step(
            replace(table, combat=replace(combat, order=(*combat.order, self.name))), (Event("cast", said),)
        )


@dataclass(frozen=True, kw_only=True)
class AddOpponent(Move[Table]):
    """Improvise ordinary opponents. They join any fight that is on."""

    verb = "foe"
    title = "Add an opponent"
    group = "cast"

    name: Annotated[str, Name("Name", required=True)]
    count: Annotated[int, Number("How many", 1, limits.CHARACTERS)] = 1
    hidden: Annotated[bool, _HIDDEN] = False

    def begin(self, state: Table) -> Step[Table]:
        names = []
        for _ in range(self.count):
            names.append(words.fresh_name(self.name, state.characters))
            state = with_sheet(state, names[-1], Opponent(hidden=self.hidden))
        if state.combat:
            state = replace(state, combat=replace(state.combat, foes=(*state.combat.foes, *names)))
        said = f"{'Into the fight' if state.combat else 'Against the knights'}: {words.series(names)}."
        return Step(state, (Event("cast", said, about=() if state.combat else tuple(names)),))


def last_hunt_won(table: Table) -> bool:
    return not table.quarry and any(isinstance(sheet, Xeno) for sheet in table.characters.values())


@dataclass(frozen=True, kw_only=True)
class AddXeno(Move[Table]):
    """Write a Xeno: its Lethality, its Archetype and its attacks. Its Clues can be prepared afterwards."""

    verb = "xeno"
    title = "Add a Xeno"
    group = "cast"

    name: Annotated[str, Name("Name", required=True)]
    lethality: Annotated[int, _LETHALITY] = 3
    archetype: Annotated[str, _ARCHETYPE] = ""
    attacks: Annotated[tuple[str, ...], _ATTACKS] = ()
    hidden: Annotated[bool, _HIDDEN] = False
    anew: Annotated[
        bool | None,
        Flag(
            "Start a new hunt: mend the Seals and clear the Clues",
            fill=lambda table, _: last_hunt_won(table),
            when=lambda table, _: table.combat is None and bool(table.clues or table.seals_broken),
        ),
    ] = None

    def begin(self, state: Table) -> Step[Table]:
        require_new(state.characters, self.name)
        xeno = Xeno(
            lethality=self.lethality,
            archetype=self.archetype,
            attacks=_attacks(self.attacks),
            hidden=self.hidden,
        )
        before = new_hunt(state) if self.anew else Step(state)
        said = Event(
            "cast", f"A Xeno is abroad: {self.name}, of Lethality {self.lethality}.", about=(self.name,)
        )
        return Step(with_sheet(before.state, self.name, xeno), (*before.events, said))


def _with_sheets(table: Table, given: Given) -> list[str]:
    return [name for name, sheet in table.characters.items() if not isinstance(sheet, Opponent)]


def _part(param: Any, of: type[Knight | Xeno], read: Callable[[Any], object]) -> Any:
    """A field for one kind of sheet, which starts from what is written there."""
    return replace(
        param,
        when=lambda table, given: isinstance(sheet_of(table.characters, given["who"]), of),
        fill=lambda table, given: read(table.characters[given["who"]]),
        gm=of is Xeno,
    )


@dataclass(frozen=True, kw_only=True)
class EditSheet(Move[Table]):
    """Rewrite parts of a knight's or a Xeno's sheet. A part that is given is replaced."""

    verb = "edit"
    title = "Edit a sheet"
    group = "cast"
    open_to = "actor"

    who: Annotated[str, One("Who", _with_sheets, noun="character", required=True)] = ""
    attributes: Annotated[Mapping[str, int], _part(_ATTRIBUTES, Knight, lambda k: dict(k.attributes))] = (
        field(default_factory=dict)
    )
    weapons: Annotated[tuple[str, ...], _part(_WEAPONS, Knight, lambda k: show_weapons(k.weapons))] = ()
    fights_with: Annotated[
        tuple[str, ...],
        replace(
            _part(_FIGHTS_WITH, Knight, tuple),
            fill=lambda t, given: tuple(
                n for n in t.knight(given["who"]).fights_with if n in given["attributes"]
            ),
        ),
    ] = ()
    lethality: Annotated[int | None, _part(_LETHALITY, Xeno, lambda xeno: xeno.lethality)] = None
    archetype: Annotated[str, _part(_ARCHETYPE, Xeno, lambda xeno: xeno.archetype)] = ""
    attacks: Annotated[
        tuple[str, ...], _part(_ATTACKS, Xeno, lambda x: tuple(map(show_attack, x.attacks)))
    ] = ()

    @classmethod
    def allow(cls, state: Table) -> None:
        if not _with_sheets(state, {}):
            raise Illegal("There is no sheet to edit yet. Add a knight with join.")

    def begin(self, state: Table) -> Step[Table]:
        old = state.characters[self.who]
        new = self._knight(old) if isinstance(old, Knight) else self._xeno(state.xeno(self.who))
        edited = Event("cast", f"The sheet of {self.who} is rewritten.", about=(self.who,))
        return Step(with_sheet(state, self.who, new), (edited,))

    def _knight(self, old: Knight) -> Knight:
        """Fatigue stays where it is, short of making a standing knight KO."""
        require_attributes(self.attributes)
        return Knight(
            attributes=self.attributes,
            fatigue={
                name: min(old.fatigue.get(name, 0), full - (not old.ko))
                for name, full in self.attributes.items()
            },
            tags=tuple(tag for tag in old.tags if not tag.attribute or tag.attribute in self.attributes),
            weapons=read_weapons(self.weapons),
            fights_with=self.fights_with,
        )

    def _xeno(self, old: Xeno) -> Xeno:
        known = {attack.name for attack in old.attacks if attack.revealed}
        attacks = tuple(replace(attack, revealed=attack.name in known) for attack in _attacks(self.attacks))
        return replace(
            old, lethality=self.lethality or old.lethality, archetype=self.archetype, attacks=attacks
        )


@dataclass(frozen=True, kw_only=True)
class Remove(Move[Table]):
    """Take a character away from the table. A knight who leaves the Showdown takes one needed Hit with them."""

    verb = "remove"
    title = "Remove a character"
    group = "cast"

    who: Annotated[str, One("Who", lambda table, _: list(table.characters), noun="character", required=True)]

    @classmethod
    def allow(cls, state: Table) -> None:
        if not state.characters:
            raise Illegal("Nobody is at the table.")

    def begin(self, state: Table) -> Step[Table]:
        def without(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(name for name in names if name != self.who)

        combat, hunt = state.combat, state.hunt
        if combat:
            surprise = combat.surprise and replace(
                combat.surprise, defenders=without(combat.surprise.defenders)
            )
            order, foes, acted = without(combat.order), without(combat.foes), without(combat.acted)
            combat = replace(combat, order=order, foes=foes, acted=acted, surprise=surprise)
        if hunt:
            conflicts = (replace(each, who="") if each.who == self.who else each for each in hunt.conflicts)
            hunt = replace(hunt, conflicts=tuple(conflicts))
        table = disengaged(state, self.who)
        characters = {name: sheet for name, sheet in table.characters.items() if name != self.who}
        places = {name: zone for name, zone in table.places.items() if name != self.who}
        left = Event("cast", f"{self.who} leaves the table.", about=(self.who,))
        return Step(replace(table, characters=characters, places=places, combat=combat, hunt=hunt), (left,))
