"""The rules of Energy and of the two attacks, in the form that arrays take them."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from affray import limits
from affray.games.dragons.rules.exertion import Result

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Flags = NDArray[np.bool_]
Whole = TypeVar("Whole", np.int16, np.intp)

Blow = tuple[int, int, int]
"""The Energy drained from the target, the most Energy at which they are defeated, and the cost."""


def result_of(action: str, read: Result) -> Blow:
    # Any greater loss bounces to the limit all the same, and this much fits in 16 bits.
    effect, cost = min(read.effect, 2 * limits.ENERGY), min(read.cost, 2 * limits.ENERGY)
    return (effect, -1, cost) if action == "assault" else (0, effect if read.success else -1, cost)


def bounced(energies: NDArray[Whole], losses: NDArray[Whole]) -> NDArray[Whole]:
    return np.asarray(np.minimum(np.abs(energies - losses), limits.ENERGY))
