import subprocess
import sys
from collections import Counter
from fractions import Fraction
from itertools import product

import icepool
import pytest

from affray import medievalien
from affray.errors import Malformed, TooLarge
from affray.games.medievalien.rules import chances
from affray.games.medievalien.rules.conflict import RESULTS, best_result, pool_of
from affray.games.medievalien.rules.readings import PoolReading
from affray.games.medievalien.rulings import Rulings
from tests.medievalien.tables import Perverse

EMPTY_POOLS = ("lowest", "lower_of_two", "one_die", "fail")


@pytest.mark.parametrize(
    ("faces", "outcome", "narrator", "fatigue"),
    [
        ("1 2 3", "failure", "gm", "rolled"),
        ("1 4 3", "cost", "player", "any"),
        ("5 5 5", "cost", "player", "any"),
        ("6 5 1", "clean", "player", "none"),
        ("6 1 6", "critical", "player", "none"),
    ],
)
def test_the_chosen_die_decides_the_outcome_the_narrator_and_the_fatigue(faces, outcome, narrator, fatigue):
    rolled = medievalien.roll(3, faces=faces)
    assert (rolled.outcome, rolled.narrator, rolled.fatigue) == (outcome, narrator, fatigue)


def test_the_authors_example_fervor_3_rolls_3d6():
    assert len(medievalien.roll("3", seed=1).faces) == 3


def test_the_authors_example_two_advantages_and_three_disadvantages_remove_one_die():
    assert len(medievalien.roll(3, advantage=2, disadvantage=3, seed=1).faces) == 2


def test_lethality_takes_dice_and_clues_give_them():
    assert medievalien.odds(3, lethality=4, clues=5).outcomes == medievalien.odds(4).outcomes


@pytest.mark.parametrize(
    ("ruling", "faces", "outcome"),
    [
        ("lowest", "6 6 4 6", "cost"),
        ("lowest", "6 6 6 6", "clean"),
        ("lower_of_two", "6 6", "clean"),
        ("lower_of_two", "6 3", "failure"),
        ("one_die", "5", "cost"),
        ("fail", "", "failure"),
    ],
)
def test_the_empty_pool_ruling_says_what_a_pool_of_minus_two_rolls(ruling, faces, outcome):
    rolled = medievalien.roll(1, disadvantage=3, faces=faces, rulings={"empty_pool": ruling})
    assert rolled.outcome == outcome
    assert rolled.events[0].rulings == (f"empty_pool={ruling}",)


def test_the_clue_die_is_chosen_or_makes_a_critical_only_under_its_ruling():
    def outcomes(counts):
        rulings = {"clue_die_in_pool": counts}
        return [medievalien.roll(1, clue_die=True, faces=f, rulings=rulings).outcome for f in ("2 5", "6 6")]

    assert outcomes(False) == ["failure", "clean"]
    assert outcomes(True) == ["cost", "critical"]


def test_a_roll_says_which_die_counted_and_what_the_clue_die_shows():
    rolled = medievalien.roll(3, clue_die=True, faces="2 5 1 3")
    assert [die.mark for die in rolled.events[0].dice] == ["spare", "counted", "spare", "special"]
    assert (rolled.clue, rolled.may_reroll) == ("gm_clue", False)
    assert medievalien.roll(2, clue_die=True, faces="6 6 1").may_reroll


@pytest.mark.parametrize("empty_pool", EMPTY_POOLS)
@pytest.mark.parametrize(("counts", "book"), [(False, Rulings), (True, Rulings), (True, Perverse)])
def test_the_closed_forms_equal_every_throw_of_pools_from_minus_two_to_four(empty_pool, counts, book):
    rulings = book(empty_pool=empty_pool, clue_die_in_pool=counts)
    for size in range(-2, 5):
        pool, joint = pool_of(size, rulings, clue_die=True), Counter()
        for faces in product(range(1, 7), repeat=pool.dice + 1):
            result, found = best_result(faces, pool, rulings), faces[-1] > 2
            rerolled = result == "critical" and not found
            joint[result, True] += 4 if rerolled else 6 * found
            joint[result, False] += 2 if rerolled else 6 * (not found)
        assert +Counter(chances.results_and_clues(pool, rulings).weights) == +joint
        for result, chance in chances.results(pool, rulings).items():
            assert chance == Fraction(joint[result, True] + joint[result, False], joint.total())


@pytest.mark.parametrize("size", [-1, 2, 6])
def test_a_rolls_readings_weigh_what_the_closed_forms_do(size):
    rulings = Rulings(clue_die_in_pool=True)
    pool = pool_of(size, rulings, clue_die=True)
    reading = PoolReading(pool, rulings)
    assert reading.odds().map(lambda read: read[0], RESULTS) == chances.results(pool, rulings)
    assert all(reading.of(faces) == read for read, (faces, _) in reading.throws().items())


@pytest.mark.parametrize("size", [-5, 0, 1, 2, 7, 30])
def test_icepool_confirms_the_odds(size):
    def named(top):
        return "critical" if top > 6 else "clean" if top == 6 else "cost" if top > 3 else "failure"

    if size > 1:
        die = (
            icepool.d6.pool(size)
            .highest(2)
            .expand()
            .map(lambda two: 7 if min(two) == 6 else max(two), star=False)
        )
    else:
        die = icepool.d6.lowest(1 if size else 2) if size >= 0 else icepool.d6.lowest(2 - size)
    theirs = die.map(named)
    for outcome, chance in medievalien.odds(30, disadvantage=30 - size).outcomes.items():
        assert chance == theirs.probability(outcome)


def test_rolled_outcomes_fit_their_odds():
    seen = Counter(medievalien.roll(3, seed=seed).outcome for seed in range(3000))
    chances = medievalien.odds(3).outcomes
    chi_squared = sum((seen[key] - 3000 * p) ** 2 / (3000 * p) for key, p in chances.items())
    assert chi_squared < 11.34  # the 1% point for three degrees of freedom


@pytest.mark.parametrize(
    ("options", "named"),
    [({"lethality": 1}, "Lethality"), ({"lethality": 8}, "Lethality"), ({"clues": -1}, "Clues")],
)
def test_impossible_options_are_refused_by_name(options, named):
    with pytest.raises(Malformed, match=named):
        medievalien.odds(3, **options)


def test_a_pool_may_hold_300_dice_and_no_more():
    assert sum(medievalien.odds(300).outcomes.values()) == 1
    for options in ({"advantage": 1}, {"disadvantage": 300, "lethality": 7, "rating": 1}):
        with pytest.raises(TooLarge):
            medievalien.odds(**{"rating": 300, **options})


def test_one_roll_imports_neither_numpy_nor_pydantic():
    code = "import sys, affray.games.medievalien.single_roll; assert not {'numpy', 'pydantic'} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
