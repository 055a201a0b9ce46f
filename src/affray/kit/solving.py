"""What a game's solver gives the analysis."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import sqrt
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple

from affray import words
from affray.dice.weights import Method as Method
from affray.dice.weights import Z
from affray.errors import AffrayError
from affray.kit.moves import Exchange, Move
from affray.kit.notebook import Section, Shown
from affray.kit.state import S

if TYPE_CHECKING:
    from numpy.random import Generator
    from numpy.typing import ArrayLike

Policy = Literal["best", "good", "simple", "random"]
POLICIES: tuple[Policy, ...] = ("best", "simple", "random")
"""Those that can be asked for. "good" is what "best" becomes where the best cannot be worked out."""


class Policies(NamedTuple):
    """How the party chooses, and how everyone else does."""

    party: Policy
    foes: Policy

    def of(self, party: bool) -> Policy:
        return self.party if party else self.foes

    @property
    def planned(self) -> bool:
        """Whether either side follows a plan."""
        return not {"best", "good"}.isdisjoint(self)


class OutOfReach(AffrayError):
    """No exact method applies, or it would pass the state budget. The message says which, in a sentence."""


UNKNOWN = 0.5
"""A chance that nothing is known of is given as this, with this error."""


def _method_text(method: Method, error: float) -> str:
    if method == "sampled":
        return f"sampled: within {100 * error:.2g} points at 95%"
    return f"bounded to within {max(error, 1e-15):.0e}" if method == "bounded" else method


@dataclass(frozen=True)
class Solution(Shown):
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
    tactics: tuple[str, ...] = ()
    """Those in force. The analysis fills this in."""
    lengths: Mapping[int, float] = field(default_factory=dict)
    """The chance of each length."""
    out: Mapping[str, float] = field(default_factory=dict)
    """Each character's chance to be out at the end."""
    sides: Mapping[str, float] = field(default_factory=dict)
    """Each side's chance to win, where there are more than two."""
    conflicts: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Each conflict's own outcomes, when several are under way. The rest is about the newest."""
    methods: Mapping[str, str] = field(default_factory=dict)
    """How far to trust each of those."""
    strategy: tuple[str, ...] = ()
    """How to play, in a few sentences."""
    spread_runs: int = 0
    spread_of: tuple[str, ...] = ()
    """Which of `lengths`, `out` and `any_out` were sampled beside solved outcomes, from so many runs."""
    any_out: float | None = None
    """The chance that at least one of the party goes out, if only for a while."""
    foe_policy: Policy | None = None
    """How the foes played, if not as the party did."""

    @property
    def method_text(self) -> str:
        """How far to trust the figures, in words."""
        against = f" against {self.foe_policy}" if self.foe_policy else ""
        sample = f", {self.runs:,} runs of {self.policy} play{against}, seed {self.seed}" if self.runs else ""
        return _method_text(self.method, self.error) + sample

    @property
    def tactics_text(self) -> str:
        return f"with {words.series(self.tactics)}" if self.tactics else "in plain play"

    @property
    def averages(self) -> dict[str, float]:
        shown_as_chances = {f"{name} goes out" for name in self.out}
        toll = {key: value for key, value in self.toll.items() if key not in shown_as_chances}
        return {**({} if self.length is None else {"Exchanges": self.length}), **toll}

    def lasts(self, share: float) -> int:
        """The length that this share of the conflicts do not pass."""
        passed = accumulate(self.lengths[length] for length in sorted(self.lengths))
        reached = (
            length for length, so_far in zip(sorted(self.lengths), passed, strict=True) if so_far >= share
        )
        return next(reached, max(self.lengths, default=0))

    def sample_note(self, part: str) -> str:
        return f" (sampled, {self.spread_runs:,} runs)" if part in self.spread_of else ""

    def further_chances(self) -> dict[str, Mapping[str, float]]:
        """The sides, the details, and who goes out unless the details tell that already; each under its title."""
        told = any(self.out.keys() <= chances.keys() for chances in self.details.values())
        out = {} if told else {f"Chance of going out{self.sample_note('out')}": self.out}
        return {"Each side's chance to win": self.sides, **self.details, **out}

    def _sections(self) -> Sequence[Section]:
        titled = {**self.conflicts, **self.further_chances()}
        lengths = {length: chance for length, chance in self.lengths.items() if chance >= 0.001}
        return [
            Section.of(f"The party's chances {self.tactics_text} ({self.method_text})", self.outcomes),
            *(Section.of(title, chances) for title, chances in titled.items()),
            Section.of("On average", self.averages, chances=False),
            Section.of(f"Exchanges{self.sample_note('lengths')}", lengths),
        ]

    def _notes(self) -> Sequence[str]:
        return (*self.strategy, *self.assumptions)

    def to_json(self) -> dict[str, Any]:
        listed = {key: list(value) for key, value in vars(self).items() if isinstance(value, tuple)}
        return vars(self) | listed | {"lengths": {str(n): chance for n, chance in self.lengths.items()}}


@dataclass(frozen=True)
class Ranked:
    """A move, or the picks that answer a choice, with the chance that the chooser's side then wins."""

    label: str
    win: float
    move: Move[Any] | None = None
    picks: tuple[str, ...] = ()
    reason: str = ""
    """Why, in a few of the game's own words."""


@dataclass(frozen=True)
class Advice(Shown):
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
    tactics: tuple[str, ...] = ()
    """Those in force. The analysis fills in this and the rest."""
    left_out: tuple[str, ...] = ()
    """The game's other tactics, whose moves are not ranked."""
    conflict: str = ""
    """Which conflict this is about, when several are under way."""
    provisional: bool = False
    """A quick answer, which asking again in full will refine."""

    @property
    def approximate(self) -> bool:
        return bool(self.ignored)

    @property
    def method_text(self) -> str:
        method = _method_text(self.method, self.error)
        if self.error >= UNKNOWN:
            return "unknown"
        return f"approximate; {method} for what it models" if self.ignored else method

    def _sections(self) -> Sequence[Section]:
        ranked = {each.label + (f" ({each.reason})" if each.reason else ""): each.win for each in self.ranked}
        return [Section.of(f"{self.who or 'The party'}: chance to win ({self.method_text})", ranked)]

    def _notes(self) -> Sequence[str]:
        return [f"Ignored: {each}" for each in self.ignored]

    def to_json(self) -> dict[str, Any]:
        from affray.kit.move_fields import move_to_json

        ranked = [
            {"label": r.label, "win": r.win, "reason": r.reason}
            | (move_to_json(r.move) if r.move else {"picks": list(r.picks)})
            for r in self.ranked
        ]
        listed = {key: list(value) for key, value in vars(self).items() if isinstance(value, tuple)}
        return vars(self) | listed | {"ranked": ranked, "approximate": self.approximate}


def less_luck(win: float, luck: Mapping[str, float], runs: int) -> tuple[float, float]:
    """The share of runs won, with luck as a control variate, and the half-width of its 95% interval.

    `luck` is `Runs.luck_sums`, over all the runs.
    """
    mean, squared, won = (luck.get(each, 0) / runs for each in ("all", "squared", "won"))
    spread, together = squared - mean**2, won - win * mean
    slope = together / spread if spread >= 1e-12 else 0
    left = max(0.0, win * (1 - win) - slope * together) * runs / (runs - 2)
    # As in Wilson's interval, the second term allows for what is too rare to have been seen.
    return min(max(win - slope * mean, 0.0), 1.0), Z * sqrt(left / runs + (Z / 2 / runs) ** 2)


@dataclass(frozen=True)
class Runs:
    """Some runs, with an entry for each in every array. One that is neither won nor lost is a draw."""

    won: "ArrayLike"
    lost: "ArrayLike"
    length: "ArrayLike"
    toll: "Mapping[str, ArrayLike]" = field(default_factory=dict)
    out: "Mapping[str, ArrayLike]" = field(default_factory=dict)
    """Whether each character is out at the end."""
    sides: "Mapping[str, ArrayLike]" = field(default_factory=dict)
    """Whether each side won, where there are more than two."""
    luck: "ArrayLike | None" = None
    """Over a run's rolls, the sum of a value after the roll less its exact expectation before.

    That averages zero whatever the value, so taking it from the wins biases nothing. The nearer the value is to
    the true chance to win, the more of the variance goes.
    """
    any_out: "ArrayLike | None" = None
    """Whether any of the party went out on the way. Only a game in which they can come back need say."""

    def luck_sums(self) -> dict[str, float]:
        """Of each run's luck, of its square, and of the luck of the runs that were won."""
        import numpy as np

        if self.luck is None:
            return {}
        luck, won = np.asarray(self.luck, dtype=float), np.asarray(self.won, dtype=bool)
        return {"all": float(luck.sum()), "squared": float((luck**2).sum()), "won": float(luck[won].sum())}

    def chance_to_win(self) -> tuple[float, float]:
        """By `less_luck`, with its error."""
        import numpy as np

        won = np.asarray(self.won, dtype=bool)
        return less_luck(float(won.mean()), self.luck_sums(), len(won))


Batch = Callable[[int, "Generator"], Runs]
"""Plays so many runs on arrays, drawing only from the generator given."""


@dataclass(frozen=True)
class Knob:
    """One way to change the opposition: a scenario key such as "foes.0.lethality", and the values to try."""

    key: str
    label: str
    values: tuple[int | str, ...]


class Habit(NamedTuple):
    """Something that a plan is seen to do, in this `share` of its chances. `{share}` in `does` puts that in words.

    Those of one `who` are told in one sentence, and those that differ only in `what`, under one verb.
    """

    does: str
    share: float = 1
    what: str = ""
    who: str = ""


class Plan(Generic[S]):
    """How to play a conflict under its state's tactics. It answers for every later state that it `covers`."""

    best: bool = True
    """False if it only plays well. It then needs no `solution`: its play is sampled, and reported as "good"."""

    sample: int = 0
    """How many exchanges in all such a sample may play, if the usual number would take too long."""

    def covers(self, state: S) -> bool:
        raise NotImplementedError

    def solution(self, state: S) -> Solution:
        raise NotImplementedError

    def advice(self, state: S, exchange: Exchange[S] | None) -> Advice | None:
        """Rank the next moves or, given an open exchange, its answers. None if nothing there is modelled.

        Affray plays the first. Each chance is that of the chooser's own side.
        """
        raise NotImplementedError

    def first(self, state: S, exchange: Exchange[S] | None) -> Ranked | None:
        """What `advice` ranks first, for a plan that can find that sooner than all the figures."""
        advice = self.advice(state, exchange)
        return advice.ranked[0] if advice and advice.ranked else None

    def habits(self, state: S) -> Iterable[Habit]:
        """For a plan that can watch its own play faster than the analysis can, or in the game's own terms."""
        return ()


class Analyst(Generic[S]):
    """What a game can work out better than the default analyst. Override only that.

    But for `conflicts`, `turn_of` and `knobs`, each method is given a state with one conflict under way.
    """

    def plan(self, state: S) -> Plan[S] | None:
        """Solve the conflict. None leaves it to the default analyst; OutOfReach, to the simple policy."""
        return None

    def quick_plan(self, state: S) -> Plan[S] | None:
        """Where `plan` would take over a second, something to advise by meanwhile."""
        return None

    def batch(self, state: S, policies: Policies, plan: Plan[S] | None) -> Batch | None:
        """Array play, or None to leave it to the engine. "best" and "good" come with this analyst's own plan.

        Under "simple" it plays just as `Game.ordinary_move` and `Game.ordinary_picks` do.
        """
        return None

    def assumptions(self, state: S, policies: Policies) -> tuple[str, ...]:
        """In plain words, what a sample under these policies takes for granted."""
        return ()

    def rule_of_thumb(self, state: S) -> tuple[str, ...]:
        """Ordinary play under the state's tactics, in five sentences or fewer."""
        return ()

    def premise(self, state: S) -> str:
        """What the party brings that a figure should never stand without, such as "with 4 Clues"."""
        return ""

    def chooses(self, state: S, *, party: bool) -> bool:
        """Whether a side has choices. If it has none, or follows a script, its policy changes nothing."""
        return True

    def toll(self, start: S, end: S) -> Mapping[str, float]:
        """What one conflict played by the engine cost, under the same names as `Solution.toll`."""
        return {}

    def conflicts(self, state: S) -> Mapping[str, S]:
        """Each conflict by name, oldest first, as a state without the others. Its moves must suit the whole."""
        return {"": state}

    def won(self, start: S, end: S, who: str) -> bool | None:
        """Whether this character's side won, where that is more than the party's winning or losing."""
        return None

    def turn_of(self, state: S, who: str) -> Move[S] | None:
        """The move of a character handed to Affray, if it is their turn and the tactics leave that turn out."""
        return None

    def knobs(self, scenario: Any) -> Sequence[Knob]:
        """What `affray balance` may change in this scenario file."""
        return ()
