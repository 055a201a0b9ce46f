"""The exact chances of one roll. `weights` restates `keep` and `judge` for speed, so a house rule's own is asked."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import product

from affray.dice.faces import Faces
from affray.dice.weights import Distribution
from affray.games.dawn import weights
from affray.games.dawn.rules.contest import Contest, Side, Verdict
from affray.games.dawn.rules.reading import BY_THE_BOOK, Result, result_of
from affray.games.dawn.rulings import Rulings
from affray.kit.readings import Reading, Unordered


def _read(faces: Faces, dice: tuple[int, ...], effect_steps: int, rulings: Rulings) -> Result:
    return result_of(dice, faces, rulings.keep(dice, faces), effect_steps)


def reading(side: Side, rulings: Rulings) -> Reading[Result]:
    return Unordered(side.dice, _read, side.dice, side.effect_steps, rulings)


def follows_counting(rulings: Rulings) -> bool:
    """Whether `counting` says all about a throw. If not, `keep` must be asked about each one."""
    return type(rulings).keep is Rulings.keep


def _kept_by_the_book(rulings: Rulings) -> bool:
    return type(rulings) is Rulings or (follows_counting(rulings) and rulings.counting == BY_THE_BOOK)


def _by_the_book(rulings: Rulings) -> bool:
    return type(rulings) is Rulings or (type(rulings).judge is Rulings.judge and _kept_by_the_book(rulings))


def joint(side: Side, rulings: Rulings) -> Distribution[tuple[int, int, int]]:
    """(total, effect, hitches)."""
    if follows_counting(rulings):
        return weights.joint(side.dice, side.effect_steps, rulings.counting)
    return reading(side, rulings).odds().map(lambda result: (result.total, result.effect, result.hitches))


def totals(side: Side, rulings: Rulings) -> Distribution[int]:
    if _kept_by_the_book(rulings):
        return weights.totals(side.dice)
    return joint(side, rulings).map(lambda result: result[0])


def hitches(side: Side, rulings: Rulings) -> Distribution[int]:
    if _kept_by_the_book(rulings):
        return weights.hitches(side.dice)
    return joint(side, rulings).map(lambda result: result[2])


def outcomes(attack: Side, defence: Side, contest: Contest, rulings: Rulings) -> Distribution[str]:
    if _by_the_book(rulings):
        return weights.outcomes(attack, defence, rulings.effect_breaks_ties(contest))
    return _verdicts(attack, defence, contest, rulings).map(lambda verdict: verdict.outcome, ("win", "lose"))


def heroic(attack: Side, defence: Side, contest: Contest, rulings: Rulings) -> Fraction:
    if _by_the_book(rulings):
        return weights.heroic(attack.dice, defence.dice)
    return _verdicts(attack, defence, contest, rulings).chance(lambda verdict: verdict.heroic)


def _verdicts(attack: Side, defence: Side, contest: Contest, rulings: Rulings) -> Distribution[Verdict]:
    ways = Counter[Verdict]()
    for (ours, our_ways), (theirs, their_ways) in product(
        _results(attack, rulings), _results(defence, rulings)
    ):
        ways[rulings.judge(ours, theirs, contest)] += our_ways * their_ways
    return Distribution(ways)


def _results(side: Side, rulings: Rulings) -> Sequence[tuple[Result, int]]:
    return list(joint(side, rulings).map(lambda result: Result(*result[:2])).weights.items())
