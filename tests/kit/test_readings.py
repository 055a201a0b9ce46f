"""A roll's odds are exact only when they are, and are otherwise bounded or sampled, and say so."""

from fractions import Fraction
from typing import NamedTuple

import icepool
import pytest
from icepool import d6

from affray.dice.sources import Dice
from affray.errors import AffrayError
from affray.kit import Formula, Group, Reading
from affray.kit.roll_words import bars_of, label


def theirs(die):
    return {outcome: Fraction(ways, die.denominator()) for outcome, ways in die.items()}


def assert_within(weighed, die):
    truth = theirs(die)
    apart = max(abs(weighed.chances.get(each, 0) - truth.get(each, 0)) for each in {*truth, *weighed.chances})
    # A sample's interval is for each chance by itself, and some of these have hundreds.
    assert apart <= weighed.error * (1.5 if weighed.drawn else 1)


def beats(totals):
    return totals[0] > totals[1]


def first_beat_the_rest(faces, mine):
    return sum(faces[:mine]) > sum(faces[mine:])


def first_five_are_ones(faces):
    return faces[:5] == (1,) * 5


def all_but_lowest(scores):
    return sum(scores[1:])


def fives(faces):
    return sum(face >= 5 for face in faces)


@pytest.mark.parametrize(("mine", "others"), [(2, 6), (4, 4), (12, 12)])
def test_opposed_groups_are_exact(mine, others):
    weighed = Reading([Group("mine", [6] * mine), Group("theirs", f"{others}d6")], beats).weighed()
    assert (weighed.method, dict(weighed.chances)) == ("exact", theirs(mine @ d6 > others @ d6))


@pytest.mark.parametrize(
    ("group", "die"),
    [
        (Group("stat", "4d6", keep=all_but_lowest), d6.highest(4, 3)),
        (Group("mixed", "d8 2d6-1", keep=max), icepool.highest(icepool.d8, d6, d6) - 1),
        (Group("worst", "2d20", keep=min), icepool.d20.lowest(2)),
        (Group("heavy", "2d6+3", reroll=[1, 2]), 2 @ d6.reroll([1, 2], depth=1) + 3),
        (Group("hits", [10] * 30, score=lambda face: face >= 8), 30 @ icepool.d10.map(lambda f: int(f >= 8))),
        (Group("none", []), icepool.Die([0])),
    ],
    ids=lambda each: getattr(each, "name", ""),
)
def test_a_group_weighs_what_icepool_says(group, die):
    weighed = Reading([group], sum).weighed()
    assert (weighed.method, dict(weighed.chances)) == ("exact", theirs(die))


@pytest.mark.parametrize(
    ("group", "die"),
    [
        (Group("sum", "2d4+1", explode=True), 2 @ icepool.d4.explode(depth=40) + 1),
        (
            Group("best", "3d6", explode=[5, 6], keep=all_but_lowest),
            d6.explode([5, 6], depth=30).highest(3, 2),
        ),
        (
            Group("again", [10] * 4, explode=True, score=lambda face: face >= 8),
            4 @ icepool.d10.explode(depth=20).map(lambda total: total // 10 + (total % 10 >= 8)),
        ),
    ],
    ids=lambda each: getattr(each, "name", ""),
)
def test_exploding_dice_are_within_their_bound(group, die):
    weighed = Reading([group], sum).weighed()
    assert weighed.method == "bounded" and weighed.error < 1e-8
    assert_within(weighed, die)


def test_thrown_dice_fall_as_the_odds_say():
    reading, dice = Reading([Group("both", "2d4", explode=True, reroll=[1])], sum), Dice(1)
    # A d4 that rerolls a 1 shows 4 with chance 5/16, and each explosion adds 10/3 on average.
    mean = 2 * (Fraction(1 + 5 * (2 + 3 + 4), 16) + Fraction(5, 16) * Fraction(10, 3))
    assert sum(total * chance for total, chance in reading.weighed().chances.items()) == pytest.approx(mean)
    assert sum(reading.throw(dice) for _ in range(5000)) / 5000 == pytest.approx(mean, abs=0.2)


@pytest.mark.parametrize(
    ("reading", "die"),
    [
        (Reading([6] * 8, first_beat_the_rest, 2), 2 @ d6 > 6 @ d6),
        (Reading([6] * 8, first_beat_the_rest, 4), 4 @ d6 > 4 @ d6),
        (Reading([6] * 8, first_five_are_ones), 5 @ d6 == 5),
        (Reading([Group("many", "12d20", keep=all_but_lowest)], sum), icepool.d20.highest(12, 11)),
    ],
)
def test_what_cannot_be_weighed_is_sampled(reading, die):
    weighed = reading.weighed()
    assert (weighed.method, weighed.drawn) == ("sampled", True)
    assert_within(weighed, die)


def test_an_order_that_matters_in_one_throw_of_a_million_is_caught():
    assert Reading([6] * 8, lambda faces: faces == (6, 5, 4, 3, 2, 1, 1, 1)).weighed().drawn


def test_a_large_flat_pool_keeps_its_fractions_and_says_what_they_rest_on():
    weighed = Reading([6] * 10, fives).weighed()
    assert dict(weighed.chances) == theirs(10 @ d6.map(lambda face: int(face >= 5)))
    assert weighed.method == "sampled" and "rest on a trial" in weighed.note


def test_a_flat_roll_is_exact_where_every_order_is_tried_or_it_is_only_added_up():
    assert Reading([6] * 7, first_five_are_ones).weighed()[:2] == (
        {False: Fraction(7775, 7776), True: Fraction(1, 7776)},
        "exact",
    )
    assert Reading([20] * 9, sum).weighed()[:2] == (theirs(9 @ icepool.d20), "exact")


def test_a_roll_with_countless_readings_names_the_likeliest():
    bars = bars_of(Reading([20] * 7, tuple), "Initiative")
    assert (bars.method, len(bars.bars), sum(bar.chance for bar in bars.bars)) == ("sampled", 12, 1)


def test_a_reading_is_told_in_words():
    class Read(NamedTuple):
        successes: int
        base_banes: int
        total: int
        critical: bool

    assert label(Read(1, 2, 1, False)) == "1 success, 2 base banes, total 1, no critical"


@pytest.mark.parametrize(
    ("typed", "kept"), [("2D6 + 3", "2d6+3"), ("1d8-1+d4", "d8 d4-1"), (5, "5"), ("d100", "d100")]
)
def test_a_formula_is_kept_in_one_form_that_reads_back(typed, kept):
    assert Formula("Damage").read(typed) == kept == Formula("Damage").read(kept)


@pytest.mark.parametrize(
    ("make", "told"),
    [
        *(
            (lambda typed=typed: Formula("Damage").read(typed), "as '2d6")
            for typed in ("2 d6", "d6 3", "d6-d4", "d")
        ),
        (lambda: Formula("Damage").read("999999d6"), "at most 300"),
        (lambda: Group("none", "d0"), "No die has 0 sides"),
        (lambda: Group([6, 6], "d6"), "a name and then its dice"),
        (lambda: Group("ever", "d6", explode=range(1, 7)), "might never stop"),
        (lambda: Group("words", "d6", score=str), "cannot score '1'"),
        (lambda: Reading([[6], [6]], sum), "all Groups"),
    ],
)
def test_dice_that_make_no_sense_are_refused_with_the_fix(make, told):
    with pytest.raises(AffrayError, match=told):
        make()
