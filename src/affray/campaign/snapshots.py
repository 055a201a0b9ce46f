"""A campaign at one revision, and the step that one recorded command takes from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from affray.campaign import changes
from affray.campaign.changes import Change, Saved
from affray.engine.position import Position, Turn
from affray.engine.saving import restore, save
from affray.kit.events import Event
from affray.kit.game import Game
from affray.kit.prompts import Answer
from affray.scenarios.landing import explained, land, land_sheets


@dataclass(frozen=True)
class Snapshot:
    """The position is always read back from its saved form, so play cannot drift from what would load."""

    game: Game[Any]
    saved: Saved

    @cached_property
    def position(self) -> Position[Any]:
        return restore(self.game, self.saved)

    @property
    def whole(self) -> "Snapshot":
        """The same, with the defaults of any fields that are newer than what was saved."""
        return self._filled or self

    @cached_property
    def _filled(self) -> "Snapshot | None":
        filled = _holding(self.position)
        return None if filled.saved == self.saved else filled

    def to(self, position: Position[Any]) -> list[Change]:
        """Defaults are filled in with the first real change, and apart from it."""
        whole = self.whole
        made = list(changes.difference(whole.saved, save(position)))
        if made and whole is not self:
            return [*changes.upkeep(changes.difference(self.saved, whole.saved), "default"), *made]
        return made

    def after(self, made: Sequence[Change]) -> "Snapshot":
        return Snapshot(self.game, changes.apply(self.saved, made)) if made else self

    def before(self, made: Sequence[Change]) -> "Snapshot":
        return self.after(changes.inverse(made))

    def having(self, made: Sequence[Change]) -> "Snapshot":
        """As if changes that were made elsewhere had been made here."""
        return Snapshot(self.game, changes.merge(self.saved, made)) if made else self

    def without(self, made: Sequence[Change]) -> "Snapshot":
        """As if those earlier changes had not been made."""
        return self.having(changes.inverse(made))

    def play(self, command: Mapping[str, Any], exchange: int) -> tuple[list[Change], tuple[Event, ...]]:
        """Run the rules on a command in the form that the log keeps."""
        position, events = self._turn(command, exchange)
        return self.to(position), events

    def replay(
        self, command: Mapping[str, Any], exchange: int
    ) -> tuple[list[Change], "Snapshot", tuple[Event, ...]]:
        """As `play`, for a whole moment and only to compare, so nothing is read back."""
        way: list[Change] = []
        if "claims" in command:
            way = self.to(self.position.making_way(command["claims"])[0])
        start = self.after(way)
        position, events = start._turn(command, exchange)
        after = _holding(position)
        return [*way, *changes.difference(start.saved, after.saved)], after, events

    def _turn(self, command: Mapping[str, Any], exchange: int) -> Turn[Any]:
        now = self.position
        if "verb" in command:
            return now.begin(now.bind(command["verb"], command["values"]), exchange)
        if "scenario" in command:
            keys, updating = command["scenario"], command.get("updating")
            with explained():
                landing = land_sheets(now, keys, updating) if updating else land(now, keys)
            return landing.position, landing.events
        faces = tuple(map(tuple, command.get("faces", ())))
        return now.answer(exchange, Answer(faces, tuple(command.get("picks", ()))))


def _holding(position: Position[Any]) -> Snapshot:
    moment = Snapshot(position.game, save(position))
    vars(moment).update(position=position, _filled=None)
    return moment
