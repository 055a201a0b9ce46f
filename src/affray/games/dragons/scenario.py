"""A Dragons scenario file."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, ClassVar, Literal, get_args

from pydantic import Field, WithJsonSchema

from affray import limits, words
from affray.games.dragons.moves import course
from affray.games.dragons.moves.fields import SPELLINGS
from affray.games.dragons.rules import conflict as conflicts
from affray.games.dragons.rules import modifiers
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.sheet import (
    SPHERE_OF,
    SPHERES,
    Character,
    Modifier,
    Modifiers,
    On,
    Stat,
    read_skill,
)
from affray.games.dragons.state import ACTIONS, DragonsTable
from affray.kit.files import (
    FileModel,
    Name,
    Problem,
    ScenarioFile,
    attempt,
    listed,
    named,
    namesakes,
    whole,
    word,
)
from affray.kit.moves import Step
from affray.kit.sheet_files import Hidden, SheetKeys, admit, with_keys

ConflictWord = Annotated[
    Literal["physical", "mental", "soul", "social"] | None, word(*SPHERE_OF, "social", what="conflict")
]
ActionWord = Annotated[
    Literal["assault", "finisher", "escape", "buff", "debuff", "alter"] | None,
    word(*ACTIONS, what="action", also={"alter situation": SPELLINGS["alter situation"]}),
]


class SituationFile(FileModel):
    name: Name = "Modifier"
    stat: Annotated[
        Stat,
        word(*get_args(Stat), what="stat", also={"power": SPELLINGS["power"]}),
        WithJsonSchema({"enum": [*get_args(Stat), "power"]}),
    ]
    """What it moves. need is the dice needed on target, and energy is Energy at the start of a conflict."""
    amount: Annotated[int, whole(-limits.ENERGY, limits.ENERGY)]
    action: ActionWord = None
    """Only for this type of action."""
    theme: Name = ""
    """Only for actions of this theme, such as fire."""

    def modifier(self) -> Modifier:
        return Modifier(stat=self.stat, amount=self.amount, action=self.action or "", theme=self.theme)

    def problems(self) -> Iterable[Problem]:
        if self.stat in ("arete", "energy"):
            yield ("stat",), f"The situation cannot move {self.stat}. Put this modifier on a sheet."


class ModifierFile(SituationFile):
    on: Annotated[On, word(*get_args(On), what="value for on")] = "outgoing"
    """Actions that the holder makes, or faces; always is the holder's Technique in attack and defence."""
    conflict: ConflictWord = None
    """Only in this type of conflict."""
    skill: Name = ""
    """With stat = "arete": the Skill Edge."""

    def modifier(self) -> Modifier:
        only_in = conflicts.read_type(self.conflict) if self.conflict else ""
        return replace(super().modifier(), on=self.on, conflict=only_in, skill=self.skill)

    def problems(self) -> Iterable[Problem]:
        return attempt((), lambda: modifiers.require_sense(self.modifier()))


@with_keys(Character)
class SheetFile(SheetKeys):
    loose_columns = "spheres"
    spellings: ClassVar[Mapping[str, str]] = {
        "defense": "defence",
        "defeat condition": "defeat",
        "skill edges": "skills",
    }

    skills: Annotated[dict[str, Name], named()] = Field(default_factory=dict)
    """Each Skill Edge, with the lifepath that it belongs to."""
    modifiers: Annotated[tuple[ModifierFile, ...], listed] = ()
    """Birthrights and equipment."""

    def problems(self) -> Iterable[Problem]:
        yield from super().problems()
        for place, modifier in enumerate(self.modifiers):
            yield from attempt(
                ("modifiers", place, "skill"), partial(read_skill, modifier.skill, self.skills)
            )

    def sheet(self, rulings: Rulings) -> Character:
        held: Modifiers = {}
        for written in self.modifiers:
            modifier = replace(written.modifier(), skill=read_skill(written.skill, self.skills))
            held = modifiers.added(held, written.name, modifier)
        sheet = replace(Character(**self.parts()), modifiers=held)
        return sheet.completed(dict.fromkeys(SPHERES, rulings.average))

    @classmethod
    def written(cls, name: str, sheet: Character) -> dict[str, Any]:
        held = [
            {"name": title, "amount": each.amount}
            | {k: v for k, v in vars(each).items() if v and k != "actions_left"}
            for title, each in sheet.modifiers.items()
        ]
        own = {"skills": dict(sheet.skills), "modifiers": held}
        return super().written(name, sheet) | {key: value for key, value in own.items() if value}


class FoeFile(SheetFile):
    hidden: Hidden = False


class DragonsFile(ScenarioFile):
    conflict: ConflictWord = None
    """Which Energy Pool is tracked: physical, mental, or soul (also called social)."""
    situation: Annotated[tuple[SituationFile, ...], listed] = ()
    """Modifiers on everyone's actions."""
    party: Annotated[tuple[SheetFile, ...], listed] = ()
    foes: Annotated[tuple[FoeFile, ...], listed] = ()
    """Characters whom the GM plays."""

    def problems(self) -> Iterable[Problem]:
        yield from namesakes(party=self.party, foes=self.foes)
        sides = {
            words.fold(vars(sheet)["side"] or key)
            for key in ("party", "foes")
            for sheet in getattr(self, key)
        }
        if self.conflict and len(sides) < 2:
            yield (
                ("conflict",),
                "A conflict needs two sides. Add [[party]] and [[foes]], or leave this key out.",
            )
        if self.situation and not self.conflict:
            yield ("situation",), 'A situation belongs to a conflict. Add one, such as conflict = "physical".'


def enter(table: DragonsTable, file: DragonsFile) -> Step[DragonsTable]:
    seated, names = admit(table, file.party, file.foes, conflict=bool(file.conflict))
    if not file.conflict:
        return seated
    conflict_type = conflicts.read_type(file.conflict)
    entrants = {
        names[each.name]: conflicts.participant(each.sheet(table.rulings), conflict_type)
        for each in (*file.party, *file.foes)
    }
    step, name = course.start(seated.state, file.conflict, conflict_type, entrants)
    table, events = step.state, [*seated.events, *step.events]
    for written in file.situation:
        step = course.set_situation(table, name, written.name, written.modifier())
        table = step.state
        events[-1:-1] = step.events
    return Step(table, tuple(events))
