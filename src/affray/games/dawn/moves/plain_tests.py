"""A test: like an opposed conflict, but the GM defends with the difficulty's dice."""

from dataclasses import dataclass, replace
from typing import Annotated, Protocol

from affray.games.dawn.moves import pools
from affray.games.dawn.moves.pools import AGAINST, DICE, HELP, SFX, TRAITS, Gathered, gather
from affray.games.dawn.moves.throw import PoolThrow, hand
from affray.games.dawn.moves.who import CharacterMove, known, rollers, who_field
from affray.games.dawn.notation import DIFFICULTY_OPTIONS
from affray.games.dawn.rules.contest import Contest, Side, Verdict
from affray.games.dawn.rules.difficulty import difficulty_dice
from affray.games.dawn.sheet import dice_of
from affray.games.dawn.single_roll import Odds, rolled_against, rolled_alone
from affray.games.dawn.state import DawnTable
from affray.games.dawn.telling import explain_pool
from affray.kit.display import Bars
from affray.kit.events import Event
from affray.kit.moves import Exchange, Move, Step
from affray.kit.params import One, Pool
from affray.kit.prompts import GM, Answer, Roll
from affray.kit.references import Actor

DIFFICULTY = One("Difficulty", DIFFICULTY_OPTIONS)


class PoolPicks(Protocol):
    @property
    def who(self) -> str: ...
    @property
    def traits(self) -> tuple[str, ...]: ...
    @property
    def sfx(self) -> tuple[str, ...]: ...
    @property
    def dice(self) -> str: ...
    @property
    def help(self) -> tuple[str, ...]: ...


def gm_side(difficulty: str, more: tuple[int, ...]) -> Side:
    dice = (*difficulty_dice(difficulty), *more)
    return Side(label="The GM", dice=dice, names=("",) * len(dice))


def set_test(table: DawnTable, move: PoolPicks, gm: Side, contest: Contest = "test") -> tuple[Gathered, Side]:
    """The character's pool and the GM's, each explained."""
    own = gather(
        table, move.who, move.traits, dice_of(move.dice), move.sfx, move.help, effect_die=contest != "timed"
    )
    gm, gathered = pools.facing(own.table, gm, move.who, contest)
    told = (explain_pool(own.side), replace(gathered, about=(move.who,)))
    return replace(own, events=(*own.events, *told)), gm


@dataclass(frozen=True, kw_only=True)
class PlainTest(PoolThrow):
    kind = "test"
    contest = "test"

    def labels(self) -> tuple[str, str]:
        return "Pass", "Fail"

    def announce(self, table: DawnTable, verdict: Verdict) -> Step[DawnTable]:
        who = self.attack.who
        told = Event(
            "outcome",
            f"{who} {'passes' if verdict.won else 'fails'} the test.",
            outcome=verdict.outcome,
            about=() if known(table, who) else (who,),
            data={"tone": self.tone(table, verdict.won)},
        )
        rewarded = self.reward(table) if verdict.won else Step(table)
        return Step(rewarded.state, (told, *rewarded.events))

    def reward(self, table: DawnTable) -> Step[DawnTable]:
        return Step(table)


@dataclass(frozen=True, kw_only=True)
class TakeTest(CharacterMove):
    """Roll from a sheet against a difficulty. Failing brings a complication, as losing any conflict does."""

    has_dice = True
    verb = "test"
    title = "Take a test"
    nobody = "Nobody is in the scene. Add a character with `join`, or roll without a sheet with `quick`."

    who: Annotated[Actor, who_field(rollers)] = ""
    difficulty: Annotated[str, replace(DIFFICULTY, required=True)] = "challenging"
    traits: Annotated[tuple[str, ...], TRAITS] = ()
    sfx: Annotated[tuple[str, ...], SFX] = ()
    dice: Annotated[str, DICE] = ""
    help: Annotated[tuple[str, ...], HELP] = ()
    against: Annotated[str, AGAINST] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        own, gm = set_test(state, self, gm_side(self.difficulty, dice_of(self.against)))
        said = Event("action", f"{self.who} takes a test: {self.difficulty}.", about=(self.who,))
        return Step(own.table, (said, *own.events), PlainTest(attack=own.side, defence=gm))


@dataclass(frozen=True, kw_only=True)
class Quick(Exchange[DawnTable]):
    """Dice with no sheet behind them, so nothing on the table changes."""

    kind = "quick"
    attack: Side
    defence: Side | None = None
    contest: Contest = "test"

    def ask(self, state: DawnTable) -> Roll:
        sides = filter(None, (self.attack, self.defence))
        return Roll("A quick roll.", GM, tuple(hand(side, state.rulings) for side in sides))

    def odds(self, state: DawnTable) -> Bars:
        return Odds(self.attack, self.defence, self.contest, state.rulings).charts()[0]

    def step(self, state: DawnTable, answer: Answer) -> Step[DawnTable]:
        faces, theirs = answer.faces[0], answer.faces[-1]
        if self.defence:
            rolled = rolled_against(self.attack, faces, self.defence, theirs, self.contest, state.rulings)
            return Step(state, rolled.events)
        rolled = rolled_alone(self.attack, faces, state.rulings)
        total = replace(rolled.events[0], outcome=str(rolled.total), data={"tone": "plain"})
        return Step(state, (total, *rolled.events[1:]))


@dataclass(frozen=True, kw_only=True)
class QuickRoll(Move[DawnTable]):
    """Roll some dice for someone who has no sheet, alone or against a difficulty or other dice."""

    has_dice = True
    verb = "quick"
    title = "Roll without a sheet"

    dice: Annotated[str, Pool("Dice", required=True)] = "3d6"
    difficulty: Annotated[str, DIFFICULTY] = ""
    against: Annotated[str, Pool("Dice against", after="difficulty")] = ""

    def begin(self, state: DawnTable) -> Step[DawnTable]:
        gm = gm_side(self.difficulty, dice_of(self.against))
        quick = Quick(
            attack=Side(label="The roll", dice=dice_of(self.dice)),
            defence=gm if gm.dice else None,
            contest="test" if self.difficulty else "opposed",
        )
        return Step(state, (Event("action", f"The GM calls for a roll of {self.dice}."),), quick)
