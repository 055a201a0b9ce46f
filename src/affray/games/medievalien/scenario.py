"""A MedievAlien scenario file."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from affray import words
from affray.errors import TooLarge
from affray.games.medievalien import notation
from affray.games.medievalien.moves.clues import CLUE_CHARS
from affray.games.medievalien.notation import BASIC_ATTACK, XenoAttack, Zone
from affray.games.medievalien.rulings import LEAST_LETHALITY, MOST_LETHALITY, MOST_SEALS
from affray.games.medievalien.sheet import MOST_HITS, MOST_KNIGHTS, Knight, Opponent, Xeno
from affray.games.medievalien.state import MOST_CLUES, OPEN_FIELD, Planned
from affray.kit.files import (
    FileModel,
    Name,
    Problem,
    ScenarioFile,
    Switch,
    attempt,
    listed,
    namesakes,
    whole,
    word,
)
from affray.kit.params import read_items, read_pairs
from affray.kit.rulings import Rules
from affray.kit.sheet_files import Hidden, Keys, SheetKeys, with_keys


def _weapons(raw: object) -> Mapping[str, Any]:
    if isinstance(raw, Mapping):
        return read_pairs(raw, "The weapons")
    return notation.read_weapons(read_items(raw, "The weapons"))


def _clues(raw: object) -> list[str]:
    """A Clue is a sentence, so text alone is one Clue, whatever its commas."""
    items = read_items(raw if isinstance(raw, (list, tuple)) else [raw], "This list of Clues")
    if len(items) > MOST_CLUES:
        raise TooLarge(f"There are {len(items)} Clues here; the limit is {MOST_CLUES}.")
    return [words.prose(item, "A Clue", CLUE_CHARS) for item in items]


def _tags(raw: object) -> list[str]:
    spaced = raw.replace("#", ";#").replace(",", ";") if isinstance(raw, str) else raw
    return list(dict.fromkeys(map(notation.read_tag, read_items(spaced, "This list of Tags"))))


def _zones(raw: object) -> list[Any]:
    if isinstance(raw, Mapping):
        return [raw]
    if not isinstance(raw, (list, tuple)):
        return [vars(zone) for zone in notation.read_zones(raw)]
    return [
        item if isinstance(item, Mapping) else vars(notation.read_zone(item))
        for item in read_items(raw, "zones")
    ]


def _attack(raw: object) -> object:
    if isinstance(raw, Mapping):
        return raw
    attack = notation.read_attack(raw)
    return {"name": attack.name, "distances": attack.distances} | ({"tag": attack.tag} if attack.tag else {})


Distances = Annotated[
    tuple[int, ...],
    BeforeValidator(notation.read_distances),
    WithJsonSchema({"type": "array", "items": {"enum": [0, 1, 2]}}),
]
Tags = Annotated[tuple[str, ...], BeforeValidator(_tags)]
Clues = Annotated[tuple[str, ...], BeforeValidator(_clues)]


@with_keys(Knight)
class KnightFile(SheetKeys):
    loose_columns = "attributes"

    weapons: Annotated[dict[str, Distances], BeforeValidator(_weapons)] = Field(default_factory=dict)
    """Each weapon with the distances that it works at: 0 the same Zone, 1 the next, 2 with one between."""
    zone: Name = ""
    """The Zone that the knight starts in, if not the first."""

    @classmethod
    def written(cls, name: str, sheet: Knight) -> dict[str, Any]:
        marked = {attribute: points for attribute, points in sheet.fatigue.items() if points}
        own = {"fatigue": marked, "weapons": {weapon: list(reach) for weapon, reach in sheet.weapons.items()}}
        return {key: value for key, value in (super().written(name, sheet) | own).items() if value}


class AttackFile(FileModel):
    spellings: ClassVar[Mapping[str, str]] = {"distance": "distances", "range": "distances"}

    name: Name
    distances: Distances = (0,)
    """The distances that it works at."""
    tag: Annotated[str, BeforeValidator(notation.read_tag)] = ""
    """The Tag that it inflicts."""


@with_keys(Xeno)
class FoeFile(SheetKeys):
    lethality: Annotated[int | None, whole(LEAST_LETHALITY, MOST_LETHALITY)] = None
    """This makes it a Xeno. Without it, one success defeats it."""
    attacks: Annotated[tuple[Annotated[AttackFile, BeforeValidator(_attack)], ...], listed] = ()
    """The Xeno's attacks, the Basic one first. The others are secret until they land."""
    clues: Clues = ()
    """Prepared Clues, secret until they are revealed."""
    hidden: Hidden = False
    zone: Name = ""
    """The Zone that it starts in, if not the last."""

    def problems(self) -> Iterable[Problem]:
        if self.lethality is None and (self.parts()["archetype"] or self.attacks or self.clues):
            yield (
                ("lethality",),
                "Only a Xeno has an archetype, attacks or clues. Give it a lethality from 2 to 7.",
            )
        yield from attempt(
            ("attacks",), lambda: notation.require_distinct([a.name for a in self.attacks], "attacks")
        )

    def sheet(self, rulings: Rules) -> Opponent | Xeno:
        if self.lethality is None:
            return Opponent(hidden=self.hidden)
        attacks = tuple(XenoAttack(**attack.model_dump()) for attack in self.attacks) or (BASIC_ATTACK,)
        return replace(Xeno(**self.parts()), attacks=attacks, clues=tuple(dict.fromkeys(self.clues)))

    @classmethod
    def written(cls, name: str, sheet: Opponent | Xeno) -> dict[str, Any]:
        keys = super().written(name, sheet)
        if isinstance(sheet, Xeno):
            attacks = list(notation.show_attacks(sheet.attacks))
            keys |= {"lethality": sheet.lethality, "attacks": attacks, "clues": list(sheet.clues)}
        return keys


class ZoneFile(FileModel):
    name: Name
    tags: Tags = ()
    """Such as #Fog, #Chokepoint, #Poisonous, or your own."""

    def problems(self) -> Iterable[Problem]:
        if set(self.name) & set("#;"):
            yield ("name",), "A Zone's name cannot hold # or a semicolon. Put its Tags under tags."


@with_keys(Planned)
class ConflictFile(Keys):
    pass


class MedievAlienFile(ScenarioFile):
    progress = ("clues", "liber", "seals_broken")

    conflict: Annotated[
        Literal["showdown", "hunt", "combat"] | None,
        word("showdown", "hunt", "combat", what="conflict", also={"final showdown": "showdown"}),
    ] = None
    """A Final Showdown, a hunt that leads to one, or a combat with ordinary opponents."""
    clues: Annotated[int | None, whole(0, MOST_CLUES)] = None
    """How many Clues the knights have found."""
    liber: Clues = ()
    """The words of the Clues found. They are counted, if clues is left out."""
    seals_broken: Annotated[int | None, whole(0, MOST_SEALS)] = None
    """How many Seals are broken already. The ruling seals is the length of the track."""
    surprise: Switch = False
    """Open the Showdown with a Surprise Attack."""
    surprise_disadvantage: Switch = False
    """The knights defend against a Surprise Attack with a Disadvantage."""
    hits_taken: Annotated[int, whole(0, MOST_HITS)] = 0
    """Hits that the Xeno has taken before the Showdown, as from a trap. This is Affray's, for finer odds."""
    season: Tags = ()
    """Seasonal Tags."""
    zones: Annotated[
        tuple[ZoneFile, ...], BeforeValidator(_zones, json_schema_input_type=tuple[ZoneFile | str, ...])
    ] = ()
    """One to three Zones, in a line."""
    conflicts: Annotated[tuple[ConflictFile, ...], listed] = ()
    """A hunt's Conflicts, in order."""
    party: Annotated[tuple[KnightFile, ...], listed] = ()
    foes: Annotated[tuple[FoeFile, ...], listed] = ()
    """The Xeno, and any ordinary opponents."""

    def problems(self) -> Iterable[Problem]:
        yield from namesakes(party=self.party, foes=self.foes)
        yield from self._sides()
        if (self.conflict == "hunt") != bool(self.conflicts):
            yield (
                ("conflicts",),
                'conflict = "hunt" and a list of conflicts go together. Give both or neither.',
            )
        if self.surprise and self.conflict != "showdown":
            yield ("surprise",), 'Only conflict = "showdown" can open with a Surprise Attack.'
        if self.hits_taken and self.conflict not in ("showdown", "hunt"):
            yield ("hits_taken",), "Only the Xeno of a Showdown or a hunt takes Hits. Take out this key."
        for place, conflict in enumerate(self.conflicts):
            yield from attempt(("conflicts", place), partial(self.planned, conflict))
        if unusable := list(attempt(("zones",), self.field)):
            yield from unusable
            return
        sides: dict[str, Iterable[KnightFile | FoeFile]] = {"party": self.party, "foes": self.foes}
        for side, sheets in sides.items():
            for place, sheet in enumerate(sheets):
                yield from attempt((side, place, "zone"), partial(self.place, sheet))

    def _sides(self) -> Iterable[Problem]:
        xenos = sum(foe.lethality is not None for foe in self.foes)
        if self.conflict and not self.party:
            yield ("party",), f"A {self.conflict} needs a knight. Add a [[party]] table."
        if self.conflict in ("showdown", "hunt") and len(self.party) > MOST_KNIGHTS:
            yield (
                ("party",),
                f"A Showdown takes 1 to {MOST_KNIGHTS} knights, not {len(self.party)}. Leave some out.",
            )
        if self.conflict in ("showdown", "hunt") and xenos != 1:
            yield (
                ("foes",),
                f"A {self.conflict} needs exactly one foe with a lethality, the Xeno, not {xenos}.",
            )
        if self.conflict == "combat" and xenos == len(self.foes):
            yield ("foes",), 'A combat needs a foe with no lethality. For a Xeno, use conflict = "showdown".'

    def field(self) -> tuple[Zone, ...]:
        zones = [Zone(name=zone.name, tags=zone.tags) for zone in self.zones]
        return notation.checked_zones(zones) if zones else OPEN_FIELD

    def place(self, sheet: KnightFile | FoeFile) -> str:
        return sheet.zone and words.match(sheet.zone, [zone.name for zone in self.field()], "Zone")

    def planned(self, written: ConflictFile) -> Planned:
        conflict = Planned(**written.parts())
        who = conflict.who and words.match(conflict.who, [knight.name for knight in self.party], "knight")
        known = [
            name for knight in self.party if who in ("", knight.name) for name in knight.parts()["attributes"]
        ]
        spellings = {words.fold(name): name for name in known}.values()
        attribute = words.match(conflict.attribute, spellings, f"Attribute of {who or 'the knights'}")
        return replace(conflict, who=who, attribute=attribute)
