"""Who is at the table, and what the GM lets them see."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from affray.kit.game import Member
from affray.kit.position import Position
from affray.kit.sight import GM_SIGHT, Sight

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
        now = replace(self, characters=position.state.now_called(self.characters))
        return now.sight_among(position.game.cast(position.state))

    def sight_among(self, cast: Sequence[Member]) -> Sight:
        own = frozenset(m.name for m in cast if m.party and not m.hidden and m.name in self.characters)
        return Sight(gm=False, own=own, cast=cast)


GM_SEAT = Seat("gm", "gm", "GM")
AFFRAY_SEAT = Seat("affray", "gm", "Affray")
ONLOOKER = Seat("", "screen", "Onlooker")


@dataclass(frozen=True)
class Settings:
    """What the GM has switched at this table. These are no part of the game, so undo leaves them alone."""

    show_odds: bool = True
    show_advice: bool = False
    handed: tuple[str, ...] = ()
    """The characters whose moves Affray makes."""
    approve: bool = False
    """Whether a player's action waits for the GM's approval before it is rolled."""
