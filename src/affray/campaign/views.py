"""What each seat is shown of one position. Everything that reaches a player passes through here."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from affray.campaign import replies
from affray.campaign.seats import ONLOOKER, Seat, Settings
from affray.engine.forms import option_to_json
from affray.engine.masking import Mask
from affray.engine.position import Position
from affray.engine.secrecy import without_the_unseen
from affray.engine.sight import GM_SIGHT, Sight
from affray.formats.replies import Bars
from affray.kit.moves import Move
from affray.kit.prompts import Choice, Roll
from affray.kit.references import actor_of
from affray.kit.rulings import shown_rulings


class Views:
    """Made once for a position, so that the seats share the work. `private` gives each open exchange's owner."""

    def __init__(
        self, position: Position[Any], settings: Settings, private: Mapping[int, str], *, redo: bool = False
    ) -> None:
        self._redo = redo
        self.position = position
        self.settings = settings
        self._private = private
        self._common: dict[bool, replies.Common] = {}
        self._odds: dict[tuple[int, bool], Bars | None] = {}

    def of(self, seat: Seat) -> replies.Seen:
        return {**self.common(seat.role == "gm"), **self.own(seat)}

    def own(self, seat: Seat) -> replies.Own:
        """The part that differs from seat to seat."""
        sight = self.sight(seat)
        known = [number for number in self.position.open if self.knows(seat, number)]
        return {
            "moves": [] if seat.role == "screen" else [kind.verb for kind in self.position.offered(sight)],
            "waiting": [self.prompt(number, sight) for number in known],
            "redo": sight.gm and self._redo,
        }

    def knows(self, seat: Seat, number: int) -> bool:
        """Whether this exchange is open, and not private to another seat."""
        told = seat.role == "gm" or self._private.get(number, "") in ("", seat.id)
        return told and number in self.position.open

    def known_to(self, seat: Seat) -> Position[Any]:
        """The table without the exchanges and the characters that a player does not know of."""
        known = {number: each for number, each in self.position.open.items() if self.knows(seat, number)}
        return without_the_unseen(replace(self.position, open=known))

    def sight(self, seat: Seat) -> Sight:
        return GM_SIGHT if seat.role == "gm" else seat.sight_beside(self._onlooker, self.position)

    def prompt(self, number: int, sight: Sight) -> replies.Prompt:
        return Mask(sight).shown(self.position, partial(self._prompt, number))

    def _prompt(self, number: int, position: Position[Any], sight: Sight) -> replies.Prompt:
        prompt = position.ask(number)
        shown: replies.Prompt = {
            "exchange": number,
            "who": prompt.who,
            "mine": sight.owns(prompt.who),
            "kind": "roll" if isinstance(prompt, Roll) else "choice",
            "text": prompt.text,
            "private": bool(self._private.get(number)),
            "aside": not position.open[number].waits(position.state),
        }
        return (
            self._roll(shown, prompt, position, sight)
            if isinstance(prompt, Roll)
            else _choice(shown, prompt, sight)
        )

    @cached_property
    def _onlooker(self) -> Sight:
        return ONLOOKER.sight(self.position)

    @cached_property
    def _turns(self) -> dict[str, Move[Any]]:
        """The usual move of each character who could carry the conflict on."""
        moves = self.position.game.candidates(self.position.state)
        turns: dict[str, Move[Any]] = {}
        # To spend something beforehand is nobody's turn.
        for move in [move for move in moves if move.has_dice or move.group == "act"] or moves:
            turns.setdefault(actor_of(move), move)
        return turns

    def _shown_turns(self, sight: Sight) -> list[replies.Turn]:
        """Of the GM's side, players learn only who is next, and only if that is someone they can see."""
        party = {member.name for member in self._onlooker.cast if member.party}
        turns: list[replies.Turn] = []
        for who, move in self._turns.items():
            theirs = sight.gm or (move.open_to != "gm" and (not who or who in party))
            turn: replies.Turn = {"who": who, "verb": move.verb if theirs else ""}
            turns.append(turn if sight.sees([who]) else {"who": "", "verb": ""})
        return [turn for place, turn in enumerate(turns) if turn not in turns[:place]]

    def common(self, gm: bool) -> replies.Common:
        """The part that is the same for every player, or for every GM."""
        if gm not in self._common:
            self._common[gm] = self._shared(gm)
        return self._common[gm]

    def _shared(self, gm: bool) -> replies.Common:
        position, sight = self.position, GM_SIGHT if gm else self._onlooker
        sheets, out = position.state.characters, position.game.out(position.state)
        cast = [member for member in self._onlooker.cast if sight.sees([member.name])]
        return {
            "board": Mask(sight).shown(position, lambda table, _: table.game.board(table.state, gm)),
            "cast": [
                {
                    "name": m.name,
                    "party": m.party,
                    "former": sheets[m.name].former if m.party else (),
                    "out": m.name in out,
                }
                for m in cast
            ],
            "outcome": position.outcome,
            "under_way": bool(self._turns),
            "turns": self._shown_turns(sight),
            "tactics": position.state.tactics,
            "rulings": shown_rulings(position.state.rulings),
        }

    def _roll(
        self, asked: replies.Prompt, roll: Roll, position: Position[Any], sight: Sight
    ) -> replies.Prompt:
        number = asked["exchange"]
        in_the_open = sight.sees(position.open[number].involves(position.state))
        party = {member.name for member in self._onlooker.cast if member.party}
        hands: list[replies.Hand] = []
        for hand in roll.hands:
            if not (sight.sees([hand.who]) and (in_the_open or hand.who in party)):
                hand = replace(hand, dice=(), names=())
            hands.append(
                {
                    "label": hand.label,
                    "who": hand.who,
                    "dice": hand.dice,
                    "names": hand.names,
                    "mine": sight.owns(hand.who),
                }
            )
        if (number, sight.gm) not in self._odds:
            bars = position.odds(number, sight) if sight.gm or self.settings.show_odds else None
            self._odds[number, sight.gm] = bars.to_json() if bars else None
        return {**asked, "hands": hands, "odds": self._odds[number, sight.gm]}


def _choice(asked: replies.Prompt, choice: Choice, sight: Sight) -> replies.Prompt:
    """Only the seat that chooses is shown the question, since the GM's may be about a secret."""
    if not sight.owns(choice.who):
        return {**asked, "text": f"{choice.who or 'The GM'} is deciding."}
    options = list(filter(None, map(sight.option, choice.options)))
    unseen = {option.value for option in choice.options if sight.option(option) is None}
    return {
        **asked,
        "options": [option_to_json(option) for option in options],
        "default": [pick for pick in choice.default if pick not in unseen],
        "least": choice.least,
        "most": choice.most,
        "write_in": choice.write_in,
    }
