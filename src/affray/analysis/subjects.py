"""What can be asked about: a scenario, or a campaign as it stands."""

from dataclasses import dataclass
from typing import Any, Protocol

from affray.errors import Illegal
from affray.kit.position import Position


class Subject(Protocol):
    @property
    def position(self) -> Position[Any]: ...


@dataclass(frozen=True)
class Supposed:
    """A position that is nobody's table, such as a campaign's under other rulings."""

    position: Position[Any]


def under_way(position: Position[Any]) -> bool:
    return position.outcome is None and bool(position.game.candidates(position.state))


def require_conflict(position: Position[Any]) -> None:
    if not under_way(position):
        raise Illegal("No conflict is under way. Start one, or give a scenario that has a `conflict`.")
