"""Dice of any size with a modifier, as a sheet holds them: "2d6+3"."""

import re
from collections.abc import Sequence
from functools import lru_cache

from affray import limits
from affray.dice.pools import show_pool
from affray.errors import Malformed, TooLarge
from affray.words import plain_keys, quoted

_TERM = re.compile(r"\s*([+-]?)\s*(?:(\d{0,6})d(\d{1,6})|(\d{1,6}))(?![\dd])", re.ASCII)


@lru_cache(maxsize=1024)
def read_formula(typed: str) -> tuple[tuple[int, ...], int]:
    """The sizes of the dice, and what is added to them."""
    text, at, plus = plain_keys(typed).lower().strip(), 0, 0
    dice: list[int] = []
    while at < len(text) or not at:
        found = _TERM.match(text, at)
        # Dice are never taken away, and "2 d6" or "d6 3" could mean two things.
        if not found or (found[1] == "-" and found[3]) or (at and not found[1] and not (found[3] and dice)):
            raise Malformed(f"{quoted(typed)} is not dice and a modifier. Write it as '2d6+3' or 'd8-1'.")
        if found[3]:
            dice += [int(found[3])] * int(found[2] or 1)
            require_throwable(dice)
        else:
            plus += int(found[1] + found[4])
        at = found.end()
    return tuple(dice), plus


def show_formula(dice: Sequence[int], plus: int) -> str:
    return show_pool(dice) + (f"{plus:+}" if plus else "") if dice else str(plus)


def require_throwable(dice: Sequence[object]) -> None:
    if len(dice) > limits.D6:
        raise TooLarge(f"That is {len(dice):,} dice, and a roll holds at most {limits.D6}. Roll fewer.")
    for size in dice:
        if not (isinstance(size, int) and 1 <= size <= limits.SIDES):
            raise Malformed(
                f"No die has {size!r} sides. A die's size is a whole number from 1 to {limits.SIDES:,}."
            )
