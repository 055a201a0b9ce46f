"""A crew fills one clock before another fills, after the action roll of Forged in the Dark games."""

from collections.abc import Mapping
from dataclasses import field, replace
from enum import Enum
from typing import Annotated

from affray import kit


class Result(Enum):
    """The progress and the danger that each brings."""

    CRITICAL = 3, 0
    SUCCESS = 2, 0
    PARTIAL = 2, 1
    FAILURE = 0, 2

    @property
    def tone(self) -> str:
        return ("good", "mixed", "bad")[self.value[1]]


def read(faces: kit.Faces, desperate: bool) -> Result:
    if not desperate and faces.count(6) >= 2:
        return Result.CRITICAL
    kept = min(faces) if desperate else max(faces)
    return Result.SUCCESS if kept == 6 else Result.PARTIAL if kept >= 4 else Result.FAILURE


def action_roll(dice: Annotated[int, kit.Number("Dice", 0, 10)] = 2) -> kit.Reading[Result]:
    return kit.Reading([6] * (dice or 2), read, dice == 0)


@kit.record
class Crew(kit.Sheet):
    rating: Annotated[int, kit.Number("Rating", 0, 4)] = 1
    stress: Annotated[int, kit.Number("Stress", 0, 9), kit.Meter(9, good=False)] = 0


@kit.record
class Clocks(kit.Conflict):
    characters: Mapping[str, Crew] = field(default_factory=dict)
    goal: Annotated[int, kit.Number("Goal", 1, 12)] = 8
    doom: Annotated[int, kit.Number("Doom", 1, 12)] = 6
    progress: Annotated[int, kit.Meter("goal")] = 0
    danger: Annotated[int, kit.Meter("doom")] = 0

    def ending(self) -> kit.Outcome | None:
        return "win" if self.progress >= self.goal else "lose" if self.danger >= self.doom else None


def can_push(table: Clocks, given: kit.Given) -> bool:
    return given["who"] in table.characters and table.characters[given["who"]].stress <= 7


@kit.record
class Act(kit.Action[Clocks, Result]):
    """Work towards the goal."""

    push: Annotated[bool, kit.Flag("Push: 2 stress for one more die", when=can_push)] = False

    def dice(self, state: Clocks) -> kit.Reading[Result]:
        return action_roll(state.characters[self.who].rating + self.push)

    def resolve(self, state: Clocks, reading: Result) -> Clocks:
        progress, danger = reading.value
        state = state.change(self.who, stress=min(9, state.characters[self.who].stress + 2 * self.push))
        return replace(state, progress=state.progress + progress, danger=state.danger + danger)


class Score(kit.SimpleGame[Clocks]):
    name = "score"
    state = Clocks
    moves = (Act,)
    foes = False
    single_roll = kit.single_roll(action_roll)
    example = """
        title = "The counting house"
        goal = 8
        doom = 6
        party = [{ name = "Linnet", rating = 2, stress = 5 }, { name = "Crake", rating = 1 }]
    """
