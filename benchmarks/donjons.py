"""The joint chances of Successes and Misfortunes on 100 dice, beside icepool and dyce."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from benchmarks.measure import Growth, Ratio, cold, faster

# The peers are quickest on a die whose faces are already lumped: a Misfortune, a blank, a Success.
LUMPED = {1: 1, 2: 3, 5: 2}


def counted(so_far: tuple[int, int], face: int, dice: int) -> tuple[int, int]:
    if face == 2:
        return so_far
    return (so_far[0] + dice, so_far[1]) if face == 5 else (so_far[0], so_far[1] + dice)


def ours(dice: int) -> Callable[[], Any]:
    from affray import donjons

    return lambda: donjons.odds(dice, level=3).joint


def icepool(dice: int) -> Callable[[], Any]:
    from icepool import Die, MultisetEvaluator

    class Count(MultisetEvaluator):
        def initial_state(self, *_: Any) -> tuple[int, int]:
            return 0, 0

        def next_state(self, state: tuple[int, int], order: Any, face: int, showing: int) -> tuple[int, int]:
            return counted(state, face, showing)

    return lambda: Count().evaluate(Die(LUMPED).pool(dice))


def dyce(dice: int) -> Callable[[], Any]:
    import warnings

    from dyce import H, P

    warnings.simplefilter("ignore")
    return lambda: (dice @ P(H(LUMPED))).survey(accumulate=counted, initial=(0, 0), order=sorted)


def chances(weighed: Any) -> dict[tuple[int, int], Fraction]:
    total = sum(weighed.values())
    return {tuple(key): Fraction(weight) / total for key, weight in weighed.items()}


def rows() -> Iterator[Ratio | Growth]:
    mine = cold(ours, 100, read=chances)
    peers = {peer.__name__: cold(peer, 100, read=chances) for peer in (icepool, dyce)}
    assert all(peer.answer == mine.answer for peer in peers.values())
    name = min(peers, key=lambda peer: peers[peer].seconds)
    yield faster("Donjons, 100 dice", name, mine, peers[name], must=5, aim=20)
    yield Growth("Donjons odds, 10 dice", cold(ours, 10, read=len), mine)
