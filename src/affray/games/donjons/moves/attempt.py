"""Attempting a task at the table: the roll, a Trade's rerolls, the result and the Misfortunes' story."""

from dataclasses import dataclass, replace

from affray import words
from affray.errors import Illegal
from affray.games.donjons.moves.story import dice_shown, explain, explain_reroll
from affray.games.donjons.moves.task_list import settle
from affray.games.donjons.odds import Odds
from affray.games.donjons.rules.task import Terms, reading, terms_of
from affray.games.donjons.rules.trades import rerolled, worth_rerolling
from affray.games.donjons.state import Done, DonjonsTable, Task
from affray.games.donjons.table_file import table_of
from affray.kit import Actor, Event, Faces, Option, Step, Target
from affray.kit.full import GM, Answer, Bars, Choice, Exchange, Hand, Roll, Unordered, sheet_of


def task_terms(table: DonjonsTable, task: Task) -> Terms:
    sheet = sheet_of(table.characters, task.who)
    rating = sheet.attributes[words.match(task.attribute, sheet.attributes, f"Attribute of {task.who}")]
    advantage = task.advantage + sum(name in sheet.advantages for name in task.circumstances)
    disadvantage = task.disadvantage + sum(name in sheet.disadvantages for name in task.circumstances)
    return terms_of(
        rating, task.level, advantage, disadvantage, sheet.trades.get(task.trade, 0), table.rulings
    )


@dataclass(frozen=True, kw_only=True)
class Attempt(Exchange[DonjonsTable]):
    """A task under way. `listed` is its place in the list of tasks, if it is on it."""

    who: Actor
    terms: Terms
    listed: int | None = None

    def holds(self) -> tuple[str, ...]:
        return (self.who or "the Judge's dice", *(() if self.listed is None else ("the list of tasks",)))

    def midway(self, state: DonjonsTable) -> bool:
        return not isinstance(self, TaskThrow)

    def involves(self, state: DonjonsTable) -> tuple[str, ...]:
        return (self.who,)

    def hand(self, label: str, dice: int) -> Hand:
        return Hand(label, self.who, (6,) * dice, reading=Unordered((6,) * dice, reading, self.terms))

    def require_standing(self, table: DonjonsTable) -> None:
        if self.who:
            sheet_of(table.characters, self.who)
        if self.listed is not None and not (
            table.conflict and table.to_go and len(table.conflict.done) == self.listed
        ):
            raise Illegal("Its task is no longer next on the list.")
        if not table_of(table.rulings.table).stand_in:
            table_of(table.rulings.table).require_level(self.terms.level)

    def conclude(
        self, table: DonjonsTable, faces: Faces, before: tuple[Event, ...] = ()
    ) -> Step[DonjonsTable]:
        rolled, told = explain(self.who, faces, self.terms, table.rulings)
        misfortunes = reading(faces, self.terms)[1]
        if self.listed is not None and table.conflict:
            passed = told.outcome in table_of(table.rulings.table).passing
            done = (*table.conflict.done, Done(result=told.outcome, passed=passed, misfortunes=misfortunes))
            table = replace(table, conflict=replace(table.conflict, done=done))
        settled = settle(table)
        story = TellMisfortunes(who=self.who, count=misfortunes) if misfortunes else None
        return Step(settled.state, (*before, rolled, told, *settled.events), story)


@dataclass(frozen=True, kw_only=True)
class TaskThrow(Attempt):
    kind = "throw"

    def ask(self, state: DonjonsTable) -> Roll:
        self.require_standing(state)
        name = self.who or "The Judge"
        return Roll(f"{name} rolls.", self.who, (self.hand(name, self.terms.dice),))

    def odds(self, state: DonjonsTable) -> Bars:
        return Odds(self.terms, table_of(state.rulings.table)).result_bars()

    def step(self, state: DonjonsTable, answer: Answer) -> Step[DonjonsTable]:
        (faces,) = answer.faces
        if not worth_rerolling(faces, self.terms):
            return self.conclude(state, faces)
        first = Event("roll", "The first throw.", dice_shown(faces, self.terms), about=(self.who,))
        return Step(state, (first,), PickRerolls(**vars(self), faces=faces))


@dataclass(frozen=True, kw_only=True)
class PickRerolls(Attempt):
    kind = "pick_rerolls"
    faces: Faces

    def ask(self, state: DonjonsTable) -> Choice:
        self.require_standing(state)
        return Choice(
            f"Which dice does the Trade reroll? Up to {self.terms.rerolls}.",
            self.who,
            tuple(
                Option(str(place), f"Die {place}", f"shows {face}", 6, face=face)
                for place, face in enumerate(self.faces, 1)
            ),
            default=tuple(str(place + 1) for place in worth_rerolling(self.faces, self.terms)),
            least=0,
            most=self.terms.rerolls,
            about=(self.who,),
        )

    def step(self, state: DonjonsTable, answer: Answer) -> Step[DonjonsTable]:
        places = tuple(sorted(int(pick) - 1 for pick in answer.picks))
        if not places:
            return self.conclude(state, self.faces)
        return Step(state, then=Reroll(**vars(self), places=places))


@dataclass(frozen=True, kw_only=True)
class Reroll(Attempt):
    kind = "reroll"
    faces: Faces
    places: tuple[int, ...]

    def ask(self, state: DonjonsTable) -> Roll:
        self.require_standing(state)
        return Roll("The Trade's reroll.", self.who, (self.hand("Reroll", len(self.places)),))

    def step(self, state: DonjonsTable, answer: Answer) -> Step[DonjonsTable]:
        picked = explain_reroll(self.who, self.faces, self.places, self.terms)
        return self.conclude(state, rerolled(self.faces, self.places, answer.faces[0]), (picked,))


@dataclass(frozen=True, kw_only=True)
class TellMisfortunes(Exchange[DonjonsTable]):
    """The Judge may attach a line of story to each Misfortune. They leave the result alone."""

    kind = "tell_misfortunes"
    aside = True
    who: Target
    count: int
    told: int = 0

    def ask(self, state: DonjonsTable) -> Choice:
        which = f"Misfortune {self.told + 1} of {self.count}" if self.count > 1 else "A Misfortune"
        which += f" for {self.who}" if self.who else ""
        return Choice(
            f"{which}: what goes awry? Write a line, or skip.", GM, least=0, write_in=True, about=(self.who,)
        )

    def step(self, state: DonjonsTable, answer: Answer) -> Step[DonjonsTable]:
        whose = f"{self.who}'s " if self.who else ""
        story = [
            Event("misfortune", f"{whose}Misfortune: {line}", about=(self.who,)) for line in answer.picks
        ]
        return Step(
            state, tuple(story), replace(self, told=self.told + 1) if self.told + 1 < self.count else None
        )
