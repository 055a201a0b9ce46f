"""Who is at the table, and what the GM lets them see."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from affray.engine.masking import Mask
from affray.engine.position import Position, Turn
from affray.engine.secrecy import former_names
from affray.engine.sight import GM_SIGHT, Sight
from affray.kit.events import Event

Role = Literal["gm", "player", "screen"]


@dataclass(frozen=True)
class Seat:
    """`id` is no secret; it only tells seats apart in the log. A "screen" watches and does nothing."""

    id: str
    role: Role
    name: str
    characters: tuple[str, ...] = ()

    def sight(self, position: Position[Any]) -> Sight:
        if self.role == "gm":
            return GM_SIGHT
        state = position.state
        onlooker = Sight(False, frozenset(), position.game.cast(state), state.open_words, former_names(state))
        return self.sight_beside(onlooker, position)

    def sight_beside(self, onlooker: Sight, position: Position[Any]) -> Sight:
        """A player's sight differs from any other's only in whom they may move."""
        mine = position.state.now_called(self.characters)
        own = frozenset(m.name for m in onlooker.cast if m.party and not m.hidden and m.name in mine)
        return replace(onlooker, own=own)


GM_SEAT = Seat("gm", "gm", "GM")
AFFRAY_SEAT = Seat("affray", "gm", "Affray")
ONLOOKER = Seat("", "screen", "Onlooker")


def shown_to_players(
    before: Position[Any],
    after: Position[Any],
    events: Sequence[Event],
    again: Callable[[Mask], Turn[Any]] | None,
    sent: object = (),
) -> list[Mapping[str, Any]]:
    """The events of a step as players are told them. Someone who has just left is as secret as they were."""
    sight = ONLOOKER.sight(after)
    gone = [member for member in before.game.cast(before.state) if member.name not in after.state.characters]
    former = [pair for pair in former_names(before.state) if pair[0] not in after.state.names_taken()]
    sight = replace(sight, cast=(*sight.cast, *gone), former=(*sight.former, *former))
    return Mask(sight.having_sent(sent)).told(events, after, again)


@dataclass(frozen=True)
class Settings:
    """What the GM has switched at this table. These are no part of the game, so undo leaves them alone."""

    show_odds: bool = True
    show_advice: bool = False
    handed: tuple[str, ...] = ()
    """The characters whose moves Affray makes."""
    approve: bool = False
    """Whether a player's action waits for the GM's approval before it is rolled."""
