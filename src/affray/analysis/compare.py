"""Two conflicts, or the odds of two rolls, side by side."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import hypot
from typing import Any, Protocol, runtime_checkable

from affray.analysis.assumed import differing, idle_rulings, tactics_line
from affray.analysis.policies import BEST, read_policies
from affray.analysis.solve import solve_position
from affray.analysis.subjects import Named, Subject, Tactics, position_of
from affray.analysis.threads import one_thread
from affray.engine.position import Position
from affray.errors import Malformed
from affray.kit.display import Bars
from affray.kit.notebook import Section, Shown
from affray.kit.solving import Policies, Policy, Solution
from affray.scenarios.reading import load


@runtime_checkable
class _Charted(Protocol):
    """What a game's `odds` returns."""

    def charts(self) -> tuple[Bars, ...]: ...


Side = Subject | Named | Solution | _Charted
Figure = float | Fraction


@dataclass(frozen=True)
class Pair:
    """One figure on each side. An amount that only one side has is None on the other."""

    a: Figure | None
    b: Figure | None

    @property
    def difference(self) -> Figure | None:
        """B less A."""
        return None if self.a is None or self.b is None else self.b - self.a


@dataclass(frozen=True)
class Comparison(Shown):
    """`outcomes` and `details` hold chances, and `averages` amounts. The other tuples are for A and B.

    `error` is how far a difference in `outcomes` may be out: the bounds' widths, or for samples a 95% interval.
    """

    names: tuple[str, str]
    methods: tuple[str, str]
    error: float
    outcomes: Mapping[str, Pair]
    averages: Mapping[str, Pair]
    details: Mapping[str, Mapping[str, Pair]]
    notes: tuple[tuple[str, ...], tuple[str, ...]]
    tactics: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    cautions: tuple[str, ...] = ()
    """Rulings that differ between the sides, and cannot matter under these tactics."""

    def _sections(self) -> Sequence[Section]:
        titled = {"Chances": self.outcomes, "On average": self.averages, **self.details}
        return [
            Section(
                title,
                {label: (pair.a, pair.b) for label, pair in pairs.items()},
                "AB",
                pairs is not self.averages,
            )
            for title, pairs in titled.items()
        ]

    def _notes(self) -> Sequence[str]:
        sides = zip("AB", self.names, self.methods, self.notes, strict=True)
        return [
            *self.cautions,
            *(f"{side}: {name} ({how}). {' '.join(notes)}" for side, name, how, notes in sides),
        ]

    def to_json(self) -> dict[str, Any]:
        def plain(pairs: Mapping[str, Pair]) -> dict[str, Any]:
            return {
                label: {key: _number(getattr(pair, key)) for key in ("a", "b", "difference")}
                for label, pair in pairs.items()
            }

        details = {title: plain(pairs) for title, pairs in self.details.items()}
        return vars(self) | {
            "outcomes": plain(self.outcomes),
            "averages": plain(self.averages),
            "details": details,
        }


@dataclass(frozen=True)
class _Figures:
    name: str
    method: str
    error: float
    sampled: bool
    outcomes: Mapping[str, Figure]
    averages: Mapping[str, Figure]
    details: Mapping[str, Mapping[str, Figure]]
    notes: tuple[str, ...]
    tactics: tuple[str, ...] = ()
    position: Position[Any] | None = None


def compare(
    a: Side, b: Side, *, tactics: Tactics = None, policy: Policy = "best", foe_policy: Policy | None = None
) -> Comparison:
    """Two scenarios, campaigns or solutions, or else two results of a game's `odds`."""
    if isinstance(a, _Charted) != isinstance(b, _Charted):
        raise Malformed("One roll cannot be compared with a whole conflict. Give two of a kind.")
    policies = read_policies(policy, foe_policy)
    if (tactics is not None or policies != BEST) and any(
        isinstance(side, (_Charted, Solution)) for side in (a, b)
    ):
        raise Malformed(
            "Tactics and policies apply to conflicts that are still to be solved. Leave them out."
        )
    if isinstance(a, _Charted) and isinstance(b, _Charted):
        first, second = map(_of_a_roll, _titled_alike(a.charts(), b.charts()))
    else:
        first, second = _of_a_conflict(a, "A", tactics, policies), _of_a_conflict(b, "B", tactics, policies)
    titles = [title for title in first.details if title in second.details]
    return Comparison(
        (first.name, second.name),
        (first.method, second.method),
        hypot(first.error, second.error) if first.sampled and second.sampled else first.error + second.error,
        _paired(first.outcomes, second.outcomes, 0),
        _paired(first.averages, second.averages, None),
        {title: _paired(first.details[title], second.details[title], 0) for title in titles},
        (first.notes, second.notes),
        (first.tactics, second.tactics),
        _cautions(first.position, second.position),
    )


def _cautions(a: Position[Any] | None, b: Position[Any] | None) -> tuple[str, ...]:
    if a is None or b is None:
        return ()
    return idle_rulings(
        a.game, (*a.state.tactics, *b.state.tactics), differing(a.state.rulings, b.state.rulings)
    )


@one_thread()
def _of_a_conflict(side: Any, letter: str, tactics: Tactics, policies: Policies) -> _Figures:
    side = load(side) if isinstance(side, (str, os.PathLike)) else side
    position = None if isinstance(side, Solution) else position_of(side, tactics)
    solved = solve_position(position, policies) if position else side
    assumed = tactics_line(position.game, solved.tactics) if position else ""
    name, sampled = getattr(side, "title", letter), solved.method == "sampled"
    return _Figures(
        name,
        solved.method_text,
        solved.error,
        sampled,
        solved.outcomes,
        solved.averages,
        solved.details,
        (assumed, *solved.assumptions) if assumed else solved.assumptions,
        solved.tactics,
        position,
    )


def _titled_alike(a: Sequence[Bars], b: Sequence[Bars]) -> tuple[list[Bars], list[Bars]]:
    """Titles that name their own pool, as "Total of 4d6" and "Total of 3d8" do, are cut to what they share."""
    first, second = list(a), list(b)
    for place in range(1, min(len(a), len(b))):
        subject = a[place].title.partition(" of ")[0]
        if a[place].title != b[place].title and b[place].title.partition(" of ")[0] == subject:
            first[place], second[place] = replace(a[place], title=subject), replace(b[place], title=subject)
    return first, second


def _of_a_roll(charts: Sequence[Bars]) -> _Figures:
    chances = {bars.title: {bar.label: bar.chance for bar in bars.bars} for bars in charts}
    averages = {
        title if place else "Result": sum(
            (int(label) * chance for label, chance in spread.items()), Fraction()
        )
        for place, (title, spread) in enumerate(chances.items())
        if _numbers(spread)
    }
    name, notes = charts[0].title, tuple(bars.note for bars in charts if bars.note)
    method, error = charts[0].method, charts[0].error
    return _Figures(name, method, error, method == "sampled", chances.pop(name), averages, chances, notes)


def _paired(a: Mapping[str, Figure], b: Mapping[str, Figure], missing: Figure | None) -> dict[str, Pair]:
    """Each side's order is kept: what only B has goes after the label that it follows there."""
    labels, after = list(a), 0
    for label in b:
        if label not in a:
            labels.insert(after, label)
        after = labels.index(label) + 1
    if _numbers({**a, **b}):
        labels.sort(key=int)
    return {label: Pair(a.get(label, missing), b.get(label, missing)) for label in labels}


def _numbers(spread: Mapping[str, Figure]) -> bool:
    return all(label.removeprefix("-").isdecimal() for label in spread)


def _number(figure: Figure | None) -> float | None:
    return None if figure is None else float(figure)
