"""A hunt: a series of Conflicts on the way to the Xeno, which the knights may leave for a Lull or the Showdown."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray import limits
from affray.errors import Illegal, TooLarge
from affray.games.medievalien.moves.conflicts import QUESTION, at_stake
from affray.games.medievalien.moves.deed import Deed
from affray.games.medievalien.moves.pools import (
    ADVANTAGE,
    ATTRIBUTE,
    DISADVANTAGE,
    WHO,
    Rolling,
    assisted_by,
    require_a_knight,
    strongest,
)
from affray.games.medievalien.moves.resolution import RequestClue
from affray.games.medievalien.rules.hunt import best_taker, takers
from affray.games.medievalien.state import Hunt, KnightsTable, Planned
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Given, One
from affray.kit.references import Actor, Target


def _next(table: KnightsTable) -> Planned:
    if table.hunt is None or not table.hunt.to_go:
        raise Illegal("No Conflict of a hunt is waiting. Add one with `plan`, or roll one with `conflict`.")
    return table.hunt.to_go[0]


def _who_may(table: KnightsTable, given: Given) -> list[str]:
    """Anyone may step in when those for whom it was meant cannot."""
    return [name for name in takers(table, _next(table)) if name in table.standing] or table.standing_company


def _as_planned(table: KnightsTable, given: Given) -> str:
    knight = table.knight(given["who"])
    return knight.attribute(_next(table).attribute) or strongest(knight)


@dataclass(frozen=True, kw_only=True)
class NextConflict(Rolling):
    """Take the hunt's next Conflict, and perhaps seek a Clue in it."""

    verb = "next"
    title = "Next Conflict"

    who: Annotated[
        Actor,
        replace(
            WHO,
            options=_who_may,
            fill=lambda table, _: best_taker(table, _next(table)) or table.standing_company[0],
        ),
    ] = ""
    attribute: Annotated[str, replace(ATTRIBUTE, fill=_as_planned, gm=True, more=True)] = ""

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        _next(state)
        if state.combat:
            raise Illegal("A fight is under way. The hunt goes on after it.")
        require_a_knight(state)

    def __str__(self) -> str:
        seeking = "and seeks a Clue" if self.clue else "without seeking a Clue"
        return f"{self.who} takes the next Conflict {seeking}{assisted_by(self.helpers)}"

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        planned, place = _next(state), state.hunt.done if state.hunt else 0
        said = f"{self.who} takes Conflict {place + 1} of the hunt.{at_stake(planned.question)}"
        terms = [(planned.advantage, "as planned"), (-planned.disadvantage, "as planned")]
        deed = Deed(size=0, planned=place)
        return self.attempt(state, deed, said, terms, request=RequestClue(deed=deed, expected=planned.clue))


def _known_attributes(table: KnightsTable, given: Given) -> list[str]:
    return list(dict.fromkeys(name for knight in table.knights.values() for name in knight.attributes))


def _having_it(table: KnightsTable, given: Given) -> list[str]:
    return list(takers(table, Planned(attribute=given["attribute"])))


@dataclass(frozen=True, kw_only=True)
class PlanConflict(Move[KnightsTable]):
    """Put a Conflict at the end of the hunt, or start a hunt with it. The players see only the next one."""

    verb = "plan"
    title = "Plan the hunt"
    group = "scene"

    attribute: Annotated[str, One("Attribute", _known_attributes, noun="Attribute", required=True)] = ""
    question: Annotated[str, QUESTION] = ""
    who: Annotated[Target, One("Only for", _having_it, noun="knight", more=True)] = ""
    advantage: Annotated[int, ADVANTAGE] = 0
    disadvantage: Annotated[int, DISADVANTAGE] = 0
    barren: Annotated[bool, Flag("There is no Clue to find here", more=True)] = False

    @classmethod
    def allow(cls, state: KnightsTable) -> None:
        require_a_knight(state)
        state.xeno()
        if state.combat and state.combat.xeno:
            raise Illegal("The Final Showdown has begun, so the hunt is behind the knights.")

    def begin(self, state: KnightsTable) -> Step[KnightsTable]:
        hunt = state.hunt or Hunt()
        if len(hunt.conflicts) >= limits.ITEMS:
            raise TooLarge(f"A hunt holds at most {limits.ITEMS} Conflicts.")
        values = {key: value for key, value in vars(self).items() if key != "barren"}
        hunt = replace(
            hunt,
            conflicts=(*hunt.conflicts, Planned(**values, clue=not self.barren)),
            done=min(hunt.done, len(hunt.conflicts)),
        )
        said = (
            f"Conflict {len(hunt.conflicts)} of the hunt calls for {self.attribute}.{at_stake(self.question)}"
        )
        begun = () if state.hunt else (Event("scene", "The hunt is on.", data={"title": "A hunt"}),)
        return Step(replace(state, hunt=hunt, outcome=None), (*begun, Event("scene", said, secret=True)))
