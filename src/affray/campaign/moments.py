"""A campaign at one revision, and the step that one recorded command takes from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from affray.campaign import changes
from affray.campaign.changes import Change, Saved
from affray.kit.events import Event
from affray.kit.game import Game
from affray.kit.position import Position
from affray.kit.prompts import Answer
from affray.kit.saving import restore, save
from affray.scenarios.landing import explained, land, land_sheets


@dataclass(frozen=True)
class Moment:
    """The position is always read back from its saved form, so play cannot drift from what would load."""

    game: Game[Any]
    saved: Saved

    @cached_property
    def position(self) -> Position[Any]:
        return restore(self.game, self.saved)

    def to(self, position: Position[Any]) -> list[Change]:
        return list(changes.difference(self.saved, save(position)))

    def after(self, made: Sequence[Change]) -> "Moment":
        return Moment(self.game, changes.apply(self.saved, made)) if made else self

    def before(self, made: Sequence[Change]) -> "Moment":
        return self.after(changes.inverse(made))

    def without(self, made: Sequence[Change]) -> "Moment":
        """As if those earlier changes had not been made."""
        return Moment(self.game, changes.merge(self.saved, changes.inverse(made)))

    def play(self, command: Mapping[str, Any], exchange: int) -> tuple[list[Change], tuple[Event, ...]]:
        """Run the rules on a command in the form that the log keeps."""
        now = self.position
        if "verb" in command:
            position, events = now.begin(now.bind(command["verb"], command["values"]), exchange)
        elif "scenario" in command:
            keys, updating = command["scenario"], command.get("updating")
            with explained():
                landing = land_sheets(now, keys, updating) if updating else land(now, keys)
            position, events = landing.position, landing.events
        else:
            faces = tuple(map(tuple, command.get("faces", ())))
            position, events = now.answer(exchange, Answer(faces, tuple(command.get("picks", ()))))
        return self.to(position), events
