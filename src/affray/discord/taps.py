"""What a button, a menu or a modal stands for. Its id says it all, so it works at any later time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from affray.errors import Stale


class Act(StrEnum):
    """These are in messages that stay in channels, so a value is never given another meaning."""

    USUAL = "usual"
    PLAY = "play"
    QUESTION = "question"
    NARRATE = "narrate"
    NARRATED = "narrated"
    MOVES = "moves"
    UNDO = "undo"
    TAKE = "take"
    CHARACTERS = "characters"
    HELP = "help"
    SHEET = "sheet"
    EDIT = "edit"
    ADVICE = "advice"
    LOG = "log"
    SHELF = "shelf"
    BRING = "bring"
    # These belong to a form, whose id is their first argument.
    SET = "set"
    FIELDS = "fields"
    TYPE = "type"
    TYPED = "typed"
    PRIVATE = "private"
    ASK_HELP = "ask"
    SEND = "send"
    ANSWER = "answer"
    DECIDE = "decide"


@dataclass(frozen=True)
class Tap:
    """A tap that names no `seat` is for anyone at the table. `picks` come from a menu, and `typed` from a modal."""

    act: Act
    campaign: str
    seat: str = ""
    args: Sequence[str] = ()
    picks: Sequence[str] = ()
    typed: Mapping[str, str] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return ":".join((self.act, self.campaign, self.seat, *self.args))

    @classmethod
    def read(cls, id: str, picks: Sequence[str], typed: Mapping[str, str]) -> "Tap":
        try:
            act, campaign, seat, *args = id.split(":")
            return cls(Act(act), campaign, seat, args, picks, typed)
        except ValueError:
            raise Stale("That button is from another version of Affray. Use /play.") from None
