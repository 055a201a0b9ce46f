"""Steps 6 to 8: a declared action is rolled, takes effect and is paid for."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated

from affray import words
from affray.dice.weights import Distribution
from affray.games.dragons import dice_text
from affray.games.dragons.dice_text import show_parts
from affray.games.dragons.moves import modifier_text
from affray.games.dragons.moves.alteration import Alteration
from affray.games.dragons.moves.course import lose_energy, put_out
from affray.games.dragons.moves.turn import Turn, conclude, hand
from affray.games.dragons.rules import exertion, modifiers
from affray.games.dragons.rules.conflict import rivals, with_participant
from affray.games.dragons.rules.energy import energy_of
from affray.games.dragons.rules.exertion import Result
from affray.games.dragons.rules.initiative import pursuer
from affray.games.dragons.rules.technique import Working, work_out
from affray.games.dragons.sheet import Modifier
from affray.games.dragons.state import DragonsTable, Judgement
from affray.kit.display import Bar, Bars
from affray.kit.events import Event, Face
from affray.kit.moves import Step
from affray.kit.prompts import GM, Answer, Choice, Option, Roll
from affray.kit.references import Refers

_DEFEAT = "defeat"


@dataclass(frozen=True, kw_only=True)
class ExertionThrow(Turn):
    """`grants` is a Buff's or a Debuff's modifier, for each point of its size."""

    kind = "throw"
    grants: Annotated[Modifier | None, Refers(of="action.target")] = None

    def ask(self, state: DragonsTable) -> Roll:
        self.require_standing(state)
        action = self.action
        text = f"{self.title} by {action.who}."
        return Roll(
            text, action.who, (hand(action.who, action.who, self._working(state).terms, state.rulings),)
        )

    def _working(self, table: DragonsTable) -> Working:
        conflict = table.conflicts[self.conflict]
        return work_out(table, conflict, self.action, conflict.judgement or Judgement())

    def _outcome(self, table: DragonsTable, read: Result) -> str:
        if self.action.type == "finisher":
            energy = energy_of(table.characters[self.action.target], table.conflicts[self.conflict].type)
            if read.success and table.rulings.finishes(read.effect, energy):
                return _DEFEAT
        return read.outcome

    def involves(self, state: DragonsTable) -> tuple[str, ...]:
        return tuple(filter(None, (self.action.who, self._working(state).defender)))

    def odds(self, state: DragonsTable) -> Bars:
        terms, rulings = self._working(state).terms, state.rulings
        readings = exertion.results(terms, rulings)
        chances = readings.map(lambda read: self._outcome(state, read), (_DEFEAT, *exertion.OUTCOMES))
        bars: tuple[Bar, ...] = (Bar("success", chances["success"], "good"),)
        if self.action.type == "finisher":
            bars = (
                Bar("defeats the target", chances[_DEFEAT], "good", _DEFEAT),
                Bar("succeeds, but too weak", chances["success"], "mixed", "success"),
            )
        sizes = [read.effect for read in readings if read.success]
        note = f"{rulings.size_word} {_span(sizes)} on a success. " if sizes else ""
        note += f"Cost {_span([read.cost for read in readings])}."
        return Bars(
            dice_text.show_terms(terms, rulings), (*bars, Bar("failure", chances["failure"], "bad")), note
        )

    def own_odds(self, state: DragonsTable) -> Bars | None:
        if state.characters[self.action.who].hidden:
            return None
        dice = self.action.dice
        highest = Distribution(Counter({face: face**dice - (face - 1) ** dice for face in range(1, 7)}))
        return Bars.of(f"The highest of {dice}d6", highest, note="The target number is hidden.")

    def step(self, state: DragonsTable, answer: Answer) -> Step[DragonsTable]:
        (faces,), working, who = answer.faces, self._working(state), self.action.who
        read, involved = exertion.result(faces, working.terms, state.rulings), self.involves(state)
        events = [
            *_show_working(state, working),
            dice_text.explain(faces, working.terms, state.rulings, involved),
        ]
        if working.defender and state.characters[working.defender].hidden:
            # The marked dice would give the target number away, so players get them bare.
            events.insert(
                0, Event("roll", f"{who} rolls.", tuple(Face(6, face) for face in faces), about=(who,))
            )
        events.append(replace(dice_text.verdict(read, self.title), outcome=self._outcome(state, read)))
        if self.action.type == "finisher" and self._outcome(state, read) == "success":
            wasted = f"Finisher lands, but is too weak to defeat {self.action.target}."
            events[-1] = replace(events[-1], text=wasted, data={"tone": "mixed"})
        if read.success and self.action.type in ("alter", "invented"):
            return Step(state, tuple(events), Alteration(**self.turn, size=read.effect, cost=read.cost))
        return conclude(state, self.conflict, who, read.cost, events, lambda table: self._apply(table, read))

    def _apply(self, table: DragonsTable, read: Result) -> Step[DragonsTable]:
        action, conflict = self.action, table.conflicts[self.conflict]
        if not read.success:
            return Step(table)
        if action.type == "assault":
            return lose_energy(table, action.target, conflict.type, read.effect)
        if action.type == "escape":
            return put_out(table, self.conflict, action.who, "escaped")
        if self._outcome(table, read) == _DEFEAT:
            return put_out(table, self.conflict, action.target, "defeated")
        if self.grants is None or not read.effect:
            return Step(table)
        buff, name = replace(self.grants, amount=self.grants.amount * read.effect), self.known_as(table)
        buffs = modifiers.added(conflict.participants[action.target].buffs, name, buff)
        told = f"{name} gives {action.target} {modifier_text.describe(buff, table.rulings)}."
        after = with_participant(table, self.conflict, action.target, buffs=buffs)
        changes = after.changes_to(action.target, table)
        return Step(after, (Event("modifier", told, about=(action.target,), changes=changes),))


def _span(values: list[int]) -> str:
    return f"{min(values)} to {max(values)}" if min(values) < max(values) else str(values[0])


def _show_working(table: DragonsTable, working: Working) -> list[Event]:
    who, parts = working.action.who, working.parts
    against = (f"{working.defender}: " if working.defender else "") + show_parts(parts["vs"])
    sentences = [f"{who}: {show_parts(parts['technique'])}.", f"Against {against}."]
    for stat in ("effect", "cost", "need"):
        if parts[stat]:
            changes = words.series(f"{name} {amount:+}" for name, amount in parts[stat])
            sentences.append(f"To {modifier_text.stat_name(stat, table.rulings)}: {changes}.")
    return [Event("technique", " ".join(sentences), about=(who, working.defender))]


@dataclass(frozen=True, kw_only=True)
class PickOpposer(Turn):
    """The GM says who stands in the way of an Escape."""

    kind = "pick_opposer"

    def ask(self, state: DragonsTable) -> Choice:
        conflict, who = self.require_standing(state), self.action.who
        others = tuple(map(Option, rivals(conflict, who)))
        return Choice(f"Who opposes the Escape of {who}?", GM, others, (pursuer(state, conflict, who),))

    def step(self, state: DragonsTable, answer: Answer) -> Step[DragonsTable]:
        throw = replace(ExertionThrow(**self.turn), action=replace(self.action, target=answer.pick))
        return Step(state, (Event("action", f"{answer.pick} opposes the Escape."),), throw)
