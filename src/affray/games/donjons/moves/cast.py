"""The moves that bring characters to the table, change their sheets and take them away."""

from dataclasses import replace
from typing import Annotated

from affray import words
from affray.games.donjons.sheet import Character
from affray.games.donjons.state import DonjonsTable
from affray.kit import Flag, Step
from affray.kit.full import Editing, Joining, Removing


class Join(Joining[DonjonsTable]):
    """Bring a character to the table."""

    sheet = Character

    npc: Annotated[bool, Flag("The Judge plays this one", gm=True)] = False
    hidden: Annotated[bool, Flag("Hidden from the players", gm=True, when=lambda _, given: given["npc"])] = (
        False
    )

    def parts(self) -> dict[str, object]:
        return super().parts() | {"party": not self.npc, "hidden": self.hidden}

    def begin(self, state: DonjonsTable) -> Step[DonjonsTable]:
        name = words.fresh_name(self.name, state.names_taken()) if self.npc else self.name
        return Joining.begin(replace(self, name=name), state)


class EditSheet(Editing[DonjonsTable]):
    """Change parts of a sheet: shed a Disadvantage after a rest, learn a Trade. A part given is replaced."""

    sheets = (Character,)


class Remove(Removing[DonjonsTable]):
    """Take a character away from the table, with any tasks that still wait for them."""

    def release(self, state: DonjonsTable) -> Step[DonjonsTable]:
        if not (tasks := state.conflict):
            return Step(state)
        to_go = (task for task in tasks.to_go if task.who != self.who)
        return Step(replace(state, conflict=replace(tasks, tasks=(*tasks.tasks[: len(tasks.done)], *to_go))))
