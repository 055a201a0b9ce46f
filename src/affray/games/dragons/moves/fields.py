"""The fields that several moves share, and the options that they offer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from affray import limits, words
from affray.errors import Illegal, Unknown
from affray.games.dragons import single_roll
from affray.games.dragons.moves import modifier_text
from affray.games.dragons.moves.course import conflict_of
from affray.games.dragons.rules.exertion import EFFORTS
from affray.games.dragons.rules.initiative import initiative
from affray.games.dragons.rules.technique import arete
from affray.games.dragons.rulings import MOST_DICE
from affray.games.dragons.sheet import NO_SKILL, SPHERE_OF
from affray.games.dragons.state import ACTIONS, Conflict, DragonsTable
from affray.kit.params import Flag, Given, Number, One, Text
from affray.kit.prompts import Option
from affray.kit.state import sheet_of

_EDGES = "Skill Edges"
SPELLINGS = {"sophis": "Sophia", "social": "soul", "power": "effect", "alter situation": "alter"}


@dataclass(frozen=True)
class Term(One):
    """One of the game's own words, under any of its spellings."""

    def pick(self, raw: object, options: Sequence[Option]) -> str:
        return super().pick(SPELLINGS.get(words.fold(words.prose(raw, self.label)), raw), options)


@dataclass(frozen=True)
class Holder(One):
    """The character with the initiative. Naming another is a move out of turn."""

    def pick(self, raw: object, options: Sequence[Option]) -> str:
        try:
            return super().pick(raw, options)
        except Unknown:
            holders = words.series((option.value for option in options), "or")
            raise Illegal(
                f"{words.quoted(raw)} does not have the initiative. The highest Energy acts: {holders}."
            ) from None


def everyone(table: DragonsTable, given: Given) -> list[str]:
    return list(table.characters)


def require_somebody(table: DragonsTable) -> None:
    if not table.characters:
        raise Illegal("Nobody is at the table yet. Add a character with `join`.")


def conflict_name(table: DragonsTable, named: str) -> str:
    """The conflict that a move names or, since a lone one needs no naming, the first."""
    return named or next(iter(table.conflicts), "")


def conflict_in(table: DragonsTable, given: Given) -> Conflict:
    return conflict_of(table, conflict_name(table, given["conflict"]))


def acting_in(table: DragonsTable, given: Given) -> Conflict:
    """The conflict in which `who` acts. A player whose turn it is not gets no further than this."""
    _held(table, given)
    return conflict_in(table, given)


def _holders(table: DragonsTable, given: Given) -> list[str]:
    return list(dict.fromkeys(initiative(table, conflict) for conflict in table.conflicts.values()))


def _held(table: DragonsTable, given: Given) -> list[str]:
    held = [name for name, conflict in table.conflicts.items() if initiative(table, conflict) == given["who"]]
    if not held:
        raise Illegal(
            f"The initiative is with {words.series(_holders(table, given))}. The highest Energy acts."
        )
    if given.get("conflict", held[0]) not in held and len(table.conflicts) > 1:
        raise Illegal(f"Say which conflict this is in: {words.series(held, 'or')}.")
    return held


def spheres_of(table: DragonsTable, who: str) -> list[Option]:
    sheet = sheet_of(table.characters, who)
    return [
        Option(sphere, hint=str(rating), group="Spheres", owner=who)
        for sphere, rating in sheet.spheres.items()
    ]


def skills_of(table: DragonsTable, who: str) -> list[Option]:
    sheet = sheet_of(table.characters, who)
    skills = [
        Option(skill, hint=f"+{arete(sheet, skill)}", group=_EDGES, owner=who) for skill in sheet.skills
    ]
    return [*skills, Option(NO_SKILL, "No skill", group=_EDGES, owner=who)] if skills else []


def usual_skill(table: DragonsTable, given: Given) -> str:
    return sheet_of(table.characters, given["who"]).attack


def themes_in_play(table: DragonsTable, given: Given) -> list[Option]:
    """The themes that a modifier or a sheet names, but for those that only the hidden have."""
    held = [*(conflict.situation for conflict in table.conflicts.values())]
    themes: list[str] = []
    for who, sheet in table.characters.items():
        if not sheet.hidden:
            themes += sheet.themes
            held.append(sheet.modifiers)
            held += (c.participants[who].buffs for c in table.conflicts.values() if who in c.participants)
    themes += (modifier.theme for group in held for modifier in group.values())
    return [Option(theme) for theme in dict.fromkeys(themes) if theme]


def conflict_title(name: str, conflict: Conflict) -> str:
    """ "Physical conflict 2", unless the GM named it."""
    word, _, number = name.partition(" ")
    unnamed = word in (conflict.type, "social") and (not number or number.isdigit())
    return f"{word.capitalize()} conflict {number}".strip() if unnamed else name


def conflict_options(table: DragonsTable, names: Iterable[str]) -> list[Option]:
    return [Option(name, conflict_title(name, table.conflicts[name])) for name in names]


def _several(table: DragonsTable, given: Given) -> bool:
    return len(table.conflicts) > 1


HOLDER = Holder("Who has the initiative", _holders, fill=lambda table, given: _holders(table, given)[0])
HELD_CONFLICT = One(
    "Conflict",
    lambda table, given: conflict_options(table, _held(table, given)),
    when=_several,
    required=True,
    fill=lambda table, given: _held(table, given)[0],
)
CONFLICT = One(
    "Conflict", lambda table, _: conflict_options(table, table.conflicts), when=_several, required=True
)
CHARACTER = One("Who", everyone, noun="character", required=True)
DICE = Number(
    "Exertion, in dice",
    1,
    MOST_DICE,
    {word: dice for dice, word in EFFORTS.items()} | {f"{dice}d6": dice for dice in range(1, MOST_DICE + 1)},
    fill=lambda table, _: min(3, table.rulings.max_exertion),
)
DESCRIPTION = Text("Describe it, or say it aloud", ask=True, narrates=True)
SPHERE = Term(
    "Sphere",
    lambda table, given: spheres_of(table, given["who"]),
    fill=lambda table, given: SPHERE_OF[conflict_in(table, given).type],
)
SKILL = One("Skill Edge", lambda table, given: skills_of(table, given["who"]), fill=usual_skill)
ACTION = Term("For this type of action", tuple(Option(*pair) for pair in ACTIONS.items()), noun="action")

QUALITY = Number("Action Quality, as Technique", -limits.ENERGY, limits.ENERGY)
NEED = replace(single_roll.NEED, when=lambda table, _: table.rulings.edition == "effect")
DIFFICULTY = Number("Difficulty", 0, limits.ENERGY)
AUTOMATIC = replace(single_roll.AUTOMATIC, when=lambda table, _: table.rulings.edition == "power")
WAIVE = Flag("No source is needed")

LASTS = Number("Lasts so many actions", 1, limits.ENERGY, gm=True, more=True)
WAYS = (
    Option("outgoing", "Their own actions"),
    Option("incoming", "Actions against them"),
    Option("always", "Acting and defending"),
)


def stat_field(*stats: str) -> One:
    def options(table: DragonsTable, given: Given) -> list[Option]:
        offered = (
            stat for stat in stats if stat != ("need" if table.rulings.edition == "power" else "arete")
        )
        return [Option(stat, modifier_text.stat_name(stat, table.rulings)) for stat in offered]

    return Term("What it moves", options, noun="stat", required=True)


def edge_field(holder: str) -> One:
    def options(table: DragonsTable, given: Given) -> list[Option]:
        return [
            Option(skill, owner=given[holder]) for skill in sheet_of(table.characters, given[holder]).skills
        ]

    return One("The Skill Edge", options, required=True, when=lambda _, given: given["stat"] == "arete")


THEME = One("For actions of this theme", themes_in_play, write_in=True)
