"""A tiny game with each shape that the default analyst must handle, and its values worked out by hand."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Annotated

from affray.analysis.subjects import Supposed
from affray.engine.position import Position
from affray.kit.game import Game
from affray.kit.moves import Exchange, Move, Step
from affray.kit.params import Name, Number
from affray.kit.prompts import Choice, Hand, Option, Roll
from affray.kit.readings import Reading
from affray.kit.state import Sheet, State, with_sheet
from affray.kit.tactics import Tactic


@dataclass(frozen=True, kw_only=True)
class Runner(Sheet):
    to_go: int = 3


@dataclass(frozen=True, kw_only=True)
class Track(State):
    characters: Mapping[str, Runner] = field(default_factory=dict)
    turn: str = "Hare"
    falls: int = 0
    """With no rival, the party loses at its third."""


def handed_on(track):
    return replace(track, turn=next((name for name in track.characters if name != track.turn), track.turn))


def reaches(faces, need):
    return faces[0] >= need


@dataclass(frozen=True, kw_only=True)
class Dash(Move):
    """Reach 3 on a d6 to go one step, or 5 to go a d4 of them."""

    verb, title = "dash", "Dash"
    who: Annotated[str, Name("Who")]
    need: Annotated[int, Number("Need")]

    def begin(self, track):
        return Step(track, then=Footing(need=self.need))


@dataclass(frozen=True, kw_only=True)
class Wait(Move):
    verb, title = "wait", "Wait"
    who: Annotated[str, Name("Who")]

    def begin(self, track):
        return Step(handed_on(track))


def advanced(track, steps):
    runner = track.characters[track.turn]
    return Step(handed_on(with_sheet(track, track.turn, replace(runner, to_go=max(0, runner.to_go - steps)))))


@dataclass(frozen=True, kw_only=True)
class Footing(Exchange):
    need: int

    def ask(self, track):
        return Roll("", track.turn, (Hand("", track.turn, (6,), reading=Reading((6,), reaches, self.need)),))

    def step(self, track, answer):
        if not reaches(answer.faces[0], self.need):
            return Step(handed_on(replace(track, falls=track.falls + (len(track.characters) == 1))))
        return advanced(track, 1) if self.need == 3 else Step(track, then=Stride())


@dataclass(frozen=True, kw_only=True)
class Stride(Exchange):
    def ask(self, track):
        return Roll("", track.turn, (Hand("", track.turn, (4,)),))

    def step(self, track, answer):
        return Step(track, then=Keep(steps=answer.faces[0][0]))


@dataclass(frozen=True, kw_only=True)
class Keep(Exchange):
    steps: int

    def ask(self, track):
        return Choice("", track.turn, (Option("keep"), Option("two")), ("keep",), tactical=True)

    def step(self, track, answer):
        return advanced(track, self.steps if answer.pick == "keep" else 2)


class Race(Game):
    name, title, state = "race", "Race", Track
    moves, tactics = (Dash, Wait), (Tactic("wait", "a runner may wait"),)

    def outcome(self, track):
        home = [runner.party for runner in track.characters.values() if not runner.to_go]
        return ("win" if home[0] else "lose") if home else "lose" if track.falls == 3 else None

    def candidates(self, track):
        waits = [Wait(who=track.turn)] if "wait" in track.tactics else []
        return [] if self.outcome(track) else [*waits, *(Dash(who=track.turn, need=need) for need in (3, 5))]

    def out(self, track):
        return ["Hare"] if track.falls == 3 else []


def race(hare, hound=None, game=None):
    runners = {"Hare": Runner(to_go=hare)} | ({"Hound": Runner(party=False, to_go=hound)} if hound else {})
    return Supposed(Position(game or Race(), Track(characters=runners)))


def _best(after, missed):
    leap = sum(after(max(steps, 2)) for steps in range(1, 5)) / 4
    return max((2 * after(1) + missed) / 3, (leap + 2 * missed) / 3)


@cache
def alone(to_go, falls=0):
    if to_go <= 0 or falls == 3:
        return float(to_go <= 0)
    return _best(lambda steps: alone(to_go - steps, falls), alone(to_go, falls + 1))


@cache
def ahead(own, other):
    """The chance of whoever is to move."""
    ours = theirs = 0.5
    for _ in range(80):
        ours = _best(lambda steps: 1 if steps >= own else 1 - ahead(other, own - steps), 1 - theirs)
        theirs = _best(lambda steps: 1 if steps >= other else 1 - ahead(own, other - steps), 1 - ours)
    return ours
