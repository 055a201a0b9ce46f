"""The GM's two dice in a test, and the opposition as people type it."""

from collections.abc import Sequence
from dataclasses import dataclass

from affray import words
from affray.dice.pools import read_labelled_pool
from affray.errors import Unknown
from affray.kit.params import One
from affray.kit.prompts import Option

DIFFICULTIES = {"very easy": 4, "easy": 6, "challenging": 8, "hard": 10, "very hard": 12}
DIFFICULTY_OPTIONS = tuple(Option(name, hint=f"2d{die}", die=die) for name, die in DIFFICULTIES.items())


def difficulty_dice(difficulty: str) -> tuple[int, ...]:
    return (DIFFICULTIES[difficulty],) * 2 if difficulty else ()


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
