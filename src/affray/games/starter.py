"""A game for Affray. Change it, and run `affray check-game starter.py` as you go."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Annotated

from affray import kit


# A sheet's fields give the scenario's keys, a spreadsheet's columns, the forms and the board.
@kit.record
class Hero(kit.Sheet):
    skill: Annotated[int, kit.Number("Skill", 1, 6)] = 2
    luck: Annotated[int, kit.Number("Luck", 0, 3), kit.Meter(3)] = 1


# The scenario sets the fields that have a Param, such as Number. The others start at their defaults.
@kit.record
class Trial(kit.Conflict):
    characters: Mapping[str, Hero] = field(default_factory=dict)
    needed: Annotated[int, kit.Number("Hits needed", 1, 20)] = 5
    tries: Annotated[int, kit.Number("Tries", 1, 10)] = 4
    hits: Annotated[int, kit.Meter("needed")] = 0
    tried: Annotated[int, kit.Meter("tries")] = 0

    def ending(self) -> kit.Outcome | None:
        return "win" if self.hits >= self.needed else "lose" if self.tried >= self.tries else None


# A reading is the little that the rules need from the faces. Every chance is worked out from it.
def count_hits(faces: kit.Faces) -> int:
    return sum(face >= 5 for face in faces)


def pool(dice: Annotated[int, kit.Number("Dice", 1, 10)] = 3) -> kit.Reading[int]:
    return kit.Reading([6] * dice, count_hits)


def has_luck(trial: Trial, given: kit.Given) -> bool:
    return given["who"] in trial.characters and trial.characters[given["who"]].luck > 0


@kit.record
class Attempt(kit.Action[Trial, int]):
    """Roll your Skill. Each 5 or 6 is a hit."""

    lucky: Annotated[bool, kit.Flag("Spend 1 Luck for two more dice", when=has_luck)] = False

    def dice(self, state: Trial) -> kit.Reading[int]:
        return pool(state.characters[self.who].skill + (2 if self.lucky else 0))

    def resolve(self, state: Trial, reading: int) -> Trial:
        if self.lucky:
            state = state.change(self.who, luck=max(0, state.characters[self.who].luck - 1))
        return replace(state, hits=state.hits + reading, tried=state.tried + 1)


class Starter(kit.SimpleGame[Trial]):
    name = "starter"
    state = Trial
    moves = (Attempt,)
    foes = False
    single_roll = kit.single_roll(pool)
    example = """
        title = "The locked gate"
        needed = 5
        tries = 4
        party = [{ name = "Ash", skill = 3, luck = 1 }, { name = "Birch", skill = 2, luck = 2 }]
    """
