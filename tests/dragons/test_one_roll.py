import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest
from scipy.stats import chisquare

from affray import dragons
from affray.errors import AffrayError
from affray.games.dragons.rules.exertion import Terms, result, results
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.single_roll import sheet

POWER = {"edition": "power"}


@pytest.mark.parametrize(("edition", "targets"), [("effect", [4, 5, 6]), ("power", [3, 4, 5])])
def test_higher_equal_and_lower_technique_set_the_target(edition, targets):
    rolls = [dragons.roll(1, technique=n, vs=70, rulings={"edition": edition}) for n in (71, 70, 69)]
    assert [rolled.target for rolled in rolls] == targets


def test_one_die_on_target_succeeds_and_all_the_dice_give_effect_and_cost():
    rolled = dragons.roll("3d6", technique=100, vs=70, faces="1 2 4")
    assert (rolled.outcome, rolled.effect, rolled.cost) == ("success", 7, 7)
    assert [die.mark for die in rolled.events[0].dice] == ["spare", "spare", "counted"]
    assert rolled.events[0].rulings == ()


@pytest.mark.parametrize(("paid", "cost"), [(True, 8), (False, 0)])
def test_cost_on_failure_decides_whether_a_failure_is_paid_for(paid, cost):
    rolled = dragons.roll(2, faces="4 4", rulings={"cost_on_failure": paid})
    assert (rolled.outcome, rolled.effect, rolled.cost) == ("failure", 0, cost)
    assert rolled.events[0].rulings == (f"cost_on_failure={str(paid).lower()}",)


def test_a_hard_task_needs_more_dice_on_target_and_an_easy_one_none():
    assert dragons.roll(3, need=2, faces="6 4 4").outcome == "failure"
    assert dragons.roll(3, need=2, faces="6 5 1").outcome == "success"
    easy = dragons.roll(2, need=0, faces="1 2")
    assert (easy.outcome, easy.effect, easy.cost) == ("success", 3, 3)


@pytest.mark.parametrize(("ruling", "cost"), [("dice", 3), ("hits", 2), ("sum", 12)])
def test_power_counts_the_dice_on_target_and_power_cost_sets_the_cost(ruling, cost):
    rolled = dragons.roll(3, technique=10, vs=7, faces="2 4 6", rulings=POWER | {"power_cost": ruling})
    assert (rolled.effect, rolled.cost) == (2, cost)


@pytest.mark.parametrize(
    ("technique", "vs", "faces", "power"),
    [(10, 5, "1 1 1", 3), (9, 5, "1 1 1", 0), (5, 10, "6 6 6", 0), (6, 10, "6 6 6", 3), (0, 0, "4 3 3", 1)],
)
def test_an_automatic_result_takes_double_or_half_technique(technique, vs, faces, power):
    assert (
        dragons.roll(3, technique=technique, vs=vs, automatic=True, faces=faces, rulings=POWER).effect
        == power
    )


def test_max_exertion_allows_more_dice():
    rolled = dragons.roll(6, faces=[6] * 6, rulings={"max_exertion": 6})
    assert (rolled.effect, rolled.events[0].rulings) == (36, ("max_exertion=6",))


@pytest.mark.parametrize(
    ("pool", "options", "cause"),
    [
        (4, {}, "exertion"),
        (0, {}, "exertion"),
        (10**30, {}, "exertion"),
        ("2d8", {}, "d6"),
        (2, {"technique": 5}, "Missing vs"),
        (2, {"technique": "much", "vs": 1}, "whole number"),
        (2, {"need": 4}, "needed"),
        (2, {"automatic": True}, "edition to power"),
        (2, {"faces": "7 1"}, "cannot show"),
    ],
)
def test_bad_input_names_its_cause(pool, options, cause):
    with pytest.raises(AffrayError, match=cause):
        dragons.roll(pool, **options)


def test_counting_by_hits_and_sum_equals_reading_every_throw_of_up_to_four_dice():
    editions = [Rulings(), *(Rulings(edition="power", power_cost=cost) for cost in ("dice", "hits", "sum"))]
    for rulings, dice, technique, need in product(editions, range(1, 5), (2, 4, 5, 6, 10), range(4)):
        terms = Terms(dice=dice, technique=technique, vs=5, need=need, effect=-2, cost=-3, automatic=True)
        throws = product(range(1, 7), repeat=dice)
        assert results(terms, rulings).weights == Counter(result(faces, terms, rulings) for faces in throws)


@pytest.mark.parametrize(("dice", "technique", "need"), list(product((1, 3, 6), (4, 5, 6), (0, 1, 2))))
def test_icepool_confirms_the_odds(dice, technique, need):
    def chances(die):
        return {value: Fraction(ways, die.denominator()) for value, ways in die.items()}

    options, target = {"technique": technique, "vs": 5, "need": need}, 10 - technique
    both = dice @ icepool.d6.map(lambda face: icepool.Vector((int(face >= target), face)))
    effect = both.map(lambda hits, total: total if hits >= need else 0, star=True)
    assert dict(dragons.odds(dice, **options, rulings={"max_exertion": 6}).effect) == chances(effect)
    power = (dice @ (icepool.d6 >= target - 1)).map(lambda hits: hits if hits >= need else 0)
    assert dict(dragons.odds(dice, **options, rulings=POWER | {"max_exertion": 6}).effect) == chances(power)


def test_rolled_effects_fit_the_exact_odds():
    rolled = Counter(dragons.roll(2, seed=seed).effect for seed in range(3000))
    exact = dragons.odds(2).effect
    assert (
        chisquare([rolled[size] for size in exact], [3000 * float(p) for p in exact.values()]).pvalue > 0.01
    )


def test_the_sheet_gives_success_by_exertion_and_advantage():
    assert sheet(Rulings()).chances[2][:3] == (Fraction(7, 8), Fraction(19, 27), Fraction(91, 216))


def test_one_roll_waits_for_no_heavy_import():
    check = "import sys, affray.games.dragons.single_roll; print({'numpy', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"
