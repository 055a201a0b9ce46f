"""Gauss-Seidel value iteration, stage by stage from the end: the best chance to win from every state.

While nothing gets better, a fixed number of sweeps over each stage is exact. Healing lets play come round, so the
sweeps then go on until they change nothing, and CP and opportunities are counted only so far.

`values[front]` has the shape of the `Space`: [banked opportunities, first fighter, second fighter, ...].
"""

from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from math import inf
from typing import NamedTuple

import numpy as np

from affray.games.dawn.rules.complications import steps_to
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.solver.chances import Flags, Floats, Ints, Pool, dice_in
from affray.games.dawn.solver.fighters import NO
from affray.games.dawn.solver.model import LOST, WON, Front, Standing, Terms
from affray.games.dawn.solver.stages import Bout, Next, StageGraph
from affray.games.dawn.solver.transitions import Space, Track
from affray.kit.solving import OutOfReach

STATE_BUDGET = 25_000_000
"""Pairs of a state and a move. One counts for more when its matrix is wide, or when it takes more sweeps."""
QUICK_WORK = 12_000_000
"""What takes under a second."""
FRONT_BUDGET = 5_000
TRACK_BUDGET = 250
_LEAST_STATES = 400
"""A smaller array takes no less time."""
_MATRIX_BUDGET = 20_000_000
_DOWNHILL_SWEEPS = steps_to(LARGEST) + 1
_TIMED_SWEEPS, _USUAL_SWEEPS, _MOST_SWEEPS = 2, 15, 500
_SPARE = ((6, 8), (3, 5))
"""How many more CP, and how many more opportunities, to keep count of: the most that fit the budget."""
SETTLED = 1e-9
WORTH_DOING = 1e-12
DELAY = 1 - 1e-8
"""Each preparation counts as this likely to work, so that none that undo one another seem worth making."""


class Action(NamedTuple):
    """A prep or, if that is NO, a roll. With no `target` either, the turn is passed."""

    prep: int = NO
    target: int = NO
    purchase: int = 0
    lent: Pool = 0


class Roll(NamedTuple):
    """A bout as one fighter would roll it. Its `options` are each purchase with each loan."""

    fighter: int
    bout: Bout
    matrices: Floats
    options: list[int]


class Problem(NamedTuple):
    """A conflict that is within the budget, and has not been solved yet."""

    terms: Terms
    course: StageGraph
    space: Space
    work: float


def pose(terms: Terms, start: Standing) -> Problem:
    """It also holds the states with one more CP each and one more beat, to say what those are worth."""
    spare = (
        [start.front._replace(obstacles=(terms.with_a_beat(start.front.obstacles[0]),))]
        if terms.timed
        else []
    )
    starts = (start.front, *spare, *terms.before_paying(start.front))
    smallest = min(space.size for space in _spaces(terms, start, 0))
    most = FRONT_BUDGET * (1 if terms.timed else len(terms.round))
    course = StageGraph(terms, starts, min(most, int(STATE_BUDGET / _sweeps(terms)) // smallest))
    for space in _spaces(terms, start, _longest(course)):
        if (work := _work(terms, course, space)) <= STATE_BUDGET:
            return Problem(terms, course, space, work)
    raise OutOfReach(f"This conflict is past the solver's budget of {STATE_BUDGET:,} states and moves.")


def _spaces(terms: Terms, start: Standing, longest: int) -> Iterator[Space]:
    if terms.only_worsens:
        rolls = longest + _DOWNHILL_SWEEPS
        tracks = [
            Track.downhill(terms, *each, rolls) for each in zip(terms.fighters, start.party, strict=True)
        ]
        yield Space(tracks, (), 0, terms.bystanders)
        return
    for cp, bank in _SPARE:
        tracks = [
            Track.up_to(terms, place, min(own.cp, TRACK_BUDGET) + cp) for place, own in enumerate(start.party)
        ]
        yield Space(tracks, terms.preps, start.bank + bank if terms.banks else 0, terms.bystanders)


def _longest(course: StageGraph) -> int:
    """The most rolls that can change the opposition."""
    rolls: dict[Next, int] = {}
    for stage in course.stages:
        later = (each for front in stage for bout in course.bouts[front] for each in bout.following)
        rolls |= dict.fromkeys(stage, 1 + max(rolls.get(each, 0) for each in later))
    return max(rolls.values())


def _sweeps(terms: Terms) -> float:
    """How many a stage takes, beside a fight in which nothing heals."""
    sweeps = _TIMED_SWEEPS if terms.timed else _DOWNHILL_SWEEPS if terms.only_worsens else _USUAL_SWEEPS
    return sweeps / _DOWNHILL_SWEEPS


def _work(terms: Terms, course: StageGraph, space: Space) -> float:
    if space.size > STATE_BUDGET or max(track.width for track in space.tracks) > TRACK_BUDGET:
        return inf
    if len(course.bouts) * space.size > STATE_BUDGET:
        return inf
    work, cells = 0.0, {}
    for front, bouts in course.bouts.items():
        turn = terms.round[front.turn]
        for place in range(len(space.tracks)) if turn.kind == "defend" else [turn.place]:
            track, options = (
                space.tracks[place],
                len(space.tracks[place].fighter.purchases) * len(space.loans[place]),
            )
            for bout in bouts:
                ones = min(space.bank, len(dice_in(bout.against.pool)) + 1) + 1
                work += max(space.size, _LEAST_STATES) * options * max(track.width * ones, 32) / 32
                cells[place, bout.against] = 5 * options * ones * track.size * max(track.width, 32)
    return work * _sweeps(terms) if sum(cells.values()) <= _MATRIX_BUDGET else inf


class ValueIteration:
    """`choices` has best play's place in `actions`, by the front's place and the party's state."""

    def __init__(self, problem: Problem) -> None:
        terms, course, space, _ = problem
        self.terms, self.course, self.space = terms, course, space
        self.actions = {Action(): 0} | {Action(prep): prep + 1 for prep in range(len(space.preps))}
        self.places = {front: place for place, front in enumerate(course.bouts)}
        out = [space.complication(place) == LARGEST for place in range(len(space.tracks))]
        self.over: Flags = np.broadcast_to(
            out[-1] if terms.timed else reduce(np.logical_and, out), space.shape
        )
        # With everyone out, a fight is only drawn.
        won = np.where(self.over & (not terms.timed), 0.0, 1.0)
        self.values: dict[Next, Floats] = {WON: won, LOST: np.zeros(space.shape)}
        self.rolls = {front: list(self._rolls(front)) for front in course.bouts}
        self.choices: Ints = np.zeros(
            (len(self.places), space.size), dtype=np.min_scalar_type(len(self.actions))
        )
        self._downhill = terms.only_worsens
        for stage in course.stages:
            self._solve(stage)

    def _rolls(self, front: Front) -> Iterator[Roll]:
        space, turn = self.space, self.terms.round[front.turn]
        for place in range(len(space.tracks)) if turn.kind == "defend" else [turn.place]:
            for bout in self.course.bouts[front]:
                options = [
                    self.actions.setdefault(Action(NO, bout.target, purchase, lent), len(self.actions))
                    for purchase in range(len(space.tracks[place].fighter.purchases))
                    for lent in space.loans[place]
                ]
                yield Roll(place, bout, space.matrices(place, bout.against, bout.spread), options)

    @cached_property
    def _lendable(self) -> list[list[Flags | None]]:
        """For each fighter and loan, the states in which it is there to be had, if not all."""
        space = self.space
        return [
            [space.turned(place, space.can_lend(place, lent))[:1, :1, :1] if lent else None for lent in loans]
            for place, loans in enumerate(space.loans)
        ]

    def _expected(self, roll: Roll, among: Sequence[Next], within: bool) -> Floats | float:
        """What the fronts within a stage, or else those beyond it, add to the worth of each option."""
        parts = [
            self.space.expected(roll.fighter, matrix, self.values[each])
            for each, matrix in zip(roll.bout.following, roll.matrices, strict=True)
            if (each in among) == within
        ]
        return reduce(np.ndarray.__iadd__, parts) if parts else 0.0

    def _solve(self, stage: list[Front]) -> None:
        onward = {
            front: [self._expected(roll, stage, False) for roll in self.rolls[front]] for front in stage
        }
        self.values |= dict.fromkeys(stage, self.values[LOST])
        circles = any(
            each in stage for front in stage for bout in self.course.bouts[front] for each in bout.following
        )
        settled = self._downhill and not circles
        for sweep in range(1, _MOST_SWEEPS):
            change = 0.0
            for front in stage:
                values = self._best(front, stage, onward[front], choose=settled)
                if not self._downhill:
                    change = max(change, float((values - self.values[front]).max()))
                self.values[front] = values
            if settled:
                return
            settled = sweep == _DOWNHILL_SWEEPS - 1 if self._downhill else change < SETTLED
        raise OutOfReach("This conflict can go round for so long that the solver's figures do not settle.")

    def _best(
        self, front: Front, stage: list[Front], onward: list[Floats | float], *, choose: bool
    ) -> Floats:
        space, turn = self.space, self.terms.round[front.turn]
        passed = self.values[self.course.passed(front)]
        values = passed
        choices: Ints | None = np.zeros_like(self.choices, shape=space.shape) if choose else None
        for place in dict.fromkeys(roll.fighter for roll in self.rolls[front]):
            best, chosen = self._best_roll(front, place, stage, onward, choose)
            rolls: Flags = space.complication(place) < LARGEST
            if turn.kind == "defend":
                rolls = rolls & (space.worst_off == place)
            elif turn.kind == "buy":
                rolls = rolls & (best > passed + WORTH_DOING)
            values = np.where(rolls, best, values)
            if choices is not None:
                np.copyto(choices, chosen, where=rolls, casting="unsafe")
        flat = np.ascontiguousarray(values * ~self.over if turn.kind == "buy" else values).reshape(-1)
        if space.preps and turn.kind != "defend":
            flat = self._prepared(front, flat, None if choices is None else choices.reshape(-1))
        if choices is not None:
            self.choices[self.places[front]] = choices.ravel()
        return flat.reshape(space.shape)

    def _prepared(self, front: Front, rolled: Floats, choices: Ints | None) -> Floats:
        """With the preps that are worth making first, which are put in `choices`. A turn that is passed has none."""
        space = self.space
        takes_turn = np.broadcast_to(
            space.complication(self.terms.round[front.turn].place) < LARGEST, space.shape
        ).ravel()
        values = np.maximum(rolled, self.values[front].ravel())
        for after in space.prepared:
            np.maximum(values, DELAY * values[after], out=values, where=takes_turn)
        if choices is not None:
            for action, after in enumerate(space.prepared, 1):
                worth = DELAY * values[after] * (takes_turn & (after != np.arange(space.size)))
                choices[worth > rolled + SETTLED] = action
                rolled = np.maximum(rolled, worth)
        return values

    def _best_roll(
        self, front: Front, place: int, stage: list[Front], onward: list[Floats | float], choose: bool
    ) -> tuple[Floats, Ints]:
        space, lendable = self.space, self._lendable[place]
        best: Floats = np.zeros(0)
        chosen: Ints = self.choices[:0]
        for roll, known in zip(self.rolls[front], onward, strict=True):
            if roll.fighter != place:
                continue
            within = self._expected(roll, stage, True)
            worths = np.add(within, known, out=within if isinstance(within, np.ndarray) else None)
            for option, action in enumerate(roll.options):
                worth, able = worths[:, option], lendable[option % len(lendable)]
                if able is not None:
                    worth *= able
                if not best.size:
                    best = worth
                    if choose:
                        chosen = np.full(worth.shape, action, dtype=self.choices.dtype)
                    continue
                if choose:
                    np.copyto(chosen, action, where=worth > best + WORTH_DOING, casting="unsafe")
                np.maximum(best, worth, out=best)
        return space.turned_back(place, best), space.turned_back(place, chosen) if choose else chosen

    def holds(self, standing: Standing) -> bool:
        tracks = all(map(Track.holds, self.space.tracks, standing.party))
        return tracks and standing.front in self.places and standing.bank <= self.space.bank

    def index(self, standing: Standing) -> int:
        states = [track.state(*own) for track, own in zip(self.space.tracks, standing.party, strict=True)]
        return int(self.space.index(standing.bank, states))

    def win(self, standing: Standing, front: Next | None = None) -> float:
        return min(
            float(self.values[standing.front if front is None else front].flat[self.index(standing)]), 1.0
        )

    def win_by(self, standing: Standing, fighter: int, action: Action) -> float:
        """The chance to win once this fighter makes this roll."""
        space, track = self.space, self.space.tracks[fighter]
        roll = next(
            r for r in self.rolls[standing.front] if (r.fighter, r.bout.target) == (fighter, action.target)
        )
        bank, *states = np.unravel_index(self.index(standing), space.shape)
        gear, state = divmod(int(states[fighter]), track.width)
        rows = roll.matrices[:, gear, roll.options.index(self.actions[action]) * track.width + state]
        banked = np.minimum(bank + np.arange(rows.shape[1] // track.width), space.bank)[:, None]
        own = gear * track.width + np.arange(track.width)
        reached = space.index(
            banked, [own if place == fighter else np.array(at) for place, at in enumerate(states)]
        )
        later = np.array([self.values[each].flat[reached.ravel()] for each in roll.bout.following])
        return min(float((rows * later).sum()), 1.0)
