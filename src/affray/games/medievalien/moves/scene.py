"""The GM's moves that set the field, start a fight and stop one."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray import words
from affray.errors import Illegal
from affray.games.medievalien.moves.deed import after
from affray.games.medievalien.moves.fight import close, open_combat, open_showdown
from affray.games.medievalien.moves.pools import knights, require_a_knight
from affray.games.medievalien.notation import read_zones, show_zone
from affray.games.medievalien.rules.turns import showdown_party
from affray.games.medievalien.rules.zones import disengaged
from affray.games.medievalien.sheet import MOST_KNIGHTS, Opponent, Xeno
from affray.games.medievalien.state import KnightsTable
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Given, One, Some, Text
from affray.kit.references import Who

_ZONES = Text(
    "Zones in a line, such as: Nave #Fog; Crypt", fill=lambda table, _: "; ".join(map(show_zone, table.zones))
)


def _with_zones(table: KnightsTable, typed: str) -> KnightsTable:
    """Whoever has moved to a Zone that is still there stays in it."""
    if typed == "; ".join(map(show_zone, table.zones)):
        return table
    zones = read_zones(typed)
    places = {
        name: place for name, place in table.places.items() if any(zone.name == place for zone in zones)
    }
    return replace(disengaged(table), zones=zones, places=places)


@dataclass(frozen=True, kw_only=True)
class SetZones(Move[KnightsTable]):
    """Divide the field into one to three Zones, each with its Tags. Knights start in the first, foes in the last."""

    verb = "zones"
    title = "Set the Zones"
    group = "scene"

    zones: Annotated[str, replace(_ZONES, rest=True, required=True)] = ""

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        table = _with_zones(state, self.zones)
        return Step(table, (Event("scene", f"Zones: {' | '.join(map(show_zone, table.zones))}."),))


def _require_peace(table: KnightsTable) -> None:
    if table.combat:
        raise Illegal("A fight is under way. Finish it, or stop it with `end`.")
    require_a_knight(table)


def _opponents(table: KnightsTable, given: Given) -> list[str]:
    return [name for name, c in table.characters.items() if isinstance(c, Opponent) and not c.defeated]


def _in_view(table: KnightsTable, given: Given) -> tuple[str, ...]:
    waiting = _opponents(table, given)
    return tuple(name for name in waiting if not table.foe(name).hidden) or tuple(waiting)


@dataclass(frozen=True, kw_only=True)
class StartCombat(Move[KnightsTable]):
    """Start a combat with ordinary opponents."""

    verb = "combat"
    title = "Start a combat"
    group = "scene"

    foes: Annotated[
        tuple[Who, ...], Some("Against", _opponents, noun="opponent", required=True, fill=_in_view)
    ] = ()
    zones: Annotated[str, _ZONES] = ""

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        _require_peace(state)
        if not _opponents(state, {}):
            raise Illegal("There is nobody to fight. Add an opponent with `foe`.")

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        return open_combat(_with_zones(state, self.zones) if self.zones else state, state, self.foes)


def _xenos(table: KnightsTable, given: Given) -> list[str]:
    return [name for name, c in table.characters.items() if isinstance(c, Xeno) and not c.defeated]


@dataclass(frozen=True, kw_only=True)
class Showdown(Move[KnightsTable]):
    """Face the Xeno in the Final Showdown."""

    verb = "showdown"
    title = "Face the Xeno"
    group = "scene"

    order: Annotated[
        tuple[Who, ...],
        Some("The knights, first to last", knights, noun="knight", fill=lambda t, _: showdown_party(t)),
    ] = ()
    zones: Annotated[str, _ZONES] = ""
    xeno: Annotated[Who, One("Xeno", _xenos, noun="Xeno", fill=lambda table, _: table.quarry, more=True)] = ""
    servitors: Annotated[
        tuple[Who, ...], Some("Opponents at its side", _opponents, noun="opponent", more=True)
    ] = ()

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        _require_peace(state)
        state.xeno()

    def __str__(self) -> str:
        return self.title

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        # In a party of five or fewer everyone fights, and those who are named just go first.
        whole = len(state.hunters) <= MOST_KNIGHTS or not self.order
        order = tuple(dict.fromkeys((*self.order, *(showdown_party(state) if whole else ()))))
        if len(order) > MOST_KNIGHTS or not set(order) & set(state.standing):
            raise Illegal(
                f"A Showdown takes 1 to {MOST_KNIGHTS} knights, and one must be standing. Name them."
            )
        table = _with_zones(state, self.zones) if self.zones else state
        called = [name for name in order if name not in state.hunters]
        said = (
            (Event("scene", f"After sitting out the hunt, {words.series(called)} will fight."),)
            if called
            else ()
        )
        return after(said, open_showdown(table, self.xeno or state.quarry, order, self.servitors))


@dataclass(frozen=True, kw_only=True)
class End(Move[KnightsTable]):
    """Stop the fight as a draw or, if there is none, call off the hunt."""

    verb = "end"
    title = "Break off"
    group = "scene"
    interrupts = True

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        if not state.combat and not state.hunt:
            raise Illegal("There is no fight or hunt to end.")

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        return close(state, "draw", "The fight is broken off." if state.combat else "The hunt is called off.")
