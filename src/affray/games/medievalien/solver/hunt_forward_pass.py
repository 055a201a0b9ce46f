"""The forward pass of a solved hunt, laid out as its values are: where best play leads, and its plan in words."""

from collections import defaultdict
from itertools import groupby

import numpy as np

from affray import words
from affray.games.medievalien.rules.seals import broken
from affray.games.medievalien.solver.factors import CLEAN, FAILURE, Floats
from affray.games.medievalien.solver.hunt_induction import HuntValues
from affray.games.medievalien.solver.hunt_states import FACE, LULL

_FACE, _REST, _SEEK, _GO_ON = "face the Xeno", "take a Lull", "seek a Clue", "go on without seeking a Clue"
_RARE = 0.001

Spot = tuple[int, int, int, int]
"""A Conflict's place, the Seals left, the Clues found and the party."""


class ForwardPass:
    """`ends[row, found, column]` is the chance that the hunt ends so, after some `exchanges` and `seals` broken."""

    def __init__(self, values: HuntValues, spot: Spot) -> None:
        self._values, self.ends = values, np.zeros_like(values.win[-1])
        self.exchanges = self.seals = self.lulls = 0.0
        self._choices: defaultdict[tuple[int, int], defaultdict[str, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        mass = np.zeros_like(values.win[spot[0]])
        mass[spot[1], spot[2], values.column[spot[3]]] = 1
        for place in range(spot[0], len(values.win)):
            actions, hunting = values.action[place], np.arange(1, values.states.down)
            resting = np.where(actions == LULL, mass, 0)
            mass -= resting
            mass[broken(hunting), :, 0] += resting[hunting].sum(axis=2)
            stopping = np.where(actions == FACE, mass, 0)
            self.ends[:, : mass.shape[1], : mass.shape[2]] += stopping
            self.lulls += float(resting.sum())
            for left in hunting.tolist():
                self._choices[place, left] |= {_REST: resting[left].sum(), _FACE: stopping[left].sum()}
            mass = self._go_on(place, mass - stopping)
        self.exchanges += self.lulls
        self.seals += self.lulls

    def _go_on(self, place: int, mass: Floats) -> Floats:
        values, states = self._values, self._values.states
        later = np.zeros_like(values.win[min(place + 1, len(values.win) - 1)])
        for action, way in enumerate(states.ways[place], LULL + 1):
            left, found, column = np.nonzero((values.action[place] == action) & (mass > 0))
            here, party = mass[left, found, column], values.parties.take(column)
            for number, share in enumerate(np.bincount(left, here)):
                self._choices[place, number][_SEEK if way.seek else _GO_ON] += float(share)
            for chance, result, seals, clues in values.readings(way, left, found, party):
                row, after, nursed = seals, party, np.zeros(len(party), bool)
                if result != CLEAN:
                    marks = (
                        way.attribute
                        if result == FAILURE
                        else values.placing(place, way.knight, seals, clues, party)
                    )
                    row, after, nursed = states.marked(way.knight, result, marks, seals, party)
                np.add.at(later, (row, clues, values.column.take(after)), here * chance)
                self.exchanges += float(here * chance @ (1 + nursed))
                self.seals += float(here * chance @ (left - seals))
        return later

    def in_words(self) -> list[str]:
        """What is done at each Conflict, by the Seals left. Where it also turns on Clues or Fatigue, "mostly"."""
        states = self._values.states
        done, lines = states.start.hunt.done if states.start.hunt else 0, []
        for place in range(len(states.ways)):
            usual = {}
            for left in range(states.seals, 0, -1):
                chances = self._choices[place, left]
                if (total := sum(chances.values())) >= _RARE:
                    most = max(chances, key=chances.__getitem__)
                    usual[left] = most if chances[most] > 0.99 * total else f"mostly {most}"
            runs = [(deed, list(seals)) for deed, seals in groupby(usual, key=usual.__getitem__)]
            parts = [deed if len(runs) == 1 else f"with {_span(seals)} {deed}" for deed, seals in runs]
            when = f"At Conflict {done + place + 1}" if place < len(states.conflicts) else "After the last"
            lines += [f"{when}: {'; '.join(parts)}."] if parts else []
        return lines


def _span(seals: list[int]) -> str:
    return words.count(seals[0], "Seal") if len(seals) == 1 else f"{seals[-1]} to {seals[0]} Seals"
