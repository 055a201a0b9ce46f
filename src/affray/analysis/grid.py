"""A scenario with some keys varied. Each mix of their values is a cell, known by its number."""

import copy
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import prod
from pathlib import Path
from typing import Any, Literal

from affray import limits, words
from affray.analysis.assumed import idle_rulings, tactics_line
from affray.analysis.policies import BEST
from affray.analysis.solve import solve_position
from affray.analysis.subjects import under_way
from affray.analysis.threads import one_thread
from affray.analysis.values import read_values
from affray.engine.position import Position
from affray.errors import AffrayError, BadFile, Malformed, Missing, Unknown
from affray.kit.rulings import Setting, Value, shown_rulings
from affray.kit.solving import Knob, Method, Policies, Policy, Solution
from affray.scenarios.scenario import Scenario
from affray.scenarios.varying import ruling_of, slots

_CHECKED_WORDS = 50

Varied = Mapping[str, Iterable[Value] | str]
"""Keys of a scenario, each with its values, or with text as for --vary."""

Figures = dict[str, Any]
"""A solved cell's fields, but for its values, as JSON."""


@dataclass(frozen=True)
class Cell:
    """One variant of a scenario, with the figures that `solve` gives for it.

    A variant that the rules do not allow has no outcomes, and its `problem` says why.
    """

    values: Mapping[str, Value]
    outcomes: Mapping[str, float] = field(default_factory=dict)
    method: Method | Literal["impossible"] = "impossible"
    error: float | None = None
    policy: Policy | None = None
    length: float | None = None
    toll: Mapping[str, float] = field(default_factory=dict)
    problem: str = ""


@dataclass(frozen=True)
class Axis:
    """`values` are as people see them. `entered` go into the scenario: for a file's name, what it holds."""

    key: str
    label: str
    values: tuple[Value, ...]
    entered: tuple[Value, ...]


@dataclass(frozen=True)
class Grid:
    """Cells are numbered with the last axis running fastest. `turned` keys stand otherwise than in the scenario."""

    scenario: Scenario
    axes: tuple[Axis, ...]
    policies: Policies = BEST
    turned: Mapping[str, Value] = field(default_factory=dict)

    @classmethod
    def of(cls, scenario: Scenario, varied: Varied, policies: Policies = BEST) -> "Grid":
        """Refuses a key that names nothing, and a misspelt word. Any other value that the rules refuse
        only makes its cells impossible.
        """
        if not varied:
            raise Missing("Nothing is varied. Name a key and its values, as in --vary party=1..4.")
        labels = {knob.key: knob.label for knob in knobs_of(scenario)}
        axes = tuple(
            _axis(scenario, key, labels.get(str(key).replace(".+", "."), key), varied[key]) for key in varied
        )
        _require_known_words(_largest(scenario, axes), axes)
        return cls(scenario, axes, policies)

    @property
    def size(self) -> int:
        return prod(len(axis.values) for axis in self.axes)

    def places(self, number: int) -> list[int]:
        places = []
        for axis in reversed(self.axes):
            number, place = divmod(number, len(axis.values))
            places.append(place)
        return places[::-1]

    def number(self, places: Sequence[int]) -> int:
        number = 0
        for axis, place in zip(self.axes, places, strict=True):
            number = number * len(axis.values) + place
        return number

    def variant(self, number: int) -> Scenario:
        chosen = zip(self.axes, self.places(number), strict=True)
        return self.scenario.vary(
            {**self.turned, **{axis.key: axis.entered[place] for axis, place in chosen}}
        )

    def solve(self, number: int) -> Figures:
        return self.figures(number, lambda position: figures_of(solve_position(position, self.policies)))

    @one_thread()
    def figures(self, number: int, solve: Callable[[Position[Any]], Figures]) -> Figures:
        """What `solve` makes of a cell, or else why the cell is impossible."""
        try:
            return solve(self.variant(number).position)
        except BadFile as error:
            told = (problem.removeprefix(self.scenario.source).lstrip(",: ") for problem in error.problems)
            return {"problem": " ".join(told)}
        except AffrayError as error:
            return {"problem": str(error)}

    def values(self, number: int) -> dict[str, Value]:
        return {
            axis.key: axis.values[place] for axis, place in zip(self.axes, self.places(number), strict=True)
        }

    def tactics_line(self) -> str:
        """What every cell takes the table to do, unless that is varied too."""
        position = self.scenario.position
        return "" if self._varies_tactics else tactics_line(position.game, position.state.tactics)

    def cautions(self) -> tuple[str, ...]:
        """Of the rulings that are varied, those that cannot matter."""
        position = self.scenario.position
        keys = () if self._varies_tactics else self._varied_rulings
        return idle_rulings(position.game, position.state.tactics, keys)

    @property
    def _varies_tactics(self) -> bool:
        return any(words.fold(axis.key) == "tactics" for axis in self.axes)

    @property
    def _varied_rulings(self) -> list[str]:
        return [found.key for axis in self.axes if (found := ruling_of(self.scenario.game, axis.key))]

    def fixed_rulings(self) -> dict[str, str]:
        """The rulings that every cell shares."""
        varied = self._varied_rulings
        shown = shown_rulings(self.scenario.position.state.rulings)
        return {key: value for key, value in shown.items() if key not in varied}


def figures_of(solution: Solution) -> Figures:
    return {
        "outcomes": {outcome: float(chance) for outcome, chance in solution.outcomes.items()},
        "method": solution.method,
        "error": float(solution.error),
        "policy": solution.policy,
        "length": None if solution.length is None else float(solution.length),
        "toll": {name: float(amount) for name, amount in solution.toll.items()},
    }


def knobs_of(scenario: Scenario) -> Sequence[Knob]:
    position = scenario.position
    # At a campaign's table, more rulings are in force than the file names.
    file = scenario.file.model_copy(update={"rulings": vars(position.state.rulings)})
    return position.game.knobs(file) if under_way(position) else ()


def shown(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else words.plain(str(value))


def _axis(scenario: Scenario, key: str, label: str, given: object) -> Axis:
    values, setting = read_values(key, given), ruling_of(scenario.game, key)
    if setting and setting.kind != "number":
        read = {setting.read(value, Path()): value for value in values or _every_value(setting)}
        values = tuple(read.values() if setting.kind == "document" else read)
        entered = tuple(read)
    else:
        entered = values
    if not values:
        slots(copy.deepcopy(dict(scenario.data)), key)  # a misspelt ruling is the likelier mistake
        raise Missing(f"{words.quoted(key)} has no values. Write them as KEY=0..6, d4..d12 or easy,hard.")
    return Axis(key, label, values, entered)


def _every_value(setting: Setting) -> Iterable[Value]:
    return (False, True) if setting.kind == "flag" else setting.ruling.choices or ()


def _largest(scenario: Scenario, axes: Sequence[Axis]) -> Scenario:
    """The scenario with the most sheets in the grid, unchecked. Each key must name a different thing in it."""
    data, paths = copy.deepcopy(dict(scenario.data)), {}
    for axis in sorted(axes, key=lambda axis: axis.key.count(".")):
        found = slots(data, axis.key)
        paths[axis.key] = {slot.path for slot in found}
        sizes = [size for size in axis.values if isinstance(size, int) and 0 < size <= limits.CHARACTERS]
        for slot in found:
            if slot.counts_sheets and sizes:
                slot.put(max(sizes))
    for first, second in combinations(paths, 2):
        if paths[first] & paths[second]:
            raise Malformed(
                f"{words.quoted(first)} and {words.quoted(second)} vary the same thing. Keep one."
            )
    return Scenario(scenario.game, data, scenario.source)


def _require_known_words(scenario: Scenario, axes: Sequence[Axis]) -> None:
    """A word that the reader would correct is a typo, and not a case worth reporting in every row."""
    for axis in axes:
        typed = [value for value in axis.entered if isinstance(value, str) and not re.search(r"d\d", value)]
        for word in typed[:_CHECKED_WORDS]:
            try:
                scenario.vary({axis.key: word})
            except BadFile as error:
                if f"{words.quoted(word)}. Did you mean" in str(error):
                    raise Unknown(str(error)) from None
            except AffrayError:
                continue
