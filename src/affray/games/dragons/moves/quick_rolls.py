"""Rolls outside a conflict. No pool is being tracked, so their cost is told and not paid."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray import limits
from affray.errors import Illegal
from affray.games.dragons import dice_text
from affray.games.dragons.dice_text import show_parts
from affray.games.dragons.moves import fields
from affray.games.dragons.moves.actions import narrate
from affray.games.dragons.moves.turn import hand
from affray.games.dragons.rules import exertion
from affray.games.dragons.rules.conflict import pools_in_use
from affray.games.dragons.rules.exertion import Terms
from affray.games.dragons.rules.technique import Action, work_out
from affray.games.dragons.rulings import MOST_DICE
from affray.games.dragons.sheet import NO_SKILL
from affray.games.dragons.single_roll import Odds
from affray.games.dragons.state import DragonsTable, Judgement
from affray.kit.display import Bars
from affray.kit.events import Event
from affray.kit.moves import Exchange, Move, Step
from affray.kit.params import Given, Number, One, Some
from affray.kit.prompts import GM, Answer, Roll
from affray.kit.references import Actor
from affray.kit.state import sheet_of

_DIFFICULTY = replace(fields.DIFFICULTY, fill=lambda table, _: table.rulings.average)


def _at_leisure(table: DragonsTable, given: Given) -> list[str]:
    return [who for who in table.characters if not pools_in_use(table, who)]


_CHALLENGER = One(
    "Who",
    _at_leisure,
    noun="character outside the conflict",
    required=True,
    fill=lambda table, given: _at_leisure(table, given)[0],
)


@dataclass(frozen=True, kw_only=True)
class QuickThrow(Exchange[DragonsTable]):
    kind = "quick_throw"
    who: Actor
    terms: Terms

    def __post_init__(self) -> None:
        if not 1 <= self.terms.dice <= MOST_DICE:
            raise ValueError(f"an exertion must be 1 to {MOST_DICE} dice")

    def ask(self, state: DragonsTable) -> Roll:
        if self.who:
            sheet_of(state.characters, self.who)
        name = self.who or "The GM"
        return Roll(f"{name} rolls.", self.who, (hand(name, self.who, self.terms, state.rulings),))

    def holds(self) -> tuple[str, ...]:
        return (self.who or "the GM's dice",)

    def involves(self, state: DragonsTable) -> tuple[str, ...]:
        return (self.who,)

    def odds(self, state: DragonsTable) -> Bars:
        return Odds(self.terms, state.rulings).charts()[0]

    def step(self, state: DragonsTable, answer: Answer) -> Step[DragonsTable]:
        (faces,) = answer.faces
        rolled = dice_text.explain(faces, self.terms, state.rulings, (self.who,))
        result = dice_text.verdict(exertion.result(faces, self.terms, state.rulings))
        return Step(state, (rolled, replace(result, about=(self.who,))))


@dataclass(frozen=True, kw_only=True)
class Challenge(Move[DragonsTable]):
    """Roll from a sheet against a Difficulty, outside the conflict. It costs no Energy."""

    has_dice = True
    verb = "challenge"
    title = "Quick challenge"
    open_to = "actor"

    who: Annotated[Actor, _CHALLENGER] = ""
    sphere: Annotated[str, replace(fields.SPHERE, fill=None, required=True)] = "Soma"
    skill: Annotated[str, replace(fields.SKILL, fill=None)] = ""
    dice: Annotated[int | None, fields.DICE] = None
    difficulty: Annotated[int | None, _DIFFICULTY] = None
    description: Annotated[str, replace(fields.DESCRIPTION, ask=False)] = ""
    themes: Annotated[tuple[str, ...], Some("Themes", fields.themes_in_play, write_in=True, more=True)] = ()
    need: Annotated[int, replace(fields.NEED, more=True)] = 1
    quality: Annotated[int, replace(fields.QUALITY, gm=True, more=True)] = 0
    automatic: Annotated[bool, replace(fields.AUTOMATIC, gm=True, more=True)] = False

    @classmethod
    def allow(cls, state: DragonsTable) -> None:
        fields.require_somebody(state)
        if not _at_leisure(state, {}):
            raise Illegal(
                "Everyone is in a conflict. Use `aside` for a deed outside it, or `quick` for a bare roll."
            )

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        dice, skill = self.dice or 1, self.skill or NO_SKILL
        dice_text.require_exertion(dice, state.rulings)
        action = Action(
            type="challenge", who=self.who, dice=dice, sphere=self.sphere, skill=skill, themes=self.themes
        )
        judgement = Judgement(
            quality=self.quality, need=self.need, difficulty=self.difficulty, automatic=self.automatic
        )
        working = work_out(state, None, action, judgement)
        said = narrate(
            self.who, f"a challenge, with {show_parts(working.parts['technique'])}", self.description
        )
        return Step(state, (replace(said, about=(self.who,)),), QuickThrow(who=self.who, terms=working.terms))


@dataclass(frozen=True, kw_only=True)
class QuickRoll(Move[DragonsTable]):
    """Roll some dice for someone who has no sheet."""

    has_dice = True
    verb = "quick"
    title = "Roll without a sheet"

    dice: Annotated[int | None, fields.DICE] = None
    technique: Annotated[
        int | None, Number("Technique", 0, limits.NUMBER, fill=lambda table, _: table.rulings.average)
    ] = None
    difficulty: Annotated[int | None, _DIFFICULTY] = None
    need: Annotated[int, replace(fields.NEED, more=True)] = 1
    automatic: Annotated[bool, replace(fields.AUTOMATIC, more=True)] = False

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        dice_text.require_exertion(self.dice or 1, state.rulings)
        terms = Terms(
            dice=self.dice or 1,
            technique=self.technique or 0,
            vs=self.difficulty or 0,
            need=self.need,
            automatic=self.automatic,
        )
        return Step(state, (Event("action", "The GM calls for a roll."),), QuickThrow(who=GM, terms=terms))
