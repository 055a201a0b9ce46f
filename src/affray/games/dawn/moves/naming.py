"""The GM's question after a roll: what the complication is."""

from dataclasses import dataclass

from affray import words
from affray.errors import Illegal
from affray.games.dawn.moves.complicating import take_steps, with_die
from affray.games.dawn.rules.complications import worsened
from affray.games.dawn.rules.ladder import LARGEST
from affray.games.dawn.state import Table
from affray.kit.events import Event
from affray.kit.moves import Exchange, Step
from affray.kit.prompts import GM, Answer, Choice, Option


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
        moved = take_steps(with_die(state, who, taken.name, taken.before), who, name, taken.steps)
        if not taken.before:
            named = Event("complication", f"{who}: the d{taken.after} complication is {name}.", about=(who,))
            return Step(moved.state, (named,), then)
        events = [Event("complication", f"{who}: {taken.name} stays a d{taken.before}.", about=(who,))]
        events += moved.events
        if state.characters[who].out and not moved.state.characters[who].out:
            seen = () if state.characters[who].engaged else (who,)
            events.append(Event("out", f"{who} stays in the scene after all.", about=seen))
        return Step(moved.state, tuple(events), then)
