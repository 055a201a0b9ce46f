"""Sums over runs, which add up across chunks and workers, and the figures that come of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from affray.dice.weights import half_width
from affray.kit.solving import Runs, less_luck

_FEWEST_TO_FIT = 20


@dataclass(frozen=True)
class Tally:
    """`luck` has the sums that `less_luck` needs."""

    outcomes: Mapping[str, int] = field(default_factory=dict)
    lengths: Mapping[int, int] = field(default_factory=dict)
    toll: Mapping[str, float] = field(default_factory=dict)
    out: Mapping[str, float] = field(default_factory=dict)
    sides: Mapping[str, float] = field(default_factory=dict)
    luck: Mapping[str, float] = field(default_factory=dict)
    any_out: int = 0

    @classmethod
    def of(cls, runs: Runs) -> "Tally":
        won, lost = np.asarray(runs.won, dtype=bool), int(np.count_nonzero(runs.lost))
        wins, lengths = int(np.count_nonzero(won)), np.bincount(np.asarray(runs.length, dtype=np.intp))
        toll, out, sides = (
            {name: float(np.sum(amounts, dtype=float)) for name, amounts in each.items()}
            for each in (runs.toll, runs.out, runs.sides)
        )
        return cls(
            {"win": wins, "lose": lost, "draw": len(won) - wins - lost},
            {int(length): int(lengths[length]) for length in np.flatnonzero(lengths)},
            toll,
            out,
            sides,
            runs.luck_sums(),
            0 if runs.any_out is None else int(np.count_nonzero(runs.any_out)),
        )

    def __add__(self, other: "Tally") -> "Tally":
        def both(ours: Any, theirs: Any) -> Any:
            if isinstance(ours, int):
                return ours + theirs
            return {key: ours.get(key, 0) + theirs.get(key, 0) for key in {**ours, **theirs}}

        return Tally(*(both(vars(self)[each.name], vars(other)[each.name]) for each in fields(self)))

    @property
    def runs(self) -> int:
        return sum(self.outcomes.values())

    @property
    def length(self) -> float:
        return sum(length * count for length, count in self.lengths.items()) / self.runs

    def each(self, sums: Mapping[Any, float]) -> dict[Any, float]:
        return {key: amount / self.runs for key, amount in sums.items()}

    def counted(self) -> tuple[dict[str, float], float]:
        """The share of each outcome, and the half-width of the widest 95% interval."""
        return self.each(self.outcomes), max(half_width(count, self.runs) for count in self.outcomes.values())

    def less_luck(self) -> tuple[dict[str, float], float]:
        """The same, once the part of the wins that the dice's luck explains is taken out: a control variate."""
        shares, error = self.counted()
        # Where every run ended alike, luck explains nothing and must not narrow the interval.
        if not self.luck or self.runs < _FEWEST_TO_FIT or shares["win"] in (0, 1):
            return shares, error
        (win, narrow), draw = less_luck(shares["win"], self.luck, self.runs), shares["draw"]
        narrow += half_width(self.outcomes["draw"], self.runs) * (draw > 0)
        if narrow >= error:
            return shares, error
        win = min(win, 1 - draw)
        return {"win": win, "lose": 1 - draw - win, "draw": draw}, narrow
