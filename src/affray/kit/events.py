"""What happened, in words and dice, for people to read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, cast

if TYPE_CHECKING:
    from affray.formats import replies

Mark = Literal["counted", "spare", "bad", "special", "replaced"]

REASONING = (
    "why",
    "pool",
    "technique",
    "roll",
    "reroll",
    "real",
    "margin",
    "steps",
    "hint",
    "initiative",
    "enter",
    "restated",
)
"""The kinds of event that a result folds away. Its headline is the "action", its verdict the last event with an
`outcome`, and every other event says what changed."""


@dataclass(frozen=True)
class Face:
    """One die as it fell. `mark` says how to draw it and `note` names its part in the game's words."""

    size: int
    face: int
    mark: Mark = "spare"
    note: str = ""


@dataclass(frozen=True)
class Changed:
    """Something about a character, `before` and `after` as people read it. `tone` says if that is good for them."""

    who: str
    what: str
    before: str
    after: str
    tone: Literal["good", "bad", "plain"] = "plain"


@dataclass(frozen=True)
class Event:
    """One sentence of the record.

    `about` names the characters whose numbers it shows, and players do not get it while one of them is
    hidden. So a result goes in one event, and the numbers behind it in others.

    The referee fills in an `actor`, a `target` and any `changes` that the rules leave out.
    """

    kind: str
    text: str
    dice: tuple[Face, ...] = ()
    outcome: str = ""
    rulings: tuple[str, ...] = ()
    about: tuple[str, ...] = ()
    secret: bool = False
    data: Mapping[str, Any] = field(default_factory=dict)
    actor: str = ""
    target: str = ""
    changes: tuple[Changed, ...] = ()

    def to_json(self) -> "replies.Event":
        """What readers get, without the fields that are empty."""
        told: replies.Event = {"kind": self.kind, "text": self.text}
        if self.dice:
            told["dice"] = [
                {"size": d.size, "face": d.face, "mark": d.mark, "note": d.note} for d in self.dice
            ]
        if self.outcome:
            told["outcome"] = self.outcome
        if self.rulings:
            told["rulings"] = list(self.rulings)
        if self.data:
            told["data"] = dict(self.data)
        if self.actor:
            told["actor"] = self.actor
        if self.target:
            told["target"] = self.target
        if self.changes:
            told["changes"] = [cast("replies.Changed", dict(vars(each))) for each in self.changes]
        return told

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Event":
        dice = tuple(Face(**face) for face in data.get("dice", ()))
        changes = tuple(Changed(**each) for each in data.get("changes", ()))
        return cls(**{**data, "dice": dice, "changes": changes, "rulings": tuple(data.get("rulings", ()))})


def show_faces(dice: Sequence[Face]) -> str:
    """Dice in plain text: "d10:7 (total), d8:1 (hitch)"."""
    return ", ".join(f"d{die.size}:{die.face}" + (f" ({die.note})" if die.note else "") for die in dice)
