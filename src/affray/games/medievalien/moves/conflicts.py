"""The moves that open a Conflict outside the turns of a fight."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray import limits
from affray.errors import Illegal
from affray.games.medievalien.moves.deed import Deed, after
from affray.games.medievalien.moves.fight import require_rounds
from affray.games.medievalien.moves.pools import (
    ADVANTAGE,
    ATTRIBUTE,
    CLUE,
    DISADVANTAGE,
    WHO,
    Rolling,
    require_a_knight,
)
from affray.games.medievalien.moves.resolution import RequestClue, call_for_roll
from affray.games.medievalien.notation import FOG, POISONOUS
from affray.games.medievalien.rules.turns import undeclared
from affray.games.medievalien.rules.zones import zone_of
from affray.games.medievalien.state import KnightsTable
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Given, Number, Text
from affray.kit.references import Actor

QUESTION = Text("The question at stake")
_ASKED = replace(QUESTION, ask=True)


def at_stake(question: str) -> str:
    return f" At stake: {question}" if question else ""


def _require_declared(table: KnightsTable) -> None:
    if undeclared(table):
        require_rounds(table)


def _in_fog(table: KnightsTable, given: Given) -> bool:
    return FOG in zone_of(table, given["who"]).tags


@dataclass(frozen=True, kw_only=True)
class Conflict(Rolling):
    """Roll one of a knight's Attributes to answer a question. In a fight it takes no turn."""

    verb = "conflict"
    title = "Conflict"

    question: Annotated[str, _ASKED] = ""
    tracking: Annotated[bool, Flag("This follows tracks", more=True, when=_in_fog)] = False
    xeno: Annotated[
        bool, Flag("Against the Xeno", gm=True, more=True, when=lambda table, _: bool(table.quarry))
    ] = False

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        require_a_knight(state)
        _require_declared(state)

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        return self._open(state, f"{self.who} enters a Conflict of {self.attribute}.", alone=False)

    def _open(self, table: KnightsTable, said: str, *, alone: bool) -> Step[KnightsTable]:
        if self.tracking:
            raise Illegal(f"No tracks can be followed in the {FOG} of {zone_of(table, self.who).name}.")
        deed = Deed(size=0, against=table.quarry if self.xeno else "")
        request = RequestClue(deed=deed, alone=alone)
        return self.attempt(table, deed, said + at_stake(self.question), request=request)


@dataclass(frozen=True, kw_only=True)
class SeekClue(Conflict):
    """Ask to Discover a Clue on its own. If the GM accepts, it becomes a Conflict."""

    verb = "clue"
    title = "Discover a Clue"

    clue: Annotated[bool, replace(CLUE, when=lambda table, given: False)] = True

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        return self._open(state, f"{self.who} looks for a Clue, with {self.attribute}.", alone=True)


def _poisoned(table: KnightsTable, given: Given) -> list[str]:
    return [name for name in table.standing_company if POISONOUS in zone_of(table, name).tags]


def _fervor(table: KnightsTable, given: Given) -> str:
    knight = table.knight(given["who"])
    return knight.attribute("Fervor") or next(iter(knight.attributes))


@dataclass(frozen=True, kw_only=True)
class Fumes(Rolling):
    """Call for a Fervor Conflict from a knight in a #Poisonous Zone."""

    verb = "fumes"
    title = "Resist the fumes"
    open_to = "gm"

    who: Annotated[
        Actor, replace(WHO, options=_poisoned, fill=lambda table, given: _poisoned(table, given)[0])
    ] = ""
    attribute: Annotated[str, replace(ATTRIBUTE, fill=_fervor, more=True)] = ""

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        if not _poisoned(state, {}):
            raise Illegal(f"No knight is standing in a {POISONOUS} Zone.")

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        said = f"{self.who} resists the {POISONOUS} air of {zone_of(state, self.who).name}."
        return self.attempt(state, Deed(size=0), said)


@dataclass(frozen=True, kw_only=True)
class QuickRoll(Move[KnightsTable]):
    """Roll some dice for someone who has no sheet. No Fatigue is marked."""

    has_dice = True
    verb = "quick"
    title = "Roll without a sheet"

    rating: Annotated[int, Number("Attribute rating", 0, limits.D6)] = 3
    advantage: Annotated[int, ADVANTAGE] = 0
    disadvantage: Annotated[int, DISADVANTAGE] = 0
    question: Annotated[str, QUESTION] = ""

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        deed = Deed(size=self.rating + self.advantage - self.disadvantage)
        called = Event("action", "The GM calls for a roll." + at_stake(self.question))
        return after((called,), call_for_roll(state, deed, clue_die=False))
