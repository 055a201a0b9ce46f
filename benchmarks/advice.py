"""Advice on every example under full tactics, beside the plain solve of the largest Showdown."""

import time
from collections.abc import Callable, Iterator

from benchmarks.measure import Ratio, cold, duration
from benchmarks.medievalien import solved, written

LATER_TURNS = 8


def _table(example: str):
    import affray
    from affray.analysis.subjects import position_of

    position = position_of(example, "full")
    position.game.analyst()  # imports the solver, and solves nothing
    return affray.Advisor(), position


def first(example: str) -> Callable[[], bool]:
    """The first answer that people are shown, and whether a better one follows."""
    from affray.analysis.subjects import Supposed

    advisor, position = _table(example)
    return lambda: advisor.advise(Supposed(position), quick=True).provisional


def later(example: str) -> Callable[[], float]:
    """Play by the advice for some turns, and give the slowest answer after the first."""
    from affray.analysis.subjects import Supposed, under_way
    from affray.dice.sources import Dice
    from affray.kit.prompts import Answer, Roll

    def slowest() -> float:
        (advisor, position), dice, seconds = _table(example), Dice(1), []
        while under_way(position) and len(seconds) <= LATER_TURNS:
            began = time.perf_counter()
            move = advisor.advise(Supposed(position)).ranked[0].move
            seconds.append(time.perf_counter() - began)
            position, _ = position.begin(position.check(move), 1)
            while position.open:
                asked = position.ask(1)
                rolled = isinstance(asked, Roll)
                faces = tuple(dice.roll(hand.dice) for hand in asked.hands) if rolled else ()
                position, _ = position.answer(1, Answer(faces, () if rolled else asked.default))
        return max(seconds[1:])

    return slowest


def rows() -> Iterator[Ratio]:
    from affray.scenarios.reading import examples

    unit, beside = cold(solved, written()).seconds, "the plain Showdown of five"
    for example in examples():
        quick, rest = cold(first, example, repeats=3), cold(later, example, repeats=1)
        refined = ", refined later" if quick.answer else ""
        spent = f"{duration(quick.seconds)}{refined}"
        yield Ratio(
            f"First advice, `{example}`",
            beside,
            spent,
            duration(unit),
            quick.seconds / unit,
            15,
            at_most=True,
        )
        spent = f"{duration(rest.answer)}, {rest.megabytes:.0f} MB"
        yield Ratio(
            f"Later advice, `{example}`", beside, spent, duration(unit), rest.answer / unit, 3, at_most=True
        )
