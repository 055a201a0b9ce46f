"""What a plan is seen to do, over many runs on arrays."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from affray.games.dawn.solver.chances import Ints
from affray.games.dawn.solver.fighters import NO
from affray.games.dawn.solver.model import WON, Standing, Terms
from affray.games.dawn.solver.monte_carlo import Batch, Choices, Field, Player
from affray.kit.solving import Habit

_RUNS = 1_000


class _Watched(Player):
    """It counts each fighter's rolls, and what else is done by name."""

    def __init__(self, terms: Terms, player: Player) -> None:
        self._terms, self._player = terms, player
        self.rolls, self.helped, self.first_target = Counter[int](), Counter[int](), Counter[int]()
        self.spent, self.opportunities = [Counter[str]() for _ in terms.fighters], Counter[str]()

    def prepare(self, field: Field, turn: int, runs: Ints) -> Ints:
        preps = self._player.prepare(field, turn, runs)
        for number, count in Counter(preps[preps != NO].tolist()).items():
            prep = self._terms.preps[number]
            if prep.payer != NO:
                self.spent[prep.payer][prep.name] += count
            else:
                self.opportunities["assets" if prep.name else "complications"] += count
        return preps

    def choose(
        self, field: Field, turn: int, fighter: int, runs: Ints, random: np.random.Generator
    ) -> Choices:
        chosen = self._player.choose(field, turn, fighter, runs, random)
        target, purchase, lent = (np.broadcast_to(each, runs.shape) for each in chosen)
        self.rolls[fighter] += int((target != NO).sum())
        self.helped[fighter] += int((lent[target != NO] > 0).sum())
        for number, count in Counter(purchase[target != NO].tolist()).items():
            self.spent[fighter].update(dict.fromkeys(self._terms.fighters[fighter].purchases[number], count))
        if self._terms.round[turn].kind == "attack":
            self.first_target.update(target[(field.obstacles[:, runs] != WON).all(axis=0)].tolist())
        return chosen


def habits(terms: Terms, start: Standing, player: Player) -> Iterator[Habit]:
    watched = _Watched(terms, player)
    Batch(terms, start, watched)(_RUNS, np.random.default_rng(0))
    for target, count in watched.first_target.most_common(1):
        if len(terms.foes) > 1 and count > watched.first_target.total() / 2:
            yield Habit("Go for", what=f"{terms.foes[target]} first")
    for place, fighter in enumerate(terms.fighters):
        rolls, who = watched.rolls[place], fighter.name
        if terms.round[place].kind == "buy" and rolls > _RUNS / 2:
            yield Habit("buys time", who=who)
        if watched.helped[place] > rolls / 2:
            yield Habit("takes help on most rolls", who=who)
        yield from (
            Habit("uses", count / _RUNS, name, who) for name, count in watched.spent[place].most_common()
        )
    for use, _ in watched.opportunities.most_common(1):
        yield Habit("Most opportunities go to", what=use)
