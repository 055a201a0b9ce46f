"""A table at one moment, and the pure steps from it. Play, simulation and undo all go through here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic

from affray import limits, words
from affray.engine.forms import bind
from affray.engine.record_moves import RECORD_MOVES, Overturn, announced
from affray.engine.sight import GM_SIGHT, Busy, Sight
from affray.errors import AffrayError, Illegal, Malformed, TooLarge
from affray.kit.display import Bars
from affray.kit.events import Event
from affray.kit.game import Game
from affray.kit.move_fields import given_values, params
from affray.kit.moves import Exchange, Move, Step
from affray.kit.prompts import Answer, Choice, Prompt
from affray.kit.references import actor_field
from affray.kit.renaming import make_way
from affray.kit.rulings import amend
from affray.kit.state import Outcome, S, State
from affray.kit.tactics import switch, tactics_move


@dataclass(frozen=True)
class Position(Generic[S]):
    """A game's state and its open exchanges, each under the number that it was opened with."""

    game: Game[S]
    state: S
    open: Mapping[int, Exchange[S]] = field(default_factory=dict)

    @property
    def outcome(self) -> Outcome | None:
        return self.game.outcome(self.state)

    @property
    def moves(self) -> dict[str, type[Move[Any]]]:
        tactics = [tactics_move(self.game.tactics)] if self.game.tactics else []
        moves = {kind.verb: kind for kind in (*self.game.moves, *RECORD_MOVES, *tactics)}
        if type(self.state).overturned is not State.overturned:
            moves.setdefault(Overturn.verb, Overturn)  # a released plug-in may have that verb
        return moves

    def offered(self, sight: Sight = GM_SIGHT) -> list[type[Move[Any]]]:
        """The moves that this seat could make now."""
        if sight.gm:
            return list(self._allowed)
        own, actors = sight.own, self._actors if sight.own else {}
        return [
            kind
            for kind in self._allowed
            if kind.open_to == "players" or (kind in actors and not own.isdisjoint(actors[kind]))
        ]

    @cached_property
    def _allowed(self) -> list[type[Move[Any]]]:
        allowed = []
        for kind in self.moves.values():
            if kind.stops and not any(isinstance(each, kind.stops) for each in self.open.values()):
                continue
            try:
                kind.allow(self.state)
            except AffrayError:
                continue
            allowed.append(kind)
        return allowed

    @cached_property
    def _actors(self) -> dict[type[Move[Any]], set[str]]:
        """Who could make each of the moves that belong to a character."""
        return {
            kind: set(params(kind)[actor_field(kind)][0].values(self.state, {}))
            for kind in self._allowed
            if kind.open_to == "actor"
        }

    def bind(self, verb: str, raw: Mapping[str, Any], sight: Sight = GM_SIGHT) -> Move[S]:
        moves = self.moves
        return bind(moves[words.match(verb, moves, "move")], self.state, raw, sight)

    def check(self, move: Move[S], sight: Sight = GM_SIGHT) -> Move[S]:
        """A move that was made in code, with its fields checked and filled."""
        if self.moves.get(move.verb) is not type(move):
            raise Illegal(
                f"{type(move).__name__} is a move of another game. This table plays {self.game.name}."
            )
        return bind(type(move), self.state, given_values(move), sight)

    def ask(self, number: int) -> Prompt:
        if number not in self.open:
            raise Illegal(f"Exchange {number} is not waiting for anything.")
        return self.open[number].ask(self.state)

    def odds(self, number: int, sight: Sight = GM_SIGHT) -> Bars | None:
        """The odds of an exchange's roll. Against someone hidden, a player gets those of their own dice alone."""
        exchange = self.open.get(number)
        if exchange is None:
            return None
        return (
            exchange.odds(self.state)
            if sight.sees(exchange.involves(self.state))
            else exchange.own_odds(self.state)
        )

    def under(self, rulings: Mapping[str, object], folder: Path | None = None) -> "Position[S]":
        """The same table with some rulings switched."""
        return replace(self, state=replace(self.state, rulings=amend(self.state.rulings, rulings, folder)))

    def with_tactics(self, tactics: object) -> "Position[S]":
        """The same table under "plain", "full" or a list of tactics. None keeps those that it has."""
        if tactics is None:
            return self
        return replace(self, state=switch(self.game.tactics, self.state, tactics).state)

    def begin(self, move: Move[S], number: int) -> "Turn[S]":
        """Make a move that `bind` or `check` gave. If it opens an exchange, that is kept under `number`."""
        step = move.begin(self.state)
        if step.then:
            self._require_room(step.then)
        after, events = self._after(step, number)
        stopped = {key: each for key, each in self.open.items() if key not in after.open}
        if move.stops and not any(isinstance(each, move.stops) for each in stopped.values()):
            raise Illegal("Nothing is waiting to be rolled. To take back what has been rolled, use `undo`.")
        plays = move.group == "act" and not step.then
        for key, each in () if move.interrupts else self.open.items():
            if (plays or key in stopped) and not each.aside and each.midway(self.state):
                raise Busy(f"Exchange {key} has been rolled and is not finished. Finish or undo it first.")
        return after, events

    def making_way(self, name: str) -> "Turn[S]":
        """The table on which a player's claim to a name meets no secret, since a refusal would confirm a guess."""
        step = make_way(self.state, name)
        return Position(self.game, step.state, _kept(self.open, step)), step.events

    def answer(self, number: int, answer: Answer) -> "Turn[S]":
        return self._after(self.open[number].step(self.state, answer), number)

    def meanwhile(self, number: int) -> "Turn[S]":
        """With the default of an aside taken for now, if that is what this exchange has come to."""
        step = self.open[number].meanwhile(self.state) if number in self.open else None
        return self._after(step, number) if step else (self, ())

    def enter(self, scenario: Any) -> "Turn[S]":
        """Bring a checked scenario file to this table."""
        was, ruled = self.state, self.under(scenario.rulings).with_tactics(scenario.tactics).state
        position, events = self._after(self.game.enter(ruled, scenario), 0)
        switched = [key for key in scenario.rulings if vars(was.rulings)[key] != vars(ruled.rulings)[key]]
        if was.tactics != ruled.tactics:
            events += switch(self.game.tactics, was, ruled.tactics).events
        return position, (*events, *([announced(ruled.rulings, *switched)] if switched else []))

    def _require_room(self, opened: Exchange[S]) -> None:
        if len(self.open) >= limits.OPEN_EXCHANGES:
            raise TooLarge(f"{limits.OPEN_EXCHANGES} exchanges are open already. Finish or undo some first.")
        for number, other in self.open.items():
            if held := [thing for thing in opened.holds() if thing in other.holds()]:
                raise Busy(f"Exchange {number} is still open and needs {held[0]}. Finish or undo it first.")

    def _after(self, step: Step[S], number: int) -> "Turn[S]":
        state, events, waiting = step.state, step.events, _kept(self.open, step)
        if step.then:
            waiting[number] = step.then
        else:
            waiting.pop(number, None)
        # An aside may have lost its point while its roll was waiting.
        goes_on = step.then and not step.then.aside
        position, dropped = Position(self.game, state, waiting).pruned(keep=number if goes_on else None)
        if goes_on or any(each.midway(state) for each in position.open.values()):
            return position, events + dropped
        settled = self.game.settle(state)
        position, later = Position(self.game, settled.state, _kept(position.open, settled)).pruned()
        return position, events + settled.events + dropped + later

    def pruned(self, keep: int | None = None) -> "Turn[S]":
        """Without the exchanges that have lost their point."""
        waiting, events = dict(self.open), []
        for number in self.open.keys() - {keep}:
            try:
                self.ask(number)
            except AffrayError as error:
                del waiting[number]
                events.append(Event("dropped", f"Exchange {number} is dropped. {error}", secret=True))
        return replace(self, open=waiting) if events else self, tuple(events)


Turn = tuple[Position[S], tuple[Event, ...]]


def _kept(waiting: Mapping[int, Exchange[S]], step: Step[S]) -> dict[int, Exchange[S]]:
    return {n: kept for n, each in waiting.items() if (kept := step.others(each) if step.others else each)}


def read_picks(choice: Choice, typed: Sequence[object] | None, sight: Sight = GM_SIGHT) -> tuple[str, ...]:
    """The picks that answer a choice; None takes its default."""
    if typed is None:
        return choice.default
    if not choice.least <= len(typed) <= choice.most:
        wanted = str(choice.most) if choice.least == choice.most else f"{choice.least} to {choice.most}"
        raise Malformed(
            f"Pick {wanted}, not {len(typed)}."
            if typed
            else "This cannot be skipped. Answer it, or take its default."
        )
    valid = [option.value for option in filter(None, map(sight.option, choice.options))]
    picks = []
    for word in (words.prose(item, "The answer") for item in typed):
        if not word:
            raise Malformed("The answer is empty. Pick or write something, or take the default.")
        own_words = choice.write_in and not words.matches(word, valid)
        picks.append(word if own_words else sight.unmask(words.match(word, valid, "choice", loose=True)))
    if len(set(picks)) < len(picks):
        raise Malformed("The same thing is picked twice. Pick each once.")
    return tuple(picks)
