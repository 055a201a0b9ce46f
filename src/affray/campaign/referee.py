"""From a seat's command to the entries that it adds: every check, the dice, and the rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from affray import limits, words
from affray.campaign import undo
from affray.campaign.changes import Change, effect, inverse
from affray.campaign.commands import Bring, Choose, Command, Make, Throw, Typed, Undo
from affray.campaign.entries import PLAYED, Entry, Kind
from affray.campaign.log import Log
from affray.campaign.moments import Moment
from affray.campaign.seats import ONLOOKER, Seat
from affray.dice.sources import Dice
from affray.errors import AffrayError, Forbidden, Illegal, Malformed, Stale
from affray.kit.events import Event
from affray.kit.forms import move_to_json
from affray.kit.position import read_picks
from affray.kit.prompts import Choice, Prompt, Roll
from affray.kit.record_moves import Overrule
from affray.scenarios.encounters import spoken_of
from affray.scenarios.scenario import require_game

_STALE = (
    "The table changed while you were deciding, and this would not do what you saw. Look again, then retry."
)


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@dataclass
class Referee:
    """Handles one command. It reads the log and writes nothing; `now` and `entries` are the result."""

    log: Log
    now: Moment
    revision: int
    seat: Seat
    dice: Dice
    seen: int | None = None
    entries: list[Entry] = field(default_factory=list)
    _own_words: Sequence[str] = ()

    def handle(self, command: Command) -> None:
        if self.seat.role == "screen":
            raise Forbidden("This link only watches. Ask the GM for a player's link.")
        if self.seat.role == "player" and isinstance(command, (Make, Choose)):
            # Only what was sent: a value that the table filled in may be the GM's words.
            sent = command.values.values() if isinstance(command, Make) else command.picks or ()
            self._own_words = [each for each in sent if isinstance(each, str) and " " in each]
        if isinstance(command, Make):
            self._make(command)
        elif isinstance(command, Throw):
            self._throw(command.exchange, self._prompt(command.exchange), command.faces)
        elif isinstance(command, Choose):
            self._choose(command)
        elif isinstance(command, Bring):
            self._bring(command)
        elif isinstance(command, Undo):
            self._undo(command.exchange)
        else:
            self._redo()

    @property
    def _next(self) -> int:
        return self.revision + len(self.entries) + 1

    def _make(self, command: Make) -> None:
        position, number = self.now.position, self._next
        move = position.bind(command.verb, command.values, self.seat.sight(position))
        after, events = position.begin(move, number)
        made = self.now.to(after)
        if then := self._as_seen():
            self._require_same_move(command, then, made, after.ask(number) if number in after.open else None)
        # Whatever is done by someone whom the players do not know of is private of itself.
        unseen = {
            member.name for member in after.game.cast(after.state) if member.hidden and not member.present
        }
        private = command.private or (number in after.open and getattr(move, "who", "") in unseen)
        if isinstance(move, Overrule) and not self._shows(made):
            events = tuple(replace(event, secret=True) for event in events)
        self._add("move", number, move_to_json(move), made, events, self.seat.id if private else "")
        prompt = self.now.position.ask(number) if command.roll and number in self.now.position.open else None
        if isinstance(prompt, Roll) and self.seat.sight(self.now.position).owns(prompt.who):
            self._throw(number, prompt, command.faces)
        elif any(command.faces):
            raise Illegal(
                "This move does not call for your dice yet. Make it first, and type them when asked."
            )

    def _shows(self, made: list[Change]) -> bool:
        """Whether the players can see these changes on their board."""
        before, after = (each.position.state for each in (self.now, self.now.after(made)))
        return self.now.game.board(before, False) != self.now.game.board(after, False)

    def _require_same_move(
        self, command: Make, then: Moment, made: list[Change], prompt: Prompt | None
    ) -> None:
        position, number = then.position, self._next
        try:
            after, _ = position.begin(
                position.bind(command.verb, command.values, self.seat.sight(position)), number
            )
        except AffrayError:
            return  # It was not possible then and it is now, so the sender cannot have counted on the old state.
        if effect(then.to(after)) != effect(made) or prompt != (after.ask(number) if prompt else None):
            raise Stale(_STALE)

    def _as_seen(self) -> Moment | None:
        """The campaign as the sender saw it, if that differs from now."""
        if self.seen is None or self.seen == self.revision:
            return None
        if not 0 < self.revision - self.seen <= limits.UNDO_DEPTH or self.seen < 1:
            raise Stale(_STALE)
        then = self.now.before([change for entry in self.log.after(self.seen) for change in entry.changes])
        return None if then.saved == self.now.saved else then

    def _prompt(self, exchange: int) -> Prompt:
        position, then = self.now.position, self._as_seen()
        if then and exchange in then.position.open:
            same = position.open.get(exchange) == then.position.open[exchange]
            if not same or position.ask(exchange) != then.position.ask(exchange):
                raise Stale("That has just been answered, or has changed. Look again.")
        prompt = position.ask(exchange)
        if not self.seat.sight(position).owns(prompt.who):
            raise Forbidden("That is not for your seat to answer. Its own player or the GM can.")
        return prompt

    def _throw(self, exchange: int, prompt: Prompt, typed: Typed) -> None:
        if not isinstance(prompt, Roll):
            raise Illegal("This is a choice and not a roll. Answer it first.")
        if len(typed) > len(prompt.hands):
            raise Malformed(
                f"This roll has {words.count(len(prompt.hands), 'pool')}; faces came for {len(typed)}."
            )
        sight, faces, real = self.seat.sight(self.now.position), [], []
        for hand, given in zip(prompt.hands, [*typed, *[None] * len(prompt.hands)], strict=False):
            if given and not sight.owns(hand.who):
                raise Forbidden("You can type in only your own dice. The GM can type in any.")
            faces.append(list(self.dice.faces(hand.dice, given or None)))
            real.append(bool(given))
        marked = tuple(
            Event("real", f"Real dice for {hand.label}, typed in by {self.seat.name}.", about=(hand.who,))
            for hand, is_real in zip(prompt.hands, real, strict=True)
            if is_real
        )
        self._answer(exchange, {"faces": faces, "real": real}, marked)

    def _choose(self, command: Choose) -> None:
        prompt = self._prompt(command.exchange)
        if not isinstance(prompt, Choice):
            raise Illegal("This is a roll and not a choice. Roll it, or type in the faces.")
        picks = read_picks(prompt, command.picks, self.seat.sight(self.now.position))
        self._answer(command.exchange, {"picks": list(picks)})

    def _answer(self, exchange: int, command: Mapping[str, Any], first: tuple[Event, ...] = ()) -> None:
        made, events = self.now.play(command, exchange)
        opening = (
            next((e for e in self.entries if e.number == exchange), None)
            or self.log.after(exchange - 1, 1)[0]
        )
        self._add("answer", exchange, command, made, (*first, *events), opening.private)

    def _bring(self, command: Bring) -> None:
        scenario = command.scenario
        self._require_gm("bring in a scenario")
        require_game(scenario, self.now.game.name)
        if self._as_seen():
            raise Stale(_STALE)
        recorded = {
            "scenario": dict(scenario.data),
            **({"updating": spoken_of(scenario)} if command.updating else {}),
        }
        made, events = self.now.play(recorded, self._next)
        scene = (Event("title", scenario.file.title), Event("note", scenario.file.story))
        told = events if command.updating else (*scene, *events)
        if not scenario.data.keys() <= {"game", "rulings"} and not any(event.text for event in told):
            told = (Event("cast", "Characters are brought to the table."),)
        self._add("scenario", self._next, recorded, made, [event for event in told if event.text])

    def _undo(self, exchange: int | None) -> None:
        if exchange is not None:
            self._reverse(exchange, careful=True)
            return
        live = self.log.last_live(limits.OPEN_EXCHANGES)
        if not live:
            raise Illegal("There is nothing to undo.")
        if self.seen is not None and self.seen != self.revision:
            raise Stale(
                "Something has happened since you looked, so the latest exchange is another. Look again."
            )
        # When exchanges overlap, the one that ended last may have to wait for the one that began last.
        for latest in dict.fromkeys((live[0], max(live))):
            try:
                self._reverse(latest, careful=True)
            except Illegal:
                continue
            return
        self._reverse(live[0], careful=False)

    def _reverse(self, exchange: int, *, careful: bool) -> None:
        first = self.log.after(exchange - 1, 1) if 0 < exchange <= self.revision else []
        if self.seat.role != "gm" and not (first and first[0].seat == self.seat.id):
            self._require_gm("undo that")
        if not first or first[0].exchange != exchange or first[0].kind not in PLAYED:
            raise Illegal(f"There is no exchange {exchange} to undo. The log shows their numbers.")
        if first[0].undone:
            raise Illegal(f"Exchange {exchange} is undone already.")
        if careful and self.log.live_after(exchange) > limits.UNDO_DEPTH:
            raise Illegal(f"Exchange {exchange} is too far back to undo alone. Overrule its numbers.")
        since = self.log.after(exchange - 1)
        own = [entry for entry in since if entry.exchange == exchange]
        if any("faces" in entry.command for entry in own):
            self._require_gm("undo an exchange once its dice are rolled")
        try:
            if careful:
                undo.require_independent(self.now, exchange, since)
        except Illegal:
            self._require_gm("undo this now, because later play depends on it")
            raise
        self._add_reversal("undo", "Undone", own, undo.reversal(self.now, exchange, since))

    def _redo(self) -> None:
        self._require_gm("redo")
        redone = 0
        for entry in reversed(self.log.before(self.revision + 1, 2 * limits.UNDO_DEPTH)):
            redone += {"redo": 1, "undo": -1}.get(entry.kind, 0)
            if redone < 0:
                own = [e for e in self.log.after(entry.exchange - 1) if e.exchange == entry.exchange]
                self._add_reversal("redo", "Redone", own, inverse(entry.changes))
                return
            if entry.kind not in ("undo", "redo") and entry.changes:
                break
        raise Illegal("There is nothing to redo. Redo follows an undo, until play goes on.")

    def _require_gm(self, deed: str) -> None:
        if self.seat.role != "gm":
            raise Forbidden(f"Only the GM can {deed}. Ask them.")

    def _add_reversal(self, kind: Kind, word: str, own: Sequence[Entry], made: list[Change]) -> None:
        def said(audience: str) -> Sequence[Mapping[str, Any]]:
            text = undo.summary(own, audience)
            return [Event(kind, f"{word}: {text}").to_json()] if text else []

        self._add(kind, own[0].exchange, {}, made, (), own[0].private)
        told = said("told") or [Event(kind, f"{word}: exchange {own[0].exchange}.").to_json()]
        self.entries[-1] = replace(self.entries[-1], told=told, shown=said("shown"))

    def _add(
        self,
        kind: Kind,
        exchange: int,
        command: Mapping[str, Any],
        made: list[Change],
        events: Sequence[Event],
        private: str = "",
    ) -> None:
        before, self.now = self.now, self.now.after(made)
        # Reading the position back checks every bound, so nothing is logged that would not load.
        sight = ONLOOKER.sight(self.now.position)
        names = {member.name for member in sight.cast}
        gone = [member for member in ONLOOKER.sight(before.position).cast if member.name not in names]
        self.entries.append(
            Entry(
                number=self._next,
                exchange=exchange,
                kind=kind,
                time=timestamp(),
                seat=self.seat.id,
                by=self.seat.name,
                command=command,
                changes=made,
                told=[event.to_json() for event in events],
                shown=replace(sight, cast=(*sight.cast, *gone), own_words=self._own_words).events(events),
                private=private,
            )
        )
