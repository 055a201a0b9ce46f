"""Lulls, and tending a knight who is KO."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray import words
from affray.errors import Illegal
from affray.games.medievalien.moves.deed import Deed, after
from affray.games.medievalien.moves.fatigue import tend
from affray.games.medievalien.moves.fight import require_rounds, require_turn
from affray.games.medievalien.moves.pools import (
    ADVANTAGE,
    ATTRIBUTE,
    CLUE,
    DISADVANTAGE,
    HELPERS,
    HELPS,
    HINDERS,
    WHO,
    Acting,
    Rolling,
    assisted_by,
    first_standing,
    require_a_knight,
    sitting_out,
)
from affray.games.medievalien.moves.seals import break_seal
from affray.games.medievalien.rules.fatigue import rested, tending_is_rolled
from affray.games.medievalien.rules.turns import acting, turn_taken
from affray.games.medievalien.state import KnightsTable
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Given, One
from affray.kit.references import Actor, Target, Who
from affray.kit.rulings import leaned_on


@dataclass(frozen=True, kw_only=True)
class Lull(Move[KnightsTable]):
    """Take a Lull: every knight who is not KO is restored, and a Seal breaks."""

    verb = "lull"
    title = "Take a Lull"
    group = "recover"

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        if state.combat:
            raise Illegal("There is no safety for a Lull in combat. Finish the fight, or stop it with `end`.")
        require_a_knight(state)

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        restored = {name: rested(state.knight(name)) for name in state.standing}
        said = f"A Lull restores {words.series(restored)} and clears their Fatigue Tags."
        if down := state.fallen:
            said += f" It does nothing for {words.series(down)}, who must be tended first."
        return after(
            (Event("lull", said),), break_seal(replace(state, characters={**state.characters, **restored}))
        )


def _require_a_patient(table: KnightsTable) -> None:
    if not table.fallen:
        raise Illegal("Nobody is KO.")


def _within_reach(table: KnightsTable, names: list[str]) -> list[str]:
    """In a fight, only those who are in it."""
    return [name for name in names if not table.combat or name in table.company]


def _takes_a_roll(table: KnightsTable, given: Given) -> bool:
    return tending_is_rolled(table)


def _nurse(table: KnightsTable, given: Given) -> str:
    return acting(table) if table.combat else first_standing(table, given)


_PATIENT = One(
    "Who is tended", lambda t, _: t.fallen, noun="KO knight", required=True, fill=lambda t, _: t.fallen[0]
)


@dataclass(frozen=True, kw_only=True)
class _Tending(Acting):
    who: Annotated[
        Actor, replace(WHO, options=lambda table, _: _within_reach(table, table.standing), fill=_nurse)
    ] = ""
    patient: Annotated[
        Target,
        replace(
            _PATIENT,
            options=lambda table, _: _within_reach(table, table.fallen),
            fill=lambda table, _: _within_reach(table, table.fallen)[0],
        ),
    ] = ""


@dataclass(frozen=True, kw_only=True)
class Tend(Rolling, _Tending):
    """Tend a KO knight, which lifts their Attributes at 0 to 1. Outside combat it needs no roll."""

    verb = "tend"
    title = "Tend a knight"
    group = "recover"

    attribute: Annotated[str, replace(ATTRIBUTE, when=_takes_a_roll)] = ""
    clue: Annotated[bool, replace(CLUE, when=_takes_a_roll, more=True)] = False
    helpers: Annotated[tuple[Who, ...], replace(HELPERS, when=_takes_a_roll)] = ()
    hinders: Annotated[tuple[str, ...], replace(HINDERS, when=_takes_a_roll)] = ()
    helps: Annotated[tuple[str, ...], replace(HELPS, when=_takes_a_roll)] = ()
    advantage: Annotated[int, replace(ADVANTAGE, when=_takes_a_roll)] = 0
    disadvantage: Annotated[int, replace(DISADVANTAGE, when=_takes_a_roll)] = 0

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        _require_a_patient(state)
        require_a_knight(state)
        if state.combat:
            require_rounds(state)
        if not _within_reach(state, state.fallen):
            raise Illegal("Nobody in this fight is KO. For one who sits it out, the GM can use `rescue`.")

    def __str__(self) -> str:
        rolled = f" with {self.attribute}" if self.attribute else ""
        return f"{self.who} tends {self.patient}{rolled}{assisted_by(self.helpers)}"

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        deed = Deed(
            size=0, purpose="tend", target=self.patient, answered_by=state.combat.xeno if state.combat else ""
        )
        if _takes_a_roll(state, {}):
            return self.attempt(state, deed, f"{self.who} tries to tend {self.patient}.", leaned=["tending"])
        if not state.combat:
            apart = sitting_out(state, self.who).strip()
            return after((Event("tend", apart),) if apart else (), tend(state, self.who, self.patient))
        require_turn(state, self.who)
        return tend(turn_taken(state, self.who), self.who, self.patient, leaned_on(state.rulings, "tending"))


@dataclass(frozen=True, kw_only=True)
class Rescue(Move[KnightsTable]):
    """Have someone who has no sheet tend a KO knight."""

    verb = "rescue"
    title = "Send aid"
    group = "recover"

    patient: Annotated[Target, _PATIENT] = ""

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        _require_a_patient(state)

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        return tend(state, "Someone", self.patient)
