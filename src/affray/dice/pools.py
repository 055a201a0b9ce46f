"""Pools of dice, read as players type them."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby

from affray import limits
from affray.errors import Malformed, TooLarge
from affray.words import prose, quoted, whole

SIZES = (4, 6, 8, 10, 12)

_SEPARATORS = re.compile(r"[\s,;+()\[\]:]+")
_DICE = re.compile(r"(\d*)d(\d+)|(\d+)", re.ASCII)
# Near misses such as "2d", "d8x", "-d6" or "3x8" are refused: as labels they would vanish from the roll.
_LIKE_DICE = re.compile(r"^\W*\d|^\W*d\W*\d|^d%?$|d\d")
_WHICH = "Dice are d4, d6, d8, d10 and d12."


def read_pool(pool: object) -> tuple[int, ...]:
    """The sizes in a pool such as "d10 2d8" or [10, 8, 8], in the order given."""
    dice, _ = read_labelled_pool(pool)
    if not dice:
        raise Malformed(f"There are no dice in {quoted(pool)}. Write a pool such as 'd10 2d8'.")
    return dice


def read_labelled_pool(pool: object) -> tuple[tuple[int, ...], tuple[str, ...]]:
    """The dice of a pool, perhaps none, and the words that stood between them."""
    parts = pool if isinstance(pool, (list, tuple)) else [pool]
    dice: list[int] = []
    labels = []
    for part in parts:
        typed = unicodedata.normalize("NFKC", prose(part, "A pool")).partition("!")[0]
        for token in filter(None, _SEPARATORS.split(typed)):
            found = _DICE.fullmatch(token.lower().rstrip("."))
            if found:
                dice += _dice(token, found[1] or "1", found[2] or found[3], limits.POOL_DICE - len(dice))
            elif _LIKE_DICE.search(token.lower()):
                raise Malformed(f"{quoted(token)} is not a die. {_WHICH} Write several as '2d8'.")
            else:
                labels.append(token)
    return tuple(dice), tuple(labels)


def _dice(token: str, number: str, size: str, room: int) -> list[int]:
    if len(size) > 3 or int(size) not in SIZES:
        raise Malformed(f"{quoted(token)} is not a die in this game. {_WHICH}")
    if len(number) > 9 or int(number) > room:
        raise TooLarge(f"Too many dice at {quoted(token)}: a pool holds at most {limits.POOL_DICE}.")
    if not int(number):
        raise Malformed(f"{quoted(token)} is no dice at all. Leave it out, or write 'd{size}'.")
    return [int(size)] * int(number)


def read_die(die: object) -> int:
    """One die's size from 8, "8" or "D8"."""
    dice, labels = read_labelled_pool(int(die) if isinstance(die, float) and die in SIZES else die)
    if len(dice) != 1 or labels:
        raise Malformed(f"{quoted(die)} is not one die. {_WHICH}")
    return dice[0]


def read_d6(pool: object, what: str, low: int = 0, high: int = limits.D6) -> int:
    """A number of six-sided dice from 3, "3" or "3d6"."""
    if isinstance(pool, str):
        found = re.fullmatch(r"(\d*)\s*d\s*(\d+)", pool.partition("!")[0].strip().lower())
        if found and found[2] != "6":
            raise Malformed(f"{quoted(pool)} is not a pool of d6. Write {what} as '3' or '3d6'.")
        pool = (found[1] or "1") if found else pool.partition("!")[0]
    return whole(pool, f"{what[:1].upper()}{what[1:]}, in dice,", low, high)


def show_pool(dice: Iterable[int]) -> str:
    """A pool as players write it, in the order given: "d10 2d8"."""
    runs = ((size, len(list(run))) for size, run in groupby(dice))
    return " ".join(f"{number if number > 1 else ''}d{size}" for size, number in runs)
