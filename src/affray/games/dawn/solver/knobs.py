"""What `affray balance` may change in a scenario."""

from collections.abc import Sequence

from affray.dice.pools import SIZES, show_pool
from affray.games.dawn.moves.timed_tests import read_stage
from affray.games.dawn.notation import read_group_dice
from affray.games.dawn.rules.difficulty import DIFFICULTIES
from affray.games.dawn.rulings import MOST_BEATS
from affray.games.dawn.scenario import DawnFile, FoeFile
from affray.kit.rulings import Rules
from affray.kit.solving import Knob

_KNOBS = 2


def knobs(scenario: DawnFile) -> Sequence[Knob]:
    if scenario.conflict != "timed":
        foes = [(place, foe) for place, foe in enumerate(scenario.foes) if foe.fights]
        return [_foe_knob(place, foe) for place, foe in foes[:_KNOBS]]
    beats = range(max(scenario.beats - 6, 1), min(scenario.beats + 6, MOST_BEATS) + 1)
    last = scenario.tests[-1]
    more = show_pool(read_stage(last.difficulty).dice)
    key = f"tests.{len(scenario.tests) - 1}{'.difficulty' if last.deed else ''}"
    difficulties = tuple(f"{name} {more}".strip() for name in DIFFICULTIES)
    return [Knob("beats", "Beats", tuple(beats)), Knob(key, "The last test", difficulties)]


def _pools(counts: Sequence[int], sizes: Sequence[int] = SIZES) -> list[str]:
    """Roughly from weak to strong, so that a slider and a chart run one way. Every one is still solved."""
    pools = [(size,) * count for count in counts for size in sizes]
    return [show_pool(pool) for pool in sorted(pools, key=lambda pool: len(pool) * pool[0] ** 1.2)]


def _group_pools(foe: FoeFile) -> list[str]:
    """A mob runs from a handful to a small army. A boss stays near its own toughness and power."""
    if foe.kind == "mob":
        return _pools(range(3, 7))
    own = len(foe.dice)
    counts = range(max(min(own, 3), own - 2), own + 3)
    return _pools(counts, [size for size in SIZES if abs(size - max(foe.dice)) <= 2])


def _foe_knob(place: int, foe: FoeFile) -> Knob:
    """A mob's or a boss's dice, or a character's whole pool, in the shapes that the book gives them."""
    sheet = foe.sheet(Rules())
    key, own = ("dice", foe.dice) if sheet.loses_dice else ("pool", sheet.pool_dice)
    pools = _group_pools(foe) if sheet.loses_dice else _pools(range(2, 6))
    if not sheet.loses_dice and sheet.pool:
        # The traits stay, as its SFX may need them, and plain dice are added.
        fewer = ["", *_pools(range(1, 4))]
        pools = ["; ".join(filter(None, (*sheet.pool, dice))) for dice in fewer]
    elif own and show_pool(own) not in pools:
        pools.insert(sum(sum(read_group_dice(pool)) < sum(own) for pool in pools), show_pool(own))
    return Knob(f"foes.{place}.{key}", f"{key.capitalize()} of {foe.name}", tuple(pools))
