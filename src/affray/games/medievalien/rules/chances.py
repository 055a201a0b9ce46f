"""The exact chances of a pool, counted without listing its throws. The best die is always the one chosen."""

from collections import Counter

from affray.dice.weights import Distribution
from affray.games.medievalien.rules.clue_die import finds_a_clue, may_reroll
from affray.games.medievalien.rules.conflict import RESULTS, Pool, best_result
from affray.games.medievalien.rulings import Result, Rulings

FACES = range(1, 7)


def _ways(pool: Pool, rulings: Rulings, clue_face: int = 0) -> Counter[Result]:
    """Out of 6 ** dice throws, beside a Clue Die that shows this face."""
    dice, extra = pool.dice, (clue_face,) if pool.clue_die_counts else ()
    ways: Counter[Result] = Counter()
    if pool.lowest or not dice:
        for face in FACES if dice else (6,):
            throws = (7 - face) ** dice - (6 - face) ** dice if dice else 1
            ways[best_result((face,) * dice + extra, pool, rulings)] += throws
        return ways
    # Result by result, the throws that offer nothing better and hold no two 6s.
    allowed: set[int] = set()
    for result in list(RESULTS)[:-1]:
        allowed |= {face for face in FACES if rulings.result_of_face(face) == result}
        others = len(allowed - {6})
        one_six = dice * others ** (dice - 1) if 6 in allowed and extra != (6,) else 0
        ways[result] = others**dice + one_six - ways.total() if allowed.issuperset(extra) else 0
    ways["critical"] = 6**dice - ways.total()
    return ways


def results(pool: Pool, rulings: Rulings) -> Distribution[Result]:
    by_face = [_ways(pool, rulings, face) for face in (FACES if pool.clue_die_counts else (0,))]
    return Distribution({result: sum(ways[result] for ways in by_face) for result in RESULTS})


def results_and_clues(pool: Pool, rulings: Rulings) -> Distribution[tuple[Result, bool]]:
    """Each result with whether the Clue Die finds a Clue, once a critical has rerolled one that found none."""
    weights = {(result, found): 0 for result in RESULTS for found in (False, True)}
    finds = {face: finds_a_clue(face, rulings) for face in FACES}
    for face in FACES:
        for result, ways in _ways(pool, rulings, face).items():
            for second in FACES:
                weights[result, finds[face] or (may_reroll(result) and finds[second])] += ways
    return Distribution(weights)
