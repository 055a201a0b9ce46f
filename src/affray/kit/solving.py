"""What a game's solver gives the analysis."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, Protocol

from affray.errors import AffrayError
from affray.kit.moves import Exchange, Move, S

if TYPE_CHECKING:
    from numpy.random import Generator

Method = Literal["exact", "bounded", "sampled"]
Policy = Literal["best", "simple", "random"]
POLICIES: tuple[Policy, ...] = ("best", "simple", "random")


class OutOfReach(AffrayError):
    """No exact method applies, or it would pass the state budget. The message says which, in a sentence."""


def _method_text(method: Method, error: float) -> str:
    if method == "sampled":
        return f"sampled: within {100 * error:.2g} points at 95%"
    return f"bounded to within {max(error, 1e-15):.0e}" if method == "bounded" else method


@dataclass(frozen=True)
class Solution:
    """How a conflict ends for the party, and what it costs on average.

    `error` is the width of the bound or, for a sample, the half-width of a 95% interval. `length` counts
    exchanges. `best` is the next move as data and `best_text` the same in words.
    """

    outcomes: Mapping[str, float]
    method: Method
    error: float = 0.0
    assumptions: tuple[str, ...] = ()
    best: Mapping[str, Any] | None = None
    best_text: str = ""
    length: float | None = None
    toll: Mapping[str, float] = field(default_factory=dict)
    details: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """More chances under titles, such as each task's results."""
    runs: int = 0
    policy: Policy = "best"
    seed: int | None = None

    @property
    def method_text(self) -> str:
        """How far to trust the figures, in words."""
        sample = f", {self.runs:,} runs of {self.policy} play, seed {self.seed}" if self.runs else ""
        return _method_text(self.method, self.error) + sample

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"assumptions": list(self.assumptions)}


@dataclass(frozen=True)
class Ranked:
    """A move, or the picks that answer a choice, with the chance that the chooser's side then wins."""

    label: str
    win: float
    move: Move[Any] | None = None
    picks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Advice:
    """What `who` can do, best first. It is approximate if the solver `ignored` anything on the table.

    `worth` is the chance to win with one more of something, such as "One more CP"; `win` is that without it.
    """

    who: str
    win: float
    ranked: tuple[Ranked, ...]
    method: Method
    worth: Mapping[str, float] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()
    error: float = 0.0

    @property
    def approximate(self) -> bool:
        return bool(self.ignored)

    @property
    def method_text(self) -> str:
        method = _method_text(self.method, self.error)
        return f"approximate; {method} for what it models" if self.ignored else method

    def to_json(self) -> dict[str, Any]:
        from affray.kit.forms import move_to_json

        ranked = [
            {"label": r.label, "win": r.win, **(move_to_json(r.move) if r.move else {"picks": list(r.picks)})}
            for r in self.ranked
        ]
        return vars(self) | {"ranked": ranked, "ignored": list(self.ignored), "approximate": self.approximate}


@dataclass(frozen=True)
class Tally:
    """Sums over some runs. A run that is cut off as endless is a draw."""

    runs: int = 0
    outcomes: Mapping[str, int] = field(default_factory=dict)
    length: float = 0
    toll: Mapping[str, float] = field(default_factory=dict)

    def __add__(self, other: "Tally") -> "Tally":
        def both(ours: Mapping[str, Any], theirs: Mapping[str, Any]) -> dict[str, Any]:
            return {key: ours.get(key, 0) + theirs.get(key, 0) for key in {**ours, **theirs}}

        outcomes, toll = both(self.outcomes, other.outcomes), both(self.toll, other.toll)
        return Tally(self.runs + other.runs, outcomes, self.length + other.length, toll)


Batch = Callable[[int, "Generator"], Tally]
"""Plays so many runs on arrays, drawing only from the generator given."""


@dataclass(frozen=True)
class Knob:
    """One way to change the opposition: a scenario key such as "foes.0.lethality", and the values to try."""

    key: str
    label: str
    values: tuple[int | str, ...]


class Plan(Protocol[S]):
    """A solved conflict. It answers for every later state that it `covers`, without solving again."""

    def covers(self, state: S) -> bool: ...

    def solution(self, state: S) -> Solution: ...

    def advice(self, state: S, exchange: Exchange[S] | None) -> Advice | None:
        """Rank the next moves or, given an open exchange, its answers. None if nothing there is modelled."""


class Analyst(Protocol[S]):
    """A game's solver and simulator. They are only given states with a conflict under way."""

    def plan(self, state: S) -> Plan[S]:
        """Solve the conflict, or raise OutOfReach at once."""

    def batch(self, state: S, policy: Policy, plan: Plan[S] | None) -> Batch | None:
        """Array play, or None to leave it to the engine. "best" comes with a plan, and the others without."""

    def assumptions(self, state: S, policy: Policy) -> tuple[str, ...]:
        """In plain words, what a sample under this policy takes for granted, and what the policy does."""

    def toll(self, start: S, end: S) -> Mapping[str, float]:
        """What one conflict played by the engine cost, under the same names as `Solution.toll`."""

    def knobs(self, scenario: Any) -> Sequence[Knob]:
        """What `affray balance` may change in this scenario file."""
