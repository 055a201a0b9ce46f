"""What `affray balance` may change in a scenario. Each knob runs from easy to hard, but for the beats."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from math import exp, log

from affray import limits
from affray.dice.pools import SIZES, show_pool
from affray.games.dawn.moves.timed_tests import read_stage
from affray.games.dawn.pool import usual_traits
from affray.games.dawn.rules.difficulty import DIFFICULTIES, difficulty_dice
from affray.games.dawn.rules.ladder import LARGEST, SMALLEST
from affray.games.dawn.rules.mobs import MOB_SIZES
from affray.games.dawn.rulings import MOST_BEATS
from affray.games.dawn.scenario import DawnFile, FoeFile
from affray.games.dawn.sheet import trait_dice
from affray.games.dawn.weights import Dice, mean_total
from affray.kit.rulings import Rules
from affray.kit.solving import Knob

_FOES, _MOST_MINIONS, _MOST_COUNTS = 2, 4, 12
_POINTS = 2
"""So many more points of mean total make a success about e times as dear."""
_GAP = 0.2
"""In `_strength`. A pool fills a gap if no other is as near as this."""


def knobs(scenario: DawnFile) -> Sequence[Knob]:
    return _timed_knobs(scenario) if scenario.conflict == "timed" else _fight_knobs(scenario)


def _timed_knobs(scenario: DawnFile) -> list[Knob]:
    beats = range(max(scenario.beats - 6, 1), min(scenario.beats + 6, MOST_BEATS) + 1)
    last = scenario.tests[-1]
    more = read_stage(last.difficulty).dice
    key = f"tests.{len(scenario.tests) - 1}{'.difficulty' if last.deed else ''}"
    # A smaller third die is about half a step of difficulty.
    tests = [
        (name, (*half, *more))
        for name, die in DIFFICULTIES.items()
        for half in ((), (max(die - 4, SMALLEST),))
    ]
    tests += [("very hard", (LARGEST,) * count + more) for count in (1, 2)]
    tests.sort(key=lambda test: mean_total((*difficulty_dice(test[0]), *test[1])))
    difficulties = tuple(f"{name} {show_pool(dice)}".strip() for name, dice in tests)
    return [Knob("beats", "Beats", tuple(beats)), Knob(key, "The last test", difficulties)]


def _fight_knobs(scenario: DawnFile) -> list[Knob]:
    """The first opponents' dice, and how many there are of the last mob or the last sidekick."""
    foes = [(place, foe) for place, foe in enumerate(scenario.foes) if foe.fights]
    minions = [
        (at, foe) for at, foe in foes if foe.kind == "mob" or (foe.kind != "boss" and at != foes[0][0])
    ]
    counts = tuple(range(len(foes) == 1, _MOST_MINIONS + 1))
    return [
        *(_dice_knob(place, foe) for place, foe in foes[:_FOES]),
        *(Knob(f"foes.{place}", f"How many of {foe.name}", counts) for place, foe in minions[-1:]),
    ]


def _dice_knob(place: int, foe: FoeFile) -> Knob:
    """A mob's or a boss's dice, or a character's plain dice. Traits stay, as SFX may need them."""
    sheet = foe.sheet(Rules())
    traits = tuple(
        trait_dice(sheet)[name] for name in (usual_traits(sheet) if sheet.loses_dice else sheet.pool)
    )
    if not sheet.loses_dice:
        counts, own = range(4) if traits else range(2, 6), sheet.pool_dice
        pools = _ladder(
            own, _alike(counts), range(counts.start, 7), lambda dice: _strength([(*dice, *traits)])
        )
        values = ("; ".join(filter(None, (*sheet.pool, show_pool(dice)))) for dice in pools if dice or traits)
        return Knob(f"foes.{place}.pool", f"Pool of {foe.name}", tuple(values))
    own, kept = sheet.group_dice, (*traits, *sheet.pool_dice)
    if foe.kind == "mob":
        counts = range(min(MOB_SIZES.values()), max(MOB_SIZES.values()) + 1)
        usual = _alike(counts)
    else:
        counts = range(1, min(len(own) + 4, limits.POOL_DICE - len(kept)) + 1)
        near = range(max(min(len(own), 3), len(own) - 2), len(own) + 3)
        usual = _alike(near, [size for size in SIZES if abs(size - own[0]) <= 2])
    pools = _ladder(
        own, usual, counts, lambda dice: _strength((*dice[lost:], *kept) for lost in range(len(dice)))
    )
    return Knob(f"foes.{place}.dice", f"Dice of {foe.name}", tuple(map(show_pool, pools)))


def _alike(counts: Iterable[int], sizes: Sequence[int] = SIZES) -> list[Dice]:
    return [(size,) * count for count in counts for size in sizes]


def _strength(pools: Iterable[Dice]) -> float:
    """Roughly, the log of what it costs to win once against each of these."""
    return log(sum(exp(mean_total(pool) / _POINTS) for pool in pools))


def _mixed(count: int, sizes: Sequence[int] = SIZES) -> list[Dice]:
    """The pools between those that are alike. A large one steps up several dice at a time."""
    larger = range(1, count, max(count // 5, 1))
    return [(large,) * n + (small,) * (count - n) for small, large in pairwise(sizes) for n in larger]


def _ladder(own: Dice, usual: list[Dice], counts: range, strength: Callable[[Dice], float]) -> list[Dice]:
    """From weak to strong: the `usual` pools, mixed ones of about as many dice as `own`, and some to fill gaps."""
    own = tuple(sorted(own, reverse=True))
    near = (*_mixed(len(own), SIZES[1:]), *_mixed(len(own) - 1, SIZES[2:]) * (len(own) - 1 in counts))
    kept = {dice: strength(dice) for dice in (own, *usual, *near)}
    for count in sorted(counts, key=lambda count: abs(count - len(own)))[:_MOST_COUNTS]:
        for dice in (*_alike([count]), *_mixed(count)):
            its = strength(dice)
            if all(abs(its - other) > _GAP for other in kept.values()):
                kept[dice] = its
    return sorted(kept, key=kept.__getitem__)
