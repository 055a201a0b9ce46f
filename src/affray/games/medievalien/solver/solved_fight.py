"""What advice, a hunt and the simulator ask of a solved fight, whichever solver solved it."""

from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.random import Generator

from affray import limits
from affray.games.medievalien.sheet import Knight
from affray.games.medievalien.solver.factors import Flags, Floats, Ints
from affray.games.medievalien.solver.terms import Terms

ATTACK = -1
"""In place of a patient's seat."""
LONGEST = limits.EXCHANGES
"""A run that takes more turns than this is a draw."""


class Intent(NamedTuple):
    """The next roll of the solved play: whose it is, for whom, and at what rating. Those before them pass."""

    actor: int
    patient: int
    rating: int


@dataclass
class Costs:
    """Expected exchanges and Fatigue, and each knight's chance to end up KO. `runs` counts any that were sampled."""

    length: float = 0.0
    fatigue: float = 0.0
    ko: Floats = field(default_factory=lambda: np.zeros(1))
    runs: int = 0


class Fought(NamedTuple):
    """Some runs of a fight, with an entry for each. `ko` at the end and `fell` at any time are [seat, run]."""

    won: Flags
    length: Ints
    fatigue: Ints
    ko: Flags
    fell: Flags
    luck: Floats | None = None

    @classmethod
    def none(cls, seats: int, runs: int) -> "Fought":
        """Room for so many runs."""
        (length, fatigue), (ko, fell) = np.zeros((2, runs), int), np.zeros((2, seats, runs), bool)
        return cls(np.zeros(runs, bool), length, fatigue, ko, fell)


class Player(Protocol):
    """Plays many fights at once, from `rungs[seat, run]` by its own numbers."""

    def number(self, seat: int, knight: Knight) -> int: ...

    def play(self, rungs: Ints, random: Generator) -> Fought: ...


class SolvedFight:
    """`rungs[seat, party]` stand in for the terms' own knights. Unless it is `best`, its chances are upper bounds."""

    terms: Terms
    best = True

    def number(self, seat: int, knight: Knight) -> int:
        """The knight's rung, or -1 if this fight cannot lead to it."""
        raise NotImplementedError

    def wins(self, terms: Terms, rungs: Ints) -> Floats:
        raise NotImplementedError

    def intent(self, terms: Terms) -> Intent:
        raise NotImplementedError

    def follow(self, terms: Terms, rungs: Ints, mass: Floats, costs: Costs) -> None:
        """Add what the solved play costs, from the chance of each party."""
        raise NotImplementedError

    def with_clues(self, more: int, *, rough: bool = False) -> "SolvedFight":
        """The same fight with more dice on every attack. A `rough` one may keep only six figures."""
        raise NotImplementedError

    def rungs(self, terms: Terms) -> Ints:
        return np.array([[self.number(seat, knight)] for seat, knight in enumerate(terms.knights)])

    def covers(self, terms: Terms) -> bool:
        return (
            terms.fixed == self.terms.fixed and terms.need <= self.terms.need and self.rungs(terms).min() >= 0
        )

    def win(self, terms: Terms) -> float:
        return float(self.wins(terms, self.rungs(terms))[0])
