"""What players are told is worded from a table on which the hidden have other names.

So no finished sentence is searched, and a foe who is called Assault leaves that word alone.
"""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from affray.engine.position import Position, Turn
from affray.engine.sight import GM_SIGHT, Sight
from affray.errors import AffrayError
from affray.kit.events import Event
from affray.kit.references import Place, rewritten

T = TypeVar("T")

# Rare ideographs have no case to change, and a player cannot type the ones that this process drew.
_IDEOGRAPHS = range(0x20000, 0x2A000)
_MARK = "".join(chr(secrets.choice(_IDEOGRAPHS)) for _ in range(3))
# A plug-in may keep a name where nothing declares it, and then fail to find that character.
_UNFOLLOWED = (AffrayError, LookupError, ValueError)


class Mask:
    """Each secret name has a stand-in of its own while the rules speak, and only then becomes the seat's alias."""

    def __init__(self, sight: Sight) -> None:
        self._true = sight
        self._stand_ins = {name: _MARK + chr(_IDEOGRAPHS[n]) for n, name in enumerate(sight.secret_names)}

    @cached_property
    def _sight(self) -> Sight:
        called = self._stand_ins
        cast = [replace(each, name=called.get(each.name, each.name)) for each in self._true.cast]
        former = [(called[name], called.get(who, who)) for name, who in self._true.former]
        return replace(self._true, cast=cast, former=former, own_words=())

    def over(self, value: T) -> T:
        """A table, a move or a command. A reference is replaced, and only what people wrote is searched."""

        def masked(text: str, place: Place) -> str:
            if place.meaning == "character" and text in self._stand_ins:
                return self._stand_ins[text]
            return text if place.meaning == "character" else self._true.searched(text, self._stand_ins)

        return rewritten(value, masked) if self._stand_ins else value

    def over_position(self, position: Position[Any]) -> Position[Any]:
        if not self._stand_ins:
            return position
        return Position(position.game, self.over(position.state), self.over(position.open))

    def shown(self, position: Position[Any], draw: Callable[[Position[Any], Sight], T]) -> T:
        """A board or a prompt, as JSON, for this seat."""
        if not self._stand_ins:
            return draw(position, self._true)
        try:
            return self._sight.mask(draw(self.over_position(position), self._sight))
        except _UNFOLLOWED:
            return self._true.mask(draw(position, self._true))

    def told(
        self, events: Sequence[Event], after: Position[Any], again: Callable[["Mask"], Turn[Any]] | None
    ) -> list[Mapping[str, Any]]:
        """A step's events for this seat. `again` takes the same step under a mask, and gives the last of them.

        Any before those are people's own words, such as a scenario's title.
        """
        sight, seen = self._true, [self._true.event(event) for event in events]
        searched = [each and sight.mask(each.to_json()) for each in seen]
        if again and searched != [each and each.to_json() for each in seen]:
            try:
                reached, masked = again(self)
            except _UNFOLLOWED:
                masked = ()
            first = len(events) - len(masked)
            kinds = [each.kind for each in events[first:]]
            if masked and kinds == [each.kind for each in masked] and self._same(reached, after):
                for place, event in enumerate(masked, first):
                    known = seen[place] and self._sight.event(event)
                    searched[place] = known and self._sight.mask(known.to_json())
        return [each for each in searched if each]

    def _same(self, reached: Position[Any], after: Position[Any]) -> bool:
        """Not if the step has made up a name, as for a numbered foe, since that one has no stand-in."""
        return list(reached.state.characters) == list(self.over(after.state).characters)


NO_MASK = Mask(GM_SIGHT)
