"""The moves that bring characters to the table, change their sheets and take them away."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray import limits, words
from affray.games.medievalien.moves.fight import side_has_left
from affray.games.medievalien.moves.seals import new_hunt
from affray.games.medievalien.rules.hunt import last_hunt_won
from affray.games.medievalien.rules.zones import disengaged
from affray.games.medievalien.sheet import (
    MOST_KNIGHTS,
    Knight,
    Opponent,
    Xeno,
)
from affray.games.medievalien.state import KnightsTable
from affray.kit.cast_moves import Editing, Joining, Removing, seat_numbered
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Name, Number

_HIDDEN = Flag("Hidden from the players")


class Join(Joining[KnightsTable]):
    """Bring a knight to the table. In a fight they act last."""

    title = "Add a knight"
    sheet = Knight

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        table, combat = super().begin(state).state, state.combat
        if combat is None:
            return Step(table, (Event("cast", f"{self.name} joins the knights."),))
        if combat.xeno and len(combat.order) >= MOST_KNIGHTS:
            said = f"{self.name} joins the table and waits, since a Showdown takes {MOST_KNIGHTS} knights at most."
            return Step(table, (Event("cast", said),))
        said = f"{self.name} joins the fight and acts last." + (
            " The Xeno now takes one more Hit." if combat.xeno else ""
        )
        return Step(
            replace(table, combat=replace(combat, order=(*combat.order, self.name))), (Event("cast", said),)
        )


@dataclass(frozen=True, kw_only=True)
class AddOpponent(Move[KnightsTable]):
    """Improvise ordinary opponents. They join any fight that is on."""

    verb = "foe"
    title = "Add an opponent"
    group = "cast"

    name: Annotated[str, Name("Name", required=True)]
    count: Annotated[int, Number("How many", 1, limits.CHARACTERS)] = 1
    hidden: Annotated[bool, _HIDDEN] = False

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        state, names = seat_numbered(state, self.name, Opponent(hidden=self.hidden), self.count)
        if state.combat:
            state = replace(state, combat=replace(state.combat, foes=(*state.combat.foes, *names)))
        said = f"{'Into the fight' if state.combat else 'Against the knights'}: {words.series(names)}."
        return Step(state, (Event("cast", said, about=() if state.combat else names),))


class AddXeno(Joining[KnightsTable]):
    """Write a Xeno: its Lethality, its Archetype and its attacks. Its Clues can be prepared afterwards."""

    verb = "xeno"
    title = "Add a Xeno"
    open_to = "gm"
    sheet = Xeno

    hidden: Annotated[bool, _HIDDEN] = False
    anew: Annotated[
        bool | None,
        Flag(
            "Start a new hunt: mend the Seals and clear the Clues",
            fill=lambda table, _: last_hunt_won(table),
            when=lambda table, _: table.combat is None and bool(table.clues or table.seals_broken),
        ),
    ] = None

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        xeno = Xeno(**self.parts(), hidden=self.hidden).checked()
        before = new_hunt(state, afresh=bool(self.anew))
        table, (name,) = seat_numbered(before.state, self.name, xeno)
        said = Event("cast", f"A Xeno is abroad: {name}, of Lethality {xeno.lethality}.", about=(name,))
        return Step(table, (*before.events, said))


class EditSheet(Editing[KnightsTable]):
    """Change parts of a knight's or a Xeno's sheet. A part that is given is replaced."""

    sheets = (Knight, Xeno)


class Remove(Removing[KnightsTable]):
    """Take a character away from the table. A knight who leaves the Showdown takes one needed Hit with them."""

    def release(self, state: KnightsTable) -> Step[KnightsTable]:
        table = disengaged(state, self.who)
        if table.hunt and table.hunt.knights == (self.who,):
            # An empty list would send out those who are at home.
            table = replace(table, hunt=replace(table.hunt, knights=("",)))
        return side_has_left(table) if table.combat and table.combat.xeno == self.who else Step(table)
