"""What can be asked about: a scenario, or a campaign as it stands."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Protocol

from affray.analysis.default_analyst.toll import bookkeeper
from affray.engine.position import Position
from affray.errors import Illegal, Malformed
from affray.games import find_game
from affray.scenarios.reading import load
from affray.scenarios.scenario import Scenario


class Subject(Protocol):
    @property
    def position(self) -> Position[Any]: ...


Named = str | os.PathLike[str]
"""A scenario's file, or an example's name."""

Tactics = str | Iterable[str] | None
"""Either "plain", "full" or some names. None keeps those of the scenario or the campaign."""


@dataclass(frozen=True)
class Supposed:
    """A position that is nobody's table, such as a campaign's under other rulings."""

    position: Position[Any]


def position_of(subject: Subject | Named, tactics: Tactics = None) -> Position[Any]:
    if isinstance(subject, (str, os.PathLike)):
        subject = load(subject)
    if not hasattr(type(subject), "position") and not hasattr(subject, "position"):
        raise Malformed(
            f"A scenario or a campaign is needed, not {type(subject).__name__}. Get one from load()."
        )
    if isinstance(subject, Scenario) and subject.position.game is not find_game(subject.game):
        subject = replace(
            subject, table=subject.table and replace(subject.table)
        )  # its plug-in has been added again
    return subject.position.with_tactics(_listed(tactics))


def scenario_of(given: object, tactics: Tactics = None) -> Scenario:
    """For the work that changes a scenario's keys, which a campaign does not have."""
    scenario = load(given) if isinstance(given, (str, os.PathLike)) else given
    if not isinstance(scenario, Scenario):
        raise Malformed(
            f"This varies a scenario's keys, so it needs a scenario, not {type(given).__name__}. "
            "Get one from load(); for a campaign's own party, give an encounter and that campaign."
        )
    if tactics is None:
        return scenario
    return replace(
        scenario,
        data={**scenario.data, "tactics": list(position_of(scenario, tactics).state.tactics) or "plain"},
    )


def _listed(tactics: Tactics) -> object:
    return list(tactics) if isinstance(tactics, Iterable) and not isinstance(tactics, str) else tactics


def under_way(position: Position[Any]) -> bool:
    return position.outcome is None and bool(position.game.candidates(position.state))


def require_conflict(position: Position[Any]) -> None:
    if not under_way(position):
        raise Illegal("No conflict is under way. Start one, or give a scenario that has a `conflict`.")


def conflicts_of(position: Position[Any]) -> dict[str, Position[Any]]:
    """Each conflict under way at a table of its own, oldest first. One that is alone has no name."""
    states = bookkeeper(position.game).conflicts(position.state)
    if len(states) < 2:
        return {"": position} if under_way(position) else {}
    alone = {name: replace(position, state=state) for name, state in states.items()}
    return {name: each for name, each in alone.items() if under_way(each)}
