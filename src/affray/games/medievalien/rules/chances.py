"""The exact chances of a pool, counted without listing its throws. The best die is always the one chosen."""

from affray.dice.weights import Distribution
from affray.games.medievalien.rules.clue_die import finding_of, worth_rerolling
from affray.games.medievalien.rules.conflict import RESULTS, Pool, Result

_FACES = range(1, 7)


def _ways(pool: Pool, clue_face: int = 1) -> dict[Result, int]:
    """Out of 6 ** dice throws. A Clue Die that does not count is as good as a 1."""
    dice, extra = pool.dice, clue_face if pool.clue_die_counts else 1
    total = 6**dice
    # How many throws leave nothing above 3, nothing above 5, and no critical.
    if pool.lowest:
        to_three, to_five, no_critical = total - 3**dice, total - 1, total
    else:
        to_three, to_five = 3**dice, 5**dice
        no_critical = to_five if extra == 6 else to_five + dice * to_five // 5
    to_three, to_five = to_three * (extra <= 3), to_five * (extra <= 5)
    return {
        "failure": to_three,
        "cost": to_five - to_three,
        "clean": no_critical - to_five,
        "critical": total - no_critical,
    }


def results(pool: Pool) -> Distribution[Result]:
    if not pool.clue_die_counts:
        return Distribution(_ways(pool))
    by_face = [_ways(pool, face) for face in _FACES]
    return Distribution({result: sum(ways[result] for ways in by_face) for result in RESULTS})


def results_and_clues(pool: Pool) -> Distribution[tuple[Result, bool]]:
    """Each result with whether the Clue Die finds a Clue, once a critical has rerolled a 1 or a 2."""
    weights = {(result, found): 0 for result in RESULTS for found in (False, True)}
    for face in _FACES:
        for result, ways in _ways(pool, face).items():
            for second in _FACES:
                final = second if result == "critical" and worth_rerolling(face) else face
                weights[result, finding_of(final) != "no_clue"] += ways
    return Distribution(weights)
