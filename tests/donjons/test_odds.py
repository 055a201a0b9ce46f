from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from scipy.stats import chisquare

import affray
from affray import donjons, limits
from affray.games.donjons.rules import chances
from affray.games.donjons.rules.task import Terms, reading
from affray.games.donjons.rules.trades import rerolled, worth_rerolling


@pytest.mark.parametrize("success_on", [4, 5, 6])
@pytest.mark.parametrize(
    ("dice", "rerolls"), [(d, r) for d in range(6) for r in range(4) if d + min(d, r) <= 6]
)
def test_the_closed_forms_equal_the_plain_rule_up_to_six_dice_thrown(dice, rerolls, success_on):
    terms, counted = Terms(dice, 1, success_on, rerolls), Counter()
    for faces in product(range(1, 7), repeat=dice):
        places = worth_rerolling(faces, terms)
        for again in product(range(1, 7), repeat=len(places)):
            counted[reading(rerolled(faces, places, again), terms)] += 6 ** (rerolls - len(places))
    assert dict(chances.joint(terms)) == {
        key: Fraction(n, 6 ** (dice + rerolls)) for key, n in counted.items()
    }
    assert chances.successes(terms) == chances.joint(terms).map(lambda pair: pair[0])
    assert chances.mean_misfortunes(terms) == sum(ones * p for (_, ones), p in chances.joint(terms).items())


def test_icepool_confirms_a_large_pool():
    counts = 25 @ icepool.d6.map(lambda face: icepool.Vector((int(face >= 5), int(face == 1))))
    assert dict(donjons.odds(25).joint) == {tuple(key): counts.probability(key) for key in counts}


def test_the_largest_pool_is_weighed_exactly():
    odds = donjons.odds(limits.D6, level=10)
    assert sum(odds.joint.weights.values()) == odds.joint.total == 6**limits.D6


def test_rolled_results_fit_the_exact_odds():
    exact = {key: chance for key, chance in donjons.odds(4, level=2, rerolls=1).outcomes.items() if chance}
    seen = Counter(donjons.roll(4, level=2, rerolls=1, seed=seed).outcome for seed in range(3000))
    assert chisquare([seen[key] for key in exact], [3000 * float(p) for p in exact.values()]).pvalue > 0.001


def test_the_chance_of_a_list_is_the_product_of_its_tasks():
    one_or_more = 1 - Fraction(2, 3) ** 6  # four dice with two rerolls fail exactly when six dice would
    two_or_more = one_or_more - 6 * Fraction(1, 3) * Fraction(2, 3) ** 5
    solved = affray.solve(affray.load("donjons"))
    assert solved.method == "exact"
    assert solved.outcomes["win"] == pytest.approx(float(one_or_more**2 * two_or_more))
