"""What every action shares, from its declaration to its cost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Annotated, Any

from affray.errors import Illegal
from affray.games.dragons.moves.course import announce, conflict_of, lose_energy, settle
from affray.games.dragons.rules.conflict import pass_time, rivals, standing
from affray.games.dragons.rules.exertion import Terms, result
from affray.games.dragons.rules.technique import Action
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.state import ACTIONS, Conflict, DragonsTable
from affray.kit.events import Event
from affray.kit.moves import Exchange, Step
from affray.kit.prompts import Hand
from affray.kit.readings import Unordered
from affray.kit.references import Refers, Words


@dataclass(frozen=True, kw_only=True)
class Turn(Exchange[DragonsTable]):
    """A declared action. It stands if the initiative moves meanwhile, but not if the GM refuses it.

    `source` is the spell or Edge behind it, or the name of a type that the GM invented.
    """

    conflict: Words
    action: Action
    source: Annotated[str, Refers("trait", of="action.who")] = ""
    refusals: int = 0

    @property
    def turn(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Turn)}

    @property
    def title(self) -> str:
        return ACTIONS.get(self.action.type, self.source)

    def known_as(self, table: DragonsTable) -> str:
        """What the modifier that it leaves is called. Players read that, so a hidden dragon's source stays out."""
        return self.source if self.source and not table.characters[self.action.who].hidden else self.title

    def holds(self) -> tuple[str, ...]:
        return (f"the initiative ({self.conflict})",)

    def require_standing(self, table: DragonsTable) -> Conflict:
        conflict = conflict_of(table, self.conflict)
        if conflict.refusals != self.refusals:
            raise Illegal("The GM refused the action.")
        present = standing(conflict)
        for who in filter(None, (self.action.who, self.action.target)):
            if who not in present:
                raise Illegal(f"{who} is out of the conflict.")
        if not rivals(conflict, self.action.who):
            raise Illegal("No enemy is left.")
        return conflict


def hand(label: str, who: str, terms: Terms, rulings: Rulings) -> Hand:
    dice = (6,) * terms.dice
    return Hand(label, who, dice, reading=Unordered(dice, result, terms, rulings))


def conclude(
    table: DragonsTable,
    name: str,
    who: str,
    cost: int,
    before: Sequence[Event],
    effect: Callable[[DragonsTable], Step[DragonsTable]] = Step,
) -> Step[DragonsTable]:
    """Steps 7 to 9: the effect, then the cost, then the end or the next initiative."""
    # Time passes first, so that a new buff does not spend an action on its own making.
    done = effect(pass_time(table, name))
    paid = (
        lose_energy(done.state, who, table.conflicts[name].type, cost, "pays") if cost else Step(done.state)
    )
    settled = settle(paid.state)
    events = (*before, *done.events, *paid.events, *settled.events, *announce(settled.state, name))
    return Step(settled.state, events)
