"""What can be turned in an encounter, and where each knob stands now."""

import copy
import re
from collections.abc import Sequence
from statistics import fmean

from affray import words
from affray.analysis.grid import Axis, Grid, Varied, knobs_of
from affray.analysis.policies import BEST
from affray.analysis.subjects import require_conflict
from affray.errors import AffrayError, Missing, Unknown
from affray.kit.rulings import Value
from affray.kit.solving import Knob, Policies
from affray.scenarios.scenario import Scenario
from affray.scenarios.varying import ruling_of, slots

_DICE = re.compile(r"\b(\d{0,2})d(\d{1,2})\b", re.IGNORECASE)


def knob_grid(scenario: Scenario, vary: Varied | None = None, policies: Policies = BEST) -> Grid:
    """The game's own knobs for this scenario, unless `vary` names others."""
    require_conflict(scenario.position)
    if vary:
        return Grid.of(scenario, vary, policies)
    knobs = opposition_knobs(scenario)
    if not knobs:
        raise Missing("This conflict has no opposition to tune. Say what may change with --vary KEY=VALUES.")
    return Grid.of(scenario, {_reaching(scenario, knob.key): knob.values for knob in knobs}, policies)


def opposition_knobs(scenario: Scenario) -> list[Knob]:
    """What the party has earned at a table, and that table's rulings, are not the GM's to tune."""
    if scenario.table is None:
        return list(knobs_of(scenario))
    theirs = ("party", *scenario.file.progress)
    return [
        knob
        for knob in knobs_of(scenario)
        if knob.key.partition(".")[0] not in theirs and not ruling_of(scenario.game, knob.key)
    ]


def _reaching(scenario: Scenario, key: str) -> str:
    """A knob may be an entry that the file leaves at its default, and then it has to be added."""
    try:
        slots(copy.deepcopy(dict(scenario.data)), key)
    except Unknown:
        return ".+".join(key.rsplit(".", 1))
    return key


def standing(grid: Grid) -> list[int | None]:
    """For each axis, the place of the value that the scenario has, if that is among them."""
    return [
        axis.entered.index(grid.turned[axis.key]) if axis.key in grid.turned else _place(grid.scenario, axis)
        for axis in grid.axes
    ]


def _place(scenario: Scenario, axis: Axis) -> int | None:
    try:
        slot = slots(copy.deepcopy(dict(scenario.data)), axis.key)[0]
    except AffrayError:  # it is on a sheet that only a larger party has
        return None
    now = words.fold(
        str(len(slot.value) if slot.counts_sheets and isinstance(slot.value, list) else slot.value)
    )
    places = range(len(axis.entered))
    spelt = next((place for place in places if words.fold(str(axis.entered[place])) == now), None)
    if spelt is not None:
        return spelt
    return next(
        (place for place in places if _changes_nothing(scenario, axis.key, axis.entered[place])), None
    )


def _changes_nothing(scenario: Scenario, key: str, value: Value) -> bool:
    """The file may write the same thing another way, as "d6 d6" for "2d6"."""
    try:
        return bool(scenario.vary({key: value}).position.state == scenario.position.state)
    except AffrayError:
        return False


def steps_away(grid: Grid, now: Sequence[int | None]) -> list[list[float]]:
    """For each axis, how many steps each value is from the scenario's own or, without that, from the middle."""
    away = []
    for axis, at in zip(grid.axes, now, strict=True):
        start = len(axis.values) // 2 if at is None else at
        own = str(axis.values[start])
        away.append(
            [_dice_steps(own, str(value)) or abs(place - start) for place, value in enumerate(axis.values)]
        )
    return away


def _dice_steps(one: str, other: str) -> float:
    """A die more or fewer is a step, and so is a size up or down. Nothing, unless only the dice differ."""
    if _DICE.sub("", one).strip(" ;,") != _DICE.sub("", other).strip(" ;,"):
        return 0
    ours, theirs = (
        [int(size) for count, size in _DICE.findall(text) for _ in range(int(count or 1))]
        for text in (one, other)
    )
    sizes = [fmean(dice) for dice in (ours, theirs) if dice] or [0]
    return abs(len(ours) - len(theirs)) + abs(sizes[0] - sizes[-1]) / 2
