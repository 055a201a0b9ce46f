"""The two things that a game writes: moves, which open exchanges, and the exchanges that they open."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Generic, Literal

from affray.kit.display import Bars
from affray.kit.events import Event
from affray.kit.prompts import Answer, Prompt
from affray.kit.state import S as S

Group = Literal["act", "scene", "recover", "cast", "record"]
OpenTo = Literal["gm", "actor", "players"]


@dataclass(frozen=True)
class Step(Generic[S]):
    """The next state, what happened on the way, and what the exchange waits for, if it is not over.

    `others` changes each of the other open exchanges, or drops it by giving None.
    """

    state: S
    events: tuple[Event, ...] = ()
    then: "Exchange[S] | None" = None
    others: "Callable[[Exchange[S]], Exchange[S] | None] | None" = None


@dataclass(frozen=True, kw_only=True)
class Move(Generic[S]):
    """Something that a seat decides to do. The first line of a subclass's docstring is its help.

    Each field is annotated with a `Param`, and `begin` sees values that have passed it. The GM may make any
    move. One that is `open_to` the "actor" has a first field `who`, which is an `Actor`, and belongs to that
    character's player.
    """

    verb: ClassVar[str]
    title: ClassVar[str]
    group: ClassVar[Group] = "act"
    open_to: ClassVar[OpenTo] = "gm"
    has_dice: ClassVar[bool] = False
    """Whether it is an action even before it is filled in: one that friends help with and the GM rules on.

    Any move is one from when it would open an exchange.
    """
    stops: ClassVar["tuple[type, ...]"] = ()
    """If it only calls off an exchange, their kinds. It cannot be made when there is none to call off."""
    corrects: ClassVar[bool] = False
    """Whether it puts the record right, so that the log names the exchange that it corrects."""
    interrupts: ClassVar[bool] = False
    """Whether it may drop an exchange that is `midway`, as ending the conflict does."""

    @classmethod
    def allow(cls, state: S) -> None:
        """Raise Illegal, with the reason, if nobody can make this move now."""

    def claims(self) -> str:
        """The name that it gives to a character, if any. A hidden namesake makes way for a player's claim."""
        return ""

    def corrected(self) -> int:
        """The exchange that it `corrects`, if the GM has picked one."""
        return 0

    def begin(self, state: S) -> Step[S]:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Exchange(Generic[S]):
    """An exchange that waits for one answer. It is saved under `kind`, so that name is for ever.

    Other seats go on playing meanwhile. If that makes the exchange pointless, say because its character
    has left, `ask` raises an AffrayError and the exchange is dropped.
    """

    kind: ClassVar[str]
    aside: ClassVar[bool] = False
    """Whether play goes on without its answer, so that characters handed to Affray need not wait for it."""

    def midway(self, state: S) -> bool:
        """Whether its dice have fallen and it has more to do. Until it has, nothing is settled and play waits."""
        return False

    def waits(self, state: S) -> bool:
        """Whether the table waits for its answer. If not, nobody is told to."""
        return not self.aside or self.midway(state)

    def meanwhile(self, state: S) -> Step[S] | None:
        """For an aside that has just been opened: its default, taken for now, and the same question after it."""
        return None

    def ask(self, state: S) -> Prompt:
        raise NotImplementedError

    def step(self, state: S, answer: Answer) -> Step[S]:
        raise NotImplementedError

    def advance(self, state: S, answer: Answer) -> Step[S]:
        """`step` for a solver, which reads no events."""
        return self.step(state, answer)

    def holds(self) -> tuple[str, ...]:
        """What no other open exchange may hold at the same time, such as a character or "the turn"."""
        return ()

    def odds(self, state: S) -> Bars | None:
        """Before a roll, the chance of each `Event.outcome`, if every later choice takes its default."""
        return None

    def own_odds(self, state: S) -> Bars | None:
        """What players see in place of `odds` when it `involves` a hidden character: their own dice alone."""
        return None

    def involves(self, state: S) -> tuple[str, ...]:
        """The characters whose numbers `odds` rests on."""
        return ()
