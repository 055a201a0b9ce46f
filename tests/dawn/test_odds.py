from collections import Counter
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import prod

import icepool
import pytest
from scipy.stats import chisquare

from affray import dawn
from affray.errors import Malformed, TooLarge, Unknown
from affray.games.dawn import weights
from affray.games.dawn.rules.contest import Side, judge
from affray.games.dawn.rules.reading import Counting, Result, keep, result_of
from affray.games.dawn.rulings import Rulings
from affray.games.dawn.single_roll import sheet
from tests.dawn import oracle
from tests.support import said

SIZES = (4, 6, 8, 10, 12)


def pools(*lengths):
    return [pool for length in lengths for pool in combinations_with_replacement(SIZES, length)]


def test_the_total_is_the_two_highest_faces_and_the_effect_the_largest_die_left():
    rolled = dawn.roll("d12 d10 d8 d6", faces="3 2 8 6")
    assert (rolled.total, rolled.effect) == (14, 12)
    assert [die.note for die in rolled.events[0].dice] == ["effect", "", "total", "total"]


@pytest.mark.parametrize(
    ("faces", "reading"), [("5 3 1", (8, 4, 1)), ("7 1 1", (7, 4, 2)), ("1 1 1", (0, 4, 3))]
)
def test_a_one_counts_for_neither_the_total_nor_the_effect(faces, reading):
    rolled = dawn.roll("d8 d8 d12", faces=faces)
    assert (rolled.total, rolled.effect, rolled.hitches) == reading


def test_of_equal_faces_the_smaller_die_goes_into_the_total():
    assert dawn.roll("d12 d6 d4", faces="4 4 4").effect == 12


def test_fewer_than_three_dice_is_legal_and_hinted_at():
    assert "fewer than three dice" in said(dawn.roll("2d8", faces="5 4").events)
    assert "fewer than three dice" not in said(dawn.roll("3d8", faces="5 4 2").events)


def test_the_authors_14_against_6_is_two_steps():
    rolled = dawn.roll("2d8 d6", faces="8 6 3", vs="2d6", vs_faces="4 2")
    assert (rolled.outcome, rolled.steps, rolled.vs.total) == ("win", 2, 6)


@pytest.mark.parametrize(("ours", "outcome"), [("3d8", "win"), ("3d6", "lose"), ("2d6 d4", "lose")])
def test_equal_totals_go_to_the_larger_effect_die_and_then_to_the_defender(ours, outcome):
    assert dawn.roll(ours, faces="5 4 2", vs="3d6", vs_faces="6 3 2").outcome == outcome


@pytest.mark.parametrize(("ruling", "outcome"), [("effect", "win"), ("fail", "lose")])
def test_the_ruling_test_tie_decides_a_tied_test_and_no_opposed_roll(ruling, outcome):
    tied = {"faces": "5 4 2", "vs_faces": "6 3", "rulings": {"test_tie": ruling}}
    rolled = dawn.roll("3d8", vs="challenging", **tied)
    assert rolled.outcome == outcome
    assert [each for event in rolled.events for each in event.rulings] == [f"test_tie={ruling}"]
    assert dawn.roll("3d8", vs="2d8", **tied).outcome == "win"


@pytest.mark.parametrize(
    ("typed", "dice"),
    [
        ("very easy", [4, 4]),
        ("Easy", [6, 6]),
        ("challenging", [8, 8]),
        ("hard d6 darkness", [10, 10, 6]),
        ("d6, VERY-HARD", [12, 12, 6]),
        ("Guard d8 Shard d6", [8, 6]),
        ("d8 hard hitter", [8]),
        ([8, 6], [8, 6]),
    ],
)
def test_a_difficulty_is_two_dice_and_may_have_more(typed, dice):
    assert dawn.odds("3d6", vs=typed).to_json()["vs"] == dice


@pytest.mark.parametrize("typed", ["hrad", "hrad d6", "challanging d6"])
def test_a_misspelt_difficulty_is_refused_and_never_read_as_a_label(typed):
    with pytest.raises(Unknown, match="Did you mean"):
        dawn.odds("3d6", vs=typed)


def test_what_needs_an_opposition_says_so():
    with pytest.raises(Malformed, match="vs"):
        _ = dawn.odds("3d6").outcomes
    with pytest.raises(Malformed, match="vs"):
        dawn.roll("3d6", vs_faces="3 3")


def test_the_weights_equal_the_plain_rule_for_every_pool_of_up_to_four_dice():
    for pool in [*pools(0, 1, 2, 3, 4), (4, 4, 6, 6, 8), (4, 4, 4, 4, 4, 12)]:
        ways = Counter(
            result_of(pool, faces, keep(pool, faces))
            for faces in product(*(range(1, die + 1) for die in pool))
        )
        joint = weights.joint(pool)
        assert (joint.weights, joint.total) == (ways, prod(pool)), pool
        assert weights.totals(pool) == joint.map(lambda reading: reading[0])
        assert weights.hitches(pool) == joint.map(lambda reading: reading[2])


def test_the_plain_rule_equals_the_oracles():
    assert all(weights.joint(pool).weights == oracle.readings(pool) for pool in pools(3))


@pytest.mark.parametrize(
    ("ours", "theirs", "by_effect"), [(0, 0, True), (1, 0, True), (0, 2, True), (0, 0, False)]
)
def test_the_chance_to_win_equals_the_plain_rule_with_stepped_up_effects(ours, theirs, by_effect):
    for attack, defence in product(pools(1, 3)[::5], pools(2, 3)[::7]):
        verdicts = Counter()
        for (a, a_ways), (d, d_ways) in product(
            weights.joint(attack, ours).map(lambda each: each[:2]).weights.items(),
            weights.joint(defence, theirs).map(lambda each: each[:2]).weights.items(),
        ):
            verdicts[judge(Result(*a), Result(*d), by_effect)] += a_ways * d_ways
        sides = (
            Side(label="", dice=attack, effect_steps=ours),
            Side(label="", dice=defence, effect_steps=theirs),
        )
        won = sum(ways for verdict, ways in verdicts.items() if verdict.won)
        heroic = sum(ways for verdict, ways in verdicts.items() if verdict.heroic)
        assert weights.outcomes(*sides, by_effect)["win"] == Fraction(won, verdicts.total())
        assert weights.heroic(attack, defence) == Fraction(heroic, verdicts.total())


@pytest.mark.parametrize("tie", ["effect", "fail"])
def test_the_odds_sheet_follows_the_ruling(tie):
    table = sheet(Rulings(test_tie=tie))
    cell = table.chances[table.rows.index("3d8")][table.columns.index("hard")]
    assert cell == dawn.odds("3d8", vs="hard", rulings={"test_tie": tie}).outcomes["win"]


def test_icepool_confirms_a_roll():
    def reading(*rolls):
        live = sorted((-face, size) for face, size in rolls if face > 1)
        return (
            -sum(face for face, _ in live[:2]),
            max((size for _, size in live[2:]), default=4),
            5 - len(live),
        )

    pool = (4, 6, 6, 8, 10)
    theirs = icepool.map(
        reading, *(icepool.Die([(face, size) for face in range(1, size + 1)]) for size in pool), star=False
    )
    assert dawn.odds(pool).joint == {tuple(key): theirs.probability(key) for key in theirs}


def test_icepool_confirms_the_total_of_a_large_pool():
    dice = [icepool.d(size).map({1: 0}) for size in SIZES * 3]
    theirs = icepool.Pool(dice).highest(2).sum()
    assert dawn.odds(SIZES * 3).total == {total: theirs.probability(total) for total in theirs}


def test_sixty_dice_are_weighed_exactly_and_one_more_is_refused():
    odds = dawn.odds(SIZES * 12)
    assert sum(odds.joint.values()) == 1
    assert odds.joint[0, 4, 60] == Fraction(1, prod(SIZES) ** 12)
    assert odds.joint.map(lambda reading: reading[2]) == odds.hitches
    with pytest.raises(TooLarge, match="60"):
        dawn.odds("61d6")


def test_rolled_outcomes_fit_the_odds():
    rolls = [dawn.roll("d10 2d8", vs="hard", seed=seed) for seed in range(2000)]
    odds = dawn.odds("d10 2d8", vs="hard")
    for part, chances in (("outcome", odds.outcomes), ("effect", odds.effect)):
        seen = Counter(getattr(rolled, part) for rolled in rolls)
        expected = [float(chance) * len(rolls) for chance in chances.values()]
        assert chisquare([seen[value] for value in chances], expected).pvalue > 0.001


@pytest.mark.parametrize(
    ("hitches", "in_total"), [({1, 2}, 2), ({1}, 3), ({1, 2}, 4), (set(), 1), ({4, 7}, 2), ({1, 2, 3, 4}, 3)]
)
def test_the_weights_under_any_counting_are_those_of_every_throw(hitches, in_total):
    counting = Counting(frozenset(hitches), in_total)
    for dice in [*pools(0, 1, 2, 3), (4, 4, 6, 8), (4, 6, 6, 12), (4, 4, 4, 6, 6), (10, 4, 8, 4, 6)]:
        throws = product(*(range(1, size + 1) for size in dice))
        counted = Counter(result_of(dice, faces, keep(dice, faces, counting)) for faces in throws)
        assert weights.joint(dice, 0, counting).weights == counted


def test_a_house_rule_on_hitches_and_the_total_reaches_one_roll_and_the_odds_of_a_large_pool():
    class House(Rulings):
        def is_hitch(self, face):
            return face <= 2

        def dice_in_total(self):
            return 3

    rolled = dawn.roll("d12 4d6", faces="2 6 5 4 3", rulings=House())
    assert (rolled.total, rolled.effect, rolled.hitches) == (15, 6, 1)
    assert dawn.odds("40d12", rulings=House()).total[0] == Fraction(1, 6) ** 40
