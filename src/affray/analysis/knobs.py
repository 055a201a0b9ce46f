"""What can be turned in an encounter, and where each knob stands now."""

import copy

from affray import words
from affray.analysis.grid import Axis, Grid, Varied, knobs_of
from affray.analysis.subjects import require_conflict
from affray.errors import AffrayError, Missing, Unknown
from affray.kit.rulings import Value
from affray.scenarios.scenario import Scenario
from affray.scenarios.varying import slots


def knob_grid(scenario: Scenario, vary: Varied | None = None) -> Grid:
    """The game's own knobs for this scenario, unless `vary` names others."""
    require_conflict(scenario.position)
    if vary:
        return Grid.of(scenario, vary)
    knobs = knobs_of(scenario)
    if not knobs:
        raise Missing("This conflict has no opposition to tune. Say what may change with --vary KEY=VALUES.")
    return Grid.of(scenario, {_reaching(scenario, knob.key): knob.values for knob in knobs})


def _reaching(scenario: Scenario, key: str) -> str:
    """A knob may be an entry that the file leaves at its default, and then it has to be added."""
    try:
        slots(copy.deepcopy(dict(scenario.data)), key)
    except Unknown:
        return ".+".join(key.rsplit(".", 1))
    return key


def standing(grid: Grid) -> list[int | None]:
    """For each axis, the place of the value that the scenario has, if that is among them."""
    return [_place(grid.scenario, axis) for axis in grid.axes]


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
