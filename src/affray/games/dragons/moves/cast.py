"""The moves that bring characters to the table, change their sheets and take them away."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

from affray import limits, words
from affray.games.dragons.moves import fields
from affray.games.dragons.moves.scene import bring_in
from affray.games.dragons.rules.conflict import dropped
from affray.games.dragons.rules.technique import NO_SKILL
from affray.games.dragons.sheet_entries import describe, rewritten
from affray.games.dragons.state import SPHERES, Character, Table
from affray.kit.events import Event
from affray.kit.game import require_new, sheet_of, with_sheet
from affray.kit.moves import Move, Step
from affray.kit.params import Flag, Given, Name, Number, One, Ratings, Some, Text, read_pairs
from affray.kit.prompts import Option

_STAY_OUT = "none"
_IMPROVISED = "Instinct"


def _edges(given: Given) -> dict[str, Any]:
    """A Skill Edge with no lifepath named belongs to the one of its own name, or to the only one."""
    lifepaths = list(given["lifepaths"])
    items = (
        item if "=" in item or ":" in item else f"{item} = {lifepaths[0] if len(lifepaths) == 1 else item}"
        for item in given["skills"]
    )
    return read_pairs(list(items), "Skill Edges")


def _edge_options(table: Table, given: Given) -> list[Option]:
    return [*map(Option, _edges(given)), Option(NO_SKILL, "No skill")] if given["skills"] else []


def _first_edge(table: Table, given: Given) -> str:
    return next(iter(_edges(given)), "")


def _average(table: Table) -> dict[str, int]:
    return dict.fromkeys(SPHERES, table.rulings.average)


_SPHERES = Ratings("Spheres", 0, limits.ENERGY, names=SPHERES)
_LIFEPATHS = Ratings("Lifepaths, with their Arete", 0, limits.ENERGY)
_SKILLS = Some("Skill Edges, each as Aerobatics = Skydancer", write_in=True)
_ATTACK = One("Usually attacks with", _edge_options, noun="Skill Edge", more=True)
_DEFENCE = One("Usually defends with", _edge_options, noun="Skill Edge", more=True)
_SOURCES = Some("Spells and other sources of buffs", write_in=True, more=True)
_THEMES = Some("Themes of the usual attack", write_in=True, more=True)
_DEFEAT = Text("Usual Defeat Condition", more=True)
_SIDE = Name("Side, if not the usual one", gm=True, more=True)
_HIDDEN = Flag("Hidden from the players", gm=True)
_ENTERS = One(
    "Enters the conflict",
    lambda table, _: [*table.conflicts, Option(_STAY_OUT, "Stays out")],
    noun="conflict",
    when=lambda table, _: bool(table.conflicts),
    fill=lambda table, given: _STAY_OUT if given["hidden"] else next(iter(table.conflicts)),
)


def _seat(table: Table, name: str, sheet: Character, enters: str) -> Step[Table]:
    table = with_sheet(table, name, sheet)
    joined = Event("cast", f"{name} joins the table: {describe(sheet)}.", about=(name,))
    entered = bring_in(table, enters, name) if enters in table.conflicts else Step(table)
    return Step(entered.state, (joined, *entered.events))


def _written(sheet: Character, move: "Join | EditSheet") -> Character:
    plain = replace(sheet, sources=move.sources, themes=move.themes, defeat=move.defeat, side=move.side)
    return rewritten(plain, move.spheres, move.lifepaths, _edges(vars(move)), move.attack, move.defence)


@dataclass(frozen=True, kw_only=True)
class Join(Move[Table]):
    """Bring a character to the table, and into the conflict if one is under way."""

    verb = "join"
    title = "Add a character"
    group = "cast"
    open_to = "players"

    name: Annotated[str, Name("Name", required=True)]
    spheres: Annotated[Mapping[str, int], replace(_SPHERES, fill=lambda table, _: _average(table))] = field(
        default_factory=dict
    )
    lifepaths: Annotated[Mapping[str, int], _LIFEPATHS] = field(default_factory=dict)
    skills: Annotated[tuple[str, ...], _SKILLS] = ()
    attack: Annotated[str, replace(_ATTACK, fill=_first_edge)] = ""
    defence: Annotated[str, replace(_DEFENCE, fill=_first_edge)] = ""
    sources: Annotated[tuple[str, ...], _SOURCES] = ()
    themes: Annotated[tuple[str, ...], _THEMES] = ()
    defeat: Annotated[str, _DEFEAT] = ""
    side: Annotated[str, _SIDE] = ""
    npc: Annotated[bool, Flag("The GM plays this one", gm=True)] = False
    hidden: Annotated[bool, replace(_HIDDEN, when=lambda _, given: given["npc"])] = False
    enters: Annotated[str, _ENTERS] = ""

    def begin(self, state: Table) -> Step[Table]:
        require_new(state.characters, self.name)
        blank = Character(party=not self.npc, hidden=self.hidden, spheres=_average(state))
        return _seat(state, self.name, _written(blank, self), self.enters)


@dataclass(frozen=True, kw_only=True)
class Foe(Move[Table]):
    """Improvise an opponent from two numbers: one rating for every Sphere, and one Arete."""

    verb = "foe"
    title = "Improvise an opponent"
    group = "cast"

    name: Annotated[str, Name("Name", required=True)]
    sphere: Annotated[
        int | None, Number("Each Sphere", 0, limits.ENERGY, fill=lambda table, _: table.rulings.average)
    ] = None
    arete: Annotated[int, Number("Arete, in attack and defence", 0, limits.ENERGY)] = 0
    count: Annotated[int, Number("How many", 1, limits.CHARACTERS)] = 1
    defeat: Annotated[str, _DEFEAT] = ""
    side: Annotated[str, _SIDE] = ""
    hidden: Annotated[bool, _HIDDEN] = False
    enters: Annotated[str, _ENTERS] = ""

    def begin(self, state: Table) -> Step[Table]:
        spheres = dict.fromkeys(SPHERES, self.sphere or 0)
        sheet = Character(
            party=False, hidden=self.hidden, spheres=spheres, defeat=self.defeat, side=self.side
        )
        if self.arete:
            edge = _IMPROVISED
            sheet = rewritten(sheet, spheres, {edge: self.arete}, {edge: edge}, edge, edge)
        events: list[Event] = []
        for _ in range(self.count):
            seated = _seat(state, words.fresh_name(self.name, state.characters), sheet, self.enters)
            state = seated.state
            events = [*(event for event in events if event.kind != "initiative"), *seated.events]
        return Step(state, tuple(events))


def _kept(key: str) -> Callable[[Table, Given], object]:
    return lambda table, given: getattr(sheet_of(table.characters, given["who"]), key)


def _kept_skills(table: Table, given: Given) -> tuple[str, ...]:
    skills = sheet_of(table.characters, given["who"]).skills.items()
    return tuple(f"{skill} = {path}" for skill, path in skills if words.matches(path, given["lifepaths"]))


def _kept_edge(key: str) -> Callable[[Table, Given], object]:
    return lambda table, given: next(iter(words.matches(str(_kept(key)(table, given)), _edges(given))), "")


@dataclass(frozen=True, kw_only=True)
class EditSheet(Move[Table]):
    """Rewrite parts of a sheet. A part given is replaced; Energy in a conflict stays as it is."""

    verb = "edit"
    title = "Edit a sheet"
    group = "cast"
    open_to = "actor"

    who: Annotated[str, fields.CHARACTER] = ""
    spheres: Annotated[Mapping[str, int], replace(_SPHERES, fill=_kept("spheres"))] = field(
        default_factory=dict
    )
    lifepaths: Annotated[Mapping[str, int], replace(_LIFEPATHS, fill=_kept("lifepaths"))] = field(
        default_factory=dict
    )
    skills: Annotated[tuple[str, ...], replace(_SKILLS, fill=_kept_skills)] = ()
    attack: Annotated[str, replace(_ATTACK, fill=_kept_edge("attack"), more=False)] = ""
    defence: Annotated[str, replace(_DEFENCE, fill=_kept_edge("defence"), more=False)] = ""
    sources: Annotated[tuple[str, ...], replace(_SOURCES, fill=_kept("sources"))] = ()
    themes: Annotated[tuple[str, ...], replace(_THEMES, fill=_kept("themes"))] = ()
    defeat: Annotated[str, replace(_DEFEAT, fill=_kept("defeat"))] = ""
    side: Annotated[str, replace(_SIDE, fill=_kept("side"))] = ""

    @classmethod
    def allow(cls, state: Table) -> None:
        fields.require_somebody(state)

    def begin(self, state: Table) -> Step[Table]:
        sheet = _written(state.characters[self.who], self)
        edited = Event("cast", f"The sheet of {self.who} now reads: {describe(sheet)}.", about=(self.who,))
        return Step(with_sheet(state, self.who, sheet), (edited,))


@dataclass(frozen=True, kw_only=True)
class Remove(Move[Table]):
    """Take a character away from the table, and out of every conflict."""

    verb = "remove"
    title = "Remove a character"
    group = "cast"

    who: Annotated[str, fields.CHARACTER]

    @classmethod
    def allow(cls, state: Table) -> None:
        fields.require_somebody(state)

    def begin(self, state: Table) -> Step[Table]:
        left = replace(
            state,
            characters={name: sheet for name, sheet in state.characters.items() if name != self.who},
            conflicts={name: dropped(conflict, self.who) for name, conflict in state.conflicts.items()},
            last=state.last and replace(state.last, conflict=dropped(state.last.conflict, self.who)),
        )
        return Step(left, (Event("cast", f"{self.who} leaves the table.", about=(self.who,)),))
