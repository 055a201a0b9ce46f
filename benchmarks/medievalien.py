"""MedievAlien: the largest Final Showdown beside plain recursion over the same states."""

from collections.abc import Callable, Iterator
from importlib import import_module
from math import isclose

import affray
from benchmarks.conflicts import arrays, loaded
from benchmarks.measure import Growth, Ratio, cold, faster


def written(ratings: tuple[int, int, int] = (3, 2, 2)) -> str:
    """Five knights and twelve Hits."""
    text = (
        'game = "medievalien"\nconflict = "showdown"\nclues = 5\nfoes = [{ name = "Xeno", lethality = 7 }]\n'
    )
    for place in range(5):
        fervor, vigor, wits = (ratings[(part - place) % 3] for part in range(3))
        text += f'[[party]]\nname = "Knight {place + 1}"\n'
        text += f"attributes = {{ Fervor = {fervor}, Vigor = {vigor}, Wits = {wits} }}\n"
    return text


def showdown(ratings: tuple[int, int, int] = (3, 2, 2)) -> "affray.Scenario":
    return loaded(written(ratings))


def solved(ratings: tuple[int, int, int] = (3, 2, 2)) -> Callable[[], float]:
    """All of `affray.solve`: the chance to win, and also the length and the toll, which the oracle leaves out."""
    scenario, solve = showdown(ratings), affray.solve
    return lambda: solve(scenario).outcomes["win"]


def planned() -> Callable[[], float]:
    """The oracle's own job: the chance to win, and on the way that of every other state."""
    from affray.games.medievalien.solver.fight_plan import plan_fight

    table = showdown().position.state

    def call() -> float:
        plan = plan_fight(table)
        return plan.win(plan.terms)

    return call


def recursed() -> Callable[[], float]:
    table, oracle = showdown().position.state, import_module("tests.medievalien.oracle")
    return lambda: oracle.solve_showdown(table)


def rows() -> Iterator[Ratio | Growth]:
    whole, theirs = cold(solved), cold(recursed, repeats=1)
    for work, ours in (("the chance to win", cold(planned)), ("with its length and toll", whole)):
        if not isclose(ours.answer, theirs.answer, abs_tol=1e-12):
            raise AssertionError(f"The solver gives {ours.answer} and the oracle {theirs.answer}.")
        if ours.megabytes >= 1000:
            raise AssertionError(f"The solver took {ours.megabytes:.0f} MB.")
        yield faster(
            f"Showdown of five knights and twelve Hits: {work}", "plain recursion", ours, theirs, 50, 200
        )
    yield Growth(
        "Solve that Showdown, and one of 25 times the states", whole, cold(solved, (4, 3, 2), repeats=1)
    )
    usual, tenfold = (cold(arrays, written(), runs, repeats=1) for runs in (100_000, 1_000_000))
    yield Growth("Simulate 100,000 such Showdowns", usual, tenfold)
