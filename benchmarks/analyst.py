"""The default analyst on the skirmish example, beside a solver written by hand for that game."""

from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measure import Ratio, cold, duration
from benchmarks.skirmish_by_hand import Fighter, chance_to_win

PLUGIN = Path(__file__).parents[1] / "examples" / "games" / "skirmish.py"


def _skirmish():
    import affray
    from affray.games.plugins import add_plugin

    add_plugin(PLUGIN)
    return affray.load("skirmish")


def ours() -> Callable[[], float]:
    from affray import solve

    scenario = _skirmish()
    return lambda: solve(scenario).outcomes["win"]


def by_hand() -> Callable[[], float]:
    sheets = _skirmish().position.state.characters.values()
    fighters = [Fighter(each.party, each.hp, each.armour, each.bonus, each.damage) for each in sheets]
    return lambda: chance_to_win(fighters)


def rows() -> Iterator[Ratio]:
    mine, plain = cold(ours), cold(by_hand)
    if abs(mine.answer - plain.answer) > 1e-10:
        raise AssertionError(
            f"The default analyst gives {mine.answer}, and the hand-written one {plain.answer}."
        )
    spent = f"{duration(mine.seconds)}, {mine.megabytes:.0f} MB"
    work, beside = "The default analyst on `skirmish`", "a solver written by hand"
    yield Ratio(work, beside, spent, duration(plain.seconds), mine.seconds / plain.seconds, 10, 3, True)
