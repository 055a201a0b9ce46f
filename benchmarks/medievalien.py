"""MedievAlien: the largest Final Showdown beside plain recursion, and one with teamwork beside a model checker."""

import sys
from collections.abc import Callable, Iterator
from importlib import import_module
from importlib.util import find_spec
from math import isclose

import affray
from benchmarks import medievalien_storm as storm
from benchmarks.conflicts import arrays, loaded
from benchmarks.measure import Growth, Ratio, Timed, cold, faster

USUAL = (3, 2, 2)
TRIO = {"knights": 3, "lethality": 4, "clues": 2}
MOST_MEGABYTES = 700


def written(
    ratings: tuple[int, int, int] = USUAL, knights: int = 5, lethality: int = 7, clues: int = 5
) -> str:
    """By default, five knights and twelve Hits."""
    text = f'game = "medievalien"\nconflict = "showdown"\nclues = {clues}\n'
    text += f'foes = [{{ name = "Xeno", lethality = {lethality} }}]\n'
    for place in range(knights):
        fervor, vigor, wits = (ratings[(part - place) % 3] for part in range(3))
        text += f'[[party]]\nname = "Knight {place + 1}"\n'
        text += f"attributes = {{ Fervor = {fervor}, Vigor = {vigor}, Wits = {wits} }}\n"
    return text


def showdown(ratings: tuple[int, int, int] = USUAL, **terms: int) -> "affray.Scenario":
    return loaded(written(ratings, **terms))


def solved(text: str, tactics: str = "plain") -> Callable[[], float]:
    """All of `affray.solve`: the chance to win, and also the length and the toll, which the peers leave out."""
    scenario, solve = loaded(text), affray.solve
    return lambda: solve(scenario, tactics=tactics).outcomes["win"]


def planned(text: str, tactics: str = "plain") -> Callable[[], float]:
    """The peers' own job: the chance to win, and on the way that of every other state."""
    position = loaded(text).position.with_tactics(tactics)
    return lambda: position.game.analyst().plan(position.state).win(position.state)


def recursed() -> Callable[[], float]:
    table, oracle = showdown().position.state, import_module("tests.medievalien.oracle")
    return lambda: oracle.solve_showdown(table)


def _pair(
    work: str, beside: str, theirs: Timed, *ours: Timed, within: float, targets: tuple[int, int]
) -> Iterator[Ratio]:
    for part, mine in zip(("the chance to win", "with its length and toll"), ours, strict=True):
        if not isclose(mine.answer, theirs.answer, abs_tol=within):
            raise AssertionError(f"The solver gives {mine.answer}, and {beside} {theirs.answer}.")
        if mine.megabytes >= MOST_MEGABYTES:
            raise AssertionError(f"The solver took {mine.megabytes:.0f} MB.")
        yield faster(f"{work}: {part}", beside, mine, theirs, *targets)


def _beside_storm() -> Iterator[Ratio]:
    if not find_spec("stormpy"):
        print("Storm's rows are left out. Install it with: scripts/install dev,storm", file=sys.stderr)
        return
    for tactics in ("tend", "full"):
        win, seconds = storm.checks(storm.program(USUAL, **TRIO, full=tactics == "full"))
        ours = (cold(work, written(**TRIO), tactics) for work in (planned, solved))
        work = f"Showdown of three knights under `{tactics}`"
        yield from _pair(
            work, "Storm's check alone", Timed(seconds, 0, win), *ours, within=1e-5, targets=(2, 10)
        )


def rows() -> Iterator[Ratio | Growth]:
    largest, work = written(), "Showdown of five knights and twelve Hits"
    whole, theirs = cold(solved, largest), cold(recursed, repeats=1)
    yield from _pair(
        work, "plain recursion", theirs, cold(planned, largest), whole, within=1e-12, targets=(50, 200)
    )
    yield from _beside_storm()
    larger = written((4, 3, 2))
    yield Growth(
        "Solve that Showdown of five, and one of 25 times the states", whole, cold(solved, larger, repeats=1)
    )
    usual, tenfold = (cold(solved, text, "full", repeats=1) for text in (largest, larger))
    yield Growth("The same two under `full`", usual, tenfold)
    usual, tenfold = (cold(arrays, largest, runs, repeats=1) for runs in (100_000, 1_000_000))
    yield Growth("Simulate 100,000 such Showdowns", usual, tenfold)
