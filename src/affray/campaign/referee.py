"""From a seat's command to the entries that it adds: every check, the dice, and the rules."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from affray import limits, words
from affray.campaign import corrections, reversing
from affray.campaign.changes import Change, effect
from affray.campaign.commands import Bring, Choose, Command, Make, Narrate, Narrated, ThrowDice, Typed, Undo
from affray.campaign.entries import NARRATION, PLAYED, Entry
from affray.campaign.entry_writer import EntryWriter
from affray.campaign.snapshots import Snapshot
from affray.dice.sources import Dice
from affray.engine.attribution import attributed
from affray.engine.position import Position, read_picks
from affray.engine.record_moves import Overrule
from affray.engine.secrecy import off_stage
from affray.errors import AffrayError, Forbidden, Illegal, Malformed, Missing, Stale
from affray.kit.events import Event
from affray.kit.move_fields import move_to_json, narration_field
from affray.kit.moves import Move
from affray.kit.prompts import Choice, Prompt, Roll
from affray.kit.references import actor_of
from affray.scenarios.encounters import spoken_of
from affray.scenarios.keys import with_foes_hidden
from affray.scenarios.scenario import require_game

_LOOK_BACK = 100
_STALE = (
    "The table changed while you were deciding, and this would not do what you saw. Look again, then retry."
)


@dataclass(kw_only=True)
class Referee(EntryWriter):
    """Handles one command."""

    dice: Dice
    moved: dict[str, str] = field(default_factory=dict)
    """The new name of a hidden character who has made way for a player's."""

    def handle(self, command: Command) -> None:
        if self.seat.role == "screen":
            raise Forbidden("This link only watches. Ask the GM for a player's link.")
        if self.seat.role == "player" and isinstance(command, Narrated):
            # Only what was sent: a value that the table filled in may be the GM's words.
            values = command.values.values() if isinstance(command, Make) else vars(command).get("picks")
            self.sent = [*(values or ()), *filter(None, [command.narration])]
        if isinstance(command, Make):
            self._make(command)
        elif isinstance(command, ThrowDice):
            self._throw(command.exchange, self._prompt(command.exchange), command.faces)
            self._narrate(command.exchange, command.narration)
        elif isinstance(command, Choose):
            self._choose(command)
            self._narrate(command.exchange, command.narration)
        elif isinstance(command, Narrate):
            self._narrate_later(command)
        elif isinstance(command, Bring):
            self._bring(command)
        elif isinstance(command, Undo):
            reversing.take_back(self, command.exchange)
        else:
            reversing.bring_back(self)

    def _make(self, command: Make) -> None:
        self._close_old_asides()
        kind = self.now.position.moves.get(command.verb)
        if command.narration and kind and (key := narration_field(kind)) and not command.values.get(key):
            command = replace(command, values={**command.values, key: command.narration}, narration="")
        number = self.next
        move, made, after, events = self._begin(self.now, command)
        if then := self._as_seen():
            self._require_same_move(command, then, made, after.ask(number) if number in after.open else None)
        # Whatever is done by someone whom the players do not know of is private of itself.
        private = command.private or (number in after.open and actor_of(move) in off_stage(after))
        if isinstance(move, Overrule) and not self._shows(made):
            events = tuple(replace(event, secret=True) for event in events)
        recorded = move_to_json(move) | ({"claims": move.claims()} if self._claims(move) else {})
        self.moved = {old: new for event in events for old, new in event.data.get("moved", {}).items()}
        self.add("move", number, recorded, made, events, self.seat.id if private else "")
        if move.corrects:
            self._say_what_it_corrects(made, move.corrected())
        self._narrate(number, command.narration)
        prompt = self.now.position.ask(number) if command.roll and number in self.now.position.open else None
        if isinstance(prompt, Roll) and self.seat.sight(self.now.position).owns(prompt.who):
            self._throw(number, prompt, command.faces)
        elif any(command.faces):
            raise Illegal(
                "This move does not call for your dice yet. Make it first, and type them when asked."
            )

    def _narrate_later(self, command: Narrate) -> None:
        if not words.prose(command.narration, "The narration"):
            raise Missing("There are no words to add. Write what happens.")
        wanted = self.log.last_live(_LOOK_BACK) if command.exchange is None else [command.exchange]
        for number in wanted:
            own = self._entries_of(number) if 0 < number <= self.revision else []
            if any(each.seen_by(self.seat) and not each.undone for each in own):
                return self._narrate(number, command.narration)
        why = "There is no result to add words to yet"
        why = why if command.exchange is None else "That is not in the log, or has been undone"
        raise Illegal(f"{why}. To tell something else, use `note`.")

    def _narrate(self, exchange: int, narration: str) -> None:
        """The words are undone with their exchange, and are as secret as it is."""
        if text := words.prose(narration, "The narration"):
            own = self._entries_of(exchange)
            private = own[0].private or ("" if any(each.shown for each in own) else self.seat.id)
            self.add("move", exchange, {NARRATION: text}, [], [Event("note", text)], private)

    def _entries_of(self, exchange: int) -> list[Entry]:
        found = (*self.log.after(exchange - 1, _LOOK_BACK), *self.entries)
        return [each for each in found if each.exchange == exchange and each.kind in PLAYED]

    def _close_old_asides(self) -> None:
        """Questions that nobody has to answer would otherwise fill the table."""
        while len((position := self.now.position).open) >= limits.OPEN_EXCHANGES:
            number = min(
                (n for n, each in position.open.items() if not each.waits(position.state)), default=0
            )
            if not (number and isinstance(choice := position.ask(number), Choice)):
                return
            self._answer(number, {"picks": list(choice.default) if choice.least else []})
            self.seen = None

    def _begin(
        self, now: Snapshot, command: Make
    ) -> tuple[Move[Any], list[Change], Position[Any], tuple[Event, ...]]:
        position, sight = now.position, self.seat.sight(now.position).having_sent(self.sent)
        move = position.bind(command.verb, command.values, sight)
        if command.private and sight.gm and "hidden" in vars(move) and "hidden" not in command.values:
            # Whoever is added in private is hidden, if they are of a kind that can be.
            with suppress(Illegal):
                move = position.bind(command.verb, {**command.values, "hidden": True})
        position, first = position.making_way(move.claims()) if self._claims(move) else (position, ())
        # Two sets of changes, since one would put the newcomer in the namesake's place in the order.
        way = now.to(position) if self._claims(move) else []
        after, events = position.begin(move, self.next)
        return (
            move,
            [*way, *now.after(way).to(after)],
            after,
            (*first, *attributed(position.state, after.state, events, move)),
        )

    def _claims(self, move: Move[Any]) -> bool:
        return self.seat.role != "gm" and bool(move.claims())

    def _say_what_it_corrects(self, made: Sequence[Change], picked: int) -> None:
        entry = self.entries[-1]
        number = picked or corrections.touched(made, self.log.before(entry.number, _LOOK_BACK))
        own = (
            [each for each in self.log.after(number - 1, _LOOK_BACK) if each.exchange == number]
            if number
            else []
        )
        if picked and not (own and own[0].number == picked and own[0].kind in PLAYED and not own[0].undone):
            raise Illegal(f"There is no exchange {picked} to correct. The log shows their numbers.")
        if not own:
            return
        opening, kinds = own[0], {event["kind"] for each in own for event in each.told}
        stands = "end" in kinds and self.now.position.outcome and all(e["kind"] != "end" for e in entry.told)
        warning = f" That ended the conflict, which stays over. To fight on, `undo` exchange {number}."
        told = [*entry.told, corrections.touching(number, opening.told, warning if stands else "")]
        seen = entry.shown and opening.shown and not opening.private
        shown = [*entry.shown, corrections.touching(number, opening.shown)] if seen else entry.shown
        self.entries[-1] = replace(entry, told=told, shown=shown)

    def _shows(self, made: list[Change]) -> bool:
        """Whether the players can see these changes on their board."""
        before, after = (each.position.state for each in (self.now, self.now.after(made)))
        return self.now.game.board(before, False) != self.now.game.board(after, False)

    def _require_same_move(
        self, command: Make, then: Snapshot, made: list[Change], prompt: Prompt | None
    ) -> None:
        try:
            _, would, after, _ = self._begin(then, command)
        except AffrayError:
            return  # It was not possible then and it is now, so the sender cannot have counted on the old state.
        if effect(would) != effect(made) or prompt != (after.ask(self.next) if prompt else None):
            raise Stale(_STALE)

    def _as_seen(self) -> Snapshot | None:
        """The campaign as the sender saw it, if that differs from now."""
        if self.seen is None or self.seen == self.revision:
            return None
        if not 0 < self.revision - self.seen <= limits.UNDO_DEPTH or self.seen < 1:
            raise Stale(_STALE)
        then = self.now.before([change for entry in self.log.after(self.seen) for change in entry.changes])
        return None if then.saved == self.now.saved else then

    def _prompt(self, exchange: int) -> Prompt:
        position = self.now.position
        asks = self.seat.role != "gm" and 0 < exchange <= self.revision
        if asks and self.log.after(exchange - 1, 1)[0].private not in ("", self.seat.id):
            raise Illegal(f"Exchange {exchange} is not waiting for anything.")
        then = self._as_seen()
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
        whose = {
            hand.who or hand.label: hand.who for hand, given in zip(prompt.hands, real, strict=True) if given
        }
        marked = tuple(
            Event("real", f"Real dice for {name}, typed in by {self.seat.name}.", about=(who,))
            for name, who in whose.items()
        )
        self._answer(exchange, {"faces": faces, "real": real}, marked)

    def _choose(self, command: Choose) -> None:
        prompt = self._prompt(command.exchange)
        if not isinstance(prompt, Choice):
            raise Illegal("This is a roll and not a choice. Roll it, or type in the faces.")
        picks = read_picks(prompt, command.picks, self.seat.sight(self.now.position))
        self._answer(command.exchange, {"picks": list(picks)})

    def _answer(self, exchange: int, command: Mapping[str, Any], first: tuple[Event, ...] = ()) -> None:
        command = {**command, "meanwhile": True}  # an older log, without this, replays as it was played
        made, events = self.now.play(command, exchange)
        opening = (
            next((e for e in self.entries if e.number == exchange), None)
            or self.log.after(exchange - 1, 1)[0]
        )
        self.add("answer", exchange, command, made, (*first, *events), opening.private)

    def _bring(self, command: Bring) -> None:
        scenario = command.scenario
        self.require_gm("bring in a scenario")
        require_game(scenario, self.now.game.name)
        if self._as_seen():
            raise Stale(_STALE)
        recorded = {
            "scenario": with_foes_hidden(scenario.data) if command.private else dict(scenario.data),
            **({"updating": spoken_of(scenario)} if command.updating else {}),
        }
        made, events = self.now.play(recorded, self.next)
        scene = (Event("title", scenario.file.title), Event("note", scenario.file.story))
        told = events if command.updating else (*scene, *events)
        if not scenario.data.keys() <= {"game", "rulings"} and not any(event.text for event in told):
            told = (Event("cast", "Characters are brought to the table."),)
        private = self.seat.id if command.private else ""
        self.add("scenario", self.next, recorded, made, [event for event in told if event.text], private)
