"""Exact chances, kept as integer weights until someone reads one."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import combinations_with_replacement
from math import factorial, prod, sqrt
from typing import Literal, TypeVar

K = TypeVar("K", bound=Hashable)
J = TypeVar("J", bound=Hashable)
Method = Literal["exact", "bounded", "sampled"]

Z = 1.959963984540054
"""Standard errors in a 95% interval."""


class Distribution(Mapping[K, Fraction]):
    """A read-only mapping from each value to its exact chance."""

    __slots__ = ("total", "weights")

    def __init__(self, weights: Mapping[K, int], total: int | None = None) -> None:
        self.weights = weights
        self.total = sum(weights.values()) if total is None else total

    def __getitem__(self, value: K) -> Fraction:
        return Fraction(self.weights[value], self.total)

    def __iter__(self) -> Iterator[K]:
        return iter(self.weights)

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"Distribution({dict(self)})"

    def map(self, reading: Callable[[K], J], order: Iterable[J] | None = None) -> "Distribution[J]":
        """The distribution of `reading(value)`: sorted, or in `order` with a 0 for what cannot happen."""
        weights: dict[J, int] = dict.fromkeys(order or (), 0)
        for value, weight in self.weights.items():
            read = reading(value)
            weights[read] = weights.get(read, 0) + weight
        return Distribution(dict(sorted(weights.items())) if order is None else weights, self.total)

    def chance(self, holds: Callable[[K], bool]) -> Fraction:
        return Fraction(sum(weight for value, weight in self.weights.items() if holds(value)), self.total)

    def to_json(self) -> dict[str, str]:
        return {str(value): show_fraction(chance) for value, chance in self.items()}


def show_fraction(chance: Fraction) -> str:
    return f"{chance.numerator}/{chance.denominator}"


def binomial(dice: int, hit: int, miss: int) -> list[int]:
    """The ways for 0, 1, ... of the dice to hit, where a die has `hit` faces that do and `miss` that do not."""
    ways, choose = [], 1
    for hits in range(dice + 1):
        ways.append(choose * hit**hits * miss ** (dice - hits))
        choose = choose * (dice - hits) // (hits + 1)
    return ways


def multisets(ways: Mapping[K, int], dice: int) -> Iterator[tuple[tuple[K, ...], int]]:
    """Each set of values that like dice can show, in the order of `ways`, and the throws that give it."""
    orders = factorial(dice)
    for shown in combinations_with_replacement(ways, dice):
        counts = [(ways[value], shown.count(value)) for value in set(shown)]
        yield shown, orders // prod([factorial(n) for _, n in counts]) * prod([each**n for each, n in counts])


def half_width(count: float, runs: int) -> float:
    """From a sample's share to the far end of Wilson's 95% interval: never zero, even for what did not happen."""
    spread = Z * sqrt(count * (runs - count) / runs + Z**2 / 4)
    return (spread + Z**2 * abs(0.5 - count / runs)) / (runs + Z**2)
