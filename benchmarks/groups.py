"""A plug-in's dice in groups, beside icepool. Each side goes from the pool's sizes to every outcome's weight."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

from benchmarks.measure import Ratio, cold, faster

SALVAGE = Path(__file__).parents[1] / "examples" / "games" / "salvage.py"


def year_zero() -> Callable[[], Any]:
    import affray

    affray.add_plugin(SALVAGE)
    affray.odds("salvage", 1, skill=0, gear=0)  # loading the plug-in is its import
    return lambda: affray.odds("salvage", 6, skill=5, gear=3).outcomes


def year_zero_by_icepool() -> Callable[[], Any]:
    from icepool import Vector, d6

    def pool(base: int, skill: int, gear: int) -> Any:
        return (
            base @ d6.map(lambda face: Vector((int(face == 6), int(face == 1), 0)))
            + skill @ d6.map(lambda face: Vector((int(face == 6), 0, 0)))
            + gear @ d6.map(lambda face: Vector((int(face == 6), 0, int(face == 1))))
        )

    pool(1, 0, 0)
    return lambda: pool(6, 5, 3)


def _beats(totals: tuple[int, int]) -> bool:
    return totals[0] > totals[1]


def opposed() -> Callable[[], Any]:
    import affray
    from affray import kit

    def contest(dice: Annotated[int, kit.Number("Dice", 1, 20)] = 2) -> kit.Reading[bool]:
        return kit.Reading([kit.Group("mine", [6] * dice), kit.Group("theirs", [6] * dice)], _beats)

    class Contest(kit.SimpleGame[Any]):
        name = "contest"
        state = kit.Conflict
        single_roll = kit.single_roll(contest)

    affray.add_plugin(Contest)
    affray.odds("contest", 1)
    return lambda: affray.odds("contest", 12).outcomes


def opposed_by_icepool() -> Callable[[], Any]:
    from icepool import d6

    _ = 1 @ d6 > 1 @ d6
    return lambda: 12 @ d6 > 12 @ d6


def _ours(outcomes: Any) -> dict[Any, Fraction]:
    return {tuple(each) if isinstance(each, tuple) else each: chance for each, chance in outcomes.items()}


def _theirs(die: Any) -> dict[Any, Fraction]:
    return {
        each if isinstance(each, bool) else tuple(each): Fraction(n, die.denominator())
        for each, n in die.items()
    }


def rows() -> Iterator[Ratio]:
    for work, ours, theirs in (
        ("A plug-in's pool of 6, 5 and 3 dice, with banes", year_zero, year_zero_by_icepool),
        ("A plug-in's 12d6 against 12d6", opposed, opposed_by_icepool),
    ):
        mine, peer = cold(ours, read=_ours), cold(theirs, read=_theirs)
        if mine.answer != peer.answer:
            raise AssertionError(f"{work}: the answers differ.")
        yield faster(work, "icepool, in its own idiom", mine, peer, 1, 2)
