"""Complications: how they rise and fall, and the dice that they give the other side."""

from dataclasses import dataclass

from affray import limits, words
from affray.errors import Illegal, TooLarge
from affray.games.dawn.rules.ladder import GONE, LARGEST, SMALLEST, step_down, step_up
from affray.games.dawn.sheet import Character
from affray.games.dawn.state import Table, changed
from affray.kit.events import Event
from affray.kit.moves import Exchange, Step
from affray.kit.prompts import GM, Answer, Choice, Option
from affray.kit.state import sheet_of

UNNAMED = "Setback"


def worsened(die: int, steps: int) -> int:
    """The first step makes a d6, or raises the complication that is there."""
    return step_up(die or SMALLEST, steps) if steps else die


def steps_to(complication: int) -> int:
    """How far up the ladder a complication is. None and a d4 are both one step from a d6."""
    return max(complication - SMALLEST, 0) // 2


def largest(sheet: Character) -> str:
    return max(sheet.complications, key=sheet.complications.__getitem__, default="")


def largest_die(sheet: Character) -> int:
    return max(sheet.complications.values(), default=GONE)


def treatable(table: Table, who: str) -> dict[str, int]:
    """What can be stepped down. Nothing brings someone who is out back into a conflict."""
    sheet = sheet_of(table.characters, who)
    return {} if sheet.out and table.in_conflict else dict(sheet.complications)


def _with_die(table: Table, who: str, name: str, die: int) -> Table:
    held = {**table.characters[who].complications, name: die}
    if len(held) > limits.ITEMS:
        raise TooLarge(f"Nobody holds more than {limits.ITEMS} complications. Raise one that is there.")
    return changed(table, who, complications={key: size for key, size in held.items() if size != GONE})


def take_steps(table: Table, who: str, name: str, steps: int) -> Step[Table]:
    sheet = sheet_of(table.characters, who)
    name = next(iter(words.matches(name, sheet.complications)), name)
    before = sheet.complications.get(name, GONE)
    after = worsened(before, steps)
    said = f"{who}: {name} rises from d{before} to d{after}." if before else f"{who} takes {name} d{after}."
    events = [Event("complication", said, about=(who,))]
    if after == LARGEST and not sheet.out:
        events.append(Event("out", f"{who} is out of the scene.", about=() if sheet.engaged else (who,)))
    return Step(_with_die(table, who, name, after), tuple(events))


def ease(table: Table, who: str, name: str, steps: int = 1) -> Step[Table]:
    before = table.characters[who].complications[name]
    after = step_down(before, steps)
    said = f"{who}: {name} steps down from d{before} to d{after}." if after else f"{who} is rid of {name}."
    return Step(_with_die(table, who, name, after), (Event("complication", said, about=(who,)),))


@dataclass(frozen=True, kw_only=True)
class Taken:
    """Steps that a roll put on a complication, which was `before` in size, or 0 if it is new."""

    who: str
    name: str
    before: int
    steps: int

    @property
    def after(self) -> int:
        return worsened(self.before, self.steps)


@dataclass(frozen=True, kw_only=True)
class NameComplication(Exchange[Table]):
    """The GM names a new complication, or picks which rises.

    The largest has already taken the steps, so play need not wait. Another answer moves them.
    """

    kind = "name_complication"
    taken: tuple[Taken, ...]

    def _still_open(self, table: Table) -> list[Taken]:
        still = [
            each
            for each in self.taken
            if each.who in table.characters
            and table.characters[each.who].complications.get(each.name) == each.after
        ]
        if not still:
            raise Illegal("The complication has changed since, so its steps stay where they are.")
        return still

    def ask(self, state: Table) -> Choice:
        taken = self._still_open(state)[0]
        held = {**state.characters[taken.who].complications, taken.name: taken.before}
        options = []
        for name, die in held.items():
            after = worsened(die, taken.steps)
            hint = (f"up from d{die}" if die else "new") + ", and out" * (after == LARGEST)
            options.append(Option(name, hint=hint, die=after, owner=taken.who))
        steps = words.count(taken.steps, "step")
        text = (
            f"Which complication of {taken.who} takes the {steps}? Pick one, or name a new one."
            if any(held.values())
            else f"Name the new complication of {taken.who}."
        )
        return Choice(text, GM, tuple(options), (taken.name,), write_in=True, about=(taken.who,))

    def step(self, state: Table, answer: Answer) -> Step[Table]:
        taken, *rest = self._still_open(state)
        then = NameComplication(taken=tuple(rest)) if rest else None
        name, who = words.name(answer.pick, "A complication's name"), taken.who
        if name == taken.name:
            return Step(state, then=then)
        moved = take_steps(_with_die(state, who, taken.name, taken.before), who, name, taken.steps)
        if not taken.before:
            named = Event("complication", f"{who}: the d{taken.after} complication is {name}.", about=(who,))
            return Step(moved.state, (named,), then)
        events = [Event("complication", f"{who}: {taken.name} stays a d{taken.before}.", about=(who,))]
        events += moved.events
        if state.characters[who].out and not moved.state.characters[who].out:
            seen = () if state.characters[who].engaged else (who,)
            events.append(Event("out", f"{who} stays in the scene after all.", about=seen))
        return Step(moved.state, tuple(events), then)
