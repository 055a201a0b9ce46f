"""Alter Situation, and action types that the GM invents: the GM decides what a success does."""

from dataclasses import dataclass, replace
from functools import partial

from affray import limits, words
from affray.games.dragons.moves.course import lose_energy, put_out, set_situation
from affray.games.dragons.moves.modifier_text import stat_name
from affray.games.dragons.moves.turn import Turn, conclude
from affray.games.dragons.rules import modifiers
from affray.games.dragons.rules.conflict import rivals, standing, with_conflict, with_participant
from affray.games.dragons.sheet import Modifier, Stat
from affray.games.dragons.state import Conflict, DragonsTable
from affray.kit.events import Event
from affray.kit.moves import Step
from affray.kit.prompts import GM, Answer, Choice, Option
from affray.kit.references import Key, Who

_CHANGES = {
    "story": "Only the story",
    "modifier": "A modifier on everyone",
    "lift": "Lift a modifier from everyone",
    "wipe": "Wipe buffs and debuffs",
    "drain": "Drain Energy",
    "defeat": "Defeat someone",
}
_STATS: tuple[Stat, ...] = ("technique", "effect", "cost")
_SHIFTS = {f"{stat} {way}": (stat, sign) for stat in _STATS for way, sign in (("down", -1), ("up", 1))}
_HALVES = {"half": 1, "once": 2, "twice": 4, "thrice": 6}


@dataclass(frozen=True, kw_only=True)
class Alteration(Turn):
    """The GM's answers so far: the kind of `change`, what it falls `upon`, and its size."""

    kind = "alteration"
    size: int
    cost: int
    change: Key = ""
    upon: tuple[Who, ...] = ()
    amount: int | None = None

    def midway(self, state: DragonsTable) -> bool:
        return True

    def ask(self, state: DragonsTable) -> Choice:
        conflict = self.require_standing(state)
        if self.amount is not None:
            return Choice("On which theme, such as fire? Skip for every action.", GM, least=0, write_in=True)
        if self.upon:
            sizes = tuple(
                Option(word, word.capitalize(), str(self.size * n // 2)) for word, n in _HALVES.items()
            )
            return Choice(f"How much of the {state.rulings.size_word}?", GM, sizes, ("once",))
        if options := self._subjects(state, conflict, self.change):
            return self._ask_upon(state, conflict, options)
        changes = tuple(
            Option(key, label)
            for key, label in _CHANGES.items()
            if key == "story" or self._subjects(state, conflict, key)
        )
        question = f"{state.rulings.size_word} {self.size}: what does it change?"
        return Choice(question, GM, changes, ("story",), about=(self.action.who, self.action.target))

    def _subjects(self, table: DragonsTable, conflict: Conflict, change: str) -> list[str]:
        everyone = standing(conflict)
        return {
            "modifier": list(_SHIFTS) if len(conflict.situation) < limits.ITEMS else [],
            "lift": list(conflict.situation),
            "wipe": [who for who in everyone if conflict.participants[who].buffs],
            "drain": everyone,
            "defeat": rivals(conflict, self.action.who) if self.action.type == "invented" else [],
        }.get(change, [])

    def _ask_upon(self, table: DragonsTable, conflict: Conflict, subjects: list[str]) -> Choice:
        options = tuple(map(Option, subjects))
        if self.change == "modifier":
            options = tuple(
                Option(key, f"{stat_name(stat, table.rulings).capitalize()} {key.split()[-1]}")
                for key, (stat, _) in _SHIFTS.items()
            )
        if self.change in ("modifier", "lift"):
            return Choice("Which modifier?", GM, options, (subjects[0],))
        aimed = [self.action.target] if self.action.target else rivals(conflict, self.action.who)
        default = tuple(who for who in aimed if who in subjects) or (subjects[0],)
        return Choice(f"{_CHANGES[self.change]}: who?", GM, options, default, most=len(options))

    def step(self, state: DragonsTable, answer: Answer) -> Step[DragonsTable]:
        conflict = state.conflicts[self.conflict]
        if self.amount is not None:
            return self._conclude(state, theme=" ".join(answer.pick.split())[: limits.NAME_CHARS])
        if self.upon:
            decided = replace(self, amount=self.size * _HALVES[answer.pick] // 2)
            said = (
                f"The GM takes {answer.pick} the {state.rulings.size_word} of {self.size}: {decided.amount}."
            )
            taken = Event("multiple", said, about=tuple(filter(None, (self.action.who, self.action.target))))
            done = decided._conclude(state) if self.change == "drain" else Step(state, then=decided)
            return replace(done, events=(taken, *done.events))
        if self._subjects(state, conflict, self.change):
            decided = replace(self, upon=answer.picks)
            return (
                Step(state, then=decided)
                if self.change in ("modifier", "drain")
                else decided._conclude(state)
            )
        decided = replace(self, change=answer.pick)
        return decided._conclude(state) if answer.pick == "story" else Step(state, then=decided)

    def _conclude(self, table: DragonsTable, theme: str = "") -> Step[DragonsTable]:
        return conclude(
            table, self.conflict, self.action.who, self.cost, (), partial(self._apply, theme=theme)
        )

    def _apply(self, table: DragonsTable, theme: str) -> Step[DragonsTable]:
        conflict = table.conflicts[self.conflict]
        if self.change == "story":
            return Step(table, (Event("scene", "The GM tells what changes."),))
        if self.change == "lift":
            lifted = with_conflict(
                table, self.conflict, situation=modifiers.without(conflict.situation, self.upon[0])
            )
            return Step(lifted, (Event("modifier", f"{self.upon[0]} is lifted."),))
        if self.change == "modifier":
            stat, sign = _SHIFTS[self.upon[0]]
            modifier = Modifier(stat=stat, amount=sign * (self.amount or 0), theme=theme)
            return set_situation(table, self.conflict, self.known_as(table), modifier)
        events: list[Event] = []
        for who in filter(standing(conflict).__contains__, self.upon):
            step = self._befall(table, who)
            table, events = step.state, [*events, *step.events]
        return Step(table, tuple(events))

    def _befall(self, table: DragonsTable, who: str) -> Step[DragonsTable]:
        conflict = table.conflicts[self.conflict]
        if self.change == "drain":
            return lose_energy(table, who, conflict.type, self.amount or 0)
        if self.change == "defeat":
            return put_out(table, self.conflict, who, "defeated")
        wiped = Event(
            "modifier", f"{who} is rid of {words.series(conflict.participants[who].buffs)}.", about=(who,)
        )
        return Step(with_participant(table, self.conflict, who, buffs={}), (wiped,))
