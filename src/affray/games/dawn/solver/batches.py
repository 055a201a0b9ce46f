"""Many runs of a conflict at once, on arrays, against any number of opponents."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from affray.games.dawn.rules.complications import steps_to
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.solver.chances import RESULTS, Floats, Ints, attack_chances, defence_chances, verdicts
from affray.games.dawn.solver.exact import Solved
from affray.games.dawn.solver.model import STEPS, Dice, Model, Next, course, goes_out
from affray.games.dawn.solver.transitions import most_dice, roll_effects
from affray.kit.solving import Policy, Tally

_COMPLICATIONS = (0, 4, 6, 8, 10)
_STEPS_TO = np.array([steps_to(die) for die in range(LARGEST + 1)])


class _Pools:
    """Draws readings from many pools in one search: the cumulative chances of pool n run from n to n + 1."""

    def __init__(self, weigh: Callable[[Dice], Floats]) -> None:
        self._weigh = weigh
        self._numbers: dict[Dice, int] = {}

    def number(self, dice: Dice) -> int:
        return self._numbers.setdefault(tuple(sorted(filter(None, dice))), len(self._numbers))

    def close(self) -> None:
        bounds, readings = [], []
        for dice, number in self._numbers.items():
            chances = self._weigh(dice).ravel()
            readings.append(np.flatnonzero(chances))
            bounds.append(number + np.minimum(np.cumsum(chances[readings[-1]]) - chances[readings[-1]], 1))
        self._bounds, self._readings = np.concatenate(bounds), np.concatenate(readings)

    def draw(self, numbers: Ints, random: np.random.Generator) -> Ints:
        # Held clear of 1, so that rounding cannot carry a draw into the next pool.
        at = numbers + random.random(len(numbers)) * (1 - 1e-10)
        return self._readings[np.searchsorted(self._bounds, at, side="right") - 1]


class Runs:
    """All runs go round the party in step. In each, a fighter who is out lets the turn pass."""

    def __init__(self, model: Model, policy: Policy, solved: Solved | None) -> None:
        self._model, self._policy, self._solved = model, policy, solved
        terms = model.terms
        following = solved.course if solved else course(model.obstacles, terms.rulings)
        places: dict[Next, int] = {obstacle: place for place, obstacle in enumerate(following)}
        self._won = places["win"] = len(following)
        self._lost = places["lose"] = self._won + 1
        self._start = np.array([places[obstacle] for obstacle in model.obstacles], dtype=np.int32)
        self._after = np.array([[places[each] for each in row] for row in following.values()])
        self._gift = np.array([obstacle.complication for obstacle in following])
        self._verdicts = verdicts(terms.by_effect)
        self._worse, self._earned = roll_effects(terms, max(map(most_dice, terms.fighters)))
        self._costs = [np.array([each.cost for each in fighter.purchases]) for fighter in terms.fighters]

        self._attacks, self._defences = _Pools(attack_chances), _Pools(defence_chances)
        gifts = set(self._gift.tolist())
        self._attack = [np.zeros((len(costs), LARGEST), dtype=np.intp) for costs in self._costs]
        for numbers, fighter in zip(self._attack, terms.fighters, strict=True):
            for gift in gifts:
                numbers[:, gift] = [self._attacks.number((*each.dice, gift)) for each in fighter.purchases]
        rows = {
            dice: np.zeros(LARGEST, dtype=np.intp) for dice in dict.fromkeys(each.dice for each in following)
        }
        for dice, row in rows.items():
            row[list(_COMPLICATIONS)] = [
                self._defences.number(terms.against(dice, die)) for die in _COMPLICATIONS
            ]
        self._defence = np.array([rows[obstacle.dice] for obstacle in following])
        self._attacks.close()
        self._defences.close()

    def __call__(self, runs: int, random: np.random.Generator) -> Tally:
        model, count = self._model, len(self._costs)
        complications = np.repeat(np.array(model.complications, dtype=np.int8)[:, None], runs, axis=1)
        cp = np.repeat(np.array(model.cp, dtype=np.int32)[:, None], runs, axis=1)
        obstacles = np.tile(self._start, (runs, 1))
        standing = np.full(runs, sum(die < LARGEST for die in model.complications))
        facing = np.full(runs, len(self._start))
        live, turn, length = np.arange(runs), model.turn, 0
        while len(live):
            rolling = live[complications[turn, live] < LARGEST]
            target = self._targets(obstacles, rolling, random)
            obstacle, held = obstacles[rolling, target], complications[turn, rolling]
            purchase = self._purchases(turn, obstacle, complications, cp, rolling, random)
            attack = self._attacks.draw(self._attack[turn][purchase, self._gift[obstacle]], random)
            hitches, result = np.divmod(attack, RESULTS)
            verdict = self._verdicts[result, self._defences.draw(self._defence[obstacle, held], random)]
            cp[turn, rolling] += self._earned[hitches] - self._costs[turn][purchase]
            complications[turn, rolling] = held = self._worse[held, hitches, verdict]
            obstacles[rolling, target] = obstacle = self._after[obstacle, verdict]
            standing[rolling] -= held == LARGEST
            facing[rolling] -= obstacle >= self._won
            live = live[(standing[live] > 0) & (facing[live] > 0)]
            turn, length = (turn + 1) % count, length + len(rolling)
        beaten = (obstacles == self._won).all(axis=1)
        draws = 0 if model.terms.timed else int((beaten & (standing == 0)).sum())
        wins = int(beaten.sum()) - draws
        outcomes = {"win": wins, "lose": runs - wins - draws, "draw": draws}
        return Tally(runs, outcomes, length, self._toll(complications))

    def _targets(self, obstacles: Ints, rolling: Ints, random: np.random.Generator) -> Ints | int:
        if len(self._start) == 1:
            return 0
        standing = obstacles[rolling] < self._won
        return _any_of(standing, random) if self._policy == "random" else standing.argmax(axis=1)

    def _purchases(
        self,
        turn: int,
        obstacle: Ints,
        complications: Ints,
        cp: Ints,
        rolling: Ints,
        random: np.random.Generator,
    ) -> Ints:
        costs = self._costs[turn]
        if len(costs) == 1:
            return np.zeros(len(rolling), dtype=np.intp)
        if self._solved:
            index = self._solved.index(turn, list(complications[:, rolling]), list(cp[:, rolling]))
            best: Ints = self._solved.choices[obstacle, turn, index]
            return best
        affordable = costs <= cp[turn, rolling, None]
        if self._policy == "random":
            return _any_of(affordable, random)
        affordable[:, 0] = False
        first: Ints = affordable.argmax(axis=1)
        return first

    def _toll(self, complications: Ints) -> dict[str, float]:
        toll = {STEPS: 0.0}
        model = self._model
        for fighter, before, after in zip(
            model.terms.fighters, model.complications, complications, strict=True
        ):
            toll[STEPS] += int((_STEPS_TO[after] - steps_to(before)).sum())
            toll[goes_out(fighter.name)] = int((after == LARGEST).sum()) if before < LARGEST else 0
        return toll


def _any_of(allowed: NDArray[np.bool_], random: np.random.Generator) -> Ints:
    """In each row, one of the columns that are true, each as likely as the others."""
    so_far = allowed.cumsum(axis=1, dtype=np.int16)
    picked: Ints = (so_far > random.integers(so_far[:, -1])[:, None]).argmax(axis=1)
    return picked
