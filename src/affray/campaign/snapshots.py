"""A campaign at one revision, and the step that one recorded command takes from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from affray.campaign import changes
from affray.campaign.changes import Change, Saved
from affray.campaign.entries import NARRATION
from affray.engine.attribution import attributed
from affray.engine.masking import NO_MASK, Mask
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

    def reached_by(self, made: Sequence[Change]) -> "Snapshot":
        """`after` for changes that `to` gave, which leave no default to fill in."""
        reached = self.after(made)
        if made:
            vars(reached)["_filled"] = None
        return reached

    def before(self, made: Sequence[Change]) -> "Snapshot":
        return self.after(changes.inverse(made))

    def having(self, made: Sequence[Change]) -> "Snapshot":
        """As if changes that were made elsewhere had been made here."""
        return Snapshot(self.game, changes.merge(self.saved, made)) if made else self

    def play(self, command: Mapping[str, Any], exchange: int) -> tuple[list[Change], tuple[Event, ...]]:
        """Run the rules on a command in the form that the log keeps."""
        position, events = take(self.position, command, exchange)
        return self.to(position), events

    def replay(self, command: Mapping[str, Any], exchange: int) -> tuple[tuple[Event, ...], "Snapshot"]:
        """As `play`, for a whole moment and only to compare, so nothing is read back."""
        position, events = take(self.position, command, exchange)
        return events, _holding(position)


def take(now: Position[Any], command: Mapping[str, Any], exchange: int, mask: Mask = NO_MASK) -> Turn[Any]:
    """The step that a logged command takes, perhaps on the table as a mask leaves it."""
    if NARRATION in command:
        return now, (Event("note", mask.over(command[NARRATION])),)
    now, first = now.making_way(command["claims"]) if "claims" in command else (now, ())
    table, deed = mask.over_position(now), None
    if "verb" in command:
        move = deed = mask.over(now.bind(command["verb"], command["values"]))
        after, events = table.begin(move, exchange)
    elif "scenario" in command:
        keys, updating = mask.over(command["scenario"]), command.get("updating")
        with explained():
            landing = land_sheets(table, keys, updating) if updating else land(table, keys)
        after, events = landing.position, landing.events
    else:
        answer = Answer(
            tuple(map(tuple, command.get("faces", ()))), mask.over(tuple(command.get("picks", ())))
        )
        after, events = table.answer(exchange, answer)
        if command.get("meanwhile"):
            after, more = after.meanwhile(exchange)
            events += more
    return after, (*first, *attributed(table.state, after.state, events, deed or table.open.get(exchange)))


def _holding(position: Position[Any]) -> Snapshot:
    moment = Snapshot(position.game, save(position))
    vars(moment).update(position=position, _filled=None)
    return moment
