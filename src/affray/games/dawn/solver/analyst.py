"""Solving, advice, simulation and balancing for Dawn, as the analysis asks for them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from affray.dice.pools import SIZES, show_pool
from affray.games.dawn.moves.timed_tests import read_stage
from affray.games.dawn.rules import sfx
from affray.games.dawn.rules.complications import steps_to
from affray.games.dawn.rules.difficulty import DIFFICULTIES
from affray.games.dawn.rules.mobs import read_group_dice
from affray.games.dawn.rulings import MOST_BEATS
from affray.games.dawn.scenario import DawnFile, FoeFile
from affray.games.dawn.solver.assumptions import assumptions, ignored
from affray.games.dawn.solver.batches import Runs
from affray.games.dawn.solver.exact import Solved
from affray.games.dawn.solver.model import (
    STEPS,
    Clock,
    Model,
    complication_of,
    fighters_of,
    goes_out,
    model_of,
)
from affray.games.dawn.state import Table
from affray.games.dawn.tactics import roll_move
from affray.kit.moves import Exchange
from affray.kit.rulings import Rules
from affray.kit.solving import Advice, Analyst, Batch, Knob, OutOfReach, Plan, Policy, Ranked, Solution

_KNOBS = 2


class DawnPlan(Plan[Table]):
    def __init__(self, table: Table) -> None:
        self.solved = Solved(model_of(table))

    def covers(self, state: Table) -> bool:
        try:
            model = model_of(state)
        except OutOfReach:
            return False
        return all(map(self.solved.covers, (model, *_with_more(model).values())))

    def solution(self, state: Table) -> Solution:
        model = model_of(state)
        forecast, best = self.solved.forecast(model), self._ranked(state, model)[0]
        fighter = model.terms.fighters[model.turn]
        bought = getattr(best.move, "sfx", ())
        return Solution(
            forecast.outcomes,
            "exact",
            assumptions=assumptions(state, "best"),
            best={"who": fighter.name, "action": "next" if state.timed else "attack", "sfx": list(bought)},
            best_text=f"{fighter.name}: {best.label}",
            length=forecast.length,
            toll=forecast.toll,
        )

    def advice(self, state: Table, exchange: Exchange[Table] | None) -> Advice | None:
        if exchange:
            return None
        model = model_of(state)
        ranked = self._ranked(state, model)
        worth = {more: self.solved.win(richer) for more, richer in _with_more(model).items()}
        return Advice(
            model.terms.fighters[model.turn].name, ranked[0].win, ranked, "exact", worth, ignored(state)
        )

    def _ranked(self, table: Table, model: Model) -> tuple[Ranked, ...]:
        fighter, best = model.terms.fighters[model.turn], self.solved.best(model)
        sheet = table.characters[fighter.name]
        verb, target = ("Take the test", "") if table.timed else ("Attack", table.standing(party=False)[0])
        ranked = [
            (
                place != best,
                Ranked(
                    f"{verb} with {each.sfx} ({each.cost} CP)" if each.sfx else f"{verb} with no SFX",
                    win,
                    roll_move(table, fighter.name, target, each.sfx),
                ),
            )
            for place, (each, win) in enumerate(zip(fighter.purchases, self.solved.wins(model), strict=True))
            if not each.sfx or (each.sfx in sfx.usable(sheet) and not sheet.readied)
        ]
        return tuple(each for _, each in sorted(ranked, key=lambda item: (item[0], -item[1].win)))


def _with_more(model: Model) -> dict[str, Model]:
    cp = tuple(points + (place == model.turn) for place, points in enumerate(model.cp))
    richer = {"One more CP": replace(model, cp=cp)}
    if isinstance(clock := model.obstacles[0], Clock):
        richer["One more beat"] = replace(model, obstacles=(replace(clock, beats=clock.beats + 1),))
    return richer


class DawnAnalyst(Analyst[Table]):
    def plan(self, state: Table) -> DawnPlan:
        return DawnPlan(state)

    def batch(self, state: Table, policy: Policy, plan: Plan[Table] | None) -> Batch | None:
        try:
            model = model_of(state)
        except OutOfReach:
            return None
        return Runs(model, policy, plan.solved if isinstance(plan, DawnPlan) else None)

    def assumptions(self, state: Table, policy: Policy) -> tuple[str, ...]:
        return assumptions(state, policy)

    def toll(self, start: Table, end: Table) -> Mapping[str, float]:
        toll = {STEPS: 0}
        for name in fighters_of(start):
            before, after = start.characters[name], end.characters[name]
            toll[STEPS] += steps_to(complication_of(after)) - steps_to(complication_of(before))
            toll[goes_out(name)] = int(after.out and not before.out)
        return toll

    def knobs(self, scenario: DawnFile) -> Sequence[Knob]:
        if scenario.conflict != "timed":
            foes = [(place, foe) for place, foe in enumerate(scenario.foes) if foe.fights]
            return [_foe_knob(place, foe) for place, foe in foes[:_KNOBS]]
        beats = range(max(scenario.beats - 6, 1), min(scenario.beats + 6, MOST_BEATS) + 1)
        last = scenario.tests[-1]
        more = show_pool(read_stage(last.difficulty).dice)
        key = f"tests.{len(scenario.tests) - 1}" + ".difficulty" * bool(last.deed)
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
