"""Dawn of the Merciless: odds beside icepool and dyce, and simulation beside the engine."""

import warnings
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement
from typing import Any

from benchmarks.conflicts import RUNS, arrays, beside_the_engine, engine, require_sample_of
from benchmarks.measure import Growth, Ratio, cold, faster

SIZES = (4, 6, 8, 10, 12)
DIFFICULTIES = ("very easy", "easy", "challenging", "hard", "very hard")
EVERY_POOL = [pool for count in range(3, 7) for pool in combinations_with_replacement(SIZES, count)]
WORKLOADS = {
    "Dawn: total, effect and hitches of 8 dice": ("joint", (12, 10, 10, 8, 8, 6, 6, 4)),
    "Dawn: total, effect and hitches of 20 dice": ("joint", SIZES * 4),
    "Dawn: 5 dice against 4": ("opposed", (12, 10, 8, 8, 6), (10, 8, 8, 6)),
    "Dawn: 441 pools at 5 difficulties": ("table", EVERY_POOL),
}
DUEL = """
game = "dawn"
conflict = "fight"
party = [{ name = "Challenger", pool = "d10 2d8", sfx = [{ name = "Feint", effect = "double" }] }]
foes = [{ name = "Champion", pool = "2d8 d6" }]
"""
ENGINE_RUNS = 500


def ours(question: str, *pools: Any) -> Callable[[], Any]:
    from affray import dawn

    if question == "table":
        # The peers compare totals alone, so ties fail here too.
        asked, ties_fail = [" ".join(f"d{size}" for size in pool) for pool in pools[0]], {"test_tie": "fail"}
        return lambda: [
            [dawn.odds(pool, vs=name, rulings=ties_fail).outcomes["win"] for name in DIFFICULTIES]
            for pool in asked
        ]
    typed = [" ".join(f"d{size}" for size in pool) for pool in pools]
    if question == "joint":
        return lambda: dawn.odds(typed[0]).joint
    return lambda: dawn.odds(typed[0], vs=typed[1]).outcomes


def peer(name: str, question: str, *pools: Any) -> Callable[[], Any]:
    warnings.simplefilter("ignore")
    from benchmarks import dawn_peers

    return partial(getattr(getattr(dawn_peers, name.capitalize()), question), *pools)


def chances(answer: Any) -> Any:
    """Anyone's answer as plain fractions."""
    if isinstance(answer, list):
        return answer
    total = sum(answer.values())
    named = {True: "win", False: "lose"}
    return {named.get(key, key): Fraction(ways) / total for key, ways in answer.items()}


def rows() -> Iterator[Ratio | Growth]:
    for work, asked in WORKLOADS.items():
        timed = cold(ours, *asked, repeats=7, read=chances)
        peers = {name: cold(peer, name, *asked, repeats=3, read=chances) for name in ("icepool", "dyce")}
        for name, theirs in peers.items():
            if theirs.answer != timed.answer:
                raise AssertionError(f"{work}: {name} has another answer.")
        fastest = min(peers, key=lambda name: peers[name].seconds)
        yield faster(work, fastest, timed, peers[fastest], 5, 20)

    sampled, played = cold(arrays, DUEL, RUNS, repeats=3), cold(engine, DUEL, ENGINE_RUNS, repeats=1)
    require_sample_of(sampled.answer, played, ENGINE_RUNS)
    yield beside_the_engine("Dawn", sampled, played, ENGINE_RUNS)

    usual, tenfold = (cold(ours, "joint", (*SIZES, 8) * times, read=len) for times in (1, 10))
    yield Growth("Dawn: total, effect and hitches of 6 and 60 dice", usual, tenfold)
    yield Growth("Dawn: simulate 1 and 10 million duels", sampled, cold(arrays, DUEL, 10 * RUNS, repeats=1))
