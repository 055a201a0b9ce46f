"""The GM's question after a roll: what the complication is."""

from dataclasses import dataclass, replace

from affray import words
from affray.errors import Illegal
from affray.games.dawn.moves.complicating import take_steps, with_die
from affray.games.dawn.rules.complications import UNNAMED, steps_to, worsened
from affray.games.dawn.rules.ladder import GONE, LARGEST, SMALLEST, step_down
from affray.games.dawn.state import DawnTable
from affray.kit.events import Event
from affray.kit.moves import Exchange, Step
from affray.kit.prompts import GM, Answer, Choice, Option
from affray.kit.references import Trait, Who


@dataclass(frozen=True, kw_only=True)
class Taken:
    """Steps that a roll put on a complication, which was `before` in size, or 0 if it is new."""

    who: Who
    name: Trait
    before: int
    steps: int

    @property
    def after(self) -> int:
        return worsened(self.before, self.steps)

    def as_it_stands(self, table: DawnTable) -> "Taken | None":
        """Play goes on while the GM thinks. A new complication is named whole, and an old one gives back its steps."""
        if self.who not in table.characters:
            return None
        sheet = table.characters[self.who]
        named_since = self.before and self.name == UNNAMED and UNNAMED not in sheet.complications
        name = sheet.worst if named_since else self.name
        die = sheet.complications.get(name, GONE)
        if die <= self.before:
            return None
        if die == self.after:
            return replace(self, name=name)
        if not self.before:
            return replace(self, steps=steps_to(die))
        before = max(step_down(die, self.steps), self.before)
        return replace(self, name=name, before=before, steps=steps_to(die) - steps_to(before))


@dataclass(frozen=True, kw_only=True)
class NameComplication(Exchange[DawnTable]):
    """The GM names a new complication, or picks which rises.

    The largest has already taken the steps, so play need not wait. Another answer moves them.
    """

    kind = "name_complication"
    aside = True
    taken: tuple[Taken, ...]

    def _first_open(self, table: DawnTable) -> tuple[Taken, tuple[Taken, ...]]:
        """With those that wait behind it."""
        for place, each in enumerate(self.taken, 1):
            if now := each.as_it_stands(table):
                return now, tuple(later for later in self.taken[place:] if later.as_it_stands(table))
        raise Illegal("Those steps of complication are gone since, so there is nothing to name.")

    def midway(self, state: DawnTable) -> bool:
        """The answer may keep someone in the scene, and so the conflict open. Otherwise its end need not wait."""
        out = [now.who for each in self.taken if (now := each.as_it_stands(state)) and now.after == LARGEST]
        taker = state.live_timed and state.live_timed.who
        return any(who == taker or not state.standing(party=state.characters[who].party) for who in out)

    def ask(self, state: DawnTable) -> Choice:
        taken, _ = self._first_open(state)
        held = {**state.characters[taken.who].complications, taken.name: taken.before}
        options = []
        for name, die in held.items():
            after = worsened(die, taken.steps) or SMALLEST
            hint = (f"up from d{die}" if die else "new") + (", and out" if after == LARGEST else "")
            options.append(Option(name, hint=hint, die=after, owner=taken.who))
        steps = "step" if taken.steps == 1 else f"{taken.steps} steps"
        text = (
            f"Which complication of {taken.who} takes the {steps}? Pick one, or name a new one."
            if any(held.values()) and taken.steps
            else f"Name the new complication of {taken.who}."
        )
        return Choice(text, GM, tuple(options), (taken.name,), write_in=True, about=(taken.who,))

    def step(self, state: DawnTable, answer: Answer) -> Step[DawnTable]:
        taken, rest = self._first_open(state)
        then = NameComplication(taken=rest) if rest else None
        name, who = words.name(answer.pick, "A complication's name"), taken.who
        if name == taken.name:
            return Step(state, then=then)
        die, without = (
            state.characters[who].complications[taken.name],
            with_die(state, who, taken.name, taken.before),
        )
        if not taken.before and not words.matches(name, without.characters[who].complications):
            table = with_die(without, who, name, die)
            changes = tuple(replace(each, tone="plain") for each in table.changes_to(who, state))
            named = Event(
                "complication", f"{who}: the d{die} complication is {name}.", about=(who,), changes=changes
            )
            return Step(table, (named,), then)
        moved = take_steps(without, who, name, taken.steps)
        left = f"stays a d{taken.before}" if taken.before else "is taken back"
        events = [Event("complication", f"{who}: {taken.name} {left}.", about=(who,)), *moved.events]
        if state.characters[who].out and not moved.state.characters[who].out:
            seen = () if state.characters[who].engaged else (who,)
            events.append(
                Event(
                    "back",
                    f"{who} stays in the scene after all.",
                    about=seen,
                    target=who,
                    data={"withdraws": "out"},
                )
            )
        return Step(moved.state, tuple(events), then)
