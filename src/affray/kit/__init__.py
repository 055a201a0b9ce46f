"""What a game is written with. The names here are public; docs/your-own-game.md shows them at work."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeVar, dataclass_transform

from affray.kit.lazy import exports

if TYPE_CHECKING:
    from affray.dice.faces import Faces as Faces
    from affray.kit.events import Changed as Changed
    from affray.kit.events import Event as Event
    from affray.kit.groups import Group as Group
    from affray.kit.moves import Move as Move
    from affray.kit.moves import Step as Step
    from affray.kit.params import Die as Die
    from affray.kit.params import Flag as Flag
    from affray.kit.params import Formula as Formula
    from affray.kit.params import Given as Given
    from affray.kit.params import Name as Name
    from affray.kit.params import Number as Number
    from affray.kit.params import One as One
    from affray.kit.params import Ratings as Ratings
    from affray.kit.params import Some as Some
    from affray.kit.params import Text as Text
    from affray.kit.plain_roll import single_roll as single_roll
    from affray.kit.prompts import Option as Option
    from affray.kit.readings import Reading as Reading
    from affray.kit.references import Actor as Actor
    from affray.kit.references import Key as Key
    from affray.kit.references import Target as Target
    from affray.kit.references import Trait as Trait
    from affray.kit.references import Who as Who
    from affray.kit.references import Words as Words
    from affray.kit.rulings import Rules as Rules
    from affray.kit.rulings import Ruling as Ruling
    from affray.kit.simple.conflict import Conflict as Conflict
    from affray.kit.simple.conflict import Meter as Meter
    from affray.kit.simple.game import SimpleGame as SimpleGame
    from affray.kit.simple.throws import NO_DICE as NO_DICE
    from affray.kit.simple.throws import Action as Action
    from affray.kit.simple.throws import Decision as Decision
    from affray.kit.simple.throws import Throw as Throw
    from affray.kit.state import Outcome as Outcome
    from affray.kit.state import Sheet as Sheet
    from affray.kit.tactics import Tactic as Tactic

T = TypeVar("T")


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(field,))
def record(kind: type[T]) -> type[T]:
    """Make a frozen, keyword-only dataclass, as every sheet, table, move and roll is."""
    make: Callable[[type[T]], type[T]] = dataclass(frozen=True, kw_only=True)
    return make(kind)


_HOMES = {
    "dice.faces": "Faces",
    "kit.simple.conflict": "Conflict Meter",
    "kit.events": "Changed Event",
    "kit.groups": "Group",
    "kit.moves": "Move Step",
    "kit.params": "Die Flag Formula Given Name Number One Ratings Some Text",
    "kit.plain_roll": "single_roll",
    "kit.prompts": "Option",
    "kit.readings": "Reading",
    "kit.references": "Actor Key Target Trait Who Words",
    "kit.rulings": "Rules Ruling",
    "kit.simple.game": "SimpleGame",
    "kit.state": "Outcome Sheet",
    "kit.tactics": "Tactic",
    "kit.simple.throws": "Action Decision NO_DICE Throw",
}
__all__ = ["record", *(name for names in _HOMES.values() for name in names.split())]

if not TYPE_CHECKING:
    __getattr__ = exports(globals(), _HOMES)
