"""The GM's say in a conflict: judging and refusing actions, ties, the ante, and actions outside the fight."""

from dataclasses import dataclass, replace
from typing import Annotated

from affray import limits, words
from affray.errors import Illegal
from affray.games.dragons.dice_text import show_dice
from affray.games.dragons.moves import fields
from affray.games.dragons.moves.actions import narrate
from affray.games.dragons.moves.course import as_sentence, require_conflict
from affray.games.dragons.moves.throw import ExertionThrow, PickOpposer
from affray.games.dragons.moves.turn import Turn, conclude
from affray.games.dragons.rules.conflict import standing, with_conflict, with_participant
from affray.games.dragons.rules.initiative import initiative, leaders
from affray.games.dragons.state import DragonsTable, Judgement
from affray.kit.events import Event
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Given, Number, One, Param, Some, Text
from affray.kit.references import Actor, Target, Who


@dataclass(frozen=True, kw_only=True)
class InConflict(Move[DragonsTable]):
    group = "scene"

    conflict: Annotated[str, fields.CONFLICT] = ""

    @classmethod
    def allow(cls, state: DragonsTable) -> None:
        require_conflict(state)


def those_standing(table: DragonsTable, given: Given) -> tuple[str, ...]:
    return tuple(standing(fields.conflict_in(table, given)))


def unusual(judgement: Judgement) -> dict[str, str]:
    """Each part that differs from the usual, in words."""
    said = {
        "quality": f"Action Quality {judgement.quality:+}",
        "need": f"needs {show_dice(judgement.need)} on target",
        "difficulty": f"Difficulty {judgement.difficulty}",
        "automatic": "automatic at double or half Technique",
        "waive": "no source needed",
    }
    return {key: text for key, text in said.items() if vars(judgement)[key] != vars(Judgement())[key]}


def describe(judgement: Judgement) -> str:
    return ", ".join(unusual(judgement).values()) or "nothing out of the ordinary"


def _pending(table: DragonsTable, given: Given) -> Judgement:
    return (not given["afresh"] and fields.conflict_in(table, given).judgement) or Judgement()


def _kept(param: Param, key: str) -> Param:
    return replace(param, fill=lambda table, given: vars(_pending(table, given))[key])


_AFRESH = Flag(
    "Forget the earlier ruling",
    when=lambda table, given: bool(fields.conflict_in(table, given).judgement),
    more=True,
)


@dataclass(frozen=True, kw_only=True)
class Judge(InConflict):
    """Rule on the action about to be rolled, declared or not: its Quality, its difficulty, its source.

    What is left out stays as it was ruled before.
    """

    verb = "judge"
    title = "Judge the action"

    afresh: Annotated[bool, _AFRESH] = False
    quality: Annotated[int | None, _kept(fields.QUALITY, "quality")] = None
    need: Annotated[int | None, _kept(fields.NEED, "need")] = None
    difficulty: Annotated[int | None, _kept(fields.DIFFICULTY, "difficulty")] = None
    automatic: Annotated[bool | None, _kept(fields.AUTOMATIC, "automatic")] = None
    waive: Annotated[bool | None, _kept(fields.WAIVE, "waive")] = None

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        ruled = {key: value for key in vars(Judgement()) if (value := vars(self)[key]) is not None}
        judgement, name = Judgement(**ruled), fields.conflict_name(state, self.conflict)
        judged = with_conflict(state, name, judgement=None if judgement == Judgement() else judgement)
        return Step(judged, (Event("judgement", f"The GM rules on the next action: {describe(judgement)}."),))


@dataclass(frozen=True, kw_only=True)
class Refuse(InConflict):
    """Refuse a declared action that does not fit the story or the character. Nothing is rolled or paid."""

    verb = "refuse"
    title = "Refuse the action"
    stops = (ExertionThrow, PickOpposer)

    why: Annotated[str, Text("Why")] = ""

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        name = fields.conflict_name(state, self.conflict)
        conflict = state.conflicts[name]
        told = f"The GM refuses the action, and {initiative(state, conflict)} may try another. {self.why}"
        refused = with_conflict(state, name, refusals=conflict.refusals + 1, judgement=None)
        return Step(refused, (Event("judgement", told.strip()),))


def _passed_over(table: DragonsTable, given: Given) -> list[str]:
    conflict = fields.conflict_in(table, given)
    return [who for who in leaders(table, conflict) if who != initiative(table, conflict)]


@dataclass(frozen=True, kw_only=True)
class BreakTie(InConflict):
    """Give the initiative to someone else who shares the highest Energy."""

    verb = "tie"
    title = "Break the tie"

    who: Annotated[Target, One("Who acts", _passed_over, noun="tied character", required=True)] = ""

    @classmethod
    def allow(cls, state: DragonsTable) -> None:
        if not any(len(leaders(state, conflict)) > 1 for conflict in state.conflicts.values()):
            raise Illegal("Nobody is tied for the highest Energy.")

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        broken = with_conflict(state, fields.conflict_name(state, self.conflict), favoured=self.who)
        return Step(broken, (Event("initiative", f"The GM breaks the tie: {self.who} has the initiative."),))


@dataclass(frozen=True, kw_only=True)
class Ante(InConflict):
    """Force up the ante: replace Defeat Conditions with a harsher one. The log keeps both."""

    verb = "ante"
    title = "Force up the ante"

    who: Annotated[
        tuple[Who, ...],
        Some("For whom", those_standing, noun="participant", required=True, fill=those_standing),
    ] = ()
    defeat: Annotated[str, Text("The new Defeat Condition", required=True)] = ""

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        name, events = fields.conflict_name(state, self.conflict), []
        for who in self.who:
            old = as_sentence(state.conflicts[name].participants[who].defeat)
            state = with_participant(state, name, who, defeat=self.defeat)
            told = f"The ante is up for {who}. Defeat meant: {old} Now it means: {as_sentence(self.defeat)}"
            events.append(Event("ante", told, about=(who,)))
        return Step(
            state, (Event("ante", f"The GM forces up the ante for {words.series(self.who)}."), *events)
        )


@dataclass(frozen=True, kw_only=True)
class Aside(Move[DragonsTable]):
    """The holder of the initiative does something outside the conflict, at a cost that the GM names."""

    verb = "aside"
    title = "Non-conflict action"

    who: Annotated[Actor, replace(fields.HOLDER, required=True)] = ""
    conflict: Annotated[str, fields.HELD_CONFLICT] = ""
    cost: Annotated[int | None, Number("Energy cost", 0, limits.ENERGY, required=True)] = None
    description: Annotated[str, fields.DESCRIPTION] = ""

    @classmethod
    def allow(cls, state: DragonsTable) -> None:
        require_conflict(state)

    def begin(self, state: DragonsTable) -> Step[DragonsTable]:
        name = fields.conflict_name(state, self.conflict)
        said = narrate(self.who, "an action outside the conflict", self.description)
        done = conclude(state, name, self.who, self.cost or 0, (said,))
        # It takes the place of any action that was declared and not yet rolled.
        return replace(
            done, others=lambda each: None if isinstance(each, Turn) and each.conflict == name else each
        )
