"""A character's sheet."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal, Self

from annotated_types import Interval

from affray import limits, words
from affray.errors import Malformed
from affray.kit.params import Given, Name, One, Ratings, Some, Text, read_pairs
from affray.kit.parts import Part
from affray.kit.prompts import Option
from affray.kit.references import Key, Trait, Words
from affray.kit.state import Sheet

NO_SKILL = "none"

ConflictType = Literal["physical", "mental", "soul"]
Stat = Literal["technique", "effect", "cost", "need", "arete", "energy"]
On = Literal["outgoing", "incoming", "always"]
SPHERE_OF: Mapping[ConflictType, str] = {"physical": "Soma", "mental": "Sophia", "soul": "Pneuma"}
SPHERES = tuple(SPHERE_OF.values())

Rating = Annotated[int, Interval(ge=0, le=limits.ENERGY)]
Amount = Annotated[int, Interval(ge=-limits.ENERGY, le=limits.ENERGY)]
Count = Annotated[int, Interval(ge=0)]


@dataclass(frozen=True, kw_only=True)
class Modifier:
    """A Birthright, a piece of equipment, the situation, a buff or a debuff.

    It changes the actions that its holder makes ("outgoing") or faces ("incoming"). One that is on "always"
    changes the holder's own Technique in defence too. `action`, `theme` and `conflict` narrow it, and `skill`
    names the Edge whose Arete it moves.
    """

    stat: Stat
    amount: Amount
    on: On = "outgoing"
    action: Key = ""
    theme: Words = ""
    conflict: ConflictType | Literal[""] = ""
    skill: Trait = ""
    actions_left: Count | None = None

    @property
    def worth(self) -> int:
        """Its amount, counted as good or bad for its holder."""
        return -self.amount if (self.stat in ("cost", "need")) != (self.on == "incoming") else self.amount


Modifiers = Mapping[str, Modifier]


def read_sphere(typed: str) -> str:
    return "Sophia" if words.fold(typed) == "sophis" else words.match(typed, SPHERES, "Sphere")


def read_skill(written: str, skills: Iterable[str]) -> str:
    return "" if words.fold(written) in ("", NO_SKILL) else words.match(written, skills, "Skill Edge")


def _read_edges(typed: Iterable[str]) -> dict[str, str]:
    """From "Aerobatics = Skydancer", or from a name alone, whose lifepath is then left open."""
    return read_pairs([item if "=" in item or ":" in item else f"{item} =" for item in typed], "Skill Edges")


def _show_edges(skills: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(f"{skill} = {lifepath}" for skill, lifepath in skills.items())


def _spheres(sheet: "Character") -> dict[str, int]:
    spheres = {read_sphere(name): rating for name, rating in sheet.spheres.items()}
    if len(spheres) < len(sheet.spheres):
        raise Malformed("Sophia and Sophis are one Sphere. Keep one.")
    return spheres


def _skills(sheet: "Character") -> dict[str, str]:
    """A Skill Edge with no lifepath named belongs to the only one, or to the one of its own name."""
    if words.matches(NO_SKILL, sheet.skills):
        raise Malformed(f"'{NO_SKILL}' stands for no skill at all. Give the Skill Edge another name.")
    only = next(iter(sheet.lifepaths)) if len(sheet.lifepaths) == 1 else ""
    return {
        skill: words.match(lifepath or only or skill, sheet.lifepaths, f"lifepath for {skill}")
        for skill, lifepath in sheet.skills.items()
    }


def _usual_edge(label: str, about: str) -> tuple[One, Part]:
    def edges(table: object, given: Given) -> list[Option]:
        skills = given["skills"] if isinstance(given["skills"], Mapping) else _read_edges(given["skills"])
        return [*map(Option, skills), Option(NO_SKILL, "No skill")]

    def first(table: object, given: Given) -> str:
        return next(iter(_read_edges(given["skills"])), "")

    return One(label, edges, noun="Skill Edge", fill=first, more=True), Part(about=about)


_ATTACK = _usual_edge("Usually attacks with", "The Skill Edge that they usually act with.")
_DEFENCE = _usual_edge("Usually defends with", "The Skill Edge that they usually defend with.")


@dataclass(frozen=True, kw_only=True)
class Character(Sheet):
    """`attack`, `themes` and `defence` are what they use unless an action says otherwise.

    `energy` has the pools that a conflict has opened, and `conditions` the Defeat Conditions suffered.
    """

    spheres: Annotated[
        Mapping[Key, int],
        Ratings(
            "Spheres",
            0,
            limits.ENERGY,
            names=SPHERES,
            fill=lambda table, _: dict.fromkeys(SPHERES, table.rulings.average),
        ),
        Part(
            about="Soma, Sophia (or Sophis) and Pneuma. One that is left out is average for the edition.",
            check=_spheres,
        ),
    ]
    lifepaths: Annotated[Mapping[Trait, int], Ratings("Lifepaths, with their Arete", 0, limits.ENERGY)] = (
        field(default_factory=dict)
    )
    skills: Annotated[
        Mapping[Trait, Trait],
        Some("Skill Edges, each as Aerobatics = Skydancer", write_in=True),
        Part(store=_read_edges, show=_show_edges, check=_skills),
    ] = field(default_factory=dict)
    attack: Annotated[Trait, *_ATTACK] = ""
    defence: Annotated[Trait, *_DEFENCE] = ""
    sources: Annotated[
        tuple[Trait, ...],
        Some("Spells and other sources of buffs", write_in=True, more=True),
        Part(about="The spells and Edges that let them Buff, Debuff or Alter the Situation."),
    ] = ()
    themes: Annotated[
        tuple[Words, ...],
        Some("Themes of the usual attack", write_in=True, more=True),
        Part(about="The themes of their usual Assaults and Finishers, such as fire."),
    ] = ()
    defeat: Annotated[Words, Text("Usual Defeat Condition", more=True)] = ""
    side: Annotated[
        Words,
        Name("Side, if not the usual one", gm=True, more=True),
        Part(about="Their side, if it is not party or foes."),
    ] = ""
    modifiers: Mapping[Trait, Modifier] = field(default_factory=dict)
    energy: Mapping[ConflictType, Rating] = field(default_factory=dict)
    conditions: tuple[Trait, ...] = ()

    def checked(self) -> Self:
        attack, defence = (read_skill(edge, self.skills) for edge in (self.attack, self.defence))
        return replace(super().checked(), attack=attack, defence=defence)

    def checked_after(self, old: Self) -> Self:
        gone = old.lifepaths.keys() - self.lifepaths.keys()
        skills = {skill: path for skill, path in self.skills.items() if path not in gone}
        lost = old.skills.keys() - skills.keys()
        attack, defence = ("" if edge in lost else edge for edge in (self.attack, self.defence))
        return replace(self, skills=skills, attack=attack, defence=defence).completed(old.spheres)

    def completed(self, spheres: Mapping[str, int]) -> Self:
        """Checked, and with these ratings for the Spheres that it leaves out."""
        sheet = self.checked()
        return replace(sheet, spheres={**spheres, **sheet.spheres})

    def names(self) -> list[str]:
        return [*self.lifepaths, *self.skills, *self.sources, *self.modifiers, *self.conditions]

    def __str__(self) -> str:
        skills = (f"{skill} +{self.lifepaths.get(lifepath, 0)}" for skill, lifepath in self.skills.items())
        spheres = (f"{name} {rating}" for name, rating in self.spheres.items())
        return "; ".join(filter(None, map(", ".join, (spheres, skills, self.sources))))
