"""A Dragons scenario file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, ClassVar, Literal, get_args

from pydantic import Field, WithJsonSchema

from affray import limits, words
from affray.games.dragons.moves import course
from affray.games.dragons.moves.fields import SPELLINGS
from affray.games.dragons.rules import conflict as conflicts
from affray.games.dragons.rules import modifiers
from affray.games.dragons.rulings import Rulings
from affray.games.dragons.sheet_entries import read_skill, read_skills, read_spheres, rewritten
from affray.games.dragons.state import (
    ACTIONS,
    SPHERE_OF,
    SPHERES,
    Character,
    Modifier,
    Modifiers,
    On,
    Stat,
    Table,
)
from affray.kit.files import (
    FileModel,
    Name,
    Problem,
    Prose,
    ScenarioFile,
    Switch,
    attempt,
    listed,
    named,
    namesakes,
    whole,
    word,
)
from affray.kit.game import admit
from affray.kit.moves import Step

Rating = Annotated[int, whole(0, limits.ENERGY)]
Names = Annotated[tuple[Name, ...], listed]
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


class SheetFile(FileModel):
    loose_columns = "spheres"
    spellings: ClassVar[Mapping[str, str]] = {
        "defense": "defence",
        "defeat condition": "defeat",
        "skill edges": "skills",
    }

    name: Name
    spheres: Annotated[dict[str, Rating], named(*SPHERES)]
    """Soma, Sophia (or Sophis) and Pneuma. One that is left out is average for the edition."""
    lifepaths: Annotated[dict[str, Rating], named()] = Field(default_factory=dict)
    """Each lifepath, with its Arete."""
    skills: Annotated[dict[str, Name], named()] = Field(default_factory=dict)
    """Each Skill Edge, with the lifepath that it belongs to."""
    attack: Name = ""
    """The Skill Edge that they usually act with."""
    defence: Name = ""
    """The Skill Edge that they usually defend with."""
    themes: Names = ()
    """The themes of their usual Assaults and Finishers, such as fire."""
    sources: Names = ()
    """The spells and Edges that let them Buff, Debuff or Alter the Situation."""
    defeat: Prose = ""
    """Their Defeat Condition."""
    side: Name = ""
    """Their side, if it is not party or foes."""
    modifiers: Annotated[tuple[ModifierFile, ...], listed] = ()
    """Birthrights and equipment."""

    def problems(self) -> Iterable[Problem]:
        yield from attempt(("spheres",), lambda: read_spheres(self.spheres, {}))
        yield from attempt(("skills",), lambda: read_skills(self.skills, self.lifepaths))
        for key in ("attack", "defence"):
            yield from attempt((key,), partial(read_skill, getattr(self, key), self.skills))
        for place, modifier in enumerate(self.modifiers):
            yield from attempt(
                ("modifiers", place, "skill"), partial(read_skill, modifier.skill, self.skills)
            )

    def character(self, rulings: Rulings) -> Character:
        held: Modifiers = {}
        for written in self.modifiers:
            modifier = replace(written.modifier(), skill=read_skill(written.skill, self.skills))
            held = modifiers.added(held, written.name, modifier)
        plain = Character(
            spheres=dict.fromkeys(SPHERES, rulings.average),
            sources=self.sources,
            themes=self.themes,
            defeat=self.defeat,
            side=self.side,
            modifiers=held,
        )
        return rewritten(plain, self.spheres, self.lifepaths, self.skills, self.attack, self.defence)


class FoeFile(SheetFile):
    hidden: Switch = False
    """Keep the name and the numbers from the players."""

    def character(self, rulings: Rulings) -> Character:
        return replace(super().character(rulings), party=False, hidden=self.hidden)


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
        sides = {words.fold(sheet.side or key) for key in ("party", "foes") for sheet in getattr(self, key)}
        if self.conflict and len(sides) < 2:
            yield (
                ("conflict",),
                "A conflict needs two sides. Add [[party]] and [[foes]], or leave this key out.",
            )
        if self.situation and not self.conflict:
            yield ("situation",), 'A situation belongs to a conflict. Add one, such as conflict = "physical".'


def enter(table: Table, file: DragonsFile) -> Step[Table]:
    def characters(sheets: Sequence[SheetFile]) -> dict[str, Character]:
        return {sheet.name: sheet.character(table.rulings) for sheet in sheets}

    party, foes = characters(file.party), characters(file.foes)
    seated, names = admit(table, party, foes, conflict=bool(file.conflict))
    if not file.conflict:
        return seated
    conflict_type = conflicts.read_type(file.conflict)
    entrants = {
        names[who]: conflicts.participant(sheet, conflict_type) for who, sheet in (party | foes).items()
    }
    step, name = course.start(seated.state, file.conflict, conflict_type, entrants)
    table, events = step.state, [*seated.events, *step.events]
    for written in file.situation:
        step = course.set_situation(table, name, written.name, written.modifier())
        table = step.state
        events[-1:-1] = step.events
    return Step(table, tuple(events))
