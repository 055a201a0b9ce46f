"""Several encounters in a row for one party, played by the real rules. Each lands on what the last one left."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from affray import limits, words
from affray.analysis.briefing import rounded
from affray.analysis.default_analyst.playout import Playout
from affray.analysis.planner import Planner
from affray.analysis.policies import has_choices, read_policies
from affray.analysis.simulate import read_runs, round_down
from affray.analysis.simulation import player_of
from affray.analysis.subjects import Named, Subject, Supposed, Tactics, position_of, scenario_of, under_way
from affray.analysis.threads import one_thread
from affray.analysis.workers import hire
from affray.dice.weights import half_width
from affray.engine.position import Position
from affray.engine.saving import save
from affray.errors import AffrayError, Illegal, Malformed, TooLarge
from affray.kit.notebook import Section, Shown
from affray.kit.solving import Policies, Policy
from affray.kit.state import OUTCOMES
from affray.scenarios.encounters import opposition_of, party_keys
from affray.scenarios.keys import Keys, value_of, without
from affray.scenarios.landing import explained, land
from affray.scenarios.scenario import Scenario, Snapshot, check

_CHUNK = 10
# The usual sample is counted in exchanges and not timed, so that a seed gives one answer on every machine.
_FEWEST, _MOST, _EXCHANGES = 20, 2_000, 25_000
_A_LANDING, _A_PLAN = 5, 500
"""What those cost, in exchanges."""


@dataclass(frozen=True)
class Stage:
    """One encounter, among the `runs` that reached it. `stops` is the share of all the evenings that end here unwon."""

    title: str
    runs: int
    outcomes: Mapping[str, float]
    error: float
    any_out: float
    length: float
    stops: float


@dataclass(frozen=True)
class Evening(Shown):
    """`outcomes` are those of the last encounter reached, so a win is a win of them all. Every figure is sampled."""

    outcomes: Mapping[str, float]
    error: float
    encounters: tuple[Stage, ...]
    any_out: float
    length: float
    runs: int
    seed: int
    policy: Policy
    foe_policy: Policy | None
    tactics: tuple[str, ...]
    assumptions: tuple[str, ...]
    cautions: tuple[str, ...] = ()
    """What one encounter sets that decides more than that encounter."""

    @property
    def verdict(self) -> str:
        """Where the party is likely to break."""
        place, worst = max(enumerate(self.encounters, 1), key=lambda each: each[1].stops)
        if not worst.stops:
            return "The party came through every time."
        where = f"{place}, {worst.title}"
        return f"The party is likeliest to break at {where}: {rounded(worst.stops)} of evenings end there."

    def _sections(self) -> Sequence[Section]:
        each = {f"{n}. {stage.title}": stage.outcomes["win"] for n, stage in enumerate(self.encounters, 1)}
        whole = f"The whole evening (sampled, {self.runs:,} runs)"
        return [Section.of(whole, self.outcomes), Section.of("Each win, once it is reached", each)]

    def _notes(self) -> Sequence[str]:
        return (self.verdict, *self.cautions, *self.assumptions)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"method": "sampled", "verdict": self.verdict}


Counts = Counter[tuple[int, str]]
"""By an encounter's place: each outcome, "out", "first out", "exchanges" and "work"."""


@dataclass(frozen=True)
class Programme:
    """A table and the encounters that it is to meet."""

    table: Snapshot
    encounters: tuple[Keys, ...]
    policies: Policies
    seed: int

    @classmethod
    def of(
        cls,
        table: Position[Any],
        scenarios: Sequence[Scenario],
        policies: Policies,
        seed: int,
        coming: Sequence[str] | str = (),
    ) -> "Programme":
        """Of a whole scenario it takes the opposition alone."""
        if len(scenarios) > limits.SHELF:
            raise TooLarge(f"An evening holds at most {limits.SHELF} encounters. Leave some out.")
        if idle := [each.source for each in scenarios if not value_of(each.data, "conflict")]:
            raise Illegal(f"{idle[0]} has no conflict. If it is the party, give it with --party.")
        present = {"coming": coming if isinstance(coming, str) else list(coming)} if coming else {}
        encounters = tuple(
            without(opposition_of(each, table, coming), "title", *present) | present | {"title": each.title}
            for each in scenarios
        )
        return cls(Snapshot(table.game.name, save(replace(table, open={}))), encounters, policies, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        return Programme, (self.table, self.encounters, self.policies, self.seed)

    @cached_property
    def _opening(self) -> Position[Any]:
        return self._landed(self.table.position, 0)

    @cached_property
    def _planners(self) -> list[Planner]:
        return [Planner(self.table.position.game) for _ in self.encounters]

    @cached_property
    def _plans(self) -> bool:
        return self.policies.planned and has_choices(self._opening)

    def _landed(self, table: Position[Any], place: int) -> Position[Any]:
        with explained(self.encounters[place]["title"]):
            landed = land(table, self.encounters[place]).position
        if not (under_way(landed) or landed.outcome):
            raise Illegal("Nobody can act in it.")
        return landed

    @one_thread()
    def play(self, chunk: int, runs: int) -> Counts:
        counts: Counts = Counter()
        for run in range(chunk * _CHUNK, min(runs, (chunk + 1) * _CHUNK)):
            seeds = np.random.SeedSequence(self.seed, spawn_key=(run,)).generate_state(len(self.encounters))
            counts.update(dict(self._one(seeds.tolist())))
        return counts

    def _one(self, seeds: Sequence[int]) -> Iterator[tuple[tuple[int, str], int]]:
        table, game, fallen = self._opening, self._opening.game, False
        for place, (seed, planner) in enumerate(zip(seeds, self._planners, strict=True)):
            try:
                table = self._landed(table, place) if place else table
            except AffrayError as error:
                title = self.encounters[place]["title"]
                raise Illegal(
                    f"{title} cannot follow {self.encounters[place - 1]['title']}. {error}"
                ) from None
            playout = Playout(player_of(self.policies, planner, seed), seed)
            played = playout.conflict((table.state, None, None))
            outcome, work = game.outcome(played.end) or "draw", _A_LANDING + _A_PLAN * self._plans
            found = {outcome: 1, "out": played.any_out, "first out": played.any_out and not fallen}
            found |= {"exchanges": played.rolled, "work": played.length + work}
            yield from (((place, name), int(amount)) for name, amount in found.items())
            if outcome != "win":
                return
            table, fallen = Position(game, playout.rested(played.end)), fallen or played.any_out

    def usual_runs(self) -> int:
        work = sum(amount for (_, name), amount in self.play(0, 2).items() if name == "work") / 2
        return round_down(max(_FEWEST, min(_MOST, int(_EXCHANGES / work))))

    def steps(self, runs: int, workers: int | None = 1, scheduler: str | None = None) -> Iterator[Evening]:
        """The figures so far, after each few runs."""
        chunks, counts = range(-(-runs // _CHUNK)), Counts()
        with hire(partial(self.play, runs=runs), len(chunks), workers, scheduler) as hired:
            for _, more in hired.results(chunks):
                counts.update(more)
                yield self._evening(counts)

    def _evening(self, counts: Counts) -> Evening:
        places, (party, foes) = range(len(self.encounters)), self.policies
        reached = [sum(counts[place, outcome] for outcome in OUTCOMES) for place in places]
        runs = reached[0]

        def stage(place: int) -> Stage:
            among = max(1, reached[place])
            outcomes: dict[str, float] = {outcome: counts[place, outcome] / among for outcome in OUTCOMES}
            error = max(half_width(counts[place, outcome], among) for outcome in OUTCOMES)
            out, length = (counts[place, name] / among for name in ("out", "exchanges"))
            stops = (reached[place] - counts[place, "win"]) / runs
            return Stage(self.encounters[place]["title"], reached[place], outcomes, error, out, length, stops)

        def in_all(name: str) -> int:
            return sum(counts[place, name] for place in places)

        ends = {"win": counts[places[-1], "win"], "lose": in_all("lose"), "draw": in_all("draw")}
        return Evening(
            {outcome: count / runs for outcome, count in ends.items()},
            max(half_width(count, runs) for count in ends.values()),
            tuple(map(stage, places)),
            in_all("first out") / runs,
            in_all("exchanges") / runs,
            runs,
            self.seed,
            party,
            None if foes == party else foes,
            self._opening.state.tactics,
            tuple(self._assumptions()),
            tuple(self._cautions()),
        )

    def _assumptions(self) -> Iterator[str]:
        yield (
            "Each encounter lands on the party as the last one left it, with only what the game gives for nothing "
            "between scenes. The evening ends at the first that is not won."
        )
        yield "Each is played as if it were the last, so nothing is saved for later."
        if self._plans:
            yield "Best play is what advice ranks first. Where the best is out of reach, that is good or ordinary play."

    def _cautions(self) -> Iterator[str]:
        before = vars(self.table.position.state.rulings)
        lasting: dict[str, tuple[object, str]] = {}
        for keys, following in pairwise(self.encounters):
            lasting |= {key: (value, keys["title"]) for key, value in keys.get("rulings", {}).items()}
            for key, (value, title) in list(lasting.items()):
                if value != before[key] and key not in following.get("rulings", {}):
                    del lasting[key]
                    yield f"{title} sets the ruling {key}, which still holds for {following['title']}, as at the table."
        for keys in self.encounters[1:]:
            if given := [
                key for key in self._opening.game.scenario.progress if value_of(keys, key) is not None
            ]:
                yield f"{keys['title']} sets {words.series(given)} itself, in place of what the party brings."


def evening(
    encounters: Sequence[Scenario | Named],
    party: Subject | Named | None = None,
    *,
    coming: Sequence[str] | str = (),
    runs: int | None = None,
    seed: int | None = None,
    policy: Policy = "best",
    foe_policy: Policy | None = None,
    tactics: Tactics = None,
    workers: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Evening:
    """Play the encounters in order for a campaign, a scenario's party, or else the first one's own party.

    Without `runs` it plays as many as take some seconds. `progress` hears the runs done.
    """
    asked, drawn = read_runs(runs, seed)
    programme = programme_of(encounters, party, coming, tactics, read_policies(policy, foe_policy), drawn)
    for so_far in programme.steps(asked or programme.usual_runs(), workers):
        if progress:
            progress(so_far.runs)
    return so_far


def programme_of(
    encounters: Sequence[Scenario | Named],
    party: Subject | Named | None,
    coming: Sequence[str] | str,
    tactics: Tactics,
    policies: Policies,
    seed: int,
) -> Programme:
    if isinstance(encounters, str) or not isinstance(encounters, Sequence) or not encounters:
        raise Malformed("An evening needs a list of encounters.")
    scenarios = [scenario_of(each) for each in encounters]
    party = scenarios[0] if party is None else party
    table = position_of(party)
    if isinstance(party, (Scenario, str, os.PathLike)):
        table = check(party_keys(table), "the party").position
    if tactics is not None:
        scenarios = [replace(each, data=without(each.data, "tactics")) for each in scenarios]
    return Programme.of(position_of(Supposed(table), tactics), scenarios, policies, seed, coming)
