"""The Seals, which bring the Xeno closer as they break. The solver applies these rules to arrays of counts."""

from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Count = TypeVar("Count", int, "NDArray[np.intp]")


def broken(seals: Count) -> Count:
    """The Seals that are left when one breaks, as it does for a Lull or for a Clue Die that finds nothing."""
    return seals - (seals > 0)


def after_clue_die(seals: Count, clues: Count, *, found: bool) -> tuple[Count, Count]:
    return (seals, clues + 1) if found else (broken(seals), clues)
