"""Difficulties and mobs as people type them."""

from collections.abc import Sequence
from dataclasses import dataclass

from affray import words
from affray.dice.pools import read_labelled_pool
from affray.errors import Malformed, Unknown
from affray.games.dawn.rules.difficulty import DIFFICULTIES
from affray.games.dawn.rules.ladder import AVERAGE
from affray.games.dawn.rules.mobs import MOB_SIZES
from affray.kit.params import One
from affray.kit.prompts import Option

DIFFICULTY_OPTIONS = tuple(Option(name, hint=f"2d{die}", die=die) for name, die in DIFFICULTIES.items())


def read_opposition(typed: object) -> tuple[str, tuple[int, ...]]:
    """The difficulty, if one is named, and the other dice: "hard d6" or "d10 2d8"."""
    dice, labels = read_labelled_pool(typed)
    if dice and not labels:
        return "", dice
    said = words.fold(" ".join(labels))
    leads = bool(labels) and words.plain_keys(str(typed)).lstrip().startswith(labels[0])
    for name in DIFFICULTIES:
        if said.replace(" ", "") == name.replace(" ", "") or (leads and said.startswith(f"{name} ")):
            return name, dice
    # As a label, a misspelt difficulty would take its two dice out of the roll unnoticed.
    if not dice or (leads and _misspelt(said)):
        hint = words.suggestion(said, DIFFICULTIES)
        raise Unknown(
            f"Unknown difficulty {words.quoted(said or typed)}. {hint} Or start with dice, as in 'd10 2d8'."
        )
    return "", dice


def _misspelt(word: str) -> bool:
    swapped = any(sorted(word) == sorted(name) for name in DIFFICULTIES)
    return swapped or bool(words.nearest(word, DIFFICULTIES, cutoff=0.9))


@dataclass(frozen=True)
class Opposition(One):
    """A difficulty to pick, or anything that `read_opposition` takes."""

    def read(self, raw: object, options: Sequence[Option] = ()) -> str:
        typed = words.prose(raw, self.label)
        if typed:
            read_opposition(typed)
        return typed


SIZE_OPTIONS = tuple(Option(size, hint=f"{dice} dice") for size, dice in MOB_SIZES.items())


def of_size(size: str, dice: Sequence[int]) -> tuple[int, ...]:
    """A mob of a named size, all of one die."""
    if len(dice) > 1 and len(dice) != MOB_SIZES[size]:
        raise Malformed(
            f"A mob of size {size} has {MOB_SIZES[size]} dice, not {len(dice)}. Give its size or its dice."
        )
    return tuple(dice) if len(dice) > 1 else (dice[0] if dice else AVERAGE,) * MOB_SIZES[size]


def read_group_dice(typed: object) -> tuple[int, ...]:
    """Dice such as "5d6", or a size and its die, such as "crowd d6"."""
    dice, labels = read_labelled_pool(typed)
    if size := next((size for size in MOB_SIZES if size.split()[-1] in map(words.fold, labels)), None):
        return of_size(size, dice)
    if not dice:
        raise Malformed(f"There are no dice in {words.quoted(typed)}. Write them as '5d6' or 'crowd d6'.")
    return dice
