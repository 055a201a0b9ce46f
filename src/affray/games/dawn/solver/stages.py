"""A topological order of the fronts that a conflict can pass through, so each is solved from the later ones."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np

from affray.games.dawn.solver.chances import Floats
from affray.games.dawn.solver.model import LOST, WON, Front, Terms
from affray.games.dawn.solver.transitions import Opposition
from affray.kit.solving import OutOfReach

Next = Front | int
"""Or else WON or LOST."""


class Bout(NamedTuple):
    """A roll against one target. `spread` shares each verdict (row) among the fronts that are `following`."""

    target: int
    against: Opposition
    following: list[Next]
    spread: Floats


class StageGraph:
    """A stage is the turns of a round in which only the party changes, and play can go round within it."""

    def __init__(self, terms: Terms, starts: Iterable[Front], most: int) -> None:
        self._terms = terms
        self.bouts: dict[Front, list[Bout]] = {}
        waiting, stages = list(starts), dict[object, list[Front]]()
        order = TopologicalSorter[object]()
        while waiting:
            if (front := waiting.pop()) in self.bouts:
                continue
            if len(self.bouts) == most:
                raise OutOfReach("This conflict has more states than the solver's budget.")
            bouts = self.bouts[front] = [self._bout(front, target) for target in terms.targets(front)]
            reached = (self.passed(front), *(each for bout in bouts for each in bout.following))
            later = [each for each in reached if isinstance(each, Front)]
            stages.setdefault(self._stage(front), []).append(front)
            order.add(self._stage(front), *({*map(self._stage, later)} - {self._stage(front)}))
            waiting += later
            if terms.round[front.turn].kind == "defend":  # a defence is picked once the strike is paid for
                waiting.append(front._replace(purses=self._paid(front, bouts[0].target)))
        try:
            self.stages = [sorted(stages[stage], reverse=True) for stage in order.static_order()]
        except CycleError:
            raise OutOfReach(
                "The opposition can come back to where it stood, which the solver cannot follow."
            ) from None

    def _stage(self, front: Front) -> object:
        return front if self._terms.timed else front[:2]

    def passed(self, front: Front) -> Next:
        """What follows if this turn's fighter makes no roll."""
        return LOST if self._terms.round[front.turn].kind == "next" else self._next_turn(front)

    def _next_turn(self, front: Front) -> Next:
        if max(front.obstacles) <= LOST:
            return LOST if LOST in front.obstacles else WON
        front = front._replace(turn=(front.turn + 1) % len(self._terms.round))
        return front if self._terms.targets(front) else self._next_turn(front)

    def _paid(self, front: Front, target: int) -> tuple[int, ...]:
        purse = self._terms.purse_of[target]
        return _with(
            front.purses,
            purse,
            front.purses[purse] - int(self._terms.costs[self._terms.armed(front, target)]),
        )

    def _bout(self, front: Front, target: int) -> Bout:
        terms, obstacle = self._terms, front.obstacles[target]
        kind, armed = terms.round[front.turn].kind, terms.armed(front, target)
        purses, after = self._paid(front, target), terms.after[kind][obstacle]
        distinct = list(dict.fromkeys(after.tolist()))
        following = [
            self._next_turn(Front(_with(front.obstacles, target, each), purses, front.turn))
            for each in distinct
        ]
        against = Opposition(kind, int(terms.pools(kind)[armed]), int(terms.gifts[obstacle]))
        return Bout(target, against, following, (after[:, None] == np.array(distinct)).astype(float))


def _with(numbers: tuple[int, ...], place: int, number: int) -> tuple[int, ...]:
    return (*numbers[:place], number, *numbers[place + 1 :])
